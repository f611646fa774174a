//! The largest forms under the world's cells: massifs and ranges, and the basins between them.
//!
//! The land is two surfaces. The *fill* is the sediment that the world's rivers have spread, and the
//! *rock* stands out of it in ranges and sinks under it in basins.

use glam::DVec3;
use terrella_planet::base::hash::smooth_noises;
use terrella_planet::base::math::{at_least, at_most, inverse_lerp, lerp, ramp};
use terrella_planet::base::simd::{BATCH, Batch3, apply, find_in, gathered, vectorised};
use terrella_planet::world::Character;

use super::{LevelContext, VALLEY_SIDE_M};
use crate::raster::Raster;
use crate::rivers::RiverReach;
use crate::sheet::{FaceRasters, OUTSIDE};
use crate::stamp::{LatticeSegment, Runs, each_lane};

/// Ranges and basins alternate over these distances along and across the grain, and at random.
const ALONG_M: f32 = 70_000.0;
const ACROSS_M: f32 = 16_000.0;
const MASSIF_M: f32 = 24_000.0;
/// No form is narrower than this many samples.
const NARROWEST: f32 = 3.0;
/// Summits stand this share of the relief above the cells, before valleys are cut.
const HILL_LIFT: f32 = 0.15;
const DESERT_LIFT: f32 = 1.2;
/// Fjords lie between highlands, which cells that are half water hide.
const FJORD_LIFT: f32 = 0.9;
const FJORD_HEAD_M: f32 = 1100.0;
/// And by this share more or less, from massif to massif.
const MASSIF_SHARE: f32 = 0.7;
/// The smaller this is, the more abruptly a range rises from its basin.
const RANGE_FOOT: f32 = 0.65;
/// The rock of a basin lies this share of the relief under its fill.
const BASIN_DEPTH: f32 = 0.4;
/// Between these reliefs hardness comes to decide on basins, which take this share of the softest rock.
const MOUNTAIN_RELIEF_M: [f32; 2] = [250.0, 700.0];
const SOFT_BASINS: f32 = 0.5;
const SOFT_ROCK: [f32; 2] = [0.0, -0.8];
const HARD_ROCK: [f32; 2] = [0.0, 0.6];
/// How much ranges shun the world's rivers, in units of the noise.
const SHUNNING: f32 = 0.35;
/// A desert range stands on an apron of fans, this share of the relief high.
const APRON: f32 = 0.3;
/// How much ruggedness varies from massif to massif.
const PATCHINESS: f32 = 0.8;
const EVER_RUGGED_M: f32 = 2400.0;
/// At sea the fill lies this many times as deep as the rock, so it never shows.
const SEA_FILL: f32 = 1.5;
const SHELF_M: f32 = -60.0;
const BANK_M: f32 = 2.0;
const SAND_DEPTH_M: f32 = 250.0;
/// Samples within which a river sets the height of the fill.
const FILL_REACH: f32 = 2.8;

/// A warp of the domain that draws noise out along the grain of the land.
#[inline(always)]
pub(super) fn grained(along: DVec3, across: f32) -> DVec3 {
    along + DVec3::new(0.6, 0.0, 0.8) * f64::from(across)
}

/// Sets the rock and the fill, from the interpolated cells in `rock_m`.
#[apply(vectorised)]
pub(super) fn raise(
    scale: &LevelContext,
    sheet: &mut FaceRasters,
    above: &FaceRasters,
    reaches: &[RiverReach],
) {
    let patch = sheet.patch;
    let width = sheet.patch.size().x as usize;
    if sheet.rock_m.is_nowhere_above(0.0) {
        sheet.fill_m = Raster::from_rows(patch.size(), |y, row| {
            row.extend(sheet.rock_m.row(y).iter().map(|rock_m| rock_m * SEA_FILL));
        });
        return;
    }
    let (weights, sums_m) = river_heights(scale, sheet, reaches);
    let landscape = sheet.landscape.clone();
    let mut relief_m = landscape.rows(&patch, |land| land.relief_m);
    let mut lift_m = landscape.rows(&patch, lift_m);
    let mut buried = landscape.rows(&patch, buried_share);
    let mut level = landscape.rows(&patch, |land| at_least(land.flooded, 0.85 * land.plateau));
    let mut trough = landscape.rows(&patch, |land| land.ice * ramp(150.0, 550.0, land.relief_m));
    let mut faulting = landscape.rows(&patch, |land| land.faulting);
    let from = patch.min / 2 - above.patch.min;
    let [mut noise, rugged] = noises(scale, above).map(|noise| noise.refined(from, patch.size()));
    let [mut standing, mut flat_m] = [(); 2].map(|()| vec![0.0; width]);
    for y in 0..patch.size().y as usize {
        let row = |raster| &Raster::row(raster, y)[..width];
        let relief_m = &relief_m.row(y)[..width];
        let lift_m = &lift_m.row(y)[..width];
        let buried = &buried.row(y)[..width];
        let level = &level.row(y)[..width];
        let rugged = row(&rugged);
        let noise = &mut noise.row_mut(y)[..width];
        let weight = row(&weights);
        let sum_m = row(&sums_m);
        let faulting = &faulting.row(y)[..width];
        let trough = &trough.row(y)[..width];
        let sand = row(&sheet.sand);
        let standing = &mut standing[..width];
        let flat_m = &mut flat_m[..width];
        let rock_m = &mut sheet.rock_m.row_mut(y)[..width];
        let fill_m = &mut sheet.fill_m.row_mut(y)[..width];
        let ruggedness = &mut sheet.ruggedness.row_mut(y)[..width];
        for x in 0..width {
            let by_river = weight[x] / (weight[x] + 2.0);
            noise[x] += SHUNNING * (1.0 - 2.0 * by_river) * (1.0 - trough[x]);
            // The noise's quantile for the share that is to be buried, roughly.
            let excess = lerp(buried[x], 0.95, 0.7 * ramp(-1.0, 0.3, sand[x])) - 0.5;
            standing[x] = 3.0 * (noise[x] - excess * (1.0 + 3.5 * excess * excess));
            let rivers_m = (sum_m[x] + 1e-3 * rock_m[x]) / (weight[x] + 1e-3);
            let apron_m = APRON * faulting[x] * relief_m[x] * ramp(-1.6, 0.4, standing[x]);
            flat_m[x] = at_most(rivers_m + apron_m * (1.0 - by_river), rock_m[x]);
        }
        for x in 0..width {
            let patchiness =
                at_least(1.0 + PATCHINESS * ramp(EVER_RUGGED_M, 0.0, relief_m[x]) * rugged[x], 0.3);
            let on_land = relief_m[x] * patchiness * (1.0 / VALLEY_SIDE_M);
            ruggedness[x] = if rock_m[x] > 0.0 { on_land } else { ruggedness[x] };
        }
        for x in 0..width {
            let cells_m = rock_m[x];
            let risen = at_least(standing[x], 0.0);
            let fjord = FJORD_LIFT * trough[x] * ramp(FJORD_HEAD_M, 0.0, cells_m);
            let lift_m = lift_m[x] + (MASSIF_SHARE * noise[x] + fjord) * relief_m[x];
            let above_m = cells_m - flat_m[x];
            let height_m = at_least(above_m + at_most(lift_m, 1.6 * cells_m), 0.4 * above_m);
            let range_m = height_m * 1.3 * risen / (risen + RANGE_FOOT);
            let depth_m = at_most(BASIN_DEPTH * relief_m[x], 2.0 * cells_m);
            let basin_m = depth_m * ramp(0.0, -1.0, standing[x]);
            let land_m = lerp(flat_m[x] + range_m - basin_m, cells_m, level[x]);
            rock_m[x] = if cells_m > 0.0 { land_m } else { cells_m };
            fill_m[x] = if cells_m > 0.0 { flat_m[x] } else { SEA_FILL * cells_m };
        }
        if !sheet.sand.is_uniformly_at_most(OUTSIDE) {
            // Ranges stand clear of the sand.
            for (x, sand) in sheet.sand.row_mut(y).iter_mut().enumerate() {
                *sand =
                    lerp(*sand, OUTSIDE, ramp(0.0, SAND_DEPTH_M, rock_m[x] - fill_m[x].max(0.0)));
            }
        }
    }
}

/// Where ranges stand, and where the land is rugged. Both are broad, so the level above holds them.
#[inline(always)]
fn noises(scale: &LevelContext, above: &FaceRasters) -> [Raster; 2] {
    let patch = &above.patch;
    let directions = above.patch.direction_batches();
    let across_m = above.landscape.raster(patch, |land| land.across_m);
    let grain = above
        .landscape
        .raster(patch, |land| (0.7 * land.youth + 1.5 * land.faulting + land.folding).min(1.0));
    let narrowest_m = NARROWEST * scale.spacing_m;
    let per_radian = |length_m: f32| scale.planet.grid.radius_m() / f64::from(length_m);
    let width_m = ACROSS_M.max(narrowest_m);
    let along = per_radian(ALONG_M * width_m / ACROSS_M);
    let massifs = per_radian(MASSIF_M.max(narrowest_m));
    let [mut ranges, mut rugged] = [(); 2].map(|()| Raster::dense(patch.size(), 0.0));
    let mut columns = Vec::new();
    for y in 0..patch.size().y as usize {
        let ranges = ranges.row_mut(y);
        let rugged = rugged.row_mut(y);
        let grain = grain.row(y);
        find_in(above.rock_m.row(y), |rock_m| rock_m > SHELF_M, &mut columns);
        for columns in columns.chunks(BATCH) {
            let places = directions.at(columns, y);
            let across_m = gathered(across_m.row(y), columns);
            let warped = Batch3::from_fn(|i| grained(places.get(i) * along, across_m[i] / width_m));
            let grained = smooth_noises(scale.key, &warped);
            let round = smooth_noises(!scale.key, &places.map(|place| place * massifs));
            for (i, &x) in columns.iter().enumerate() {
                let grained = grained.get(i);
                let round = round.get(i);
                ranges[x] = lerp(round.x + 0.4 * grained.y, grained.x + 0.4 * round.y, grain[x]);
                rugged[x] = round.z + 0.5 * grained.z;
            }
        }
    }
    [ranges, rugged]
}

/// Mountains of soft rock open into basins, and those of hard rock have none.
fn buried_share(land: &Character) -> f32 {
    let mountainous = inverse_lerp(MOUNTAIN_RELIEF_M, land.relief_m) * (1.0 - land.plateau);
    let opened = SOFT_BASINS * inverse_lerp(SOFT_ROCK, land.hardness) * (1.0 - land.ice);
    land.buried + mountainous * (opened - land.buried * inverse_lerp(HARD_ROCK, land.hardness))
}

fn lift_m(land: &Character) -> f32 {
    let lift = HILL_LIFT * (1.0 - land.youth);
    land.relief_m * (lift + DESERT_LIFT * land.faulting)
}

/// Shepard's interpolation of planes that rise from each river: the weights, and the weighted sums.
#[inline(always)]
fn river_heights(
    scale: &LevelContext,
    sheet: &FaceRasters,
    reaches: &[RiverReach],
) -> (Raster, Raster) {
    let blank = Raster::uniform(sheet.patch.size(), 0.0);
    let mut weights = blank.clone();
    let mut sums_m = blank;
    let mut runs = Runs::default();
    for reach in reaches {
        let (from, to) = (&reach.from, &reach.to);
        let Some(segment) = LatticeSegment::new(&sheet.patch, &from.place, &to.place) else {
            continue;
        };
        let slope = reach.section.fill_slope * scale.spacing_m;
        let from_m = reach.surface_m(from) + BANK_M;
        let to_m = reach.surface_m(to) + BANK_M;
        let mut weights = weights.lanes_mut();
        let mut sums_m = sums_m.lanes_mut();
        segment.stamp(
            FILL_REACH,
            &mut runs,
            #[inline(always)]
            |run| {
                let weight = each_lane(|i| {
                    let left = at_least(1.0 - run.distance[i] * (1.0 / FILL_REACH), 0.0);
                    left * left / (run.distance[i] * run.distance[i] + 0.2)
                });
                let height_m =
                    |i: usize| lerp(from_m, to_m, run.along[i]) + slope * run.distance[i];
                let before = weights.get(run);
                let before_m = sums_m.get(run);
                weights.set(run, each_lane(|i| before[i] + weight[i]));
                sums_m.set(run, each_lane(|i| before_m[i] + weight[i] * height_m(i)));
            },
        );
    }
    (weights, sums_m)
}
