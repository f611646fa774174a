//! The chronicle as it is read: with today's names, and with the author's changes.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use terrella_planet::Choice;

use super::sites::SiteSurveyor;
use super::teller::{link, listed};
use super::told::{HistoryEvent, Linked, Lore, PlacePage, Span};
use super::{geology, goods, land_pages, peoples, present_year, town_pages};
use crate::gazetteer::{Gazetteer, NamedPlace, capitalised};
use crate::world_state::PlaceKind::{self, *};
use crate::world_state::chronicle::{Record, ids_in};

/// A page tells of no more traces of the past than this, and names no more towns.
const MOST_TRACES: usize = 2;
const MOST_TOWNS: usize = 4;

impl Gazetteer {
    /// The first for a world that was never saved takes a second or two.
    pub fn lore(&self) -> &Lore {
        if let Some(present) = &self.present {
            return present.lore();
        }
        // Not within `get_or_init`, whose wait could block the very thread that it waits for.
        let made = self.lore.get().is_none().then(|| Lore::of(self));
        self.lore.get_or_init(|| made.unwrap_or_else(|| Lore::of(self)))
    }

    pub fn page(&self, place: &NamedPlace) -> PlacePage {
        if let Some(present) = &self.present {
            return present.page(place);
        }
        let (lore, edits) = (self.lore(), &self.world.amendments.history);
        let events: Vec<HistoryEvent> = lore.events_of(&place.id).cloned().collect();
        let untold = (!edits.is_off && !lore.chronicle.contains_key(&*place.id))
            .then(|| self.brief_record(place));
        let record =
            lore.chronicle.get(&*place.id).or(untold.as_ref()).cloned().unwrap_or_default();
        let traces = events.iter().rev().filter_map(|event| {
            Some((event.trace.as_ref().filter(|(id, _)| **id == *place.id)?, &event.kind))
        });
        let mut traces: Vec<_> = traces.collect();
        // Who ruled it matters more than what befell it.
        traces.sort_by_key(|(_, kind)| {
            !matches!(&***kind, "crowning" | "capital" | "conquest" | "union")
        });
        let most = if place.kind == Town { 1 } else { MOST_TRACES };
        let sentences: Vec<&str> = record
            .sentences
            .iter()
            .chain(traces.iter().take(most).map(|((_, text), _)| text))
            .map(String::as_str)
            .collect();
        let mut facts: Vec<(String, Linked)> =
            record.facts.iter().map(|(name, text)| (name.clone(), lore.linked(text))).collect();
        for (name, text) in edits.facts.get(&*place.id).into_iter().flatten() {
            match facts.iter_mut().find(|(own, _)| own == name) {
                Some((_, own)) => *own = text.as_str().into(),
                None => facts.push((name.clone(), text.as_str().into())),
            }
        }
        facts.retain(|(_, text)| !text.to_string().is_empty());
        let text = edits.texts.get(&*place.id).map_or_else(
            || lore.linked_as(&sentences.join(" "), Some(place)),
            |text| text.as_str().into(),
        );
        PlacePage { text, facts, events, arms: record.arms }
    }

    /// For the places that have no record of their own: villages, secrets, relics and the land itself.
    fn brief_record(&self, place: &NamedPlace) -> Record {
        let lore = self.lore();
        let mut record = Record::default();
        let mut fact = |name: &str, text: String| {
            record.facts.extend((!text.is_empty()).then(|| (name.to_owned(), text)))
        };
        let own = link(place);
        let is_town = |town: &&NamedPlace| town.kind.is_settlement() && Self::is_told(town);
        let mut sentences = Vec::new();
        if let Some(relic) = lore
            .chronicle
            .values()
            .flat_map(|record| &record.relics)
            .find(|relic| *relic.id == *place.id)
        {
            let [start, end] = relic.years;
            sentences.push(match relic.kind {
                Realm => {
                    format!("{own} was ruled from {{{}}}, from {start} until {end}.", relic.seat)
                }
                Ruin => {
                    format!("{own} was a stronghold from {start}, and has stood empty since {end}.")
                }
                _ => format!("A battle was fought at {own} in {start}."),
            });
        } else if place.kind.is_settlement() {
            let site = SiteSurveyor::new(self).site(place);
            let (tell, goods) = (&mut site.tell("page"), goods::of(&site));
            let market = self
                .places
                .iter()
                .filter(is_town)
                .min_by_key(|town| town.near.distance(place.near).to_bits());
            let wares = listed(goods.iter().take(2).map(|good| good.name));
            let trade = market.filter(|_| !wares.is_empty()).map(|market| format!("[The people of {own} take their {wares} to market at {town}|{own} pays its dues to {town} in {wares}|{own} lives by {wares}, and looks to {town} for everything else].", town = link(market)));
            sentences.extend(
                trade
                    .into_iter()
                    .chain(town_pages::season(&site).filter(|_| tell.is_likely(0.4)))
                    .collect::<Vec<_>>()
                    .iter()
                    .map(|pattern| tell.say(pattern)),
            );
            fact("People", format!("The {}", peoples::name_at(self, place.near)));
            fact("Produces", wares);
        } else if place.kind.is_geography() {
            sentences = land_pages::sentences(self, place);
            let tells_of_it = |town: &&NamedPlace| {
                lore.chronicle
                    .get(&*town.id)
                    .is_some_and(|record| record.sentences.iter().any(|text| text.contains(&own)))
            };
            let is_within = |town: &&NamedPlace| {
                place.region().is_some_and(|region| !region.is_sea() && region.contains(town.near))
            };
            let towns: Vec<&NamedPlace> = self
                .places
                .iter()
                .filter(is_town)
                .filter(|town| is_within(town) || tells_of_it(town))
                .collect();
            fact("Towns", listed(towns.iter().take(MOST_TOWNS).map(|town| link(town))));
            let cells = place.region().filter(|region| !region.is_sea() && place.kind != Lake).map(
                |region| {
                    region
                        .cells
                        .iter()
                        .map(|&cell| self.world.grid.cell_at(region.grid.direction(cell as usize)))
                },
            );
            let cells: Vec<usize> = cells.into_iter().flatten().collect();
            let some = || cells.iter().copied().step_by(cells.len() / 400 + 1);
            fact(
                "Rock",
                commonest(
                    some().filter_map(|cell| geology::bedrock(&self.world, cell)).map(Into::into),
                    2,
                ),
            );
            fact(
                "Ore",
                commonest(
                    some().filter_map(|cell| geology::ore(&self.world, cell)).map(Into::into),
                    3,
                ),
            );
            fact(
                "Farming",
                commonest(
                    some()
                        .filter_map(|cell| super::farming::farming(&self.world, cell))
                        .map(Into::into),
                    1,
                ),
            );
        }
        Record { sentences, ..record }
    }
}

fn commonest<'a>(words: impl Iterator<Item = &'a str>, most: usize) -> String {
    listed(super::teller::commonest(words).into_iter().take(most))
}

impl Lore {
    fn of(gazetteer: &Gazetteer) -> Self {
        let (world, chronicle) = (&gazetteer.world, gazetteer.chronicle());
        let relics: Vec<NamedPlace> = chronicle
            .values()
            .flat_map(|record| &record.relics)
            .filter_map(|relic| NamedPlace::of_relic(relic, world))
            .collect();
        let names = gazetteer
            .places
            .iter()
            .chain(&relics)
            .map(|place| (place.id.clone(), (place.name.clone(), place.kind)))
            .collect();
        let mut lore = Self {
            present: present_year(world),
            chronicle: chronicle.clone(),
            events: Vec::new(),
            relics,
            names,
            by_place: HashMap::new(),
        };
        let mut events: BTreeMap<String, HistoryEvent> = BTreeMap::new();
        for (owner, record) in chronicle.iter() {
            for event in record
                .events
                .iter()
                .filter(|event| ids_in(&event.text).all(|id| lore.names.contains_key(id)))
            {
                let mut places: Vec<String> = Vec::new();
                ids_in(&event.text).for_each(|id| {
                    places.extend(places.iter().all(|own| own != id).then(|| id.to_owned()))
                });
                let id = format!(
                    "{owner}/{}/{}/{}",
                    event.kind,
                    event.year,
                    places.last().map_or("", String::as_str)
                );
                events.insert(
                    id.clone(),
                    HistoryEvent {
                        id,
                        year: event.year,
                        kind: event.kind.clone(),
                        text: lore.linked(&event.text),
                        places,
                        is_secret: false,
                        trace: event.trace.clone(),
                    },
                );
            }
        }
        for (id, own) in &world.amendments.history.events {
            let kind = events.remove(id).map_or("own".to_owned(), |event| event.kind);
            events.extend(own.clone().map(|own| {
                (
                    id.clone(),
                    HistoryEvent {
                        id: id.clone(),
                        year: own.year,
                        kind,
                        text: own.text.as_str().into(),
                        places: own.places,
                        is_secret: own.is_secret,
                        trace: None,
                    },
                )
            }));
        }
        lore.events = events.into_values().collect();
        lore.events.sort_by_key(|event| (event.year, event.kind != "founding"));
        for (index, event) in lore.events.iter().enumerate() {
            event
                .places
                .iter()
                .for_each(|id| lore.by_place.entry(id.clone()).or_default().push(index));
        }
        lore
    }

    pub fn events_of(&self, id: &str) -> impl Iterator<Item = &HistoryEvent> {
        self.by_place.get(id).into_iter().flatten().map(|&index| &self.events[index])
    }

    /// That of the first event.
    pub fn first_year(&self) -> i32 {
        self.events.first().map_or(self.present, |event| event.year.min(self.present))
    }

    fn linked(&self, text: &str) -> Linked {
        self.linked_as(text, None)
    }

    /// Puts in the names, and the capitals that start sentences. A place does not link to its own page.
    fn linked_as(&self, text: &str, own: Option<&NamedPlace>) -> Linked {
        let mut spans: Vec<Span> = Vec::new();
        let mut starts_sentence = true;
        let mut add = |text: &str, id: Option<Arc<str>>, is_name: bool| {
            let parts = text.split_inclusive(". ").enumerate();
            let text: String = parts
                .map(|(index, part)| {
                    if !is_name && (index > 0 || starts_sentence) {
                        capitalised(part)
                    } else {
                        part.to_owned()
                    }
                })
                .collect();
            if !text.is_empty() {
                starts_sentence = !is_name && text.ends_with(". ");
                spans.push(Span { text, id });
            }
        };
        for (index, part) in text.split(['{', '}']).enumerate() {
            let own = own.filter(|own| *own.id == *part);
            match own
                .map(|own| (&own.name, own.kind))
                .or(self.names.get(part).map(|(name, kind)| (name, *kind)))
            {
                _ if index % 2 == 0 => add(part, None, false),
                Some((name, kind)) => {
                    add(article(name, kind), None, false);
                    add(name, own.is_none().then(|| part.into()), true);
                }
                None => add("a place now forgotten", None, false),
            }
        }
        Linked(spans)
    }
}

fn article(name: &str, kind: PlaceKind) -> &'static str {
    let is_common = matches!(
        kind,
        Ocean
            | Sea
            | Gulf
            | Strait
            | Archipelago
            | Peninsula
            | Range
            | Hills
            | Plateau
            | Plain
            | Desert
            | Marsh
            | River
            | Delta
            | Canyon
    );
    let is_described = name.contains(" of ") && kind.is_geography()
        || name.to_lowercase().ends_with(Choice::word(Forest));
    if (is_common || is_described) && !name.starts_with("The ") { "the " } else { "" }
}
