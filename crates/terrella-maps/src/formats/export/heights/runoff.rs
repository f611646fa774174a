//! Rain running over the samples of a block, and the soil that it carries: flow accumulation, with
//! each sample draining to its two steepest neighbours. Water is followed for a fixed number of
//! steps, so a sample's answer does not depend on where blocks or tiles are cut.

use glam::Vec2;
use terrella_planet::base::math::smoothstep_range;

/// Soil is stripped between the first slopes, and settles between the second.
const STRIPPING_SLOPE: [f32; 2] = [0.05, 0.7];
const SETTLING_SLOPE: [f32; 2] = [0.45, 0.05];
/// The share of its load that water drops at each step over level ground.
const SETTLING: f32 = 0.25;

const NEIGHBOURS: [(isize, isize); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

#[derive(Clone, Copy, Debug)]
pub(super) struct Runoff {
    /// The samples that drain through this one, with itself.
    pub samples: f32,
    /// What settles here, in units of what one steep sample sheds.
    pub deposit: f32,
}

/// Where a sample sends its water.
#[derive(Clone, Copy, Default)]
struct Outlets {
    to: [u32; 2],
    shares: [f32; 2],
    slope: f32,
}

/// `heights` are in units of the samples' spacing, in rows of `stride`. Answers are whole only more
/// than `steps` samples from the edge.
pub(super) fn run(heights: &[f32], stride: usize, steps: u32) -> Vec<Runoff> {
    let outlets: Vec<Outlets> = (0..heights.len()).map(|i| outlets(heights, stride, i)).collect();
    let by_slope = |ends| outlets.iter().map(move |outlets| smoothstep_range(ends, outlets.slope));
    let settling: Vec<f32> = by_slope(SETTLING_SLOPE).map(|share| SETTLING * share).collect();
    // Water and soil, as they set out and as they have gathered.
    let shed: Vec<Vec2> = by_slope(STRIPPING_SLOPE).map(|soil| Vec2::new(1.0, soil)).collect();
    let mut gathered = shed.clone();
    let mut next = shed.clone();
    for _ in 0..steps {
        next.copy_from_slice(&shed);
        for ((outlets, here), settling) in outlets.iter().zip(&gathered).zip(&settling) {
            let leaving = Vec2::new(here.x, here.y * (1.0 - settling));
            for (to, share) in outlets.to.into_iter().zip(outlets.shares) {
                next[to as usize] += share * leaving;
            }
        }
        std::mem::swap(&mut gathered, &mut next);
    }
    let runoff =
        |(here, settling): (&Vec2, &f32)| Runoff { samples: here.x, deposit: here.y * settling };
    gathered.iter().zip(&settling).map(runoff).collect()
}

fn outlets(heights: &[f32], stride: usize, index: usize) -> Outlets {
    let (x, y) = (index % stride, index / stride);
    if x == 0 || y == 0 || x + 1 == stride || index + stride >= heights.len() {
        return Outlets::default();
    }
    let mut steepest = [(0.0_f32, index); 2];
    for (dx, dy) in NEIGHBOURS {
        let to = index.wrapping_add_signed(dx + dy * stride as isize);
        let run = if dx != 0 && dy != 0 { std::f32::consts::SQRT_2 } else { 1.0 };
        let fall = ((heights[index] - heights[to]) / run, to);
        if fall.0 > steepest[0].0 {
            steepest = [fall, steepest[0]];
        } else if fall.0 > steepest[1].0 {
            steepest[1] = fall;
        }
    }
    // Squares keep a gully's water in one line, while a fan's still spreads.
    let weights = steepest.map(|(slope, _)| slope * slope);
    let total = (weights[0] + weights[1]).max(f32::MIN_POSITIVE);
    Outlets {
        to: steepest.map(|(_, to)| to as u32),
        shares: weights.map(|weight| weight / total),
        slope: steepest[0].0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIDE: usize = 41;

    fn run_over(height: impl Fn(f32, f32) -> f32) -> impl Fn(usize, usize) -> Runoff {
        let at = |i: usize| height((i % SIDE) as f32, (i / SIDE) as f32);
        let runoff = run(&(0..SIDE * SIDE).map(at).collect::<Vec<_>>(), SIDE, 15);
        move |x, y| runoff[y * SIDE + x]
    }

    #[test]
    fn water_gathers_in_a_valley_and_not_on_a_ridge() {
        let valley = run_over(|x, y| 0.6 * (x - 20.0).abs() + 0.2 * y);
        let ridge = run_over(|x, y| -0.6 * (x - 20.0).abs() + 0.2 * y);
        assert!(valley(20, 20).samples > 8.0 * valley(16, 20).samples);
        assert_eq!(ridge(20, 20).samples, 1.0);
    }

    #[test]
    fn soil_settles_at_the_foot_of_a_wall() {
        let wall = run_over(|_, y| 0.01 * y + 0.8 * (y - 25.0).max(0.0));
        assert_eq!(wall(20, 30).deposit, 0.0);
        assert!(wall(20, 24).deposit > 1.0 && wall(20, 24).deposit > 10.0 * wall(20, 12).deposit);
    }
}
