//! Fits the climate's constants to a folder of reference grids, as docs/climate.md describes.

mod misfit;
mod observed;
mod solver;

use std::error::Error;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use terrella_planet::climate::model::constants::{GUESSES, TUNED};

use misfit::Trial;
use observed::Earth;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Half {
    West,
    East,
}

/// Fits the climate's constants, and prints them as climate/model/constants.rs has them
#[derive(Parser)]
struct Options {
    /// A folder with elevation.png, koppen.png, station_mask.png, rain_annual.png and temperature_MONTH.png
    folder: PathBuf,
    /// Fit to one half of the longitudes, from the first guesses, and score the other half too
    #[arg(long)]
    half: Option<Half>,
    /// Steps of the fit; 0 only scores
    #[arg(long, default_value_t = 8)]
    steps: usize,
    /// What it costs to move a constant by its doubt, where one place's squared errors come to about 2
    #[arg(long, default_value_t = 25.0)]
    caution: f64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Options { folder, half, steps, caution } = Options::parse();
    let earth = Earth::read(&folder)?;
    let start: Vec<f32> = match half {
        None => bytemuck::cast_slice(&[TUNED]).to_vec(),
        Some(_) => GUESSES.iter().map(|&(_, guess, _)| guess).collect(),
    };
    let fitted = solver::fit(&earth, half, start, steps, caution);
    let trial = Trial::new(&earth, &fitted, None);
    for part in [None, Some(Half::West), Some(Half::East)] {
        let name = part.map_or("All".to_owned(), |part| format!("{part:?}"));
        let role = if half.is_some() && part.is_some() && part != half { "held out" } else { "" };
        eprintln!("{name:<5}{} {role}", trial.scores(part));
    }
    for (&(name, guess, doubt), value) in GUESSES.iter().zip(fitted) {
        let rounded: f32 = format!("{value:.2e}").parse()?;
        println!("    {name} = {rounded:?}, from {guess:?} +- {doubt:?};");
    }
    Ok(())
}
