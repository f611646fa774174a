//! The shape of the land.

use std::collections::HashMap;

use glam::{DVec2, DVec3, IVec2, Vec2};
use terrella_planet::base::hash::hash1;
use terrella_planet::sphere::{Face, TileId};
use terrella_planet::world::Character;
use terrella_planet::world::samples::{cold_world, mild_world};
use terrella_planet::{Detail, Planet};

use crate::raster::Raster;
use crate::rivers::least_drawn_m3s;
use crate::subdivision::{Faceted, STENCIL, Smooth, SubdivisionRule};
use crate::{DetailTile, Sampler, TileMaker};

/// The inland place that scores highest.
fn most(planet: &Planet, score: impl Fn(&Character) -> f32) -> DVec3 {
    let is_dry = |cell: usize| {
        planet.terrain.elevation_m[cell] > 20.0 && planet.hydrology.lakes.id[cell] == 0
    };
    let inland = (0..planet.grid.cell_count())
        .filter(|&cell| is_dry(cell) && planet.grid.neighbours(cell).all(is_dry))
        .map(|cell| planet.grid.direction(cell));
    inland
        .max_by(|&a, &b| score(&planet.character(a)).total_cmp(&score(&planet.character(b))))
        .unwrap()
}

fn tile_at(planet: &Planet, place: DVec3, spacing_m: f64) -> DetailTile {
    TileMaker::new(planet).tile(TileId::locate(place, planet.level_at_least(spacing_m)).0)
}

fn samples() -> impl Iterator<Item = (i32, i32)> {
    (0..256).flat_map(|y| (0..256).map(move |x| (x, y)))
}

/// In degrees, from the gentlest to the steepest.
fn slopes(planet: &Planet, tile: &DetailTile) -> Vec<f32> {
    let spacing_m = planet.grid.level_spacing_m(tile.id.level) as f32;
    let height_m = |x: i32, y: i32| tile.ground_m[tile.index(x, y)];
    let rise_m = |(x, y)| {
        Vec2::new(height_m(x + 1, y) - height_m(x - 1, y), height_m(x, y + 1) - height_m(x, y - 1))
    };
    let slope = |at| (0.5 * rise_m(at).length() / spacing_m).atan().to_degrees();
    let mut slopes: Vec<f32> = samples().map(slope).collect();
    slopes.sort_by(f32::total_cmp);
    slopes
}

#[test]
fn young_ranges_are_steep_and_filled_plains_are_flat() {
    for planet in [mild_world(), cold_world()] {
        let range = slopes(planet, &tile_at(planet, most(planet, |land| land.relief_m), 90.0));
        let median = range[range.len() / 2];
        let steepest = range[range.len() * 99 / 100];
        assert!((15.0..40.0).contains(&median) && steepest < 65.0, "{median}°, {steepest}°");
    }
    let planet = mild_world();
    let place = most(planet, |land| land.buried - land.aridity - land.relief_m / 100.0);
    let plain = slopes(planet, &tile_at(planet, place, 90.0));
    assert!(plain[plain.len() / 2] < 1.0, "{}°", plain[plain.len() / 2]);
}

#[test]
fn mountains_keep_their_mean_height_from_level_to_level() {
    let planet = mild_world();
    let id =
        TileId::locate(most(planet, |land| land.relief_m), planet.level_of(Detail::Regional) + 1).0;
    let spot = |i: i32| DVec2::new((i % 40).into(), (i / 40).into()) * 6.3 + 1.0;
    let places: Vec<DVec3> = (0..1600).map(|i| id.direction(spot(i))).collect();
    let mean_m = |deeper: u8| {
        let grounds = Sampler::new(planet, planet.grid.level() + deeper).grounds(&places);
        grounds.iter().map(|ground| ground.elevation_m).sum::<f32>() / places.len() as f32
    };
    let means_m: Vec<f32> = (0..=7).map(mean_m).collect();
    assert!(means_m.iter().all(|mean_m| (mean_m - means_m[0]).abs() < 200.0), "{means_m:?}");
}

#[test]
fn heights_bend_no_more_across_the_cubes_edges_than_beside_them() {
    let planet = mild_world();
    let sampler = Sampler::new(planet, planet.level_of(Detail::Regional) + 2);
    let step = 1.0 / f64::from(1 << (planet.level_of(Detail::Regional) + 2));
    let mut on_edge_m = 0.0;
    let mut beside_m = 0.0;
    for face in Face::ALL {
        // In the middle of an edge the two faces' rows are in line.
        for along in (-200..200).map(|i| 0.5 + f64::from(i) * step) {
            let height_m = |i: i32| {
                let chart = DVec2::new(1.0 + f64::from(i) * step, along);
                sampler.ground(face.direction(chart)).elevation_m
            };
            let bend_m = |i: i32| (height_m(i - 1) - 2.0 * height_m(i) + height_m(i + 1)).abs();
            on_edge_m += bend_m(0);
            beside_m += 0.25 * (bend_m(-5) + bend_m(-8) + bend_m(-12) + bend_m(-16));
        }
    }
    assert!((0.7..1.3).contains(&(on_edge_m / beside_m)), "{on_edge_m} against {beside_m}");
}

#[test]
fn the_ground_has_no_grain_along_the_lattice() {
    let planet = mild_world();
    // The middles of faces, where the lattice is square.
    let middles = Face::ALL.map(|face| face.direction(DVec2::splat(0.5001)));
    let mut fourfold = Vec::new();
    for tile in middles.map(|place| tile_at(planet, place, 40.0)) {
        let height_m = |x: i32, y: i32| tile.ground_m[tile.index(x, y)];
        for (x, y) in samples().filter(|&(x, y)| x > 0 && y > 0) {
            // Scharr's kernel, which favours no direction itself.
            let rise = |of: &dyn Fn(i32, i32) -> f32| {
                let step = |side: i32| of(1, side) - of(-1, side);
                3.0 * (step(-1) + step(1)) + 10.0 * step(0)
            };
            let east = rise(&|i, j| height_m(x + i, y + j));
            fourfold.push((4.0 * rise(&|i, j| height_m(x + j, y + i)).atan2(east)).cos());
        }
    }
    let bias = fourfold.iter().sum::<f32>() / fourfold.len() as f32;
    assert!(bias.abs() < 0.05, "{bias}");
}

#[test]
fn tributaries_do_not_meet_in_stars() {
    let planet = mild_world();
    let place = most(planet, |land| -land.relief_m);
    let window =
        TileMaker::new(planet).window(TileId::locate(place, planet.level_at_least(150.0)).0);
    let mut arriving = HashMap::new();
    let is_tributary = |spacing_m: f32| f64::from(spacing_m) < 0.2 * planet.grid.spacing_m();
    for reach in window.reaches.iter().filter(|reach| is_tributary(reach.section.birth_spacing_m)) {
        *arriving.entry(reach.to.place.bits()).or_insert(0) += 1;
    }
    assert!(arriving.values().filter(|&&count| count > 1).count() > 100);
    assert!(arriving.values().all(|&count| count <= 3));
}

#[test]
fn streams_run_below_both_their_banks() {
    let planet = mild_world();
    for place in [
        most(planet, |land| -land.relief_m - 1e3 * land.aridity),
        most(planet, |land| land.relief_m),
    ] {
        let id = TileId::locate(place, planet.level_at_least(20.0)).0;
        let window = TileMaker::new(planet).window(id);
        let spacing_m = planet.grid.level_spacing_m(id.level);
        let mut streams = 0;
        let mut in_channels = 0;
        for reach in &window.reaches {
            let from = &reach.from;
            let is_drawn = reach.discharge_m3s >= least_drawn_m3s(spacing_m as f32);
            if !is_drawn
                || reach.lake != 0
                || TileId::locate(from.place.direction, id.level).0 != id
            {
                continue;
            }
            let out_m =
                f64::from(crate::channel_half_width_m(reach.discharge_m3s)) + 2.0 * spacing_m;
            let aside = from.place.direction.cross(from.heading.as_dvec3()) * out_m
                / planet.grid.radius_m();
            let height_m = |side: f64| {
                let place = terrella_planet::sphere::ChartedPoint::new(
                    (from.place.direction + aside * side).normalize(),
                );
                window.ground_m(&place).unwrap()
            };
            streams += 1;
            in_channels += usize::from(height_m(-1.0).min(height_m(1.0)) > height_m(0.0) + 0.1);
        }
        assert!(streams > 30 && in_channels * 100 > streams * 85, "{in_channels} of {streams}");
    }
}

/// The height that a rule gives to the crest of a ridge that runs between two columns.
fn crest_m(rule: impl SubdivisionRule, slope: f32) -> f32 {
    let size = IVec2::splat(2 + 2 * STENCIL as i32);
    let mut parent = Raster::dense(size, 0.0);
    for y in 0..size.y as usize {
        for (x, height_m) in parent.row_mut(y).iter_mut().enumerate() {
            *height_m = 100.0 - slope * (x as f32 - STENCIL as f32 - 0.5).abs();
        }
    }
    parent.doubled(IVec2::splat(3), rule).get(IVec2::ONE)
}

#[test]
fn interpolation_keeps_a_steep_crest_sharp_and_rounds_a_gentle_one() {
    let facets = Faceted { gentle: 2.0, per_rise: 1.0, sharpness: 1.0 };
    assert_eq!(crest_m(facets, 8.0), 100.0);
    assert_eq!(crest_m(Smooth, 8.0), 97.0);
    assert_eq!(crest_m(facets, 1.0), crest_m(Smooth, 1.0));
}

#[test]
fn the_character_stays_in_range_and_changes_gradually() {
    let planet = cold_world();
    for i in 0..2000 {
        let random = |axis: u32| f64::from(hash1(axis, i) as i32);
        let place = DVec3::new(random(1), random(2), random(3)).normalize();
        let beside =
            (place + place.any_orthonormal_vector() * 100.0 / planet.grid.radius_m()).normalize();
        let shares = |land: Character| {
            let Character {
                youth, folding, faulting, plateau, karst, aridity, ice, buried, ..
            } = land;
            [youth, folding, faulting, plateau, karst, aridity, ice, buried]
        };
        for (here, there) in
            shares(planet.character(place)).into_iter().zip(shares(planet.character(beside)))
        {
            assert!((0.0..=1.0).contains(&here) && (here - there).abs() < 0.02, "{here}, {there}");
        }
    }
}
