//! The one way to work in the background: a [`Task`] is a job on a thread of its own, which wakes the
//! window when it has something to show. Only tiles have a pool, since they queue by priority.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;

use crossbeam_channel::{Receiver, unbounded};
use terrella_planet::{Error, Progress, Result};

/// Wakes a window that sleeps between frames.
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

/// Dropping it cancels the job. A panic in the job becomes an error.
pub struct Task<T> {
    pub progress: Progress,
    outcomes: Receiver<Result<T>>,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(waker: &Waker, job: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        Self::start_in_steps(waker, |progress, _| job(progress))
    }

    /// The job may hand over unfinished results on its way. Read them with [`Self::latest`].
    pub fn start_in_steps(
        waker: &Waker,
        job: impl FnOnce(&Progress, &(dyn Fn(T) + Sync)) -> Result<T> + Send + 'static,
    ) -> Self {
        let progress = Progress::default();
        let (sender, outcomes) = unbounded();
        let watched = progress.clone();
        let waker = waker.clone();
        thread::spawn(move || {
            let deliver = |outcome: Result<T>| {
                let _ = sender.send(outcome);
                waker.wake();
            };
            let fault = "this hit a fault in Terrella; please report what you were doing";
            let run = || job(&watched, &|step| deliver(Ok(step)));
            let outcome = catch_unwind(AssertUnwindSafe(run));
            deliver(outcome.unwrap_or_else(|_| Err(Error::Invalid(fault.to_owned()))));
        });
        Self { progress, outcomes }
    }

    /// The newest result since the last call.
    pub fn latest(&self) -> Option<Result<T>> {
        self.outcomes.try_iter().last()
    }

    /// Empties the slot once its job has ended, and gives the outcome.
    pub fn finish(slot: &mut Option<Self>) -> Option<Result<T>> {
        let outcome = slot.as_ref()?.latest()?;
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

/// The answer to a question that keeps changing. One task runs at a time, and the last answer stands
/// until the next is ready.
pub struct BackgroundQuery<Q, A> {
    pub asked: Option<Q>,
    task: Option<Task<A>>,
    pub answer: Option<Arc<A>>,
    pub error: Option<Error>,
}

impl<Q, A> Default for BackgroundQuery<Q, A> {
    fn default() -> Self {
        Self { asked: None, task: None, answer: None, error: None }
    }
}

impl<Q: Clone + PartialEq + Send + 'static, A: Send + 'static> BackgroundQuery<Q, A> {
    /// The task for an earlier question is left to finish, so that answers come even while it changes.
    pub fn ask(&mut self, waker: &Waker, question: Q, job: impl FnOnce(Q) -> A + Send + 'static) {
        self.poll();
        self.start(waker, question, |question, _| Ok(job(question)));
    }

    /// The task for an earlier question is cancelled, and its answer is never shown.
    pub fn ask_instead(
        &mut self,
        waker: &Waker,
        question: Q,
        job: impl FnOnce(Q, &Progress) -> Result<A> + Send + 'static,
    ) {
        if self.asked.take_if(|asked| *asked != question).is_some() {
            self.task.iter().for_each(|stale| stale.progress.cancel());
        }
        self.poll();
        self.start(waker, question, job);
    }

    pub fn answer(&self) -> Option<&A> {
        self.answer.as_deref()
    }

    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    /// Whether the answer is still that of an earlier question.
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    fn poll(&mut self) {
        match Task::finish(&mut self.task).filter(|_| self.asked.is_some()) {
            Some(Ok(answer)) => (self.answer, self.error) = (Some(Arc::new(answer)), None),
            Some(Err(error)) => (self.answer, self.error) = (None, Some(error)),
            None => {}
        }
    }

    fn start(
        &mut self,
        waker: &Waker,
        question: Q,
        job: impl FnOnce(Q, &Progress) -> Result<A> + Send + 'static,
    ) {
        if self.task.is_none() && self.asked.as_ref() != Some(&question) {
            self.asked = Some(question.clone());
            self.task = Some(Task::start(waker, move |progress| job(question, progress)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn waker() -> (Waker, Receiver<()>) {
        let (woken, wakes) = unbounded();
        (Waker::new(move || woken.send(()).unwrap_or_default()), wakes)
    }

    #[test]
    fn a_job_that_panics_ends_in_an_error_and_wakes_the_window() {
        let (waker, wakes) = waker();
        let mut slot = Some(Task::<()>::start(&waker, |_| panic!("on purpose")));
        wakes.recv().unwrap();
        assert!(Task::finish(&mut slot).unwrap().unwrap_err().to_string().contains("fault"));
        assert!(slot.is_none());
    }

    #[test]
    fn a_stale_answer_is_shown_only_by_a_query_that_lets_it_finish() {
        let (waker, wakes) = waker();
        let mut patient = BackgroundQuery::default();
        let mut eager = BackgroundQuery::default();
        for question in [1, 2] {
            patient.ask(&waker, question, |question| 10 * question);
            eager.ask_instead(&waker, question, |question, _| Ok(10 * question));
            wakes.iter().take(2).for_each(drop);
        }
        assert_eq!((patient.answer(), eager.answer()), (Some(&10), None));
        eager.ask_instead(&waker, 2, |_, _| unreachable!());
        assert_eq!(eager.answer(), Some(&20));
    }
}
