//! Where rivers meet the sea.

use glam::{DVec3, IVec2};
use terrella_planet::sphere::TileId;
use terrella_planet::{Detail, Progress, Water};

use super::canvas::LandformSite;
use super::test_ground::built_planet;
use super::test_support::{ring, tiles};
use crate::{DetailTile, RiverEnd, Sampler, TileMaker, river_lines};

/// The samples of water, rivers included, that join a sample; `None` if they run off the tile.
fn body_of_water(tile: &DetailTile, start: IVec2) -> Option<usize> {
    let mut seen = vec![false; tile.water.len()];
    let mut rim = vec![start];
    let mut count = 0;
    while let Some(at) = rim.pop() {
        if at.min_element() < 0 || at.max_element() > tile.id.intervals() as i32 {
            return None;
        }
        let i = tile.index(at.x, at.y);
        let is_wet = tile.depth_m[i] > 0.0 || tile.river[i].distance < 0.75;
        if is_wet && !std::mem::replace(&mut seen[i], true) {
            count += usize::from(tile.depth_m[i] > 0.0 && tile.water[i] == Water::Sea);
            rim.extend((0..9).map(|step| at + IVec2::new(step % 3 - 1, step / 3 - 1)));
        }
    }
    Some(count)
}

#[test]
fn rivers_that_end_in_the_sea_reach_open_water() {
    let planet = built_planet();
    let level = planet.level_of(Detail::Regional);
    let sounds = planet.sounds();
    let tile_of = |&cell: &usize| TileId::locate(planet.grid.direction(cell), level).0;
    let maker = TileMaker::new(planet);
    let mut mouths = 0;
    for id in sounds.keys().step_by(sounds.len() / 12).map(tile_of) {
        let tile = maker.tile(id);
        let lines = river_lines(planet, &[id], &Progress::default()).unwrap();
        for line in
            lines.iter().filter(|line| line.ends == RiverEnd::Sea && line.discharge_m3s > 5.0)
        {
            let at =
                TileId::locate(line.points[line.points.len() - 1].0, level).1.round().as_ivec2();
            assert!(
                tile.depth_m[tile.index(at.x, at.y)] > 0.0 || line.basin_km2 < 300.0,
                "{id:?} {at}"
            );
            assert!(body_of_water(&tile, at).is_none_or(|samples| samples > 300), "{id:?} {at}");
            mouths += 1;
        }
    }
    assert!(mouths > 40, "{mouths}");
}

#[test]
fn a_delta_is_joined_to_its_river_by_land_and_its_arms_reach_the_sea() {
    let planet = built_planet();
    let water = &built_planet().hydrology;
    let sampler = Sampler::new(planet, planet.level_of(Detail::Simple));
    let mut deltas = 0;
    for cell in (0..planet.grid.cell_count()).filter(|&cell| water.discharge_m3s[cell] > 500.0) {
        let arms = crate::rivers::world_reaches(planet, &[cell], true);
        if !arms.iter().any(|arm| arm.in_delta) {
            continue;
        }
        deltas += 1;
        let is_main = |&donor: &usize| water.discharge_m3s[donor] > 0.5 * water.discharge_m3s[cell];
        for upstream in water.network.donors(cell).filter(is_main) {
            let ground = sampler.ground(water.junctions.place(upstream));
            assert_ne!(
                ground.water,
                Water::Sea,
                "{ground:?} for a river at {} m",
                water.river_height_m[upstream]
            );
        }
        let ends: Vec<DVec3> =
            arms.iter().filter(|arm| !arm.in_delta).map(|arm| arm.to.place.direction).collect();
        assert!(ends.len() >= 3 && ends.iter().all(|&end| sampler.ground(end).water == Water::Sea));
    }
    assert!(deltas > 0);
}

#[test]
fn river_lines_end_at_the_coast() {
    let planet = built_planet();
    let is_coast = |cell: usize| {
        let network = &planet.hydrology.network;
        !network.is_sea(cell) && network.receiver(cell).is_some_and(|next| network.is_sea(next))
    };
    let mut mouths = 0;
    for id in tiles(planet, 300.0, is_coast) {
        let sampler = Sampler::new(planet, id.level);
        let is_at_sea = |&(place, _): &(DVec3, f32)| {
            let site = LandformSite::new(place, DVec3::Z, 0.0);
            let mut around = ring(450.0).map(|at| site.place(at, planet.grid.radius_m()));
            TileId::locate(place, id.level).0 == id
                && around.all(|place| sampler.ground(place).water == Water::Sea)
        };
        for line in river_lines(planet, &[id], &Progress::default()).unwrap() {
            let drowned = line.points.iter().rev().take_while(|point| is_at_sea(point)).count();
            assert!(line.ends != RiverEnd::Sea || drowned <= 1, "{id:?}");
            mouths += usize::from(line.ends == RiverEnd::Sea);
        }
    }
    assert!(mouths > 20, "{mouths}");
}
