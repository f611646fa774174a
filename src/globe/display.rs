//! How the globe is shown. Changing any of this regenerates nothing.

use serde::{Deserialize, Serialize};
use terrella_maps::map::overlay::Group;
use terrella_places::Layer;

pub(crate) use crate::quality::Quality;

/// The settings that the panels edit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Display {
    pub layer: Layer,
    /// From 0 (mid January) up to 12, where it wraps; fractions blend two months.
    pub month: f32,
    /// Data layers show the whole year in place of the month.
    pub annual: bool,
    pub playing: bool,
    /// Draws rivers as map lines over any layer. The relief has its true rivers regardless.
    pub rivers: bool,
    /// The least discharge that the overlay draws.
    pub river_threshold_m3s: f32,
    pub contours: bool,
    pub graticule: bool,
    /// The names of the geography.
    pub labels: bool,
    pub towns: bool,
    /// Whether towns show from low down, whatever `towns` says.
    pub near_towns: bool,
    pub roads: bool,
    pub realms: bool,
    /// The year whose towns and realms are shown, if it is not the present.
    #[serde(skip)]
    pub year: Option<i32>,
    pub hex_km: Option<f64>,
    /// Hides the markers and roads that are secret.
    pub for_players: bool,
    /// From 0 (the relief) to 1 (the data layer).
    pub layer_opacity: f32,
    /// From 0 (none) to 1 (all that the month's rain brings).
    pub clouds: f32,
    /// A factor on heights, from 1 to 10.
    pub exaggeration: f32,
    pub sun: Sun,
    /// Solar time in hours at 0° longitude, for [`Sun::TimeOfDay`].
    pub hour: f32,
    /// Stops over what the eye would choose.
    pub exposure: f32,
    /// Whether water runs even while the view is at rest, which keeps the window awake.
    pub live_water: bool,
    /// `None` leaves it to the frame time.
    pub quality: Option<Quality>,
    /// Tints the ground by what it shows: the simple world, regional maps or local tiles.
    pub debug: bool,
}

impl Default for Display {
    fn default() -> Self {
        Self {
            layer: Layer::Relief,
            month: 5.0,
            annual: false,
            playing: false,
            rivers: false,
            river_threshold_m3s: 1.0,
            contours: false,
            graticule: false,
            labels: true,
            towns: false,
            near_towns: true,
            roads: false,
            realms: false,
            year: None,
            hex_km: None,
            for_players: false,
            layer_opacity: 1.0,
            clouds: 0.6,
            exaggeration: 1.0,
            sun: Sun::FollowsView,
            hour: 12.0,
            exposure: 0.0,
            live_water: false,
            quality: None,
            debug: false,
        }
    }
}

impl Display {
    /// 0 is January.
    pub fn nearest_month(&self) -> usize {
        self.month.round() as usize % 12
    }

    /// The month that a data layer shows; none for the whole year.
    pub fn data_month(&self) -> Option<usize> {
        (!self.annual).then(|| self.nearest_month())
    }

    /// Whether any lines are draped over the ground.
    pub fn has_drape(&self) -> bool {
        self.roads || self.realms || self.hex_km.is_some()
    }

    /// Whether streets, fields or roads are part of the ground.
    pub fn has_townscape(&self) -> bool {
        self.towns || self.roads
    }

    pub fn shows(&self, group: Group) -> bool {
        match group {
            Group::Geography => self.labels,
            Group::Towns => self.towns,
            Group::Realms => self.realms,
            Group::Crossings => self.roads,
            Group::Markers | Group::Hexes => true,
        }
    }

    /// Metres between contours at a scale; every fifth is heavier.
    pub fn contour_step_m(&self, metres_per_point: f64) -> f64 {
        let steps = [10.0, 20.0, 50.0, 100.0, 200.0, 500.0];
        steps.into_iter().find(|step| *step > 5.0 * metres_per_point.sqrt()).unwrap_or(1000.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Sun {
    /// The place in view is always in daylight.
    FollowsView,
    /// The sun stands where the month and [`Display::hour`] put it.
    TimeOfDay,
}

impl Quality {
    /// Pixels drawn for each pixel shown, along one side.
    pub(crate) fn render_scale(self) -> f64 {
        [1.0, 1.0, 1.0, 2.0][self as usize]
    }

    /// Samples in each pixel that is drawn.
    pub(crate) fn samples(self) -> u32 {
        [1, 1, 4, 1][self as usize]
    }

    /// Texels along a side of the cube map of clouds.
    pub(crate) fn weather_texels(self) -> u32 {
        [192, 384, 512, 512][self as usize]
    }

    /// Whether hills cast shadows, and clouds have thickness.
    pub(crate) fn is_rich(self) -> bool {
        self >= Self::High
    }

    /// Quads along a patch's side, in a picture with this share of its pixels each way. Small
    /// triangles waste much of their shading, so they keep their size in pixels.
    pub(crate) fn mesh_quads(self, scale: f64) -> u32 {
        let whole = [16.0, 32.0, 32.0, 64.0][self as usize];
        2 * (0.5 * whole * scale).round() as u32
    }

    /// How far each level is drawn, in its own sample spacings, given the focal length in pixels.
    pub(crate) fn reach(self, focal_length_px: f64) -> f64 {
        let (pixels_a_sample, most) =
            [(1.2, 640.0), (1.0, 1000.0), (0.8, 1300.0), (0.7, 1600.0)][self as usize];
        (focal_length_px / pixels_a_sample).min(most)
    }
}
