// Shaping functions, and guards for every built-in that is undefined somewhere. A GPU rounds as it
// likes, so a value that cannot be negative on paper may be, and one NaN is a white speck. No other
// file calls those built-ins; a test sees to it.

const PI = 3.14159265;
const TINY = 1e-20;

fn root(value: f32) -> f32 {
    return sqrt(max(value, 0.0));
}

fn roots(values: vec3f) -> vec3f {
    return sqrt(max(values, vec3f(0.0)));
}

fn inverse_root(value: f32) -> f32 {
    return inverseSqrt(max(value, TINY));
}

// The logarithm to base 2.
fn octaves(value: f32) -> f32 {
    return log2(max(value, TINY));
}

fn power(base: f32, exponent: f32) -> f32 {
    return pow(max(base, TINY), exponent);
}

// Zero stays zero.
fn unit(vector: vec3f) -> vec3f {
    return vector * inverse_root(dot(vector, vector));
}

fn arcsine(value: f32) -> f32 {
    return asin(clamp(value, -1.0, 1.0));
}

fn angle_of(x: f32, y: f32) -> f32 {
    return atan2(y, select(x, TINY, x == 0.0));
}

// The part of a vector that lies along the ground.
fn tangent(vector: vec3f, up: vec3f) -> vec3f {
    return vector - up * dot(vector, up);
}

// Two directions across an axis.
fn sideways(axis: vec3f) -> mat2x3f {
    let other = select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), abs(axis.z) > 0.9);
    let first = unit(cross(axis, other));
    return mat2x3f(first, cross(axis, first));
}

fn turned(angle: f32) -> vec2f {
    return vec2f(cos(angle), sin(angle));
}

// From 0 at `zero_at` to 1 at `one_at`. The ends may be in either order, but must differ.
fn ramp(zero_at: f32, one_at: f32, value: f32) -> f32 {
    return saturate((value - zero_at) / (one_at - zero_at));
}

fn ease(zero_at: f32, one_at: f32, value: f32) -> f32 {
    let t = ramp(zero_at, one_at, value);
    return t * t * (3.0 - 2.0 * t);
}

// `ease` and `ramp` between a named pair of ends.
fn across(ends: vec2f, value: f32) -> f32 {
    return ease(ends.x, ends.y, value);
}

fn along(ends: vec2f, value: f32) -> f32 {
    return ramp(ends.x, ends.y, value);
}

fn between(ends: vec2f, share: f32) -> f32 {
    return mix(ends.x, ends.y, share);
}

// Follows a small value, and levels off at 1 / √firmness.
fn soft_limit(value: f32, firmness: f32) -> f32 {
    return value * inverse_root(1.0 + firmness * value * value);
}

// The share of a pixel that a line covers; all in pixels.
fn line_coverage(distance: f32, half_width: f32) -> f32 {
    return min(max(half_width + 0.5 - distance, 0.0), saturate(2.0 * half_width));
}

fn change_per_pixel(value: f32) -> f32 {
    return length(vec2f(dpdx(value), dpdy(value)));
}

// The share of the pixel where a smooth value is positive.
fn past_zero(value: f32) -> f32 {
    return saturate(0.5 + value / (change_per_pixel(value) + 1e-9));
}
