// One deck of cloud, seen from above or below, and its shadow.

@group(1) @binding(0) var weather: texture_cube<f32>;

// Cells of 2^16 m: anything larger is in the cube map.
const LARGEST_CLOUD_OCTAVE = 16;

fn cloud_height_m() -> f32 {
    return 0.8 * scale_height() * view.radius_m * view.exaggeration;
}

// How much to take off the clouds: the slider, and the clearing below a descending eye.
fn cloud_clearing() -> f32 {
    let decks_up = view.altitude_m / cloud_height_m();
    return 2.6 * (1.0 - sqrt(view.clouds)) + 2.0 * ramp(0.15, 0.0, view.clouds) + 0.8 * ease(250.0, 15.0, decks_up) * f32(decks_up > 1.0);
}

struct Cloud {
    opacity: f32,
    // Of its top.
    slope: vec3f,
    thickness: f32,
}

fn cloud_at(position: vec3f, up: vec3f, pixel_m: f32, clearing: f32) -> Cloud {
    let cover = textureSampleLevel(weather, smooth_sampler, up, 0.0).xy;
    let finest = max(log2(pixel_m) + 1.2, 7.0);
    var excess = 8.0 * cover.x - 4.0 - clearing;
    var slope = vec3f(0.0);
    var amplitude = 0.2 + 0.2 * cover.y;
    var warped = position;
    let last = max(i32(finest), LARGEST_CLOUD_OCTAVE + 1 - CLOUD_OCTAVES);
    for (var octave = LARGEST_CLOUD_OCTAVE; octave >= last; octave--) {
        let noise = noise_at(warped, octave);
        let share = saturate(f32(octave) + 1.0 - finest);
        excess += amplitude * share * noise.value;
        slope += share * (0.25 + cover.y) * noise.gradient;
        warped += cross(up, noise.gradient) * exp2(f32(octave) - 6.0) * share;
        amplitude *= mix(0.68, 0.96, cover.y) * select(1.0, 0.78, octave < 13);
    }
    // What is too fine to resolve softens the edge.
    let softness = 0.22 + mix(0.8, 0.5, cover.y) * ramp(8.0, 16.0, finest) + 0.5 * (1.0 - cover.y);
    let thickness = max(excess + 0.55 * softness, 0.0) / softness;
    return Cloud(1.0 - exp(-0.62 * thickness * thickness * inverseSqrt(1.0 + 0.3 * thickness * thickness)), slope, thickness);
}

// How far along a direction the deck is, from a point below it.
fn distance_to_deck_m(height_m: f32, cosine: f32) -> f32 {
    let gap = max(cloud_height_m() - height_m, 0.0) / view.radius_m;
    return view.radius_m * 2.0 * gap / (cosine + sqrt(cosine * cosine + 2.0 * gap) + 1e-6);
}

// Clouds near a descending eye shrink away, so that they never hide the ground that it wants.
fn clearing_at(position: vec3f) -> f32 {
    return cloud_clearing() + 5.0 * ease(22.0, 2.0, length(position) / cloud_height_m());
}

// The share of the sun that reaches the ground.
fn cloud_shade(position: vec3f, up: vec3f, height_m: f32, pixel_m: f32) -> f32 {
    let toward = view.sun * distance_to_deck_m(height_m, max(dot(up, view.sun), 0.1));
    let there = normalize(up + toward / view.radius_m);
    let clearing = clearing_at(position);
    if CLOUD_SHADOW_DETAIL {
        return 1.0 - 0.85 * cloud_at(position + toward, there, 2.0 * pixel_m, clearing).opacity;
    }
    return 1.0 - 0.6 * ease(0.0, 1.6, 8.0 * textureSampleLevel(weather, smooth_sampler, there, 0.0).x - 4.0 - clearing);
}

// The light and opacity of the cloud between the eye and the ground.
fn cloud_over(position: vec3f, up: vec3f, height_m: f32, ray: vec3f, pixel_m: f32) -> vec4f {
    let back = -ray * distance_to_deck_m(height_m, max(-dot(up, ray), 0.0));
    let there = normalize(up + back / view.radius_m);
    let cloud = cloud_at(position + back, there, pixel_m, clearing_at(position));
    let sun_cosine = dot(there, view.sun);
    let tilt = 0.024 * dot(cloud.slope - there * dot(cloud.slope, there), view.sun);
    let lit = saturate(0.1 + 0.9 * sun_cosine - tilt * ramp(-0.1, 0.1, sun_cosine));
    let albedo = 0.72 + 0.22 * ramp(0.5, 4.0, cloud.thickness);
    let light = albedo * (lit * sunlight(cloud_height_m(), sun_cosine + 0.02) + skylight(sun_cosine));
    return vec4f(light, cloud.opacity * ease(1.0, 2.0, view.altitude_m / cloud_height_m()));
}

// The light and opacity of the cloud in the sky, for an eye below the deck.
fn cloud_overhead(ray: vec3f) -> vec4f {
    let rise = dot(view.zenith, ray);
    let distance_m = distance_to_deck_m(view.altitude_m, rise);
    let position = ray * distance_m;
    let there = normalize(view.zenith + position / view.radius_m);
    let pixel_m = distance_m * view.pixel_angle * inverseSqrt(max(dot(there, ray), 0.02));
    let cloud = cloud_at(position, there, pixel_m, cloud_clearing() - 0.2);
    let sun_cosine = dot(there, view.sun);
    let tilt = 0.012 * dot(cloud.slope, view.sun - ray);
    let through = saturate(0.25 + 0.5 * exp(-0.3 * cloud.thickness) - tilt) * ease(-0.06, 0.3, sun_cosine + 0.08);
    let light = through * sunlight(cloud_height_m(), sun_cosine + 0.02) + 0.9 * skylight(sun_cosine);
    let unhazed = exp(-distance_m / (16.0 * cloud_height_m()));
    return vec4f(light, cloud.opacity * unhazed * ease(0.95, 0.6, view.altitude_m / cloud_height_m()));
}
