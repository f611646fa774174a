//! Volcanoes: steep cones with a crater, and broad shields with a caldera where they rise from the
//! ocean's floor. Both have radial gullies, and cinder cones on their flanks.

use glam::{DVec3, Vec2};
use terrella_planet::base::hash::{hash1, signed, unit};
use terrella_planet::base::math::{lerp, ramp, smoothstep};

use super::canvas::{LandformCanvas, LandformSite};
use super::noise::{fractal, perlin};
use super::summits;
use super::summits::ConeSummit;
use crate::level_context::LevelContext;
use crate::tile::DetailTile;

const LOWEST_SUMMIT_M: f32 = 250.0;
/// The share of the summits within a range that are volcanoes, where the ranges were made by plates.
/// On an imported map none is, since nothing tells them from other peaks.
const SHARE_IN_RANGES: f32 = 0.35;
pub(super) const LEAST_RADIUS_M: f32 = 2500.0;
/// A summit with sea this deep around it is a shield.
const OCEAN_FLOOR_M: f32 = -2200.0;
/// A volcano stops short of a river this great.
const GREAT_RIVER_M3S: f32 = 80.0;
/// Shares of the radius: within the first the old land is all buried, and within the second its
/// streams are. Beyond that lies an apron, which is part of the land and is cut by its streams.
const BURIED: f32 = 0.4;
pub(super) const STREAMLESS: f32 = 0.7;
/// The bumps of noise around a unit circle for the greatest gullies, and how many finer sets follow.
const GULLY_FREQUENCY: f32 = 2.6;
const GULLY_OCTAVES: u32 = 6;
/// How often gullies bend, and how far, both for the distance between them.
const GULLY_BENDS: f32 = 1.5;
const GULLY_SWAY: f32 = 0.3;
const CINDER_CONES: u32 = 14;

/// All but `radius_m` are shares: of the radius, or as noted.
struct VolcanoShape {
    radius_m: [f32; 2],
    rise: f32,
    crater: [f32; 2],
    /// Of the crater's radius: its depth, and its flat floor.
    crater_depth: f32,
    crater_floor: f32,
    /// Of the distance between gullies.
    gully_depth: f32,
    /// The share of the slope left at a share of the radius from the rim.
    profile: fn(f32) -> f32,
}

const CONE: VolcanoShape = VolcanoShape {
    radius_m: [10_000.0, 17_000.0],
    rise: 0.125,
    crater: [0.025, 0.07],
    crater_depth: 0.55,
    crater_floor: 0.25,
    gully_depth: 0.2,
    profile: |out| (1.0 - out) * (1.0 - out) / (1.0 + 2.4 * out),
};
const SHIELD: VolcanoShape = VolcanoShape {
    radius_m: [24_000.0, 34_000.0],
    rise: 0.035,
    crater: [0.06, 0.12],
    crater_depth: 0.11,
    crater_floor: 0.82,
    gully_depth: 0.03,
    profile: |out| (1.0 - out) * (1.0 - out) * (1.0 + 1.2 * out),
};

pub(super) struct Volcano {
    pub site: LandformSite,
    kind: &'static VolcanoShape,
    /// The world's own summit, and the slope of its sides.
    base_m: f32,
    slope: f32,
    pub crater_m: f32,
    hash: u32,
}

impl Volcano {
    pub fn on(scale: &LevelContext, summit: &ConeSummit) -> Option<Self> {
        let kind = if summit.surroundings_m < OCEAN_FLOOR_M { &SHIELD } else { &CONE };
        let draw =
            |[least, most]: [f32; 2], purpose| lerp(least, most, unit(hash1(summit.hash, purpose)));
        let is_in_range = !summit.stands_alone && summit.surroundings_m > 0.0;
        if is_in_range
            && (scale.planet.recipe.heightmap.is_some() || draw([0.0, 1.0], 2) > SHARE_IN_RANGES)
        {
            return None;
        }
        let to_coast_m = summit.height_m / summit.slope;
        let radius_m = draw(kind.radius_m, 0).min(summit.room_m).min(to_coast_m);
        let radius_m = radius_m.min(clearance_m(scale, summit));
        (summit.height_m > LOWEST_SUMMIT_M && radius_m > LEAST_RADIUS_M).then(|| Self {
            site: LandformSite::new(summit.centre, DVec3::Z, radius_m),
            kind,
            base_m: summit.height_m,
            slope: summit.slope,
            crater_m: radius_m * draw(kind.crater, 1),
            hash: summit.hash,
        })
    }

    /// Its height so far from the middle, without crater or gullies.
    #[inline(always)]
    pub fn flank_m(&self, distance_m: f32) -> f32 {
        let radius_m = self.site.reach_m;
        let out = ramp(self.crater_m, radius_m, distance_m);
        self.base_m - self.slope * distance_m + self.kind.rise * radius_m * (self.kind.profile)(out)
    }

    /// Its surface, and how far up it is from the gullies' beds (-1) to the ribs between them (1).
    #[inline(always)]
    fn surface(&self, flat_m: Vec2, spacing_m: f32) -> (f32, f32) {
        let kind = self.kind;
        let radius_m = self.site.reach_m;
        let way = flat_m.normalize_or(Vec2::X);
        let rim_m = self.crater_m * (1.0 + 0.14 * perlin(self.hash, way * 1.3));
        let distance_m = flat_m.length() * (1.0 + 0.07 * perlin(!self.hash, way * 0.9));
        let out = ramp(self.crater_m, radius_m, distance_m.max(rim_m));
        let mut height_m = self.flank_m(distance_m.max(rim_m));
        let pit = ramp(1.0, kind.crater_floor, distance_m / rim_m);
        let shown = ramp(0.5, 1.5, self.crater_m / spacing_m);
        height_m -= shown * kind.crater_depth * self.crater_m * pit * (2.0 - pit);

        let (cut, exposure) = self.gullies(flat_m, spacing_m);
        let lumps_m = 0.05 * radius_m;
        height_m +=
            0.022 * lumps_m * fractal(self.hash, flat_m / lumps_m, spacing_m / lumps_m, 0.58);
        (height_m - cut * kind.gully_depth * (1.0 - pit * pit) * (1.0 - 0.75 * out), exposure)
    }

    /// Gullies lie where noise around the summit is zero. They grow apart downhill, and finer ones
    /// start between them. Returns the cut for a depth of 1, and the exposure.
    #[inline(always)]
    fn gullies(&self, flat_m: Vec2, spacing_m: f32) -> (f32, f32) {
        let distance_m = flat_m.length();
        let radius_m = self.site.reach_m;
        let mut cut_m = 0.0;
        let mut exposure = 0.3;
        let mut frequency = GULLY_FREQUENCY;
        // Each set bends as the greater ones do, and more.
        let mut way = flat_m.normalize_or(Vec2::X);
        for octave in 0..GULLY_OCTAVES {
            let apart_m = distance_m / frequency;
            let shown = ramp(1.5, 3.5, apart_m / spacing_m) * ramp(20.0, 60.0, apart_m);
            if shown == 0.0 {
                break;
            }
            let key = hash1(self.hash, octave);
            // Bends shorten toward the summit, as the gullies close in.
            let at = flat_m * (GULLY_BENDS * frequency / (distance_m * radius_m).sqrt());
            way += way.perp() * (GULLY_SWAY / frequency * perlin(!key, at));
            let ring = frequency + (0.8 * frequency + 2.0) * (distance_m / radius_m).sqrt();
            let depth = 1.0 - (2.0 * perlin(key, way * (0.7 * ring)).abs()).min(1.0);
            // Young lava has filled them in places.
            let open = shown * ramp(-0.5, 0.35, perlin(key ^ 1, 0.45 * at));
            cut_m += open * apart_m.min(0.09 * radius_m) * depth * (0.4 + 0.6 * depth);
            exposure += 0.5 * open * (0.4 - depth);
            frequency *= 2.1;
        }
        (cut_m, exposure)
    }

    /// How far out its edge is, which tongues of lava make ragged.
    #[inline(always)]
    pub fn edge_m(&self, flat_m: Vec2) -> f32 {
        let way = flat_m.normalize_or(Vec2::X);
        let tongues = perlin(self.hash, way * 1.1 + 9.0) + 0.6 * perlin(self.hash, way * 3.7);
        self.site.reach_m / (1.12 + 0.2 * tongues).max(1.0)
    }

    /// The share of the way to its edge at which a place lies.
    #[inline(always)]
    pub fn out(&self, flat_m: Vec2) -> f32 {
        flat_m.length() / self.edge_m(flat_m)
    }

    fn cinder_cone(&self, index: u32, radius_m: f64) -> LandformSite {
        let hash = hash1(self.hash, 100 + index);
        // They crowd along a rift through the summit.
        let rift = Vec2::new(signed(self.hash), signed(self.hash << 16)).normalize_or(Vec2::X);
        let way =
            rift.rotate(Vec2::new(signed(hash), 0.3 * signed(hash << 8)).normalize_or(Vec2::X));
        let at_m = way * self.site.reach_m * lerp(0.22, 0.5, unit(hash << 16));
        let size_m = lerp(220.0, 620.0, unit(hash1(hash, 1))).min(0.05 * self.site.reach_m);
        LandformSite::new(self.site.place(at_m, radius_m), DVec3::Z, size_m)
    }
}

/// The distance to the nearest large lake or great river.
fn clearance_m(scale: &LevelContext, summit: &ConeSummit) -> f32 {
    let grid = &scale.planet.grid;
    let water = &scale.planet.hydrology;
    let around = grid.neighbours(summit.cell).flat_map(|cell| grid.neighbours(cell));
    let is_large_lake = |cell: usize| water.lakes.at(cell).is_some_and(|lake| !lake.is_regional());
    let kept = around
        .filter(|&cell| is_large_lake(cell) || scale.planet.formative_m3s(cell) > GREAT_RIVER_M3S);
    let away_m =
        |cell: usize| water.junctions.place(cell).distance(summit.centre) * grid.radius_m();
    kept.map(|cell| (away_m(cell) - 0.4 * grid.spacing_m()) as f32).fold(f32::MAX, f32::min)
}

pub(crate) fn is_volcano(scale: &LevelContext, cell: usize) -> bool {
    summits::at(scale, cell).is_some_and(|summit| Volcano::on(scale, &summit).is_some())
}

pub(super) fn lay(canvas: &LandformCanvas, summits: &[ConeSummit], tile: &mut DetailTile) {
    let spacing_m = canvas.scale.spacing_m;
    for volcano in summits.iter().filter_map(|summit| Volcano::on(canvas.scale, summit)) {
        canvas.each(&volcano.site, |spot| {
            let ground_m = &mut tile.ground_m[spot.index];
            let cover = &mut tile.cover[spot.index];
            let out = volcano.out(spot.flat_m);
            // It leaves the coast where it is.
            let share = smoothstep(STREAMLESS, BURIED, out)
                * ramp(0.0, 60.0, *ground_m).max(ramp(BURIED, 0.5 * BURIED, out))
                * canvas.clear_of_lakes(spot.at);
            let (surface_m, exposure) = volcano.surface(spot.flat_m, spacing_m);
            *ground_m = lerp(*ground_m, surface_m.max(1.0), share);
            cover.exposure = lerp(cover.exposure.into(), 128.0 + 100.0 * exposure, share) as u8;
            cover.watered = (f32::from(cover.watered) * (1.0 - share)) as u8;
        });
        for cone in (0..CINDER_CONES).map(|index| volcano.cinder_cone(index, canvas.radius_m())) {
            let height_m = 0.36 * cone.reach_m * ramp(1.0, 2.5, cone.reach_m / spacing_m);
            canvas.each(&cone, |spot| {
                let out = spot.flat_m.length() / cone.reach_m;
                let flank = (1.0 - out) * (1.2 - 0.7 * out);
                let crater = 0.45 + 2.7 * out * out;
                let ground_m = &mut tile.ground_m[spot.index];
                *ground_m += height_m * flank.min(crater) * ramp(0.0, 30.0, *ground_m);
            });
        }
    }
}
