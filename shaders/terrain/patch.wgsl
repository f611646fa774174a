// Places the shared mesh on the planet, relative to the eye.

#import terrella::common::maths::{inverse_lerp, safe_sqrt, smoothstep_range, PI}
#import terrella::common::view::view
#import terrella::terrain::tile::{height_m, nearest_height_m, tile_of}

// Mirrors `Instance` in `src/globe/render/patches.rs`.
struct Patch {
    // The middle of the patch at sea level, and how far its skirt hangs.
    @location(0) origin_and_skirt: vec4f,
    // The middle on the cube's flat face, and the distances at which its mesh and its fine tile
    // have given way to their parents.
    @location(1) tangents_and_ranges: vec4f,
    @location(2) normal_and_fade: vec4f,
    @location(3) x_axis_and_face: vec4f,
    // A corner and a side, in the face's chart and in each tile's samples.
    @location(4) in_chart: vec3f,
    @location(5) in_fine: vec3f,
    @location(6) in_coarse: vec3f,
    @location(7) fine: vec4f,
    @location(8) coarse: vec4f,
    // The fine tile's first sample on the face, and its level.
    @location(9) fine_id: vec3f,
}

// The distances, as shares of those ranges, over which the mesh and the fine tile come in.
const MESH_MORPH = vec2f(0.9, 0.66);
const TILE_BLEND = vec2f(0.92, 0.58);

// A point of a patch at sea level.
struct PlacedVertex {
    position: vec3f,
    up: vec3f,
}

// A Padé approximant: exact near zero, where a driver's own tangent is not.
fn small_tangent(angle: vec2f) -> vec2f {
    let squared = angle * angle;
    return angle * (105.0 - 10.0 * squared) / (105.0 + squared * (squared - 45.0));
}

// Every term is a difference from the patch's middle, so precision follows the patch's size.
fn place_vertex(in: Patch, within: vec2f) -> PlacedVertex {
    let normal = in.normal_and_fade.xyz;
    let axes = mat2x3f(in.x_axis_and_face.xyz, cross(normal, in.x_axis_and_face.xyz));
    let tangents = in.tangents_and_ranges.xy;
    let turn = small_tangent((within - 0.5) * in.in_chart.z * (0.5 * PI));
    let moved = turn * (1.0 + tangents * tangents) / (1.0 - tangents * turn);
    let length2 = 1.0 + dot(tangents, tangents);
    let growth = dot(moved, 2.0 * tangents + moved) / length2;
    let stretch = safe_sqrt(1.0 + growth);
    let middle = (normal + axes * tangents) / safe_sqrt(length2);
    let step = (axes * moved / safe_sqrt(length2) - middle * growth / (1.0 + stretch)) / stretch;
    return PlacedVertex(in.origin_and_skirt.xyz + step * view.radius_m, middle + step);
}

fn morph_window(corner_and_side: vec3f, within: vec2f) -> vec2f {
    return corner_and_side.xy + corner_and_side.z * within;
}

// How much of the mesh's own vertices, and of the fine tile, show at a point: none at the distance
// where the parent takes over, so neighbours meet and nothing pops. This is Strugar's CDLOD.
fn nearness(in: Patch, within: vec2f) -> vec2f {
    let foot = place_vertex(in, within);
    let height = nearest_height_m(tile_of(in.fine), morph_window(in.in_fine, within));
    let distance_m = length(foot.position + foot.up * height * view.exaggeration);
    let reach = distance_m / in.tangents_and_ranges.zw;
    return vec2f(inverse_lerp(MESH_MORPH, reach.x),
        smoothstep_range(TILE_BLEND, reach.y) * in.normal_and_fade.w);
}

fn blended_height_m(in: Patch, within: vec2f, fine_share: f32) -> f32 {
    let coarse_m = height_m(tile_of(in.coarse), morph_window(in.in_coarse, within));
    return mix(coarse_m, height_m(tile_of(in.fine), morph_window(in.in_fine, within)), fine_share);
}
