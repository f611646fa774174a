// The planet in its natural colours: land and water, lit by the sun and the sky.

#import terrella::climate::climate::{Cell, cell_at, Climate, local_climate, seasonal_ice_on}
#import terrella::common::maths::{inverse_lerp, lerp_range, ramp, smoothstep_range, soft_limit}
#import terrella::common::view::view
#import terrella::land::cover::{Chance, Lie, site_of, steepening}
#import terrella::land::grain::{Grain, grain_at}
#import terrella::land::land::{floor_share, land_material, mix_material, woods_share}
#import terrella::land::material::{Material, near_share}
#import terrella::land::natural::{Land, land_of}
#import terrella::land::provinces::Province
#import terrella::land::townscape::works_at
#import terrella::props::shade::{ground_prop_shadow, LEAF_LIGHT}
#import terrella::sky::atmosphere::Air
#import terrella::terrain::pixel::{Pixel, Surroundings, tilted}
#import terrella::terrain::shadow::hill_shadow
#import terrella::water::current::{Current, current_at, over_bed, STREAK_GAIN}
#import terrella::water::ice::{Ice, ice_on_water}
#import terrella::water::shore::{offshore_m, surf_share, swash_shade, SHORE_SEARCH_M}
#import terrella::water::water::{
    plume_share, river_albedo, sandbar, still_albedo, sun_glint, water_sheen, wave_normal, PLUME,
    SURF
}
#import terrella::water::wetland::{pool_albedo, pool_share}

// Snow lingers on slopes that face the pole, by so much for a unit of slope.
const SHADED_SNOW_K = 2.5;
// A stream waters its banks this well.
const BANK_WATERED = 0.66;
const BANK_RAGGEDNESS = 0.3;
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
const LEAST_OPENNESS = 0.45;
// A torrent is too broken to mirror anything.
const TORRENT_SLOPE = vec2f(0.25, 0.02);
// Hills and trees are mirrored when the eye is this low, and by so much in calm water and the sea.
const MIRROR_ALTITUDE_M = vec2f(4e4, 1e4);
const MIRROR_SHARE = vec2f(1.0, 0.75);
// The share of the sky that is seen from under trees.
const SKY_UNDER_TREES = 0.8;
// Between these pixels, and out from a shore, the shallowest water comes to hide its bed as
// this depth does.
const FLATS_M = vec2f(5.0, 30.0);
const FLATS_DEPTH_M = 3.5;
// Dust greys what air alone would turn pink.
const DUST_GREYING = vec3f(0.55, 0.0, 0.0);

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
    // From near, a green strip frays into its tussocks.
    let frays = near_share(grain) * ramp(1.1 * BANK_WATERED, BANK_WATERED, site.watered);
    site.watered *= saturate(1.0 + BANK_RAGGEDNESS * frays * (grain.speckle - 1.0));
    let poleward = -pixel.slope.z * clamp(3.0 * pixel.up.z, -1.0, 1.0);
    site.snow_margin_k += SHADED_SNOW_K * soft_limit(poleward, 1.0);
    return land_of(site, setting.climate, setting.province, pixel.ground.height_m);
}

fn open_sea_share(pixel: Pixel) -> f32 {
    return f32(pixel.ground.water == SEA) * pixel.wet;
}

fn water_albedo(pixel: Pixel, setting: Setting, on_stream: f32, current: Current) -> vec3f {
    var ground = pixel.ground;
    let grain = setting.grain;
    let out_m = offshore_m(pixel);
    let out = max(inverse_lerp(FLATS_M, pixel.size_m), saturate(out_m / SHORE_SEARCH_M.y));
    ground.depth_m = max(ground.depth_m, FLATS_DEPTH_M * out);
    var albedo = still_albedo(ground, setting.climate, setting.province, grain);
    albedo = mix(albedo, PLUME, plume_share(ground, setting.cell.silt, setting.province, grain));
    if on_stream > pixel.wet || ground.water == RIVER {
        albedo = river_albedo(ground, setting.climate, setting.province, grain);
        albedo = over_bed(albedo, pixel, grain);
        albedo = mix(albedo * exp2(STREAK_GAIN * current.streaks), SURF, current.foam);
    }
    let surf = surf_share(out_m, grain);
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
    ripples: vec3f,
    // How much of the sky trees hide.
    canopy: f32,
    lamps: vec3f,
}

fn surface_at(pixel: Pixel, setting: Setting) -> Surface {
    let land = land_at(pixel, setting);
    let bar = sandbar(pixel.ground, pixel.position, setting.grain);
    let on_bar = bar.share * (1.0 - land.layers.snow);
    let works = works_at(pixel, land, setting.grain);
    let canopy = floor_share(pixel.position) * woods_share(land, works) * (1.0 - pixel.wet);
    let lamps = works.lamps * (1.0 - pixel.wet);
    var dry = bar.material;
    if pixel.wet < 1.0 {
        let natural = land_material(pixel, land, setting.grain, works);
        dry = mix_material(natural, bar.material, on_bar * pixel.wet);
        dry.albedo *= mix(1.0, swash_shade(pixel, setting.grain), land.layers.sand);
    }

    // A stream loses itself in the pools that it crosses, and runs under a glacier.
    let pools = pool_share(pixel, land.layers.wetland);
    let in_pool = pools * (1.0 - pixel.wet);
    let on_stream = pixel.ground.river.share * (1.0 - pixel.wet) * (1.0 - land.layers.ice);
    let watery = (pixel.wet + on_stream * (1.0 - pools)) * (1.0 - on_bar) + in_pool;
    if watery == 0.0 {
        return Surface(dry, 0.0, vec3f(0.0), canopy, lamps);
    }
    let pool = pool_albedo(pixel.ground, setting.province, setting.grain);
    let is_river = on_stream > pixel.wet || pixel.ground.water == RIVER;
    let current = current_at(pixel, setting.grain, is_river);
    let open = water_albedo(pixel, setting, on_stream, current);
    let albedo = mix(open, pool, in_pool / max(watery, 1e-4));
    let ice = ice_at(pixel, setting, on_stream);
    let wet = mix_material(Material(albedo, vec3f(0.0)), ice.material, ice.cover);
    let liquid = watery * (1.0 - ice.cover) * (1.0 - saturate(albedo.r / SURF.r));
    return Surface(mix_material(dry, wet, watery), liquid, current.ripples, canopy, lamps);
}

// The factor on slopes for shading.
fn shading_lift(slope: f32, spacing_m: f32) -> f32 {
    let lift = steepening(spacing_m)
        * (1.0 + ORBIT_LIFT * inverse_lerp(ORBIT_SPACING_M, spacing_m));
    return lift * (1.0 + LOWLAND_LIFT * smoothstep_range(LOWLAND_SLOPE, lift * slope));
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
    let openness = facing * mix(lerp_range(SKY_IN_SIGHT, pixel.ground.exposure), 1.0, pixel.wet);
    let bounce = (1.0 - level) * saturate(sun_cosine) * (0.05 + 0.5 * material.albedo);
    return material.albedo * (sun * direct + sky * max(openness, LEAST_OPENNESS) + bounce);
}

// The light that leaves the ground, and the share of a mirror image that it lacks.
fn relief_light(pixel: Pixel, around: Surroundings) -> vec4f {
    let cell = cell_at(pixel.spot);
    let climate = local_climate(around.column, cell, pixel.ground.height_m);
    let grain = grain_at(pixel.position, pixel.size_m, pixel.spacing_m);
    let surface = surface_at(pixel, Setting(climate, cell, around.province, grain));

    let sky = around.sky;
    var sun = around.sun * hill_shadow(pixel, 0.0);
    let leaf_light = LEAF_LIGHT * sun * saturate(dot(pixel.up, view.sun));
    if NEAR {
        sun *= ground_prop_shadow(pixel.position);
    }
    let ambient = mix(sky, SKY_UNDER_TREES * sky + leaf_light, surface.canopy);
    let light = diffuse_light(pixel, surface.material, sun, ambient) + surface.lamps;
    if surface.liquid == 0.0 {
        return vec4f(light, 0.0);
    }

    let open_sea = open_sea_share(pixel);
    let calm = mix(inverse_lerp(TORRENT_SLOPE, length(pixel.slope)), 1.0, pixel.wet)
        * surface.liquid;
    let is_low = f32(!FUSED) * inverse_lerp(MIRROR_ALTITUDE_M, view.altitude_m);
    let left = is_low * lerp_range(MIRROR_SHARE, open_sea);
    let normal = wave_normal(pixel, grain, surface.ripples, open_sea);
    let sheen = water_sheen(pixel, normal, grain, sky * (1.0 - left)) * calm;
    let glint = sun * sun_glint(pixel, normal, grain, open_sea) * calm;
    return vec4f(light * (1.0 - sheen.a) + sheen.rgb + glint, sheen.a * left);
}

fn through_air(air: Air, light: vec3f) -> vec3f {
    return light * mix(air.transmittance, air.transmittance.ggg, DUST_GREYING) + air.glow;
}
