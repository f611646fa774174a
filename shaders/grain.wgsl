// Texture finer than the tiles: one walk over the octaves that a pixel can resolve, summed with
// different weights for each material.

struct Grain {
    // Alike at every scale.
    tone: f32,
    // Strongest from a hundred metres to a few kilometres, like woods and clearings.
    mosaic: f32,
    // From 0 to 1, as the mosaic becomes too fine to see.
    blur: f32,
    // Only what is under fifty metres wide, like tussocks and boulders.
    speckle: f32,
    // The crowns of trees, and their slope.
    crowns: f32,
    crown_slope: vec3f,
    ripples: vec3f,
    // Slopes that the tiles are too coarse for: rolling, and broken.
    swell: vec3f,
    crags: vec3f,
    // Mostly the largest scales in view, so that a threshold of it is a smooth curve.
    drift: f32,
    // Two patterns of provinces, tens to hundreds of kilometres wide, that no zoom changes.
    geology: vec2f,
}

fn grain_at(position: vec3f, pixel_m: f32, spacing_m: f32) -> Grain {
    let finest = max(log2(pixel_m) + 1.5, -3.0);
    let coarsest = max(finest + GRAIN_OCTAVES, 12.0);
    let unsampled = log2(spacing_m) + 1.5;
    let stride = f32(GRAIN_STRIDE);
    var grain: Grain;
    for (var octave = i32(floor(finest / stride)) * GRAIN_STRIDE; f32(octave) < coarsest; octave += GRAIN_STRIDE) {
        let size = f32(octave);
        let noise = noise_at(position, octave);
        let share = saturate((size - finest) / stride + 1.0) * saturate((coarsest - size) / stride) * sqrt(stride);
        // A slope only a pixel or two wide reads as noise, so those come in slowly.
        let fine = share * saturate(unsampled - size) * ramp(-8.0, 2.0, size) * mix(0.3, 1.25, ramp(0.0, 3.5, size - finest));
        let crown = share * saturate(1.5 - 0.75 * abs(size - 3.4));
        grain.tone += share * noise.value * ramp(-8.0, 2.0, size);
        grain.mosaic += share * mix(0.55, 1.0, ramp(0.0, 2.0, size - finest)) * noise.other * (0.25 * ramp(-4.0, 4.0, size) + 0.75 * ramp(4.0, 8.0, size) - 0.6 * ramp(10.0, 14.0, size));
        grain.speckle += share * noise.other * saturate(6.0 - size) * ramp(-8.0, 2.0, size);
        grain.crowns += crown * noise.value;
        grain.crown_slope += crown * noise.gradient;
        grain.swell += fine * noise.gradient;
        grain.crags -= fine * noise.gradient * clamp(4.0 * noise.value, -1.0, 1.0);
        grain.drift += share * noise.value * exp2(0.6 * (size - coarsest + 1.0));
    }
    var folded = position;
    for (var octave = 20; octave >= select(19, 15, PER_PIXEL); octave--) {
        let noise = noise_at(folded, octave);
        let share = saturate(f32(octave) - finest);
        grain.geology += vec2f(noise.other, noise.value) * exp2(0.25 * f32(octave - 23)) * share;
        folded += noise.gradient.yzx * exp2(f32(octave) - 7.2) * share;
    }
    grain.ripples = grain.crown_slope;
    if PER_PIXEL {
        // From near, each tree is a dome of its own shade, with darkness between.
        let tree = nearest_point(position + 0.12 * grain.swell, 3);
        let near = ramp(2.6, 1.0, pixel_m);
        let dome = 1.5 - 7.0 * dot(tree.offset, tree.offset) + 0.7 * tree.random + 0.25 * grain.speckle;
        grain.crowns = mix(grain.crowns, dome, near);
        grain.crown_slope = mix(grain.crown_slope, -34.0 * tree.offset + 0.8 * grain.swell, near);
    }
    grain.tone *= 0.4;
    grain.mosaic *= 0.45;
    grain.speckle *= 0.45;
    grain.blur = ramp(3.0, 12.0, finest);
    return grain;
}
