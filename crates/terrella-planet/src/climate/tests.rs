//! The whole stage, on made-up planets and on the built-in Earth.

use std::sync::LazyLock;

use glam::{DMat3, DVec3};

use super::*;
use crate::base::stored::LayerSource;
use crate::{LatLon, Water};

const JANUARY: usize = 0;
const JULY: usize = 6;

pub(super) struct Trial {
    pub elevation_m: Field<f32>,
    pub climate: Climate,
}

fn recipe() -> Recipe {
    Recipe { cells: 64, ..Recipe::default() }
}

fn terrain_of(recipe: &Recipe) -> Terrain {
    Terrain::generate(recipe, &Progress::default(), &mut Vec::new()).unwrap()
}

pub(super) static EARTH: LazyLock<Trial> = LazyLock::new(|| {
    let recipe = Recipe { cells: 128, heightmap: Some("earth".into()), ..recipe() };
    Trial::on(&recipe, terrain_of(&recipe).elevation_m)
});

impl Trial {
    fn on(recipe: &Recipe, elevation_m: Field<f32>) -> Self {
        let climate = Climate::over(&elevation_m, recipe, &Progress::default()).unwrap();
        Self { elevation_m, climate }
    }

    fn new(recipe: &Recipe, height_m: impl Fn(LatLon) -> f32 + Send + Sync) -> Self {
        let grid = recipe.grid();
        Self::on(recipe, Field::from_fn(&grid, |cell| height_m(LatLon::of(grid.direction(cell)))))
    }

    fn toward(&self, direction: DVec3) -> LocalClimate {
        let height_m = self.elevation_m.sample(direction).max(0.0);
        self.climate.at(direction, height_m, height_m)
    }

    fn at(&self, lat: f64, lon: f64) -> LocalClimate {
        self.toward(LatLon::new(lat, lon).direction())
    }

    fn ice(&self, direction: DVec3, month: usize) -> Ice {
        let height_m = self.elevation_m.sample(direction);
        let water = if height_m > 0.0 { Water::Dry } else { Water::Sea };
        self.toward(direction).ice(month, water, -height_m)
    }

    fn land(&self) -> impl Iterator<Item = DVec3> {
        places().filter(|&place| self.elevation_m.sample(place) > 0.0)
    }
}

/// Evenly spread over the sphere.
fn places() -> impl Iterator<Item = DVec3> {
    const COUNT: u32 = 20_000;
    (0..COUNT).map(|i| {
        let sin_lat = 1.0 - f64::from(2 * i + 1) / f64::from(COUNT);
        LatLon::new(libm::asin(sin_lat).to_degrees(), f64::from(i) * 137.507_764).direction()
    })
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), v| (sum + f64::from(v), count + 1.0));
    (sum / count) as f32
}

/// A low continent from pole to pole, a third of the way round.
fn continent(place: LatLon) -> f32 {
    if place.lon.abs() < 60.0 { 200.0 } else { -4000.0 }
}

#[test]
fn no_tilt_means_no_seasons() {
    let trial = Trial::on(&Recipe { axial_tilt: 0.0, ..recipe() }, EARTH.elevation_m.clone());
    for local in places().map(|place| trial.toward(place)) {
        assert!(local.warmest_month_c() - local.coldest_month_c() < 0.1, "{local:?}");
        let mean_mm = local.annual_rain_mm() / 12.0;
        assert!(local.rainfall_mm.iter().all(|mm| (mm - mean_mm).abs() < 0.1 + 0.02 * mean_mm));
    }
}

#[test]
fn an_eccentric_orbit_gives_both_hemispheres_the_same_seasons() {
    let trial = Trial::new(&Recipe { axial_tilt: 0.0, eccentricity: 0.2, ..recipe() }, continent);
    for lat in [-40.0, 0.0, 40.0] {
        let celsius = trial.at(lat, 0.0).temperature_c;
        assert!(celsius[JANUARY] > celsius[JULY] + 5.0, "{celsius:?}");
    }
}

#[test]
fn the_hemispheres_have_opposite_seasons() {
    let trial = Trial::new(&recipe(), continent);
    let (north, south) = (trial.at(45.0, 0.0), trial.at(-45.0, 0.0));
    assert!(north.temperature_c[JULY] > north.temperature_c[JANUARY] + 20.0);
    for month in 0..12 {
        assert!((north.temperature_c[month] - south.temperature_c[(month + 6) % 12]).abs() < 0.3);
    }
    let north = trial.at(12.0, 0.0).rainfall_mm;
    let south = trial.at(-12.0, 0.0).rainfall_mm;
    assert!(north[JULY] > 5.0 * north[JANUARY] && south[JANUARY] > 5.0 * south[JULY]);
}

#[test]
fn the_sea_warms_later_and_less_than_the_land() {
    let trial = Trial::new(&recipe(), continent);
    let [land, sea] = [0.0, 180.0].map(|lon| trial.at(45.0, lon));
    let swing_k = |local: &LocalClimate| local.warmest_month_c() - local.coldest_month_c();
    let peak = |local: &LocalClimate| {
        local.temperature_c.iter().position(|&celsius| celsius == local.warmest_month_c())
    };
    assert!(swing_k(&land) > 2.0 * swing_k(&sea));
    assert!(peak(&land) == Some(JULY) && peak(&sea) > peak(&land));
}

#[test]
fn a_ridge_casts_a_rain_shadow_that_changes_side_with_the_spin() {
    let ridge = |place: LatLon| match place.lon.abs() as f32 {
        lon if lon < 8.0 => 100.0 + 2500.0 * (1.0 - lon / 3.0).max(0.0),
        _ => -4000.0,
    };
    for retrograde in [false, true] {
        let trial = Trial::new(&Recipe { retrograde, ..recipe() }, ridge);
        let rain_mm = |lat: f64, lon: f64| {
            trial.at(lat, if retrograde { -lon } else { lon }).annual_rain_mm()
        };
        // Westerlies at 48°, trades at 15°.
        for (lat, windward) in [(48.0, -2.5), (-48.0, -2.5), (15.0, 2.5)] {
            let wet_mm = rain_mm(lat, windward);
            let dry_mm = rain_mm(lat, -windward);
            assert!(wet_mm > 2.5 * dry_mm, "{lat}°: {wet_mm} and {dry_mm}");
        }
    }
}

#[test]
fn more_warmth_means_less_ice() {
    let [cold, mild, warm] = [-8.0, 0.0, 8.0].map(|warmth| {
        let trial = Trial::on(&Recipe { warmth, ..recipe() }, EARTH.elevation_m.clone());
        let iced = |place| f32::from(trial.ice(place, JANUARY) != Ice::None);
        (mean(places().map(iced)), mean(places().map(|p| trial.toward(p).mean_temperature_c())))
    });
    assert!(cold.0 > 1.2 * mild.0 && mild.0 > 1.2 * warm.0, "{cold:?} {mild:?} {warm:?}");
    assert!((mild.1 - 14.0).abs() < 1.0, "{mild:?}");
    assert!((mild.1 - cold.1 - 8.0).abs() < 1.5 && (warm.1 - mild.1 - 8.0).abs() < 1.5);
}

#[test]
fn wetness_scales_the_rain() {
    let [none, half, double] = [0.0, 0.5, 2.0].map(|wetness| {
        let trial = Trial::new(&Recipe { wetness, ..recipe() }, continent);
        mean(places().map(|place| trial.toward(place).annual_rain_mm()))
    });
    assert_eq!(none, 0.0);
    assert!((3.0..5.0).contains(&(double / half)), "{half} {double}");
}

#[test]
fn all_that_evaporates_falls_again() {
    let relief = relief_of(&EARTH.elevation_m, Axes::of(&recipe()));
    let solution =
        model::solve(&TUNED, &planet_of(&recipe()), &relief, |_| Ok::<(), ()>(())).unwrap();
    let [rain, evaporation] = [&solution.rain_mm_day, &solution.evaporation_mm_day].map(|map| {
        let rows = map.zonal_means();
        let row = |place: DVec3| (LatLon::of(place).lat / 180.0 + 0.5) * rows.len() as f64;
        365.25 * mean(places().map(|place| rows[row(place) as usize].annual_mean()))
    });
    assert!((rain / evaporation - 1.0).abs() < 0.02, "{rain} {evaporation}");
    let brought_down = mean(places().map(|place| EARTH.toward(place).annual_rain_mm()));
    assert!((brought_down / rain - 1.0).abs() < 0.02, "{brought_down} {rain}");
}

#[test]
fn extreme_planets_give_sensible_values() {
    let changes: [fn(&mut Recipe); 15] = [
        |r| r.axial_tilt = 0.0,
        |r| r.axial_tilt = 45.0,
        |r| r.axial_tilt = 70.0,
        |r| r.axial_tilt = 90.0,
        |r| r.land = 0.0,
        |r| r.land = 1.0,
        |r| (r.land, r.axial_tilt) = (1.0, 60.0),
        |r| r.radius_km = 200.0,
        |r| (r.radius_km, r.day_hours) = (30_000.0, 4.0),
        |r| r.day_hours = 1000.0,
        |r| (r.warmth, r.wetness) = (60.0, 5.0),
        |r| (r.warmth, r.wetness) = (-60.0, 0.0),
        |r| (r.axial_tilt, r.eccentricity) = (90.0, 0.5),
        |r| (r.axial_tilt, r.eccentricity, r.land, r.day_hours) = (90.0, 0.5, 0.9, 1000.0),
        |r| (r.axial_tilt, r.eccentricity, r.warmth, r.day_hours) = (60.0, 0.5, -60.0, 4.0),
    ];
    for change in changes {
        let mut recipe = Recipe { cells: 32, ..recipe() };
        change(&mut recipe);
        let trial = Trial::on(&recipe, terrain_of(&recipe).elevation_m);
        let warmth_k = recipe.warmth as f32;
        let mean_c = mean(places().map(|place| trial.toward(place).mean_temperature_c()));
        assert!((mean_c - warmth_k - 14.0).abs() < 15.0, "{mean_c} °C\n{recipe}");
        for (index, place) in places().enumerate().step_by(7) {
            let local = trial.toward(place);
            let month = index % 12;
            // A pole that faces the sun at half the distance, all summer, would near 230 °C.
            let sensible =
                local.temperature_c.iter().all(|c| (-130.0..230.0).contains(&(c - warmth_k)))
                    && local
                        .rainfall_mm
                        .iter()
                        .all(|mm| (0.0..=8000.0 * recipe.wetness as f32).contains(mm))
                    && trial.climate.wind_m_s(place, month).length() < 35.0
                    && trial.climate.current_m_s(place, month).length() < 4.0;
            assert!(sensible, "{local:?} at {place}\n{recipe}");
        }
    }
}

/// A score can move no more than the share of land that changes class, and most changes cancel.
#[test]
fn earth_turned_mirrored_or_flipped_keeps_its_climate() {
    let moves = [
        (DMat3::from_rotation_z(2.0), false, 0, 0.94),
        (DMat3::from_diagonal(DVec3::new(1.0, -1.0, 1.0)), true, 0, 0.995),
        (DMat3::from_diagonal(DVec3::new(1.0, 1.0, -1.0)), false, 6, 0.98),
    ];
    for (moved, retrograde, months_on, least_kept) in moves {
        let grid = EARTH.elevation_m.grid();
        let back = moved.transpose();
        let heights =
            Field::from_fn(grid, |cell| EARTH.elevation_m.sample(back * grid.direction(cell)));
        let trial = Trial::on(&Recipe { retrograde, ..recipe() }, heights);
        let pair = |place: DVec3| {
            let height_m = EARTH.elevation_m.sample(place);
            (EARTH.toward(place), trial.climate.at(moved * place, height_m, height_m))
        };
        let pairs: Vec<_> = EARTH.land().map(pair).collect();
        let kept = mean(pairs.iter().map(|(a, b)| f32::from(koppen_class(a) == koppen_class(b))));
        let shift_k = mean(
            pairs.iter().map(|(a, b)| (a.temperature_c[0] - b.temperature_c[months_on]).abs()),
        );
        assert!(kept > least_kept && shift_k < 0.2, "{moved}: {kept}, {shift_k} K");
    }
}

#[test]
fn earth_has_its_monsoon_its_gyres_and_its_pack_ice() {
    let place = |lat, lon| LatLon::new(lat, lon).direction();
    let [winter, summer] =
        [JANUARY, JULY].map(|month| EARTH.climate.wind_m_s(place(12.0, 87.0), month));
    assert!(winter.max_element() < -1.0 && summer.min_element() > 1.0, "{winter} {summer}");

    let north_m_s = |lat, lon| EARTH.climate.current_m_s(place(lat, lon), JANUARY).y;
    assert!(north_m_s(31.0, -80.0) > 0.1, "the Gulf Stream");
    assert!(north_m_s(-30.0, 33.0) < -0.1, "the Agulhas");
    let [norway, labrador] = [(60.0, 5.0), (60.0, -64.0)].map(|(lat, lon)| EARTH.at(lat, lon));
    assert!(norway.mean_temperature_c() > labrador.mean_temperature_c() + 5.0);

    assert!((0..12).all(|month| EARTH.ice(place(86.0, 180.0), month) == Ice::Sea));
    assert_eq!([2, 8].map(|month| EARTH.ice(place(60.0, -86.0), month)), [Ice::Sea, Ice::None]);
    assert_eq!(EARTH.ice(place(74.0, -40.0), JULY), Ice::Glacier);
}

#[test]
fn generated_worlds_have_all_five_main_groups() {
    for (seed, radius_km) in [("terrella", 6371.0), ("1", 6371.0), ("2", 3186.0), ("3", 1593.0)] {
        let recipe = Recipe { seed: seed.into(), radius_km, ..recipe() };
        let trial = Trial::on(&recipe, terrain_of(&recipe).elevation_m);
        let code = |place| KOPPEN_CLASSES[usize::from(koppen_class(&trial.toward(place))) - 1].0;
        for group in ["A", "B", "C", "D", "E"] {
            assert!(trial.land().any(|place| code(place).starts_with(group)), "{seed}: {group}");
        }
    }
}

#[test]
fn the_poles_and_the_antimeridian_leave_no_mark() {
    let column = |lat, lon| EARTH.climate.column(LatLon::new(lat, lon).direction());
    let pairs = [
        (column(40.0, 179.9999), column(40.0, -179.9999)),
        (column(89.9999, 0.0), column(89.9999, 100.0)),
        (column(-89.9999, -70.0), column(-89.9999, 100.0)),
    ];
    for (a, b) in pairs {
        assert!((a.sea_level_c[JULY] - b.sea_level_c[JULY]).abs() < 0.01);
        assert!((a.rain_mm[JULY] - b.rain_mm[JULY]).abs() < 0.01);
    }
}

#[test]
fn a_stored_climate_comes_back_whole_and_a_damaged_one_is_refused() {
    let recipe = Recipe { cells: 32, ..recipe() };
    let terrain = terrain_of(&recipe);
    let climate = Climate::simulate(&recipe, &terrain, &Progress::default()).unwrap();
    let mut sink = LayerSink::default();
    climate.store(&mut sink);
    let restore = |damaged: &str, damage: fn(&mut Vec<u8>)| {
        let mut source = LayerSource::default();
        for layer in &sink.layers {
            let mut bytes = layer.bytes.to_vec();
            if layer.name == damaged {
                damage(&mut bytes);
            }
            source.layers.insert(layer.name.clone(), (layer.element_type.into(), bytes.into()));
        }
        Climate::restore(&recipe, &terrain, &mut source)
    };

    let back = restore("", |_| {}).unwrap();
    assert_eq!(*back.annual_rain_mm, *climate.annual_rain_mm);
    for place in places().step_by(100) {
        assert_eq!(back.at(place, 500.0, 0.0), climate.at(place, 500.0, 0.0));
        assert_eq!(back.wind_m_s(place, 11), climate.wind_m_s(place, 11));
        assert_eq!(back.current_m_s(place, 11), climate.current_m_s(place, 11));
    }
    let damages: [fn(&mut Vec<u8>); 3] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() - 48),
        |bytes| bytes[..4].copy_from_slice(&(-1e9f32).to_ne_bytes()),
    ];
    for layer in &sink.layers {
        for damage in damages {
            assert!(restore(&layer.name, damage).err().unwrap().contains(&layer.name));
        }
    }
}

#[test]
fn a_long_year_has_stronger_seasons_and_a_bright_sun_is_warmer() {
    let at_sea = |recipe: Recipe| Trial::new(&recipe, |_| -4000.0).at(40.0, 0.0);
    let swing_k = |climate: &LocalClimate| climate.warmest_month_c() - climate.coldest_month_c();
    let usual = at_sea(recipe());
    assert!(swing_k(&at_sea(Recipe { year_days: 1500.0, ..recipe() })) > 1.5 * swing_k(&usual));
    assert!(swing_k(&at_sea(Recipe { year_days: 60.0, ..recipe() })) < 0.5 * swing_k(&usual));
    let warming_k = at_sea(Recipe { sunlight: 1.2, ..recipe() }).mean_temperature_c()
        - usual.mean_temperature_c();
    assert!((8.0..20.0).contains(&warming_k), "{warming_k}");
}

#[test]
fn a_locked_planet_has_a_wet_day_a_frozen_night_and_a_wind_between_them() {
    let planet = Trial::new(&Recipe { tidally_locked: true, ..recipe() }, |_| -4000.0);
    let noon = planet.at(0.0, 0.0);
    let midnight = planet.at(0.0, 180.0);
    assert!(noon.coldest_month_c() > 20.0 && midnight.warmest_month_c() < -20.0);
    assert!(noon.annual_rain_mm() > 20.0 * midnight.annual_rain_mm());
    assert!(noon.warmest_month_c() - noon.coldest_month_c() < 1.0);
    for (lat, lon) in [(0.0, 60.0), (0.0, -60.0), (60.0, 0.0), (-60.0, 0.0)] {
        let warmth_c = planet.at(lat, lon).mean_temperature_c();
        assert!((warmth_c - planet.at(0.0, 60.0).mean_temperature_c()).abs() < 1.0);
        let wind = planet.climate.wind_m_s(LatLon::new(lat, lon).direction(), JULY);
        assert!(wind.dot(Vec2::new(-lon as f32, -lat as f32).normalize()) > 2.0, "{wind}");
    }
}

#[test]
fn the_edge_of_the_lasting_ice_is_no_parallel() {
    let planet = Trial::on(&recipe(), terrain_of(&recipe()).elevation_m);
    for pole in [1.0, -1.0] {
        let edge = |lon: i32| {
            let is_iced = |lat: &i32| {
                let place = LatLon::new(pole * f64::from(*lat), f64::from(5 * lon)).direction();
                (0..12).all(|month| planet.ice(place, month) == Ice::Sea)
            };
            (50..90).find(is_iced)
        };
        let edges: Vec<i32> = (0..72).filter_map(edge).collect();
        assert!(edges.iter().max().unwrap() - edges.iter().min().unwrap() >= 7, "{edges:?}");
    }
}
