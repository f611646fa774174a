//! What the charts share: an axis with round steps.

use bevy_egui::egui::{Align2, Color32, Painter, Rect, pos2, remap};
use terrella_planet::base::units::{figure, round_down};

use super::theme;

/// Values up the side of a plot, in the user's unit.
pub struct ChartAxis {
    plot: Rect,
    low: f64,
    step: f64,
}

impl ChartAxis {
    /// Every axis has as many, so that two can share their lines.
    const STEPS: u8 = 4;

    /// The finest round steps, of at least `least_step`, that hold all the values.
    pub fn holding(plot: Rect, values: impl IntoIterator<Item = f64>, least_step: f64) -> Self {
        let ends = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        let (low, high) = values.into_iter().fold((f64::MAX, f64::MIN), ends);
        let steps =
            std::iter::successors(Some(round_down(least_step)), |s| Some(round_down(s * 2.6)));
        let axis = |step: f64| Self { plot, low: (low / step).floor() * step, step };
        let holds = |axis: &Self| axis.low + axis.step * f64::from(Self::STEPS) >= high;
        steps.take(24).map(axis).find(holds).unwrap_or_else(|| axis(least_step))
    }

    pub fn y(&self, value: f64) -> f32 {
        let steps = ((value - self.low) / self.step) as f32;
        remap(steps, 0.0..=f32::from(Self::STEPS), self.plot.bottom()..=self.plot.top())
    }

    /// Lines across the plot, with their figures at its left.
    pub fn draw_left(&self, painter: &Painter, ink: Color32) {
        for (y, text) in self.ticks() {
            painter.hline(self.plot.x_range(), y, theme::hairline());
            painter.text(
                pos2(self.plot.left() - 5.0, y),
                Align2::RIGHT_CENTER,
                text,
                theme::small(),
                ink,
            );
        }
    }

    pub fn draw_right(&self, painter: &Painter, ink: Color32) {
        for (y, text) in self.ticks() {
            painter.text(
                pos2(self.plot.right() + 5.0, y),
                Align2::LEFT_CENTER,
                text,
                theme::small(),
                ink,
            );
        }
    }

    fn ticks(&self) -> impl Iterator<Item = (f32, String)> {
        let values = (0..=Self::STEPS).map(|step| self.low + self.step * f64::from(step));
        values.map(|value| (self.y(value), figure(value, 1)))
    }
}
