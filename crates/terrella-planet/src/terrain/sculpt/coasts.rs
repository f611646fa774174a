//! Land and sea, and the ragged edge that they share with plateaus and lakes.

use super::SculptMark;
use super::site::{FINEST_KM, Painted, StrokeContext, by_piece};
use crate::base::math::{lerp, smoothstep};
use crate::terrain::profiles;
use crate::terrain::profiles::SHELF_EDGE_M;
use crate::terrain::tools::patch::Points;

/// How far capes and gulfs stray from the brush's edge, as a share of its size.
const LOBES: f32 = 0.13;
/// A long stroke also swells and narrows by this share, over several times its size.
const SWELLING: f32 = 0.2;
/// The edge never strays further than this share.
const STRAY_LIMIT: f32 = 0.85;
/// A narrow brush has the size of a wider one, up to this, or it would draw a canal.
const NARROW_KM: f32 = 170.0;
/// A dab is this much longer one way, and shorter the other.
const OBLONG: f32 = 0.16;
/// This share of the radius is always inside, so that a strait or an isthmus is never cut.
const CORE: f32 = 0.3;
/// A brush this wide has bays and sounds as large as a continent's.
const CONTINENT_KM: f32 = 520.0;
/// The height inland of the generator's plains.
const USUAL_INLAND_M: f32 = 400.0;
/// Old coasts rise to meet new land over this distance.
const JOINING_KM: f32 = 260.0;
const OLD_RANGE_M: f32 = 1150.0;
/// As a share of that.
const ISLAND_HILLS: f32 = 0.85;
const SHELF_KM: f32 = 58.0;
const SLOPE_KM: f32 = 300.0;

/// The character of each place, as `tectonic::regions` has it for generated land.
pub(super) struct LandCharacter {
    pub warped: Points,
    /// From 0, where coasts are smooth and plains flat, to 1, where both are broken.
    wildness: Vec<f32>,
    /// From 0 on a low platform to 1 on a high tableland.
    stand: Vec<f32>,
    pub hills: Vec<f32>,
}

impl LandCharacter {
    pub fn of(site: &StrokeContext) -> Self {
        let broad = |name, km| site.fractal(name, km, km / 4.0, 0.55).over(&site.points);
        let wild = broad("wild", 1500.0);
        let stand = broad("stand", 2600.0);
        // Ice has scoured the high latitudes.
        let scoured = |i: usize| smoothstep(0.65, 0.88, site.points.z[i].abs());
        Self {
            warped: site.warped(),
            wildness: site.each(|i| lerp(0.12, 0.9, smoothstep(-1.5, 2.0, wild[i] + scoured(i)))),
            stand: site.each(|i| smoothstep(-2.2, 2.6, stand[i])),
            hills: site.fractal("hills", 230.0, FINEST_KM, 0.75).over(&site.points),
        }
    }
}

/// Kilometres inside a natural edge that encloses as much as the brush does. `brokenness` is a
/// factor on its bays and sounds.
pub(super) fn ragged_km(
    site: &StrokeContext,
    country: &LandCharacter,
    brokenness: f32,
) -> Vec<f32> {
    let radius_km = site.radius_km;
    let warped = &country.warped;
    let drawn_km = drawn_km(site, warped);
    let length = smoothstep(radius_km, 5.0 * radius_km, site.path.length_km());
    let size_km = libm::hypotf(radius_km, (radius_km * lerp(0.8, 2.0, length)).min(NARROW_KM));
    let scale = (size_km / CONTINENT_KM).min(1.0);
    let noise = |name, largest_km: f32, smallest_km: f32, gain| {
        site.fractal(name, largest_km * scale, smallest_km, gain).over(warped)
    };
    let mut lobes = site.fractal("lobes", 1.2 * size_km, size_km / 4.0, 0.7).over(warped);
    standardise(&mut lobes, |i| drawn_km[i].abs() < 0.3 * radius_km + site.cell_km());
    let swelling = site.fractal("swelling", 2.8 * size_km, 2.0 * size_km, 1.0).over(warped);
    let shores = noise("shores", 260.0, FINEST_KM, 0.78);
    let sounds = noise("sounds", 800.0, 90.0 * scale, 0.45);
    let fjords = noise("fjords", 210.0, 40.0 * scale, 0.45);
    let roughness = brokenness * site.recipe.roughness as f32;
    let limit_km = STRAY_LIMIT * size_km;
    let ragged_km = site.each(|i| {
        let wild = roughness * country.wildness[i];
        let fray_km = profiles::fray_km(roughness, wild) * shores[i];
        let stray_km =
            size_km * (LOBES * lobes[i] + length * SWELLING * swelling[i]) + scale * fray_km;
        let whole_km = drawn_km[i] + limit_km * libm::tanhf(stray_km / limit_km);
        let inlets = [sounds[i], fjords[i]];
        let deep_km = 0.25 * (drawn_km[i] / scale - 150.0).max(0.0);
        scale * profiles::with_inlets_km(whole_km / scale, fray_km, wild, inlets, deep_km)
    });

    let wanted = drawn_km.iter().filter(|&&km| km > 0.0).count();
    let shift_km = level_of_top(&ragged_km, wanted).clamp(-0.15 * size_km, 0.15 * size_km);
    let core_km = if site.stroke.is_outline {
        -limit_km
    } else {
        (CORE * radius_km).max(radius_km.min(1.5 * site.cell_km()))
    };
    site.each(|i| {
        let spine_km = core_km * (1.0 + 0.2 * shores[i].abs()) - site.km[i];
        (ragged_km[i] - shift_km).max(spine_km)
    })
}

/// Kilometres inside the brush's own edge.
fn drawn_km(site: &StrokeContext, warped: &Points) -> Vec<f32> {
    let mut path_km = by_piece(&site.region, warped, |piece| site.path.kms_to(piece));
    if let Some(centre) = site.path.starts().next().filter(|_| site.path.length_km() == 0.0) {
        let axis = site.dice_at(centre).heading(centre);
        for (i, km) in path_km.iter_mut().enumerate() {
            let along = (warped.get(i) - centre).normalize_or_zero().dot(axis);
            *km *= lerp(1.0 + OBLONG, 1.0 / (1.0 + OBLONG), along * along);
        }
    }
    // Measured again, since a scribble's inside is far from its edge but near its path.
    let edge_km = if site.stroke.is_outline { 0.0 } else { site.radius_km };
    site.region.signed_km(&site.each(|i| edge_km - path_km[i]))
}

/// Brings the values that matter to a mean of 0 and a deviation of 1, so that no stroke is left
/// round, or torn apart, by the luck of the noise.
fn standardise(values: &mut [f32], matters: impl Fn(usize) -> bool) {
    let chosen: Vec<f64> =
        (0..values.len()).filter(|&i| matters(i)).map(|i| values[i].into()).collect();
    let count = chosen.len().max(1) as f64;
    let mean = chosen.iter().sum::<f64>() / count;
    let deviation = (chosen.iter().map(|v| (v - mean) * (v - mean)).sum::<f64>() / count).sqrt();
    values.iter_mut().for_each(|value| *value = (*value - mean as f32) / deviation.max(0.3) as f32);
}

/// The level that `count` of the values lie above.
pub(super) fn level_of_top(values: &[f32], count: usize) -> f32 {
    let mut values = values.to_vec();
    let at = count.min(values.len() - 1);
    *values.select_nth_unstable_by(at, |a, b| b.total_cmp(a)).1
}

pub(super) fn land(site: &StrokeContext) -> Painted {
    let country = LandCharacter::of(site);
    let ground_m = &site.ground_m;
    let inside_km = ragged_km(site, &country, 1.0);
    let shelved_m = with_shelf_m(site, &country, &inside_km);
    // Heights follow the distance from the sea that is left, so old and new land are one.
    let inland_km = site.region.signed_km(&site.each(|i| inside_km[i].max(coastward(ground_m[i]))));
    let new_km = site.region.signed_km(&site.each(|i| inside_km[i].min(-coastward(ground_m[i]))));
    let plains_m = plains_m(site, &country, &inland_km);
    let lake_m = site.marked(SculptMark::LakeLevelM);
    let heights_m = site.each(|i| {
        if inland_km[i] > 0.0 {
            let is_filled = lake_m[i] != 0.0 && inside_km[i] > 0.0;
            let fill_m =
                if is_filled { lake_m[i] - site.stroke.sea_level_m as f32 + 2.0 } else { 0.0 };
            let joined = smoothstep(-JOINING_KM.min(site.radius_km + 60.0), 0.0, new_km[i]);
            (plains_m[i] * joined).max(ground_m[i]).max(fill_m)
        } else {
            shelved_m[i]
        }
    });
    let share =
        |i: usize| smoothstep(0.0, 0.5, (heights_m[i] - ground_m[i]) / heights_m[i].max(1.0));
    let worn_m = site.worn(&heights_m, share);
    // Rivers may drown their own mouths, but not the land that was asked for.
    site.each(|i| worn_m[i].max(heights_m[i].min(0.12 * (inland_km[i] - site.cell_km())))).into()
}

/// A height as a rough distance from the coast, which has the same sign.
fn coastward(height_m: f32) -> f32 {
    if height_m > 0.0 { 0.3 * height_m } else { 0.3 * height_m - 1e-3 }
}

/// Plains, tablelands, hills, and here and there an old range.
fn plains_m(site: &StrokeContext, country: &LandCharacter, inland_km: &[f32]) -> Vec<f32> {
    let LandCharacter { warped, wildness, stand, hills } = country;
    let uplands = site.fractal("uplands", 1700.0, 50.0, 0.58).over(warped);
    let massifs = site.fractal("massifs", 620.0, 70.0, 0.6).over(warped);
    let folds = site.fractal("folds", 1500.0, 180.0, 0.42).over(warped);
    let crags = site.fractal("crags", 210.0, FINEST_KM, 0.85).ridged_over(warped);
    let roughness = site.recipe.roughness as f32;
    let factor = site.height_m() / USUAL_INLAND_M;
    // An island is the top of a hill, and the smaller it is the less room it has for a plain.
    let smallness = smoothstep(1100.0, 0.0, inland_km.iter().copied().fold(0.0, f32::max));
    let mut knolls = site.fractal("knolls", site.radius_km.min(330.0), 30.0, 0.6).over(warped);
    standardise(&mut knolls, |i| inland_km[i] > 0.0);
    site.each(|i| {
        let km = inland_km[i].max(0.0);
        let country = [stand[i], wildness[i], uplands[i], massifs[i], hills[i]];
        let belt = smoothstep(0.5, 0.0, folds[i].abs()) * smoothstep(-0.2, 1.4, massifs[i]);
        let knolls = ISLAND_HILLS * smallness * smoothstep(-0.9, 1.9, knolls[i]);
        let craggy = (0.7 + roughness * (0.27 * crags[i] + 0.1 * hills[i])).max(0.1);
        let range_m = OLD_RANGE_M * belt.max(knolls) * craggy * km / (km + 45.0);
        factor * (profiles::plain_m(km, country, roughness) + range_m)
    })
}

/// The ground, with a shelf and a slope built up round all that is inside; at most 0 m there.
pub(super) fn with_shelf_m(
    site: &StrokeContext,
    country: &LandCharacter,
    inside_km: &[f32],
) -> Vec<f32> {
    let shore_km = site.region.signed_km(inside_km);
    let widths_km = shelf_widths_km(site, country);
    let scale = (site.radius_km / CONTINENT_KM).clamp(0.25, 1.0);
    let spurs = site.fractal("spurs", 300.0 * scale, FINEST_KM, 0.65).over(&site.points);
    let rough_edge_km = site.each(|i| shore_km[i] + scale * widths_km[i]);
    let edge_km = site.region.blurred(rough_edge_km, 30.0 * scale);
    site.each(|i| {
        let offshore_km = (-shore_km[i]).max(0.0);
        let shelf_km = (edge_km[i] + 6.0 * country.hills[i]).max(shore_km[i] + 14.0);
        let shelf_m = profiles::shelf_m(offshore_km, shelf_km).min(-1.0);
        let slope_km = SLOPE_KM * scale.sqrt() * (0.85 + 0.2 * spurs[i]).clamp(0.4, 1.2);
        let descent = profiles::descent(-shelf_km / slope_km);
        site.ground_m[i] + (shelf_m - site.ground_m[i]).max(0.0) * (1.0 - descent)
    })
}

fn shelf_widths_km(site: &StrokeContext, country: &LandCharacter) -> Vec<f32> {
    let widths = site.fractal("shelves", 1100.0, 100.0, 0.6).over(&site.points);
    site.each(|i| (SHELF_KM * libm::expf(0.8 * widths[i] + 0.5 - country.stand[i])).min(220.0))
}

pub(super) fn sea(site: &StrokeContext) -> Painted {
    let country = LandCharacter::of(site);
    let ground_m = &site.ground_m;
    let ragged_km = ragged_km(site, &country, 0.9);
    // The sea runs up the valleys, and high ground stands out as capes.
    let mean_m = site.region.blurred(ground_m.clone(), 0.3 * site.radius_km.min(300.0));
    let moved_km = site.each(|i| {
        let hollow =
            (mean_m[i].max(0.0) - ground_m[i].max(0.0)) / (0.25 * mean_m[i].max(0.0) + 60.0);
        let room_km = (0.4 * site.km[i].abs()).min(0.2 * site.radius_km).min(60.0);
        ragged_km[i] + room_km * libm::tanhf(hollow)
    });
    // A speck of sea inland would be a pit.
    let broad_km = site.region.blurred(moved_km.clone(), 1.5 * site.cell_km());
    let inside_km = site.each(|i| {
        let km = moved_km[i].min(broad_km[i] + 0.25 * site.cell_km());
        let is_spine = !site.stroke.is_outline && site.km[i] < 1.5 * site.cell_km();
        if is_spine { km.max(ragged_km[i]) } else { km }
    });
    let offshore_km =
        site.region.signed_km(&site.each(|i| inside_km[i].max(-coastward(ground_m[i]))));
    let new_km = site.region.signed_km(&site.each(|i| inside_km[i].min(coastward(ground_m[i]))));
    let seabed_m = seabed_m(site, &country, &offshore_km);
    let heights_m = site.each(|i| {
        if ground_m[i] <= 0.0 {
            let deepened = smoothstep(-0.5, 0.3, inside_km[i] / site.radius_km.min(400.0));
            ground_m[i] + deepened * (seabed_m[i] - ground_m[i]).min(0.0)
        } else if inside_km[i] > 0.0 {
            seabed_m[i]
        } else {
            let slope_km =
                (site.radius_km + 60.0).min(250.0) * lerp(1.0, 0.45, country.wildness[i]);
            let left = 1.0 - (-new_km[i] / slope_km).clamp(0.01, 1.0);
            ground_m[i] * (1.0 - left * left)
        }
    });
    let share =
        |i: usize| smoothstep(0.0, 0.3, (ground_m[i] - heights_m[i]) / ground_m[i].max(1.0));
    let worn_m = site.worn(&heights_m, |i| if heights_m[i] > 0.0 { share(i) } else { 0.0 });
    site.each(|i| {
        worn_m[i].clamp(heights_m[i].min(0.3 * heights_m[i]), ground_m[i].max(heights_m[i]))
    })
    .into()
}

fn seabed_m(site: &StrokeContext, country: &LandCharacter, offshore_km: &[f32]) -> Vec<f32> {
    /// Deep enough that the finer levels raise no bar across a strait.
    const CHANNEL_M: f32 = -45.0;
    let widths_km = shelf_widths_km(site, country);
    let deeps = site.fractal("deeps", 1500.0, 3.0 * FINEST_KM, 0.7).over(&country.warped);
    let depth_m = site.height_m();
    site.each(|i| {
        let km = offshore_km[i].max(0.0);
        let shelf_km = widths_km[i] + 6.0 * country.hills[i] - km;
        let shelf_m = profiles::shelf_m(km, shelf_km).min(CHANNEL_M * km / (km + 10.0) - 1.0);
        let floor_m = -depth_m * (1.0 - 0.04 * deeps[i] - 0.015 * country.hills[i]);
        let shelf_m = shelf_m * (floor_m / SHELF_EDGE_M).min(1.0);
        lerp(shelf_m, floor_m, profiles::descent(-shelf_km / SLOPE_KM))
    })
}
