// Soft shadows and reflections of the terrain, by finding the horizon along a ray over ever coarser
// tiles.

struct Page {
    key: u32,
    slot: i32,
    base_m: f32,
    step_m: f32,
}

// For each level, a table of the tiles on screen. `src/viewer/render/patches.rs` fills it.
@group(0) @binding(7) var<storage, read> pages: array<Page>;

const NO_GROUND_M = -1e5;
// The level at which one tile covers a face.
const ROOT_LEVEL = 8;
// A step is read from the tile in which it is about 2^this samples long.
const STEP_OCTAVE = 3.0;
// The slopes of the horizon over the ray's between which a shadow fades: so much, and so much more
// for each unit of the ray's.
const PENUMBRA = vec2f(0.03, -0.02);
const PENUMBRA_GROWTH = vec2f(0.12, -0.1);

// A point of a face, in samples of one level.
struct Station {
    face: i32,
    level: i32,
    // The tile's first sample, and the rest.
    origin: vec2i,
    offset: vec2f,
}

// The height at a station, read from the tile `coarser` levels up.
fn paged_height_m(at: Station, coarser: u32) -> f32 {
    let whole = at.origin >> vec2u(coarser);
    let rest = (vec2f(at.origin - (whole << vec2u(coarser))) + at.offset) / f32(1 << coarser);
    let sample = whole + vec2i(floor(rest));
    let tile = sample >> vec2u(8u);
    let wrapped = (tile + at.face * 5) & vec2i(PAGE_SIDE - 1);
    let page = pages[((at.level - i32(coarser)) * PAGE_SIDE + wrapped.y) * PAGE_SIDE + wrapped.x];
    let key = u32((at.face + 1) << 28u | (tile.y & 0x3fff) << 14u | (tile.x & 0x3fff));
    let within = vec2f(sample & vec2i(255)) + fract(rest);
    let height = height_m(Tile(page.slot, page.base_m, page.step_m, 0.0), within);
    return select(NO_GROUND_M, height, page.key == key);
}

// The share of a ray that clears the hills. `heading` is in samples for each metre over the
// ground. Steps fall at the same distances on every level, so shadows join where levels meet.
fn clearance(start: Station, heading: vec2f, slope: f32, start_m: f32, spacing_m: f32) -> f32 {
    let first_step = 2.0 * octaves(spacing_m) + 1.0;
    var steepest = -1.0;
    var lag = 0;
    var at = start;
    for (var count = 0; count < SHADOW_STEPS; count++) {
        let step = floor(first_step) + f32(count);
        let distance_m = exp2(0.5 * step);
        let suited = i32(floor(octaves(distance_m * length(heading)) - STEP_OCTAVE));
        let coarser = clamp(suited + lag, 0, max(at.level - ROOT_LEVEL, 0));
        at.offset = start.offset + heading * distance_m;
        let ground_m = paged_height_m(at, u32(coarser));
        lag += i32(ground_m == NO_GROUND_M);
        let curvature = 0.5 * distance_m / view.radius_m;
        let rise = view.exaggeration * (ground_m - start_m) / distance_m - curvature;
        // The nearest step fades out as the samples grow.
        steepest = max(steepest, rise - 0.6 * saturate(first_step - step));
    }
    return across(PENUMBRA + PENUMBRA_GROWTH * slope, steepest - slope);
}
