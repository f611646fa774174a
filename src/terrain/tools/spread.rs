//! Fronts that spread over a grid: territories, arrival times and distances.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;

use super::geometry::{RADIUS_KM, chord_km};
use super::rim::height_key;
use crate::sphere::{Field, Grid};

/// Cells, least value first. Ties go to the lower cell, so the order is repeatable.
#[derive(Default)]
pub(crate) struct Queue(BinaryHeap<Reverse<u64>>);

impl Queue {
    #[inline]
    pub fn push(&mut self, value: f32, cell: usize) {
        self.0.push(Reverse(height_key(value, cell)));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        self.0.pop().map(|Reverse(key)| key as u32 as usize)
    }
}

/// For each cell, the source that reached it first and when.
pub(crate) struct Arrival {
    pub source: Field<u32>,
    pub time: Field<f32>,
}

/// Spreads from sources, each a cell and its starting time. `arrive(source, time, from, to)` gives
/// the time at which a front that is at `from` reaches its neighbour `to`.
pub(crate) fn spread(
    grid: &Grid,
    sources: impl Iterator<Item = (usize, f32)>,
    arrive: impl Fn(usize, f32, usize, usize) -> f32,
) -> Arrival {
    let (mut source, mut time) = (Field::filled(grid, 0), Field::filled(grid, f32::MAX));
    let (mut queue, mut is_settled) = (Queue::default(), vec![false; grid.cell_count()]);
    for (index, (cell, start)) in sources.enumerate() {
        if start < time[cell] {
            (source[cell], time[cell]) = (index as u32, start);
            queue.push(start, cell);
        }
    }
    while let Some(cell) = queue.pop() {
        if std::mem::replace(&mut is_settled[cell], true) {
            continue;
        }
        for next in grid.neighbours(cell).filter(|&next| !is_settled[next]) {
            let arrival = arrive(source[cell] as usize, time[cell], cell, next);
            if arrival < time[next] {
                (source[next], time[next]) = (source[cell], arrival);
                queue.push(arrival, next);
            }
        }
    }
    Arrival { source, time }
}

pub(crate) fn places(grid: &Grid) -> Field<Vec3> {
    Field::from_fn(grid, |cell| grid.direction(cell).as_vec3())
}

/// The nearest of some sites, and the kilometres to it. With no sites, all is a diameter away.
pub(crate) fn nearest(grid: &Grid, sites: &[Vec3]) -> Arrival {
    let places = places(grid);
    let starts = sites.iter().map(|&site| {
        let cell = grid.cell_at(site.as_dvec3());
        (cell, chord_km(site, places[cell]))
    });
    let mut found = spread(grid, starts, |site, _, _, to| chord_km(sites[site], places[to]));
    found.time.iter_mut().for_each(|km| *km = km.min(2.0 * RADIUS_KM));
    found
}

/// Kilometres to the line where a field crosses 0, positive where the field is.
pub(crate) fn signed_distance_km(field: &Field<f32>) -> Field<f32> {
    let grid = field.grid();
    let mut crossings = Vec::new();
    for cell in (0..grid.cell_count()).filter(|&cell| field[cell] > 0.0) {
        for side in grid.sides(cell).into_iter().filter(|&side| field[side] <= 0.0) {
            let share = (field[cell] / (field[cell] - field[side])).clamp(0.1, 0.9);
            let place = grid.direction(cell).lerp(grid.direction(side), f64::from(share));
            crossings.push(place.normalize().as_vec3());
        }
    }
    let km = nearest(grid, &crossings).time;
    Field::from_fn(grid, |cell| if field[cell] > 0.0 { km[cell] } else { -km[cell] })
}
