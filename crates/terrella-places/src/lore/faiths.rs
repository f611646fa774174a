//! What spreads along the ways from the town where it began: faiths and plagues.

use super::sites::Site;
use super::trade::{TradeLink, reach};
use crate::gazetteer::Gazetteer;
use crate::world_state::PlaceKind;

/// The chance that a faith began in a capital; how far it has gone, and how far in a year, in costs of travel.
const HOLY_CHANCE: f32 = 0.2;
const FAITH_REACH: f32 = 3400.0;
const FAITH_A_YEAR: f32 = 6.0;
/// The same for a plague and a great port.
const PLAGUE_CHANCE: f32 = 0.07;
const PLAGUE_PEOPLE: u64 = 9000;
const PLAGUE_REACH: f32 = 1300.0;
const PLAGUE_A_YEAR: f32 = 400.0;

/// How one came to a town.
#[derive(Clone)]
pub(super) struct FaithArrival {
    pub name: String,
    pub source: usize,
    /// The town before this one on its way.
    pub from: usize,
    pub year: i32,
}

fn spread(
    towns: &[Site],
    links: &[Vec<TradeLink>],
    first: FaithArrival,
    [most, a_year]: [f32; 2],
) -> impl Iterator<Item = (usize, f32, FaithArrival)> {
    let (reached, paths) = reach(links, first.source, most);
    reached.into_iter().map(move |town| {
        let (from, year) =
            (paths.tags[town] as usize, first.year + (paths.costs[town] / a_year) as i32);
        // A town that was founded later lay on no one's way.
        let from = if towns[from].founded < year { from } else { first.source };
        (town, paths.costs[town], FaithArrival { from, year, ..first.clone() })
    })
}

/// Each town keeps the faith whose holy city is nearest, if that has reached it.
pub(super) fn faiths(
    gazetteer: &Gazetteer,
    towns: &[Site],
    links: &[Vec<TradeLink>],
    present: i32,
) -> Vec<Option<FaithArrival>> {
    let mut held: Vec<Option<(f32, FaithArrival)>> = vec![None; towns.len()];
    for (source, site) in
        towns.iter().enumerate().filter(|(_, site)| site.place.kind == PlaceKind::Capital)
    {
        let tell = &mut site.tell("faith");
        if !tell.is_likely(HOLY_CHANCE) {
            continue;
        }
        let prophet = gazetteer.word_at(site.place.near, PlaceKind::Peak, tell.key());
        let name = tell.say(&format!("the [Way of {prophet}|Church of {prophet}|Law of {prophet}|Mysteries of {prophet}|Lamp of {prophet}|Covenant of {prophet}|Rite of {prophet}]"));
        let first =
            FaithArrival { name, source, from: source, year: site.founded + tell.between(20, 160) };
        for (town, cost, arrival) in spread(towns, links, first, [FAITH_REACH, FAITH_A_YEAR]) {
            if arrival.year < present && held[town].as_ref().is_none_or(|(least, _)| cost < *least)
            {
                held[town] = Some((cost, arrival));
            }
        }
    }
    held.into_iter().map(|held| Some(held?.1)).collect()
}

pub(super) fn plagues(
    towns: &[Site],
    links: &[Vec<TradeLink>],
    present: i32,
) -> Vec<Vec<FaithArrival>> {
    let mut suffered = vec![Vec::new(); towns.len()];
    for (source, site) in towns
        .iter()
        .enumerate()
        .filter(|(_, site)| site.is_port() && site.place.population > PLAGUE_PEOPLE)
    {
        let tell = &mut site.tell("plague");
        if tell.is_likely(PLAGUE_CHANCE) {
            let name = tell.say("the [Grey|Red|Spotted|Sailors'|Shaking|Yellow|Sweating|Blue|Weeping|Three-Day] [Fever|Death|Pox|Sickness|Plague]");
            let first = FaithArrival {
                name,
                source,
                from: source,
                year: tell.between(site.founded + 120, present - 15),
            };
            spread(towns, links, first, [PLAGUE_REACH, PLAGUE_A_YEAR])
                .for_each(|(town, _, arrival)| suffered[town].push(arrival));
        }
    }
    suffered
}
