// Puts the picture and its depth under a game's meshes. It is joined to `present.wgsl`.

@group(0) @binding(2) var planet_depth: DepthTexture;
// From the planet's depth to the game's, in x.
@group(0) @binding(3) var<uniform> depth_scale: vec4f;

struct Composited {
    @location(0) light: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn composite(in: Corner) -> Composited {
    let texel = vec2u(in.at * vec2f(textureDimensions(planet_depth)));
    let depth = textureLoad(planet_depth, texel, 0) * depth_scale.x;
    return Composited(light_at(in.at), min(depth, 1.0));
}
