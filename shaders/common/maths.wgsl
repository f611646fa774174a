// Shaping functions, and guards for every built-in that is undefined somewhere. A GPU rounds as it
// likes, so a value that cannot be negative on paper may be, and one NaN is a white speck. No other
// file calls those built-ins; a test sees to it.

const PI = 3.14159265;
const TINY = 1e-20;

fn safe_sqrt(value: f32) -> f32 {
    return sqrt(max(value, 0.0));
}

fn safe_sqrt3(values: vec3f) -> vec3f {
    return sqrt(max(values, vec3f(0.0)));
}

fn safe_inverse_sqrt(value: f32) -> f32 {
    return inverseSqrt(max(value, TINY));
}

// The logarithm to base 2.
fn safe_log2(value: f32) -> f32 {
    return log2(max(value, TINY));
}

fn safe_pow(base: f32, exponent: f32) -> f32 {
    return pow(max(base, TINY), exponent);
}

// Zero stays zero.
fn safe_normalize(vector: vec3f) -> vec3f {
    return vector * safe_inverse_sqrt(dot(vector, vector));
}

fn safe_asin(value: f32) -> f32 {
    return asin(clamp(value, -1.0, 1.0));
}

fn safe_atan2(x: f32, y: f32) -> f32 {
    return atan2(y, select(x, TINY, x == 0.0));
}

// The part of a vector that lies along the ground.
fn along_ground(vector: vec3f, up: vec3f) -> vec3f {
    return vector - up * dot(vector, up);
}

// Two directions across an axis.
fn orthonormal_basis(axis: vec3f) -> mat2x3f {
    let other = select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), abs(axis.z) > 0.9);
    let first = safe_normalize(cross(axis, other));
    return mat2x3f(first, cross(axis, first));
}

fn unit_vector_at(angle: f32) -> vec2f {
    return vec2f(cos(angle), sin(angle));
}

// From 0 at `zero_at` to 1 at `one_at`. The ends may be in either order, but must differ.
fn ramp(zero_at: f32, one_at: f32, value: f32) -> f32 {
    // Most ends are constant, and then no division is left to do.
    return saturate((value - zero_at) * (1.0 / (one_at - zero_at)));
}

fn safe_smoothstep(zero_at: f32, one_at: f32, value: f32) -> f32 {
    let t = ramp(zero_at, one_at, value);
    return t * t * (3.0 - 2.0 * t);
}

// `safe_smoothstep` and `ramp` between a named pair of ends.
fn smoothstep_range(ends: vec2f, value: f32) -> f32 {
    return safe_smoothstep(ends.x, ends.y, value);
}

fn inverse_lerp(ends: vec2f, value: f32) -> f32 {
    return ramp(ends.x, ends.y, value);
}

fn lerp_range(ends: vec2f, share: f32) -> f32 {
    return mix(ends.x, ends.y, share);
}

// Between the corners of a square, given row by row.
fn bilinear(corners: vec4f, share: vec2f) -> f32 {
    return lerp_range(mix(corners.xz, corners.yw, share.x), share.y);
}

// Follows a small value, and levels off at 1 / √firmness.
fn soft_limit(value: f32, firmness: f32) -> f32 {
    return value * safe_inverse_sqrt(1.0 + firmness * value * value);
}

// The share of a pixel that a line covers; all in pixels.
fn line_coverage(distance: f32, half_width: f32) -> f32 {
    return min(max(half_width + 0.5 - distance, 0.0), saturate(2.0 * half_width));
}

fn screen_gradient(value: f32) -> f32 {
    return length(vec2f(dpdx(value), dpdy(value)));
}

// The share of the pixel where a smooth value is positive.
fn antialiased_step(value: f32) -> f32 {
    return saturate(0.5 + value / (screen_gradient(value) + 1e-9));
}

// A level turn, given where its first axis points.
fn axes_of(first: vec2f) -> mat2x2f {
    return mat2x2f(first, vec2f(-first.y, first.x));
}
