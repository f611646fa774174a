//! Keeps a copy of unsaved work up to date, and offers what an earlier run left.

use bevy_egui::egui::{Label, RichText, Ui};

use super::{Intent, LastWorld, open, request};
use crate::viewer::Globe;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::widgets::{Button, Task, theme, words};

/// A card for unsaved work that an earlier run left, or else for the last world.
pub fn offers(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let keeper = &mut bench.files.keeper;
    if let Some((_, name)) = keeper.abandoned.last() {
        let text = format!("Terrella closed before your changes to {name} were saved.");
        let answer = card(ui, "Unsaved work", &text, &["Restore", "Delete it", "Later"]);
        match answer.and_then(|answer| Some((answer, keeper.abandoned.pop()?.0))) {
            Some(("Restore", copy)) => {
                bench.files.opening = Some(Task::start(&globe.waker, |progress| {
                    Ok(Intent::Open(Box::new(copy.read(progress)?), Some(copy)))
                }));
            }
            Some(("Delete it", copy)) => copy.remove(),
            _ => {}
        }
    } else if let Some(last) = &keeper.last_world {
        let text = match last {
            LastWorld::File(path) => words::file_name(path),
            LastWorld::Recipe(recipe) => format!("Seed {}", recipe.seed),
        };
        let answer = card(ui, "Your last world", &text, &["Open it again", "Not now"]);
        match keeper.last_world.take_if(|_| answer.is_some()).filter(|_| answer != Some("Not now"))
        {
            Some(LastWorld::File(path)) => open(bench, globe, path),
            Some(LastWorld::Recipe(recipe)) => request(bench, globe, Intent::Generate(recipe)),
            None => {}
        }
    }
}

/// Returns the answer that was clicked.
fn card(ui: &mut Ui, title: &str, text: &str, answers: &[&'static str]) -> Option<&'static str> {
    let mut chosen = None;
    theme::card().show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(RichText::new(title).font(theme::strong(13.0)).color(theme::TEXT));
        ui.add(Label::new(text).wrap());
        ui.horizontal(|ui| {
            for (index, &answer) in answers.iter().enumerate() {
                let button = Button::new(answer);
                let button = if index == 0 { button.primary() } else { button.quiet() };
                chosen = button.clicked(ui).then_some(answer).or(chosen);
            }
        });
    });
    chosen
}
