//! Gives places their names: those of the register where it has them, and else new ones.

mod english;
mod fitness;
mod imitation;
mod language;
mod random;
mod renaming;
mod villages;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;
use terrella_detail::PointSampler;
use terrella_planet::LatLon;
use terrella_planet::base::hash::hash1;
use terrella_planet::terrain::RADIUS_KM;

use super::findings::Realms;
use super::{Gazetteer, NamedPlace, PlaceShape, vetting};
use crate::WorldState;
use crate::world_state::{PlaceKind, Register, RegisterEntry};
pub(super) use fitness::{is_fit, is_foreign};
use language::Language;
pub(crate) use language::home as people_at;
pub(crate) use random::{NameRng, capitalised};
pub(super) use villages::VillageNamer;

/// A point or a river keeps a name that is anchored within this many nominal kilometres.
const DRIFT_KM: f32 = 70.0;
/// No village has the name of a listed place within this many nominal kilometres.
const NAMESAKE_KM: f32 = 1500.0;
const MOST_TRIES: u32 = 400;

/// Where a name's own word comes from.
enum WordSource<'a> {
    Language(&'a Language),
    /// The same with no [`is_foreign`], which would rename the villages of a save of format 2.
    Unsifted(&'a Language),
    Imitation(&'a [String]),
}

/// A new name, of which `is_free` approves if any can be found.
fn invent(
    world: &WorldState,
    place: &NamedPlace,
    source: &WordSource,
    key: u32,
    is_free: impl Fn(&str) -> bool,
) -> String {
    let attempt = |attempt: u32| {
        let rng = &mut NameRng(hash1(key, attempt));
        match source {
            WordSource::Language(_) | WordSource::Unsifted(_)
                if rng.share() < english::share(place.kind) =>
            {
                Some(english::name(world, place, rng))
            }
            WordSource::Language(language) | WordSource::Unsifted(language) => {
                let word = language.word(place.kind, rng);
                (matches!(source, WordSource::Unsifted(_)) || is_foreign(&word))
                    .then(|| english::titled(place.kind, &word, rng))
            }
            WordSource::Imitation(words) => {
                Some(english::titled(place.kind, &imitation::word(words, attempt, rng), rng))
            }
        }
    };
    let mut fit = (0..MOST_TRIES).filter_map(attempt).filter(|name| is_fit(name)).peekable();
    let first = fit.peek().cloned().unwrap_or_default();
    fit.find(|name| is_free(name)).unwrap_or(first)
}

impl Gazetteer {
    /// A word of the language that is spoken at a place, with an ending that suits a kind.
    pub(crate) fn word_at(&self, at: DVec3, kind: PlaceKind, key: u32) -> String {
        let language = Language::of(&self.world, language::home(&self.world, at));
        let tongue = self.tongue_at(at);
        let attempt = |attempt: u32| {
            let rng = &mut NameRng(hash1(key, attempt));
            match tongue {
                Some(words) => Some(imitation::word(words, attempt, rng)),
                None => Some(language.word(kind, rng)).filter(|word| is_foreign(word)),
            }
        };
        (0..MOST_TRIES).filter_map(attempt).find(|word| is_fit(word)).unwrap_or_default()
    }
}

/// Keeps one world's register while it is surveyed.
pub(super) struct Registrar<'w> {
    world: &'w WorldState,
    register: Register,
    is_open: bool,
    /// Names and ids.
    taken: HashSet<String>,
    languages: HashMap<usize, Language>,
}

impl<'w> Registrar<'w> {
    /// `known` has the names that the world or its forebears have given.
    pub fn new(world: &'w WorldState, known: Option<Arc<Register>>) -> Self {
        let provenance = &world.names.provenance;
        let is_open = provenance.own.get().is_none();
        let fresh = || Register { entries: Vec::new(), has_distinct_villages: true };
        let register = known.map_or_else(fresh, |known| Register::clone(&known));
        let taken = register.entries.iter().flat_map(|e| [e.name.clone(), e.id.clone()]).collect();
        Self { world, register, is_open, taken, languages: HashMap::new() }
    }

    pub fn entries(&self) -> &[Arc<RegisterEntry>] {
        &self.register.entries
    }

    /// Whether places may be added. A saved world has all that it will have.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn finish(self) -> Register {
        self.register
    }

    /// `places` has the most important first, and so does the register. Those that get no name are
    /// dropped.
    pub fn name_features(&mut self, places: &mut Vec<NamedPlace>) {
        places.sort_by_key(|place| place.is_minor);
        let cell = |at: DVec3| self.world.grid.cell_at(at);
        let mut unnamed: HashMap<(PlaceKind, usize), Vec<usize>> = HashMap::new();
        for (index, place) in places.iter().enumerate().rev() {
            unnamed.entry((place.kind, cell(anchor(place).direction()))).or_default().push(index);
        }
        let adopt = |place: &mut NamedPlace, entry: &RegisterEntry| {
            place.id = entry.id.as_str().into();
            place.name = entry.name.as_str().into();
        };
        let mut strays = Vec::new();
        for entry in self.entries().iter().filter(|entry| entry.kind.is_geography()) {
            match unnamed.get_mut(&(entry.kind, cell(entry.at.direction()))).and_then(Vec::pop) {
                Some(index) => adopt(&mut places[index], entry),
                None => strays.push((&**entry, entry.at.direction())),
            }
        }
        for place in places.iter_mut().filter(|place| place.id.is_empty()) {
            let fits = |&(entry, at): &(&RegisterEntry, DVec3)| {
                family(entry.kind) == family(place.kind) && holds(place, at)
            };
            if let Some(index) = strays.iter().position(fits) {
                adopt(place, strays.remove(index).0);
            }
        }
        let point_sampler = PointSampler::new(self.world);
        let is_new = |place: &&mut NamedPlace| {
            self.is_open
                && place.id.is_empty()
                && !place.is_minor
                && self.is_on_changed_ground(place)
                && vetting::is_as_named(&point_sampler, place)
        };
        for place in places.par_iter_mut().filter(is_new).collect::<Vec<_>>() {
            self.enter(place, place.kind, place.near);
        }
        places.retain(|place| !place.id.is_empty());
    }

    fn is_on_changed_ground(&self, place: &NamedPlace) -> bool {
        let Some(changes) = &self.world.names.provenance.changes else { return true };
        match &place.shape {
            PlaceShape::Point => changes.holds(place.near),
            PlaceShape::River(course) => course.points.iter().any(|&at| changes.holds(at)),
            PlaceShape::Area(region) => {
                region.cells.iter().any(|&cell| changes.holds(region.grid.direction(cell as usize)))
            }
        }
    }

    /// A realm's towns are named in the language of its capital.
    pub fn name_towns(
        &mut self,
        towns: &mut [NamedPlace],
        seats: &mut [NamedPlace],
        realms: &Realms,
    ) {
        for town in towns.iter_mut().filter(|town| town.id.is_empty()) {
            let speakers = realms.index_at(town.near).map_or(town.near, |realm| seats[realm].near);
            self.enter(town, PlaceKind::Town, speakers);
        }
        for realm in seats.iter_mut().filter(|realm| realm.id.is_empty()) {
            self.enter(realm, PlaceKind::Realm, realm.near);
        }
    }

    fn enter(&mut self, place: &mut NamedPlace, kind: PlaceKind, speakers: DVec3) {
        let world = self.world;
        let at = anchor(place);
        let word = kind.word().replace(' ', "-");
        let key = hash1(world.recipe.seed_for(&word).key(), world.grid.cell_at(place.near) as u32);
        let mut ids = (0..).map(|attempt| format!("{word}-{:06x}", hash1(key, attempt) >> 8));
        let id = ids.find(|id| !self.taken.contains(id)).unwrap_or_default();
        let home = language::home(world, speakers);
        let language = self.languages.entry(home).or_insert_with(|| Language::of(world, home));
        let name = invent(world, place, &WordSource::Language(language), key, |name| {
            !self.taken.contains(name)
        });
        place.id = id.as_str().into();
        place.name = name.as_str().into();
        self.taken.extend([id.clone(), name.clone()]);
        self.register
            .entries
            .push(RegisterEntry { id, kind, name, at, population: place.population as u32 }.into());
    }
}

/// To about ten metres, which keeps a save small.
fn anchor(place: &NamedPlace) -> LatLon {
    let LatLon { lat, lon } = LatLon::of(place.near);
    LatLon::new((lat * 1e4).round() / 1e4, (lon * 1e4).round() / 1e4)
}

/// Kinds that an edit may turn into one another, and that can bear one another's names.
fn family(kind: PlaceKind) -> PlaceKind {
    match kind {
        PlaceKind::Gulf | PlaceKind::Bay => PlaceKind::Sea,
        PlaceKind::Hills => PlaceKind::Range,
        PlaceKind::Volcano => PlaceKind::Peak,
        PlaceKind::Continent => PlaceKind::Island,
        _ => kind,
    }
}

fn holds(place: &NamedPlace, anchor: DVec3) -> bool {
    let is_near = |at: &DVec3| (at.distance(anchor) as f32) < DRIFT_KM / RADIUS_KM;
    match &place.shape {
        PlaceShape::Point => is_near(&place.near),
        PlaceShape::River(course) => course.points.iter().any(is_near),
        PlaceShape::Area(region) => region.touches(anchor),
    }
}
