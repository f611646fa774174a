//! Keeps a recovery copy of unsaved work.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use terrella_maps::formats::recovery::{Journal, Recovery};
use terrella_places::document::{Document, Work};
use terrella_planet::Error;

use super::LastWorld;
use crate::viewer::Globe;
use crate::viewer::ui::widgets::{Alarm, Task};

/// A virus scanner or a full disk may let go by then.
const RETRY_AFTER: Duration = Duration::from_secs(3);

pub(super) struct RecoveryWriter {
    root: Option<PathBuf>,
    /// Away with the task, while there is one.
    pub(super) copy: Option<Recovery>,
    task: Option<Task<(Option<Recovery>, Option<Error>)>>,
    /// What the copy holds, and the number of the world that is with it.
    kept: Option<(Work, Option<u64>)>,
    /// A copy whose work has been restored, to remove once this window has its own.
    restored: Option<Recovery>,
    /// Whether the user has chosen to lose the work.
    pub is_given_up: bool,
    has_failed: bool,
    /// When to write a copy that failed again.
    retry_at: Option<Instant>,
    alarm: Alarm,
    pub(super) abandoned: Vec<(Recovery, String)>,
    pub(super) last_world: Option<LastWorld>,
}

impl RecoveryWriter {
    pub fn new(root: Option<PathBuf>, last_world: Option<LastWorld>) -> Self {
        Self {
            abandoned: root.as_deref().map(Recovery::abandoned_in).unwrap_or_default(),
            root,
            copy: None,
            task: None,
            kept: None,
            restored: None,
            is_given_up: false,
            has_failed: false,
            retry_at: None,
            alarm: Alarm::default(),
            last_world: last_world
                .filter(|last| !matches!(last, LastWorld::File(path) if !path.exists())),
        }
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub fn has_offers(&self) -> bool {
        !self.abandoned.is_empty() || self.last_world.is_some()
    }

    /// For when another document has been opened, perhaps from a copy.
    pub fn take_over(&mut self, copy: Option<Recovery>) {
        self.restored = copy;
        self.last_world = None;
    }

    /// Has news when the copy stops being kept, and when it is kept again.
    pub fn follow(&mut self, document: &Document, globe: &Globe) -> Option<Result<(), Error>> {
        self.last_world.take_if(|_| document.can_undo());
        let mut news = None;
        if let Some(outcome) = Task::finish(&mut self.task) {
            let (copy, error) = outcome.unwrap_or_else(|error| (None, Some(error)));
            let had_failed = std::mem::replace(&mut self.has_failed, error.is_some());
            self.copy = copy;
            self.retry_at = self.has_failed.then(|| Instant::now() + RETRY_AFTER);
            news = (had_failed != self.has_failed).then(|| error.map_or(Ok(()), Err));
        }
        let is_retry_due = self.retry_at.take_if(|time| *time <= Instant::now()).is_some();
        self.retry_at.inspect(|&time| self.alarm.ring_at(time, &globe.waker));
        let world = document.plan().world_to_revise(globe.generator.built());
        let is_wanted = document.has_unsaved_work() && !self.is_given_up;
        let wanted =
            is_wanted.then(|| (document.work().clone(), world.as_ref().map(|&(id, _)| id)));
        let Some(root) = self
            .root
            .clone()
            .filter(|_| self.task.is_none() && (wanted != self.kept || is_retry_due))
        else {
            return news;
        };
        self.kept = wanted;
        let journal = is_wanted.then(|| Journal::of(document, globe.view()));
        let copy = self.copy.take();
        let restored = self.restored.take();
        self.task = Some(Task::start(&globe.waker, move |_| {
            let Some(journal) = journal else {
                copy.into_iter().chain(restored).for_each(Recovery::remove);
                return Ok((None, None));
            };
            let copy = copy.map_or_else(|| Recovery::create_in(&root), Ok)?;
            let error = copy.write(journal, world).err();
            restored.filter(|_| error.is_none()).into_iter().for_each(Recovery::remove);
            Ok((Some(copy), error))
        }));
        news
    }
}
