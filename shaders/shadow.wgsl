// Soft shadows and reflections of the terrain, by walking along a ray over ever coarser tiles.

struct Page {
    key: u32,
    slot: i32,
    base_m: f32,
    step_m: f32,
}

// For each level, a table of the tiles on screen. `src/viewer/gpu/patches.rs` fills it.
@group(0) @binding(7) var<storage, read> pages: array<Page>;

const NO_GROUND_M = -1e5;

// The height at `origin + offset`, in samples of `level`, read from the tile `coarser` levels up.
fn paged_height_m(face: i32, level: i32, origin: vec2i, offset: vec2f, coarser: u32) -> f32 {
    let whole = origin >> vec2u(coarser);
    let rest = (vec2f(origin - (whole << vec2u(coarser))) + offset) / f32(1 << coarser);
    let sample = whole + vec2i(floor(rest));
    let tile = sample >> vec2u(8u);
    let wrapped = (tile + face * 5) & vec2i(PAGE_SIDE - 1);
    let page = pages[((level - i32(coarser)) * PAGE_SIDE + wrapped.y) * PAGE_SIDE + wrapped.x];
    let is_here = page.key == u32((face + 1) << 28u | (tile.y & 0x3fff) << 14u | (tile.x & 0x3fff));
    let height = height_m(Tile(page.slot, page.base_m, page.step_m, 0.0), vec2f(sample & vec2i(255)) + fract(rest));
    return select(NO_GROUND_M, height, is_here);
}

// The share of a ray that clears the hills. `heading` is in samples for each metre over the
// ground. Steps fall at the same distances on every level, so shadows join where levels meet.
fn clearance(face: i32, level: i32, origin: vec2i, position: vec2f, heading: vec2f, slope: f32, start_m: f32, spacing_m: f32) -> f32 {
    let first_step = 2.0 * log2(spacing_m) + 1.0;
    var steepest = -1.0;
    var lag = 0u;
    for (var count = 0; count < SHADOW_STEPS; count++) {
        let step = floor(first_step) + f32(count);
        let distance_m = exp2(0.5 * step);
        let suited = floor(log2(distance_m * length(heading)) - 3.0);
        let coarser = u32(clamp(i32(suited) + i32(lag), 0, max(level - 8, 0)));
        let ground_m = paged_height_m(face, level, origin, position + heading * distance_m, coarser);
        lag += u32(ground_m == NO_GROUND_M);
        let rise = view.exaggeration * (ground_m - start_m) / distance_m - 0.5 * distance_m / view.radius_m;
        steepest = max(steepest, rise - saturate(first_step - step) * 0.6);
    }
    return ease(0.03 + 0.12 * slope, -0.02 - 0.1 * slope, steepest - slope);
}
