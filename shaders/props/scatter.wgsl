// Decides what stands in each cell of the plots near the eye, by the same cover that colours the
// ground, and lists it in a bin. A cell's thing depends only on the cell, so it never moves.

#import terrella::climate::climate::{cell_at, columns, local_climate, read_blended, Spot}
#import terrella::common::maths::{inverse_lerp, ramp, safe_log2, smoothstep_range}
#import terrella::common::noise::{hash, key_of, random3}
#import terrella::common::view::{to_whole_clip, view}
#import terrella::land::grain::grain_at
#import terrella::land::town_sheets::earthwork_m
#import terrella::land::townscape::works_at
#import terrella::props::buildings::{solid_prop, solids}
#import terrella::props::flora::{is_in_brook, prop_on, AUTUMN_BELOW_WARMEST_K}
#import terrella::props::prop::{Prop, GRASS_TUFT, STONE}
#import terrella::props::stand::Stand
#import terrella::props::trees::{fewest_quads, quads_for, trunk_radius_m}
#import terrella::sky::atmosphere::Air
#import terrella::sky::cloud_layer::Below
#import terrella::terrain::ground::{as_drawn, surroundings_of}
#import terrella::terrain::patch::{blended_height_m, morph_window, nearness, Patch, place_vertex}
#import terrella::terrain::pixel::{chart_gradients, Pixel, Surroundings, wander_m}
#import terrella::terrain::relief::{land_at, Setting, through_air}
#import terrella::terrain::shadow::hill_shadow
#import terrella::terrain::tile::{read_ground, tile_of, TilePosition}

// Mirrors `Plot` in `src/globe/render/plots.rs`.
struct Plot {
    first_cell: vec2u,
    patch_index: u32,
    patch_cells: u32,
    lattice: u32,
    cell_m: f32,
}

// The arguments of an indexed, indirect draw.
struct BinDraw {
    indices: u32,
    props: atomic<u32>,
    firsts: array<u32, 3>,
}

@group(2) @binding(0) var<storage, read> patches: array<Patch>;
@group(2) @binding(1) var<storage, read> plots: array<Plot>;
@group(2) @binding(2) var<storage, read_write> props: array<Prop>;
@group(2) @binding(3) var<storage, read_write> bin_draws: array<BinDraw>;

// Mirrors `src/globe/render/trunks.rs`.
struct Trunks {
    count: atomic<u32>,
    list: array<vec4f, MOST_TRUNKS>,
}

@group(2) @binding(4) var<storage, read_write> trunks: Trunks;

const TRUNKS_REACH_M = 14.0;
const SNOWY_ROOFS_C = vec2f(-1.0, -4.0);
// The cover is read as a pixel of this size would show it, however far away it is.
const SCATTER_PIXEL_M = 2.7;
// What is out of view only casts a shadow, for which so small a share of its quads will do.
const UNSEEN_QUADS = 0.2;

fn station_on(in: Patch, within: vec2f) -> TilePosition {
    let face = i32(in.x_axis_and_face.w);
    return TilePosition(face, i32(in.fine_id.z), vec2i(in.fine_id.xy),
        morph_window(in.in_fine, within));
}

fn pixel_on(in: Patch, within: vec2f) -> Pixel {
    let foot = place_vertex(in, within);
    let height_m = blended_height_m(in, within, nearness(in, within).y);
    var pixel: Pixel;
    pixel.position = foot.position + foot.up * height_m * view.exaggeration;
    pixel.up = foot.up;
    pixel.tile = tile_of(in.fine);
    pixel.station = station_on(in, within);
    pixel.spot = Spot(pixel.station.face, morph_window(in.in_chart, within));
    pixel.size_m = SCATTER_PIXEL_M;
    pixel.spacing_m = view.radius_m / in.fine.w;
    let step = SCATTER_PIXEL_M / pixel.spacing_m;
    let at = pixel.station.offset + wander_m(pixel.position) / pixel.spacing_m;
    pixel.ground = read_ground(pixel.tile, at, mat2x2f(step, 0.0, 0.0, step));
    pixel.gradients = chart_gradients(in.normal_and_fade.xyz, in.x_axis_and_face.xyz, foot.up);
    pixel.slope = pixel.gradients * pixel.ground.rise;
    return pixel;
}

fn stand_on(pixel: Pixel, around: Surroundings, key: u32, cell_m: f32) -> Stand {
    let cell = cell_at(pixel.spot);
    let climate = local_climate(around.column, cell, pixel.ground.height_m);
    let grain = grain_at(pixel.position, pixel.size_m, pixel.spacing_m);
    let land = land_at(pixel, Setting(climate, cell, around.province, grain));
    let next_month = read_blended(columns, pixel.spot, (view.months.xy + 1) % 12);
    let cooling = ramp(0.0, 2.0, around.column.month.x - next_month.x);
    let autumn =
        cooling * inverse_lerp(AUTUMN_BELOW_WARMEST_K, climate.warmest_c - climate.month_c);
    return Stand(pixel, land, grain, works_at(pixel, land, grain), key, cell_m, autumn);
}

fn is_in_view(prop: Prop) -> bool {
    let clip = to_whole_clip(prop.position);
    let margin = 2.0 * (prop.height_m + prop.radius_m) * length(view.up);
    return max(abs(clip.x), abs(clip.y)) < clip.w + margin;
}

fn first_bin(prop: Prop) -> i32 {
    let species = i32(prop.species);
    if species >= GRASS_TUFT {
        return select(select(HOUSE_BIN, STONE_BIN, species == STONE), GRASS_BIN, species < STONE);
    }
    let tiers =
        safe_log2(prop.quads / f32(BIN_QUADS[PLAINEST_TREE_BIN])) / safe_log2(f32(THINNING));
    return clamp(PLAINEST_TREE_BIN + i32(ceil(tiers)), PLAINEST_TREE_BIN, FINEST_TREE_BIN);
}

fn append_prop(found: Prop) {
    var prop = found;
    let first = first_bin(prop);
    let last = select(first, PLAINEST_TREE_BIN, first <= FINEST_TREE_BIN);
    for (var bin = first; bin >= last; bin--) {
        let slot = BIN_STARTS[bin] + atomicAdd(&bin_draws[bin].props, 1u);
        if slot < BIN_STARTS[bin + 1] {
            prop.quads = min(prop.quads, f32(BIN_QUADS[bin]));
            props[slot] = prop;
            atomicAdd(&bin_draws[bin + BINS].props, 1u);
            return;
        }
        atomicSub(&bin_draws[bin].props, 1u);
    }
}

fn lit_prop(unlit: Prop, pixel: Pixel, around: Surroundings) -> Prop {
    var prop = unlit;
    prop.sun = around.sun * hill_shadow(pixel, 0.7 * prop.height_m);
    prop.glow = around.air.glow;
    prop.transmittance = through_air(Air(vec3f(0.0), around.air.transmittance), vec3f(1.0));
    return prop;
}

// One that is out of view is kept only if it is near enough to cast a shadow.
fn raise_solid(plot: Plot, in: Patch, index: u32) {
    if !TOWNSCAPE {
        return;
    }
    let prop = solid_prop(index);
    if prop.state.x <= 0.0 || (!is_in_view(prop) && length(prop.position) > 0.2 * TREES_REACH_M) {
        return;
    }
    let pixel = pixel_on(in, vec2f(plot.first_cell) * plot.cell_m);
    let below = Below(prop.position, pixel.up, solids[index].floor_m * view.exaggeration, 10.0);
    let around = surroundings_of(below, pixel.spot);
    var lit = lit_prop(prop, pixel, around);
    let climate = local_climate(around.column, cell_at(pixel.spot), pixel.ground.height_m);
    lit.state.y = smoothstep_range(SNOWY_ROOFS_C, climate.month_c);
    append_prop(lit);
}

@compute @workgroup_size(PLOT_CELLS, PLOT_CELLS)
fn scatter_props(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let plot = plots[group.x];
    let in = patches[plot.patch_index];
    if plot.lattice == SOLIDS_LATTICE {
        raise_solid(plot, in, (plot.patch_cells * PLOT_CELLS + local.y) * PLOT_CELLS + local.x);
        return;
    }
    let cell = plot.first_cell + local.xy;
    if any(cell >= vec2u(plot.patch_cells)) {
        return;
    }
    let on_face = vec2u(round(in.in_chart.xy / in.in_chart.z)) * plot.patch_cells + cell;
    let salt = view.seed + 8u * plot.lattice + u32(in.x_axis_and_face.w);
    let key = hash(key_of(vec2i(on_face), salt));
    let cells = f32(plot.patch_cells);
    let middle = (vec2f(cell) + 0.5) / cells;
    let offset = random3(key).xy - 0.5;
    let pixel = pixel_on(in, middle + offset / cells);
    if pixel.ground.depth_m > -0.05 || (is_in_brook(pixel) && plot.lattice == TREES_LATTICE) {
        return;
    }

    let around = surroundings_of(as_drawn(pixel), pixel.spot);
    var prop = prop_on(stand_on(pixel, around, key, plot.cell_m), plot.lattice);
    let at_sea_level = pixel.position - pixel.up * pixel.ground.height_m * view.exaggeration;
    prop.position = pixel.position + pixel.up * earthwork_m(at_sea_level, pixel.up);
    let is_seen = is_in_view(prop);
    if prop.radius_m <= 0.0 || (!is_seen && plot.lattice == GRASS_LATTICE) {
        return;
    }
    prop.quads = max(quads_for(prop) * select(UNSEEN_QUADS, 1.0, is_seen), fewest_quads(prop));
    append_prop(lit_prop(prop, pixel, around));
    if plot.lattice == TREES_LATTICE && length(prop.position) < TRUNKS_REACH_M {
        let slot = atomicAdd(&trunks.count, 1u);
        trunks.list[min(slot, MOST_TRUNKS - 1u)] = vec4f(prop.position, trunk_radius_m(prop));
    }
}
