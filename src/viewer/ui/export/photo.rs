//! Photo mode: a card for the size, the hour and the exposure, and the picture's edges on the globe.

use bevy_egui::egui::{Align2, Color32, Context, LayerId, Rect, Stroke, StrokeKind, Ui, vec2};
use terrella_planet::base::units::Unit;

use crate::viewer::Globe;
use crate::viewer::ui::files::Purpose;
use crate::viewer::ui::widgets::{Button, Number, icons, rows, theme};
use crate::viewer::ui::{Workbench, files, layers, widgets};

const CARD_WIDTH: f32 = 270.0;
const MOST_PIXELS: f64 = 32_768.0;
const MASK: Color32 = Color32::from_black_alpha(150);

pub fn show(ctx: &Context, stage: Rect, bench: &mut Workbench, globe: &mut Globe) {
    frame(ctx, stage, bench.exporter.photo_mode.size);
    widgets::floating("photo", stage, Align2::LEFT_TOP).show(ctx, |ui| {
        theme::card().show(ui, |ui| {
            ui.set_width(CARD_WIDTH);
            card(ui, bench, globe);
        });
    });
}

fn card(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let mode = &mut bench.exporter.photo_mode;
    mode.is_open = !rows::title(ui, "Photo", "Leave photo mode");
    let pixels = Number::new(1.0..=MOST_PIXELS, Unit::plain("px"), 0);
    pixels.row(ui, "Photo width", "A wider photo sees more to the sides", &mut mode.size[0]);
    pixels.row(ui, "Photo height", "It always shows the view's whole height", &mut mode.size[1]);
    layers::light_rows(ui, globe);
    super::secrets_switch(ui, bench, globe);
    let is_busy = bench.exporter.is_rendering_photo();
    ui.add_enabled_ui(!is_busy && files::finished_world(globe).is_some(), |ui| {
        let words = if is_busy { "Developing…" } else { "Save the photo…" };
        if Button::new(words).icon(icons::CAMERA).primary().wide().clicked(ui) {
            let name = format!("{}-photo.png", files::stem(&bench.document));
            bench.files.picker.write(Purpose::Photo, &name, &bench.preferences);
        }
    });
}

/// Dims what a photo that is narrower than the view leaves out.
fn frame(ctx: &Context, stage: Rect, [width, height]: [f64; 2]) {
    let kept =
        Rect::from_center_size(stage.center(), vec2((width / height) as f32, 1.0) * stage.height());
    let painter = ctx.layer_painter(LayerId::background()).with_clip_rect(stage);
    painter.rect_stroke(kept, 0, Stroke::new(stage.width(), MASK), StrokeKind::Outside);
}
