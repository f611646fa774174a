//! A priority queue of nodes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A cell with its height in the bits above it, so that the lowest sorts first.
#[inline]
pub fn height_key(height: f32, cell: usize) -> u64 {
    let bits = height.to_bits();
    let ordered = if height.is_sign_negative() { !bits } else { bits | 1 << 31 };
    u64::from(ordered) << 32 | cell as u64
}

/// Cells, least value first. Ties go to the lower cell, so the order is repeatable.
#[derive(Default)]
pub struct MinQueue(BinaryHeap<Reverse<u64>>);

impl MinQueue {
    #[inline]
    pub fn push(&mut self, value: f32, cell: usize) {
        self.0.push(Reverse(height_key(value, cell)));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        self.0.pop().map(|Reverse(key)| key as u32 as usize)
    }
}
