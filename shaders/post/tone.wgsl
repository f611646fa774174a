// From light to the picture: exposure, a film's curve, and sRGB.

#import terrella::common::depth::ground_at_pixel
#import terrella::common::maths::{inverse_lerp, safe_sqrt3}
#import terrella::common::noise::jitter
#import terrella::common::view::{altitude_radii, ScreenVertex, view}
#import terrella::water::mirror::mirror_image

@group(2) @binding(1) var scene_light: texture_2d<f32>;

const FILM_SPEED = 1.3;
// The toe deepens shadows: light is scaled by (light + x) / (light + y).
const FILM_TOE = vec2f(0.012, 0.028);
const FILM_SHOULDER = 0.45;
// From orbit, the lands of morning and evening are brought up, as the eye would have them.
const EVENING_LIFT = 1.1;
const EVENING_SUN_COSINE = vec2f(0.6, 0.0);
const EVENING_ALTITUDE_RADII = vec2f(0.05, 0.6);

fn evening_lift(up: vec3f) -> f32 {
    let low_sun = inverse_lerp(EVENING_SUN_COSINE, dot(up, view.sun));
    let evening = low_sun * inverse_lerp(EVENING_ALTITUDE_RADII, altitude_radii());
    return 1.0 + EVENING_LIFT * evening * evening;
}

// A fit to the sRGB curve that needs no `pow`.
fn linear_to_srgb(linear: vec3f) -> vec3f {
    let rooted = safe_sqrt3(linear);
    return max(rooted * (1.19 - 0.16 * rooted) - 0.034, rooted * 0.3);
}

// Rolls highlights off as film does.
fn tone_map(light: vec3f) -> vec3f {
    let linear = max(light * view.exposure, vec3f(0.0));
    let exposed = FILM_SPEED * linear * (linear + FILM_TOE.x) / (linear + FILM_TOE.y);
    let squared = exposed * exposed;
    return linear_to_srgb(exposed
        / safe_sqrt3(safe_sqrt3(1.0 + squared * (FILM_SHOULDER + squared))));
}

// Roughly the light that develops to a colour.
fn inverse_tone_map(colour: vec3f) -> vec3f {
    return colour * (colour + 0.06) / (FILM_SPEED * view.exposure);
}

// Half a level of noise, against bands in the sky and the sea. Black stays black.
fn dithered(colour: vec3f, pixel: vec2f) -> vec3f {
    return colour + (jitter(pixel) - 0.5) / 255.0 * f32(colour.b > 0.01);
}

@fragment
fn tone_fragment(in: ScreenVertex) -> @location(0) vec4f {
    let light = textureLoad(scene_light, vec2i(in.clip.xy), 0);
    let ground = ground_at_pixel(vec2i(in.clip.xy));
    let position = in.ray * min(ground.ahead_m, view.radius_m);
    let image = mirror_image(position, light.a - 1.0, in.clip.xy);
    return vec4f(dithered(tone_map(light.rgb + image), in.clip.xy), ground.share);
}
