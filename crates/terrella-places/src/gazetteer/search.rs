//! Finding places by their names and kinds.

use terrella_planet::base::parse;
use terrella_planet::{Choice, Error, LatLon, Progress, Result};
use unicode_normalization::UnicodeNormalization;

use super::folding::folded;
use super::{Gazetteer, NamedPlace, PlaceOrigin};
use crate::world_state::PlaceKind;

impl PlaceKind {
    /// Whether a folded word means this kind, in the singular or the plural.
    #[doc(hidden)]
    pub fn is_called(self, word: &str) -> bool {
        let also: &[&str] = match self {
            Self::Range => &["mountain", "mountain range"],
            Self::Peak => &["mountain", "summit"],
            Self::Capital => &["city", "cities", "town"],
            Self::City => &["cities", "town"],
            Self::Realm => &["kingdom", "country", "countries"],
            Self::Marsh => &["swamp", "wetland"],
            Self::IceSheet => &["ice", "glacier", "ice-sheet"],
            Self::Hills => &["hill"],
            _ => &[],
        };
        let singulars = [Some(word), word.strip_suffix('s'), word.strip_suffix("es")];
        singulars.into_iter().flatten().any(|word| word == self.word() || also.contains(&word))
    }
}

impl Gazetteer {
    /// The places, but for markers, that some words could mean, the likeliest first: by name, and then by kind.
    pub fn search(&self, words: &str) -> Vec<&NamedPlace> {
        let words = folded(words);
        let words = words.strip_prefix("the ").unwrap_or(&words);
        let kinds: Vec<PlaceKind> =
            PlaceKind::ALL.iter().copied().filter(|kind| kind.is_called(words)).collect();
        let fit = |place: &NamedPlace| {
            let name = folded(&place.name);
            let is_port =
                place.is_port() && matches!(words, "port" | "ports" | "harbour" | "harbor");
            let fits = [
                name == words || *place.id == *words,
                kinds.contains(&place.kind) || is_port,
                name.split(' ').any(|word| word == words),
                name.starts_with(words),
                name.contains(words),
            ];
            fits.into_iter().position(|fits| fits)
        };
        let mut found: Vec<(usize, &NamedPlace)> = self
            .places
            .iter()
            .filter(|place| place.origin != PlaceOrigin::Marker)
            .filter_map(|p| Some((fit(p)?, p)))
            .collect();
        found.sort_by_key(|&(fit, _)| fit);
        found.into_iter().map(|(_, place)| place).collect()
    }

    /// The place or village of this name or id. An exact spelling wins over one that differs by an
    /// accent, and part of a name will do if no other place has it.
    pub fn named(&self, name: &str) -> Result<NamedPlace> {
        let wanted = folded(name);
        let bare = wanted.strip_prefix("the ").unwrap_or(&wanted);
        let is_it = |place: &&NamedPlace| {
            [&wanted, bare].contains(&&*folded(&place.name)) || *place.id == *bare
        };
        let has_word = |place: &&NamedPlace| {
            format!(" {} ", folded(&place.name)).contains(&format!(" {bare} "))
        };
        let mut found: Vec<&NamedPlace> = self.places.iter().filter(is_it).collect();
        if found.is_empty() {
            found = self.places.iter().filter(has_word).collect();
        }
        let spelling = |text: &str| text.trim().nfc().collect::<String>().to_lowercase();
        let is_exact = |place: &&NamedPlace| spelling(&place.name) == spelling(name);
        let is_listed = found.iter().any(is_exact) || name.is_ascii() && !found.is_empty();
        let villages = match self.village(bare) {
            Some(village) => vec![village],
            None if is_listed => Vec::new(),
            None => self.villages_called(|called| called == wanted, &Progress::default())?,
        };
        if found.is_empty() || villages.iter().any(|village| is_exact(&village)) {
            found = villages.iter().collect();
        }
        if found.iter().any(is_exact) {
            found.retain(is_exact);
        }
        if found.is_empty() {
            found = self.lore().relics.iter().filter(is_it).collect();
        }
        match found[..] {
            [place] => Ok(place.clone()),
            [] => {
                let names: Vec<String> =
                    self.places.iter().map(|place| folded(&place.name)).collect();
                let meant = parse::closest(bare, names.iter().map(String::as_str))
                    .and_then(|meant| names.iter().position(|name| name == meant));
                let hint = meant.map_or("`terrella places` lists them".to_owned(), |index| {
                    format!("did you mean {}?", self.places[index].name)
                });
                Err(Error::Invalid(format!("no place is called {name:?}; {hint}")))
            }
            _ => {
                let some = found.iter().take(4).map(|place| {
                    format!("{} ({}, near {:.0})", place.name, place.id, LatLon::of(place.near))
                });
                let count = found.len();
                let some = some.collect::<Vec<_>>().join(", ");
                Err(Error::Invalid(format!("{name:?} could mean {count} places, such as {some}")))
            }
        }
    }
}
