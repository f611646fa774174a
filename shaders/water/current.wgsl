// Rivers run: ripples and foam are carried down the slope of the water, by Vlachos's flow maps. Two
// copies of a pattern slide in turn, each fading out before it has stretched too far.

#import terrella::common::maths::{
    inverse_lerp, ramp, safe_normalize, safe_pow, safe_smoothstep, safe_sqrt
}
#import terrella::common::noise::noise_at
#import terrella::common::view::view
#import terrella::land::grain::Grain
#import terrella::terrain::pixel::Pixel
#import terrella::terrain::tile::shape_at
#import terrella::water::water::BED_ABSORPTION

// The current shows in pixels this small.
const CURRENT_PIXEL_M = vec2f(6.0, 2.0);
// The octave of a river's ripples, and of a brook's, which carries less than so much.
const CURRENT_OCTAVES = vec2i(1, -1);
const BROOK_M3S = 3.0;
const CURRENT_CYCLE_S = 3.0;
// On the level, and how much more for the root of the slope.
const CURRENT_M_S = vec2f(0.9, 7.0);
// The pattern is drawn out along the current, by adding so many copies so many cells apart.
const STREAK_COPIES = 3;
const STREAK_STEP = 0.45;
const STREAK_GAIN = 0.07;
const RIPPLE_SLOPE = 0.003;
const RAPIDS_SLOPE = vec2f(0.01, 0.16);
// A gentle river falls less than a step of height in a sample, so it is measured over so many.
const FALL_SAMPLES = array(2, 12);
// Wet stones, the width of their margin, and the pixels in which they show.
const SHINGLE = vec3f(0.06, 0.052, 0.038);
const SHINGLE_M = 0.45;
const BED_PIXEL_M = vec2f(2.0, 0.5);
// A brook's depth for each metre from its edge, and the depth that hides half of a bed.
const BROOK_DEEPENING = 0.35;
const BED_HALVING_M = 0.8;

struct Current {
    ripples: vec3f,
    streaks: f32,
    foam: f32,
}

// The slope of a river's surface.
fn river_slope(pixel: Pixel) -> vec3f {
    let crossing = pixel.ground.river.crossing;
    var rise = pixel.ground.rise - crossing * dot(pixel.ground.rise, crossing);
    let middle = vec2i(pixel.station.offset + 0.5);
    for (var index = 0; index < 2; index++) {
        let low = max(middle - FALL_SAMPLES[index], vec2i(0));
        let high = min(middle + FALL_SAMPLES[index], vec2i(256));
        let words = vec4u(
            shape_at(pixel.tile, vec2i(low.x, middle.y)),
            shape_at(pixel.tile, vec2i(middle.x, low.y)),
            shape_at(pixel.tile, vec2i(high.x, middle.y)),
            shape_at(pixel.tile, vec2i(middle.x, high.y)),
        );
        let heights_m = vec4f(words & vec4u(0xffffu)) * pixel.tile.step_m;
        let radians = vec2f(high - low) / pixel.tile.samples_per_radian;
        rise = select(rise, (heights_m.zw - heights_m.xy) / radians, all(vec4i(words) > vec4i(0)));
    }
    return pixel.gradients * rise;
}

fn current_at(pixel: Pixel, grain: Grain, is_river: bool) -> Current {
    let seen = inverse_lerp(CURRENT_PIXEL_M, pixel.size_m) * f32(is_river);
    if !NEAR || seen == 0.0 {
        return Current();
    }
    let slope = river_slope(pixel);
    let downstream = -safe_normalize(slope);
    let speed_m_s = CURRENT_M_S.x + CURRENT_M_S.y * safe_sqrt(min(length(slope), RAPIDS_SLOPE.y));
    let is_brook = pixel.ground.river.discharge_m3s < BROOK_M3S && pixel.wet == 0.0;
    let octave = select(CURRENT_OCTAVES.x, CURRENT_OCTAVES.y, is_brook);
    let step_m = STREAK_STEP * exp2(f32(octave));
    var sum = vec4f(0.0);
    for (var copy = 0; copy < 2 * STREAK_COPIES && seen > 0.0; copy++) {
        let turn = f32(copy & 1);
        let age = fract(view.water_s / CURRENT_CYCLE_S + 0.5 * turn + 0.25) - 0.5;
        let carried_m = speed_m_s * CURRENT_CYCLE_S * age + step_m * f32(copy >> 1u);
        let source = pixel.position - downstream * carried_m + 9.0 * turn;
        let noise = noise_at(source, octave);
        sum += safe_sqrt(1.0 - 2.0 * abs(age)) * vec4f(noise.gradient, noise.value);
    }
    sum *= seen / safe_sqrt(f32(STREAK_COPIES));
    let rapids = inverse_lerp(RAPIDS_SLOPE, length(slope));
    // Even a torrent has pools between its falls.
    let churn = sum.w + safe_sqrt(rapids) * (1.2 + 0.7 * grain.speckle) + 0.5 * grain.grit;
    let foam = seen * (0.12 + 0.6 * rapids) * safe_pow(ramp(0.8, 4.2, churn), 2.0);
    return Current(RIPPLE_SLOPE * (1.0 + 2.0 * rapids) * sum.xyz, sum.w, foam);
}

// The share of a pixel that is a stream's stony margin.
fn shingle_share(pixel: Pixel, grain: Grain) -> f32 {
    let width_m = SHINGLE_M * exp2(0.5 * grain.speckle + 0.35 * grain.grit);
    let seen = f32(PER_PIXEL) * inverse_lerp(BED_PIXEL_M, grain.pixel_m);
    return seen * safe_smoothstep(width_m, 0.4 * width_m, pixel.ground.river.brink_m);
}

// From near, a river's stones show through its shallows.
fn over_bed(albedo: vec3f, pixel: Pixel, grain: Grain) -> vec3f {
    let brook_m = max(-BROOK_DEEPENING * pixel.ground.river.brink_m, 0.0);
    let depth_m = max(pixel.ground.depth_m, brook_m);
    let bed = SHINGLE * exp2(0.45 * grain.grit - depth_m * BED_ABSORPTION);
    let seen = f32(NEAR) * inverse_lerp(BED_PIXEL_M, grain.pixel_m);
    return mix(albedo, bed, seen * exp2(-depth_m / BED_HALVING_M));
}
