//! Sculpting: strokes that say what is wanted where, and brushes that turn them into landforms.
//!
//! A brush works on a `StrokeContext`: the cells within its reach, and nothing else. It draws with the
//! generator's own noise, profiles and erosion, so its land is of the same kind. Noise depends on
//! the place and the world's seed, never on a stroke's number, so strokes that overlap agree and
//! removing one changes no other.
//!
//! Apart from [`Stroke`], lengths here are on the layout sphere of `tools`.

mod brush;
mod canvas;
mod coasts;
mod fine;
mod marks;
mod mountains;
mod path;
mod range;
mod retouch;
mod site;
mod stroke;
mod waters;
mod writes;

use serde::{Deserialize, Serialize};

use crate::{Error, Recipe, Result};
pub use brush::{Brush, BrushParameter};
pub(crate) use canvas::SculptCanvas;
pub use fine::{Brook, FineStroke, FineStrokes, GroundFit};
pub(crate) use marks::{Marks, SculptMark};
pub use stroke::Stroke;

/// All that has been done to a world since its land was made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Sculpting {
    /// In the order in which they are applied.
    pub strokes: Vec<Stroke>,
    /// How far the sea stands above where it was when the land was made. The world's heights are
    /// measured from the new sea.
    pub sea_level_m: f64,
}

impl Sculpting {
    /// The most strokes that a world can have.
    pub const MOST_STROKES: usize = 20_000;
    /// The furthest that the sea can rise or fall.
    pub const SEA_LEVEL_LIMIT_M: f64 = 12_000.0;

    /// Adds a stroke that is drawn with the sea where it now stands.
    pub fn add(&mut self, stroke: Stroke) {
        self.strokes.push(Stroke { sea_level_m: self.sea_level_m, ..stroke });
    }

    /// Whether the two do the same to the world's cells.
    pub(crate) fn shapes_cells_like(&self, other: &Self, recipe: &Recipe) -> bool {
        let [own, others] =
            [self, other].map(|of| of.strokes.iter().filter(|stroke| !stroke.is_fine(recipe)));
        self.sea_level_m == other.sea_level_m && own.eq(others)
    }

    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.strokes.is_empty() && self.sea_level_m == 0.0
    }

    /// Fails, with the stroke's number and the cause, if it cannot be applied to such a world.
    pub fn validate(&self, recipe: &Recipe) -> Result<()> {
        check_sea_level(self.sea_level_m)?;
        let count = self.strokes.len();
        let most = Self::MOST_STROKES;
        if count > most {
            let why = format!("a world takes at most {most} strokes, and this has {count}");
            return Err(Error::TooLarge(why));
        }
        (1..).zip(&self.strokes).try_for_each(|(number, stroke)| {
            let checked = stroke.validate().and_then(|()| stroke.check_fits(recipe));
            checked.map_err(|error| Error::Invalid(format!("stroke {number}: {error}")))
        })
    }
}

fn check_sea_level(metres: f64) -> Result<()> {
    let limit_m = Sculpting::SEA_LEVEL_LIMIT_M;
    Error::unless_within("sea_level_m", Some(metres), -limit_m..=limit_m)
}
