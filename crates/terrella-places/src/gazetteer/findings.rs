//! What a survey of a planet has found.

use crate::world_state::{Amendments, PlaceKind};
use glam::DVec3;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use terrella_planet::sphere::Field;

use super::{NamedPlace, PlaceRegion, RealmBorder, Road};

pub struct Survey {
    pub places: Vec<NamedPlace>,
    /// People a km², when the recipe's `people` is 1.
    pub density: Field<f32>,
    pub(super) realms: Arc<Realms>,
    pub roads: Arc<OnceLock<Vec<Road>>>,
    pub(super) amended_realms: Latest<Amendments, Realms>,
    pub(super) amended_roads: Latest<(Amendments, Vec<RoadEnd>), OnceLock<Vec<Road>>>,
}

/// All of a place that its roads depend on or tell of.
pub(super) type RoadEnd = (Arc<str>, DVec3, PlaceKind, u64, bool);

/// The last thing that was made, for as long as what it was made from stays the same.
pub(super) struct Latest<K, V>(Mutex<Option<(K, Arc<V>)>>);

impl<K: PartialEq, V> Latest<K, V> {
    pub fn new() -> Self {
        Self(Mutex::new(None))
    }

    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = lock().as_ref().filter(|(own, _)| *own == key).map(|(_, made)| made.clone());
        let made = kept.unwrap_or_else(|| Arc::new(make()));
        *lock() = Some((key, made.clone()));
        made
    }
}

pub(super) struct Realms {
    /// On the world's own grid, and out over coastal waters.
    pub owner: Field<u16>,
    pub ids: Vec<Arc<str>>,
    /// Those that the user drew, each with its index and its people. They lie over the cells' owners, and
    /// the later over the earlier.
    pub outlines: Vec<(usize, Arc<PlaceRegion>, f64)>,
    pub(super) regions: OnceLock<Vec<Option<Arc<PlaceRegion>>>>,
    pub(super) borders: OnceLock<Vec<RealmBorder>>,
}
