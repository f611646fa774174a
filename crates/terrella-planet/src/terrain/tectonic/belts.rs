//! Mountain belts: a swell, a plateau where they are wide, and many overlapping ridges.

use glam::Vec3;

use super::boundaries::{STEP_KM, lefts};
use super::landforms::Landforms;
use crate::base::math::{lerp, smoothstep};
use crate::terrain::profiles::spindle;
use crate::terrain::tools::geometry::{TerrainRng, heading_at, relax, travel, turn};
use crate::terrain::tools::strokes::RidgeNode;

/// A belt's cross-section at one point of its front.
#[derive(Clone, Copy)]
pub(super) struct BeltSection {
    /// From the path to the first range.
    pub setback_km: f32,
    /// From the first range to the last.
    pub width_km: f32,
    /// From the last range to the end of the broken uplands behind it.
    pub hinterland_km: f32,
    /// Of the main crests.
    pub height_m: f32,
}

/// Mountains to the left of a path whose points are [`STEP_KM`] apart.
pub(super) struct MountainBelt {
    front: Vec<Vec3>,
    back: Vec<Vec3>,
    far: Vec<Vec3>,
    sections: Vec<BeltSection>,
}

impl MountainBelt {
    pub fn new(path: &[Vec3], sections: Vec<BeltSection>) -> Self {
        let offset = |reach: usize, km: fn(&BeltSection) -> f32| -> Vec<Vec3> {
            let sideways = path.iter().zip(lefts(path, reach)).zip(&sections);
            let mut line: Vec<Vec3> =
                sideways.map(|((&p, left), s)| travel(p, left, km(s))).collect();
            relax(&mut line, reach);
            line
        };
        Self {
            front: offset(4, |s| s.setback_km),
            back: offset(18, |s| s.setback_km + s.width_km),
            far: offset(30, |s| s.setback_km + s.width_km + s.hinterland_km),
            sections,
        }
    }

    pub fn raise(&self, forms: &mut Landforms, rng: &mut TerrainRng) {
        self.raise_base(forms);
        self.raise_crest(0.0, 1.0, forms, rng);
        self.raise_crest(1.0, 0.8, forms, rng);
        for (at, section) in self.sections.iter().enumerate().filter(|(_, s)| s.height_m > 150.0) {
            if rng.chance(section.width_km / 800.0) {
                let across = rng.between(0.1, 0.95);
                let scale = rng.size(0.15, 0.7);
                self.raise_ridge(at, rng.size(6.0, 20.0), across, scale, forms, rng);
            }
            if rng.chance(0.15) {
                let across = -rng.size(40.0, 130.0) / section.width_km;
                self.raise_ridge(
                    at,
                    rng.size(6.0, 18.0),
                    across,
                    rng.between(0.12, 0.3),
                    forms,
                    rng,
                );
            }
            for _ in 0..2 {
                if rng.chance(section.hinterland_km / 1300.0) {
                    let out = rng.between(0.05, 1.0);
                    let scale = rng.size(0.13, 0.6) * lerp(1.0, 0.55, out);
                    self.raise_ridge(at, rng.size(5.0, 18.0), 1.0 + out, scale, forms, rng);
                }
            }
            if rng.chance(0.035 + section.width_km / 14_000.0) {
                self.raise_splay(at, forms, rng);
            }
            if section.width_km + section.hinterland_km > 1100.0 && rng.chance(0.025) {
                self.sink_basin(at, forms, rng);
            }
        }
    }

    /// `across` runs from 0 at the first range, through 1 at the last, to 2 at the hinterland's end.
    fn place(&self, at: usize, across: f32) -> Vec3 {
        let place = if across <= 1.0 {
            self.front[at].lerp(self.back[at], across)
        } else {
            self.back[at].lerp(self.far[at], across - 1.0)
        };
        place.normalize_or(self.front[at])
    }

    fn around(&self, at: usize, steps: f32) -> std::ops::Range<usize> {
        let half = (steps / 2.0) as usize;
        at.saturating_sub(half)..(at + half + 1).min(self.front.len())
    }

    fn raise_base(&self, forms: &mut Landforms) {
        let sections = || self.sections.iter().enumerate().step_by(2);
        forms.swells.add(sections().map(|(at, s)| RidgeNode {
            place: self.place(at, 0.7),
            radius_km: 0.75 * s.width_km + 330.0 + 0.08 * s.height_m,
            height: 0.18 * s.height_m,
        }));
        forms.swells.add(sections().map(|(at, s)| RidgeNode {
            place: self.place(at, 1.3),
            radius_km: s.hinterland_km + 300.0,
            height: 0.22 * s.height_m * smoothstep(100.0, 900.0, s.hinterland_km),
        }));
        forms.plateaus.add(sections().map(|(at, s)| RidgeNode {
            place: self.place(at, 0.48),
            radius_km: 0.6 * s.width_km + 80.0,
            height: s.height_m
                * lerp(
                    0.14,
                    0.62,
                    smoothstep(130.0, 560.0, s.width_km) * smoothstep(2500.0, 5200.0, s.height_m),
                ),
        }));
    }

    /// A chain of ridges, each taking over beside the end of the last.
    fn raise_crest(&self, across: f32, scale: f32, forms: &mut Landforms, rng: &mut TerrainRng) {
        let mut at = 2;
        while at < self.front.len() {
            let steps = rng.size(10.0, 30.0);
            self.raise_ridge(at, steps, across, scale * rng.between(0.65, 1.1), forms, rng);
            at += (steps * 0.5) as usize;
        }
    }

    fn raise_ridge(
        &self,
        at: usize,
        steps: f32,
        across: f32,
        scale: f32,
        forms: &mut Landforms,
        rng: &mut TerrainRng,
    ) {
        let range = self.around(at, steps);
        let slant_km = rng.between(-12.0, 12.0) * steps * across.clamp(0.5, 2.0);
        let sway = rng.wobble(450.0);
        let girth = rng.between(0.75, 1.3);
        forms.ridges.add(range.clone().step_by(2).map(|i| {
            let along = (i - range.start) as f32 / (range.len() - 1).max(1) as f32;
            let section = self.sections[i];
            let aside_km = slant_km * (along - 0.5) + 45.0 * sway.at(i as f32 * STEP_KM);
            let height = 0.8 * scale * section.height_m * spindle(along);
            let place = self.place(i, across);
            let place = travel(place, heading_at(place, self.far[i] - self.front[i]), aside_km);
            RidgeNode { place, radius_km: girth * (52.0 + 0.036 * height), height }
        }));
    }

    /// A range that branches off into the hinterland, as the Tian Shan does.
    fn raise_splay(&self, at: usize, forms: &mut Landforms, rng: &mut TerrainRng) {
        let section = self.sections[at];
        let from = self.place(at, rng.between(0.7, 1.1));
        let outward = heading_at(from, self.back[at] - self.front[at]);
        let heading = turn(from, outward, rng.sign() * rng.between(0.7, 1.3));
        let km = rng.between(500.0, 900.0 + 1.5 * section.width_km);
        let path = rng.wander(from, heading, km, 80.0, 0.6);
        let height_m = section.height_m * rng.between(0.35, 0.7);
        let beat = rng.wobble(0.25);
        let height =
            |along: f32| height_m * spindle(0.2 + 0.8 * along) * beat.between(0.5, 1.0, along);
        forms.swells.add_path(&path, |along| (380.0, 0.3 * height(along)));
        forms.ridges.add_path(&path, |along| (70.0 + 0.035 * height(along), 0.8 * height(along)));
        for &start in path.iter().step_by(3) {
            let from = travel(start, rng.heading(start), rng.between(50.0, 160.0));
            let km = rng.between(250.0, 600.0);
            let spur = rng.wander(from, heading, km, 80.0, 0.7);
            let height_m = height_m * rng.between(0.2, 0.5);
            forms
                .ridges
                .add_path(&spur, |along| (55.0 + 0.03 * height_m, height_m * spindle(along)));
        }
    }

    /// A rigid block that the mountains have wrapped around, as in the Tarim.
    fn sink_basin(&self, at: usize, forms: &mut Landforms, rng: &mut TerrainRng) {
        let across = rng.between(0.6, 1.35);
        let path: Vec<Vec3> =
            self.around(at, rng.size(14.0, 30.0)).map(|i| self.place(i, across)).collect();
        let radius_km = rng.size(130.0, 330.0);
        let depth = rng.between(0.6, 0.95);
        let girth = rng.wobble(0.3);
        forms.basins.add_path(&path, |along| {
            (radius_km * (0.1 + spindle(along).powi(2) * girth.between(0.6, 1.0, along)), depth)
        });
        forms.hollows.add_path(&path, |along| (radius_km * 0.6, 160.0 * spindle(along)));
    }
}

/// Worn ranges from collisions long over, inland or along a quiet coast.
pub(super) fn raise_old_ranges(count: usize, forms: &mut Landforms, rng: &mut TerrainRng) {
    for _ in 0..count {
        let Some(middle) = rng.place_where(|place| forms.inland_at(place) > 150.0) else { return };
        let heading = if forms.inland_at(middle) < 600.0 {
            middle.cross(forms.inward_at(middle))
        } else {
            rng.heading(middle)
        };
        let km = rng.size(900.0, 3200.0);
        let path = rng.wander(travel(middle, heading, -km / 2.0), heading, km, STEP_KM, 1.0);
        let height_m = rng.size(800.0, 2600.0);
        let width = rng.wobble(1200.0);
        let beat = rng.wobble(800.0);
        let section = |i: usize| BeltSection {
            setback_km: -100.0,
            hinterland_km: 160.0,
            width_km: width.between(70.0, 330.0, i as f32 * STEP_KM),
            height_m: height_m
                * spindle(i as f32 / (path.len() - 1) as f32)
                * beat.between(0.5, 1.0, i as f32 * STEP_KM),
        };
        MountainBelt::new(&path, (0..path.len()).map(section).collect()).raise(forms, rng);
    }
}
