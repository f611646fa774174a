//! The way out of each great basin that needs the least digging (Lindsay 2016). A river's gorge is
//! narrower than a cell, so the lowest pass that the cells show is often not the one that it takes.

use std::collections::{BTreeMap, HashMap};

use super::network::Link;
use crate::sphere::Field;
use crate::terrain::Queue;

/// A great basin takes this share of the planet at least.
const LEAST_SHARE: f32 = 3e-4;
/// A breach may cross ground this much higher than the lowest pass.
const HIGHEST_ABOVE_PASS_M: f32 = 130.0;

struct Basin {
    cells: usize,
    bottom: usize,
    pass_m: f32,
}

/// Each way runs from a basin's bottom to lower ground outside it, and comes with the height of the
/// lowest pass. `order` is upstream first, of rivers that take the lowest passes.
pub(super) fn find<I: Iterator<Item = usize>>(
    floor_m: &Field<f32>,
    order: &[Link],
    sea: &[bool],
    beside: impl Fn(usize) -> I,
) -> Vec<(Vec<usize>, f32)> {
    // The pass that each cell's water must rise to, which is the cell itself if it need not.
    let mut pass: Vec<u32> = (0..floor_m.len() as u32).collect();
    let mut basins: BTreeMap<u32, Basin> = BTreeMap::new();
    for link in order.iter().rev() {
        let (cell, sill) = (link.cell(), link.next().map(|next| pass[next]));
        if let Some(sill) = sill.filter(|&sill| floor_m[sill as usize] > floor_m[cell]) {
            let basin = basins.entry(sill).or_insert(Basin {
                cells: 0,
                bottom: cell,
                pass_m: floor_m[sill as usize],
            });
            (pass[cell], basin.cells) = (sill, basin.cells + 1);
            basin.bottom = if floor_m[cell] < floor_m[basin.bottom] { cell } else { basin.bottom };
        }
    }
    let way_out = |Basin { bottom, pass_m, .. }: Basin| {
        let (mut queue, mut reached) = (Queue::default(), HashMap::from([(bottom, (0.0, bottom))]));
        queue.push(0.0, bottom);
        while let Some(cell) = queue.pop() {
            if sea[cell] || floor_m[pass[cell] as usize] < floor_m[bottom] {
                let back = |at: &usize| Some(reached[at].1).filter(|_| *at != bottom);
                let mut way: Vec<usize> = std::iter::successors(Some(cell), back).collect();
                way.reverse();
                return Some((way, pass_m));
            }
            let dug_m = reached[&cell].0;
            // What a cell costs is the same from every side, so the first way to it is the cheapest.
            for next in beside(cell).filter(|&next| floor_m[next] < pass_m + HIGHEST_ABOVE_PASS_M) {
                reached.entry(next).or_insert_with(|| {
                    let dug_m = dug_m + 1.0 + (floor_m[next] - floor_m[bottom]).max(0.0);
                    queue.push(dug_m, next);
                    (dug_m, cell)
                });
            }
        }
        None
    };
    let least = LEAST_SHARE * floor_m.len() as f32;
    basins.into_values().filter(|basin| basin.cells as f32 > least).filter_map(way_out).collect()
}
