// Sunlight scattered once by air (Rayleigh) and haze (Mie). Lengths are in planet radii. Each
// segment of a ray is integrated exactly for a density that falls exponentially, so a handful of
// them is enough.

#import terrella::common::maths::{
    inverse_lerp, lerp_range, safe_inverse_sqrt, safe_normalize, safe_pow, safe_sqrt,
    smoothstep_range, PI
}
#import terrella::common::view::{altitude_radii, view}

// Optical depths straight up from sea level.
const AIR_DEPTH = vec3f(0.040, 0.098, 0.215);
const OZONE_DEPTH = vec3f(0.017, 0.017, 0.001);
const HAZE_DEPTH = vec3f(0.026, 0.031, 0.036);
// Haze lies this many times nearer the ground than air does.
const HAZE_LOWNESS = 3.0;
// Haze's phase: a Henyey-Greenstein lobe of this asymmetry and weight, over an even part.
const HAZE_ASYMMETRY = 0.75;
const HAZE_LOBE = 0.036;
const HAZE_EVEN = 0.12;
// In scale heights.
const AIR_TOP = 9.0;
// A longer path stands for the dust that makes a low sun golden.
const DUSTY_PATH = 1.7;
const DUSTY_SUN_COSINE = vec2f(0.45, 0.1);
// Seen from above the air is thinned, as it is in any published photograph: its thickness at a
// grazing angle and from overhead, and the cosines between which it changes.
const AIR_THICKNESS = vec2f(0.85, 0.12);
const AIR_THINNING = vec2f(0.03, 0.5);

const SUN_COLOUR = vec3f(1.03, 1.01, 1.02);
const DAY_SKY = vec3f(0.115, 0.155, 0.235);
const AFTERGLOW = vec3f(0.04, 0.011, -0.008);
// Enough to find the coasts by.
const NIGHT_SKY = vec3f(0.0035, 0.005, 0.009);
// Only this share of it shows in the air, or no star would.
const NIGHT_GLOW = 0.15;
const RESCATTERED_TINT = vec3f(1.0, 1.12, 1.08);
// Cosines of the sun.
const DAWN = vec2f(-0.16, 0.14);
const AFTERGLOW_RISES = vec2f(-0.07, 0.02);
const AFTERGLOW_FADES = vec2f(0.2, 0.02);
const BAND_RISES = vec2f(0.22, 0.02);
const BAND_HALVING = 0.031;
const BAND_ABOVE = vec3f(0.3, 0.19, 0.03);
const BAND_BELOW = vec3f(0.42, 0.08, -0.03);

fn scale_height() -> f32 {
    return min(SCALE_HEIGHT_M / view.radius_m, MOST_SCALE_HEIGHT);
}

fn top_of_air() -> f32 {
    return 1.0 + AIR_TOP * scale_height();
}

// The air toward the sun over that straight up: Chapman's function, for a density of 1.
fn air_mass(sun_cosine: f32, scale: f32) -> f32 {
    let at_horizon = safe_sqrt(0.5 * PI / scale);
    let upward = at_horizon / ((at_horizon - 1.0) * abs(sun_cosine) + 1.0);
    let dip = min(sun_cosine, 0.0);
    let whole_chord = 2.0 * at_horizon * exp(min(0.5 * dip * dip / scale, 12.0));
    return select(upward, whole_chord - upward, sun_cosine < 0.0);
}

fn haze_density(density: f32) -> f32 {
    return density * density * density;
}

// The optical depth to the sun from where air has the given density.
fn depth_to_sun(density: f32, sun_cosine: f32) -> vec3f {
    let overhead = (AIR_DEPTH + OZONE_DEPTH) * density + HAZE_DEPTH * haze_density(density);
    return view.air * air_mass(sun_cosine, scale_height()) * overhead;
}

fn sunlight(height_m: f32, sun_cosine: f32) -> vec3f {
    let density = exp(-max(height_m, 0.0) / (view.radius_m * scale_height()));
    return exp(-depth_to_sun(density, sun_cosine)) * SUN_COLOUR;
}

// The light of the whole sky on level ground.
fn skylight(sun_cosine: f32) -> vec3f {
    let dawn = smoothstep_range(DAWN, sun_cosine);
    let day = dawn * dawn * mix(0.45, 1.0, safe_sqrt(sun_cosine));
    let afterglow = smoothstep_range(AFTERGLOW_RISES, sun_cosine)
        * smoothstep_range(AFTERGLOW_FADES, sun_cosine);
    return (DAY_SKY * day + AFTERGLOW * afterglow) * safe_sqrt(view.air) + NIGHT_SKY;
}

struct Air {
    glow: vec3f,
    transmittance: vec3f,
}

// Of air, and of haze.
fn phases(toward_sun: f32) -> vec2f {
    let lobe = safe_inverse_sqrt(1.0 + HAZE_ASYMMETRY * (HAZE_ASYMMETRY - 2.0 * toward_sun));
    let rayleigh = 3.0 / 16.0 * (1.0 + toward_sun * toward_sun);
    return vec2f(rayleigh, HAZE_LOBE * lobe * lobe * lobe + HAZE_EVEN);
}

// A point of a ray, with its height in scale heights.
struct AirPoint {
    along: f32,
    height: f32,
    density: f32,
}

fn air_point(origin: vec3f, ray: vec3f, distance: f32) -> AirPoint {
    let height = max(length(origin + ray * distance) - 1.0, 0.0) / scale_height();
    return AirPoint(distance, height, exp(-height));
}

// The mean of a density that goes exponentially from one value to another.
fn mean_density(first: f32, last: f32, log_ratio: f32) -> f32 {
    let is_level = abs(log_ratio) < 0.02;
    return select(first - last, first + last, is_level) / select(log_ratio, 2.0, is_level);
}

fn air_segment(start: AirPoint, end: AirPoint, up: vec3f, phase: vec2f, thickness: f32) -> Air {
    let span = view.air * thickness * max(end.along - start.along, 0.0) / scale_height();
    let climb = end.height - start.height;
    let density = mean_density(start.density, end.density, climb);
    let haziness =
        mean_density(haze_density(start.density), haze_density(end.density), HAZE_LOWNESS * climb);
    let molecules = AIR_DEPTH * density * span;
    let haze = HAZE_DEPTH * HAZE_LOWNESS * haziness * span;
    let depth = molecules + haze + 1e-7;

    let sun_cosine = dot(up, view.sun);
    let dust = mix(1.0, DUSTY_PATH, inverse_lerp(DUSTY_SUN_COSINE, sun_cosine));
    let direct = exp(-depth_to_sun(density, sun_cosine) * dust);
    // Light that has been scattered before comes from the whole sky.
    let diffuse = (skylight(sun_cosine) - NIGHT_SKY * (1.0 - NIGHT_GLOW)) * RESCATTERED_TINT;
    let source = direct * (molecules * phase.x + haze * phase.y) + diffuse * (molecules + haze);
    let passed = exp(-depth);
    return Air(source * (1.0 - passed) / depth, passed);
}

// The air along a ray, from `reach.x` before `origin` to `reach.y` beyond it. That is the ray's
// lowest point, and segments are shortest there.
fn scatter(origin: vec3f, ray: vec3f, reach: vec2f, segments: i32, thickness: f32) -> Air {
    let phase = phases(dot(ray, view.sun));
    let ends = vec2f(-safe_sqrt(reach.x), safe_sqrt(reach.y));
    var air = Air(vec3f(0.0), vec3f(1.0));
    var start = air_point(origin, ray, -max(reach.x, 0.0));
    for (var segment = 1; segment <= segments; segment++) {
        let rooted = lerp_range(ends, f32(segment) / f32(segments));
        let end = air_point(origin, ray, rooted * abs(rooted));
        let up = safe_normalize(origin + ray * 0.5 * (start.along + end.along));
        let part = air_segment(start, end, up, phase, thickness);
        air = Air(air.glow + air.transmittance * part.glow, air.transmittance * part.transmittance);
        start = end;
    }
    return air;
}

// The air between the eye and the ground, whose height is as it is drawn.
fn air_before(up: vec3f, drawn_height_m: f32, ray: vec3f, distance_m: f32) -> Air {
    let radius = 1.0 + max(drawn_height_m, 0.0) / view.radius_m;
    let top = max(top_of_air(), radius);
    let ahead = radius * dot(up, ray);
    let to_space = ahead + safe_sqrt(ahead * ahead + (top - radius) * (top + radius));
    let thickness = lerp_range(AIR_THICKNESS, safe_sqrt(inverse_lerp(AIR_THINNING, -dot(up, ray))));
    let reach = vec2f(min(distance_m / view.radius_m, to_space), 0.0);
    return scatter(up * radius, ray, reach, GROUND_SEGMENTS, thickness);
}

// Around sunset, light that is scattered more than once fills the thick air on the sun's side:
// orange at the horizon, and yellow above.
fn sunset_band(up: vec3f, ray: vec3f, transmittance: vec3f) -> vec3f {
    let sun_cosine = dot(up, view.sun);
    let hour = exp2(min(sun_cosine, 0.0) / BAND_HALVING) * smoothstep_range(BAND_RISES, sun_cosine);
    let side = 0.5 + 0.5 * dot(ray, view.sun);
    let thickness = 1.0 - transmittance.g;
    let colour = mix(BAND_ABOVE, BAND_BELOW, thickness * thickness);
    return colour * hour * thickness * thickness * (0.06 + safe_pow(side, 6.0));
}

// The air along a ray that leaves the planet.
fn air_toward(ray: vec3f) -> Air {
    let eye = view.zenith * (1.0 + altitude_radii());
    let to_nearest = -dot(eye, ray);
    let nearest = eye + ray * to_nearest;
    let half_chord = safe_sqrt(top_of_air() * top_of_air() - dot(nearest, nearest));
    let to_lowest = max(to_nearest, 0.0);
    let reach = vec2f(min(to_lowest, half_chord), half_chord + to_nearest - to_lowest);
    let lowest = eye + ray * to_lowest;
    let air = scatter(lowest, ray, reach, SKY_SEGMENTS, 1.0);
    return Air(air.glow + sunset_band(safe_normalize(lowest), ray, air.transmittance),
        air.transmittance);
}
