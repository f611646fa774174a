// The layer of cloud: its height, its noise and its weather, for thin and thick clouds alike.

#import terrella::common::maths::{lerp_range, ramp, safe_log2, safe_sqrt, smoothstep_range}
#import terrella::common::noise::noise_at
#import terrella::common::view::{smooth_sampler, view}
#import terrella::sky::atmosphere::scale_height
#import terrella::sky::cloud_cover::EXCESS_RANGE

@group(1) @binding(0) var weather: texture_cube<f32>;

// Cells are 2^octave metres: anything larger than the first is in the cube map. Heaps are a few
// kilometres wide, and billow at sizes under that.
const LARGEST_CLOUD_OCTAVE = 16;
const HEAP_OCTAVE = 12.5;
const SMALLEST_CLOUD_OCTAVE = 7.0;
// Of sheets and of heaps: their strongest octave's weight, and the excess over which they thin.
const CLOUD_WEIGHT = vec2f(0.2, 0.3);
// The most excess that an eye sees when it is near and when it is far, and the heights between, as
// octaves of the deck's. So a near eye finds gaps in any cloud, and wisps in any sky.
const OVERCAST = vec2f(0.6, 12.0);
const OVERCAST_HEIGHTS = vec2f(7.0, 11.5);
// The excess that is taken off: by the slider, below a descending eye, and close around it.
const SLIDER_CLEARING = 2.6;
const DESCENT_CLEARING = 0.6;
const THICK_CLEARING = 0.45;
const DESCENT_HEIGHTS = vec2f(10.5, 5.5);

fn cloud_height_m() -> f32 {
    return DECK_HEIGHT * scale_height() * view.radius_m * view.exaggeration;
}

fn decks_up() -> f32 {
    return view.altitude_m / cloud_height_m();
}

fn cloud_clearing() -> f32 {
    let nearly_off = ramp(0.15, 0.0, view.clouds);
    let by_slider = SLIDER_CLEARING * (1.0 - safe_sqrt(view.clouds)) + 2.0 * nearly_off;
    let clears = select(f32(decks_up() > 1.0), THICK_CLEARING, RICH);
    let descent = smoothstep_range(DESCENT_HEIGHTS, safe_log2(decks_up())) * clears;
    return by_slider + DESCENT_CLEARING * descent;
}

fn overcast_from_above() -> f32 {
    return lerp_range(OVERCAST, smoothstep_range(OVERCAST_HEIGHTS, safe_log2(decks_up())));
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

fn finest_cloud(pixel_m: f32) -> f32 {
    return max(safe_log2(pixel_m) + 1.7, SMALLEST_CLOUD_OCTAVE);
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

// A point of the ground as it is drawn.
struct Below {
    position: vec3f,
    up: vec3f,
    height_m: f32,
    pixel_m: f32,
}
