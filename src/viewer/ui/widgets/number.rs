//! Numbers with units, to slide, drag or type.

use std::ops::RangeInclusive;

use bevy_egui::egui;
use bevy_egui::egui::{DragValue, Response, SliderClamping, Stroke, Ui, pos2, vec2};
use terrella_planet::base::parse;
use terrella_planet::base::units::{Unit, figure};

use super::rows::{hinted, row};
use super::theme::{ACCENT, HOVERED, ROW_HEIGHT, SOFT, TEXT};

const NUMBER_WIDTH: f32 = 72.0;

/// A number that can be dragged or typed, held in the program's unit and shown in the user's.
#[must_use]
pub struct Number {
    range: RangeInclusive<f64>,
    unit: Unit,
    decimals: usize,
    is_logarithmic: bool,
    is_grouped: bool,
}

impl Number {
    pub fn new(range: RangeInclusive<f64>, unit: Unit, decimals: usize) -> Self {
        Self { range, unit, decimals, is_logarithmic: false, is_grouped: true }
    }

    /// Written with no comma.
    pub fn year(range: RangeInclusive<f64>) -> Self {
        Self { is_grouped: false, ..Self::new(range, Unit::plain(""), 0) }
    }

    pub fn logarithmic(self, is_logarithmic: bool) -> Self {
        Self { is_logarithmic, ..self }
    }

    /// A row with a slider. Returns whether the value changed.
    pub fn slider<T: egui::emath::Numeric>(
        &self,
        ui: &mut Ui,
        name: &str,
        hint: &str,
        value: &mut T,
    ) -> bool {
        let mut held = value.to_f64();
        row(ui, name, hint, |ui, label| {
            self.edit(&mut held, |shown| hinted(self.rail(ui, shown), hint));
            ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
            hinted(self.field(ui, NUMBER_WIDTH, &mut held).labelled_by(label), hint);
        });
        std::mem::replace(value, T::from_f64(held)) != *value
    }

    /// A row with the number alone.
    pub fn row(&self, ui: &mut Ui, name: &str, hint: &str, held: &mut f64) {
        row(ui, name, hint, |ui, label| {
            hinted(self.field(ui, ui.available_width(), held).labelled_by(label), hint);
        });
    }

    pub fn field(&self, ui: &mut Ui, width: f32, held: &mut f64) -> Response {
        let symbol = self.unit.symbol;
        let space = if symbol.starts_with(char::is_alphabetic) { " " } else { "" };
        let parse = |text: &str| {
            let text = text.trim().trim_end_matches(symbol).replace('−', "-");
            // The commas that `figure` writes stand before three digits; others are decimal points.
            let is_grouped = text
                .split(',')
                .skip(1)
                .all(|part| part.find('.').unwrap_or(part.trim().len()) == 3);
            parse::number(&text.replace(',', if is_grouped { "" } else { "." })).ok()
        };
        self.edit(held, |shown| {
            let step = 10f64.powi(-(self.decimals as i32));
            let speed = (shown.abs() * 0.004).max(step / 4.0);
            let number = (DragValue::new(shown).speed(speed).max_decimals(self.decimals))
                .custom_formatter(|value, _| match self.is_grouped {
                    true => figure(value, self.decimals),
                    false => format!("{value:.0}"),
                })
                .custom_parser(parse)
                .update_while_editing(false)
                .suffix(format!("{space}{symbol}"));
            ui.spacing_mut().button_padding.x = 2.0;
            ui.add_sized(vec2(width.max(1.0), ROW_HEIGHT), number)
        })
    }

    /// A value that is left alone keeps its bits, whatever the unit.
    fn edit(&self, held: &mut f64, widget: impl FnOnce(&mut f64) -> Response) -> Response {
        let before = self.unit.shown(*held);
        let mut shown = before;
        let response = widget(&mut shown);
        if figure(shown, self.decimals) != figure(before, self.decimals) {
            let tidy = (self.unit.held(shown) * 1e6).round() / 1e6;
            *held = tidy.min(*self.range.end()).max(*self.range.start());
        }
        response
    }

    /// egui's slider takes the pointer and the keys unseen, under a lighter drawing.
    fn rail(&self, ui: &mut Ui, shown: &mut f64) -> Response {
        let [low, high] = [self.range.start(), self.range.end()].map(|&end| self.unit.shown(end));
        // A logarithmic scale is finest at its low end, or at zero if it passes through that.
        let origin = if low < 0.0 && high > 0.0 { 0.0 } else { low };
        let curved = |value: f64, curve: fn(f64) -> f64| {
            if self.is_logarithmic { curve(value.abs()).copysign(value) } else { value }
        };
        let bend = |value: f64| curved(value - origin, f64::ln_1p);
        let start = bend(low);
        let span = bend(high) - bend(low);
        let mut share = ((bend(shown.clamp(low, high)) - start) / span).clamp(0.0, 1.0);
        let width = (ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x).max(1.0);
        let unseen = ui.scope(|ui| {
            ui.set_opacity(0.0);
            ui.spacing_mut().slider_width = width;
            ui.spacing_mut().interact_size.y = 16.0;
            let slider = egui::Slider::new(&mut share, 0.0..=1.0).clamping(SliderClamping::Edits);
            ui.add(slider.show_value(false).smart_aim(false))
        });
        let response = unseen.inner;
        if response.changed() {
            let at =
                |share: f64| origin + curved(start + share.clamp(0.0, 1.0) * span, f64::exp_m1);
            let slack = 0.4 / f64::from(width);
            let round =
                egui::emath::smart_aim::best_in_range_f64(at(share - slack), at(share + slack));
            *shown = egui::emath::round_to_decimals(round, self.decimals);
        }
        let ends = response.rect.x_range().shrink(6.0);
        let y = response.rect.center().y;
        let knob = pos2(egui::lerp(ends, share as f32), y);
        let ink = if response.hovered() || response.dragged() || response.has_focus() {
            TEXT
        } else {
            SOFT
        };
        ui.painter().hline(ends, y, Stroke::new(3.0, HOVERED));
        ui.painter().hline(ends.min..=knob.x, y, Stroke::new(3.0, ACCENT.gamma_multiply(0.75)));
        ui.painter().circle_filled(knob, 6.0, ink);
        response
    }
}
