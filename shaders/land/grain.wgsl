// Texture finer than the tiles: one walk over the octaves of noise that a pixel can resolve, summed
// with different weights for each material. An octave's cells are 2^octave metres.

#import terrella::common::maths::{inverse_lerp, ramp, safe_log2, safe_sqrt}
#import terrella::common::noise::{nearest_point, Noise, noise_at}

// The finest octave in view is this far above the pixel's own, and never under the least.
const GRAIN_MARGIN = 1.5;
const LEAST_GRAIN_OCTAVE = -5.0;
// The walk always reaches this far, so that nothing changes as the eye nears.
const GREATEST_GRAIN_OCTAVE = 12.0;
// The octaves over which each pattern comes in or goes out.
const TONE_RISES = vec2f(-8.0, 2.0);
const TONE_FADES = vec2f(10.0, 14.0);
const MOSAIC_STIRS = vec2f(-4.0, 4.0);
const MOSAIC_RISES = vec2f(4.0, 8.0);
const MOSAIC_FADES = vec2f(10.0, 14.0);
const SPECKLE_FADES = vec2f(6.0, 5.0);
const GRIT_FADES = vec2f(2.0, -2.0);
const CROWN_OCTAVE = 3.4;
// What brings the sums for tone, mosaic and speckle to a deviation near 1.
const GRAIN_SCALES = vec3f(0.4, 0.45, 0.45);
// The pixels in which single trees show, and the fall of a crown's brightness and of its surface.
const DOME_PIXEL_M = vec2f(2.6, 1.0);
const DOME_SHADE = 7.0;
const DOME_SLOPE = 34.0;

struct Grain {
    // Alike at every scale under that of the provinces.
    tone: f32,
    // Strongest from a hundred metres to a few kilometres, like woods and clearings.
    mosaic: f32,
    // Only what is under fifty metres wide, like tussocks and boulders.
    speckle: f32,
    // Only what is under a metre wide, like gravel and litter, and its slope.
    grit: f32,
    grit_slope: vec3f,
    // The crowns of trees, and their slope.
    crowns: f32,
    crown_slope: vec3f,
    ripples: vec3f,
    // Slopes that the tiles are too coarse for: rolling, and broken.
    swell: vec3f,
    crags: vec3f,
    // Mostly the largest scales in view, so that a threshold of it is a smooth curve.
    drift: f32,
    pixel_m: f32,
    // From 0 to 1, as the mosaic becomes too fine to see.
    blur: f32,
}

// The octaves that bound the walk, and that under which the tiles have no slopes of their own.
struct Band {
    finest: f32,
    coarsest: f32,
    unsampled: f32,
}

fn mosaic_weight(size: f32) -> f32 {
    return 0.25 * inverse_lerp(MOSAIC_STIRS, size)
        + 0.75 * inverse_lerp(MOSAIC_RISES, size)
        - 0.75 * inverse_lerp(MOSAIC_FADES, size);
}

fn add_octave(sum: Grain, noise: Noise, size: f32, band: Band) -> Grain {
    let stride = f32(GRAIN_STRIDE);
    let margin = size - band.finest;
    let inside = saturate(margin / stride + 1.0) * saturate((band.coarsest - size) / stride);
    let share = inside * safe_sqrt(stride);
    let tone = share * inverse_lerp(TONE_RISES, size);
    // A pattern only a pixel or two wide reads as noise, so it comes in slowly.
    let mosaic = share * mosaic_weight(size) * mix(0.55, 1.0, ramp(0.0, 2.0, margin));
    let slope = tone * saturate(band.unsampled - size) * mix(0.3, 1.25, ramp(0.0, 3.5, margin));
    let crown = share * saturate(1.5 - 0.75 * abs(size - CROWN_OCTAVE));

    var grain = sum;
    grain.tone += GRAIN_SCALES.x * tone * (1.0 - 0.7 * inverse_lerp(TONE_FADES, size))
        * noise.value;
    grain.mosaic += GRAIN_SCALES.y * mosaic * noise.other;
    grain.speckle += GRAIN_SCALES.z * tone * inverse_lerp(SPECKLE_FADES, size) * noise.other;
    if NEAR {
        grain.grit += 0.6 * share * inverse_lerp(GRIT_FADES, size) * noise.other;
        grain.grit_slope += share * inverse_lerp(GRIT_FADES, size) * noise.gradient;
    }
    grain.crowns += crown * noise.value;
    grain.crown_slope += crown * noise.gradient;
    grain.swell += slope * noise.gradient;
    // The slope of ridged noise, rounded at the crease.
    grain.crags -= slope * noise.gradient * clamp(4.0 * noise.value, -1.0, 1.0);
    grain.drift += share * noise.value * exp2(0.6 * (size - band.coarsest + 1.0));
    return grain;
}

// From near, each tree is a dome of its own shade, with darkness between.
fn with_domes(distant: Grain, position: vec3f) -> Grain {
    var grain = distant;
    let tree = nearest_point(position + 0.12 * grain.swell, i32(CROWN_OCTAVE));
    let near = inverse_lerp(DOME_PIXEL_M, grain.pixel_m);
    let dome = 1.5 - DOME_SHADE * dot(tree.offset, tree.offset);
    grain.crowns = mix(grain.crowns, dome + 0.7 * tree.random + 0.55 * grain.speckle, near);
    grain.crown_slope = mix(grain.crown_slope, 0.8 * grain.swell - DOME_SLOPE * tree.offset, near);
    return grain;
}

fn grain_at(position: vec3f, pixel_m: f32, spacing_m: f32) -> Grain {
    let finest = max(safe_log2(pixel_m) + GRAIN_MARGIN, LEAST_GRAIN_OCTAVE);
    let coarsest = max(finest + GRAIN_OCTAVES, GREATEST_GRAIN_OCTAVE);
    let band = Band(finest, coarsest, safe_log2(spacing_m) + GRAIN_MARGIN);
    var grain: Grain;
    let first = i32(floor(finest / f32(GRAIN_STRIDE))) * GRAIN_STRIDE;
    for (var octave = first; f32(octave) < coarsest; octave += GRAIN_STRIDE) {
        grain = add_octave(grain, noise_at(position, octave), f32(octave), band);
    }
    grain.ripples = grain.crown_slope;
    grain.pixel_m = pixel_m;
    grain.blur = inverse_lerp(PATCH_BLUR, safe_log2(pixel_m));
    if PER_PIXEL && pixel_m < DOME_PIXEL_M.x {
        return with_domes(grain, position);
    }
    return grain;
}
