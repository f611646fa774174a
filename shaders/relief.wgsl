// The planet in its natural colours: land and water, lit by the sun and the sky.

// Snow lingers on slopes that face the pole, by so much for a unit of slope.
const SHADED_SNOW_K = 2.5;
// A stream waters its banks this well.
const BANK_WATERED = 0.66;
// A river's current keeps it open as if it were a lake this deep.
const CURRENT_AS_DEPTH_M = 12.0;
// From orbit, and on gentle ground, slopes are shaded as steeper still, or they would look ironed
// flat: by so much more, between these spacings and these slopes.
const ORBIT_LIFT = 0.5;
const ORBIT_SPACING_M = vec2f(1500.0, 8000.0);
const LOWLAND_LIFT = 0.5;
const LOWLAND_SLOPE = vec2f(0.35, 0.0);
// The share of the sky that a valley and a crest see.
const SKY_IN_SIGHT = vec2f(0.6, 1.4);
// Calm water mirrors the hills as dark shapes; the open sea is too rough, and a torrent too broken.
const MIRRORED_HILLS = vec3f(0.3, 0.3, 0.2);
const TORRENT_SLOPE = vec2f(0.25, 0.02);
// Dust greys what air alone would turn pink.
const DUST_GREYING = vec3f(0.55, 0.0, 0.0);

// How much the hills let through.
struct Clear {
    to_sun: f32,
    to_mirrored_sky: f32,
}

// All that is known of a pixel's place, once it has been looked up.
struct Setting {
    climate: Climate,
    cell: Cell,
    province: Province,
    grain: Grain,
}

fn land_at(pixel: Pixel, setting: Setting) -> Land {
    let grain = setting.grain;
    // From near, woods end at the edges of their crowns, and rock at those of its boulders.
    let mosaic = grain.mosaic + 0.3 * grain.crowns;
    let chance = Chance(setting.province.fertility, mosaic, grain.tone + grain.speckle, grain.blur);
    let lie = Lie(length(pixel.slope), pixel.spacing_m, setting.cell.floor_m);
    var site = site_of(pixel.ground, setting.climate, lie, chance);
    site.watered = max(site.watered, BANK_WATERED * pixel.ground.river.bank);
    let poleward = -pixel.slope.z * clamp(3.0 * pixel.up.z, -1.0, 1.0);
    site.snow_margin_k += SHADED_SNOW_K * soft_limit(poleward, 1.0);
    return land_of(site, setting.climate, setting.province, pixel.ground.height_m);
}

fn open_sea_share(pixel: Pixel) -> f32 {
    return f32(pixel.ground.water == SEA) * pixel.wet;
}

fn water_albedo(pixel: Pixel, setting: Setting, on_stream: f32) -> vec3f {
    let ground = pixel.ground;
    let grain = setting.grain;
    var albedo = still_albedo(ground, setting.climate, setting.province, grain);
    albedo = mix(albedo, PLUME, plume_share(ground, setting.cell.silt, setting.province, grain));
    if on_stream > pixel.wet || ground.water == RIVER {
        albedo = river_albedo(ground, setting.climate, setting.province, grain);
    }
    let surf = surf_share(pixel.shore_px * pixel.size_m, grain);
    return mix(albedo, SURF, open_sea_share(pixel) * surf);
}

fn ice_at(pixel: Pixel, setting: Setting, on_stream: f32) -> Ice {
    let open_sea = open_sea_share(pixel);
    let water = select(SMALL_LAKE, SEA, open_sea > 0.0);
    let depth_m = max(pixel.ground.depth_m, 0.0) + CURRENT_AS_DEPTH_M * on_stream;
    let margin_k = seasonal_ice_on(setting.climate, water, depth_m).margin_k;
    return ice_on_water(margin_k, pixel.position, setting.province, setting.grain, open_sea);
}

struct Surface {
    material: Material,
    // The share of the pixel that is water with no ice on it.
    liquid: f32,
}

fn surface_at(pixel: Pixel, setting: Setting) -> Surface {
    let land = land_at(pixel, setting);
    let bar = sandbar(pixel.ground, pixel.position, setting.grain);
    let on_bar = bar.share * (1.0 - land.layers.snow);
    var dry = bar.material;
    if pixel.wet < 1.0 {
        dry = mix_material(land_material(land, setting.grain), bar.material, on_bar * pixel.wet);
    }

    // A stream loses itself in the pools that it crosses, and runs under a glacier.
    let pools = pool_share(pixel, land.layers.wetland);
    let in_pool = pools * (1.0 - pixel.wet);
    let on_stream = pixel.ground.river.share * (1.0 - pixel.wet) * (1.0 - land.layers.ice);
    let watery = (pixel.wet + on_stream * (1.0 - pools)) * (1.0 - on_bar) + in_pool;
    if watery == 0.0 {
        return Surface(dry, 0.0);
    }
    let pool = pool_albedo(pixel.ground, setting.province, setting.grain);
    let albedo = mix(water_albedo(pixel, setting, on_stream), pool, in_pool / max(watery, 1e-4));
    let ice = ice_at(pixel, setting, on_stream);
    let wet = mix_material(Material(albedo, vec3f(0.0)), ice.material, ice.cover);
    return Surface(mix_material(dry, wet, watery), watery * (1.0 - ice.cover));
}

// The factor on slopes for shading.
fn shading_lift(slope: f32, spacing_m: f32) -> f32 {
    let lift = steepening(spacing_m) * (1.0 + ORBIT_LIFT * along(ORBIT_SPACING_M, spacing_m));
    return lift * (1.0 + LOWLAND_LIFT * across(LOWLAND_SLOPE, lift * slope));
}

// Lambert's law for the sun, with the sky and the light that the ground before a slope throws back.
fn diffuse_light(pixel: Pixel, material: Material, sun: vec3f, sky: vec3f) -> vec3f {
    let lift = max(shading_lift(length(pixel.slope), pixel.spacing_m), view.exaggeration);
    let normal = tilted(tilted(pixel.up, pixel.slope * lift * (1.0 - pixel.wet)), material.bump);
    let level = dot(normal, pixel.up);
    let sun_cosine = dot(pixel.up, view.sun);
    let direct = saturate(dot(normal, view.sun)) * ramp(-0.03, 0.02, sun_cosine);
    // The sky is brightest around the sun, which gives form even to slopes in shadow.
    let facing = 0.3 + 0.9 * level + 0.6 * (dot(normal, view.sun) - level * sun_cosine);
    let openness = facing * mix(between(SKY_IN_SIGHT, pixel.ground.exposure), 1.0, pixel.wet);
    let bounce = (1.0 - level) * saturate(sun_cosine) * (0.05 + 0.5 * material.albedo);
    return material.albedo * (sun * direct + sky * max(openness, 0.1) + bounce);
}

// The light that leaves the ground.
fn relief_light(pixel: Pixel, around: Surroundings, clear: Clear) -> vec3f {
    let cell = cell_at(pixel.spot);
    let climate = local_climate(around.column, cell, pixel.ground.height_m);
    let grain = grain_at(pixel.position, pixel.size_m, pixel.spacing_m);
    let surface = surface_at(pixel, Setting(climate, cell, around.province, grain));

    let sun_cosine = dot(pixel.up, view.sun);
    let sky = skylight(sun_cosine);
    var sun = sunlight(pixel.ground.height_m, sun_cosine) * clear.to_sun;
    if CLOUDS {
        sun *= cloud_shade(as_drawn(pixel));
    }
    let light = diffuse_light(pixel, surface.material, sun, sky);
    if surface.liquid == 0.0 {
        return light;
    }

    let open_sea = open_sea_share(pixel);
    let unhidden = max(clear.to_mirrored_sky, 0.4 * open_sea);
    let mirrored = sky * mix(MIRRORED_HILLS, vec3f(1.0), unhidden);
    let calm = mix(along(TORRENT_SLOPE, length(pixel.slope)), 1.0, pixel.wet);
    let sheen = water_sheen(pixel, grain, open_sea, sun, mirrored) * calm;
    return light + surface.liquid * (sheen.rgb - light * sheen.a);
}

fn through_air(air: Air, light: vec3f) -> vec3f {
    return light * mix(air.transmittance, air.transmittance.ggg, DUST_GREYING) + air.glow;
}
