// Scales the finished picture to its target. This file stands alone.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) at: vec2f,
}

@vertex
fn corner(@builtin(vertex_index) index: u32) -> Corner {
    let at = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0;
    return Corner(vec4f(2.0 * at.x - 1.0, 1.0 - 2.0 * at.y, 0.0, 1.0), at);
}

@fragment
fn copy(in: Corner) -> @location(0) vec4f {
    return textureSampleLevel(picture, smooth_sampler, in.at, 0.0);
}

fn light_at(at: vec2f) -> vec4f {
    let encoded = textureSampleLevel(picture, smooth_sampler, at, 0.0).rgb;
    let curved = pow((encoded + 0.055) / 1.055, vec3f(2.4));
    return vec4f(select(curved, encoded / 12.92, encoded < vec3f(0.04045)), 1.0);
}

// For a target that encodes sRGB itself.
@fragment
fn copy_as_light(in: Corner) -> @location(0) vec4f {
    return light_at(in.at);
}
