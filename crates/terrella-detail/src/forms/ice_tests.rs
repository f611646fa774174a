//! Glaciers, and the streams that meet them.

use std::sync::LazyLock;

use glam::{DVec2, DVec3, Vec2};
use terrella_planet::climate::Ice;
use terrella_planet::sphere::TileId;
use terrella_planet::world::samples::make;
use terrella_planet::{Detail, Planet, Progress, Recipe, Water, updated};

use super::course::ValleyStretch;
use super::test_ground::built_planet;
use super::test_support::{assert_seamless, forms_over, grounds_at_ends, tiles};
use crate::drawn::BaseTiles;
use crate::{Ground, RiverEnd, RiverLine, Sampler, TileMaker, river_lines};

fn alpine_planet() -> &'static Planet {
    static PLANET: LazyLock<Planet> = LazyLock::new(|| {
        make(updated!(Recipe { cells: 128, radius_km: 1593.0, warmth: -4.0, ..Recipe::default() }))
    });
    &PLANET
}

fn is_alpine(planet: &Planet, cell: usize) -> bool {
    planet.terrain.roughness[cell] > 0.5
        && planet.climate.annual_rain_mm[cell] > 800.0
        && (-8.0..-1.0).contains(&planet.climate.mean_temperature_c[cell])
}

fn is_iced(ground: &Ground) -> bool {
    ground.cover.glacier >= 128 && ground.water == Water::Dry
}

/// Some tiles with a marginal stream.
fn tongue_tiles(spacing_m: f64, count: usize) -> Vec<TileId> {
    let planet = alpine_planet();
    let maker = TileMaker::new(planet);
    let streams = tiles(planet, 300.0, |cell| is_alpine(planet, cell))
        .into_iter()
        .flat_map(|id| maker.streams(id));
    let places: Vec<DVec3> =
        streams.filter(|at| at.is_marginal).map(|at| at.from.place.direction).collect();
    let level = planet.level_of(Detail::SpacingM(spacing_m));
    places.iter().step_by(places.len() / count + 1).map(|&at| TileId::locate(at, level).0).collect()
}

#[test]
fn glaciers_run_below_the_snow_line() {
    let planet = built_planet();
    let is_wanted = |cell: usize| {
        planet.terrain.roughness[cell] > 0.6
            && (-9.0..-4.0).contains(&planet.climate.mean_temperature_c[cell])
    };
    let courses = forms_over(planet, 1200.0, is_wanted, |forms| &forms.glaciers);
    let sampler = Sampler::new(planet, planet.level_of(Detail::SpacingM(150.0)));
    let is_tongue = |course: &&ValleyStretch| {
        let ground = sampler.ground(course.site.centre);
        let climate = sampler.climate(course.site.centre, &ground);
        climate.glacier_margin_k() < 0.0
            && ground.ice(&climate, 6) == terrella_planet::climate::Ice::Glacier
    };
    assert!(courses.iter().filter(is_tongue).count() >= 2, "of {}", courses.len());
}

#[test]
fn streams_rise_below_the_snowfields_and_no_glacier_cuts_a_great_river() {
    let planet = alpine_planet();
    let (mut points, mut frozen, mut rivers, mut cut) = (0, 0, 0, 0);
    for id in tiles(planet, 600.0, |cell| is_alpine(planet, cell)) {
        let sampler = Sampler::new(planet, id.level);
        for line in river_lines(planet, &[id], &Progress::default()).unwrap() {
            for &(place, _) in &line.points[1..line.points.len() - 1] {
                let ground = sampler.ground(place);
                let climate = sampler.climate(place, &ground);
                let ice = [ground.ice(&climate, 6), climate.ice(6, Water::Dry, ground.depth_m)];
                points += 1;
                frozen += usize::from(ice.contains(&Ice::Glacier));
            }
            if line.discharge_m3s > 3.0 {
                let end = sampler.ground(line.points[line.points.len() - 1].0);
                rivers += 1;
                cut += usize::from(line.ends == RiverEnd::Sink && end.cover.glacier >= 128);
            }
        }
    }
    assert!(points > 1000 && frozen * 200 < points, "{frozen} of {points}");
    assert!(rivers > 100 && cut * 100 < rivers, "{cut} of {rivers}");
}

#[test]
fn a_glacier_turns_the_streams_that_meet_it() {
    let planet = alpine_planet();
    let maker = TileMaker::new(planet);
    for spacing_m in [300.0, 40.0] {
        let (mut meeting, mut sunk) = (0, 0);
        for id in tongue_tiles(spacing_m, 12) {
            let sampler = Sampler::new(planet, id.level);
            let lines = river_lines(planet, &[id], &Progress::default()).unwrap();
            let mut streams = maker.streams(id);
            streams.retain(|reach| !reach.is_marginal);
            let [from, to] = grounds_at_ends(&sampler, &streams);
            for ((reach, from), to) in streams.iter().zip(from).zip(to) {
                if !is_iced(&from) && is_iced(&to) {
                    let ends_here = |line: &RiverLine| {
                        line.points[line.points.len() - 1].0 == reach.to.place.direction
                    };
                    meeting += 1;
                    sunk += usize::from(
                        lines.iter().any(|line| line.ends == RiverEnd::Sink && ends_here(line)),
                    );
                }
            }
        }
        assert!(meeting > 40 && sunk * 3 < meeting, "{sunk} of {meeting} at {spacing_m} m");
    }
}

#[test]
fn a_marginal_stream_falls_on_its_own_ground_between_the_ice_and_the_wall() {
    let planet = alpine_planet();
    let maker = TileMaker::new(planet);
    let (mut points, mut astray, mut at_edge) = (0, 0, 0);
    for id in tongue_tiles(10.0, 16) {
        let sampler = Sampler::new(planet, id.level);
        for margin in &maker.window(id).forms.margin_bends {
            let ValleyStretch { site, reach, .. } = margin.course;
            if reach.discharge_m3s == 0.0 || TileId::locate(site.centre, id.level).0 != id {
                continue;
            }
            assert!(reach.from.floor_m >= reach.to.floor_m);
            let ground = sampler.ground(reach.from.place.direction);
            let [ice, wall] = [80.0, -40.0].map(|m| {
                sampler.ground(site.place(Vec2::Y * (m * margin.ice_side), planet.grid.radius_m()))
            });
            points += 1;
            astray += usize::from(
                is_iced(&ground) || (ground.surface_m - reach.from.floor_m).abs() > 4.0,
            );
            at_edge += usize::from(is_iced(&ice) && !is_iced(&wall));
        }
    }
    assert!(points > 1000 && astray * 50 < points, "{astray} of {points}");
    assert!(at_edge * 10 > points * 8, "{at_edge} of {points}");
}

#[test]
fn tiles_agree_along_a_glaciers_edge() {
    for spacing_m in [600.0, 150.0, 40.0, 5.0] {
        for id in tongue_tiles(spacing_m, 5) {
            assert_seamless(alpine_planet(), id);
        }
    }
}

#[test]
fn a_small_tile_has_the_same_glaciers_as_a_whole_one() {
    // On this planet glaciers are born on samples that are close for their width.
    let planet = &make(updated!(Recipe { radius_km: 2050.0, ..alpine_planet().recipe.clone() }));
    let [whole, small] = [TileMaker::new(planet), TileMaker::for_spots(planet, 0)];
    for spacing_m in [600.0, 200.0] {
        for id in tiles(planet, spacing_m, |cell| is_alpine(planet, cell)) {
            let tile = whole.tile(id);
            for step in 0..64 {
                let at = (DVec2::new((step % 8).into(), (step / 8).into()) + 0.5) * 32.0;
                let spot = small.childless_tile(TileId::locate_spot(id.direction(at), id.level).0);
                let (corner, side) = (spot.id.origin() - id.origin(), spot.id.intervals() as i32);
                for (x, y) in (0..side * side).map(|i| (i % side, i / side)) {
                    let whole_m = tile.ground_m[tile.index(corner.x + x, corner.y + y)];
                    assert_eq!(spot.ground_m[spot.index(x, y)], whole_m, "{:?}", spot.id);
                }
            }
        }
    }
}
