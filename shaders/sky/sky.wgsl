// What lies behind the ground: the stars and the sun, and the air before them. The sky's mesh
// covers only the air, so from orbit it is a thin ring.

#import terrella::common::maths::{
    orthonormal_basis, safe_asin, safe_normalize, safe_pow, safe_smoothstep, safe_sqrt, PI
}
#import terrella::common::noise::{hash, signed_bytes}
#import terrella::common::view::{altitude_radii, direction_to_clip, view}
#import terrella::post::tone::{dithered, inverse_tone_map, tone_map}
#import terrella::sky::atmosphere::{Air, air_toward, top_of_air}

// The eye loses the stars long before the air hides them.
const STAR_DAZZLE = 6.0;
const GALACTIC_POLE = vec3f(0.48, 0.64, 0.6);
const GALAXY_THICKNESS = 0.35;
// A star's brightness falls with its rank, as a power law.
const STAR_BRIGHTNESS = 2.6;
const STAR_FALLOFF = -0.33;
const STAR_TINT = vec3f(0.16, 0.0, -0.21);
// Radians.
const SUN_ANGLE = 0.0055;
const SUN_GLARE_ANGLE = 0.16;
const SUN_DISC = 60.0;
const SUN_GLARE = 2.0;
const SUN_TINT = vec3f(1.0, 0.96, 0.88);

struct SkyVertex {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
    @location(1) glow: vec3f,
    @location(2) transmittance: vec3f,
}

// A ring's angle from the nadir. The first lies below the horizon, for the ground to cover, and the
// rest spread as they rise.
fn ring_angle(ring: f32, horizon: f32) -> f32 {
    let top = top_of_air() / (1.0 + altitude_radii());
    let is_within = top > 1.0;
    let highest = select(safe_asin(top), PI, is_within);
    let rise = (ring - 1.0) / (SKY_STRIPS - 1.0);
    let share = rise * rise * select(1.0, rise, is_within);
    return select(mix(horizon, highest, share), 0.95 * horizon, ring == 0.0);
}

// Each instance is a strip around the zenith.
@vertex
fn sky_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) strip: u32) -> SkyVertex {
    let horizon = safe_asin(1.0 / (1.0 + altitude_radii()));
    let from_nadir = ring_angle(f32(strip + (index & 1u)), horizon);
    let around = f32((index >> 1u) % u32(SKY_SECTORS)) * (2.0 * PI / SKY_SECTORS);
    let level = orthonormal_basis(view.zenith) * vec2f(cos(around), sin(around));
    let ray = level * sin(from_nadir) - view.zenith * cos(from_nadir);
    var air: Air;
    if !PER_PIXEL {
        let above = max(from_nadir, horizon);
        air = air_toward(level * sin(above) - view.zenith * cos(above));
    }
    return SkyVertex(direction_to_clip(ray), ray, air.glow, air.transmittance);
}

@fragment
fn sky_fragment(in: SkyVertex) -> @location(0) vec4f {
    var light = in.glow;
    if PER_PIXEL {
        light = air_toward(safe_normalize(in.ray)).glow;
    }
    let colour = tone_map(light);
    let dazzle = saturate(STAR_DAZZLE * (colour.r + colour.b));
    return vec4f(select(light, dithered(colour, in.clip.xy), FUSED), dazzle);
}

struct StarVertex {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) colour: vec3f,
}

fn billboard(direction: vec3f, corner: u32, half_angle: f32, colour: vec3f) -> StarVertex {
    let offset = vec2f(vec2u(corner & 1u, corner >> 1u)) * 2.0 - 1.0;
    let clip = direction_to_clip(direction + orthonormal_basis(direction) * offset * half_angle);
    return StarVertex(clip, offset, colour);
}

@vertex
fn star_vertex(
    @builtin(vertex_index) corner: u32,
    @builtin(instance_index) star: u32,
) -> StarVertex {
    let bits = vec2u(hash(view.seed + 2u * star), hash(view.seed + 2u * star + 1u));
    let random = signed_bytes(hash(bits.x ^ bits.y));
    let draws = vec2f(bits) / 4294967296.0;
    // Half of them crowd into the band of a galaxy.
    let spread = select(1.0, GALAXY_THICKNESS * abs(random.x), (star & 1u) == 1u);
    let poleward = (2.0 * draws.x - 1.0) * spread;
    let around = vec2f(cos(2.0 * PI * draws.y), sin(2.0 * PI * draws.y));
    let level = orthonormal_basis(GALACTIC_POLE) * around * safe_sqrt(1.0 - poleward * poleward);
    let brightness = STAR_BRIGHTNESS * safe_pow(f32(star) + 12.0, STAR_FALLOFF);
    let half_angle = view.pixel_angle * view.pixels_per_point * (1.2 + brightness);
    let colour = brightness * (1.0 + random.y * STAR_TINT);
    return billboard(GALACTIC_POLE * poleward + level, corner, half_angle, colour);
}

@fragment
fn star_fragment(in: StarVertex) -> @location(0) vec4f {
    let near = saturate(1.0 - dot(in.offset, in.offset));
    let colour = in.colour * near * near;
    return vec4f(select(inverse_tone_map(colour), colour, FUSED), 0.0);
}

@vertex
fn sun_vertex(@builtin(vertex_index) corner: u32) -> StarVertex {
    let colour = SUN_TINT * air_toward(view.sun).transmittance;
    return billboard(view.sun, corner, SUN_GLARE_ANGLE, colour);
}

@fragment
fn sun_fragment(in: StarVertex) -> @location(0) vec4f {
    let radii = length(in.offset) * SUN_GLARE_ANGLE / SUN_ANGLE;
    let fading = saturate(1.0 - length(in.offset));
    let glare = SUN_GLARE * fading * fading / (1.0 + 0.6 * radii * safe_sqrt(radii));
    let strength = in.colour * (SUN_DISC * safe_smoothstep(1.15, 0.85, radii) + glare);
    // Added to light, faint glare must be weaker still to develop to the same.
    let light = strength * min(0.25 + 1.5 * strength, vec3f(2.0)) / view.exposure;
    return vec4f(select(light, 1.0 - exp(-strength), FUSED), 0.0);
}
