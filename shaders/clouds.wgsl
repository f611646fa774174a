// One deck of cloud, seen from above or below, and its shadow. Cloud forms where the weather's
// excess, with fractal noise added, is positive. From near, `cumulus.wgsl` may take over.

@group(1) @binding(0) var weather: texture_cube<f32>;

// In scale heights.
const DECK_HEIGHT = 0.8;
// Cells are 2^octave metres: anything larger than the first is in the cube map. Heaps are a few
// kilometres wide, and billow at sizes under that.
const LARGEST_CLOUD_OCTAVE = 16;
const HEAP_OCTAVE = 12.5;
const SMALLEST_CLOUD_OCTAVE = 7.0;
// Of sheets and of heaps: their strongest octave's weight, and the excess over which they thin.
const CLOUD_WEIGHT = vec2f(0.2, 0.3);
const CLOUD_SOFTNESS = vec2f(0.75, 0.13);
// Heaps too small to see blur into a veil, between these octaves.
const HEAPS_BLUR = vec2f(11.5, 17.5);
// The most excess that an eye sees when it is near and when it is far, and the heights between, as
// octaves of the deck's. So a near eye finds gaps in any cloud, and wisps in any sky.
const OVERCAST = vec2f(0.6, 12.0);
const OVERCAST_HEIGHTS = vec2f(7.0, 11.5);
const OVERCAST_FROM_BELOW = 0.4;
// The excess that is taken off: by the slider, below a descending eye, and close around it.
const SLIDER_CLEARING = 2.6;
const DESCENT_CLEARING = 0.6;
const THICK_CLEARING = 0.45;
const DESCENT_HEIGHTS = vec2f(10.5, 5.5);
const NEAR_CLEARING = 3.0;
const NEAR_DECKS = vec2f(22.0, 2.0);
// Of thin cloud and of deep.
const CLOUD_ALBEDO = vec2f(0.88, 1.13);
// The share of the sun that a cloud's shadow takes, and a blurred shadow.
const CLOUD_SHADE = 0.85;
const BROAD_CLOUD_SHADE = 0.6;
// From below, cloud is lost in haze over this many heights of the deck.
const CLOUD_VISIBILITY = 16.0;

fn cloud_height_m() -> f32 {
    return DECK_HEIGHT * scale_height() * view.radius_m * view.exaggeration;
}

fn decks_up() -> f32 {
    return view.altitude_m / cloud_height_m();
}

fn cloud_clearing() -> f32 {
    let nearly_off = ramp(0.15, 0.0, view.clouds);
    let by_slider = SLIDER_CLEARING * (1.0 - root(view.clouds)) + 2.0 * nearly_off;
    let clears = select(f32(decks_up() > 1.0), THICK_CLEARING, RICH);
    let descent = across(DESCENT_HEIGHTS, octaves(decks_up())) * clears;
    return by_slider + DESCENT_CLEARING * descent;
}

// A sheet shrinks away near a descending eye, which would see how flat it is.
fn clearing_at(position: vec3f) -> f32 {
    let nearness = across(NEAR_DECKS, length(position) / cloud_height_m());
    return cloud_clearing() + NEAR_CLEARING * nearness * f32(!RICH);
}

fn overcast_from_above() -> f32 {
    return between(OVERCAST, across(OVERCAST_HEIGHTS, octaves(decks_up())));
}

struct Weather {
    excess: f32,
    // From 0 for sheets to 1 for heaps.
    heaped: f32,
}

fn weather_at(up: vec3f, clearing: f32, overcast: f32) -> Weather {
    let texel = textureSampleLevel(weather, smooth_sampler, up, 0.0).xy;
    let excess = EXCESS_RANGE * (texel.x - 0.5);
    let capped = excess / (1.0 + max(excess, -0.15 * excess) / overcast);
    let is_sheet_overhead = !RICH && decks_up() < 1.0;
    return Weather(capped - clearing, saturate(texel.y) * select(1.0, 0.55, is_sheet_overhead));
}

// What one octave adds to the slope of the cloud's top (xyz) and to the excess (w).
fn cloud_octave(position: vec3f, octave: i32, heaped: f32) -> vec4f {
    let noise = noise_at(position - view.wind_m, octave);
    let size = f32(octave) - HEAP_OCTAVE;
    let sheet = CLOUD_WEIGHT.x * exp2(0.42 * f32(octave - LARGEST_CLOUD_OCTAVE));
    let heap = CLOUD_WEIGHT.y * exp2(min(0.55 * size, -0.2 * size));
    // Billows are the noise's absolute value, rounded at the crease.
    let billows = f32(size < -1.0);
    let fold = clamp(2.0 * noise.value, -1.0, 1.0);
    let value = mix(noise.value, 1.6 * (noise.value * fold - 0.75), billows);
    let steepness = mix(0.25, 0.9 * exp2(-0.3 * abs(size + 0.5)), heaped) * mix(1.0, fold, billows);
    return vec4f(steepness * noise.gradient, mix(sheet, heap, heaped) * value);
}

struct Cloud {
    opacity: f32,
    // Of its top.
    slope: vec3f,
    thickness: f32,
}

fn finest_cloud(pixel_m: f32) -> f32 {
    return max(octaves(pixel_m) + 1.7, SMALLEST_CLOUD_OCTAVE);
}

fn last_cloud_octave(finest: f32) -> i32 {
    return max(i32(finest), LARGEST_CLOUD_OCTAVE + 1 - CLOUD_OCTAVES);
}

// The slope and the excess, summed over the octaves.
fn cloud_sum(position: vec3f, air: Weather, finest: f32) -> vec4f {
    let last = last_cloud_octave(finest);
    var sum = vec4f(0.0, 0.0, 0.0, air.excess);
    for (var octave = LARGEST_CLOUD_OCTAVE; octave >= last; octave--) {
        let margin = f32(octave) - finest;
        let share = saturate(margin + 1.0) * mix(0.6, 1.0, ramp(0.0, 2.0, margin));
        sum += share * cloud_octave(position, octave, air.heaped);
    }
    return sum;
}

fn cloud_at(position: vec3f, air: Weather, pixel_m: f32) -> Cloud {
    let finest = finest_cloud(pixel_m);
    let sum = cloud_sum(position, air, finest);
    let blur = air.heaped * along(HEAPS_BLUR, max(finest, f32(last_cloud_octave(finest))));
    let softness = between(CLOUD_SOFTNESS, air.heaped) + blur;
    let thickness = max(sum.w + 0.6 * softness, 0.0);
    let depth = 0.6 * thickness / softness * soft_limit(thickness / softness, 0.2);
    // From afar, only where it is deep does a cloud hide all that is under it.
    let solid = mix(1.0, mix(0.62, 1.0, ease(0.3, 2.6, thickness)), ramp(9.0, 13.0, finest));
    return Cloud((1.0 - exp(-depth)) * solid, sum.xyz, thickness);
}

// How far along a direction the deck is, from a point below it.
fn distance_to_deck_m(height_m: f32, cosine: f32) -> f32 {
    let gap = max(cloud_height_m() - height_m, 0.0) / view.radius_m;
    return view.radius_m * 2.0 * gap / max(cosine + root(cosine * cosine + 2.0 * gap), 1e-6);
}

// A point of the ground as it is drawn.
struct Below {
    position: vec3f,
    up: vec3f,
    height_m: f32,
    pixel_m: f32,
}

// The share of the sun that reaches the ground.
fn cloud_shade(below: Below) -> f32 {
    let toward = view.sun * distance_to_deck_m(below.height_m, max(dot(below.up, view.sun), 0.1));
    let there = unit(below.up + toward / view.radius_m);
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
    return 1.0 - BROAD_CLOUD_SHADE * ease(0.0, 1.6, air.excess);
}

// The deck sees the sun for a little longer than the ground does.
fn sunlight_on_deck(sun_cosine: f32) -> vec3f {
    return sunlight(cloud_height_m(), sun_cosine + 0.02);
}

// The light and opacity of the cloud between the eye and the ground.
fn cloud_over(below: Below, ray: vec3f) -> vec4f {
    let back = -ray * distance_to_deck_m(below.height_m, max(-dot(below.up, ray), 0.0));
    let there = unit(below.up + back / view.radius_m);
    let air = weather_at(there, clearing_at(below.position), overcast_from_above());
    let cloud = cloud_at(below.position + back, air, below.pixel_m);
    let sun_cosine = dot(there, view.sun);
    let tilt = 0.04 * dot(tangent(cloud.slope, there), view.sun) * ramp(-0.1, 0.1, sun_cosine);
    let lit = saturate(mix(0.1, 1.0, sun_cosine) - tilt);
    let albedo = between(CLOUD_ALBEDO, ramp(0.1, 2.5, cloud.thickness));
    let light = albedo * (lit * sunlight_on_deck(sun_cosine) + skylight(sun_cosine));
    return vec4f(light, cloud.opacity * ease(1.0, 2.0, decks_up()));
}

// Cloud tops stand above the thickest air: they are seen through half of what the ground is.
fn through_half(air: Air, light: vec3f) -> vec3f {
    let passed = roots(air.transmittance);
    return light * passed + air.glow / (1.0 + passed);
}

// The light and opacity of the cloud in the sky, for an eye below the deck.
fn cloud_overhead(ray: vec3f) -> vec4f {
    let distance_m = distance_to_deck_m(view.altitude_m, dot(view.zenith, ray));
    let there = unit(view.zenith + ray * distance_m / view.radius_m);
    let air = weather_at(there, cloud_clearing() - 0.1, OVERCAST_FROM_BELOW);
    let pixel_m = distance_m * view.pixel_angle * inverse_root(max(dot(there, ray), 0.02));
    let cloud = cloud_at(ray * distance_m, air, pixel_m);
    let sun_cosine = dot(there, view.sun);
    let tilt = 0.012 * dot(cloud.slope, view.sun - ray);
    let through = saturate(0.4 + 0.5 * exp(-1.2 * cloud.thickness) - tilt);
    let sun = sunlight_on_deck(sun_cosine) * ease(-0.14, 0.22, sun_cosine);
    let unhazed = exp(-distance_m / (CLOUD_VISIBILITY * cloud_height_m()));
    let seen = unhazed * ease(0.95, 0.6, decks_up());
    return vec4f(through * sun + 0.9 * skylight(sun_cosine), cloud.opacity * seen);
}

// The cloud before a position on the ground, as the eye sees it.
fn cloud_before(position: vec3f) -> vec4f {
    let up = up_and_height(position).xyz;
    let height_m = up_and_height(position).w;
    let ray = unit(position);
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
        cloud = cloud_overhead(unit(in.ray));
        cloud.a *= 1.0 - ground.share;
    }
    cloud = vec4f(cloud.rgb * cloud.a, cloud.a);
    if RICH && thick_share() > 0.0 {
        cloud = mix(cloud, cumulus_along(in.ray, ground, in.clip.xy), thick_share());
    }
    return cloud;
}
