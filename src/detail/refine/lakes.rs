//! Gives each lake the room in which it may stand, digs its basin, and keeps its rim whole.
//!
//! A lake's shore is simply where the ground crosses its level, so every finer level gives it bays
//! and headlands. Its room ends halfway to any stream that runs lower, and there the ground is
//! raised to hold it in.

use glam::IVec2;

use super::{FIRST_CARVED, Scale};
use crate::detail::raster::{LANES, Raster};
use crate::detail::rivers::Reach;
use crate::detail::sheet::{OUTSIDE, Sheet};
use crate::detail::stamp::{Run, Segment};
use crate::hash::smooth_noise;
use crate::hydrology::Lake;
use crate::math::{lerp, ramp};

const REGIONAL_DEPTH: u8 = 4;
/// A lake's room reaches this many of its half-widths from its rivers, and at most so many samples.
const ROOM_HALF_WIDTHS: f32 = 1.7;
const WIDEST_ROOM: f32 = 7.0;

/// The level of the lake, or else the sea, whose shore each sample would be.
pub(in crate::detail) fn levels_m(scale: &Scale, sheet: &Sheet) -> Raster {
    let mut level_m = Raster::uniform(sheet.patch.size(), 0.0);
    each_in_room(scale, &sheet.lake_room, &sheet.lake_id, 0.0, |at, _, lake| {
        level_m.set(at, lake.level_m)
    });
    level_m
}

/// Visits each sample whose room is above `least`, with that room and its lake.
pub(in crate::detail) fn each_in_room(
    scale: &Scale,
    room: &Raster,
    id: &Raster,
    least: f32,
    mut visit: impl FnMut(IVec2, f32, &Lake),
) {
    let is_empty = room.is_uniform() && room.get(IVec2::ZERO) <= least;
    for y in (0..room.size().y).filter(|_| !is_empty) {
        for (x, &room) in room.row(y as usize).iter().enumerate().filter(|(_, room)| **room > least)
        {
            let at = IVec2::new(x as i32, y);
            if let Some(lake) = scale.world.hydrology.lakes.get(id.get(at) as u32) {
                visit(at, room, lake);
            }
        }
    }
}

pub(super) fn fill(scale: &Scale, sheet: &mut Sheet, reaches: &[Reach]) {
    if scale.depth <= FIRST_CARVED {
        sheet.lake_room = Raster::uniform(sheet.patch.size(), OUTSIDE);
        sheet.lake_id = Raster::uniform(sheet.patch.size(), 0.0);
        found(scale, sheet, reaches, false);
    } else if scale.depth == REGIONAL_DEPTH {
        found(scale, sheet, reaches, true);
    }
    if scale.depth >= FIRST_CARVED {
        hold_in(scale, sheet);
    }
}

/// The positions of a run's samples that lie in the sheet and within `radius`, with their lanes.
fn within(run: &Run, size: IVec2, radius: f32) -> impl Iterator<Item = (IVec2, usize)> {
    let count = LANES.min(size.x as usize - run.x);
    let near = (0..count).filter(move |&i| run.distance[i] < radius);
    near.map(|i| (IVec2::new((run.x + i) as i32, run.y as i32), i))
}

/// Draws the regional lakes, or else the large ones.
fn found(scale: &Scale, sheet: &mut Sheet, reaches: &[Reach], regional: bool) {
    let (lakes, patch, size) = (&scale.world.hydrology.lakes, sheet.patch, sheet.patch.size());
    let segment = |reach: &Reach| Segment::new(&patch, &reach.from.place, &reach.to.place);
    let uniform = |value: f32| Raster::uniform(size, value);
    let (mut room, mut id) = (uniform(OUTSIDE), uniform(0.0));
    let (mut from_river, mut basin) = (uniform(0.0), uniform(OUTSIDE));
    for reach in reaches {
        let lake = lakes.get(reach.lake).filter(|lake| lake.is_regional() == regional);
        let Some(segment) = lake.and_then(|_| segment(reach)) else { continue };
        let [from, to] = [reach.from, reach.to].map(|end| end.lake_half_width_m / scale.spacing_m);
        let room_of = |half_width: f32| (ROOM_HALF_WIDTHS * half_width + 0.8).min(WIDEST_ROOM);
        let radius = room_of(from.max(to)) - OUTSIDE;
        segment.stamp(radius, |run| {
            for (at, i) in within(run, size, radius) {
                let (half_width, distance) = (lerp(from, to, run.along[i]), run.distance[i]);
                if room_of(half_width) - distance > room.get(at) {
                    room.set(at, room_of(half_width) - distance);
                    id.set(at, reach.lake as f32);
                    from_river.set(at, distance);
                }
                basin.set(at, basin.get(at).max(1.0 - distance / (half_width + 0.35)));
            }
        });
    }
    if id.is_uniform() {
        return;
    }

    for reach in reaches.iter().filter(|reach| reach.country.relief_m > 0.0) {
        let Some(segment) = segment(reach) else { continue };
        let surface_m = 0.5 * (reach.surface_m(&reach.from) + reach.surface_m(&reach.to));
        segment.stamp(WIDEST_ROOM, |run| {
            if id.lanes(run.x, run.y) == [0.0; LANES] {
                return;
            }
            for (at, i) in within(run, size, WIDEST_ROOM) {
                let own = id.get(at) as u32;
                let Some(lake) = lakes.get(own).filter(|_| own != reach.lake) else { continue };
                let gap = if reach.lake == 0 { 0.0 } else { 1.0 };
                if reach.lake != 0
                    || (surface_m < lake.level_m && reach.base_level_m < lake.level_m)
                {
                    let halfway = 0.5 * (run.distance[i] - from_river.get(at) - gap);
                    room.set(at, room.get(at).min(halfway.max(OUTSIDE)));
                }
            }
        });
    }

    let direction = patch.directions();
    each_in_room(scale, &room, &id, OUTSIDE, |at, room, lake| {
        if room <= sheet.lake_room.get(at) {
            return;
        }
        sheet.lake_room.set(at, room);
        sheet.lake_id.set(at, id.get(at));
        if lake.scoop_m > 0.0 {
            let place = direction(at.x as usize, at.y as usize) * scale.world.grid.radius_m();
            let noise = smooth_noise(1, place / f64::from(1.5 * lake.half_width_m)).x;
            let (ground_m, unit_m) =
                (sheet.ground_m.get(at), scale.unit_m(sheet.ruggedness.get(at)));
            // High ground holds out as headlands and islands.
            let firmness = ((ground_m - lake.level_m) / (5.0 * unit_m)).clamp(0.0, 1.0);
            let sunk = (basin.get(at) * (1.0 + 0.3 * noise) + 0.35 * noise + 0.2 - 0.55 * firmness)
                .min(0.8 * room);
            let dug_m = match sunk > 0.0 {
                true => lake.level_m - lake.scoop_m * (sunk * (0.5 + 1.2 * sunk)).min(1.0),
                false => lerp(ground_m, lake.level_m, ramp(-1.0, 0.0, sunk)),
            };
            sheet.ground_m.set(at, ground_m.min(dug_m));
        }
    });
}

/// Raises any ground at the edge of a lake's room to just above the water.
fn hold_in(scale: &Scale, sheet: &mut Sheet) {
    let Sheet { ground_m, lake_room, lake_id, .. } = sheet;
    each_in_room(scale, lake_room, lake_id, OUTSIDE, |at, room, lake| {
        let drawn_at = if lake.is_regional() { REGIONAL_DEPTH } else { FIRST_CARVED };
        let samples_inside = room * (1 << scale.depth.saturating_sub(drawn_at)) as f32;
        let share = ramp(0.7, 0.0, samples_inside) * ramp(-2.8, -1.0, samples_inside);
        let (before_m, rim_m) = (ground_m.get(at), lake.level_m + 0.3 + 3e-4 * scale.spacing_m);
        ground_m.set(at, before_m + share * (rim_m - before_m).max(0.0));
    });
}
