//! The month slider.

use bevy_egui::egui::{
    Align2, Context, Margin, Rect, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2,
};
use terrella_planet::base::parse::MONTH_NAMES;

use crate::globe::display::Display;
use crate::viewer::Globe;
use crate::viewer::ui::widgets;
use crate::viewer::ui::widgets::{Button, icons, theme};

pub fn play_or_pause(display: &mut Display) {
    display.playing ^= true;
    display.annual = false;
    if !display.playing {
        display.month = display.nearest_month() as f32;
    }
}

pub fn show(ctx: &Context, stage: Rect, globe: &mut Globe) {
    // Where the stage is narrow, the slider moves left of the middle to clear the compass.
    let is_roomy = stage.width() > 620.0;
    let step = ((stage.width() - 180.0) / 12.0).clamp(8.0, 32.0);
    let corner = if is_roomy { Align2::CENTER_BOTTOM } else { Align2::LEFT_BOTTOM };
    let display = &mut globe.display;
    widgets::floating("months", stage, corner).show(ctx, |ui| {
        let frame = theme::card().inner_margin(Margin::symmetric(8, 6));
        frame.show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                let (icon, name) = if display.playing {
                    (icons::PAUSE, "Pause")
                } else {
                    (icons::PLAY, "Play the seasons")
                };
                if Button::symbol(icon, name).clicked(ui) {
                    play_or_pause(display);
                }
                track(ui, step, display);
                let year = Button::new("Year").quiet().hint("The whole year's mean or total");
                if year.selected(display.annual).clicked(ui) {
                    display.annual = !display.annual;
                    display.playing = false;
                }
            });
        });
    });
}

/// A drag blends the months, and comes to rest on a whole one.
fn track(ui: &mut Ui, step: f32, display: &mut Display) {
    let size = vec2(12.0 * step, theme::ROW_HEIGHT);
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    let cell = |month: f32| {
        Rect::from_min_size(pos2(rect.left() + month * step, rect.top()), vec2(step, size.y))
    };
    let mut hovered = None;
    for (month, name) in MONTH_NAMES.into_iter().enumerate() {
        let response =
            ui.interact(cell(month as f32), ui.id().with(month), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
        let under = response.interact_pointer_pos().map(|pos| (pos.x - rect.left()) / step - 0.5);
        let chosen = match under.map(|under| under.clamp(0.0, 11.0)) {
            _ if response.clicked() => Some(month as f32),
            Some(under) if response.drag_stopped() => Some(under.round()),
            under => under.filter(|_| response.dragged()),
        };
        if let Some(month) = chosen {
            display.month = month;
            display.annual = false;
            display.playing = false;
        }
        hovered = (response.hovered() || response.has_focus()).then_some(month).or(hovered);
    }
    let painter = ui.painter_at(rect);
    if !display.annual {
        for month in [display.month, display.month - 12.0] {
            painter.rect_filled(cell(month), theme::ROUNDING, theme::CHOSEN);
        }
    }
    for (month, name) in MONTH_NAMES.into_iter().enumerate() {
        let ink = match month {
            _ if !display.annual && month == display.nearest_month() => theme::ACCENT,
            _ if hovered == Some(month) => theme::TEXT,
            _ => theme::WEAK,
        };
        let letters = &name[..if step > 26.0 { 3 } else { 1 }];
        painter.text(
            cell(month as f32).center(),
            Align2::CENTER_CENTER,
            letters,
            theme::small(),
            ink,
        );
    }
}
