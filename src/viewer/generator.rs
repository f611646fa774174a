//! Makes worlds on a background thread, one job at a time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::planet::Planet;
use crate::streaming::Waker;
use crate::{Error, Progress, Recipe, Result, World};

/// Cells along a face of the coarse world that is shown while the first real one is made.
const PREVIEW_CELLS: u32 = 64;

enum Order {
    Generate { recipe: Box<Recipe>, preview: bool },
    Adopt(Arc<World>),
}

struct Job {
    order: Order,
    progress: Progress,
    results: Sender<Result<Planet>>,
}

pub(crate) struct Generator {
    jobs: Sender<Job>,
    /// Dropping the receiver discards whatever a superseded job still makes.
    current: Option<(Progress, Receiver<Result<Planet>>)>,
    has_delivered: bool,
    /// Why the last job failed. Whoever shows it clears it.
    pub error: Option<String>,
}

impl Generator {
    pub fn new(waker: Waker) -> Self {
        let (jobs, queue) = unbounded::<Job>();
        std::thread::spawn(move || queue.iter().for_each(|job| job.run(&waker)));
        Self { jobs, current: None, has_delivered: false, error: None }
    }

    /// Starts a world in place of any that is being made. The one on screen stays until it is done.
    pub fn generate(&mut self, recipe: Recipe) {
        // Reading a heightmap is most of its world's work, and would be done twice.
        let is_slow = recipe.cells > 2 * PREVIEW_CELLS && recipe.heightmap.is_none();
        let preview = is_slow && !self.has_delivered;
        self.start(Order::Generate { recipe: Box::new(recipe), preview });
    }

    /// Shows a world that was loaded or made elsewhere.
    pub fn adopt(&mut self, world: Arc<World>) {
        self.start(Order::Adopt(world));
    }

    pub fn cancel(&mut self) {
        if let Some((progress, _)) = self.current.take() {
            progress.cancel();
        }
    }

    /// Of the job in hand, if there is one.
    pub fn progress(&self) -> Option<&Progress> {
        self.current.as_ref().map(|(progress, _)| progress)
    }

    fn start(&mut self, order: Order) {
        self.cancel();
        let (progress, (results, receiver)) = (Progress::default(), unbounded());
        (self.current, self.error) = (Some((progress.clone(), receiver)), None);
        let _ = self.jobs.send(Job { order, progress, results });
    }

    pub(super) fn finished(&mut self) -> Option<Planet> {
        let result = self.current.as_ref()?.1.try_recv().ok()?;
        if !result.as_ref().is_ok_and(|planet| planet.is_preview) {
            self.current = None;
        }
        self.has_delivered |= result.is_ok();
        result.map_err(|error| self.error = Some(error.to_string())).ok()
    }
}

impl Drop for Generator {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Job {
    fn run(&self, waker: &Waker) {
        let deliver = |result| {
            let _ = self.results.send(result);
            waker.wake();
        };
        let made = catch_unwind(AssertUnwindSafe(|| self.make(|preview| deliver(Ok(preview)))));
        let fault = "making this world hit a fault in Terrella; please report its recipe";
        deliver(made.unwrap_or_else(|_| Err(Error::Invalid(fault.to_owned()))));
    }

    fn make(&self, show_preview: impl Fn(Planet)) -> Result<Planet> {
        self.progress.check()?;
        let world = match &self.order {
            Order::Adopt(world) => world.clone(),
            Order::Generate { recipe, preview } => {
                if *preview {
                    self.progress.begin("Sketching the planet", 0.0..0.0)?;
                    let coarse = Recipe { cells: PREVIEW_CELLS, ..Recipe::clone(recipe) };
                    let world = Arc::new(World::generate(&coarse, &Progress::default())?);
                    show_preview(Planet { is_preview: true, ..Planet::new(world) });
                }
                Arc::new(World::generate(recipe, &self.progress)?)
            }
        };
        self.progress.begin("Painting the globe", 1.0..1.0)?;
        Ok(Planet::new(world))
    }
}
