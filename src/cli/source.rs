//! SOURCE: a saved world, or a recipe from a file and flags; and flags that change it.

use std::path::{Path, PathBuf};
use terrella_places::own::PlacesFile;
use terrella_planet::files::azgaar::is_azgaar;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgMatches, Args, FromArgMatches, ValueHint};
use terrella_maps::formats::{SourceChanges, WorldSource};
use terrella_places::{Annotations, Marker, WorldState};
use terrella_planet::base::parse;
use terrella_planet::files::StrokesFile;
use terrella_planet::files::inputs::InputFiles;
use terrella_planet::recipe::{Preset, SETTINGS, Setting, SettingKind};
use terrella_planet::{Error, Recipe, Result, Size, updated};

use super::choice::choice;
use super::terminal;

/// Like [`WorldSource::world`], showing the progress and the world's notes on the terminal.
pub(super) fn world_on_terminal(source: &WorldSource) -> Result<(WorldState, Annotations)> {
    marked_world_on_terminal(source, &[])
}

pub(super) fn marked_world_on_terminal(
    source: &WorldSource,
    markers: &[Marker],
) -> Result<(WorldState, Annotations)> {
    let (world, annotations) = terminal::with_progress(|progress| source.world(markers, progress))?;
    world.notes().iter().for_each(|note| terminal::say(&format!("note: {note}")));
    Ok((world, annotations))
}

#[derive(Args)]
#[command(next_help_heading = "Source")]
pub(super) struct SourceArgs {
    /// A saved world, or a .map from Azgaar's generator; with none, a world is made from the recipe
    #[arg(value_name = "WORLD")]
    world: Option<PathBuf>,
    /// A recipe file; flags override its settings
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,
    /// A ready-made kind of world; flags override its settings
    #[arg(long, value_name = "NAME", value_parser = preset_names(), ignore_case = true)]
    #[arg(conflicts_with_all = ["recipe", "world"])]
    preset: Option<String>,
    /// Sets --cells and --radius-km together [default: large]
    #[arg(long, value_parser = choice::<Size>(), ignore_case = true)]
    size: Option<Size>,
    /// Worker threads; never changes a result [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Save a PNG of the heightmap beside the land that was understood in it
    #[arg(long, value_name = "FILE")]
    save_reading: Option<PathBuf>,
    /// Apply the strokes of a GeoJSON file, in order; repeat for more files
    #[arg(long, value_name = "FILE", help_heading = "Sculpting")]
    strokes: Vec<PathBuf>,
    /// The tool for the features of those files that name none, as in a layer from a GIS
    #[arg(long, value_parser = choice::<terrella_planet::Brush>(), ignore_case = true, requires = "strokes", help_heading = "Sculpting")]
    tool: Option<terrella_planet::Brush>,
    /// Take back the last N strokes of a saved world, before any are added
    #[arg(long, value_name = "N", help_heading = "Sculpting")]
    undo: Option<usize>,
    /// Put the sea this many metres above where the land was made; negative drains it
    #[arg(long, value_name = "M", value_parser = parse::number, help_heading = "Sculpting")]
    sea_level_m: Option<f64>,
    /// Add or change the places in a GeoJSON or CSV file; repeat for more files
    #[arg(long, value_name = "FILE", help_heading = "Places")]
    places: Vec<PathBuf>,
    /// Take away the generated towns and realms, but for those that you have changed
    #[arg(long, help_heading = "Places")]
    clear_people: bool,
    #[command(flatten)]
    settings: SettingFlags,
}

impl SourceArgs {
    /// For a command whose last word may stand where the world's would.
    pub fn take_world_path_unless_file(&mut self) -> Option<PathBuf> {
        self.world.take_if(|path| !path.is_file())
    }

    /// Checks the recipe, and starts the worker threads.
    pub fn resolve(self) -> Result<WorldSource> {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into());
        (threads.build_global())
            .map_err(|e| Error::TooLarge(format!("cannot start the worker threads: {e}")))?;

        let azgaar = self.world.clone().filter(|path| is_azgaar(path));
        let places = |recipe: Option<&Recipe>| {
            azgaar
                .iter()
                .chain(&self.places)
                .map(|path| PlacesFile::read(path, recipe))
                .collect::<Result<Vec<_>>>()
        };
        let changes = SourceChanges {
            places: Vec::new(),
            clears_people: self.clear_people,
            settings: Vec::new(),
            undo: self.undo.unwrap_or(0),
            strokes: self
                .strokes
                .iter()
                .map(|path| StrokesFile::read(path, self.tool))
                .collect::<Result<_>>()?,
            sea_level_m: self.sea_level_m,
        };
        let preset = self.preset.as_deref().map(Preset::named).transpose()?;
        let mut recipe = match (self.world, self.recipe) {
            (None, None) => preset.map_or_else(Recipe::default, |p| p.recipe(&Recipe::default())),
            (None, Some(file)) => Recipe::read(file)?,
            (Some(map), file) if azgaar.is_some() => {
                let recipe = file.map_or_else(|| Ok(Recipe::default()), Recipe::read)?;
                updated!(Recipe { heightmap: Some(map), ..recipe })
            }
            (Some(file), None) if is_toml(&file) => Recipe::read(file)?,
            (Some(saved), file) => {
                let settings = self.settings.0;
                let mut remaking = (settings.iter().map(|&(key, _)| key))
                    .filter(|key| Setting::named(key).is_ok_and(Setting::remakes_land))
                    .chain(self.size.map(|_| "size"))
                    .chain(file.map(|_| "recipe"))
                    .chain(self.save_reading.map(|_| "save_reading"));
                return match remaking.next() {
                    None => WorldSource::Saved(saved).changed(SourceChanges {
                        settings,
                        places: places(None)?,
                        ..changes
                    }),
                    Some(key) => Err(already_made(&saved, key)),
                };
            }
        };
        if let Some(size) = self.size {
            recipe.set_size(size);
        }
        self.settings.0.iter().try_for_each(|(key, text)| recipe.set(key, text))?;
        let is_sized =
            self.size.is_some() || self.settings.0.iter().any(|&(key, _)| key == "radius_km");
        if !is_sized && recipe.radius_km == Recipe::default().radius_km {
            let stated = recipe
                .heightmap
                .as_deref()
                .and_then(terrella_planet::terrain::import::stated_radius_km);
            recipe.radius_km = stated.unwrap_or(recipe.radius_km);
        }
        if let Some(path) = self.save_reading {
            terminal::with_progress(|progress| recipe.save_reading(path, progress))?;
        }
        let places = places(Some(&recipe))?;
        WorldSource::Recipe(Box::new(recipe)).changed(SourceChanges { places, ..changes })
    }

    /// Like [`Self::resolve`], with every file that the world is made from but its save.
    pub fn resolve_with_inputs(self) -> Result<(WorldSource, InputFiles)> {
        let recipes = self.recipe.iter().chain(self.world.iter().filter(|path| is_toml(path)));
        let inputs = InputFiles::new(recipes.chain(&self.strokes).chain(&self.places).cloned());
        let source = self.resolve()?;
        let inputs = source.recipe().into_iter().fold(inputs, InputFiles::with_picture_of);
        Ok((source, inputs))
    }

    pub fn world_path(&self) -> Option<&Path> {
        self.world.as_deref()
    }
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn already_made(saved: &Path, key: &str) -> Error {
    let hint = if key == "land" { "--sea-level-m floods or drains it, and " } else { "" };
    Error::Invalid(format!(
        "{} is already made, and --{} would remake its land; {hint}`terrella info` prints its \
         recipe, to make a variation from",
        saved.display(),
        key.replace('_', "-")
    ))
}

fn preset_names() -> PossibleValuesParser {
    let choice =
        |preset: &Preset| PossibleValue::new(&*parse::word(preset.name).leak()).help(preset.help);
    Preset::ALL.iter().map(choice).into()
}

/// A flag for each setting of the recipe: the keys that were given, and their values as typed.
struct SettingFlags(Vec<(&'static str, String)>);

impl Args for SettingFlags {
    fn augment_args(command: clap::Command) -> clap::Command {
        let defaults = Recipe::default();
        command.args(SETTINGS.iter().map(|setting| flag(setting, &defaults)))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let given = |s: &Setting| {
            Some((s.key, matches.get_many::<String>(s.key)?.cloned().collect::<Vec<_>>().join(";")))
        };
        Ok(Self(SETTINGS.iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(
        &mut self,
        matches: &ArgMatches,
    ) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

fn flag(setting: &Setting, defaults: &Recipe) -> Arg {
    let range = setting.range.map(|(low, high)| format!(" [{low} to {high}]")).unwrap_or_default();
    let default = match defaults.value(setting) {
        None | Some(toml::Value::Boolean(false)) => String::new(),
        Some(toml::Value::String(text)) => format!(" [default: {text}]"),
        Some(toml::Value::Float(number)) => format!(" [default: {number}]"),
        Some(value) => format!(" [default: {value}]"),
    };
    let flag = Arg::new(setting.key)
        .long(&*setting.key.replace('_', "-").leak())
        .help(format!("{}{range}{default}", setting.help))
        .help_heading(&*format!("Recipe: {}", setting.group.to_lowercase()).leak());
    match setting.kind {
        SettingKind::Text => flag.value_name("TEXT"),
        SettingKind::File => flag.value_name("FILE").value_hint(ValueHint::AnyPath),
        SettingKind::Integer => flag.value_name("N"),
        SettingKind::Number => flag.value_name("X"),
        SettingKind::Range => flag.value_name("LO,HI"),
        SettingKind::Place => flag.value_name("LAT,LON"),
        SettingKind::Places => flag.value_name("LAT,LON").action(clap::ArgAction::Append),
        SettingKind::Bounds => flag.value_name("W,S,E,N"),
        SettingKind::Switch => flag
            .value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true"),
        SettingKind::Choice(choices) => {
            flag.value_name("KIND").value_parser(super::choice::words(choices())).ignore_case(true)
        }
    }
}
