//! A reason for every place: what the land yields, who lives there, what befell them, and the weather.
//!
//! The present is fixed, and the past is worked back from it. Each town and realm has a [`Record`] that
//! depends only on itself and its neighbours, so an edit changes only the history that it touches.

mod arms;
mod faiths;
mod farming;
mod geology;
mod goods;
mod happenings;
mod land_layers;
mod land_pages;
mod page;
mod peoples;
mod realm_pages;
mod realm_past;
mod rulers;
mod setting;
mod sites;
mod teller;
#[cfg(test)]
mod tests;
mod told;
mod town_pages;
mod trade;
mod wars;
mod weather;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;
use terrella_planet::base::hash::hash1;

use crate::gazetteer::{Gazetteer, NamedPlace, PlaceOrigin};
use crate::world_state::PlaceKind;
use crate::world_state::chronicle::{Chronicle, Record};
pub use arms::{SHIELD, blazon, shield_pieces};
pub use land_layers::{class_names, classes};
use setting::HistoryContext;
pub use told::{HistoryEvent, Linked, Lore, PlacePage, Span, present_year};
pub use weather::{DAYS_A_YEAR, DayWeather, WeatherStation, weather_on_way};

/// The ids of places that only the past has start with this.
pub const RELIC: &str = "past-";

/// A town or a realm that has a record, with a hash of what that depends on.
pub(crate) type ChronicleInputs = Vec<(Arc<str>, u32)>;

impl Gazetteer {
    /// Those that history may tell of. A secret is never among them.
    fn is_told(place: &NamedPlace) -> bool {
        let is_town = place.kind.is_settlement()
            && (place.kind != PlaceKind::Village || place.origin == PlaceOrigin::Marker);
        (is_town || place.kind == PlaceKind::Realm) && !place.is_secret && !place.is_drowned
    }

    fn chronicle_inputs(&self) -> ChronicleInputs {
        let key = |id: &str| self.world.recipe.seed_for(id).key();
        let told = || self.places.iter().filter(|place| Self::is_told(place));
        let mut bases: HashMap<&str, u32> = HashMap::new();
        for town in told().filter(|place| place.kind != PlaceKind::Realm) {
            let realm = self.realm_id_of(town);
            let basis = hash1(
                realm.map_or(0, key),
                2 * self.world.grid.cell_at(town.near) as u32
                    + u32::from(town.kind == PlaceKind::Capital),
            );
            bases.insert(&town.id, hash1(basis, u32::from(town.seeks_shore())));
            realm
                .into_iter()
                .for_each(|realm| *bases.entry(realm).or_default() ^= hash1(basis, key(&town.id)));
        }
        told()
            .map(|place| (place.id.clone(), bases.get(&*place.id).copied().unwrap_or(0)))
            .collect()
    }

    /// The saved records that still fit. None of them tells of a secret.
    pub fn saved_chronicle(&self) -> Chronicle {
        let known: HashSet<&str> = self
            .places
            .iter()
            .filter(|place| !place.is_secret && !place.is_drowned)
            .map(|place| &*place.id)
            .collect();
        let is_known = |id: &str| known.contains(id) || id.starts_with(RELIC);
        let saved = |(id, basis): (Arc<str>, u32)| {
            let record = self
                .world
                .chronicle
                .get(&*id)
                .filter(|record| record.basis == basis && record.mentions().all(is_known))?;
            Some((id.to_string(), record.clone()))
        };
        self.chronicle_inputs().into_iter().filter_map(saved).collect()
    }

    /// Those, and new ones for the rest. It is empty while history is off.
    pub fn chronicle(&self) -> Arc<Chronicle> {
        if self.world.amendments.history.is_off {
            return Arc::default();
        }
        let mut inputs = self.chronicle_inputs();
        // Any other place may be mentioned, so its going counts as a change too.
        let others = self
            .places
            .iter()
            .filter(|place| !Self::is_told(place) && place.kind.is_geography() && !place.is_secret);
        let key = inputs.iter().cloned().chain(others.map(|place| (place.id.clone(), 0))).collect();
        self.survey.chronicles.get_shared(key, || {
            let mut chronicle = self.saved_chronicle();
            inputs.retain(|(id, _)| !chronicle.contains_key(&**id));
            if inputs.is_empty() && chronicle.len() == self.world.chronicle.len() {
                return self.world.chronicle.clone();
            }
            if !inputs.is_empty() {
                let setting = HistoryContext::of(self);
                chronicle.par_extend(inputs.par_iter().filter_map(|(id, basis)| {
                    Some((id.to_string(), Record { basis: *basis, ..setting.record(id)? }))
                }));
            }
            Arc::new(chronicle)
        })
    }
}

impl HistoryContext<'_> {
    fn record(&self, id: &str) -> Option<Record> {
        let mut record = match self.town_with_id(id) {
            Some(town) => town_pages::record(self, town),
            None => realm_pages::record(
                self,
                self.realms.iter().position(|realm| *realm.place.id == *id)?,
            ),
        };
        record.events.retain(|event| self.is_in_time(event));
        record.events.sort_by_key(|event| event.year);
        Some(record)
    }
}
