//! Rivers and lakes. Each shapes its own bed, and leaves marks that the hydrology keeps to.

use std::collections::BTreeMap;

use glam::Vec3;

use super::SculptMark;
use super::coasts::{LandCharacter, level_of_top, ragged_km};
use super::site::{FINEST_KM, Painted, StrokeContext};
use crate::base::math::{lerp, smoothstep};
use crate::terrain::tools::geometry::{chord_km, headings, relax, travel};

/// How far a river swings to either side of its line, and the length of a swing, in radii.
const LEAST_SWING: f32 = 0.2;
const MOST_SWING: f32 = 0.62;
const SHORTEST_BEND: f32 = 0.75;
const LONGEST_BEND: f32 = 2.1;
/// In metres a kilometre.
const LEAST_GRADE: f32 = 0.03;
/// A river lies this share of the way from the ground to the sea, but no deeper than the limit.
const INCISION: f32 = 0.3;
const DEEPEST_INCISION_M: f32 = 70.0;
/// A valley's half-width on a plain, in radii. In high ground it is one radius.
const PLAIN_VALLEY: f32 = 1.7;
/// How deep its tributaries cut, beside those of generated land.
const SIDE_VALLEYS: f32 = 1.3;
/// A river rises with this flow.
const SPRING_M3S: f32 = 8.0;
/// This share of the ground round a lake lies under its level, and is built up to hold it.
const DAMMED_SHARE: f32 = 0.15;
/// The ground rises by this much in the first cell from the shore, and falls as much under water,
/// so that the shore lies between the cells just where it was drawn.
const FREEBOARD_M: f32 = 12.0;
const LOWEST_LAKE_M: f32 = 14.0;

pub(super) fn river(site: &StrokeContext) -> Painted {
    let course = course(site);
    let bed_m = bed_m(site, &course);
    let mut flows_m3s = site.marked(SculptMark::RiverM3s);
    let mut steps = site.marked(SculptMark::RiverStep);
    for (at, pair) in course.windows(2).enumerate() {
        let along = (at + 1) as f32 / (course.len() - 1) as f32;
        flows_m3s[pair[0]] = SPRING_M3S.max(site.amount() * along * along.sqrt());
        steps[pair[0]] = step_between(site, pair[0], pair[1]).map_or(0.0, |step| step as f32 + 1.0);
    }
    let marks = vec![(SculptMark::RiverM3s, flows_m3s), (SculptMark::RiverStep, steps)];
    Painted { marks, ..valley_m(site, &course, &bed_m).into() }
}

fn step_between(site: &StrokeContext, from: usize, to: usize) -> Option<usize> {
    site.region.neighbours(from).iter().position(|&other| other == to)
}

/// The cells that a river runs through, each touching the last, with no loops.
fn course(site: &StrokeContext) -> Vec<usize> {
    let grid = site.region.grid();
    let step_km = site.cell_km() / 4.0;
    let mut line = site.path.evenly(step_km);
    relax(&mut line, 12);
    let swings_km = swings_km(site, line.len(), step_km);
    let swung = line.iter().zip(headings(&line, 8)).zip(swings_km);
    let swung: Vec<Vec3> = swung
        .map(|((&place, ahead), km)| travel(place.normalize(), place.cross(ahead), km))
        .collect();
    // The outside of a sharp turn is stretched, and must skip no cell.
    let places = swung.windows(2).flat_map(|pair| {
        let steps = (chord_km(pair[0], pair[1]) / step_km).ceil().max(1.0);
        (0..=steps as usize).map(move |step| pair[0].lerp(pair[1], step as f32 / steps))
    });
    let cells = places.filter_map(|place| site.region.index_of(grid.cell_at(place.as_dvec3())));
    let mut course = Vec::<usize>::new();
    let mut place_in_course = BTreeMap::new();
    for cell in cells {
        // Going back to the first cell that this one touches cuts off corners and loops.
        let touched = site.region.neighbours(cell).into_iter().chain([cell]);
        let first = touched.filter_map(|other| place_in_course.get(&other).copied()).min();
        for dropped in course.split_off(first.map_or(course.len(), |at: usize| at + 1)) {
            place_in_course.remove(&dropped);
        }
        if course.last() != Some(&cell) {
            place_in_course.insert(cell, course.len());
            course.push(cell);
        }
    }
    // No river runs out of the sea, so one that is drawn inland from it is turned round.
    let is_land = |cell: Option<&usize>| cell.is_some_and(|&cell| site.ground_m[cell] > 0.0);
    if !is_land(course.first()) && is_land(course.last()) {
        course.reverse();
    }
    course
}

/// How far to the left of its line a river is at each step. It crosses the line between every two
/// bends, and begins and ends on it.
fn swings_km(site: &StrokeContext, steps: usize, step_km: f32) -> Vec<f32> {
    let mut rng = site.dice_at(site.path.starts().sum());
    let mut swings_km = vec![0.0];
    let mut from_km = 0.0;
    let mut side = rng.sign();
    while swings_km.len() < steps {
        let bend = (rng.size(SHORTEST_BEND, LONGEST_BEND) * site.radius_km / step_km).ceil();
        let to_km = side * rng.between(LEAST_SWING, MOST_SWING) * site.radius_km;
        let eased = |step: usize| smoothstep(0.0, bend, step as f32);
        swings_km.extend((1..=bend as usize).map(|step| lerp(from_km, to_km, eased(step))));
        from_km = to_km;
        side = -side;
    }
    let freedom =
        |step: usize| smoothstep(0.0, site.radius_km, (steps - 1 - step) as f32 * step_km);
    (0..steps).map(|step| swings_km[step] * freedom(step)).collect()
}

/// The height of a course's cells, which falls all the way to each sea that it meets.
fn bed_m(site: &StrokeContext, course: &[usize]) -> Vec<f32> {
    let fall_m = LEAST_GRADE * site.cell_km();
    let lake_m = site.marked(SculptMark::LakeLevelM);
    let mut level_m = f32::MAX;
    let height = |(at, &cell): (usize, &usize)| {
        let ground_m = match lake_m[cell] {
            0.0 => site.ground_m[cell],
            level_m => site.ground_m[cell].max(level_m - site.stroke.sea_level_m as f32),
        };
        if ground_m <= 0.0 {
            level_m = f32::MAX;
            return ground_m;
        }
        let grown = smoothstep(-2.0, 10.0, at as f32);
        let cut_m = grown * (INCISION * ground_m).min(DEEPEST_INCISION_M);
        level_m = (level_m - fall_m.min(0.02 * level_m)).min(ground_m - cut_m);
        level_m
    };
    let mut bed_m: Vec<f32> = course.iter().enumerate().map(height).collect();
    // It is not cut below a drawn lake that it runs into.
    let mut least_m = f32::MIN;
    for (bed_m, &cell) in bed_m.iter_mut().zip(course).rev() {
        if *bed_m <= 0.0 {
            least_m = f32::MIN;
        } else if lake_m[cell] != 0.0 {
            least_m = lake_m[cell] - site.stroke.sea_level_m as f32 + FREEBOARD_M;
        }
        *bed_m = bed_m.max(least_m);
    }
    bed_m
}

/// A valley that draws the streams of the country round it, and narrows to a gorge in high ground.
fn valley_m(site: &StrokeContext, course: &[usize], bed_m: &[f32]) -> Vec<f32> {
    let on_land = || (0..course.len()).filter(|&at| bed_m[at] > 0.0);
    let sites: Vec<_> = on_land().map(|at| (course[at], site.points.get(course[at]))).collect();
    let floors_m: Vec<f32> = on_land().map(|at| bed_m[at]).collect();
    if sites.is_empty() {
        return site.ground_m.clone();
    }
    let nearest = site.region.nearest(&sites);
    let floor_m = site.region.blurred(site.each(|i| floors_m[nearest[i].0]), site.cell_km());
    let bluffs = site.fractal("bluffs", 3.0 * site.radius_km, FINEST_KM, 0.7).over(&site.points);
    let lake_m = site.marked(SculptMark::LakeLevelM);
    // A drawn lake keeps its shores.
    let is_shore = |i: usize| site.region.neighbours(i).iter().any(|&other| lake_m[other] != 0.0);
    let carved_m = site.each(|i| {
        let (site_index, km) = nearest[i];
        let above_m = site.ground_m[i] - if km == 0.0 { floors_m[site_index] } else { floor_m[i] };
        let width = lerp(PLAIN_VALLEY, 1.0, smoothstep(100.0, 1200.0, above_m));
        let out = km * (1.0 + 0.4 * bluffs[i].clamp(-1.4, 3.0)) / (width * site.radius_km);
        let inside = (1.0 - out).max(0.0);
        site.ground_m[i] - if is_shore(i) { 0.0 } else { above_m.max(0.0) * inside * inside }
    });
    // The land is worn already, so it takes only what the new river adds to its erosion.
    let wear = |i: usize| smoothstep(4.5, 2.5, nearest[i].1 / site.radius_km);
    let is_free = |i: usize| nearest[i].1 > 0.0 && !is_shore(i) && wear(i) > 0.0;
    let [without_m, with_m] =
        [&site.ground_m, &carved_m].map(|m| site.worn(m, |i| f32::from(is_free(i))));
    site.each(|i| {
        let cut_m = SIDE_VALLEYS * wear(i) * (without_m[i] - with_m[i]).max(0.0);
        let room_m = 0.9 * (site.ground_m[i] - floor_m[i]).max(0.0);
        carved_m[i].min(site.ground_m[i] - cut_m.min(room_m))
    })
}

pub(super) fn lake(site: &StrokeContext) -> Painted {
    let country = LandCharacter::of(site);
    let ground_m = &site.ground_m;
    let region = &site.region;
    let ragged_km = ragged_km(site, &country, 0.8);
    // It reaches up the valleys, and leaves a strip of land between itself and the sea.
    let mean_m = region.blurred(ground_m.clone(), 2.0 * site.cell_km());
    let inland_km = region.signed_km(ground_m);
    let shore_km = region.signed_km(&site.each(|i| {
        let hollow = libm::tanhf((mean_m[i] - ground_m[i]) / (0.05 * mean_m[i].abs() + 10.0));
        let room_km = (0.3 * site.km[i].abs()).min(0.2 * site.radius_km).min(40.0);
        (ragged_km[i] + room_km * hollow).min(inland_km[i] - 1.6 * site.cell_km())
    }));
    let is_rim =
        |i: usize| shore_km[i] <= 0.0 && region.neighbours(i).iter().any(|&n| shore_km[n] > 0.0);
    let rim_m: Vec<f32> = (0..shore_km.len()).filter(|&i| is_rim(i)).map(|i| ground_m[i]).collect();
    if rim_m.is_empty() {
        return Painted::default();
    }

    // A lake that touches one drawn before is more of the same lake.
    let before_m = site.marked(SculptMark::LakeLevelM);
    let sea_m = site.stroke.sea_level_m as f32;
    let is_old = |i: usize| before_m[i] != 0.0 && ground_m[i] < before_m[i] - sea_m;
    let joined = (0..shore_km.len()).filter(|&i| is_old(i) && (shore_km[i] > 0.0 || is_rim(i)));
    let own_m = level_of_top(&rim_m, ((1.0 - DAMMED_SHARE) * rim_m.len() as f32) as usize);
    let marked_m = (joined.map(|i| before_m[i]).reduce(f32::min))
        .unwrap_or((own_m - FREEBOARD_M).max(LOWEST_LAKE_M) + sea_m);
    let level_m = marked_m - sea_m;

    let depth_m = site.height_m().min(level_m - 1.0);
    let heights_m = site.each(|i| {
        let km = shore_km[i].abs();
        if shore_km[i] > 0.0 {
            let out_km = (km - site.cell_km()).max(0.0);
            let deep_m = depth_m * out_km / (out_km + 0.12 * site.radius_km);
            let shelving_m = FREEBOARD_M * (km / site.cell_km()).clamp(0.05, 1.0);
            let below_m = shelving_m + deep_m * (0.85 + 0.1 * country.hills[i]).max(0.0);
            (level_m - below_m.min(depth_m)).min(if out_km > 0.0 { ground_m[i] } else { level_m })
        } else if is_old(i) || ground_m[i] <= 0.0 {
            ground_m[i]
        } else {
            let bank_m = level_m + FREEBOARD_M * (km / site.cell_km()).clamp(0.05, 1.5);
            let bank_km = (0.8 * site.radius_km).min(150.0).max(3.0 * site.cell_km());
            let left = if ground_m[i] > bank_m {
                smoothstep(bank_km + site.cell_km(), 0.0, km).sqrt()
            } else {
                smoothstep(bank_km + 2.0 * site.cell_km(), 1.5 * site.cell_km(), km)
            };
            lerp(ground_m[i], bank_m, left * left)
        }
    });
    let levels_m = site.each(|i| if shore_km[i] > 0.0 { marked_m } else { before_m[i] });
    let silted = site.each(|i| lerp(1.0, 0.4, smoothstep(0.0, 2.0 * site.cell_km(), shore_km[i])));
    Painted {
        heights_m: Some(heights_m),
        roughening: silted,
        marks: vec![(SculptMark::LakeLevelM, levels_m)],
    }
}
