//! Priority-Flood (Barnes, Lehman and Mulla, 2014), mostly without its heap.
//!
//! Heights do not change during a flood, so the cells are sorted once and swept from the lowest up.
//! Only a cell that the sweep has passed before the flood reaches it, in a hollow, needs the heap.
//! The order is exactly the heap's.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

use super::neighbours::Neighbours;
use super::queue::height_key;

const CELLS_A_TASK: usize = 1 << 14;
/// Keys are dealt into buckets by so many of their highest bits: 16 buckets to an octave of heights.
const BUCKET_BITS: u32 = 13;
/// A radix sort takes this many of the remaining bits of the height at a time, in two passes.
const DIGIT_BITS: u32 = 10;
/// A smaller bucket is sorted faster by comparing.
const LEAST_RADIX_KEYS: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum FloodState {
    Ahead,
    Passed,
    Offered,
}

/// Gives back the cells that are offered to it, lowest first, and each only once.
pub struct PriorityFloodQueue<'a> {
    heights: &'a [f32],
    sweep: std::vec::IntoIter<u64>,
    states: Vec<FloodState>,
    hollows: BinaryHeap<Reverse<u64>>,
}

impl<'a> PriorityFloodQueue<'a> {
    /// Offers of cells that are not open are ignored.
    pub fn new(heights: &'a [f32], is_open: impl Fn(usize) -> bool + Sync) -> Self {
        let mut states = vec![FloodState::Ahead; heights.len()];
        states.par_chunks_mut(CELLS_A_TASK).enumerate().for_each(|(task, states)| {
            for (i, state) in states.iter_mut().enumerate() {
                *state = if is_open(task * CELLS_A_TASK + i) {
                    FloodState::Ahead
                } else {
                    FloodState::Offered
                };
            }
        });
        let sweep = sorted_keys(heights, &states).into_iter();
        Self { heights, sweep, states, hollows: BinaryHeap::new() }
    }

    #[inline(always)]
    pub fn offer(&mut self, cell: usize) {
        if std::mem::replace(&mut self.states[cell], FloodState::Offered) == FloodState::Passed {
            self.hollows.push(Reverse(height_key(self.heights[cell], cell)));
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        if let Some(Reverse(key)) = self.hollows.pop() {
            return Some(key as u32 as usize);
        }
        for cell in self.sweep.by_ref().map(|key| key as u32 as usize) {
            if self.states[cell] == FloodState::Offered {
                return Some(cell);
            }
            self.states[cell] = FloodState::Passed;
        }
        None
    }
}

/// The open nodes that a flood from some first ones reaches, in the order that it takes them: always
/// the lowest on its rim.
pub fn priority_flood(
    grid: &impl Neighbours,
    heights: &[f32],
    is_open: impl Fn(usize) -> bool + Sync,
    firsts: impl IntoIterator<Item = usize>,
) -> Vec<u32> {
    let mut queue = PriorityFloodQueue::new(heights, is_open);
    firsts.into_iter().for_each(|node| queue.offer(node));
    let mut order = Vec::with_capacity(queue.sweep.len());
    while let Some(node) = queue.pop() {
        order.push(node as u32);
        for next in grid.around(node) {
            queue.offer(next);
        }
    }
    order
}

/// The keys of the cells that lie ahead, lowest first, by a radix sort.
fn sorted_keys(heights: &[f32], states: &[FloodState]) -> Vec<u64> {
    let keys_in = |(task, states): (usize, &[FloodState])| -> Vec<u64> {
        let cells = (task * CELLS_A_TASK..).zip(states).filter(|cell| *cell.1 == FloodState::Ahead);
        cells.map(|(cell, _)| height_key(heights[cell], cell)).collect()
    };
    let parts: Vec<Vec<u64>> = states.par_chunks(CELLS_A_TASK).enumerate().map(keys_in).collect();
    let mut keys = vec![0; parts.iter().map(Vec::len).sum()];
    let ends = deal(&parts, &mut keys, 64 - BUCKET_BITS, BUCKET_BITS);
    drop(parts);
    let mut buckets = Vec::new();
    let mut rest = &mut keys[..];
    let mut start = 0;
    for end in ends {
        buckets.extend(rest.split_off_mut(..(end - start) as usize).filter(|keys| keys.len() > 1));
        start = end;
    }
    buckets.into_par_iter().for_each(|keys| {
        if keys.len() < LEAST_RADIX_KEYS {
            return keys.sort_unstable();
        }
        let mut spare = vec![0; keys.len()];
        deal(&[&*keys], &mut spare, 32, DIGIT_BITS);
        deal(&[&spare], keys, 32 + DIGIT_BITS, DIGIT_BITS);
    });
    keys
}

/// A stable counting sort by one digit. Returns where each value of the digit ends.
#[inline(always)]
fn deal(parts: &[impl AsRef<[u64]>], dealt: &mut [u64], shift: u32, bits: u32) -> Vec<u32> {
    let digit = |key: u64| (key >> shift) as usize & ((1 << bits) - 1);
    let keys = || parts.iter().flat_map(|part| part.as_ref());
    let mut next = vec![0u32; 1 << bits];
    let mut total = 0;
    keys().for_each(|&key| next[digit(key)] += 1);
    for slot in &mut next {
        total += std::mem::replace(slot, total);
    }
    keys().for_each(|&key| {
        let slot = &mut next[digit(key)];
        dealt[*slot as usize] = key;
        *slot += 1;
    });
    next
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::MinQueue;
    use crate::base::hash::{hash1, signed};
    use crate::sphere::Grid;

    #[test]
    fn keys_are_sorted_in_buckets_of_any_size() {
        let height = |cell: u32| 900.0 * signed(hash1(5, cell / 2)).powi(3);
        let heights: Vec<f32> = (0..100_000).map(height).collect();
        let keys = sorted_keys(&heights, &vec![FloodState::Ahead; heights.len()]);
        assert!(keys.len() == heights.len() && keys.is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn a_flood_takes_the_same_order_as_with_a_heap() {
        let grid = Grid::new(16, 1.0);
        // Rounded, so that there are ties.
        let heights: Vec<f32> =
            (0..grid.cell_count()).map(|c| (20.0 * signed(hash1(3, c as u32))).round()).collect();
        let is_open = |cell: usize| cell % 7 != 3;
        let mut rim = PriorityFloodQueue::new(&heights, is_open);
        let mut heap = MinQueue::default();
        let mut is_seen = vec![false; heights.len()];
        let mut offers = vec![0, 700];
        let mut count = 0;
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
            offers = grid.neighbours(cell).collect();
            count += 1;
        }
        assert_eq!(count, (0..heights.len()).filter(|&cell| is_open(cell)).count());
    }
}
