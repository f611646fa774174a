//! Draws mountain ridges: the divides between the world's rivers, which branch as the rivers do.

use glam::DVec3;

use super::Scale;
use crate::base::hash::{hash1, signed, unit};
use crate::base::math::{at_least, lerp, smoothstep};
use crate::base::simd::{apply, vectorised};
use crate::detail::raster::Raster;
use crate::detail::rivers::{RecentCells, cells_near};
use crate::detail::sheet::Patch;
use crate::detail::stamp::{Segment, each_lane};
use crate::sphere::Place;

const FOOT_SAMPLES: f32 = 2.6;
/// Lifts, where 1 is what finer levels give all their land.
const PLAIN_LIFT: f32 = 0.35;
const SUMMIT_LIFT: f32 = 1.1;
const RUGGED_FROM: f32 = 0.25;

/// How far each sample is to be lifted.
#[apply(vectorised)]
pub(super) fn draw(scale: &Scale, patch: &Patch) -> Raster {
    let mut lift = Raster::uniform(patch.size(), PLAIN_LIFT);
    for [(from, from_lift), (to, to_lift)] in divides(scale, patch) {
        let Some(segment) = Segment::new(patch, &from, &to) else { continue };
        let mut lift = lift.lanes_mut();
        segment.stamp(
            FOOT_SAMPLES,
            #[inline(always)]
            |run| {
                let before = lift.get(run);
                let raised = each_lane(|i| {
                    let crest = lerp(from_lift, to_lift, run.along[i]);
                    at_least(before[i], crest * (1.0 - run.distance[i] / FOOT_SAMPLES))
                });
                lift.set(run, raised);
            },
        );
    }
    lift
}

/// A ridge runs between every two neighbouring cells of rugged land that no river joins.
fn divides(scale: &Scale, patch: &Patch) -> Vec<[(Place, f32); 2]> {
    let (world, grid) = (scale.world, &scale.world.grid);
    let (network, roughness) = (&world.hydrology.network, &world.terrain.roughness);
    let places = RecentCells::new(world);
    let joined =
        |a: usize, b: usize| network.receiver(a) == Some(b) || network.receiver(b) == Some(a);
    // The summit at the corner between a cell's sides `side` and `side + 1`.
    let summit = |cell: usize, side: usize| {
        let sides = grid.sides(cell);
        let (left, right) = (sides[side], sides[(side + 1) % 4]);
        let far = grid.step(cell, 4 + side).unwrap_or(cell);
        let mut around = [cell, left, right, far];
        around.sort_unstable();
        let hash = hash1(scale.key, around.iter().sum::<usize>() as u32);
        let jitter = DVec3::from([0, 10, 20].map(|shift| f64::from(signed(hash << shift))));
        let mean: DVec3 = around.iter().map(|&cell| places.junction(cell)).sum();
        let place = Place::new((mean / 4.0 + jitter * scale.spacing_radians).normalize());
        let is_crossed = joined(cell, far) || joined(left, right);
        let rugged = smoothstep(RUGGED_FROM, 0.55, roughness[around[0]]);
        let lift =
            if is_crossed { 0.0 } else { SUMMIT_LIFT * rugged * (0.6 + 0.4 * unit(hash << 5)) };
        (place, lift)
    };
    // Each cell keeps the summit at its first corner, which is another corner of three neighbours.
    let summits = RecentCells::new(world);
    let summit = |cell: usize, side: usize| {
        let (face, x, y) = grid.position(cell);
        let (dx, dy) = [(0, 0), (1, 0), (1, 1), (0, 1)][side];
        match x >= dx && y >= dy {
            true => {
                let keeper = grid.cell(face, x - dx, y - dy);
                summits.get(keeper, || summit(keeper, 0))
            }
            false => summit(cell, side),
        }
    };
    let mut ridges = Vec::new();
    for cell in cells_near(world, &[*patch], 2).into_iter().filter(|&c| roughness[c] > RUGGED_FROM)
    {
        for (side, other) in grid.sides(cell).into_iter().enumerate() {
            let on_other_face = grid.position(other).0 != patch.face;
            if (other > cell || on_other_face) && !joined(cell, other) {
                ridges.push([summit(cell, (side + 3) % 4), summit(cell, side)]);
            }
        }
    }
    ridges
}
