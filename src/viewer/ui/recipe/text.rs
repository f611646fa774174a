//! The recipe as text, to copy, paste and save.

use bevy_egui::egui::{Align, Context, Layout, TextEdit, TextStyle};
use terrella_planet::Recipe;

use crate::viewer::ui::chrome::SidebarPage;
use crate::viewer::ui::files::Purpose;
use crate::viewer::ui::widgets::{Button, icons, rows, theme};
use crate::viewer::ui::{Workbench, widgets};

pub fn copy(ctx: &Context, bench: &mut Workbench, text: String) {
    ctx.copy_text(text);
    bench.notices.tell("Copied the recipe");
}

/// Takes text from the clipboard as the draft.
pub fn paste(bench: &mut Workbench, text: &str) {
    match text.parse() {
        _ if text.trim().is_empty() => {}
        Ok(recipe) => {
            bench.recipe_page.set(recipe);
            bench.preferences.page = Some(SidebarPage::World);
            bench.notices.tell("Pasted the recipe. Generate makes its world.");
        }
        Err(error) => bench.notices.fail("The clipboard does not hold a recipe", error),
    }
}

pub fn show(ctx: &Context, bench: &mut Workbench) {
    let Some(mut text) = bench.recipe_page.text.take() else { return };
    let mut is_done = false;
    let is_dismissed = widgets::dialog(ctx, "Recipe", 460.0, |ui| {
        ui.label(theme::aside(
            "Paste or type a recipe. Settings that it leaves out keep their defaults.",
        ));
        widgets::scrolled(ui, (ctx.content_rect().height() - 220.0).min(380.0), |ui| {
            let edit = TextEdit::multiline(&mut text).font(TextStyle::Monospace).desired_rows(24);
            rows::ready_field(ui, "Recipe text", edit, &mut bench.recipe_page.is_text_new);
        });
        let recipe = text.parse::<Recipe>().map_err(|error| rows::error(ui, error)).ok();
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let Some(recipe) = recipe else { return };
            let is_used = Button::new("Use this recipe").primary().clicked(ui);
            let is_saved = Button::new("Save as a file…").icon(icons::SAVE).clicked(ui);
            if Button::new("Copy").icon(icons::COPY).clicked(ui) {
                copy(ctx, bench, text.clone());
            }
            if is_saved {
                bench.files.picker.write(Purpose::SaveRecipe, "recipe.toml", &bench.preferences);
            }
            is_done = is_used || is_saved;
            if is_done {
                bench.recipe_page.set(recipe);
            }
        });
    });
    bench.recipe_page.text = (!is_dismissed && !is_done).then_some(text);
}
