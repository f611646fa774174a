//! What the user can take hold of on a page, and where it was drawn. Positions are the map's pixels.

use std::sync::Arc;

use glam::DVec2;

use super::PixelRect;
use crate::map::LabelAdjustment;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Furniture {
    Title,
    Compass,
    Key,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LabelSubject {
    /// An index into the markers.
    Marker(usize),
    /// The id of a place in the gazetteer, or a hex's number.
    Place(Arc<str>),
}

#[derive(Clone)]
pub enum PagePart {
    Furniture(Furniture, PixelRect),
    Label(Box<PageLabel>),
}

#[derive(Clone)]
pub struct PageLabel {
    /// Of its place.
    pub id: String,
    pub subject: LabelSubject,
    pub words: String,
    pub middle: DVec2,
    /// Its length and the height of its letters.
    pub size: DVec2,
    pub boxes: Vec<PixelRect>,
    /// What would fix it just as it is.
    pub as_drawn: LabelAdjustment,
}

impl PagePart {
    pub fn boxes(&self) -> &[PixelRect] {
        match self {
            Self::Furniture(_, area) => std::slice::from_ref(area),
            Self::Label(label) => &label.boxes,
        }
    }
}
