// A marsh's pools, which are finer than the tiles: fractal noise with domain warping, thresholded.

#import terrella::common::maths::{inverse_lerp, ramp, safe_smoothstep, safe_sqrt}
#import terrella::common::noise::noise_at
#import terrella::land::grain::Grain
#import terrella::land::provinces::Province
#import terrella::terrain::pixel::Pixel
#import terrella::terrain::tile::Ground
#import terrella::water::water::PLUME

// Pools come into view between these pixels, and lie only on ground this flat.
const POOLS_PIXEL_M = vec2f(900.0, 450.0);
const POOLS_SLOPE = vec2f(0.03, 0.01);
// The largest octave, the strongest and the smallest.
const POOL_OCTAVES = vec3i(13, 10, 4);
// An octave comes in as its cells grow to so many pixels.
const POOL_PIXELS = vec2f(1.5, 4.0);
const POOL_WEIGHT = 0.55;
const POOL_WINDING = 0.009;
// How far the ground is under the water, in deviations of the noise: on firm ground, and how much
// more in a marsh and where the sea washes in.
const FIRM_LOWNESS = -3.2;
const MARSH_LOWNESS = 2.2;
const TIDAL_LOWNESS = 1.2;
const TIDAL_HEIGHT_M = vec2f(0.9, 0.0);
const PEAT_WATER = vec3f(0.026, 0.04, 0.026);

fn tidal_share(ground: Ground) -> f32 {
    return inverse_lerp(TIDAL_HEIGHT_M, ground.height_m);
}

// Pools have ragged shores at every scale. What a pixel cannot resolve blurs them instead.
fn ragged_pools(position: vec3f, mean_lowness: f32, pixel_m: f32) -> f32 {
    var wound = position;
    var lowness = mean_lowness;
    var unseen = 0.0;
    for (var octave = POOL_OCTAVES.x; octave >= POOL_OCTAVES.z; octave--) {
        let cell_m = exp2(f32(octave));
        let weight = POOL_WEIGHT * exp2(0.65 * f32(min(octave - POOL_OCTAVES.y, 0)));
        let seen = inverse_lerp(POOL_PIXELS, cell_m / pixel_m);
        if seen > 0.0 {
            let noise = noise_at(wound, octave);
            lowness += seen * weight * noise.other;
            wound += seen * POOL_WINDING * cell_m * noise.gradient.yzx;
        }
        unseen += (1.0 - seen) * weight * weight;
    }
    let edge = 0.01 + 0.9 * safe_sqrt(unseen);
    return safe_smoothstep(-edge, edge, lowness);
}

// The share of the pixel under shallow, standing water.
fn pool_share(pixel: Pixel, wetland: f32) -> f32 {
    let room = inverse_lerp(POOLS_SLOPE, length(pixel.slope))
        * inverse_lerp(POOLS_PIXEL_M, pixel.size_m);
    if !PER_PIXEL || wetland * room == 0.0 {
        return 0.0;
    }
    let soaking = MARSH_LOWNESS * safe_sqrt(room) + TIDAL_LOWNESS * tidal_share(pixel.ground);
    let pools = ragged_pools(pixel.position, FIRM_LOWNESS + wetland * soaking, pixel.size_m);
    return ramp(0.0, 0.2, wetland * room) * pools;
}

// Pools are dark with peat, unless a flood or the tide has clouded them.
fn pool_albedo(ground: Ground, province: Province, grain: Grain) -> vec3f {
    let flood = saturate(0.15 + 0.1 * province.darkness + 0.05 * grain.mosaic);
    return mix(PEAT_WATER, PLUME, max(flood, tidal_share(ground)));
}
