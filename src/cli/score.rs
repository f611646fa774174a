//! `terrella score`

use std::path::PathBuf;

use clap::Args;
use terrella_planet::Result;
use terrella_planet::climate::{Reference, Scores};

use super::source::{SourceArgs, world_on_terminal};
use super::terminal;

#[derive(Args)]
pub(super) struct Score {
    /// A folder with koppen.png, and any of temperature_jan.png to temperature_dec.png,
    /// rain_annual.png and station_mask.png
    folder: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SourceArgs,
}

impl Score {
    pub fn run(self) -> Result<()> {
        let source = self.source.resolve()?;
        let reference = Reference::read(&self.folder)?;
        let (world, _) = world_on_terminal(&source)?;
        let scores = reference.score(&world.climate, &world.terrain.elevation_m);
        if scores.land_matched_percent < 90.0 {
            terminal::say(
                "note: this world's land is not the reference's; for Earth, add --heightmap earth",
            );
        }
        if self.json { terminal::print_json(&scores) } else { terminal::print(&text(&scores)) }
    }
}

fn text(scores: &Scores) -> String {
    let row = |name: &str, value: String| format!("{name:<24}{value}\n");
    let mut text = row("Land in common", format!("{:.1}%", scores.land_matched_percent));
    text += &row("Köppen main group", format!("{:.1}%", scores.main_group_percent));
    text += &row("Köppen exact class", format!("{:.1}%", scores.exact_class_percent));
    for month in &scores.temperature {
        let error = format!("{:.2} K RMS, bias {:+.2} K", month.rms_error_k, month.bias_k);
        text += &row(&format!("Temperature error, {}", month.month), error);
    }
    if let Some(rain) = &scores.rain {
        text += &row("Log rain correlation", format!("{:.3}", rain.log_correlation));
        let means = format!("{:.0} mm, observed {:.0} mm", rain.mean_mm, rain.reference_mean_mm);
        text += &row("Mean rain on land", means);
    }
    text
}
