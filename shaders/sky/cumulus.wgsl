// Clouds with thickness, by marching along each ray. The sheet's excess is first drawn on a map
// around the eye; a cloud rises from a level base as high as that excess lets it, in billows.

#import terrella::climate::climate::{cell_at, spot_of}
#import terrella::common::depth::DepthSample
#import terrella::common::maths::{
    inverse_lerp, lerp_range, orthonormal_basis, ramp, safe_normalize, safe_smoothstep, safe_sqrt,
    safe_sqrt3, smoothstep_range
}
#import terrella::common::noise::jitter
#import terrella::common::view::{ScreenVertex, smooth_sampler, up_and_height, view}
#import terrella::sky::atmosphere::{air_before, phases, skylight, sunlight, DUSTY_SUN_COSINE}
#import terrella::sky::cloud_layer::{
    Below, cloud_clearing, cloud_height_m, cloud_sum, finest_cloud, overcast_from_above, weather_at
}

// The excess, how heaped the cloud is, and the height of its base.
@group(1) @binding(1) var cloud_field: texture_2d<f32>;
@group(1) @binding(2) var billows: texture_3d<f32>;
@group(1) @binding(4) var tiling_sampler: sampler;

// Half of the map lies within this distance, and the rest reaches to any.
const FIELD_CORE_M = 60000.0;
const FIELD_FINEST_OCTAVE = 11.0;
// Above the floors of the valleys, in moist air and in dry; and the excess that tells them apart.
const CLOUD_BASE_M = vec2f(1150.0, 2100.0);
const DRY_EXCESS = vec2f(0.6, -1.2);
// Of sheets and of heaps: how high a unit of excess lifts the top.
const CLOUD_RISE_M = vec2f(900.0, 1900.0);
const MOST_EXCESS = 2.2;
const THICKEST_CLOUD_M = 3000.0;
const HIGHEST_CLOUD_M = 11000.0;
// The large billows, the small and the least: the side of their cube, and the excess that they add.
const BILLOW_M = vec3f(4300.0, 1050.0, 270.0);
const BILLOW_EXCESS = vec3f(1.3, 0.46, 0.17);
// The distances over which the small ones come in, and the least.
const SMALL_BILLOWS_M = vec2f(60000.0, 15000.0);
const LEAST_BILLOWS_M = vec2f(14000.0, 5000.0);
// Stops of light for each unit of excess that they add: their creases are dark.
const CREASE_GAIN = 3.0;
// A low sun reaches clouds through dust and through other clouds.
const LOW_SUN_SHARE = vec3f(0.5, 0.5, 0.36);
const MEAN_BILLOW = 0.52;
// A cloud is at its densest this far past its edge, and then takes so much light a metre.
const CLOUD_EDGE = 0.06;
const CLOUD_EXTINCTION = 0.022;
const CLOUD_STEPS = 200.0;
// The march ends at this opacity, which then counts as whole.
const OPAQUE = 0.98;
// A step is this long and this share of the distance; in clear air, so much more for each unit by
// which the excess falls short.
const CLOUD_STEP = vec2f(10.0, 0.0038);
const CLEAR_STEP_M = 900.0;
const SOFTENING_STEP_M = 70.0;
// Cloud is lost in haze over this distance, sooner than the hills are.
const CLOUD_HAZE_M = 130000.0;
const FARTHEST_CLOUD_M = 420000.0;
// The stretches toward the sun over which a cloud shades itself.
const SUNWARD_M = array(70.0, 260.0, 900.0);

// From 0, where the sheet is drawn, to 1.
fn thick_share() -> f32 {
    return f32(RICH) * smoothstep_range(THICK_CLOUD_ALTITUDE_M, view.altitude_m);
}

@fragment
fn field_fragment(in: ScreenVertex) -> @location(0) vec4f {
    let side = f32(FIELD_SIDE);
    let at = 2.0 * in.clip.xy / side - 1.0;
    let stretch = 1.0 / (1.0 - abs(at));
    let aside_m = at * stretch * FIELD_CORE_M;
    let up = safe_normalize(view.zenith + orthonormal_basis(view.zenith) * aside_m / view.radius_m);
    let on_deck = up * cloud_height_m() + (up - view.zenith) * view.radius_m;
    let texel_m = 2.0 * FIELD_CORE_M / side * stretch * stretch;
    let finest = max(finest_cloud(0.5 * max(texel_m.x, texel_m.y)), FIELD_FINEST_OCTAVE);
    let air = weather_at(up, cloud_clearing(), overcast_from_above());
    let excess = cloud_sum(on_deck - view.zenith * view.altitude_m, air, finest).w;
    let floor_m = max(cell_at(spot_of(up)).floor_m, 0.0) * view.exaggeration;
    let base_m =
        floor_m + lerp_range(CLOUD_BASE_M, inverse_lerp(DRY_EXCESS, air.excess + cloud_clearing()));
    return vec4f(excess / (1.0 + max(excess, 0.0) / MOST_EXCESS), air.heaped, base_m, 0.0);
}

// A point of the air.
struct Aloft {
    // Positive within a cloud.
    excess: f32,
    above_base_m: f32,
    heaped: f32,
}

fn billow(position: vec3f, side_m: f32) -> f32 {
    let place = position + view.zenith * (view.radius_m + view.altitude_m) - view.wind_m;
    return textureSampleLevel(billows, tiling_sampler, place / side_m, 0.0).x - MEAN_BILLOW;
}

// With only the large billows.
fn aloft(position: vec3f) -> Aloft {
    let here = up_and_height(position);
    let aside_m =
        here.xyz * orthonormal_basis(view.zenith) * view.radius_m / dot(here.xyz, view.zenith);
    let at = 0.5 + 0.5 * aside_m / (abs(aside_m) + FIELD_CORE_M);
    let field = textureSampleLevel(cloud_field, smooth_sampler, at, 0.0);
    let above_m = here.w - field.z;
    let lumps = BILLOW_EXCESS.x * mix(0.5, 1.0, field.y) * billow(position, BILLOW_M.x);
    let under_top = field.x + lumps - max(above_m, 0.0) / lerp_range(CLOUD_RISE_M, field.y);
    return Aloft(min(under_top, above_m / CLEAR_STEP_M + 0.12 * lumps), above_m, field.y);
}

// What the smaller billows add to the excess. Bases stay level.
fn small_lumps(position: vec3f, here: Aloft, distance_m: f32) -> f32 {
    let small =
        BILLOW_EXCESS.y * inverse_lerp(SMALL_BILLOWS_M, distance_m) * billow(position, BILLOW_M.y);
    let least =
        BILLOW_EXCESS.z * inverse_lerp(LEAST_BILLOWS_M, distance_m) * billow(position, BILLOW_M.z);
    return small * mix(0.5, 1.0, here.heaped) * ramp(-250.0, 250.0, here.above_base_m) + least;
}

fn extinction(excess: f32) -> f32 {
    return CLOUD_EXTINCTION * saturate(excess / CLOUD_EDGE);
}

// The share of the sun that clouds keep from a point of the ground.
fn cumulus_shade(below: Below) -> f32 {
    let under_m = -aloft(below.position).above_base_m;
    let cosine = max(dot(below.up, view.sun), 0.08);
    var shade = 0.0;
    for (var layer = 0; layer < 2; layer++) {
        let rise_m = max(under_m, 0.0) + 220.0 + 500.0 * f32(layer);
        let there = aloft(below.position + view.sun * rise_m / cosine);
        shade = max(shade, safe_smoothstep(-0.04, 0.14, there.excess));
    }
    return shade;
}

// Light that has been scattered many times goes deeper and has lost its direction, as in
// Wrenninge's octaves. `toward_sun` is the cosine of the ray.
fn light_in_cloud(position: vec3f, here: Aloft, toward_sun: f32) -> vec3f {
    var depth = 0.0;
    var travelled_m = 0.0;
    for (var stretch = 0; stretch < 3 && here.excess > 0.0; stretch++) {
        let length_m = SUNWARD_M[stretch];
        let there = aloft(position + view.sun * (travelled_m + 0.5 * length_m));
        depth += length_m * extinction(0.6 * there.excess + 0.3 * here.excess * f32(stretch == 0));
        travelled_m += length_m;
    }
    let place = up_and_height(position);
    let sun_cosine = dot(place.xyz, view.sun);
    let lining = 0.2 + 1.2 * phases(toward_sun).y;
    let sunlit = lining * exp(-depth) + 0.42 * exp(-0.25 * depth) + 0.15 * exp(-0.04 * depth);
    let lowness = inverse_lerp(DUSTY_SUN_COSINE, sun_cosine);
    let clear = sunlight(place.w, sun_cosine + 0.015);
    let sun = clear * mix(vec3f(1.0), LOW_SUN_SHARE * safe_sqrt3(clear), lowness);
    let sky = skylight(sun_cosine) * mix(0.5, 1.15, ramp(0.0, 900.0, here.above_base_m));
    return sun * sunlit + sky;
}

// Where a ray from the eye enters the air that may hold cloud, and where it leaves.
fn cloud_span_m(ray: vec3f) -> vec2f {
    let top_m = HIGHEST_CLOUD_M + THICKEST_CLOUD_M * (view.exaggeration - 1.0);
    let eye_m = view.radius_m + view.altitude_m;
    let nearest_m = -eye_m * dot(view.zenith, ray);
    let lift_m = top_m - view.altitude_m;
    let half_chord_m = safe_sqrt(nearest_m * nearest_m + lift_m * (2.0 * eye_m + lift_m));
    let farthest_m = FARTHEST_CLOUD_M + 8.0 * view.altitude_m;
    return vec2f(max(nearest_m - half_chord_m, 0.0), min(nearest_m + half_chord_m, farthest_m));
}

// The light of the clouds in a pixel, premultiplied by their opacity.
fn cumulus_along(ahead: vec3f, ground: DepthSample, pixel: vec2f) -> vec4f {
    let ray = safe_normalize(ahead);
    let ground_m = ground.ahead_m * length(ahead);
    let span_m = cloud_span_m(ray);
    let end_m = select(span_m.y, min(span_m.y, ground_m), ground.share == 1.0);
    let coarseness = 1.0 / view.effects;
    var along_m = span_m.x;
    var sum = vec4f(0.0);
    var distance_m = 0.0;
    var most = 1.0;
    for (var step = 0.0; step < CLOUD_STEPS * view.effects; step += 1.0) {
        if along_m > end_m || sum.a > OPAQUE * most || thick_share() == 0.0 {
            break;
        }
        let step_m = (CLOUD_STEP.x + CLOUD_STEP.y * (along_m - 0.8 * span_m.x)) * coarseness;
        let position = ray * (along_m + step_m * fract(jitter(pixel) + 0.618 * step));
        var here = aloft(position);
        let clear_m = CLEAR_STEP_M * (-here.excess - 0.3 * BILLOW_EXCESS.y);
        let lumps = small_lumps(position, here, along_m);
        here.excess += lumps;
        // On the skyline, what lies beyond the ground covers only the rest of the pixel.
        most = select(most, min(most, mix(1.0, sum.a, ground.share)), along_m > ground_m);
        if here.excess > 0.0 {
            // A long step sees a softer edge, or it would land in or out by chance.
            let taken = extinction(here.excess / (1.0 + step_m / SOFTENING_STEP_M)) * step_m;
            let weight = (1.0 - exp(-taken)) * max(most - sum.a, 0.0);
            let light = light_in_cloud(position, here, dot(ray, view.sun));
            sum += weight * vec4f(light * exp2(CREASE_GAIN * lumps), 1.0);
            distance_m += weight * along_m;
        }
        let climb = dot(up_and_height(position).xyz, ray);
        let to_base_m = -here.above_base_m / (max(climb, 0.0) + 0.04);
        let to_top_m = (here.above_base_m - THICKEST_CLOUD_M) / (max(-climb, 0.0) + 0.04);
        along_m += max(max(step_m, clear_m), max(to_base_m, to_top_m));
    }
    if sum.a < 0.002 {
        return vec4f(0.0);
    }
    let mean_m = distance_m / sum.a;
    sum *= min(1.0 / OPAQUE, 1.0 / sum.a);
    let place = up_and_height(ray * mean_m);
    let air = air_before(place.xyz, place.w, ray, mean_m);
    let grazing = ramp(0.12, 0.0, abs(dot(place.xyz, ray)));
    let unhazed = exp(-grazing * mean_m / CLOUD_HAZE_M);
    return unhazed * vec4f(sum.rgb * air.transmittance + air.glow * sum.a, sum.a);
}
