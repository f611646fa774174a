//! A map as a texture.

use bevy_egui::egui::{
    Color32, ColorImage, Context, Painter, Pos2, Rect, TextureHandle, TextureOptions, Vec2,
};
use glam::DVec2;
use std::sync::Arc;
use terrella_maps::map::overlay::{PagePart, PixelRect};
use terrella_maps::map::paint::{MapPlacement, MapView, PaintedMap, paint};
use terrella_maps::map::{MapOptions, Order};
use terrella_places::{Marker, WorldState};
use terrella_planet::{Progress, Result};

#[derive(Clone)]
pub struct MapTexture {
    texture: TextureHandle,
    pub placement: MapPlacement,
    pub parts: Arc<[PagePart]>,
    pub notes: Vec<String>,
}

impl MapTexture {
    /// What an export would write. Not for the main thread.
    pub fn paint(
        ctx: &Context,
        world: &WorldState,
        export: &Order<MapOptions>,
        view: MapView,
        markers: &[Marker],
        progress: &Progress,
    ) -> Result<Self> {
        let PaintedMap { pixels, placement, parts, notes } =
            paint(world, markers, export, view, progress)?;
        let size = placement.size().as_usizevec2().into();
        let image = ColorImage::from_rgba_unmultiplied(size, pixels.as_flattened());
        Ok(Self {
            texture: ctx.load_texture("map", image, TextureOptions::LINEAR),
            placement,
            parts: parts.into(),
            notes,
        })
    }

    /// The name or the furniture at some shares of its width and height.
    pub fn part_at(&self, shares: DVec2) -> Option<&PagePart> {
        let holds = |area: &PixelRect| {
            let [low, high] = [area.corner, area.far_corner()]
                .map(|corner| self.placement.shares_of_pixel(corner));
            shares.cmpge(low).all() && shares.cmple(high).all()
        };
        self.parts.iter().rev().find(|part| part.boxes().iter().any(holds))
    }

    /// The largest rectangle of its shape in the middle of `room`.
    pub fn fitted(&self, room: Rect) -> Rect {
        let size = self.texture.size_vec2();
        Rect::from_center_size(room.center(), size * (room.size() / size).min_elem().max(0.0))
    }

    /// A picture that is out of date is dimmed.
    pub fn draw(&self, painter: &Painter, room: Rect, is_stale: bool) {
        let tint = Color32::from_gray(if is_stale { 140 } else { 255 });
        let whole = Rect::from_min_size(Pos2::ZERO, Vec2::splat(1.0));
        painter.image(self.texture.id(), self.fitted(room), whole, tint);
    }

    /// Stretched over a rectangle.
    pub fn fill(&self, painter: &Painter, rect: Rect) {
        painter.image(
            self.texture.id(),
            rect,
            Rect::from_min_size(Pos2::ZERO, Vec2::splat(1.0)),
            Color32::WHITE,
        );
    }
}
