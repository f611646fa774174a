//! The work of waves and corals: cliffs on rugged coasts; beaches, spits, barrier islands and their
//! lagoons on low ones; and reefs in warm seas.
//!
//! Bars and reefs follow the world's smoothed coastline, at a distance that wanders. Where that line
//! stands out to sea a bar is a chain of islands, and where it runs ashore the bar is a spit.

use glam::{DVec3, IVec2, Vec4};
use terrella_planet::Planet;
use terrella_planet::base::hash::smooth_noise;
use terrella_planet::base::math::{lerp, ramp, smoothstep};
use terrella_planet::sphere::Face;

use super::canvas::LandformCanvas;
use super::cover_with;
use crate::tile::DetailTile;

/// Corals need a sea with this mean temperature.
pub(super) const REEF_FROM_C: f32 = 22.5;

/// Only ground between these heights is touched.
const LOWEST_M: f32 = -110.0;
const HIGHEST_M: f32 = 190.0;
/// The coastline is smoothed over this many cells, and known this far from it.
const SMOOTHING_CELLS: f64 = 1.55;
const FARTHEST_M: f32 = 14_000.0;
/// The character of a coast changes over these distances.
const STRETCHES_M: f64 = 110_000.0;
const COVES_M: f64 = 4200.0;

/// Bars and reefs fade in between these spacings, and cliffs and beaches between those.
const BARS_SHOWN_M: [f32; 2] = [2400.0, 1300.0];
pub(crate) const SHORES_SHOWN_M: [f32; 2] = [500.0, 160.0];

/// Bars are built on coasts gentler than this ruggedness, in water shallower than this.
const BAR_RUGGEDNESS: [f32; 2] = [0.035, 0.018];
const BAR_DEPTHS_M: [f32; 2] = [-55.0, -30.0];
const BAR_OFFSHORE_M: [f32; 2] = [-600.0, 6500.0];
const BAR_HALF_WIDTH_M: f32 = 520.0;
const BAR_HEIGHT_M: f32 = 4.5;
const INLETS_M: f64 = 11_000.0;
const LAGOON_M: f32 = -4.0;

const REEF_OFFSHORE_M: f32 = 1500.0;
const REEF_HALF_WIDTH_M: f32 = 380.0;
const REEF_FLAT_M: f32 = -0.9;

const CLIFF_RUGGEDNESS: [f32; 2] = [0.012, 0.07];
const TALLEST_CLIFF_M: f32 = 70.0;
/// Nor is a cliff higher than the smoothed land rises over this distance.
const CLIFF_RUN_M: f32 = 4000.0;
/// The land behind a cliff is raised up to this many times its height.
const CLIFF_FADES: f32 = 2.6;
const BEACH_WIDTH_M: f32 = 90.0;

/// What the world's cells say of the coast near a place.
#[derive(Clone, Copy)]
struct CoastCharacter {
    /// From the smoothed coastline; negative inland.
    offshore_m: f32,
    /// From the line of the bar or reef.
    beyond_bar_m: f32,
    /// The slope of the smoothed land.
    slope: f32,
    /// From 0 to 1: how well sand is supplied, and how well corals grow.
    sand: f32,
    coral: f32,
}

/// Smooth values on a lattice that is coarser than the samples, worked out only where they are read.
struct CoastLattice<'a> {
    canvas: &'a LandformCanvas<'a>,
    key: u32,
    shift: i32,
    first: IVec2,
    columns: i32,
    nodes: Vec<Option<Vec4>>,
}

impl<'a> CoastLattice<'a> {
    fn new(canvas: &'a LandformCanvas, key: u32) -> Self {
        let shift = (i32::from(canvas.scale.depth) - 2).clamp(0, 4);
        let first = canvas.frame.min >> shift;
        let size = (canvas.frame.max >> shift) - first + 2;
        let nodes = vec![None; size.element_product() as usize];
        Self { canvas, key, shift, first, columns: size.x, nodes }
    }

    #[inline(always)]
    fn node(&mut self, node: IVec2) -> Vec4 {
        let index = (node.y - self.first.y) * self.columns + node.x - self.first.x;
        *self.nodes[index as usize].get_or_insert_with(|| {
            let frame = &self.canvas.frame;
            let chart = (node << self.shift).as_dvec2() / f64::from(frame.face_intervals());
            survey(self.canvas.scale.planet, self.key, frame.face.direction(chart))
        })
    }

    /// Bilinear, in a form that gives the same bits from either side of a cube's edge.
    #[inline(always)]
    fn coast(&mut self, at: IVec2) -> CoastCharacter {
        let at = at + self.canvas.frame.min;
        let low = at >> self.shift;
        let share = (at - (low << self.shift)).as_vec2() / (1 << self.shift) as f32;
        let mut row = |dy: i32| {
            self.node(low + IVec2::new(0, dy)) * (1.0 - share.x)
                + self.node(low + IVec2::new(1, dy)) * share.x
        };
        let [offshore_m, beyond_bar_m, slope, sand] =
            (row(0) * (1.0 - share.y) + row(1) * share.y).to_array();
        CoastCharacter {
            offshore_m,
            beyond_bar_m,
            slope,
            sand: sand.max(0.0),
            coral: (-sand).max(0.0),
        }
    }
}

/// A [`CoastCharacter`]'s fields, with coral as negative sand. The distance is the smoothed height over its slope.
fn survey(planet: &Planet, key: u32, place: DVec3) -> Vec4 {
    let grid = &planet.grid;
    let (face, chart) = Face::locate(place);
    let (_, x, y) = grid.position(grid.cell_holding(face, chart));
    let per_radian = grid.radius_m() / (SMOOTHING_CELLS * grid.spacing_m());
    // Sums of weight, height and warmth, and the gradients of the first two.
    let mut sums = DVec3::ZERO;
    let mut weight_rise = DVec3::ZERO;
    let mut height_rise = DVec3::ZERO;
    for cell in (0..25).filter_map(|i| grid.wrapped_cell(face, x + i % 5 - 2, y + i / 5 - 2)) {
        let toward = (grid.direction(cell) - place) * per_radian;
        let near = (1.0 - toward.length_squared()).max(0.0);
        let height_m = f64::from(planet.terrain.elevation_m[cell]);
        let warmth_c = f64::from(planet.formative_normals().mean_temperature_c[cell]);
        sums += DVec3::new(1.0, height_m, warmth_c) * (near * near * near);
        weight_rise += toward * (6.0 * near * near);
        height_rise += toward * (6.0 * near * near * height_m);
    }
    let height_m = sums.y / sums.x;
    let warmth_c = (sums.z / sums.x) as f32;
    let rise_m = (height_rise - weight_rise * height_m).length() / sums.x;
    let offshore_m = -height_m / (rise_m + 1e-3) * SMOOTHING_CELLS * grid.spacing_m();
    let offshore_m = (offshore_m as f32).clamp(-2.0 * FARTHEST_M, 2.0 * FARTHEST_M);

    let place_m = place * grid.radius_m();
    let stretch = smooth_noise(key, place_m / STRETCHES_M);
    let bays = smooth_noise(key, place_m * (3.7 / STRETCHES_M));
    let coral = ramp(REEF_FROM_C - 1.5, REEF_FROM_C, warmth_c) * ramp(-0.3, -0.1, -stretch.x);
    let sand = ramp(-0.25, -0.05, stretch.x).min(1.0 - coral) * ramp(-14.0, -8.0, warmth_c);
    let bar_m = lerp(BAR_OFFSHORE_M[0], BAR_OFFSHORE_M[1], smoothstep(-0.8, 0.8, bays.x));
    let slope = (rise_m / (SMOOTHING_CELLS * grid.spacing_m())) as f32;
    Vec4::new(offshore_m, offshore_m - bar_m - REEF_OFFSHORE_M * coral, slope, sand - coral)
}

/// One sample by the sea.
struct ShoreSample {
    coast: CoastCharacter,
    place_m: DVec3,
    spacing_m: f32,
    ruggedness: f32,
    slope: f32,
    /// 0 on a floodplain or at its river's mouth, and 1 away from them.
    off_river: f32,
    key: u32,
}

pub(super) fn lay(canvas: &LandformCanvas, tile: &mut DetailTile) {
    let spacing_m = canvas.scale.spacing_m;
    let [bars_shown, shores_shown] =
        [BARS_SHOWN_M, SHORES_SHOWN_M].map(|[coarse_m, fine_m]| ramp(coarse_m, fine_m, spacing_m));
    if bars_shown == 0.0 {
        return;
    }
    let highest_m = if shores_shown > 0.0 { HIGHEST_M } else { BAR_HEIGHT_M };
    let key = canvas.scale.planet.recipe.seed_for("coasts").key();
    let mut survey = CoastLattice::new(canvas, key);
    let samples = tile.ground_m.iter_mut().zip(&mut tile.cover).enumerate();
    for (index, (ground_m, cover)) in
        samples.filter(|(_, (m, _))| (LOWEST_M..highest_m).contains(m))
    {
        let at = canvas.position(index);
        let coast = survey.coast(at);
        let clear = canvas.clear_of_lakes(at);
        if coast.offshore_m.abs() >= FARTHEST_M || clear == 0.0 {
            continue;
        }
        let shore = ShoreSample {
            coast,
            place_m: canvas.place_m(at),
            spacing_m,
            ruggedness: canvas.ruggedness.get(at),
            slope: canvas.slope.get(at).max(0.0),
            off_river: ramp(0.4, -2.0, canvas.plain.get(at)),
            key,
        };
        let before_m = *ground_m;
        let mut sand = 0.0;
        if shores_shown > 0.0 {
            let (worn_m, beach) = shore.cliff_or_beach(before_m);
            *ground_m = lerp(before_m, worn_m, shores_shown * clear);
            sand = shores_shown * beach;
        }
        for (built_m, bare) in [shore.bar(before_m), shore.reef(before_m)].into_iter().flatten() {
            if built_m > *ground_m {
                *ground_m = lerp(*ground_m, built_m, bars_shown * clear);
                sand = bars_shown * bare;
            }
        }
        cover_with(&mut cover.sand, sand);
        cover.watered = (f32::from(cover.watered) * (1.0 - sand)) as u8;
    }
}

impl ShoreSample {
    fn noise(&self, size_m: f64) -> glam::Vec3 {
        smooth_noise(self.key, self.place_m / size_m)
    }

    /// Noise that fades out where the samples are too far apart to hold it.
    fn detail(&self, size_m: f32) -> f32 {
        let shown = ramp(1.5, 3.0, size_m / self.spacing_m);
        if shown > 0.0 { shown * self.noise(size_m.into()).y } else { 0.0 }
    }

    /// The new height, which keeps the waterline where it is, and the share of sand.
    fn cliff_or_beach(&self, ground_m: f32) -> (f32, f32) {
        let exposed = smoothstep(-0.6 * FARTHEST_M, -0.25 * FARTHEST_M, self.coast.offshore_m)
            * ramp(FARTHEST_M, 0.7 * FARTHEST_M, self.coast.offshore_m);
        if exposed == 0.0 || ground_m < -8.0 {
            return (ground_m, 0.0);
        }
        let rugged = ramp(CLIFF_RUGGEDNESS[0], CLIFF_RUGGEDNESS[1], self.ruggedness);
        let coves = self.noise(COVES_M);
        let rocky = smoothstep(0.0, 0.35, 0.9 * rugged.sqrt() - 0.35 + 0.7 * coves.x);
        let cliff_m = (TALLEST_CLIFF_M * (0.3 + 0.7 * rugged)).min(CLIFF_RUN_M * self.coast.slope)
            * (0.75 + 0.25 * coves.y);
        let face_m = (self.slope * (0.4 * cliff_m).max(2.0 * self.spacing_m))
            .clamp(0.05, 0.3 * cliff_m + 0.1);
        let raised =
            smoothstep(0.0, face_m, ground_m) * ramp(CLIFF_FADES * cliff_m + 0.1, 0.0, ground_m);
        let worn_m = ground_m + cliff_m * raised * rocky * exposed * self.off_river;

        let slope = (self.slope + 0.001).min(self.ruggedness + 0.001);
        let berm_m = (BEACH_WIDTH_M * slope).min(3.0) * (1.0 + 0.5 * coves.z);
        let beach = ramp(berm_m, 0.6 * berm_m, ground_m) * ramp(-8.0, -berm_m, ground_m);
        (worn_m, beach * ramp(0.5, 0.1, rocky) * exposed * self.off_river)
    }

    /// The top of a bar or the floor of the lagoon behind it, and the share of bare sand.
    fn bar(&self, ground_m: f32) -> Option<(f32, f32)> {
        let supply = (self.coast.sand)
            .min(ramp(BAR_RUGGEDNESS[0], BAR_RUGGEDNESS[1], self.ruggedness))
            .min(ramp(BAR_DEPTHS_M[0], BAR_DEPTHS_M[1], ground_m))
            .min(ramp(FARTHEST_M, 0.8 * FARTHEST_M, self.coast.offshore_m.abs()));
        if supply == 0.0 || ground_m > BAR_HEIGHT_M {
            return None;
        }
        let along = self.noise(INLETS_M);
        // Tides keep inlets open, and so do rivers. Toward an inlet the end curls landward.
        let whole = ramp(0.03, 0.2, (along.x - 0.1).abs()).min(supply).min(self.off_river);
        let half_width_m = (BAR_HALF_WIDTH_M * (1.0 + 0.55 * along.y)).max(0.8 * self.spacing_m);
        let across = self.coast.beyond_bar_m / half_width_m + 1.3 * (1.0 - whole) * (1.0 - whole);
        // Waves keep the seaward side straight. Storms wash fans of sand over into the lagoon.
        let fans =
            0.55 * self.detail(1100.0) + 0.3 * self.detail(380.0) + 0.12 * self.detail(110.0);
        let out = if across > 0.0 { across } else { -across * (0.95 + 0.8 * fans).max(0.4) };
        let crest = 1.7 * whole - 0.7 - out * out / (0.6 + 0.4 * out);
        let dunes = ramp(0.2, 0.7, crest) * (0.35 * self.detail(90.0) + 0.2 * self.detail(35.0));
        let bar_m = BAR_HEIGHT_M * (crest + dunes);
        let lagoon_m = LAGOON_M + 1.5 * (fans + along.z) - 9.0 * across.max(0.0);
        let built_m = lerp(ground_m, bar_m.max(lagoon_m), ramp(0.0, 0.4, supply));
        let bare = ramp(0.1, 0.45, across + 0.4 * fans).max(ramp(0.9, 0.5, whole));
        Some((built_m, bare * ramp(-6.0, -1.0, bar_m)))
    }

    /// The top of a barrier reef or the floor of its lagoon, and the share of coral sand.
    fn reef(&self, ground_m: f32) -> Option<(f32, f32)> {
        let vigour = (self.coast.coral).min(ramp(LOWEST_M, 0.7 * LOWEST_M, ground_m)).min(ramp(
            FARTHEST_M,
            0.8 * FARTHEST_M,
            self.coast.offshore_m.abs(),
        ));
        if vigour == 0.0 || ground_m > REEF_FLAT_M {
            return None;
        }
        let heads = self.detail(900.0) + 0.55 * self.detail(330.0) + 0.3 * self.detail(100.0);
        let along = self.noise(0.45 * INLETS_M);
        // Corals shun fresh water.
        let whole = ramp(0.02, 0.14, along.x.abs()).min(self.off_river);
        let half_width_m = (REEF_HALF_WIDTH_M * (1.0 + 0.5 * along.y)).max(0.7 * self.spacing_m);
        let across = (self.coast.beyond_bar_m + 900.0 * along.z) / half_width_m + 0.45 * heads;
        let off_flat = (across.abs() + 2.0 * (1.0 - whole) - 1.0).max(0.0);
        let lagoon_m = lerp(6.0 * LAGOON_M, 2.0 * REEF_FLAT_M, smoothstep(0.5, 0.85, heads));
        let reef_m = if across > 0.0 {
            REEF_FLAT_M - 40.0 * off_flat
        } else {
            (REEF_FLAT_M - 14.0 * off_flat).max(lagoon_m)
        };
        let lagoon_m = lagoon_m - 40.0 * across.max(0.0);
        let built_m = lerp(ground_m, reef_m.max(lagoon_m), smoothstep(0.0, 1.0, vigour));
        Some((built_m, vigour * ramp(-14.0, -2.0, built_m)))
    }
}
