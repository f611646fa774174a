//! The needle that points north, and turns the view there.

use bevy_egui::egui::{Align2, Context, Rect, Sense, Shape, Stroke, Vec2, WidgetInfo, WidgetType};

use crate::viewer::Globe;
use crate::viewer::ui::widgets::{self, theme};

const RADIUS: f32 = 20.0;

pub fn show(ctx: &Context, stage: Rect, globe: &mut Globe) {
    widgets::floating("compass", stage, Align2::RIGHT_BOTTOM).show(ctx, |ui| {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(2.0 * RADIUS), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "North up"));
        let fill = if response.hovered() { theme::HOVERED } else { theme::PANEL };
        let centre = rect.center();
        ui.painter().circle(centre, RADIUS, fill, theme::hairline());
        let north = Vec2::angled(-(globe.camera.outlook().heading_deg as f32 + 90.0).to_radians());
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
