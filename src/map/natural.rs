//! Natural colour, as linear albedo. It follows continuous warmth and moisture, not class borders.

use glam::{DVec3, Vec3};

use super::provinces::{Province, Provinces};
use crate::Water;
use crate::base::hash::smooth_noise;
use crate::base::math::smoothstep;
use crate::climate::plants::{greenness, growing_warmth_c, moisture};
use crate::climate::{Ice, LocalClimate};
use crate::detail::Ground;

/// From sRGB bytes. Squaring is near enough to the standard curve for choosing colours by eye.
const fn albedo(red: u8, green: u8, blue: u8) -> Vec3 {
    let [r, g, b] = [red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0];
    Vec3::new(r * r, g * g, b * b)
}

pub(crate) const SNOW: Vec3 = albedo(240, 243, 247);
pub(crate) const ICE: Vec3 = albedo(214, 227, 238);
pub(crate) const ROCK: Vec3 = albedo(122, 112, 101);
pub(crate) const SAND: Vec3 = albedo(224, 188, 134);
pub(crate) const SALT: Vec3 = albedo(232, 226, 212);
pub(crate) const WETLAND: Vec3 = albedo(54, 88, 66);
pub(crate) const SHALLOW_WATER: Vec3 = albedo(58, 122, 138);
pub(crate) const SHELF_WATER: Vec3 = albedo(34, 80, 122);
pub(crate) const DEEP_WATER: Vec3 = albedo(18, 46, 92);

/// The depths at which water is half way from shallow to shelf, and from shelf to deep.
const SHALLOWS_M: f32 = 18.0;
const SHELF_M: f32 = 700.0;
/// Trees need a month this warm, however mild the rest of the year.
const TREE_LINE_C: f32 = 8.0;

#[cfg(feature = "viewer")]
pub(crate) const SHADER_NUMBERS: &[(&str, f32)] =
    &crate::base::named![SHALLOWS_M, SHELF_M, TREE_LINE_C];
#[cfg(feature = "viewer")]
pub(crate) const SHADER_COLOURS: &[(&str, Vec3)] = &crate::base::named![
    SNOW,
    ICE,
    ROCK,
    SAND,
    SALT,
    WETLAND,
    SHALLOW_WATER,
    SHELF_WATER,
    DEEP_WATER
];

fn heat(growing_warmth_c: f32) -> f32 {
    smoothstep(9.0, 23.0, growing_warmth_c)
}

/// Soil and low plants.
pub(crate) fn open_colour(growing_warmth_c: f32, moisture: f32, greenness: f32) -> Vec3 {
    let hot = heat(growing_warmth_c);
    let parched = smoothstep(0.22, 0.03, moisture);
    let hot_soil = albedo(184, 146, 104).lerp(albedo(212, 180, 134), parched);
    let soil = albedo(158, 142, 116).lerp(hot_soil, hot);

    let hay = albedo(138, 124, 88).lerp(albedo(160, 138, 86), hot);
    let grass = hay.lerp(albedo(98, 124, 60).lerp(albedo(108, 128, 58), hot), greenness);
    let tundra = albedo(116, 104, 84).lerp(albedo(104, 112, 76), greenness);
    let low_plants = tundra.lerp(grass, smoothstep(2.0, 5.5, growing_warmth_c));

    let cover = smoothstep(0.06, 0.42, moisture) * smoothstep(0.1, 1.6, growing_warmth_c);
    ROCK.lerp(soil, smoothstep(0.0, 3.0, growing_warmth_c)).lerp(low_plants, cover)
}

pub(crate) fn forest_colour(growing_warmth_c: f32, greenness: f32) -> Vec3 {
    let broadleaf = albedo(92, 88, 60).lerp(albedo(58, 96, 46), greenness);
    let jungle = albedo(78, 94, 50).lerp(albedo(38, 82, 40), greenness);
    let mild = smoothstep(4.5, 10.0, growing_warmth_c);
    albedo(46, 74, 50).lerp(broadleaf.lerp(jungle, heat(growing_warmth_c)), mild)
}

/// The share of the ground under trees.
pub(crate) fn tree_share(growing_warmth_c: f32, moisture: f32) -> f32 {
    smoothstep(0.42, 1.1, moisture) * smoothstep(2.4, 4.4, growing_warmth_c)
}

pub(crate) fn water_colour(depth_m: f32) -> Vec3 {
    let past = |half_way_m: f32| depth_m.max(0.0) / (depth_m.max(0.0) + half_way_m);
    SHALLOW_WATER.lerp(SHELF_WATER, past(SHALLOWS_M)).lerp(DEEP_WATER, past(SHELF_M))
}

/// The colour of a place in a month or, with none, at the best of its year and under only the ice
/// that lasts. `slope` is rise over run.
pub(crate) fn colour(
    place: DVec3,
    ground: &Ground,
    climate: &LocalClimate,
    month: Option<usize>,
    slope: f32,
    provinces: &Provinces,
) -> [f32; 3] {
    let temperatures = &climate.temperature_c;
    let warmest = (0..12).max_by(|&a, &b| temperatures[a].total_cmp(&temperatures[b]));
    let ice_month = month.or(warmest).unwrap_or(0);
    let ice = ground.ice(climate, ice_month);
    let bare = smoothstep(0.55, 1.0, slope);
    let colour = match ice {
        Ice::Sea => {
            pack_ice(place, climate.sea_ice_margin_k(ice_month, ground.depth_m), ground.depth_m)
        }
        Ice::Lake => ICE,
        Ice::Snow | Ice::Glacier => SNOW.lerp(ROCK, 0.8 * bare),
        Ice::None if ground.water == Water::Sea || ground.water.is_lake() => {
            water_colour(ground.depth_m)
        }
        Ice::None => open_land(ground, climate, month, slope, provinces.at(place)).lerp(ROCK, bare),
    };
    colour.to_array()
}

/// Toward its edge the pack breaks up into tongues and loose floes.
fn pack_ice(place: DVec3, margin_k: f32, depth_m: f32) -> Vec3 {
    let octaves = [(9.0, 0.5), (24.0, 0.3), (65.0, 0.2), (170.0, 0.12), (450.0, 0.08)];
    let noise: f32 =
        octaves.iter().map(|&(bumps, weight)| weight * smooth_noise(0, place * bumps).x).sum();
    let packed = smoothstep(0.0, 1.3, 1.35 * margin_k - (1.0 + 2.6 * noise).max(0.0));
    water_colour(depth_m).lerp(ICE * (0.96 - 0.12 * noise), packed * packed)
}

fn open_land(
    ground: &Ground,
    climate: &LocalClimate,
    month: Option<usize>,
    slope: f32,
    province: Province,
) -> Vec3 {
    let share = |byte: u8| f32::from(byte) / 255.0;
    let (watered, ridge) = (share(ground.cover.watered), 2.0 * share(ground.cover.exposure) - 1.0);
    let warmth_c = growing_warmth_c(climate);
    // Ridges shed their rain where they are steep or stony; on deep soil they hardly show.
    let shedding = 0.08 + 0.3 * smoothstep(-0.3, 1.1, province.stoniness + 14.0 * slope);
    let kept = (1.0 - shedding * ridge) * libm::exp2f(0.3 * province.fertility);
    let moisture = moisture(climate.annual_rain_mm(), warmth_c) * kept;
    let moisture = moisture.max(1.2 * watered);
    let green_in = |m: usize| greenness(climate.temperature_c[m], climate.rainfall_mm[m], moisture);
    let green = month.map_or_else(|| (0..12).map(green_in).fold(0.0, f32::max), green_in);
    let barren = smoothstep(0.55, 0.12, moisture);
    let stony = smoothstep(-0.3, 1.5, province.stoniness + 1.3 * ridge + 4.0 * slope.min(0.15));
    let soil =
        province.redness * Vec3::new(0.02, -0.13, -0.24) - stony * Vec3::new(0.85, 0.86, 0.72);
    let plants =
        province.redness * Vec3::new(0.2, 0.1, -0.04) - 0.1 * province.fertility + 0.16 * ridge;
    let trees = tree_share(warmth_c, moisture)
        * smoothstep(-1.5, 1.5, climate.warmest_month_c() - TREE_LINE_C);
    let land = open_colour(warmth_c, moisture, green).lerp(forest_colour(warmth_c, green), trees);
    (land * plants.lerp(soil, barren).map(libm::exp2f))
        .lerp(WETLAND, 0.7 * ground.cover.wetland())
        .lerp(SAND, share(ground.cover.sand))
        .lerp(SALT, share(ground.cover.salt))
}
