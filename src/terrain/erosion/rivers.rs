//! The tree of rivers over a surface, for one step of erosion.

use crate::base::hash::{hash1, unit};
use crate::sphere::Field;
use crate::terrain::tools::spread::Queue;

/// One land cell and the step that its water takes.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub cell: u32,
    pub receiver: u32,
    /// In cell widths.
    pub length: f32,
}

/// Every land cell, each after its receiver.
///
/// Cells are taken lowest first, inland from the sea. So a hollow is entered over its lowest sill
/// and drains along its own valleys, not in straight lines across a filled flat.
pub(super) fn route(
    elevation_m: &Field<f32>,
    is_sea: &[bool],
    shore: &[u32],
    key: u32,
) -> Vec<Reach> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Unseen,
        Queued,
        Drained,
    }
    let grid = elevation_m.grid();
    let mut states: Vec<State> =
        is_sea.iter().map(|&sea| if sea { State::Drained } else { State::Unseen }).collect();
    let (mut queue, mut reaches) = (Queue::default(), Vec::new());
    for &cell in shore {
        states[cell as usize] = State::Queued;
        queue.push(elevation_m[cell as usize], cell as usize);
    }
    while let Some(cell) = queue.pop() {
        let neighbours = grid.around(cell);
        for other in neighbours {
            if states[other] == State::Unseen {
                states[other] = State::Queued;
                queue.push(elevation_m[other], other);
            }
        }
        let is_drained = |other: usize| states[other] == State::Drained;
        reaches.push(way_down(elevation_m, cell, cell, neighbours, key, is_drained));
        states[cell] = State::Drained;
    }
    reaches
}

/// The steepest step from `from` to a neighbour that is drained. `cell` is its cell in the grid.
#[inline]
pub(super) fn way_down(
    elevation_m: &[f32],
    from: usize,
    cell: usize,
    neighbours: [usize; 8],
    key: u32,
    is_drained: impl Fn(usize) -> bool,
) -> Reach {
    let (mut steepest, mut reach) =
        (f32::MIN, Reach { cell: from as u32, receiver: 0, length: 1.0 });
    for (step, other) in neighbours.into_iter().enumerate().filter(|way| is_drained(way.1)) {
        let length = if step < 4 { 1.0 } else { std::f32::consts::SQRT_2 };
        // Chance in the choice lets rivers run at any angle to the grid.
        let luck = 0.35 + unit(hash1(key, (cell * 8 + step) as u32));
        let slope =
            (elevation_m[from] - elevation_m[other].max(super::BASE_LEVEL_M)) * luck / length;
        if slope > steepest {
            (steepest, reach.receiver, reach.length) = (slope, other as u32, length);
        }
    }
    reach
}
