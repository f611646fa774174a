// Draws the ground. On the lowest quality the climate and the air are found at vertices.

struct GroundVertex {
    @builtin(position) clip: vec4f,
    @location(0) position_and_share: vec4f,
    @location(1) up: vec3f,
    // In the fine tile and in the coarse.
    @location(2) samples: vec4f,
    @location(3) chart: vec2f,
    @location(4) @interpolate(flat) fine: vec4f,
    @location(5) @interpolate(flat) coarse: vec4f,
    @location(6) @interpolate(flat) normal: vec3f,
    @location(7) @interpolate(flat) x_axis_and_face: vec4f,
    @location(8) @interpolate(flat) fine_id: vec3f,
    @location(9) month_and_warmest: vec4f,
    @location(10) year_and_lapse: vec4f,
    @location(11) glow: vec3f,
    @location(12) transmittance: vec3f,
}

// An index holds a vertex's column and row in its low bytes, and then whether it is a skirt's hem.
@vertex
fn ground_vertex(in: Patch, @builtin(vertex_index) index: u32) -> GroundVertex {
    let corner = vec2u(index & 127u, (index >> 7u) & 127u);
    let shares = nearness(in, vec2f(corner) / MESH_QUADS);
    let within = (vec2f(corner) - vec2f(corner & vec2u(1u)) * (1.0 - shares.x)) / MESH_QUADS;
    let foot = footing(in, within);
    let height = blended_height_m(in, within, shares.y);
    let hem_m = f32(index >> 14u) * in.origin_and_skirt.w;
    let position = foot.position + foot.up * height * view.exaggeration;

    var out: GroundVertex;
    out.clip = to_clip(position - foot.up * hem_m);
    out.position_and_share = vec4f(position, shares.y);
    out.up = foot.up;
    out.samples = vec4f(window(in.in_fine, within), window(in.in_coarse, within));
    out.chart = window(in.in_chart, within);
    out.fine = in.fine;
    out.coarse = in.coarse;
    out.normal = in.normal_and_fade.xyz;
    out.x_axis_and_face = in.x_axis_and_face;
    out.fine_id = in.fine_id;
    if SHOWS_RELIEF && !PER_PIXEL {
        let column = column_at(Spot(i32(in.x_axis_and_face.w), out.chart), view.months.xy);
        out.month_and_warmest = vec4f(column.month, column.warmest.x);
        out.year_and_lapse = vec4f(column.year, column.warmest.y);
        let air = air_before(foot.up, height, normalize(position), length(position));
        out.glow = air.glow;
        out.transmittance = air.transmittance;
    }
    return out;
}

// The gradients of the face's two angles: what turns a slope in the chart into one on the planet.
fn chart_gradients(in: GroundVertex, up: vec3f) -> mat2x3f {
    let x_axis = in.x_axis_and_face.xyz;
    let y_axis = cross(in.normal, x_axis);
    let at = vec3f(dot(up, x_axis), dot(up, y_axis), dot(up, in.normal));
    return mat2x3f(
        (at.z * x_axis - at.x * in.normal) / dot(at.xz, at.xz),
        (at.z * y_axis - at.y * in.normal) / dot(at.yz, at.yz),
    ) * (1.0 / view.radius_m);
}

fn read_pixel(in: GroundVertex) -> Pixel {
    let share = saturate(in.position_and_share.w);
    let across = dpdx(in.samples);
    let down = dpdy(in.samples);
    let coarse = read_ground(tile_of(in.coarse), in.samples.zw, across.zw, down.zw);
    let fine = read_ground(tile_of(in.fine), in.samples.xy, across.xy, down.xy);

    var pixel: Pixel;
    pixel.position = in.position_and_share.xyz;
    pixel.ray = normalize(pixel.position);
    pixel.up = normalize(in.up);
    pixel.spot = Spot(i32(in.x_axis_and_face.w), in.chart);
    pixel.ground = mix_ground(coarse, fine, share);
    pixel.slope = chart_gradients(in, pixel.up) * pixel.ground.rise;
    pixel.spacing_m = view.radius_m / mix(in.coarse.w, in.fine.w, share);
    let facing = -dot(pixel.ray, tilted(pixel.up, pixel.slope * view.exaggeration));
    pixel.size_m = length(pixel.position) * view.pixel_angle * inverseSqrt(max(facing, 0.08));
    // A shelf's edge is as steep as a shore, but is none.
    let deepening = change_per_pixel(pixel.ground.depth_m) * f32(pixel.ground.by_shore);
    let offshore_px = pixel.ground.depth_m / max(deepening, 1e-9);
    pixel.wet = saturate(0.5 + offshore_px);
    pixel.shore_px = abs(offshore_px);
    return pixel;
}

// How clear of the hills a direction is, from 0 to 1.
fn past_hills(in: GroundVertex, pixel: Pixel, direction: vec3f) -> f32 {
    let rise = dot(pixel.up, direction);
    let level = direction - pixel.up * rise;
    let run = max(length(level), 1e-3);
    let heading = (level / run) * chart_gradients(in, pixel.up) * in.fine.w;
    let origin = vec2i(in.fine_id.xy);
    return clearance(pixel.spot.face, i32(in.fine_id.z), origin, in.samples.xy, heading, max(rise, 0.0) / run, pixel.ground.height_m, pixel.spacing_m);
}

fn ground_relief(in: GroundVertex, pixel: Pixel) -> vec3f {
    var column = Column(in.month_and_warmest.xyz, in.year_and_lapse.xyz, vec2f(in.month_and_warmest.w, in.year_and_lapse.w));
    var air = Air(in.glow, in.transmittance);
    if PER_PIXEL {
        column = column_at(pixel.spot, view.months.xy);
        air = air_before(pixel.up, pixel.ground.height_m, pixel.ray, length(pixel.position));
    }
    var clear = Clear(1.0, 1.0);
    if SHADOW_STEPS > 0 {
        clear.to_sun = past_hills(in, pixel, view.sun);
        if pixel.wet > 0.0 {
            clear.to_mirrored_sky = past_hills(in, pixel, reflect(pixel.ray, pixel.up));
        }
    }
    return relief_colour(pixel, column, air, clear);
}

// Alpha is 1 on the ground and 0 in the sky.
@fragment
fn ground_fragment(in: GroundVertex) -> @location(0) vec4f {
    let pixel = read_pixel(in);
    var colour = vec3f(0.0);
    if SHOWS_RELIEF {
        colour = ground_relief(in, pixel) + dither(in.clip.xy);
    }
    if LAYER != RELIEF_LAYER {
        colour = mix(colour, layer_colour(pixel), view.layer_opacity);
    }
    if CONTOURS {
        colour = with_contours(colour, pixel);
    }
    if RIVER_LINES {
        colour = with_rivers(colour, pixel);
    }
    if GRATICULE {
        colour = with_graticule(colour, pixel);
    }
    if DEBUG {
        colour = with_debug(colour, pixel, in.fine_id.z, in.samples.xy);
    }
    return vec4f(colour, 1.0);
}
