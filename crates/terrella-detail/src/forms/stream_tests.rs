//! The streams that a tile draws, against the forms that are laid on it.

use std::collections::HashSet;

use glam::{DVec3, Vec2};
use terrella_planet::sphere::TileId;
use terrella_planet::world::samples::{make, mild_world, small_recipe};
use terrella_planet::{Detail, Progress, Recipe, Water, updated};

use super::canvas::LandformSite;
use super::obstacles::{Obstacle, turn_streams};
use super::test_ground::built_planet;
use super::test_support::{assert_seamless, grounds_at_ends, summits, tiles};
use super::volcanoes::Volcano;
use crate::drawn::BaseTiles;
use crate::level_context::LevelContext;
use crate::rivers::RiverReach;
use crate::{Ground, RiverEnd, Sampler, TileMaker, river_lines};

/// A sample beside a channel may stand on its bank.
const HIGHEST_SILL_M: f32 = 5.0;

#[test]
fn streams_do_not_climb_out_of_a_scoured_lake() {
    let planet = built_planet();
    let maker = TileMaker::new(planet);
    let is_scoured = |cell: usize| {
        planet.terrain.elevation_m[cell] > 50.0
            && planet.terrain.roughness[cell] < 0.25
            && (-8.0..1.5).contains(&planet.climate.mean_temperature_c[cell])
    };
    let (mut wet, mut climbing) = (0, 0);
    for id in tiles(planet, 300.0, is_scoured) {
        let sampler = Sampler::new(planet, id.level);
        let streams = maker.streams(id);
        let [from, to] = grounds_at_ends(&sampler, &streams);
        for ((reach, from), to) in streams.iter().zip(from).zip(to) {
            if from.water == Water::GlacialLake && reach.lake == 0 {
                wet += 1;
                let climbs = to.surface_m > from.surface_m + HIGHEST_SILL_M;
                climbing += usize::from(climbs && !to.water.is_lake());
            }
        }
    }
    // A world river keeps its course, and may cross a headland between two bays.
    assert!(wet > 200 && climbing * 50 < wet, "{climbing} of {wet}");
}

#[test]
fn no_stream_climbs_over_a_craters_rim() {
    let planet = &make(updated!(Recipe { craters: 16_000, ..small_recipe() }));
    let maker = TileMaker::new(planet);
    let (mut points, mut lifted) = (0, 0);
    for spacing_m in [300.0, 40.0] {
        for id in tiles(planet, spacing_m, |cell| planet.terrain.elevation_m[cell] > 100.0) {
            let window = maker.window(id);
            let sampler = Sampler::new(planet, id.level);
            let streams = maker.streams(id);
            let [from, to] = grounds_at_ends(&sampler, &streams);
            for ((reach, from), to) in streams.iter().zip(from).zip(to) {
                let [before_m, after_m] =
                    [&reach.from, &reach.to].map(|end| window.ground_m(&end.place).unwrap());
                let climb_m = to.surface_m - from.surface_m - (after_m - before_m).max(0.0);
                points += 1;
                lifted += usize::from(climb_m > 0.05 * spacing_m as f32);
            }
        }
    }
    assert!(points > 2000 && lifted == 0, "{lifted} of {points}");
}

struct RoundHill(LandformSite);

impl AsRef<LandformSite> for RoundHill {
    fn as_ref(&self) -> &LandformSite {
        &self.0
    }
}

impl Obstacle for RoundHill {
    fn foot_m(&self, _: Vec2) -> f32 {
        self.0.reach_m
    }
}

fn dead_ends(reaches: &[RiverReach]) -> usize {
    let starts: HashSet<_> = reaches.iter().map(|reach| reach.from.identity()).collect();
    let ends: HashSet<_> = reaches.iter().map(|reach| reach.to.identity()).collect();
    ends.difference(&starts).count()
}

#[test]
fn streams_go_round_an_obstacle_and_stay_joined() {
    let planet = mild_world();
    let radius_m = planet.grid.radius_m();
    let id = tiles(planet, 300.0, |cell| planet.terrain.elevation_m[cell] > 500.0)[0];
    let mut streams = TileMaker::new(planet).streams(id);
    streams.retain(|reach| reach.lake == 0 && reach.to.floor_m > reach.base_level_m);
    let foot_m = planet.grid.level_spacing_m(id.level) as f32;
    for on in streams.iter().step_by(streams.len() / 8) {
        let hill = [RoundHill(LandformSite::new(on.middle().direction, DVec3::Z, foot_m))];
        let mut reaches = streams.clone();
        reaches.retain(|at| at.from.place.direction.distance(hill[0].0.centre) * radius_m < 3000.0);
        let before = dead_ends(&reaches);
        for level in id.level + 1..id.level + 5 {
            let scale = LevelContext::new(planet, level);
            for reach in std::mem::take(&mut reaches) {
                reach.split_into(&mut reaches, 3.4 * scale.spacing_radians, radius_m);
            }
            turn_streams(&scale, &hill, &mut reaches);
        }
        assert_eq!(dead_ends(&reaches), before);
        let out = |reach: &RiverReach| {
            hill[0].0.flat_m(reach.from.place.direction, radius_m).length() / foot_m
        };
        let nearest = reaches.iter().map(out).fold(f32::MAX, f32::min);
        assert!((1.0..1.3).contains(&nearest), "{nearest}");
        assert!(reaches.iter().all(|reach| reach.discharge_m3s > 0.0));
    }
}

#[test]
fn streams_round_a_volcano_run_on_its_ground_and_never_up_its_side() {
    let planet = built_planet();
    let (scale, summits) = summits(planet);
    let volcanoes: Vec<Volcano> =
        summits.iter().filter_map(|top| Volcano::on(&scale, top)).collect();
    let level = planet.level_of(Detail::SpacingM(150.0));
    let maker = TileMaker::new(planet);
    let sampler = Sampler::new(planet, level);
    let (mut points, mut astray) = (0, 0);
    for Volcano { site, .. } in volcanoes.iter().step_by(volcanoes.len() / 6 + 1) {
        let id = TileId::locate(site.centre, level).0;
        assert_seamless(planet, id);
        let mut streams = maker.streams(id);
        streams.retain(|reach| {
            site.flat_within_m(reach.from.place.direction, planet.grid.radius_m()).is_some()
        });
        let [from, to] = grounds_at_ends(&sampler, &streams);
        for ((reach, from), to) in streams.iter().zip(from).zip(to) {
            if from.cover.glacier == 0 && to.cover.glacier == 0 {
                let off_m = (from.surface_m - reach.surface_m(&reach.from)).abs();
                points += 1;
                astray += usize::from(off_m.max(to.surface_m - from.surface_m) > 50.0);
            }
        }
    }
    assert!(points > 500 && astray * 50 < points, "{astray} of {points}");
}

#[test]
fn tiles_agree_where_streams_are_turned_by_craters() {
    let planet = &make(updated!(Recipe { craters: 16_000, wetness: 0.5, ..small_recipe() }));
    for spacing_m in [2400.0, 600.0, 150.0, 20.0] {
        for id in tiles(planet, spacing_m, |cell| planet.terrain.elevation_m[cell] > 100.0) {
            assert_seamless(planet, id);
        }
    }
}

#[test]
fn a_steep_river_lies_at_its_stated_height_on_a_broad_floor() {
    let planet = built_planet();
    let water = &planet.hydrology;
    let is_steep = |cell: usize| {
        let fall_m = |next: usize| water.river_height_m[cell] - water.river_height_m[next];
        water.network.land_receiver(cell).is_some_and(|next| fall_m(next) > 400.0)
            && water.discharge_m3s[cell] > 5.0
    };
    let maker = TileMaker::new(planet);
    let mut floating_m = Vec::new();
    for id in tiles(planet, 75.0, is_steep) {
        let window = maker.window(id);
        let rivers =
            maker.streams(id).into_iter().filter(|at| at.trunk_m.is_none() && at.lake == 0);
        floating_m
            .extend(rivers.map(|at| at.from.floor_m - window.ground_m(&at.from.place).unwrap()));
    }
    let floating = floating_m.iter().filter(|&&m| m > 10.0).count();
    assert!(
        floating_m.len() > 200 && floating * 20 < floating_m.len(),
        "{floating} of {}",
        floating_m.len()
    );
}

#[test]
fn streams_end_at_lakes_and_ice_and_leave_a_lake_only_downhill() {
    let planet = built_planet();
    let level = planet.level_of(Detail::SpacingM(300.0));
    let is_cold = |&cell: &usize| {
        planet.terrain.elevation_m[cell] > 50.0
            && (-9.0..1.5).contains(&planet.climate.mean_temperature_c[cell])
    };
    let cells: Vec<usize> = (0..planet.grid.cell_count()).filter(is_cold).collect();
    let sampler = Sampler::new(planet, level);
    let is_covered = |ground: &Ground| {
        ground.water.is_lake() || ground.cover.glacier >= 128 && ground.water == Water::Dry
    };
    let (mut inlets, mut outlets) = (0, 0);
    for &cell in cells.iter().step_by(cells.len() / 10 + 1) {
        let id = TileId::locate(planet.grid.direction(cell), level).0;
        for line in river_lines(planet, &[id], &Progress::default()).unwrap() {
            let mut points = line.points.clone();
            points.retain(|&(place, _)| TileId::locate(place, level).0 == id);
            let grounds = sampler.grounds(&points.iter().map(|point| point.0).collect::<Vec<_>>());
            for (pair, points) in grounds.windows(2).zip(points.windows(2)) {
                assert!(!pair.iter().all(is_covered), "{id:?} {pair:?}");
                if pair[0].water.is_lake() {
                    assert!(points[1].1 <= pair[0].surface_m + 1e-3, "{id:?} {points:?}");
                    outlets += 1;
                }
            }
            inlets += usize::from(line.ends == RiverEnd::Lake);
        }
    }
    assert!(inlets > 20 && outlets > 5, "{inlets} {outlets}");
}
