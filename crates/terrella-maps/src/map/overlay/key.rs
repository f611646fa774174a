//! The card that says what a map's signs mean.

use glam::DVec2;

use super::cards::titled_card;
use super::ways::Line;
use super::{Icon, MapCanvas, MapLayer};
use crate::map::Hue;

// In nominal pixels.
const ROW: f64 = 17.0;
const SIGN_WIDTH: f64 = 32.0;
const MOST_ROWS: usize = 7;

/// Draws a sample around a point.
type KeySwatch = Box<dyn Fn(&mut MapCanvas, DVec2)>;

#[derive(Default)]
pub struct SymbolKey(Vec<(String, KeySwatch)>);

impl SymbolKey {
    pub fn add(
        &mut self,
        name: impl Into<String>,
        sample: impl Fn(&mut MapCanvas, DVec2) + 'static,
    ) {
        let name = name.into();
        if self.0.iter().all(|(known, _)| *known != name) {
            self.push(name, sample);
        }
    }

    /// Even if the name is there already.
    pub fn push(&mut self, name: String, sample: impl Fn(&mut MapCanvas, DVec2) + 'static) {
        self.0.push((name, Box::new(sample)));
    }

    pub fn add_icon(&mut self, icon: Icon, hue: Hue) {
        let name = if icon == Icon::Pin { "Place".to_owned() } else { format!("{icon:?}") };
        self.add(name, move |canvas, at| icon.draw(canvas, at, hue, MapLayer::Frame));
    }

    pub fn add_roads(&mut self) {
        self.add_line("Highway", Line::Trunk);
        self.add_line("Road", Line::Road);
        self.add_line("Sea lane", Line::SeaLane);
    }

    pub fn add_borders(&mut self) {
        self.add_line("Border", Line::Border);
    }

    fn add_line(&mut self, name: &str, line: Line) {
        self.add(name, move |canvas, at| {
            let half = DVec2::X * 11.0 * canvas.unit;
            line.draw(canvas, &[vec![at - half, at + half]], MapLayer::Frame);
        });
    }

    pub fn draw(self, canvas: &mut MapCanvas, put_at: Option<[f64; 2]>) {
        if self.0.is_empty() {
            return;
        }
        let unit = canvas.unit;
        let names: Vec<_> = self.0.iter().map(|(name, _)| canvas.set(name, 11.0 * unit)).collect();
        let widest = names.iter().map(|name| name.size.x).fold(0.0, f64::max);
        let cell = DVec2::new(widest + (SIGN_WIDTH + 8.0) * unit, ROW * unit);
        let columns = names.len().div_ceil(MOST_ROWS);
        let rows = names.len().div_ceil(columns);
        let title = canvas.set("Key", 13.5 * unit);
        let corner =
            titled_card(canvas, &title, cell * DVec2::new(columns as f64, rows as f64), put_at);
        for (index, ((_, sample), name)) in self.0.iter().zip(&names).enumerate() {
            let at = corner + cell * DVec2::new((index / rows) as f64, (index % rows) as f64 + 0.5);
            sample(canvas, at + DVec2::X * 12.0 * unit);
            canvas.write(name, at + DVec2::new(SIGN_WIDTH * unit, -0.53 * name.size.y));
        }
    }
}
