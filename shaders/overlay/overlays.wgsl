// What is drawn over the finished picture: a data layer, rivers, contours, the graticule, draped
// lines and the debug view's panels. Ink is sRGB with premultiplied alpha.

#import terrella::common::maths::{
    inverse_lerp, lerp_range, line_coverage, safe_atan2, screen_gradient, PI
}
#import terrella::common::view::{smooth_sampler, view}
#import terrella::overlay::layers::{layer_colour, ramp_colour}
#import terrella::terrain::pixel::{GroundVertex, Pixel, read_pixel}

// Roads, borders and hexes: a near sheet and a far one, both orthographic.
@group(0) @binding(10) var drape: texture_2d_array<f32>;

// One sheet gives way to the next between these shares of the way to its edge.
const DRAPE_EDGE = vec2f(1.0, 0.97);
const RIVER_ON_RELIEF = vec3f(0.25, 0.62, 0.95);
// A river's line runs on through water no wider than itself, and ends in anything wider: in points.
const RIVER_LINE_ENDS = vec2f(1.5, 3.0);
const CONTOUR_INK = vec3f(0.24, 0.14, 0.06);
const DEPTH_CONTOUR_INK = vec3f(0.6, 0.78, 0.92);
// On land and under water.
const CONTOUR_OPACITY = vec2f(0.75, 0.4);
// Every so many is heavier. Half-widths in points, of the light and the heavy.
const HEAVY_CONTOUR = 5.0;
const CONTOUR_POINTS = vec2f(0.4, 0.6);
const GRATICULE_OPACITY = 0.35;
// Lines fade out as they crowd, between so many to a point.
const CROWDED_LINES = vec2f(0.45, 0.15);
const SIMPLE_TINT = vec3f(0.25, 0.45, 1.0);
const REGIONAL_TINT = vec3f(0.2, 0.85, 0.3);
const LOCAL_TINT = vec3f(1.0, 0.55, 0.1);

fn inked(under: vec4f, colour: vec3f, share: f32) -> vec4f {
    return mix(under, vec4f(colour, 1.0), share);
}

// Lines at whole values of a quantity.
fn isolines(value: f32, per_pixel: f32, half_width: f32) -> f32 {
    let distance_px = abs(value - round(value)) / max(per_pixel, 1e-7);
    let room = inverse_lerp(CROWDED_LINES, per_pixel * view.pixels_per_point);
    return room * line_coverage(distance_px, half_width * view.pixels_per_point);
}

fn with_rivers(ink: vec4f, pixel: Pixel) -> vec4f {
    let river = pixel.ground.river;
    var colour = select(RIVER_INK, RIVER_ON_RELIEF, LAYER == RELIEF_LAYER);
    if LAYER == RIVERS_LAYER {
        colour = ramp_colour(river.discharge_m3s);
    }
    let wide = pixel.wet * f32(pixel.ground.water == RIVER);
    let open_water =
        pixel.wet * inverse_lerp(RIVER_LINE_ENDS, pixel.shore_px / view.pixels_per_point);
    return inked(ink, colour, max(wide, river.line * (1.0 - open_water)));
}

fn with_contours(ink: vec4f, pixel: Pixel) -> vec4f {
    let steps = (pixel.ground.height_m - max(pixel.ground.depth_m, 0.0)) / view.contour_step_m;
    let per_pixel = screen_gradient(steps);
    let light = 0.6 * isolines(steps, per_pixel, CONTOUR_POINTS.x);
    let heavy = isolines(steps / HEAVY_CONTOUR, per_pixel / HEAVY_CONTOUR, CONTOUR_POINTS.y);
    let opacity = lerp_range(CONTOUR_OPACITY, pixel.wet) * f32(abs(steps) > 0.5);
    return inked(ink, mix(CONTOUR_INK, DEPTH_CONTOUR_INK, pixel.wet), max(light, heavy) * opacity);
}

fn with_graticule(ink: vec4f, pixel: Pixel) -> vec4f {
    let up = pixel.up;
    let from_axis = max(length(up.xy), 1e-6);
    let per_radian = 180.0 / PI / view.graticule_step_deg;
    let east = vec3f(-up.y, up.x, 0.0) / from_axis;
    let steps = mat2x3f(dpdx(pixel.position), dpdy(pixel.position)) * (per_radian / view.radius_m);
    let latitude = safe_atan2(from_axis, up.z) * per_radian;
    let longitude = safe_atan2(up.x, up.y) * per_radian;
    let parallels = isolines(latitude, length(cross(up, east) * steps), 0.5);
    let meridians = isolines(longitude, length(east * steps) / from_axis, 0.5);
    let is_dark = LAYER == RELIEF_LAYER || LAYER == WIND_LAYER || LAYER == CURRENTS_LAYER;
    return inked(ink, vec3f(f32(is_dark)), GRATICULE_OPACITY * max(parallels, meridians));
}

fn with_drape(ink: vec4f, up: vec3f) -> vec4f {
    let at = vec2f(dot(up, view.drape_east), -dot(up, view.drape_north));
    let reach = 2.0 * max(abs(at.x), abs(at.y));
    let near = textureSampleLevel(drape, smooth_sampler, at / view.near_drape_radii + 0.5, 0, 0.0);
    let far = textureSampleLevel(drape, smooth_sampler, at / view.far_drape_radii + 0.5, 1, 0.0);
    let beyond = far * inverse_lerp(DRAPE_EDGE, reach / view.far_drape_radii);
    let is_facing = dot(up, cross(view.drape_east, view.drape_north)) > 0.0;
    let nearness = inverse_lerp(DRAPE_EDGE, reach / view.near_drape_radii);
    let lines = mix(beyond, near, nearness) * f32(is_facing);
    return lines + ink * (1.0 - lines.a);
}

// A tint for the level, with each face's 16 × 16 panels in black and each tile's edge in white.
fn with_debug(ink: vec4f, pixel: Pixel, level: f32, in_tile: vec2f) -> vec4f {
    let streamed = select(REGIONAL_TINT, LOCAL_TINT, level > view.regional_level);
    let tint = select(streamed, SIMPLE_TINT, level <= view.simple_level);
    let cells = vec4f(pixel.spot.chart * 16.0, in_tile / 256.0);
    let lines = saturate(1.2 - abs(cells - round(cells)) / (fwidth(cells) + 1e-9));
    let tinted = inked(ink, tint * (1.0 - 0.25 * (level % 2.0)), 0.55);
    let panelled = inked(tinted, vec3f(0.0), 0.6 * max(lines.x, lines.y));
    return inked(panelled, vec3f(1.0), 0.7 * max(lines.z, lines.w));
}

fn ink_on(in: GroundVertex, pixel: Pixel) -> vec4f {
    var ink = vec4f(0.0);
    if LAYER != RELIEF_LAYER {
        ink = inked(ink, layer_colour(pixel), select(1.0, view.layer_opacity, SHOWS_RELIEF));
    }
    if CONTOURS {
        ink = with_contours(ink, pixel);
    }
    if RIVER_LINES {
        ink = with_rivers(ink, pixel);
    }
    if GRATICULE {
        ink = with_graticule(ink, pixel);
    }
    if DRAPE {
        ink = with_drape(ink, pixel.up);
    }
    if DEBUG {
        ink = with_debug(ink, pixel, in.fine_id.z, in.samples.xy);
    }
    return ink;
}

@fragment
fn overlay_ink(in: GroundVertex) -> @location(0) vec4f {
    return ink_on(in, read_pixel(in));
}
