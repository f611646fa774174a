//! The file dialog.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{Align2, Context, Key, Vec2, vec2};
use egui_file_dialog::{DialogState, FileDialog};
use terrella_maps::formats::save::EXTENSION;

use super::Preferences;
use crate::viewer::ui::widgets::words;

#[derive(Clone, Copy)]
pub enum Purpose {
    Open,
    Heightmap,
    Places,
    Font,
    SaveWorld,
    SaveRecipe,
    Export,
    Screenshot,
    Photo,
}

#[derive(Default)]
pub struct Picker(Option<(Purpose, FileDialog)>);

impl Picker {
    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    pub fn read(&mut self, purpose: Purpose, preferences: &Preferences) {
        let (kinds, extensions) = match purpose {
            Purpose::Heightmap => ("Pictures", PICTURES.to_vec()),
            Purpose::Places => ("GeoJSON and CSV", PLACES.to_vec()),
            Purpose::Font => ("Fonts", vec!["ttf", "otf", "ttc"]),
            _ => (
                "Worlds, recipes and maps",
                [&[EXTENSION, "map"][..], &RECIPES, &PICTURES].concat(),
            ),
        };
        let dialog = dialog(purpose, preferences).add_file_filter_extensions(kinds, extensions);
        let mut dialog = dialog.default_file_filter(kinds);
        dialog.pick_file();
        self.0 = Some((purpose, dialog));
    }

    /// The file will have the extension of the name that is offered.
    pub fn write(&mut self, purpose: Purpose, name: &str, preferences: &Preferences) {
        let extension = Path::new(name).extension().unwrap_or_default().to_string_lossy();
        let kind = extension.to_uppercase();
        let dialog = dialog(purpose, preferences).add_save_extension(&kind, &extension);
        let mut dialog = dialog.default_save_extension(&kind).default_file_name(name);
        dialog.save_file();
        self.0 = Some((purpose, dialog));
    }

    /// Gives the file once it is chosen.
    pub fn show(&mut self, ctx: &Context) -> Option<(Purpose, PathBuf)> {
        let (_, dialog) = self.0.as_mut()?;
        let room = (ctx.content_rect().size() - vec2(40.0, 70.0)).max(Vec2::splat(100.0));
        let config = dialog.config_mut();
        config.max_size = Some(room);
        config.min_size = config.min_size.min(room);
        dialog.update(ctx);
        // The dialog itself takes Escape only to leave a text box.
        if ctx.input(|input| input.key_pressed(Key::Escape)) {
            self.0 = None;
        }
        let (purpose, mut dialog) = self.0.take_if(|(_, d)| *d.state() != DialogState::Open)?;
        let mut path = dialog.take_picked()?;
        let config = dialog.config_mut();
        let lacks = |wanted: &&String| {
            !path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted))
        };
        let wanted = config.save_extensions.first().map(|kind| &kind.file_extension);
        if let Some(extension) = wanted.filter(lacks) {
            path.add_extension(extension);
            if path.exists() {
                // The dialog has not asked about replacing this one, so it comes back with its name.
                config.default_file_name = words::file_name(&path);
                dialog.save_file();
                self.0 = Some((purpose, dialog));
                return None;
            }
        }
        Some((purpose, path))
    }
}

fn dialog(purpose: Purpose, preferences: &Preferences) -> FileDialog {
    let title = match purpose {
        Purpose::Open => "Open",
        Purpose::Heightmap => "Choose a map or a heightmap",
        Purpose::Places => "Add places",
        Purpose::Font => "Choose a font",
        Purpose::SaveWorld => "Save the world",
        Purpose::SaveRecipe => "Save the recipe",
        Purpose::Export => "Export to",
        Purpose::Screenshot => "Save a screenshot",
        Purpose::Photo => "Save the photo",
    };
    let mut dialog = (FileDialog::new().id("files").title(title).show_pinned_folders(false))
        .anchor(Align2::CENTER_CENTER, Vec2::ZERO)
        .default_size(vec2(720.0, 420.0));
    let labels = dialog.labels_mut();
    labels.open_button = "Choose".to_owned();
    labels.save_button = "Save file".to_owned();
    labels.cancel_button = "Cancel".to_owned();
    match preferences.folder.clone().filter(|folder| folder.is_dir()) {
        Some(folder) => dialog.initial_directory(folder),
        None => dialog,
    }
}

pub(crate) const PICTURES: [&str; 13] =
    ["png", "jpg", "jpeg", "tif", "tiff", "webp", "bmp", "gif", "exr", "raw", "r16", "r32", "npy"];
pub(crate) const RECIPES: [&str; 2] = ["toml", "txt"];
pub(crate) const PLACES: [&str; 4] = ["geojson", "json", "csv", "tsv"];
