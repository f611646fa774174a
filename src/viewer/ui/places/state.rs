//! What the Places page is searching for, and what is being drawn.

use terrella_places::document::Edit;
use terrella_places::gazetteer::{NamedPlace, Sight};
use terrella_places::world_state::PlaceKind;
use terrella_planet::LatLon;

use crate::globe::background::Same;
use crate::viewer::listing::Listing;
use crate::viewer::ui::widgets::{Task, WorldQuery};

pub(super) struct NewPlaces {
    pub edits: Vec<Edit>,
    /// The id of one to open.
    pub opened: Option<String>,
    pub notes: Vec<String>,
}

pub struct Drawing {
    pub(super) kind: PlaceKind,
    pub(super) snaps: bool,
    pub(super) paints: bool,
    /// The place that is given a new shape, with whether that is an area.
    pub(super) redrawn: Option<(String, bool)>,
    pub(super) path: Vec<LatLon>,
}

impl Default for Drawing {
    fn default() -> Self {
        Self { kind: PlaceKind::Realm, snaps: true, paints: true, redrawn: None, path: Vec::new() }
    }
}

impl Drawing {
    pub fn redraw(&mut self, place: &NamedPlace) {
        self.kind = place.kind;
        self.redrawn = Some((place.id.to_string(), place.region().is_some()));
    }

    pub(super) fn is_area(&self) -> bool {
        let is_line = matches!(
            self.kind,
            PlaceKind::River | PlaceKind::Range | PlaceKind::Road | PlaceKind::Line
        );
        self.redrawn.as_ref().map_or(!is_line, |&(_, is_area)| is_area)
    }

    /// What has been drawn so far.
    pub fn trail(&self) -> impl Iterator<Item = LatLon> {
        self.path.iter().chain(self.path.first().filter(|_| self.is_area())).copied()
    }
}

/// Some words, and the places that they are sought among.
type SearchQuestion = (String, Same<Listing>);

#[derive(Default)]
pub struct PlacesPage {
    pub search: String,
    pub drawing: Drawing,
    pub(super) adding: Option<Task<NewPlaces>>,
    pub(super) sights: WorldQuery<(), Vec<Sight>>,
    pub(super) found: Option<(SearchQuestion, Vec<NamedPlace>)>,
    pub(super) villages: WorldQuery<String, Vec<NamedPlace>>,
}
