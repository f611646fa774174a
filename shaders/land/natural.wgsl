// The colour of each layer of cover. It mirrors `terrella-maps/src/map/natural.rs`, which holds
// the numbers.

#import terrella::climate::climate::{Climate, greenness}
#import terrella::common::maths::{lerp_range, smoothstep_range}
#import terrella::common::view::view
#import terrella::land::cover::{Layers, layers_of, Site, soil_share}
#import terrella::land::provinces::Province

struct Land {
    site: Site,
    layers: Layers,
    province: Province,
    height_m: f32,
    greenness: f32,
}

fn land_of(site: Site, climate: Climate, province: Province, height_m: f32) -> Land {
    let layers = layers_of(site);
    return Land(site, layers, province, height_m, greenness(climate, layers.moisture));
}

fn tropics(land: Land) -> f32 {
    return smoothstep_range(TROPICS_C, land.site.warmth_c);
}

fn aridity(land: Land) -> f32 {
    return smoothstep_range(ARID_MOISTURE, land.layers.moisture);
}

fn bedrock_colour(land: Land) -> vec3f {
    let province = land.province;
    let beds = land.height_m / FORMATION_M + province.redness;
    let sway = FORMATION_SWAY * (4.0 * abs(fract(beds) - 0.5) - 1.0);
    var fresh = mix(LIMESTONE, GRANITE, smoothstep_range(GRANITE_FROM, province.darkness + sway));
    fresh = mix(fresh, BASALT, smoothstep_range(BASALT_FROM, province.darkness + sway));
    fresh = mix(fresh, RED_BEDS, smoothstep_range(RED_BEDS_FROM, province.redness - sway));
    let kept = aridity(land) * smoothstep_range(WEATHERING_C, land.site.warmth_c);
    return mix(fresh, WEATHERED, MOST_WEATHERING * (1.0 - kept));
}

fn iron_tint(land: Land) -> vec3f {
    return exp2(IRON_GAIN * clamp(land.province.redness, -1.0, 1.5));
}

fn soil_colour(land: Land, bedrock: vec3f) -> vec3f {
    let warm = mix(WARM_SILT, DESERT_SILT,
        smoothstep_range(PARCHED_MOISTURE, land.layers.moisture));
    let silt = mix(COOL_SILT, warm, tropics(land)) * iron_tint(land);
    let stony =
        smoothstep_range(STONY_UPLAND, land.layers.upland + PAVEMENT_SWAY * land.province.darkness);
    let frost_shattered = 1.0 - smoothstep_range(WEATHERING_C, land.site.warmth_c);
    return mix(silt, bedrock, lerp_range(STONINESS, max(stony, frost_shattered)));
}

fn leaf_tint(land: Land) -> vec3f {
    return exp2(RED_SOIL_GAIN * land.province.redness + LUSH_GAIN * land.site.chance.fertility);
}

fn low_plants_colour(land: Land) -> vec3f {
    let hay = mix(HAY, TROPICAL_HAY, tropics(land));
    let grass = mix(hay, mix(GRASS, TROPICAL_GRASS, tropics(land)), land.greenness);
    let scrub = grass * exp2(SCRUB_GAIN * land.layers.upland);
    let tundra = mix(DRY_TUNDRA, TUNDRA, land.greenness);
    return mix(tundra, scrub, smoothstep_range(GRASSLAND_C, land.site.warmth_c));
}

fn forest_colour(land: Land) -> vec3f {
    let mild = smoothstep_range(BROADLEAF_C, land.site.warmth_c);
    let broadleaf = mild * (1.0 - UPLAND_CONIFERS * land.layers.upland);
    let temperate = mix(CONIFERS, mix(BARE_BROADLEAF, BROADLEAF, land.greenness), broadleaf);
    let humid = mix(temperate, mix(DRY_JUNGLE, JUNGLE, land.greenness), tropics(land));
    return mix(humid, DRY_WOODS, smoothstep_range(DRY_WOODS_MOISTURE, land.layers.moisture));
}

fn sand_colour(land: Land) -> vec3f {
    return mix(WASHED_SAND, SAND * iron_tint(land), aridity(land));
}

fn unweathered(albedo: vec3f) -> vec3f {
    return mix(albedo, REGOLITH * albedo.g, view.rawness);
}

fn snow_in_sight(land: Land) -> f32 {
    let shelter = CANOPY_SHELTER.x + CANOPY_SHELTER.y * max(land.site.snow_margin_k, 0.0);
    let canopy = land.layers.trees * soil_share(land.layers);
    return land.layers.snow * (1.0 - canopy * max(shelter, 0.0));
}

fn water_colour(signed_depth_m: f32, sand: f32) -> vec3f {
    let depth_m = max(signed_depth_m, 0.0);
    let past = depth_m / (depth_m + vec3f(SHALLOWS_M, SHELF_M, LAGOON_M));
    let open = mix(mix(SHALLOW_WATER, SHELF_WATER, past.x), DEEP_WATER, past.y);
    return mix(open, LAGOON, sand * (1.0 - past.z));
}
