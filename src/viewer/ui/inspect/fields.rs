//! What the user can write of any place, be it a marker, a drawing or a generated one.

use bevy_egui::egui::{TextEdit, Ui};
use terrella_planet::base::units::Unit;

use crate::viewer::ui::widgets::{Number, rows};

const MOST_PEOPLE: f64 = 2e6;

pub struct PlaceFields<'a> {
    pub note: &'a mut String,
    /// Of a settlement: what the user has set, and what it has.
    pub population: Option<(&'a mut Option<u64>, u64)>,
    pub is_secret: &'a mut bool,
}

impl PlaceFields<'_> {
    pub fn show(self, ui: &mut Ui) {
        let notes = TextEdit::multiline(self.note).desired_rows(1).hint_text("Notes");
        rows::named(ui.add(rows::field(notes)), "Notes");
        if let Some((set, has)) = self.population {
            let shown = set.unwrap_or(has) as f64;
            let mut people = shown;
            Number::new(0.0..=MOST_PEOPLE.max(shown), Unit::plain(""), 0).row(
                ui,
                "People",
                "",
                &mut people,
            );
            if people != shown {
                *set = Some(people as u64);
            }
        }
        rows::switch(
            ui,
            "Secret",
            "Left out of exports and pictures, with any road that ends here",
            self.is_secret,
        );
    }
}
