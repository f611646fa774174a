//! The way from each river's mouth out to open water.
//!
//! Detail starts from the mean of the four cells at each corner, which silts up an inlet that is one
//! cell wide. So a river goes on through such an inlet, in a drowned valley, until it is clear of it.

use std::collections::BTreeMap;

use glam::DVec3;

use super::Hydrology;
use crate::sphere::Field;

/// Lesser rivers are drawn at no level.
const LEAST_DISCHARGE_M3S: f32 = 0.01;
/// A sea with no open water among so many cells is all inlet, and is left as it is.
const MOST_CELLS_SEARCHED: usize = 400;
/// Shallower water may be cut off by a finer shore.
const CLEAR_DEPTH_M: f32 = 2.0;

/// One step of a river through the sea's cells.
#[derive(Clone, Copy, Debug)]
pub struct Sound {
    pub next: usize,
    pub discharge_m3s: f32,
    /// The flow that its valley fits.
    pub formative_m3s: f32,
    pub basin_km2: f32,
}

impl Hydrology {
    /// The sea cells that carry a river onward. They are worked out once, when first asked for.
    pub fn sounds(
        &self,
        elevation_m: &Field<f32>,
        formative_m3s: impl Fn(usize) -> f32,
    ) -> &BTreeMap<usize, Sound> {
        self.sounds.get_or_init(|| {
            let sea = Sea { water: self, elevation_m };
            let mut sounds = BTreeMap::new();
            let is_river = |&cell: &usize| formative_m3s(cell) >= LEAST_DISCHARGE_M3S;
            for cell in (0..elevation_m.len()).filter(is_river) {
                let Some(mouth) = self.network.receiver(cell).filter(|&to| sea.holds(to)) else {
                    continue;
                };
                sea.lead_out(mouth, &mut sounds);
                let mut at = mouth;
                while let Some(sound) = sounds.get_mut(&at) {
                    sound.discharge_m3s += self.discharge_m3s[cell];
                    sound.formative_m3s += formative_m3s(cell);
                    sound.basin_km2 += self.basin_km2[cell];
                    at = sound.next;
                }
            }
            sounds
        })
    }
}

struct Sea<'a> {
    water: &'a Hydrology,
    elevation_m: &'a Field<f32>,
}

impl Sea<'_> {
    fn holds(&self, cell: usize) -> bool {
        self.water.network.is_sea(cell)
    }

    /// Adds steps from a mouth until they join others, or have a clear run to open water.
    fn lead_out(&self, mouth: usize, sounds: &mut BTreeMap<usize, Sound>) {
        let way = self.way_to_open_water(mouth);
        for (step, pair) in way.windows(2).enumerate() {
            let is_last = step + 2 == way.len();
            if sounds.contains_key(&pair[0]) || (is_last && self.is_clear(pair[0], pair[1])) {
                return;
            }
            sounds.insert(
                pair[0],
                Sound { next: pair[1], discharge_m3s: 0.0, formative_m3s: 0.0, basin_km2: 0.0 },
            );
        }
    }

    /// Breadth first, to the nearest cell with sea all round it. Empty if there is none.
    fn way_to_open_water(&self, mouth: usize) -> Vec<usize> {
        let grid = self.elevation_m.grid();
        // Each cell, with the place in this list of the one that led to it.
        let mut reached = vec![(mouth, None)];
        for index in 0..MOST_CELLS_SEARCHED {
            let Some(&(cell, _)) = reached.get(index) else { break };
            if grid.neighbours(cell).all(|other| self.holds(other)) {
                let back = std::iter::successors(Some(index), |&index| reached[index].1);
                let mut way: Vec<usize> = back.map(|index| reached[index].0).collect();
                way.reverse();
                return way;
            }
            let is_wet = grid.sides(cell).map(|side| self.holds(side));
            // A diagonal between two cells of land would cut an isthmus.
            let steps = (0..8).filter(|&step| is_wet[step % 4] || is_wet[(step + step / 4) % 4]);
            for other in steps.filter_map(|step| grid.step(cell, step)) {
                if self.holds(other) && reached.iter().all(|seen| seen.0 != other) {
                    reached.push((other, Some(index)));
                }
            }
        }
        Vec::new()
    }

    /// Whether there is water all the way from a cell's junction to the middle of another cell.
    fn is_clear(&self, cell: usize, open: usize) -> bool {
        let from = self.water.junctions.place(cell);
        let to = self.elevation_m.grid().direction(open);
        let is_wet = |share| smoothed_m(self.elevation_m, from.lerp(to, share)) < -CLEAR_DEPTH_M;
        [0.0, 0.3, 0.6].into_iter().all(is_wet)
    }
}

/// About the height from which detail starts: the cells' corners, interpolated.
pub fn smoothed_m(elevation_m: &Field<f32>, place: DVec3) -> f32 {
    let (face, chart) = crate::sphere::Face::locate(place);
    let at = chart * f64::from(elevation_m.grid().edge_cells());
    let cell = at.as_ivec2().min(glam::IVec2::splat(elevation_m.grid().edge_cells() - 1));
    let share = (at - cell.as_dvec2()).as_vec2();
    let weights = |share: f32| (-1..).zip([0.5 * (1.0 - share), 0.5, 0.5 * share]);
    let row_m = |dy: i32| -> f32 {
        weights(share.x)
            .map(|(dx, w)| w * elevation_m.wrapped(face, cell.x + dx, cell.y + dy))
            .sum()
    };
    weights(share.y).map(|(dy, weight)| weight * row_m(dy)).sum()
}
