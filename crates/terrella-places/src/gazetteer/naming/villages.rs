//! Names for villages, which are too many to register.

use std::collections::HashMap;
use std::sync::OnceLock;

use glam::DVec3;
use terrella_planet::terrain::RADIUS_KM;

use super::fitness::{is_fit, is_foreign};
use super::language::Language;
use super::{MOST_TRIES, NAMESAKE_KM, WordSource, invent, language};
use crate::gazetteer::{Gazetteer, NamedPlace, register};

/// Names the villages of one gazetteer.
pub(crate) struct VillageNamer<'g> {
    pub(crate) gazetteer: &'g Gazetteer,
    /// Where each listed place is, by the name that it was given.
    pub(crate) listed: HashMap<&'g str, DVec3>,
    languages: Vec<OnceLock<Language>>,
    are_distinct: bool,
}

impl<'g> VillageNamer<'g> {
    pub fn new(gazetteer: &'g Gazetteer) -> Self {
        Self {
            gazetteer,
            listed: gazetteer
                .survey
                .places
                .iter()
                .map(|place| (&*place.name, place.near))
                .collect(),
            languages: (0..language::HOMES).map(|_| OnceLock::new()).collect(),
            are_distinct: register(&gazetteer.world).has_distinct_villages,
        }
    }

    /// `slot` is its face, and its place on that face's lattice of villages.
    pub fn name(&self, village: &NamedPlace, slot: [u32; 3]) -> String {
        let world = &self.gazetteer.world;
        let at = village.near;
        let drawn = |source: WordSource| {
            invent(world, village, &source, world.recipe.seed_for(&village.id).key(), |_| true)
        };
        if let Some(words) = self.gazetteer.tongue_at(at) {
            return drawn(WordSource::Imitation(words));
        }
        let home = language::home(world, at);
        let language = self.languages[home].get_or_init(|| Language::of(world, home));
        if !self.are_distinct {
            return drawn(WordSource::Unsifted(language));
        }
        let is_free = |name: &String| {
            let is_far = |other: &DVec3| other.distance(at) as f32 * RADIUS_KM > NAMESAKE_KM;
            self.listed.get(&**name).is_none_or(is_far) && is_fit(name) && is_foreign(name)
        };
        let mut words = (0..MOST_TRIES).filter_map(|attempt| language.numbered_word(slot, attempt));
        words.find(is_free).unwrap_or_else(|| drawn(WordSource::Language(language)))
    }
}
