//! All that records are told from: the towns' sites, their trade, and the realms that hold them.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;
use terrella_planet::terrain::RADIUS_KM;

use super::faiths::{FaithArrival, faiths, plagues};
use super::goods::Good;
use super::peoples::People;
use super::sites::{Site, SiteSurveyor};
use super::teller::{Teller, link};
use super::trade::{Flow, TradeLink, TradeMode};
use super::{goods, peoples, present_year, trade};
use crate::gazetteer::{Gazetteer, NamedPlace};
use crate::world_state::PlaceKind;
use crate::world_state::chronicle::{ToldEvent, ids_in};

/// The seats of provinces are this many nominal kilometres apart.
const PROVINCE_KM: f32 = 400.0;

pub(super) struct HistoryContext<'g> {
    pub gazetteer: &'g Gazetteer,
    pub present: i32,
    /// The greatest first. The next seven follow them.
    pub towns: Vec<Site<'g>>,
    pub goods: Vec<Vec<Good>>,
    pub links: Vec<Vec<TradeLink>>,
    pub flows: Vec<Vec<Flow>>,
    /// The flows that pass through or end at each, as their town and their place in its list.
    arriving: Vec<Vec<[usize; 2]>>,
    pub faiths: Vec<Option<FaithArrival>>,
    pub plagues: Vec<Vec<FaithArrival>>,
    pub realm_of: Vec<Option<usize>>,
    pub peoples: BTreeMap<usize, People>,
    pub realms: Vec<RealmSite<'g>>,
    town_of_id: HashMap<&'g str, usize>,
}

pub(super) struct RealmSite<'g> {
    pub place: &'g NamedPlace,
    pub key: u32,
    pub founded: i32,
    /// The towns of each, with its seat first. The first province has the capital.
    pub provinces: Vec<Vec<usize>>,
}

impl RealmSite<'_> {
    pub fn capital(&self) -> Option<usize> {
        Some(self.provinces.first()?[0])
    }

    pub fn towns(&self) -> impl Iterator<Item = usize> {
        self.provinces.iter().flatten().copied()
    }

    pub fn tell(&self, topic: &str) -> Teller {
        Teller::on(self.key, topic)
    }
}

impl<'g> HistoryContext<'g> {
    pub fn of(gazetteer: &'g Gazetteer) -> Self {
        let present = present_year(&gazetteer.world);
        let (realms, mut towns): (Vec<&NamedPlace>, Vec<&NamedPlace>) = gazetteer
            .places
            .iter()
            .filter(|place| Gazetteer::is_told(place))
            .partition(|place| place.kind == PlaceKind::Realm);
        towns.sort_by_key(|town| (std::cmp::Reverse(town.population), &town.id));
        let surveyor = SiteSurveyor::new(gazetteer);
        let towns: Vec<Site> = towns.into_par_iter().map(|town| surveyor.site(town)).collect();
        let goods: Vec<Vec<Good>> = towns.iter().map(goods::of).collect();
        let links = trade::links(gazetteer, &towns);
        let realm_index = |site: &Site| {
            gazetteer
                .realm_id_of(site.place)
                .and_then(|id| realms.iter().position(|realm| *realm.id == *id))
        };
        let realm_of: Vec<Option<usize>> = towns.iter().map(realm_index).collect();
        let realm = |(index, &place): (usize, &&'g NamedPlace)| {
            let provinces = provinces(
                &towns,
                (0..towns.len()).filter(|&town| realm_of[town] == Some(index)).collect(),
            );
            let key = gazetteer.world.recipe.seed_for(&place.id).key();
            let earliest = provinces
                .first()
                .map_or(present - 600, |heartland| towns[heartland[0]].founded + 150);
            RealmSite {
                place,
                key,
                founded: Teller::on(key, "age").between(earliest.min(present - 200), present - 110),
                provinces,
            }
        };
        let flows: Vec<Vec<Flow>> = (0..towns.len())
            .into_par_iter()
            .map(|town| trade::flows_from(town, &towns, &goods, &links))
            .collect();
        let mut arriving = vec![Vec::new(); towns.len()];
        for (from, own) in flows.iter().enumerate() {
            for (index, flow) in own.iter().enumerate() {
                flow.path[1..].iter().for_each(|&town| arriving[town].push([from, index]));
            }
        }
        Self {
            gazetteer,
            present,
            flows,
            arriving,
            faiths: faiths(gazetteer, &towns, &links, present),
            plagues: plagues(&towns, &links, present),
            peoples: peoples::of(gazetteer, &towns),
            realms: realms.iter().enumerate().map(realm).collect(),
            town_of_id: towns.iter().map(|site| &*site.place.id).zip(0..).collect(),
            realm_of,
            goods,
            links,
            towns,
        }
    }

    /// Whether it has happened yet, and every town in it had been founded.
    pub fn is_in_time(&self, event: &ToldEvent) -> bool {
        event.year <= self.present
            && ids_in(&event.text)
                .filter_map(|id| self.town_with_id(id))
                .all(|town| self.towns[town].founded <= event.year)
    }

    pub fn town_with_id(&self, id: &str) -> Option<usize> {
        self.town_of_id.get(id).copied()
    }

    /// Other towns' flows that pass through a town or end there.
    pub fn flows_into(&self, town: usize) -> impl Iterator<Item = &Flow> {
        self.arriving[town].iter().map(|&[from, index]| &self.flows[from][index])
    }

    pub fn name(&self, town: usize) -> String {
        link(self.towns[town].place)
    }

    pub fn people(&self, town: usize) -> &People {
        &self.peoples[&self.towns[town].home]
    }

    /// In a town's language.
    pub fn word(&self, town: usize, kind: PlaceKind, tell: &mut Teller) -> String {
        self.gazetteer.word_at(self.towns[town].place.near, kind, tell.key())
    }

    pub fn way(&self, from: usize, to: usize) -> TradeMode {
        self.links[from].iter().find(|link| link.to == to).map_or(TradeMode::Road, |link| link.way)
    }

    /// Such as "down the Alder", for the way from a town to one of its neighbours.
    pub fn by_way(&self, from: usize, to: usize) -> String {
        let river = self.towns[from].river().map_or("the river".to_owned(), link);
        match self.way(from, to) {
            TradeMode::Road => "by road".to_owned(),
            TradeMode::Downstream => format!("down {river}"),
            TradeMode::Upstream => format!("up {river}"),
            TradeMode::Sea => "by sea".to_owned(),
        }
    }
}

fn provinces(towns: &[Site], mut own: Vec<usize>) -> Vec<Vec<usize>> {
    own.sort_by_key(|&town| towns[town].place.kind != PlaceKind::Capital);
    let away =
        |a: usize, b: usize| towns[a].place.near.distance(towns[b].place.near) as f32 * RADIUS_KM;
    let mut provinces: Vec<Vec<usize>> = Vec::new();
    own.retain(|&town| {
        let is_seat = provinces.iter().all(|province| away(province[0], town) > PROVINCE_KM);
        provinces.extend(is_seat.then(|| vec![town]));
        !is_seat
    });
    for town in own {
        provinces
            .iter_mut()
            .min_by(|a, b| away(a[0], town).total_cmp(&away(b[0], town)))
            .into_iter()
            .for_each(|province| province.push(town));
    }
    provinces
}
