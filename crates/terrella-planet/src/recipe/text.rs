//! Recipes as text. They are written as TOML, and read as TOML or as the looser `key = value` lines
//! that people type.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use toml::de::{DeTable, DeValue};

use super::{Recipe, SETTINGS, Setting, SettingKind};
use crate::base::parse;
use crate::{Error, Result};

const FILE_LIMIT_BYTES: u64 = 1 << 20;

/// One setting as it was written.
struct RecipeLine {
    line: usize,
    key: String,
    text: String,
}

impl Recipe {
    /// Reads a recipe file. A heightmap's path is taken from the file's own folder.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(FILE_LIMIT_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::io(path, error))?;
        let text = parse::decode(&bytes).filter(|_| bytes.len() as u64 <= FILE_LIMIT_BYTES);
        let not_text = "this is not a recipe, which is a text file (UTF-8, or UTF-16 with a byte-order mark) under 1 MB";
        let mut recipe: Self = (text.ok_or_else(|| Error::bad_file(path, not_text))?.parse())
            .map_err(|error| Error::Invalid(format!("{}: {error}", path.display())))?;
        if let (Some(image), Some(folder)) = (&mut recipe.heightmap, path.parent())
            && folder.join(&*image).exists()
        {
            *image = folder.join(&*image);
        }
        Ok(recipe)
    }
}

/// Settings that the text leaves out keep their defaults.
impl FromStr for Recipe {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        if text.trim().is_empty() {
            return Err(Error::Invalid("the recipe is empty".to_owned()));
        }
        let mut entries = Vec::new();
        match DeTable::parse(&text) {
            Ok(table) => flatten(table.get_ref(), &text, &mut entries),
            Err(_) => entries = loose_entries(&text)?,
        }
        // `cells` and `radius_km` override `size` wherever they stand.
        entries.sort_by_key(|entry| (parse::word(&entry.key) != "size", entry.line));

        let mut recipe = Self::default();
        let mut seen = Vec::new();
        for RecipeLine { line, key, text } in entries {
            let at_line = |problem: String| Error::Invalid(format!("line {line}: {problem}"));
            if is_path(&key) && text.contains(char::is_control) {
                return Err(at_line("a path cannot hold a control character".to_owned()));
            }
            recipe.set(&key, &text).map_err(|error| at_line(error.to_string()))?;
            let key = parse::word(&key);
            if seen.contains(&key) {
                return Err(at_line(format!("{} is set twice", key.replace('-', "_"))));
            }
            seen.push(key);
        }
        Ok(recipe)
    }
}

/// Tables only group settings, so their names are ignored.
fn flatten(table: &DeTable, source: &str, entries: &mut Vec<RecipeLine>) {
    for (key, value) in table {
        let text = match value.get_ref() {
            DeValue::Table(inner) => {
                flatten(inner, source, entries);
                continue;
            }
            DeValue::String(text) => as_meant(key.get_ref(), &source[value.span()], text),
            DeValue::Array(items) => {
                let items: Vec<&str> = items.iter().map(|item| &source[item.span()]).collect();
                format!("[{}]", items.join(", "))
            }
            _ => source[value.span()].to_owned(),
        };
        let line = source[..key.span().start].matches('\n').count() + 1;
        entries.push(RecipeLine { line, key: key.get_ref().to_string(), text });
    }
}

/// Lines that are not quite TOML: words without quotes, `True`, curly quotes, a Windows path.
fn loose_entries(text: &str) -> Result<Vec<RecipeLine>> {
    let mut entries = Vec::new();
    for (line, content) in (1..).zip(text.lines().map(str::trim)) {
        let bare = without_comment(content);
        let is_heading = bare.starts_with('[') && bare.ends_with(']');
        if bare.is_empty() || is_heading || bare.starts_with("```") {
            continue;
        }
        let wrong = |problem: &str| Error::Invalid(format!("line {line}: {problem}"));
        let (key, value) = (content.split_once(['=', ':']))
            .ok_or_else(|| wrong("expected a setting and its value, such as land = 0.4"))?;
        let key = key.trim().trim_matches('"');
        let text = unquoted(key, value.trim()).ok_or_else(|| wrong("the quotes do not pair up"))?;
        entries.push(RecipeLine { line, key: key.to_owned(), text });
    }
    Ok(entries)
}

fn without_comment(text: &str) -> &str {
    let starts_comment = |&(at, _): &(usize, &str)| at == 0 || text[..at].ends_with([' ', '\t']);
    text.match_indices('#').find(starts_comment).map_or(text, |(at, _)| &text[..at]).trim()
}

fn is_path(key: &str) -> bool {
    Setting::named(key).is_ok_and(|setting| matches!(setting.kind, SettingKind::File))
}

/// A Windows path in double quotes is valid TOML whenever its folders begin like escapes: `D:\new`.
/// No path holds a control character, and none has an escape after its drive.
fn as_meant(key: &str, quoted: &str, unescaped: &str) -> String {
    let typed = quoted.trim_matches('"');
    let has_drive = |path: &str| path.get(1..3) == Some(":\\");
    let is_garbled =
        unescaped.contains(char::is_control) || (has_drive(typed) && !has_drive(unescaped));
    (if is_path(key) && is_garbled { typed } else { unescaped }).to_owned()
}

fn unquoted(key: &str, value: &str) -> Option<String> {
    const QUOTES: [char; 7] = ['"', '\'', '“', '”', '„', '‘', '’'];
    let Some(inside) = value.strip_prefix(QUOTES) else {
        return Some(without_comment(value).to_owned());
    };
    let line = format!("value = {value}");
    if let Ok(table) = DeTable::parse(&line) {
        let value = table.get_ref().values().next()?;
        return Some(as_meant(key, &line[value.span()], value.get_ref().as_str()?));
    }
    let closes =
        |&(at, quote): &(usize, &str)| without_comment(&inside[at + quote.len()..]).is_empty();
    inside.match_indices(QUOTES).find(closes).map(|(at, _)| inside[..at].to_owned())
}

/// Writes every setting, as TOML that reads back to the same recipe.
impl fmt::Display for Recipe {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, group) in SETTINGS.chunk_by(|a, b| a.group == b.group).enumerate() {
            writeln!(out, "{}# {}", if index == 0 { "" } else { "\n" }, group[0].group)?;
            for setting in group {
                if let Some(value) = self.value(setting) {
                    writeln!(out, "{} = {}", setting.key, setting.written(value))?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::TerrainMethod;

    fn clean() -> Recipe {
        let seed = "Old Earth".to_owned();
        let terrain = TerrainMethod::Hills;
        let cells = 64;
        let radius_km = 1593.0;
        let recipe = Recipe { seed, terrain, cells, radius_km, ..Recipe::default() };
        Recipe { axial_tilt: 30.0, retrograde: true, ..recipe }
    }

    #[test]
    fn a_recipe_reads_back_from_its_text() {
        for seed in ["7", "a \"b\" # c", "two\nlines", "世界", "C:\\new"] {
            let heightmap = Some("a b.png".into());
            let height_range = Some([-0.1, 9e3]);
            let recipe = Recipe { seed: seed.to_owned(), heightmap, height_range, ..clean() };
            assert_eq!(recipe.to_string().parse::<Recipe>().unwrap(), recipe);
        }
    }

    #[test]
    fn a_pictures_places_read_back_however_they_are_typed() {
        let typed =
            "sea_at = 10N 20W; 0.5,3\nheightmap_bounds = 170,-5,-170,5\nheightmap_centre = 1S 2E";
        let recipe: Recipe = typed.parse().unwrap();
        assert_eq!(recipe.to_string().parse::<Recipe>().unwrap(), recipe);
        for list in ["[[10, -20], [0.5, 3]]", "[\"10,-20\", \"0.5N 3E\"]"] {
            assert_eq!(format!("sea_at = {list}").parse::<Recipe>().unwrap().sea_at, recipe.sea_at);
        }
    }

    #[test]
    fn recipes_as_people_type_them_mean_the_same() {
        for text in [
            "cells = 64\nsize = 'small'\nseed = 'Old Earth'\nterrain = 'hills'\n\
             axial_tilt = 30\nretrograde = true",
            "\u{feff}[Planet]\r\nCELLS=64\r\nSize = Small\r\n seed = Old Earth # home\r\n\
             Terrain = HILLS\r\naxial-tilt = 30.\r\nretrograde = True\r\n",
            "```toml\rcells: 64\rradius km: 1_593\rseed: “Old Earth”\rterrain: hills\r\
             Axial Tilt: 30°\rretrograde: yes\r```",
        ] {
            assert_eq!(text.parse::<Recipe>().unwrap(), clean(), "{text}");
        }
    }

    #[test]
    fn a_windows_path_is_read_as_it_was_typed() {
        let paths =
            [r"D:\fantasy\terrain\new.png", r"D:\x42.png", r"maps\new.png", r"C:\Users\a.png"];
        for path in paths.into_iter().chain([r"\\nas\terrain\b.png"]) {
            let escaped = path.replace('\\', r"\\");
            for value in
                [format!("\"{path}\" # mine"), format!("\"{escaped}\""), format!("'{path}'")]
            {
                for other_line in ["seed = 'strict'", "seed = loose"] {
                    let recipe: Recipe =
                        format!("{other_line}\nheightmap = {value}").parse().unwrap();
                    assert_eq!(recipe.heightmap.unwrap().to_str(), Some(path), "{value}");
                }
            }
        }
    }

    #[test]
    fn seeds_that_read_the_same_make_the_same_world() {
        let of =
            |seed: &str| Recipe { seed: seed.to_owned(), ..Recipe::default() }.seed_for("land");
        for typed in ["Rene\u{301} 7", " Ren\u{e9}\u{a0}7 ", "Ren\u{e9} \u{ff17}"] {
            assert_eq!(of(typed), of("Ren\u{e9} 7"));
        }
        assert_ne!(of("Rene 7"), of("Ren\u{e9} 7"));
    }

    #[test]
    fn a_seed_is_kept_as_it_was_written() {
        for seed in ["42", "007", "1e3", "18446744073709551615", "2024-01-02"] {
            assert_eq!(format!("seed = {seed}").parse::<Recipe>().unwrap().seed, seed);
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, words) in [
            (
                "land = 0.3\nwetnes = 2",
                "line 2: there is no setting \"wetnes\"; did you mean wetness",
            ),
            ("land = 0.3\nLAND = 0.4", "line 2: land is set twice"),
            ("\n\nwarmth = nan", "line 3: warmth"),
            ("radius_km = 6,371", "comma"),
            ("seed = \"open", "quotes"),
            (" \n", "empty"),
            ("hello", "line 1: expected a setting"),
        ] {
            let error = text.parse::<Recipe>().unwrap_err().to_string();
            assert!(error.contains(words), "{error}");
        }
    }
}
