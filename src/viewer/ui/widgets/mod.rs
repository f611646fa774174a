//! What every panel is built from.

mod button;
pub mod chart;
pub mod fonts;
pub mod icons;
mod map_texture;
mod number;
pub mod rows;
mod task;
pub mod theme;
pub mod words;

use bevy_egui::egui::{Align2, Area, Context, Id, Modal, Pos2, Rect, ScrollArea, Ui, Vec2, pos2};
use glam::DVec2;

pub use crate::globe::background::Task;
pub use button::{Button, segments};
pub use map_texture::MapTexture;
pub use number::Number;
pub use task::{Alarm, WorldQuery};

/// Between the stage's edge and what floats over it.
pub const GAP: f32 = 12.0;

pub fn to_pos(point: DVec2) -> Pos2 {
    pos2(point.x as f32, point.y as f32)
}

pub fn to_point(pos: Pos2) -> DVec2 {
    DVec2::new(pos.x.into(), pos.y.into())
}

/// Floats over a corner or an edge of `within`.
pub fn floating(name: &str, within: Rect, corner: Align2) -> Area {
    let anchor = corner.pos_in_rect(&within.shrink(GAP));
    Area::new(Id::new(name)).pivot(corner).fixed_pos(anchor).fade_in(false)
}

/// Scrolls whatever is taller than `height`.
pub fn scrolled<R>(ui: &mut Ui, height: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let height = height.max(1.0);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents).inner
}

/// Rows of one height, of which only those in view are made.
pub fn list(ui: &mut Ui, count: usize, mut row: impl FnMut(&mut Ui, usize)) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let pitch = ui.spacing().interact_size.y + 1.0;
    let top = ui.cursor().top();
    let index_at = |y: f32| (((y - top) / pitch) as usize).min(count);
    let first = index_at(ui.clip_rect().top());
    let end = index_at(ui.clip_rect().bottom() + pitch);
    ui.add_space(first as f32 * pitch);
    (first..end).for_each(|index| drop(ui.push_id(index, |ui| row(ui, index))));
    ui.add_space((count - end) as f32 * pitch);
}

/// A dialog over everything else. Returns whether it was dismissed.
pub fn dialog(ctx: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let room = (ctx.content_rect().size() - Vec2::new(60.0, 100.0)).max(Vec2::splat(80.0));
    let modal = Modal::new(Id::new(title)).frame(theme::card().inner_margin(18));
    let shown = modal.show(ctx, |ui| {
        ui.set_width(width.min(room.x));
        let closed = rows::title(ui, title, "Close");
        scrolled(ui, room.y, contents);
        closed
    });
    shown.inner || shown.should_close()
}
