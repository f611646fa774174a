//! The lakes of land that ice has scoured: basins of every size along the streams, drawn out the way
//! that the ice flowed, and full of bays and islands.

use glam::{DVec3, Vec2};
use terrella_planet::base::hash::{hash1, smooth_noise, unit};
use terrella_planet::base::math::{lerp, ramp, smoothstep};
use terrella_planet::{Detail, Water};

use super::canvas::{
    LandformCanvas, LandformSample, LandformSite, clear_of_lakes, set_dry, set_pond,
};
use super::course::gradient;
use super::list::ScouredBasin;
use super::noise::{fractal, perlin};
use crate::refine::{LevelContext, PaddedTile};
use crate::rivers::{OUTLET_SILL_M, ReachStrips, RiverReach, Vertex, behead};
use crate::tile::DetailTile;

/// Basins are born while samples are between these distances apart, and show from the regional maps
/// down.
const BORN_AT_M: [f32; 2] = [60.0, 2600.0];
/// Half a basin's length when it is born, in samples: in rugged land, and at most on a plain.
const HALF_LENGTH: [f32; 2] = [2.8, 10.0];
const RELIEF_M: [f32; 2] = [400.0, 100.0];
/// Length over breadth, of a basin and of its bays and islands.
const STRETCH: f32 = 1.7;
const GRAIN: f32 = 2.6;
/// The lobes of its outline, for each half-length.
const LOBES: f32 = 2.1;
/// The chance of a basin for each reach of the best lake country, where samples are close and
/// where they are far apart.
const CHANCE: [f32; 2] = [0.006, 0.19];
/// Lake country comes and goes over this distance.
const DISTRICTS_M: f64 = 140_000.0;
const GRADIENTS: [f32; 2] = [0.035, 0.008];
const RUNOFF_M3S_PER_KM2: [f32; 2] = [0.0003, 0.003];
/// A greater river would have silted the basin up.
const GREATEST_M3S: f32 = 120.0;
/// Depth, and the height of ground that holds out as land: metres, and more for each metre of size.
const DEPTH_M: (f32, f32) = (6.0, 0.011);
const FIRM_M: (f32, f32) = (14.0, 0.03);
/// Ground under the level, which would drain the lake, holds out this many times as firmly.
const LOW_FIRMNESS: f32 = 7.0;
/// A basin's claim on the land around heeds only this share of that.
const CLAIM_FIRMNESS: f32 = 0.35;
/// It fades between these shares of the way to the outline, so that the next lake begins well beyond the shore.
const CLAIM_EDGE: [f32; 2] = [1.3, 1.05];
/// Neither depth nor firmness grows beyond this size, and nor do the bays.
const FULL_SIZE_M: f32 = 4500.0;
/// How far bays reach into the field whose zero is the shore, and each finer octave's share.
const BAYS: f32 = 0.8;
const BAYS_GAIN: f32 = 0.72;
/// The greatest bays, as a share of the size; and the field in the middle of level ground.
const BAYS_SHARE: f32 = 0.38;
const FLOODING: f32 = 0.55;
/// The land slopes down to the shore over this much of that field.
const SHORE: f32 = 0.6;
/// A basin that has made way for a river ends this share of the way to it, and is lost if it is then
/// shorter than so many samples each way.
const BEFORE_RIVER: f32 = 0.95;
const LEAST_HALF_LENGTH: f32 = 2.0;

impl AsRef<LandformSite> for ScouredBasin {
    fn as_ref(&self) -> &LandformSite {
        &self.site
    }
}

impl ScouredBasin {
    fn on(scale: &LevelContext, reach: &RiverReach, chance: f32) -> Option<Self> {
        let is_stream = reach.lake == 0 && (1e-9..GREATEST_M3S).contains(&reach.formative_m3s);
        if reach.country.glaciation == 0.0 || !is_stream || reach.from.floor_m < 4.0 {
            return None;
        }
        let centre = reach.from.place.direction;
        let hash = hash1(reach.from.key, scale.key);
        let [dry, wet] = RUNOFF_M3S_PER_KM2;
        let favour = reach.country.glaciation
            * ramp(dry, wet, reach.country.formative_m3s_per_km2)
            * ramp(GRADIENTS[0], GRADIENTS[1], gradient(scale, reach));
        if unit(hash) >= chance * favour {
            return None;
        }
        let district = smooth_noise(7, centre * (scale.planet.grid.radius_m() / DISTRICTS_M));
        // Ice flowed from the poles, more or less.
        let along = DVec3::Z + 0.35 * district.y as f64 * DVec3::Z.cross(centre);
        let open = ramp(RELIEF_M[0], RELIEF_M[1], reach.country.relief_m);
        let samples =
            lerp(HALF_LENGTH[0], HALF_LENGTH[1], unit(hash1(hash, 1)) * (0.25 + 0.75 * open));
        let site = LandformSite::new(centre, along, samples * scale.spacing_m);
        let level_m = 0.5 * (reach.from.floor_m + reach.to.floor_m.max(reach.base_level_m));
        (unit(hash) < chance * favour * ramp(-0.55, 0.15, district.x)).then_some(Self {
            site,
            level_m,
            outlet_m3s: reach.formative_m3s,
            hash,
        })
    }

    /// The share of the way from its middle to its edge.
    #[inline(always)]
    fn edge_share(&self, flat_m: Vec2) -> f32 {
        (flat_m * Vec2::new(1.0, STRETCH)).length() / self.site.reach_m
    }

    /// The world's rivers keep their courses, so it shrinks until none has to climb into it or out of it.
    fn making_way<'a>(
        mut self,
        scale: &LevelContext,
        rivers: impl Iterator<Item = &'a RiverReach>,
    ) -> Option<Self> {
        let radius_m = scale.planet.grid.radius_m();
        let firm_m = self.firm_m();
        let mut share = 1.0f32;
        for river in rivers {
            let [from, to] = [&river.from, &river.to].map(|end| end.place.direction);
            if [from, to].iter().all(|&end| self.site.flat_within_m(end, radius_m).is_none()) {
                continue;
            }
            let [from, to] = [from, to].map(|end| self.edge_share(self.site.flat_m(end, radius_m)));
            let above_m = river.surface_m(&river.to) - self.level_m;
            let climbs_out =
                to > from && (OUTLET_SILL_M..(FLOODING + BAYS) * firm_m).contains(&above_m);
            let climbs_in =
                to < from && river.surface_m(&river.from) < self.level_m - OUTLET_SILL_M;
            if climbs_out || climbs_in && river.formative_m3s > GREATEST_M3S {
                share = share.min(BEFORE_RIVER * from.min(to));
            }
        }
        self.site.reach_m *= share;
        (self.site.reach_m >= LEAST_HALF_LENGTH * scale.spacing_m).then_some(self)
    }

    #[inline(always)]
    fn firm_m(&self) -> f32 {
        FIRM_M.0 + FIRM_M.1 * self.site.reach_m.min(FULL_SIZE_M)
    }

    /// A field that is positive under water, or `None` beyond its shores. `free` is the share of the
    /// place that earlier basins have left, of which this one claims its own.
    #[inline(always)]
    fn wetness(
        &self,
        flat_m: Vec2,
        land: UndugGround,
        spacing_m: f32,
        free: &mut f32,
    ) -> Option<f32> {
        let out = self.edge_share(flat_m);
        if out >= 1.0 || *free == 0.0 {
            return None;
        }
        // Lobes, so that a basin on level ground is no oval.
        let lobes = perlin(!self.hash, flat_m * (LOBES / self.site.reach_m));
        let spared = ramp(1.0, 0.9, out) * ramp(0.0, 3.0, land.height_m) * land.clear_of_lakes;
        let out = out * (1.2 + 0.7 * lobes).max(1.0);
        let [room, claimed] =
            [[1.0, 0.7], CLAIM_EDGE].map(|[edge, whole]| ramp(edge, whole, out) * spared * *free);
        let above = (land.height_m - self.level_m) / self.firm_m();
        let level = FLOODING - 0.5 * out * out;
        let firm = above.max(-LOW_FIRMNESS * above);
        // The claim falls more gently on slopes, and keeps other lakes off.
        let [wet, claim] = [level - firm, level - CLAIM_FIRMNESS * firm];
        if claim + 1.2 * BAYS <= -SHORE || claimed == 0.0 {
            return None;
        }
        let bays_m = BAYS_SHARE * self.site.reach_m.min(FULL_SIZE_M);
        let at = flat_m * Vec2::new(1.0 / GRAIN, 1.0) / bays_m;
        let bays = BAYS * fractal(self.hash, at, 0.6 * spacing_m / bays_m, BAYS_GAIN).min(1.2);
        let wet = lerp(-SHORE, wet + bays, room);
        let claim = lerp(-SHORE, claim + bays, claimed);
        *free = free.min(ramp(-0.4 * SHORE, -SHORE, claim));
        (wet > -SHORE).then_some(wet)
    }
}

/// A place before any basin is dug there.
#[derive(Clone, Copy)]
struct UndugGround {
    height_m: f32,
    clear_of_lakes: f32,
}

fn are_shown(scale: &LevelContext) -> bool {
    scale.planet.grid.level() + scale.depth >= scale.planet.level_of(Detail::Regional)
}

pub(super) fn born(scale: &LevelContext, reaches: &[RiverReach]) -> Vec<ScouredBasin> {
    if !(BORN_AT_M[0]..BORN_AT_M[1]).contains(&scale.spacing_m) {
        return Vec::new();
    }
    let chance = lerp(CHANCE[0], CHANCE[1], ramp(0.0, BORN_AT_M[1], scale.spacing_m));
    let older = reaches.iter().filter(|reach| reach.is_older_than(scale.spacing_m));
    let basins: Vec<ScouredBasin> =
        older.filter_map(|reach| ScouredBasin::on(scale, reach, chance)).collect();
    if basins.is_empty() {
        return basins;
    }
    let is_river = |reach: &RiverReach| reach.trunk_m.is_none() && reach.lake == 0;
    let rivers = ReachStrips::new(reaches, scale.planet.grid.radius_m(), is_river);
    let made_way = |basin: ScouredBasin| {
        let near = rivers.near(basin.site.centre, basin.site.reach_m);
        basin.making_way(scale, near.map(|index| &reaches[index]))
    };
    basins.into_iter().filter_map(made_way).collect()
}

/// A lake keeps the water of every tributary that reaches it, and lets it out by its one outlet.
pub(super) fn capture_streams(
    scale: &LevelContext,
    basins: &[ScouredBasin],
    parent: &PaddedTile,
    reaches: &mut [RiverReach],
) {
    if basins.is_empty() || !are_shown(scale) {
        return;
    }
    let grid = &scale.planet.grid;
    // With the finest bays, so that every level decides alike.
    let finest_m = grid.level_spacing_m(scale.planet.finest_level()) as f32;
    let lake_over = |Vertex { place, floor_m, .. }: &Vertex| {
        let mut free = 1.0;
        basins.iter().find(|basin| {
            let wetness =
                basin.site.flat_within_m(place.direction, grid.radius_m()).and_then(|at| {
                    let sheet = parent.sheet(place.face)?;
                    // The parent has yet to draw the regional lakes.
                    let cell = grid.cell_holding(place.face, place.chart);
                    (scale.has_all_lakes || scale.planet.hydrology.lakes.id[cell] == 0)
                        .then_some(())?;
                    let room =
                        sheet.lake_room.sample(sheet.patch.min, sheet.patch.lattice(place.chart));
                    let land =
                        UndugGround { height_m: *floor_m, clear_of_lakes: clear_of_lakes(room) };
                    basin.wetness(at, land, finest_m, &mut free)
                });
            wetness.is_some_and(|wet| wet > 0.0)
        })
    };
    let leaves_by_no_outlet = |reach: &RiverReach| {
        let Some(lake) = reach.trunk_m.and_then(|_| lake_over(&reach.from)) else { return false };
        let is_outlet = reach.formative_m3s >= lake.outlet_m3s
            && reach.to.floor_m <= lake.level_m + OUTLET_SILL_M;
        !is_outlet && lake_over(&reach.to).is_none_or(|next| next.hash != lake.hash)
    };
    behead(reaches, scale.least_drawn_m3s(), |_, reach| leaves_by_no_outlet(reach));
}

/// Each basin takes what room the ones before it have left, so that only necks of land part them.
pub(super) fn lay(canvas: &LandformCanvas, basins: &[ScouredBasin], tile: &mut DetailTile) {
    if basins.is_empty() || !are_shown(canvas.scale) {
        return;
    }
    let mut free = vec![1.0f32; tile.ground_m.len()];
    for basin in basins {
        let deepest_m = DEPTH_M.0 + DEPTH_M.1 * basin.site.reach_m.min(FULL_SIZE_M);
        canvas.each(&basin.site, |LandformSample { index, at, flat_m }| {
            let by_river = tile.water[index] == Water::River;
            let depth_m = tile.depth_m[index];
            if depth_m > 0.0 && !by_river {
                return;
            }
            let channel_m = depth_m.max(0.0);
            let height_m = tile.ground_m[index] + channel_m;
            let land = UndugGround { height_m, clear_of_lakes: canvas.clear_of_lakes(at) };
            let Some(wet) = basin.wetness(flat_m, land, canvas.scale.spacing_m, &mut free[index])
            else {
                return;
            };
            let dug_m = deepest_m * wet.min(1.0) * (0.5 + 0.5 * wet.clamp(0.0, 1.0));
            let ground_m = lerp(height_m, basin.level_m - dug_m, smoothstep(-SHORE, 0.0, wet));
            let is_rivers_shore = by_river && wet <= 0.0 && depth_m > basin.level_m - ground_m;
            if wet > -0.8 * SHORE && (wet > 0.0) == (ground_m < basin.level_m) && !is_rivers_shore {
                set_pond(tile, index, ground_m, basin.level_m, Water::GlacialLake)
            } else {
                // A channel follows the land down to the water.
                set_dry(tile, index, ground_m);
                tile.ground_m[index] -= channel_m;
            }
        });
    }
}
