//! The one solver: the steady state of something carried by a flow, spread by eddies, made and lost.
//! Heat, vapour, air pressure and the ocean's gyres all take this form.

use super::lanes::SimdLanes;
use super::map::{COLUMNS, ClimateCell, ClimateGrid, ROWS, ScalarField, VectorField, columns};
use crate::base::simd::{apply, vectorised};

const OVER_RELAXATION: f32 = 1.3;

/// What a converging flow does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Carried {
    /// It piles up, and the total is conserved, as with vapour.
    Amount,
    /// It stays as it is, as with temperature.
    Level,
}

/// How strongly each cell follows each neighbour, and its own loss to them.
pub(super) struct Transport {
    west: ScalarField,
    east: ScalarField,
    south: ScalarField,
    north: ScalarField,
    centre: ScalarField,
}

/// A cell gains `gain − loss × value`.
pub(super) struct Local {
    pub gain: SimdLanes,
    pub loss: SimdLanes,
}

/// `mixing` holds the diffusivity along each axis. `openness` scales it, between two cells, by
/// the lesser of their values.
#[apply(vectorised)]
pub(super) fn transport(
    mesh: &ClimateGrid,
    flow: &VectorField,
    mixing: [&ScalarField; 2],
    openness: Option<&ScalarField>,
    carried: Carried,
) -> Transport {
    // Central differences where mixing dominates and upwind ones where the flow does.
    let exchange = |flow: &ScalarField,
                    mixing: &ScalarField,
                    from: ClimateCell,
                    to: ClimateCell,
                    apart_mm: f32| {
        let open = openness.map_or(SimdLanes::all(1.0), |map| map[from].min(map[to]));
        let half_flow = (flow[from] + flow[to]) * 0.25;
        let both_ways = half_flow.magnitude((mixing[from] + mixing[to]) * (0.5 / apart_mm) * open);
        (both_ways + half_flow, both_ways - half_flow)
    };
    let [mut west, mut east, mut south, mut north, mut centre] =
        std::array::from_fn(|_| ScalarField::filled(0.0));
    for row in 0..ROWS {
        let width_mm = mesh.step_mm * mesh.cos[row];
        let edge_share =
            |row_of_cell: usize| mesh.edge_cos[row + 1] / (mesh.step_mm * mesh.cos[row_of_cell]);
        for column in columns() {
            let cell = ClimateCell { row, column };
            let (out, back) = exchange(&flow.east, mixing[0], cell, cell.east(), width_mm);
            let out = out * (1.0 / width_mm);
            let back = back * (1.0 / width_mm);
            west[cell.east()] = out;
            east[cell] = back;
            let (here, there) = if carried == Carried::Amount { (out, back) } else { (back, out) };
            centre[cell] = centre[cell] + here;
            centre[cell.east()] = centre[cell.east()] + there;

            if row + 1 < ROWS {
                let next = cell.north();
                let (out, back) = exchange(&flow.north, mixing[1], cell, next, mesh.step_mm);
                south[next] = out * edge_share(row + 1);
                north[cell] = back * edge_share(row);
                let (here, there) =
                    if carried == Carried::Amount { (out, back) } else { (back, out) };
                centre[cell] = centre[cell] + here * edge_share(row);
                centre[next] = centre[next] + there * edge_share(row + 1);
            }
        }
    }
    Transport { west, east, south, north, centre }
}

/// Solves one circle of latitude exactly, given its neighbours: a cyclic tridiagonal system.
#[apply(vectorised)]
fn solve_ring(transport: &Transport, value: &mut ScalarField, row: usize, ring: &mut [RingCell]) {
    const LAST: usize = COLUMNS - 1;
    let ring = &mut ring[..COLUMNS];
    let [west, east, south, north, centre] =
        [&transport.west, &transport.east, &transport.south, &transport.north, &transport.centre]
            .map(|map| map.row(row));
    let below = value.row(row.saturating_sub(1));
    let above = value.row((row + 1).min(ROWS - 1));
    for i in columns() {
        ring[i].fixed = ring[i].fixed + south[i] * below[i] + north[i] * above[i];
    }
    // Each value becomes `fixed + of_next × the next + of_last × the last`.
    let mut before = RingCell { of_last: SimdLanes::all(1.0), ..RingCell::default() };
    for i in 0..LAST {
        let inverse = 1.0 / (ring[i].of_next + centre[i] - west[i] * before.of_next);
        before = RingCell {
            fixed: (ring[i].fixed + west[i] * before.fixed) * inverse,
            of_next: east[i] * inverse,
            // The offset keeps a long decay out of the slow subnormal numbers.
            of_last: west[i] * before.of_last * inverse + 1e-20,
        };
        ring[i] = before;
    }
    let mut fixed = SimdLanes::ZERO;
    let mut of_last = SimdLanes::all(1.0);
    for cell in ring[..LAST].iter_mut().rev() {
        fixed = cell.fixed + cell.of_next * fixed;
        of_last = cell.of_last + cell.of_next * of_last;
        cell.fixed = fixed;
        cell.of_last = of_last;
    }
    let first = ring[0];
    let before = ring[LAST - 1];
    let last = (ring[LAST].fixed + west[LAST] * before.fixed + east[LAST] * first.fixed)
        / (ring[LAST].of_next + centre[LAST]
            - west[LAST] * before.of_last
            - east[LAST] * first.of_last);
    (ring[LAST].fixed, ring[LAST].of_last) = (last, SimdLanes::ZERO);
    let value = value.row_mut(row);
    for i in columns() {
        value[i] = value[i] + OVER_RELAXATION * (ring[i].fixed + ring[i].of_last * last - value[i]);
    }
}

/// On entry to [`solve_ring`], `fixed` holds the cell's gain and `of_next` its loss.
#[derive(Clone, Copy, Default)]
struct RingCell {
    fixed: SimdLanes,
    of_next: SimdLanes,
    of_last: SimdLanes,
}

impl Transport {
    /// Moves `value` toward the steady state, by sweeps northward and southward in turn. `local` is
    /// given the latest value, so that it can linearise about it.
    #[inline(always)]
    pub fn relax(
        &self,
        value: &mut ScalarField,
        sweeps: usize,
        local: impl Fn(ClimateCell, SimdLanes) -> Local,
    ) {
        let mut ring = vec![RingCell::default(); COLUMNS];
        for sweep in 0..sweeps {
            for step in 0..ROWS {
                let row = if sweep % 2 == 0 { step } else { ROWS - 1 - step };
                for column in columns() {
                    let cell = ClimateCell { row, column };
                    let Local { gain, loss } = local(cell, value[cell]);
                    (ring[column].fixed, ring[column].of_next) = (gain, loss);
                }
                solve_ring(self, value, row, &mut ring);
            }
        }
    }
}
