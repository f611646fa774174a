//! An area as a set of cells or as an outline, with the line that its name is written along.

use std::sync::Arc;
use terrella_planet::Planet;
use terrella_planet::algorithms::FlatRaster;
use terrella_planet::sphere::{FlatShape, arc_between};

use glam::{DMat3, DVec2, DVec3};
use terrella_planet::LatLon;
use terrella_planet::sphere::{Face, Grid};
use terrella_planet::terrain::RADIUS_KM;

use super::cells::extent_km2;

/// The spine is fitted to about this many cells, no farther from the heart than this cosine.
const SPINE_CELLS: usize = 1500;
const SPINE_COSINE: f64 = 0.85;
const SPINE_POINTS: u32 = 13;
/// An area that is less drawn out than this has its name written from west to east.
const LEAST_ELONGATION: f64 = 1.7;

/// An outline is measured on so many samples along its longer side.
const OUTLINE_SAMPLES: f64 = 64.0;

/// What an area is made of. Its cells are coarser than the coast, which has the last word.
#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Land,
    Sea,
    Both,
}

#[derive(Clone)]
pub struct PlaceRegion {
    pub grid: Grid,
    /// In order.
    pub cells: Vec<u32>,
    pub medium: Medium,
    pub area_km2: f64,
    pub heart: DVec3,
    /// Every cell is within this many radians of the heart.
    pub radians: f64,
    pub spine: Arc<[DVec3]>,
    /// Its nominal size, between its width and its length.
    pub(super) reach_km: f32,
    /// What the user drew. It then has no cells.
    pub outline: Option<FlatShape>,
    /// The drawn realms that are cut out of it.
    pub(super) less: Vec<Arc<PlaceRegion>>,
}

impl PlaceRegion {
    /// `cells` is not empty. With no `heart`, that is the cell nearest to their middle.
    pub(super) fn new(
        grid: &Grid,
        mut cells: Vec<u32>,
        medium: Medium,
        heart: Option<usize>,
    ) -> Self {
        cells.sort_unstable();
        let some = cells.iter().step_by(cells.len().div_ceil(SPINE_CELLS) | 1);
        let places: Vec<DVec3> = some.map(|&cell| grid.direction(cell as usize)).collect();
        let middle: DVec3 = places.iter().sum();
        let nearest = places.iter().copied().max_by(|a, b| a.dot(middle).total_cmp(&b.dot(middle)));
        let heart = heart.map(|cell| grid.direction(cell)).or(nearest).unwrap_or(DVec3::X);
        let chords = cells.iter().map(|&cell| grid.direction(cell as usize).distance(heart));
        let cell_radians = grid.spacing_radians();
        let nominal_km2 = extent_km2(grid, &cells);
        let spine = spine(heart, &places, cell_radians);
        let length_km = super::cells::length(&spine) as f32 * RADIUS_KM;
        Self {
            area_km2: f64::from(nominal_km2)
                * (1e-3 * grid.radius_m() / f64::from(RADIUS_KM)).powi(2),
            radians: 2.0 * libm::asin(0.5 * chords.fold(0.0, f64::max).min(2.0))
                + 2.0 * cell_radians,
            reach_km: nominal_km2.sqrt().max(0.75 * length_km),
            spine: spine.into(),
            grid: grid.clone(),
            cells,
            medium,
            heart,
            outline: None,
            less: Vec::new(),
        }
    }

    /// With places that are spread evenly over it, or over its land if it has any and that is its medium.
    pub(super) fn outlined(
        world: &Planet,
        outline: FlatShape,
        medium: Medium,
    ) -> (Self, Vec<DVec3>) {
        let [low, high] = outline.bounds;
        let step = (high - low).max_element().max(1.0) / OUTLINE_SAMPLES;
        // A rim of samples lies outside it.
        let size = ((high - low) / step).ceil().as_usizevec2() + 2;
        let flat = |x: usize, y: usize| low + step * (DVec2::new(x as f64, y as f64) - 0.5);
        let places = FlatRaster::from_fn(size.into(), |x, y| outline.place(flat(x, y)));
        let inside = places.map(|at| outline.holds(at));
        let ashore = places
            .zip(&inside, |at, is_inside| is_inside && world.terrain.elevation_m.sample(at) > 0.0);
        let counted =
            if medium == Medium::Land && ashore.values.contains(&true) { ashore } else { inside };
        let depths = counted.inverse().distance().tent_blurred(2);
        let samples: Vec<usize> =
            (0..places.values.len()).filter(|&index| counted.values[index]).collect();
        let deepest =
            samples.iter().max_by(|&&a, &&b| depths.values[a].total_cmp(&depths.values[b]));
        let heart =
            deepest.map_or(outline.place(low.midpoint(high)), |&index| places.values[index]);
        let samples: Vec<DVec3> = samples.into_iter().map(|index| places.values[index]).collect();
        let area_m2: f64 =
            samples.iter().map(|&at| (step / outline.stretch(outline.flat(at))).powi(2)).sum();
        let radius_m = world.grid.radius_m();
        let spine = spine(heart, &samples, step / radius_m);
        let corners = outline.edges.iter().map(|edge| arc_between(heart, outline.place(edge[0])));
        let region = Self {
            grid: world.grid.clone(),
            cells: Vec::new(),
            medium,
            area_km2: 1e-6 * area_m2,
            heart,
            radians: 1.01 * corners.fold(1e-9, f64::max),
            reach_km: (area_m2.sqrt() / radius_m).max(0.75 * super::cells::length(&spine)) as f32
                * RADIUS_KM,
            spine: spine.into(),
            outline: Some(outline),
            less: Vec::new(),
        };
        (region, samples)
    }

    /// The same, less those of some others that reach it.
    pub(super) fn without(self, others: &[Arc<Self>]) -> Self {
        let reaches = |other: &&Arc<Self>| {
            arc_between(other.heart, self.heart) < other.radians + self.radians
        };
        Self { less: others.iter().filter(reaches).cloned().collect(), ..self }
    }

    /// Whatever the ground is there.
    pub fn contains(&self, at: DVec3) -> bool {
        let is_within = self
            .outline
            .as_ref()
            .map_or_else(|| self.has(self.grid.cell_at(at)), |outline| outline.holds(at));
        is_within && !self.less.iter().any(|other| other.contains(at))
    }

    /// Radians from its outline, and negative inside. From farther than `most`, it may give that.
    pub(super) fn beyond_outline(&self, at: DVec3, most: f64) -> f64 {
        let outline =
            self.outline.as_ref().filter(|_| at.distance(self.heart) < self.radians + most);
        outline.map_or(most, |outline| outline.signed_distance_m(at) / self.grid.radius_m())
    }

    /// The same area, which also holds some cells up to three beyond it. They are in order.
    pub(super) fn holding(self, cells: Vec<u32>) -> Self {
        Self { radians: self.radians + 3.0 * self.grid.spacing_radians(), cells, ..self }
    }

    pub fn is_sea(&self) -> bool {
        self.medium == Medium::Sea
    }

    pub fn has(&self, cell: usize) -> bool {
        self.cells.binary_search(&(cell as u32)).is_ok()
    }

    /// From 0 outside to 1 inside, over about a cell.
    pub fn share_at(&self, at: DVec3) -> f32 {
        let cell = self.grid.spacing_radians();
        let beyond =
            |region: &Self| (region.beyond_outline(at, cell) / cell).clamp(-0.5, 0.5) as f32;
        let own = if self.outline.is_some() { 0.5 - beyond(self) } else { self.share_of_cells(at) };
        self.less
            .iter()
            .take_while(|_| own > 0.0)
            .map(|other| 0.5 + beyond(other))
            .fold(own, f32::min)
    }

    fn share_of_cells(&self, at: DVec3) -> f32 {
        let (face, chart) = Face::locate(at);
        let at = chart * f64::from(self.grid.edge_cells()) - 0.5;
        let low = at.floor().as_ivec2();
        let share = (at - at.floor()).as_vec2();
        let corner = |(dx, dy): (i32, i32)| {
            let cell = self.grid.wrapped_cell(face, low.x + dx, low.y + dy);
            let weight = (1.0 - dx as f32 - share.x) * (1.0 - dy as f32 - share.y);
            if cell.is_some_and(|cell| self.has(cell)) { weight.abs() } else { 0.0 }
        };
        [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().map(corner).sum()
    }

    pub fn holds(&self, at: DVec3, is_sea: bool) -> bool {
        let other = if is_sea { Medium::Land } else { Medium::Sea };
        self.medium != other
            && at.dot(self.heart) >= libm::cos(self.radians.min(std::f64::consts::PI))
            && self.contains(at)
    }

    /// Whether it holds a place or ends beside it, as it may at a coast.
    pub fn touches(&self, at: DVec3) -> bool {
        let own = self.grid.cell_at(at);
        self.contains(at) || self.grid.neighbours(own).any(|cell| self.has(cell))
    }
}

/// A parabola through the cells by least squares, along their principal axis.
fn spine(heart: DVec3, places: &[DVec3], cell_radians: f64) -> Vec<DVec3> {
    let (east, north) = LatLon::of(heart).east_north();
    let near = places.iter().chain([&heart]).filter(|place| place.dot(heart) > SPINE_COSINE);
    let flat: Vec<DVec2> = near.map(|at| DVec2::new(at.dot(east), at.dot(north))).collect();
    let count = flat.len() as f64;
    let mean = flat.iter().sum::<DVec2>() / count;
    let moment = |of: fn(DVec2) -> f64| flat.iter().map(|&at| of(at - mean)).sum::<f64>() / count;
    let xx = moment(|p| p.x * p.x);
    let yy = moment(|p| p.y * p.y);
    let xy = moment(|p| p.x * p.y);
    let average = 0.5 * (xx + yy);
    let spread = (0.25 * (xx - yy) * (xx - yy) + xy * xy).sqrt();
    let is_long = average + spread > LEAST_ELONGATION.powi(2) * (average - spread) && spread > 0.0;
    let on_sphere = |at: DVec2| {
        (east * at.x + north * at.y + heart * (1.0 - at.length_squared()).max(0.0).sqrt())
            .normalize()
    };
    let steps = (0..SPINE_POINTS).map(|i| 2.0 * f64::from(i) / f64::from(SPINE_POINTS - 1) - 1.0);
    if !is_long {
        // Along the parallel, through the heart, as far as the nearer side allows.
        let half = (1.6 * xx.sqrt() - 0.5 * mean.x.abs()).max(0.5 * cell_radians);
        let bend = 0.5 * (heart.z / heart.truncate().length().max(0.3));
        return steps.map(|t| on_sphere(DVec2::new(t * half, bend * (t * half).powi(2)))).collect();
    }
    let (sin, cos) = libm::sincos(0.5 * libm::atan2(2.0 * xy, xx - yy));
    let axis = DVec2::new(cos, sin);
    let half = 1.6 * (average + spread).sqrt();
    let mut normal = DMat3::from_diagonal(DVec3::new(1e-6, 1e-6, 0.02 * count));
    let mut wanted = DVec3::ZERO;
    for at in flat.iter().map(|&at| at - mean) {
        let t = at.dot(axis) / half;
        let powers = DVec3::new(1.0, t, t * t);
        normal += DMat3::from_cols(powers, powers * t, powers * t * t);
        wanted += powers * at.dot(axis.perp());
    }
    let fit = normal.inverse() * wanted;
    let point =
        |t: f64| mean + axis * (t * half) + axis.perp() * fit.dot(DVec3::new(1.0, t, t * t));
    steps.map(|t| on_sphere(point(t))).collect()
}
