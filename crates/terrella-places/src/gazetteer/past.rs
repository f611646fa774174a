//! The towns and realms of an earlier year, and the marks that the past has left.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::DVec3;
use terrella_planet::algorithms::{Connectivity, dijkstra};
use terrella_planet::base::hash::{hash1, unit};
use terrella_planet::base::math::smoothstep;
use terrella_planet::sphere::Field;

use super::borders::WILD;
use super::findings::Realms;
use super::place::SiteKind;
use super::realms::make_capital;
use super::towns::LEAST_CITY;
use super::{Gazetteer, NamedPlace};
use crate::WorldState;
use crate::world_state::chronicle::Relic;
use crate::world_state::{Amendments, PlaceKind};

/// A ruin or a battlefield stands out across so many nominal kilometres.
const RELIC_REACH_KM: f32 = 55.0;
const STRONGHOLD_PEOPLE: u64 = 900;
/// A town is founded with this share of today's people.
const FIRST_SHARE: f64 = 0.05;

impl NamedPlace {
    pub(crate) fn of_relic(relic: &Relic, world: &WorldState) -> Option<Self> {
        let place = Self::point(relic.kind, relic.at.direction(), SiteKind::Hamlet, RELIC_REACH_KM);
        Self { id: relic.id.as_str().into(), name: relic.name.as_str().into(), ..place }
            .amended(world)
    }
}

impl WorldState {
    /// The same world, whose towns and realms are those of a year. With none, or a later one, they are today's.
    pub fn in_year(&self, year: Option<i32>) -> Self {
        self.amended(&Amendments { year, ..Amendments::clone(&self.amendments) }.into())
    }
}

impl Gazetteer {
    /// The ruins and battlefields within an arc of a place, in its year.
    pub fn relics_near(&self, centre: DVec3, radians: f64) -> Vec<NamedPlace> {
        let lore = self.lore();
        let year = self.world.amendments.year.unwrap_or(lore.present);
        let told = lore.chronicle.values().flat_map(|record| &record.relics);
        let past: HashSet<&str> = told
            .filter(|relic| relic.kind != PlaceKind::Realm && relic.years[1] <= year)
            .map(|relic| &*relic.id)
            .collect();
        lore.relics
            .iter()
            .filter(|relic| past.contains(&*relic.id) && relic.near.distance(centre) < radians)
            .cloned()
            .collect()
    }

    /// Any place that has a page.
    pub fn with_id(&self, id: &str) -> Option<NamedPlace> {
        let relic = || self.lore().relics.iter().find(|relic| *relic.id == *id);
        let today = || self.present.as_ref()?.place(id);
        self.place(id)
            .or_else(today)
            .cloned()
            .or_else(|| self.village(id))
            .or_else(|| relic().cloned())
    }

    /// `world` is its own, with that year.
    pub(super) fn in_year(self, world: &WorldState, year: i32) -> Self {
        let lore = self.lore();
        let stated =
            |id: &str| world.amendments.history.facts.get(id)?.get("Founded")?.trim().parse().ok();
        let founded = |id: &str| stated(id).or(lore.chronicle.get(id).map(|record| record.founded));
        let (realms, seats) =
            self.realms_in(year, &|id| founded(id).is_none_or(|founded| founded <= year));
        let relics: HashMap<&str, &Relic> = lore
            .chronicle
            .values()
            .flat_map(|record| &record.relics)
            .map(|relic| (&*relic.id, relic))
            .collect();
        let as_it_was = |place: &NamedPlace| {
            let mut place = place.clone();
            if let Some(relic) = relics.get(&*place.id) {
                (relic.years[0]..relic.years[1]).contains(&year).then_some(())?;
                let is_ruin = relic.kind == PlaceKind::Ruin;
                return Some(if is_ruin {
                    NamedPlace { kind: PlaceKind::Town, population: STRONGHOLD_PEOPLE, ..place }
                } else {
                    place
                });
            }
            let Some(founded) = founded(&place.id).filter(|_| place.kind.is_settlement()) else {
                return Some(place);
            };
            (founded <= year).then_some(())?;
            let age =
                (f64::from(year - founded) / f64::from((lore.present - founded).max(1))).min(1.0);
            place.population =
                (place.population as f64 * (FIRST_SHARE + (1.0 - FIRST_SHARE) * age)).ceil() as u64;
            if let Some((name, _)) = lore
                .chronicle
                .get(&*place.id)
                .and_then(|record| record.older_name.as_ref())
                .filter(|&&(_, until)| year < until)
            {
                place.name = name.as_str().into();
            }
            if matches!(place.kind, PlaceKind::Capital | PlaceKind::City) {
                place.kind =
                    if place.population >= LEAST_CITY { PlaceKind::City } else { PlaceKind::Town };
            }
            if seats.contains(&*place.id) {
                make_capital(&mut place);
            }
            Some(place)
        };
        let mut places: Vec<NamedPlace> =
            self.places.iter().chain(&lore.relics).filter_map(as_it_was).collect();
        realms.describe(&mut places, &self.survey.density, world);
        places.sort_by(NamedPlace::by_importance);
        Self {
            world: world.clone(),
            survey: self.survey.clone(),
            places,
            realms: Arc::new(realms),
            clearings: super::Clearings::of(world),
            roads: Arc::default(),
            own_roads: Vec::new(),
            lore: Default::default(),
            present: Some(Box::new(self)),
        }
    }

    /// With the ids of their capitals. Land goes with the town of its realm that is nearest.
    fn realms_in(&self, year: i32, has_begun: &dyn Fn(&str) -> bool) -> (Realms, HashSet<String>) {
        let (world, lore, now) = (&self.world, self.lore(), &self.realms);
        let grid = &world.grid;
        let mut ids = now.ids.clone();
        ids.extend(
            lore.relics
                .iter()
                .filter(|relic| relic.kind == PlaceKind::Realm)
                .map(|relic| relic.id.clone()),
        );
        let owner_of = |id: &str| {
            ids.iter().position(|own| **own == *id).map_or(WILD, |index| index as u16 + 1)
        };
        let cells: HashMap<&str, usize> =
            self.places.iter().map(|place| (&*place.id, grid.cell_at(place.near))).collect();
        let (mut sources, mut seats) = (Vec::new(), HashSet::new());
        for (id, record) in lore.chronicle.iter() {
            for province in &record.provinces {
                let holder = province
                    .holders
                    .iter()
                    .rfind(|(from, _)| *from <= year)
                    .map_or(WILD, |(_, id)| owner_of(id));
                sources.extend(
                    province.towns.iter().filter_map(|town| Some((*cells.get(&**town)?, holder))),
                );
            }
            seats.extend(
                record
                    .provinces
                    .first()
                    .and_then(|heartland| heartland.towns.first())
                    .filter(|_| has_begun(id))
                    .cloned(),
            );
            seats.extend(
                record
                    .relics
                    .iter()
                    .filter(|relic| (relic.years[0]..relic.years[1]).contains(&year))
                    .map(|relic| relic.seat.clone()),
            );
        }
        let key = world.recipe.seed_for("provinces").key();
        let arrive = |_, cost: f32, from: usize, to: usize| {
            let luck = 0.3
                + 3.0 * unit(hash1(key, to as u32)).powi(2)
                + 5.0 * smoothstep(200.0, 1300.0, world.hydrology.relief_m[to]);
            if now.owner[to] == now.owner[from] && now.owner[to] != WILD {
                cost + luck
            } else {
                f32::INFINITY
            }
        };
        let nearest = dijkstra(
            grid,
            Connectivity::Sides,
            sources.iter().map(|&(cell, _)| (cell, 0.0)),
            f32::INFINITY,
            arrive,
        );
        let lasting: Vec<bool> = now.ids.iter().map(|id| has_begun(id)).collect();
        let owner = Field::from_fn(grid, |cell| match now.owner[cell] {
            WILD => WILD,
            _ if nearest.costs[cell].is_finite() => sources[nearest.tags[cell] as usize].1,
            owner => {
                if lasting[usize::from(owner) - 1] {
                    owner
                } else {
                    WILD
                }
            }
        });
        let mut realms = Realms::new(owner, ids);
        realms.outlines =
            now.outlines.iter().filter(|(index, ..)| lasting[*index]).cloned().collect();
        (realms, seats)
    }
}
