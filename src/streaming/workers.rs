//! The threads that make tiles.

use std::collections::{BTreeSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crossbeam_channel::{Receiver, Select, Sender, bounded};

use crate::detail::PackedTile;
use crate::sphere::TileId;

/// Finished tiles that may wait for a frame. Past this the workers stop, as under a hidden window.
const UNCOLLECTED: usize = 24;

pub(crate) type MakeTile = Arc<dyn Fn(TileId) -> PackedTile + Send + Sync>;

/// Lets background work ask an idle window for a frame.
#[derive(Clone, Default)]
pub(crate) struct Waker(Option<Arc<dyn Fn() + Send + Sync>>);

impl Waker {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(wake)))
    }

    pub fn wake(&self) {
        if let Some(wake) = &self.0 {
            wake();
        }
    }
}

pub(super) enum Outcome {
    Made(PackedTile),
    Panicked(TileId),
}

#[derive(Default)]
struct Requests {
    queue: VecDeque<TileId>,
    /// Taken by a worker and not yet collected.
    started: BTreeSet<TileId>,
    /// Whether the view waits for any of them.
    urgent: bool,
    closed: bool,
}

#[derive(Default)]
struct Shared {
    requests: Mutex<Requests>,
    changed: Condvar,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Requests> {
        self.requests.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Blocks for the next request; none once the workers are dismissed.
    fn next(&self) -> Option<TileId> {
        let waited = self.changed.wait_while(self.lock(), |r| r.queue.is_empty() && !r.closed);
        let mut requests = waited.unwrap_or_else(PoisonError::into_inner);
        let id = requests.queue.pop_front()?;
        requests.started.insert(id);
        Some(id)
    }
}

/// Dropping this dismisses the threads, without waiting for the tiles in their hands.
pub(super) struct Workers {
    shared: Arc<Shared>,
    outcomes: Receiver<Outcome>,
    threads: usize,
    waker: Waker,
}

impl Workers {
    pub fn start(threads: usize, make: MakeTile, waker: Waker) -> Self {
        let shared = Arc::new(Shared::default());
        let (sender, outcomes) = bounded(UNCOLLECTED);
        for _ in 0..threads {
            let (shared, make, sender, waker) =
                (shared.clone(), make.clone(), sender.clone(), waker.clone());
            std::thread::spawn(move || work(&shared, &make, &sender, &waker));
        }
        Self { shared, outcomes, threads, waker }
    }

    /// As many again, for another world.
    pub fn successors(&self, make: MakeTile) -> Self {
        Self::start(self.threads, make, self.waker.clone())
    }

    /// Puts `wanted` in place of the queue, and returns the requests that this cancels.
    pub fn replace_queue(&self, wanted: Vec<TileId>, urgent: bool) -> Vec<TileId> {
        let mut requests = self.shared.lock();
        requests.urgent = urgent;
        let dropped = requests.queue.iter().filter(|id| !wanted.contains(id)).copied().collect();
        requests.queue = wanted.into_iter().filter(|id| !requests.started.contains(id)).collect();
        if !requests.queue.is_empty() {
            self.shared.changed.notify_all();
        }
        dropped
    }

    pub fn finished(&self) -> Option<Outcome> {
        let outcome = self.outcomes.try_recv().ok()?;
        let (Outcome::Made(PackedTile { id, .. }) | Outcome::Panicked(id)) = &outcome;
        self.shared.lock().started.remove(id);
        Some(outcome)
    }

    /// Blocks until [`Self::finished`] has something, or for a moment at most.
    pub fn wait(&self) {
        let mut select = Select::new();
        select.recv(&self.outcomes);
        let _ = select.ready_timeout(Duration::from_millis(50));
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        *self.shared.lock() = Requests { closed: true, ..Requests::default() };
        self.shared.changed.notify_all();
    }
}

fn work(shared: &Shared, make: &MakeTile, outcomes: &Sender<Outcome>, waker: &Waker) {
    while let Some(id) = shared.next() {
        let made = catch_unwind(AssertUnwindSafe(|| make(id)));
        if outcomes.send(made.map_or(Outcome::Panicked(id), Outcome::Made)).is_err() {
            return;
        }
        // Tiles that are out of sight go in batches, since each frame costs a software adapter dear.
        let requests = shared.lock();
        if requests.urgent || requests.queue.is_empty() || outcomes.len() >= UNCOLLECTED / 2 {
            waker.wake();
        }
    }
}
