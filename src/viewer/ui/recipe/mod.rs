//! The page that shapes a new world. It edits a draft, which touches the globe only on Generate
//! or Apply.

mod gallery;
mod previews;
mod settings;
mod text;

use bevy_egui::egui::{Context, Panel, TextEdit, Ui};
use clap::ValueEnum;
use previews::Previews;
#[cfg(test)]
pub use settings::name_of;
pub use text::paste;

use super::files::{self, Intent};
use super::widgets::{Button, icons, rows, segments, theme};
use super::{Workbench, chrome};
use crate::document::{Document, Edit};
use crate::recipe::PRESETS;
use crate::viewer::Globe;
use crate::{Recipe, Size};

const MOST_HISTORY: usize = 24;

pub struct RecipePage {
    pub draft: Recipe,
    /// The last recipe of each seed that was tried, the oldest first.
    history: Vec<Recipe>,
    previews: Previews,
    /// The seeds on offer, while the gallery is open.
    gallery: Vec<Recipe>,
    /// The recipe as text, while that is being edited.
    text: Option<String>,
    is_text_new: bool,
}

impl RecipePage {
    pub fn new(draft: Recipe) -> Self {
        Self {
            history: vec![draft.clone()],
            draft,
            previews: Previews::default(),
            gallery: Vec::new(),
            text: None,
            is_text_new: false,
        }
    }

    /// Makes a recipe the draft, and enters it in the history.
    pub fn set(&mut self, recipe: Recipe) {
        match self.history.iter_mut().find(|known| known.seed == recipe.seed) {
            Some(known) => *known = recipe.clone(),
            None => self.history.push(recipe.clone()),
        }
        self.history.drain(..self.history.len().saturating_sub(MOST_HISTORY));
        self.draft = recipe;
    }

    /// Enters any change to the draft in the document's history.
    pub fn record(&self, document: &mut Document) {
        if self.draft != *document.settings() {
            document.amend(Edit::Settings(Box::new(self.draft.clone())));
        }
    }

    /// Has a recipe's preview taken again, now that its real world is on screen.
    pub fn redraw(&mut self, recipe: &Recipe) {
        self.previews.retire(recipe);
    }

    fn try_seed(&mut self, seed: String) {
        // The seed that is left keeps whatever was done to it.
        self.set(self.draft.clone());
        self.set(Recipe { seed, ..self.draft.clone() });
    }
}

/// A word that can be said and remembered.
fn random_seed() -> String {
    use std::hash::{BuildHasher, RandomState};
    const LETTERS: [&[u8]; 2] = [b"bdfghklmnprstvz", b"aeiou"];
    let random = RandomState::new();
    let letter = |place: usize| {
        let letters = LETTERS[place % 2];
        char::from(letters[random.hash_one(place) as usize % letters.len()])
    };
    (0..7).map(letter).collect()
}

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
        let sizes = rows::described(Size::value_variants()).into_iter();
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
            (bench.recipe_page.text, bench.recipe_page.is_text_new) =
                (Some(bench.recipe_page.draft.to_string()), true);
        }
        let (draft, made) = (&bench.recipe_page.draft, &bench.document.plan().recipe);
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
    let help = crate::recipe::Setting::named("seed").map_or("", |setting| setting.help);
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
    let chosen = PRESETS.iter().find(|preset| preset.recipe(draft) == *draft).map(|p| p.name);
    rows::row(ui, "Preset", "A starting point for the settings below", |ui, _| {
        rows::dropdown(ui, "Preset", chosen.unwrap_or("Custom"), |ui| {
            for preset in PRESETS {
                let button = Button::row(preset.name, "").hint(preset.help);
                if button.selected(chosen == Some(preset.name)).clicked(ui) {
                    *draft = preset.recipe(draft);
                }
            }
        });
    });
}
