//! How long work reports where it is, and learns that it should stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Error, Result};

/// A handle shared between a job and whoever watches it. Clones refer to the same job.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<ProgressState>);

#[derive(Debug, Default)]
struct ProgressState {
    cancelled: AtomicBool,
    position: Mutex<Position>,
}

#[derive(Debug, Default)]
struct Position {
    stage: &'static str,
    stage_start: f32,
    stage_share: f32,
    fraction: f32,
}

impl Progress {
    /// Asks the job to stop; it then returns [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
    }

    /// The share of the job that is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.position().fraction
    }

    /// What the job is doing, in a few words.
    pub fn stage(&self) -> &'static str {
        self.position().stage
    }

    /// Starts a stage that covers the given part of the whole job.
    #[doc(hidden)]
    pub fn begin(&self, stage: &'static str, span: std::ops::Range<f32>) -> Result<()> {
        *self.position() = Position {
            stage,
            stage_start: span.start,
            stage_share: span.end - span.start,
            fraction: span.start,
        };
        self.check()
    }

    /// Reports the share of the current stage that is done, and fails if the job is cancelled.
    #[doc(hidden)]
    pub fn advance(&self, share_of_stage: f32) -> Result<()> {
        let mut position = self.position();
        let reached = position.stage_start + position.stage_share * share_of_stage.clamp(0.0, 1.0);
        position.fraction = position.fraction.max(reached);
        self.check()
    }

    /// For a stage of unknown length: moves a little of the way to its end.
    #[doc(hidden)]
    pub fn creep(&self) {
        const STEP_SHARE: f32 = 0.02;
        let mut position = self.position();
        let end = position.stage_start + position.stage_share;
        position.fraction += STEP_SHARE * (end - position.fraction).max(0.0);
    }

    #[doc(hidden)]
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::Relaxed)
    }

    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    fn position(&self) -> MutexGuard<'_, Position> {
        (self.0.position.lock()).unwrap_or_else(PoisonError::into_inner)
    }
}
