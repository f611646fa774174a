//! Where plates meet: trenches, island arcs, coastal cordilleras and collisions.

use std::f32::consts::PI;

use glam::Vec3;

use super::belts::{BeltSection, MountainBelt};
use super::boundaries::{Boundary, STEP_KM, lefts};
use super::divergent::raise_island;
use super::landforms::Landforms;
use crate::base::math::{lerp, smoothstep};
use crate::terrain::tools::geometry::{TerrainRng, relax, travel};
use crate::terrain::tools::strokes::RidgeNode;

/// What meets at one point of a boundary, each from 0 to 1.
struct Meeting {
    km: f32,
    vigour: f32,
    /// The upper plate is continent.
    continent: f32,
    /// That continent is wide, and not a strip.
    mainland: f32,
    /// Both plates are continent.
    collision: f32,
}

pub(super) fn build(boundary: &mut Boundary, forms: &mut Landforms, rng: &mut TerrainRng) {
    // The more buoyant plate rides over the other, and is kept on the left.
    let buoyancy = |km| {
        inland_beside(&boundary.path, km, forms)
            .iter()
            .map(|km| km.clamp(-1500.0, 300.0))
            .sum::<f32>()
    };
    if buoyancy(400.0) < buoyancy(-400.0) {
        boundary.reverse();
    }
    bow_into_arcs(&mut boundary.path, forms, rng);
    let path = &boundary.path;
    let behind = inland_beside(path, 400.0, forms);
    let ahead = inland_beside(path, -350.0, forms);
    let far_behind = inland_beside(path, 850.0, forms);
    let meetings: Vec<Meeting> = (0..path.len())
        .map(|i| {
            let from_end_km = i.min(path.len() - 1 - i) as f32 * STEP_KM;
            let continent = smoothstep(-330.0, 0.0, behind[i]);
            Meeting {
                km: i as f32 * STEP_KM,
                vigour: smoothstep(-0.2, 0.5, boundary.closing[i])
                    * smoothstep(-300.0, 650.0, from_end_km),
                continent,
                mainland: continent * smoothstep(-250.0, 150.0, far_behind[i]),
                collision: continent * smoothstep(-120.0, 200.0, ahead[i]),
            }
        })
        .collect();
    dig_trench(path, &meetings, forms, rng);
    raise_arc(path, &meetings, forms, rng);
    raise_mountains(path, &meetings, forms, rng);
}

fn inland_beside(path: &[Vec3], left_km: f32, forms: &Landforms) -> Vec<f32> {
    let beside = path.iter().zip(lefts(path, 6)).map(|(&place, left)| travel(place, left, left_km));
    let mut inland_km: Vec<f32> = beside.map(|place| forms.inland_at(place)).collect();
    relax(&mut inland_km, 30);
    inland_km
}

/// A sinking slab bends like a dent in a ball, so the boundary is a string of arcs that bulge
/// toward it, least freely along a continent's edge.
fn bow_into_arcs(path: &mut [Vec3], forms: &Landforms, rng: &mut TerrainRng) {
    relax(path, 160);
    path.iter_mut().for_each(|place| *place = place.normalize());
    let lefts = lefts(path, 12);
    let behind = inland_beside(path, 400.0, forms);
    let ahead = inland_beside(path, -350.0, forms);
    let mut start = 0;
    while start < path.len() {
        let left_over = path.len() - start;
        let steps = rng.size(28.0, 70.0) as usize;
        let steps = if left_over < steps + 18 { left_over } else { steps };
        let bulge_km = steps as f32 * STEP_KM * rng.between(0.13, 0.24);
        for i in start..start + steps {
            let freedom = lerp(
                1.0,
                0.4,
                smoothstep(-300.0, 100.0, behind[i]) * smoothstep(300.0, 0.0, ahead[i]),
            );
            let bow = libm::sinf(PI * (i - start) as f32 / (steps - 1).max(1) as f32);
            path[i] = travel(path[i], lefts[i], -bulge_km * freedom * bow);
        }
        start += steps;
    }
    relax(path, 3);
    path.iter_mut().for_each(|place| *place = place.normalize());
}

/// Nodes beside the path; `section` gives how far to the left, the radius and the height.
fn alongside(
    path: &[Vec3],
    meetings: &[Meeting],
    section: impl Fn(&Meeting) -> [f32; 3],
) -> Vec<RidgeNode> {
    let node = |((&place, left), meeting)| {
        let [left_km, radius_km, height] = section(meeting);
        RidgeNode { place: travel(place, left, left_km), radius_km, height }
    };
    path.iter().zip(lefts(path, 4)).zip(meetings).map(node).collect()
}

fn dig_trench(path: &[Vec3], meetings: &[Meeting], forms: &mut Landforms, rng: &mut TerrainRng) {
    let depth = rng.wobble(1500.0);
    forms.trenches.add(alongside(path, meetings, |m| {
        [0.0, 90.0, depth.between(1400.0, 3800.0, m.km) * m.vigour * (1.0 - m.collision)]
    }));
    forms.gulfs.add(alongside(path, meetings, |m| {
        let openness = smoothstep(0.1, 0.5, m.vigour) * smoothstep(0.6, 0.0, m.collision);
        [-60.0, lerp(-800.0, 170.0, openness.sqrt()), 0.0]
    }));
}

/// Volcanoes stand where the slab is deep enough to melt. At sea they make a chain of islands,
/// which are large where the arc is old; on a continent the land is built out to the trench.
fn raise_arc(path: &[Vec3], meetings: &[Meeting], forms: &mut Landforms, rng: &mut TerrainRng) {
    let age = rng.wobble(2600.0);
    let beads = rng.wobble(420.0);
    let radius_km = |m: &Meeting| {
        let islands_km = beads.between(-75.0, age.between(-5.0, 150.0, m.km), m.km);
        lerp(islands_km, 230.0, m.mainland) - 420.0 * smoothstep(0.45, 0.0, m.vigour)
    };
    forms.slivers.add(alongside(path, meetings, |m| {
        [lerp(215.0 + 0.7 * radius_km(m).max(0.0), 350.0, m.mainland), radius_km(m), 0.0]
    }));
    forms.ridges.add(alongside(path, meetings, |m| {
        [240.0, 95.0, (1.0 - m.continent) * 1700.0 * smoothstep(10.0, 120.0, radius_km(m))]
    }));
    forms.rises.add(alongside(path, meetings, |m| {
        [300.0, 420.0, 2000.0 * m.vigour * (1.0 - m.continent)]
    }));
    // Behind an old arc lie the scraps of earlier ones.
    for (i, (meeting, left)) in meetings.iter().zip(lefts(path, 4)).enumerate() {
        if rng.chance(
            0.16 * meeting.vigour * (1.0 - meeting.collision) * age.between(-0.5, 1.0, meeting.km),
        ) {
            let from = travel(path[i], left, rng.between(350.0, 1100.0));
            let heading = rng.heading(from);
            if forms.inland_at(from) < 0.0 {
                raise_island(from, heading, rng.size(250.0, 1000.0), forms, rng);
            }
        }
    }
    let line = alongside(path, meetings, |m| {
        [lerp(215.0, 330.0, m.continent), 0.0, m.vigour * (1.0 - m.collision)]
    });
    for node in line.into_iter().filter(|node| node.height > 0.3) {
        if rng.chance(0.45) {
            let place = travel(node.place, rng.heading(node.place), rng.between(0.0, 35.0));
            forms.volcanoes.add([RidgeNode {
                place,
                radius_km: rng.between(35.0, 65.0),
                height: rng.size(900.0, 2800.0),
            }]);
        }
    }
}

fn raise_mountains(
    path: &[Vec3],
    meetings: &[Meeting],
    forms: &mut Landforms,
    rng: &mut TerrainRng,
) {
    let width = rng.wobble(1900.0);
    let height = rng.wobble(1500.0);
    let hinterland = rng.wobble(3200.0);
    let pinch = rng.wobble(650.0);
    let section = |m: &Meeting| {
        let wide = width.between(0.0, 1.0, m.km);
        let width_km =
            lerp(lerp(110.0, 600.0, wide * wide), lerp(220.0, 1150.0, wide * wide), m.collision);
        let tall = 0.5 * wide + height.between(0.0, 0.5, m.km) + 0.2 * pinch.at(m.km);
        let height_m = lerp(lerp(2400.0, 5900.0, tall), lerp(2500.0, 6600.0, tall), m.collision);
        BeltSection {
            setback_km: lerp(290.0, 40.0, m.collision),
            width_km: width_km * lerp(0.4, 1.0, m.vigour) * pinch.between(0.55, 1.3, m.km),
            hinterland_km: hinterland
                .between(-900.0, lerp(1100.0, 1700.0, m.collision), m.km)
                .max(lerp(150.0, 380.0, m.collision)),
            height_m: height_m * m.vigour * lerp(0.6, 1.0, m.mainland) * m.continent,
        }
    };
    MountainBelt::new(path, meetings.iter().map(section).collect()).raise(forms, rng);
}
