//! `terrella bench --sculpt`

use std::collections::BTreeSet;
use std::time::Instant;

use cpu_time::ProcessTime;
use serde_json::{Value, json};
use terrella_detail::TileMaker;
use terrella_places::WorldState;
use terrella_planet::base::hash::{hash2, signed};
use terrella_planet::sphere::TileId;
use terrella_planet::{Brush, Detail, LatLon, Planet, Progress, Result, Stroke, updated};

use super::terminal;

const SMALL_RADIUS_KM: f64 = 0.2;
#[cfg(feature = "viewer")]
const HILLS_APART_M: f64 = 800.0;
/// So many small strokes lie in a square of this side, whose tiles are timed at this spacing.
const SMALL_STROKES: i32 = 1000;
const SQUARE_M: f64 = 30_000.0;
const SPACING_M: f64 = 20.0;

type Figures = Vec<(&'static str, Value)>;

pub(super) fn figures(world: &WorldState) -> Result<Figures> {
    let range = world.trial_stroke();
    let place = range.places[0];
    let mut figures = terminal::with_progress(|progress| time_stroke(world, progress))?;
    figures.extend(terminal::with_progress(|progress| time_small_strokes(world, place, progress))?);
    #[cfg(feature = "viewer")]
    figures.extend(time_until_shown(world, range)?);
    Ok(figures)
}

/// A range from orbit, and two hills side by side from close above. The first hill's tiles are
/// made with all their ancestors, some of which the second finds ready.
#[cfg(feature = "viewer")]
fn time_until_shown(world: &WorldState, range: Stroke) -> Result<Figures> {
    use crate::viewer::time_strokes;

    let first = range.places[0];
    let apart_radians = HILLS_APART_M / world.grid.radius_m();
    let next = LatLon::of((first.direction() + first.east_north().0 * apart_radians).normalize());
    let hills = vec![small(Brush::Raise, first), small(Brush::Raise, next)];
    let range_ms = time_strokes(world, vec![range], None)?;
    let hills_ms = time_strokes(world, hills, Some(15.0 * SMALL_RADIUS_KM))?;
    let names = ["stroke_shown_ms", "small_stroke_shown_ms", "next_small_stroke_shown_ms"];
    Ok(names.into_iter().zip(range_ms.into_iter().chain(hills_ms).map(Value::from)).collect())
}

/// The window's own path, which shows the land first.
fn time_stroke(world: &WorldState, progress: &Progress) -> Result<Figures> {
    let mut sculpting = world.sculpting().clone();
    sculpting.add(world.trial_stroke());
    let started = Instant::now();
    let cpu = ProcessTime::now();
    let mut land_s = None;
    let show_land = |_| land_s = Some(started.elapsed().as_secs_f64());
    let _revised = world.revised_in_steps(world.recipe(), &sculpting, progress, show_land)?;
    Ok(vec![
        ("stroke_world_wall_s", json!(started.elapsed().as_secs_f64())),
        ("stroke_world_cpu_s", json!(cpu.elapsed().as_secs_f64())),
        ("stroke_land_wall_s", json!(land_s)),
    ])
}

fn small(brush: Brush, at: LatLon) -> Stroke {
    updated!(Stroke { radius_km: Some(SMALL_RADIUS_KM), ..Stroke::new(brush, vec![at]) })
}

fn time_small_strokes(world: &WorldState, centre: LatLon, progress: &Progress) -> Result<Figures> {
    let (east, north) = centre.east_north();
    let place = |index: i32| {
        let [x, y] = [0, 1].map(|axis| f64::from(signed(hash2(0, axis, index))));
        let offset_m = (east * x + north * y) * 0.5 * SQUARE_M;
        (centre.direction() + offset_m / world.grid.radius_m()).normalize()
    };
    let mut sculpting = world.sculpting().clone();
    let brushes = [Brush::Raise, Brush::Forest, Brush::Lake, Brush::Lower].into_iter().cycle();
    for (index, brush) in (0..SMALL_STROKES).zip(brushes) {
        sculpting.add(small(brush, LatLon::of(place(index))));
    }
    let sculpted = world.revised_in_steps(world.recipe(), &sculpting, progress, |_| {})?;
    let level = world.level_of(Detail::SpacingM(SPACING_M));
    let tiles: BTreeSet<TileId> =
        (0..SMALL_STROKES).map(|index| TileId::locate(place(index), level).0).collect();
    let cpu_s = |planet: &Planet| {
        let cpu = ProcessTime::now();
        let maker = TileMaker::new(planet);
        tiles.iter().for_each(|&id| drop(std::hint::black_box(maker.tile(id))));
        cpu.elapsed().as_secs_f64()
    };
    // The first tiles also fit each stroke to its ground, which is done once.
    let [first_s, plain_s, sculpted_s] = [&sculpted, world, &sculpted].map(|state| cpu_s(state));
    Ok(vec![
        ("small_strokes_fit_cpu_s", json!(first_s - sculpted_s)),
        ("small_strokes_tile_ratio", json!(sculpted_s / plain_s)),
    ])
}
