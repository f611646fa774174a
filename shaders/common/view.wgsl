// What every pass shares. Besides what it imports, any shader may use the constants that
// `src/globe/render/constants.rs` writes: the layer, the quality, and values defined in Rust.
//
// Positions are in metres from the eye, along the planet's axes. Light is in units of a white
// surface that faces the sun above the air. A gain is in stops: it is a factor's logarithm.

#import terrella::common::maths::safe_normalize

// Mirrors `Uniforms` in `src/globe/render/frame.rs`.
struct View {
    // Each divided by the tangent of half the field of view.
    right: vec3f, radius_m: f32,
    up: vec3f, exaggeration: f32,
    forward: vec3f, pixel_angle: f32,
    zenith: vec3f, altitude_m: f32,
    sun: vec3f, exposure: f32,
    // Shades data layers, from the top left of the picture.
    map_light: vec3f, layer_opacity: f32,
    // The eye in the noise lattice: whole cells and the rest.
    noise_cell: vec3i, seed: u32,
    noise_fraction: vec3f, clouds: f32,
    // Two months to blend for the relief, and two for the data layer, where 12 is the year.
    months: vec4i,
    month_share: f32, spin: f32, pixels_per_point: f32, river_threshold_m3s: f32,
    // The palette's low and high ends, and its curve.
    axis: vec3f, contour_step_m: f32,
    graticule_step_deg: f32, regional_level: f32, simple_level: f32, air: f32,
    // The axes of the draped lines, and the width of each of their two sheets.
    drape_east: vec3f, near_drape_radii: f32,
    drape_north: vec3f, far_drape_radii: f32,
    // The axes of the townscape, and the width of its first sheet. The eye is so far above ground.
    town_east: vec3f, town_side_m: f32,
    town_north: vec3f, eye_height_m: f32,
    // How far the clouds have blown, and how long water has run.
    wind_m: vec3f, water_s: f32,
    // `effects` falls from 1 to a half while the view moves too slowly.
    eye_in_town_m: vec2f, effects: f32, rawness: f32,
    // 1 if any things have been scattered; and the quads along a patch.
    props_show: f32, mesh_quads: f32,
    // The eye above the townscape's plane, and how far its new buildings have risen.
    eye_over_town_m: f32, town_rise: f32,
    // How many times over the picture holds the piece being drawn, and its middle in clip space.
    piece_scale: vec2f, piece_centre: vec2f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var smooth_sampler: sampler;
@group(0) @binding(13) var exact_sampler: sampler;

fn to_whole_clip(position: vec3f) -> vec4f {
    let ahead_m = dot(position, view.forward);
    return vec4f(dot(position, view.right), dot(position, view.up), NEAR_M, ahead_m);
}

fn to_clip(position: vec3f) -> vec4f {
    let whole = to_whole_clip(position);
    return vec4f((whole.xy - view.piece_centre * whole.w) * view.piece_scale, whole.zw);
}

// Where a position is in the whole picture, from 0 to 1.
fn to_picture(position: vec3f) -> vec2f {
    let clip = to_whole_clip(position);
    return 0.5 + vec2f(0.5, -0.5) * clip.xy / max(clip.w, 1e-6);
}

fn direction_to_clip(direction: vec3f) -> vec4f {
    return to_clip(direction * 1e12) * 1e-12;
}

fn altitude_radii() -> f32 {
    return view.altitude_m / view.radius_m;
}

// The way up at a position, and its height above the sea.
fn up_and_height(position: vec3f) -> vec4f {
    let from_centre = view.zenith * (1.0 + altitude_radii()) + position / view.radius_m;
    return vec4f(safe_normalize(from_centre), (length(from_centre) - 1.0) * view.radius_m);
}

// The corners of a triangle that covers its target.
fn screen_corner(index: u32) -> vec2f {
    return vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
}

struct ScreenVertex {
    @builtin(position) clip: vec4f,
    // The position one metre ahead of the eye.
    @location(0) ray: vec3f,
}

@vertex
fn screen_vertex(@builtin(vertex_index) index: u32) -> ScreenVertex {
    let at = screen_corner(index);
    let right = view.right / dot(view.right, view.right);
    let up = view.up / dot(view.up, view.up);
    let whole = view.piece_centre + at / view.piece_scale;
    return ScreenVertex(vec4f(at, 0.0, 1.0), view.forward + whole.x * right + whole.y * up);
}
