//! What the app lays over the globe, as the renderer takes it.

use std::sync::Arc;

use glam::Vec2;
use terrella_maps::map::Rgb;
use terrella_maps::map::overlay::GlyphPlacement;
use terrella_maps::map::overlay::sprites::Sprite;
use terrella_planet::LatLon;

pub(crate) const DRAPE_SIDE: u32 = 2048;
pub(crate) const TOWNSCAPE_SIDE: i32 = 1024;
pub(crate) const TOWNSCAPE_SHEETS: usize = 4;

terrella_planet::base::shared_constants! {
    /// Each sheet is this many times as wide as the last.
    const SHEET_GROWTH: f32 = 5.0;
    /// A texel knows of a road that is within so many of them.
    const ROAD_TEXELS: f32 = 3.0;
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
    pub texels: Vec<[u8; 4]>,
}

/// A sprite to draw, in pixels from the globe's top left.
#[derive(Clone)]
pub(crate) struct Stamp {
    pub sprite: Arc<Sprite>,
    pub seat: GlyphPlacement,
    /// The place that it belongs to, and how far that is along the line of sight. Where the ground
    /// hides the place, it hides the sprite.
    pub spot: Vec2,
    pub depth_m: f32,
    /// Its halo and then its ink, each with an opacity.
    pub coats: [(Rgb, f32); 2],
}
