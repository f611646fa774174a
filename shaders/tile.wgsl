// Reads the atlas. `src/detail/packed.rs` says what the bits mean.

@group(0) @binding(2) var shapes: texture_2d_array<u32>;
@group(0) @binding(3) var covers: texture_2d_array<u32>;

struct Tile {
    slot: i32,
    base_m: f32,
    step_m: f32,
    samples_per_radian: f32,
}

fn tile_of(packed: vec4f) -> Tile {
    return Tile(i32(packed.x), packed.y, packed.z, packed.w);
}

// Samples are counted from the tile's corner, and the border is at -1.
fn shape_at(tile: Tile, sample: vec2i) -> u32 {
    return textureLoad(shapes, sample + 1, tile.slot, 0).x;
}

fn steps_at(tile: Tile, sample: vec2i) -> f32 {
    return f32(i32(shape_at(tile, sample) & 0xffffu));
}

fn nearest_height_m(tile: Tile, position: vec2f) -> f32 {
    return tile.base_m + tile.step_m * steps_at(tile, vec2i(position + 0.5));
}

fn height_m(tile: Tile, position: vec2f) -> f32 {
    let low = vec2i(position);
    let share = position - vec2f(low);
    let below = mix(steps_at(tile, low), steps_at(tile, low + vec2i(1, 0)), share.x);
    let above = mix(steps_at(tile, low + vec2i(0, 1)), steps_at(tile, low + 1), share.x);
    return tile.base_m + tile.step_m * mix(below, above, share.y);
}

// The weights of a quadratic B-spline, whose slope is continuous: `offset` is from the middle one
// of three samples.
fn spline(offset: f32) -> vec3f {
    return vec3f(0.5 * (0.5 - offset) * (0.5 - offset), 0.75 - offset * offset, 0.5 * (0.5 + offset) * (0.5 + offset));
}

fn spline_slope(offset: f32) -> vec3f {
    return vec3f(offset - 0.5, -2.0 * offset, offset + 0.5);
}

struct Ground {
    height_m: f32,
    // Metres for each radian along the face's two axes.
    rise: vec2f,
    depth_m: f32,
    // Whether the samples around are both wet and dry.
    by_shore: bool,
    water: u32,
    // The share of the pixel under the true river, and under the overlay's line.
    river: f32,
    map_river: f32,
    discharge_m3s: f32,
    // From 1 on the river to 0 a sample or two away.
    riverside: f32,
    exposure: f32,
    watered: f32,
    // Sand is positive and salt negative.
    mineral: f32,
}

// A row of three samples: height, its slope along the row, depth, and how many are dry.
fn shape_row(tile: Tile, middle: vec2i, offset: f32) -> vec4f {
    let words = vec3u(shape_at(tile, middle - vec2i(1, 0)), shape_at(tile, middle), shape_at(tile, middle + vec2i(1, 0)));
    let steps = vec3f(vec3i(words & vec3u(0xffffu)));
    let roots = vec3f(vec3i(words) >> vec3u(19u));
    let weights = spline(offset);
    let dry = f32(i32(dot(words >> vec3u(31u), vec3u(1u))));
    return vec4f(dot(steps, weights), dot(steps - steps.y, spline_slope(offset)), dot(roots * abs(roots), weights), dry);
}

struct CoverSum {
    offset: vec2f,
    distance: f32,
    flow: f32,
    has_flow: f32,
    ground: vec3f,
}

fn add_cover(sum: CoverSum, tile: Tile, sample: vec2i, weight: f32) -> CoverSum {
    let word = i32(textureLoad(covers, sample + 1, tile.slot, 0).x);
    let offset = vec2f(vec2i(word << 26u, word << 20u) >> vec2u(26u)) / 14.0;
    let flow = f32((word >> 12u) & 63);
    let distance = select(RIVER_RANGE, length(offset), flow > 0.0);
    // The nearest samples know best which river this is.
    let say = weight * (RIVER_RANGE + 0.01 - distance);
    let ground = vec3f(vec3i((word >> 18u) & 31, (word >> 23u) & 15, (word >> 27u) & 31));
    return CoverSum(
        sum.offset + weight * offset,
        sum.distance + weight * distance,
        sum.flow + say * flow,
        sum.has_flow + say,
        sum.ground + weight * ground,
    );
}

// `across` and `down` are a pixel's steps in samples.
fn read_ground(tile: Tile, unclamped: vec2f, across: vec2f, down: vec2f) -> Ground {
    let position = clamp(unclamped, vec2f(0.0), vec2f(255.9999));
    let middle = vec2i(position + 0.5);
    let offset = position - vec2f(middle);
    let rows = mat3x4f(
        shape_row(tile, middle - vec2i(0, 1), offset.x),
        shape_row(tile, middle, offset.x),
        shape_row(tile, middle + vec2i(0, 1), offset.x),
    );
    let shape = rows * spline(offset.y);
    let slope_y = dot(vec3f(rows[0].x, rows[1].x, rows[2].x) - rows[1].x, spline_slope(offset.y));

    let low = vec2i(position);
    let high = position - vec2f(low);
    var cover = add_cover(CoverSum(), tile, low, (1.0 - high.x) * (1.0 - high.y));
    cover = add_cover(cover, tile, low + vec2i(1, 0), high.x * (1.0 - high.y));
    cover = add_cover(cover, tile, low + vec2i(0, 1), (1.0 - high.x) * high.y);
    cover = add_cover(cover, tile, low + 1, high.x * high.y);

    var ground: Ground;
    ground.height_m = tile.base_m + tile.step_m * shape.x;
    ground.rise = vec2f(shape.y, slope_y) * tile.step_m * tile.samples_per_radian;
    ground.depth_m = shape.z / 1024.0;
    ground.by_shore = abs(rows[0].w + rows[1].w + rows[2].w - 4.5) < 4.0;
    ground.water = (shape_at(tile, middle) >> 16u) & 7u;
    ground.exposure = cover.ground.x / 30.0;
    ground.watered = cover.ground.y / 15.0;
    ground.mineral = cover.ground.z / 15.0 - 1.0;

    ground.discharge_m3s = exp2(cover.flow / cover.has_flow / 2.5 - 6.0);
    let distance = max(length(cover.offset) - 0.03, cover.distance - 0.6);
    let toward = normalize(cover.offset + 1e-5);
    let pixel = length(vec2f(dot(across, toward), dot(down, toward))) + 1e-6;
    let spacing_m = view.radius_m / tile.samples_per_radian;
    let in_range = ramp(2.1, 1.7, cover.distance);
    let lines = river_lines(ground.discharge_m3s, distance / pixel, pixel * spacing_m);
    ground.river = lines.x * in_range;
    ground.map_river = lines.y * in_range;
    let half_width = CHANNEL_HALF_WIDTH_M * sqrt(ground.discharge_m3s) / spacing_m;
    ground.riverside = in_range * sqrt(saturate(14.0 * half_width - 0.1)) * ramp(min(half_width * 8.0 + 0.9, 1.8), 0.2, distance);
    return ground;
}

// The coverage of the true river, and of the overlay's line. A channel thinner than a pixel is
// drawn wider and fainter, so that the great rivers show from orbit and the rest come in as they
// would to the eye.
fn river_lines(discharge_m3s: f32, distance_px: f32, pixel_m: f32) -> vec2f {
    let true_px = CHANNEL_HALF_WIDTH_M * sqrt(discharge_m3s) / pixel_m;
    let point = view.pixels_per_point;
    let notice = true_px / point;
    let natural = line_coverage(distance_px, max(true_px, 0.5 * point)) * sqrt(ramp(0.008, 0.2, notice)) * ramp(0.008, 0.03, notice);
    let drawn_px = max(true_px, point * clamp(1.9 * sqrt(sqrt(notice)), 0.5, 1.5));
    let above_threshold = ramp(0.8, 1.1, discharge_m3s / view.river_threshold_m3s);
    return vec2f(natural, line_coverage(distance_px, drawn_px) * ease(0.003, 0.012, notice) * above_threshold);
}

fn mix_ground(coarse: Ground, fine: Ground, share: f32) -> Ground {
    let fine_river = fine.map_river + fine.river + 1e-3;
    let coarse_river = coarse.map_river + coarse.river + 1e-3;
    return Ground(
        mix(coarse.height_m, fine.height_m, share),
        mix(coarse.rise, fine.rise, share),
        mix(coarse.depth_m, fine.depth_m, share),
        (coarse.by_shore && share < 1.0) || fine.by_shore,
        select(coarse.water, fine.water, share > 0.5),
        mix(coarse.river, fine.river, share),
        mix(coarse.map_river, fine.map_river, share),
        select(coarse.discharge_m3s, fine.discharge_m3s, share * fine_river > (1.0 - share) * coarse_river),
        mix(coarse.riverside, fine.riverside, share),
        mix(coarse.exposure, fine.exposure, share),
        mix(coarse.watered, fine.watered, share),
        mix(coarse.mineral, fine.mineral, share),
    );
}
