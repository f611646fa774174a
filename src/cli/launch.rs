//! What the command line asks the viewer to show.

use clap::Args;
use terrella_maps::formats::WorldSource;
use terrella_places::document::Whereabouts;
#[cfg(feature = "viewer")]
use terrella_places::{Annotations, WorldState};
use terrella_places::{Layer, View};
use terrella_planet::base::parse;
use terrella_planet::files::inputs::InputFiles;
use terrella_planet::{Error, Result, updated};

use super::choice::choice;
use crate::quality::Quality;

#[cfg(feature = "viewer")]
use crate::globe::display::Display;

/// Opens or makes a world, showing the progress in the caller's own way.
#[cfg(feature = "viewer")]
pub(crate) type LoadWorld = fn(&WorldSource) -> Result<(WorldState, Annotations)>;

/// Asks work to stop, from another thread.
pub(crate) type Stop = Box<dyn FnOnce() + Send>;

/// What the window, `render` and `bench --flight` are asked to show.
pub(crate) struct Launch {
    pub source: WorldSource,
    pub inputs: InputFiles,
    pub view: ViewArgs,
}

/// VIEW. Each flag overrides the view that a save holds.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "View")]
pub(crate) struct ViewArgs {
    /// The point looked at: coordinates, or a name
    #[arg(long, value_name = "LAT,LON")]
    pub at: Option<Whereabouts>,
    /// The camera's altitude
    #[arg(long, value_name = "KM", value_parser = parse::distance_km)]
    pub altitude_km: Option<f64>,
    /// 0 looks straight down, 90 at the horizon
    #[arg(long, value_name = "DEG", value_parser = parse::number)]
    pub pitch: Option<f64>,
    /// 0 has north up, 90 east
    #[arg(long, value_name = "DEG", value_parser = parse::number)]
    pub heading: Option<f64>,
    /// Free the camera: the eye is then over --at, as low as 0.002 km, and --pitch goes up to 180
    #[arg(long)]
    free: bool,
    /// For render: put the eye on the ground at --at, facing the best view
    #[arg(long, requires = "at")]
    pub stand: bool,
    /// What the globe shows
    #[arg(long, value_parser = choice::<Layer>(), ignore_case = true)]
    layer: Option<Layer>,
    /// The month, 1 to 12
    #[arg(long, value_parser = parse::month)]
    month: Option<u8>,
    /// How much cloud to draw, from 0 (none) to 1
    #[arg(long, value_name = "X", value_parser = parse::number)]
    clouds: Option<f64>,
    /// Pixels across
    #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u32).range(1..=32768))]
    pub width: Option<u32>,
    /// Pixels down
    #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u32).range(1..=32768))]
    pub height: Option<u32>,
    #[command(flatten)]
    pub looks: LookArgs,
}

/// How the globe is drawn; a save holds none of this.
#[derive(Clone, Copy, Debug, Args)]
#[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only the viewer reads it"))]
pub(crate) struct LookArgs {
    /// Solar time at the point looked at, 0 to 24 [default: the light follows the view]
    #[arg(long, value_name = "H", value_parser = parse::number)]
    pub hour: Option<f64>,
    /// Stops to brighten the picture by, -4 to 4
    #[arg(long, value_name = "EV", value_parser = parse::number)]
    pub exposure: Option<f64>,
    /// A factor on heights, 1 to 10
    #[arg(long, value_name = "X", value_parser = parse::number)]
    pub exaggeration: Option<f64>,
    /// How much of the layer shows over the relief, 0 to 1
    #[arg(long, value_name = "X", value_parser = parse::number)]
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
    /// Name the seas, lands, ranges and rivers [default: in the window]
    #[arg(long)]
    pub labels: bool,
    /// Draw and name the towns
    #[arg(long)]
    pub towns: bool,
    /// Draw the roads and sea lanes
    #[arg(long)]
    pub roads: bool,
    /// Draw the realms' borders and names
    #[arg(long)]
    pub realms: bool,
    /// Show the towns and realms of this year [default: the present]
    #[arg(long, value_name = "Y")]
    pub year: Option<i32>,
    /// Draw hexes this many kilometres from side to side
    #[arg(long, value_name = "KM", value_parser = parse::distance_km)]
    pub hex_km: Option<f64>,
    /// Draw the secret places and roads [default: in the window]
    #[arg(long)]
    pub with_secrets: bool,
    /// Leave out every secret, whatever else is asked
    #[arg(long)]
    pub for_players: bool,
    /// Tint the ground by its level of detail
    #[arg(long)]
    pub debug_tiles: bool,
    /// [default: high for render, else to suit the graphics adapter]
    #[arg(long, value_parser = choice::<Quality>(), ignore_case = true)]
    pub quality: Option<Quality>,
}

/// The frames of a video. Without a destination the globe turns once.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Video")]
#[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only the viewer reads it"))]
pub(crate) struct FilmArgs {
    /// Write so many numbered frames, of a flight or else of the globe turning once
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=99_999))]
    pub frames: Option<u32>,
    /// Where the flight ends: coordinates, or a name
    #[arg(long, value_name = "LAT,LON", requires = "frames")]
    pub to: Option<Whereabouts>,
    /// The altitude at its end
    #[arg(long, value_name = "KM", value_parser = parse::distance_km, requires = "frames")]
    pub to_altitude_km: Option<f64>,
    /// The pitch at its end
    #[arg(long, value_name = "DEG", value_parser = parse::number, requires = "frames")]
    pub to_pitch: Option<f64>,
    /// The heading at its end
    #[arg(long, value_name = "DEG", value_parser = parse::number, requires = "frames")]
    pub to_heading: Option<f64>,
}

impl FilmArgs {
    pub fn validate(&self, is_free: bool) -> Result<()> {
        Error::unless_within("to-altitude-km", self.to_altitude_km, 0.0..=1e6)?;
        Error::unless_within("to-pitch", self.to_pitch, 0.0..=if is_free { 180.0 } else { 90.0 })?;
        Error::unless_within("to-heading", self.to_heading, -360.0..=360.0)
    }
}

impl LookArgs {
    pub fn validate(&self) -> Result<()> {
        Error::unless_within("year", self.year, terrella_places::world_state::chronicle::YEARS)?;
        Error::unless_within("hour", self.hour, 0.0..=24.0)?;
        Error::unless_within("exposure", self.exposure, -4.0..=4.0)?;
        Error::unless_within("exaggeration", self.exaggeration, 1.0..=10.0)?;
        Error::unless_within("hex-km", self.hex_km, 0.01..=10_000.0)?;
        Error::unless_within("opacity", self.opacity, 0.0..=1.0)
    }
}

impl ViewArgs {
    /// A side that was not given keeps the default's shape.
    #[cfg(feature = "viewer")]
    pub fn size(&self, [width, height]: [u32; 2]) -> [u32; 2] {
        let scaled = |given: Option<u32>, from: u32, to: u32| {
            given.map_or(to, |given| (given * to / from).clamp(1, 32768))
        };
        [
            self.width.unwrap_or(scaled(self.height, height, width)),
            self.height.unwrap_or(scaled(self.width, width, height)),
        ]
    }

    /// The same flags, with those that stand the eye at a place where none says otherwise.
    #[cfg(feature = "viewer")]
    pub fn standing(
        &self,
        world: &WorldState,
        markers: &[terrella_places::Marker],
        at: Option<terrella_planet::LatLon>,
    ) -> Self {
        let Some(at) = at.filter(|_| self.stand) else { return self.clone() };
        let is_on_tower = markers
            .iter()
            .any(|marker| marker.place == at && marker.kind == terrella_places::MarkerKind::Tower);
        let view = terrella_places::query::standing_view(world, at, is_on_tower);
        Self {
            free: true,
            altitude_km: self.altitude_km.or(view.altitude_km),
            pitch: self.pitch.or(Some(view.pitch)),
            heading: self.heading.or(Some(view.heading)),
            ..self.clone()
        }
    }

    pub fn over(&self, saved: View) -> View {
        // A place on the command line is one to look at, whatever the saved camera was doing.
        let is_free = self.free || (saved.is_free && self.at.is_none());
        updated!(View {
            at: self.at.as_ref().and_then(Whereabouts::coordinates).or(saved.at),
            altitude_km: self.altitude_km.or(saved.altitude_km),
            pitch: self.pitch.unwrap_or(if is_free { saved.pitch } else { saved.pitch.min(90.0) }),
            heading: self.heading.unwrap_or(saved.heading),
            layer: self.layer.unwrap_or(saved.layer),
            month: self.month.or(saved.month),
            clouds: self.clouds.or(saved.clouds),
            is_free,
            ..View::default()
        })
    }
}

#[cfg(feature = "viewer")]
impl LookArgs {
    /// All but the hour, which waits for the place.
    pub fn over(&self, display: Display) -> Display {
        Display {
            rivers: display.rivers || self.rivers,
            contours: display.contours || self.contours,
            graticule: display.graticule || self.graticule,
            labels: display.labels || self.labels,
            towns: display.towns || self.towns,
            roads: display.roads || self.roads,
            realms: display.realms || self.realms,
            for_players: display.for_players && !self.with_secrets || self.for_players,
            year: self.year,
            hex_km: self.hex_km.or(display.hex_km),
            debug: display.debug || self.debug_tiles,
            exaggeration: self.exaggeration.map_or(display.exaggeration, |x| x as f32),
            exposure: self.exposure.map_or(display.exposure, |x| x as f32),
            layer_opacity: self.opacity.map_or(display.layer_opacity, |x| x as f32),
            quality: self.quality.or(display.quality),
            ..display
        }
    }
}
