//! Marching squares, fed a row at a time, so that only the lines are ever in memory.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

/// A side of a square: its first sample's row and column, and whether it runs down.
type SquareSide = (u32, u32, bool);

/// A line with the positive values on its left, where rows run down the page.
pub struct Contour<T> {
    /// Columns and rows. A closed line ends with its first point.
    pub points: Vec<DVec2>,
    /// What came with one positive value beside it.
    pub inside: T,
}

struct ContourStep<T> {
    from: DVec2,
    to: DVec2,
    next: SquareSide,
    inside: T,
}

#[derive(Default)]
pub struct Tracer<T> {
    above: Vec<(f32, T)>,
    rows: u32,
    /// Whether positive values that meet only across a diagonal are kept apart.
    parts_diagonals: bool,
    steps: BTreeMap<SquareSide, Option<ContourStep<T>>>,
}

impl<T: Copy> Tracer<T> {
    /// For one of several areas that must not overlap where they meet corner to corner.
    pub fn parting_diagonals(self, parts_diagonals: bool) -> Self {
        Self { parts_diagonals, ..self }
    }

    pub fn add_row(&mut self, row: Vec<(f32, T)>) {
        for (x, (top, bottom)) in (0..).zip(self.above.windows(2).zip(row.windows(2))) {
            // Anticlockwise on the page, each corner with the side that leaves it.
            let corners = [top[0], bottom[0], bottom[1], top[1]];
            let is_inside = |corner: usize| corners[corner % 4].0 > 0.0;
            let y = self.rows - 1;
            let sides = [(y, x, true), (y + 1, x, false), (y, x + 1, true), (y, x, false)];
            let crossing = |side: usize| {
                let (y, x, is_down) = sides[side];
                let [start, end] = [[0, 1], [1, 2], [3, 2], [0, 3]][side].map(|c| corners[c].0);
                // Kept off the samples themselves, so that no two lines touch.
                let share = f64::from(start / (start - end)).clamp(0.02, 0.98);
                DVec2::new(x.into(), y.into()) + if is_down { DVec2::Y } else { DVec2::X } * share
            };
            for side in (0..4).filter(|&side| is_inside(side) && !is_inside(side + 1)) {
                // Taking the first way back in joins positive values across a diagonal.
                let mut ways_in =
                    (side + 1..side + 4).filter(|&s| !is_inside(s) && is_inside(s + 1));
                let back = if self.parts_diagonals { ways_in.next_back() } else { ways_in.next() };
                let Some(back) = back else { continue };
                let from = crossing(side);
                let to = crossing(back % 4);
                let next = sides[back % 4];
                self.steps.insert(
                    sides[side],
                    Some(ContourStep { from, to, next, inside: corners[side].1 }),
                );
            }
        }
        self.above = row;
        self.rows += 1;
    }

    pub fn finish(mut self) -> Vec<Contour<T>> {
        let reached: BTreeSet<SquareSide> =
            self.steps.values().flatten().map(|step| step.next).collect();
        // Open lines first, from their starts; all that remain are then closed.
        let mut starts: Vec<SquareSide> = self.steps.keys().copied().collect();
        starts.sort_by_key(|side| reached.contains(side));
        let follow = |start: SquareSide| {
            let mut take = |side: SquareSide| self.steps.get_mut(&side)?.take();
            let mut step = take(start)?;
            let mut contour = Contour { points: vec![step.from, step.to], inside: step.inside };
            while let Some(next) = take(step.next) {
                contour.points.push(next.to);
                step = next;
            }
            Some(contour)
        };
        starts.into_iter().filter_map(follow).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trace(rows: &[&str]) -> Vec<Vec<DVec2>> {
        let mut tracer = Tracer::default();
        for row in rows {
            tracer.add_row(row.chars().map(|c| (if c == '#' { 1.0 } else { -1.0 }, ())).collect());
        }
        tracer.finish().into_iter().map(|contour| contour.points).collect()
    }

    #[test]
    fn an_open_line_keeps_the_inside_on_its_left() {
        let northward = [DVec2::new(0.5, 2.0), DVec2::new(0.5, 1.0), DVec2::new(0.5, 0.0)];
        assert_eq!(trace(&["#.", "#.", "#."]), [northward]);
    }

    #[test]
    fn a_ring_joined_by_diagonals_has_an_outside_and_a_hole() {
        let lines = trace(&[".....", "..#..", ".#.#.", "..#..", "....."]);
        assert_eq!(lines.iter().map(Vec::len).collect::<Vec<_>>(), [13, 5]);
        assert!(lines.iter().all(|line| line.first() == line.last()));
    }
}
