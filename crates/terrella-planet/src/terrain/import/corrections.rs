//! Makes every seed hold where it stands, whatever the reading, and paints ornaments out.

use glam::DVec2;

use super::page::Outline;
use super::{Heightmap, SeaOrLandSeed, Shows};
use crate::algorithms::{FlatRaster, Mask, position_in};

/// A seed turns over its whole island or lake, if that is under this share of the picture.
const LARGEST_PIECE: f32 = 0.08;
/// Land that a seed makes stands at least this high, and sea lies at least this deep.
const LEAST_HEIGHT_M: f32 = 5.0;

impl Heightmap<FlatRaster> {
    pub(super) fn correct(&mut self, seeds: &[SeaOrLandSeed]) {
        if seeds.is_empty() {
            return;
        }
        let is_land = self.land().map(|share| share > 0.5);
        let ignored = reach_of(&is_land, seeds, Shows::Ornament);
        ignored.inspect(|ignored| self.paint_out(ignored));
        for shows in [Shows::Land, Shows::Sea] {
            let is_land = self.land().map(|share| share > 0.5);
            if let Some(changed) = reach_of(&is_land, seeds, shows) {
                self.set(&changed, shows == Shows::Land);
            }
        }
    }

    /// So that the two sides of an oval map meet, without the paper or the line between them.
    pub(super) fn run_on_beyond(&mut self, oval: &Outline) {
        let size = self.land().size;
        self.paint_out(&FlatRaster::from_fn(size, |x, y| !oval.holds(position_in(size, x, y))));
    }

    fn paint_out(&mut self, unknown: &Mask) {
        let (land, elevation_m) = self.planes_mut();
        for plane in land.into_iter().chain(elevation_m) {
            plane.fill_in(unknown.resized(plane.size).inverse().values);
        }
    }

    fn set(&mut self, changed: &Mask, is_land: bool) {
        let has_seabed = matches!(self, Self::Metres { .. } | Self::Relief { .. });
        let (land, elevation_m) = self.planes_mut();
        if let Some(land) = land {
            *land = land.zip(
                changed,
                |share, is_changed| if is_changed { f32::from(is_land) } else { share },
            );
        }
        if let Some(elevation_m) = elevation_m.filter(|_| has_seabed) {
            let held = |metres: f32| {
                if is_land { metres.max(LEAST_HEIGHT_M) } else { metres.min(-LEAST_HEIGHT_M) }
            };
            *elevation_m = elevation_m
                .zip(changed, |metres, is_changed| if is_changed { held(metres) } else { metres });
        }
    }

    /// The share of land, and the heights.
    fn planes_mut(&mut self) -> (Option<&mut FlatRaster>, Option<&mut FlatRaster>) {
        match self {
            Self::Metres { elevation_m, .. } | Self::Relief { elevation_m, .. } => {
                (None, Some(elevation_m))
            }
            Self::Land { land, elevation_m, .. } | Self::Sketch { land, elevation_m } => {
                (Some(land), Some(elevation_m))
            }
            Self::Mask { land } => (Some(land), None),
        }
    }
}

/// The pixels that the seeds of one kind change, if any: a small piece that no other kind of seed
/// holds, or else a disc.
fn reach_of(is_land: &Mask, seeds: &[SeaOrLandSeed], shows: Shows) -> Option<Mask> {
    let pixel = |seed: &SeaOrLandSeed| is_land.index_at(seed.position);
    let is_met = |seed: &SeaOrLandSeed| {
        seed.shows != Shows::Ornament && is_land.values[pixel(seed)] == (seed.shows == Shows::Land)
    };
    let unmet: Vec<&SeaOrLandSeed> =
        seeds.iter().filter(|seed| seed.shows == shows && !is_met(seed)).collect();
    unmet.first()?;
    let mut reach = is_land.map(|_| false);
    let mut is_in_kept_piece = reach.clone();
    let mut is_held = reach.clone();
    seeds.iter().filter(|seed| is_met(seed)).for_each(|seed| is_held.values[pixel(seed)] = true);
    for seed in &unmet {
        if !reach.values[pixel(seed)] && !is_in_kept_piece.values[pixel(seed)] {
            let piece = is_land.component(pixel(seed));
            let is_kept = piece.len() as f32 > LARGEST_PIECE * is_land.values.len() as f32
                || piece.iter().any(|&at| is_held.values[at]);
            let mask = if is_kept { &mut is_in_kept_piece } else { &mut reach };
            piece.into_iter().for_each(|at| mask.values[at] = true);
        }
    }
    for seed in unmet.iter().filter(|seed| is_in_kept_piece.values[pixel(seed)]) {
        disc(is_land.size, seed.position).for_each(|at| reach.values[at] = true);
        reach.values[pixel(seed)] = true;
    }
    reach.values.iter_mut().zip(is_held.values).for_each(|(is_in, is_held)| *is_in &= !is_held);
    Some(reach)
}

fn disc([width, height]: [usize; 2], position: DVec2) -> impl Iterator<Item = usize> {
    let size = DVec2::new(width as f64, height as f64);
    let centre = position * size;
    let radius = SeaOrLandSeed::RADIUS * size.max_element();
    let span = move |centre: f64, length: usize| {
        (centre - radius) as usize..((centre + radius) as usize + 1).min(length)
    };
    let pixels =
        span(centre.y, height).flat_map(move |y| span(centre.x, width).map(move |x| (x, y)));
    pixels
        .filter(move |&(x, y)| {
            DVec2::new(x as f64 + 0.5, y as f64 + 0.5).distance(centre) <= radius
        })
        .map(move |(x, y)| y * width + x)
}
