//! Applies the strokes that touch a tile, a block of samples at a time.

use glam::{DVec2, DVec3, IVec2};
use terrella_planet::Brush;
use terrella_planet::base::simd::{BATCH, Batch3, apply, vectorised};
use terrella_planet::sphere::{Face, NearEdges, nearest_on};

use super::brooks::{self, BrookPiece};
use super::fit::{BaseTiles, fits};
use super::forms::{Stamp, StrokePosition};
use super::spot::StrokeSample;
use crate::rivers::least_drawn_m3s;
use crate::{Cover, DetailTile, NearestRiver, RIVER_RANGE, channel_half_width_m};

const BLOCK_SAMPLES: i32 = BATCH.isqrt() as i32;
/// No sample of a square is farther from its middle than this share of its side, even on the plane.
const HALF_DIAGONAL: f64 = 1.0;
/// Around the middle of a stroke's plane, lengths are taken to be stretched by this much, which spares measuring them.
const LEAST_STRETCH: f64 = 1.01;

pub(crate) fn lay(base: &impl BaseTiles, tile: &mut DetailTile) {
    let planet = base.planet();
    let spacing_m = planet.grid.level_spacing_m(tile.id.level);
    let strokes = &planet.fine_strokes.0;
    let cap = tile.id.cap();
    let shown: Vec<usize> = (0..strokes.len())
        .filter(|&i| strokes[i].touches(cap) && strokes[i].shows_at(spacing_m))
        .collect();
    if shown.is_empty() {
        return;
    }
    let mut canvas = StrokeCanvas::new(tile, spacing_m);
    for (&index, fit) in shown.iter().zip(fits(base, &shown)) {
        canvas.lay(&Stamp::new(planet, &strokes[index], fit, spacing_m));
    }
}

struct StrokeCanvas<'t> {
    tile: &'t mut DetailTile,
    natural_cover: Vec<Cover>,
    spacing_m: f64,
    /// Of each column and row, from the border on.
    tangents: [Vec<f64>; 2],
}

impl<'t> StrokeCanvas<'t> {
    fn new(tile: &'t mut DetailTile, spacing_m: f64) -> Self {
        let id = tile.id;
        let tangent = |i: i32| Face::tangent(f64::from(i) / f64::from(1u32 << id.level));
        let side = tile.stride() as i32;
        let tangents = id
            .origin()
            .to_array()
            .map(|first| (first - 1..first - 1 + side).map(tangent).collect());
        Self { natural_cover: tile.cover.clone(), tile, spacing_m, tangents }
    }

    fn place(&self, at: IVec2) -> DVec3 {
        let [columns, rows] = &self.tangents;
        self.tile.id.face.direction_from_tangents(columns[at.x as usize], rows[at.y as usize])
    }

    /// Lengths on the stroke's plane are greatest at one of a square's corners.
    fn stretch(&self, stamp: &Stamp, low: IVec2, high: IVec2) -> f64 {
        let shape = &stamp.stroke.shape;
        let corners = [low, high, IVec2::new(low.x, high.y), IVec2::new(high.x, low.y)];
        corners.map(|at| shape.stretch(shape.flat(self.place(at)))).into_iter().fold(1.0, f64::max)
    }

    fn lay(&mut self, stamp: &Stamp) {
        let side = self.tile.stride() as i32;
        let stretch = 1.2 * self.stretch(stamp, IVec2::ZERO, IVec2::splat(side - 1));
        let side_m = f64::from(side) * self.spacing_m;
        let is_small = side_m < 0.1 * stamp.planet_m;
        let radius = if is_small { HALF_DIAGONAL * side_m * stretch } else { f64::INFINITY };
        let middle = self.place(IVec2::splat(side / 2));
        let edges =
            stamp.stroke.shape.near(middle, radius, stamp.stroke.shaping_reach_m() * stretch);
        let pieces: Vec<BrookPiece> = brooks::pieces(&stamp.fit.brooks).collect();
        self.lay_quarters(
            stamp,
            IVec2::ZERO,
            (side as u32).next_power_of_two() as i32,
            &edges,
            &pieces,
        );
    }

    /// Each quarter of a square keeps only the edges and the pieces that are near it.
    fn lay_quarters(
        &mut self,
        stamp: &Stamp,
        corner: IVec2,
        samples: i32,
        edges: &NearEdges,
        pieces: &[BrookPiece],
    ) {
        let last = IVec2::splat(self.tile.stride() as i32 - 1);
        let samples = samples / 2;
        let lows =
            [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| corner + step * samples);
        for low in lows.into_iter().filter(|low| low.cmple(last).all()) {
            let high = (low + samples - 1).min(last);
            let middle = self.place((low + high) / 2);
            let radius_m = HALF_DIAGONAL * f64::from(samples) * self.spacing_m;
            let margin_m = radius_m + f64::from(RIVER_RANGE) * self.spacing_m;
            if !stamp.stroke.touches((middle, margin_m / stamp.planet_m)) {
                continue;
            } else if radius_m > 0.1 * stamp.planet_m && samples > BLOCK_SAMPLES {
                // So wide a square may reach round behind the stroke's plane.
                self.lay_quarters(stamp, low, samples, edges, pieces);
                continue;
            }
            let centre = stamp.stroke.shape.flat(middle);
            let is_near_middle =
                stamp.stroke.shape.stretch(DVec2::X * (centre.length() + 2.0 * radius_m))
                    < LEAST_STRETCH;
            let stretch =
                if is_near_middle { LEAST_STRETCH } else { self.stretch(stamp, low, high) };
            let edges = edges.narrowed(
                centre,
                radius_m * stretch,
                stamp.stroke.shaping_reach_m() * stretch,
            );
            let is_near = |piece: &&BrookPiece| {
                let reach_m = (margin_m + f64::from(piece.valley_m)) * stretch;
                nearest_on(piece.ends, centre).0.distance_squared(centre) < reach_m * reach_m
            };
            let pieces: Vec<BrookPiece> = pieces.iter().filter(is_near).copied().collect();
            if edges.is_out_of_reach() && pieces.is_empty() {
                continue;
            } else if samples > BLOCK_SAMPLES {
                self.lay_quarters(stamp, low, samples, &edges, &pieces);
            } else {
                self.lay_block(stamp, [low, high], &edges, &pieces);
            }
        }
    }

    fn lay_block(
        &mut self,
        stamp: &Stamp,
        [low, high]: [IVec2; 2],
        edges: &NearEdges,
        pieces: &[BrookPiece],
    ) {
        let positions = block_positions(self, stamp, [low, high], edges);
        let outer_radii = stamp.outer_radii();
        for (i, radii) in stamp.radii_of_batch(&positions).into_iter().enumerate() {
            let at = low + IVec2::new(i as i32 % BLOCK_SAMPLES, i as i32 / BLOCK_SAMPLES);
            if (radii < outer_radii || !pieces.is_empty()) && at.cmple(high).all() {
                self.change(stamp, at, (positions[i], radii), pieces);
            }
        }
    }

    fn change(
        &mut self,
        stamp: &Stamp,
        at: IVec2,
        (position, radii): (StrokePosition, f32),
        pieces: &[BrookPiece],
    ) {
        let tile = &mut *self.tile;
        let i = tile.index(at.x - 1, at.y - 1);
        let mut sample = StrokeSample {
            ground_m: tile.ground_m[i],
            surface_m: tile.surface_m[i],
            depth_m: tile.depth_m[i],
            water: tile.water[i],
            cover: tile.cover[i],
            natural_cover: self.natural_cover[i],
            discharge_m3s: tile.river[i].discharge_m3s,
        };
        stamp.apply(position, radii, &mut sample);
        if sample.discharge_m3s == 0.0 {
            tile.river[i].hide();
        }
        let spacing_m = self.spacing_m as f32;
        if let Some(brook) = brooks::cut_all(pieces, position.flat, spacing_m, &mut sample) {
            let discharge_m3s = brook.piece.discharge_m3s;
            let is_drawn = stamp.stroke.brush() == Brush::River
                && discharge_m3s == stamp.stroke.amount
                || discharge_m3s >= least_drawn_m3s(spacing_m);
            let half_width_m = channel_half_width_m(discharge_m3s);
            if is_drawn && brook.distance_m < 2.0 * RIVER_RANGE * spacing_m + 2.0 * half_width_m {
                let chart = tile.id.face.chart(stamp.stroke.shape.place(brook.point));
                let own: DVec2 = (tile.id.origin() - 1 + at).as_dvec2();
                let offset = (chart * f64::from(1u32 << tile.id.level) - own).as_vec2();
                let is_channel = sample.is_wet() && sample.water == terrella_planet::Water::River;
                let river = &mut tile.river[i];
                if offset.length() < river.distance {
                    *river = NearestRiver {
                        offset: offset.into(),
                        distance: offset.length(),
                        discharge_m3s,
                    };
                } else if is_channel && river.discharge_m3s == 0.0 {
                    river.discharge_m3s = discharge_m3s;
                }
            }
        }
        tile.ground_m[i] = sample.ground_m;
        tile.surface_m[i] = sample.surface_m;
        tile.depth_m[i] = sample.depth_m;
        tile.water[i] = sample.water;
        tile.cover[i] = sample.cover;
        self.natural_cover[i] = sample.natural_cover;
    }
}

/// Row by row. A block that the tile's edge cuts short repeats its last samples.
#[apply(vectorised)]
fn block_positions(
    canvas: &StrokeCanvas,
    stamp: &Stamp,
    [low, high]: [IVec2; 2],
    edges: &NearEdges,
) -> [StrokePosition; BATCH] {
    let shape = &stamp.stroke.shape;
    let [mut xs, mut ys] = [[0.0; BATCH]; 2];
    for i in 0..BATCH {
        let at = (low + IVec2::new(i as i32 % BLOCK_SAMPLES, i as i32 / BLOCK_SAMPLES)).min(high);
        xs[i] = canvas.tangents[0][at.x as usize];
        ys[i] = canvas.tangents[1][at.y as usize];
    }
    let face = canvas.tile.id.face;
    let places = Batch3::from_fn(
        #[inline(always)]
        |i| face.direction_from_tangents(xs[i], ys[i]),
    );
    let mut flats = [DVec2::ZERO; BATCH];
    for (i, flat) in flats.iter_mut().enumerate() {
        *flat = shape.flat(places.get(i));
    }
    let mut distances_m = edges.signed_distances(&flats);
    for (distance_m, &flat) in distances_m.iter_mut().zip(&flats) {
        *distance_m /= shape.stretch(flat);
    }
    std::array::from_fn(|i| StrokePosition {
        place: places.get(i),
        flat: flats[i],
        distance_m: distances_m[i],
    })
}
