// Streamlines of the wind or the currents. Each starts at a point of a patch's lattice and follows
// the flow by Euler's method, widening to an arrowhead. Half the lattice's rows and columns fade
// with the patch's mesh, so the lines keep their spacing on screen at any zoom.

#import terrella::climate::climate::{read_blended, spot_of}
#import terrella::common::maths::{
    along_ground, inverse_lerp, lerp_range, line_coverage, orthonormal_basis, safe_normalize,
    safe_sqrt, smoothstep_range, TINY
}
#import terrella::common::noise::{hash, signed_bytes}
#import terrella::common::view::{to_clip, view}
#import terrella::overlay::layers::field
#import terrella::terrain::patch::{blended_height_m, morph_window, nearness, Patch, place_vertex}
#import terrella::terrain::tile::{shape_at, tile_of}

const STREAM_SEGMENTS = 10u;
// In points: how far a line starts from its lattice, a segment's length in the slowest flow and in
// the fastest, the shaft's half-width at its two ends, and the head's half-width and length.
const STREAM_JITTER = 7.0;
const STREAM_STEP = vec2f(1.2, 4.4);
const STREAM_SHAFT = vec2f(0.25, 0.65);
const STREAM_HEAD = vec2f(2.0, 5.0);
// Room for the line's soft edge, in pixels.
const STREAM_MARGIN = 0.7;
const STREAM_OPACITY = 0.8;
// Lines fade out where the flow is slow, toward the limb, and along their tails.
const STREAM_PACE = vec2f(0.08, 0.3);
const STREAM_FACING = vec2f(0.05, 0.25);
const STREAM_TAIL_KNOTS = vec2f(-1.0, 7.0);

struct StreamVertex {
    @builtin(position) clip: vec4f,
    // From the middle of the line and to its edge, in pixels.
    @location(0) offsets: vec2f,
    @location(1) opacity: f32,
}

struct Drift {
    moved: vec3f,
    heading: vec3f,
    // From 0 to 1.
    pace: f32,
}

// The last two knots are the arrowhead's base and its tip.
fn drift_to(knot: u32, foot: vec3f, jitter: vec2f, point_m: f32) -> Drift {
    var drift = Drift(orthonormal_basis(foot) * jitter * STREAM_JITTER * point_m, vec3f(0.0), 0.0);
    for (var step = 0u; step <= min(knot, STREAM_SEGMENTS); step++) {
        let points = lerp_range(STREAM_STEP, drift.pace) * f32(step != STREAM_SEGMENTS);
        drift.moved += drift.heading * points * point_m;
        let up = safe_normalize(foot + drift.moved / view.radius_m);
        let flow = read_blended(field, spot_of(up), view.months.zw);
        drift.pace = safe_sqrt(saturate(length(flow) / max(view.axis.y, TINY)));
        drift.heading = safe_normalize(along_ground(flow, up));
    }
    drift.moved += drift.heading * point_m * STREAM_HEAD.y * f32(knot > STREAM_SEGMENTS);
    return drift;
}

fn stream_half_width_px(knot: u32) -> f32 {
    let shaft = lerp_range(STREAM_SHAFT, f32(knot) / f32(STREAM_SEGMENTS));
    let head = STREAM_HEAD.x * f32(knot == STREAM_SEGMENTS);
    return select(head, shaft, knot < STREAM_SEGMENTS) * view.pixels_per_point;
}

// The same point of the face gets the same numbers in patches of every size.
fn stream_jitter(in: Patch, within: vec2f) -> vec2f {
    let lattice = bitcast<vec2u>(morph_window(in.in_chart, within));
    return signed_bytes(hash(hash(lattice.x + u32(in.x_axis_and_face.w)) + lattice.y)).xy;
}

// Currents start only on water.
fn can_start(in: Patch, within: vec2f) -> bool {
    let shape = shape_at(tile_of(in.fine), vec2i(morph_window(in.in_fine, within) + 0.5));
    return LAYER != CURRENTS_LAYER || i32(shape) > 0;
}

@vertex
fn stream_vertex(in: Patch, @builtin(vertex_index) index: u32) -> StreamVertex {
    // Each line is a strip with its first and last vertices doubled, to part it from the next.
    let line = index / STREAM_VERTICES;
    let vertex = clamp(index % STREAM_VERTICES, 1u, STREAM_VERTICES - 2u) - 1u;
    let knot = vertex / 2u;
    let seed = vec2u(line % STREAM_SEEDS, line / STREAM_SEEDS);
    let within = vec2f(seed) / f32(STREAM_SEEDS);
    let shares = nearness(in, within);
    let foot = place_vertex(in, within);
    let drawn_height_m = blended_height_m(in, within, shares.y) * view.exaggeration;
    let start = foot.position + foot.up * drawn_height_m;
    let pixel_m = length(start) * view.pixel_angle;

    let drift = drift_to(knot, foot.up, stream_jitter(in, within), pixel_m * view.pixels_per_point);
    let half_width = stream_half_width_px(knot);
    let aside = (f32(vertex & 1u) * 2.0 - 1.0) * (half_width + STREAM_MARGIN);
    let drop = foot.up * dot(drift.moved, drift.moved) / (2.0 * view.radius_m);
    let position =
        start + drift.moved - drop + safe_normalize(cross(drift.heading, start)) * aside * pixel_m;

    let lasts = ((seed.x | seed.y) & 1u) == 0u;
    let presence = select(shares.x, 1.0, lasts) * f32(can_start(in, within));
    let facing = smoothstep_range(STREAM_FACING, -dot(safe_normalize(start), foot.up));
    let strength =
        inverse_lerp(STREAM_PACE, drift.pace) * inverse_lerp(STREAM_TAIL_KNOTS, f32(knot));
    let opacity = STREAM_OPACITY * presence * facing * strength * view.layer_opacity;
    return StreamVertex(to_clip(position), vec2f(aside, half_width), opacity);
}

@fragment
fn stream_fragment(in: StreamVertex) -> @location(0) vec4f {
    return vec4f(in.opacity * line_coverage(abs(in.offsets.x), in.offsets.y));
}
