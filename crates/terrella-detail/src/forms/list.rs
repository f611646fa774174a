//! The landforms that a tile hands down to its children.

use super::canvas::LandformSite;
use super::course::ValleyStretch;

/// The forms on or near one tile that were born at its level or above.
#[derive(Default)]
pub(crate) struct Forms {
    pub(super) terraces: Vec<ValleyStretch>,
    pub(super) braids: Vec<ValleyStretch>,
    pub(super) glaciers: Vec<ValleyStretch>,
    pub(super) margins: Vec<IceMargin>,
    /// The same in shorter pieces, at the levels that show them.
    pub(super) margin_bends: Vec<IceMargin>,
    pub(super) bends: Vec<OxbowBend>,
    pub(super) basins: Vec<ScouredBasin>,
    pub(super) craters: Vec<SmallCrater>,
}

/// A piece of a glacier's edge. Its vertices' `spread_m` is the share by which the ice has drawn back to it,
/// and their `depth_m` the share by which gravel fills the hollows behind it.
#[derive(Clone, Copy)]
pub(super) struct IceMargin {
    pub(super) course: ValleyStretch,
    /// 1 if the ice lies on its left, or -1.
    pub(super) ice_side: f32,
    /// Whether it is part of the way from the snout to the river.
    pub(super) joins_river: bool,
}

/// Its site faces away from the neck where it was cut off.
#[derive(Clone, Copy)]
pub(super) struct OxbowBend {
    pub(super) site: LandformSite,
    pub(super) half_width_m: f32,
    pub(super) level_m: f32,
    pub(super) is_lake: bool,
    pub(super) hash: u32,
}

#[derive(Clone, Copy)]
pub(super) struct ScouredBasin {
    pub(super) site: LandformSite,
    pub(super) level_m: f32,
    /// The flow of the stream that it was born on. Nothing less is its outlet.
    pub(super) outlet_m3s: f32,
    pub(super) hash: u32,
}

#[derive(Clone, Copy)]
pub(super) struct SmallCrater {
    pub(super) site: LandformSite,
    pub(super) radius_m: f32,
    /// From 0, a faint dimple, to 1.
    pub(super) freshness: f32,
    pub(super) hash: u32,
}
