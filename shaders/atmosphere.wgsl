// Sunlight scattered by air and haze. Lengths are in planet radii. Each segment of a ray is
// integrated exactly for a density that falls exponentially, so a handful of them is enough.

// Optical depths straight up from sea level.
const AIR_DEPTH = vec3f(0.040, 0.098, 0.215);
const OZONE_DEPTH = vec3f(0.017, 0.017, 0.001);
const HAZE_DEPTH = vec3f(0.026, 0.031, 0.036);
// Haze lies this many times nearer the ground than air does.
const HAZE_LOWNESS = 3.0;
// In scale heights.
const AIR_TOP = 9.0;

// A small planet gets a shallower atmosphere, or it would be mostly sky.
fn scale_height() -> f32 {
    return min(9500.0 / view.radius_m, 0.004);
}

// The air toward the sun over that straight up: Chapman's function, for a density of 1.
fn air_mass(sun_cosine: f32, scale: f32) -> f32 {
    let at_horizon = sqrt(0.5 * PI / scale);
    let upward = at_horizon / ((at_horizon - 1.0) * abs(sun_cosine) + 1.0);
    let dip = min(sun_cosine, 0.0);
    return select(upward, 2.0 * at_horizon * exp(min(0.5 * dip * dip / scale, 12.0)) - upward, sun_cosine < 0.0);
}

// The optical depth to the sun from where air has the given density.
fn depth_to_sun(density: f32, sun_cosine: f32) -> vec3f {
    let haze = density * density * density;
    return air_mass(sun_cosine, scale_height()) * ((AIR_DEPTH + OZONE_DEPTH) * density + HAZE_DEPTH * haze);
}

fn air_density(height_m: f32) -> f32 {
    return exp(-max(height_m, 0.0) / (view.radius_m * scale_height()));
}

fn sunlight(height_m: f32, sun_cosine: f32) -> vec3f {
    return exp(-depth_to_sun(air_density(height_m), sun_cosine)) * vec3f(1.03, 1.01, 1.02);
}

// The light of the whole sky on level ground; at night, enough to find the coasts by.
fn skylight(sun_cosine: f32) -> vec3f {
    let dusk = ease(-0.16, 0.14, sun_cosine);
    let day = dusk * dusk * (0.45 + 0.55 * sqrt(saturate(sun_cosine)));
    let afterglow = ease(-0.07, 0.02, sun_cosine) * ease(0.2, 0.02, sun_cosine);
    return vec3f(0.115, 0.155, 0.235) * day + vec3f(0.04, 0.011, -0.008) * afterglow + vec3f(0.0035, 0.005, 0.009);
}

struct Air {
    glow: vec3f,
    transmittance: vec3f,
}

// The mean of a density that goes exponentially from one value to another.
fn mean_density(first: f32, last: f32, log_ratio: f32) -> f32 {
    return select((first - last) / log_ratio, 0.5 * (first + last), abs(log_ratio) < 0.02);
}

// The air between `near` and `far` along a ray, both measured from `origin`, which is the ray's
// lowest point. Segments are shortest there.
fn scatter(origin: vec3f, ray: vec3f, near: f32, far: f32, segments: i32, thickness: f32) -> Air {
    let scale = scale_height();
    let toward_sun = dot(ray, view.sun);
    let air_phase = 0.1875 * (1.0 + toward_sun * toward_sun);
    let lobe = inverseSqrt(1.5625 - 1.5 * toward_sun);
    let haze_phase = 0.036 * lobe * lobe * lobe + 0.12;
    let roots = vec2f(-sqrt(-near), sqrt(far));

    var air = Air(vec3f(0.0), vec3f(1.0));
    var start = near;
    var start_height = max(length(origin + ray * near) - 1.0, 0.0) / scale;
    var start_density = exp(-start_height);
    for (var segment = 1; segment <= segments; segment++) {
        let root = mix(roots.x, roots.y, f32(segment) / f32(segments));
        let end = root * abs(root);
        let end_height = max(length(origin + ray * end) - 1.0, 0.0) / scale;
        let end_density = exp(-end_height);
        let densities = vec2f(start_density, end_density);
        let hazes = densities * densities * densities;
        let span = thickness * (end - start) / scale;
        let density = mean_density(start_density, end_density, end_height - start_height);
        let haze = HAZE_DEPTH * HAZE_LOWNESS * span * mean_density(hazes.x, hazes.y, HAZE_LOWNESS * (end_height - start_height));
        let molecules = AIR_DEPTH * density * span;
        let depth = molecules + haze + 1e-7;

        let sun_cosine = dot(normalize(origin + ray * 0.5 * (start + end)), view.sun);
        // The longer path stands for the dust that makes a low sun golden.
        let direct = exp(-depth_to_sun(density, sun_cosine) * mix(1.7, 1.0, ramp(0.1, 0.45, sun_cosine)));
        // Light that has been scattered before comes from the whole sky.
        let diffuse = skylight(sun_cosine) * vec3f(1.0, 1.12, 1.08);
        let source = direct * (molecules * air_phase + haze * haze_phase) + diffuse * (molecules + haze);
        let passed = exp(-depth);
        air = Air(air.glow + air.transmittance * source * (1.0 - passed) / depth, air.transmittance * passed);
        start = end;
        start_height = end_height;
        start_density = end_density;
    }
    return air;
}

// The air between the eye and the ground.
fn air_before(up: vec3f, height_m: f32, ray: vec3f, distance_m: f32) -> Air {
    let radius = 1.0 + max(height_m, 0.0) * view.exaggeration / view.radius_m;
    let top = max(1.0 + AIR_TOP * scale_height(), radius);
    let along = radius * dot(up, ray);
    let to_space = along + sqrt(along * along + (top - radius) * (top + radius));
    // Seen from above the air is thinned, as it is in any published photograph.
    let thickness = mix(0.85, 0.16, sqrt(ramp(0.03, 0.5, -dot(up, ray))));
    return scatter(up * radius, ray, -min(distance_m / view.radius_m, to_space), 0.0, GROUND_SEGMENTS, thickness);
}

// The air along a ray that leaves the planet.
fn air_toward(ray: vec3f) -> Air {
    let eye = view.zenith * (1.0 + view.altitude_m / view.radius_m);
    let top = 1.0 + AIR_TOP * scale_height();
    let to_nearest = -dot(eye, ray);
    let nearest = eye + ray * to_nearest;
    let half_chord = sqrt(max(top * top - dot(nearest, nearest), 0.0));
    let to_lowest = max(to_nearest, 0.0);
    let far = max(half_chord + to_nearest - to_lowest, 0.0);
    return scatter(eye + ray * to_lowest, ray, -min(to_lowest, half_chord), far, SKY_SEGMENTS, 1.0);
}
