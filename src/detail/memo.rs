//! A small cache that threads share, in which each value is made once.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::sphere::TileId;

type Slot<V> = Arc<OnceLock<Arc<V>>>;

pub(super) struct Memo<V> {
    capacity: usize,
    /// The most recently used comes first.
    slots: Mutex<VecDeque<(TileId, Slot<V>)>>,
}

impl<V> Memo<V> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, slots: Mutex::default() }
    }

    /// Other threads that want the same value wait for it, so `make` must not use rayon.
    pub fn get(&self, id: TileId, make: impl FnOnce() -> V) -> Arc<V> {
        let slot = {
            let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
            let held = slots.iter().position(|slot| slot.0 == id).and_then(|at| slots.remove(at));
            let entry = held.unwrap_or_else(|| (id, Slot::default()));
            slots.push_front(entry.clone());
            slots.truncate(self.capacity);
            entry.1
        };
        slot.get_or_init(|| Arc::new(make())).clone()
    }
}
