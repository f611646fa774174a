//! Glaciers, and the streams that meet them.

use terrella_planet::climate::Ice;
use terrella_planet::world::samples::make;
use terrella_planet::{Detail, Progress, Recipe, Water, updated};

use super::course::ValleyStretch;
use super::test_ground::built_planet;
use super::test_support::{forms_over, tiles};
use crate::{RiverEnd, Sampler, river_lines};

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
    let planet = &make(updated!(Recipe {
        cells: 128,
        radius_km: 1593.0,
        warmth: -4.0,
        ..Recipe::default()
    }));
    let is_alpine = |cell: usize| {
        planet.terrain.roughness[cell] > 0.5
            && planet.climate.annual_rain_mm[cell] > 800.0
            && (-8.0..-1.0).contains(&planet.climate.mean_temperature_c[cell])
    };
    let (mut points, mut frozen, mut rivers, mut cut) = (0, 0, 0, 0);
    for id in tiles(planet, 600.0, is_alpine) {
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
