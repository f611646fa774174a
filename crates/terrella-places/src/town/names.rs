//! Names for a plan's streets, gates, wards and notable buildings.

use std::collections::HashSet;

use glam::DVec2;

use super::BuildingUse::{self, *};
use super::NamedSpot;
use super::geometry::{heading, length_m, middle};
use super::layout::TownLayout;
use crate::gazetteer::{Gazetteer, NameRng};
use crate::world_state::PlaceKind;

const MOST_STREETS: usize = 60;
const PEOPLE_A_WARD: f64 = 2500.0;
/// The key lists up to so many of each, in this order.
const NOTABLE: [(BuildingUse, usize); 11] = [
    (Keep, 1),
    (Hall, 2),
    (Temple, 5),
    (Guildhall, 2),
    (Inn, 5),
    (Bathhouse, 1),
    (Granary, 1),
    (Warehouse, 1),
    (Smithy, 1),
    (Mill, 2),
    (Tannery, 1),
];
const CRAFTS: &str = "Coopers|Weavers|Dyers|Potters|Saddlers|Chandlers|Masons|Fullers|Glovers|Cutlers|Drapers|Ropers|Salters|Wrights|Tinkers|Scriveners|Brewers|Fletchers|Cobblers|Goldsmiths";
const WARES: &str = "Corn|Salt|Wool|Candle|Silver|Bread|Cloth|Horn|Honey|Hay|Bell|Well|Goose|Rope|Iron|Oil|Crooked|Long|Broad|Old|New|Pilgrim|Lantern|Sheep";
const SIGN_WORDS: &str = "Red|Black|White|Golden|Crooked|Sleeping|Old|Blue|Drowned|Laughing|Last|Three-Legged|Green|Silver";
const COMPASS: [&str; 8] =
    ["East", "North-East", "North", "North-West", "West", "South-West", "South", "South-East"];

struct TownNamer<'a> {
    gazetteer: &'a Gazetteer,
    at: glam::DVec3,
    rng: NameRng,
    taken: HashSet<String>,
}

impl TownNamer<'_> {
    /// In the town's own language.
    fn word(&mut self) -> String {
        self.rng.share();
        self.gazetteer.word_at(self.at, PlaceKind::Peak, self.rng.0)
    }

    fn unique(
        &mut self,
        first_choice: Option<String>,
        mut draw: impl FnMut(&mut Self) -> String,
    ) -> String {
        let mut name = first_choice.unwrap_or_else(|| draw(self));
        for _ in 0..20 {
            if self.taken.insert(name.clone()) {
                break;
            }
            name = draw(self);
        }
        name
    }
}

fn bearing(at: DVec2) -> &'static str {
    COMPASS
        [(libm::atan2(at.y, at.x) / std::f64::consts::FRAC_PI_4).round().rem_euclid(8.0) as usize]
}

pub(super) fn give(layout: &mut TownLayout, gazetteer: &Gazetteer) {
    let namer = &mut TownNamer {
        gazetteer,
        at: layout.brief.frame.centre,
        rng: NameRng(layout.brief.key),
        taken: HashSet::new(),
    };
    if layout.brief.is_town() {
        name_streets(layout, namer);
        name_wards(layout, namer);
    }
    name_gates(layout, namer);
    name_buildings(layout, namer);
}

fn name_streets(layout: &mut TownLayout, namer: &mut TownNamer) {
    let in_town: Vec<Vec<DVec2>> = layout
        .plan
        .streets
        .iter()
        .map(|street| {
            street.line.iter().copied().filter(|&at| layout.remoteness(at) < 1.0).collect()
        })
        .collect();
    let mut order: Vec<usize> =
        (0..in_town.len()).filter(|&index| in_town[index].len() > 7).collect();
    order.sort_by_key(|&index| {
        -(layout.plan.streets[index].width_m.powi(2) * length_m(&in_town[index]).min(600.0)) as i64
    });
    for index in order.into_iter().take(MOST_STREETS) {
        let line = &in_town[index];
        let passes = |place: Option<DVec2>, within_m: f64| {
            place.is_some_and(|place| line.iter().any(|at| at.distance(place) < within_m))
        };
        let street = &layout.plan.streets[index];
        let by_feature = [
            (line.iter().all(|&at| layout.site.shore(at) < 25.0), "The Strand"),
            (street.is_main && passes(layout.harbour, 40.0), "Harbour Street"),
            (passes(layout.castle.as_deref().map(middle), 45.0), "Castle Street"),
            (
                street.is_main
                    && layout.plan.bridges.iter().any(|(ends, _)| passes(Some(ends[0]), 10.0)),
                "Bridge Street",
            ),
            (passes(Some(DVec2::ZERO), 40.0), "High Street"),
            (passes(Some(DVec2::ZERO), 70.0), "Market Street"),
            (passes(layout.plan.squares.get(1).map(|yard| middle(yard)), 45.0), "Temple Street"),
        ];
        let feature = by_feature
            .into_iter()
            .find(|&(is_so, name)| is_so && !namer.taken.contains(name))
            .map(|(_, name)| name.to_owned());
        let kinds =
            if street.width_m > 4.5 { "Street|Street|Way|Row" } else { "Lane|Lane|Row|Alley" };
        let name = namer.unique(street.name.clone().or(feature), |namer| {
            let word = match namer.rng.index(3) {
                0 => namer.word(),
                1 => format!("{}’", namer.rng.one_of(CRAFTS)),
                _ => namer.rng.one_of(WARES).to_owned(),
            };
            format!("{word} {}", namer.rng.one_of(kinds))
        });
        layout.plan.streets[index].name = Some(name);
    }
}

fn name_gates(layout: &mut TownLayout, namer: &mut TownNamer) {
    let TownLayout { plan, site, enceinte, .. } = layout;
    let centre = enceinte.as_deref().map_or(DVec2::ZERO, middle);
    for gate in plan.gates.iter_mut().filter(|gate| gate.name.is_empty()) {
        let street = plan.streets.iter().find(|street| {
            street.is_main && street.line.iter().any(|at| at.distance(gate.at) < 10.0)
        });
        let leads_to = street.and_then(|street| street.name.as_deref()?.strip_suffix(" Road"));
        let word = leads_to.unwrap_or(if site.shore(gate.at) < 60.0 {
            "Water"
        } else {
            bearing(gate.at - centre)
        });
        gate.name = namer.unique(Some(format!("{word} Gate")), |namer| {
            format!("{} Gate", namer.rng.one_of(WARES))
        });
    }
}

fn name_wards(layout: &mut TownLayout, namer: &mut TownNamer) {
    let brief = layout.brief;
    let count = (1.6 * (brief.people / PEOPLE_A_WARD).sqrt()) as u32;
    let docks = layout
        .harbour
        .filter(|_| count > 1)
        .map(|at| at.move_towards(DVec2::ZERO, 0.1 * brief.radius_m));
    layout.plan.wards.extend(docks.map(|at| NamedSpot { at, name: "The Docks".to_owned() }));
    // Vogel's spiral spreads them evenly.
    for index in (0..count).filter(|_| count > 1) {
        let at = heading(2.4 * f64::from(index) + 6.0 * brief.chance(140))
            * brief.radius_m
            * ((f64::from(index) + 0.35) / f64::from(count)).sqrt();
        if layout.remoteness(at) > 1.2 || !layout.site.is_dry(at) {
            continue;
        }
        let is_near = |place: Option<DVec2>| {
            place.is_some_and(|place| {
                place.distance(at) < 1.1 * brief.radius_m / f64::from(count).sqrt()
            })
        };
        let is_higher = layout.site.height(at) > layout.site.height(DVec2::ZERO) + 18.0;
        let by_feature = [
            (is_near(layout.castle.as_deref().map(middle)), "Castle Ward"),
            (index == 0, "Old Town"),
            (is_higher, "High Town"),
            (layout.site.shore(at) < 90.0, "Waterside"),
        ];
        let feature = by_feature
            .into_iter()
            .find(|&(is_so, name)| is_so && !namer.taken.contains(name))
            .map(|(_, name)| name.to_owned());
        let name = namer.unique(feature, |namer| {
            if namer.rng.share() < 0.5 {
                namer.word()
            } else {
                format!("{}’ Quarter", namer.rng.one_of(CRAFTS))
            }
        });
        layout.plan.wards.push(NamedSpot { at, name });
    }
}

fn name_buildings(layout: &mut TownLayout, namer: &mut TownNamer) {
    let brief = layout.brief;
    let signs = match () {
        () if brief.aridity > 0.5 => "Camel|Palm|Well|Lantern|Jackal|Star|Jar|Falcon",
        () if brief.tropics > 0.5 => "Parrot|Monkey|Drum|Lotus|Heron|Gourd|Tiger|Moon",
        () => "Boar|Stag|Horse|Bell|Crown|Goose|Plough|Fox|Bear|Ram|Kettle",
    };
    let TownLayout { plan, castle, harbour, .. } = layout;
    for (purpose, most) in NOTABLE {
        let mut named: Vec<DVec2> = Vec::new();
        for (index, building) in plan
            .buildings
            .iter_mut()
            .enumerate()
            .filter(|(_, building)| building.purpose == purpose)
        {
            let at = middle(&building.outline);
            // A temple's wings are no temples of their own.
            if named.len() == most
                || purpose == Temple && named.iter().any(|other| other.distance(at) < 60.0)
            {
                continue;
            }
            let is_in_castle = castle.as_ref().is_some_and(|curtain| super::holds(curtain, at));
            let is_by_harbour = harbour.is_some_and(|harbour| harbour.distance(at) < 80.0);
            building.name = Some(namer.unique(None, |namer| match purpose {
                Keep if !brief.kind.is_settlement() => "The Keep".to_owned(),
                Keep => format!("{} Castle", namer.word()),
                Hall if is_in_castle => "The Great Hall".to_owned(),
                Hall => namer.rng.one_of("Town Hall|Moot Hall|Market Hall").to_owned(),
                Temple => format!(
                    "{} of {}",
                    if !brief.is_town() {
                        "Shrine"
                    } else if named.is_empty() && brief.people > 9000.0 {
                        "High Temple"
                    } else {
                        "Temple"
                    },
                    namer.word()
                ),
                Guildhall => format!("{}’ Hall", namer.rng.one_of(CRAFTS)),
                Inn => format!(
                    "The {} {}",
                    namer.rng.one_of(SIGN_WORDS),
                    namer.rng.one_of(if is_by_harbour {
                        "Anchor|Oar|Gull|Eel|Net|Mermaid"
                    } else {
                        signs
                    })
                ),
                Bathhouse => "The Baths".to_owned(),
                Granary => "The Granary".to_owned(),
                Warehouse => "The Customs House".to_owned(),
                Smithy => format!("{}’s Forge", namer.word()),
                Mill => format!(
                    "{}’s {}",
                    namer.word(),
                    if building.outline.len() > 4 { "Windmill" } else { "Mill" }
                ),
                _ => "The Tanneries".to_owned(),
            }));
            named.push(at);
            plan.notables.push(index);
        }
    }
    for note in &brief.notes {
        let Some(index) = plan.building_of(note) else { continue };
        let building = &mut plan.buildings[index];
        building.note.clone_from(&note.note);
        if !note.name.trim().is_empty() {
            building.name = Some(note.name.clone());
            plan.notables.extend((!plan.notables.contains(&index)).then_some(index));
        }
    }
}
