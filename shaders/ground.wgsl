// Draws the ground. On the lowest quality the climate, the provinces and the air are found at
// vertices.

struct GroundVertex {
    // The overlays draw the mesh again, and must land on the same depths.
    @builtin(position) @invariant clip: vec4f,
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
    @location(13) province: vec3f,
}

// About so many pixels lie between the vertices of the lowest quality's mesh.
const VERTEX_PIXELS = 8.0;

// What is known of a pixel of ground before it is coloured.
struct Pixel {
    position: vec3f,
    ray: vec3f,
    up: vec3f,
    spot: Spot,
    ground: Ground,
    // Rise over run, along the planet's axes.
    slope: vec3f,
    // The share of the pixel that is under the sea or a lake, and how far it is from their shore.
    wet: f32,
    shore_px: f32,
    size_m: f32,
    spacing_m: f32,
}

// What changes slowly from pixel to pixel.
struct Surroundings {
    column: Column,
    air: Air,
    province: Province,
}

fn surroundings_of(below: Below, spot: Spot) -> Surroundings {
    let air = air_before(below.up, below.height_m, unit(below.position), length(below.position));
    let province = province_at(below.up * view.radius_m, below.pixel_m, view.seed);
    return Surroundings(column_at(spot, view.months.xy), air, province);
}

// An index holds a vertex's column and row in its low bytes, and then whether it is a skirt's hem.
@vertex
fn ground_vertex(in: Patch, @builtin(vertex_index) index: u32) -> GroundVertex {
    let corner = vec2u(index & 127u, (index >> 7u) & 127u);
    let shares = nearness(in, vec2f(corner) / MESH_QUADS);
    let within = (vec2f(corner) - vec2f(corner & vec2u(1u)) * (1.0 - shares.x)) / MESH_QUADS;
    let foot = footing(in, within);
    let drawn_height_m = blended_height_m(in, within, shares.y) * view.exaggeration;
    let hem_m = f32(index >> 14u) * in.origin_and_skirt.w;
    let position = foot.position + foot.up * drawn_height_m;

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
        let apart_m = VERTEX_PIXELS * length(position) * view.pixel_angle;
        let below = Below(position, foot.up, drawn_height_m, apart_m);
        let around = surroundings_of(below, Spot(i32(in.x_axis_and_face.w), out.chart));
        out.month_and_warmest = vec4f(around.column.month, around.column.warmest.x);
        out.year_and_lapse = vec4f(around.column.year, around.column.warmest.y);
        out.glow = around.air.glow;
        out.transmittance = around.air.transmittance;
        let province = around.province;
        out.province = vec3f(province.redness, province.darkness, province.fertility);
    }
    return out;
}

fn surroundings_from_vertices(in: GroundVertex) -> Surroundings {
    let warmest = vec2f(in.month_and_warmest.w, in.year_and_lapse.w);
    return Surroundings(
        Column(in.month_and_warmest.xyz, in.year_and_lapse.xyz, warmest),
        Air(in.glow, in.transmittance),
        Province(in.province.x, in.province.y, in.province.z),
    );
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

fn tilted(up: vec3f, slope: vec3f) -> vec3f {
    return unit(up - tangent(slope, up));
}

// The geometric mean of a pixel's two sides on a surface.
fn pixel_size_m(position: vec3f, normal: vec3f) -> f32 {
    let facing = max(-dot(unit(position), normal), 0.08);
    return max(length(position) * view.pixel_angle * inverse_root(facing), 1e-4);
}

fn read_pixel(in: GroundVertex) -> Pixel {
    let share = saturate(in.position_and_share.w);
    let right = dpdx(in.samples);
    let down = dpdy(in.samples);
    let coarse = read_ground(tile_of(in.coarse), in.samples.zw, mat2x2f(right.zw, down.zw));
    let fine = read_ground(tile_of(in.fine), in.samples.xy, mat2x2f(right.xy, down.xy));

    var pixel: Pixel;
    pixel.position = in.position_and_share.xyz;
    pixel.ray = unit(pixel.position);
    pixel.up = unit(in.up);
    pixel.spot = Spot(i32(in.x_axis_and_face.w), in.chart);
    pixel.ground = mix_ground(coarse, fine, share);
    pixel.slope = chart_gradients(in, pixel.up) * pixel.ground.rise;
    pixel.spacing_m = view.radius_m / mix(in.coarse.w, in.fine.w, share);
    pixel.size_m = pixel_size_m(pixel.position, tilted(pixel.up, pixel.slope * view.exaggeration));
    // A shelf's edge is as steep as a shore, but is none.
    let deepening = change_per_pixel(pixel.ground.depth_m) * f32(pixel.ground.by_shore);
    let offshore_px = pixel.ground.depth_m / max(deepening, 1e-9);
    pixel.wet = saturate(0.5 + offshore_px);
    pixel.shore_px = abs(offshore_px);
    return pixel;
}

fn as_drawn(pixel: Pixel) -> Below {
    return Below(pixel.position, pixel.up, pixel.ground.height_m * view.exaggeration, pixel.size_m);
}

// How clear of the hills a direction is, from 0 to 1.
fn past_hills(in: GroundVertex, pixel: Pixel, direction: vec3f) -> f32 {
    let level = tangent(direction, pixel.up);
    let run = max(length(level), 1e-3);
    let heading = (level / run) * chart_gradients(in, pixel.up) * in.fine.w;
    let slope = max(dot(pixel.up, direction), 0.0) / run;
    let start = Station(pixel.spot.face, i32(in.fine_id.z), vec2i(in.fine_id.xy), in.samples.xy);
    return clearance(start, heading, slope, pixel.ground.height_m, pixel.spacing_m);
}

fn clear_of_hills(in: GroundVertex, pixel: Pixel) -> Clear {
    var clear = Clear(1.0, 1.0);
    if SHADOW_STEPS > 0 {
        clear.to_sun = past_hills(in, pixel, view.sun);
        if pixel.wet > 0.0 {
            clear.to_mirrored_sky = past_hills(in, pixel, reflect(pixel.ray, pixel.up));
        }
    }
    return clear;
}

// The light that reaches the eye.
fn light_of(in: GroundVertex, pixel: Pixel) -> vec3f {
    var around = surroundings_from_vertices(in);
    if PER_PIXEL {
        around = surroundings_of(as_drawn(pixel), pixel.spot);
    }
    var light = through_air(around.air, relief_light(pixel, around, clear_of_hills(in, pixel)));
    if CLOUDS && FUSED {
        let cloud = cloud_over(as_drawn(pixel), pixel.ray);
        light = mix(light, through_half(around.air, cloud.rgb), cloud.a);
    }
    return light * evening_lift(pixel.up);
}

// Alpha is 1 on the ground and 0 in the sky.
@fragment
fn ground_light(in: GroundVertex) -> @location(0) vec4f {
    return vec4f(light_of(in, read_pixel(in)), 1.0);
}

// Every pass at once.
@fragment
fn ground_finished(in: GroundVertex) -> @location(0) vec4f {
    let pixel = read_pixel(in);
    let ink = ink_on(in, pixel);
    let colour = dithered(develop(light_of(in, pixel)), in.clip.xy);
    return vec4f(colour * (1.0 - ink.a) + ink.rgb, 1.0);
}
