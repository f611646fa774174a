// Lines over any layer: rivers, contours, the graticule, and the debug view's panels.

// Lines at whole values of a quantity, which fade out where they would crowd.
fn isolines(value: f32, per_pixel: f32, half_width: f32) -> f32 {
    let distance_px = abs(value - round(value)) / max(per_pixel, 1e-7);
    return line_coverage(distance_px, half_width * view.pixels_per_point) * ramp(0.45, 0.15, per_pixel * view.pixels_per_point);
}

fn change_per_pixel(value: f32) -> f32 {
    return length(vec2f(dpdx(value), dpdy(value)));
}

fn with_rivers(colour: vec3f, pixel: Pixel) -> vec3f {
    var ink = select(RIVER_INK, vec3f(0.25, 0.62, 0.95), LAYER == RELIEF_LAYER);
    if LAYER == RIVERS_LAYER {
        ink = ramp_colour(pixel.ground.discharge_m3s);
    }
    let wide = pixel.wet * f32(pixel.ground.water == RIVER);
    // A line runs on through water no wider than itself, and ends in anything wider.
    let open_water = pixel.wet * ramp(1.5, 3.0, pixel.shore_px / view.pixels_per_point);
    return mix(colour, ink, max(wide, pixel.ground.map_river * (1.0 - open_water)));
}

fn with_contours(colour: vec3f, pixel: Pixel) -> vec3f {
    let steps = (pixel.ground.height_m - max(pixel.ground.depth_m, 0.0)) / view.contour_step_m;
    let per_pixel = change_per_pixel(steps);
    let lines = max(0.6 * isolines(steps, per_pixel, 0.4), isolines(steps / 5.0, per_pixel / 5.0, 0.6));
    let ink = mix(vec3f(0.24, 0.14, 0.06), vec3f(0.6, 0.78, 0.92), pixel.wet);
    return mix(colour, ink, lines * mix(0.75, 0.4, pixel.wet) * f32(abs(steps) > 0.5));
}

fn with_graticule(colour: vec3f, pixel: Pixel) -> vec3f {
    let up = pixel.up;
    let from_axis = max(length(up.xy), 1e-6);
    let per_radian = 180.0 / PI / view.graticule_step_deg;
    let east = vec3f(-up.y, up.x, 0.0) / from_axis;
    let steps = mat2x3f(dpdx(pixel.position), dpdy(pixel.position)) * (per_radian / view.radius_m);
    let parallels = isolines(atan2(up.z, from_axis) * per_radian, length(cross(up, east) * steps), 0.5);
    let meridians = isolines(atan2(up.y, up.x) * per_radian, length(east * steps) / from_axis, 0.5);
    let is_dark = LAYER == RELIEF_LAYER || LAYER == WIND_LAYER || LAYER == CURRENTS_LAYER;
    return mix(colour, vec3f(f32(is_dark)), 0.35 * max(parallels, meridians));
}

// Blue for the simple world, green for regional maps and orange for local tiles, with each face's
// 16 × 16 panels in black and each tile's edge in white.
fn with_debug(colour: vec3f, pixel: Pixel, level: f32, in_tile: vec2f) -> vec3f {
    let streamed = select(vec3f(0.2, 0.85, 0.3), vec3f(1.0, 0.55, 0.1), level > view.regional_level);
    let tint = select(streamed, vec3f(0.25, 0.45, 1.0), level <= view.simple_level) * (1.0 - 0.25 * (level % 2.0));
    let cells = vec4f(pixel.spot.chart * 16.0, in_tile / 256.0);
    let lines = saturate(1.2 - abs(cells - round(cells)) / (fwidth(cells) + 1e-9));
    let panelled = mix(colour, tint, 0.55) * (1.0 - 0.6 * max(lines.x, lines.y));
    return mix(panelled, vec3f(1.0), 0.7 * max(lines.z, lines.w));
}
