// Stones and houses.

#import terrella::common::maths::{ramp, safe_normalize, unit_vector_at, PI}
#import terrella::land::townscape::axes_of
#import terrella::props::prop::{
    eye_vertex, PackedProp, Piece, Prop, prop_random, PropVertex, quad_corner, ShadeVertex,
    shadow_vertex, to_world, unpack_prop, CRAG, HOUSE, ROOF, WALL
}

const PLASTER = vec3f(0.5, 0.44, 0.34);
const EAVES_M = 0.45;
// Walls go this far into the ground, which may slope.
const FOOTING_M = 3.0;

// A cube of four quads a side, whose corners are pulled toward a ball and then pushed about.
fn stone_piece(stone: Prop, vertex: u32) -> Piece {
    let face = vertex >> 4u;
    let on_face = 0.5 * (quad_corner(vertex) + quad_corner(vertex >> 2u));
    let flat = vec3f(on_face, f32(face & 1u) * 2.0 - 1.0);
    let corner = select(select(flat.yzx, flat.zxy, face >= 4u), flat, face < 2u);
    let random = prop_random(stone, u32(dot(corner + 1.0, vec3f(1.0, 3.0, 9.0)))) - 0.5;
    let own = prop_random(stone, 30u);
    let lump = mix(safe_normalize(corner), 0.7 * corner, 0.4 * own.z) * (1.0 + 0.5 * random.w)
        + 0.35 * random.xyz;
    let level =
        axes_of(unit_vector_at(2.0 * PI * own.x)) * (lump.xy * vec2f(1.0, 0.55 + 0.45 * own.y));
    let tipped = lump.z + 0.15 + 0.4 * lump.x * (own.w - 0.3);
    let offset = vec3f(level * stone.radius_m, tipped * stone.height_m);
    let at = on_face * (0.6 + stone.radius_m);
    let albedo = stone.colour * mix(0.6, 1.1, ramp(-0.4, 0.4, lump.z));
    return Piece(offset, vec3f(level, lump.z), at, CRAG, albedo, 0.9, 0.2 + 0.5 * stone.radius_m);
}

// Four walls, two gables, and the two sides of the roof.
fn house_piece(house: Prop, vertex: u32) -> Piece {
    let quad = vertex >> 2u;
    let corner = quad_corner(vertex);
    let half_m = house.radius_m * vec2f(1.0, house.state.x);
    let side = f32(quad & 1u) * 2.0 - 1.0;
    let high = 0.5 + 0.5 * corner.y;
    let ridge_m = half_m.y * house.state.z * saturate(house.height_m);
    let plaster = PLASTER * exp2(vec3f(1.2, 1.5, 1.9) * (prop_random(house, 0u).x - 0.8));
    let wall_m = mix(-FOOTING_M, house.height_m, high);
    var piece = Piece(vec3f(0.0), vec3f(side, 0.0, 0.0), vec2f(0.0), WALL, plaster, 0.85, 0.4);
    if quad < 2u {
        piece.offset = vec3f(side * half_m.x, corner.x * half_m.y, wall_m);
        piece.at = piece.offset.yz;
    } else if quad < 4u {
        piece.offset = vec3f(corner.x * half_m.x, side * half_m.y, wall_m);
        piece.normal = vec3f(0.0, side, 0.0);
        piece.at = piece.offset.xz;
    } else if quad < 6u {
        let across_m = corner.x * half_m.y * (1.0 - high);
        piece.offset = vec3f(side * half_m.x, across_m, house.height_m + high * ridge_m);
    } else {
        let out_m = (half_m.y + EAVES_M) * (1.0 - high);
        let height_m = house.height_m + ridge_m * (1.0 - out_m / half_m.y);
        let offset = vec3f(corner.x * (half_m.x + EAVES_M), side * out_m, height_m);
        let normal = vec3f(0.0, side * house.state.z, 1.0);
        piece = Piece(offset, normal, offset.xy, ROOF, house.colour, 1.0, 0.6);
    }
    let bearing = axes_of(unit_vector_at(house.state.w));
    piece.offset = vec3f(bearing * piece.offset.xy, piece.offset.z);
    piece.normal = vec3f(bearing * piece.normal.xy, piece.normal.z);
    return piece;
}

fn solid_piece(prop: Prop, vertex: u32) -> Piece {
    if i32(prop.species) == HOUSE {
        return to_world(house_piece(prop, vertex));
    }
    return to_world(stone_piece(prop, vertex));
}

@vertex
fn solid_vertex(in: PackedProp, @builtin(vertex_index) vertex: u32) -> PropVertex {
    return eye_vertex(unpack_prop(in), solid_piece(unpack_prop(in), vertex), vertex);
}

@vertex
fn solid_shadow_vertex(in: PackedProp, @builtin(vertex_index) vertex: u32) -> ShadeVertex {
    return shadow_vertex(unpack_prop(in), solid_piece(unpack_prop(in), vertex), vertex);
}
