//! The height of each river at each junction. It never rises downstream.

use super::DrainageInput;
use super::lake::Lakes;
use super::network::Link;
use crate::base::hash::{hash1, unit};
use crate::base::math::smoothstep;
use crate::sphere::Field;

/// Fjords and estuaries grow shallower inland over this distance.
const DROWNING_FADES_M: f32 = 110_000.0;

const CANYON_SHARE: f32 = 0.3;
const DEEPEST_CANYON_M: f32 = 380.0;
const ESTUARY_FROM_M3S: f32 = 150.0;
/// A rugged coast that is sinking has rias, this deep beside the fjords that ice would have cut.
const RIA_SHARE: f32 = 0.4;

/// Valleys are cut deeper the greater their river, and right through any sill that holds no lake.
pub(super) fn river_heights_m(
    land: &DrainageInput,
    order: &[Link],
    area_km2: &[f32],
    lakes: &Lakes,
) -> Field<f32> {
    // The level of the lake or sea that each cell drains into. Nothing upstream lies under it.
    let mut base_m = vec![0.0f32; area_km2.len()];
    for link in order.iter().rev() {
        let below_m = link.next().map_or(0.0, |next| base_m[next]);
        base_m[link.cell()] = lakes.at(link.cell()).map_or(below_m, |lake| lake.level_m);
    }
    let mut height_m = Field::from_fn(land.grid(), |cell| {
        if land.network.is_sea(cell) {
            return 0.0;
        }
        let size = libm::logf(area_km2[cell] / 300.0).clamp(0.0, 4.0);
        let ground_m = land.ground_m[cell];
        // In dry highlands a great river cuts down faster than its valley's sides can wear back.
        let dry = smoothstep(700.0, 250.0, land.formative.annual_rain_mm[cell]);
        let canyon_m = (CANYON_SHARE * (ground_m - 500.0)).clamp(0.0, DEEPEST_CANYON_M)
            * dry
            * smoothstep(2.2, 4.0, size);
        (ground_m - canyon_m - land.relief_m[cell] * (0.33 + 0.11 * size))
            .max(base_m[cell] + 0.3 * (ground_m - base_m[cell]).max(0.5))
    });
    for link in order {
        if let Some(lake) = lakes.at(link.cell()) {
            height_m[link.cell()] = lake.level_m;
        }
        if let Some(next) = link.next() {
            let fallen_m = base_m[next] + 0.995 * (height_m[link.cell()] - base_m[next]);
            height_m[next] = height_m[next].min(fallen_m.min(height_m[link.cell()]));
        }
    }
    height_m
}

/// Sinks valleys near the coast under the sea: deeply where ice cut fjords, less at rias and
/// estuaries. A negative height is then the bed, and the water's surface is at sea level.
pub(super) fn drown_mouths(
    land: &DrainageInput,
    order: &[Link],
    formative_m3s: impl Fn(usize) -> f32,
    lakes: &Lakes,
    height_m: &mut Field<f32>,
) {
    let kept_each_cell = libm::expf(-land.grid().spacing_m() as f32 / DROWNING_FADES_M);
    // A coast that the user drew is not ours to sink.
    let ria_share = if land.recipe.heightmap.is_some() { 0.0 } else { RIA_SHARE };
    let mut sunk_m = vec![0.0f32; height_m.len()];
    for link in order.iter().rev().filter(|link| lakes.id[link.cell()] == 0) {
        let cell = link.cell();
        sunk_m[cell] = match link.next() {
            Some(next) => (sunk_m[next] * kept_each_cell - 0.5).max(0.0),
            None if land.network.receiver(cell).is_some() => {
                let chance = unit(hash1(land.junctions.hash(cell), 1));
                let steep = smoothstep(0.15, 0.45, land.terrain.roughness[cell]);

                let drowned =
                    land.reached_by_ice(cell).max(ria_share * land.junctions.sinking(cell));
                let fjord_m = drowned * steep * (300.0 + 1.1 * land.relief_m[cell]);
                let is_estuary = formative_m3s(cell) > ESTUARY_FROM_M3S && chance < 0.45;
                let estuary_m = if is_estuary { height_m[cell].min(30.0) + 7.0 } else { 0.0 };
                estuary_m.max(
                    fjord_m
                        * (0.3 + 1.5 * chance * chance)
                        * (0.6 + 0.4 * smoothstep(10.0, 150.0, formative_m3s(cell))),
                )
            }
            None => 0.0,
        };
        // A deeper floor would drown the valley's sides too, and leave a bay.
        height_m[cell] = (height_m[cell] - sunk_m[cell]).max(-40.0 - 0.16 * land.relief_m[cell]);
    }
}
