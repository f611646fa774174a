//! A planet with its named places: what a state of a document shows, and what a save stores.

mod amendments;
mod names;
#[doc(hidden)]
pub mod samples;
mod state;

pub use amendments::{Amendment, Amendments, Claim, KeptRoad};
pub use names::{PlaceKind, Provenance, Register, RegisterEntry};
pub use state::{NAMES_LAYER, WorldState};
