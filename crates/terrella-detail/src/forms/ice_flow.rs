//! Where ice flows: from the snowfields, down the valleys and past the snow line.
//!
//! A tongue ends about as far below the snow line as the heights that feed it stand above it, or short of
//! an open river. Its thickness grows with the root of the distance from its snout, as that of plastic ice does.

use std::collections::{HashMap, HashSet};

use glam::{DVec3, Vec2};
use terrella_planet::Planet;
use terrella_planet::sphere::ChartedPoint;

use super::canvas::LandformSite;
use super::course::length_m;
use super::is_due;
use crate::refine::{LevelContext, PaddedTile};
use crate::rivers::{RecentCells, RiverReach, Vertex};

/// Glaciers are born at the first level with samples this close, and lesser ones at the next.
pub(super) const BORN_AT_M: [f32; 2] = [1400.0, 700.0];
/// The greatest basin that is new to a level, in square samples.
const NEW_BASIN: f32 = 40.0;
const LAPSE_K_PER_M: f32 = 0.0062;
/// Land with a warmer mean has no snowfields on its peaks.
const WARMEST_C: f32 = 9.0;
/// A stream is fed by the heights within this many samples, if it lies between these heights
/// relative to the snow line. Any higher, it is deep within an ice sheet.
const FEEDING_SAMPLES: f32 = 2.0;
const FED_M: [f32; 2] = [-1400.0, 350.0];
/// A peak may stand this much higher than the level above shows it.
const UNSEEN_PEAK_M: f32 = 500.0;
/// No glacier starts across a river of this flow.
const UNFROZEN_M3S: f32 = 8.0;
/// The snout's depth under the snow line, for each metre of snowfield above it, and at most.
const DESCENT: f32 = 1.5;
const DEEPEST_DESCENT_M: f32 = 1300.0;
/// The tongue's length for each metre of snowfield, and at most in samples.
const LENGTH: f32 = 22.0;
const LONGEST_SAMPLES: f32 = 12.0;
/// Thickness is this times the root of the distance to the snout, or of the height above it.
const BY_LENGTH: f32 = 1.7;
const BY_HEIGHT: f32 = 7.0;
const THICKEST_M: f32 = 190.0;
/// Any thinner, it would trail down a whole reach as a thread.
const THINNEST_M: f32 = 35.0;
/// A tongue stops short of a river with so many times its basin and this flow, unless that valley has ice
/// of its own from a snowfield within so many samples. One any farther off would be beyond the apron.
const GREATER_BASIN: f32 = 2.5;
const MELTING_M3S: f32 = 1.5;
const TRUNK_SAMPLES: f32 = 8.0;
/// It then covers the upper half of its last reach.
const SHORT_OF_RIVER: f32 = 0.5;

/// The ice on one reach.
#[derive(Clone, Copy, Default)]
pub(super) struct ReachIce {
    /// At its upper end.
    pub thickness_m: f32,
    /// The share of its length that is covered.
    pub share: f32,
    /// Whether it ends in a lake or a fjord.
    pub calves: bool,
}

/// By the bits of the place where a reach starts.
pub(super) type IcedReaches = HashMap<[u64; 3], ReachIce>;
type OnwardReaches<'a> = HashMap<[u64; 3], &'a RiverReach>;

/// The ice that one reach's snowfield feeds.
#[derive(Clone, Copy)]
struct IceTongue<'a> {
    first: &'a RiverReach,
    snout_m: f32,
    length_m: f32,
}

impl<'a> IceTongue<'a> {
    fn on(
        scale: &LevelContext,
        window: &PaddedTile,
        snow_lines: &RecentCells<f32>,
        first: &'a RiverReach,
    ) -> Option<Self> {
        // A valley that never had a stream may lie buried under a volcano.
        (first.formative_m3s > 0.0).then_some(())?;
        (first.discharge_m3s < UNFROZEN_M3S).then_some(())?;
        let line_m = snow_line_over_m(scale, snow_lines, &first.from)?;
        let snowfield_m = snowfield_m(scale, window, &first.from, line_m)?;
        Some(Self {
            first,
            snout_m: line_m - (DESCENT * snowfield_m).min(DEEPEST_DESCENT_M),
            length_m: (LENGTH * snowfield_m).min(LONGEST_SAMPLES * scale.spacing_m),
        })
    }

    /// The reaches that it covers, each with the share covered and the distance from its upper end to the
    /// snout. `trunk_ice` has the confluences where a greater valley is under ice already.
    fn path(
        &self,
        scale: &LevelContext,
        onward: &OnwardReaches<'a>,
        trunk_ice: &HashSet<[u64; 3]>,
    ) -> Vec<(&'a RiverReach, f32, f32)> {
        let next = |reach: &&RiverReach| onward.get(&reach.to.place.bits()).copied();
        let mut path = Vec::new();
        let mut left_m = self.length_m;
        for reach in std::iter::successors(Some(self.first), next) {
            if left_m <= 0.0 || reach.from.floor_m <= self.snout_m || is_drowned(reach) {
                break;
            }
            let is_river = |trunk: &RiverReach| {
                trunk.basin_km2 > GREATER_BASIN * reach.basin_km2
                    && trunk.discharge_m3s > MELTING_M3S
                    && !is_drowned(trunk)
            };
            if next(&reach).is_some_and(is_river) && !trunk_ice.contains(&reach.to.place.bits()) {
                path.push((reach, SHORT_OF_RIVER, left_m));
                let lost_m = (left_m - SHORT_OF_RIVER * length_m(scale, reach)).max(0.0);
                path.iter_mut().for_each(|(_, _, to_snout_m)| *to_snout_m -= lost_m);
                break;
            }
            path.push((reach, 1.0, left_m));
            left_m -= length_m(scale, reach);
        }
        path
    }
}

/// A glacier calves at the start of such a reach.
fn is_drowned(reach: &RiverReach) -> bool {
    reach.lake != 0 || reach.from.floor_m <= 0.0
}

/// Of the glaciers that are born at this level.
pub(super) fn iced_reaches(scale: &LevelContext, window: &PaddedTile) -> IcedReaches {
    let mut iced = IcedReaches::new();
    let Some(generation) = BORN_AT_M.iter().position(|&m| is_due(scale, m, 1.0)) else {
        return iced;
    };
    let snow_lines = RecentCells::new(scale.planet);
    let tongues: Vec<IceTongue> = (window.reaches.iter())
        .filter_map(|reach| IceTongue::on(scale, window, &snow_lines, reach))
        .collect();
    if tongues.is_empty() {
        return iced;
    }
    let onward: OnwardReaches =
        window.reaches.iter().map(|reach| (reach.from.place.bits(), reach)).collect();
    let own_stem = |tongue: &IceTongue| {
        let length_m = tongue.length_m.min(TRUNK_SAMPLES * scale.spacing_m);
        let path = IceTongue { length_m, ..*tongue }.path(scale, &onward, &HashSet::new());
        let whole = path.into_iter().filter(|&(_, share, _)| share == 1.0);
        whole.map(|(reach, ..)| reach.to.place.bits()).collect::<Vec<_>>()
    };
    let trunk_ice: HashSet<[u64; 3]> = tongues.iter().flat_map(own_stem).collect();
    let greatest_km2 =
        if generation == 0 { f32::MAX } else { NEW_BASIN * (1e-3 * scale.spacing_m).powi(2) };
    for tongue in tongues.iter().filter(|tongue| tongue.first.basin_km2 < greatest_km2) {
        for (reach, share, to_snout_m) in tongue.path(scale, &onward, &trunk_ice) {
            let above_m = reach.from.floor_m - tongue.snout_m;
            let own_m = (BY_LENGTH * to_snout_m.sqrt()).min(BY_HEIGHT * above_m.sqrt());
            if own_m < THINNEST_M {
                break;
            }
            let most_m =
                THICKEST_M.min(0.5 * scale.spacing_m).min(45.0 * reach.basin_km2.sqrt().sqrt());
            let ice = iced.entry(reach.from.place.bits()).or_default();
            let calves = onward.get(&reach.to.place.bits()).is_some_and(|next| is_drowned(next));
            *ice = ReachIce { thickness_m: ice.thickness_m.max(own_m.min(most_m)), share, calves };
        }
    }
    iced
}

/// Whether glaciers may be born on a tile's children. A tongue is longer than a leaf's apron is wide.
pub(crate) fn may_feed_glaciers(planet: &Planet, parent: &PaddedTile) -> bool {
    let scale = LevelContext::new(planet, parent.id.level + 1);
    if !BORN_AT_M.iter().any(|&m| is_due(&scale, m, 1.0)) {
        return false;
    }
    let snow_lines = RecentCells::new(planet);
    parent.reaches.iter().any(|RiverReach { from, .. }| {
        let is_fed = |line_m: f32| snowfield_m(&scale, parent, from, line_m).is_some();
        snow_line_over_m(&scale, &snow_lines, from)
            .is_some_and(|line_m| is_fed(line_m) || is_fed(line_m - UNSEEN_PEAK_M))
    })
}

/// Above the snow line a valley carries ice, so its stream rises lower down.
pub(super) fn freeze_streams(scale: &LevelContext, reaches: &mut [RiverReach]) {
    if scale.spacing_m >= BORN_AT_M[0] {
        return;
    }
    let snow_lines = RecentCells::new(scale.planet);
    let least_m3s = scale.least_drawn_m3s();
    for reach in reaches.iter_mut().filter(|at| at.discharge_m3s >= least_m3s && at.lake == 0) {
        let line_m = snow_line_over_m(scale, &snow_lines, &reach.to);
        if line_m.is_some_and(|line_m| reach.to.floor_m > line_m) {
            reach.discharge_m3s = 0.0;
        }
    }
}

pub(super) fn snow_line_over_m(
    scale: &LevelContext,
    known: &RecentCells<f32>,
    vertex: &Vertex,
) -> Option<f32> {
    let cell = scale.planet.grid.cell_holding(vertex.place.face, vertex.place.chart);
    let is_cold = scale.planet.climate.mean_temperature_c[cell] < WARMEST_C;
    is_cold.then(|| known.get(cell, || snow_line_m(scale, cell)))
}

/// Above any summit.
const NO_SNOW_LINE_M: f32 = 1e6;

/// The height above which snow outlasts the summer.
fn snow_line_m(scale: &LevelContext, cell: usize) -> f32 {
    let planet = scale.planet;
    let ground_m = planet.terrain.elevation_m[cell].max(0.0);
    let column = planet.climate.cell_column(cell);
    let rain = planet.climate.rain_factor[cell];
    if column.at(ground_m, ground_m, rain).snowfall_k() <= 0.0 {
        return NO_SNOW_LINE_M;
    }
    let nearer = |m: f32| m - column.at(m, ground_m, rain).glacier_margin_k() / LAPSE_K_PER_M;
    nearer(nearer(ground_m))
}

/// How far the heights around a vertex stand above the snow line, if they feed it.
fn snowfield_m(
    scale: &LevelContext,
    window: &PaddedTile,
    vertex: &Vertex,
    line_m: f32,
) -> Option<f32> {
    const AROUND: [(f32, f32); 5] =
        [(-1.0, 0.0), (-0.6, 0.8), (-0.6, -0.8), (0.2, 1.0), (0.2, -1.0)];
    if !(FED_M[0]..FED_M[1]).contains(&(vertex.floor_m - line_m)) {
        return None;
    }
    let site = LandformSite::new(vertex.place.direction, vertex.heading.as_dvec3(), 0.0);
    let place = |way: (f32, f32)| -> DVec3 {
        site.place(
            Vec2::from(way) * FEEDING_SAMPLES * scale.spacing_m,
            scale.planet.grid.radius_m(),
        )
    };
    let heights_m =
        AROUND.into_iter().filter_map(|way| window.ground_m(&ChartedPoint::new(place(way))));
    Some(heights_m.fold(f32::MIN, f32::max) - line_m).filter(|&above_m| above_m > 0.0)
}
