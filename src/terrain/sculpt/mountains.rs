//! Ranges, plateaus, volcanoes and craters.

use glam::Vec3;

use super::coasts::{Country, level_of_top, ragged_km, with_shelf_m};
use super::site::{FINEST_KM, Painted, Site, by_piece};
use crate::base::math::{lerp, smoothstep};
use crate::terrain::craters::{BLANKET, Crater};
use crate::terrain::profiles::spindle;
use crate::terrain::tools::geometry::{Dice, chord_km, headings, relax, travel, turn};
use crate::terrain::tools::strokes::{Node, Profile, Strokes};

/// The highest cells reach this share of a range's height; the finer levels add the summits.
const CELLS_REACH: f32 = 0.86;
/// The shares of a range's height that are its broad swell and its massif. Ridges are the rest.
const SWELL: f32 = 0.13;
const MASSIF: f32 = 0.17;
/// The half-width of the generator's greatest ridges. A wider range has more of them.
const RIDGE_KM: f32 = 165.0;
/// A range at sea stands on a rise that comes up to about here.
const RISE_M: f32 = -250.0;

/// A belt of ridges along a path, with heights as shares of the main crest's.
struct Belt {
    spine: Vec<Vec3>,
    ahead: Vec<Vec3>,
    /// How high the range is at each point of its spine.
    vigour: Vec<f32>,
    radius_km: f32,
    ridge_km: f32,
    step_km: f32,
    ridges: Strokes,
}

impl Belt {
    fn new(site: &Site, dice: &mut Dice) -> Self {
        let radius_km = site.radius_km;
        let ridge_km = (0.72 * radius_km).min(RIDGE_KM.max(0.3 * radius_km));
        let step_km = ridge_km / 4.0;
        let mut spine = site.path.evenly(step_km);
        if site.path.length_km() < radius_km {
            // A dab is a short range that runs its own way.
            let (middle, km) = (spine[spine.len() / 2], 1.3 * radius_km);
            let heading = (spine[spine.len() - 1] - spine[0]).normalize_or(dice.heading(middle));
            spine = dice.wander(travel(middle, heading, -km / 2.0), heading, km, step_km, 0.6);
        }
        relax(&mut spine, 6);
        spine.iter_mut().for_each(|place| *place = place.normalize());
        let (beat, last) = (dice.wobble(3.5 * radius_km), spine.len() - 1);
        let vigour = (0..=last).map(|i| {
            let from_end_km = i.min(last - i) as f32 * step_km;
            beat.between(0.72, 1.0, i as f32 * step_km)
                * lerp(0.45, 1.0, smoothstep(0.0, 1.2 * radius_km, from_end_km))
        });
        let (ahead, ridges) = (headings(&spine, 4), Strokes::new(Profile::Peak));
        Self { vigour: vigour.collect(), spine, ahead, radius_km, ridge_km, step_km, ridges }
    }

    fn raise(mut self, dice: &mut Dice) -> Self {
        // Each ridge of the crest takes over beside the end of the last, and a pass lies between.
        let mut at = 0;
        while at < self.spine.len() {
            let steps = dice.size(12.0, 26.0);
            let aside_km = dice.between(-0.2, 0.2) * self.ridge_km;
            self.raise_ridge(at, steps, aside_km, dice.between(0.8, 1.05), dice);
            at += (steps * 0.5) as usize;
        }
        let breadth = self.radius_km / self.ridge_km;
        let [left, right] = [(); 2].map(|()| dice.wobble(4.0 * self.radius_km));
        for at in 0..self.spine.len() {
            for (side, width) in [(1.0, left), (-1.0, right)] {
                let width_km = self.radius_km * width.between(0.65, 1.35, at as f32 * self.step_km);
                if dice.chance(0.13) {
                    self.raise_spur(at, side, width_km, dice);
                }
                if dice.chance(0.075 * breadth) {
                    let out = dice.between(0.3, 1.0);
                    let scale = dice.between(0.55, 1.0) * lerp(0.95, 0.4, out);
                    self.raise_ridge(at, dice.size(7.0, 18.0), side * out * width_km, scale, dice);
                }
                if dice.chance(0.11 * breadth) {
                    let (aside_km, scale) = (dice.size(0.9, 1.8) * width_km, dice.size(0.07, 0.24));
                    self.raise_ridge(at, dice.size(5.0, 14.0), side * aside_km, scale, dice);
                }
            }
        }
        self
    }

    /// The place so many steps along the spine, which goes straight on past its ends.
    fn place(&self, step: isize, left_km: f32) -> (Vec3, f32) {
        let at = step.clamp(0, self.spine.len() as isize - 1);
        let (beyond_km, at) = ((step - at) as f32 * self.step_km, at as usize);
        let on_spine = travel(self.spine[at], self.ahead[at], beyond_km);
        let left = self.spine[at].cross(self.ahead[at]);
        let fading = smoothstep(1.6 * self.radius_km, 0.0, beyond_km.abs());
        (travel(on_spine, left, left_km), self.vigour[at] * fading)
    }

    fn raise_ridge(&mut self, at: usize, steps: f32, aside_km: f32, scale: f32, dice: &mut Dice) {
        let half = (steps / 2.0) as isize;
        let slant_km = dice.between(-0.22, 0.22) * steps * self.step_km;
        let (sway, girth) = (dice.wobble(10.0), dice.between(0.8, 1.2));
        let node = |step: isize| {
            let along = (step + half) as f32 / (2 * half) as f32;
            let bend_km = slant_km * (along - 0.5) + 0.25 * self.ridge_km * sway.at(step as f32);
            let (place, vigour) = self.place(at as isize + step, aside_km + bend_km);
            self.node(place, scale * vigour * spindle(along), girth)
        };
        let nodes: Vec<Node> = (-half..=half).map(node).collect();
        self.ridges.add(nodes);
    }

    /// A ridge that runs down from the crest to the plain.
    fn raise_spur(&mut self, at: usize, side: f32, width_km: f32, dice: &mut Dice) {
        let heading = turn(self.spine[at], self.ahead[at], side * dice.between(0.7, 2.44));
        let km = width_km * dice.between(0.9, 1.7);
        let path = dice.wander(self.spine[at], heading, km, self.step_km, 0.7);
        let (top, beat) = (self.vigour[at] * dice.between(0.55, 0.85), dice.wobble(0.35));
        let node = |(i, &place): (usize, &Vec3)| {
            let along = i as f32 / (path.len() - 1) as f32;
            self.node(place, top * (1.0 - along) * beat.between(0.75, 1.1, along), 0.8)
        };
        let nodes: Vec<Node> = path.iter().enumerate().map(node).collect();
        self.ridges.add(nodes);
    }

    fn node(&self, place: Vec3, height: f32, girth: f32) -> Node {
        Node { place, radius_km: girth * self.ridge_km * lerp(0.36, 1.0, height), height }
    }

    /// A smooth body under the ridges, so many radii wide.
    fn body(&self, profile: Profile, radii: f32, dice: &mut Dice) -> Strokes {
        let (mut body, girth) = (Strokes::new(profile), dice.wobble(3.0 * self.radius_km));
        let sway = dice.wobble(5.0 * self.radius_km);
        body.add((0..self.spine.len()).step_by(2).map(|at| {
            let km = at as f32 * self.step_km;
            let (place, height) =
                self.place(at as isize, 0.15 * radii * self.radius_km * sway.at(km));
            Node { place, radius_km: radii * self.radius_km * girth.between(0.72, 1.0, km), height }
        }));
        body
    }
}

pub(super) fn range(site: &Site) -> Painted {
    let mut dice = site.dice_at(site.path.starts().sum());
    let belt = Belt::new(site, &mut dice).raise(&mut dice);
    let bodies = [(Profile::Dome, 3.0), (Profile::Table, 1.25)];
    let [swell, massif] = bodies.map(|(profile, radii)| belt.body(profile, radii, &mut dice));
    let warped = site.warped();
    let [swell, massif, ridges] =
        [&swell, &massif, &belt.ridges].map(|strokes| by_piece(&warped, |at| strokes.over(at)));
    let crags = site.fractal("crags", 210.0, FINEST_KM, 0.85).ridged_over(&warped);
    let hills = site.fractal("hills", 230.0, FINEST_KM, 0.75).over(&site.points);
    let massifs = site.fractal("foothills", 2.0 * site.radius_km, 40.0, 0.6).over(&warped);
    let roughness = site.recipe.roughness as f32;
    let shape = site.each(|i| {
        let craggy = roughness * (0.27 * crags[i] + 0.1 * hills[i]);
        let knolls = (0.3 + craggy).max(0.0) * smoothstep(-0.6, 1.3, massifs[i]);
        SWELL * swell[i] * (1.0 + 0.15 * massifs[i] + 1.3 * knolls)
            + MASSIF * massif[i] * (1.0 + 0.5 * craggy)
            + (1.0 - SWELL - MASSIF) * ridges[i] * (1.0 + craggy).max(0.1)
    });

    let footing_m = site.each(|i| {
        let rise = smoothstep(0.0, 0.9, swell[i]) * (0.85 + 0.04 * hills[i]).min(1.0);
        site.ground_m[i] + rise * (RISE_M - site.ground_m[i]).max(0.0)
    });
    let top_m = CELLS_REACH * site.height_m();
    let level_m = site.region.blurred(footing_m.clone(), 40.0);
    let room_m = site.each(|i| (top_m - level_m[i]).max(0.0));
    let raised_m = site.each(|i| footing_m[i] + shape[i] * room_m[i]);
    let worn_m = site.worn(&raised_m, |i| smoothstep(0.0, 350.0, raised_m[i] - site.ground_m[i]));

    // Erosion and noise have moved the summits, so they are measured and brought to their height.
    let reached = site.each(|i| (worn_m[i] - footing_m[i]) / room_m[i].max(0.2 * top_m));
    let summits = (site.path.length_km() / (12.0 * site.cell_km())) as usize;
    let highest = level_of_top(&reached, summits).max(0.4);
    site.each(|i| {
        let lift_m = (worn_m[i] - footing_m[i]).max(0.0);
        let share = reached[i] / highest;
        let kept = if share > 1.0 { (1.0 + 0.4 * (share - 1.0)) / share } else { 1.0 };
        worn_m[i] + lift_m * (kept / highest - 1.0)
    })
    .into()
}

pub(super) fn plateau(site: &Site) -> Painted {
    /// The share of a plateau's height that is the apron of hills below its escarpment.
    const APRON: f32 = 0.32;
    /// Rivers have cut this share as deep into its top as into its edge.
    const TOP_WEAR: f32 = 0.14;
    let country = Country::of(site);
    let inside_km = ragged_km(site, &country, 0.85);
    let (scale, hills) = ((site.radius_km / 300.0).min(1.0), &country.hills);
    let apron_km = site.each(|i| inside_km[i] + 50.0 * scale);
    let footing_m = with_shelf_m(site, &country, &apron_km);
    let steepness = site.fractal("scarps", 500.0, 100.0, 0.5).over(&country.warped);
    let top_m = site.height_m();
    let shape = site.each(|i| {
        let scarp_km =
            scale * lerp(20.0, 75.0, smoothstep(-1.2, 1.5, steepness[i])) + site.cell_km();
        let apron = smoothstep(-230.0 * scale, scarp_km, inside_km[i] + 22.0 * scale * hills[i]);
        APRON * apron * apron + (1.0 - APRON) * smoothstep(-scarp_km, 0.6 * scarp_km, inside_km[i])
    });
    let raised_m = site.each(|i| {
        let swells_m = (12.0 + 0.012 * top_m).min(0.2 * top_m) * (hills[i] + steepness[i]);
        lerp(footing_m[i], top_m + swells_m, shape[i])
    });
    let share = |i: usize| {
        let moved = smoothstep(0.0, 250.0, (raised_m[i] - site.ground_m[i]).abs()).max(shape[i]);
        moved * lerp(1.0, TOP_WEAR, smoothstep(0.0, 130.0 * scale, inside_km[i]))
    };
    site.worn(&raised_m, share).into()
}

/// On land a volcano's height is above the ground, and at sea it is above the water.
pub(super) fn volcanoes(site: &Site) -> Painted {
    let (mut heights_m, grid) = (site.ground_m.clone(), site.region.grid());
    let flows = site.fractal("flows", 1.2 * site.radius_km, FINEST_KM, 0.6).over(&site.points);
    for place in site.path.starts() {
        // On a cell's centre, or its summit would be lost between cells.
        let cell = grid.cell_at(place.as_dvec3());
        let centre = grid.direction(cell).as_vec3();
        let depth_m = site.region.index_of(cell).map_or(0.0, |i| (-heights_m[i]).max(0.0));
        for (i, height_m) in heights_m.iter_mut().enumerate() {
            let out = chord_km(site.points.get(i), centre) / site.radius_km;
            let cone = |radii: f32| {
                let inside =
                    (1.0 - out * (1.0 + 0.11 * flows[i].clamp(-1.2, 3.0)) / radii).max(0.0);
                inside * inside * (1.6 - 0.6 * inside)
            };
            let pedestal_m = (-*height_m).clamp(0.0, depth_m) * (1.45 * cone(3.0)).min(1.0);
            *height_m += pedestal_m + site.height_m() * (0.88 * cone(1.25) + 0.12 * cone(2.6));
        }
    }
    heights_m.into()
}

pub(super) fn craters(site: &Site) -> Painted {
    let (mut heights_m, radius_km) = (site.ground_m.clone(), site.radius_km);
    let rubble = site.fractal("rubble", radius_km.min(240.0), 10.0, 0.65).over(&site.points);
    for centre in site.path.starts() {
        let out = site.each(|i| chord_km(site.points.get(i), centre) / radius_km);
        let hit: Vec<f32> =
            (0..out.len()).filter(|&i| out[i] < 1.0).map(|i| heights_m[i]).collect();
        let ground_m = hit.iter().sum::<f32>() / hit.len().max(1) as f32;
        let crater = Crater { centre, radius_km, depth_m: site.height_m(), ground_m };
        for i in (0..out.len()).filter(|&i| out[i] < 1.2 * BLANKET) {
            heights_m[i] =
                crater.strike(heights_m[i], out[i] * (1.0 + 0.04 * rubble[i]), rubble[i]);
        }
    }
    heights_m.into()
}
