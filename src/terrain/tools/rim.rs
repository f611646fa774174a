//! The queue of a Priority-Flood (Barnes, Lehman and Mulla, 2014), mostly without its heap.
//!
//! Heights do not change during a flood, so the cells are sorted once and swept from the lowest up.
//! Only a cell that the sweep has passed before the flood reaches it, in a hollow, needs the heap.
//! The order is exactly the heap's.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

const CELLS_A_TASK: usize = 1 << 14;
/// Keys are dealt into buckets by so many of their highest bits: 16 buckets to an octave of heights.
const BUCKET_BITS: u32 = 13;
/// A radix sort takes this many of the remaining bits of the height at a time, in two passes.
const DIGIT_BITS: u32 = 10;
/// A smaller bucket is sorted faster by comparing.
const LEAST_RADIX_KEYS: usize = 256;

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
        let mut states = vec![State::Ahead; heights.len()];
        states.par_chunks_mut(CELLS_A_TASK).enumerate().for_each(|(task, states)| {
            for (i, state) in states.iter_mut().enumerate() {
                *state =
                    if is_open(task * CELLS_A_TASK + i) { State::Ahead } else { State::Offered };
            }
        });
        let sweep = sorted_keys(heights, &states).into_iter();
        Self { heights, sweep, states, hollows: BinaryHeap::new() }
    }

    /// The open cells that the sweep has yet to reach.
    pub fn cells_ahead(&self) -> usize {
        self.sweep.len()
    }

    #[inline(always)]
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

/// The keys of the cells that lie ahead, lowest first, by a radix sort.
fn sorted_keys(heights: &[f32], states: &[State]) -> Vec<u64> {
    let keys_in = |(task, states): (usize, &[State])| -> Vec<u64> {
        let cells = (task * CELLS_A_TASK..).zip(states).filter(|cell| *cell.1 == State::Ahead);
        cells.map(|(cell, _)| height_key(heights[cell], cell)).collect()
    };
    let parts: Vec<Vec<u64>> = states.par_chunks(CELLS_A_TASK).enumerate().map(keys_in).collect();
    let mut keys = vec![0; parts.iter().map(Vec::len).sum()];
    let ends = deal(&parts, &mut keys, 64 - BUCKET_BITS, BUCKET_BITS);
    drop(parts);
    let (mut buckets, mut rest, mut start) = (Vec::new(), &mut keys[..], 0);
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
    let (mut next, mut total) = (vec![0u32; 1 << bits], 0);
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
    use crate::base::hash::{hash1, signed};
    use crate::sphere::Grid;
    use crate::terrain::tools::spread::Queue;

    #[test]
    fn keys_are_sorted_in_buckets_of_any_size() {
        let height = |cell: u32| 900.0 * signed(hash1(5, cell / 2)).powi(3);
        let heights: Vec<f32> = (0..100_000).map(height).collect();
        let keys = sorted_keys(&heights, &vec![State::Ahead; heights.len()]);
        assert!(keys.len() == heights.len() && keys.is_sorted_by(|a, b| a < b));
    }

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
