//! The foot of a volcano: an apron that is part of the land, and the streams that run round it and down it.

use glam::Vec2;
use terrella_planet::base::math::{lerp, ramp, smoothstep};

use super::canvas::{Cap, LandformSite, clear_of_lakes};
use super::obstacles::{Obstacle, turn_streams};
use super::sample_grid::SampleGrid;
use super::summits;
use super::volcanoes::{LEAST_RADIUS_M, STREAMLESS, Volcano};
use crate::level_context::{FIRST_CARVED, LevelContext};
use crate::patch::LatticePatch;
use crate::refine::VALLEY_SIDE_M;
use crate::rivers::{RiverEnd, RiverReach, Vertex};
use crate::sheet::FaceRasters;

/// The apron replaces the land within this share of the radius, and fades out to the edge.
const WHOLE_APRON: f32 = 0.55;
/// The apron is built at each level until the radius is so many samples.
const APRON_SAMPLES: f32 = 14.0;
/// It is whole only on land this high, so that it moves no coast.
const APRON_HEIGHT_M: f32 = 400.0;
/// Its streams cut this deep with ease, and it has no more relief than this.
const ASH_DEPTH_M: f32 = 120.0;
const APRON_RELIEF_M: f32 = 300.0;
/// Reaches are kept so many samples beyond a patch, and more.
const STREAM_MARGIN: i32 = 48;
impl AsRef<LandformSite> for Volcano {
    fn as_ref(&self) -> &LandformSite {
        &self.site
    }
}

impl Obstacle for Volcano {
    fn foot_m(&self, flat_m: Vec2) -> f32 {
        STREAMLESS * self.edge_m(flat_m)
    }
}

fn near(scale: &LevelContext, patch: &LatticePatch) -> Vec<Volcano> {
    summits::near(scale, patch).iter().filter_map(|summit| Volcano::on(scale, summit)).collect()
}

/// Leads streams round the volcanoes' upper slopes, whose ash drinks all the rain that falls on them.
pub(super) fn clear_of_streams(
    scale: &LevelContext,
    (patch, within): (&LatticePatch, &Cap),
    reaches: &mut [RiverReach],
) {
    if reaches.is_empty() {
        return;
    }
    let (min, max) = (patch.min - STREAM_MARGIN, patch.max + STREAM_MARGIN);
    let mut volcanoes = near(scale, &LatticePatch { min, max, ..*patch });
    volcanoes.retain(|volcano| within.touches(&volcano.site));
    if scale.depth == FIRST_CARVED {
        // A river that is higher than the foot rises on the volcano.
        bury_streams(scale, &volcanoes, reaches, |volcano, foot_m| volcano.flank_m(foot_m));
    }
    if scale.depth >= FIRST_CARVED {
        turn_streams(scale, &volcanoes, reaches);
    }
    bury_streams(scale, &volcanoes, reaches, |_, _| f32::MIN);
}

/// Dries the reaches that start within a foot and above a height, which may follow from how far out the
/// foot is. Their valleys stay, and fade out up the cone.
fn bury_streams(
    scale: &LevelContext,
    volcanoes: &[Volcano],
    reaches: &mut [RiverReach],
    lowest_m: impl Fn(&Volcano, f32) -> f32,
) {
    for volcano in volcanoes {
        let is_buried = |vertex: &Vertex| {
            let held = volcano.holding(vertex, scale.planet.grid.radius_m());
            held.is_some_and(|(_, foot_m)| vertex.floor_m > lowest_m(volcano, foot_m))
        };
        for reach in reaches.iter_mut().filter(|reach| reach.formative_m3s > 0.0) {
            if is_buried(&reach.from) {
                (reach.discharge_m3s, reach.formative_m3s) = (0.0, 0.0);
            } else if is_buried(&reach.to) {
                reach.ends = RiverEnd::Sink;
            }
        }
    }
}

/// Builds the volcanoes into the land that is handed down, so that tributaries grow up their aprons.
pub(crate) fn build_aprons(scale: &LevelContext, sheet: &mut FaceRasters) {
    let is_due =
        |radius_m: f32| scale.depth == FIRST_CARVED || radius_m < APRON_SAMPLES * scale.spacing_m;
    if !is_due(LEAST_RADIUS_M) {
        return;
    }
    for volcano in near(scale, &sheet.patch).iter().filter(|of| is_due(of.site.reach_m)) {
        SampleGrid::new(scale, sheet.patch).each(&volcano.site, |spot| {
            let land_m = sheet.rock_m.get(spot.at).max(sheet.fill_m.get(spot.at));
            let share = smoothstep(1.0, WHOLE_APRON, volcano.out(spot.flat_m))
                * ramp(0.0, APRON_HEIGHT_M, land_m)
                * clear_of_lakes(sheet.lake_room.get(spot.at));
            let flank_m = volcano.flank_m(spot.flat_m.length()).max(1.0);
            let ruggedness = sheet.ruggedness.get(spot.at).min(APRON_RELIEF_M / VALLEY_SIDE_M);
            for (raster, built) in [
                (&mut sheet.rock_m, flank_m),
                (&mut sheet.fill_m, (flank_m - ASH_DEPTH_M).max(0.5 * flank_m)),
                (&mut sheet.ruggedness, ruggedness),
            ] {
                raster.set(spot.at, lerp(raster.get(spot.at), built, share));
            }
        });
    }
}
