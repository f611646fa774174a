//! The shapes of coasts, shelves and plains, which the generator and the brushes share.

use crate::base::math::{lerp, smoothstep};

pub(super) const SHELF_EDGE_M: f32 = -150.0;

/// 0 at both ends of a stroke and 1 in its middle, with full shoulders.
pub(super) fn spindle(along: f32) -> f32 {
    (4.0 * along * (1.0 - along)).max(0.0).sqrt()
}

/// How far a coast strays for each unit of noise. `wild` is the roughness times the wildness.
#[inline]
pub(super) fn fray_km(roughness: f32, wild: f32) -> f32 {
    11.0 * roughness + 85.0 * wild
}

/// On broken coasts the sea runs far up the faults, and cuts off islands. The faults are where two
/// noises cross 0, and `closing_km` keeps the sea from the heart of a continent.
#[inline]
pub(super) fn with_inlets_km(
    whole_km: f32,
    fray_km: f32,
    wild: f32,
    [sounds, fjords]: [f32; 2],
    closing_km: f32,
) -> f32 {
    let sound_km =
        150.0 * sounds.abs() + 0.15 * whole_km + 0.2 * fray_km + 45.0 - 125.0 * wild.min(1.0);
    let fjord_km = 45.0 * fjords.abs() + 0.2 * whole_km + 12.0 - 38.0 * wild.min(1.0);
    let cut_km = sound_km.min(fjord_km) + closing_km;
    whole_km.min(cut_km + 9.0 * (cut_km - 8.0).max(0.0))
}

/// The depth of a place that is so far from the shore, and so far inside the shelf's edge.
#[inline]
pub(super) fn shelf_m(offshore_km: f32, shelf_km: f32) -> f32 {
    SHELF_EDGE_M * (offshore_km / (offshore_km + shelf_km.clamp(0.0, 250.0)).max(1e-3))
}

/// How much of the way from the shelf to the deep floor lies above a share of the slope's width.
#[inline]
pub(super) fn descent(across: f32) -> f32 {
    let across = across.clamp(0.0, 1.0);
    let left = (1.0 - across) * (1.0 - across);
    1.0 - left * lerp(1.0, left, 0.6)
}

/// Lowlands, and tablelands that end in escarpments. The last three of the five are noises.
#[inline]
pub(super) fn plain_m(
    inland_km: f32,
    [stand, wildness, uplands, massifs, hills]: [f32; 5],
    roughness: f32,
) -> f32 {
    let rising = |over_km: f32| inland_km / (inland_km + over_km);
    let level = stand + 0.2 * uplands + 0.025 * hills;
    let tables_m = 170.0 * smoothstep(0.58, 0.65, level) + 300.0 * smoothstep(0.94, 1.01, level);
    let level_m = 90.0 + 380.0 * smoothstep(-0.2, 1.2, level) + tables_m;
    // The edge of a high continent stays raised long after the rift that made it.
    let rim_m = 800.0
        * smoothstep(0.4, 1.5, level + 0.6 * wildness + 0.15 * massifs)
        * smoothstep(750.0, 60.0, inland_km);
    let hilliness = smoothstep(0.0, 2.2, 0.7 * (uplands + massifs) + wildness + rim_m / 400.0);
    let hills_m = roughness * lerp(10.0, 170.0, hilliness) * (hills + 1.0).max(0.3 * (hills + 1.0));
    let coastal_plain_km = lerp(300.0, 60.0, stand.max(wildness));
    let height_m =
        level_m * rising(coastal_plain_km) + rim_m * rising(90.0) + hills_m * rising(20.0);
    height_m.max(15.0 * rising(20.0))
}
