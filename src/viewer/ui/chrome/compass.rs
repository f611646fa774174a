//! The needle that points north and turns the view there; and near the ground, the free camera.

use bevy_egui::egui::{Align2, Context, Rect, Sense, Shape, Stroke, Vec2, WidgetInfo, WidgetType};

use crate::viewer::Globe;
use crate::viewer::ui::widgets;
use crate::viewer::ui::widgets::{Button, icons, theme};

const RADIUS: f32 = 20.0;
/// From lower than this, the free camera is on offer.
const FLYING_ALTITUDE_M: f64 = 10_000.0;

pub fn show(ctx: &Context, stage: Rect, globe: &mut Globe) {
    if globe.camera.is_free() || globe.camera.altitude_m() < FLYING_ALTITUDE_M {
        let above = stage.with_max_y(stage.max.y - 2.0 * RADIUS - widgets::GAP);
        widgets::floating("camera", above, Align2::RIGHT_BOTTOM).show(ctx, |ui| {
            let is_free = globe.camera.is_free();
            let hint =
                "Free camera (G): W A S D fly, a drag looks around, the wheel climbs and lands";
            let button = Button::new("Fly").icon(icons::MOVE).hint(hint).filled();
            if button.selected(is_free).clicked(ui) {
                globe.camera.set_free(!is_free);
            }
        });
    }
    widgets::floating("compass", stage, Align2::RIGHT_BOTTOM).show(ctx, |ui| {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(2.0 * RADIUS), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "North up"));
        let fill = if response.hovered() { theme::HOVERED } else { theme::PANEL };
        let centre = rect.center();
        ui.painter().circle(centre, RADIUS, fill, theme::hairline());
        let north = Vec2::angled(-(globe.camera.view().heading_deg as f32 + 90.0).to_radians());
        for (way, ink) in [(north, theme::ACCENT), (-north, theme::WEAK)] {
            let across = way.rot90() * 4.5;
            let corners = vec![centre + way * 13.0, centre - across, centre + across];
            ui.painter().add(Shape::convex_polygon(corners, ink, Stroke::NONE));
        }
        if response.on_hover_text("Turn north up; click again to look straight down").clicked() {
            globe.camera.reset_north();
        }
    });
}
