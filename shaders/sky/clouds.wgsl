// One deck of cloud, seen from above or below, and its shadow. Cloud forms where the weather's
// excess, with fractal noise added, is positive. From near, `cumulus.wgsl` may take over.

#import terrella::common::depth::ground_at_pixel
#import terrella::common::maths::{
    along_ground, inverse_lerp, lerp_range, ramp, safe_inverse_sqrt, safe_normalize,
    safe_smoothstep, safe_sqrt, safe_sqrt3, smoothstep_range, soft_limit
}
#import terrella::common::view::{ScreenVertex, up_and_height, view}
#import terrella::post::tone::evening_lift
#import terrella::sky::atmosphere::{Air, air_before, skylight, sunlight}
#import terrella::sky::cloud_layer::{
    Below, cloud_clearing, cloud_height_m, cloud_sum, decks_up, finest_cloud, last_cloud_octave,
    overcast_from_above, Weather, weather_at
}
#import terrella::sky::cumulus::{cumulus_along, cumulus_shade, thick_share}
#import terrella::terrain::pixel::pixel_size_m

const CLOUD_SOFTNESS = vec2f(0.75, 0.13);
// Heaps too small to see blur into a veil, between these octaves.
const HEAPS_BLUR = vec2f(11.5, 17.5);
const OVERCAST_FROM_BELOW = 0.4;
const NEAR_CLEARING = 3.0;
const NEAR_DECKS = vec2f(22.0, 2.0);
// Of thin cloud and of deep.
const CLOUD_ALBEDO = vec2f(0.88, 1.13);
// The share of the sun that a cloud's shadow takes, and a blurred shadow.
const CLOUD_SHADE = 0.85;
const BROAD_CLOUD_SHADE = 0.6;
// From below, cloud is lost in haze over this many heights of the deck.
const CLOUD_VISIBILITY = 16.0;

// A sheet shrinks away near a descending eye, which would see how flat it is.
fn clearing_at(position: vec3f) -> f32 {
    let nearness = smoothstep_range(NEAR_DECKS, length(position) / cloud_height_m());
    return cloud_clearing() + NEAR_CLEARING * nearness * f32(!RICH);
}

struct Cloud {
    opacity: f32,
    // Of its top.
    slope: vec3f,
    thickness: f32,
}

fn cloud_at(position: vec3f, air: Weather, pixel_m: f32) -> Cloud {
    let finest = finest_cloud(pixel_m);
    let sum = cloud_sum(position, air, finest);
    let blur = air.heaped * inverse_lerp(HEAPS_BLUR, max(finest, f32(last_cloud_octave(finest))));
    let softness = lerp_range(CLOUD_SOFTNESS, air.heaped) + blur;
    let thickness = max(sum.w + 0.6 * softness, 0.0);
    let depth = 0.6 * thickness / softness * soft_limit(thickness / softness, 0.2);
    // From afar, only where it is deep does a cloud hide all that is under it.
    let solid =
        mix(1.0, mix(0.62, 1.0, safe_smoothstep(0.3, 2.6, thickness)), ramp(9.0, 13.0, finest));
    return Cloud((1.0 - exp(-depth)) * solid, sum.xyz, thickness);
}

// How far along a direction the deck is, from a point below it.
fn distance_to_deck_m(height_m: f32, cosine: f32) -> f32 {
    let gap = max(cloud_height_m() - height_m, 0.0) / view.radius_m;
    return view.radius_m * 2.0 * gap / max(cosine + safe_sqrt(cosine * cosine + 2.0 * gap), 1e-6);
}

// The share of the sun that reaches the ground.
fn cloud_shade(below: Below) -> f32 {
    let toward = view.sun * distance_to_deck_m(below.height_m, max(dot(below.up, view.sun), 0.1));
    let there = safe_normalize(below.up + toward / view.radius_m);
    let air = weather_at(there, clearing_at(below.position), overcast_from_above());
    if RICH {
        var shade = 0.0;
        if thick_share() < 1.0 {
            shade = cloud_at(below.position + toward, air, 1.5 * below.pixel_m).opacity;
        }
        if thick_share() > 0.0 {
            shade = mix(shade, cumulus_shade(below), thick_share());
        }
        return 1.0 - CLOUD_SHADE * shade;
    }
    return 1.0 - BROAD_CLOUD_SHADE * safe_smoothstep(0.0, 1.6, air.excess);
}

// The deck sees the sun for a little longer than the ground does.
fn sunlight_on_deck(sun_cosine: f32) -> vec3f {
    return sunlight(cloud_height_m(), sun_cosine + 0.02);
}

// The light and opacity of the cloud between the eye and the ground.
fn cloud_over(below: Below, ray: vec3f) -> vec4f {
    let back = -ray * distance_to_deck_m(below.height_m, max(-dot(below.up, ray), 0.0));
    let there = safe_normalize(below.up + back / view.radius_m);
    let air = weather_at(there, clearing_at(below.position), overcast_from_above());
    let cloud = cloud_at(below.position + back, air, below.pixel_m);
    let sun_cosine = dot(there, view.sun);
    let tilt = 0.04 * dot(along_ground(cloud.slope, there), view.sun) * ramp(-0.1, 0.1, sun_cosine);
    let lit = saturate(mix(0.1, 1.0, sun_cosine) - tilt);
    let albedo = lerp_range(CLOUD_ALBEDO, ramp(0.1, 2.5, cloud.thickness));
    let light = albedo * (lit * sunlight_on_deck(sun_cosine) + skylight(sun_cosine));
    return vec4f(light, cloud.opacity * safe_smoothstep(1.0, 2.0, decks_up()));
}

// Cloud tops stand above the thickest air: they are seen through half of what the ground is.
fn through_half(air: Air, light: vec3f) -> vec3f {
    let passed = safe_sqrt3(air.transmittance);
    return light * passed + air.glow / (1.0 + passed);
}

// The light and opacity of the cloud in the sky, for an eye below the deck.
fn cloud_overhead(ray: vec3f) -> vec4f {
    let distance_m = distance_to_deck_m(view.altitude_m, dot(view.zenith, ray));
    let there = safe_normalize(view.zenith + ray * distance_m / view.radius_m);
    let air = weather_at(there, cloud_clearing() - 0.1, OVERCAST_FROM_BELOW);
    let pixel_m = distance_m * view.pixel_angle * safe_inverse_sqrt(max(dot(there, ray), 0.02));
    let cloud = cloud_at(ray * distance_m, air, pixel_m);
    let sun_cosine = dot(there, view.sun);
    let tilt = 0.012 * dot(cloud.slope, view.sun - ray);
    let through = saturate(0.4 + 0.5 * exp(-1.2 * cloud.thickness) - tilt);
    let sun = sunlight_on_deck(sun_cosine) * safe_smoothstep(-0.14, 0.22, sun_cosine);
    let unhazed = exp(-distance_m / (CLOUD_VISIBILITY * cloud_height_m()));
    let seen = unhazed * safe_smoothstep(0.95, 0.6, decks_up());
    return vec4f(through * sun + 0.9 * skylight(sun_cosine), cloud.opacity * seen);
}

// The cloud before a position on the ground, as the eye sees it.
fn cloud_before(position: vec3f) -> vec4f {
    let up = up_and_height(position).xyz;
    let height_m = up_and_height(position).w;
    let ray = safe_normalize(position);
    let cloud = cloud_over(Below(position, up, height_m, pixel_size_m(position, up)), ray);
    if cloud.a < 0.002 {
        return vec4f(0.0);
    }
    let air = air_before(up, height_m, ray, length(position));
    return vec4f(through_half(air, cloud.rgb) * evening_lift(up), cloud.a);
}

// Alpha is premultiplied.
@fragment
fn cloud_fragment(in: ScreenVertex) -> @location(0) vec4f {
    let ground = ground_at_pixel(vec2i(in.clip.xy));
    var cloud = vec4f(0.0);
    if decks_up() > 1.0 && ground.share > 0.0 && thick_share() < 1.0 {
        cloud = cloud_before(in.ray * ground.ahead_m);
        cloud.a *= ground.share;
    } else if !RICH && decks_up() < 1.0 && ground.share < 1.0 {
        cloud = cloud_overhead(safe_normalize(in.ray));
        cloud.a *= 1.0 - ground.share;
    }
    cloud = vec4f(cloud.rgb * cloud.a, cloud.a);
    if RICH && thick_share() > 0.0 {
        cloud = mix(cloud, cumulus_along(in.ray, ground, in.clip.xy), thick_share());
    }
    return cloud;
}
