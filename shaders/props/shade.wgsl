// The shade of trees, stones and houses: one shadow map around the ground under the eye. It is
// warped by a logarithm, so that its texels grow with distance as pixels do.

#import terrella::common::maths::{inverse_lerp, orthonormal_basis, safe_log2}
#import terrella::common::view::view

@group(1) @binding(3) var shade_map: texture_depth_2d;
@group(1) @binding(5) var shade_sampler: sampler_comparison;

// The warp sets in this far from the middle, and so much more for each metre of the eye's height.
const SHADE_CORE_M = vec2f(14.0, 0.7);
// Shade fades out between these shares of the trees' reach.
const SHADE_REACH = vec2f(1.0, 0.6);
// Leaves scatter this much of the sun into the shade.
const LEAF_LIGHT = vec3f(0.19, 0.2, 0.12);

// A position as the sun sees it.
struct ShadowCoordinates {
    clip: vec3f,
    texel_m: f32,
}

fn to_sun(position: vec3f) -> ShadowCoordinates {
    let from_middle = position + view.zenith * view.eye_height_m;
    let aside = from_middle * orthonormal_basis(view.sun);
    let aside_m = max(length(aside), 1e-3);
    let core_m = SHADE_CORE_M.x + SHADE_CORE_M.y * view.eye_height_m;
    let warp = safe_log2(1.0 + TREES_REACH_M / core_m);
    let at = aside / aside_m * safe_log2(1.0 + aside_m / core_m) / warp;
    let depth = 0.5 + 0.4 * dot(from_middle, view.sun) / TREES_REACH_M;
    let texel_m = 1.4 * (aside_m + core_m) * warp / SHADE_SIDE;
    return ShadowCoordinates(vec3f(at, depth), texel_m);
}

// The share of the sun that things let through. `slack_m` keeps a thing from shading its own face.
fn prop_shadow(position: vec3f, slack_m: f32, blur: vec2f) -> f32 {
    let seen = to_sun(position);
    let at = 0.5 + vec2f(0.5, -0.5) * seen.clip.xy + blur / SHADE_SIDE;
    let depth = seen.clip.z + 0.4 * (slack_m + seen.texel_m) / TREES_REACH_M;
    let lit = textureSampleCompareLevel(shade_map, shade_sampler, at, depth);
    return mix(1.0, lit,
        view.props_show * inverse_lerp(SHADE_REACH, length(position) / TREES_REACH_M));
}

fn ground_prop_shadow(position: vec3f) -> f32 {
    if !PER_PIXEL {
        return prop_shadow(position, 0.0, vec2f(0.0));
    }
    let blur = vec2f(0.7, 0.3);
    let turned = vec2f(-blur.y, blur.x);
    let one_way = prop_shadow(position, 0.0, blur) + prop_shadow(position, 0.0, -blur);
    let other = prop_shadow(position, 0.0, turned) + prop_shadow(position, 0.0, -turned);
    return 0.25 * (one_way + other);
}
