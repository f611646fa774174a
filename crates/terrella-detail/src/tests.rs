use std::collections::HashMap;

use glam::{DVec2, DVec3, IVec2};
use terrella_planet::sphere::{Face, TileId};
use terrella_planet::world::samples::{cold_world, make, mild_world, small_recipe};
use terrella_planet::{Detail, Planet, Progress, Recipe, Water, updated};

use super::rivers::least_drawn_m3s;
use super::*;

/// Checks every sample that two of the tiles share, and returns how many there were.
fn shared_samples_agree(planet: &Planet, ids: &[TileId]) -> usize {
    let mut seen = HashMap::new();
    let mut shared = 0;
    for &id in ids {
        // A maker of its own, so that no tile can profit from what another left in the cache.
        let tile = TileMaker::new(planet).tile(id);
        let last = id.intervals() as i32;
        for (x, y) in (0..=last).flat_map(|i| [(i, 0), (i, last), (0, i), (last, i)]) {
            let place = id.face.on_cube(id.origin() + IVec2::new(x, y), 1 << id.level);
            let i = tile.index(x, y);
            let values = [tile.ground_m[i], tile.surface_m[i], tile.depth_m[i]];
            let (other, theirs) = *seen.entry(place).or_insert((id, values));
            assert_eq!(values, theirs, "{id:?} at {x},{y} against {other:?}");
            shared += usize::from(other != id);
        }
    }
    shared
}

/// The tiles that touch a place.
fn tiles_around(place: DVec3, level: u8) -> Vec<TileId> {
    let (x, y) = place.normalize().any_orthonormal_pair();
    let near = |turn: f64| place.normalize() + (x * turn.cos() + y * turn.sin()) * 1e-8;
    let mut ids: Vec<_> =
        (0..12).map(|i| TileId::locate(near(0.1 + 0.5 * f64::from(i)), level).0).collect();
    ids.sort();
    ids.dedup();
    ids
}

#[test]
fn whole_faces_agree_on_all_twelve_edges() {
    let planet = cold_world();
    for level in planet.grid.level()..=planet.grid.level() + 3 {
        let ids: Vec<_> = TileId::all_at(level).collect();
        assert!(shared_samples_agree(planet, &ids) >= 12 << level);
    }
}

#[test]
fn tiles_agree_around_every_corner_down_to_the_finest_level() {
    let planet = mild_world();
    for corner in 0..8 {
        let place = DVec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { 1.0 } else { -1.0 }));
        let level = planet.finest_level() - corner % 4 * 2;
        let ids = tiles_around(place, level);
        assert_eq!(ids.len(), 3);
        assert!(shared_samples_agree(planet, &ids) >= 3 * 256);
    }
}

#[test]
fn tiles_with_no_ancestor_in_common_agree() {
    for planet in [mild_world(), cold_world()] {
        let regional = planet.level_of(Detail::Regional);
        for (face, deeper) in Face::ALL.into_iter().zip([0, 0, 1, 2, 3, 5]) {
            for chart in [DVec2::new(0.5, 0.5), DVec2::new(1.0, 0.5)] {
                let ids = tiles_around(face.direction(chart), regional + deeper);
                assert!(shared_samples_agree(planet, &ids) >= 4 * 256);
            }
        }
    }
}

fn highest_place(planet: &Planet) -> DVec3 {
    let height_m = &planet.terrain.elevation_m;
    let cell = (0..height_m.len()).max_by(|&a, &b| height_m[a].total_cmp(&height_m[b]));
    planet.grid.direction(cell.unwrap())
}

#[test]
fn a_child_is_its_parent_with_more_detail() {
    let planet = mild_world();
    let maker = TileMaker::new(planet);
    for level in planet.level_of(Detail::Regional)..=planet.finest_level() {
        let id = TileId::locate(highest_place(planet), level).0;
        let child = maker.tile(id);
        let parent = maker.tile(id.parent());
        let from = id.origin() / 2 - id.parent().origin();
        let changes: Vec<f32> = (0..128 * 128)
            .map(|i| (i % 128, i / 128))
            .map(|(x, y)| {
                child.ground_m[child.index(2 * x, 2 * y)]
                    - parent.ground_m[parent.index(from.x + x, from.y + y)]
            })
            .collect();
        let rms_m = (changes.iter().map(|m| m * m).sum::<f32>() / changes.len() as f32).sqrt();
        let slope = rms_m / planet.grid.level_spacing_m(level) as f32;
        assert!((0.005..0.55).contains(&slope), "level {level}: {slope}");
    }
}

#[test]
fn rivers_never_rise_and_join_up_across_tiles_and_faces() {
    let planet = cold_world();
    for detail in [Detail::World, Detail::Simple, Detail::Regional] {
        let ids: Vec<_> = TileId::all_at(planet.level_of(detail)).collect();
        let lines = river_lines(planet, &ids, &Progress::default()).unwrap();
        let key = |place: DVec3| place.to_array().map(f64::to_bits);
        let starts: HashMap<_, _> =
            lines.iter().map(|line| (key(line.points[0].0), line.points[0].1)).collect();
        let mut crossings = 0;
        for line in &lines {
            for pair in line.points.windows(2) {
                assert!(pair[1].1 <= pair[0].1 + 1e-3, "{detail:?}: {pair:?}");
                crossings +=
                    usize::from(Face::containing(pair[0].0) != Face::containing(pair[1].0));
            }
            let (end, end_m) = line.points[line.points.len() - 1];
            match line.ends {
                RiverEnd::River => assert!(starts[&key(end)] <= end_m + 1e-3),
                RiverEnd::Sea => assert_eq!(end_m, 0.0),
                ends => assert_ne!(ends, RiverEnd::Bounds),
            }
        }
        assert!(crossings > 0, "{detail:?}");
    }
}

#[test]
fn the_worlds_rivers_run_through_their_junctions_at_every_level() {
    let planet = mild_world();
    let water = &mild_world().hydrology;
    let least_m3s = least_drawn_m3s(planet.grid.spacing_m() as f32);
    let is_river = |&cell: &usize| {
        water.discharge_m3s[cell] > least_m3s
            && water.lakes.id[cell] == 0
            && water.river_height_m[cell] > 5.0
    };
    let cells: Vec<usize> = (0..planet.grid.cell_count()).filter(is_river).collect();
    for &cell in cells.iter().step_by(cells.len() / 4) {
        for level in [planet.level_of(Detail::Regional), planet.finest_level()] {
            let ground = Sampler::new(planet, level).ground(water.junctions.place(cell));
            assert_eq!(ground.water, Water::River);
            // A junction belongs both to the main stream that arrives and to the one that leaves.
            let arriving_m3s = water
                .network
                .donors(cell)
                .map(|donor| water.discharge_m3s[donor])
                .fold(0.0, f32::max);
            assert!(
                ground.discharge_m3s >= 0.99 * arriving_m3s.min(water.discharge_m3s[cell]),
                "{ground:?}"
            );
            let allowed_m = 10.0 + 0.1 * planet.grid.level_spacing_m(level) as f32;
            assert!(
                (ground.surface_m - water.river_height_m[cell]).abs() < allowed_m,
                "{ground:?}"
            );
        }
    }
}

/// The lowest places on rivers, where their banks are barely above the sea.
fn lowest_river_places(planet: &Planet, count: usize) -> Vec<DVec3> {
    let water = &planet.hydrology;
    let is_river = |&cell: &usize| {
        water.discharge_m3s[cell] > 300.0 && water.network.land_receiver(cell).is_none()
    };
    let mut cells: Vec<usize> = (0..planet.grid.cell_count()).filter(is_river).collect();
    cells.retain(|&cell| water.river_height_m[cell] > 0.0);
    cells.sort_by(|&a, &b| water.river_height_m[a].total_cmp(&water.river_height_m[b]));
    cells.iter().take(count).map(|&cell| water.junctions.place(cell)).collect()
}

#[test]
fn a_low_bank_is_the_rivers_shore_and_not_the_seas() {
    let planet = mild_world();
    let maker = TileMaker::new(planet);
    let mut banks = 0;
    for place in lowest_river_places(planet, 4) {
        let tile = maker.tile(TileId::locate(place, planet.finest_level()).0);
        for i in 1..tile.water.len() {
            let is_channel = tile.water[i - 1] == Water::River && tile.depth_m[i - 1] > 0.0;
            if is_channel && tile.depth_m[i] <= 0.0 && i % tile.stride() > 0 {
                assert_eq!(tile.water[i], Water::River, "{} m up", tile.ground_m[i]);
                banks += 1;
            }
        }
    }
    assert!(banks > 100, "{banks}");
}

#[test]
fn wetlands_lie_by_low_rivers_and_not_on_summits() {
    let planet = mild_world();
    let wetlands_around = |place: DVec3| {
        let (x, y) = place.any_orthonormal_pair();
        let near = |i: i32| place + (x * f64::from(i % 9 - 4) + y * f64::from(i / 9 - 4)) * 5e-4;
        let places: Vec<_> = (0..81).map(|i| near(i).normalize()).collect();
        let grounds =
            Sampler::new(planet, planet.level_of(Detail::SpacingM(150.0))).grounds(&places);
        grounds.iter().filter(|ground| ground.is_wetland()).count()
    };
    assert!(lowest_river_places(planet, 4).into_iter().map(wetlands_around).sum::<usize>() > 10);
    assert_eq!(wetlands_around(highest_place(planet)), 0);
}

#[test]
fn regional_lakes_are_level_and_absent_from_the_simple_world() {
    let planet = cold_world();
    let maker = TileMaker::new(planet);
    let lakes = &planet.hydrology.lakes.list;
    let wet_samples = |detail: Detail| {
        let tiles = TileId::all_at(planet.level_of(detail)).take(6).map(|id| maker.tile(id));
        let of_tile = |tile: DetailTile| {
            let is_wet = |&i: &usize| tile.water[i] == Water::GlacialLake && tile.depth_m[i] > 0.0;
            (0..tile.water.len()).filter(is_wet).map(|i| tile.surface_m[i]).collect::<Vec<_>>()
        };
        tiles.flat_map(of_tile).collect::<Vec<f32>>()
    };
    assert!(wet_samples(Detail::Simple).is_empty());
    let surfaces_m = wet_samples(Detail::Regional);
    assert!(surfaces_m.len() > 1000);
    // Scoured basins have levels of their own, which forms/tests.rs checks.
    let is_listed = |&&m: &&f32| lakes.iter().any(|lake| lake.level_m == m);
    assert!(surfaces_m.iter().filter(is_listed).count() > 1000);
}

#[test]
fn a_narrow_apron_gives_the_same_simple_world() {
    let planet = &make(updated!(Recipe { cells: 128, radius_km: 1600.0, ..small_recipe() }));
    let maker = TileMaker::new(planet);
    let ids = TileId::all_at(planet.level_of(Detail::Simple));
    for id in ids {
        let narrow = maker.tile(id);
        let wide = finish::finish(planet, &maker.window(id));
        assert!(narrow.ground_m == wide.ground_m && narrow.depth_m == wide.depth_m, "{id:?}");
    }
}

#[test]
fn the_order_of_requests_changes_nothing() {
    let planet = mild_world();
    let id = TileId::locate(highest_place(planet), planet.level_of(Detail::Regional) + 1).0;
    let busy = TileMaker::new(planet);
    id.parent().parent().children().flat_map(TileId::children).for_each(|id| drop(busy.tile(id)));
    assert_eq!(busy.tile(id).ground_m, TileMaker::new(planet).tile(id).ground_m);
}
