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
    let descent = ease(10.5, 5.5, log2(decks_up)) * f32(decks_up > 1.0);
    return 2.6 * (1.0 - sqrt(view.clouds)) + 2.0 * ramp(0.15, 0.0, view.clouds) + 0.6 * descent;
}

struct Cloud {
    opacity: f32,
    // Of its top.
    slope: vec3f,
    thickness: f32,
}

// `overcast` softly caps the weather, so that an eye that is near finds gaps in the densest cloud
// and a few wisps in the clearest sky.
fn capped(texel: f32, overcast: f32) -> f32 {
    let excess = 8.0 * texel - 4.0;
    return excess / (1.0 + max(excess, -0.15 * excess) / overcast);
}

fn cloud_at(position: vec3f, up: vec3f, pixel_m: f32, clearing: f32, overcast: f32) -> Cloud {
    let cover = textureSampleLevel(weather, smooth_sampler, up, 0.0).xy;
    let finest = max(log2(pixel_m) + 1.7, 7.0);
    let broad = capped(cover.x, overcast) - clearing;
    let heaped = saturate(cover.y) * select(1.0, 0.55, view.altitude_m < cloud_height_m());
    var excess = broad;
    var slope = vec3f(0.0);
    let last = max(i32(finest), LARGEST_CLOUD_OCTAVE + 1 - CLOUD_OCTAVES);
    for (var octave = LARGEST_CLOUD_OCTAVE; octave >= last; octave--) {
        let size = f32(octave);
        let noise = noise_at(position, octave);
        let share = saturate(size + 1.0 - finest) * mix(0.6, 1.0, ramp(0.0, 2.0, size - finest));
        // Sheets are smooth; heaps are a few kilometres wide, and billow.
        let sheet = 0.2 * exp2(0.42 * (size - 16.0));
        let heap = 0.3 * exp2(0.55 * min(size - 12.5, 0.0) - 0.2 * max(size - 12.5, 0.0));
        let rounding = clamp(2.0 * noise.value, -1.0, 1.0);
        let billows = f32(octave < 12);
        excess += share * mix(sheet, heap, heaped) * mix(noise.value, 1.6 * (noise.value * rounding - 0.75), billows);
        slope += share * mix(0.25, 0.9 * exp2(-0.3 * abs(size - 12.0)), heaped) * noise.gradient * mix(1.0, rounding, billows);
    }
    let softness = mix(0.75, 0.13, heaped) + 1.0 * heaped * ramp(11.5, 17.5, max(finest, f32(last)));
    let thickness = max(excess + 0.6 * softness, 0.0) / softness;
    let depth = 0.6 * thickness * thickness * inverseSqrt(1.0 + 0.2 * thickness * thickness);
    // Only where it is deep does a cloud hide all that is under it.
    let body = thickness * softness;
    return Cloud((1.0 - exp(-depth)) * mix(1.0, 0.62 + 0.38 * ease(0.3, 2.6, body), ramp(9.0, 13.0, finest)), slope, body);
}

fn overcast_from_above() -> f32 {
    return mix(0.6, 12.0, ease(7.0, 11.5, log2(view.altitude_m / cloud_height_m())));
}

// How far along a direction the deck is, from a point below it.
fn distance_to_deck_m(height_m: f32, cosine: f32) -> f32 {
    let gap = max(cloud_height_m() - height_m, 0.0) / view.radius_m;
    return view.radius_m * 2.0 * gap / (cosine + sqrt(cosine * cosine + 2.0 * gap) + 1e-6);
}

// Clouds near a descending eye shrink away, so that they never hide the ground that it wants.
fn clearing_at(position: vec3f) -> f32 {
    return cloud_clearing() + 3.0 * ease(22.0, 2.0, length(position) / cloud_height_m());
}

// The share of the sun that reaches the ground.
fn cloud_shade(position: vec3f, up: vec3f, height_m: f32, pixel_m: f32) -> f32 {
    let toward = view.sun * distance_to_deck_m(height_m, max(dot(up, view.sun), 0.1));
    let there = normalize(up + toward / view.radius_m);
    let clearing = clearing_at(position);
    if CLOUD_SHADOW_DETAIL {
        return 1.0 - 0.85 * cloud_at(position + toward, there, 1.5 * pixel_m, clearing, overcast_from_above()).opacity;
    }
    return 1.0 - 0.6 * ease(0.0, 1.6, capped(textureSampleLevel(weather, smooth_sampler, there, 0.0).x, overcast_from_above()) - clearing);
}

// The light and opacity of the cloud between the eye and the ground.
fn cloud_over(position: vec3f, up: vec3f, height_m: f32, ray: vec3f, pixel_m: f32) -> vec4f {
    let back = -ray * distance_to_deck_m(height_m, max(-dot(up, ray), 0.0));
    let there = normalize(up + back / view.radius_m);
    let cloud = cloud_at(position + back, there, pixel_m, clearing_at(position), overcast_from_above());
    let sun_cosine = dot(there, view.sun);
    let tilt = 0.04 * dot(cloud.slope - there * dot(cloud.slope, there), view.sun);
    let lit = saturate(0.1 + 0.9 * sun_cosine - tilt * ramp(-0.1, 0.1, sun_cosine));
    let albedo = 0.88 + 0.25 * ramp(0.1, 2.5, cloud.thickness);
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
    let cloud = cloud_at(position, there, pixel_m, cloud_clearing() - 0.1, 0.4);
    let sun_cosine = dot(there, view.sun);
    let tilt = 0.012 * dot(cloud.slope, view.sun - ray);
    let through = saturate(0.4 + 0.5 * exp(-1.2 * cloud.thickness) - tilt) * ease(-0.06, 0.3, sun_cosine + 0.08);
    let light = through * sunlight(cloud_height_m(), sun_cosine + 0.02) + 0.9 * skylight(sun_cosine);
    let unhazed = exp(-distance_m / (16.0 * cloud_height_m()));
    return vec4f(light, cloud.opacity * unhazed * ease(0.95, 0.6, view.altitude_m / cloud_height_m()));
}
