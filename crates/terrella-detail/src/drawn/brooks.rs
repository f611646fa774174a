//! Cuts a stroke's brooks into the ground.

use glam::DVec2;
use terrella_planet::Water;
use terrella_planet::base::math::{lerp, smoothstep};
use terrella_planet::sphere::nearest_on;
use terrella_planet::terrain::sculpt::Brook;

use super::spot::StrokeSample;
use crate::tile::{LEAST_CHANNEL_SAMPLES, channel_depth_m, channel_half_width_m};

/// The slope of a valley's sides near its stream, and the height of the stream's banks.
const SIDE_SLOPE: f32 = 0.2;
const BANK_M: f32 = 0.4;
/// How much of a river's watering its banks get.
const BANK_WATERED: f32 = 130.0;

/// One straight piece of a brook.
#[derive(Clone, Copy)]
pub(super) struct BrookPiece {
    brook: usize,
    pub ends: [DVec2; 2],
    heights_m: [f32; 2],
    pub discharge_m3s: f32,
    pub valley_m: f32,
}

pub(super) fn pieces(brooks: &[Brook]) -> impl Iterator<Item = BrookPiece> {
    brooks.iter().enumerate().flat_map(|(index, brook)| {
        brook.points.array_windows().map(move |&[from, to]| BrookPiece {
            brook: index,
            ends: [from.0, to.0],
            heights_m: [from.1, to.1],
            discharge_m3s: brook.discharge_m3s,
            valley_m: brook.valley_m,
        })
    })
}

/// The point of a brook that is nearest to a sample.
pub(super) struct NearestBrook {
    pub point: DVec2,
    pub distance_m: f32,
    pub piece: BrookPiece,
    water_m: f32,
}

fn nearest(pieces: &[BrookPiece], at: DVec2) -> Option<NearestBrook> {
    let away = |piece: &&BrookPiece| nearest_on(piece.ends, at).0.distance_squared(at).to_bits();
    let piece = *pieces.iter().min_by_key(away)?;
    let (point, share) = nearest_on(piece.ends, at);
    let water_m = lerp(piece.heights_m[0], piece.heights_m[1], share as f32);
    Some(NearestBrook { point, distance_m: point.distance(at) as f32, piece, water_m })
}

/// Cuts every brook in turn, so that no step is left where two valleys meet. The first is the greatest,
/// and has the last word. Returns the nearest.
pub(super) fn cut_all(
    pieces: &[BrookPiece],
    at: DVec2,
    spacing_m: f32,
    sample: &mut StrokeSample,
) -> Option<NearestBrook> {
    let brooks = pieces.chunk_by(|one, next| one.brook == next.brook).rev();
    brooks
        .filter_map(|pieces| nearest(pieces, at))
        .inspect(|brook| cut(brook, spacing_m, sample))
        .min_by(|a, b| a.distance_m.total_cmp(&b.distance_m))
}

/// Shapes the valley, and fills the channel. Still water is left as it is.
fn cut(brook: &NearestBrook, spacing_m: f32, sample: &mut StrokeSample) {
    let NearestBrook { distance_m, water_m, piece, .. } = *brook;
    let half_width_m = channel_half_width_m(piece.discharge_m3s);
    let is_greater_river =
        sample.water == Water::River && sample.discharge_m3s > piece.discharge_m3s;
    if distance_m >= piece.valley_m
        || sample.is_wet() && (sample.water != Water::River || is_greater_river)
    {
        return;
    }
    let beyond_m = (distance_m - half_width_m).max(0.0);
    let floor_m = water_m + (BANK_M * beyond_m / half_width_m).min(BANK_M);
    let side_m = floor_m + SIDE_SLOPE * (beyond_m - 2.0 * half_width_m).max(0.0);
    let inner_m = (2.0 * half_width_m).min(0.5 * piece.valley_m);
    // High ground is cut down to the valley's side, and a hollow is filled up to its floor.
    let shaped_m = sample.surface_m.clamp(floor_m, side_m).max(0.05);
    let within = smoothstep(piece.valley_m, inner_m, distance_m);
    let ground_m = lerp(sample.surface_m, shaped_m, within);
    let inside = 1.0 - (distance_m / half_width_m).powi(2);
    if half_width_m >= LEAST_CHANNEL_SAMPLES * spacing_m
        && distance_m < half_width_m + 2.0 * spacing_m
    {
        sample.depth_m = channel_depth_m(piece.discharge_m3s) * inside;
        sample.surface_m = ground_m;
        sample.ground_m = ground_m - sample.depth_m.max(0.0);
        sample.water = Water::River;
    } else {
        sample.set_ground(sample.ground_m + ground_m - sample.surface_m);
    }
    let watered = BANK_WATERED * smoothstep(6.0 * half_width_m, half_width_m, distance_m) * within;
    sample.natural_cover.watered = sample.natural_cover.watered.max(watered as u8);
    sample.cover.watered = sample.cover.watered.max(watered as u8);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_valleys_of_different_depth_meet_without_a_step() {
        let brook = |x: f64, water_m: f32| Brook {
            points: vec![(DVec2::new(x, -500.0), water_m), (DVec2::new(x, 500.0), water_m)],
            discharge_m3s: 1.0,
            valley_m: 400.0,
        };
        let pieces: Vec<_> = pieces(&[brook(0.0, 100.0), brook(300.0, 190.0)]).collect();
        let height_m = |x: i32| {
            let mut sample = StrokeSample {
                ground_m: 200.0,
                surface_m: 200.0,
                depth_m: -200.0,
                water: Water::Dry,
                cover: Default::default(),
                natural_cover: Default::default(),
                discharge_m3s: 0.0,
            };
            cut_all(&pieces, DVec2::new(x.into(), 0.0), 5.0, &mut sample);
            sample.surface_m
        };
        assert_eq!(height_m(0), 100.0);
        assert!((-450..750).all(|x| (height_m(x + 1) - height_m(x)).abs() < 1.0));
    }
}
