//! History as it is handed to a reader.

use std::collections::HashMap;
use std::sync::Arc;

use terrella_planet::Planet;

use crate::gazetteer::NamedPlace;
use crate::world_state::PlaceKind;
use crate::world_state::chronicle::{Arms, Chronicle};

/// The year that the map shows.
pub fn present_year(planet: &Planet) -> i32 {
    1000 + (planet.recipe.seed_for("calendar").key() % 450) as i32
}

/// Some words, which may be the name of a place.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub text: String,
    pub id: Option<Arc<str>>,
}

/// A text whose names lead to their places.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Linked(pub Vec<Span>);

impl From<&str> for Linked {
    fn from(text: &str) -> Self {
        Self(vec![Span { text: text.to_owned(), id: None }])
    }
}

impl std::fmt::Display for Linked {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.iter().try_for_each(|span| out.write_str(&span.text))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct HistoryEvent {
    pub id: String,
    pub year: i32,
    pub kind: String,
    pub text: Linked,
    pub places: Vec<String>,
    pub is_secret: bool,
    pub(super) trace: Option<(String, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlacePage {
    pub text: Linked,
    pub facts: Vec<(String, Linked)>,
    pub events: Vec<HistoryEvent>,
    pub arms: Option<Arms>,
}

pub struct Lore {
    pub present: i32,
    pub chronicle: Arc<Chronicle>,
    /// In order.
    pub events: Vec<HistoryEvent>,
    /// The realms that are gone, the ruins and the battlefields.
    pub relics: Vec<NamedPlace>,
    pub(super) names: HashMap<Arc<str>, (Arc<str>, PlaceKind)>,
    /// The events of each place.
    pub(super) by_place: HashMap<String, Vec<usize>>,
}
