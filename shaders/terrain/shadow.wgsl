// Soft shadows of the hills, by finding the horizon along a ray over ever coarser tiles.

#import terrella::climate::climate::spot_of
#import terrella::common::maths::{along_ground, safe_log2, smoothstep_range}
#import terrella::common::view::view
#import terrella::terrain::pixel::Pixel
#import terrella::terrain::tile::{height_m, Tile, TilePosition}

struct Page {
    key: u32,
    slot: i32,
    base_m: f32,
    step_m: f32,
}

// For each level, a table of the tiles in use. `src/globe/render/patches.rs` fills it.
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

// No hill stands higher above another.
const HIGHEST_HILL_M = 6000.0;
// Past an edge of the cube, the ray's way is measured over this distance.
const BASELINE_M = 8000.0;

// A place in a tile that is in use.
struct Paged {
    tile: Tile,
    within: vec2f,
    is_loaded: bool,
}

// A station in the tile `coarser` levels up.
fn paged(at: TilePosition, coarser: u32) -> Paged {
    let whole = at.origin >> vec2u(coarser);
    let rest = (vec2f(at.origin - (whole << vec2u(coarser))) + at.offset) / f32(1 << coarser);
    let sample = whole + vec2i(floor(rest));
    let tile = sample >> vec2u(8u);
    let wrapped = (tile + at.face * 5) & vec2i(PAGE_SIDE - 1);
    let page = pages[((at.level - i32(coarser)) * PAGE_SIDE + wrapped.y) * PAGE_SIDE + wrapped.x];
    let key = u32((at.face + 1) << 28u | (tile.y & 0x3fff) << 14u | (tile.x & 0x3fff));
    let within = vec2f(sample & vec2i(255)) + fract(rest);
    return Paged(Tile(page.slot, page.base_m, page.step_m, 0.0), within, page.key == key);
}

fn paged_height_m(at: TilePosition, coarser: u32) -> f32 {
    let there = paged(at, coarser);
    return select(NO_GROUND_M, height_m(there.tile, there.within), there.is_loaded);
}

// A ray over one face: where it starts, and its samples for each metre over the ground.
struct Track {
    start: TilePosition,
    heading: vec2f,
}

// How far a track runs before it leaves its face.
fn to_edge_m(track: Track) -> f32 {
    let at = vec2f(track.start.origin) + track.start.offset;
    let room = select(at, exp2(f32(track.start.level)) - at, track.heading > vec2f(0.0));
    let edges_m = room / max(abs(track.heading), vec2f(1e-12));
    return min(edges_m.x, edges_m.y);
}

// The same ray on the next face, as if it had started there.
fn past_edge(level: i32, up: vec3f, way: vec3f, edge_m: f32) -> Track {
    let first_m = 1.1 * edge_m + 0.1 * BASELINE_M;
    let first = spot_of(up + way * first_m / view.radius_m);
    let second = spot_of(up + way * (first_m + BASELINE_M) / view.radius_m);
    let side = exp2(f32(level));
    let heading = (second.chart - first.chart) * side / BASELINE_M;
    let offset = first.chart * side - heading * first_m;
    return Track(TilePosition(first.face, level, vec2i(0), offset), heading);
}

// The share of the sun that clears the hills, `above_m` over a pixel. Steps fall at the same
// distances on every level, so shadows join where levels meet.
fn hill_shadow(pixel: Pixel, above_m: f32) -> f32 {
    if SHADOW_STEPS == 0 {
        return 1.0;
    }
    let level = along_ground(view.sun, pixel.up);
    let run = max(length(level), 1e-3);
    let slope = max(dot(pixel.up, view.sun), 0.0) / run;
    let heading = (level / run) * pixel.gradients * pixel.tile.samples_per_radian;
    let near = Track(pixel.station, heading);
    let edge_m = to_edge_m(near);
    let far = past_edge(near.start.level, pixel.up, level / run, edge_m);

    let first_step = 2.0 * safe_log2(pixel.spacing_m) + 1.0;
    var steepest = -1.0;
    var lag = 0;
    for (var count = 0; count < SHADOW_STEPS; count++) {
        let step = floor(first_step) + f32(count);
        let distance_m = exp2(0.5 * step);
        let curvature = 0.5 * distance_m / view.radius_m;
        if distance_m * (0.8 * slope + curvature) > HIGHEST_HILL_M * view.exaggeration {
            break;
        }
        var track = near;
        if distance_m > edge_m {
            track = far;
        }
        let suited = i32(floor(safe_log2(distance_m * length(near.heading)) - STEP_OCTAVE));
        let coarser = clamp(suited + lag, 0, max(near.start.level - ROOT_LEVEL, 0));
        track.start.offset += track.heading * distance_m;
        let ground_m = paged_height_m(track.start, u32(coarser));
        lag += i32(ground_m == NO_GROUND_M);
        let higher_m = view.exaggeration * (ground_m - pixel.ground.height_m) - above_m;
        // The nearest step fades out as the samples grow.
        let fading = 0.6 * saturate(first_step - step);
        steepest = max(steepest, higher_m / distance_m - curvature - fading);
    }
    return smoothstep_range(PENUMBRA + PENUMBRA_GROWTH * slope, steepest - slope);
}
