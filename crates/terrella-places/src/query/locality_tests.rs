//! An edit changes the ground only where it really reaches.

use std::sync::LazyLock;

use glam::DVec3;
use terrella_detail::{DetailTile, TileMaker};
use terrella_planet::sphere::TileId;
use terrella_planet::{Brush, LatLon, Progress, Recipe, Stroke, updated};

use crate::WorldState;
use crate::gazetteer::Gazetteer;
use crate::world_state::samples::make;

/// Levels below the world's, down to 300 m a sample.
const DEPTH: u8 = 6;

static WORLD: LazyLock<WorldState> = LazyLock::new(|| {
    make(updated!(Recipe {
        seed: "steady".into(),
        cells: 128,
        radius_km: 1600.0,
        ..Recipe::default()
    }))
});

fn land(world: &WorldState, count: usize) -> Vec<DVec3> {
    let cells = 0..world.grid.cell_count();
    let dry: Vec<usize> = cells.filter(|&cell| world.terrain.elevation_m[cell] > 100.0).collect();
    dry.iter().step_by(dry.len() / count).map(|&cell| world.grid.direction(cell)).collect()
}

fn tile(world: &WorldState, place: DVec3) -> DetailTile {
    TileMaker::new(world).tile(TileId::locate(place, world.grid.level() + DEPTH).0)
}

fn with_stroke(world: &WorldState, brush: Brush, place: DVec3) -> WorldState {
    let mut sculpting = world.sculpting().clone();
    sculpting.add(updated!(Stroke {
        radius_km: Some(40.0),
        ..Stroke::new(brush, vec![LatLon::of(place)])
    }));
    world.revised(world.recipe(), &sculpting, &Progress::default()).unwrap()
}

fn with_settings(world: &WorldState, change: fn(&mut Recipe)) -> WorldState {
    let mut recipe = world.recipe.clone();
    change(&mut recipe);
    world.revised(&recipe, world.sculpting(), &Progress::default()).unwrap()
}

fn share_moved(before: &WorldState, after: &WorldState, metres: f32) -> f32 {
    let moved = |place: DVec3| {
        let [then, now] = [before, after].map(|world| tile(world, place).ground_m);
        then.iter().zip(&now).filter(|(a, b)| (**a - **b).abs() > metres).count() as f32
            / now.len() as f32
    };
    let places = land(before, 8);
    places.iter().copied().map(moved).sum::<f32>() / places.len() as f32
}

#[test]
fn each_of_several_strokes_leaves_far_tiles_and_places_exactly_as_they_were() {
    let mut before = with_settings(&WORLD, |recipe| recipe.axial_tilt = 30.0);
    for (brush, here) in [Brush::Range, Brush::Sea, Brush::Raise].into_iter().zip(land(&WORLD, 3)) {
        let places = Gazetteer::of(&before).places;
        let after = with_stroke(&before, brush, here);
        let changes = after.digest().changes_since(&before.digest()).unwrap();
        assert!(changes.holds(here));
        for place in land(&WORLD, 14) {
            let [then, now] = [&before, &after].map(|world| tile(world, place));
            let is_same = then.ground_m == now.ground_m
                && then.depth_m == now.depth_m
                && then.cover == now.cover;
            assert!(is_same || changes.touches(now.id), "{brush:?}: a changed tile would be kept");
            assert!(!changes.touches(now.id) || place.distance(here) < 1.5, "{brush:?}");
        }
        let kept = Gazetteer::of(&after);
        for old in places.iter().filter(|old| old.near.distance(here) > 1.5) {
            assert!(kept.place(&old.id).is_some_and(|new| new.name == old.name), "{}", old.name);
        }
        before = after;
    }
}

#[test]
fn a_hair_of_warmth_moves_no_ground_even_when_the_world_is_made_anew() {
    let warmer = make(updated!(Recipe { warmth: 1e-4, ..WORLD.recipe.clone() }));
    let moved = share_moved(&WORLD, &warmer, 1.0);
    assert!(moved < 0.002, "{moved}");
}

#[test]
fn another_tilt_leaves_the_ridges_and_valleys_in_place() {
    let moved =
        share_moved(&WORLD, &with_settings(&WORLD, |recipe| recipe.axial_tilt = 28.0), 10.0);
    assert!(moved < 0.05, "{moved}");
}
