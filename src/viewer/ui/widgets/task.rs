//! Background work for the panels: questions about the world on screen, and an alarm.

use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use terrella_places::WorldState;
use terrella_places::world_state::Amendments;
use terrella_planet::{Progress, Result};

pub use crate::globe::background::Task;
use crate::globe::background::{BackgroundQuery, Same, Waker};
use crate::viewer::Globe;

/// A question about one world, which it does not keep alive.
#[derive(Clone)]
pub struct WorldQuestion<Q> {
    world: Weak<WorldState>,
    amendments: Same<Amendments>,
    question: Q,
}

impl<Q: PartialEq> PartialEq for WorldQuestion<Q> {
    fn eq(&self, other: &Self) -> bool {
        self.world.ptr_eq(&other.world)
            && self.amendments == other.amendments
            && self.question == other.question
    }
}

pub type WorldQuery<Q, A> = BackgroundQuery<WorldQuestion<Q>, A>;

impl<Q: Clone + PartialEq + Send + 'static, A: Send + 'static> WorldQuery<Q, A> {
    /// It is asked again whenever the question or the world on screen changes.
    pub fn ask_of_world(
        &mut self,
        globe: &Globe,
        question: Q,
        job: impl FnOnce(&WorldState, Q, &Progress) -> Result<A> + Send + 'static,
    ) {
        let Some(world) = globe.world().cloned() else { return };
        let amendments = Same(globe.amendments.clone());
        let asked = WorldQuestion { world: Arc::downgrade(&world), amendments, question };
        self.ask_instead(&globe.waker, asked, move |asked, progress| {
            job(&world.amended(&asked.amendments.0), asked.question, progress)
        });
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
            Task::start(waker, move |_| {
                thread::sleep(time - now);
                Ok(())
            });
        }
    }
}
