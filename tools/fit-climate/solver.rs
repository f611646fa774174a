//! Levenberg and Marquardt's method, with finite differences. Constants are measured in their doubts.

use rayon::prelude::*;
use terrella_planet::climate::model::constants::GUESSES;

use crate::Half;
use crate::misfit::Trial;
use crate::observed::Earth;

const DIFFERENCE: f32 = 0.05;
/// Each step tries these dampings, with these lengths, and takes the best.
const TRIES: [(f64, f64); 8] = [
    (1.0, 1.0),
    (1.0, 2.5),
    (30.0, 1.5),
    (30.0, 4.0),
    (300.0, 1.5),
    (300.0, 4.0),
    (3000.0, 2.0),
    (30_000.0, 2.0),
];

fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a * b)).sum()
}

pub fn fit(
    earth: &Earth,
    half: Option<Half>,
    mut values: Vec<f32>,
    steps: usize,
    caution: f64,
) -> Vec<f32> {
    let strayed = |values: &[f32]| -> Vec<f32> {
        values
            .iter()
            .zip(GUESSES)
            .map(|(value, (_, guess, doubt))| (value - guess) / doubt)
            .collect()
    };
    let cost = |values: &[f32]| {
        let residuals = Trial::new(earth, values, None).residuals(half);
        let strayed = strayed(values);
        dot(&residuals, &residuals) + caution * dot(&strayed, &strayed)
    };
    for step in 1..=steps {
        let trial = Trial::new(earth, &values, None);
        let residuals = trial.residuals(half);
        let slope = |index: usize| -> Vec<f32> {
            let mut moved = values.clone();
            moved[index] += DIFFERENCE * GUESSES[index].2;
            let after = Trial::new(earth, &moved, Some(&trial.rain_factors)).residuals(half);
            after
                .iter()
                .zip(&residuals)
                .map(|(after, before)| (after - before) / DIFFERENCE)
                .collect()
        };
        let slopes: Vec<Vec<f32>> = (0..values.len()).into_par_iter().map(slope).collect();
        let equation = |(own, strayed): (&Vec<f32>, f32)| -> Vec<f64> {
            let downhill = -dot(own, &residuals) - caution * f64::from(strayed);
            slopes.iter().map(|other| dot(own, other)).chain([downhill]).collect()
        };
        let equations: Vec<Vec<f64>> =
            slopes.par_iter().zip(strayed(&values)).map(equation).collect();
        let moved = |(damping, length): (f64, f64)| -> Vec<f32> {
            let shifts = solved(equations.clone(), caution + damping);
            let value = |((value, shift), &(_, guess, doubt)): ((&f32, f64), &(&str, f32, f32))| {
                // One that is surely positive stays so.
                let least = if guess > 1.5 * doubt { 0.1 * guess } else { f32::MIN };
                (value + doubt * (length * shift) as f32).max(least)
            };
            values.iter().zip(shifts).zip(GUESSES).map(value).collect()
        };
        let tries = TRIES
            .into_par_iter()
            .map(moved)
            .chain([values.clone()])
            .map(|values| (cost(&values), values));
        let best = tries.filter(|(cost, _)| cost.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((cost, best)) = best.filter(|(_, best)| *best != values) else { break };
        eprintln!("Step {step}: {cost:.0}");
        values = best;
    }
    values
}

/// Gauss and Jordan's elimination, of positive definite equations with their right-hand sides last.
fn solved(mut equations: Vec<Vec<f64>>, added_to_diagonal: f64) -> Vec<f64> {
    let count = equations.len();
    (0..count).for_each(|index| equations[index][index] += added_to_diagonal);
    for index in 0..count {
        let pivot: Vec<f64> =
            equations[index].iter().map(|of| of / equations[index][index]).collect();
        for row in &mut equations {
            let share = row[index];
            row.iter_mut().zip(&pivot).for_each(|(own, of)| *own -= share * of);
        }
        equations[index] = pivot;
    }
    equations.iter().map(|row| row[count]).collect()
}
