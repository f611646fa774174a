//! Where the sun stands, and how the picture is exposed for it.

use std::f64::consts::TAU;

use glam::DVec3;
use terrella_places::Layer;
use terrella_planet::base::math::{lerp, smoothstep};
use terrella_planet::{LatLon, Recipe};

use super::ViewState;
use super::display::{Display, Sun};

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
pub(crate) fn direction(view: &ViewState, recipe: &Recipe) -> DVec3 {
    let display = &view.display;
    // From afar, a locked planet shows its true night; close up, daylight is still on offer.
    let is_true = display.sun == Sun::TimeOfDay || recipe.tidally_locked && remoteness(view) > 0.9;
    if is_true && display.layer == Layer::Relief {
        return true_direction(display, recipe);
    }
    // From the left and a little ahead: high for a full disc, and low for modelled hills.
    let pose = view.pose;
    let zenith = view.target;
    let remoteness = remoteness(view);
    let elevation = f64::from(lerp(29.0, 57.0, remoteness)).to_radians();
    let level = (0.25 * zenith.cross(pose.right) - pose.right).normalize();
    let season = DVec3::Z * sin_declination(display, recipe) * 0.7 * f64::from(remoteness);
    (zenith * elevation.sin() + level * elevation.cos() + season).normalize()
}

/// Where the month and the hour put it.
pub(crate) fn true_direction(display: &Display, recipe: &Recipe) -> DVec3 {
    if recipe.tidally_locked {
        return DVec3::X;
    }
    let lon = spin(recipe) * 15.0 * (12.0 - f64::from(display.hour));
    LatLon::new(sin_declination(display, recipe).asin().to_degrees(), lon).direction()
}

fn sin_declination(display: &Display, recipe: &Recipe) -> f64 {
    let year = TAU * (f64::from(display.month) + SOLSTICE_LEAD_MONTHS) / 12.0;
    -recipe.axial_tilt.to_radians().sin() * year.cos()
}

/// The hour at 0° longitude when it is `local_hour` at a place.
pub(crate) fn hour_at_meridian(local_hour: f64, at: LatLon, recipe: &Recipe) -> f32 {
    (local_hour - spin(recipe) * at.lon / 15.0).rem_euclid(24.0) as f32
}

/// Opens up as the sun sinks over the place in view, and closes against its glare, as a camera would.
/// Twilight is left dimmer than day, and night dimmer still.
pub(crate) fn exposure(sun: DVec3, view: &ViewState, recipe: &Recipe) -> f32 {
    let cosine = sun.dot(view.target) as f32;
    let facing = smoothstep(0.3, 1.0, sun.dot(view.pose.forward) as f32);
    let glare = GLARE * facing * smoothstep(DUSK_COSINES[0], DUSK_COSINES[1], cosine);
    let dusk = (cosine.min(0.0) / TWILIGHT_HALVING).exp2();
    let sky = lerp(NIGHT_LIGHT, lerp(SUNSET_LIGHT, DAY_LIGHT, smoothstep(0.0, 0.3, cosine)), dusk);
    let local = lerp(DAY_LIGHT, sky, recipe.weathering()) + cosine.max(0.0) + glare;
    // By stops, or the night would stay dark until the planet was out of sight.
    1.3 / lerp(local.log2(), (DAY_LIGHT + 0.85).log2(), remoteness(view)).exp2()
}

/// 0 near the ground, and 1 where the whole planet is in view.
fn remoteness(view: &ViewState) -> f32 {
    let radii = view.altitude_m / view.pose.radius_m;
    smoothstep(-4.0, 0.7, radii.ln() as f32)
}

pub(crate) fn spin(recipe: &Recipe) -> f64 {
    if recipe.retrograde { -1.0 } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use terrella_planet::updated;

    use super::*;
    use crate::globe::Pose;
    use crate::globe::display::{Display, Quality};

    fn over(at: LatLon, altitude_m: f64, display: Display) -> ViewState {
        let (right, up) = at.east_north();
        let radius_m = 6.371e6;
        let pose = Pose {
            eye: at.direction() * (radius_m + altitude_m),
            right,
            up,
            forward: -at.direction(),
            size: glam::DVec2::ONE,
            radius_m,
            half_height_tangent: 0.4,
        };
        ViewState::bare(pose, display, Quality::Low, altitude_m)
    }

    #[test]
    fn the_sun_swings_between_the_tropics_and_is_overhead_at_noon() {
        let recipe = Recipe::default();
        let at = LatLon::new(0.0, 100.0);
        let hour = hour_at_meridian(12.0, at, &recipe);
        let [june, december] = [5.17, 11.17].map(|month| {
            let display = Display { sun: Sun::TimeOfDay, hour, month, ..Display::default() };
            LatLon::of(direction(&over(at, 1e6, display), &recipe))
        });
        assert!((june.lat - 23.44).abs() < 0.01 && (december.lat + 23.44).abs() < 0.01);
        assert!((june.lon - 100.0).abs() < 0.01);
    }

    #[test]
    fn light_that_follows_the_view_reaches_even_a_winter_pole() {
        let recipe = updated!(Recipe { axial_tilt: 90.0, ..Recipe::default() });
        let pole = LatLon::new(-90.0, 0.0);
        for altitude_m in [50.0, 1e5, 1e6, 3e6, 2e7] {
            assert!(direction(&over(pole, altitude_m, Display::default()), &recipe).z < -0.2);
        }
    }
}
