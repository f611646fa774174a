//! The panel at the left, and its pages.

use bevy_egui::egui::{Frame, Margin, Panel, Ui};

use super::layout::page;
use super::navigation::gives_way;
use super::page::SidebarPage;
use crate::viewer::Globe;
use crate::viewer::ui::widgets::{segments, theme};
use crate::viewer::ui::{Workbench, export, layers, past, places, recipe, sculpt};

const WIDTH: f32 = 308.0;

const TABS: [(SidebarPage, &str, &str); 6] = [
    (SidebarPage::World, "World", "Shape a new world"),
    (SidebarPage::Sculpt, "Sculpt", "Paint land, mountains, rivers, forests and weather"),
    (SidebarPage::Layers, "Layers", "Choose what the globe shows"),
    (SidebarPage::Places, "Places", "Your own places, sights and a search"),
    (SidebarPage::Past, "Past", "History, the map of any year, and the day's weather"),
    (SidebarPage::Export, "Export", "Maps, heightmaps, data and globes"),
];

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
            SidebarPage::World => recipe::page(ui, bench, globe),
            SidebarPage::Sculpt => self::page(ui, |ui| sculpt::page(ui, bench, globe)),
            SidebarPage::Layers => self::page(ui, |ui| layers::page(ui, bench, globe)),
            SidebarPage::Places => self::page(ui, |ui| places::page(ui, bench, globe)),
            SidebarPage::Past => self::page(ui, |ui| past::page(ui, bench, globe)),
            SidebarPage::Export => export::page(ui, bench, globe),
        });
    });
}
