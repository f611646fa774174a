//! How far each great river clouds the sea off its mouth.

use std::collections::HashSet;

use terrella_places::WorldState;
use terrella_planet::algorithms::{Connectivity, flood_fill};
use terrella_planet::sphere::Field;

const LEAST_DISCHARGE_M3S: f32 = 150.0;
/// A plume fades by a factor of e over this distance, for each root of a cubic metre a second.
const FADING_M: f32 = 300.0;
const FAINTEST: f32 = 0.03;

/// From 0 in clear water to 1 at a great mouth. Coastal land has it too, for the sake of its bays.
pub(super) fn silt(world: &WorldState) -> Field<f32> {
    let grid = &world.grid;
    let water = &world.hydrology;
    let is_mouth = |&cell: &usize| {
        let enters_sea = || water.network.receiver(cell).is_some_and(|to| water.network.is_sea(to));
        water.discharge_m3s[cell] >= LEAST_DISCHARGE_M3S
            && (water.river_height_m[cell] < 0.0 || enters_sea())
    };
    let mut silt = Field::filled(grid, 0.0_f32);
    for mouth in (0..grid.cell_count()).filter(is_mouth) {
        let fading_m = FADING_M * water.discharge_m3s[mouth].sqrt();
        // A plume smaller than a cell is spread thin over it.
        let strength = (2.0 * fading_m / grid.spacing_m() as f32).min(1.0);
        let origin = grid.direction(mouth);
        let share_at = |cell: usize| {
            let distance_m = (grid.direction(cell).distance(origin) * grid.radius_m()) as f32;
            strength * libm::expf(-distance_m / fading_m)
        };
        let mut reached = HashSet::from([mouth]);
        let spreads = |from: usize, to: usize| {
            (from == mouth || water.network.is_sea(from))
                && share_at(from) > FAINTEST
                && reached.insert(to)
        };
        for cell in flood_fill(grid, Connectivity::SidesAndCorners, vec![mouth], spreads) {
            silt[cell] = silt[cell].max(share_at(cell));
        }
    }
    silt
}

#[cfg(test)]
mod tests {
    use terrella_places::world_state::samples::{make, mild_world, small_recipe};
    use terrella_planet::{Recipe, updated};

    use super::*;

    #[test]
    fn the_sea_is_clouded_off_the_greatest_mouth_and_clear_with_no_rivers() {
        let world = mild_world();
        let water = &mild_world().hydrology;
        let mouths = (0..world.grid.cell_count()).filter_map(|cell| {
            let sea = water.network.receiver(cell).filter(|&to| water.network.is_sea(to))?;
            Some((water.discharge_m3s[cell], cell, sea))
        });
        let (_, mouth, offshore) = mouths.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let clouded = silt(world);
        assert!(FAINTEST < clouded[offshore] && clouded[offshore] < clouded[mouth]);
        assert!(clouded.iter().filter(|&&share| share > FAINTEST).count() < clouded.len() / 10);

        let dry = make(updated!(Recipe { wetness: 0.0, ..small_recipe() }));
        assert!(silt(&dry).iter().all(|&share| share == 0.0));
    }
}
