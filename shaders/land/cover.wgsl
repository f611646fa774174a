// What covers the ground. It mirrors `terrella-detail/src/cover.rs`, which holds its numbers.

#import terrella::climate::climate::{
    Climate, glacier_on, growing_warmth_c, moisture_of, seasonal_ice_on
}
#import terrella::common::maths::{
    inverse_lerp, lerp_range, safe_smoothstep, safe_sqrt, smoothstep_range
}
#import terrella::terrain::tile::Ground

fn steepening(spacing_m: f32) -> f32 {
    return safe_sqrt(1.0 + spacing_m / FLATTENING_M);
}

struct Chance {
    fertility: f32,
    mosaic: f32,
    tone: f32,
    blur: f32,
}

struct Site {
    annual_mm: f32,
    warmth_c: f32,
    warmest_c: f32,
    snow_margin_k: f32,
    steepness: f32,
    ridge: f32,
    standing_m: f32,
    watered: f32,
    sand: f32,
    salt: f32,
    glacier: f32,
    painted: vec3f,
    chance: Chance,
}

struct Layers {
    plants: f32,
    wetland: f32,
    trees: f32,
    rock: f32,
    sand: f32,
    salt: f32,
    ice: f32,
    snow: f32,
    upland: f32,
    moisture: f32,
}

struct Lie {
    slope: f32,
    spacing_m: f32,
    floor_m: f32,
}

fn site_of(ground: Ground, climate: Climate, lie: Lie, chance: Chance) -> Site {
    return Site(
        climate.annual_mm,
        growing_warmth_c(climate),
        climate.warmest_c,
        max(seasonal_ice_on(climate, DRY, 0.0).margin_k, glacier_on(climate, DRY).margin_k),
        lie.slope * min(steepening(lie.spacing_m), MOST_STEEPENING),
        2.0 * ground.exposure - 1.0,
        ground.height_m - lie.floor_m,
        ground.watered,
        ground.sand,
        ground.salt,
        ground.glacier,
        ground.painted,
        chance,
    );
}

fn patchy(site: Site, share: f32, noise: f32) -> f32 {
    let local = saturate(share + 4.0 * share * (1.0 - share) * PATCH_SPREAD * noise);
    let patches = safe_smoothstep(-PATCH_EDGE, PATCH_EDGE, local - 0.5);
    return mix(local, patches, PATCH_CONTRAST * (1.0 - site.chance.blur));
}

fn site_moisture(site: Site, upland: f32) -> f32 {
    let gain = BASIN_GAIN
        + UPLAND_GAIN * upland * smoothstep_range(UPLAND_COOLNESS_C, site.warmth_c)
        + FERTILITY_GAIN * site.chance.fertility
        + RIDGE_GAIN * site.ridge * smoothstep_range(RIDGE_STEEPNESS, site.steepness);
    let rain_fed = moisture_of(site.annual_mm, site.warmth_c) * exp2(gain);
    let painted = dot(PAINTED_MOISTURE, site.painted.xy);
    return max(max(rain_fed, RIVER_MOISTURE * site.watered), painted);
}

fn woodland_share(site: Site, moisture: f32) -> f32 {
    return smoothstep_range(TREE_MOISTURE, moisture)
        * smoothstep_range(TREE_WARMTH_C, site.warmth_c)
        * smoothstep_range(TREE_LINE_C, site.warmest_c);
}

fn bareness(site: Site) -> f32 {
    return site.steepness * (1.0 + RIDGE_BARING * site.ridge);
}

fn rock_share(site: Site, plants: f32, woodland: f32) -> f32 {
    let repose = SOIL_REPOSE + PLANTS_HOLD * plants + TREES_HOLD * woodland;
    return patchy(site, safe_smoothstep(-ROCK_SPREAD, ROCK_SPREAD, bareness(site) - repose),
        site.chance.tone);
}

fn snow_share(site: Site) -> f32 {
    let chance = site.chance;
    let drifted_k = DRIFTING_K * (1.0 - chance.blur) * (chance.tone + chance.mosaic);
    let margin_k = site.snow_margin_k + drifted_k;
    let thaw_k = lerp_range(THAW_K, chance.blur);
    let held = COLD_SNOW_HOLDS * inverse_lerp(COLD_SNOW_K, margin_k);
    let cliff = patchy(site, smoothstep_range(SNOW_REPOSE, bareness(site) - held), chance.tone);
    return safe_smoothstep(-thaw_k, thaw_k, margin_k) * (1.0 - cliff);
}

fn layers_of(site: Site) -> Layers {
    let floodplain = smoothstep_range(FLOODPLAIN_WATERED, site.watered);
    let raised_m = site.standing_m + SLOPE_AS_HEIGHT_M * site.steepness;
    let upland = smoothstep_range(UPLAND_M, raised_m) * (1.0 - floodplain);
    let moisture = site_moisture(site, upland);
    let plants = smoothstep_range(PLANT_MOISTURE, moisture)
        * smoothstep_range(PLANT_WARMTH_C, site.warmth_c);
    let wetland = smoothstep_range(WETLAND_WATERED, site.watered);
    let woodland = woodland_share(site, moisture);
    let cleared = max(FLOODPLAIN_CLEARING * floodplain, WETLAND_CLEARING * wetland);
    let painted = site.painted;
    let natural = max(1.0 - painted.x - painted.y - painted.z, 0.0);
    return Layers(
        natural * plants + painted.x + painted.y,
        wetland,
        patchy(site, natural * woodland * (1.0 - cleared) + painted.x, site.chance.mosaic),
        natural * rock_share(site, plants, woodland) + painted.z,
        site.sand,
        smoothstep_range(DEPOSIT_EDGE, site.salt),
        smoothstep_range(DEPOSIT_EDGE, site.glacier),
        snow_share(site),
        upland,
        moisture,
    );
}

fn soil_share(layers: Layers) -> f32 {
    return (1.0 - layers.sand) * (1.0 - layers.salt) * (1.0 - layers.ice) * (1.0 - layers.rock);
}
