//! A map as a texture.

use bevy_egui::egui::{
    Color32, ColorImage, Context, Painter, Pos2, Rect, TextureHandle, TextureOptions, Vec2,
};

use super::{to_point, to_pos};
use crate::formats::export::Placement;
use crate::{Export, LatLon, Marker, Progress, Result, World};

#[derive(Clone)]
pub struct MapTexture {
    texture: TextureHandle,
    placement: Placement,
}

impl MapTexture {
    /// What an export would write. Not for the main thread.
    pub fn paint(
        ctx: &Context,
        world: &World,
        export: &Export,
        markers: &[Marker],
        progress: &Progress,
    ) -> Result<Self> {
        let (pixels, placement) = world.map(export, markers, progress)?;
        let size = placement.size().as_usizevec2().into();
        let image = ColorImage::from_rgba_unmultiplied(size, pixels.as_flattened());
        Ok(Self { texture: ctx.load_texture("map", image, TextureOptions::LINEAR), placement })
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

    pub fn place_under(&self, room: Rect, pos: Pos2) -> Option<LatLon> {
        let rect = Some(self.fitted(room)).filter(|rect| rect.contains(pos))?;
        self.placement.place_at(to_point(((pos - rect.min) / rect.size()).to_pos2()))
    }

    pub fn project(&self, room: Rect, place: LatLon) -> Option<Pos2> {
        Some(self.fitted(room).lerp_inside(to_pos(self.placement.shares_of(place)?).to_vec2()))
    }
}
