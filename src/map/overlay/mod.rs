//! What is drawn over a map or the globe.
//!
//! An [`Item`] is something with a name. A [`Layout`] seats items by rank through a [`Placer`], behind
//! any [`Projector`]. A map draws the result on a [`Canvas`] as [`Mark`]s, which become pixels, SVG
//! or PDF; the globe draws it as sprites, and has a canvas draped over it for its lines.

mod bend;
mod canvas;
pub(crate) mod cards;
pub(crate) mod furniture;
pub(crate) mod graticule;
pub(crate) mod hex_numbers;
pub(crate) mod hexes;
mod icons;
mod item;
pub(crate) mod key;
mod layout;
mod lettering;
mod mark;
pub(crate) mod names;
mod placer;
mod seating;
pub(crate) mod sprites;
pub(crate) mod streamlines;
pub(crate) mod tabletop;
#[cfg(test)]
mod tests;
mod trace;
pub(crate) mod ways;

pub(crate) use canvas::Canvas;
pub(crate) use icons::Icon;
pub(crate) use item::{Group, Item, Subject};
pub(crate) use layout::{Candidate, Layout, Memory, Placed, Projector};
pub(crate) use lettering::{Font, FontFile, Fonts, Text, Typeface};
pub(crate) use mark::{Ink, Mark, Pen, Seat, Stratum, Words};
pub(crate) use placer::{Area, Placer};
pub(crate) use trace::runs_of;
