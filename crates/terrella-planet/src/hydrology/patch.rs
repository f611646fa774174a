//! Rough rivers for land that has just changed, to draw while the real ones are worked out.

use super::Hydrology;
use super::network::{SEA, SINK};
use crate::algorithms::accumulate_flow;
use crate::terrain::Terrain;

/// Ground that has moved less than this keeps its rivers.
const NOTICED_M: f32 = 25.0;
/// The runoff of temperate land.
const M3S_A_KM2: f32 = 0.008;
/// How far into its cell's relief a valley is cut.
const VALLEY_SHARE: f32 = 0.45;

impl Hydrology {
    /// Where the ground has changed, water takes the steepest way down and stops in any hollow.
    /// Rivers from elsewhere stop at the edge of the change, so there are no loops.
    pub fn patched(&self, before: &Terrain, after: &Terrain) -> Self {
        let was_m = &before.elevation_m;
        let ground_m = &after.elevation_m;
        let grid = self.network.grid();
        let is_changed = |cell: usize| {
            (ground_m[cell] - was_m[cell]).abs() > NOTICED_M
                || (ground_m[cell] > 0.0) != (was_m[cell] > 0.0)
        };
        let relief_m = self.junctions.relief_after_m((before, &self.relief_m), after);
        let mut water = Self { relief_m, ..self.clone() };
        let mut changed: Vec<usize> = (0..ground_m.len()).filter(|&c| is_changed(c)).collect();
        for &cell in &changed {
            for donor in self.network.donors(cell).filter(|&donor| !is_changed(donor)) {
                water.network.step[donor] = SINK;
            }
            water.network.step[cell] = SEA;
            water.lakes.id[cell] = 0;
            water.basin_km2[cell] = 0.0;
            water.discharge_m3s[cell] = 0.0;
            let valley_m = ground_m[cell] - VALLEY_SHARE * water.relief_m[cell];
            water.river_height_m[cell] = valley_m.max(0.3 * ground_m[cell]).max(0.0);
        }
        changed.retain(|&cell| ground_m[cell] > 0.0);
        changed.sort_by(|&a, &b| ground_m[b].total_cmp(&ground_m[a]));
        for &cell in &changed {
            let lower = grid.neighbours(cell).filter(|&other| ground_m[other] < ground_m[cell]);
            let Some(next) = lower.min_by(|&a, &b| ground_m[a].total_cmp(&ground_m[b])) else {
                water.network.step[cell] = SINK;
                continue;
            };
            water.network.point(cell, next);
            if ground_m[next] > 0.0 {
                water.river_height_m[next] =
                    water.river_height_m[next].min(water.river_height_m[cell]);
            }
        }
        let on_land =
            |cell: usize| water.network.receiver(cell).filter(|&next| ground_m[next] > 0.0);
        let links = changed.iter().map(|&cell| (cell, on_land(cell)));
        accumulate_flow(links, &mut water.basin_km2, |cell, _, upstream_km2| {
            let basin_km2 = upstream_km2 + (grid.area_m2(cell) * 1e-6) as f32;
            water.discharge_m3s[cell] = M3S_A_KM2 * basin_km2;
            basin_km2
        });
        water
    }
}
