//! The panel at the left, and its pages.

use bevy_egui::egui::{Context, Frame, Margin, Panel, ScrollArea, Ui};
use serde::{Deserialize, Serialize};

use crate::viewer::Globe;
use crate::viewer::ui::widgets::{segments, theme};
use crate::viewer::ui::{Workbench, export, layers, places, recipe, sculpt};

const WIDTH: f32 = 308.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Page {
    World,
    Sculpt,
    Layers,
    Places,
    Export,
}

const TABS: [(Page, &str, &str); 5] = [
    (Page::World, "World", "Shape a new world"),
    (Page::Sculpt, "Sculpt", "Paint land, mountains, rivers and weather"),
    (Page::Layers, "Layers", "Choose what the globe shows"),
    (Page::Places, "Places", "Sights, a search, and your markers"),
    (Page::Export, "Export", "Maps, heightmaps, data and globes"),
];

/// In a narrow window, to a card or the flat map.
fn gives_way(ctx: &Context, bench: &Workbench) -> bool {
    super::is_narrow(ctx) && (bench.inspection.has_card() || bench.preferences.shows_flat_map)
}

/// Shows a page, closing whatever has taken the sidebar's room.
pub fn open(ctx: &Context, bench: &mut Workbench, page: Page) {
    if gives_way(ctx, bench) {
        bench.inspection.put_away();
        bench.preferences.shows_flat_map = false;
    }
    bench.preferences.page = Some(page);
}

pub fn toggle(ctx: &Context, bench: &mut Workbench) {
    match bench.preferences.page {
        Some(_) if !gives_way(ctx, bench) => bench.preferences.page = None,
        page => open(ctx, bench, page.unwrap_or(Page::World)),
    }
}

pub fn show(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let Some(mut page) = bench.preferences.page.filter(|_| !gives_way(ui.ctx(), bench)) else {
        return;
    };
    let panel = Panel::left("sidebar").exact_size(WIDTH).resizable(false);
    panel.frame(theme::panel(0, 0)).show(ui, |ui| {
        let margin = Margin { left: 14, right: 14, top: 12, bottom: 4 };
        Frame::new().inner_margin(margin).show(ui, |ui| segments(ui, &mut page, &TABS));
        bench.preferences.page = Some(page);
        ui.push_id(page, |ui| match page {
            Page::World => recipe::page(ui, bench, globe),
            Page::Sculpt => self::page(ui, |ui| sculpt::page(ui, bench, globe)),
            Page::Layers => self::page(ui, |ui| layers::page(ui, bench, globe)),
            Page::Places => self::page(ui, |ui| places::page(ui, bench, globe)),
            Page::Export => export::page(ui, bench, globe),
        });
    });
}

/// The part of a page that scrolls.
pub fn page(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        Frame::new()
            .inner_margin(Margin { left: 14, right: 14, top: 2, bottom: 14 })
            .show(ui, contents)
    });
}
