// Signs and letters, over the finished picture at the window's own pixels. This file stands
// alone, after the alias `DepthTexture` and the constants of `render/labels.rs`.

@group(0) @binding(0) var sprites: texture_2d<f32>;
@group(1) @binding(0) var ground_depth: DepthTexture;

// Ground must be this much nearer than a pin to hide it, since the mesh only approximates the
// height that the pin stands at.
const HIDING_SHARE = 0.95;

// Mirrors `Instance` in `src/globe/render/labels.rs`.
struct Stamp {
    // In clip space: the top left, and from there the top side and the left.
    @location(0) corner: vec2f,
    @location(1) sides: vec4f,
    // The top left and the bottom right in the sheet of sprites.
    @location(2) texels: vec4f,
    // The pixel of the depth that is just above the pin, and the pin's distance.
    @location(3) pin: vec3f,
    @location(4) colour: vec4f,
    // 0 for the halo, which is the sprite's alpha, and 1 for the ink, which is its red.
    @location(5) is_ink: f32,
}

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) texel: vec2f,
    @location(1) @interpolate(flat) colour: vec4f,
    @location(2) @interpolate(flat) is_ink: f32,
}

@vertex
fn corner(@builtin(vertex_index) index: u32, stamp: Stamp) -> Corner {
    let depth = textureLoad(ground_depth, vec2i(stamp.pin.xy), 0);
    let is_hidden = depth * stamp.pin.z * HIDING_SHARE > NEAR_M;
    let at = select(vec2f(vec2u(index & 1u, index >> 1u)), vec2f(0.0), is_hidden);
    let clip = stamp.corner + stamp.sides.xy * at.x + stamp.sides.zw * at.y;
    let texel = mix(stamp.texels.xy, stamp.texels.zw, at);
    return Corner(vec4f(clip, 0.0, 1.0), texel, stamp.colour, stamp.is_ink);
}

fn along_row(low: vec2i, share: f32) -> vec4f {
    return mix(textureLoad(sprites, low, 0), textureLoad(sprites, low + vec2i(1, 0), 0), share);
}

fn bilinear(position: vec2f) -> vec4f {
    let low = vec2i(max(position - 0.5, vec2f(0.0)));
    let share = fract(position - 0.5);
    return mix(along_row(low, share.x), along_row(low + vec2i(0, 1), share.x), share.y);
}

@fragment
fn paint(in: Corner) -> @location(0) vec4f {
    let sprite = bilinear(in.texel);
    let cover = mix(sprite.a, sprite.r, in.is_ink) * in.colour.a;
    if !WRITES_LIGHT {
        return vec4f(in.colour.rgb, 1.0) * cover;
    }
    // Pale ink on a dark halo then blends as it would in sRGB, whose curve is nearly a square.
    let light = mix(cover * (2.0 - cover), cover * cover, in.is_ink);
    return vec4f(in.colour.rgb * in.colour.rgb, 1.0) * light;
}
