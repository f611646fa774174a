// The solids of a town's plan: boxes with roofs, and drums. Each is eight quads.

#import terrella::common::maths::{
    line_coverage, ramp, safe_normalize, safe_smoothstep, smoothstep_range, unit_vector_at, PI
}
#import terrella::common::noise::{key_of, random3, value_noise}
#import terrella::common::view::view
#import terrella::land::townscape::{LAMPLIGHT, LAMPS_LIT}
#import terrella::post::tone::tone_map
#import terrella::props::prop::{
    eye_vertex, PackedProp, Piece, Prop, PropVertex, quad_corner, ShadeVertex, shadow_vertex,
    unpack_prop, HOUSE
}
#import terrella::props::shade::{prop_shadow, to_sun}

// Mirrors `PackedSolid` in `src/globe/overlay_data.rs`.
struct Solid {
    corners: array<vec2f, 4>,
    centre: vec2f, floor_m: f32, size_m: f32,
    wall: vec3f, foot_m: f32,
    roof: vec3f, eaves_m: f32,
    ridge_m: f32, hip: f32, finish: f32, is_new: f32,
}

@group(0) @binding(12) var<storage, read> solids: array<Solid>;

// Patterns: `WallFinish` in `terrella-places/src/town/solids.rs`, from the first here on.
const PLAIN_WALL = 6.0;
const WINDOWS = 7.0;
const HALF_TIMBERED = 8.0;
const MASONRY = 9.0;
const BATTLEMENTS = 10.0;
const ROOF = 11.0;

const EAVES_M = 0.45;
// A wall has a whole number of bays and storeys of about this size. Its coordinates count them.
const BAY_M = vec2f(2.7, 2.9);
// Halves of a window and of a door, in bays.
const WINDOW = vec2f(0.14, 0.17);
const DOOR = vec2f(0.2, 0.36);
const BEAM = 0.035;
// Stones in a bay, and the part of a storey that a battlement's gaps take.
const STONES = vec2f(3.0, 7.0);
const CRENEL = 0.27;
const LIT_ROOMS = 0.22;
// The shadow map is warped only at the corners of a wall, so its middle lies this far off.
const WARP_SLACK_M = 0.7;
// At night: the light in a window, and what hearths and torches throw on walls and smoke.
const WINDOW_LIGHT = 0.9;
const STREET_LIGHT = 0.022;

fn town_axes() -> mat3x3f {
    return mat3x3f(view.town_east, view.town_north, cross(view.town_east, view.town_north));
}

// Its seed is its index, and its state says how far it has risen: it sinks away with distance.
fn solid_prop(index: u32) -> Prop {
    let solid = solids[index];
    let height_m = solid.floor_m * view.exaggeration;
    let across = solid.centre * (1.0 + height_m / view.radius_m) - view.eye_in_town_m;
    let drop_m = 0.5 * dot(solid.centre, solid.centre) / view.radius_m;
    var prop: Prop;
    prop.position = town_axes() * vec3f(across, height_m - drop_m - view.eye_over_town_m);
    let gone_m = HOUSES_REACH_M * min(solid.size_m / HOUSE_SIZE_M, 2.0);
    let arrived = 1.0 - solid.is_new * safe_smoothstep(1.0, 0.0, view.town_rise);
    prop.state.x = saturate(3.0 - 3.0 * length(prop.position) / max(gone_m, 1e-3)) * arrived;
    prop.species = f32(HOUSE);
    prop.seed = f32(index);
    prop.height_m = solid.size_m;
    prop.radius_m = solid.size_m;
    return prop;
}

// `share` runs along it and up it. Its windows count from the floor, and its battlements from the
// top.
fn wall_piece(solid: Solid, low: mat2x2f, high: mat2x2f, share: vec2f) -> Piece {
    let level = mix(mix(low[0], low[1], share.x), mix(high[0], high[1], share.x), share.y);
    let height_m = mix(solid.foot_m, solid.eaves_m, share.y);
    let side = low[1] - low[0];
    let counts = max(round(vec2f(length(side), solid.eaves_m) / BAY_M), vec2f(1.0));
    let pattern = PLAIN_WALL + solid.finish;
    let storeys = counts.y * height_m / max(solid.eaves_m, 1.0);
    let up = select(storeys, (height_m - solid.eaves_m) / BAY_M.y, pattern >= MASONRY);
    let lean = (length(low[0]) - length(high[0])) / max(solid.eaves_m - solid.foot_m, 0.01);
    let flat = safe_normalize(vec3f(side.y, -side.x, 0.0));
    let round_about = safe_normalize(vec3f(mix(low[0], low[1], share.x), 0.0));
    let normal = select(flat, round_about, solid.hip < 0.0) + vec3f(0.0, 0.0, lean);
    let openness = max(mix(0.65, 1.0, share.y), saturate(lean));
    let at = vec2f(counts.x * share.x, up);
    return Piece(vec3f(level, height_m), normal, at, pattern, solid.wall, openness, 0.35);
}

// A slope of the roof, or a gable.
fn roof_piece(solid: Solid, low: mat2x2f, ridge: mat2x2f, share: vec2f, is_gable: bool) -> Piece {
    let eaves_m = min(solid.eaves_m, solid.ridge_m);
    let side = low[1] - low[0];
    let foot = vec3f(mix(low[0], low[1], share.x), eaves_m);
    let top = vec3f(mix(ridge[0], ridge[1], share.x), solid.ridge_m);
    let middle_up = vec3f(0.5 * (ridge[0] + ridge[1] - low[0] - low[1]), solid.ridge_m - eaves_m);
    let normal = safe_normalize(cross(vec3f(side, 0.0), middle_up + vec3f(0.0, 0.0, 1e-3)));
    let overhang_m = EAVES_M * f32(solid.ridge_m > solid.eaves_m && !is_gable);
    let along = safe_normalize(vec3f(side, 0.0));
    let past_gable = along * (2.0 * share.x - 1.0) * mix(1.0, 1.0 - share.y, sign(solid.hip));
    let past_wall = -safe_normalize(middle_up) * (1.0 - share.y);
    let offset = mix(foot, top, share.y) + overhang_m * (0.6 * past_gable + past_wall);
    let at = vec2f(dot(offset, along), share.y * length(middle_up)) / BAY_M;
    let is_pitched = solid.ridge_m > solid.eaves_m;
    let is_wall = is_gable && is_pitched;
    let pattern = select(PLAIN_WALL, ROOF, is_pitched && !is_wall);
    let albedo = select(solid.roof, solid.wall, is_wall);
    return Piece(offset, normal, at, pattern, albedo, select(1.0, 0.9, is_wall), 0.5);
}

fn building_piece(prop: Prop, vertex: u32) -> Piece {
    let index = u32(prop.seed);
    let solid = solids[index];
    let quad = vertex >> 2u;
    let share = 0.5 + 0.5 * quad_corner(vertex);
    let low = mat2x2f(solids[index].corners[quad & 3u], solids[index].corners[(quad + 1u) & 3u]);
    var piece: Piece;
    if solid.hip < 0.0 {
        let turn = 0.25 * PI;
        let rim = mat2x2f(unit_vector_at(turn * f32(quad)), unit_vector_at(turn * f32(quad + 1u)));
        piece = wall_piece(solid, rim * solid.corners[0].x, rim * solid.corners[0].y, share);
    } else if quad < 4u {
        piece = wall_piece(solid, low, low, share);
    } else {
        let end = 0.5 * (solid.corners[1] + solid.corners[2]) * (1.0 - solid.hip);
        // The second corner and the third lie by that end of the ridge.
        let ends = vec2f((vec2u(quad) + vec2u(1u, 2u)) & vec2u(2u)) - 1.0;
        let is_gable = (quad & 1u) == 1u && solid.hip == 0.0;
        piece = roof_piece(solid, low, mat2x2f(end * ends.x, end * ends.y), share, is_gable);
    }
    let risen = select(1.0, prop.state.x, piece.offset.z > 0.0);
    piece.offset = town_axes() * (piece.offset * vec3f(1.0, 1.0, risen));
    piece.normal = town_axes() * piece.normal;
    return piece;
}

@vertex
fn building_vertex(in: PackedProp, @builtin(vertex_index) vertex: u32) -> PropVertex {
    return eye_vertex(unpack_prop(in), building_piece(unpack_prop(in), vertex), vertex);
}

@vertex
fn building_shadow_vertex(in: PackedProp, @builtin(vertex_index) vertex: u32) -> ShadeVertex {
    return shadow_vertex(unpack_prop(in), building_piece(unpack_prop(in), vertex), vertex);
}

fn is_crenel(at: vec2f, pattern: f32) -> bool {
    return pattern == BATTLEMENTS && at.y > -CRENEL && abs(fract(1.5 * at.x) - 0.5) < 0.2;
}

@fragment
fn building_shade_fragment(in: ShadeVertex) {}

// The share of a pixel that lies within some half-sizes of the origin.
fn box_coverage(at: vec2f, half: vec2f, blur: vec2f) -> f32 {
    let inside = min(saturate(0.5 + (half - abs(at)) / blur), 2.0 * half / blur);
    return inside.x * inside.y;
}

// Stops of light and dark, and the share that is a window.
fn facade(at: vec2f, pattern: f32, seed: u32, blur: vec2f) -> vec2f {
    let seen = ramp(0.25, 0.06, max(blur.x, blur.y));
    let stain = 0.13 * value_noise(2.0 * at, seed) * ramp(0.8, 0.3, max(blur.x, blur.y));
    if pattern >= MASONRY {
        let courses = at * STONES * select(1.0, 1.5, pattern == ROOF);
        let bonded = vec2f(courses.x + 0.5 * floor(courses.y), courses.y);
        let own = random3(key_of(vec2i(floor(bonded)), seed)).x - 0.5;
        let joints = 1.0 - box_coverage(fract(bonded) - 0.5, vec2f(0.48, 0.45), blur * STONES);
        return vec2f(1.5 * stain + seen * (0.35 * own - 0.6 * joints + 0.1), 0.0);
    }
    let in_bay = fract(at) - 0.5;
    let room = random3(key_of(vec2i(floor(at)), seed));
    let is_door = at.y < 1.0 && (at.x < 1.0 || room.y < 0.1);
    let is_open = pattern > PLAIN_WALL && at.y > 0.0 && (room.z < 0.8 || is_door);
    let half = select(WINDOW, DOOR, is_door);
    let middle = vec2f(0.0, select(0.05, DOOR.y - 0.5, is_door));
    let hole = box_coverage(in_bay - middle, half, blur) * f32(is_open);
    let frame = box_coverage(in_bay - middle, half + BEAM, blur) * f32(is_open);
    let panel = box_coverage(in_bay, vec2f(0.5 - BEAM), blur);
    let slant = abs(in_bay.x - in_bay.y * sign(room.w - 0.5));
    let brace = line_coverage(slant / blur.x, BEAM / blur.x) * f32(!is_open);
    let beams = max(1.0 - panel, brace) * f32(pattern == HALF_TIMBERED && at.y > 1.0);
    let plinth = ramp(0.25, 0.0, at.y) * f32(pattern > PLAIN_WALL);
    let dark = max(max(2.4 * beams * (0.4 + 0.6 * seen), 1.6 * frame), 0.6 * plinth);
    let is_lit = room.x < LIT_ROOMS && !is_door;
    return vec2f(stain - dark - select(1.5, 0.2, is_door) * hole, hole * f32(is_lit));
}

@fragment
fn building_fragment(in: PropVertex) -> @location(0) vec4f {
    let position = in.position_and_slack.xyz;
    let pattern = in.pattern_and_seed.x;
    let blur = max(fwidth(in.at), vec2f(1e-3));
    let marked = facade(in.at, pattern, u32(in.pattern_and_seed.y), blur);
    if is_crenel(in.at, pattern) {
        discard;
    }
    let outward = safe_normalize(in.normal);
    let normal = outward * select(1.0, -1.0, dot(outward, position) > 0.3 * length(position));
    let clear_of_itself = position + normal * (to_sun(position).texel_m + WARP_SLACK_M);
    let lit = prop_shadow(clear_of_itself, in.position_and_slack.w, vec2f(0.0));
    let night = smoothstep_range(LAMPS_LIT, dot(view.zenith, view.sun));
    let firelight = WINDOW_LIGHT * marked.y + STREET_LIGHT * exp2(marked.x);
    let lamp = LAMPLIGHT * (night * firelight / view.exposure);
    let direct = in.sunlit * saturate(dot(normal, view.sun)) * lit;
    let light = (direct + in.shaded) * exp2(marked.x) + lamp + in.glow;
    return vec4f(select(light, tone_map(light), FUSED), 1.0);
}
