//! The threads that make tiles.

use std::collections::{BTreeSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crossbeam_channel::{Receiver, Select, Sender, bounded};
use terrella_detail::PackedTile;
use terrella_planet::sphere::TileId;
use thread_priority::{ThreadPriority, ThreadPriorityValue};

use crate::globe::background::Waker;

/// Finished tiles that may wait for a frame. Past this the workers stop, as under a hidden window.
const UNCOLLECTED: usize = 24;
/// Out of 99, and below normal on every system, so that a frame does not wait for a tile.
const PRIORITY: u8 = 30;

#[derive(Clone, Copy, Debug)]
pub(crate) struct TileRequest {
    pub id: TileId,
    /// A hint: the tile is the same either way.
    pub expects_children: bool,
}

pub(crate) type MakeTile = Arc<dyn Fn(TileRequest) -> PackedTile + Send + Sync>;

pub(super) enum TileOutcome {
    Made(PackedTile),
    Panicked(TileId),
}

#[derive(Default)]
struct Requests {
    queue: VecDeque<TileRequest>,
    /// Taken by a worker and not yet collected.
    started: BTreeSet<TileId>,
    /// Whether the view waits for any of them.
    urgent: bool,
    closed: bool,
}

#[derive(Default)]
struct WorkQueue {
    requests: Mutex<Requests>,
    changed: Condvar,
}

impl WorkQueue {
    fn lock(&self) -> MutexGuard<'_, Requests> {
        self.requests.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Blocks for the next request; none once the workers are dismissed.
    fn next(&self) -> Option<TileRequest> {
        let waited = self.changed.wait_while(self.lock(), |r| r.queue.is_empty() && !r.closed);
        let mut requests = waited.unwrap_or_else(PoisonError::into_inner);
        let request = requests.queue.pop_front()?;
        requests.started.insert(request.id);
        Some(request)
    }
}

/// Dropping this dismisses the threads, without waiting for the tiles in their hands.
pub(super) struct Workers {
    shared: Arc<WorkQueue>,
    outcomes: Receiver<TileOutcome>,
    threads: usize,
    waker: Waker,
}

impl Workers {
    pub fn start(threads: usize, make: MakeTile, waker: Waker) -> Self {
        let shared = Arc::new(WorkQueue::default());
        let (sender, outcomes) = bounded(UNCOLLECTED);
        for _ in 0..threads {
            let shared = shared.clone();
            let make = make.clone();
            let sender = sender.clone();
            let waker = waker.clone();
            std::thread::spawn(move || work(&shared, &make, &sender, &waker));
        }
        Self { shared, outcomes, threads, waker }
    }

    /// As many again, for another world.
    pub fn successors(&self, make: MakeTile) -> Self {
        Self::start(self.threads, make, self.waker.clone())
    }

    /// Puts `wanted` in place of the queue, and returns the requests that this cancels.
    pub fn replace_queue(&self, wanted: Vec<TileRequest>, urgent: bool) -> Vec<TileId> {
        let mut requests = self.shared.lock();
        requests.urgent = urgent;
        let queued = requests.queue.iter().map(|request| request.id);
        let dropped = queued.filter(|&id| wanted.iter().all(|request| request.id != id)).collect();
        let is_new = |request: &TileRequest| !requests.started.contains(&request.id);
        requests.queue = wanted.into_iter().filter(is_new).collect();
        if !requests.queue.is_empty() {
            self.shared.changed.notify_all();
        }
        dropped
    }

    pub fn finished(&self) -> Option<TileOutcome> {
        let outcome = self.outcomes.try_recv().ok()?;
        let (TileOutcome::Made(PackedTile { id, .. }) | TileOutcome::Panicked(id)) = &outcome;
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

fn work(shared: &WorkQueue, make: &MakeTile, outcomes: &Sender<TileOutcome>, waker: &Waker) {
    if let Ok(priority) = ThreadPriorityValue::try_from(PRIORITY) {
        // A system that refuses makes the same tiles.
        let _ = ThreadPriority::Crossplatform(priority).set_for_current();
    }
    while let Some(request) = shared.next() {
        let made = catch_unwind(AssertUnwindSafe(|| make(request)));
        let outcome = made.map_or(TileOutcome::Panicked(request.id), TileOutcome::Made);
        if outcomes.send(outcome).is_err() {
            return;
        }
        // Tiles that are out of sight go in batches, since each frame costs a software adapter dear.
        let requests = shared.lock();
        if requests.urgent || requests.queue.is_empty() || outcomes.len() >= UNCOLLECTED / 2 {
            waker.wake();
        }
    }
}
