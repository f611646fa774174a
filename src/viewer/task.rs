//! Work on other threads, which wakes the window when it ends.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;

use crossbeam_channel::{Receiver, bounded};

use crate::streaming::Waker;
use crate::{Error, Progress, Result};

/// One job on a thread of its own. Dropping it cancels the job.
pub struct Task<T> {
    pub progress: Progress,
    outcome: Receiver<Result<T>>,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(waker: &Waker, job: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let (progress, (sender, outcome)) = (Progress::default(), bounded(1));
        let (watched, waker) = (progress.clone(), waker.clone());
        thread::spawn(move || {
            let fault = "this hit a fault in Terrella; please report what you were doing";
            let result = catch_unwind(AssertUnwindSafe(|| job(&watched)));
            let _ = sender.send(result.unwrap_or_else(|_| Err(Error::Invalid(fault.to_owned()))));
            waker.wake();
        });
        Self { progress, outcome }
    }

    /// Empties the slot once its job has ended, and gives the outcome.
    pub fn finish(slot: &mut Option<Self>) -> Option<Result<T>> {
        let outcome = slot.as_ref()?.outcome.try_recv().ok()?;
        *slot = None;
        Some(outcome)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// Equal only to its own clones.
pub struct Same<T>(pub Arc<T>);

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// The answer to a question that keeps changing. A job is never cancelled, so that answers come even
/// while it does.
pub struct Following<Q, A> {
    pub asked: Option<Q>,
    task: Option<Task<A>>,
    pub answer: Option<Arc<A>>,
}

impl<Q, A> Default for Following<Q, A> {
    fn default() -> Self {
        Self { asked: None, task: None, answer: None }
    }
}

impl<Q: Clone + PartialEq + Send + 'static, A: Send + 'static> Following<Q, A> {
    pub fn ask(&mut self, waker: &Waker, question: Q, job: impl FnOnce(Q) -> A + Send + 'static) {
        if let Some(outcome) = Task::finish(&mut self.task) {
            self.answer = outcome.ok().map(Arc::new);
        }
        if self.task.is_none() && self.asked.as_ref() != Some(&question) {
            self.asked = Some(question.clone());
            self.task = Some(Task::start(waker, move |_| Ok(job(question))));
        }
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }
}
