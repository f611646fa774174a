//! Gives each lake the room in which it may stand, digs its basin, and keeps its rim whole.
//!
//! A lake's shore is simply where the ground crosses its level, so every finer level gives it bays
//! and headlands. Its room ends halfway to any stream that runs lower, and there the ground is
//! raised to hold it in.

use glam::IVec2;
use terrella_planet::Water;
use terrella_planet::base::hash::smooth_noise;
use terrella_planet::base::math::{at_least, at_most, lerp, ramp};
use terrella_planet::base::simd::{apply, find_in, vectorised};
use terrella_planet::hydrology::Lake;

use super::{FIRST_CARVED, LevelContext};
use crate::patch::LatticePatch;
use crate::raster::Raster;
use crate::rivers::RiverReach;
use crate::sheet::{FaceRasters, OUTSIDE};
use crate::stamp::{LANES, LatticeSegment, Runs, each_lane};

const REGIONAL_DEPTH: u8 = 4;
/// A lake's room reaches this many of its half-widths from its rivers, and at most so many samples.
const ROOM_HALF_WIDTHS: f32 = 1.7;
const WIDEST_ROOM: f32 = 7.0;

/// The level of the lake, or else the sea, whose shore each sample would be.
pub(crate) fn levels_m(scale: &LevelContext, sheet: &FaceRasters) -> Raster {
    let mut level_m = Raster::uniform(sheet.patch.size(), 0.0);
    each_in_room(scale, &sheet.lake_room, &sheet.lake_id, 0.0, |at, _, lake| {
        level_m.set(at, lake.level_m)
    });
    level_m
}

/// Visits each sample whose room is above `least`, with that room and its lake.
pub(crate) fn each_in_room(
    scale: &LevelContext,
    room: &Raster,
    id: &Raster,
    least: f32,
    mut visit: impl FnMut(IVec2, f32, &Lake),
) {
    let is_empty = room.is_uniformly_at_most(least);
    let mut columns = Vec::new();
    for y in (0..room.size().y).filter(|_| !is_empty) {
        let row = room.row(y as usize);
        find_in(row, |room| room > least, &mut columns);
        for &x in &columns {
            let at = IVec2::new(x as i32, y);
            let room = row[x];
            if let Some(lake) = scale.planet.hydrology.lakes.get(id.get(at) as u32) {
                visit(at, room, lake);
            }
        }
    }
}

pub(super) fn fill(scale: &LevelContext, sheet: &mut FaceRasters, reaches: &[RiverReach]) {
    if scale.depth <= FIRST_CARVED {
        sheet.lake_room = Raster::uniform(sheet.patch.size(), OUTSIDE);
        sheet.lake_id = Raster::uniform(sheet.patch.size(), 0.0);
        found(scale, sheet, reaches, false);
    } else if scale.depth == REGIONAL_DEPTH {
        found(scale, sheet, reaches, true);
    }
    if scale.depth > FIRST_CARVED {
        super::shores::indent(scale, sheet, &levels_m(scale, sheet));
    }
    if scale.depth >= FIRST_CARVED {
        hold_in(scale, sheet);
    }
}

/// What the rivers of some lakes claim of a sheet.
struct Claims {
    room: Raster,
    id: Raster,
    /// 1 on a lake's rivers, and 0 at its half-width from them.
    basin: Raster,
}

#[apply(vectorised)]
fn claim(
    scale: &LevelContext,
    patch: &LatticePatch,
    reaches: &[RiverReach],
    regional: bool,
) -> Claims {
    let uniform = |value: f32| Raster::uniform(patch.size(), value);
    let mut room = uniform(OUTSIDE);
    let mut id = uniform(0.0);
    let mut level_m = uniform(0.0);
    let mut from_river = uniform(0.0);
    let mut basin = uniform(OUTSIDE);
    let mut runs = Runs::default();
    for reach in reaches.iter().filter(|reach| reach.lake != 0) {
        let lake = scale
            .planet
            .hydrology
            .lakes
            .get(reach.lake)
            .filter(|lake| lake.is_regional() == regional);
        let Some(lake) = lake else { continue };
        let Some(segment) = LatticeSegment::new(patch, &reach.from.place, &reach.to.place) else {
            continue;
        };
        let [from, to] = [reach.from.spread_m, reach.to.spread_m].map(|m| m / scale.spacing_m);
        let room_of = |half_width: f32| at_most(ROOM_HALF_WIDTHS * half_width + 0.8, WIDEST_ROOM);
        let [mut room, mut id, mut level_m, mut from_river, mut basin] =
            [&mut room, &mut id, &mut level_m, &mut from_river, &mut basin].map(Raster::lanes_mut);
        segment.stamp(
            room_of(from.max(to)) - OUTSIDE,
            &mut runs,
            #[inline(always)]
            |run| {
                let half_width = each_lane(|i| lerp(from, to, run.along[i]));
                let own = each_lane(|i| room_of(half_width[i]) - run.distance[i]);
                let before = room.get(run);
                let basin_before = basin.get(run);
                let wins = each_lane(|i| own[i] - before[i]);
                room.replace(run, wins, own);
                id.replace(run, wins, [reach.lake as f32; LANES]);
                level_m.replace(run, wins, [lake.level_m; LANES]);
                from_river.replace(run, wins, run.distance);
                let deeper = each_lane(|i| {
                    at_least(basin_before[i], 1.0 - run.distance[i] / (half_width[i] + 0.35))
                });
                basin.replace(run, each_lane(|i| own[i] - OUTSIDE), deeper);
            },
        );
    }

    if id.is_uniform() {
        return Claims { room, id, basin };
    }
    let blocks = LakeIndex::new(&id, &level_m);
    for reach in reaches {
        let Some(segment) = LatticeSegment::flat(patch, &reach.from.place, &reach.to.place) else {
            continue;
        };
        let surface_m = 0.5 * (reach.surface_m(&reach.from) + reach.surface_m(&reach.to));
        // Another lake is kept at a distance whatever its level.
        let (surface_m, gap) = if reach.lake == 0 { (surface_m, 0.0) } else { (f32::MIN, 1.0) };
        if blocks.may_drain(segment.middle(), reach.lake, surface_m) {
            let id = id.lanes();
            let level_m = level_m.lanes();
            let from_river = from_river.lanes();
            let mut room = room.lanes_mut();
            segment.on_ground(patch, &reach.from.place).stamp(
                WIDEST_ROOM,
                &mut runs,
                #[inline(always)]
                |run| {
                    let id = id.get(run);
                    let level_m = level_m.get(run);
                    let before = room.get(run);
                    let from_river = from_river.get(run);
                    let trimmed = each_lane(|i| {
                        let drains = (id[i] != reach.lake as f32)
                            & (surface_m < level_m[i])
                            & (run.distance[i] < WIDEST_ROOM);
                        let halfway =
                            at_least(0.5 * (run.distance[i] - from_river[i] - gap), OUTSIDE);
                        if drains { at_most(before[i], halfway) } else { before[i] }
                    });
                    room.set(run, trimmed);
                },
            );
        }
    }
    Claims { room, id, basin }
}

/// The lakes near each part of a patch, so that reaches that cannot drain any are passed over.
struct LakeIndex {
    near: Vec<NearLakes>,
    size: IVec2,
}

#[derive(Clone, Copy)]
struct NearLakes {
    highest_m: f32,
    /// Their least and greatest ids.
    ids: [f32; 2],
}

impl NearLakes {
    const NONE: Self = Self { highest_m: f32::MIN, ids: [f32::MAX, 0.0] };

    #[inline(always)]
    fn with(self, other: &Self) -> Self {
        Self {
            highest_m: at_least(self.highest_m, other.highest_m),
            ids: [at_most(self.ids[0], other.ids[0]), at_least(self.ids[1], other.ids[1])],
        }
    }
}

impl LakeIndex {
    const SIDE: i32 = 4;
    /// Blocks; enough for a stream's range and half its length, where samples are closest.
    const RANGE: i32 = 3;

    #[inline(always)]
    fn new(id: &Raster, level_m: &Raster) -> Self {
        let size = (id.size() - 1) / Self::SIDE + 1;
        let mut near = vec![NearLakes::NONE; size.element_product() as usize];
        let mut columns = Vec::new();
        for y in 0..id.size().y as usize {
            let [id, level_m] = [id, level_m].map(|raster| raster.row(y));
            let blocks = &mut near[y / Self::SIDE as usize * size.x as usize..];
            find_in(id, |id| id != 0.0, &mut columns);
            for &x in &columns {
                let block = &mut blocks[x / Self::SIDE as usize];
                *block = block.with(&NearLakes { highest_m: level_m[x], ids: [id[x]; 2] });
            }
        }
        // Along rows and then along columns. Wrapping to the next row only makes it more cautious.
        for stride in [1, size.x as usize] {
            let own = near.clone();
            for offset in (1..=Self::RANGE as usize).map(|step| own.len().min(step * stride)) {
                near.iter_mut().zip(&own[offset..]).for_each(|(to, from)| *to = to.with(from));
                near[offset..].iter_mut().zip(&own).for_each(|(to, from)| *to = to.with(from));
            }
        }
        Self { near, size }
    }

    #[inline(always)]
    fn may_drain(&self, at: IVec2, own_lake: u32, surface_m: f32) -> bool {
        let block = (at / Self::SIDE).clamp(IVec2::ZERO, self.size - 1);
        let near = self.near[(block.y * self.size.x + block.x) as usize];
        surface_m < near.highest_m && near.ids != [own_lake as f32; 2]
    }
}

/// Draws the regional lakes, or else the large ones.
fn found(scale: &LevelContext, sheet: &mut FaceRasters, reaches: &[RiverReach], regional: bool) {
    let patch = sheet.patch;
    let Claims { room, id, basin } = claim(scale, &patch, reaches, regional);
    if id.is_uniform() {
        return;
    }
    let direction = patch.directions();
    each_in_room(scale, &room, &id, OUTSIDE, |at, room, lake| {
        if room <= sheet.lake_room.get(at) {
            return;
        }
        sheet.lake_room.set(at, room);
        sheet.lake_id.set(at, id.get(at));
        let is_salt = lake.kind() == Water::SaltLake && scale.depth == FIRST_CARVED;
        if (lake.scoop_m > 0.0 || is_salt) && room > -1.25 {
            let place = direction(at.x as usize, at.y as usize) * scale.planet.grid.radius_m();
            let bays = |size: f32| smooth_noise(1, place / f64::from(size * lake.half_width_m)).x;
            let noise = if regional {
                1.5 * bays(1.5) + 1.5 * bays(0.62) + 0.9 * bays(0.36)
            } else {
                bays(1.9) + 0.7 * bays(0.8)
            };
            let ground_m = sheet.ground_m.get(at);
            let unit_m = scale.unit_m(sheet.ruggedness.get(at));
            // High ground holds out as headlands and islands.
            let firmness = ((ground_m - lake.level_m) / (5.0 * unit_m)).clamp(0.0, 1.0);
            let sunk = (basin.get(at) * (1.0 + 0.3 * noise) + 0.35 * noise + 0.2 - 0.55 * firmness)
                .min(0.8 * room);
            let dug_m = match sunk > 0.0 {
                _ if is_salt => {
                    lerp(ground_m, lake.level_m + Lake::PAN_HEIGHT_M, ramp(-0.2, 0.3, sunk))
                }
                true => lake.level_m - lake.scoop_m * (sunk * (0.5 + 1.2 * sunk)).min(1.0),
                false => lerp(ground_m, lake.level_m, ramp(-1.0, 0.0, sunk)),
            };
            sheet.ground_m.set(at, ground_m.min(dug_m));
        }
    });
}

/// Raises any ground at the edge of a lake's room to just above the water.
fn hold_in(scale: &LevelContext, sheet: &mut FaceRasters) {
    let FaceRasters { ground_m, lake_room, lake_id, .. } = sheet;
    each_in_room(scale, lake_room, lake_id, OUTSIDE, |at, room, lake| {
        let drawn_at = if lake.is_regional() { REGIONAL_DEPTH } else { FIRST_CARVED };
        let samples_inside = room * (1 << scale.depth.saturating_sub(drawn_at)) as f32;
        // The sea needs no holding in.
        let share = ramp(0.0, 1.0, lake.level_m)
            * ramp(0.7, 0.0, samples_inside)
            * ramp(-2.8, -1.0, samples_inside);
        let before_m = ground_m.get(at);
        let rim_m = lake.level_m + 0.3 + 3e-4 * scale.spacing_m;
        ground_m.set(at, before_m + share * (rim_m - before_m).max(0.0));
    });
}
