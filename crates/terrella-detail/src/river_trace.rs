//! Finds each sample's nearest river, from which lines thinner than a sample are drawn.

use glam::{IVec2, Vec2};
use terrella_planet::base::math::at_most;
use terrella_planet::base::simd::{apply, find_in, vectorised};

use super::patch::LatticePatch;
use super::raster::Raster;
use super::refine::LevelContext;
use super::rivers::RiverReach;
use super::stamp::{LatticeSegment, Runs, each_lane};
use super::tile::{NearestRiver, RIVER_RANGE};

/// A claim on a sample is one number, which the least wins: its distance, then its segment's index.
const INDEX_BITS: u32 = 17;
const STEPS_A_SAMPLE: f32 = 1024.0;
const UNCLAIMED: f32 = f32::MAX;
/// A great river keeps its whole width where a small one joins it, by up to this many samples.
const GREATEST_PRECEDENCE: f32 = 1.2;

#[apply(vectorised)]
pub(super) fn trace_rivers(
    scale: &LevelContext,
    reaches: &mut dyn Iterator<Item = &RiverReach>,
    frame: &LatticePatch,
) -> Vec<NearestRiver> {
    let segments = segments(scale, reaches, frame);
    let mut claims = Raster::uniform(frame.size(), UNCLAIMED);
    let mut runs = Runs::default();
    for ((segment, discharge_m3s), index) in segments.iter().zip(0..1 << INDEX_BITS) {
        let precedence = 0.16 * libm::logf(discharge_m3s / scale.least_drawn_m3s());
        let handicap = 0.1 + GREATEST_PRECEDENCE - precedence.min(GREATEST_PRECEDENCE);
        let mut claims = claims.lanes_mut();
        segment.stamp(
            RIVER_RANGE,
            &mut runs,
            #[inline(always)]
            |run| {
                let before = claims.get(run);
                let claimed = each_lane(|i| {
                    // Adding 2^23 leaves the whole steps in the low bits.
                    let steps =
                        ((run.distance[i] + handicap) * STEPS_A_SAMPLE + 8_388_608.0).to_bits();
                    let claim = f32::from_bits((steps & 0x1fff) << INDEX_BITS | index);
                    at_most(
                        before[i],
                        if run.distance[i] < RIVER_RANGE { claim } else { UNCLAIMED },
                    )
                });
                claims.set(run, claimed);
            },
        );
    }

    let none = NearestRiver { offset: [0.0; 2], distance: RIVER_RANGE, discharge_m3s: 0.0 };
    let mut rivers = vec![none; frame.size().element_product() as usize];
    let rows = rivers.chunks_exact_mut(frame.size().x as usize).enumerate();
    let mut columns = Vec::new();
    for (y, rivers) in rows.filter(|_| !claims.is_uniform()) {
        let claims = claims.row(y);
        find_in(claims, |claim| claim != UNCLAIMED, &mut columns);
        for &x in &columns {
            let (segment, discharge_m3s) =
                &segments[claims[x].to_bits() as usize % (1 << INDEX_BITS)];
            let offset: Vec2 = segment.offset_from(IVec2::new(x as i32, y as i32));
            let distance = offset.length();
            let discharge_m3s = *discharge_m3s;
            rivers[x] = NearestRiver { offset: offset.to_array(), distance, discharge_m3s };
        }
    }
    rivers
}

/// The drawn reaches, halved once more so that bends stay round when the tile is magnified.
#[inline(always)]
fn segments(
    scale: &LevelContext,
    reaches: &mut dyn Iterator<Item = &RiverReach>,
    frame: &LatticePatch,
) -> Vec<(LatticeSegment, f32)> {
    let least_m3s = scale.least_drawn_m3s();
    let near = frame.grown(7);
    let mut segments = Vec::new();
    for reach in reaches.filter(|reach| reach.discharge_m3s >= least_m3s) {
        let (from, to) = (&reach.from.place, &reach.to.place);
        if from.face == frame.face && !near.holds(near.lattice(from.chart)) {
            continue;
        }
        let middle = reach.middle();
        for (from, to) in [(from, &middle), (&middle, to)] {
            if let Some(segment) = LatticeSegment::flat(frame, from, to) {
                segments.push((segment, reach.discharge_m3s));
            }
        }
    }
    segments
}
