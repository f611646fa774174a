//! The world's cells around a tile, and their junctions.

use std::cell::Cell;

use glam::{DVec3, IVec2};
use terrella_planet::Planet;
use terrella_planet::base::simd::BATCH;

use crate::patch::LatticePatch;

/// The cells with a river under some patches, and `margin` cells around them, in the grid's order:
/// those of the land, and those of the sounds that lead out from it.
pub(crate) fn cells_near(planet: &Planet, patches: &[LatticePatch], margin: i32) -> Vec<usize> {
    let grid = &planet.grid;
    let mut cells = Vec::new();
    let sounds = planet.sounds();
    for patch in patches {
        let shift = i32::from(patch.level - grid.level());
        let low = ((patch.min >> shift) - margin).max(IVec2::ZERO);
        let high = ((patch.max >> shift) + margin).min(IVec2::splat(grid.edge_cells() - 1));
        for y in low.y..=high.y {
            let row = grid.cell(patch.face, low.x, y)..grid.cell(patch.face, high.x, y) + 1;
            cells.extend(sounds.range(row.clone()).map(|(&cell, _)| cell));
            cells.extend(row.filter(|&cell| !planet.hydrology.network.is_sea(cell)));
        }
    }
    // They are in order but for the sounds and the faces, and this sort merges runs.
    cells.sort();
    cells
}

/// Remembers a value for each of the last few rows of cells, since neighbours ask for the same ones.
pub(crate) struct RecentCells<'w, T> {
    planet: &'w Planet,
    slots: Vec<Cell<Option<(usize, T)>>>,
    /// Whether most cells will be asked for, so that a batch of them is worth making at once.
    is_dense: bool,
}

impl<'w, T: Copy> RecentCells<'w, T> {
    const COLUMNS: i32 = 128;
    const ROWS: i32 = 8;

    pub fn new(planet: &'w Planet) -> Self {
        let slots = vec![Cell::new(None); (Self::COLUMNS * Self::ROWS) as usize];
        Self { planet, slots, is_dense: false }
    }

    pub fn dense_if(self, is_dense: bool) -> Self {
        Self { is_dense, ..self }
    }

    #[inline]
    fn slot(&self, cell: usize) -> &Cell<Option<(usize, T)>> {
        let (_, x, y) = self.planet.grid.position(cell);
        &self.slots[(y % Self::ROWS * Self::COLUMNS + x % Self::COLUMNS) as usize]
    }

    #[inline]
    pub fn get(&self, cell: usize, make: impl FnOnce() -> T) -> T {
        let slot = self.slot(cell);
        if let Some((_, value)) = slot.get().filter(|held| held.0 == cell) {
            return value;
        }
        let value = make();
        slot.set(Some((cell, value)));
        value
    }
}

impl RecentCells<'_, DVec3> {
    pub fn junction(&self, cell: usize) -> DVec3 {
        self.get(cell, || {
            let junctions = &self.planet.hydrology.junctions;
            let first = cell - cell % BATCH;
            if !self.is_dense {
                return junctions.place(cell);
            }
            let places = junctions.places_from(first);
            (0..BATCH).for_each(|i| self.slot(first + i).set(Some((first + i, places.get(i)))));
            places.get(cell - first)
        })
    }
}
