// A tuft of grass: blades of two quads each, which bend outward.

#import terrella::common::maths::{safe_normalize, safe_sqrt, unit_vector_at, PI}
#import terrella::common::view::view
#import terrella::props::prop::{
    eye_vertex, PackedProp, Piece, prop_random, PropVertex, quad_corner, to_world, unpack_prop,
    upright, BLADE
}

const BLADE_HALF_M = 0.006;
// A blade is never narrower than this many pixels.
const BLADE_PIXELS = 0.45;
// Some blades are last year's.
const STRAW = vec3f(0.3, 0.25, 0.12);
const STRAW_SHARE = 0.12;

@vertex
fn grass_vertex(in: PackedProp, @builtin(vertex_index) vertex: u32) -> PropVertex {
    let tuft = unpack_prop(in);
    let corner = quad_corner(vertex);
    let random = prop_random(tuft, vertex >> 3u);
    let high = 0.5 * f32((vertex >> 2u) & 1u) + 0.25 * (corner.y + 1.0);
    let way = unit_vector_at(2.0 * PI * random.x);
    let length_m = tuft.height_m * (0.5 + 0.8 * random.y);
    let bend = 0.15 + 0.75 * random.z;
    let foot = unit_vector_at(40.0 * random.z) * tuft.radius_m * 0.8 * safe_sqrt(random.w);
    let spine = vec3f(way * bend * high * high, high * (1.0 - 0.35 * bend * high)) * length_m;

    let distance_m = length(tuft.position);
    let half_m = max(BLADE_HALF_M, BLADE_PIXELS * distance_m * view.pixel_angle);
    let side = safe_normalize(cross(tuft.position * upright(), vec3f(way * bend, 1.0)));
    let offset = vec3f(foot, -0.03) + spine + side * corner.x * half_m * (1.05 - high * high);
    let is_straw = fract(16.0 * random.y) < STRAW_SHARE;
    let own = mix(tuft.colour, STRAW, 0.5 * f32(is_straw)) * exp2(0.7 * (random.w - 0.5));
    let albedo = own * mix(0.55, 1.45, high);
    let normal = vec3f(-0.7 * way, 1.0);
    let piece = Piece(offset, normal, corner, BLADE, albedo, mix(0.6, 1.0, high), 0.0);
    return eye_vertex(tuft, to_world(piece), vertex);
}
