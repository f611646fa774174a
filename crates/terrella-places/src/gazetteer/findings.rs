//! What a survey of a planet has found.

use std::sync::{Arc, OnceLock};

use terrella_planet::sphere::Field;

use super::{NamedPlace, PlaceRegion, RealmBorder, Road};

pub struct Survey {
    pub places: Vec<NamedPlace>,
    /// People a km², when the recipe's `people` is 1.
    pub density: Field<f32>,
    pub(super) realms: Arc<Realms>,
    pub roads: Arc<OnceLock<Vec<Road>>>,
}

pub(super) struct Realms {
    /// On the world's own grid, and out over coastal waters.
    pub owner: Field<u16>,
    pub ids: Vec<Arc<str>>,
    pub(super) regions: OnceLock<Vec<Option<Arc<PlaceRegion>>>>,
    pub(super) borders: OnceLock<Vec<RealmBorder>>,
}
