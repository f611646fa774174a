use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::Planet;
use crate::base::math::smoothstep;
use crate::climate::LocalClimate;
use crate::world::samples::{cold_world, make, mild_world, small_recipe};

fn drained(planet: &Planet, recipe: &Recipe, terrain: &Terrain) -> Hydrology {
    Hydrology::drain(
        recipe,
        terrain,
        &planet.climate,
        planet.formative_normals(),
        |_, m3s| m3s,
        &Progress::default(),
    )
    .unwrap()
}

/// The sample world's land with other heights and roughness, under its own climate.
fn reshaped(
    planet: &Planet,
    height_m: impl Fn(usize) -> f32 + Send + Sync,
    roughness: f32,
) -> Terrain {
    Terrain {
        elevation_m: Field::from_fn(&planet.grid, height_m),
        roughness: Field::filled(&planet.grid, roughness),
        plate: Field::filled(&planet.grid, 0),
        rift: Field::filled(&planet.grid, 0),
        marks: Default::default(),
    }
}

fn land_cells(water: &Hydrology) -> impl Iterator<Item = usize> + '_ {
    (0..water.basin.len()).filter(|&cell| !water.network.is_sea(cell))
}

fn count(water: &Hydrology, kind: Water) -> usize {
    water.lakes.list.iter().filter(|lake| lake.kind() == kind).count()
}

static DRY_WORLD: LazyLock<Planet> =
    LazyLock::new(|| make(Recipe { wetness: 0.25, ..small_recipe() }));

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn water_runs_downhill_and_lakes_are_level_with_one_outlet(
        seed: u32, is_dry: bool, bumps_m in 0.0f32..900.0, rise_m in -500.0f32..6000.0, roughness in 0.0f32..1.0,
    ) {
        let planet = if is_dry { &*DRY_WORLD } else { cold_world() };
        let bump = |cell| crate::base::hash::smooth_noise(seed, planet.grid.direction(cell) * 9.0).x;
        let terrain = reshaped(planet, |cell| planet.terrain.elevation_m[cell] + rise_m + bumps_m * bump(cell), roughness);
        let water = drained(planet, &Recipe { seed: seed.to_string(), ..planet.recipe.clone() }, &terrain);

        prop_assert_eq!(water.network.upstream_first().len(), land_cells(&water).count(), "a loop");
        let mut outlets = vec![0; water.lakes.list.len() + 1];
        for cell in land_cells(&water) {
            let (next, surface_m) = (water.network.receiver(cell), water.river_height_m[cell].max(0.0));
            prop_assert!(next.is_none_or(|next| water.river_height_m[next] <= surface_m));
            prop_assert!(water.lakes.at(cell).is_none_or(|lake| lake.level_m == surface_m));
            let lake = water.lakes.id[cell];
            outlets[lake as usize] += usize::from(next.is_none_or(|next| water.lakes.id[next] != lake));
        }
        prop_assert!(outlets[1..].iter().all(|&ways_out| ways_out == 1));
    }
}

#[test]
fn runoff_is_all_accounted_for() {
    for planet in [mild_world(), &*DRY_WORLD] {
        let water = &planet.hydrology;
        let (_, budget) = DrainageInput::route(
            &planet.recipe,
            &planet.terrain,
            &planet.climate,
            planet.formative_normals(),
            &Progress::default(),
        )
        .unwrap();
        let mut rained = 0.0;
        let mut lost = 0.0;
        let mut delivered = 0.0;
        for cell in land_cells(water) {
            let inflow_m3s: f32 =
                water.network.donors(cell).map(|donor| water.discharge_m3s[donor]).sum();
            assert!(budget.runoff_mm[cell] <= planet.climate.annual_rain_mm[cell]);
            rained += budget.runoff_m3s(cell);
            lost += match water.lakes.at(cell).filter(|lake| lake.scoop_m == 0.0) {
                Some(_) => inflow_m3s + budget.runoff_m3s(cell) - water.discharge_m3s[cell],
                None => budget.river_loss_m3s(cell, inflow_m3s).min(inflow_m3s),
            };
            if water.network.land_receiver(cell).is_none() {
                delivered += water.discharge_m3s[cell];
            }
        }
        assert!(delivered > 0.0 && lost > 0.0);
        assert!(((lost + delivered) / rained - 1.0).abs() < 1e-3, "{rained} {lost} {delivered}");
    }
}

#[test]
fn lakes_grow_likelier_with_roughness_and_cold_and_rarer_with_drought() {
    let planet = mild_world();
    let small_lakes = |roughness| {
        let terrain = reshaped(planet, |cell| planet.terrain.elevation_m[cell], roughness);
        count(&drained(planet, &planet.recipe, &terrain), Water::SmallLake)
    };
    assert!(small_lakes(0.6) * 2 > small_lakes(0.05) * 3);
    let mild = count(&planet.hydrology, Water::SmallLake);
    assert_eq!(count(&planet.hydrology, Water::GlacialLake), 0);
    assert!(count(&cold_world().hydrology, Water::GlacialLake) > 2 * mild);
    assert!(count(&DRY_WORLD.hydrology, Water::SmallLake) * 2 < mild);
}

/// A round basin 500 m deep in a plateau that covers the northern half of the planet.
fn basin_kinds(planet: &Planet, rain_mm: f32) -> Option<Water> {
    let centre = crate::LatLon::new(30.0, 10.0).direction();
    let height_m = |cell| {
        let place = planet.grid.direction(cell);
        let bowl_m = 500.0 * smoothstep(0.22, 0.0, place.distance(centre) as f32);
        if place.z > 0.0 { 900.0 - bowl_m } else { -3000.0 }
    };
    let mut climate =
        Climate::simulate(&planet.recipe, &planet.terrain, &Progress::default()).unwrap();
    for (factor, annual_mm) in climate.rain_factor.iter_mut().zip(climate.annual_rain_mm.iter_mut())
    {
        *factor *= rain_mm / std::mem::replace(annual_mm, rain_mm);
    }
    let terrain = reshaped(planet, height_m, 0.05);
    let water = Hydrology::drain(
        &planet.recipe,
        &terrain,
        &climate,
        climate.normals(),
        |_, m3s| m3s,
        &Progress::default(),
    )
    .unwrap();
    water.lakes.at(planet.grid.cell_at(centre)).map(Lake::kind)
}

#[test]
fn a_hollow_holds_a_lake_that_is_salt_where_the_climate_is_dry() {
    assert_eq!(basin_kinds(mild_world(), 2000.0), Some(Water::LargeLake));
    assert_eq!(basin_kinds(mild_world(), 150.0), Some(Water::SaltLake));
}

#[test]
fn snow_waits_for_the_thaw() {
    let temperature_c = [-20.0, -18.0, -10.0, -3.0, 6.0, 13.0, 16.0, 13.0, 6.0, -3.0, -12.0, -18.0];
    let shares = runoff_seasons(&LocalClimate { temperature_c, rainfall_mm: [50.0; 12] });
    assert!(shares[4] > 3.0 && shares[1] < 0.2, "{shares:?}");
}

fn degrees(planet: &Planet, cell: usize) -> crate::LatLon {
    crate::LatLon::of(planet.grid.direction(cell))
}

#[test]
fn a_great_basin_drains_through_a_thin_wall_and_not_over_a_long_low_rise() {
    let planet = mild_world();
    let height_m = |cell: usize| {
        let at = degrees(planet, cell);
        match (at.lat.abs(), at.lon) {
            (40.0.., _) | (_, ..-50.0 | 24.0..) => -100.0,
            (15.0.., _) => 900.0,
            (_, ..-15.0) => 400.0,
            (_, 20.0..) => 480.0,
            (lat, lon) => 200.0 + 2.0 * (lat + (lon - 12.0).abs()) as f32,
        }
    };
    let water = drained(
        planet,
        &planet.recipe,
        &reshaped(planet, |cell| height_m(cell) + 0.1 * (cell * 7919 % 31) as f32, 0.05),
    );
    let mouths = land_cells(&water).filter(|&cell| water.network.land_receiver(cell).is_none());
    let greatest = mouths.max_by_key(|&cell| water.basin_km2[cell] as u32).unwrap();
    assert!(degrees(planet, greatest).lon > 10.0, "{}", degrees(planet, greatest));
}

#[test]
fn rivers_show_no_axis_on_heights_that_come_in_blocks() {
    let planet = mild_world();
    let height_m = |cell: usize| {
        let at = degrees(planet, cell);
        let [north, east] = [at.lat, at.lon].map(|degrees| (degrees / 7.0).round());
        let bump_m = crate::base::hash::unit(crate::base::hash::hash1(
            north as i32 as u32,
            east as i32 as u32,
        ));
        300.0 - 35.0 * north.hypot(east) as f32 + 30.0 * bump_m
    };
    let water = drained(planet, &planet.recipe, &reshaped(planet, height_m, 0.05));
    let rivers = land_cells(&water)
        .filter(|&cell| water.basin_km2[cell] > 5000.0 && degrees(planet, cell).lat.abs() < 40.0);
    let fourfold = |cell: usize| {
        let below =
            std::iter::successors(Some(cell), |&at| water.network.land_receiver(at)).nth(4)?;
        let [from, to] = [cell, below].map(|cell| degrees(planet, cell));
        Some((4.0 * (to.lat - from.lat).atan2(to.lon - from.lon)).cos())
    };
    let headings: Vec<f64> = rivers.filter_map(fourfold).collect();
    let bias = headings.iter().sum::<f64>() / headings.len() as f64;
    assert!(headings.len() > 200 && bias.abs() < 0.25, "{bias} of {}", headings.len());
}
