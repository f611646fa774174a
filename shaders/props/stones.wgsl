// Stones.

#import terrella::common::maths::{axes_of, ramp, safe_normalize, unit_vector_at, PI}
#import terrella::props::prop::{
    eye_vertex, PackedProp, Piece, Prop, prop_random, PropVertex, quad_corner, ShadeVertex,
    shadow_vertex, to_world, unpack_prop, CRAG
}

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

@vertex
fn stone_vertex(in: PackedProp, @builtin(vertex_index) vertex: u32) -> PropVertex {
    return eye_vertex(unpack_prop(in), to_world(stone_piece(unpack_prop(in), vertex)), vertex);
}

@vertex
fn stone_shadow_vertex(in: PackedProp, @builtin(vertex_index) vertex: u32) -> ShadeVertex {
    return shadow_vertex(unpack_prop(in), to_world(stone_piece(unpack_prop(in), vertex)), vertex);
}
