//! A small cache that threads share, in which each value is made once.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use terrella_planet::sphere::TileId;

type Slot<V> = Arc<OnceLock<Arc<V>>>;

pub(super) struct TileCache<V> {
    capacity: usize,
    /// What each value counts for, once it is made. Until then it counts as 1.
    weight: fn(&V) -> usize,
    /// The most recently used comes first.
    slots: Mutex<VecDeque<(TileId, Slot<V>)>>,
}

impl<V> TileCache<V> {
    pub fn new(capacity: usize) -> Self {
        Self::weighing(capacity, |_| 1)
    }

    pub fn weighing(capacity: usize, weight: fn(&V) -> usize) -> Self {
        Self { capacity, weight, slots: Mutex::default() }
    }

    pub fn clear(&self) {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    pub fn holds(&self, id: TileId) -> bool {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner).iter().any(|slot| slot.0 == id)
    }

    /// Counts a value as just used, if it is held.
    pub fn refresh(&self, id: TileId) {
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(held) =
            slots.iter().position(|slot| slot.0 == id).and_then(|at| slots.remove(at))
        {
            slots.push_front(held);
        }
    }

    /// Other threads that want the same value wait for it, so `make` must not use rayon.
    pub fn get(&self, id: TileId, make: impl FnOnce() -> V) -> Arc<V> {
        let slot = {
            let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
            let held = slots.iter().position(|slot| slot.0 == id).and_then(|at| slots.remove(at));
            let is_new = held.is_none();
            let entry = held.unwrap_or_else(|| (id, Slot::default()));
            slots.push_front(entry.clone());
            if is_new {
                let mut total = 0;
                slots.retain(|(_, slot)| {
                    total += slot.get().map_or(1, |value| (self.weight)(value));
                    total <= self.capacity
                });
            }
            entry.1
        };
        slot.get_or_init(|| Arc::new(make())).clone()
    }
}
