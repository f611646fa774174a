//! What the app lays over the globe, as the renderer takes it.

use std::sync::{Arc, Mutex};

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec2, Vec3};
use terrella_maps::map::Rgb;
use terrella_maps::map::overlay::GlyphPlacement;
use terrella_maps::map::overlay::sprites::Sprite;
use terrella_places::town::TownPlan;
use terrella_planet::LatLon;

use super::display::Quality;

pub(crate) const DRAPE_SIDE: u32 = 2048;
pub(crate) const TOWNSCAPE_SIDE: i32 = 1024;
pub(crate) const TOWNSCAPE_SHEETS: usize = 4;
pub(crate) const SOLIDS_A_CLUSTER: usize = 64;

terrella_planet::base::shared_constants! {
    /// Each sheet is this many times as wide as the last.
    const SHEET_GROWTH: f32 = 5.0;
    /// A texel knows of a road that is within so many of them.
    const ROAD_TEXELS: f32 = 3.0;
    /// Half the width of a country road. On a fine sheet, the least that a lane has.
    const ROAD_HALF_M: f32 = 3.2;
    const ROAD_HALF_TEXELS: f32 = 0.8;
    /// Earthworks raise or lower the ground by no more than this.
    const EARTHWORK_M: f32 = 4.0;
    /// A solid of this size is drawn as far as a house, and others in proportion, up to twice as far.
    const HOUSE_SIZE_M: f32 = 8.0;
    /// A field's code is its crop times this, and the way of its furrows in such parts of a half turn.
    const FURROW_WAYS: f32 = 32.0;
}

/// A house is drawn from so far.
pub(crate) fn houses_reach_m(quality: Quality) -> f32 {
    [1500.0, 4000.0, 7000.0, 7000.0][quality as usize]
}

/// Roads, borders, hexes and a picture to trace, as a map around the place in view.
pub(crate) struct Drape {
    pub centre: LatLon,
    /// Of the near sheet and the far, in radii. Both are orthographic.
    pub sides: [f64; 2],
    /// Both sheets, in premultiplied sRGB.
    pub pixels: Vec<u8>,
}

/// Streets, fields, roads and lights, on sheets around the place in view.
pub(crate) struct Townscape {
    pub centre: LatLon,
    /// Of the first sheet. All are orthographic.
    pub side_m: f64,
    /// Two layers for each sheet, as `shaders/land/townscape.wgsl` reads them. The renderer takes them.
    pub texels: Mutex<Vec<[u8; 4]>>,
    pub plans: Vec<Arc<TownPlan>>,
    /// Neighbours follow one another, and each run of [`SOLIDS_A_CLUSTER`] is a cluster.
    pub solids: Vec<PackedSolid>,
    pub clusters: Vec<SolidCluster>,
}

/// Solids that are near one another, and are lit alike.
pub(crate) struct SolidCluster {
    pub centre: DVec3,
    pub radius_m: f64,
}

/// Mirrors `Solid` in `shaders/props/buildings.wgsl`. Positions are on the townscape's plane.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PackedSolid {
    /// From its centre. A drum has its two radii in the first.
    pub corners: [Vec2; 4],
    pub centre: Vec2,
    /// Above the sea. Its other heights are above this.
    pub floor_m: f32,
    /// 0 for padding.
    pub size_m: f32,
    pub wall: Vec3,
    pub foot_m: f32,
    pub roof: Vec3,
    pub eaves_m: f32,
    pub ridge_m: f32,
    /// Negative for a drum.
    pub hip: f32,
    pub finish: f32,
    /// 1 if the last townscape lacked it.
    pub is_new: f32,
}

/// A sprite to draw, in pixels from the globe's top left.
#[derive(Clone)]
pub(crate) struct SpriteInstance {
    pub sprite: Arc<Sprite>,
    pub seat: GlyphPlacement,
    /// The place that it belongs to, and how far that is along the line of sight. Where the ground
    /// hides the place, it hides the sprite.
    pub spot: Vec2,
    pub depth_m: f32,
    /// Its halo and then its ink, each with an opacity.
    pub coats: [(Rgb, f32); 2],
}
