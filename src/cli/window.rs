//! `terrella` and `terrella render`: the commands that draw the globe.

use std::path::PathBuf;

use clap::Args;

use super::source::{Source, SourceArgs};
use crate::formats::draft::Draft;
#[cfg(feature = "viewer")]
pub(super) use crate::viewer;
use crate::{Error, LatLon, Layer, Result, View, typed};

/// What the window, `render` and `bench --flight` are asked to show.
pub(crate) struct Launch {
    pub source: Source,
    pub view: ViewArgs,
}

/// VIEW. Each flag overrides the view that a save holds.
#[derive(Clone, Copy, Debug, Args)]
#[command(next_help_heading = "View")]
pub(crate) struct ViewArgs {
    /// The point looked at
    #[arg(long, value_name = "LAT,LON")]
    at: Option<LatLon>,
    /// The camera's altitude
    #[arg(long, value_name = "KM", value_parser = typed::distance_km)]
    altitude_km: Option<f64>,
    /// 0 looks straight down, 90 at the horizon
    #[arg(long, value_name = "DEG", value_parser = typed::number)]
    pitch: Option<f64>,
    /// 0 has north up, 90 east
    #[arg(long, value_name = "DEG", value_parser = typed::number)]
    heading: Option<f64>,
    /// What the globe shows
    #[arg(long, value_enum, ignore_case = true)]
    layer: Option<Layer>,
    /// The month, 1 to 12
    #[arg(long, value_parser = typed::month)]
    month: Option<u8>,
    /// How much cloud to draw, from 0 (none) to 1
    #[arg(long, value_name = "X", value_parser = typed::number)]
    clouds: Option<f64>,
    /// Pixels across
    #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u32).range(1..=16384))]
    pub width: Option<u32>,
    /// Pixels down
    #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u32).range(1..=16384))]
    pub height: Option<u32>,
    #[command(flatten)]
    pub looks: LookArgs,
}

/// How the globe is drawn; a save holds none of this.
#[derive(Clone, Copy, Debug, Args)]
#[cfg_attr(not(feature = "viewer"), allow(dead_code))]
pub(crate) struct LookArgs {
    /// Solar time at the point looked at, 0 to 24 [default: the light follows the view]
    #[arg(long, value_name = "H", value_parser = typed::number)]
    pub hour: Option<f64>,
    /// A factor on heights, 1 to 10
    #[arg(long, value_name = "X", value_parser = typed::number)]
    pub exaggeration: Option<f64>,
    /// How much of the layer shows over the relief, 0 to 1
    #[arg(long, value_name = "X", value_parser = typed::number)]
    pub opacity: Option<f64>,
    /// Draw rivers as map lines
    #[arg(long)]
    pub rivers: bool,
    /// Draw contours
    #[arg(long)]
    pub contours: bool,
    /// Draw lines of latitude and longitude
    #[arg(long)]
    pub graticule: bool,
    /// Tint the ground by its level of detail
    #[arg(long)]
    pub debug_tiles: bool,
    /// [default: high for render, else to suit the graphics adapter]
    #[arg(long, value_enum, ignore_case = true)]
    pub quality: Option<crate::view::Quality>,
}

impl LookArgs {
    fn validate(&self) -> Result<()> {
        Error::unless_within("hour", self.hour, 0.0..=24.0)?;
        Error::unless_within("exaggeration", self.exaggeration, 1.0..=10.0)?;
        Error::unless_within("opacity", self.opacity, 0.0..=1.0)
    }
}

impl ViewArgs {
    /// A side that was not given keeps the default's shape.
    #[cfg(feature = "viewer")]
    pub fn size(&self, [width, height]: [u32; 2]) -> [u32; 2] {
        let scaled = |given: Option<u32>, from: u32, to: u32| {
            given.map_or(to, |given| (given * to / from).clamp(1, 16384))
        };
        [
            self.width.unwrap_or(scaled(self.height, height, width)),
            self.height.unwrap_or(scaled(self.width, width, height)),
        ]
    }

    pub fn over(&self, saved: View) -> View {
        View {
            at: self.at.or(saved.at),
            altitude_km: self.altitude_km.or(saved.altitude_km),
            pitch: self.pitch.unwrap_or(saved.pitch),
            heading: self.heading.unwrap_or(saved.heading),
            layer: self.layer.unwrap_or(saved.layer),
            month: self.month.or(saved.month),
            clouds: self.clouds.or(saved.clouds),
        }
    }
}

#[derive(Args)]
pub(super) struct Open {
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Args)]
pub(super) struct Render {
    /// The picture to write, .png or .jpg
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    scene: Open,
}

impl Open {
    pub fn run(self) -> Result<()> {
        self.refuse_mistyped_command()?;
        viewer::open(self.launch()?)
    }

    pub fn launch(self) -> Result<Launch> {
        self.view.over(View::default()).validate()?;
        self.view.looks.validate()?;
        let source = self.source.resolve()?;
        if let Source::Saved(path) = &source {
            std::fs::File::open(path).map_err(|error| Error::io(path, error))?;
        }
        Ok(Launch { source, view: self.view })
    }

    /// A word that is no command is taken for a saved world.
    fn refuse_mistyped_command(&self) -> Result<()> {
        let is_word = |path: &&std::path::Path| !path.exists() && path.extension().is_none();
        let Some(word) = self.source.world_path().filter(is_word) else { return Ok(()) };
        let (word, command) = (word.to_string_lossy(), super::command());
        let hint = typed::closest(&word, command.get_subcommands().map(clap::Command::get_name))
            .map_or("see `terrella --help`".to_owned(), |name| format!("did you mean {name}?"));
        Err(Error::Invalid(format!("{word:?} is neither a command nor a saved world; {hint}")))
    }
}

impl Render {
    pub fn run(self) -> Result<()> {
        use image::ImageFormat::{self, Jpeg, Png};
        if !matches!(ImageFormat::from_path(&self.output), Ok(Png | Jpeg)) {
            return Err(Error::Invalid(format!(
                "{}: render writes .png or .jpg",
                self.output.display()
            )));
        }
        let launch = self.scene.launch()?;
        drop(Draft::create(&self.output)?);
        viewer::render(launch, &self.output)
    }
}

/// Stands in for the renderer in a build without it.
#[cfg(not(feature = "viewer"))]
pub(super) mod viewer {
    use std::path::Path;

    use super::Launch;
    use crate::{Error, Result};

    fn missing<T>(Launch { source: _source, view: _view }: Launch) -> Result<T> {
        Err(Error::Graphics(
            "this Terrella was built without its `viewer` feature, so it cannot draw the globe; \
             generate, export, probe, info and bench work without it"
                .to_owned(),
        ))
    }

    pub fn open(launch: Launch) -> Result<()> {
        missing(launch)
    }

    pub fn render(launch: Launch, _picture: &Path) -> Result<()> {
        missing(launch)
    }

    pub fn fly(launch: Launch) -> Result<serde_json::Value> {
        missing(launch)
    }
}
