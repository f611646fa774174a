//! A square of ground drawn with one copy of the shared mesh.

use glam::{DVec2, DVec3, UVec2};
use terrella_detail::HeightScale;
use terrella_planet::sphere::{Face, TileId};

/// A patch spans 2⁷ intervals of the tile that suits it: a quarter of the tile.
pub(super) const PATCH_LEVELS: u8 = 7;

/// At `depth`, a face is `2^depth` patches wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PatchId {
    pub face: Face,
    pub depth: u8,
    pub at: UVec2,
}

impl PatchId {
    /// The patch that covers the same ground as a tile.
    pub fn of(tile: TileId) -> Self {
        let depth = TileId::tiles_per_edge(tile.level).ilog2() as u8;
        Self { face: tile.face, depth, at: UVec2::new(tile.x, tile.y) }
    }

    pub fn children(self) -> [Self; 4] {
        [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| Self {
            face: self.face,
            depth: self.depth + 1,
            at: self.at * 2 + step,
        })
    }

    /// The tile level that suits a patch of this size.
    pub fn level(self) -> u8 {
        self.depth + PATCH_LEVELS
    }

    /// The side, as a share of the face's.
    pub fn size(self) -> f64 {
        1.0 / f64::from(1u32 << self.depth)
    }

    /// Chart coordinates of a point whose coordinates in the patch run from 0 to 1.
    pub fn chart(self, within: DVec2) -> DVec2 {
        (self.at.as_dvec2() + within) * self.size()
    }

    pub fn centre(self) -> DVec3 {
        self.face.direction(self.chart(DVec2::splat(0.5)))
    }

    /// The tile at `level` that holds this patch; the level is no finer than suits it.
    pub fn tile(self, level: u8) -> TileId {
        let at = self.at >> (u32::from(self.depth) - TileId::tiles_per_edge(level).ilog2());
        TileId::new(level, self.face, at.x, at.y)
    }

    /// Where the patch starts in a tile that holds it, and its side, in the tile's samples.
    pub fn window_in(self, tile: TileId) -> (DVec2, f64) {
        let samples = f64::from(1u32 << tile.level);
        (self.chart(DVec2::ZERO) * samples - tile.origin().as_dvec2(), self.size() * samples)
    }
}

/// A tile in the atlas.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AtlasTile {
    pub id: TileId,
    pub slot: u32,
    pub heights: HeightScale,
}

/// A patch to draw. It blends from `coarse` to `fine` as the camera nears and as `fine` fades in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DrawnPatch {
    pub id: PatchId,
    pub fine: AtlasTile,
    /// The parent of `fine`, or the same tile of an earlier world; a root is its own.
    pub coarse: AtlasTile,
    /// From 0 to 1.
    pub fade: f32,
    /// At this distance the patch gives way to its parent, so its mesh has morphed into that one's.
    pub mesh_range_m: f64,
    /// At this distance `fine` gives way to `coarse`.
    pub fine_range_m: f64,
    /// How far below its edges a neighbour's may lie, before exaggeration.
    pub gap_m: f32,
    /// From the eye to the nearest that it may be.
    pub distance_m: f64,
}
