//! How the panels share the window.

use bevy_egui::egui::{Context, Frame, Margin, ScrollArea, Ui};

/// Under this width there is room for only one thing beside the globe.
const NARROW: f32 = 900.0;

pub fn is_narrow(ctx: &Context) -> bool {
    ctx.content_rect().width() < NARROW
}

/// The part of a page that scrolls.
pub fn page(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        Frame::new()
            .inner_margin(Margin { left: 14, right: 14, top: 2, bottom: 14 })
            .show(ui, contents)
    });
}

pub const CARD_WIDTH: f32 = 272.0;
