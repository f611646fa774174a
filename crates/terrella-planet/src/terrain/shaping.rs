//! What is done to the land after any method: smoothing, the sea level and the height range.

use super::tools::filters::{blur, extremes, level_above, update};
use super::tools::geometry::RADIUS_KM;
use crate::Recipe;
use crate::base::math::lerp;
use crate::sphere::Field;

pub(super) fn smooth(elevation_m: &mut Field<f32>, recipe: &Recipe) {
    if recipe.smoothing_km > 0.0 {
        let layout_km = (recipe.smoothing_km / recipe.radius_km) as f32 * RADIUS_KM;
        *elevation_m = blur(elevation_m, (layout_km / 2.0).min(RADIUS_KM));
    }
}

/// Moves the sea so that the given share of the surface is above it.
pub(super) fn set_sea_level(elevation_m: &mut Field<f32>, land: f64) {
    if land >= 1.0 {
        return lift_clear(elevation_m);
    }
    let sea_m = match land {
        ..=0.0 => extremes(elevation_m).1 + 1.0,
        _ => level_above(elevation_m, 0..elevation_m.len(), land),
    };
    update(elevation_m, |_, metres| metres - sea_m);
}

/// Puts everything above 0 m. The deepest pits are made shallower, as if by sediment, or one of them
/// would lift the whole world by kilometres.
fn lift_clear(elevation_m: &mut Field<f32>) {
    let [floor_m, median_m] =
        [0.95, 0.5].map(|share| level_above(elevation_m, 0..elevation_m.len(), share));
    let knee_m = 0.5 * (median_m - floor_m);
    update(elevation_m, |_, metres| {
        1.0 + (metres - floor_m + libm::hypotf(metres - floor_m, knee_m)) / 2.0
    });
}

/// Presses low land down into plains and leaves the peaks, then scales it all. Land stays dry.
pub(super) fn shape_land(elevation_m: &mut Field<f32>, plains: f32, factor: f32) {
    let highest_m = extremes(elevation_m).1;
    update(elevation_m, |_, metres| {
        if metres > 0.0 {
            metres * lerp(1.0, 0.05 + 0.95 * metres / highest_m, plains) * factor.max(0.05)
        } else {
            metres
        }
    });
}

/// Scales land and seabed apart, so that no coast moves. A limit of 0 leaves its side alone.
pub(super) fn scale_to_range(elevation_m: &mut Field<f32>, deepest_m: f32, highest_m: f32) {
    let (low_m, high_m) = extremes(elevation_m);
    let factor = |wanted_m: f32, is_m: f32| {
        if wanted_m > 0.0 && is_m > 1e-3 { wanted_m / is_m } else { 1.0 }
    };
    let sea = factor(deepest_m, -low_m);
    let land = factor(highest_m, high_m);
    update(elevation_m, |_, metres| metres * if metres > 0.0 { land } else { sea });
}

/// Sinks the hollows that hold lakes, without letting the sea into them.
pub(super) fn sink_hollows(elevation_m: &mut Field<f32>, hollow_m: &Field<f32>) {
    update(elevation_m, |cell, metres| {
        if metres > 0.0 {
            metres
                - hollow_m[cell] * 0.9 * metres
                    / (hollow_m[cell].powi(2) + metres * metres).sqrt().max(1e-3)
        } else {
            metres
        }
    });
}
