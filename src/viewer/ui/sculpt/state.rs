//! The brush in hand.

use std::sync::Arc;

use terrella_planet::{LatLon, Stroke};

use super::brushes::{BRUSHES, BrushSettings};

#[derive(Default)]
pub struct SculptPage {
    /// An index into [`BRUSHES`].
    pub(crate) chosen: usize,
    pub(crate) settings: [BrushSettings; BRUSHES.len()],
    /// Where the brush has been, while it is held down.
    pub(crate) path: Vec<LatLon>,
    /// The stroke that the pointer is over in the list.
    pub(crate) pointed_at: Option<Arc<Stroke>>,
    /// The sea's level while its slider is held.
    pub(crate) sliding_m: Option<f64>,
}
