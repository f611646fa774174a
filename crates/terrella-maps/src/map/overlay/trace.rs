//! Carries a curve on the globe onto the map, bending it as the projection does and breaking it at
//! the map's edges and seams.

use glam::{DVec2, DVec3};

use crate::map::frame::MapFrame;

const TOLERANCE_PX: f64 = 0.2;
const MAX_HALVINGS: u32 = 14;
/// A step this short is straight, and crosses no seam.
const SHORT_STEP_PX: f64 = 16.0;

/// Adds the curve, whose parameter runs from 0 to 1, to `runs`. It is first cut into `parts`, which
/// must be small enough that no part is hidden at both ends and seen between.
pub fn trace(
    frame: &MapFrame,
    parts: u32,
    curve: impl Fn(f64) -> DVec3,
    runs: &mut Vec<Vec<DVec2>>,
) {
    let at = |t: f64| (t, frame.position_of(curve(t)));
    let mut start = at(0.0);
    for part in 1..=parts {
        let end = at(f64::from(part) / f64::from(parts));
        halve(frame, &at, [start, end], 0, runs);
        start = end;
    }
}

type Point = (f64, Option<DVec2>);

fn halve(
    frame: &MapFrame,
    at: &impl Fn(f64) -> Point,
    ends: [Point; 2],
    depth: u32,
    runs: &mut Vec<Vec<DVec2>>,
) {
    let middle = at(ends[0].0.midpoint(ends[1].0));
    match (ends[0].1, middle.1, ends[1].1) {
        (None, None, None) => {}
        (Some(a), Some(m), Some(b)) if m.distance(a.midpoint(b)) < TOLERANCE_PX => {
            let margin = DVec2::splat(2.0);
            if (a.max(b).cmplt(-margin) | a.min(b).cmpgt(frame.size.as_dvec2() + margin)).any() {
                return;
            }
            match runs.last_mut().filter(|run| run.last() == Some(&a)) {
                Some(run) => run.push(b),
                None => runs.push(vec![a, b]),
            }
        }
        _ if depth < MAX_HALVINGS => {
            halve(frame, at, [ends[0], middle], depth + 1, runs);
            halve(frame, at, [middle, ends[1]], depth + 1, runs);
        }
        _ => {}
    }
}

/// A line of many short steps, as the runs of it that the map shows.
pub fn runs_of(frame: &MapFrame, line: &[DVec3]) -> Vec<Vec<DVec2>> {
    let mut runs = Vec::<Vec<DVec2>>::new();
    let size = frame.size.as_dvec2();
    let positions: Vec<Option<DVec2>> = line.iter().map(|&at| frame.position_of(at)).collect();
    for (&[from, to], ends) in line.array_windows().zip(positions.array_windows()) {
        match *ends {
            [Some(a), Some(b)] if a.distance(b) < SHORT_STEP_PX => {
                if (a.cmplt(DVec2::splat(-SHORT_STEP_PX)) | a.cmpgt(size + SHORT_STEP_PX)).any() {
                    continue;
                }
                match runs.last_mut().filter(|run| run.last() == Some(&a)) {
                    Some(run) => run.push(b),
                    None => runs.push(vec![a, b]),
                }
            }
            [None, None] => {}
            _ => trace(
                frame,
                1,
                |t| {
                    if t == 0.0 {
                        from
                    } else if t == 1.0 {
                        to
                    } else {
                        from.lerp(to, t).normalize()
                    }
                },
                &mut runs,
            ),
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use terrella_planet::{LatLon, Projection};

    use super::*;
    use crate::map::frame::Framing;

    #[test]
    fn a_curve_breaks_at_the_seam_and_reaches_both_edges() {
        let framing = Framing { projection: Projection::Mollweide, ..Framing::default() };
        let mut runs = Vec::new();
        let over_180 = |t: f64| LatLon::new(0.0, 170.0 + 21.0 * t).direction();
        trace(&MapFrame::of(&framing, 1.0).unwrap(), 1, over_180, &mut runs);
        assert_eq!(runs.len(), 2);
        assert!(runs[0].last().unwrap().x > 2047.9 && runs[1][0].x < 0.1);
    }
}
