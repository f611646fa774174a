//! New names for places, on request.

use std::collections::HashSet;

use glam::DVec3;
use terrella_planet::base::hash::{Seed, hash1};

use super::language::Language;
use super::{WordSource, invent, language};
use crate::gazetteer::{Gazetteer, NamedPlace};

impl Gazetteer {
    /// The words that the user wants names at a place to imitate.
    pub(crate) fn tongue_at(&self, at: DVec3) -> Option<&[String]> {
        let tongues = self.world.amendments.tongues.iter();
        let tongues = tongues.filter_map(|(id, words)| Some((self.place(id)?, words)));
        let spoken = tongues.filter(|(area, _)| area.region().is_some_and(|r| r.touches(at)));
        spoken.min_by(|a, b| a.0.area_km2().total_cmp(&b.0.area_km2())).map(|(_, words)| &words[..])
    }

    fn new_name(&self, place: &NamedPlace, key: u32, is_free: impl Fn(&str) -> bool) -> String {
        let world = &self.world;
        if let Some(words) = self.tongue_at(place.near) {
            return invent(world, place, &WordSource::Imitation(words), key, is_free);
        }
        let language = Language::of(world, language::home(world, place.near));
        invent(world, place, &WordSource::Language(&language), key, is_free)
    }

    /// For a place that is too slight to be listed.
    pub(crate) fn drawn_name(&self, place: &NamedPlace, key: u32) -> String {
        self.new_name(place, hash1(self.world.recipe.seed_for("crossings").key(), key), |_| true)
    }

    pub(crate) fn names(&self) -> HashSet<&str> {
        self.places.iter().map(|place| &*place.name).collect()
    }

    /// Another name for a place that is now called `name`, in the language that is spoken there.
    pub fn reroll(&self, place: &NamedPlace, name: &str) -> String {
        let mut taken = self.names();
        taken.insert(name);
        self.new_name(place, Seed::from_text(name).child(&place.id).key(), |name| {
            !taken.contains(name)
        })
    }

    /// The ids of the places in an area that the user has not named, with names like some words.
    pub fn imitations(&self, area: &NamedPlace, words: &[String]) -> Vec<(String, String)> {
        let mut renamed = Vec::<(String, String)>::new();
        let names = self.names();
        let Some(region) = area.region() else { return renamed };
        let changes = &self.world.amendments.places;
        let had_tongue = self.world.amendments.tongues.contains_key(&*area.id);
        for place in &self.places {
            let is_own = !had_tongue && changes.get(&*place.id).is_some_and(|of| of.name.is_some());
            if place.id != area.id
                && place.area_km2() < region.area_km2
                && region.touches(place.near)
                && !is_own
            {
                let key = Seed::from_text(&place.id).key();
                let is_free =
                    |name: &str| !names.contains(name) && renamed.iter().all(|(_, n)| n != name);
                let name = invent(&self.world, place, &WordSource::Imitation(words), key, is_free);
                renamed.push((place.id.to_string(), name));
            }
        }
        renamed
    }
}
