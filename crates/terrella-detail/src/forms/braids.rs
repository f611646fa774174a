//! Braided rivers. A river that leaves the mountains has more gravel than it can carry, and runs in
//! shifting threads over a wide, bare bed.

use terrella_planet::Planet;
use terrella_planet::base::hash::smooth_noise;
use terrella_planet::base::math::{lerp, ramp, smoothstep};

use super::canvas::LandformCanvas;
use super::course::ValleyStretch;
use super::{cover_with, is_due};
use crate::channel_half_width_m;
use crate::raster::Raster;
use crate::refine::{LevelContext, PaddedTile};
use crate::sheet::OUTSIDE;
use crate::tile::DetailTile;

const LEAST_DISCHARGE_M3S: f32 = 12.0;
/// Leopold and Wolman's line: a river braids above a gradient of 0.0125 Q^-0.44, for its bankfull
/// discharge, which is taken to be this many times the mean.
const THRESHOLD_GRADIENT: f32 = 0.0125;
const THRESHOLD_EXPONENT: f32 = -0.44;
const BANKFULL: f32 = 6.0;
/// A steeper river runs on rock.
const STEEPEST_GRADIENT: f32 = 0.015;
/// The gravel comes from land this rough, no farther upstream than this.
const MOUNTAIN_ROUGHNESS: f32 = 0.5;
const GRAVEL_CARRIED_M: f64 = 90_000.0;
/// Lengths here are in half-widths of the one channel that the river would have.
const BED: f32 = 7.5;
const BAR_LENGTH: f32 = 10.0;
const BAR_WIDTH: f32 = 2.6;
const MAIN_THREAD: f32 = 0.4;
/// A course reaches this many times as far as its bed, and is born at this many samples.
const MARGIN: f32 = 1.5;
const BORN_AT_SAMPLES: f32 = 2.0;
const BAR_M: f32 = 0.9;
/// How pale its bars are, and the whole bed is where samples are too far apart to show its threads.
const GRAVEL: f32 = 0.6;
const BLURRED_GRAVEL: f32 = 0.22;
/// Ground this far above the river is the valley's side.
const OFF_THE_BED_M: [f32; 2] = [8.0, 20.0];

/// Whether the river that leaves a cell is braided.
pub(crate) fn is_braided(planet: &Planet, cell: usize) -> bool {
    let water = &planet.hydrology;
    let discharge_m3s = planet.formative_m3s(cell);
    if discharge_m3s < LEAST_DISCHARGE_M3S || water.lakes.id[cell] != 0 {
        return false;
    }
    let next_m = water.network.receiver(cell).map_or(f32::MAX, |next| water.river_height_m[next]);
    let gradient = (water.river_height_m[cell] - next_m.max(0.0)) / planet.grid.spacing_m() as f32;
    let least = || THRESHOLD_GRADIENT * libm::powf(BANKFULL * discharge_m3s, THRESHOLD_EXPONENT);
    let by_flow =
        |a: &usize, b: &usize| planet.formative_m3s(*a).total_cmp(&planet.formative_m3s(*b));
    let upstream =
        std::iter::successors(Some(cell), |&at| water.network.donors(at).max_by(by_flow));
    gradient < STEEPEST_GRADIENT
        && gradient > least()
        && (upstream.take((GRAVEL_CARRIED_M / planet.grid.spacing_m()) as usize + 1))
            .take_while(|&at| water.lakes.id[at] == 0)
            .any(|at| planet.terrain.roughness[at] > MOUNTAIN_ROUGHNESS)
}

pub(super) fn born(scale: &LevelContext, window: &PaddedTile) -> Vec<ValleyStretch> {
    let braided = window.reaches.iter().filter(|reach| reach.is_braided && reach.lake == 0);
    let courses = braided.filter_map(|reach| {
        let reach_m = MARGIN * BED * channel_half_width_m(reach.formative_m3s);
        let widest_m = 4.0 * BORN_AT_SAMPLES * scale.spacing_m;
        is_due(scale, reach_m, BORN_AT_SAMPLES)
            .then(|| ValleyStretch::new(scale, reach, reach_m.min(widest_m)))
    });
    courses.collect()
}

/// A sample's nearest course.
#[derive(Clone, Copy)]
struct Nearest<'a> {
    course: &'a ValleyStretch,
    /// In half-widths, positive on the left.
    across: f32,
    floor_m: f32,
}

fn nearest<'a>(
    canvas: &LandformCanvas,
    courses: &'a [ValleyStretch],
    count: usize,
) -> Vec<Option<Nearest<'a>>> {
    let mut nearest: Vec<Option<Nearest>> = Vec::new();
    for course in courses.iter().filter(|course| canvas.touches(&course.site)) {
        nearest.resize(count, None);
        canvas.each(&course.site, |spot| {
            let distance = MARGIN * BED * course.distance_m(spot.flat_m) / course.half_width_m;
            if distance < nearest[spot.index].map_or(MARGIN * BED, |best| best.across.abs()) {
                let across = distance.copysign(spot.flat_m.y);
                let floor_m = course.floor_m(spot.flat_m);
                nearest[spot.index] = Some(Nearest { course, across, floor_m });
            }
        });
    }
    nearest
}

pub(super) fn lay(
    canvas: &LandformCanvas,
    courses: &[ValleyStretch],
    [channel, channel_m3s]: [&mut Raster; 2],
    tile: &mut DetailTile,
) {
    for (index, nearest) in nearest(canvas, courses, tile.ground_m.len()).into_iter().enumerate() {
        let Some(Nearest { course, across, floor_m }) = nearest else { continue };
        let at = canvas.position(index);
        let ground_m = &mut tile.ground_m[index];
        let half_width_m = course.half_width_m / (MARGIN * BED);
        // Sizes go in octaves, so that the pattern runs on unbroken as the river grows.
        let size_m = f32::from_bits((1.4 * half_width_m).to_bits() & 0xff80_0000);
        let place_m = canvas.place_m(at);
        // Noise that changes slowly along the river, and quickly across it by way of its height.
        let noise = |key: u32, size: f32| {
            let up = f64::from(across / (size * BAR_WIDTH)) / canvas.radius_m();
            smooth_noise(key, place_m * (1.0 / f64::from(size * BAR_LENGTH * size_m) + up))
        };
        let bars = noise(1, 1.0);
        let small_bars = noise(2, 0.45);
        let bed = BED * (0.9 + 0.3 * bars.z);
        let share = smoothstep(1.2 * bed, bed, across.abs())
            * ramp(OFF_THE_BED_M[1], OFF_THE_BED_M[0], (*ground_m - floor_m).abs())
            * ramp(0.0, 2.0, floor_m.min(*ground_m))
            * canvas.clear_of_lakes(at);
        if share == 0.0 {
            continue;
        }
        // 0 in the middle of a thread, and 1 on its bank.
        let from_thread = ((bars.x + 0.25 * small_bars.y).abs() / 0.085)
            .min(bars.y.abs() / 0.06)
            .min(0.4 + small_bars.x.abs() / 0.08)
            + 3.0 * ramp(0.75 * bed, 1.05 * bed, across.abs())
            + 3.0 * (1.0 - share);
        let from_thread = from_thread.min(across.abs() / MAIN_THREAD);
        let shown = ramp(1.5, 2.5, half_width_m / canvas.scale.spacing_m) * ramp(0.0, 0.5, share);
        *ground_m =
            lerp(*ground_m, floor_m + shown * BAR_M * smoothstep(1.0, 3.5, from_thread), share);
        let cover = &mut tile.cover[index];
        // The highest bars stand long enough to grow trees.
        let bare = share * ramp(0.55, 0.4, bars.x.abs().min(bars.y.abs()) + 0.15 * small_bars.z);
        cover_with(&mut cover.sand, lerp(BLURRED_GRAVEL, GRAVEL, shown) * bare);
        cover.watered = (f32::from(cover.watered) * (1.0 - bare)) as u8;
        // A tributary keeps its own channel.
        let is_tributary = channel.get(at) > -2.0 && across.abs() > 2.0;
        if shown > 0.0 {
            let threads = (2.0 * (1.0 - from_thread)).clamp(OUTSIDE, 0.5);
            let threads = if is_tributary { threads.max(channel.get(at)) } else { threads };
            channel.set(at, lerp(channel.get(at), threads, shown));
            channel_m3s.set(at, course.reach.discharge_m3s);
        }
    }
}
