//! The whole world laid flat beside the globe. Every tool works on it too.

use bevy_egui::egui::{Align2, Id, Panel, Rect, Sense, Stroke, Ui, WidgetInfo, WidgetType, vec2};

use super::{Tool, marks};
use crate::viewer::Globe;
use crate::viewer::camera::Outlook;
use crate::viewer::globe::Drag;
use crate::viewer::ui::widgets::{MapTexture, rows, segments, theme};
use crate::viewer::ui::{Workbench, chrome, export};
use crate::{Detail, Export, Projection};

const PROJECTIONS: [Projection; 4] = [
    Projection::Robinson,
    Projection::Mollweide,
    Projection::Equirectangular,
    Projection::Mercator,
];
/// The picture is painted again only when its width passes a multiple of this.
const WIDTH_STEP_PX: u32 = 256;
const BACKING_OFF: f64 = 1.4;
const LEAST_CARD_HEIGHT: f32 = 280.0;

/// From orbit the camera also backs off or returns, so that the globe fits the room that it has.
pub fn toggle(is_shown: &mut bool, globe: &mut Globe) {
    *is_shown ^= true;
    let now = globe.camera.outlook();
    if globe.world().is_some_and(|world| now.altitude_m > 1.5 * world.grid.radius_m()) {
        let factor = if *is_shown { BACKING_OFF } else { 1.0 / BACKING_OFF };
        globe.camera.fly_to(Outlook { altitude_m: now.altitude_m * factor, ..now });
    }
}

/// Returns the room that is left under the map, if a card fits there.
pub fn show(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) -> Option<Rect> {
    if !bench.preferences.shows_flat_map {
        return None;
    }
    let room = ui.available_width().max(2.0);
    let panel = Panel::right(Id::new(("flat map", chrome::is_narrow(ui.ctx()))))
        .default_size(room * 0.5)
        .size_range(room * 0.3..=room * 0.8);
    let below = panel.frame(theme::panel(12, 12)).show(ui, |ui| {
        let mut names = rows::described(&PROJECTIONS);
        names[2].1 = "Grid".to_owned();
        segments(ui, &mut bench.preferences.flat_projection, &names);
        map(ui, bench, globe);
        let below = ui.available_rect_before_wrap();
        if !bench.inspection.has_card() {
            let advice = match bench.inspection.tool {
                Tool::Sculpt => "Drag on the map to paint",
                _ => "Drag on the map to turn the globe, or click to use a tool",
            };
            ui.vertical_centered(|ui| ui.label(theme::aside(advice)));
        }
        ui.take_available_space();
        below.expand(12.0)
    });
    Some(below.inner)
        .filter(|room| room.height() > LEAST_CARD_HEIGHT && room.width() > super::CARD_WIDTH + 48.0)
}

fn map(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let (projection, width) = (bench.preferences.flat_projection, ui.available_width());
    let height = width * if projection == Projection::Mercator { 1.0 } else { 0.52 };
    let size = vec2(width, height.min(ui.available_height())).max(vec2(1.0, 1.0));
    let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());

    let width_px = ((size.x * ui.pixels_per_point()) as u32).next_multiple_of(WIDTH_STEP_PX);
    let export = Export {
        projection: Some(projection),
        width: Some(width_px.clamp(WIDTH_STEP_PX, 2048)),
        ..export::as_displayed(&globe.display)
    };
    let ctx = ui.ctx().clone();
    let maps = &mut bench.inspection.flat_map;
    maps.ask(globe, export, move |world, export, progress| {
        MapTexture::paint(&ctx, world, &export, &[], progress)
    });
    let painter = ui.painter_at(rect.expand(8.0));
    let Some(picture) = maps.answer().cloned() else {
        let words = maps.error().map_or("Drawing…".to_owned(), ToString::to_string);
        painter.text(rect.center(), Align2::CENTER_CENTER, words, theme::body(), theme::WEAK);
        return;
    };
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "The flat map"));
    picture.draw(&painter, rect, false);

    let project = |place| picture.project(rect, place);
    let pins = marks::pins(&painter, &project, bench.inspection.chosen_marker(), globe);
    let is_sculpting = bench.inspection.tool == Tool::Sculpt;
    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    if let Some((pos, place)) = pointer.and_then(|pos| Some((pos, picture.place_under(rect, pos)?)))
    {
        bench.inspection.readout.elsewhere = Some(place);
        super::point_at(ui.ctx(), bench.inspection.tool, super::pin_near(&pins, pos));
        if is_sculpting {
            let is_down = response.is_pointer_button_down_on() || response.clicked();
            globe.drags.extend(is_down.then_some(Drag::Over(place)));
        } else if response.dragged() {
            globe.camera.jump_to(Outlook { at: place, ..globe.camera.outlook() });
        } else if response.double_clicked() {
            super::visit(globe, place);
        } else if response.clicked() {
            super::use_tool(bench, place, super::pin_near(&pins, pos), Detail::Regional);
        }
    }
    if is_sculpting && (response.drag_stopped() || response.clicked()) {
        globe.drags.push(Drag::Released);
    }
    if let Some(centre) = project(globe.camera.outlook().at) {
        for stroke in
            [Stroke::new(3.0, theme::WELL.gamma_multiply(0.6)), Stroke::new(1.0, theme::TEXT)]
        {
            painter.hline(centre.x - 7.0..=centre.x + 7.0, centre.y, stroke);
            painter.vline(centre.x, centre.y - 7.0..=centre.y + 7.0, stroke);
        }
    }
    marks::draw(&painter, &project, bench, globe);
}
