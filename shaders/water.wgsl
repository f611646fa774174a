// What water looks like: colour by depth, the sky and the sun in it, and ice.

const SEA = 1u;
const RIVER = 2u;
const SALT_LAKE = 5u;
const CLEAR_RIVER = vec3f(0.07, 0.12, 0.13);
const POOL = vec3f(0.026, 0.04, 0.026);
const PLUME = vec3f(0.085, 0.135, 0.105);
const SILTY_RIVER = vec3f(0.2, 0.175, 0.095);

// Great rivers in warm lands run brown with silt.
fn river_albedo(ground: Ground, climate: Climate, grain: Grain) -> vec3f {
    let silt = ease(4.0, 26.0, climate.mean_c) * ramp(3.0, 13.0, log2(ground.discharge_m3s));
    return mix(CLEAR_RIVER, SILTY_RIVER, saturate(silt * (0.75 + 0.25 * grain.geology.x + 0.06 * grain.mosaic))) * exp2(0.04 * grain.tone - 0.012 * max(ground.depth_m, 0.0));
}

struct Sandbar {
    share: f32,
    material: Material,
}

// Bars of sand hug a wide channel's banks, in patches as long as it is wide, and never close it.
fn sandbar(ground: Ground, position: vec3f, grain: Grain, pixel_m: f32) -> Sandbar {
    if !PER_PIXEL || ground.water != RIVER {
        return Sandbar();
    }
    let root = sqrt(ground.discharge_m3s);
    let size = log2(CHANNEL_HALF_WIDTH_M * root) + 2.0;
    let patches = mix(noise_at(position, i32(size)).value, noise_at(position, i32(size) + 1).value, fract(size));
    let midstream = max(ground.depth_m, 0.0) / (CHANNEL_LEAST_DEPTH_M + CHANNEL_DEEPENING_M * sqrt(root));
    let reach = 0.7 * patches - 0.1;
    let above = reach * inverseSqrt(1.0 + 1.7 * reach * reach) + 0.035 * grain.tone - midstream;
    // It is dark where it is still wet, and streaked by the floods that laid it.
    let dry = mix(0.45, 1.0, ease(0.0, 0.25, above)) * exp2(0.12 * grain.tone + 0.07 * sin(40.0 * above) * ramp(0.02, 0.005, pixel_m / exp2(size)));
    return Sandbar(ease(0.0, 0.08, above), Material(0.46 * dry * mix(SAND, SALT, 0.3), 0.002 * grain.swell));
}

fn water_albedo(ground: Ground, climate: Climate, grain: Grain, silt: f32, on_river: f32) -> vec3f {
    let depth_m = max(ground.depth_m, 0.0) * exp2(0.08 * grain.tone + 0.2 * grain.drift);
    let sea = mix(mix(SHALLOW_WATER, SHELF_WATER, depth_m / (depth_m + SHALLOWS_M)), DEEP_WATER, depth_m / (depth_m + SHELF_M));
    // Cold seas and fresh water hold more life and silt, and hide their beds.
    let fresh = f32(ground.water != SEA && ground.water != SALT_LAKE);
    let murk = max(0.85 * fresh, 0.6 * ease(22.0, 6.0, climate.mean_c)) * exp2(-depth_m / 400.0);
    let bed = 0.3 * exp2(-depth_m * vec3f(1.6, 0.6, 0.55)) * SAND * (1.0 - murk);
    // Plankton blooms in the open sea, and the deep is darker than on a map.
    let bloom = ease(0.0, 1.6, grain.geology.x + 0.3 * grain.tone) * vec3f(0.0, 0.005, -0.003);
    let open = mix(sea * mix(0.8, 0.48, ramp(5.0, 300.0, depth_m)) + bloom, vec3f(0.006, 0.018, 0.022), murk) + bed;
    // A river's silt swirls out over the shallows, and sinks beyond them.
    let plume = f32(ground.water == SEA) * (1.0 - exp2(-5.0 * silt * exp2(0.15 * grain.tone + 0.6 * grain.geology.y - depth_m / 30.0)));
    let clouded = mix(open, PLUME, 0.9 * plume);
    return mix(clouded, river_albedo(ground, climate, grain), max(on_river, f32(ground.water == RIVER)));
}

// Pools are dark with peat, unless a flood or the tide has clouded them.
fn pool_albedo(ground: Ground, grain: Grain) -> vec3f {
    return mix(POOL, PLUME, max(saturate(0.15 + 0.15 * grain.geology.x + 0.05 * grain.mosaic), tidal_share(ground)));
}

// The sky's and the sun's reflection. Waves too small to see spread the sun instead.
fn water_sheen(up: vec3f, ray: vec3f, grain: Grain, pixel_m: f32, open_sea: f32, sun: vec3f, sky: vec3f) -> vec4f {
    let waves = (grain.ripples + 0.8 * grain.swell * ramp(12.0, 2.0, pixel_m)) * (0.0015 + 0.004 * open_sea) * saturate(1.0 + 0.5 * grain.mosaic);
    let normal = normalize(up - tangent(waves, up));
    let facing = saturate(-dot(ray, normal));
    let grazing = (1.0 - facing) * (1.0 - facing);
    // Gusts roughen the water in patches, which then mirror less.
    let mirror = (0.02 + 0.55 * grazing * grazing * (1.0 - facing)) * exp2(-0.13 * grain.mosaic - 0.08 * grain.tone);
    let reflected_sky = sky * mix(vec3f(0.55, 0.8, 1.2), vec3f(2.3, 2.15, 1.85), grazing * grazing) * ramp(4e5, 2e4, view.altitude_m);

    let half_way = normalize(view.sun - ray);
    let aligned = max(dot(half_way, normal), 0.05);
    let spread = mix(0.012, 0.034, open_sea) * exp2(0.06 * grain.tone + 0.1 * grain.drift) * (0.6 + 0.4 * ramp(2.0, 20.0, pixel_m));
    let facets = exp((1.0 - 1.0 / (aligned * aligned)) / spread) / spread;
    let slant = 1.0 - saturate(dot(half_way, view.sun));
    let fresnel = 0.02 + 0.98 * (slant * slant) * (slant * slant) * slant;
    let blaze = facets * fresnel * 0.22 / (facing + 0.12) * ramp(0.0, 0.05, dot(up, view.sun));
    let glint = sun * blaze / (1.0 + blaze);
    return vec4f(reflected_sky * mirror + glint, mirror);
}

struct Ice {
    // The share of the water that it covers.
    cover: f32,
    material: Material,
}

// The pack is floes of every size, parted by leads. Toward its edge the leads widen, and whole
// floes are missing.
fn ice_on_water(margin_k: f32, position: vec3f, grain: Grain, pixel_m: f32, open_sea: f32) -> Ice {
    let cold_k = margin_k + 0.3 * open_sea * grain.geology.y + mix(0.1, 0.02, open_sea) * grain.drift;
    let looseness = open_sea * ramp(1.0, -0.1, cold_k);
    var cover = ease(-0.03, 0.03, cold_k / (1.0 + 4.0 * grain.blur) + 0.06 * open_sea);
    var age_k = min(cold_k, 5.0) + 0.6 * grain.tone + 1.6 * grain.geology.x;
    for (var octave = 14; PER_PIXEL && octave >= 8; octave -= 3) {
        let cell_m = exp2(f32(octave));
        let floe = nearest_point(position + cell_m * 0.018 * vec3f(grain.tone, grain.mosaic, grain.drift), octave);
        let pixel = pixel_m / cell_m;
        let lead = 0.05 * looseness + 0.012 * saturate(grain.drift * sin(f32(octave)) + 0.3 * grain.mosaic) * ramp(25.0, 0.0, cold_k);
        let whole = (1.0 - line_coverage(floe.lead / pixel * 0.5, lead / pixel * 0.5)) * f32(floe.random > 1.5 * looseness * looseness - 1.0);
        let seen = ramp(0.3, 0.08, pixel);
        cover *= mix(1.0, mix(1.0 - 0.8 * looseness * looseness, whole, seen), open_sea);
        age_k += open_sea * seen * 1.6 * floe.random;
    }
    // Young ice is grey, and old ice lies under snow.
    let albedo = mix(ICE * vec3f(0.56, 0.62, 0.66), (0.64 + 0.14 * grain.blur) * mix(ICE, SNOW, 0.5), ease(-3.0, 8.0, age_k));
    return Ice(cover, Material(albedo, 0.006 * grain.crags * open_sea));
}
