//! Tells the user what an edit has flooded or taken away.

use std::sync::Arc;

use terrella_places::WorldState;
use terrella_places::document::{Document, Losses, losses};

use super::chrome::Notices;
use super::widgets::Task;
use crate::viewer::Globe;

#[derive(Default)]
pub struct LossReport {
    /// The earliest world that has not been compared with a later one.
    before: Option<Arc<WorldState>>,
    task: Option<Task<Losses>>,
    /// What was last said to be flooded, which a later edit or an undo may make untrue.
    said: Option<String>,
}

impl LossReport {
    pub fn compare_with(&mut self, before: Arc<WorldState>) {
        self.before.get_or_insert(before);
    }

    pub fn poll(&mut self, document: &Document, globe: &Globe, notices: &mut Notices) {
        if let Some(Ok(Losses { flooded, gone })) = Task::finish(&mut self.task) {
            self.said.iter().for_each(|stale| notices.retract(stale));
            self.said.clone_from(&flooded);
            flooded.into_iter().for_each(|news| notices.note(news));
            gone.into_iter().for_each(|news| notices.tell(news));
        }
        // Waiting for the globe's names spares surveying the world twice.
        let is_free = self.task.is_none() && !globe.listings.is_busy();
        let Some(after) = globe.generator.world_of(document.plan()).filter(|_| is_free) else {
            return;
        };
        let Some(before) = self.before.take() else { return };
        let after = after.amended(document.amendments());
        let markers = document.markers().clone();
        self.task = Some(Task::start(&globe.waker, move |_| losses(&before, &after, &markers)));
    }
}
