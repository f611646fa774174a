//! The file dialog: the system's own where it has one, and else egui's.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{Align2, Context, Key, Vec2, vec2};
use egui_file_dialog::{DialogState, FileDialog, Filter};
use terrella_maps::formats::save::EXTENSION;

use super::Preferences;
use super::system_dialog::{FileRequest, SystemDialog};
use crate::viewer::ui::widgets::{Task, words};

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

impl Purpose {
    fn title(self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::Heightmap => "Choose a map or a heightmap",
            Self::Places => "Add places",
            Self::Font => "Choose a font",
            Self::SaveWorld => "Save the world",
            Self::SaveRecipe => "Save the recipe",
            Self::Export => "Export to",
            Self::Screenshot => "Save a screenshot",
            Self::Photo => "Save the photo",
        }
    }
}

enum Dialog {
    System(Task<Option<PathBuf>>),
    BuiltIn(Box<FileDialog>),
}

#[derive(Default)]
pub struct Picker {
    pub system: Option<SystemDialog>,
    open: Option<(Purpose, FileRequest, Dialog)>,
}

impl Picker {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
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
        let extensions = extensions.into_iter().map(String::from).collect();
        self.ask(
            purpose,
            FileRequest {
                title: purpose.title(),
                kinds: kinds.into(),
                extensions,
                folder: first_folder(preferences),
                name: None,
            },
        );
    }

    /// The file will have the extension of the name that is offered.
    pub fn write(&mut self, purpose: Purpose, name: &str, preferences: &Preferences) {
        let extension = Path::new(name).extension().unwrap_or_default().to_string_lossy();
        self.ask(
            purpose,
            FileRequest {
                title: purpose.title(),
                kinds: extension.to_uppercase(),
                extensions: vec![extension.into()],
                folder: first_folder(preferences),
                name: Some(name.into()),
            },
        );
    }

    fn ask(&mut self, purpose: Purpose, request: FileRequest) {
        // The system's dialog cannot be closed from here.
        if !matches!(self.open, Some((.., Dialog::System(_)))) {
            let system = self.system.as_ref().map(|system| Dialog::System(system.ask(&request)));
            let dialog = system.unwrap_or_else(|| Dialog::BuiltIn(built_in(&request).into()));
            self.open = Some((purpose, request, dialog));
        }
    }

    /// Gives the file once it is chosen.
    pub fn show(&mut self, ctx: &Context) -> Option<(Purpose, PathBuf)> {
        let answer = match &mut self.open.as_mut()?.2 {
            Dialog::System(task) => task.latest()?.ok().flatten(),
            Dialog::BuiltIn(dialog) => show_built_in(ctx, dialog)?,
        };
        let (purpose, request, _) = self.open.take()?;
        let mut path = answer?;
        let wanted = &request.extensions[0];
        if request.name.is_some()
            && !path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted))
        {
            path.add_extension(wanted);
            if path.exists() {
                // The dialog has not asked about replacing this one, so it comes back with its name.
                let folder = path.parent().map(Path::to_owned);
                self.ask(
                    purpose,
                    FileRequest { name: Some(words::file_name(&path)), folder, ..request },
                );
                return None;
            }
        }
        Some((purpose, path))
    }
}

fn first_folder(preferences: &Preferences) -> Option<PathBuf> {
    [preferences.folder.clone(), dirs::document_dir(), dirs::home_dir()]
        .into_iter()
        .flatten()
        .find(|folder| folder.is_dir())
}

/// Once it has closed, gives its file, if one was chosen.
fn show_built_in(ctx: &Context, dialog: &mut FileDialog) -> Option<Option<PathBuf>> {
    let room = (ctx.content_rect().size() - vec2(40.0, 70.0)).max(Vec2::splat(100.0));
    let config = dialog.config_mut();
    config.max_size = Some(room);
    config.min_size = config.min_size.min(room);
    dialog.update(ctx);
    // The dialog itself takes Escape only to leave a text box.
    if ctx.input(|input| input.key_pressed(Key::Escape)) {
        return Some(None);
    }
    (*dialog.state() != DialogState::Open).then(|| dialog.take_picked())
}

fn built_in(request: &FileRequest) -> FileDialog {
    let FileRequest { title, kinds, extensions, folder, name } = request;
    let mut dialog = (FileDialog::new().id("files").title(title).show_pinned_folders(false))
        .anchor(Align2::CENTER_CENTER, Vec2::ZERO)
        .default_size(vec2(720.0, 420.0));
    let labels = dialog.labels_mut();
    labels.open_button = "Choose".to_owned();
    labels.save_button = "Save file".to_owned();
    labels.cancel_button = "Cancel".to_owned();
    if let Some(folder) = folder {
        dialog = dialog.initial_directory(folder.clone());
    }
    if let Some(name) = name {
        dialog = dialog
            .add_save_extension(kinds, &extensions[0])
            .default_save_extension(kinds)
            .default_file_name(name);
        dialog.save_file();
    } else {
        let extensions = extensions.clone();
        let filter = Filter::new(move |path: &Path| {
            path.extension()
                .is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
        });
        dialog = dialog.add_file_filter(kinds, filter).default_file_filter(kinds);
        dialog.pick_file();
    }
    dialog
}

pub(crate) const PICTURES: [&str; 13] =
    ["png", "jpg", "jpeg", "tif", "tiff", "webp", "bmp", "gif", "exr", "raw", "r16", "r32", "npy"];
pub(crate) const RECIPES: [&str; 2] = ["toml", "txt"];
pub(crate) const PLACES: [&str; 4] = ["geojson", "json", "csv", "tsv"];
