//! A town's wall and its castle, with their towers and gates.

use std::f64::consts::TAU;

use glam::DVec2;

use super::geometry::{disc, heading, inset, middle, rectangle, resampled, sides, strip};
use super::layout::TownLayout;
use super::{Building, BuildingUse, NamedSpot, TOWER_HEIGHT_M, frontage, holds, site};
use crate::world_state::PlaceKind;

/// The wall holds the ground up to this remoteness, and has a tower about so often.
const WALLED: f64 = 0.82;
const TOWER_SPACING_M: f64 = 62.0;
/// No house stands so near to it, and a street runs this far inside it.
const GLACIS_M: f64 = 11.0;
const WALL_STREET_M: f64 = 24.0;
/// A city that has grown so many times over since its last wall has a ring street in its place.
const OUTGROWN: f64 = 4.0;
const LEAST_RING_M: f64 = 330.0;
pub(super) const WALL_HEIGHT_M: f32 = 8.0;

/// The outline of the ground up to a remoteness, as seen from its middle and then smoothed.
fn ring(layout: &TownLayout, remoteness: f64) -> Vec<DVec2> {
    let site = layout.site;
    let inside = (0..site.side * site.side)
        .filter(|&node| f64::from(layout.remoteness.values[node]) < remoteness);
    let inside: Vec<DVec2> = inside.map(|node| site.position(node)).collect();
    let centre = middle(&inside);
    let mean_m = layout.brief.radius_m * remoteness.sqrt();
    let count = ((TAU * mean_m / TOWER_SPACING_M / (1.0 + mean_m / 1500.0)) as usize).max(7);
    let mut radii_m = vec![0.25 * mean_m; count];
    for at in inside.iter().map(|&at| at - centre) {
        let sector =
            (libm::atan2(at.y, at.x).rem_euclid(TAU) / TAU * count as f64).round() as usize % count;
        radii_m[sector] = radii_m[sector].max(at.length());
    }
    let corner = |sector: usize| {
        let near = |step: usize| radii_m[(sector + count - 2 + step) % count];
        let radius_m = (near(0) + 2.0 * near(1) + 2.0 * near(2) + 2.0 * near(3) + near(4)) / 8.0;
        let way = heading(TAU * sector as f64 / count as f64);
        // Where the town ends at the water, the wall runs out into that and stops.
        let is_seaward = site.shore(centre + way * (near(2) + 10.0)) < 5.0;
        centre
            + way
                * if is_seaward {
                    near(2) + 45.0
                } else {
                    radius_m + 14.0 * (layout.brief.chance(60 + sector as u32) - 0.8)
                }
    };
    (0..count).map(corner).collect()
}

fn closed(ring: &[DVec2]) -> Vec<DVec2> {
    ring.iter().chain(ring.first()).copied().collect()
}

pub(super) fn raise_wall(layout: &mut TownLayout) {
    let (brief, site) = (layout.brief, layout.site);
    let earlier = std::iter::successors(Some(WALLED / OUTGROWN), |share| Some(share / OUTGROWN));
    for share in earlier.take_while(|share| brief.radius_m * share.sqrt() > LEAST_RING_M) {
        lay_clear(layout, &closed(&ring(layout, share)), 7.0, 160.0);
    }
    if !brief.has_wall {
        return;
    }
    let wall = ring(layout, WALLED);
    fortify(layout, &wall, GLACIS_M, true);
    let centre = middle(&wall);
    let inner: Vec<DVec2> =
        wall.iter().map(|&at| at - (at - centre).normalize_or_zero() * WALL_STREET_M).collect();
    if brief.is_town() {
        lay_clear(layout, &closed(&inner), 4.0, 0.0);
    }
    for (node, remoteness) in layout
        .remoteness
        .values
        .iter_mut()
        .enumerate()
        .filter(|(_, remoteness)| (0.3..2.5).contains(*remoteness))
    {
        *remoteness = if holds(&wall, site.position(node)) {
            remoteness.min(0.98)
        } else {
            remoteness.max(0.75) + 0.4
        };
    }
    layout.enceinte = Some(wall);
}

/// What of a street keeps clear of walls and squares.
fn lay_clear(layout: &mut TownLayout, line: &[DVec2], width_m: f64, bridge_m: f64) {
    let line = super::geometry::relaxed(&resampled(line, 8.0), 2);
    let is_blocked: Vec<bool> = line
        .iter()
        .map(|&at| {
            !layout.taken.is_free(&rectangle(at, DVec2::X, DVec2::splat(width_m + 4.0)))
                || layout.site.slope(at) > 0.5
        })
        .collect();
    let points: Vec<(DVec2, bool)> = line.into_iter().zip(is_blocked).collect();
    for run in points.split(|&(_, is_blocked)| is_blocked) {
        layout.lay_street(&run.iter().map(|&(at, _)| at).collect::<Vec<_>>(), width_m, bridge_m);
    }
}

/// Builds a wall along a ring, but for over water and through the castle, with a gate for each street.
fn fortify(layout: &mut TownLayout, ring: &[DVec2], cleared_m: f64, has_named_gates: bool) {
    let site = layout.site;
    let radius_m = 1.45 * layout.plan.wall_width_m;
    let castle = layout.castle.clone().filter(|_| has_named_gates).unwrap_or_default();
    // On the far bank of a river, a wall would guard nothing.
    let centre = middle(ring);
    let guards_land = |at: DVec2| {
        !has_named_gates
            || [15.0, 30.0, 45.0]
                .into_iter()
                .all(|metres| site.shore(at.move_towards(centre, metres)) > 0.0)
    };
    let is_sound = |at: DVec2| {
        site.is_within(at) && site.shore(at) > 2.0 && !holds(&castle, at) && guards_land(at)
    };
    let mut gates = Vec::new();
    let mut towers = Vec::new();
    for ends in sides(ring) {
        let along = (ends[1] - ends[0]).normalize_or(DVec2::X);
        for gate in layout.graph.crossings(ends).into_iter().filter(|gate| is_sound(gate.at)) {
            let half_m =
                (0.5 * gate.width_m + radius_m) / gate.along.perp_dot(along).abs().max(0.5);
            towers.extend([gate.at - along * half_m, gate.at + along * half_m]);
            gates.push((gate.at, half_m));
        }
    }
    let is_solid = |at: &DVec2| {
        is_sound(*at) && gates.iter().all(|&(gate, half_m)| gate.distance(*at) > half_m - 1.0)
    };
    let mut ends_of_runs = Vec::new();
    for ends in sides(ring) {
        towers.extend(resampled(&ends, TOWER_SPACING_M));
        for run in resampled(&ends, 2.0).split(|at| !is_solid(at)).filter(|run| run.len() > 1) {
            let run = [run[0], run[run.len() - 1]];
            layout.taken.take(&strip(run, cleared_m));
            ends_of_runs.extend(
                run.into_iter()
                    .filter(|&end| site.shore(end) < 6.0)
                    .map(|end| end + site.gradient(&site.shore_m, end, 10.0) * 9.0),
            );
            match layout.plan.walls.last_mut().filter(|wall| wall.last() == Some(&run[0])) {
                Some(wall) => wall.push(run[1]),
                None => layout.plan.walls.push(run.into()),
            }
        }
    }
    let flanking = 2 * gates.len();
    // The town's wall meets the castle's, whose towers stand already.
    let standing = layout.plan.buildings.iter().filter(|old| old.purpose == BuildingUse::Tower);
    let mut raised: Vec<DVec2> = standing.map(|tower| middle(&tower.outline)).collect();
    for (index, at) in towers.into_iter().chain(ends_of_runs).enumerate() {
        let room_m = if index < flanking { 2.0 * radius_m } else { 5.0 * radius_m };
        let is_clear = raised.iter().all(|other| other.distance(at) > room_m)
            && (index < flanking || layout.graph.nearest(at, radius_m + 3.0).is_none());
        if is_clear && is_sound(at) && site.is_dry(at) {
            raised.push(at);
            layout.build(Building::new(
                disc(at, radius_m),
                BuildingUse::Tower,
                WALL_HEIGHT_M + if index < flanking { 7.0 } else { 4.5 },
            ));
        }
    }
    let gates = gates.into_iter().map(|(at, _)| NamedSpot {
        at,
        name: if has_named_gates { String::new() } else { "Castle Gate".to_owned() },
    });
    layout.plan.gates.extend(gates);
}

/// On the best height near the town's edge, clear of the main streets.
pub(super) fn raise_castle(layout: &mut TownLayout) {
    let (brief, site) = (layout.brief, layout.site);
    if !brief.has_castle {
        return;
    }
    let radius_m = (30.0 + 2.6 * brief.people.sqrt().sqrt()).min(95.0);
    let merit = |at: DVec2| {
        let remoteness = layout.remoteness(at);
        let rim = disc(at, radius_m + 4.0);
        ((0.15..1.5).contains(&remoteness)
            && at.length() > radius_m + 45.0
            && site.is_dry(at)
            && rim.iter().all(|&at| site.is_dry(at))
            && layout.graph.nearest(at, radius_m + 12.0).is_none())
        .then_some(())?;
        let around_m: f32 =
            disc(at, 2.5 * radius_m).into_iter().map(|at| site.height(at)).sum::<f32>()
                / rim.len() as f32;
        let by_water = f64::from(site.shore(at)) < 2.0 * radius_m;
        Some((
            f64::from(site.height(at) - around_m) + 2.0 * f64::from(by_water)
                - 5.0 * (remoteness - 0.65).abs()
                - 15.0 * site.slope(at),
            at,
        ))
    };
    let stride = (radius_m / site::STEP_M) as usize + 1;
    let best = (0..site.side * site.side)
        .step_by(stride)
        .filter_map(|node| merit(site.position(node)))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let Some(centre) =
        (!brief.kind.is_settlement()).then_some(DVec2::ZERO).or(best.map(|(_, at)| at))
    else {
        return;
    };
    let corners = 4 + (3.0 * brief.chance(50)) as u32;
    let street = layout.graph.nearest(centre, site.reach_m).map_or(DVec2::ZERO, |street| street.at);
    let way_in = (street - centre).normalize_or(DVec2::X);
    let corner = |index: u32| {
        centre
            + way_in.rotate(heading(
                TAU * (f64::from(index) + 0.4 + 0.2 * brief.chance(51 + index))
                    / f64::from(corners),
            )) * radius_m
                * (0.86 + 0.14 * brief.chance(70 + index))
    };
    let curtain: Vec<DVec2> = (0..corners).map(corner).collect();
    if brief.kind.is_settlement() {
        layout.lay_street(&[centre + way_in * 0.3 * radius_m, street], 5.0, 0.0);
    }
    fortify(layout, &curtain, layout.plan.wall_width_m, false);
    layout.castle = Some(curtain);
}

/// The keep stands at the back of the bailey, and the halls lean on its wall.
pub(super) fn fill_castle(layout: &mut TownLayout) {
    let brief = layout.brief;
    if brief.kind == PlaceKind::Tower {
        layout.build(Building::new(disc(DVec2::ZERO, 5.5), BuildingUse::Keep, TOWER_HEIGHT_M));
        let stable = |at: DVec2| {
            Building::new(
                rectangle(at, at.normalize().perp(), DVec2::new(9.0, 5.0)),
                BuildingUse::Stable,
                3.0,
            )
        };
        disc(DVec2::ZERO, 17.0).into_iter().any(|at| layout.try_build(stable(at)));
    }
    let Some(curtain) = layout.castle.clone() else { return };
    let centre = middle(&curtain);
    let radius_m = centre.distance(curtain[0]);
    let mut spots: Vec<DVec2> =
        [0.28, 0.42].into_iter().flat_map(|share| disc(centre, share * radius_m)).collect();
    spots.sort_by(|a, b| layout.site.height(*b).total_cmp(&layout.site.height(*a)));
    let size_m = DVec2::new(0.4, 0.33) * radius_m.min(70.0);
    let keep = |at: DVec2| {
        Building::new(
            if brief.habit(2) < 0.35 {
                disc(at, 0.48 * size_m.x)
            } else {
                rectangle(at, (at - centre).normalize().perp(), size_m).into()
            },
            BuildingUse::Keep,
            12.0 + 0.24 * radius_m as f32,
        )
    };
    spots.into_iter().any(|at| layout.try_build(keep(at)));
    let ranges = [
        BuildingUse::Hall,
        BuildingUse::Barracks,
        BuildingUse::Stable,
        BuildingUse::Granary,
        BuildingUse::Workshop,
        BuildingUse::Barracks,
    ];
    for (side, purpose) in sides(&inset(&curtain, 0.5 * layout.plan.wall_width_m + 0.2)).zip(ranges)
    {
        frontage::lean_on(layout, side, centre, purpose);
    }
    layout.taken.take(&curtain);
}
