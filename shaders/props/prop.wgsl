// What all things share: each is quads, which a vertex shader places and a pattern cuts out.

#import terrella::common::maths::{axes_of, orthonormal_basis, ramp, safe_normalize, safe_smoothstep}
#import terrella::common::noise::{hash, key_of, random3, signed_bytes, value_noise, LATTICE_PRIMES}
#import terrella::common::view::{to_clip, view}
#import terrella::land::land::NEAR_SNOW
#import terrella::post::tone::tone_map
#import terrella::props::shade::{prop_shadow, to_sun, LEAF_LIGHT}
#import terrella::sky::atmosphere::skylight

// Species.
const CONIFER = 0;
const BROADLEAF_TREE = 1;
const RAINFOREST_TREE = 2;
const PALM = 3;
const ACACIA = 4;
const SCRUB = 5;
const GRASS_TUFT = 6;
const STONE = 7;
const HOUSE = 8;

// Patterns. Leaves are from 0 to 1, by their breadth.
const FROND = 2.0;
const BLADE = 3.0;
const BARK = 4.0;
const CRAG = 5.0;

// Cells of leaves from the middle of a spray to its edge.
const SPRAY_CELLS = 3.0;
// The share of the sun that shines through a leaf, and its tint.
const TRANSLUCENCE = vec3f(0.42, 0.46, 0.2);

struct Prop {
    position: vec3f, height_m: f32,
    colour: vec3f, species: f32,
    // What reaches it, past hills and clouds.
    sun: vec3f, seed: f32,
    // Of the air before it.
    glow: vec3f, quads: f32,
    transmittance: vec3f, radius_m: f32,
    // How much of it is in leaf, under snow, and crowded by trees.
    state: vec4f,
}

// The same, as a vertex shader is handed it.
struct PackedProp {
    @location(0) a: vec4f, @location(1) b: vec4f, @location(2) c: vec4f,
    @location(3) d: vec4f, @location(4) e: vec4f, @location(5) state: vec4f,
}

fn unpack_prop(in: PackedProp) -> Prop {
    return Prop(
        in.a.xyz, in.a.w, in.b.xyz, in.b.w, in.c.xyz, in.c.w, in.d.xyz, in.d.w, in.e.xyz, in.e.w,
        in.state,
    );
}

// A corner of a quad.
struct Piece {
    // From the foot of the thing.
    offset: vec3f,
    normal: vec3f,
    at: vec2f,
    pattern: f32,
    albedo: vec3f,
    // The share of the sky that it sees.
    openness: f32,
    // How deep the quad stands for, toward the sun.
    slack_m: f32,
}

struct PropVertex {
    @builtin(position) clip: vec4f,
    @location(0) position_and_slack: vec4f,
    @location(1) normal: vec3f,
    @location(2) at: vec2f,
    // What it sends to the eye in the sun alone, and in the shade.
    @location(3) sunlit: vec3f,
    @location(4) shaded: vec3f,
    @location(5) @interpolate(flat) glow: vec3f,
    @location(6) @interpolate(flat) pattern_and_seed: vec2f,
}

struct ShadeVertex {
    @builtin(position) clip: vec4f,
    @location(0) at: vec2f,
    @location(1) @interpolate(flat) pattern_and_seed: vec2f,
}

// From -1 to 1.
fn quad_corner(vertex: u32) -> vec2f {
    return vec2f(vec2u(vertex & 1u, (vertex >> 1u) & 1u)) * 2.0 - 1.0;
}

// Two level axes and the zenith.
fn upright() -> mat3x3f {
    let level = orthonormal_basis(view.zenith);
    return mat3x3f(level[0], level[1], view.zenith);
}

fn to_world(local: Piece) -> Piece {
    var piece = local;
    piece.offset = upright() * local.offset;
    piece.normal = upright() * local.normal;
    return piece;
}

fn prop_random(prop: Prop, index: u32) -> vec4f {
    return random3(u32(prop.seed) * LATTICE_PRIMES.x + index);
}

fn quad_seed(prop: Prop, vertex: u32) -> f32 {
    return f32((u32(prop.seed) + 977u * (vertex >> 2u)) & 0xffffu);
}

fn eye_vertex(prop: Prop, piece: Piece, vertex: u32) -> PropVertex {
    let position = prop.position + piece.offset;
    let sun_cosine = dot(view.zenith, view.sun);
    let level = dot(safe_normalize(piece.normal), view.zenith);
    let snow = prop.state.y * safe_smoothstep(0.25, 0.8, level) * f32(piece.pattern > 0.2);
    let seen = mix(piece.albedo, NEAR_SNOW * SNOW, 0.7 * snow) * prop.transmittance;
    let is_plant = i32(prop.species) < STONE;
    let scattered = select(vec3f(0.17 - 0.1 * level), LEAF_LIGHT, is_plant);
    let sky = skylight(sun_cosine) * (0.9 + 0.35 * level);
    let ambient = (sky + scattered * prop.sun * saturate(sun_cosine)) * piece.openness;
    let sun = prop.sun * ramp(-0.03, 0.02, sun_cosine);
    return PropVertex(
        to_clip(position),
        vec4f(position, piece.slack_m),
        piece.normal,
        piece.at,
        seen * sun,
        seen * ambient,
        prop.glow,
        vec2f(piece.pattern, quad_seed(prop, vertex)),
    );
}

fn shadow_vertex(prop: Prop, piece: Piece, vertex: u32) -> ShadeVertex {
    let clip = vec4f(to_sun(prop.position + piece.offset).clip, 1.0);
    return ShadeVertex(clip, piece.at, vec2f(piece.pattern, quad_seed(prop, vertex)));
}

// Whether a point of a quad is on a leaf (w), and that leaf's tilt. A spray has a leaf in each cell
// of a grid, at any angle, and fewer toward its edge; from afar its heart is solid.
fn leaf_at(at: vec2f, pattern_and_seed: vec2f) -> vec4f {
    let pattern = pattern_and_seed.x;
    let seed = u32(pattern_and_seed.y);
    let spin = signed_bytes(hash(seed)).xy;
    let square = SPRAY_CELLS * at * axes_of(safe_normalize(vec3f(spin, 0.0)).xy);
    let cells = square + 0.3 * sin(1.7 * square.yx + 3.0 * spin);
    let random = signed_bytes(hash(key_of(vec2i(floor(cells)), seed)));
    let on_leaf =
        (fract(cells) - 0.5 - 0.2 * random.zw) * axes_of(safe_normalize(vec3f(random.xy, 0.0)).xy);
    let is_kept = length(floor(cells) + 0.5) < SPRAY_CELLS * (0.75 + 0.2 * random.w);
    let is_small = ramp(0.03, 0.12, fwidth(at.x));
    let breadth = pattern * mix(0.3, 0.45, is_small);
    let is_leaf = abs(on_leaf.y) < breadth * (1.0 - 3.2 * on_leaf.x * on_leaf.x);
    let is_spray = (is_leaf && is_kept) || length(at) < (0.55 * pattern - 0.1) * is_small;
    let leaflet = fract(7.0 * (at.y - 0.25 * abs(at.x)));
    let is_frond = leaflet > 0.75 * abs(at.x) - 0.05;
    let is_on = select(select(true, is_frond, pattern == FROND), is_spray, pattern < FROND);
    return vec4f(random.zwx * f32(pattern < FROND), f32(is_on));
}

@fragment
fn shade_fragment(in: ShadeVertex) {
    if leaf_at(in.at, in.pattern_and_seed).w == 0.0 {
        discard;
    }
}

// Stops of light and dark on what is not a leaf. Its coordinates are scaled to suit.
fn markings(at: vec2f, pattern: f32, seed: u32) -> f32 {
    let step = fwidth(at);
    let blur = max(step.x, step.y);
    let broad = value_noise(3.0 * at, seed) * ramp(0.6, 0.2, blur);
    let fine = value_noise(11.0 * at, seed) * ramp(0.15, 0.05, blur);
    return 0.5 * f32(pattern >= BARK) * (broad + 0.7 * fine);
}

@fragment
fn prop_fragment(in: PropVertex) -> @location(0) vec4f {
    let position = in.position_and_slack.xyz;
    let pattern = in.pattern_and_seed.x;
    let facet =
        safe_normalize(cross(safe_normalize(dpdy(position)), safe_normalize(dpdx(position))));
    let marked = markings(in.at, pattern, u32(in.pattern_and_seed.y));
    let leaf = leaf_at(in.at, in.pattern_and_seed);
    if leaf.w == 0.0 {
        discard;
    }
    let normal = safe_normalize(safe_normalize(in.normal) + 0.55 * leaf.xyz
        + 1.5 * facet * f32(pattern == CRAG));
    let facing = dot(normal, view.sun);
    let is_thin = pattern <= BLADE;
    let against_sun = saturate(dot(safe_normalize(position), view.sun));
    let through = TRANSLUCENCE * (0.4 + against_sun * against_sun) * saturate(0.6 - facing);
    let direct = select(vec3f(saturate(facing)), saturate(0.15 + 0.85 * facing) + through, is_thin);
    let clear_of_itself = position + normal * to_sun(position).texel_m * f32(!is_thin);
    let lit = prop_shadow(clear_of_itself, in.position_and_slack.w, vec2f(0.0));
    let gain = marked + 0.2 * leaf.x;
    let light = (in.sunlit * direct * lit + in.shaded) * exp2(gain) + in.glow;
    return vec4f(select(light, tone_map(light), FUSED), 1.0);
}
