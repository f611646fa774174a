//! A planet with its named places: what a state of a document shows, and what a save stores.

mod amendments;
pub mod chronicle;
mod drawn_place;
pub(crate) mod marker;
mod names;
mod place_kind;
mod plan_choices;
#[doc(hidden)]
pub mod samples;
mod state;

pub use amendments::{Amendment, Amendments, Claim, KeptRoad, SavedPage};
pub use chronicle::{HistoryEdits, OwnEvent};
pub use drawn_place::{DrawnPlace, DrawnShape};
pub use marker::{Importance, Marker, MarkerKind, own_id};
pub use names::{Provenance, Register, RegisterEntry};
pub use place_kind::PlaceKind;
pub use plan_choices::{BuildingNote, PlanChoices};
pub use state::{CHRONICLE_LAYER, NAMES_LAYER, WorldState};
