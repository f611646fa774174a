//! A painted map, cut into superpixels.

use glam::Vec3A;

use super::crop::SheetCrop;
use super::flood::Segments;
use super::graph::{Merge, Superpixel};
use super::superpixels::Superpixels;
use crate::algorithms::{FlatRaster, Mask};

/// All that can be worked out before the seeds are known.
pub(crate) struct Painting {
    /// Its pixels in a nominal one.
    pub(super) unit: f32,
    pub(super) crop: SheetCrop,
    pub(super) is_map: Mask,
    pub(super) ink: Mask,
    /// The paint, at the size at which tints are read.
    pub(super) tints: FlatRaster<Vec3A>,
    pub(super) superpixels: Superpixels,
    pub(super) merges: Vec<Merge>,
    pub(super) whole: Superpixel,
    /// With no seeds. A seed changes what is near it, and does not move every other coast.
    pub(super) unaided: MergeLevels,
}

/// Land and sea, with every border under some level crossed.
pub(super) struct Cut {
    pub level: f32,
    /// With no seeds.
    pub open: Segments,
    /// The superpixel that was taken for sea without being told.
    pub proposed: Option<usize>,
    pub segments: Segments,
    pub colour_tells: bool,
    /// For each superpixel.
    pub is_land: Vec<bool>,
}

/// A cut for each level, from the lowest.
#[derive(Default)]
pub(super) struct MergeLevels {
    pub cuts: Vec<Cut>,
    pub scores: Vec<f32>,
    pub best: usize,
}
