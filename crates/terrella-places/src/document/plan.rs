//! How to make the world of one state.
//!
//! A plan's world is first made from that of the plan before it, so that an edit changes as little as
//! it can. The plan then keeps what it inherited, and makes the very same world whenever it is asked.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use terrella_planet::world::Checkpoint;
use terrella_planet::{Progress, Recipe, Result, Sculpting, Stroke, updated};

use crate::WorldState;
use crate::gazetteer::register;
use crate::world_state::{Amendments, Provenance};

fn new_id() -> u64 {
    static MADE: AtomicU64 = AtomicU64::new(0);
    MADE.fetch_add(1, Ordering::Relaxed)
}

/// Where land comes from, when the plan before has the same settings for it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// The recipe, and its picture as that is now.
    Recipe,
    /// The earlier heights, as if this recipe's climate had always been theirs.
    EarlierHeights,
}

/// The land before any stroke.
struct BaseLand {
    id: u64,
    origin: Origin,
    /// What it was first made from, whatever settings later plans have.
    recipe: OnceLock<Recipe>,
    /// Only land that its recipe may not make again is kept: a file's, or a picture's.
    kept: OnceLock<Arc<WorldState>>,
}

impl BaseLand {
    fn new(origin: Origin) -> Arc<Self> {
        Arc::new(Self { id: new_id(), origin, recipe: OnceLock::new(), kept: OnceLock::new() })
    }
}

/// What a plan has made.
enum PlanOutcome {
    Whole(Arc<WorldState>),
    Checkpoint(Checkpoint, Arc<Provenance>),
}

impl PlanOutcome {
    fn provenance(&self) -> &Provenance {
        match self {
            Self::Whole(world) => &world.names.provenance,
            Self::Checkpoint(_, provenance) => provenance,
        }
    }

    fn checkpoint(&self) -> Option<&Checkpoint> {
        if let Self::Checkpoint(checkpoint, _) = self { Some(checkpoint) } else { None }
    }
}

pub struct Plan {
    pub id: u64,
    land: Arc<BaseLand>,
    pub recipe: Recipe,
    /// Shared, since a history holds each of them many times.
    pub strokes: Vec<Arc<Stroke>>,
    pub sea_level_m: f64,
    /// What a document that starts with this plan has changed in the gazetteer.
    pub first_amendments: Arc<Amendments>,
    /// The plan that it was edited from, until it has an outcome.
    earlier: Mutex<Option<Arc<Plan>>>,
    outcome: OnceLock<PlanOutcome>,
}

/// A plan and its world.
#[derive(Clone)]
pub struct BuiltWorld {
    pub plan: Arc<Plan>,
    pub world: Arc<WorldState>,
}

impl Plan {
    pub fn new(recipe: Recipe) -> Self {
        Self {
            id: new_id(),
            land: BaseLand::new(Origin::Recipe),
            recipe,
            strokes: Vec::new(),
            sea_level_m: 0.0,
            first_amendments: Arc::default(),
            earlier: Mutex::default(),
            outcome: OnceLock::new(),
        }
    }

    /// The plan of a world that is already made.
    pub fn of(world: Arc<WorldState>) -> Self {
        let mut plan = Self::new(world.recipe().clone()).sculpted(world.sculpting());
        plan.first_amendments = world.amendments.clone();
        plan.land.kept.get_or_init(|| world.clone());
        plan.outcome.get_or_init(|| PlanOutcome::Whole(world));
        plan
    }

    /// The same again, to be edited.
    pub fn successor(self: &Arc<Self>) -> Self {
        Self {
            land: self.land.clone(),
            strokes: self.strokes.clone(),
            sea_level_m: self.sea_level_m,
            earlier: Mutex::new(Some(self.clone())),
            ..Self::new(self.recipe.clone())
        }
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

    pub(super) fn has_been_built(&self) -> bool {
        self.outcome.get().is_some()
    }

    /// Whether a recipe makes a variation of this world, not another.
    pub fn is_same_place(&self, recipe: &Recipe) -> bool {
        self.recipe.seed == recipe.seed && self.recipe.heightmap == recipe.heightmap
    }

    pub fn sculpting(&self) -> Sculpting {
        let strokes = self.strokes.iter().map(|stroke| Stroke::clone(stroke)).collect();
        updated!(Sculpting { strokes, sea_level_m: self.sea_level_m, ..Sculpting::default() })
    }

    pub(super) fn on_new_land(self, origin: Origin) -> Self {
        Self { land: BaseLand::new(origin), ..self }
    }

    pub(super) fn add(&mut self, stroke: Stroke) {
        let mut added = updated!(Sculpting {
            strokes: Vec::new(),
            sea_level_m: self.sea_level_m,
            ..Sculpting::default()
        });
        added.add(stroke);
        self.strokes.extend(added.strokes.into_iter().map(Arc::new));
    }

    /// A world of this plan's land if one is at hand, with a number that no other world has.
    pub fn world_to_revise(&self, last: Option<&BuiltWorld>) -> Option<(u64, Arc<WorldState>)> {
        let last = last.filter(|last| last.plan.land.id == self.land.id);
        let kept = || Some((self.land.id, self.land.kept.get()?.clone()));
        last.map(|last| (last.plan.id, last.world.clone())).or_else(kept)
    }

    /// Makes the world. The `last` one that was made saves time. `show_land` may be given the new land
    /// first, under the old climate.
    pub fn build(
        &self,
        last: Option<&BuiltWorld>,
        progress: &Progress,
        show_land: impl FnOnce(WorldState),
    ) -> Result<Arc<WorldState>> {
        if self.has_been_built() {
            return self.build_again(last, progress);
        }
        let forebear = self.built_forebear();
        let before = match &forebear {
            Some(forebear) if forebear.land.id == self.land.id => {
                forebear.build_again(last, progress)?
            }
            _ => self.first_land(forebear.as_deref(), last, progress)?,
        };
        let mut world =
            before.revised_in_steps(&self.recipe, &self.sculpting(), progress, show_land)?;
        // The user may come to see the earlier world's places, and change one, while this is made.
        let is_edited = !Arc::ptr_eq(&world.names, &before.names);
        if is_edited
            && forebear.is_some()
            && world.names.provenance.latest() != Some(register(&before))
        {
            world = before.edited_into(world.planet);
        }
        let earlier = forebear.as_ref().and_then(|plan| plan.outcome.get()?.checkpoint());
        let provenance = world.names.provenance.clone();
        self.outcome.get_or_init(|| PlanOutcome::Checkpoint(world.checkpoint(earlier), provenance));
        *self.earlier() = None;
        Ok(world.into())
    }

    fn earlier(&self) -> MutexGuard<'_, Option<Arc<Self>>> {
        self.earlier.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Edits that came too fast to be made one by one are passed over.
    fn built_forebear(&self) -> Option<Arc<Self>> {
        let first = self.earlier().clone();
        std::iter::successors(first, |plan| plan.earlier().clone())
            .find(|plan| plan.has_been_built())
    }

    fn build_again(
        &self,
        last: Option<&BuiltWorld>,
        progress: &Progress,
    ) -> Result<Arc<WorldState>> {
        let outcome = match (self.outcome.get(), last) {
            (_, Some(last)) if last.plan.id == self.id => return Ok(last.world.clone()),
            (Some(PlanOutcome::Whole(world)), _) => return Ok(world.clone()),
            (outcome, _) => outcome,
        };
        let land = self.land(last, progress)?;
        let Some(PlanOutcome::Checkpoint(checkpoint, provenance)) = outcome else {
            return Ok(land);
        };
        let planet = land.at_checkpoint(&self.recipe, &self.sculpting(), checkpoint, progress)?;
        Ok(land.with_planet(planet).with_provenance(provenance.clone()).into())
    }

    /// Any world of this plan's land.
    fn land(&self, last: Option<&BuiltWorld>, progress: &Progress) -> Result<Arc<WorldState>> {
        match self.world_to_revise(last) {
            Some((_, world)) => Ok(world),
            None => {
                WorldState::generate(self.land.recipe.get_or_init(|| self.recipe.clone()), progress)
                    .map(Arc::new)
            }
        }
    }

    /// For land that no forebear has. It takes over the names of the land before it.
    fn first_land(
        &self,
        forebear: Option<&Self>,
        last: Option<&BuiltWorld>,
        progress: &Progress,
    ) -> Result<Arc<WorldState>> {
        let alike = forebear.filter(|forebear| forebear.recipe.has_same_land(&self.recipe));
        let alike = alike.map(|forebear| forebear.build_again(last, progress)).transpose()?;
        let planet = match &alike {
            Some(alike)
                if self.land.origin == Origin::EarlierHeights
                    && self.world_to_revise(last).is_none() =>
            {
                alike.remade(self.land.recipe.get_or_init(|| self.recipe.clone()), progress)?
            }
            _ => self.land(last, progress)?.base().clone(),
        };
        if let Some(shown) =
            last.filter(|last| forebear.is_some_and(|plan| plan.id == last.plan.id))
        {
            register(&shown.world);
        }
        let inherited = forebear.and_then(|plan| plan.outcome.get()?.provenance().latest());
        let world = WorldState::from(planet).inheriting(inherited);
        // A picture that is read again may not have changed.
        let is_unchanged = |alike: &Arc<WorldState>| {
            self.land.origin == Origin::Recipe
                && alike.base().terrain.elevation_m[..] == world.terrain.elevation_m[..]
        };
        let world = alike.filter(is_unchanged).unwrap_or_else(|| world.into());
        if self.recipe.heightmap.is_some() {
            self.land.kept.get_or_init(|| world.clone());
        }
        Ok(world)
    }
}
