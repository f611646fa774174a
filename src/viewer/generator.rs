//! Makes the world of the latest plan, on a background thread.
//!
//! One job runs at a time. Edits that come meanwhile do not cancel it, or a busy brush would never
//! see a result: they are merged into one further run. Only other land cancels.

use crate::globe::prepared_world::Reusable;
use std::sync::Arc;

use terrella_places::WorldState;
use terrella_places::document::{BuiltWorld, Plan};
use terrella_planet::{Error, Progress, Recipe, Result, updated};

use crate::globe::background::{Task, Waker};
use crate::globe::prepared_world::{PreparedWorld, Stage};

/// Cells along a face of the coarse world that is shown while the first real one is made.
const PREVIEW_CELLS: u32 = 64;

struct GenerationJob {
    plan: Arc<Plan>,
    task: Task<PreparedWorld>,
    /// Whether it was cancelled for another plan's sake, and not by the user.
    is_superseded: bool,
}

pub(crate) struct Generator {
    waker: Waker,
    wanted: Option<Arc<Plan>>,
    job: Option<GenerationJob>,
    built: Option<BuiltWorld>,
    /// Of that world, while it is the one on screen.
    reusable: Option<Reusable>,
    /// Whether the globe shows the unfinished world of a job, in place of `built`.
    shows_unfinished: bool,
    /// Why the wanted world was not made. Whoever deals with it takes it.
    pub failure: Option<Error>,
}

impl Generator {
    pub fn new(waker: Waker) -> Self {
        Self {
            waker,
            wanted: None,
            job: None,
            built: None,
            reusable: None,
            shows_unfinished: false,
            failure: None,
        }
    }

    /// The world on screen stays until this one is done. Asking twice does nothing.
    pub fn want(&mut self, plan: &Arc<Plan>) {
        if self.is_wanted(plan) {
            return;
        }
        self.wanted = Some(plan.clone());
        let is_at_hand = self.world_of(plan).is_some();
        match &mut self.job {
            Some(job) if is_at_hand || job.plan.land_id() != plan.land_id() => {
                job.is_superseded = true;
                job.task.progress.cancel();
            }
            Some(_) => {}
            None => self.start(),
        }
    }

    /// The last world that was finished.
    pub fn built(&self) -> Option<&BuiltWorld> {
        self.built.as_ref()
    }

    pub fn world_of(&self, plan: &Arc<Plan>) -> Option<&Arc<WorldState>> {
        self.built().filter(|built| Arc::ptr_eq(&built.plan, plan)).map(|built| &built.world)
    }

    /// Of the job in hand, if there is one. Cancelling it is a failure.
    pub fn progress(&self) -> Option<&Progress> {
        self.job.as_ref().map(|job| &job.task.progress)
    }

    /// The next thing to show, if there is one.
    pub(super) fn poll(&mut self) -> Option<PreparedWorld> {
        let job = self.job.as_ref()?;
        let result = job.task.latest()?;
        if result.as_ref().is_ok_and(|planet| planet.stage != Stage::Finished) {
            let planet = result.ok().filter(|_| !job.is_superseded)?;
            self.shows_unfinished = true;
            self.reusable = None;
            return Some(planet);
        }
        let GenerationJob { plan, is_superseded, .. } = self.job.take()?;
        let planet = match result {
            _ if is_superseded => None,
            Ok(planet) => Some(planet),
            Err(error) if self.is_wanted(&plan) || matches!(error, Error::Cancelled) => {
                self.failure = Some(error);
                return None;
            }
            Err(_) => None,
        };
        if let Some(PreparedWorld { world, .. }) = &planet {
            self.built = Some(BuiltWorld { plan, world: world.clone() });
            self.shows_unfinished = false;
        }
        self.reusable = planet.as_ref().map(PreparedWorld::reusable).or(self.reusable.take());
        self.start();
        planet
    }

    fn is_wanted(&self, plan: &Arc<Plan>) -> bool {
        self.wanted.as_ref().is_some_and(|wanted| Arc::ptr_eq(wanted, plan))
    }

    /// Does nothing if the wanted world is on screen.
    fn start(&mut self) {
        let is_due = |plan: &Arc<Plan>| self.shows_unfinished || self.world_of(plan).is_none();
        let Some(plan) = self.wanted.clone().filter(is_due) else { return };
        let last = self.built.clone();
        let wanted = plan.clone();
        let reusable = self.reusable.clone();
        let task = Task::start_in_steps(&self.waker, move |progress, show| {
            make(&wanted, last, reusable, progress, show)
        });
        self.job = Some(GenerationJob { plan, task, is_superseded: false });
    }
}

fn make(
    plan: &Plan,
    last: Option<BuiltWorld>,
    reusable: Option<Reusable>,
    progress: &Progress,
    show: &(dyn Fn(PreparedWorld) + Sync),
) -> Result<PreparedWorld> {
    terrella_planet::base::memory::keep_freed();
    let recipe = &plan.recipe;
    // Reading a heightmap is most of its world's work, and would be done twice.
    let is_slow = recipe.cells > 2 * PREVIEW_CELLS && recipe.heightmap.is_none();
    if is_slow && last.is_none() && plan.world_to_revise(None).is_none() {
        progress.begin("Sketching the planet", 0.0..0.0)?;
        let coarse = updated!(Recipe { cells: PREVIEW_CELLS, ..recipe.clone() });
        show(PreparedWorld::new(
            Arc::new(WorldState::generate(&coarse, &Progress::default())?),
            Stage::Preview,
        ));
    }
    // The new land is painted while its climate and rivers are being made.
    let world = std::thread::scope(|scope| {
        let paint = |land: WorldState| show(PreparedWorld::new(Arc::new(land), Stage::LandOnly));
        plan.build(last.as_ref(), progress, |land| drop(scope.spawn(move || paint(land))))
    })?;
    // It is too late to cancel.
    let _ = progress.begin("Painting the globe", 1.0..1.0);
    Ok(PreparedWorld::after(reusable, world, Stage::Finished))
}

#[cfg(test)]
mod tests {
    use crossbeam_channel::unbounded;
    use terrella_places::document::{Document, Edit};
    use terrella_places::world_state::samples::small_recipe;

    use super::*;

    /// The finished worlds that are shown for some plans, all asked for at once.
    fn shown(plans: &[Arc<Plan>]) -> (Vec<Arc<WorldState>>, Option<Error>) {
        let (woken, wakes) = unbounded();
        let mut generator = Generator::new(Waker::new(move || woken.send(()).unwrap_or_default()));
        plans.iter().for_each(|plan| generator.want(plan));
        let mut worlds = Vec::new();
        while generator.progress().is_some() {
            wakes.recv().unwrap();
            worlds.extend(generator.poll().filter(|p| p.stage == Stage::Finished).map(|p| p.world));
        }
        (worlds, generator.failure.take())
    }

    fn plan(seed: u32) -> Plan {
        Plan::new(updated!(Recipe { seed: seed.to_string(), cells: 32, ..small_recipe() }))
    }

    #[test]
    fn of_twenty_lands_asked_for_only_the_last_is_shown() {
        let (worlds, failure) = shown(&(1..=20).map(plan).map(Arc::new).collect::<Vec<_>>());
        assert!(failure.is_none() && worlds.len() == 1 && worlds[0].recipe().seed == "20");
    }

    #[test]
    fn edits_during_a_job_let_it_finish_and_are_merged_into_one_more() {
        let mut document = Document::new(plan(1), Vec::new(), None);
        let flood = |metres: u8| {
            document.apply(Edit::SeaLevel { metres: metres.into() });
            document.plan().clone()
        };
        let (worlds, _) = shown(&(1..=20).map(flood).collect::<Vec<_>>());
        let levels: Vec<f64> = worlds.iter().map(|world| world.sculpting().sea_level_m).collect();
        assert_eq!(levels, [1.0, 20.0]);
    }

    #[test]
    fn a_failure_names_its_cause() {
        let recipe =
            updated!(Recipe { heightmap: Some("no such file.png".into()), ..small_recipe() });
        let (worlds, failure) = shown(&[Arc::new(Plan::new(recipe))]);
        assert!(worlds.is_empty() && failure.unwrap().to_string().contains("no such file.png"));
    }
}
