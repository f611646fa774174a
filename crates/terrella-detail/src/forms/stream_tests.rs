//! The streams that a tile draws, against the forms that are laid on it.

use terrella_planet::sphere::TileId;
use terrella_planet::world::samples::{make, small_recipe};
use terrella_planet::{Detail, Planet, Recipe, Water, updated};

use super::test_ground::built_planet;
use crate::drawn::BaseTiles;
use crate::rivers::{RiverReach, Vertex};
use crate::{Ground, Sampler, TileMaker};

/// A sample beside a channel may stand on its bank.
const HIGHEST_SILL_M: f32 = 5.0;

/// The tiles of a few of the cells that are wanted.
fn tiles(planet: &Planet, spacing_m: f64, is_wanted: impl Fn(usize) -> bool) -> Vec<TileId> {
    let level = planet.level_of(Detail::SpacingM(spacing_m));
    let cells: Vec<usize> = (0..planet.grid.cell_count()).filter(|&cell| is_wanted(cell)).collect();
    let some = cells.iter().step_by(cells.len() / 6 + 1);
    some.map(|&cell| TileId::locate(planet.grid.direction(cell), level).0).collect()
}

fn grounds_at_ends(sampler: &Sampler, streams: &[RiverReach]) -> [Vec<Ground>; 2] {
    let ends: [fn(&RiverReach) -> &Vertex; 2] = [|reach| &reach.from, |reach| &reach.to];
    ends.map(|end| {
        sampler.grounds(&streams.iter().map(|reach| end(reach).place.direction).collect::<Vec<_>>())
    })
}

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
