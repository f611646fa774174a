//! The bar along the bottom: what is under the pointer, the scale and the altitude.

use bevy_egui::egui::{
    Align, Label, Layout, Panel, RichText, Sense, Shape, Stroke, Ui, pos2, vec2,
};
use terrella_planet::Units;
use terrella_planet::base::units::round_down;

use crate::globe::render::Readiness;
use crate::viewer::Globe;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::widgets::{theme, words};

const LONGEST_BAR: f64 = 110.0;
/// Lengths are written with one decimal at most.
const LEAST_WRITTEN: f64 = 0.1;

pub fn show(ui: &mut Ui, bench: &mut Workbench, globe: &Globe) {
    let units = bench.preferences.units;
    let frame = theme::panel(14, 0);
    Panel::bottom("status bar").exact_size(28.0).resizable(false).frame(frame).show(ui, |ui| {
        if globe.world().is_none() {
            return;
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let altitude = words::length(units, globe.camera.altitude_m());
            ui.label(theme::aside(format!("Altitude {altitude}")));
            ui.add_space(12.0);
            if let Some(metres_per_point) = globe.ground_metres_per_point() {
                scale_bar(ui, units, metres_per_point);
            }
            ui.add_space(12.0);
            let awaited = match globe.readiness {
                Readiness::Nothing => Some("Compiling the planet's shaders…"),
                Readiness::Planet => Some("Compiling the trees' shaders…"),
                Readiness::All => globe.awaits_town_plans().then_some("Planning the towns…"),
            };
            if let Some(awaited) = awaited {
                ui.label(theme::aside(awaited));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let text = match bench.inspection.readout.text(units, globe) {
                    Some(text) => RichText::new(text).size(12.0).color(theme::TEXT),
                    None => theme::aside(bench.inspection.tool.advice()),
                };
                ui.add(Label::new(text).truncate());
            });
        });
    });
}

/// True at the middle of the view.
fn scale_bar(ui: &mut Ui, units: Units, metres_per_point: f64) {
    let (quantity, longest) = words::length_quantity(units, LONGEST_BAR * metres_per_point);
    let unit = units.of(quantity);
    if unit.shown(longest) < LEAST_WRITTEN {
        return;
    }
    let round = unit.held(round_down(unit.shown(longest)));
    let width = (LONGEST_BAR * round / longest).clamp(1.0, LONGEST_BAR) as f32;
    let (bar, _) = ui.allocate_exact_size(vec2(width, 6.0), Sense::hover());
    let (left, right) = (bar.left(), bar.right());
    let corners =
        [(left, bar.top()), (left, bar.bottom()), (right, bar.bottom()), (right, bar.top())];
    ui.painter()
        .add(Shape::line(corners.map(|(x, y)| pos2(x, y)).into(), Stroke::new(1.0, theme::SOFT)));
    ui.label(theme::aside(words::amount(units, quantity, round)));
}
