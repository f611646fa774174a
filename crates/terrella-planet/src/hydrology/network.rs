//! The tree along which water flows.

use crate::algorithms::accumulate_flow;
use crate::sphere::{Field, Grid};

/// A step that means the cell is sea.
pub(super) const SEA: u8 = 254;
/// A step that means water stops here, at the bottom of a closed basin.
pub(super) const SINK: u8 = 255;

/// For each cell, which of [`Grid::STEPS`] its water takes, or [`SEA`] or [`SINK`].
#[derive(Clone)]
pub struct Network {
    pub(super) step: Field<u8>,
}

impl Network {
    pub fn grid(&self) -> &Grid {
        self.step.grid()
    }

    /// A code for each cell, which is the same wherever the water does the same.
    pub fn steps(&self) -> &[u8] {
        &self.step
    }

    #[inline]
    pub fn is_sea(&self, cell: usize) -> bool {
        self.step[cell] == SEA
    }

    #[inline]
    pub fn receiver(&self, cell: usize) -> Option<usize> {
        self.grid().step(cell, usize::from(self.step[cell]))
    }

    #[inline]
    pub fn land_receiver(&self, cell: usize) -> Option<usize> {
        self.receiver(cell).filter(|&next| !self.is_sea(next))
    }

    #[inline]
    pub fn donors(&self, cell: usize) -> impl Iterator<Item = usize> + '_ {
        let grid = self.grid();
        let (face, x, y) = self.grid().position(cell);
        let is_inner = x.min(y) > 0 && x.max(y) < grid.edge_cells() - 1;
        // A mask first, since a branch for each neighbour cannot be predicted.
        let mut steps = 0u8;
        for (step, (dx, dy)) in (0..8u8).zip(Grid::STEPS) {
            // Within a face, the step back is the one two places along.
            let drains_here = if is_inner {
                self.step[grid.cell(face, x + dx, y + dy)] == step ^ 2
            } else {
                grid.step(cell, step.into()).and_then(|other| self.receiver(other)) == Some(cell)
            };
            steps |= u8::from(drains_here) << step;
        }
        std::iter::from_fn(move || {
            let step = steps.trailing_zeros();
            steps &= steps.wrapping_sub(1);
            grid.step(cell, step as usize)
        })
    }

    pub(super) fn point(&mut self, cell: usize, receiver: usize) {
        let step = (0..8).find(|&step| self.grid().step(cell, step) == Some(receiver));
        self.step[cell] = step.map_or(SINK, |step| step as u8);
    }

    /// The land's cells with their receivers on land, each after all that drain into it. Cells on a
    /// loop, which only a damaged file can hold, are left out.
    pub(super) fn upstream_first(&self) -> Vec<Link> {
        const LISTED: u8 = u8::MAX;
        let land = || (0..self.step.len()).filter(|&cell| !self.is_sea(cell));
        let mut waiting = vec![0u8; self.step.len()];
        let mut count = 0;
        // The sea's cells are counted too, which is quicker than telling them apart.
        for cell in land() {
            count += 1;
            self.receiver(cell).inspect(|&next| waiting[next] += 1);
        }
        let mut order = Vec::with_capacity(count);
        for source in land() {
            let mut at = Some(source);
            while let Some(cell) = at.filter(|&cell| waiting[cell] == 0) {
                waiting[cell] = LISTED;
                at = self.land_receiver(cell);
                at.inspect(|&next| waiting[next] -= 1);
                order.push(Link { cell: cell as u32, next: at.unwrap_or(cell) as u32 });
            }
        }
        order
    }

    /// Each cell's area together with that of all the cells upstream.
    pub(super) fn basin_areas_km2(&self, order: &[Link]) -> Field<f32> {
        let mut area_km2 = Field::filled(self.grid(), 0.0);
        accumulate_flow(order.iter().map(Link::ends), &mut area_km2, |cell, _, upstream_km2| {
            upstream_km2 + (self.grid().area_m2(cell) * 1e-6) as f32
        });
        area_km2
    }
}

/// A land cell, and the land cell that it drains into.
#[derive(Clone, Copy)]
pub(super) struct Link {
    cell: u32,
    next: u32,
}

impl Link {
    pub fn cell(self) -> usize {
        self.cell as usize
    }

    pub fn ends(&self) -> (usize, Option<usize>) {
        (self.cell(), self.next())
    }

    /// `None` at a mouth or a sink.
    pub fn next(self) -> Option<usize> {
        (self.next != self.cell).then_some(self.next as usize)
    }
}
