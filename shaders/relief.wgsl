// The planet in its natural colours: land, water and cloud, lit and seen through the air.

// What is known of a pixel of ground before it is coloured.
struct Pixel {
    position: vec3f,
    ray: vec3f,
    up: vec3f,
    spot: Spot,
    ground: Ground,
    // Rise over run, along the planet's axes.
    slope: vec3f,
    // The share of the pixel that is under the sea or a lake, and how far it is from their shore.
    wet: f32,
    shore_px: f32,
    size_m: f32,
    spacing_m: f32,
}

// Slopes flatten as samples grow apart. This is what undoes that, for shading.
fn steepening(spacing_m: f32) -> f32 {
    return pow(max(spacing_m / 30.0, 1.0), 0.3) * (1.0 + 0.7 * ramp(800.0, 6000.0, spacing_m));
}

fn tilted(up: vec3f, slope: vec3f) -> vec3f {
    return normalize(up - tangent(slope, up));
}

// How much the hills let through.
struct Clear {
    to_sun: f32,
    to_mirrored_sky: f32,
}

fn relief_colour(pixel: Pixel, column: Column, air: Air, clear: Clear) -> vec3f {
    let ground = pixel.ground;
    let up = pixel.up;
    let climate = local_climate(column, pixel.spot, ground.height_m);
    let grain = grain_at(pixel.position, pixel.size_m, pixel.spacing_m);
    let gain = steepening(pixel.spacing_m);
    let typical_slope = pixel.slope * min(pow(gain, 0.8), 3.0);
    let shadiness = -typical_slope.z * clamp(3.0 * up.z, -1.0, 1.0) * inverseSqrt(1.0 + dot(typical_slope, typical_slope));
    let wetland = wetland_at(pixel.position, up, ground, length(pixel.slope), pixel.size_m);
    var land = land_material(ground, climate, grain, wetland, length(typical_slope), shadiness, pixel.size_m);

    let is_sea = ground.water == SEA;
    let open_sea = f32(is_sea) * pixel.wet;
    let shore_m = pixel.shore_px * pixel.size_m;
    let beach = f32(is_sea) * ramp(8.0 + 22.0 * exp2(0.7 * grain.mosaic), 8.0, shore_m) * ramp(0.3, 0.1, length(pixel.slope)) * ramp(80.0, 20.0, pixel.size_m);
    land.albedo = mix(land.albedo, max(land.albedo, SAND * 0.7), beach * ramp(6.0, 2.0, ground.height_m));

    let on_river = ground.river * (1.0 - pixel.wet);
    // A stream loses itself in the pools that it crosses.
    let in_pool = wetland.flooded * (1.0 - pixel.wet);
    let bar = sandbar(ground, pixel.position, grain, pixel.size_m);
    let on_bar = bar.share * ramp(-1.0, 1.0, climate.month_c);
    land = mix_material(land, bar.material, on_bar * pixel.wet);
    let watery = (pixel.wet + on_river * (1.0 - wetland.flooded)) * (1.0 - on_bar) + in_pool;
    let margin_k = water_ice_margin_k(climate, is_sea && pixel.wet > 0.0, ground.depth_m + 12.0 * on_river);
    let ice = ice_on_water(margin_k, pixel.position, grain, pixel.size_m, open_sea);
    let surf = open_sea * ramp(0.3, 0.9, ramp(28.0, 0.0, shore_m) * (0.65 + 0.3 * grain.tone + 0.25 * sin(0.5 * shore_m + grain.mosaic))) * ramp(40.0, 10.0, pixel.size_m);
    let open_water = mix(water_albedo(ground, climate, grain, cell_values(pixel.spot).z, f32(on_river > pixel.wet)), vec3f(0.7), surf);
    let water = Material(mix(open_water, pool_albedo(ground, grain), in_pool / max(watery, 1e-4)), vec3f(0.0));
    let surface = mix_material(land, mix_material(water, ice.material, ice.cover), watery);

    let sun_cosine = dot(up, view.sun);
    var sun = sunlight(ground.height_m, sun_cosine) * clear.to_sun;
    let drawn_height_m = ground.height_m * view.exaggeration;
    if CLOUDS {
        sun *= cloud_shade(pixel.position, up, drawn_height_m, pixel.size_m);
    }
    let sky = skylight(sun_cosine);
    // Lowlands get the most help, or they would look ironed flat.
    let lift = max(gain * (1.0 + 1.1 * exp(-6.0 * gain * length(pixel.slope))), view.exaggeration);
    let normal = tilted(tilted(up, pixel.slope * lift * (1.0 - pixel.wet)), surface.bump);
    let level = dot(normal, up);
    // The sky is brightest around the sun, which gives form even to slopes in shadow.
    let openness = (0.3 + 0.9 * level + 0.6 * (dot(normal, view.sun) - level * sun_cosine)) * mix(0.6 + 0.8 * ground.exposure, 1.0, pixel.wet);
    // Slopes also get the light that the ground before them throws back.
    let bounce = (1.0 - level) * saturate(sun_cosine) * (0.05 + 0.5 * surface.albedo);
    let direct = saturate(dot(normal, view.sun)) * ramp(-0.03, 0.02, sun_cosine);
    var light = surface.albedo * (sun * direct + sky * max(openness, 0.1) + bounce);

    // Calm water mirrors the hills as dark shapes; the open sea is too rough, and a torrent too broken.
    let mirrored = sky * mix(vec3f(0.3, 0.3, 0.2), vec3f(1.0), max(clear.to_mirrored_sky, 0.4 * open_sea));
    let sheen = water_sheen(up, pixel.ray, grain, pixel.size_m, open_sea, sun, mirrored) * mix(ramp(0.25, 0.02, length(pixel.slope)), 1.0, pixel.wet);
    light += watery * (1.0 - ice.cover) * (sheen.rgb - light * sheen.a);

    // Dust greys what air alone would turn pink.
    var seen = light * mix(air.transmittance, air.transmittance.ggg, vec3f(0.55, 0.0, 0.0)) + air.glow;
    if CLOUDS {
        // Cloud tops stand above the thickest air.
        let cloud = cloud_over(pixel.position, up, drawn_height_m, pixel.ray, pixel.size_m);
        seen = mix(seen, cloud.rgb * sqrt(air.transmittance) + air.glow / (1.0 + sqrt(air.transmittance)), cloud.a);
    }
    // From orbit, the lands of morning and evening are brought up, as the eye would have them.
    let evening = ramp(0.6, 0.0, sun_cosine) * ramp(0.05, 0.6, view.altitude_m / view.radius_m);
    return develop(seen * (1.0 + 1.1 * evening * evening));
}
