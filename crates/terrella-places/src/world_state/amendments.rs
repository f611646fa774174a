//! What the user has made of the gazetteer.

use super::{DrawnPlace, HistoryEdits, Marker, PlanChoices};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use terrella_planet::{Error, LatLon, Result};

/// The user's changes to the gazetteer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Amendments {
    /// By the place's id.
    pub places: BTreeMap<String, Amendment>,
    /// Words for new names to imitate, by the id of the area that they are used in.
    pub tongues: BTreeMap<String, Vec<String>>,
    pub claims: Vec<Claim>,
    pub roads: Vec<KeptRoad>,
    /// With their ids, the oldest first. One with a generated place's id takes its place.
    pub drawn: Vec<(String, DrawnPlace)>,
    /// Whether the whole world is cleared of the generated towns and realms that the user has not touched.
    pub is_unpeopled: bool,
    /// By name.
    pub pages: BTreeMap<String, SavedPage>,
    /// By the town's id.
    pub plans: BTreeMap<String, PlanChoices>,
    pub history: HistoryEdits,
    /// The year whose towns and realms are shown, if it is not the present.
    #[serde(skip)]
    pub year: Option<i32>,
    /// Those that a reader may see. The document holds them, and disclosing it puts them here.
    #[serde(skip)]
    pub markers: Vec<Marker>,
}

/// The options of a map, which `terrella-maps` reads and writes. Clones share them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Value", into = "Value")]
pub struct SavedPage(pub Arc<Value>);

impl From<Value> for SavedPage {
    fn from(options: Value) -> Self {
        Self(Arc::new(options))
    }
}

impl From<SavedPage> for Value {
    fn from(page: SavedPage) -> Self {
        Arc::unwrap_or_clone(page.0)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Amendment {
    pub name: Option<String>,
    pub moved_to: Option<LatLon>,
    /// Where a town stood when the user first changed it. No later edit shifts it from there.
    pub pinned_at: Option<LatLon>,
    pub is_deleted: bool,
    pub note: String,
    pub is_secret: bool,
    pub population: Option<u64>,
    pub label_at: Option<LatLon>,
}

/// Land that is painted into a realm.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    /// The realm's id; `None` makes wilderness.
    pub realm: Option<String>,
    pub path: Vec<LatLon>,
    pub radius_km: f64,
}

/// A road that the user drew.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredRoad")]
pub struct KeptRoad {
    pub path: Vec<LatLon>,
    pub is_secret: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum StoredRoad {
    Format2(Vec<LatLon>),
    Format3 { path: Vec<LatLon>, is_secret: bool },
}

impl From<StoredRoad> for KeptRoad {
    fn from(stored: StoredRoad) -> Self {
        match stored {
            StoredRoad::Format2(path) => Self { path, is_secret: false },
            StoredRoad::Format3 { path, is_secret } => Self { path, is_secret },
        }
    }
}

impl Amendments {
    /// The ids of the places that the user has changed and not deleted, some perhaps twice.
    pub fn touched(&self) -> impl Iterator<Item = &str> {
        let realms = self.claims.iter().filter_map(|claim| claim.realm.as_ref());
        let ids =
            self.places.keys().chain(self.tongues.keys()).chain(self.plans.keys()).chain(realms);
        ids.map(String::as_str).filter(|&id| !self.is_deleted(id))
    }

    pub fn is_deleted(&self, id: &str) -> bool {
        self.places.get(id).is_some_and(|change| change.is_deleted)
    }

    pub fn drawn(&self, id: &str) -> Option<&DrawnPlace> {
        self.drawn.iter().find(|(own, _)| own == id).map(|(_, drawn)| drawn)
    }

    /// Those that have not been deleted.
    pub fn drawn_places(&self) -> impl Iterator<Item = &(String, DrawnPlace)> {
        self.drawn.iter().filter(|(id, _)| !self.is_deleted(id))
    }

    /// How many of these changes another set lacks.
    pub fn count_missing_from(&self, other: &Self) -> usize {
        let places = self.places.iter().filter(|&(id, own)| other.places.get(id) != Some(own));
        let tongues = self.tongues.iter().filter(|&(id, own)| other.tongues.get(id) != Some(own));
        let claims = self.claims.iter().filter(|claim| !other.claims.contains(claim));
        let roads = self.roads.iter().filter(|road| !other.roads.contains(road));
        let drawn = self.drawn.iter().filter(|own| {
            !other.drawn.contains(own) && other.places.get(&own.0) == self.places.get(&own.0)
        });
        let plans = self.plans.iter().filter(|&(id, own)| other.plans.get(id) != Some(own));
        places.count()
            + plans.count()
            + self.history.count_missing_from(&other.history)
            + tongues.count()
            + claims.count()
            + roads.count()
            + drawn.count()
            + usize::from(self.is_unpeopled && !other.is_unpeopled)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn validate(&self) -> Result<()> {
        self.history.validate()?;
        let moves = self
            .places
            .values()
            .flat_map(|place| place.moved_to.iter().chain(&place.pinned_at).chain(&place.label_at));
        self.drawn.iter().try_for_each(|(_, drawn)| drawn.shape.validate())?;
        self.places.values().try_for_each(|place| {
            Error::unless_within("population", place.population, 0..=Marker::MOST_PEOPLE)
        })?;
        let roads = self.roads.iter().map(|road| &road.path);
        let paths = self.claims.iter().map(|claim| &claim.path).chain(roads).flatten();
        let buildings = self.plans.values().flat_map(|plan| &plan.buildings).map(|note| &note.at);
        moves.chain(paths).chain(buildings).try_for_each(|place| place.checked().map(drop))?;
        let radius = |claim: &Claim| {
            Error::unless_within("a border brush's radius", Some(claim.radius_km), 0.0..=1e5)
        };
        self.claims.iter().try_for_each(radius)
    }
}
