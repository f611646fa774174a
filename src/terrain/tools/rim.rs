//! The queue of a Priority-Flood (Barnes, Lehman and Mulla, 2014), mostly without its heap.
//!
//! Heights do not change during a flood, so the cells are sorted once and swept from the lowest up.
//! Only a cell that the sweep has passed before the flood reaches it, in a hollow, needs the heap.
//! The order is exactly the heap's.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

/// A cell with its height in the bits above it, so that the lowest sorts first.
#[inline]
pub(crate) fn height_key(height: f32, cell: usize) -> u64 {
    let bits = height.to_bits();
    let ordered = if height.is_sign_negative() { !bits } else { bits | 1 << 31 };
    u64::from(ordered) << 32 | cell as u64
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Ahead,
    Passed,
    Offered,
}

/// Gives back the cells that are offered to it, lowest first, and each only once.
pub(crate) struct Rim<'a> {
    heights: &'a [f32],
    sweep: std::vec::IntoIter<u64>,
    states: Vec<State>,
    hollows: BinaryHeap<Reverse<u64>>,
}

impl<'a> Rim<'a> {
    /// Offers of cells that are not open are ignored.
    pub fn new(heights: &'a [f32], is_open: impl Fn(usize) -> bool + Sync) -> Self {
        let cells = || (0..heights.len()).into_par_iter().with_min_len(1 << 14);
        let state = |cell| if is_open(cell) { State::Ahead } else { State::Offered };
        let states: Vec<State> = cells().map(state).collect();
        let open = cells().filter(|&cell| states[cell] == State::Ahead);
        let mut keys: Vec<u64> = open.map(|cell| height_key(heights[cell], cell)).collect();
        keys.par_sort_unstable();
        Self { heights, sweep: keys.into_iter(), states, hollows: BinaryHeap::new() }
    }

    #[inline]
    pub fn offer(&mut self, cell: usize) {
        if std::mem::replace(&mut self.states[cell], State::Offered) == State::Passed {
            self.hollows.push(Reverse(height_key(self.heights[cell], cell)));
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        if let Some(Reverse(key)) = self.hollows.pop() {
            return Some(key as u32 as usize);
        }
        for cell in self.sweep.by_ref().map(|key| key as u32 as usize) {
            if self.states[cell] == State::Offered {
                return Some(cell);
            }
            self.states[cell] = State::Passed;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::hash::{hash1, signed};
    use crate::sphere::Grid;
    use crate::terrain::tools::spread::Queue;

    #[test]
    fn a_flood_takes_the_same_order_as_with_a_heap() {
        let grid = Grid::new(16, 1.0);
        // Rounded, so that there are ties.
        let heights: Vec<f32> =
            (0..grid.cell_count()).map(|c| (20.0 * signed(hash1(3, c as u32))).round()).collect();
        let is_open = |cell: usize| cell % 7 != 3;
        let (mut rim, mut heap) = (Rim::new(&heights, is_open), Queue::default());
        let mut is_seen = vec![false; heights.len()];
        let (mut offers, mut count) = (vec![0, 700], 0);
        loop {
            for cell in offers {
                rim.offer(cell);
                if is_open(cell) && !std::mem::replace(&mut is_seen[cell], true) {
                    heap.push(heights[cell], cell);
                }
            }
            let lowest = heap.pop();
            assert_eq!(rim.pop(), lowest);
            let Some(cell) = lowest else { break };
            (offers, count) = (grid.neighbours(cell).collect(), count + 1);
        }
        assert_eq!(count, (0..heights.len()).filter(|&cell| is_open(cell)).count());
    }
}
