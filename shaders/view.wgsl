// What every pass shares. The files in this folder are joined into one module, after constants
// that `src/viewer/gpu/source.rs` writes: the layer, the quality, and values defined in Rust.
//
// Positions are in metres from the eye, along the planet's axes. Light is in units of a white
// surface that faces the sun above the air.

const PI = 3.14159265;

// Mirrors `Uniforms` in `src/viewer/gpu/frame.rs`.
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
    graticule_step_deg: f32, regional_level: f32, simple_level: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var smooth_sampler: sampler;

// Depth is reversed, and reaches to infinity.
const NEAR_M = 2.0;

fn to_clip(position: vec3f) -> vec4f {
    return vec4f(dot(position, view.right), dot(position, view.up), NEAR_M, dot(position, view.forward));
}

fn direction_to_clip(direction: vec3f) -> vec4f {
    return to_clip(direction * 1e12) * 1e-12;
}

// The part of a vector that lies along the ground.
fn tangent(vector: vec3f, up: vec3f) -> vec3f {
    return vector - up * dot(vector, up);
}

// From 0 at `zero_at` to 1 at `one_at`. The ends may be in either order.
fn ramp(zero_at: f32, one_at: f32, value: f32) -> f32 {
    return saturate((value - zero_at) / (one_at - zero_at));
}

fn ease(zero_at: f32, one_at: f32, value: f32) -> f32 {
    let t = ramp(zero_at, one_at, value);
    return t * t * (3.0 - 2.0 * t);
}

// The share of a pixel that a line covers; all in pixels.
fn line_coverage(distance: f32, half_width: f32) -> f32 {
    return clamp(half_width + 0.5 - distance, 0.0, min(2.0 * half_width, 1.0));
}

// Light to sRGB, rolling highlights off as film does.
fn develop(light: vec3f) -> vec3f {
    let linear = max(light * view.exposure, vec3f(0.0));
    let exposed = 1.3 * linear * (linear + 0.012) / (linear + 0.028);
    let squared = exposed * exposed;
    let rolled = exposed * inverseSqrt(sqrt(1.0 + squared * (0.45 + squared)));
    let root = sqrt(rolled);
    return max(root * (1.19 - 0.16 * root) - 0.034, root * 0.3);
}

// Half a level of noise, against bands in the sky and the sea.
fn dither(pixel: vec2f) -> f32 {
    return (fract(52.9829 * fract(dot(pixel, vec2f(0.067111, 0.005837)))) - 0.5) / 255.0;
}
