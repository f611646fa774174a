use glam::{DVec2, DVec3, IVec2, Vec2};
use terrella_planet::sphere::{Face, TileId};
use terrella_planet::world::samples::{cold_world, make, mild_world, small_recipe};
use terrella_planet::{Detail, Planet, Recipe, Water, updated};

use super::atolls::Atoll;
use super::test_ground::built_planet;
use super::test_support::{assert_seamless, forms_over, read, ring, stretches, summits, transect};
use super::volcanoes::Volcano;
use super::*;
use crate::forms::course::ValleyStretch;
use crate::{Ground, Sampler, TileMaker};

fn mean_m(grounds: &[Ground]) -> f32 {
    grounds.iter().map(|ground| ground.elevation_m).sum::<f32>() / grounds.len() as f32
}

#[test]
fn lake_beds_and_shores_have_no_spikes() {
    let planet = cold_world();
    let cells = (0..planet.grid.cell_count()).filter(|&cell| planet.hydrology.lakes.id[cell] != 0);
    let maker = TileMaker::new(planet);
    let level = planet.level_of(Detail::SpacingM(40.0));
    let mut samples = 0;
    let mut spikes = 0;
    for cell in cells.step_by(200).take(5) {
        let tile = maker.tile(TileId::locate(planet.hydrology.junctions.place(cell), level).0);
        let row = tile.stride();
        for i in (0..256 * 256).map(|i| tile.index(i % 256, i / 256)) {
            let around = [i - 1, i + 1, i - row, i + row];
            if tile.water[i].is_lake() && around.iter().any(|&j| tile.depth_m[j] > 0.0) {
                let above_m = around.map(|j| tile.ground_m[i] - tile.ground_m[j]);
                spikes += usize::from(
                    above_m.iter().all(|&m| m > 1.0) || above_m.iter().all(|&m| m < -1.0),
                );
                samples += 1;
            }
        }
    }
    assert!(samples > 10_000 && spikes * 2000 < samples, "{spikes} of {samples}");
}

#[test]
fn the_finest_samples_are_at_most_five_metres_apart() {
    let level = mild_world().level_of(Detail::SpacingM(1.0));
    assert!((2.5..=5.0).contains(&mild_world().grid.level_spacing_m(level)));
}

#[test]
fn a_volcano_has_a_crater_and_falls_away_on_every_side() {
    let planet = built_planet();
    let (scale, summits) = summits(planet);
    let volcanoes: Vec<Volcano> = summits
        .iter()
        .filter_map(|top| Volcano::on(&scale, top))
        .filter(|of| super::test_ground::is_offshore(of.site.centre))
        .collect();
    assert!(volcanoes.len() >= 5, "{}", volcanoes.len());
    for Volcano { site, crater_m, .. } in volcanoes.iter().step_by(volcanoes.len() / 3) {
        let [floor, rim, flank] =
            [0.0, *crater_m, 0.4 * site.reach_m].map(|m| read(planet, 60.0, site, ring(m)));
        assert!(mean_m(&floor) < mean_m(&rim) - 0.05 * crater_m);
        assert!(flank.iter().all(|ground| ground.elevation_m < mean_m(&rim)));
        assert!(rim.iter().chain(&flank).all(|ground| ground.water == Water::Dry));
    }
}

#[test]
fn an_atoll_is_a_ring_of_reef_and_cays_round_a_lagoon() {
    let planet = built_planet();
    let (scale, summits) = summits(planet);
    let atolls: Vec<Atoll> = summits.iter().filter_map(|top| Atoll::on(&scale, top)).collect();
    let Atoll { site, radius_m, .. } = atolls.first().unwrap();
    let rays = ring(1.0).map(|way| {
        let grounds =
            read(planet, 150.0, site, (0..150).map(|i| way * (i as f32 * 0.01 * radius_m)));
        grounds.iter().map(|ground| ground.elevation_m).fold(f32::MIN, f32::max)
    });
    let crests_m: Vec<f32> = rays.collect();
    assert!(crests_m.iter().filter(|&&m| m > -3.0).count() > 16, "{crests_m:?}");
    assert!(crests_m.iter().any(|&m| m > 0.0) && crests_m.iter().all(|&m| m < 5.0));
    assert!((-40.0..-15.0).contains(&mean_m(&read(planet, 150.0, site, ring(0.15 * radius_m)))));
    assert!(mean_m(&read(planet, 150.0, site, ring(1.6 * radius_m))) < -60.0);
}

#[test]
fn a_cratered_world_has_bowls_at_every_level() {
    let [planet, plain] = &[16_000, 0].map(|craters| {
        make(updated!(Recipe { craters, land: 1.0, wetness: 0.0, ..small_recipe() }))
    });
    let bowls = |planet: &Planet, id: TileId| {
        let tile = TileMaker::new(planet).tile(id);
        let spacing_m = planet.grid.level_spacing_m(id.level);
        // Opposite points of the rim are averaged, since a bowl may lie on a slope.
        let is_bowl = |&(x, y): &(i32, i32)| {
            let ground_m = |at: IVec2| tile.ground_m[tile.index(x + at.x, y + at.y)];
            let least_m = ground_m(IVec2::ZERO) + 0.3 * spacing_m as f32;
            let mut rim = ring(3.0).map(|at| at.round().as_ivec2());
            rim.all(|at| ground_m(at).midpoint(ground_m(-at)) > least_m)
        };
        (0..250 * 250).map(|i| (i % 250 + 3, i / 250 + 3)).filter(is_bowl).count()
    };
    for level in (planet.level_of(Detail::Regional)..=planet.finest_level()).step_by(4) {
        let id = TileId::locate(Face(0).direction(DVec2::new(0.999_999, 0.4)), level).0;
        let [with, without] = [planet, plain].map(|planet| bowls(planet, id));
        assert!(
            with > 30 && with > 3 * without,
            "level {level}: {with}, and {without} with no craters"
        );
        assert_seamless(planet, id);
    }
}

#[test]
fn a_salt_pan_is_flat_named_and_the_same_at_every_level() {
    let planet = built_planet();
    let is_pan = |&cell: &usize| {
        planet.hydrology.lakes.at(cell).is_some_and(|lake| {
            lake.kind() == Water::SaltLake && planet.terrain.elevation_m[cell] > lake.level_m + 5.0
        })
    };
    let site = LandformSite::new(
        planet.grid.direction((0..planet.grid.cell_count()).find(is_pan).unwrap()),
        DVec3::Z,
        0.0,
    );
    let square = (0..900).map(|i| (Vec2::new((i % 30) as f32, (i / 30) as f32) - 15.0) * 2000.0);
    let places: Vec<DVec3> = square.map(|at| site.place(at, planet.grid.radius_m())).collect();
    let [simple, regional, local] = [Detail::Simple, Detail::Regional, Detail::SpacingM(300.0)]
        .map(|detail| Sampler::new(planet, planet.level_of(detail)).grounds(&places));
    let pan: Vec<f32> = local.iter().filter(|p| p.is_salt_pan()).map(|p| p.elevation_m).collect();
    let is_level =
        |&&m: &&f32| pan.iter().filter(|&&other| (other - m).abs() < 1.0).count() * 2 > pan.len();
    assert!(pan.len() > 30 && pan.iter().filter(is_level).count() * 10 > pan.len() * 8, "{pan:?}");
    for coarser in [simple, regional] {
        let dry = coarser
            .iter()
            .zip(&local)
            .filter(|(a, b)| a.water == Water::Dry && b.water == Water::Dry);
        assert!(dry.filter(|(a, b)| a.is_salt_pan() != b.is_salt_pan()).count() * 5 < pan.len());
    }
}

fn is_lowland_river(planet: &Planet, cell: usize) -> bool {
    let water = &planet.hydrology;
    (100.0..1000.0).contains(&water.discharge_m3s[cell])
        && planet.terrain.roughness[cell] < 0.12
        && water.river_height_m[cell] > 10.0
        && water.lakes.id[cell] == 0
}

#[test]
fn lowland_rivers_leave_oxbows_that_curve_round_dry_land() {
    let planet = built_planet();
    let bends =
        forms_over(planet, 80.0, |cell| is_lowland_river(planet, cell), |forms| &forms.bends);
    let is_oxbow = |bend: &&super::list::OxbowBend| {
        let across = read(planet, 40.0, bend.as_ref(), transect(bend.as_ref().reach_m));
        stretches(&across, |ground| ground.water == Water::SmallLake) == 2
    };
    assert!(bends.iter().filter(is_oxbow).count() >= 1, "of {}", bends.len());
}

#[test]
fn terraces_flatten_treads_and_steepen_scarps_but_reverse_no_slope() {
    let heights_m: Vec<f32> =
        (-20..300).map(|i| terraces::stepped_m(0.1 * i as f32, 0.14)).collect();
    let slopes: Vec<f32> = heights_m.windows(2).map(|pair| (pair[1] - pair[0]) / 0.1).collect();
    assert!(slopes.iter().all(|&slope| slope > 0.0));
    assert_eq!(slopes.chunk_by(|a, b| (*a > 3.0) == (*b > 3.0)).count(), 5);

    let planet = built_planet();
    let courses =
        forms_over(planet, 80.0, |cell| is_lowland_river(planet, cell), |forms| &forms.terraces);
    // Ground gathers at the height of the first tread, and shuns that of the scarp under it.
    let mut on_tread = 0;
    let mut on_scarp = 0;
    for course in &courses {
        for ground in read(planet, 80.0, &course.site, transect(0.7 * course.half_width_m)) {
            let above_m = ground.elevation_m - course.floor_m(Vec2::ZERO);
            on_tread += usize::from((9.5..12.5).contains(&above_m));
            on_scarp += usize::from((15.5..18.5).contains(&above_m));
        }
    }
    assert!(on_tread > 2 * on_scarp + 10, "{on_tread} against {on_scarp}");
}

#[test]
fn a_river_below_mountains_runs_in_several_threads_over_gravel() {
    let planet = built_planet();
    let is_wanted =
        |cell: usize| planet.hydrology.discharge_m3s[cell] > 50.0 && is_braided(planet, cell);
    let courses = forms_over(planet, 80.0, is_wanted, |forms| &forms.braids);
    let is_braid = |course: &&ValleyStretch| {
        let across = read(planet, 10.0, &course.site, transect(0.7 * course.half_width_m));
        stretches(&across, |ground| ground.depth_m > 0.0) >= 3
            && across.iter().any(|ground| ground.cover.sand > 128)
    };
    assert!(courses.len() >= 3 && courses.iter().filter(is_braid).count() * 2 > courses.len());
}

#[test]
fn scoured_land_has_many_level_lakes_with_long_shores() {
    let planet = built_planet();
    let is_wanted = |cell: usize| {
        planet.terrain.elevation_m[cell] > 50.0
            && planet.terrain.roughness[cell] < 0.25
            && planet.climate.annual_rain_mm[cell] > 300.0
            && (-8.0..1.5).contains(&planet.climate.mean_temperature_c[cell])
    };
    let basins = forms_over(planet, 1200.0, is_wanted, |forms| &forms.basins);
    let mut crossings = Vec::new();
    for site in basins.iter().map(AsRef::as_ref) {
        let across = read(planet, 150.0, site, transect(0.55 * site.reach_m));
        let is_lake = |ground: &Ground| ground.water == Water::GlacialLake;
        for pair in across.windows(2).filter(|pair| pair.iter().all(is_lake)) {
            assert_eq!(pair[0].surface_m, pair[1].surface_m, "in a basin of {} m", site.reach_m);
        }
        crossings.push(stretches(&across, is_lake));
    }
    assert!(
        crossings.len() >= 4 && crossings.iter().sum::<usize>() > crossings.len(),
        "{crossings:?}"
    );
}

/// Tiles on the coast, spread over the cells that are wanted.
fn coastal_tiles(
    planet: &Planet,
    spacing_m: f64,
    is_wanted: impl Fn(usize) -> bool,
) -> Vec<DetailTile> {
    let grid = &planet.grid;
    let height_m = &planet.terrain.elevation_m;
    let is_sea = |cell: usize| planet.hydrology.network.is_sea(cell);
    let shore = |cell: usize| {
        let sea = grid.sides(cell).into_iter().find(|&side| is_sea(side))?;
        let share = height_m[cell] / (height_m[cell] - height_m[sea]);
        Some(grid.direction(cell).lerp(grid.direction(sea), share.into()))
    };
    let cells = (0..grid.cell_count()).filter(|&cell| height_m[cell] > 0.0 && is_wanted(cell));
    let places: Vec<DVec3> = cells.filter_map(shore).collect();
    let level: u8 = planet.level_of(Detail::SpacingM(spacing_m));
    let ids = places.iter().step_by(places.len() / 10).map(|&place| TileId::locate(place, level).0);
    ids.map(|id| TileMaker::new(planet).tile(id)).collect()
}

#[test]
fn low_coasts_have_sandy_barriers_and_warm_ones_have_reefs() {
    let planet = built_planet();
    let warmth_c = &planet.climate.mean_temperature_c;
    // Sandy crests between some heights, with lower water close by on both sides.
    let crests = |tiles: Vec<DetailTile>, heights_m: std::ops::Range<f32>| -> usize {
        assert_seamless(planet, tiles[0].id);
        let on = |tile: &DetailTile| {
            let far = 10 * tile.stride();
            let is_crest = |&i: &usize| {
                heights_m.contains(&tile.ground_m[i])
                    && tile.cover[i].sand > 128
                    && [far, far / tile.stride()].iter().any(|step| {
                        [i - step, i + step]
                            .iter()
                            .all(|&j| tile.ground_m[j] < heights_m.start - 1.0)
                    })
            };
            (far..tile.ground_m.len() - far).filter(is_crest).count()
        };
        tiles.iter().map(on).sum()
    };
    let is_low = |cell: usize| planet.terrain.roughness[cell] < 0.12;
    let mild =
        coastal_tiles(planet, 150.0, |cell| is_low(cell) && (0.0..18.0).contains(&warmth_c[cell]));
    let barriers = crests(mild, 0.0..6.0);
    assert!(barriers > 100, "{barriers}");
    assert!(crests(coastal_tiles(planet, 150.0, |cell| warmth_c[cell] > 24.0), -1.5..0.0) > 100);
}

#[test]
fn rugged_coasts_have_cliffs_and_beaches() {
    let planet = built_planet();
    let is_rugged = |cell: usize| {
        (0.25..0.45).contains(&planet.terrain.roughness[cell])
            && planet.climate.mean_temperature_c[cell] > 12.0
    };
    let mut shore = 0;
    let mut cliffs = 0;
    let mut beaches = 0;
    for tile in coastal_tiles(planet, 40.0, is_rugged) {
        for i in (1..tile.ground_m.len() - 4)
            .filter(|&i| tile.ground_m[i - 1] < 0.0 && tile.ground_m[i] > 0.0)
        {
            shore += 1;
            cliffs += usize::from(
                tile.ground_m[i + 2] > 15.0 && tile.ground_m[i + 4] < 1.4 * tile.ground_m[i + 2],
            );
            beaches += usize::from(tile.cover[i].sand > 128);
        }
    }
    assert!(cliffs * 10 > shore && beaches * 30 > shore, "{cliffs} and {beaches} of {shore}");
}
