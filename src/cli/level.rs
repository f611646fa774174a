//! The flags that choose a level of detail.

use clap::Args;
use terrella_planet::Detail;
use terrella_planet::base::parse;

use super::choice::choice;

#[derive(Clone, Copy, strum::VariantArray, strum::EnumMessage, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
enum NamedLevel {
    /// The world's own cells
    World,
    /// Four samples a cell
    Simple,
    /// Sixteen samples a cell
    Regional,
}

#[derive(Args)]
#[command(next_help_heading = "Detail")]
pub(super) struct LevelArgs {
    /// The level of detail to read
    #[arg(long, value_parser = choice::<NamedLevel>(), ignore_case = true, conflicts_with = "spacing_m")]
    detail: Option<NamedLevel>,
    /// Read the level whose samples are nearest to this many metres apart
    #[arg(long, value_name = "M", value_parser = parse::number)]
    spacing_m: Option<f64>,
}

impl LevelArgs {
    pub fn detail(&self) -> Option<Detail> {
        let named = self.detail.map(|level| match level {
            NamedLevel::World => Detail::World,
            NamedLevel::Simple => Detail::Simple,
            NamedLevel::Regional => Detail::Regional,
        });
        named.or(self.spacing_m.map(Detail::SpacingM))
    }
}
