//! What is drawn over a map or the globe.
//!
//! A [`LabelItem`] is something with a name. A [`LabelLayout`] seats items by rank through a [`CollisionGrid`], behind
//! any [`Projector`]. A map draws the result on a [`MapCanvas`] as [`MapMark`]s, which become pixels, SVG
//! or PDF; the globe draws it as sprites, and has a canvas draped over it for its lines.

pub(crate) mod arms;
mod bend;
mod canvas;
pub(crate) mod cards;
pub(crate) mod furniture;
pub(crate) mod graticule;
pub(crate) mod hex_numbers;
pub mod hexes;
mod icons;
mod item;
pub(crate) mod key;
mod layout;
mod lettering;
mod mark;
mod mountain_room;
pub mod names;
mod page_part;
mod placer;
mod seating;
pub mod sprites;
pub(crate) mod streamlines;
pub mod tabletop;
#[cfg(test)]
mod tests;
pub mod town_lettering;
pub mod town_plans;
mod trace;
pub mod ways;

pub use canvas::MapCanvas;
pub use icons::Icon;
pub use item::{Group, LabelItem};
pub use layout::{Candidate, LabelLayout, Memory, Placed, Projector};
pub use lettering::{Font, Fonts, Text};
pub(crate) use lettering::{FontFile, Typeface};
pub use mark::GlyphPlacement;
pub(crate) use mark::{Ink, MapLayer, MapMark, Pen, TextRun};
pub use mountain_room::MountainRoom;
pub use page_part::{Furniture, LabelSubject, PageLabel, PagePart};
pub use placer::{CollisionGrid, PixelRect};
pub(crate) use trace::runs_of;
