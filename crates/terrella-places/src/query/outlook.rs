//! Which way to face for the best view.

use std::f64::consts::TAU;

use terrella_detail::PointSampler;
use terrella_planet::{LatLon, Planet};

use crate::View;
use crate::town::TOWER_HEIGHT_M;

const BEARINGS: usize = 24;
/// The ground is looked at from this near, at distances that grow by this factor.
const NEAREST_M: f64 = 30.0;
const GROWTH: f64 = 1.3;
const STEPS: i32 = 26;
const EYE_M: f64 = 2.0;
const PITCH_DEG: f64 = 85.0;
/// Water is worth so much more to look at than land.
const WATER_WORTH: f64 = 4.0;

/// With the eye on the ground at a place, or on top of a tower there.
pub fn standing_view(planet: &Planet, place: LatLon, is_on_tower: bool) -> View {
    let height_m = EYE_M + f64::from(TOWER_HEIGHT_M) * f64::from(is_on_tower);
    View {
        at: Some(place),
        altitude_km: Some(height_m / 1000.0),
        pitch: PITCH_DEG,
        heading: best_heading_deg(planet, place, height_m),
        is_free: true,
        ..View::default()
    }
}

/// Degrees clockwise from north: where most of the picture is filled by what is far off, or by water.
fn best_heading_deg(planet: &Planet, place: LatLon, height_m: f64) -> f64 {
    let point_sampler = PointSampler::new(planet);
    let radius_m = planet.grid.radius_m();
    let (east, north) = place.east_north();
    let eye_m = f64::from(point_sampler.ground(place.direction(), planet.finest_level()).surface_m)
        + height_m;
    let worth = |bearing: usize| {
        let (sin, cos) = libm::sincos(bearing as f64 * TAU / BEARINGS as f64);
        let mut skyline: f64 = -0.4;
        let mut worth = 0.0;
        for distance_m in (0..STEPS).map(|step| NEAREST_M * GROWTH.powi(step)) {
            let at = (place.direction() + (east * sin + north * cos) * distance_m / radius_m)
                .normalize();
            let ground = point_sampler.ground(at, planet.level_at_least(distance_m / 4.0));
            let slope =
                (f64::from(ground.surface_m) - eye_m) / distance_m - distance_m / (2.0 * radius_m);
            let interest = if ground.water.is_still() { WATER_WORTH } else { 1.0 };
            worth += (slope - skyline).clamp(0.0, 0.1) * interest * distance_m.min(5000.0).sqrt();
            skyline = skyline.max(slope);
        }
        worth
    };
    let worths: Vec<f64> = (0..BEARINGS).map(worth).collect();
    let in_picture = |&bearing: &usize| {
        [BEARINGS - 1, 0, 0, 1].map(|turn| worths[(bearing + turn) % BEARINGS]).iter().sum::<f64>()
    };
    let best = (0..BEARINGS).max_by(|a, b| in_picture(a).total_cmp(&in_picture(b))).unwrap_or(0);
    360.0 * best as f64 / BEARINGS as f64
}
