//! What each brush does to one sample.

use glam::{DVec2, DVec3, Vec3};
use terrella_planet::base::hash::{smooth_noise, smooth_noises};
use terrella_planet::base::math::{lerp, ramp, smoothstep};
use terrella_planet::base::simd::{BATCH, Batch3};
use terrella_planet::terrain::sculpt::{FineStroke, GroundFit};
use terrella_planet::{Brush, Planet, Water};

use super::spot::StrokeSample;
use crate::{Cover, channel_half_width_m};

/// How far an edge wanders, in radii.
const EDGE_WANDER: f32 = 0.22;
/// No finer noise is added to any form.
const FINEST_NOISE_M: f64 = 6.0;
const MOST_OCTAVES: usize = 9;
/// Streams are taken from under a form as far out as this, in radii.
const FOOTPRINT: f32 = 0.92;
/// A river whose channel is wider than this share of a form is not turned: the form stands beside it.
const GREATEST_TURNED_SHARE: f32 = 0.2;
/// No form changes the ground farther out.
const OUTER_RADII: f32 = 1.9;
/// The forms with no apron and no shore end here.
const DOME_RADII: f32 = 1.1;
/// The greatest bends of a form's edge, and each finer octave's share.
const WANDER_RADII: f64 = 0.9;
const WANDER_GAIN: f32 = 0.58;
/// Land that is lowered stays this far above the sea, unless it is the sea's shore already.
const LOWEST_DRY_M: f32 = 0.6;
/// The slope of a new shore, and the height of the bank that holds a lake in.
const SHORE_SLOPE: f32 = 0.12;
const LAKE_BANK_M: f32 = 0.6;

/// A stroke at one level of detail.
pub(super) struct Stamp<'a> {
    pub stroke: &'a FineStroke,
    pub fit: &'a GroundFit,
    key: u32,
    pub planet_m: f64,
    spacing_m: f64,
}

/// Where a sample lies.
#[derive(Clone, Copy)]
pub(super) struct StrokePosition {
    pub place: DVec3,
    pub flat: DVec2,
    /// From the stroke's path; negative inside an outline.
    pub distance_m: f64,
}

fn is_ragged(plain_radii: f32) -> bool {
    plain_radii > 0.0 && plain_radii < OUTER_RADII
}

fn ragged(plain_radii: f32, wander: f32) -> f32 {
    let share = plain_radii.min(1.0) * ramp(OUTER_RADII, 1.4, plain_radii);
    (plain_radii + EDGE_WANDER * 1.6 * wander * share).max(0.0)
}

impl<'a> Stamp<'a> {
    pub fn new(
        planet: &Planet,
        stroke: &'a FineStroke,
        fit: &'a GroundFit,
        spacing_m: f64,
    ) -> Self {
        let key = planet.recipe.seed_for("fine strokes").key();
        Self { stroke, fit, key, planet_m: planet.grid.radius_m(), spacing_m }
    }

    /// Octaves from `size_m` down to what the samples hold, each `gain` times the last. They depend on
    /// the place alone, so strokes that overlap agree.
    fn octaves(&self, place: DVec3, size_m: f64, gain: f32, shape: impl Fn(Vec3) -> f32) -> f32 {
        let octaves = self.spectrum(size_m, gain);
        octaves.fold(0.0, |sum, (key, frequency, weight)| {
            sum + weight * shape(smooth_noise(key, place * frequency))
        })
    }

    /// Each octave's key, its bumps in a radian, and its weight.
    fn spectrum(&self, size_m: f64, gain: f32) -> impl Iterator<Item = (u32, f64, f32)> {
        let octaves = std::iter::successors(Some((size_m, 1.0)), move |&(size_m, weight)| {
            Some((size_m * 0.47, weight * gain))
        });
        octaves.zip(0..MOST_OCTAVES as u32).map_while(|((size_m, weight), octave)| {
            let shown = ramp(1.5, 3.0, (size_m / self.spacing_m) as f32);
            (shown > 0.0 && size_m >= FINEST_NOISE_M)
                .then(|| (self.key ^ octave, self.planet_m / size_m, shown * weight))
        })
    }

    /// Crests and gullies, with a mean near 0.
    fn ridges(&self, place: DVec3, size_m: f64) -> f32 {
        self.octaves(place, size_m, 0.46, |noise| 0.6 - (noise.y + noise.z).abs() * 1.4)
    }

    /// 0 on the path or deep inside an outline, and 1 on the form's ragged edge.
    pub fn radii(&self, at: StrokePosition) -> f32 {
        let plain = self.plain_radii(at);
        let wander = || {
            self.octaves(at.place, WANDER_RADII * self.stroke.radius_m, WANDER_GAIN, |noise| {
                noise.x
            })
        };
        if is_ragged(plain) { ragged(plain, wander()) } else { plain }
    }

    /// The same for many samples, in a fraction of the time.
    pub fn radii_of_all(&self, positions: &[StrokePosition]) -> Vec<f32> {
        let of_some = |some: &[StrokePosition]| {
            let batch = std::array::from_fn(|i| some[i.min(some.len() - 1)]);
            self.radii_of_batch(&batch).into_iter().take(some.len())
        };
        positions.chunks(BATCH).flat_map(of_some).collect()
    }

    pub fn radii_of_batch(&self, positions: &[StrokePosition; BATCH]) -> [f32; BATCH] {
        let mut radii = [0.0; BATCH];
        radii.iter_mut().zip(positions).for_each(|(radii, &at)| *radii = self.plain_radii(at));
        if radii.iter().any(|&plain| is_ragged(plain)) {
            let places = Batch3::from_fn(|i| positions[i].place);
            let mut wanders = [0.0; BATCH];
            for (key, frequency, weight) in
                self.spectrum(WANDER_RADII * self.stroke.radius_m, WANDER_GAIN)
            {
                let noises = smooth_noises(key, &places.map(|place| place * frequency));
                wanders.iter_mut().zip(noises.0[0]).for_each(|(sum, noise)| *sum += weight * noise);
            }
            radii
                .iter_mut()
                .zip(wanders)
                .for_each(|(radii, wander)| *radii = ragged(*radii, wander));
        }
        radii
    }

    /// Beyond this, [`Self::apply`] leaves a sample as it is.
    pub fn outer_radii(&self) -> f32 {
        match self.stroke.brush() {
            brush if brush.paints_cover() => 1.0 + self.paint_softness(),
            Brush::Lake | Brush::Sea | Brush::Land | Brush::Crater | Brush::Plateau => OUTER_RADII,
            _ => DOME_RADII,
        }
    }

    /// In radii.
    fn paint_softness(&self) -> f32 {
        ((self.spacing_m / self.stroke.radius_m) as f32 * 0.5).clamp(0.1, 0.6)
    }

    fn plain_radii(&self, at: StrokePosition) -> f32 {
        let from_edge = (at.distance_m / self.stroke.radius_m) as f32;
        if self.stroke.shape.is_outline() { 1.0 + from_edge } else { from_edge }.clamp(0.0, 2.0)
    }

    /// Whether a stream of this flow is taken from under the form.
    pub fn turns(&self, radii: f32, discharge_m3s: f32) -> bool {
        radii < FOOTPRINT
            && discharge_m3s >= self.fit.least_turned_m3s
            && !self.yields_to(discharge_m3s)
    }

    fn yields_to(&self, discharge_m3s: f32) -> bool {
        match self.stroke.brush() {
            Brush::Lake | Brush::Sea => false,
            Brush::River => discharge_m3s > self.stroke.amount,
            _ => {
                channel_half_width_m(discharge_m3s)
                    > GREATEST_TURNED_SHARE * self.stroke.radius_m as f32
            }
        }
    }

    pub fn apply(&self, at: StrokePosition, radii: f32, sample: &mut StrokeSample) {
        let brush = self.stroke.brush();
        if radii >= self.outer_radii() {
            return;
        } else if brush.paints_cover() {
            return self.paint(radii, sample);
        }
        let mut share = 1.0;
        if sample.discharge_m3s > 0.0 && self.turns(radii, sample.discharge_m3s) {
            sample.drain();
        } else if sample.water == Water::River && self.yields_to(sample.discharge_m3s) {
            share = ramp(0.0, -4.0, sample.depth_m);
        }
        match brush {
            Brush::River => {}
            Brush::Lake => self.dig_lake(at, radii, sample),
            Brush::Sea | Brush::Land => self.shape_coast(at, radii, sample),
            _ => {
                let was_m = sample.ground_m;
                let shaped_m = lerp(was_m, self.shaped_m(at, radii, was_m), share);
                let is_inland = was_m > LOWEST_DRY_M;
                sample.set_ground(if is_inland { shaped_m.max(LOWEST_DRY_M) } else { shaped_m });
                self.dress(radii, sample.ground_m - was_m, sample);
            }
        }
    }

    fn shaped_m(&self, at: StrokePosition, radii: f32, ground_m: f32) -> f32 {
        let FineStroke { height_m, amount, radius_m, .. } = *self.stroke;
        let within = (1.0 - radii).max(0.0);
        let dome = smoothstep(DOME_RADII, 0.0, radii);
        // A form is as rugged as the land around it, and its flanks more so than its top.
        let rugged = lerp(0.1, 0.3, ramp(0.02, 0.35, self.fit.ruggedness));
        let flanks = 4.0 * dome * (1.0 - dome);
        let ridged_radii = if matches!(self.stroke.brush(), Brush::Crater | Brush::Plateau) {
            1.7
        } else {
            DOME_RADII
        };
        let ridges =
            || if radii < ridged_radii { self.ridges(at.place, 0.8 * radius_m) } else { 0.0 };
        match self.stroke.brush() {
            Brush::Raise => {
                ground_m + height_m * (dome + rugged * ridges() * (0.5 * flanks + 0.2 * dome))
            }
            Brush::Lower => {
                let trough = lerp(within, dome, 0.6);
                ground_m - height_m * (trough - 0.5 * rugged * ridges() * flanks)
            }
            Brush::Range => {
                let crest = within * lerp(within, 1.0, 0.55);
                let summits =
                    0.85 + 0.3 * self.octaves(at.place, 1.4 * radius_m, 0.0, |noise| noise.z);
                ground_m
                    + height_m * (crest * summits + 0.3 * ridges() * (0.5 * flanks + 0.4 * crest))
            }
            Brush::Volcano => {
                const CRATER_RADII: f32 = 0.14;
                let flank = ramp(1.0, CRATER_RADII, radii);
                let cone =
                    flank * lerp(flank, 1.0, 0.45) - 0.2 * smoothstep(CRATER_RADII, 0.04, radii);
                ground_m + height_m * (cone + 0.07 * ridges() * flanks)
            }
            Brush::Crater => {
                const RIM_SHARE: f32 = 0.3;
                let bowl = lerp(-1.0, RIM_SHARE, smoothstep(0.25, 1.15, radii) / 0.926);
                let apron = RIM_SHARE * ramp(1.7, 1.0, radii).powi(3);
                ground_m + height_m * (bowl.min(apron) + 0.04 * ridges() * ramp(1.7, 1.0, radii))
            }
            Brush::Plateau => {
                let edge = smoothstep(1.0, 1.45, radii);
                let gullied =
                    (edge - 0.8 * rugged * ridges() * edge * (1.0 - edge)).clamp(0.0, 1.0);
                lerp(self.fit.level_m, ground_m, gullied)
            }
            Brush::Roughen => {
                const RELIEF_A_RADIUS: f32 = 0.16;
                let crags = self.ridges(at.place, 0.5 * radius_m);
                ground_m
                    + amount
                        * RELIEF_A_RADIUS
                        * radius_m as f32
                        * crags
                        * smoothstep(DOME_RADII, 0.5, radii)
            }
            Brush::Smooth => {
                let smoothed_m = self.smoothed_m(at.flat).unwrap_or(ground_m);
                lerp(ground_m, smoothed_m, amount * smoothstep(DOME_RADII, 0.5, radii))
            }
            _ => ground_m,
        }
    }

    fn smoothed_m(&self, flat: DVec2) -> Option<f32> {
        let (heights_m, first, step_m) = self.fit.smoothed_m.as_ref()?;
        let at = (flat - first) / step_m;
        let low = at.floor();
        let share = (at - low).as_vec2();
        let row = |dy: isize| {
            let [left, right] =
                [0, 1].map(|dx| heights_m.get(low.x as isize + dx, low.y as isize + dy));
            lerp(left, right, share.x)
        };
        Some(lerp(row(0), row(1), share.y))
    }

    /// New high ground is no floodplain, and is as exposed as any other.
    fn dress(&self, radii: f32, rise_m: f32, sample: &mut StrokeSample) {
        let dry = 1.0 - smoothstep(0.0, 6.0, rise_m);
        let exposure = 60.0
            * (rise_m / self.stroke.height_m.max(1.0)).clamp(-1.0, 1.0)
            * ramp(1.2, 0.8, radii);
        for cover in [&mut sample.cover, &mut sample.natural_cover] {
            cover.watered = (f32::from(cover.watered) * dry) as u8;
            cover.salt = (f32::from(cover.salt) * dry) as u8;
            cover.exposure = (f32::from(cover.exposure) + exposure) as u8;
        }
    }

    /// The bed of new water, or the height of new land, at so many radii: 0 on the edge.
    fn depth_share(&self, at: StrokePosition, radii: f32) -> f32 {
        let [low, high] = self.stroke.shape.bounds;
        let half_width_m = 0.5 * (high - low).min_element();
        let inward = if self.stroke.shape.is_outline() && radii <= 0.0 {
            lerp(
                0.5,
                1.0,
                smoothstep(self.stroke.radius_m as f32, half_width_m as f32, -at.distance_m as f32),
            )
        } else {
            (1.0 - radii) * if self.stroke.shape.is_outline() { 0.5 } else { 1.0 }
        };
        inward * (2.0 - inward)
    }

    fn dig_lake(&self, at: StrokePosition, radii: f32, sample: &mut StrokeSample) {
        let level_m = self.fit.level_m;
        if sample.is_wet() && sample.water == Water::Sea {
            return;
        } else if radii < 1.0 {
            let bed_m = level_m - self.stroke.height_m * self.depth_share(at, radii) - 0.01;
            sample.discharge_m3s = 0.0;
            return sample.set_shore(bed_m, level_m, Water::SmallLake);
        } else if sample.is_wet() && sample.water.is_lake() && sample.surface_m == level_m {
            return;
        }
        let beyond_m = (radii - 1.0) * self.stroke.radius_m as f32;
        let bank_m = level_m + (SHORE_SLOPE * beyond_m).min(LAKE_BANK_M) + 0.01;
        let shore_m = level_m + SHORE_SLOPE * beyond_m + 0.01;
        let ground_m = if sample.ground_m < bank_m {
            lerp(bank_m, sample.ground_m, smoothstep(1.15, 1.9, radii))
        } else {
            lerp(shore_m.min(sample.ground_m), sample.ground_m, smoothstep(1.0, 1.7, radii))
        };
        if radii < 1.15 && !(sample.is_wet() && sample.water == Water::River) {
            sample.set_shore(ground_m, level_m, Water::SmallLake);
        } else {
            sample.set_ground(ground_m);
        }
    }

    fn shape_coast(&self, at: StrokePosition, radii: f32, sample: &mut StrokeSample) {
        let FineStroke { height_m, radius_m, shore_m, .. } = *self.stroke;
        let is_land = self.stroke.brush() == Brush::Land;
        let upward = if is_land { 1.0 } else { -1.0 };
        let form_m = if radii < 1.0 {
            let share = self.depth_share(at, radii);
            let relief = if is_land { 0.3 * self.ridges(at.place, 0.7 * radius_m) } else { 0.0 };
            height_m * share * lerp(share, 1.0, 0.4) * (1.0 + relief) + 0.01
        } else {
            -SHORE_SLOPE * (radii - 1.0) * radius_m as f32
        };
        // An island in a lake has the lake's shore.
        let in_lake = is_land && sample.is_wet() && sample.water.is_lake();
        let form_m = if in_lake { sample.surface_m } else { shore_m } + upward * form_m;
        let shaped_m =
            if is_land { sample.ground_m.max(form_m) } else { sample.ground_m.min(form_m) };
        let ground_m = lerp(shaped_m, sample.ground_m, smoothstep(1.0, 1.9, radii));
        if !is_land && radii < 1.0 {
            sample.discharge_m3s = 0.0;
            sample.set_shore(ground_m, 0.0, Water::Sea);
        } else {
            sample.set_ground(ground_m);
        }
    }

    fn paint(&self, radii: f32, sample: &mut StrokeSample) {
        let softness = self.paint_softness();
        let share = smoothstep(1.0 + softness, 1.0 - softness, radii);
        let Cover { glacier, exposure, .. } = sample.cover;
        let bare = Cover { glacier, exposure, ..Cover::default() };
        let painted = match self.stroke.brush() {
            Brush::Forest => Cover { forest: u8::MAX, ..bare },
            Brush::Grass => Cover { grass: u8::MAX, ..bare },
            Brush::Rock => Cover { rock: u8::MAX, ..bare },
            Brush::Sand => Cover { sand: u8::MAX, ..bare },
            Brush::Marsh => Cover { watered: u8::MAX, ..bare },
            _ => sample.natural_cover,
        };
        let [from, to]: [[u8; 8]; 2] = [sample.cover, painted].map(bytemuck::cast);
        let mixed: [u8; 8] =
            std::array::from_fn(|i| (lerp(from[i].into(), to[i].into(), share) + 0.5) as u8);
        sample.cover = bytemuck::cast(mixed);
    }
}
