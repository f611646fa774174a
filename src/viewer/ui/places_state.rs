//! What the Places page is searching for.

use terrella_places::gazetteer::{NamedPlace, Sight};

use super::widgets::WorldQuery;
use crate::globe::background::Same;
use crate::viewer::listing::Listing;

/// Some words, and the places that they are sought among.
type SearchQuestion = (String, Same<Listing>);

#[derive(Default)]
pub struct PlacesPage {
    pub search: String,
    pub(super) sights: WorldQuery<(), Vec<Sight>>,
    pub(super) found: Option<(SearchQuestion, Vec<NamedPlace>)>,
    pub(super) villages: WorldQuery<String, Vec<NamedPlace>>,
}
