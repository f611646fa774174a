//! The legends of the layer, the river overlay and the debug view.

use bevy_egui::egui::{
    Align2, Color32, Context, Label, Mesh, Painter, Rect, RichText, Sense, Shape, Stroke, Ui, lerp,
    pos2, vec2,
};
use terrella_maps::map::{Legend, LegendKey, Ramp, Rgb, Tick};
use terrella_places::Layer;
use terrella_planet::base::units::Quantity;

use crate::globe::streaming::Counts;
use crate::viewer::Globe;
use crate::viewer::ui::widgets::{theme, words};
use crate::viewer::ui::{Workbench, widgets};

const WIDTH: f32 = 232.0;
const RIVER_INK: Rgb = [64, 158, 242];
const CONTOUR_INK: Rgb = [170, 125, 80];
const DEBUG_TINTS: [(Rgb, &str); 3] = [
    ([70, 120, 230], "Simple world"),
    ([70, 200, 90], "Regional maps"),
    ([240, 150, 50], "Local tiles"),
];

pub fn show(ctx: &Context, stage: Rect, bench: &Workbench, globe: &Globe) {
    let display = globe.display;
    let units = bench.preferences.units;
    let legend = Legend::of(display.layer, display.data_month(), units);
    let has_rivers = display.rivers && display.layer != Layer::Rivers;
    if legend.is_none() && !has_rivers && !display.contours && !display.debug {
        return;
    }
    widgets::floating("legends", stage, Align2::LEFT_TOP).show(ctx, |ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        ui.spacing_mut().item_spacing.y = 4.0;
        theme::card().show(ui, |ui| {
            ui.set_width(WIDTH);
            widgets::scrolled(ui, stage.height() - 104.0, |ui| {
                if let Some(Legend { title, key }) = legend {
                    heading(ui, &title);
                    match key {
                        LegendKey::Bar(ramp, ticks) => bar(ui, ramp, &ticks),
                        LegendKey::Swatches(all) if all.len() > 12 => codes(ui, &all),
                        LegendKey::Swatches(all) => {
                            all.iter().for_each(|(c, name)| swatch(ui, *c, name))
                        }
                    }
                }
                if has_rivers {
                    let least =
                        words::amount(units, Quantity::DischargeM3s, display.river_threshold_m3s);
                    line(ui, RIVER_INK, 3.5, &format!("Rivers from {least} up"));
                }
                if display.contours {
                    let step_m = display.contour_step_m(globe.camera.metres_per_point());
                    let step = words::amount(units, Quantity::HeightM, step_m);
                    line(ui, CONTOUR_INK, 1.0, &format!("Contours every {step}"));
                }
                if display.debug {
                    counts(ui, globe.counts());
                }
            });
        });
    });
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(if ui.min_rect().height() > 1.0 { 6.0 } else { 0.0 });
    ui.label(RichText::new(text).font(theme::strong(12.0)).color(theme::TEXT));
}

/// Colours side by side, with no blending, so that a break stays sharp.
pub fn strip(painter: &Painter, rect: Rect, colours: &[Color32]) {
    let mut mesh = Mesh::default();
    let x = |index: usize| lerp(rect.x_range(), index as f32 / colours.len() as f32);
    for (index, &colour) in colours.iter().enumerate() {
        mesh.add_colored_rect(
            Rect::from_x_y_ranges(x(index)..=x(index + 1), rect.y_range()),
            colour,
        );
    }
    painter.add(mesh);
}

fn bar(ui: &mut Ui, ramp: &Ramp, ticks: &[Tick]) {
    const STEPS: u8 = 116;
    let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, 27.0), Sense::hover());
    let at = |step: u8| theme::colour(ramp.colour_at((f32::from(step) + 0.5) / f32::from(STEPS)));
    let painter = ui.painter();
    let foot = rect.top() + 10.0;
    strip(painter, rect.with_max_y(foot), &(0..STEPS).map(at).collect::<Vec<_>>());
    let mut free_from = f32::MIN;
    for tick in ticks {
        let x = lerp(rect.x_range(), tick.position);
        let label = painter.layout_no_wrap(tick.label.clone(), theme::small(), theme::SOFT);
        let left = (x - label.size().x / 2.0).min(rect.right() - label.size().x).max(rect.left());
        if left >= free_from {
            free_from = left + label.size().x + 4.0;
            painter.vline(x, foot..=foot + 3.0, (1.0, theme::WEAK));
            painter.galley(pos2(left, foot + 4.0), label, theme::SOFT);
        }
    }
}

/// A line that widens to `width`.
fn line(ui: &mut Ui, ink: Rgb, width: f32, name: &str) {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(22.0, 14.0), Sense::hover());
        let left = rect.left_center();
        let right = rect.right_center();
        let half = vec2(0.0, 0.5);
        let corners = vec![left - half, right - half * width, right + half * width, left + half];
        ui.painter().add(Shape::convex_polygon(corners, theme::colour(ink), Stroke::NONE));
        ui.add(Label::new(RichText::new(name).size(12.0)).wrap());
    });
}

fn swatch(ui: &mut Ui, colour: Rgb, name: &str) {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
        ui.painter().rect_filled(rect, 3, theme::colour(colour));
        ui.label(RichText::new(name).size(12.0));
    });
}

/// Köppen's thirty classes by their main groups, each a chip with its code and its name on hover.
fn codes(ui: &mut Ui, classes: &[(Rgb, String)]) {
    let groups = classes.chunk_by(|a, b| a.1.get(..1) == b.1.get(..1));
    for (group, name) in groups.zip(["Tropical", "Dry", "Temperate", "Continental", "Polar"]) {
        ui.label(theme::aside(name).size(11.0));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            for (colour, name) in group {
                let (rect, response) = ui.allocate_exact_size(vec2(36.0, 17.0), Sense::hover());
                let code = name.split(' ').next().unwrap_or(name);
                let fill = theme::colour(*colour);
                let ink = if fill.intensity() > 0.5 { theme::WELL } else { Color32::WHITE };
                ui.painter().rect_filled(rect, 3, fill);
                ui.painter().text(rect.center(), Align2::CENTER_CENTER, code, theme::small(), ink);
                response.on_hover_text(name);
            }
        });
    }
}

fn counts(ui: &mut Ui, counts: Counts) {
    heading(ui, "Tiles");
    DEBUG_TINTS.into_iter().for_each(|(tint, name)| swatch(ui, tint, name));
    let Counts { resident, queued, evicted, made, cancelled, patches, deepest_level, .. } = counts;
    for line in [
        format!("{resident} resident, {queued} queued, {evicted} evicted"),
        format!("{made} made, {cancelled} cancelled"),
        format!("{} of {} MiB", counts.bytes >> 20, counts.bytes_budget >> 20),
        format!("Simple world: {} of {}", counts.simple_resident, counts.simple_total),
        format!("{patches} patches, down to level {deepest_level}"),
    ] {
        ui.label(RichText::new(line).size(12.0));
    }
}
