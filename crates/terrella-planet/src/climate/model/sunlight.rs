//! Sunlight at the top of the air, from the orbit and the tilt.

use std::f32::consts::{PI, TAU};

use super::PlanetParameters;
use super::map::{ClimateGrid, ROWS};

const SOLAR_CONSTANT_W_M2: f32 = 1361.0;
/// The share of the light that the lasting clouds under a locked planet's sun reflect (Yang and others 2013).
const NOON_CLOUD: f32 = 0.6;
/// From the solstice to the first of January, in years. The planet is nearest its sun at that solstice.
const SOLSTICE_LEAD: f32 = 10.0 / 365.25;

/// The day's mean sunlight on each row, in W/m², at a share of the year since the first of January.
/// The year's total is the same on every orbit.
pub(super) fn daily_w_m2(
    planet: &PlanetParameters,
    mesh: &ClimateGrid,
    year_share: f32,
) -> [f32; ROWS] {
    if planet.is_locked {
        return mesh.sin.map(|sin| SOLAR_CONSTANT_W_M2 * (1.0 - NOON_CLOUD * sin) * sin.max(0.0));
    }
    let e = planet.eccentricity;
    let mean_anomaly = TAU * (year_share + SOLSTICE_LEAD);
    let anomaly = (0..20).fold(mean_anomaly, |guess, _| mean_anomaly + e * libm::sinf(guess));
    let distance = 1.0 - e * libm::cosf(anomaly);
    let cos_true_anomaly = (libm::cosf(anomaly) - e) / distance;
    let sin_declination = -libm::sinf(planet.tilt_deg.to_radians()) * cos_true_anomaly;
    let cos_declination = (1.0 - sin_declination * sin_declination).max(1e-12).sqrt();
    let strength = SOLAR_CONSTANT_W_M2 * (1.0 - e * e).sqrt() / (distance * distance);
    std::array::from_fn(|row| {
        let level = mesh.sin[row] * sin_declination;
        let swing = mesh.cos[row] * cos_declination;
        let sunset = libm::acosf((-level / swing).clamp(-1.0, 1.0));
        (strength / PI * (sunset * level + swing * libm::sinf(sunset))).max(0.0)
    })
}
