//! Where plates part: mid-ocean ridges with their fracture zones, and rifts on land.

use glam::Vec3;

use super::boundaries::{Boundary, STEP_KM, lefts};
use super::landforms::Landforms;
use super::plates::Plates;
use crate::base::math::{lerp, smoothstep};
use crate::terrain::profiles::spindle;
use crate::terrain::tools::geometry::{RADIUS_KM, TerrainRng, heading_at, revolve, travel, turn};

/// Returns the points of the ridge's axis.
pub(super) fn build(
    boundary: &mut Boundary,
    plates: &Plates,
    forms: &mut Landforms,
    rng: &mut TerrainRng,
) -> Vec<Vec3> {
    let is_on_land = |place: &Vec3| forms.inland_at(*place) > -100.0;
    let stretches = boundary.path.chunk_by(|a, b| is_on_land(a) == is_on_land(b));
    let on_land: Vec<Vec<Vec3>> =
        stretches.filter(|s| is_on_land(&s[0])).map(<[_]>::to_vec).collect();
    on_land.iter().for_each(|path| open_rift(path, forms, rng));

    let [left, right] = boundary.plates.map(|plate| plates.list[plate].spin);
    let pole = (left - right).normalize_or(Vec3::Z);
    let mut axis = Vec::new();
    let mut start = 0;
    while start + 1 < boundary.path.len() {
        let end = (start + rng.size(3.0, 13.0) as usize).min(boundary.path.len() - 1);
        let segment = &mut boundary.path[start..=end];
        if forms.inland_at(segment[0]) < -100.0 {
            let vigour = smoothstep(0.0, -0.35, boundary.closing[start]);
            let owns = |place: &Vec3| boundary.plates.contains(&plates.index_at(*place));
            cut_fracture_zone(segment[0], pole, owns, forms, rng);
            square_to_motion(segment, pole, rng);
            let ends = [segment[0], segment[segment.len() - 1]];
            forms.rises.add_path(&ends, |_| (300.0, 900.0 * vigour));
            forms.trenches.add_path(&ends, |_| (28.0, 400.0));
            axis.extend(segment.iter().filter(|_| vigour > 0.15));
        }
        start = end + 1;
    }
    axis
}

/// A ridge is a staircase: each segment lies square to the spreading, offset from the next.
fn square_to_motion(segment: &mut [Vec3], pole: Vec3, rng: &mut TerrainRng) {
    let middle = segment[segment.len() / 2];
    let spreading = heading_at(middle, pole.cross(middle));
    let shift = rng.between(-70.0, 70.0) / RADIUS_KM;
    for place in segment {
        *place =
            (*place + spreading * (shift - 0.8 * (*place - middle).dot(spreading))).normalize();
    }
}

/// The scar of an offset, which follows a small circle about the plates' relative Euler pole.
fn cut_fracture_zone(
    from: Vec3,
    pole: Vec3,
    is_on_plates: impl Fn(&Vec3) -> bool,
    forms: &mut Landforms,
    rng: &mut TerrainRng,
) {
    let step = rng.size(300.0, 1300.0) / RADIUS_KM / 8.0;
    let arm = |way: f32| {
        (1..=8).map(move |i| revolve(from, pole, way * step * i as f32)).take_while(&is_on_plates)
    };
    let mut path: Vec<Vec3> = arm(-1.0).collect();
    path.reverse();
    path.extend(arm(1.0));
    let depth_m = rng.size(250.0, 1100.0);
    let beat = rng.wobble(0.1);
    forms
        .trenches
        .add_path(&path, |along| (38.0, depth_m * spindle(along) * beat.between(0.0, 1.0, along)));
}

/// A string of offset troughs between raised shoulders, on a broad dome.
fn open_rift(path: &[Vec3], forms: &mut Landforms, rng: &mut TerrainRng) {
    let lefts = lefts(path, 4);
    let dome = rng.wobble(0.4);
    forms
        .swells
        .add_path(path, |along| (620.0, dome.between(250.0, 1200.0, along) * spindle(along)));
    let mut start = 0;
    let spread = rng.wobble(1500.0);
    while start + 4 < path.len() {
        let end = (start + rng.size(6.0, 17.0) as usize).min(path.len());
        // Where the crust is strong, the rift parts and goes round it on both sides.
        let spread_km = spread.between(-150.0, 280.0, start as f32 * STEP_KM).max(0.0);
        let branches: &[f32] = if spread_km > 110.0 { &[-1.0, 1.0] } else { &[0.0] };
        for branch in branches {
            if rng.chance(0.85 - 0.2 * branch.abs()) {
                let aside_km = branch * spread_km + rng.between(-85.0, 85.0);
                drop_graben(&path[start..end], &lefts[start..end], aside_km, forms, rng);
            }
        }
        start = end - 1;
    }
}

/// One trough, which hangs from a fault on one side and so has one high shoulder.
fn drop_graben(
    path: &[Vec3],
    lefts: &[Vec3],
    aside_km: f32,
    forms: &mut Landforms,
    rng: &mut TerrainRng,
) {
    let slant_km = rng.between(-170.0, 170.0);
    let bow_km = rng.between(-50.0, 50.0);
    let line = |left_km: f32| -> Vec<Vec3> {
        let bend_km = |along: f32| slant_km * (along - 0.5) + bow_km * 4.0 * along * (1.0 - along);
        let place = |i: usize| {
            travel(path[i], lefts[i], aside_km + left_km + bend_km(i as f32 / path.len() as f32))
        };
        (0..path.len()).map(place).collect()
    };
    let radius_km = rng.size(36.0, 72.0);
    let side = rng.sign();
    forms.rifts.add_path(&line(0.0), |along| {
        (radius_km * lerp(0.4, 1.0, spindle(along)), spindle(along).sqrt())
    });
    for (side, height_m) in [(side, rng.size(500.0, 1500.0)), (-side, rng.size(150.0, 600.0))] {
        forms
            .ridges
            .add_path(&line(side * (radius_km + 35.0)), |along| (130.0, height_m * spindle(along)));
    }
}

/// Rifts that never became oceans: a gulf that narrows inland, and may go on as a valley. One that
/// runs along the coast cuts off a peninsula or an island.
pub(super) fn open_failed_rifts(count: usize, forms: &mut Landforms, rng: &mut TerrainRng) {
    for index in 0..count {
        let Some(shore) = rng.place_where(|place| forms.inland_at(place).abs() < 120.0) else {
            return;
        };
        let heading = turn(shore, forms.inward_at(shore), rng.sign() * rng.between(0.2, 1.3));
        let gulf_km = rng.size(700.0, 2400.0);
        let valley_km = rng.between(1200.0, 2600.0);
        let path =
            rng.wander(travel(shore, heading, -250.0), heading, gulf_km + valley_km, STEP_KM, 0.9);
        let (gulf, valley) = path.split_at((gulf_km / STEP_KM) as usize);
        let mouth_km = rng.size(70.0, 230.0);
        let beat = rng.wobble(0.3);
        forms.gulfs.add_path(gulf, |along| {
            (lerp(mouth_km, 0.0, along * along) * beat.between(0.45, 1.25, along), 0.0)
        });
        if index % 3 == 0 {
            let dry = valley.iter().take_while(|&&place| forms.inland_at(place) > 100.0).count();
            open_rift(&valley[..dry], forms, rng);
        }
    }
}

/// Scraps of continent left offshore by the break-up, as Madagascar was.
pub(super) fn strand_fragments(count: usize, forms: &mut Landforms, rng: &mut TerrainRng) {
    for _ in 0..count {
        let is_offshore = |place| (-1000.0..-300.0).contains(&forms.inland_at(place));
        let Some(from) = rng.place_where(is_offshore) else { return };
        let heading = turn(from, forms.inward_at(from), rng.sign() * rng.between(1.0, 2.0));
        raise_island(from, heading, rng.size(350.0, 1700.0), forms, rng);
    }
}

/// A long island with a mountainous spine.
pub(super) fn raise_island(
    from: Vec3,
    heading: Vec3,
    km: f32,
    forms: &mut Landforms,
    rng: &mut TerrainRng,
) {
    let path = rng.wander(from, heading, km, 60.0, 1.0);
    let radius_km = km * rng.between(0.07, 0.2);
    let beat = rng.wobble(0.3);
    let girth = |along: f32| spindle(along) * beat.between(0.25, 1.1, along);
    forms.slivers.add_path(&path, |along| (radius_km * girth(along), 0.0));
    let height_m = rng.size(500.0, 1800.0);
    forms.ridges.add_path(&path, |along| (60.0 + 0.5 * radius_km, height_m * girth(along)));
}
