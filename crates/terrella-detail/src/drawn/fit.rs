//! Fits a stroke to the ground that it was drawn on, which has the earlier strokes in it.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use glam::{DVec2, DVec3};
use terrella_planet::algorithms::FlatRaster;
use terrella_planet::sphere::TileId;
use terrella_planet::terrain::sculpt::{FineStroke, GroundFit};
use terrella_planet::{Brush, Detail, Planet, Water};

use super::brooks;
use super::forms::{Stamp, StrokePosition};
use super::routing::{GroundGrid, Stream, captured_streams, drawn_river, turned_streams};
use super::spot::StrokeSample;
use crate::DetailTile;
use crate::ground::read;
use crate::rivers::{RiverReach, least_drawn_m3s};

/// The ground is read at so many samples a radius, and at no more than so many along a side.
const SAMPLES_A_RADIUS: f64 = 6.0;
const MOST_SAMPLES: f64 = 150.0;
const MOST_RIVER_SAMPLES: f64 = 600.0;
/// A drawn river reads the ground at least so finely, which shows every stream that it may meet.
const BROOK_STEP_M: f64 = 100.0;
/// Samples that are farther apart than this share of a radius cannot show streams the way round.
const COARSEST_RADII: f64 = 0.7;
/// A lake stands at the height that this share of its shore lies under.
const LAKE_SHORE_UNDER: f64 = 0.15;
const LOWEST_LAKE_M: f32 = 0.5;

/// Tiles with no strokes on them.
pub(crate) trait BaseTiles {
    fn planet(&self) -> &Planet;
    fn base_tile(&self, id: TileId) -> DetailTile;
    /// Those that start in a tile, and are drawn at its level.
    fn streams(&self, id: TileId) -> Vec<RiverReach>;
}

/// The fits of some of the planet's fine strokes.
pub(super) fn fits<'p>(base: &'p impl BaseTiles, wanted: &[usize]) -> Vec<&'p GroundFit> {
    static OF_PAINT: LazyLock<GroundFit> = LazyLock::new(GroundFit::default);
    let strokes = &base.planet().fine_strokes.0;
    let is_due = |&index: &usize| {
        !strokes[index].brush().paints_cover() && strokes[index].fit.get().is_none()
    };
    // The earliest first, so that no fit waits within another, however long a chain of strokes is.
    let mut waiting: BTreeSet<usize> = wanted.iter().copied().filter(is_due).collect();
    let mut due = Vec::new();
    while let Some(index) = waiting.pop_last() {
        waiting.extend(under(strokes, index).filter(is_due));
        due.push(index);
    }
    for &index in due.iter().rev() {
        strokes[index].fit.get_or_init(|| fit(base, index));
    }
    wanted.iter().map(|&index| strokes[index].fit.get().unwrap_or(&OF_PAINT)).collect()
}

/// The earlier strokes that shape the ground near one.
fn under(strokes: &[std::sync::Arc<FineStroke>], index: usize) -> impl Iterator<Item = usize> {
    let cap = strokes[index].cap;
    (0..index)
        .filter(move |&other| !strokes[other].brush().paints_cover() && strokes[other].touches(cap))
}

fn fit(base: &impl BaseTiles, index: usize) -> GroundFit {
    let planet = base.planet();
    let stroke = &*planet.fine_strokes.0[index];
    let [low, high] = stroke.shape.bounds;
    let first = low - stroke.reach_m();
    let extent = high + stroke.reach_m() - first;
    let step_m = (stroke.radius_m / SAMPLES_A_RADIUS).max(extent.max_element() / MOST_SAMPLES);
    let mut ground = EarlierGround::new(base, index, step_m);
    let mut fit = GroundFit { least_turned_m3s: f32::INFINITY, ..GroundFit::default() };
    if stroke.brush() == Brush::River {
        let step_m = (stroke.radius_m / 2.0)
            .min(BROOK_STEP_M)
            .max(extent.max_element() / MOST_RIVER_SAMPLES);
        ground = EarlierGround::new(base, index, step_m);
        fit.brooks = drawn_river(stroke, planet, |place| ground.at(place));
        let Some(river) = fit.brooks.first() else { return fit };
        fit.least_turned_m3s = least_drawn_m3s(ground.spacing_m as f32);
        let stamp = Stamp::new(planet, stroke, &fit, step_m);
        let is_taken = |flat: DVec2, m3s: f32| {
            stamp.turns(stamp.radii(position(stroke, stroke.shape.place(flat))), m3s)
        };
        let tributaries = captured_streams(river, &ground.streams(stroke), is_taken);
        fit.brooks.extend(tributaries);
        return fit;
    }

    let size = (extent / step_m).ceil().as_usizevec2() + 1;
    let mut grid =
        GroundGrid { size: size.into(), first, step_m, samples: Vec::new(), radii: Vec::new() };
    let positions: Vec<StrokePosition> = (0..size.element_product())
        .map(|node| position(stroke, stroke.shape.place(grid.flat(node))))
        .collect();
    grid.samples = positions.iter().map(|at| ground.at(at.place)).collect();
    let unfitted = GroundFit::default();
    let outline = Stamp::new(planet, stroke, &unfitted, step_m);
    grid.radii = outline.radii_of_all(&positions);
    let heights_m = FlatRaster {
        size: grid.size,
        values: grid.samples.iter().map(|of| of.surface_m).collect(),
    };
    let rises_m = heights_m
        .values
        .chunks(size.x)
        .flat_map(|row| row.array_windows().map(|[a, b]| (a - b).abs()));
    fit.ruggedness = rises_m.sum::<f32>() / (heights_m.values.len() as f32 * step_m as f32);
    fit.level_m = level_m(stroke, &grid);
    if stroke.brush() == Brush::Smooth {
        let reach = (stroke.radius_m / step_m).ceil() as usize;
        fit.smoothed_m = Some((heights_m.tent_blurred(reach.max(1)), first, step_m));
    }
    let is_gentle = matches!(stroke.brush(), Brush::Smooth | Brush::Roughen);
    if is_gentle || step_m > COARSEST_RADII * stroke.radius_m && !stroke.shape.is_outline() {
        return fit;
    }

    fit.least_turned_m3s = least_drawn_m3s(ground.spacing_m as f32);
    let stamp = Stamp::new(planet, stroke, &fit, step_m);
    positions
        .iter()
        .zip(&mut grid.samples)
        .for_each(|(&at, sample)| stamp.apply(at, stamp.radii(at), sample));
    let radii_at = |flat: DVec2| stamp.radii(position(stroke, stroke.shape.place(flat)));
    let brooks = turned_streams(&stamp, &grid, &ground.streams(stroke), radii_at);
    GroundFit { brooks, ..fit }
}

pub(super) fn position(stroke: &FineStroke, place: DVec3) -> StrokePosition {
    let shape = &stroke.shape;
    StrokePosition { place, flat: shape.flat(place), distance_m: shape.signed_distance_m(place) }
}

/// Of a lake or a terrace.
fn level_m(stroke: &FineStroke, grid: &GroundGrid) -> f32 {
    let quantile = |radii: std::ops::Range<f32>, share: f64| {
        let within = grid.samples.iter().zip(&grid.radii).filter(|(_, at)| radii.contains(at));
        let mut heights_m: Vec<f32> = within.map(|(sample, _)| sample.surface_m).collect();
        heights_m.sort_by(f32::total_cmp);
        heights_m.get((share * heights_m.len() as f64) as usize).copied()
    };
    let middle_m = quantile(0.0..1.0, 0.5).or(quantile(0.0..3.0, 0.5)).unwrap_or_default();
    if stroke.brush() != Brush::Lake {
        return if stroke.stroke.height_m.is_some() {
            stroke.shore_m + stroke.height_m
        } else {
            middle_m
        };
    }
    // One that overlaps a lake widens that.
    let is_lake = |(sample, radii): &(&StrokeSample, &f32)| {
        **radii < 1.0 && sample.is_wet() && sample.water.is_lake()
    };
    let joined_m =
        grid.samples.iter().zip(&grid.radii).find(is_lake).map(|(lake, _)| lake.surface_m);
    joined_m.or(quantile(0.85..1.25, LAKE_SHORE_UNDER)).unwrap_or(middle_m).max(LOWEST_LAKE_M)
}

/// The ground before one stroke, at a level that suits it.
struct EarlierGround<'b, B> {
    base: &'b B,
    level: u8,
    spacing_m: f64,
    tiles: HashMap<TileId, DetailTile>,
    earlier: Vec<Stamp<'b>>,
}

impl<'b, B: BaseTiles> EarlierGround<'b, B> {
    fn new(base: &'b B, index: usize, step_m: f64) -> Self {
        let planet = base.planet();
        let level = planet.level_at_least(2.0 * step_m).max(planet.level_of(Detail::Regional));
        let spacing_m = planet.grid.level_spacing_m(level);
        let strokes = &planet.fine_strokes.0;
        let stamp = |other: usize| {
            Some(Stamp::new(planet, &strokes[other], strokes[other].fit.get()?, spacing_m))
        };
        let earlier = under(strokes, index).filter_map(stamp).collect();
        Self { base, level, spacing_m, tiles: HashMap::new(), earlier }
    }

    fn at(&mut self, place: DVec3) -> StrokeSample {
        let (id, at) = TileId::locate(place, self.level);
        let tile = self.tiles.entry(id).or_insert_with(|| self.base.base_tile(id));
        let ground = read(self.base.planet(), tile, at, place);
        let mut sample = StrokeSample {
            ground_m: ground.elevation_m,
            surface_m: ground.surface_m,
            depth_m: ground.depth_m,
            water: if ground.depth_m > 0.0 { ground.water } else { Water::Sea },
            cover: ground.cover,
            natural_cover: ground.cover,
            discharge_m3s: ground.river_discharge_m3s,
        };
        for stamp in self.earlier.iter().filter(|of| of.stroke.touches((place, 0.0))) {
            let at = position(stamp.stroke, place);
            stamp.apply(at, stamp.radii(at), &mut sample);
            let pieces: Vec<_> = brooks::pieces(&stamp.fit.brooks).collect();
            brooks::cut_all(&pieces, at.flat, self.spacing_m as f32, &mut sample);
        }
        sample
    }

    /// In the tiles that have been read, as the earlier strokes have left them, on a stroke's plane.
    fn streams(&self, stroke: &FineStroke) -> Vec<Stream> {
        let mut ids: Vec<TileId> = self.tiles.keys().copied().collect();
        ids.sort();
        let ends = |reach: RiverReach| {
            (
                [reach.from, reach.to].map(|of| (of.place.direction, reach.surface_m(&of))),
                reach.discharge_m3s,
            )
        };
        let mut pieces: Vec<_> =
            ids.into_iter().flat_map(|id| self.base.streams(id)).map(ends).collect();
        pieces.retain(|(ends, _)| ends.iter().any(|&(place, _)| stroke.touches((place, 0.0))));
        for stamp in &self.earlier {
            pieces.retain(|&(ends, m3s)| !ends.iter().all(|&(place, _)| hides(stamp, place, m3s)));
            for brook in &stamp.fit.brooks {
                let on_planet =
                    |(flat, water_m): (DVec2, f32)| (stamp.stroke.shape.place(flat), water_m);
                pieces.extend(
                    brook
                        .points
                        .array_windows()
                        .map(|ends| (ends.map(on_planet), brook.discharge_m3s)),
                );
            }
        }
        let flat = |(place, water_m): (DVec3, f32)| (stroke.shape.flat(place), water_m);
        pieces
            .into_iter()
            .map(|(ends, discharge_m3s)| Stream { ends: ends.map(flat), discharge_m3s })
            .collect()
    }
}

/// Whether a stroke has taken away a stream that was at a place.
pub(super) fn hides(stamp: &Stamp, place: DVec3, discharge_m3s: f32) -> bool {
    let brush = stamp.stroke.brush();
    if brush.paints_cover() || !stamp.stroke.touches((place, 0.0)) {
        return false;
    }
    let radii = stamp.radii(position(stamp.stroke, place));
    stamp.turns(radii, discharge_m3s) || radii < 1.0 && matches!(brush, Brush::Lake | Brush::Sea)
}
