//! Where the sun stands, and how the picture is exposed for it.

use std::f64::consts::TAU;

use glam::DVec3;

use super::camera::Camera;
use super::display::{Display, Sun};
use crate::base::math::{lerp, smoothstep};
use crate::{LatLon, Layer, Recipe};

/// From the northern winter solstice to the middle of January.
const SOLSTICE_LEAD_MONTHS: f64 = 0.83;

/// What the exposure allows for, besides the sun on level ground: the sky, and the sun in the eye.
const DAY_LIGHT: f32 = 0.32;
const SUNSET_LIGHT: f32 = 0.115;
const NIGHT_LIGHT: f32 = 0.036;
const GLARE: f32 = 0.26;
/// Cosines of the sun: over these its glare comes in, and each step this far down halves twilight.
const DUSK_COSINES: [f32; 2] = [-0.1, 0.15];
const TWILIGHT_HALVING: f32 = 0.035;

/// The direction of the sun from the planet.
pub(super) fn direction(display: &Display, camera: &Camera, recipe: &Recipe) -> DVec3 {
    let year = TAU * (f64::from(display.month) + SOLSTICE_LEAD_MONTHS) / 12.0;
    let sin_declination = -recipe.axial_tilt.to_radians().sin() * year.cos();
    // From afar, a locked planet shows its true night; close up, daylight is still on offer.
    let is_true = display.sun == Sun::TimeOfDay || remoteness(camera) > 0.9;
    if recipe.tidally_locked && is_true && display.layer == Layer::Relief {
        return DVec3::X;
    }
    if display.sun == Sun::TimeOfDay && display.layer == Layer::Relief {
        let lon = spin(recipe) * 15.0 * (12.0 - f64::from(display.hour));
        return LatLon::new(sin_declination.asin().to_degrees(), lon).direction();
    }
    // From the left and a little ahead: high for a full disc, and low for modelled hills.
    let (pose, zenith) = (camera.pose(), camera.target());
    let remoteness = remoteness(camera);
    let elevation = f64::from(lerp(29.0, 57.0, remoteness)).to_radians();
    let level = (0.25 * zenith.cross(pose.right) - pose.right).normalize();
    let season = DVec3::Z * sin_declination * 0.7 * f64::from(remoteness);
    (zenith * elevation.sin() + level * elevation.cos() + season).normalize()
}

/// The hour at 0° longitude when it is `local_hour` at a place.
pub(super) fn hour_at_meridian(local_hour: f64, at: LatLon, recipe: &Recipe) -> f32 {
    (local_hour - spin(recipe) * at.lon / 15.0).rem_euclid(24.0) as f32
}

/// Opens up as the sun sinks over the place in view, and closes against its glare, as a camera would.
/// Twilight is left dimmer than day, and night dimmer still.
pub(super) fn exposure(sun: DVec3, camera: &Camera, recipe: &Recipe) -> f32 {
    let cosine = sun.dot(camera.target()) as f32;
    let facing = smoothstep(0.3, 1.0, sun.dot(camera.pose().forward) as f32);
    let glare = GLARE * facing * smoothstep(DUSK_COSINES[0], DUSK_COSINES[1], cosine);
    let dusk = (cosine.min(0.0) / TWILIGHT_HALVING).exp2();
    let sky = lerp(NIGHT_LIGHT, lerp(SUNSET_LIGHT, DAY_LIGHT, smoothstep(0.0, 0.3, cosine)), dusk);
    let local = lerp(DAY_LIGHT, sky, recipe.weathering()) + cosine.max(0.0) + glare;
    // By stops, or the night would stay dark until the planet was out of sight.
    1.3 / lerp(local.log2(), (DAY_LIGHT + 0.85).log2(), remoteness(camera)).exp2()
}

/// 0 near the ground, and 1 where the whole planet is in view.
fn remoteness(camera: &Camera) -> f32 {
    let radii = camera.outlook().altitude_m / camera.pose().radius_m;
    smoothstep(-4.0, 0.7, radii.ln() as f32)
}

pub(super) fn spin(recipe: &Recipe) -> f64 {
    if recipe.retrograde { -1.0 } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::viewer::camera::Outlook;

    fn over(at: LatLon, altitude_m: f64) -> Camera {
        Camera::new(Outlook { at, altitude_m, pitch_deg: 0.0, heading_deg: 0.0 }, 6.371e6)
    }

    #[test]
    fn the_sun_swings_between_the_tropics_and_is_overhead_at_noon() {
        let (recipe, at) = (Recipe::default(), LatLon::new(0.0, 100.0));
        let hour = hour_at_meridian(12.0, at, &recipe);
        let [june, december] = [5.17, 11.17].map(|month| {
            let display = Display { sun: Sun::TimeOfDay, hour, month, ..Display::default() };
            LatLon::of(direction(&display, &over(at, 1e6), &recipe))
        });
        assert!((june.lat - 23.44).abs() < 0.01 && (december.lat + 23.44).abs() < 0.01);
        assert!((june.lon - 100.0).abs() < 0.01);
    }

    #[test]
    fn light_that_follows_the_view_reaches_even_a_winter_pole() {
        let (recipe, pole) =
            (Recipe { axial_tilt: 90.0, ..Recipe::default() }, LatLon::new(-90.0, 0.0));
        for altitude_m in [50.0, 1e5, 1e6, 3e6, 2e7] {
            assert!(direction(&Display::default(), &over(pole, altitude_m), &recipe).z < -0.2);
        }
    }
}
