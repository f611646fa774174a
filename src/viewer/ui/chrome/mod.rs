//! What surrounds the globe, and what floats over it.

mod command;
mod compass;
mod help;
pub(super) mod layout;
mod navigation;
mod notice_list;
mod notices;
mod page;
mod shortcuts;
mod sidebar;
mod status_bar;
mod top_bar;

use bevy_egui::egui::{Align2, Context, Id, LayerId, Order, Rect, Stroke, StrokeKind};

use super::widgets::theme;
use super::{Workbench, export, inspect, layers, widgets};
use crate::viewer::Globe;
pub use command::Command;
pub use help::show as help;
pub use layout::{is_narrow, page};
pub use notice_list::Notices;
pub use page::SidebarPage;
pub use shortcuts::obey as shortcuts;
pub use sidebar::show as sidebar;
pub use status_bar::show as status_bar;
pub use top_bar::show as top_bar;

/// `beside` is spare room next to the stage, which a card takes rather than cover the globe.
pub fn over_stage(
    ctx: &Context,
    stage: Rect,
    beside: Option<Rect>,
    bench: &mut Workbench,
    globe: &mut Globe,
) {
    let has_card = bench.inspection.has_card();
    let mut free = stage;
    if has_card && beside.is_none() && stage.width() < 2.0 * inspect::CARD_WIDTH + 360.0 {
        free.max.x -= inspect::CARD_WIDTH + 3.0 * widgets::GAP;
    }
    if globe.world().is_some() && free.width() > 240.0 && free.height() > 160.0 {
        if bench.exporter.photo_mode.is_open {
            export::photo_mode(ctx, stage, bench, globe)
        } else {
            layers::legends(ctx, free, bench, globe)
        }
        layers::months(ctx, free, globe);
        compass::show(ctx, free, globe);
    }
    let above_compass = stage.with_max_y(stage.max.y - if free == stage { 60.0 } else { 0.0 });
    inspect::card(ctx, beside.unwrap_or(above_compass), beside.is_some(), bench, globe);
    notices::show(ctx, stage, bench, globe);
    if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
        invite_drop(ctx, stage);
    }
}

/// When the flat map has taken the globe's room.
pub fn over_map(ctx: &Context, map: Rect, bench: &mut Workbench, globe: &mut Globe) {
    layers::legends(ctx, map, bench, globe);
    inspect::card(ctx, map, false, bench, globe);
    notices::show(ctx, map, bench, globe);
}

fn invite_drop(ctx: &Context, stage: Rect) {
    let painter = ctx.layer_painter(LayerId::new(Order::Foreground, Id::new("drop")));
    let fill = theme::WELL.gamma_multiply(0.8);
    let rim = Stroke::new(2.0, theme::ACCENT);
    painter.rect(stage.shrink(widgets::GAP), 12, fill, rim, StrokeKind::Inside);
    let words = "Drop a world, a recipe or a map";
    painter.text(stage.center(), Align2::CENTER_CENTER, words, theme::strong(17.0), theme::TEXT);
}
