//! An area, a line or a landmark that the user has drawn.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use terrella_planet::sphere::{FlatShape, Joining};
use terrella_planet::{Error, LatLon, Result};

use super::PlaceKind;

const MOST_POINTS: usize = 50_000;

/// Its name and notes are in the [`Amendment`](super::Amendment) with its id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DrawnPlace {
    pub kind: PlaceKind,
    pub shape: DrawnShape,
}

/// Where one of the user's places lies. Its points are joined by great circles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DrawnShape {
    /// One spot. A realm spreads from it.
    Point(LatLon),
    /// A river runs from the first point to the last.
    Line(Vec<LatLon>),
    /// Polygons, each an outline and then its holes. Together they are less than a hemisphere.
    Area(Vec<Vec<Vec<LatLon>>>),
}

impl DrawnShape {
    #[doc(hidden)]
    pub fn lines(&self) -> Vec<&[LatLon]> {
        match self {
            Self::Point(place) => vec![std::slice::from_ref(place)],
            Self::Line(line) => vec![line],
            Self::Area(polygons) => polygons.iter().flatten().map(Vec::as_slice).collect(),
        }
    }

    #[doc(hidden)]
    pub fn first(&self) -> LatLon {
        self.lines().into_iter().flatten().next().copied().unwrap_or_default()
    }

    #[doc(hidden)]
    pub fn flat(&self, radius_m: f64) -> FlatShape {
        let directions = |line: &[LatLon]| line.iter().map(|place| place.direction()).collect();
        let lines: Vec<Vec<DVec3>> = self.lines().into_iter().map(directions).collect();
        let joining = if matches!(self, Self::Area(_)) { Joining::Outline } else { Joining::Path };
        FlatShape::new(&lines, joining, None, radius_m)
    }

    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        let lines = self.lines();
        lines.iter().copied().flatten().try_for_each(|place| place.checked().map(drop))?;
        Error::unless_within(
            "the number of a place's points",
            Some(lines.iter().map(|line| line.len()).sum()),
            1..=MOST_POINTS,
        )?;
        let steps = |line: &&[LatLon]| line.array_windows().filter(|[from, to]| from != to).count();
        let fewest_steps = lines.iter().map(steps).min().unwrap_or(0);
        match self {
            Self::Point(_) => Ok(()),
            Self::Line(_) => {
                Error::refuse_if(fewest_steps < 1, "a line needs two different points")
            }
            Self::Area(polygons) => Error::refuse_if(
                fewest_steps < 2 || polygons.iter().any(Vec::is_empty),
                "an outline needs three different points",
            ),
        }
    }
}
