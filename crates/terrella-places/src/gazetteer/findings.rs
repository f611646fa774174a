//! What a survey of a planet has found.

use crate::town::{PlanInputs, TownPlan};
use crate::world_state::chronicle::Chronicle;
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
    pub(crate) plans: Latest<PlanInputs, TownPlan>,
    pub(crate) chronicles: Latest<Vec<(Arc<str>, u32)>, Chronicle>,
}

/// All of a place that its roads depend on or tell of.
pub(super) type RoadEnd = (Arc<str>, DVec3, PlaceKind, u64, bool);

/// The last few things that were made, each with what it was made from.
pub(crate) struct Latest<K, V> {
    kept: Mutex<Vec<(K, Arc<V>)>>,
    most: usize,
    making: Mutex<()>,
}

impl<K: PartialEq, V> Latest<K, V> {
    pub fn new(most: usize) -> Self {
        Self { kept: Mutex::default(), most, making: Mutex::default() }
    }

    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        self.get_shared(key, || Arc::new(make()))
    }

    pub fn get_shared(&self, key: K, make: impl FnOnce() -> Arc<V>) -> Arc<V> {
        let lock = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let find = || lock().iter().find(|(own, _)| *own == key).map(|(_, made)| made.clone());
        // Two that want the same thing take turns, but for rayon's workers, which the maker may be waiting for.
        let must_wait = find().is_none() && rayon::current_thread_index().is_none();
        let _turn = must_wait.then(|| self.making.lock().unwrap_or_else(PoisonError::into_inner));
        let made = find().unwrap_or_else(make);
        let mut kept = lock();
        kept.retain(|(own, _)| *own != key);
        kept.insert(0, (key, made.clone()));
        kept.truncate(self.most);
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
