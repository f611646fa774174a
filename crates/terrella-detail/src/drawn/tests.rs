use std::sync::LazyLock;

use glam::{DVec2, DVec3, IVec2};
use terrella_planet::sphere::TileId;
use terrella_planet::world::samples::{small_recipe, with_ground};
use terrella_planet::{Brush, Choice, LatLon, Planet, Progress, Sculpting, Stroke, Water, updated};

use crate::{Ground, RiverLine, Sampler, TileMaker, river_lines};

/// Wet hills that fall to a sea in the west. The tests' place lies on an edge of the cube.
static HILLS: LazyLock<Planet> = LazyLock::new(|| {
    let recipe = updated!(terrella_planet::Recipe { wetness: 2.0, ..small_recipe() });
    with_ground(recipe, |at| {
        (if (0.0..120.0).contains(&at.lon) { 20.0 * (at.lon as f32 - 25.0) } else { -900.0 }, 0.2)
    })
});
const HERE: LatLon = LatLon { lat: 3.0, lon: 45.0 };

fn offset(from: LatLon, metres: DVec2) -> DVec3 {
    let (east, north) = from.east_north();
    (from.direction() + (east * metres.x + north * metres.y) / HILLS.grid.radius_m()).normalize()
}

fn stroke(brush: Brush, radius_km: f64, at: LatLon, path_m: &[[f64; 2]]) -> Stroke {
    let places = path_m.iter().map(|&metres| LatLon::of(offset(at, metres.into()))).collect();
    updated!(Stroke { radius_km: Some(radius_km), ..Stroke::new(brush, places) })
}

fn with(strokes: impl IntoIterator<Item = Stroke>) -> Planet {
    let mut sculpting = Sculpting::default();
    strokes.into_iter().for_each(|stroke| sculpting.add(stroke));
    HILLS.revised(&HILLS.recipe, &sculpting, &Progress::default()).unwrap()
}

/// A square of samples 25 m apart, each with its metres from the middle.
fn around(planet: &Planet, at: LatLon, half_side: i32) -> Vec<(f64, Ground)> {
    let steps = || (-half_side..=half_side).map(|step| 25.0 * f64::from(step));
    let points: Vec<DVec2> = steps().flat_map(|y| steps().map(move |x| DVec2::new(x, y))).collect();
    let places: Vec<DVec3> = points.iter().map(|&metres| offset(at, metres)).collect();
    let grounds = Sampler::new(planet, planet.level_at_least(25.0)).grounds(&places);
    points.iter().map(|point| point.length()).zip(grounds).collect()
}

fn rivers(planet: &Planet, at: LatLon) -> Vec<RiverLine> {
    let level = planet.level_at_least(80.0);
    let corners = [[-4e3, -4e3], [4e3, -4e3], [-4e3, 4e3], [4e3, 4e3]];
    let mut ids = corners.map(|metres| TileId::locate(offset(at, metres.into()), level).0).to_vec();
    ids.sort();
    ids.dedup();
    river_lines(planet, &ids, &Progress::default()).unwrap()
}

/// A place in the middle of a brook's course.
fn on_a_brook() -> LatLon {
    let lines = rivers(&HILLS, HERE);
    let brooks = lines.iter().filter(|line| (0.02..5.0).contains(&line.discharge_m3s));
    let brook = brooks.max_by_key(|line| line.points.len()).unwrap();
    LatLon::of(brook.points[brook.points.len() / 2].0)
}

fn metres_from(at: LatLon, place: DVec3) -> f64 {
    at.direction().distance(place) * HILLS.grid.radius_m()
}

#[test]
fn a_hill_is_as_high_and_as_wide_as_asked_and_leaves_the_cells_alone() {
    let hill =
        updated!(Stroke { height_m: Some(90.0), ..stroke(Brush::Raise, 0.3, HERE, &[[0.0; 2]]) });
    let planet = with([hill]);
    assert!(planet.has_same_cells(&HILLS));
    for ((from_m, is), (_, was)) in
        around(&planet, HERE, 60).into_iter().zip(around(&HILLS, HERE, 60))
    {
        let rise_m = is.surface_m - was.surface_m;
        assert!(from_m > 20.0 || (75.0..105.0).contains(&rise_m), "{rise_m}");
        assert!(from_m < 450.0 || rise_m < 15.0, "{rise_m} at {from_m}");
        assert!(from_m < 1400.0 || is == was);
    }
}

#[test]
fn a_stream_goes_round_a_new_hill_and_never_uphill() {
    let at = on_a_brook();
    let lines = rivers(&with([stroke(Brush::Raise, 0.3, at, &[[0.0; 2]])]), at);
    let points = || lines.iter().flat_map(|line| &line.points[..line.points.len() - 1]);
    assert!(points().all(|&(place, _)| metres_from(at, place) > 150.0));
    let turned: Vec<_> = lines.iter().filter(|line| line.basin_km2 == 0.0).collect();
    assert!(turned.iter().any(|line| line.points.len() > 20));
    assert!(turned.iter().all(|line| line.points.is_sorted_by(|a, b| a.1 >= b.1 - 1e-3)));
}

#[test]
fn a_lake_is_level_held_in_and_drained_by_one_outlet() {
    let at = on_a_brook();
    let planet = with([stroke(Brush::Lake, 0.4, at, &[[0.0; 2]])]);
    let grounds = around(&planet, at, 30);
    let wet: Vec<&Ground> =
        grounds.iter().map(|(_, of)| of).filter(|of| of.water == Water::SmallLake).collect();
    let share = wet.len() as f64 * 625.0 / (std::f64::consts::PI * 400.0 * 400.0);
    assert!(
        (0.7..1.4).contains(&share) && wet.iter().all(|of| of.surface_m == wet[0].surface_m),
        "{share}"
    );
    let outlets = &planet.fine_strokes.0[0].fit.get().unwrap().brooks;
    assert!(outlets.len() == 1 && outlets[0].points[0].1 == wet[0].surface_m);
    assert!(outlets[0].points.last().unwrap().1 < wet[0].surface_m);
}

#[test]
fn a_brook_that_is_drawn_over_a_hill_runs_downhill_on_its_own_ground() {
    let brook = stroke(Brush::River, 0.1, HERE, &[[900.0, 0.0], [-900.0, 100.0]]);
    let planet = with([stroke(Brush::Raise, 0.3, HERE, &[[0.0; 2]]), brook]);
    let sampler = Sampler::new(&planet, planet.finest_level());
    sampler.ground(HERE.direction());
    let drawn = &planet.fine_strokes.0[1];
    let points = &drawn.fit.get().unwrap().brooks[0].points;
    assert!(points.len() > 50 && points.is_sorted_by(|a, b| a.1 >= b.1 - 1e-3));
    for &(flat, water_m) in points.iter().step_by(9) {
        let ground = sampler.ground(drawn.shape.place(flat));
        assert!(
            ground.water == Water::River && (ground.surface_m - water_m).abs() < 1.5,
            "{ground:?} {water_m}"
        );
    }
}

#[test]
fn a_terrace_is_level_and_paint_can_be_covered_and_erased() {
    let dab = |brush: Brush, radius_km: f64| stroke(brush, radius_km, HERE, &[[0.0; 2]]);
    let middle = |strokes: Vec<Stroke>| around(&with(strokes), HERE, 3);
    let terrace = middle(vec![dab(Brush::Plateau, 0.3)]);
    assert!(terrace.iter().all(|(_, of)| (of.surface_m - terrace[0].1.surface_m).abs() < 1.0));
    let cleared = middle(vec![dab(Brush::Forest, 2.0), dab(Brush::Grass, 0.3)]);
    assert!(cleared.iter().all(|(_, of)| of.cover.grass == 255 && of.cover.forest == 0));
    assert!(
        middle(vec![dab(Brush::Marsh, 2.0), dab(Brush::Erase, 0.3)]) == around(&HILLS, HERE, 3)
    );
}

#[test]
fn every_brush_leaves_tiles_that_agree_across_the_cubes_edge() {
    let path = [[-300.0, -200.0], [250.0, 100.0]];
    for &brush in Brush::ALL.iter().filter(|brush| !brush.changes_climate()) {
        let planet = with([stroke(brush, 0.2, HERE, &path)]);
        let maker = TileMaker::new(&planet);
        let level = planet.level_at_least(25.0);
        let [west, east] =
            [-1.0, 1.0].map(|x| maker.tile(TileId::locate(offset(HERE, DVec2::X * x), level).0));
        for y in 0..=256 {
            let there =
                west.id.face.fold(IVec2::X, west.id.origin() + IVec2::new(256, y), 1 << level).1
                    - east.id.origin();
            let [i, j] = [west.index(256, y), east.index(there.x, there.y)];
            assert!(west.ground_m[i].is_finite() && west.depth_m[i].is_finite(), "{brush:?}");
            assert_eq!(
                (west.ground_m[i], west.depth_m[i]),
                (east.ground_m[j], east.depth_m[j]),
                "{brush:?} {y}"
            );
        }
    }
}
