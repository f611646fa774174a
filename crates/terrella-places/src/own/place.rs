//! One of the user's places, as a file or a program gives it.

use terrella_planet::base::parse;
use terrella_planet::{Error, LatLon, Result};

use crate::world_state::{DrawnShape, PlaceKind};
use crate::{Importance, Marker};

/// A new place, or a change to one that the world has. What is `None` stays as it is.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct OwnPlace {
    /// Of the place to change, generated or not. With none, it is a new one.
    pub id: Option<String>,
    /// A new place with none is a pin, a line or a region, by its shape.
    pub kind: Option<PlaceKind>,
    /// Up to 200 characters.
    pub name: Option<String>,
    /// Anything about it.
    pub note: Option<String>,
    /// Whether exports leave it out.
    pub is_secret: Option<bool>,
    /// Of a settlement or a realm.
    pub population: Option<u64>,
    /// Where maps write its name.
    pub label_at: Option<LatLon>,
    /// Of a marker.
    pub importance: Option<Importance>,
    /// A new place needs one.
    pub shape: Option<DrawnShape>,
    /// Whether an outline moves onto the coasts, crests and rivers near it.
    pub snaps: bool,
    /// Whether a settlement moves to the nearest ground that suits it.
    pub goes_ashore: bool,
    /// Whether the place with this id is taken off the map.
    pub is_deleted: bool,
}

impl OwnPlace {
    /// A new place.
    pub fn new(kind: PlaceKind, name: impl Into<String>, shape: DrawnShape) -> Self {
        Self { kind: Some(kind), name: Some(name.into()), shape: Some(shape), ..Self::default() }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let length = self.name.as_ref().map(|name| name.chars().count());
        Error::unless_within("the length of a name", length, 0..=Marker::LONGEST_NAME)?;
        Error::unless_within("population", self.population, 0..=Marker::MOST_PEOPLE)?;
        self.label_at.map(LatLon::checked).transpose()?;
        let Some(shape) = &self.shape else {
            return Error::refuse_if(self.id.is_none(), "it has no coordinates");
        };
        shape.validate()?;
        use PlaceKind::*;
        let needs = match (self.kind, shape) {
            (Some(kind), DrawnShape::Line(_) | DrawnShape::Area(_))
                if kind.is_built()
                    || kind.is_crossing()
                    || matches!(kind, Pin | Dungeon | Label) =>
            {
                "a point"
            }
            (Some(Road), DrawnShape::Point(_) | DrawnShape::Area(_)) => "a line",
            (Some(Wilderness), DrawnShape::Point(_) | DrawnShape::Line(_)) => "a polygon",
            (Some(Realm), DrawnShape::Line(_)) => "a polygon, or the point of its capital",
            _ => return Ok(()),
        };
        Err(Error::Invalid(format!("a {} is {needs}", self.kind.unwrap_or(Pin).word())))
    }
}

pub(super) fn kind_called(word: &str) -> Result<PlaceKind> {
    let word = parse::word(&parse::shortened(word, 60));
    parse::choice(match &*word {
        "marker" => "pin",
        "hamlet" => "village",
        "harbour" | "harbor" => "port",
        "fort" | "fortress" | "keep" => "castle",
        "ruins" => "ruin",
        "kingdom" | "country" | "state" | "empire" => "realm",
        "mountain" => "peak",
        "mountains" | "mountain-range" => "range",
        "wood" | "woods" => "forest",
        "swamp" => "marsh",
        "hill" => "hills",
        other => other,
    })
    .map_err(|error| Error::Invalid(format!("kind: {error}")))
}

/// A count, perhaps with its thousands set apart as a spreadsheet shows them.
pub(super) fn people(text: &str) -> Result<u64> {
    let groups: Vec<&str> =
        text.trim().split([',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}']).collect();
    let is_grouped = groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
    let count = parse::integer(&if is_grouped { groups.concat() } else { text.to_owned() });
    count
        .and_then(|count| {
            u64::try_from(count).map_err(|_| Error::Invalid(format!("{count} is less than none")))
        })
        .map_err(|error| Error::Invalid(format!("population: {error}")))
}
