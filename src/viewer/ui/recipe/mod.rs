//! The page that shapes a new world. It edits a draft, which touches the globe only on Generate
//! or Apply.

mod gallery;
mod previews;
mod settings;
mod state;
mod text;

use bevy_egui::egui::{Context, Panel, TextEdit, Ui};
use terrella_places::document::Edit;
use terrella_planet::recipe::Preset;
use terrella_planet::{Choice, Recipe, Size};

use super::files::Intent;
use super::widgets::{Button, icons, rows, segments, theme};
use super::{Workbench, chrome, files};
use crate::viewer::Globe;
pub use state::RecipePage;
use state::random_seed;
pub use text::paste;

#[cfg(test)]
pub use settings::name_of;

pub fn page(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let footer = Panel::bottom("generate").resizable(false).exact_size(56.0);
    footer.frame(theme::panel(14, 12)).show(ui, |ui| generate_row(ui, bench, globe));
    chrome::page(ui, |ui| {
        let recipe_page = &mut bench.recipe_page;
        let is_current = globe.world().is_some_and(|world| *world.recipe() == recipe_page.draft);
        let others = [&recipe_page.gallery[..], &recipe_page.history].concat();
        recipe_page.previews.poll(ui.ctx(), globe, &recipe_page.draft, &others);
        recipe_page.previews.large(ui, &recipe_page.draft, is_current);
        seed_row(ui, recipe_page);
        if let Some(recipe) =
            recipe_page.previews.strip(ui, &recipe_page.history, &recipe_page.draft)
        {
            recipe_page.set(recipe_page.draft.clone());
            recipe_page.draft = recipe;
        }
        presets(ui, &mut recipe_page.draft);
        let mut size = recipe_page.draft.size();
        let sizes = rows::described(Size::ALL).into_iter();
        let sizes: Vec<_> = sizes.map(|(size, name, help)| (Some(size), name, help)).collect();
        let hint = "Sets the radius and the resolution together";
        if rows::row(ui, "Size", hint, |ui, _| segments(ui, &mut size, &sizes)) {
            size.into_iter().for_each(|size| recipe_page.draft.set_size(size));
        }
        ui.add_space(4.0);
        settings::show(ui, bench);
    });
}

pub fn dialogs(ctx: &Context, bench: &mut Workbench, globe: &mut Globe) {
    text::show(ctx, bench);
    gallery::show(ctx, bench, globe);
}

fn generate_row(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    ui.spacing_mut().interact_size.y = 32.0;
    ui.horizontal(|ui| {
        if Button::symbol(icons::COPY, "Copy the recipe").clicked(ui) {
            text::copy(ui.ctx(), bench, bench.recipe_page.draft.to_string());
        }
        if Button::symbol(icons::CLIPBOARD_PASTE, "Paste or edit the recipe as text").clicked(ui) {
            bench.recipe_page.text = Some(bench.recipe_page.draft.to_string());
            bench.recipe_page.is_text_new = true;
        }
        let draft = &bench.recipe_page.draft;
        let made = &bench.document.plan().recipe;
        if draft != made && draft.has_same_land(made) && files::finished_world(globe).is_some() {
            let apply =
                Button::new("Apply").hint("Keeps the land, and runs its climate and rivers again");
            if apply.icon(icons::CHECK).primary().wide().clicked(ui) {
                bench.recipe_page.set(draft.clone());
                bench.recipe_page.record(&mut bench.document);
                bench.document.apply(Edit::ApplySettings);
            }
        } else if Button::new("Generate").icon(icons::EARTH).primary().wide().clicked(ui) {
            files::request(
                bench,
                globe,
                Intent::Generate(Box::new(bench.recipe_page.draft.clone())),
            );
        }
    });
}

fn seed_row(ui: &mut Ui, recipe_page: &mut RecipePage) {
    let help = terrella_planet::recipe::Setting::named("seed").map_or("", |setting| setting.help);
    rows::row(ui, "Seed", help, |ui, label| {
        let width = ui.available_width() - 2.0 * (theme::ROW_HEIGHT + ui.spacing().item_spacing.x);
        let seed =
            rows::field(TextEdit::singleline(&mut recipe_page.draft.seed)).desired_width(width);
        if ui.add(seed).labelled_by(label).lost_focus() {
            recipe_page.set(recipe_page.draft.clone());
        }
        if Button::symbol(icons::DICES, "Random seed").filled().clicked(ui) {
            recipe_page.try_seed(random_seed());
        }
        if Button::symbol(icons::LAYOUT_GRID, "Gallery of seeds").filled().clicked(ui) {
            recipe_page.gallery = gallery::deal(&recipe_page.draft);
        }
    });
}

fn presets(ui: &mut Ui, draft: &mut Recipe) {
    let chosen = Preset::ALL.iter().find(|preset| preset.recipe(draft) == *draft).map(|p| p.name);
    rows::row(ui, "Preset", "A starting point for the settings below", |ui, _| {
        rows::dropdown(ui, "Preset", chosen.unwrap_or("Custom"), |ui| {
            for preset in Preset::ALL {
                let button = Button::row(preset.name, "").hint(preset.help);
                if button.selected(chosen == Some(preset.name)).clicked(ui) {
                    *draft = preset.recipe(draft);
                }
            }
        });
    });
}
