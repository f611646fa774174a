// Streamlines of the wind or the currents. Each starts at a point of a patch's lattice and follows
// the flow, widening to an arrowhead. Half the lattice's rows and columns fade with the patch's
// mesh, so the lines keep their spacing on screen at any zoom.

struct StreamVertex {
    @builtin(position) clip: vec4f,
    // From the middle of the line and to its edge, in pixels.
    @location(0) across: vec2f,
    @location(1) opacity: f32,
}

const STREAM_SEGMENTS = 10u;

@vertex
fn stream_vertex(in: Patch, @builtin(vertex_index) index: u32) -> StreamVertex {
    // Each line is a strip with its first and last vertices doubled, to part it from the next.
    let line = index / STREAM_VERTICES;
    let vertex = clamp(index % STREAM_VERTICES, 1u, STREAM_VERTICES - 2u) - 1u;
    let knot = vertex / 2u;
    let seed = vec2u(line % STREAM_SEEDS, line / STREAM_SEEDS);
    let within = vec2f(seed) / f32(STREAM_SEEDS);
    let shares = nearness(in, within);
    let foot = footing(in, within);
    let height = blended_height_m(in, within, shares.y);
    let start = foot.position + foot.up * height * view.exaggeration;
    let point_m = length(start) * view.pixel_angle * view.pixels_per_point;

    // The same point of the face gets the same numbers in patches of every size.
    let lattice = bitcast<vec2u>(window(in.in_chart, within));
    let random = signed_bytes(hash(hash(lattice.x + u32(in.x_axis_and_face.w)) + lattice.y));
    var moved = sideways(foot.up) * random.xy * 7.0 * point_m;
    var heading = vec3f(0.0);
    var pace = 0.0;
    for (var step = 0u; step <= min(knot, STREAM_SEGMENTS); step++) {
        moved += heading * point_m * (1.2 + 3.2 * pace) * select(1.0, 0.0, step == STREAM_SEGMENTS);
        let up = normalize(foot.up + moved / view.radius_m);
        let flow = read_blended(field, spot_of(up), view.months.zw);
        pace = sqrt(saturate(length(flow) / view.axis.y));
        heading = normalize(tangent(flow, up) + 1e-9);
    }
    let is_tip = knot > STREAM_SEGMENTS;
    moved += heading * point_m * 5.0 * f32(is_tip);
    let shaft = 0.25 + 0.4 * f32(knot) / f32(STREAM_SEGMENTS);
    let half_width = select(select(shaft, 2.0, knot == STREAM_SEGMENTS), 0.0, is_tip) * view.pixels_per_point;
    let aside = (f32(vertex & 1u) * 2.0 - 1.0) * (half_width + 0.7);
    let side = normalize(cross(heading, start));
    let drop = foot.up * dot(moved, moved) / (2.0 * view.radius_m);
    let position = start + moved - drop + side * aside * point_m / view.pixels_per_point;

    let lasts = ((seed.x | seed.y) & 1u) == 0u;
    let facing = ease(0.05, 0.25, -dot(normalize(start), foot.up));
    let depth_bits = i32(shape_at(tile_of(in.fine), vec2i(window(in.in_fine, within) + 0.5)));
    let afloat = LAYER != CURRENTS_LAYER || depth_bits > 0;
    let opacity = select(shares.x, 1.0, lasts) * facing * f32(afloat) * ramp(0.08, 0.3, pace) * ramp(-1.0, 7.0, f32(knot));
    return StreamVertex(to_clip(position), vec2f(aside, half_width), opacity * view.layer_opacity);
}

@fragment
fn stream_fragment(in: StreamVertex) -> @location(0) vec4f {
    return vec4f(0.8 * in.opacity * line_coverage(abs(in.across.x), in.across.y));
}
