//! What the renderer needs of a world, besides its tiles.

use std::sync::{Arc, Mutex};

use terrella_places::WorldState;

use super::Trunk;
use super::maps::Maps;

pub(crate) struct WorldTextures {
    pub world: Arc<WorldState>,
    /// Until the renderer takes them.
    pub maps: Mutex<Option<Maps>>,
    pub slot_count: u32,
    /// Those near the last walker that was drawn.
    pub trunks: Mutex<Vec<Trunk>>,
}
