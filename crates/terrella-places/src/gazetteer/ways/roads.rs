//! One road or sea lane, from afar and close up.

use glam::DVec3;
use terrella_detail::PointSampler;
use terrella_planet::Planet;
use terrella_planet::base::math::smoothstep_range;

use super::TravelMedium;
use super::alignment::{Alignment, Trace};
use super::crossings::Crossing;
use super::finder::evenly;
use crate::gazetteer::NamedPlace;
use crate::gazetteer::cells::{length, rounded};
use crate::gazetteer::place::rank_of;
use crate::world_state::KeptRoad;

/// The nominal kilometres across which each class stands out.
pub(super) const CLASS_REACH_KM: [f32; 2] = [900.0, 200.0];
const STRAIGHT_COSINE: f64 = 0.9999;
const MOST_STRAIGHT_STEPS: usize = 8;
const NARROW_VIEW_SAMPLES: f64 = 150.0;
/// A leg is fitted for a view that comes within so many of its samples.
const FITTED_MARGIN_SAMPLES: f64 = 2.5;

pub struct Road {
    pub is_sea_lane: bool,
    pub is_secret: bool,
    pub rank: u8,
    /// As it is seen from afar.
    pub points: Vec<DVec3>,
    pub length_km: f64,
    /// The world's cells that it runs through; none for a sea lane.
    pub(super) cells: Vec<usize>,
    /// The towns at its two ends.
    pub(in crate::gazetteer) ends: [Option<NamedPlace>; 2],
    pub(super) alignment: Alignment,
}

impl Road {
    pub(super) fn new(
        world: &Planet,
        element: TravelMedium,
        stops: Vec<DVec3>,
        ends: [Option<NamedPlace>; 2],
        reach_km: f32,
    ) -> Self {
        let points = rounded(&stops);
        Self {
            is_sea_lane: element != TravelMedium::Land,
            is_secret: false,
            rank: rank_of(reach_km),
            length_km: length(&points) * world.recipe.radius_km,
            points,
            cells: Vec::new(),
            alignment: Alignment::new(world, element, stops, ends.clone()),
            ends,
        }
    }

    /// The user's own, which stays exactly where they put it.
    pub(in crate::gazetteer) fn drawn(road: &KeptRoad, world: &Planet) -> Self {
        let points = evenly(&road.path, 0.5 * world.grid.spacing_radians());
        let mut cells: Vec<usize> = points.iter().map(|&at| world.grid.cell_at(at)).collect();
        cells.dedup();
        Self {
            is_sea_lane: false,
            is_secret: road.is_secret,
            rank: rank_of(CLASS_REACH_KM[0]),
            length_km: length(&points) * world.recipe.radius_km,
            cells,
            ends: [None, None],
            alignment: Alignment::fixed(world, points.clone()),
            points,
        }
    }

    /// Those at its ends.
    pub fn towns(&self) -> impl Iterator<Item = &NamedPlace> {
        self.ends.iter().flatten()
    }

    pub fn is_trunk(&self) -> bool {
        self.rank <= rank_of(CLASS_REACH_KM[0])
    }

    /// The legs that come near a view, where their samples are coarser than `level` and `is_wanted`.
    fn trace(
        &self,
        point_sampler: &PointSampler,
        (centre, radians): (DVec3, f64),
        level: u8,
        is_wanted: impl Fn(u8, &[Crossing]) -> bool,
    ) -> Trace {
        let grid = &point_sampler.planet().grid;
        let mut trace = Trace::default();
        let is_fitted = |own: u8, points: &[DVec3], crossings: &[Crossing]| {
            let margin = FITTED_MARGIN_SAMPLES * grid.level_spacing_m(own) / grid.radius_m();
            let is_near = |at: &DVec3| at.distance(centre) < radians + margin;
            own < level && points.iter().any(is_near) && is_wanted(own, crossings)
        };
        self.alignment.trace(point_sampler, &is_fitted, &mut trace);
        trace
    }

    /// As it is seen close up, within so many radians of a place: from gate to gate, and fitted to the
    /// ground of `level` or a finer one.
    pub fn close(&self, point_sampler: &PointSampler, view: (DVec3, f64), level: u8) -> Vec<DVec3> {
        if self.alignment.is_fixed() {
            return self.points.clone();
        }
        rounded(&rounded(&straightened(self.trace(point_sampler, view, level, |_, _| true).points)))
    }

    pub(super) fn crossings(
        &self,
        point_sampler: &PointSampler,
        view: (DVec3, f64),
        level: u8,
    ) -> Vec<Crossing> {
        let grid = &point_sampler.planet().grid;
        // A finer line may cross where the coarser did not, which only a narrow view is searched for.
        let is_wanted = |own: u8, crossings: &[Crossing]| {
            let samples = view.1 * grid.radius_m() / grid.level_spacing_m(own);
            own == grid.level() || !crossings.is_empty() || samples < NARROW_VIEW_SAMPLES
        };
        self.trace(point_sampler, view, level, is_wanted).crossings
    }
}

/// Without the points that lie on a straight run, but for one beside each bend, which keeps it tight.
fn straightened(points: Vec<DVec3>) -> Vec<DVec3> {
    let is_bend = |index: usize| match points.get(index.wrapping_sub(1)..=index + 1) {
        Some(&[before, at, after]) => {
            (at - before).normalize_or_zero().dot((after - at).normalize_or_zero())
                < STRAIGHT_COSINE
        }
        _ => true,
    };
    let is_kept =
        |&index: &usize| index % MOST_STRAIGHT_STEPS == 0 || (index - 1..=index + 1).any(is_bend);
    (0..points.len()).filter(is_kept).map(|index| points[index]).collect()
}

/// What a unit of length costs in a cell, where good land costs 1. `None` is water.
pub(super) fn travel_cost(world: &Planet, from: usize, to: usize) -> Option<f32> {
    let water = &world.hydrology;
    let height_m = &world.terrain.elevation_m;
    let lake = water.lakes.at(to);
    (!water.network.is_sea(to) && lake.is_none_or(|lake| lake.is_regional())).then_some(())?;
    let is_valley =
        water.network.receiver(from) == Some(to) || water.network.receiver(to) == Some(from);
    let ridges = water.relief_m[to] / if is_valley { 1100.0 } else { 380.0 };
    let climb = (height_m[to] - height_m[from]).abs() / (0.012 * world.grid.spacing_m() as f32);
    let flow = |cell: usize| smoothstep_range([3.0, 10.0], water.discharge_m3s[cell].sqrt().sqrt());
    let bridge = if is_valley { 0.0 } else { 2.5 * flow(to) };
    let is_drowned = lake.is_some() || water.river_height_m[to] < 1.0;
    Some(1.0 + ridges + climb + bridge + 3.0 * f32::from(is_drowned))
}
