//! Rivers as lines between junctions.

use glam::DVec3;

use crate::sphere::TileId;
use crate::{Progress, Result, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RiverEnd {
    /// The last point is the first of another line.
    River,
    Sea,
    Lake,
    /// It dries up in a closed basin.
    Sink,
    /// It leaves the tiles that were asked for.
    Bounds,
}

/// One stretch between junctions.
#[derive(Clone, Debug)]
pub(crate) struct RiverLine {
    /// Each place with the height of the water's surface there, upstream first.
    pub points: Vec<(DVec3, f32)>,
    pub discharge_m3s: f32,
    pub basin_km2: f32,
    pub ends: RiverEnd,
}

/// The rivers of some tiles, all of one level. PLACEHOLDER
pub(crate) fn river_lines(_: &World, _tiles: &[TileId], _: &Progress) -> Result<Vec<RiverLine>> {
    Ok(Vec::new())
}
