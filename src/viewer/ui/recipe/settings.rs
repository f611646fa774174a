//! A control for every setting of the recipe, built from its table.

use std::path::Path;

use bevy_egui::egui::{TextEdit, Ui};
use terrella_planet::base::choice::ChoiceWord;
use terrella_planet::base::units::{Quantity, Unit};
use terrella_planet::recipe::{SETTINGS, Setting, SettingKind};
use terrella_planet::{Recipe, TerrainMethod, Units};
use toml::Value;

use crate::viewer::ui::Workbench;
use crate::viewer::ui::files::Purpose;
use crate::viewer::ui::widgets::{Button, Number, icons, rows, words};

/// What most users change stands first, outside its group.
const FOREMOST: [&str; 5] = ["radius_km", "land", "axial_tilt", "warmth", "wetness"];
/// The gallery has the first, and the import dialog the rest.
const ELSEWHERE: [&str; 4] = ["seed", "sea_grey", "heightmap_projection", "heightmap_width_km"];
/// Each of these groups means something for one method only.
const METHODS: [(&str, TerrainMethod); 4] = [
    ("Plates", TerrainMethod::Tectonic),
    ("Midpoint", TerrainMethod::Midpoint),
    ("Faults", TerrainMethod::Faults),
    ("Hills", TerrainMethod::Hills),
];
/// Offered when the heights are first switched on: about the Earth's.
const HEIGHT_RANGE_M: [f64; 2] = [-11_000.0, 9000.0];

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    let is_foremost = |setting: &&Setting| FOREMOST.contains(&setting.key);
    SETTINGS.iter().filter(is_foremost).for_each(|setting| control(ui, bench, setting));
    ui.add_space(4.0);
    for group in SETTINGS.chunk_by(|a, b| a.group == b.group) {
        let name = group[0].group;
        let draft = &bench.recipe_page.draft;
        if METHODS.iter().any(|&(of, method)| of == name && method != draft.terrain) {
            continue;
        }
        let has_file =
            |s: &Setting| matches!(s.kind, SettingKind::File) && draft.value(s).is_some();
        let starts_open = group.iter().any(has_file);
        rows::section(ui, name, starts_open, |ui| {
            let rest = group
                .iter()
                .filter(|setting| !is_foremost(setting) && !ELSEWHERE.contains(&setting.key));
            rest.for_each(|setting| control(ui, bench, setting));
            ui.add_space(2.0);
        });
    }
}

/// The key in words, less its unit and any prefix that the group's heading has already said.
pub fn name_of(setting: &Setting) -> String {
    let key = match setting.key {
        "cells" => "resolution",
        "day_hours" => "day_length",
        "year_days" => "year_length",
        "mountain_height" => "mountains",
        "glaciated_below" => "glaciated_at",
        "heightmap" => "picture",
        key => key.trim_end_matches("_km").trim_end_matches("_m"),
    };
    let is_of_group = |first: &str| setting.group.to_lowercase().starts_with(first);
    let key =
        key.split_once('_').filter(|(first, _)| is_of_group(first)).map_or(key, |(_, rest)| rest);
    words::capitalised(&key.replace('_', " "))
}

fn unit_of(setting: &Setting, units: Units) -> Unit {
    match setting.key {
        key if key.ends_with("_km") => units.of(Quantity::DistanceKm),
        key if key.ends_with("_m") => units.of(Quantity::HeightM),
        key if key.ends_with("_hours") => Unit::plain("h"),
        key if key.ends_with("_days") => Unit::plain("days"),
        _ if setting.help.starts_with("Share") => Unit::PERCENT,
        _ if setting.help.starts_with("Factor") => Unit::plain("×"),
        _ if setting.help.contains("°C") => Unit::plain("°C"),
        _ if setting.help.contains("degrees") => Unit::plain("°"),
        _ => Unit::plain(""),
    }
}

fn control(ui: &mut Ui, bench: &mut Workbench, setting: &'static Setting) {
    let name = &name_of(setting);
    let help = setting.help;
    let units = bench.preferences.units;
    let value = bench.recipe_page.draft.value(setting);
    let word = value.as_ref().and_then(Value::as_str).unwrap_or_default().to_owned();
    let changed: Option<Option<Value>> = match setting.kind {
        SettingKind::Integer if setting.key == "cells" => {
            cells(ui, name, setting, &bench.recipe_page.draft)
        }
        SettingKind::Integer | SettingKind::Number => number(ui, name, setting, value, units),
        SettingKind::Range => range(ui, name, help, value, units),
        SettingKind::Place | SettingKind::Places | SettingKind::Bounds => None,
        SettingKind::Switch => {
            let mut is_on = value.and_then(|value| value.as_bool()).unwrap_or_default();
            rows::switch(ui, name, help, &mut is_on).then_some(Some(is_on.into()))
        }
        SettingKind::Text => {
            let mut text = word;
            let edit =
                |ui: &mut Ui, _| ui.add(rows::field(TextEdit::singleline(&mut text))).changed();
            rows::row(ui, name, help, edit).then(|| Some(text.into()))
        }
        SettingKind::Choice(choices) => {
            let option = |ChoiceWord { word, help }| {
                (word.to_owned(), words::capitalised(word), help.to_owned())
            };
            let options: Vec<_> = choices().into_iter().map(option).collect();
            let mut word = word;
            rows::choice(ui, name, help, &mut word, &options).then(|| Some(word.into()))
        }
        SettingKind::File => rows::row(ui, name, help, |ui, _| {
            let file = if word.is_empty() {
                "Choose…".to_owned()
            } else {
                words::file_name(Path::new(&word))
            };
            let width = ui.available_width() - if word.is_empty() { 0.0 } else { 32.0 };
            if Button::new(&file).icon(icons::FOLDER_OPEN).hint(&word).width(width).clicked(ui) {
                bench.files.picker.read(Purpose::Heightmap, &bench.preferences);
            }
            (!word.is_empty() && Button::symbol(icons::X, "Use no picture").clicked(ui))
                .then_some(None)
        }),
    };
    if let Some(Err(error)) = changed.map(|value| bench.recipe_page.draft.set_value(setting, value))
    {
        bench.notices.fail("The setting was not changed", error);
    }
}

fn cells(ui: &mut Ui, name: &str, setting: &Setting, draft: &Recipe) -> Option<Option<Value>> {
    let (low, high) = setting.range?;
    let powers = ((low as u32).ilog2()..=(high as u32).ilog2()).map(|power| 1u32 << power);
    let options: Vec<_> =
        powers.map(|cells| (cells, format!("{cells} cells"), String::new())).collect();
    let mut cells = draft.cells;
    rows::choice(ui, name, setting.help, &mut cells, &options).then(|| Some(cells.into()))
}

fn number(
    ui: &mut Ui,
    name: &str,
    setting: &Setting,
    value: Option<Value>,
    units: Units,
) -> Option<Option<Value>> {
    let (low, high) = setting.range?;
    let unit = unit_of(setting, units);
    let span = unit.shown(high) - unit.shown(low);
    let is_whole = matches!(setting.kind, SettingKind::Integer);
    let decimals = match span {
        _ if is_whole => 0,
        ..10.0 => 2,
        ..1000.0 => 1,
        _ => 0,
    };
    let value = value?;
    let mut held = value.as_float().or(value.as_integer().map(|whole| whole as f64))?;
    let slider = Number::new(low..=high, unit, decimals).logarithmic(span > 500.0);
    let is_changed = slider.slider(ui, name, setting.help, &mut held);
    is_changed.then(|| Some(if is_whole { (held.round() as i64).into() } else { held.into() }))
}

fn range(
    ui: &mut Ui,
    name: &str,
    help: &str,
    value: Option<Value>,
    units: Units,
) -> Option<Option<Value>> {
    let before: Option<[f64; 2]> = value.and_then(|value| value.try_into().ok());
    let mut is_given = before.is_some();
    rows::switch(ui, name, help, &mut is_given);
    let mut after = is_given.then(|| before.unwrap_or(HEIGHT_RANGE_M));
    if let Some([low, high]) = &mut after {
        let unit = units.of(Quantity::HeightM);
        let limit = terrella_planet::recipe::HEIGHT_LIMIT_M;
        Number::new(-limit..=*high - 1.0, unit, 0).row(ui, "Black is", "", low);
        Number::new(*low + 1.0..=limit, unit, 0).row(ui, "White is", "", high);
    }
    (after != before).then(|| after.map(|ends| ends.to_vec().into()))
}
