//! Twelve months of temperature, as a line, and of rain, as bars.

use bevy_egui::egui::{Align2, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, pos2, vec2};
use terrella_places::Probe;
use terrella_planet::base::parse::MONTH_NAMES;
use terrella_planet::base::units::Quantity;
use terrella_planet::{Units, Water};

use crate::viewer::ui::widgets::chart::ChartAxis;
use crate::viewer::ui::widgets::{theme, words};

/// Returns a month that was clicked.
pub fn show(ui: &mut Ui, probe: &Probe, current: usize, units: Units) -> Option<usize> {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 132.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Climate chart"));
    let plot = Rect::from_min_max(rect.min + vec2(26.0, 28.0), rect.max - vec2(30.0, 18.0));
    let degrees = units.of(Quantity::TemperatureC);
    let depth = units.of(Quantity::RainMm);
    let warmth = probe.temperature_c.map(|c| degrees.shown(c.into()));
    let rain = probe.rainfall_mm.map(|mm| depth.shown(mm.into()));
    let warmth_axis = ChartAxis::holding(plot, warmth, 5.0);
    let rain_axis = ChartAxis::holding(plot, rain.into_iter().chain([0.0]), depth.shown(26.0));

    let step = plot.width() / 12.0;
    let x = |month: usize| plot.left() + (month as f32 + 0.5) * step;
    let month_at = |pos: bevy_egui::egui::Pos2| (((pos.x - plot.left()) / step) as usize).min(11);
    let focus = response.hover_pos().map_or(current, month_at);
    let painter = ui.painter();
    warmth_axis.draw_left(painter, theme::WARM);
    rain_axis.draw_right(painter, theme::WATER);
    for (month, name) in MONTH_NAMES.into_iter().enumerate() {
        let sides = x(month) - 0.36 * step..=x(month) + 0.36 * step;
        let bar = Rect::from_x_y_ranges(sides, rain_axis.y(rain[month])..=plot.bottom());
        let (strength, ink) = if month == focus { (1.0, theme::TEXT) } else { (0.55, theme::WEAK) };
        painter.rect_filled(bar, 2, theme::WATER.gamma_multiply(strength));
        painter.text(
            pos2(x(month), rect.bottom()),
            Align2::CENTER_BOTTOM,
            &name[..1],
            theme::small(),
            ink,
        );
    }
    let point = |month: usize| pos2(x(month), warmth_axis.y(warmth[month]));
    painter.add(Shape::line((0..12).map(point).collect(), Stroke::new(2.0, theme::WARM)));
    painter.circle(point(focus), 4.0, theme::WARM, Stroke::new(1.5, theme::PANEL));

    let river = words::amount(units, Quantity::DischargeM3s, probe.monthly_discharge_m3s[focus]);
    let name = match probe.water {
        Water::River => format!("{}: {river}", &MONTH_NAMES[focus][..3]),
        _ => MONTH_NAMES[focus].to_owned(),
    };
    let top = rect.shrink(4.0);
    for (align, text, ink) in [
        (
            Align2::LEFT_TOP,
            words::amount(units, Quantity::TemperatureC, probe.temperature_c[focus]),
            theme::WARM,
        ),
        (Align2::CENTER_TOP, name, theme::SOFT),
        (
            Align2::RIGHT_TOP,
            words::amount(units, Quantity::RainMm, probe.rainfall_mm[focus]),
            theme::WATER,
        ),
    ] {
        painter.text(align.pos_in_rect(&top), align, text, theme::strong(12.0), ink);
    }
    response.clicked().then_some(focus)
}
