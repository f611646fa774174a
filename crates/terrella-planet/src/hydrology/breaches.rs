//! The way out of each great basin that needs the least digging (Lindsay 2016). A river's gorge is
//! narrower than a cell, so the lowest pass that the cells show is often not the one that it takes.

use std::collections::BTreeMap;

use super::network::Link;
use crate::algorithms::ShortestPaths;
use crate::sphere::Field;

/// A great basin takes this share of the planet at least.
const LEAST_SHARE: f32 = 3e-4;
/// A breach may cross ground this much higher than the lowest pass.
const HIGHEST_ABOVE_PASS_M: f32 = 130.0;

struct ClosedBasin {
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
    let mut basins: BTreeMap<u32, ClosedBasin> = BTreeMap::new();
    for link in order.iter().rev() {
        let cell = link.cell();
        let sill = link.next().map(|next| pass[next]);
        if let Some(sill) = sill.filter(|&sill| floor_m[sill as usize] > floor_m[cell]) {
            let basin = basins.entry(sill).or_insert(ClosedBasin {
                cells: 0,
                bottom: cell,
                pass_m: floor_m[sill as usize],
            });
            pass[cell] = sill;
            basin.cells += 1;
            basin.bottom = if floor_m[cell] < floor_m[basin.bottom] { cell } else { basin.bottom };
        }
    }
    let mut paths = None;
    let way_out = |ClosedBasin { bottom, pass_m, .. }: ClosedBasin| {
        let paths = paths.get_or_insert_with(|| ShortestPaths::new(floor_m.len(), f32::INFINITY));
        paths.reset();
        paths.offer(bottom, 0.0, bottom);
        while let Some(cell) = paths.settle_next() {
            if sea[cell] || floor_m[pass[cell] as usize] < floor_m[bottom] {
                return Some((paths.path(bottom, cell), pass_m));
            }
            for next in beside(cell).filter(|&next| floor_m[next] < pass_m + HIGHEST_ABOVE_PASS_M) {
                let dug_m = paths.costs[cell] + 1.0 + (floor_m[next] - floor_m[bottom]).max(0.0);
                paths.offer(next, dug_m, cell);
            }
        }
        None
    };
    let least = LEAST_SHARE * floor_m.len() as f32;
    basins.into_values().filter(|basin| basin.cells as f32 > least).filter_map(way_out).collect()
}
