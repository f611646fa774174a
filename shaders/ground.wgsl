// Draws the ground. On the lowest quality the climate, the provinces, the light and the air are
// found at vertices.

// Some values share a location, since no adapter need have more than fifteen.
struct GroundVertex {
    // The overlays draw the mesh again, and must land on the same depths.
    @builtin(position) @invariant clip: vec4f,
    @location(0) position_and_share: vec4f,
    @location(1) up_and_sky: vec4f,
    // In the fine tile and in the coarse.
    @location(2) samples: vec4f,
    @location(3) chart_and_sky: vec4f,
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
    @location(14) sun: vec3f,
}

// About so many pixels lie between the vertices of the lowest quality's mesh.
const VERTEX_PIXELS = 8.0;
// The octaves in which banks bend and are nicked, by how much, and the distances at which it shows.
const WANDER_OCTAVES = vec2i(4, 1);
const WANDER_M = vec2f(0.55, 0.12);
const WANDER_DISTANCE_M = vec2f(1200.0, 600.0);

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
    // The fine tile and the place in it, and the gradients of the face's angles.
    tile: Tile,
    station: Station,
    gradients: mat2x3f,
}

// What changes slowly from pixel to pixel.
struct Surroundings {
    column: Column,
    air: Air,
    province: Province,
    // Past the air and the clouds.
    sun: vec3f,
    sky: vec3f,
}

fn surroundings_of(below: Below, spot: Spot) -> Surroundings {
    let air = air_before(below.up, below.height_m, unit(below.position), length(below.position));
    let province = province_at(below.up * view.radius_m, below.pixel_m, view.seed);
    let sun_cosine = dot(below.up, view.sun);
    var sun = sunlight(below.height_m / view.exaggeration, sun_cosine);
    if CLOUDS {
        sun *= cloud_shade(below);
    }
    return Surroundings(column_at(spot, view.months.xy), air, province, sun, skylight(sun_cosine));
}

// An index holds a vertex's column and row in its low bytes, and then whether it is a skirt's hem.
@vertex
fn ground_vertex(in: Patch, @builtin(vertex_index) index: u32) -> GroundVertex {
    let corner = vec2u(index & 127u, (index >> 7u) & 127u);
    let shares = nearness(in, vec2f(corner) / view.mesh_quads);
    let morphed = vec2f(corner) - vec2f(corner & vec2u(1u)) * (1.0 - shares.x);
    let within = morphed / view.mesh_quads;
    let foot = footing(in, within);
    let drawn_height_m = blended_height_m(in, within, shares.y) * view.exaggeration;
    let hem_m = f32(index >> 14u) * in.origin_and_skirt.w;
    let position = foot.position + foot.up * drawn_height_m;

    var out: GroundVertex;
    out.clip = to_clip(position - foot.up * hem_m);
    out.position_and_share = vec4f(position, shares.y);
    out.up_and_sky = vec4f(foot.up, 0.0);
    out.samples = vec4f(window(in.in_fine, within), window(in.in_coarse, within));
    let chart = window(in.in_chart, within);
    out.chart_and_sky = vec4f(chart, 0.0, 0.0);
    out.fine = in.fine;
    out.coarse = in.coarse;
    out.normal = in.normal_and_fade.xyz;
    out.x_axis_and_face = in.x_axis_and_face;
    out.fine_id = in.fine_id;
    if SHOWS_RELIEF && !PER_PIXEL {
        let apart_m = VERTEX_PIXELS * length(position) * view.pixel_angle;
        let below = Below(position, foot.up, drawn_height_m, apart_m);
        let around = surroundings_of(below, Spot(i32(in.x_axis_and_face.w), chart));
        out.month_and_warmest = vec4f(around.column.month, around.column.warmest.x);
        out.year_and_lapse = vec4f(around.column.year, around.column.warmest.y);
        out.glow = around.air.glow;
        out.transmittance = around.air.transmittance;
        out.sun = around.sun;
        out.chart_and_sky = vec4f(chart, around.sky.rg);
        out.up_and_sky.w = around.sky.b;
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
        in.sun,
        vec3f(in.chart_and_sky.zw, in.up_and_sky.w),
    );
}

// The gradients of the face's two angles: what turns a slope in the chart into one on the planet.
fn chart_gradients(normal: vec3f, x_axis: vec3f, up: vec3f) -> mat2x3f {
    let y_axis = cross(normal, x_axis);
    let at = vec3f(dot(up, x_axis), dot(up, y_axis), dot(up, normal));
    return mat2x3f(
        (at.z * x_axis - at.x * normal) / dot(at.xz, at.xz),
        (at.z * y_axis - at.y * normal) / dot(at.yz, at.yz),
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

// How far aside the tiles are read, so that no bank or shore is straight between its samples.
fn wander_m(position: vec3f) -> vec2f {
    if !PER_PIXEL {
        return vec2f(0.0);
    }
    let bends = noise_at(position, WANDER_OCTAVES.x);
    let nicks = noise_at(position, WANDER_OCTAVES.y);
    let both = mat2x2f(bends.value, bends.other, nicks.value, nicks.other) * WANDER_M;
    return both * along(WANDER_DISTANCE_M, length(position));
}

fn read_pixel(in: GroundVertex) -> Pixel {
    let share = saturate(in.position_and_share.w);
    let right = dpdx(in.samples);
    let down = dpdy(in.samples);
    let stray = wander_m(in.position_and_share.xyz) / view.radius_m;
    let at = in.samples + vec4f(stray * in.fine.w, stray * in.coarse.w);
    let coarse = read_ground(tile_of(in.coarse), at.zw, mat2x2f(right.zw, down.zw));
    let fine = read_ground(tile_of(in.fine), at.xy, mat2x2f(right.xy, down.xy));

    var pixel: Pixel;
    pixel.position = in.position_and_share.xyz;
    pixel.ray = unit(pixel.position);
    pixel.up = unit(in.up_and_sky.xyz);
    pixel.spot = Spot(i32(in.x_axis_and_face.w), in.chart_and_sky.xy);
    pixel.ground = mix_ground(coarse, fine, share);
    pixel.tile = tile_of(in.fine);
    let origin = vec2i(in.fine_id.xy);
    pixel.station = Station(pixel.spot.face, i32(in.fine_id.z), origin, in.samples.xy);
    pixel.gradients = chart_gradients(in.normal, in.x_axis_and_face.xyz, pixel.up);
    pixel.slope = pixel.gradients * pixel.ground.rise;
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

// The light that reaches the eye, and the share of a mirror image that is still to be added.
fn light_of(in: GroundVertex, pixel: Pixel) -> vec4f {
    var around = surroundings_from_vertices(in);
    if PER_PIXEL {
        around = surroundings_of(as_drawn(pixel), pixel.spot);
    }
    let leaving = relief_light(pixel, around);
    var light = through_air(around.air, leaving.rgb);
    if CLOUDS && FUSED {
        let cloud = cloud_over(as_drawn(pixel), pixel.ray);
        light = mix(light, through_half(around.air, cloud.rgb), cloud.a);
    }
    return vec4f(light * evening_lift(pixel.up), leaving.a * around.air.transmittance.g);
}

// Alpha is 0 in the sky and 1 on the ground, and more by the share of a mirror.
@fragment
fn ground_light(in: GroundVertex) -> @location(0) vec4f {
    return light_of(in, read_pixel(in)) + vec4f(0.0, 0.0, 0.0, 1.0);
}

// Every pass at once.
@fragment
fn ground_finished(in: GroundVertex) -> @location(0) vec4f {
    let pixel = read_pixel(in);
    let ink = ink_on(in, pixel);
    let colour = dithered(develop(light_of(in, pixel).rgb), in.clip.xy);
    return vec4f(colour * (1.0 - ink.a) + ink.rgb, 1.0);
}
