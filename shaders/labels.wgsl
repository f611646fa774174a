// Markers and their names, over the finished picture at the window's own pixels. This file stands
// alone, after the alias `DepthTexture` and the constants of `render/labels.rs`.

@group(0) @binding(0) var sprites: texture_2d<f32>;
@group(1) @binding(0) var ground_depth: DepthTexture;

// Ground must be this much nearer than a pin to hide it, since the mesh only approximates the
// height that the pin stands at.
const HIDING_SHARE = 0.95;

// Mirrors `Instance` in `src/viewer/render/labels.rs`.
struct Stamp {
    // The top left and the bottom right, in clip space and in the sheet of sprites.
    @location(0) corners: vec4f,
    @location(1) texels: vec4f,
    // The pixel of the depth that is just above the pin, and the pin's distance.
    @location(2) pin: vec3f,
    @location(3) tint: vec3f,
}

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) texel: vec2f,
    @location(1) @interpolate(flat) tint: vec3f,
}

@vertex
fn corner(@builtin(vertex_index) index: u32, stamp: Stamp) -> Corner {
    let depth = textureLoad(ground_depth, vec2i(stamp.pin.xy), 0);
    let is_hidden = depth * stamp.pin.z * HIDING_SHARE > NEAR_M;
    let at = select(vec2f(vec2u(index & 1u, index >> 1u)), vec2f(0.0), is_hidden);
    let clip = mix(stamp.corners.xy, stamp.corners.zw, at);
    return Corner(vec4f(clip, 0.0, 1.0), mix(stamp.texels.xy, stamp.texels.zw, at), stamp.tint);
}

@fragment
fn paint(in: Corner) -> @location(0) vec4f {
    let sprite = textureLoad(sprites, vec2i(in.texel), 0);
    let encoded = sprite.rgb * in.tint;
    // Squaring is near enough to sRGB's curve for the edges of letters.
    return vec4f(select(encoded, encoded * encoded, WRITES_LIGHT), sprite.a);
}
