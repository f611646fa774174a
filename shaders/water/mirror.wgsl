// What water mirrors, found by marching the reflected ray through the picture's own depth. Where it
// leaves the picture, the mirror shows clear sky.

#import terrella::common::maths::{lerp_range, ramp, safe_normalize, safe_sqrt}
#import terrella::common::noise::jitter
#import terrella::common::view::{to_picture, up_and_height, view}
#import terrella::sky::atmosphere::{scatter, sunset_band, top_of_air}
#import terrella::terrain::pixel::{pixel_size_m, tilted}
#import terrella::water::water::wave_slope

// Those of the whole picture, even while a piece of it is drawn.
@group(2) @binding(2) var mirrored_depth: DepthTexture;
@group(2) @binding(3) var mirrored_light: texture_2d<f32>;

const MIRROR_STEPS = 28;
const MIRROR_HALVINGS = 5;
// The first step, as a share of the water's distance, and each one over the last.
const MIRROR_FIRST_STEP = 0.004;
const MIRROR_GROWTH = 1.38;
// The slope of the waves that break the image up.
const MIRROR_WAVES = 0.0011;
// The image fades over this share of the picture, at its edges.
const MIRROR_EDGE = 0.06;

fn pixel_of(position: vec3f) -> vec2i {
    let size = vec2f(textureDimensions(mirrored_light));
    return vec2i(clamp(to_picture(position) * size, vec2f(0.0), size - 1.0));
}

// A position's distance ahead, over that of the ground in its pixel.
fn depth_behind_m(position: vec3f) -> f32 {
    let depth = textureLoad(mirrored_depth, pixel_of(position), 0);
    return depth * dot(position, view.forward) / NEAR_M;
}

// Where a ray goes behind the ground, or somewhere far off in the sky.
fn mirrored_position(start: vec3f, ray: vec3f, first_m: f32) -> vec3f {
    var span_m = vec2f(0.0, first_m);
    for (var step = 0; step < MIRROR_STEPS && first_m > 0.0; step++) {
        let behind = depth_behind_m(start + ray * span_m.y);
        // What is far nearer only hides the ray, and is not met by it.
        if behind > 1.0 && behind < MIRROR_GROWTH + 0.1 {
            break;
        }
        span_m = span_m.y * vec2f(1.0, MIRROR_GROWTH);
    }
    for (var halving = 0; halving < MIRROR_HALVINGS && first_m > 0.0; halving++) {
        let middle_m = lerp_range(span_m, 0.5);
        let is_behind = depth_behind_m(start + ray * middle_m) > 1.0;
        span_m = select(vec2f(middle_m, span_m.y), vec2f(span_m.x, middle_m), is_behind);
    }
    return start + ray * span_m.y;
}

// The light that a mirror of this share adds at a position.
fn mirror_image(position: vec3f, share: f32, pixel: vec2f) -> vec3f {
    if share <= 0.0 {
        return vec3f(0.0);
    }
    let up = up_and_height(position).xyz;
    let waves = wave_slope(position, up, pixel_size_m(position, up));
    let bounced = reflect(safe_normalize(position), tilted(up, MIRROR_WAVES * waves));
    let ray = safe_normalize(bounced + up * max(0.01 - dot(bounced, up), 0.0));
    let first_m = MIRROR_FIRST_STEP * length(position) * (1.0 + 0.3 * jitter(pixel));
    let seen = mirrored_position(position, ray, first_m * f32(share > 0.0));

    let inside = 0.5 - abs(to_picture(seen) - 0.5);
    let is_hidden = depth_behind_m(seen) > MIRROR_GROWTH + 0.1;
    let trust = ramp(0.0, MIRROR_EDGE, min(8.0 * inside.x + 0.03, inside.y)) * f32(!is_hidden);
    let air = scatter(up, ray, vec2f(0.0, to_space(up, ray)), GROUND_SEGMENTS, 1.0);
    let sky = air.glow + sunset_band(up, ray, air.transmittance);
    // The sun has its own glint.
    let image = min(textureLoad(mirrored_light, pixel_of(seen), 0).rgb, sky + 1.0);
    return share * mix(sky, image, trust);
}

fn to_space(up: vec3f, ray: vec3f) -> f32 {
    let ahead = dot(up, ray);
    return safe_sqrt(ahead * ahead + top_of_air() * top_of_air() - 1.0) - ahead;
}
