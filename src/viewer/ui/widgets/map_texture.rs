//! A map as a texture.

use bevy_egui::egui::{
    Color32, ColorImage, Context, Painter, Pos2, Rect, TextureHandle, TextureOptions, Vec2,
};
use terrella_maps::map::paint::{MapView, paint};
use terrella_maps::map::{MapOptions, Order};
use terrella_places::{Marker, WorldState};
use terrella_planet::{Progress, Result};

#[derive(Clone)]
pub struct MapTexture {
    texture: TextureHandle,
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
        let (pixels, placement) = paint(world, markers, export, view, progress)?;
        let size = placement.size().as_usizevec2().into();
        let image = ColorImage::from_rgba_unmultiplied(size, pixels.as_flattened());
        Ok(Self { texture: ctx.load_texture("map", image, TextureOptions::LINEAR) })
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
