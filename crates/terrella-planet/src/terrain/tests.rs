use super::tools::filters::{extremes, level_above, resize};
use super::*;
use crate::Error;
use crate::recipe::Preset;

const METHODS: [TerrainMethod; 4] =
    [TerrainMethod::Tectonic, TerrainMethod::Midpoint, TerrainMethod::Faults, TerrainMethod::Hills];

fn terrain(cells: u32, change: impl FnOnce(&mut Recipe)) -> Terrain {
    let mut recipe = Recipe { seed: "test".into(), cells, hills: 3000, ..Recipe::default() };
    change(&mut recipe);
    Terrain::generate(&recipe, &Progress::default(), &mut Vec::new()).unwrap()
}

fn share(grid: &Grid, counts: impl Fn(usize) -> bool) -> f64 {
    let cells = 0..grid.cell_count();
    let area: f64 = cells.clone().filter(|&c| counts(c)).map(|c| grid.area_m2(c)).sum();
    area / cells.map(|c| grid.area_m2(c)).sum::<f64>()
}

fn land_share(terrain: &Terrain) -> f64 {
    share(terrain.elevation_m.grid(), |cell| terrain.elevation_m[cell] > 0.0)
}

fn land_above(terrain: &Terrain, share: f64) -> f32 {
    let heights = &terrain.elevation_m;
    level_above(heights, (0..heights.len()).filter(|&cell| heights[cell] > 0.0), share)
}

fn mean_over_land(terrain: &Terrain, value: impl Fn(usize) -> f32) -> f32 {
    let land = (0..terrain.elevation_m.len()).filter(|&cell| terrain.elevation_m[cell] > 0.0);
    land.clone().map(value).sum::<f32>() / land.count() as f32
}

/// The share of the land that is in its largest piece.
fn largest_landmass(terrain: &Terrain) -> f32 {
    let mut unseen: Vec<bool> = terrain.elevation_m.iter().map(|&metres| metres > 0.0).collect();
    let all = unseen.iter().filter(|&&land| land).count();
    let mut largest = 0;
    for start in 0..unseen.len() {
        let mut stack = vec![start];
        let mut size = 0;
        while let Some(cell) = stack.pop() {
            if std::mem::take(&mut unseen[cell]) {
                size += 1;
                stack.extend(terrain.elevation_m.grid().sides(cell));
            }
        }
        largest = largest.max(size);
    }
    largest as f32 / all as f32
}

fn assert_valid(terrain: &Terrain) {
    assert!(terrain.elevation_m.iter().all(|metres| metres.abs() < 100_000.0));
    assert!(terrain.roughness.iter().all(|roughness| (0.0..=1.0).contains(roughness)));
}

#[test]
fn every_method_meets_any_land_share() {
    for method in METHODS {
        for land in [0.0, 0.29, 0.8, 1.0] {
            let made = terrain(32, |r| (r.terrain, r.land) = (method, land));
            assert_valid(&made);
            let slack = if land.fract() == 0.0 { 0.0 } else { 0.002 };
            assert!((land_share(&made) - land).abs() <= slack, "{method:?} at {land}");
        }
    }
}

#[test]
fn a_seed_gives_the_same_continents_at_any_resolution_and_radius() {
    for method in METHODS {
        let coarse = terrain(64, |r| (r.terrain, r.radius_km) = (method, 1000.0)).elevation_m;
        let fine = resize(&terrain(256, |r| r.terrain = method).elevation_m, coarse.grid());
        let agreement = share(coarse.grid(), |cell| (coarse[cell] > 0.0) == (fine[cell] > 0.0));
        assert!(agreement > 0.96, "{method:?}: {agreement}");
    }
}

#[test]
fn thread_count_changes_nothing() {
    for method in METHODS {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| terrain(64, |r| (r.terrain, r.craters) = (method, 50)))
        });
        assert!(*one.elevation_m == *three.elevation_m && *one.roughness == *three.roughness);
        assert!(*one.plate == *three.plate && *one.rift == *three.rift);
    }
}

#[test]
fn no_method_has_a_seam_at_the_cubes_edges() {
    for method in METHODS {
        let heights = terrain(64, |r| r.terrain = method).elevation_m;
        let grid = heights.grid();
        let steps = |from: i32| -> f32 {
            let cells = (0..heights.len()).filter(|&cell| grid.position(cell).1 == from);
            cells.map(|cell| (heights[cell] - heights[grid.sides(cell)[0]]).abs()).sum()
        };
        let ratio = steps(63) / steps(61);
        assert!((0.7..1.3).contains(&ratio), "{method:?}: {ratio}");
    }
}

#[test]
fn tectonic_worlds_are_mostly_plain_with_high_ranges_shelves_and_trenches() {
    for seed in ["a", "b", "c"] {
        let made = terrain(128, |r| r.seed = seed.into());
        let heights = &made.elevation_m;
        assert!((250.0..700.0).contains(&land_above(&made, 0.5)), "{seed}");
        assert!((2800.0..5800.0).contains(&land_above(&made, 0.01)), "{seed}");
        let shelf = share(heights.grid(), |cell| (-200.0..0.0).contains(&heights[cell]));
        assert!((0.025..0.09).contains(&shelf), "{seed}: {shelf}");
        assert!(extremes(heights).0 < -6500.0, "{seed}");
        assert!(made.rift.iter().any(|&rift| rift > 100), "{seed}");
        assert!((0..16).all(|plate| made.plate.contains(&plate)), "{seed}");
        let rugged = mean_over_land(&made, |cell| f32::from(made.roughness[cell] > 0.5));
        let smooth = mean_over_land(&made, |cell| f32::from(made.roughness[cell] < 0.2));
        assert!(rugged > 0.02 && smooth > 0.25, "{seed}: {rugged}, {smooth}");
    }
}

#[test]
fn the_highest_land_lies_near_plate_boundaries() {
    let made = terrain(64, |_| {});
    let grid = made.plate.grid();
    let plate = &made.plate;
    let border = (0..plate.len()).filter(|&c| grid.sides(c).iter().any(|&s| plate[s] != plate[c]));
    let border: Vec<_> = border.map(|cell| grid.direction(cell).as_vec3()).collect();
    let km = tools::distances::nearest(grid, &border).time;
    let is_high = |cell: usize| made.elevation_m[cell] > 3000.0;
    assert!(share(grid, |cell| is_high(cell) && km[cell] < 1200.0) > 0.9 * share(grid, is_high));
}

#[test]
fn continents_run_from_one_landmass_to_islands() {
    assert!(largest_landmass(&terrain(64, |r| r.continents = 1)) > 0.85);
    assert!(largest_landmass(&terrain(64, |r| (r.continents, r.land) = (60, 0.15))) < 0.35);
}

#[test]
fn mountain_height_and_roughness_do_as_they_say() {
    let [low, high] = [0.5, 2.0].map(|factor| terrain(64, |r| r.mountain_height = factor));
    assert!(land_above(&high, 0.01) > 2.5 * land_above(&low, 0.01));
    let [calm, wild] = [0.5, 1.5].map(|factor| {
        let made = terrain(64, |r| r.roughness = factor);
        mean_over_land(&made, |cell| made.roughness[cell])
    });
    assert!(wild > 2.0 * calm);
}

#[test]
fn erosion_drains_the_pits_and_keeps_the_land() {
    let [raw, worn] = [0.0, 1.0].map(|erosion| {
        terrain(128, |r| (r.terrain, r.erosion) = (TerrainMethod::Midpoint, erosion))
    });
    let pits = |made: &Terrain| {
        let heights = &made.elevation_m;
        mean_over_land(made, |c| {
            f32::from(heights.grid().neighbours(c).all(|n| heights[n] >= heights[c]))
        })
    };
    assert!(pits(&raw) > 0.01 && pits(&worn) == 0.0, "{} {}", pits(&raw), pits(&worn));
    let kept = land_above(&worn, 0.1) / land_above(&raw, 0.1);
    assert!((0.6..1.0).contains(&kept), "{kept}");
}

#[test]
fn the_classic_parameters_change_the_land() {
    let steepness = |method, change: fn(&mut Recipe)| {
        let made = terrain(64, |r| {
            r.terrain = method;
            r.erosion = 0.0;
            r.plains = 0.0;
            change(r);
        });
        let heights = &made.elevation_m;
        mean_over_land(&made, |cell| (heights[cell] - heights[heights.grid().sides(cell)[0]]).abs())
    };
    let midpoint = |change| steepness(TerrainMethod::Midpoint, change);
    let usual = midpoint(|_| {});
    assert!((midpoint(|r| r.midpoint_variability_m *= 2.0) / usual - 2.0).abs() < 0.01);
    assert!(midpoint(|r| r.midpoint_roughness = 2.2) < 0.5 * usual);
    assert!(midpoint(|r| r.midpoint_random_weights = true) > 1.1 * usual);
    assert!(midpoint(|r| r.smoothing_km = 800.0) < 0.5 * usual);
    assert!(midpoint(|r| r.plains = 1.0) < 0.8 * usual);
    let hills = |change| steepness(TerrainMethod::Hills, change);
    assert!(hills(|r| r.hill_max_radius = 5.0) > 1.3 * hills(|r| r.hill_min_radius = 20.0));
    let [round, flat] = [1.0, 4.0].map(|power| {
        let made = terrain(32, |r| (r.terrain, r.hill_flattening) = (TerrainMethod::Hills, power));
        extremes(&made.elevation_m).0
    });
    assert!(flat > 0.5 * round, "valleys at {flat} and {round}");
}

#[test]
fn one_fault_raises_a_hemisphere() {
    let made = terrain(32, |r| {
        (r.terrain, r.faults, r.land, r.erosion) = (TerrainMethod::Faults, 1, 0.5, 0.0)
    });
    let heights = &made.elevation_m;
    let grid = made.elevation_m.grid();
    let opposed =
        share(grid, |cell| (heights[cell] > 0.0) != (heights.nearest(-grid.direction(cell)) > 0.0));
    assert!(opposed > 0.99 && largest_landmass(&made) == 1.0);
}

#[test]
fn scaling_to_a_height_range_moves_no_coast() {
    let made = terrain(32, |r| {
        (r.terrain, r.deepest_m, r.highest_m) = (TerrainMethod::Faults, 900.0, 12_000.0)
    });
    let (low, high) = extremes(&made.elevation_m);
    assert!((low + 900.0).abs() < 0.1 && (high - 12_000.0).abs() < 0.1);
    assert!((land_share(&made) - 0.29).abs() < 0.002);
}

#[test]
fn craters_are_pits_with_raised_rims() {
    let mut heights = Field::filled(&Grid::new(128, 1.0), 0.0);
    craters::bombard(&mut heights, 300, crate::base::hash::Seed::from_text("craters"));
    let (low, high) = extremes(&heights);
    assert!(low < -500.0 && high > 200.0 && high < -low, "{low} to {high}");
    assert!(share(heights.grid(), |cell| heights[cell] == 0.0) > 0.7);
}

#[test]
fn extreme_settings_and_presets_make_valid_worlds() {
    let changes: [fn(&mut Recipe); 5] = [
        |r| {
            (r.plates, r.continents, r.hotspots, r.roughness, r.mountain_height) =
                (3, 60, 0, 0.0, 0.0)
        },
        |r| {
            (r.plates, r.continents, r.hotspots, r.roughness, r.mountain_height) =
                (60, 1, 200, 2.0, 3.0)
        },
        |r| (r.radius_km, r.smoothing_km, r.erosion, r.land) = (200.0, 2000.0, 3.0, 0.999),
        |r| {
            (r.terrain, r.hills, r.hill_min_radius, r.hill_max_radius) =
                (TerrainMethod::Hills, 1, 0.1, 0.1)
        },
        |r| (r.terrain, r.hill_min_radius, r.hill_max_radius) = (TerrainMethod::Hills, 90.0, 1.0),
    ];
    changes.into_iter().for_each(|change| assert_valid(&terrain(32, change)));
    Preset::ALL.iter().for_each(|preset| assert_valid(&terrain(32, |r| *r = preset.recipe(r))));
}

#[test]
fn cancelling_stops_the_work() {
    let progress = Progress::default();
    progress.cancel();
    let made = Terrain::generate(&Recipe::default(), &progress, &mut Vec::new());
    assert!(matches!(made, Err(Error::Cancelled)));
}
