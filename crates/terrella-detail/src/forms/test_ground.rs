//! Ground that is built to have every landform: one continent from pole to pole, whose plain falls
//! west from a range, with cones, seamounts and a desert basin where the constants say.

use std::sync::LazyLock;

use terrella_planet::base::hash::smooth_noise;
use terrella_planet::base::math::{lerp, smoothstep};
use terrella_planet::world::samples::with_ground;
use terrella_planet::{LatLon, Planet, Recipe, updated};

/// Longitudes of the low coast, the crest of the range and the rugged coast.
const WEST_COAST: f32 = -55.0;
const CREST: f32 = 20.0;
const EAST_COAST: f32 = 40.0;
/// Latitudes and longitudes. Cones stand on islands that never had ice, and seamounts under a warm sea.
const CONES: [[f64; 2]; 8] = [
    [-20.0, 90.0],
    [-10.0, 100.0],
    [0.0, 110.0],
    [10.0, 120.0],
    [20.0, 130.0],
    [-15.0, 150.0],
    [12.0, 155.0],
    [-3.0, 135.0],
];
const SEAMOUNTS: [[f64; 2]; 3] = [[5.0, -120.0], [-5.0, -140.0], [8.0, -160.0]];
const BASIN: [f64; 2] = [24.0, -25.0];
const OCEAN_FLOOR_M: f32 = -3000.0;
const RADIUS_KM: f64 = 3186.0;

pub(super) fn built_planet() -> &'static Planet {
    static PLANET: LazyLock<Planet> = LazyLock::new(|| {
        with_ground(
            updated!(Recipe { cells: 256, radius_km: RADIUS_KM, ..Recipe::default() }),
            ground,
        )
    });
    &PLANET
}

/// Whether a place is among the islands, where a cone has no neighbour.
pub(super) fn is_offshore(place: glam::DVec3) -> bool {
    LatLon::of(place).lon > 2.0 * f64::from(EAST_COAST)
}

fn ground(place: LatLon) -> (f32, f32) {
    let at = place.direction();
    let noise = |bumps: f64| smooth_noise(1, at * bumps).x;
    let km_from =
        |[lat, lon]: [f64; 2]| (LatLon::new(lat, lon).direction().distance(at) * RADIUS_KM) as f32;
    let lon = place.lon as f32 + 3.0 * noise(9.0) + 1.2 * noise(30.0);
    let in_range = smoothstep(9.0, 2.0, (lon - CREST).abs());
    let (land_m, roughness) = if lon < CREST {
        let inland = lon - WEST_COAST;
        (
            inland * 6.0
                + 160.0 * inland.clamp(-2.0, 0.5)
                + 3.0 * inland.clamp(0.0, 20.0) * noise(14.0),
            0.05,
        )
    } else {
        ((EAST_COAST - lon) * 22.5 + 60.0 * noise(45.0), 0.35)
    };
    let range_m = in_range * (3200.0 + 900.0 * noise(40.0));
    let basin_m = 170.0 * smoothstep(420.0, 60.0, km_from(BASIN));
    let offshore = smoothstep(3.0, 14.0, (WEST_COAST - lon).max(lon - EAST_COAST));
    let continent_m = lerp(land_m + range_m - basin_m, OCEAN_FLOOR_M, offshore);
    let cones = CONES.map(|top| 2600.0 - 45.0 * km_from(top));
    let seamounts = SEAMOUNTS.map(|top| -150.0 - 35.0 * km_from(top));
    let height_m = cones.into_iter().chain(seamounts).fold(continent_m, f32::max);
    (height_m, lerp(roughness, 0.85, in_range))
}
