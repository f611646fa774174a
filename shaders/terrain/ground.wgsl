// Draws the ground. On the lowest quality the climate, the provinces, the light and the air are
// found at vertices.

#import terrella::climate::climate::{Column, column_at, Spot}
#import terrella::common::maths::safe_normalize
#import terrella::common::view::{to_clip, view}
#import terrella::land::provinces::{Province, province_at}
#import terrella::land::town_sheets::earthwork_m
#import terrella::overlay::overlays::ink_on
#import terrella::post::tone::{dithered, evening_lift, tone_map}
#import terrella::sky::atmosphere::{Air, air_before, skylight, sunlight}
#import terrella::sky::cloud_layer::Below
#import terrella::sky::clouds::{cloud_over, cloud_shade, through_half}
#import terrella::terrain::patch::{blended_height_m, morph_window, nearness, Patch, place_vertex}
#import terrella::terrain::pixel::{GroundVertex, Pixel, read_pixel, Surroundings}
#import terrella::terrain::relief::{relief_light, through_air}

// About so many pixels lie between the vertices of the lowest quality's mesh.
const VERTEX_PIXELS = 8.0;

fn surroundings_of(below: Below, spot: Spot) -> Surroundings {
    let air = air_before(below.up, below.height_m, safe_normalize(below.position),
        length(below.position));
    let province = province_at(below.up * view.radius_m, below.pixel_m, view.seed);
    let sun_cosine = dot(below.up, view.sun);
    var sun = sunlight(below.height_m / view.exaggeration, sun_cosine);
    if CLOUDS {
        sun *= cloud_shade(below);
    }
    return Surroundings(column_at(spot, view.months.xy), air, province, sun, skylight(sun_cosine));
}

// An index's digits are a vertex's column, its row, and whether it is a skirt's hem.
@vertex
fn ground_vertex(in: Patch, @builtin(vertex_index) index: u32) -> GroundVertex {
    let corner = vec2u(index, index / MESH_ROW) % MESH_ROW;
    let shares = nearness(in, vec2f(corner) / view.mesh_quads);
    let morphed = vec2f(corner) - vec2f(corner & vec2u(1u)) * (1.0 - shares.x);
    let within = morphed / view.mesh_quads;
    let foot = place_vertex(in, within);
    let drawn_height_m = blended_height_m(in, within, shares.y) * view.exaggeration;
    let hem_m = f32(index >= MESH_ROW * MESH_ROW) * in.origin_and_skirt.w;
    let position = foot.position + foot.up * drawn_height_m;

    var out: GroundVertex;
    out.clip = to_clip(position + foot.up * (earthwork_m(foot.position, foot.up) - hem_m));
    out.position_and_share = vec4f(position, shares.y);
    out.up_and_sky = vec4f(foot.up, 0.0);
    out.samples = vec4f(morph_window(in.in_fine, within), morph_window(in.in_coarse, within));
    let chart = morph_window(in.in_chart, within);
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
    if CLOUDS && FUSED && !UNDER_CLOUDS {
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
    let colour = dithered(tone_map(light_of(in, pixel).rgb), in.clip.xy);
    return vec4f(colour * (1.0 - ink.a) + ink.rgb, 1.0);
}
