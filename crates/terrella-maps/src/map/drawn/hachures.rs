//! Hills seen close up, as Lehmann's hachures: rows of strokes down the fall line, heavier where the
//! ground is steeper and faces away from the light.

use glam::DVec2;
use terrella_planet::base::hash::{hash2, unit as share};

use super::CoverGrid;
use super::plane::MapField;
use crate::map::lines::stepped;
use crate::map::overlay::{MapCanvas, MapLayer, PixelRect};

// In nominal pixels.
const SMOOTHING: f64 = 7.0;
/// A stroke's length on a steep slope of this map, and at most.
const LENGTHS: [f64; 2] = [8.5, 17.0];
const STEP: f64 = 1.5;
/// Between strokes, on the steepest shaded slope and on the gentlest.
const SPACINGS: [f64; 2] = [2.9, 7.5];
/// At the head of a stroke, likewise.
const WIDTHS: [f64; 2] = [1.25, 0.4];
/// This share of a map's land is gentler than its steep slopes, which count as no less than this.
const STEEP_QUANTILE: f64 = 0.93;
const LEAST_STEEP: f64 = 0.14;
/// Ground with less than this share of a steep slope is left blank.
const LEAST_SHARE: f64 = 0.3;
const TO_LIGHT: DVec2 = DVec2::new(-0.707, -0.707);

pub(super) struct Slopes {
    heights_m: MapField,
    /// Metres a pixel, on a steep slope of this map.
    steep: f64,
}

impl Slopes {
    pub fn of(sheet: &CoverGrid, unit: f64) -> Self {
        let heights_m = sheet.plane(|sample| sample.height_m.max(0.0)).blurred(SMOOTHING * unit);
        let mut slopes = Self { heights_m, steep: 1.0 };
        let positions =
            (0..sheet.samples.len()).step_by(37).map(|index| sheet.water.position(index));
        let mut all: Vec<f64> =
            positions.filter(|&at| sheet.is_land(at)).map(|at| slopes.fall(at).length()).collect();
        all.sort_by(f64::total_cmp);
        slopes.steep = all
            .get((STEEP_QUANTILE * all.len() as f64) as usize)
            .copied()
            .unwrap_or(0.0)
            .max(LEAST_STEEP * sheet.pixel_m);
        slopes
    }

    /// Downhill, in steep slopes.
    fn fall(&self, at: DVec2) -> DVec2 {
        let step = self.heights_m.step;
        let drop =
            |way: DVec2| f64::from(self.heights_m.at(at - way) - self.heights_m.at(at + way));
        DVec2::new(drop(DVec2::X * step), drop(DVec2::Y * step)) / (2.0 * step * self.steep)
    }

    /// From -1, facing the light, to 1.
    pub fn shade(&self, at: DVec2) -> f32 {
        let fall = self.fall(at);
        (0.25 * fall.length() - 0.75 * fall.dot(TO_LIGHT)).clamp(-1.0, 1.0) as f32
    }
}

pub(super) fn draw(canvas: &mut MapCanvas, sheet: &CoverGrid, is_cleared: &dyn Fn(DVec2) -> bool) {
    let unit = canvas.symbol_unit();
    let slopes = Slopes::of(sheet, canvas.unit);
    let interval_m = slopes.steep * LENGTHS[0] * unit;
    let heights_m = &slopes.heights_m;
    let (low_m, high_m) = heights_m
        .values
        .iter()
        .fold((f32::MAX, f32::MIN), |(low, high), &metres| (low.min(metres), high.max(metres)));
    let mut strokes: Vec<Vec<DVec2>> = Vec::new();
    // Rows start at the summit, so that the highest hill has a top.
    for level_m in (0..)
        .map(|row| f64::from(high_m) - interval_m * (f64::from(row) + 0.25))
        .take_while(|&metres| metres > f64::from(low_m))
    {
        for ring in heights_m.rings(level_m as f32, 6.0 * unit) {
            let mut gap = f64::MAX;
            for start in stepped(&ring, 0.5 * unit).into_iter().filter(|&at| canvas.frame.holds(at))
            {
                gap += 0.5;
                let steepness = slopes.fall(start).length();
                let darkness = (0.55 * steepness.min(1.2) + 0.5 * f64::from(slopes.shade(start)))
                    .clamp(0.0, 1.0);
                let chance = f64::from(share(hash2(5, start.x as i32, start.y as i32)));
                if steepness < LEAST_SHARE * (0.85 + 0.3 * chance)
                    || gap < SPACINGS[1] + (SPACINGS[0] - SPACINGS[1]) * darkness.sqrt()
                {
                    continue;
                }
                gap = 0.0;
                let is_open = |at: &DVec2| {
                    sheet.is_land(*at)
                        && !canvas.placer.is_taken(PixelRect::around(*at, DVec2::splat(2.0 * unit)))
                };
                let next = |&at: &DVec2| Some(at + slopes.fall(at).try_normalize()? * STEP * unit);
                let foot_m = level_m - interval_m * (0.68 + 0.2 * chance);
                let line =
                    std::iter::successors(Some(start), next).take((LENGTHS[1] / STEP) as usize);
                let line: Vec<DVec2> = line
                    .take_while(|at| is_open(at) && f64::from(heights_m.at(*at)) > foot_m)
                    .collect();
                let width =
                    (WIDTHS[1] + (WIDTHS[0] - WIDTHS[1]) * darkness * darkness) * canvas.weight;
                // Under fields and houses only the steeper slopes show.
                let is_shown = steepness > 2.0 * LEAST_SHARE || !is_cleared(start);
                strokes.extend(wedge(&line, width.max(canvas.least_line)).filter(|_| is_shown));
            }
        }
    }
    let is_bare = canvas.inks.band_opacity == 0.0;
    let ink = MapLayer::Relief.ink(canvas.inks.ink, if is_bare { 1.0 } else { 0.72 });
    strokes.chunks(64).for_each(|some| canvas.fill_rings(some, ink));
}

/// A stroke that tapers downhill.
fn wedge(line: &[DVec2], width: f64) -> Option<Vec<DVec2>> {
    let [head, _, .., foot] = *line else { return None };
    let middle = line[line.len() / 2];
    let side = (foot - head).try_normalize()?.perp() * 0.5 * width;
    Some(vec![
        head + side,
        middle + 0.8 * side,
        foot + 0.3 * side,
        foot - 0.3 * side,
        middle - 0.8 * side,
        head - side,
    ])
}
