//! Answers that are kept up with the world, and an alarm.

use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use crate::streaming::Waker;
use crate::viewer::Globe;
use crate::viewer::task::{Same, Task};
use crate::world::Amendments;
use crate::{Error, Progress, Result, World};

type Asked<Q> = (Same<Amendments>, Q);

/// The answer to a question about the world on screen, kept up as either of them changes. One job
/// runs at a time, and the last answer stands until the next is ready.
pub struct Latest<Q, A> {
    asked: Option<(Weak<World>, Asked<Q>)>,
    task: Option<Task<A>>,
    answer: Option<Result<A>>,
}

impl<Q, A> Default for Latest<Q, A> {
    fn default() -> Self {
        Self { asked: None, task: None, answer: None }
    }
}

impl<Q: Clone + PartialEq + Send + 'static, A: Send + 'static> Latest<Q, A> {
    pub fn ask(
        &mut self,
        globe: &Globe,
        question: Q,
        job: impl FnOnce(&World, Q, &Progress) -> Result<A> + Send + 'static,
    ) {
        let Some(world) = globe.world().cloned() else { return };
        let question = (Same(globe.amendments.clone()), question);
        let is_same = |(asked_of, asked): &(Weak<World>, _)| {
            asked_of.as_ptr() == Arc::as_ptr(&world) && *asked == question
        };
        self.asked.take_if(|asked| !is_same(asked));
        let outcome = Task::finish(&mut self.task);
        match (&self.asked, &self.task) {
            (Some(_), _) => self.answer = outcome.or(self.answer.take()),
            (None, Some(stale)) => stale.progress.cancel(),
            (None, None) => {
                self.asked = Some((Arc::downgrade(&world), question.clone()));
                let job = move |progress: &Progress| {
                    job(&world.amended(&question.0.0), question.1, progress)
                };
                self.task = Some(Task::start(&globe.waker, job));
            }
        }
    }

    pub fn answer(&self) -> Option<&A> {
        self.answer.as_ref()?.as_ref().ok()
    }

    pub fn error(&self) -> Option<&Error> {
        self.answer.as_ref()?.as_ref().err()
    }

    /// Whether the answer is still that of an earlier question.
    pub fn is_behind(&self) -> bool {
        self.task.is_some()
    }
}

/// Wakes the window later. Under Bevy, egui's own delayed repaint draws frames all the while.
#[derive(Default)]
pub struct Alarm(Option<Instant>);

impl Alarm {
    pub fn ring_at(&mut self, time: Instant, waker: &Waker) {
        let now = Instant::now();
        if self.0.is_none_or(|due| due <= now || time + Duration::from_millis(1) < due) {
            self.0 = Some(time);
            let waker = waker.clone();
            thread::spawn(move || {
                thread::sleep(time - now);
                waker.wake();
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_that_panics_ends_in_an_error_and_wakes_the_window() {
        let (woken, wakes) = crossbeam_channel::bounded(1);
        let waker = Waker::new(move || woken.send(()).unwrap());
        let mut slot = Some(Task::<()>::start(&waker, |_| panic!("on purpose")));
        wakes.recv().unwrap();
        assert!(Task::finish(&mut slot).unwrap().unwrap_err().to_string().contains("fault"));
        assert!(slot.is_none());
    }
}
