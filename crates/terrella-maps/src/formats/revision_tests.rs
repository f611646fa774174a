//! Sculpting, from a stroke to the finished world.

use std::sync::LazyLock;

use glam::DVec3;
use terrella_places::world_state::samples::{make, mild_world, small_recipe};
use terrella_places::{Annotations, WorldState};
use terrella_planet::base::hash::{hash1, signed, unit};
use terrella_planet::base::stored::LayerSink;
use terrella_planet::terrain::sculpt::BrushParameter;
use terrella_planet::{
    Brush, Choice, Detail, LatLon, Progress, Recipe, Sculpting, Stroke, Water, updated,
};

use super::save;

/// A desert world of 20 km cells, with a continent that is drawn on an empty ocean.
static ISLAND: LazyLock<WorldState> = LazyLock::new(|| {
    let outline =
        stroke(Brush::Land, &[(-40.0, -50.0), (-40.0, 50.0), (50.0, 50.0), (50.0, -50.0)]);
    with(&OCEAN, [updated!(Stroke { is_outline: true, ..outline })])
});
static OCEAN: LazyLock<WorldState> =
    LazyLock::new(|| make(updated!(Recipe { land: 0.0, wetness: 0.05, ..small_recipe() })));

fn stroke(brush: Brush, places: &[(f64, f64)]) -> Stroke {
    Stroke::new(brush, places.iter().map(|&(lat, lon)| LatLon::new(lat, lon)).collect())
}

fn wide(brush: Brush, places: &[(f64, f64)], radius_km: f64) -> Stroke {
    updated!(Stroke { radius_km: Some(radius_km), ..stroke(brush, places) })
}

fn revised(world: &WorldState, sculpting: &Sculpting) -> WorldState {
    world.revised(world.recipe(), sculpting, &Progress::default()).unwrap()
}

fn with(world: &WorldState, strokes: impl IntoIterator<Item = Stroke>) -> WorldState {
    let mut sculpting = world.sculpting().clone();
    strokes.into_iter().for_each(|stroke| sculpting.add(stroke));
    revised(world, &sculpting)
}

fn reopened(world: &WorldState) -> WorldState {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    save::save(world, &file, &Annotations::default(), &Progress::default()).unwrap();
    save::load(&file, &Progress::default()).unwrap().0
}

/// How much a world remembers of its path is not part of it.
fn is_same(a: &WorldState, b: &WorldState) -> bool {
    let [a, b] = [a, b].map(|world| {
        let mut sink = LayerSink::default();
        world.store(&mut sink);
        sink.layers.retain(|layer| !layer.name.starts_with("undo/"));
        sink.layers.into_iter().map(|layer| (layer.name, layer.bytes)).collect::<Vec<_>>()
    });
    a == b
}

fn cell(world: &WorldState, lat: f64, lon: f64) -> usize {
    world.grid.cell_at(LatLon::new(lat, lon).direction())
}

fn km(world: &WorldState, cell: usize, place: DVec3) -> f64 {
    world.grid.direction(cell).angle_between(place) * world.recipe.radius_km
}

/// Every brush in turn, with places and numbers at random. A third of the numbers are at a limit.
fn scribbles(key: u32, count: u32, recipe: &Recipe) -> Vec<Stroke> {
    let one = |index: u32| {
        let brushes = Brush::ALL;
        let brush = brushes[index as usize % brushes.len()];
        let key = hash1(key, index);
        let place = |i: u32| {
            let [lat, lon] = [i, i + 50].map(|draw| f64::from(signed(hash1(key, draw))));
            LatLon::new(50.0 + 35.0 * lat, 170.0 + 60.0 * lon)
        };
        let set = |dial: BrushParameter, draw: u32| {
            let share = f64::from(1.5 * unit(hash1(key, draw)) - 0.25).clamp(0.0, 1.0);
            (dial.least + (dial.most - dial.least) * share.powi(3)).min(dial.most)
        };
        updated!(Stroke {
            is_outline: brush.takes_outline() && key.is_multiple_of(2),
            radius_km: Some(set(BrushParameter { most: 200.0, ..brush.radius_km(recipe) }, 100)),
            height_m: brush.height_m().map(|dial| set(dial, 101)),
            amount: brush.amount().map(|dial| set(dial, 102)),
            ..Stroke::new(brush, (0..3 + key % 5).map(place).collect())
        })
    };
    (0..count).map(one).collect()
}

fn assert_water_is_sound(world: &WorldState) {
    let water = &world.hydrology;
    let mut outlets = vec![0; water.lakes.list.len() + 1];
    for cell in (0..world.grid.cell_count()).filter(|&cell| !water.network.is_sea(cell)) {
        let next = water.network.receiver(cell);
        let surface_m = water.river_height_m[cell].max(0.0);
        assert!(next.is_none_or(|next| water.river_height_m[next] <= surface_m), "uphill");
        assert!(water.lakes.at(cell).is_none_or(|lake| lake.level_m == surface_m), "not level");
        let lake = water.lakes.id[cell];
        outlets[lake as usize] += usize::from(next.is_none_or(|next| water.lakes.id[next] != lake));
    }
    assert!(outlets[1..].iter().all(|&ways_out| ways_out == 1), "a lake with two outlets");
}

/// The climate keeps what an edit hardly changes, so it is the same only within that tolerance.
fn is_alike(a: &WorldState, b: &WorldState) -> bool {
    let [a_c, b_c] = [a, b].map(|world| &world.climate.mean_temperature_c);
    a.terrain.elevation_m[..] == b.terrain.elevation_m[..]
        && a.terrain.roughness[..] == b.terrain.roughness[..]
        && a_c.iter().zip(b_c.iter()).all(|(a, b)| (a - b).abs() < 1.5)
}

#[test]
fn the_land_is_the_same_by_whatever_path_it_is_reached() {
    let base = mild_world();
    let strokes = scribbles(1, 20, base.recipe());
    let sculpting = |count, sea_level_m| {
        updated!(Sculpting {
            strokes: strokes[..count].to_vec(),
            sea_level_m,
            ..Sculpting::default()
        })
    };
    let direct = revised(base, &sculpting(9, 0.0));
    let further = revised(&direct, &sculpting(20, 137.3));
    assert!(!is_same(&direct, base) && !is_same(&direct, &further));

    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert!(is_same(&further, &one_thread.install(|| revised(&direct, &sculpting(20, 137.3)))));
    assert!(is_alike(&further, &revised(base, &sculpting(20, 137.3))));
    let opened = reopened(&further);
    assert!(is_same(&opened, &further) && opened.sculpting() == further.sculpting());
    for from in [&further, &opened] {
        assert!(is_alike(&revised(from, &sculpting(9, 0.0)), &direct));
        assert!(is_same(&revised(from, &Sculpting::default()), base));
    }
    let mut gapped = sculpting(9, 0.0);
    gapped.strokes.remove(4);
    assert!(is_alike(&revised(&opened, &gapped), &revised(base, &gapped)));
}

#[test]
fn undoing_everything_gives_an_old_save_its_own_climate_back() {
    let mut old = mild_world().clone();
    std::sync::Arc::make_mut(&mut old.planet.climate).rain_factor.fill(1.0);
    let old = reopened(&old);
    let sculpted = reopened(&with(&old, [stroke(Brush::Raise, &[(10.0, 10.0)])]));
    assert!(sculpted.climate.rain_factor.iter().any(|&factor| factor != 1.0));
    assert!(is_same(&revised(&sculpted, &Sculpting::default()), &old));
}

#[test]
fn any_pile_of_strokes_leaves_sound_water_and_a_world_that_saves() {
    for key in 2u32..8 {
        let base = if key.is_multiple_of(2) { mild_world() } else { &*ISLAND };
        let mut strokes = scribbles(key, 28, base.recipe());
        let waters = scribbles(!key, 84, base.recipe()).into_iter();
        strokes.extend(waters.filter(|s| matches!(s.brush, Brush::River | Brush::Lake)));
        let world = reopened(&with(base, strokes));
        assert_water_is_sound(&world);
        world.probe(&[LatLon::new(50.0, 170.0)], Detail::Simple).unwrap();
    }
}

#[test]
fn each_brush_does_its_work_near_its_stroke_and_nothing_far_away() {
    let before = &*ISLAND;
    let here = cell(&ISLAND, 5.0, 0.0);
    let place = before.grid.direction(here);
    for &brush in Brush::ALL.iter().filter(|brush| !brush.paints_cover()) {
        let LatLon { lat, lon } = LatLon::of(place);
        let after = with(before, [wide(brush, &[(lat, lon), (lat + 5.0, lon)], 70.0)]);
        let was_m = &before.terrain.elevation_m;
        let is_m = &after.terrain.elevation_m;
        let mut far = (0..is_m.len()).filter(|&cell| km(before, cell, place) > 500.0);
        assert!(far.all(|cell| is_m[cell].to_bits() == was_m[cell].to_bits()), "{brush:?}");

        let rise_m = is_m[here] - was_m[here];
        let climates = [&before.climate, &after.climate];
        let roughening = after.terrain.roughness[here] / before.terrain.roughness[here];
        let [was, is] = climates.map(|climate| climate.at(place, 0.0, 0.0));
        let is_done = match brush {
            Brush::Land => is_m[..] == was_m[..],
            Brush::Sea => is_m[here] < 0.0,
            Brush::Range => (2500.0..4000.0).contains(&is_m.iter().copied().fold(0.0, f32::max)),
            Brush::Plateau => (1200.0..1700.0).contains(&is_m[here]),
            Brush::Raise => (150.0..600.0).contains(&rise_m),
            Brush::Lower => (-600.0..-150.0).contains(&rise_m),
            Brush::Smooth => roughening < 0.8,
            Brush::Roughen => roughening > 1.1,
            Brush::Volcano => (2900.0..3100.0).contains(&rise_m),
            Brush::Crater => rise_m < -150.0,
            Brush::River => after.hydrology.discharge_m3s[here] >= 8.0,
            Brush::Lake => after.hydrology.lakes.at(here).is_some_and(|l| l.level_m > is_m[here]),
            Brush::Wetter => (is.annual_rain_mm() / was.annual_rain_mm() - 2.0).abs() < 0.01,
            Brush::Warmer => {
                (is.mean_temperature_c() - was.mean_temperature_c() - 6.0).abs() < 0.01
            }
            _ => false,
        };
        assert!(
            is_done,
            "{brush:?}: {} m rose by {rise_m} m, roughness by {roughening}",
            was_m[here]
        );
    }
}

#[test]
fn an_island_has_the_brush_s_area_and_not_its_shape_wherever_it_is() {
    const RADIUS_KM: f64 = 150.0;
    let places = [(90.0, 0.0), (0.0, 180.0), (-35.264, 45.0)];
    let world = with(&OCEAN, places.map(|place| wide(Brush::Land, &[place], RADIUS_KM)));
    for place in places.map(|(lat, lon)| LatLon::new(lat, lon).direction()) {
        let is_land = |cell: usize| world.terrain.elevation_m[cell] > 0.0;
        let near = || (0..world.grid.cell_count()).filter(|&c| km(&world, c, place) < 400.0);
        let km2: f64 = near().filter(|&c| is_land(c)).map(|c| world.grid.area_m2(c) * 1e-6).sum();
        let share = km2 / (std::f64::consts::PI * RADIUS_KM * RADIUS_KM);
        assert!((0.8..1.2).contains(&share), "{share}");
        let misfits = near().filter(|&c| is_land(c) != (km(&world, c, place) < RADIUS_KM)).count();
        assert!(misfits * 8 > near().filter(|&c| is_land(c)).count(), "{misfits}");
    }
}

#[test]
fn a_river_crosses_a_desert_and_a_later_range_where_it_was_drawn() {
    let river = stroke(Brush::River, &[(5.0, -35.0), (10.0, 0.0), (5.0, 75.0)]);
    let world = with(&ISLAND, [river, stroke(Brush::Range, &[(-20.0, 15.0), (35.0, 15.0)])]);
    let water = &world.hydrology;
    let source = Some(cell(&world, 5.0, -35.0));
    let course: Vec<usize> =
        std::iter::successors(source, |&c| water.network.receiver(c)).collect();
    assert!(water.network.is_sea(course[course.len() - 1]));
    for place in [(10.0, 0.0), (10.3, 15.0), (9.4, 40.0)].map(|(lat, lon)| LatLon::new(lat, lon)) {
        assert!(course.iter().any(|&cell| km(&world, cell, place.direction()) < 45.0), "{place}");
    }
    assert!(water.discharge_m3s[course[course.len() - 2]] > 1000.0);
    assert_water_is_sound(&world);
}

#[test]
fn a_river_that_spirals_inward_ends_in_a_closed_basin() {
    let turn = |step: u8| {
        let angle = f64::from(step) * 0.5;
        let degrees = 32.0 - 0.8 * f64::from(step);
        (5.0 + degrees * angle.sin(), degrees * angle.cos())
    };
    let spiral = stroke(Brush::River, &(0..36).map(turn).collect::<Vec<_>>());
    assert_water_is_sound(&reopened(&with(&ISLAND, [spiral])));
}

#[test]
fn the_sea_floods_drawn_land_and_later_strokes_stand_on_the_new_sea() {
    let mut sculpting = updated!(Sculpting { sea_level_m: 2500.0, ..ISLAND.sculpting().clone() });
    sculpting.add(wide(Brush::Land, &[(0.0, 180.0)], 100.0));
    let world = revised(&ISLAND, &sculpting);
    let here = cell(&ISLAND, 5.0, 0.0);
    assert_eq!(world.terrain.elevation_m[here], ISLAND.terrain.elevation_m[here] - 2500.0);
    assert!(world.hydrology.network.is_sea(here));
    assert!((0.0..2000.0).contains(&world.terrain.elevation_m[cell(&world, 0.0, 180.0)]));
}

#[test]
fn the_climate_can_change_on_the_same_land_but_the_land_cannot() {
    let base = mild_world();
    let progress = Progress::default();
    let cold = updated!(Recipe { warmth: -10.0, ..base.recipe.clone() });
    let world = base.revised(&cold, &Sculpting::default(), &progress).unwrap();
    let made = make(cold);
    assert!(
        world.climate.annual_rain_mm[..] == made.climate.annual_rain_mm[..]
            && is_alike(&world, &made)
    );
    assert!(is_same(&reopened(&world), &world) && world.unlike_its_recipe()[0].contains("climate"));
    let other = updated!(Recipe { plates: 5, ..base.recipe.clone() });
    let error = base.revised(&other, &Sculpting::default(), &progress).err().unwrap();
    assert!(error.to_string().contains("plates"));
}

#[test]
fn the_land_is_shown_first_and_can_be_drawn() {
    let base = mild_world();
    let mut sculpting = Sculpting::default();
    let mut shown = None;
    sculpting.add(wide(Brush::Sea, &[(0.0, 0.0)], 150.0));
    sculpting.add(wide(Brush::Range, &[(20.0, -20.0), (20.0, 30.0)], 80.0));
    let show = |world| shown = Some(world);
    let world =
        base.revised_in_steps(base.recipe(), &sculpting, &Progress::default(), show).unwrap();
    let shown = shown.unwrap();
    assert!(shown.terrain.elevation_m[..] == world.terrain.elevation_m[..]);
    let places = [LatLon::new(0.0, 0.0), LatLon::new(20.0, 0.0)];
    let probes = shown.probe(&places, Detail::Regional).unwrap();
    assert!(probes[0].water == Water::Sea && probes[1].elevation_m > 500.0);
}
