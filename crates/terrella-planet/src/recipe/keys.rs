//! Reading, changing and checking any setting by its key.

use toml::{Table, Value};

use super::{Recipe, SETTINGS, Setting, SettingKind};
use crate::base::parse;
use crate::{Bounds, Error, LatLon, Result};

/// The greatest height or depth that a range of heights may name.
pub const HEIGHT_LIMIT_M: f64 = 100_000.0;
/// In each list of places.
pub const MOST_PLACES: usize = 2000;

impl Setting {
    /// Finds a setting whatever the letter case, and with `-` or a space for `_`.
    pub fn named(key: &str) -> Result<&'static Self> {
        let plain = parse::word(key).replace('-', "_");
        SETTINGS.iter().find(|setting| setting.key == plain).ok_or_else(|| {
            let keys = SETTINGS.iter().map(|setting| setting.key).chain(["size"]);
            Error::Invalid(match parse::closest(&plain, keys) {
                Some(key_meant) => {
                    format!("there is no setting {key:?}; did you mean {key_meant}?")
                }
                None => {
                    format!("there is no setting {key:?}; `terrella generate --help` lists them")
                }
            })
        })
    }

    /// Reads a value as it is typed after a flag or in a recipe.
    fn parse(&self, text: &str) -> Result<Value> {
        Ok(match self.kind {
            SettingKind::Text => text.trim().into(),
            SettingKind::File => text.into(),
            SettingKind::Switch => parse::switch(text)?.into(),
            SettingKind::Integer => parse::integer(text)?.into(),
            SettingKind::Number => parse::number(text)?.into(),
            SettingKind::Range => {
                parse::numbers::<2>(text, |_, end| parse::number(end))?.to_vec().into()
            }
            SettingKind::Place => held(text.parse::<LatLon>()?)?,
            SettingKind::Places => {
                // A TOML list, of pairs or of texts, becomes what a flag would give.
                let text = text.replace("],", ";").replace("\",", ";").replace(['[', ']', '"'], "");
                held(text.split(';').map(str::parse).collect::<Result<Vec<LatLon>>>()?)?
            }
            SettingKind::Bounds => held(text.parse::<Bounds>()?)?,
            SettingKind::Choice(choices) => choices()[parse::one_of(text, &choices())?].word.into(),
        })
    }

    /// A value as a recipe file has it, on one line that [`Self::parse`] reads.
    pub(super) fn written(&self, value: Value) -> Value {
        let pair = |place: &Value| Value::from(vec![place["lat"].clone(), place["lon"].clone()]);
        match (self.kind, &value) {
            (SettingKind::Place, _) => pair(&value),
            (SettingKind::Places, Value::Array(places)) => {
                places.iter().map(pair).collect::<Vec<_>>().into()
            }
            (SettingKind::Bounds, _) => {
                ["west", "south", "east", "north"].map(|side| value[side].clone()).to_vec().into()
            }
            _ => value,
        }
    }

    fn check(&self, value: &Value) -> Result<()> {
        let key = self.key;
        let refuse =
            |rule: String| Err(Error::Invalid(format!("{key} must be {rule}, not {value}")));
        let number_of = |v: &Value| v.as_float().or(v.as_integer().map(|whole| whole as f64));
        if let (Some((low, high)), Some(number)) = (self.range, number_of(value))
            && !(low..=high).contains(&number)
        {
            return refuse(format!("from {low} to {high}"));
        }
        if key == "cells" && value.as_integer().is_some_and(|cells| cells.count_ones() != 1) {
            return refuse("a power of two (32, 64, 128 and so on)".to_owned());
        }
        if let (SettingKind::Range, Some([low, high])) =
            (self.kind, value.as_array().map(Vec::as_slice))
        {
            let [low, high] = [low, high].map(|end| number_of(end).unwrap_or(f64::NAN));
            if !(-HEIGHT_LIMIT_M <= low && low < high && high <= HEIGHT_LIMIT_M) {
                return refuse(format!("two heights within ±{HEIGHT_LIMIT_M} m, the lower first"));
            }
        }
        Ok(())
    }
}

fn held(value: impl serde::Serialize) -> Result<Value> {
    Value::try_from(value).map_err(|error| Error::Invalid(error.to_string()))
}

impl Recipe {
    /// Changes one setting, named and spelt as in a recipe file: `set("axial_tilt", "35")`.
    pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
        let named = |key: &str, error: Error| Error::Invalid(format!("{key}: {error}"));
        if parse::word(key) == "size" {
            self.set_size(parse::choice(text).map_err(|error| named("size", error))?);
            return Ok(());
        }
        let setting = Setting::named(key)?;
        let value = if setting.optional && text.trim().is_empty() {
            None
        } else {
            Some(setting.parse(text).map_err(|error| named(setting.key, error))?)
        };
        self.set_value(setting, value)
    }

    /// Fails, naming the setting, if any is out of its range or is not a number.
    pub fn validate(&self) -> Result<()> {
        let lists =
            [("sea_at", &self.sea_at), ("land_at", &self.land_at), ("ignore_at", &self.ignore_at)];
        for (key, places) in lists {
            let what = format!("the number of places in {key}");
            Error::unless_within(&what, places.as_ref().map(Vec::len), 0..=MOST_PLACES)?;
            places.iter().flatten().try_for_each(|place| place.checked().map(drop))?;
        }
        self.heightmap_centre.map(LatLon::checked).transpose()?;
        self.heightmap_bounds.map_or(Ok(()), Bounds::validate)?;
        let table = self.table()?;
        SETTINGS.iter().try_for_each(|s| table.get(s.key).map_or(Ok(()), |value| s.check(value)))
    }

    /// `None` for an optional setting that is unset.
    #[doc(hidden)]
    pub fn value(&self, setting: &Setting) -> Option<Value> {
        self.table().ok()?.remove(setting.key)
    }

    /// `None` unsets an optional setting and returns any other to its default. A value that is
    /// refused changes nothing.
    #[doc(hidden)]
    pub fn set_value(&mut self, setting: &Setting, value: Option<Value>) -> Result<()> {
        let mut table = self.table()?;
        table.remove(setting.key);
        if let Some(value) = value {
            setting.check(&value)?;
            table.insert(setting.key.to_owned(), value);
        }
        let refused =
            |e: toml::de::Error| Error::Invalid(format!("{}: {}", setting.key, e.message()));
        *self = table.try_into().map_err(refused)?;
        Ok(())
    }

    pub(super) fn table(&self) -> Result<Table> {
        Table::try_from(self).map_err(|error| Error::Invalid(format!("in the recipe, {error}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(key: &str, text: &str) -> String {
        let mut recipe = Recipe::default();
        let error = recipe.set(key, text).unwrap_err();
        assert_eq!(recipe, Recipe::default());
        error.to_string()
    }

    #[test]
    fn every_setting_takes_its_own_value_and_both_ends_of_its_range() {
        for setting in SETTINGS {
            let mut recipe = Recipe::default();
            recipe.set_value(setting, recipe.value(setting)).unwrap();
            assert_eq!(recipe, Recipe::default());
            for end in setting.range.into_iter().flat_map(|(low, high)| [low, high]) {
                recipe.set(setting.key, &end.to_string()).unwrap();
                recipe.validate().unwrap();
            }
        }
    }

    #[test]
    fn every_number_has_a_range_and_is_refused_by_name_outside_it() {
        for setting in
            SETTINGS.iter().filter(|s| matches!(s.kind, SettingKind::Integer | SettingKind::Number))
        {
            let (low, high) = setting.range.unwrap();
            let outside = [low - 1.0, high + 1.0, f64::NAN, f64::INFINITY];
            for text in outside.map(|number| number.to_string()) {
                assert!(refusal(setting.key, &text).contains(setting.key), "{}", setting.key);
            }
        }
    }

    #[test]
    fn mistakes_are_explained() {
        assert!(refusal("axial_tlit", "3").contains("did you mean axial_tilt"));
        assert!(refusal("radius", "3000").contains("did you mean radius_km"));
        assert!(refusal("terrain", "tektonic").contains("did you mean tectonic"));
        assert!(refusal("cells", "100").contains("power of two"));
        assert!(refusal("height_range", "900,-5").contains("lower first"));
    }

    #[test]
    fn a_field_set_directly_is_still_checked() {
        let recipe = Recipe { warmth: f64::NAN, ..Recipe::default() };
        let error = crate::Planet::generate(&recipe, &Default::default()).err().unwrap();
        assert!(error.to_string().contains("warmth"));
    }
}
