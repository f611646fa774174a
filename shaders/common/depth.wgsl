// The depth that the ground left, for later passes.

@group(2) @binding(0) var ground_depth: DepthTexture;

struct DepthSample {
    // The share of the pixel that is ground.
    share: f32,
    // Along the view's axis. With no ground it is beyond everything.
    ahead_m: f32,
}

// Depth is linear across a triangle, so the mean of a pixel's samples is the depth at its centre.
fn ground_at_pixel(pixel: vec2i) -> DepthSample {
    var sum = 0.0;
    var hits = 0.0;
    for (var index = 0; index < DEPTH_SAMPLES; index++) {
        let depth = textureLoad(ground_depth, pixel, index);
        sum += depth;
        hits += f32(depth > 0.0);
    }
    return DepthSample(hits / f32(DEPTH_SAMPLES), NEAR_M * max(hits, 1.0) / max(sum, 1e-12));
}
