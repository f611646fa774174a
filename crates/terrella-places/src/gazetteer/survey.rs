//! All that follows from a world alone, found once and kept with it.

use std::sync::Arc;

use super::findings::{Latest, Realms, Survey};
use super::land::SurveyGrid;
use super::naming::Registrar;
use super::{NamedPlace, geography, population, towns};
use crate::WorldState;
use crate::world_state::Register;

const PLANS_KEPT: usize = 24;

impl Survey {
    pub fn of(world: &WorldState) -> Arc<Self> {
        let kept = || world.names.survey.get().cloned();
        // Two threads may both make it, since one that waited could be holding the other's work.
        kept().unwrap_or_else(|| {
            let made = Arc::new(Self::new(world));
            world.names.survey.get_or_init(|| made.clone());
            kept().unwrap_or(made)
        })
    }

    fn new(world: &WorldState) -> Self {
        let land = SurveyGrid::of(world);
        let of_base = || world.is_revised().then(|| register(&world.as_made()));
        let mut registrar = Registrar::new(world, world.names.provenance.latest().or_else(of_base));
        let density = population::density(&land);
        let (mut places, (towns, realms)) = rayon::join(
            || geography::find(&land, registrar.entries()),
            || {
                let mut towns = towns::found(&land, &density, &registrar);
                let realms = Realms::grow(&land, &density, &mut towns, &registrar);
                (towns, realms)
            },
        );
        let (mut realms, mut seats) = realms;
        let mut towns = towns;
        registrar.name_features(&mut places);
        registrar.name_towns(&mut towns, &mut seats, &realms);
        world.names.provenance.own.get_or_init(|| Arc::new(registrar.finish()));

        realms.ids = seats.iter().map(|realm| realm.id.clone()).collect();
        if world.recipe.people > 0.0 {
            let scaled = |town: NamedPlace| {
                let population = (town.population as f64 * world.recipe.people).ceil() as u64;
                NamedPlace { population, ..town }
            };
            places.extend(seats.into_iter().chain(towns.into_iter().map(scaled)));
        } else {
            realms = Realms::none(world);
        }
        Self {
            places,
            density,
            realms: Arc::new(realms),
            roads: Arc::default(),
            amended_realms: Latest::new(1),
            amended_roads: Latest::new(1),
            plans: Latest::new(PLANS_KEPT),
            chronicles: Latest::new(2),
        }
    }
}

/// The names that a save of this world keeps.
pub fn register(world: &WorldState) -> Arc<Register> {
    if world.names.provenance.own.get().is_none() {
        Survey::of(world);
    }
    world.names.provenance.own.get().cloned().unwrap_or_default()
}
