// Trees and bushes, from their seeds: ribbons of wood, and sprays of leaves that face the eye.
// With distance a tree has fewer sprays, and each is larger, so that its crown keeps its shape and
// its cover. This is the stochastic simplification of Cook and others.

#import terrella::common::maths::{
    along_ground, orthonormal_basis, safe_normalize, safe_pow, safe_sqrt, smoothstep_range,
    unit_vector_at, PI
}
#import terrella::common::view::view
#import terrella::props::prop::{
    eye_vertex, PackedProp, Piece, Prop, prop_random, PropVertex, quad_corner, ShadeVertex,
    shadow_vertex, to_world, unpack_prop, upright, ACACIA, BARK, CONIFER, FROND, PALM,
    RAINFOREST_TREE
}

// Half a spray, in pixels; and the least angle that a pixel is taken for.
const SPRAY_PIXELS = 4.5;
const LEAST_PIXEL_ANGLE = 0.0005;
const LEAST_SPRAY_M = 0.05;
// Leaves part before an eye that comes this near.
const PARTING_M = vec2f(1.5, 4.0);
// The sprays' area, over that of the crown's outline; and the share of the quads that are wood.
const LEAFINESS = 3.4;
const WOOD_SHARE = 0.17;
const BOUGHS = 16u;
const WHORL_BRANCHES = 89u;
const FRONDS = 15u;
const PALM_TRUNK_QUADS = 3u;
const MOST_FROND_QUADS = 6.0;
const GOLDEN_ANGLE = 2.399963;
// By species: the share of the height that is crown, and the trunk's radius over the height.
const CROWN_SHARE = array(0.88, 0.76, 0.5, 0.2, 0.36, 1.15);
const TRUNK_SHARE = array(0.011, 0.016, 0.014, 0.012, 0.026, 0.012);
const BARK_COLOUR = vec3f(0.17, 0.14, 0.105);
// Trunks go this far into the ground, which may slope.
const ROOT_SHARE = 0.08;

fn crown_height_m(tree: Prop) -> f32 {
    return tree.height_m * CROWN_SHARE[i32(tree.species)];
}

fn trunk_radius_m(tree: Prop) -> f32 {
    return tree.height_m * TRUNK_SHARE[i32(tree.species)];
}

fn spray_area_m2(tree: Prop) -> f32 {
    let half_height_m = 0.5 * crown_height_m(tree);
    let width_m = select(tree.radius_m, 0.3 * half_height_m, i32(tree.species) == CONIFER);
    return LEAFINESS * tree.radius_m * (width_m + half_height_m);
}

fn quads_for(prop: Prop) -> f32 {
    let pixel_m = length(prop.position) * max(view.pixel_angle, LEAST_PIXEL_ANGLE);
    let spray_m = max(SPRAY_PIXELS * pixel_m / safe_sqrt(view.effects), LEAST_SPRAY_M);
    let most = select(1e9, f32(FRONDS) * (MOST_FROND_QUADS + 1.0), i32(prop.species) == PALM);
    return min(spray_area_m2(prop) / (spray_m * spray_m) / (1.0 - WOOD_SHARE), most);
}

fn fewest_quads(prop: Prop) -> f32 {
    let for_palm = f32(FRONDS + PALM_TRUNK_QUADS);
    return select(f32(BIN_QUADS[PLAINEST_TREE_BIN]), for_palm, i32(prop.species) == PALM);
}

// Van der Corput's sequence: however many are taken, they are evenly spread from 0 to 1.
fn evenly(index: u32) -> f32 {
    return f32(reverseBits(index + 1u) >> 8u) / 16777216.0;
}

// A point of the trunk, which leans and bends. From here on, z is up.
fn on_trunk(tree: Prop, share: f32) -> vec3f {
    let lean = (prop_random(tree, 0u).xy - 0.5) * select(0.12, 0.6, i32(tree.species) == PALM);
    return tree.height_m * vec3f(lean * share * share, share);
}

// A bough's heart and its radius.
fn bough(tree: Prop, index: u32) -> vec4f {
    let random = prop_random(tree, 1u + index);
    let is_flat = i32(tree.species) == ACACIA || i32(tree.species) == RAINFOREST_TREE;
    let z = mix(select(-0.75, -0.2, is_flat), 1.0, fract(evenly(index) + 0.45));
    let around = unit_vector_at(GOLDEN_ANGLE * f32(index) + random.x + tree.seed % 7.0);
    let way = vec3f(around * safe_sqrt(1.0 - z * z), z) * (0.5 + 0.36 * random.y);
    let half_m = 0.5 * crown_height_m(tree);
    let heart = on_trunk(tree, 1.0 - half_m / tree.height_m);
    let radius_m = tree.radius_m * (0.27 + 0.2 * random.z);
    return vec4f(heart + way * vec3f(tree.radius_m, tree.radius_m, half_m), radius_m);
}

// A conifer's branch: its root on the trunk, and the way to its tip.
fn whorl_branch(tree: Prop, index: u32) -> mat2x3f {
    let random = prop_random(tree, 1u + index);
    let high = 1.0 - safe_pow(evenly(index), 0.72);
    let length_m = tree.radius_m * (1.04 - high) * (0.75 + 0.45 * random.y);
    let around = unit_vector_at(GOLDEN_ANGLE * f32(index) + random.x);
    let start = on_trunk(tree, 1.0 - CROWN_SHARE[CONIFER] * (1.0 - high));
    return mat2x3f(start, length_m * vec3f(around, 0.6 * high - 0.55));
}

struct Spray {
    middle: vec3f,
    normal: vec3f,
    half_m: f32,
    openness: f32,
    // Where its twig starts.
    stem: vec3f,
}

fn conifer_spray(tree: Prop, index: u32, half_m: f32) -> Spray {
    let random = prop_random(tree, 100u + index);
    let branch = whorl_branch(tree, index % WHORL_BRANCHES);
    let length_m = length(branch[1].xy);
    let own_m = min(half_m * mix(0.55, 1.15, length_m / tree.radius_m), 1.1 * length_m + 0.5);
    let room = saturate(1.0 - 0.7 * own_m / length_m);
    let out = safe_sqrt(random.x);
    let aside = vec3f(-branch[1].y, branch[1].x, 0.0) * (random.y - 0.5) * (1.15 - out);
    let middle = branch[0] + room * (branch[1] * out + aside) - vec3f(0.0, 0.0, 0.3 * random.z);
    let normal = vec3f(branch[1].xy / length_m * room, 0.75);
    return Spray(middle, normal, own_m, mix(1.0, 0.35 + 0.65 * out, room), branch[0]);
}

fn bough_spray(tree: Prop, index: u32, half_m: f32) -> Spray {
    let random = prop_random(tree, 100u + index);
    let own = bough(tree, index % BOUGHS);
    let crown_m = crown_height_m(tree);
    let heart = on_trunk(tree, 1.0 - 0.5 * crown_m / tree.height_m);
    let own_m = min(half_m, 0.7 * tree.radius_m);
    let z = 1.7 * random.x - 0.7;
    let way = vec3f(unit_vector_at(2.0 * PI * random.y) * safe_sqrt(1.0 - z * z), z);
    let squashed = vec3f(1.0, 1.0, min(0.5 * crown_m / tree.radius_m, 0.85));
    let out_m = max(own.w * (0.6 + 0.6 * random.z) - 0.6 * own_m, 0.0);
    let drawn_in = saturate(1.3 - 0.9 * own_m / tree.radius_m);
    let from_heart = (own.xyz - heart) * drawn_in + way * squashed * out_m;
    let in_crown = from_heart / vec3f(tree.radius_m, tree.radius_m, 0.5 * crown_m);
    let normal = in_crown + way * out_m / own.w + vec3f(0.0, 0.0, 0.45);
    let exposed = 0.25 + 0.5 * length(in_crown) + 0.3 * in_crown.z;
    let openness = saturate(exposed + own_m / tree.radius_m);
    return Spray(heart + from_heart, normal, own_m, openness, own.xyz);
}

fn spray_of(tree: Prop, index: u32, half_m: f32) -> Spray {
    if i32(tree.species) == CONIFER {
        return conifer_spray(tree, index, half_m);
    }
    return bough_spray(tree, index, half_m);
}

struct Limb {
    start: vec4f,
    end: vec4f,
}

// The trunk, then each bough's limb in two parts, then twigs. w is the radius.
fn limb_of(tree: Prop, index: u32) -> Limb {
    let species = i32(tree.species);
    let trunk_m = trunk_radius_m(tree);
    let crown_foot = max(1.0 - CROWN_SHARE[species], 0.0);
    let forks = mix(crown_foot, 1.0, 0.25) * select(1.0, 0.55, species >= ACACIA);
    let fork = select(forks, 0.95, species == CONIFER);
    if index == 0u {
        let top = vec4f(on_trunk(tree, fork), trunk_m * select(0.8, 0.1, species == CONIFER));
        return Limb(vec4f(on_trunk(tree, -ROOT_SHARE), 1.15 * trunk_m), top);
    }
    if species == CONIFER {
        let branch = whorl_branch(tree, (index - 1u) % WHORL_BRANCHES);
        let radius_m = 0.12 * trunk_m * f32(index <= WHORL_BRANCHES);
        return Limb(vec4f(branch[0], radius_m), vec4f(branch[0] + 0.9 * branch[1], 0.2 * radius_m));
    }
    if index > 2u * BOUGHS {
        let spray = bough_spray(tree, index, 0.0);
        return Limb(vec4f(spray.stem, 0.06 * trunk_m), vec4f(spray.middle, 0.02 * trunk_m));
    }
    let which = (index - 1u) >> 1u;
    let tip = bough(tree, which).xyz;
    let start = on_trunk(tree, min(fork * (1.0 - 0.3 * evenly(which)), tip.z / tree.height_m));
    let elbow =
        vec4f(mix(start, tip, 0.3 + 0.4 * prop_random(tree, 50u + which).xyz), 0.24 * trunk_m);
    if (index & 1u) == 1u {
        return Limb(vec4f(start, 0.5 * trunk_m), elbow);
    }
    return Limb(elbow, vec4f(tip, 0.08 * trunk_m));
}

// In a wood, little of the sky is seen from low down.
fn openness_at(tree: Prop, height_m: f32) -> f32 {
    let in_wood = mix(0.65, 1.0, saturate(height_m / tree.height_m));
    return mix(1.0, in_wood, tree.state.z * tree.state.x);
}

// A ribbon that faces the viewer, shaded as if it were round.
fn wood_piece(tree: Prop, limb: Limb, corner: vec2f, viewer: vec3f) -> Piece {
    let end = select(limb.start, limb.end, corner.y > 0.0);
    let side = safe_normalize(cross(limb.end.xyz - limb.start.xyz, viewer));
    let at = vec2f(corner.x * 1.3, 0.35 * end.z + 0.2 * end.x);
    let bark = BARK_COLOUR * exp2(prop_random(tree, 0u).z - 0.5);
    let normal =
        side * corner.x + 0.5 * along_ground(viewer, safe_normalize(limb.end.xyz - limb.start.xyz));
    let openness = openness_at(tree, end.z) * mix(1.0, 0.8, tree.state.x);
    return Piece(end.xyz + side * corner.x * end.w, normal, at, BARK, bark, openness, 0.3 + end.w);
}

fn palm_piece(tree: Prop, quad: u32, quads: f32, corner: vec2f, viewer: vec3f) -> Piece {
    if quad < PALM_TRUNK_QUADS {
        let ends = (vec2f(0.0, 1.0) + f32(quad)) / f32(PALM_TRUNK_QUADS) - ROOT_SHARE;
        let radius_m = trunk_radius_m(tree);
        let ends_m = mat2x3f(on_trunk(tree, ends.x), on_trunk(tree, ends.y));
        let limb = Limb(vec4f(ends_m[0], radius_m), vec4f(ends_m[1], radius_m));
        return wood_piece(tree, limb, corner, viewer);
    }
    let parts = clamp(floor((quads - f32(PALM_TRUNK_QUADS)) / f32(FRONDS)), 1.0, MOST_FROND_QUADS);
    let frond = (quad - PALM_TRUNK_QUADS) % FRONDS;
    let part = f32((quad - PALM_TRUNK_QUADS) / FRONDS);
    let out = min((part + 0.5 + 0.5 * corner.y) / parts, 1.0);
    let around = unit_vector_at(GOLDEN_ANGLE * f32(frond) + tree.seed % 7.0);
    let rise = mix(-0.2, 1.3, evenly(frond));
    let level = around * out * (1.05 - 0.3 * rise * rise);
    let spine = tree.radius_m * vec3f(level, rise * out - 0.7 * out * out);
    let half_m = tree.radius_m * 0.17 * (0.6 + 1.9 * out * (1.0 - out)) * f32(part < parts);
    let side = vec3f(-around.y, around.x, 0.6 * (evenly(frond + 5u) - 0.5));
    let offset = on_trunk(tree, 1.0 - ROOT_SHARE) + spine + side * corner.x * half_m;
    let normal = vec3f(around * (1.4 * out - rise), 1.0) + 0.4 * side * corner.x;
    return Piece(offset, normal, vec2f(corner.x, 4.0 * out), FROND, tree.colour, 0.9, 0.5);
}

// `seen_from` is where the eye or the sun is.
fn tree_piece(tree: Prop, vertex: u32, quads: f32, seen_from: vec3f) -> Piece {
    let viewer = safe_normalize(seen_from - vec3f(0.0, 0.0, 0.5 * tree.height_m));
    let quad = vertex >> 2u;
    let corner = quad_corner(vertex);
    if i32(tree.species) == PALM {
        return palm_piece(tree, quad, quads, corner, viewer);
    }
    let wood = u32(quads * WOOD_SHARE);
    if quad < wood {
        return wood_piece(tree, limb_of(tree, quad), corner, viewer);
    }
    let sprays = quads * (1.0 - WOOD_SHARE);
    let spray = spray_of(tree, quad - wood, safe_sqrt(spray_area_m2(tree) / sprays));
    // The last to come are still growing.
    let grown = saturate((sprays - f32(quad - wood)) / (0.2 * sprays));
    let half_m =
        spray.half_m * grown * smoothstep_range(PARTING_M, distance(seen_from, spray.middle));
    let facing = safe_normalize(seen_from - spray.middle);
    let aside = orthonormal_basis(facing) * corner;
    let roundness = 0.25 + spray.half_m / tree.radius_m;
    let normal = safe_normalize(spray.normal) + roundness * (aside + 0.5 * facing);
    let breadth = select(mix(0.13, 0.9, tree.state.x), 0.7, i32(tree.species) == CONIFER);
    let albedo = tree.colour * exp2(0.5 * (prop_random(tree, 100u + quad - wood).w - 0.5));
    let openness = spray.openness * openness_at(tree, spray.middle.z);
    let offset = spray.middle + aside * half_m;
    return Piece(offset, normal, corner, breadth, albedo, openness, 0.25 + 1.2 * spray.half_m);
}

@vertex
fn tree_vertex(in: PackedProp, @builtin(vertex_index) vertex: u32) -> PropVertex {
    let tree = unpack_prop(in);
    let eye = -tree.position * upright();
    return eye_vertex(tree, to_world(tree_piece(tree, vertex, tree.quads, eye)), vertex);
}

@vertex
fn tree_shadow_vertex(in: PackedProp, @builtin(vertex_index) vertex: u32) -> ShadeVertex {
    let tree = unpack_prop(in);
    let quads = max(tree.quads / f32(THINNING), f32(BIN_QUADS[PLAINEST_TREE_BIN]));
    let sun = view.radius_m * view.sun * upright();
    return shadow_vertex(tree, to_world(tree_piece(tree, vertex, quads, sun)), vertex);
}
