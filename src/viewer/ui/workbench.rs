//! The panels' state, and where each of them goes.

use std::sync::Arc;

use terrella_places::Marker;
use terrella_places::document::{BuiltWorld, Document, Work};

use super::chrome::Notices;
use super::export::ExportState;
use super::files::{Files, Preferences, Store};
use super::import::Importer;
use super::inspect::Inspection;
use super::losses::LossReport;
use super::past::PastState;
use super::places::PlacesPage;
use super::recipe::RecipePage;
use super::sculpt::SculptPage;
use super::widgets::{Alarm, fonts};

pub struct Workbench {
    pub preferences: Preferences,
    pub document: Document,
    pub files: Files,
    pub recipe_page: RecipePage,
    pub sculpt_page: SculptPage,
    pub inspection: Inspection,
    pub places_page: PlacesPage,
    pub past: PastState,
    pub exporter: ExportState,
    pub importer: Importer,
    pub notices: Notices,
    pub shows_help: bool,
    pub alarm: Alarm,
    pub(super) store: Store,
    pub(super) fallback: fonts::Fallback,
    /// The markers whose scripts have fonts.
    pub(super) covered: Arc<Vec<Marker>>,
    /// The last world that the panels have taken in.
    pub(super) known: Option<BuiltWorld>,
    /// The work that the globe's amendments come from, and whether that was for players.
    pub(super) shown: Option<(Work, bool)>,
    pub(super) loss_report: LossReport,
    pub(super) is_styled: bool,
    /// The export's hexes, when the globe last took them over.
    pub(super) hex_km: Option<f64>,
    pub(super) is_dragging: bool,
}
