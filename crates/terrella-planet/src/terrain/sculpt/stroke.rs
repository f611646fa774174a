//! One stroke, as the user drew it.

use super::brush::LEAST_RADIUS_KM;
use crate::sphere::arc_between;
use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::f64::consts::FRAC_PI_2;

use super::path::Path;
use super::{Brush, BrushParameter, check_sea_level};
use crate::{Error, LatLon, Recipe, Result};

/// Two places this near to opposite have no one great circle between them.
const LONGEST_STEP_DEG: f64 = 179.0;
/// Ten times round the planet.
const LONGEST_PATH_DEG: f64 = 3600.0;

/// A stroke that is smaller than these is fine. A long river has its share in the world's drainage
/// however narrow its valley, unless it is a mere brook.
const WIDEST_FINE_RADIUS_CELLS: f64 = 0.5;
const WIDEST_FINE_OUTLINE_CELLS: f64 = 2.0;
const LONGEST_FINE_RIVER_CELLS: f64 = 5.0;
const GREATEST_LONG_BROOK_M3S: f64 = 10.0;

/// A brush, and where it went. A number that is `None` takes the brush's default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stroke {
    pub brush: Brush,
    /// Joined by great circles.
    pub places: Vec<LatLon>,
    /// Whether the places enclose an area to fill. The last is joined to the first.
    #[serde(default)]
    pub is_outline: bool,
    /// Outlines within the first, whose areas are left as they are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub holes: Vec<Vec<LatLon>>,
    /// A place in the area to fill. With none, it is the side on which the outline's middle lies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inside: Option<LatLon>,
    /// From the path to the landform's edge. Along an outline, it sets the size of the bays.
    pub radius_km: Option<f64>,
    /// A height or a depth, for the brushes that shape one.
    pub height_m: Option<f64>,
    /// A strength, a river's flow, a factor on rain or a number of kelvin.
    pub amount: Option<f64>,
    /// Where the sea stood when it was drawn. Its coasts and heights are measured from there, so
    /// a later change of sea level floods it like any other land.
    #[serde(default)]
    pub sea_level_m: f64,
    /// Whether it shapes the world's cells however small it is, as all did that saves of formats 1
    /// and 2 hold.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_on_cells: bool,
}

impl Stroke {
    /// The most places that one stroke can have.
    pub const MOST_PLACES: usize = 10_000;

    /// A path with the brush's defaults.
    pub fn new(brush: Brush, places: Vec<LatLon>) -> Self {
        Self {
            brush,
            places,
            is_outline: false,
            holes: Vec::new(),
            inside: None,
            radius_km: None,
            height_m: None,
            amount: None,
            sea_level_m: 0.0,
            is_on_cells: false,
        }
    }

    /// Fails, naming the cause, if a number is out of range or the shape does not suit the brush.
    pub fn validate(&self) -> Result<()> {
        if let Some(km) = self.radius_km.filter(|km| !(LEAST_RADIUS_KM..f64::INFINITY).contains(km))
        {
            return Err(Error::Invalid(format!(
                "radius_km must be {LEAST_RADIUS_KM} or more, not {km}"
            )));
        }
        self.check_dial("height_m", self.height_m, self.brush.fine_height_m(1.0))?;
        self.check_dial("amount", self.amount, self.brush.fine_amount(1.0))?;
        check_sea_level(self.sea_level_m)?;
        self.check_shape()
    }

    /// The limits that depend on the planet.
    #[doc(hidden)]
    pub fn check_fits(&self, recipe: &Recipe) -> Result<()> {
        let BrushParameter { least, most, .. } = self.brush.radius_km(recipe);
        Error::unless_within("on this planet, radius_km", self.radius_km, least..=most)?;
        if self.is_fine(recipe) {
            return Ok(());
        }
        self.check_dial("height_m", self.height_m, self.brush.height_m())?;
        self.check_dial("amount", self.amount, self.brush.amount())
    }

    /// Whether it is too small for the world's cells, or only paints the cover. It is then laid on
    /// the tiles, and changes neither the climate nor the great rivers.
    pub fn is_fine(&self, recipe: &Recipe) -> bool {
        if self.brush.paints_cover() || self.brush.changes_climate() || self.is_on_cells {
            return self.brush.paints_cover();
        }
        let cell_km = recipe.radius_km * FRAC_PI_2 / f64::from(recipe.cells);
        let is_narrow = self.radius_km.is_some_and(|km| km < WIDEST_FINE_RADIUS_CELLS * cell_km);
        let span_cells = || self.span_radians() * recipe.radius_km / cell_km;
        if self.is_outline {
            span_cells() < WIDEST_FINE_OUTLINE_CELLS
        } else if self.brush == Brush::River && is_narrow {
            let is_brook = self.amount.is_some_and(|m3s| m3s < GREATEST_LONG_BROOK_M3S);
            is_brook || span_cells() < LONGEST_FINE_RIVER_CELLS
        } else {
            is_narrow
        }
    }

    /// Nearly the greatest distance between two of its places.
    fn span_radians(&self) -> f64 {
        let places = || self.places.iter().map(|place| place.direction());
        let farthest = |from: DVec3| places().min_by(|a, b| a.dot(from).total_cmp(&b.dot(from)));
        let end = places().next().and_then(farthest).unwrap_or(DVec3::X);
        farthest(end).map_or(0.0, |other| arc_between(end, other))
    }

    /// Its places, and then each hole's.
    #[doc(hidden)]
    pub fn rings(&self) -> impl Iterator<Item = &[LatLon]> {
        std::iter::once(&self.places).chain(&self.holes).map(Vec::as_slice)
    }

    /// Whether a place is on the side of one of its rings that is filled.
    #[doc(hidden)]
    pub fn ring_keeps(&self, ring: usize, place: LatLon) -> bool {
        Path::new(self, 0.0).ring_keeps(ring, place.direction().as_vec3())
    }

    /// Has an outline fill the side that a place is on.
    #[doc(hidden)]
    pub fn fill_around(&mut self, place: LatLon) {
        self.inside = None;
        if !Path::new(self, 0.0).plainly_holds(place.direction().as_vec3()) {
            self.inside = Some(place);
        }
    }

    fn check_dial(
        &self,
        key: &str,
        value: Option<f64>,
        dial: Option<BrushParameter>,
    ) -> Result<()> {
        match (dial, value) {
            (Some(dial), _) => Error::unless_within(key, value, dial.least..=dial.most),
            (None, None) => Ok(()),
            (None, _) => Err(Error::Invalid(format!("{} takes no {key}", self.brush.name()))),
        }
    }

    fn check_shape(&self) -> Result<()> {
        let refuse = |why: String| Err(Error::Invalid(why));
        let count: usize = self.rings().map(<[_]>::len).sum();
        let most = Self::MOST_PLACES;
        if self.places.is_empty() || count > most {
            return refuse(format!("a stroke has from 1 to {most} points, not {count}"));
        } else if !self.is_outline && (self.inside.is_some() || !self.holes.is_empty()) {
            return refuse("only an outline has holes or an inside".to_owned());
        }
        self.rings()
            .flatten()
            .chain(&self.inside)
            .try_for_each(|place| place.checked().map(drop))?;
        self.rings().try_for_each(|ring| self.check_corners(&self.corners(ring)))
    }

    fn check_corners(&self, corners: &[DVec3]) -> Result<()> {
        let refuse = |why: String| Err(Error::Invalid(why));
        if self.is_outline && !self.brush.takes_outline() {
            let name = self.brush.name();
            return refuse(format!(
                "{name} follows a line; only land, sea, plateau, lake and the covers fill"
            ));
        } else if self.is_outline && corners.len() < 4 {
            return refuse("an outline needs three different points".to_owned());
        } else if self.brush == Brush::River && corners.len() < 2 {
            return refuse("a river needs two different points".to_owned());
        } else if self.brush.is_stamp() {
            return Ok(());
        }
        let steps_deg = corners
            .windows(2)
            .map(|pair| libm::acos(pair[0].dot(pair[1]).clamp(-1.0, 1.0)).to_degrees());
        let (longest_deg, total_deg) =
            steps_deg.fold((0.0f64, 0.0), |(longest, sum), step| (longest.max(step), sum + step));
        if longest_deg > LONGEST_STEP_DEG {
            refuse(
                "two points in a row are on opposite sides of the planet; add one between".into(),
            )
        } else if total_deg > LONGEST_PATH_DEG {
            refuse("it goes more than ten times round the planet; split it".to_owned())
        } else {
            Ok(())
        }
    }

    /// The places of one of its rings, without repeats. An outline ends where it began.
    pub(super) fn corners(&self, ring: &[LatLon]) -> Vec<DVec3> {
        let closing = ring.first().filter(|_| self.is_outline);
        let mut corners: Vec<DVec3> =
            ring.iter().chain(closing).map(|place| place.direction()).collect();
        corners.dedup_by(|a, b| a.distance_squared(*b) < 1e-16);
        corners
    }
}
