// What lies behind the ground: the stars and the sun, and the air before them. The sky's mesh
// covers only the air, so from orbit it is a thin ring.

struct SkyVertex {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
    @location(1) glow: vec3f,
    @location(2) transmittance: vec3f,
}

fn sideways(axis: vec3f) -> mat2x3f {
    let first = normalize(cross(axis, select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), abs(axis.z) > 0.9)));
    return mat2x3f(first, cross(axis, first));
}

// Each instance is a strip around the zenith. The first lies below the horizon, for the ground to
// cover, and the rest widen as they rise.
@vertex
fn sky_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) strip: u32) -> SkyVertex {
    let eye = 1.0 + view.altitude_m / view.radius_m;
    let top = 1.0 + AIR_TOP * scale_height();
    let horizon = asin(min(1.0 / eye, 1.0));
    let highest = select(asin(min(top / eye, 1.0)), PI, eye < top);
    let ring = f32(strip + (index & 1u));
    let rise = (ring - 1.0) / (SKY_STRIPS - 1.0);
    let from_nadir = select(mix(horizon, highest, rise * rise * mix(1.0, rise, f32(eye < top))), 0.95 * horizon, ring == 0.0);
    let around = f32((index >> 1u) % u32(SKY_SECTORS)) * (2.0 * PI / SKY_SECTORS);
    let level = sideways(view.zenith) * vec2f(cos(around), sin(around));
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
    let ray = normalize(in.ray);
    var air = Air(in.glow, in.transmittance);
    if PER_PIXEL {
        air = air_toward(ray);
    }
    var light = air.glow;
    if CLOUDS && PER_PIXEL {
        let cloud = cloud_overhead(ray);
        light = mix(light, cloud.rgb, cloud.a);
    }
    // The eye loses the stars long before the air hides them.
    let colour = develop(light);
    return vec4f(colour + dither(in.clip.xy) * f32(colour.b > 0.01), saturate(6.0 * (colour.r + colour.b)));
}

struct StarVertex {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) colour: vec3f,
}

fn billboard(direction: vec3f, corner: u32, half_angle: f32, colour: vec3f) -> StarVertex {
    let offset = vec2f(vec2u(corner & 1u, corner >> 1u)) * 2.0 - 1.0;
    return StarVertex(direction_to_clip(direction + sideways(direction) * offset * half_angle), offset, colour);
}

@vertex
fn star_vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) star: u32) -> StarVertex {
    let bits = vec2u(hash(view.seed + 2u * star), hash(view.seed + 2u * star + 1u));
    let random = signed_bytes(hash(bits.x ^ bits.y));
    let unit = vec2f(bits) / 4294967296.0;
    // Half of them crowd into the band of a galaxy.
    let across = (2.0 * unit.x - 1.0) * select(1.0, 0.35 * abs(random.x), (star & 1u) == 1u);
    let pole = vec3f(0.48, 0.64, 0.6);
    let direction = pole * across + sideways(pole) * vec2f(cos(2.0 * PI * unit.y), sin(2.0 * PI * unit.y)) * sqrt(1.0 - across * across);
    let brightness = 2.6 * pow(f32(star) + 12.0, -0.33);
    let colour = brightness * (1.0 + 0.16 * random.y * vec3f(1.0, 0.0, -1.3));
    return billboard(direction, corner, view.pixel_angle * max(view.pixels_per_point, 1.0) * (1.2 + brightness), colour);
}

@fragment
fn star_fragment(in: StarVertex) -> @location(0) vec4f {
    let near = saturate(1.0 - dot(in.offset, in.offset));
    return vec4f(in.colour * near * near, 0.0);
}

const SUN_GLARE_ANGLE = 0.16;
const SUN_ANGLE = 0.0055;

@vertex
fn sun_vertex(@builtin(vertex_index) corner: u32) -> StarVertex {
    return billboard(view.sun, corner, SUN_GLARE_ANGLE, air_toward(view.sun).transmittance);
}

@fragment
fn sun_fragment(in: StarVertex) -> @location(0) vec4f {
    let angle = length(in.offset) * SUN_GLARE_ANGLE;
    let disc = 60.0 * ease(1.15, 0.85, angle / SUN_ANGLE);
    let fading = saturate(1.0 - angle / SUN_GLARE_ANGLE);
    let glare = fading * fading * 2.0 / (1.0 + pow(angle / SUN_ANGLE, 1.5) * 0.6);
    return vec4f(1.0 - exp(-in.colour * vec3f(1.0, 0.96, 0.88) * (disc + glare)), 0.0);
}
