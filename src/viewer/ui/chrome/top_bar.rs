//! The bar along the top: files, tools, the search box and the settings.

use bevy_egui::egui::{
    Align, Label, Layout, Panel, Popup, PopupCloseBehavior, Rect, RichText, Separator, Ui,
    UiBuilder,
};
use terrella_planet::{Choice, Units};

use super::command::Command;
use crate::globe::display::Quality;
use crate::viewer::Globe;
use crate::viewer::ui::files::finished_world;
use crate::viewer::ui::widgets::{Button, icons, rows, segments, theme, words};
use crate::viewer::ui::{Workbench, files, inspect, widgets};

/// With less room the title is left to the window's own frame.
const LEAST_TITLE_WIDTH: f32 = 50.0;

pub fn show(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let is_narrow = super::is_narrow(ui.ctx());
    Panel::top("top bar").exact_size(44.0).resizable(false).frame(theme::panel(10, 0)).show(
        ui,
        |ui| {
            let bar = ui.max_rect();
            let mut part =
                |rect: Rect, layout| ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));

            let right = &mut part(bar, Layout::right_to_left(Align::Center));
            if Button::symbol(icons::CIRCLE_QUESTION_MARK, "Help").clicked(right) {
                Command::Help.run(right.ctx(), bench, globe);
            }
            settings_menu(right, bench, globe);
            let flat_map = Button::new("Flat map").icon(icons::MAP).quiet().wordless(is_narrow);
            if flat_map.selected(bench.preferences.shows_flat_map).clicked(right) {
                Command::FlatMap.run(right.ctx(), bench, globe);
            }
            inspect::go_to(right, if is_narrow { 130.0 } else { 210.0 }, bench, globe);
            right.add_space(if is_narrow { 0.0 } else { 14.0 });
            inspect::tools(right, is_narrow, &mut bench.inspection);

            let left = bar.with_max_x((right.min_rect().left() - widgets::GAP).max(bar.left()));
            let left = &mut part(left, Layout::left_to_right(Align::Center));
            if Button::symbol(icons::PANEL_LEFT, "Show or hide the sidebar").clicked(left) {
                Command::Sidebar.run(left.ctx(), bench, globe);
            }
            file_menu(left, bench, globe);
            left.add_enabled_ui(finished_world(globe).is_some(), |ui| {
                if Button::new("Save").quiet().clicked(ui) {
                    Command::Save.run(ui.ctx(), bench, globe);
                }
            });
            for (icon, name, command, is_possible) in [
                (icons::UNDO, "Undo", Command::Undo, bench.document.can_undo()),
                (icons::REDO, "Redo", Command::Redo, bench.document.can_redo()),
            ] {
                if left
                    .add_enabled_ui(is_possible, |ui| Button::symbol(icon, name).clicked(ui))
                    .inner
                {
                    command.run(left.ctx(), bench, globe);
                }
            }
            if left.available_width() < LEAST_TITLE_WIDTH {
                return;
            }
            left.add(Separator::default().shrink(13.0));
            left.add_space(4.0);
            let title = RichText::new(files::title(&bench.document)).font(theme::strong(13.0));
            let title = left.add(Label::new(title.color(theme::TEXT)).truncate());
            if bench.document.has_unsaved_work() {
                title.on_hover_text("There are changes that are not saved");
            }
        },
    );
}

fn file_menu(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let has_world = finished_world(globe).is_some();
    Popup::menu(&Button::new("File").quiet().show(ui)).show(|ui| {
        ui.set_width(250.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        widgets::scrolled(ui, ui.content_rect().height() - 70.0, |ui| {
            for (name, command, is_possible) in [
                ("Open…", Command::Open, true),
                ("Save world", Command::Save, has_world),
                ("Save world as…", Command::SaveAs, has_world),
                ("Export…", Command::Export, has_world),
                ("Screenshot…", Command::Screenshot, has_world),
                ("Quit", Command::Quit, true),
            ] {
                let keys = command.keys(ui.ctx());
                if ui.add_enabled_ui(is_possible, |ui| Button::row(name, &keys).clicked(ui)).inner {
                    command.run(ui.ctx(), bench, globe);
                }
            }
            if !bench.preferences.recent.is_empty() {
                ui.add(Separator::default().spacing(12.0));
            }
            for path in bench.preferences.recent.clone() {
                let name = words::file_name(&path);
                let whole = path.to_string_lossy().into_owned();
                if Button::row(&name, "recent").hint(&whole).clicked(ui) {
                    files::open(bench, globe, path);
                }
            }
        });
    });
}

fn settings_menu(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let button = Button::symbol(icons::SETTINGS, "Settings").show(ui);
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(300.0);
        let preferences = &mut bench.preferences;
        ui.label(theme::aside("Units"));
        segments(ui, &mut preferences.units, &rows::described(Units::ALL));
        ui.label(theme::aside("Size of the panels"));
        let scales =
            [1.0, 1.25, 1.5, 2.0].map(|scale: f32| (scale, format!("{}%", scale * 100.0), ""));
        segments(ui, &mut preferences.scale, &scales);
        ui.label(theme::aside("Graphics quality"));
        let chosen = format!("Now {:?}, by how long frames take", globe.pace.quality);
        let mut qualities = vec![(None, "Auto".to_owned(), chosen.as_str())];
        qualities.extend(
            Quality::ALL.iter().map(|&quality| (Some(quality), format!("{quality:?}"), "")),
        );
        segments(ui, &mut globe.display.quality, &qualities);
        let hint = "Tints the ground by its level of detail, and counts the tiles";
        rows::switch(ui, "Debug view", hint, &mut globe.display.debug);
    });
}
