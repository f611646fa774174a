//! Dijkstra's algorithm, and A* where a caller foresees the rest of the way.

use super::neighbours::{Connectivity, Neighbours};
use super::queue::MinQueue;

/// One search. The caller takes nodes from [`Self::settle_next`], and offers ways on from each.
pub struct ShortestPaths {
    /// Of the cheapest way that is known to each node.
    pub costs: Vec<f32>,
    /// What was offered with that way: its source, or the node before.
    pub tags: Vec<u32>,
    limit: f32,
    is_settled: Vec<bool>,
    reached: Vec<u32>,
    queue: MinQueue,
}

impl ShortestPaths {
    /// A node that costs `limit` or more is not reached.
    pub fn new(node_count: usize, limit: f32) -> Self {
        Self {
            costs: vec![limit; node_count],
            tags: vec![0; node_count],
            limit,
            is_settled: vec![false; node_count],
            reached: Vec::new(),
            queue: MinQueue::default(),
        }
    }

    /// Starts again, in a time that depends only on how far the last search went.
    pub fn reset(&mut self) {
        for node in self.reached.drain(..) {
            self.costs[node as usize] = self.limit;
            self.is_settled[node as usize] = false;
        }
        self.queue = MinQueue::default();
    }

    #[inline(always)]
    pub fn offer(&mut self, node: usize, cost: f32, tag: usize) {
        self.offer_foreseen(node, cost, cost, tag);
    }

    /// `foreseen` is the cost with an estimate of the rest of the way.
    #[inline(always)]
    pub fn offer_foreseen(&mut self, node: usize, cost: f32, foreseen: f32, tag: usize) {
        if cost < self.costs[node] {
            if self.costs[node] == self.limit {
                self.reached.push(node as u32);
            }
            self.costs[node] = cost;
            self.tags[node] = tag as u32;
            self.queue.push(foreseen, node);
        }
    }

    /// The cheapest node that is not yet settled.
    #[inline]
    pub fn settle_next(&mut self) -> Option<usize> {
        loop {
            let node = self.queue.pop()?;
            if !std::mem::replace(&mut self.is_settled[node], true) {
                return Some(node);
            }
        }
    }

    #[inline(always)]
    pub fn is_settled(&self, node: usize) -> bool {
        self.is_settled[node]
    }

    /// For a search whose tags are the nodes before.
    pub fn path(&self, start: usize, end: usize) -> Vec<usize> {
        let before = |&node: &usize| (node != start).then(|| self.tags[node] as usize);
        let mut path: Vec<usize> = std::iter::successors(Some(end), before).collect();
        path.reverse();
        path
    }
}

/// Spreads from sources, each a node and its first cost, and tags every node with the number of the
/// source that reaches it. `arrive(source, cost, from, to)` is the cost on getting to a neighbour.
pub fn dijkstra(
    grid: &impl Neighbours,
    connectivity: Connectivity,
    sources: impl Iterator<Item = (usize, f32)>,
    limit: f32,
    arrive: impl Fn(usize, f32, usize, usize) -> f32,
) -> ShortestPaths {
    let mut paths = ShortestPaths::new(grid.node_count(), limit);
    sources.enumerate().for_each(|(source, (node, cost))| paths.offer(node, cost, source));
    while let Some(node) = paths.settle_next() {
        let source = paths.tags[node] as usize;
        for next in grid.touching(node, connectivity) {
            if !paths.is_settled(next) {
                paths.offer(next, arrive(source, paths.costs[node], node, next), source);
            }
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::RasterSize;

    #[test]
    fn each_node_goes_to_the_source_that_is_cheapest_round_a_wall() {
        // A wall stands in column 1, open only in the last row.
        let step =
            |_, cost: f32, _, to: usize| cost + if [1, 6].contains(&to) { 99.0 } else { 1.0 };
        let sources = [(0, 0.0), (4, 1.5)].into_iter();
        let paths = dijkstra(&RasterSize([5, 3]), Connectivity::Sides, sources, 50.0, step);
        assert_eq!(paths.costs[..5], [0.0, 50.0, 3.5, 2.5, 1.5]);
        assert_eq!(paths.tags[10..], [0, 0, 0, 1, 1]);
    }

    #[test]
    fn a_search_that_is_reset_forgets_the_last() {
        let mut paths = ShortestPaths::new(3, f32::INFINITY);
        for [start, end] in [[0, 2], [2, 0]] {
            paths.reset();
            paths.offer(start, 0.0, start);
            while let Some(node) = paths.settle_next() {
                for next in RasterSize([3, 1]).touching(node, Connectivity::Sides) {
                    paths.offer(next, paths.costs[node] + 1.0, node);
                }
            }
            assert_eq!((paths.path(start, end), paths.costs[end]), (vec![start, 1, end], 2.0));
        }
    }
}
