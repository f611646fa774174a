// Reads the atlas. `terrella-detail/src/packed.rs` says what the bits mean.

#import terrella::common::maths::{
    bilinear, inverse_lerp, line_coverage, ramp, safe_inverse_sqrt, safe_normalize, safe_sqrt,
    smoothstep_range
}
#import terrella::common::view::{exact_sampler, view}

@group(0) @binding(2) var shapes: texture_2d_array<u32>;
@group(0) @binding(3) var covers: texture_2d_array<u32>;

// A river thinner than a pixel is drawn by its true half-width in points: it comes into view over
// the first pair, and reaches full strength over the second.
const RIVER_APPEARS = vec2f(0.008, 0.03);
const RIVER_STRENGTHENS = vec2f(0.008, 0.2);
// The overlay's line comes in sooner, and its half-width in points stays within these.
const RIVER_LINE_APPEARS = vec2f(0.003, 0.012);
const RIVER_LINE_POINTS = vec2f(0.5, 1.5);
// In samples: how far away a river is still known, and the half-width at which the tile's own
// shores take over from the centre line.
const RIVER_KNOWN = vec2f(2.1, 1.7);
const RIVER_HAS_SHORES = vec2f(1.0, 1.5);
// A stream of less than this half-width has no bed to be seen.
const LEAST_BROOK_M = 0.25;
const FAR_FROM_BRINK_M = 20.0;

// To each unit of the root of a depth in metres.
const DEPTH_STEPS = 32.0;

struct Tile {
    slot: i32,
    base_m: f32,
    step_m: f32,
    samples_per_radian: f32,
}

fn tile_of(packed: vec4f) -> Tile {
    return Tile(i32(packed.x), packed.y, packed.z, packed.w);
}

// The square of four samples from `low` on, row by row. They are counted from the tile's corner,
// and the border is at -1. A software adapter gathers four in less time than it loads one.
fn words_from(atlas: texture_2d_array<u32>, tile: Tile, low: vec2i) -> vec4u {
    let corner = vec2f(low + 2) * (1.0 / SLOT_SAMPLES);
    return textureGather(0, atlas, exact_sampler, corner, tile.slot).wzxy;
}

fn shape_at(tile: Tile, sample: vec2i) -> u32 {
    return words_from(shapes, tile, sample).x;
}

fn nearest_height_m(tile: Tile, position: vec2f) -> f32 {
    return tile.base_m + tile.step_m * f32(i32(shape_at(tile, vec2i(position + 0.5)) & 0xffffu));
}

fn height_m(tile: Tile, position: vec2f) -> f32 {
    let low = vec2i(position);
    let steps = vec4f(vec4i(words_from(shapes, tile, low) & vec4u(0xffffu)));
    return tile.base_m + tile.step_m * bilinear(steps, position - vec2f(low));
}

// Positive under water.
fn depth_root(tile: Tile, position: vec2f) -> f32 {
    let low = vec2i(position);
    let roots = vec4f(vec4i(words_from(shapes, tile, low)) >> vec4u(19u));
    return bilinear(roots, position - vec2f(low)) / DEPTH_STEPS;
}

// The weights of a quadratic B-spline, whose slope is continuous: `offset` is from the middle one
// of three samples.
fn spline(offset: f32) -> vec3f {
    let sides = 0.5 + vec2f(-offset, offset);
    return vec3f(0.5 * sides.x * sides.x, 0.75 - offset * offset, 0.5 * sides.y * sides.y);
}

fn spline_slope(offset: f32) -> vec3f {
    return vec3f(offset - 0.5, -2.0 * offset, offset + 0.5);
}

struct River {
    // The share of the pixel under the true river, and under the overlay's line.
    share: f32,
    line: f32,
    discharge_m3s: f32,
    // From 1 on the river to 0 a sample or two away.
    bank: f32,
    // From the edge of a stream that is drawn as a line; negative in it.
    brink_m: f32,
    // Across the channel, along the face's axes. It fades on the centre line, where none is known.
    crossing: vec2f,
}

struct Ground {
    height_m: f32,
    // Metres for each radian along the face's two axes.
    rise: vec2f,
    depth_m: f32,
    // Whether the samples around are both wet and dry.
    by_shore: bool,
    water: u32,
    river: River,
    // The fields of `Cover`, from 0 to 1.
    exposure: f32,
    watered: f32,
    sand: f32,
    salt: f32,
    glacier: f32,
    // Forest, grass and rock.
    painted: vec3f,
}

// A row of three samples: the height, its slope along the row, and the depth.
struct Row {
    sums: vec3f,
    dry: f32,
}

fn shape_row(words: vec3u, offset: f32) -> Row {
    let steps = vec3f(vec3i(words & vec3u(0xffffu)));
    let depth_roots = vec3f(vec3i(words) >> vec3u(19u));
    let depths_m = depth_roots * abs(depth_roots) / (DEPTH_STEPS * DEPTH_STEPS);
    let weights = mat2x3f(spline(offset), spline_slope(offset));
    let heights = vec2f(dot(steps, weights[0]), dot(steps - steps.y, weights[1]));
    let dry = f32(i32(dot(words >> vec3u(31u), vec3u(1u))));
    return Row(vec3f(heights, dot(depths_m, weights[0])), dry);
}

// The top nine bits of a sample whose cover is painted start here.
const PAINTED = 480;

// A weighted sum of samples of cover.
struct CoverSum {
    // To the nearest river, in samples.
    offset: vec2f,
    distance: f32,
    // The logarithm of its discharge, over `flow_weight`.
    flow: f32,
    flow_weight: f32,
    exposure_and_watered: vec2f,
    // Sand, salt and glacier.
    deposits: vec3f,
    painted: vec3f,
}

fn add_cover(sum: CoverSum, packed: u32, weight: f32) -> CoverSum {
    let word = i32(packed);
    let offset = vec2f(vec2i(word << 26u, word << 20u) >> vec2u(26u)) * (1.0 / 14.0);
    let flow = f32((word >> 12u) & 63);
    let distance = select(RIVER_RANGE, length(offset), flow > 0.0);
    // The nearest samples know best which river this is.
    let say = weight * max(RIVER_RANGE + 0.01 - distance, 0.01);
    let paint = i32(packed >> 23u) - PAINTED;
    let watered = select((word >> 23u) & 15, 0, paint >= 0);
    let shares = vec2f(vec2i((word >> 18u) & 31, watered)) * (1.0 / vec2f(30.0, 15.0));
    // Ten steps for each of three deposits, and then of three paints.
    let code = f32(select(i32(packed >> 27u), 30 + paint, paint >= 0));
    let kind = floor(0.1 * code + 0.05);
    let share = vec3f(weight * (code - 10.0 * kind) * (1.0 / 9.0));
    return CoverSum(
        sum.offset + weight * offset,
        sum.distance + weight * distance,
        sum.flow + say * flow,
        sum.flow_weight + say,
        sum.exposure_and_watered + weight * shares,
        sum.deposits + select(vec3f(0.0), share, vec3f(kind) == vec3f(0.0, 1.0, 2.0)),
        sum.painted + select(vec3f(0.0), share, vec3f(kind) == vec3f(3.0, 4.0, 5.0)),
    );
}

fn read_cover(tile: Tile, position: vec2f) -> CoverSum {
    let corner = vec2i(position);
    let high = position - vec2f(corner);
    let low = 1.0 - high;
    let words = words_from(covers, tile, corner);
    var sum = add_cover(CoverSum(), words.x, low.x * low.y);
    sum = add_cover(sum, words.y, high.x * low.y);
    sum = add_cover(sum, words.z, low.x * high.y);
    return add_cover(sum, words.w, high.x * high.y);
}

// A channel thinner than a pixel is drawn wider and fainter, so that the great rivers show from
// orbit and the rest come in as they would to the eye.
fn river_share(true_px: f32, distance_px: f32) -> f32 {
    let points = true_px / view.pixels_per_point;
    let strength =
        safe_sqrt(inverse_lerp(RIVER_STRENGTHENS, points)) * inverse_lerp(RIVER_APPEARS, points);
    return strength * line_coverage(distance_px, max(true_px, 0.5 * view.pixels_per_point));
}

fn river_line(true_px: f32, distance_px: f32, discharge_m3s: f32) -> f32 {
    let points = true_px / view.pixels_per_point;
    let drawn = clamp(1.9 * safe_sqrt(safe_sqrt(points)), RIVER_LINE_POINTS.x, RIVER_LINE_POINTS.y);
    let above_threshold = ramp(0.8, 1.1, discharge_m3s / view.river_threshold_m3s);
    let coverage = line_coverage(distance_px, max(true_px, drawn * view.pixels_per_point));
    return coverage * smoothstep_range(RIVER_LINE_APPEARS, points) * above_threshold;
}

// The offsets interpolate to a distance field; see `NearestRiver`. `pixel_steps` holds a pixel's
// steps across and down, in samples.
fn read_river(cover: CoverSum, pixel_steps: mat2x2f, spacing_m: f32) -> River {
    let discharge_m3s = exp2(0.4 * cover.flow / cover.flow_weight - 6.0);
    let half_width = CHANNEL_HALF_WIDTH_M * safe_sqrt(discharge_m3s) / spacing_m;
    let distance = max(length(cover.offset) - 0.03, cover.distance - 0.6);
    let toward = safe_normalize(vec3f(cover.offset + 1e-5, 0.0)).xy;
    let to_px = safe_inverse_sqrt(dot(toward * pixel_steps, toward * pixel_steps) + 1e-12);
    let known = inverse_lerp(RIVER_KNOWN, cover.distance);
    let is_line = known * (1.0 - inverse_lerp(RIVER_HAS_SHORES, half_width));
    let bank_width = min(half_width * 8.0 + 0.9, 1.8);
    let flows = half_width * spacing_m > LEAST_BROOK_M;
    return River(
        is_line * river_share(half_width * to_px, distance * to_px),
        known * river_line(half_width * to_px, distance * to_px, discharge_m3s),
        discharge_m3s,
        known * safe_sqrt(saturate(14.0 * half_width - 0.1)) * ramp(bank_width, 0.2, distance),
        mix(FAR_FROM_BRINK_M, (distance - half_width) * spacing_m, is_line * f32(flows)),
        toward * ramp(0.02, 0.08, length(cover.offset)),
    );
}

fn read_ground(tile: Tile, unclamped: vec2f, pixel_steps: mat2x2f) -> Ground {
    let position = clamp(unclamped, vec2f(-0.49), vec2f(256.49));
    let middle = vec2i(position + 0.5);
    let offset = position - vec2f(middle);
    let low = words_from(shapes, tile, middle - 1);
    let high = words_from(shapes, tile, middle);
    let below = shape_row(vec3u(low.xy, shape_at(tile, middle + vec2i(1, -1))), offset.x);
    let level = shape_row(vec3u(low.zw, high.y), offset.x);
    let above = shape_row(vec3u(shape_at(tile, middle + vec2i(-1, 1)), high.zw), offset.x);
    let shape = mat3x3f(below.sums, level.sums, above.sums) * spline(offset.y);
    let slope_y = dot(vec2f(below.sums.x, above.sums.x) - level.sums.x, spline_slope(offset.y).xz);
    let dry_of_nine = below.dry + level.dry + above.dry;
    let cover = read_cover(tile, position);
    return Ground(
        tile.base_m + tile.step_m * shape.x,
        vec2f(shape.y, slope_y) * tile.step_m * tile.samples_per_radian,
        shape.z,
        abs(dry_of_nine - 4.5) < 4.0,
        (high.x >> 16u) & 7u,
        read_river(cover, pixel_steps, view.radius_m / tile.samples_per_radian),
        cover.exposure_and_watered.x,
        cover.exposure_and_watered.y,
        cover.deposits.x,
        cover.deposits.y,
        cover.deposits.z,
        cover.painted,
    );
}

fn mix_river(coarse: River, fine: River, share: f32) -> River {
    let fine_say = share * (fine.line + fine.share + 1e-3);
    let coarse_say = (1.0 - share) * (coarse.line + coarse.share + 1e-3);
    return River(
        mix(coarse.share, fine.share, share),
        mix(coarse.line, fine.line, share),
        select(coarse.discharge_m3s, fine.discharge_m3s, fine_say > coarse_say),
        mix(coarse.bank, fine.bank, share),
        mix(coarse.brink_m, fine.brink_m, share),
        fine.crossing,
    );
}

fn mix_ground(coarse: Ground, fine: Ground, share: f32) -> Ground {
    return Ground(
        mix(coarse.height_m, fine.height_m, share),
        mix(coarse.rise, fine.rise, share),
        mix(coarse.depth_m, fine.depth_m, share),
        (coarse.by_shore && share < 1.0) || fine.by_shore,
        select(coarse.water, fine.water, share > 0.5),
        mix_river(coarse.river, fine.river, share),
        mix(coarse.exposure, fine.exposure, share),
        mix(coarse.watered, fine.watered, share),
        mix(coarse.sand, fine.sand, share),
        mix(coarse.salt, fine.salt, share),
        mix(coarse.glacier, fine.glacier, share),
        mix(coarse.painted, fine.painted, share),
    );
}

// A point of a face, in samples of one level.
struct TilePosition {
    face: i32,
    level: i32,
    // The tile's first sample, and the rest.
    origin: vec2i,
    offset: vec2f,
}
