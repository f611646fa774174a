//! Mountain ranges: a swell, a massif and a belt of ridges, as `tectonic::belts` lays them along a
//! plate's edge, and then worn by their own rivers.

use glam::Vec3;

use super::coasts::level_of_top;
use super::site::{FINEST_KM, Painted, StrokeContext, by_piece};
use crate::base::math::{lerp, smoothstep};
use crate::terrain::profiles::spindle;
use crate::terrain::tools::geometry::{TerrainRng, headings, relax, travel, turn};
use crate::terrain::tools::strokes::{RidgeNode, RidgeProfile, Ridges};

/// The highest cells reach this share of a range's height; the finer levels add the summits.
const CELLS_REACH: f32 = 0.73;
/// The shares of a range's height that are its broad swell and its massif. Ridges are the rest.
const SWELL: f32 = 0.15;
const MASSIF: f32 = 0.24;
/// Knolls on the swell, as a share of its height.
const KNOLLS: f32 = 1.3;
/// A ridge's half-width is this share of the radius, up to that of the generator's greatest.
const RIDGE_SHARE: f32 = 0.66;
const RIDGE_KM: f32 = 150.0;
/// How far the crest and the swell stray from the path, in radii.
const CREST_SWAY: f32 = 0.2;
const SWELL_SWAY: f32 = 0.5;
/// A range's half-width at its narrowest and widest, in radii.
const NARROWEST: f32 = 0.45;
const WIDEST: f32 = 1.6;
/// The chance of each at every step of the spine, on each side.
const SPURS: f32 = 0.08;
const SIDE_RIDGES: f32 = 0.11;
const FOOTHILLS: f32 = 0.12;
const SPLAYS: f32 = 0.018;
/// A range at sea stands on a rise that comes up to about here.
const RISE_M: f32 = -250.0;

/// The range at one point of its spine.
#[derive(Clone, Copy)]
struct RangeSection {
    place: Vec3,
    ahead: Vec3,
    /// Its height, as a share of the greatest.
    vigour: f32,
    left_km: f32,
    right_km: f32,
}

struct DrawnRange {
    sections: Vec<RangeSection>,
    radius_km: f32,
    ridge_km: f32,
    step_km: f32,
    ridges: Ridges,
}

impl DrawnRange {
    fn new(site: &StrokeContext, rng: &mut TerrainRng) -> Self {
        let radius_km = site.radius_km;
        let widest_km = RIDGE_KM.max(0.3 * radius_km).max(2.5 * site.cell_km());
        let ridge_km = (RIDGE_SHARE * radius_km).min(widest_km);
        let step_km = ridge_km / 4.0;
        let mut spine = site.path.evenly(step_km);
        if site.path.length_km() < radius_km {
            // A dab is a short range that runs its own way.
            let middle = spine[spine.len() / 2];
            let km = 1.5 * radius_km;
            let heading = (spine[spine.len() - 1] - spine[0]).normalize_or(rng.heading(middle));
            spine = rng.wander(travel(middle, heading, -km / 2.0), heading, km, step_km, 0.6);
        }
        relax(&mut spine, 16);
        spine.iter_mut().for_each(|place| *place = place.normalize());
        let [beat, left, right] = [3.0, 3.5, 4.5].map(|radii| rng.wobble(radii * radius_km));
        let last = spine.len() - 1;
        let section = |(i, (&place, ahead)): (usize, (&Vec3, Vec3))| {
            let km = i as f32 * step_km;
            let from_end_km = i.min(last - i) as f32 * step_km;
            let tapering = lerp(0.5, 1.0, smoothstep(0.0, 1.2 * radius_km, from_end_km));
            let [left_km, right_km] =
                [left, right].map(|side| radius_km * side.between(NARROWEST, WIDEST, km));
            RangeSection {
                place,
                ahead,
                vigour: beat.between(0.7, 1.0, km) * tapering,
                left_km,
                right_km,
            }
        };
        let sections = spine.iter().zip(headings(&spine, 4)).enumerate().map(section).collect();
        Self { sections, radius_km, ridge_km, step_km, ridges: Ridges::new(RidgeProfile::Peak) }
    }

    fn raise(&mut self, rng: &mut TerrainRng) {
        // Each ridge of the crest takes over beside the end of the last, and a pass lies between.
        let mut at = 0;
        while at < self.sections.len() {
            let steps = rng.size(12.0, 26.0);
            let aside_km = rng.between(-0.4, 0.4) * self.ridge_km;
            self.raise_ridge(at, steps, aside_km, rng.between(0.8, 1.05), rng);
            at += (steps * 0.5) as usize;
        }
        for at in 0..self.sections.len() {
            self.raise_flank(at, self.sections[at].left_km, rng);
            self.raise_flank(at, -self.sections[at].right_km, rng);
        }
    }

    /// `edge_km` is how far to the left the flank reaches.
    fn raise_flank(&mut self, at: usize, edge_km: f32, rng: &mut TerrainRng) {
        let side = edge_km.signum();
        let breadth = edge_km.abs() / self.ridge_km;
        if rng.chance(SPURS) {
            let angle = rng.between(0.7, 2.44);
            let km = edge_km.abs() * rng.between(0.9, 1.7);
            self.raise_branch(at, side * angle, km, 1.0, rng);
        }
        if rng.chance(SPLAYS) {
            let angle = std::f32::consts::FRAC_PI_2 + rng.sign() * rng.between(0.6, 1.05);
            self.raise_branch(at, side * angle, self.radius_km * rng.between(2.2, 3.8), 2.5, rng);
        }
        if rng.chance(SIDE_RIDGES * (breadth - 0.5)) {
            let out = rng.between(0.35, 1.0);
            let scale = rng.between(0.55, 1.0) * lerp(1.05, 0.55, out);
            self.raise_ridge(at, rng.size(8.0, 22.0), out * edge_km, scale, rng);
        }
        if rng.chance(FOOTHILLS * breadth) {
            let aside_km = rng.size(1.0, 2.0) * edge_km;
            let scale = rng.size(0.07, 0.28);
            self.raise_ridge(at, rng.size(5.0, 16.0), aside_km, scale, rng);
        }
    }

    /// The place so many steps along the spine, which goes straight on past its ends, and the
    /// range's vigour there.
    fn place(&self, step: isize, left_km: f32) -> (Vec3, f32) {
        let at = step.clamp(0, self.sections.len() as isize - 1);
        let RangeSection { place, ahead, vigour, .. } = self.sections[at as usize];
        let beyond_km = (step - at) as f32 * self.step_km;
        let fading = smoothstep(1.6 * self.radius_km, 0.0, beyond_km.abs());
        (travel(travel(place, ahead, beyond_km), place.cross(ahead), left_km), vigour * fading)
    }

    fn raise_ridge(
        &mut self,
        at: usize,
        steps: f32,
        aside_km: f32,
        scale: f32,
        rng: &mut TerrainRng,
    ) {
        let half = (steps / 2.0) as isize;
        let slant_km = rng.between(-0.28, 0.28) * steps * self.step_km;
        let sway = rng.wobble(10.0);
        let girth = rng.between(0.8, 1.2);
        let node = |step: isize| {
            let along = (step + half) as f32 / (2 * half) as f32;
            let bend_km = slant_km * (along - 0.5) + 0.25 * self.ridge_km * sway.at(step as f32);
            let (place, vigour) = self.place(at as isize + step, aside_km + bend_km);
            self.node(place, scale * vigour * spindle(along), girth)
        };
        let nodes: Vec<RidgeNode> = (-half..=half).map(node).collect();
        self.ridges.add(nodes);
    }

    /// A ridge that runs from the crest down to the plain. The fuller it is, the later it falls.
    fn raise_branch(
        &mut self,
        at: usize,
        angle: f32,
        km: f32,
        fullness: f32,
        rng: &mut TerrainRng,
    ) {
        let RangeSection { place, ahead, vigour, .. } = self.sections[at];
        let path = rng.wander(place, turn(place, ahead, angle), km, self.step_km, 0.7);
        let top = vigour * rng.between(0.5, 0.85);
        let beat = rng.wobble(0.25);
        let node = |(i, &place): (usize, &Vec3)| {
            let along = i as f32 / (path.len() - 1) as f32;
            let height = top * (1.0 - libm::powf(along, fullness)) * beat.between(0.6, 1.1, along);
            self.node(place, height, 0.85)
        };
        let nodes: Vec<RidgeNode> = path.iter().enumerate().map(node).collect();
        self.ridges.add(nodes);
    }

    fn node(&self, place: Vec3, height: f32, girth: f32) -> RidgeNode {
        RidgeNode { place, radius_km: girth * self.ridge_km * lerp(0.4, 1.0, height), height }
    }

    /// A smooth body under the ridges, which follows their width and reaches `beyond` radii more.
    fn body(&self, profile: RidgeProfile, widths: f32, beyond: f32) -> Ridges {
        let mut body = Ridges::new(profile);
        body.add(self.sections.iter().enumerate().step_by(2).map(|(at, section)| {
            let [left_km, right_km] = [section.left_km, section.right_km].map(|km| widths * km);
            let (place, height) = self.place(at as isize, (left_km - right_km) / 2.0);
            RidgeNode {
                place,
                radius_km: (left_km + right_km) / 2.0 + beyond * self.radius_km,
                height,
            }
        }));
        body
    }
}

/// The share of the range's height at each cell, before erosion, and of its swell alone.
fn shape(site: &StrokeContext) -> (Vec<f32>, Vec<f32>) {
    let mut rng = site.dice_at(site.path.starts().sum());
    let mut belt = DrawnRange::new(site, &mut rng);
    belt.raise(&mut rng);
    let warped = site.warped();
    let radius_km = site.radius_km;
    let sway = site.warp("sway", 4.0 * radius_km, radius_km);
    let [near, far] = [CREST_SWAY, SWELL_SWAY].map(|radii| sway.apply(&warped, radii * radius_km));
    let swell = belt.body(RidgeProfile::Dome, 1.5, 1.4);
    let massif = belt.body(RidgeProfile::Table, 1.0, 0.4);
    let [swell, massif, ridges] = [(&swell, &far), (&massif, &near), (&belt.ridges, &near)]
        .map(|(strokes, points)| by_piece(&site.region, points, |piece| strokes.over(piece)));

    let crags = site.fractal("crags", 210.0, FINEST_KM, 0.85).ridged_over(&warped);
    let hills = site.fractal("hills", 230.0, FINEST_KM, 0.75).over(&site.points);
    let massifs = site.fractal("foothills", 2.0 * radius_km, 40.0, 0.6).over(&warped);
    let shape = site.each(|i| {
        let craggy = site.recipe.roughness as f32 * (0.27 * crags[i] + 0.1 * hills[i]);
        let knolls = (0.3 + craggy).max(0.0) * smoothstep(-0.6, 1.3, massifs[i]);
        SWELL * swell[i] * (1.0 + 0.15 * massifs[i] + KNOLLS * knolls)
            + MASSIF * massif[i] * (1.0 + 0.5 * craggy + 0.15 * massifs[i])
            + (1.0 - SWELL - MASSIF) * ridges[i] * (1.0 + craggy).max(0.1)
    });
    (shape, site.each(|i| swell[i] * (1.0 + 0.15 * massifs[i] + 0.06 * hills[i])))
}

pub(super) fn range(site: &StrokeContext) -> Painted {
    let (shape, swell) = shape(site);
    let base_m = site.each(|i| {
        let rise = 0.85 * smoothstep(0.0, 1.0, swell[i]);
        site.ground_m[i] + rise * (RISE_M - site.ground_m[i]).max(0.0)
    });
    let top_m = CELLS_REACH * site.height_m();
    let level_m = site.region.blurred(base_m.clone(), 40.0);
    let room_m = site.each(|i| (top_m - level_m[i]).max(0.0));
    let raised_m = site.each(|i| base_m[i] + shape[i] * room_m[i]);
    let worn_m = site.worn(&raised_m, |i| smoothstep(0.0, 350.0, raised_m[i] - site.ground_m[i]));

    // Erosion and noise have moved the summits, so they are measured and brought to their height.
    let reached = site.each(|i| (worn_m[i] - base_m[i]) / room_m[i].max(0.2 * top_m));
    let summits = (site.path.length_km() / (5.0 * site.cell_km())) as usize;
    let highest = level_of_top(&reached, summits).max(0.2);
    site.each(|i| {
        let lift_m = (worn_m[i] - base_m[i]).max(0.0);
        let share = reached[i] / highest;
        let kept = if share > 1.0 { (1.0 + 0.3 * (share - 1.0)) / share } else { 1.0 };
        worn_m[i] + lift_m * (kept / highest - 1.0)
    })
    .into()
}
