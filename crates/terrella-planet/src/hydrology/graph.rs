//! The steps that water may take between junctions, and the tree of them that a surface drains by.

use std::collections::BTreeMap;
use std::hint::select_unpredictable;

use glam::Vec3;
use rayon::prelude::*;

use super::drawn::Drawn;
use super::network::{Network, SEA, SINK};
use crate::algorithms::PriorityFloodQueue;
use crate::base::simd::{BATCH, apply, vectorised};
use crate::sphere::{Field, Grid};

/// A drawn lake is routed as if it were this much lower, so that a flood fills it all at once.
const LAKE_DROP_M: f32 = 1e6;

pub(super) struct DrainageGraph<'a> {
    sea: &'a Field<bool>,
    place: &'a Field<Vec3>,
    links: &'a Field<u8>,
    drawn: &'a Drawn,
    /// The land that touches the sea.
    shore: Vec<usize>,
}

/// The rank of land that the flood has not reached.
const DRY: u32 = u32::MAX;

impl<'a> DrainageGraph<'a> {
    pub fn new(
        sea: &'a Field<bool>,
        place: &'a Field<Vec3>,
        links: &'a Field<u8>,
        drawn: &'a Drawn,
    ) -> Self {
        let mesh = Self { sea, place, links, drawn, shore: Vec::new() };
        let is_shore = |&cell: &usize| !sea[cell] && mesh.linked(cell).any(|way| sea[way.1]);
        Self { shore: (0..sea.len()).into_par_iter().filter(is_shore).collect(), ..mesh }
    }

    fn grid(&self) -> &Grid {
        self.sea.grid()
    }

    #[inline(always)]
    pub fn linked(&self, cell: usize) -> impl Iterator<Item = (u8, usize)> + use<> {
        let around = self.grid().around(cell);
        let mut steps = self.links[cell];
        std::iter::from_fn(move || {
            let step = steps.trailing_zeros();
            steps &= steps.wrapping_sub(1);
            around.get(step as usize).map(|&other| (step as u8, other))
        })
    }

    /// Each cell takes its steepest way down among the cells that a rising flood reached before it,
    /// so there are no loops. With no way down, it goes back the way the flood came.
    pub fn drain(&self, mut height_m: Field<f32>) -> Network {
        self.drawn.levels_m.keys().for_each(|&cell| height_m[cell] -= LAKE_DROP_M);
        let rank = self.flood_ranks(&height_m);
        let mut step = Field::from_rows(self.grid(), |first, steps| {
            ways_down(self, &height_m, &rank, first, steps)
        });
        for (&cell, &(drawn, _)) in &self.drawn.rivers {
            if self.drawn_receiver(cell).is_some_and(|next| rank[next] < rank[cell]) {
                step[cell] = drawn;
            }
        }
        let mut network = Network { step };
        self.drawn.give_lakes_one_outlet(&mut network, &rank);
        network
    }

    fn drawn_receiver(&self, cell: usize) -> Option<usize> {
        self.grid().step(cell, self.drawn.rivers.get(&cell)?.0.into())
    }

    /// The order in which a flood from the sea, always taking the lowest cell on its rim, reaches
    /// the land. It enters a drawn river only from downstream, and then runs up it at once.
    fn flood_ranks(&self, height_m: &Field<f32>) -> Field<u32> {
        let mut rank = Field::from_fn(self.grid(), |cell| if self.sea[cell] { 0 } else { DRY });
        let mut is_open: Vec<bool> = self.sea.iter().map(|&sea| !sea).collect();
        let mut drawn_donors: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        let mut takes_river = vec![false; rank.len()];
        let mut up_river = Vec::new();
        for &cell in self.drawn.rivers.keys() {
            let next = self.drawn_receiver(cell).unwrap_or(cell);
            is_open[cell] = false;
            takes_river[next] = true;
            if self.sea[next] { &mut up_river } else { drawn_donors.entry(next).or_default() }
                .push(cell);
        }
        let mut rim = PriorityFloodQueue::new(height_m, |cell| is_open[cell]);
        self.shore.iter().for_each(|&cell| rim.offer(cell));

        let land_cells = rank.iter().filter(|&&rank| rank == DRY).count();
        let mut reached = 0;
        while reached < land_cells {
            let cell = (up_river.pop().or_else(|| rim.pop()))
                .unwrap_or_else(|| self.bottom_of_dry_land(height_m, &rank));
            if rank[cell] == DRY {
                reached += 1;
                rank[cell] = reached as u32;
                // Offering the cell itself again does nothing, and spares a branch.
                for (step, other) in self.grid().around(cell).into_iter().enumerate() {
                    rim.offer(select_unpredictable(self.links[cell] >> step & 1 == 1, other, cell));
                }
                if !drawn_donors.is_empty() && takes_river[cell] {
                    up_river.extend(&drawn_donors[&cell]);
                }
            }
        }
        rank
    }

    /// Where a flood starts that has no sea to come from: on a dry world, or inside a drawn river
    /// that spirals in on itself. It is the lowest cell left, or the end of that cell's river.
    fn bottom_of_dry_land(&self, height_m: &[f32], rank: &[u32]) -> usize {
        let dry = (0..rank.len()).filter(|&cell| rank[cell] == DRY);
        let lowest = dry.min_by(|&a, &b| height_m[a].total_cmp(&height_m[b]));
        let river = std::iter::successors(lowest, |&cell| self.drawn_receiver(cell));
        river.take(self.drawn.rivers.len() + 1).last().unwrap_or_default()
    }
}

/// The steps of the row that starts at the cell `first`.
#[apply(vectorised)]
fn ways_down(
    graph: &DrainageGraph,
    height_m: &Field<f32>,
    rank: &Field<u32>,
    first: usize,
    steps: &mut [u8],
) {
    steps.fill(SEA);
    let is_all_sea = |cells: &[bool]| cells.iter().fold(true, |all, is_sea| all & is_sea);
    if is_all_sea(&graph.sea[first..][..steps.len()]) {
        return;
    }
    let rows_m = height_m.rows_around(first, 0.0);
    let ranks = rank.rows_around(first, DRY);
    let places = graph.place.rows_around(first, Vec3::ZERO);
    for (x, steps) in (0..).step_by(BATCH).zip(steps.as_chunks_mut::<BATCH>().0) {
        let is_sea = &graph.sea[first + x..][..BATCH];
        if is_all_sea(is_sea) {
            continue;
        }
        let links = &graph.links[first + x..][..BATCH];
        let here_m = &rows_m[1][x + 1..][..BATCH];
        let own = &ranks[1][x + 1..][..BATCH];
        let place = &places[1][x + 1..][..BATCH];
        let mut steepest = [0.0; BATCH];
        let mut earliest = [DRY; BATCH];
        let [mut down, mut back] = [[u32::from(SINK); BATCH]; 2];
        for (step, (dx, dy)) in (0..).zip(Grid::STEPS) {
            let row = (dy + 1) as usize;
            let start = x + (dx + 1) as usize;
            let other_m = &rows_m[row][start..][..BATCH];
            let other = &ranks[row][start..][..BATCH];
            let beside = &places[row][start..][..BATCH];
            let mut slopes = [0.0; BATCH];
            for i in 0..BATCH {
                slopes[i] = (here_m[i] - other_m[i]) / place[i].distance(beside[i]);
            }
            for i in 0..BATCH {
                let is_open = (u32::from(links[i]) >> step & 1 == 1) & (other[i] < own[i]);
                let is_steeper = is_open & (slopes[i] > 0.0) & (slopes[i] >= steepest[i]);
                steepest[i] = select_unpredictable(is_steeper, slopes[i], steepest[i]);
                down[i] = select_unpredictable(is_steeper, step, down[i]);
                let is_earlier = is_open & (other[i] < earliest[i]);
                earliest[i] = select_unpredictable(is_earlier, other[i], earliest[i]);
                back[i] = select_unpredictable(is_earlier, step, back[i]);
            }
        }
        for i in 0..BATCH {
            let step = if down[i] == u32::from(SINK) { back[i] } else { down[i] };
            steps[i] = if is_sea[i] { SEA } else { step as u8 };
        }
    }
}
