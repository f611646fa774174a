//! How to make the world of one state.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use crate::world::Amendments;
use crate::{Progress, Recipe, Result, Sculpting, Stroke, World};

/// The land before any stroke.
struct Land {
    id: u64,
    /// Only land that its recipe may not make again is kept: a file's, or a picture's.
    kept: OnceLock<Arc<World>>,
}

impl Land {
    fn new() -> Arc<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Arc::new(Self { id: MADE.fetch_add(1, Ordering::Relaxed), kept: OnceLock::new() })
    }
}

#[derive(Clone)]
pub(crate) struct Plan {
    land: Arc<Land>,
    pub recipe: Recipe,
    /// Shared, since a history holds each of them many times.
    pub strokes: Vec<Arc<Stroke>>,
    pub sea_level_m: f64,
    /// What a document that starts with this plan has changed in the gazetteer.
    pub first_amendments: Arc<Amendments>,
}

/// A plan and its world.
#[derive(Clone)]
pub(crate) struct Built {
    pub plan: Arc<Plan>,
    pub world: Arc<World>,
}

impl Plan {
    pub fn new(recipe: Recipe) -> Self {
        let (strokes, first_amendments) = Default::default();
        Self { land: Land::new(), recipe, strokes, sea_level_m: 0.0, first_amendments }
    }

    /// The plan of a world that is already made.
    pub fn of(world: Arc<World>) -> Self {
        let mut plan = Self::new(world.recipe().clone()).sculpted(world.sculpting());
        plan.first_amendments = world.amendments.clone();
        plan.land.kept.get_or_init(|| world);
        plan
    }

    pub fn sculpted(self, sculpting: &Sculpting) -> Self {
        let strokes = sculpting.strokes.iter().cloned().map(Arc::new).collect();
        Self { strokes, sea_level_m: sculpting.sea_level_m, ..self }
    }

    /// Plans share an id if they differ only in what is done to one land.
    pub fn land_id(&self) -> u64 {
        self.land.id
    }

    pub fn is_sculpted(&self) -> bool {
        !self.strokes.is_empty() || self.sea_level_m != 0.0
    }

    /// Whether a recipe makes a variation of this world, not another.
    pub fn is_same_place(&self, recipe: &Recipe) -> bool {
        self.recipe.seed == recipe.seed && self.recipe.heightmap == recipe.heightmap
    }

    pub fn sculpting(&self) -> Sculpting {
        let strokes = self.strokes.iter().map(|stroke| Stroke::clone(stroke)).collect();
        Sculpting { strokes, sea_level_m: self.sea_level_m }
    }

    pub(super) fn on_new_land(&self, recipe: &Recipe) -> Self {
        Self { land: Land::new(), recipe: recipe.clone(), ..self.clone() }
    }

    pub(super) fn add(&mut self, stroke: Stroke) {
        let mut added = Sculpting { strokes: Vec::new(), sea_level_m: self.sea_level_m };
        added.add(stroke);
        self.strokes.extend(added.strokes.into_iter().map(Arc::new));
    }

    /// A world of this plan's land, if one is at hand.
    pub fn world_to_revise(&self, last: Option<&Built>) -> Option<Arc<World>> {
        let last = last.filter(|last| last.plan.land.id == self.land.id);
        last.map(|last| &last.world).or(self.land.kept.get()).cloned()
    }

    /// Makes the world, from the `last` one if that has the same land. `show_land` may be given the
    /// new land first, under the old climate.
    pub fn build(
        &self,
        last: Option<&Built>,
        progress: &Progress,
        show_land: impl FnOnce(World),
    ) -> Result<Arc<World>> {
        let world = match self.world_to_revise(last) {
            Some(world) => world,
            None => Arc::new(World::generate(&self.recipe, progress)?),
        };
        if self.recipe.heightmap.is_some() {
            self.land.kept.get_or_init(|| world.clone());
        }
        let sculpting = self.sculpting();
        if (world.recipe(), world.sculpting()) == (&self.recipe, &sculpting) {
            return Ok(world);
        }
        world.revised_in_steps(&self.recipe, &sculpting, progress, show_land).map(Arc::new)
    }
}
