//! Gives places their names: those of the register where it has them, and else new ones.

mod english;
mod fitness;
mod imitation;
mod language;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

pub(super) use fitness::{is_fit, is_foreign};
use glam::DVec3;
use language::Language;
use rayon::prelude::*;

use super::realms::Realms;
use super::{Gazetteer, Place, Shape, register, vetting};
use crate::base::hash::{Seed, hash1, unit};
use crate::detail::Spotter;
use crate::terrain::RADIUS_KM;
use crate::world::{Entry, Kind, Register};
use crate::{LatLon, World};

/// A point or a river keeps a name that is anchored within this many nominal kilometres.
const DRIFT_KM: f32 = 70.0;
/// No village has the name of a listed place within this many nominal kilometres.
const NAMESAKE_KM: f32 = 1500.0;
const MOST_TRIES: u32 = 400;

/// A repeatable stream of choices.
pub(super) struct Dice(u32);

impl Dice {
    fn share(&mut self) -> f32 {
        self.0 = hash1(self.0, 1);
        unit(self.0)
    }

    fn index(&mut self, count: usize) -> usize {
        (self.share() * count as f32) as usize
    }

    /// One of some words that are parted by `|`.
    fn one_of<'a>(&mut self, words: &'a str) -> &'a str {
        words.split('|').nth(self.index(words.split('|').count())).unwrap_or(words)
    }
}

fn capitalised(word: &str) -> String {
    word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
}

/// Where a name's own word comes from.
enum Source<'a> {
    Language(&'a Language),
    /// The same with no [`is_foreign`], which would rename the villages of a save of format 2.
    Unsifted(&'a Language),
    Imitation(&'a [String]),
}

/// A new name, of which `is_free` approves if any can be found.
fn invent(
    world: &World,
    place: &Place,
    source: &Source,
    key: u32,
    is_free: impl Fn(&str) -> bool,
) -> String {
    let attempt = |attempt: u32| {
        let dice = &mut Dice(hash1(key, attempt));
        match source {
            Source::Language(_) | Source::Unsifted(_)
                if dice.share() < english::share(place.kind) =>
            {
                Some(english::name(world, place, dice))
            }
            Source::Language(language) | Source::Unsifted(language) => {
                let word = language.word(place.kind, dice);
                (matches!(source, Source::Unsifted(_)) || is_foreign(&word))
                    .then(|| english::titled(place.kind, &word, dice))
            }
            Source::Imitation(words) => {
                Some(english::titled(place.kind, &imitation::word(words, attempt, dice), dice))
            }
        }
    };
    let mut fit = (0..MOST_TRIES).filter_map(attempt).filter(|name| is_fit(name)).peekable();
    let first = fit.peek().cloned().unwrap_or_default();
    fit.find(|name| is_free(name)).unwrap_or(first)
}

/// Keeps one world's register while it is surveyed.
pub(super) struct Registrar<'w> {
    world: &'w World,
    register: Register,
    is_open: bool,
    /// Names and ids.
    taken: HashSet<String>,
    languages: HashMap<usize, Language>,
}

impl<'w> Registrar<'w> {
    pub fn new(world: &'w World) -> Self {
        let provenance = &world.names.provenance;
        let is_open = provenance.own.get().is_none();
        let is_base = std::ptr::eq(world, world.base());
        let known = provenance.latest().or_else(|| (!is_base).then(|| register(world.base())));
        let fresh = || Register { entries: Vec::new(), has_distinct_villages: true };
        let register = known.map_or_else(fresh, |known| Register::clone(&known));
        let taken = register.entries.iter().flat_map(|e| [e.name.clone(), e.id.clone()]).collect();
        Self { world, register, is_open, taken, languages: HashMap::new() }
    }

    pub fn entries(&self) -> &[Arc<Entry>] {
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
    pub fn name_features(&mut self, places: &mut Vec<Place>) {
        places.sort_by_key(|place| place.is_minor);
        let cell = |at: DVec3| self.world.grid.cell_at(at);
        let mut unnamed: HashMap<(Kind, usize), Vec<usize>> = HashMap::new();
        for (index, place) in places.iter().enumerate().rev() {
            unnamed.entry((place.kind, cell(anchor(place).direction()))).or_default().push(index);
        }
        let adopt = |place: &mut Place, entry: &Entry| {
            (place.id, place.name) = (entry.id.as_str().into(), entry.name.as_str().into());
        };
        let mut strays = Vec::new();
        for entry in self.entries().iter().filter(|entry| entry.kind.is_geography()) {
            match unnamed.get_mut(&(entry.kind, cell(entry.at.direction()))).and_then(Vec::pop) {
                Some(index) => adopt(&mut places[index], entry),
                None => strays.push((&**entry, entry.at.direction())),
            }
        }
        for place in places.iter_mut().filter(|place| place.id.is_empty()) {
            let fits = |&(entry, at): &(&Entry, DVec3)| {
                family(entry.kind) == family(place.kind) && holds(place, at)
            };
            if let Some(index) = strays.iter().position(fits) {
                adopt(place, strays.remove(index).0);
            }
        }
        let spotter = Spotter::new(self.world);
        let is_new = |place: &&mut Place| {
            self.is_open
                && place.id.is_empty()
                && !place.is_minor
                && self.is_on_changed_ground(place)
                && vetting::is_as_named(&spotter, place)
        };
        for place in places.par_iter_mut().filter(is_new).collect::<Vec<_>>() {
            self.enter(place, place.kind, place.near);
        }
        places.retain(|place| !place.id.is_empty());
    }

    fn is_on_changed_ground(&self, place: &Place) -> bool {
        let Some(changes) = &self.world.names.provenance.changes else { return true };
        match &place.shape {
            Shape::Point => changes.holds(place.near),
            Shape::River(course) => course.points.iter().any(|&at| changes.holds(at)),
            Shape::Area(region) => {
                region.cells.iter().any(|&cell| changes.holds(region.grid.direction(cell as usize)))
            }
        }
    }

    /// A realm's towns are named in the language of its capital.
    pub fn name_towns(&mut self, towns: &mut [Place], seats: &mut [Place], realms: &Realms) {
        for town in towns.iter_mut().filter(|town| town.id.is_empty()) {
            let speakers = realms.index_at(town.near).map_or(town.near, |realm| seats[realm].near);
            self.enter(town, Kind::Town, speakers);
        }
        for realm in seats.iter_mut().filter(|realm| realm.id.is_empty()) {
            self.enter(realm, Kind::Realm, realm.near);
        }
    }

    fn enter(&mut self, place: &mut Place, kind: Kind, speakers: DVec3) {
        let (world, at, word) = (self.world, anchor(place), kind.word().replace(' ', "-"));
        let key = hash1(world.recipe.seed_for(&word).key(), world.grid.cell_at(place.near) as u32);
        let mut ids = (0..).map(|attempt| format!("{word}-{:06x}", hash1(key, attempt) >> 8));
        let id = ids.find(|id| !self.taken.contains(id)).unwrap_or_default();
        let home = language::home(world, speakers);
        let language = self.languages.entry(home).or_insert_with(|| Language::of(world, home));
        let name = invent(world, place, &Source::Language(language), key, |name| {
            !self.taken.contains(name)
        });
        (place.id, place.name) = (id.as_str().into(), name.as_str().into());
        self.taken.extend([id.clone(), name.clone()]);
        self.register
            .entries
            .push(Entry { id, kind, name, at, population: place.population as u32 }.into());
    }
}

/// To about ten metres, which keeps a save small.
fn anchor(place: &Place) -> LatLon {
    let LatLon { lat, lon } = LatLon::of(place.near);
    LatLon::new((lat * 1e4).round() / 1e4, (lon * 1e4).round() / 1e4)
}

/// Kinds that an edit may turn into one another, and that can bear one another's names.
fn family(kind: Kind) -> Kind {
    match kind {
        Kind::Gulf | Kind::Bay => Kind::Sea,
        Kind::Hills => Kind::Range,
        Kind::Volcano => Kind::Peak,
        Kind::Continent => Kind::Island,
        _ => kind,
    }
}

fn holds(place: &Place, anchor: DVec3) -> bool {
    let is_near = |at: &DVec3| (at.distance(anchor) as f32) < DRIFT_KM / RADIUS_KM;
    match &place.shape {
        Shape::Point => is_near(&place.near),
        Shape::River(course) => course.points.iter().any(is_near),
        Shape::Area(region) => region.touches(anchor),
    }
}

/// Names the villages of one gazetteer.
pub(super) struct VillageNamer<'g> {
    gazetteer: &'g Gazetteer,
    /// Where each listed place is, by the name that it was given.
    listed: HashMap<&'g str, DVec3>,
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
    pub fn name(&self, village: &Place, slot: [u32; 3]) -> String {
        let (world, at) = (&self.gazetteer.world, village.near);
        let drawn = |source: Source| {
            invent(world, village, &source, world.recipe.seed_for(&village.id).key(), |_| true)
        };
        if let Some(words) = self.gazetteer.tongue_at(at) {
            return drawn(Source::Imitation(words));
        }
        let home = language::home(world, at);
        let language = self.languages[home].get_or_init(|| Language::of(world, home));
        if !self.are_distinct {
            return drawn(Source::Unsifted(language));
        }
        let is_free = |name: &String| {
            let is_far = |other: &DVec3| other.distance(at) as f32 * RADIUS_KM > NAMESAKE_KM;
            self.listed.get(&**name).is_none_or(is_far) && is_fit(name) && is_foreign(name)
        };
        let mut words = (0..MOST_TRIES).filter_map(|attempt| language.numbered_word(slot, attempt));
        words.find(is_free).unwrap_or_else(|| drawn(Source::Language(language)))
    }
}

impl Gazetteer {
    /// The words that the user wants names at a place to imitate.
    fn tongue_at(&self, at: DVec3) -> Option<&[String]> {
        let tongues = self.world.amendments.tongues.iter();
        let tongues = tongues.filter_map(|(id, words)| Some((self.place(id)?, words)));
        let spoken = tongues.filter(|(area, _)| area.region().is_some_and(|r| r.touches(at)));
        spoken.min_by(|a, b| a.0.area_km2().total_cmp(&b.0.area_km2())).map(|(_, words)| &words[..])
    }

    fn new_name(&self, place: &Place, key: u32, is_free: impl Fn(&str) -> bool) -> String {
        let world = &self.world;
        if let Some(words) = self.tongue_at(place.near) {
            return invent(world, place, &Source::Imitation(words), key, is_free);
        }
        let language = Language::of(world, language::home(world, place.near));
        invent(world, place, &Source::Language(&language), key, is_free)
    }

    /// For a place that is too slight to be listed.
    pub(super) fn drawn_name(&self, place: &Place, key: u32) -> String {
        self.new_name(place, hash1(self.world.recipe.seed_for("crossings").key(), key), |_| true)
    }

    fn names(&self) -> HashSet<&str> {
        self.places.iter().map(|place| &*place.name).collect()
    }

    /// Another name for a place that is now called `name`, in the language that is spoken there.
    pub fn reroll(&self, place: &Place, name: &str) -> String {
        let mut taken = self.names();
        taken.insert(name);
        self.new_name(place, Seed::from_text(name).child(&place.id).key(), |name| {
            !taken.contains(name)
        })
    }

    /// The ids of the places in an area that the user has not named, with names like some words.
    pub fn imitations(&self, area: &Place, words: &[String]) -> Vec<(String, String)> {
        let (mut renamed, names) = (Vec::<(String, String)>::new(), self.names());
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
                let name = invent(&self.world, place, &Source::Imitation(words), key, is_free);
                renamed.push((place.id.to_string(), name));
            }
        }
        renamed
    }
}
