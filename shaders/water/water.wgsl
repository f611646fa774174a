// What water looks like: colour by depth, and the sky and the sun in it.

#import terrella::climate::climate::Climate
#import terrella::common::maths::{
    inverse_lerp, lerp_range, ramp, safe_log2, safe_normalize, safe_smoothstep, safe_sqrt,
    smoothstep_range, soft_limit
}
#import terrella::common::noise::noise_at
#import terrella::common::view::view
#import terrella::land::grain::Grain
#import terrella::land::material::{Material, near_share}
#import terrella::land::natural::water_colour
#import terrella::land::provinces::Province
#import terrella::terrain::pixel::{Pixel, tilted}
#import terrella::terrain::tile::Ground

const SILTY_RIVER = vec3f(0.2, 0.175, 0.095);
// Great rivers in warm lands run brown: mean temperatures, and octaves of discharge.
const SILTY_C = vec2f(4.0, 26.0);
const SILTY_OCTAVES = vec2f(3.0, 13.0);
// Cold seas and fresh water hold more life and silt, and hide their beds.
const MURKY_WATER = vec3f(0.006, 0.018, 0.022);
const FRESH_MURK = 0.85;
const COLD_MURK = 0.6;
const MURKY_C = vec2f(22.0, 6.0);
// The depths that halve the murk and a plume, and the stops that the bed loses to each metre.
const MURK_DEPTH_M = 400.0;
const PLUME_DEPTH_M = 30.0;
const BED_ABSORPTION = vec3f(1.6, 0.6, 0.55);
const BED = vec3f(0.23, 0.165, 0.085);
// The sea is darker than on a map: by these factors, between these depths.
const SEA_DIMMING = vec2f(0.8, 0.48);
const SEA_DIMMING_M = vec2f(5.0, 300.0);
const PLANKTON = vec3f(0.0, 0.005, -0.003);
const PLUME = vec3f(0.085, 0.135, 0.105);
const SURF = vec3f(0.7);
// The depth that brings in half of water's own colour; and the stops that weed takes from a bed.
const TINT_DEPTH_M = 0.7;
const WEED_GAIN = vec3f(-1.0, -0.7, -0.6);
// Each pair is for sheltered water and the open sea: the slope of waves for each unit of the grain,
// and the mean square slope of those too small to see.
const WAVE_SLOPE = vec2f(0.0015, 0.0055);
const WAVE_SPREAD = vec2f(0.012, 0.034);
// The finest octave of waves and the coarsest, and how fast those of a metre change.
const WAVE_OCTAVES = vec2f(-2.0, 4.0);
const WAVE_STRIDE = 2.0;
const WAVE_RISE_M_S = 0.45;
const WATER_REFLECTANCE = 0.02;
// Waves keep water from being a full mirror, even at the horizon.
const GRAZING_REFLECTANCE = 0.57;
// The sky overhead and at the horizon, over the skylight.
const HIGH_SKY = vec3f(0.55, 0.8, 1.2);
const LOW_SKY = vec3f(2.3, 2.15, 1.85);
const SKY_MIRROR_ALTITUDE_M = vec2f(4e5, 2e4);
const GLINT = 0.22;

fn river_albedo(ground: Ground, climate: Climate, province: Province, grain: Grain) -> vec3f {
    let greatness = inverse_lerp(SILTY_OCTAVES, safe_log2(ground.river.discharge_m3s));
    let load = 0.75 + 0.15 * province.darkness + 0.06 * grain.mosaic;
    let silt = saturate(smoothstep_range(SILTY_C, climate.mean_c) * greatness * load);
    let gain = 0.04 * grain.tone - 0.012 * max(ground.depth_m, 0.0);
    return mix(CLEAR_RIVER, SILTY_RIVER, silt) * exp2(gain);
}

// The sea, or a lake. Light from its bed is absorbed by the Beer-Lambert law.
fn still_albedo(ground: Ground, climate: Climate, province: Province, grain: Grain) -> vec3f {
    let depth_m = max(ground.depth_m, 0.0) * exp2(0.08 * grain.tone + 0.2 * grain.drift);
    let is_fresh = ground.water != SEA && ground.water != SALT_LAKE;
    let murkiness =
        max(FRESH_MURK * f32(is_fresh), COLD_MURK * smoothstep_range(MURKY_C, climate.mean_c));
    let murk = murkiness * exp2(-depth_m / MURK_DEPTH_M);
    let dimming = lerp_range(SEA_DIMMING, inverse_lerp(SEA_DIMMING_M, depth_m));
    let bloom = PLANKTON * safe_smoothstep(0.0, 2.2, province.darkness + 0.4 * grain.tone);
    let patches = f32(PER_PIXEL) * safe_smoothstep(-0.2, 1.8, grain.mosaic + 0.25 * grain.speckle);
    let lit_bed = ramp(1.0, 3.0, depth_m) * exp2(-depth_m / PLUME_DEPTH_M);
    let weed = patches * near_share(grain) * lit_bed;
    let tint = water_colour(depth_m, ground.sand) * dimming * (1.0 - exp2(-depth_m / TINT_DEPTH_M));
    let clear = (tint + bloom + BED * exp2(-depth_m * BED_ABSORPTION)) * exp2(WEED_GAIN * weed);
    return mix(clear, MURKY_WATER, murk);
}

// A river's silt swirls out over the shallows, and sinks beyond them.
fn plume_share(ground: Ground, silt: f32, province: Province, grain: Grain) -> f32 {
    let swirl = 0.15 * grain.tone + 0.4 * province.fertility;
    let gain = swirl - max(ground.depth_m, 0.0) / PLUME_DEPTH_M;
    return 0.9 * f32(ground.water == SEA) * (1.0 - exp2(-5.0 * silt * exp2(gain)));
}

struct Sandbar {
    share: f32,
    material: Material,
}

// Bars of sand hug a wide channel's banks, in patches as long as it is wide, and never close it.
fn sandbar(ground: Ground, position: vec3f, grain: Grain) -> Sandbar {
    if !PER_PIXEL || ground.water != RIVER {
        return Sandbar();
    }
    let rooted = safe_sqrt(ground.river.discharge_m3s);
    let size = safe_log2(CHANNEL_HALF_WIDTH_M * rooted) + 2.0;
    let smaller = noise_at(position, i32(size)).value;
    let patches = mix(smaller, noise_at(position, i32(size) + 1).value, fract(size));
    let midstream_m = CHANNEL_LEAST_DEPTH_M + CHANNEL_DEEPENING_M * safe_sqrt(rooted);
    let crest = soft_limit(0.7 * patches - 0.1, 1.7) + 0.035 * grain.tone;
    let above = crest - max(ground.depth_m, 0.0) / midstream_m;
    // It is dark where it is still wet, and streaked by the floods that laid it.
    let streaks = 0.07 * sin(40.0 * above) * ramp(0.02, 0.005, grain.pixel_m / exp2(size));
    let dry = mix(0.3, 0.65, safe_smoothstep(0.0, 0.25, above)) * exp2(0.12 * grain.tone + streaks);
    return Sandbar(safe_smoothstep(0.0, 0.08, above),
        Material(dry * WASHED_SAND, 0.002 * grain.swell));
}

// Schlick's approximation to Fresnel's equations.
fn reflectance(cosine: f32, grazing: f32) -> f32 {
    let slant = 1.0 - saturate(cosine);
    return mix(WATER_REFLECTANCE, grazing, (slant * slant) * (slant * slant) * slant);
}

// The slope of the waves that a pixel can resolve. They sway as the noise rises through them.
fn wave_slope(position: vec3f, up: vec3f, pixel_m: f32) -> vec3f {
    var slope = vec3f(0.0);
    let finest = max(safe_log2(pixel_m) + 1.5, WAVE_OCTAVES.x);
    for (var octave = WAVE_OCTAVES.y; octave > finest - 1.0; octave -= WAVE_STRIDE) {
        let risen = up * view.water_s * WAVE_RISE_M_S * exp2(0.5 * octave);
        slope += saturate(octave - finest + 1.0) * noise_at(position + risen, i32(octave)).gradient;
    }
    return slope;
}

fn wave_normal(pixel: Pixel, grain: Grain, current: vec3f, open_sea: f32) -> vec3f {
    var waves = grain.ripples + 0.8 * grain.swell * ramp(12.0, 2.0, grain.pixel_m);
    if NEAR {
        waves = wave_slope(pixel.position, pixel.up, grain.pixel_m);
    }
    let wind = lerp_range(WAVE_SLOPE, open_sea) * saturate(1.0 + 0.5 * grain.mosaic);
    return tilted(pixel.up, waves * wind + current);
}

// Waves too small to see spread the sun, with the Gaussian slopes of Cox and Munk.
fn sun_glint(pixel: Pixel, normal: vec3f, grain: Grain, open_sea: f32) -> f32 {
    let half_way = safe_normalize(view.sun - pixel.ray);
    let aligned = clamp(dot(half_way, normal), 0.05, 1.0);
    let unseen = mix(0.6, 1.0, ramp(2.0, 20.0, grain.pixel_m));
    let gusts = exp2(0.06 * grain.tone + 0.1 * grain.drift);
    let spread = lerp_range(WAVE_SPREAD, open_sea) * gusts * unseen;
    let facets = exp((1.0 - 1.0 / (aligned * aligned)) / spread) / spread;
    let facing = saturate(-dot(pixel.ray, normal));
    let blaze = GLINT * facets * reflectance(dot(half_way, view.sun), 1.0) / (facing + 0.12);
    return ramp(0.0, 0.05, dot(pixel.up, view.sun)) * blaze / (1.0 + blaze);
}

// The sky that water reflects, and the share of its own colour that it hides.
fn water_sheen(pixel: Pixel, normal: vec3f, grain: Grain, sky: vec3f) -> vec4f {
    let facing = saturate(-dot(pixel.ray, normal));
    // Gusts roughen the water in patches, which then mirror less.
    let calm = exp2(-0.13 * grain.mosaic - 0.08 * grain.tone);
    let mirror = reflectance(facing, GRAZING_REFLECTANCE) * calm;
    let grazing = (1.0 - facing) * (1.0 - facing);
    let image = sky * mix(HIGH_SKY, LOW_SKY, grazing * grazing);
    let mirrored = image * mirror * inverse_lerp(SKY_MIRROR_ALTITUDE_M, view.altitude_m);
    return vec4f(mirrored, mirror);
}
