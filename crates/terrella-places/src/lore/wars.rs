//! Neighbours, and the wars that they fought over particular passes, ports and mines.

use std::collections::BTreeMap;

use glam::DVec3;
use terrella_planet::LatLon;

use super::RELIC;
use super::goods::GoodOrigin;
use super::rulers::{Reign, ruler_in};
use super::setting::HistoryContext;
use super::teller::{Teller, link};
use crate::world_state::PlaceKind;
use crate::world_state::chronicle::{Record, Relic};

/// The chance that neighbours are rivals, and what a difference of faith adds.
const RIVALRY: f32 = 0.38;
const HERESY: f32 = 0.25;

/// The realms that a way leads to from one. Each has the pairs of towns, ours and theirs, that ways join.
pub(super) fn neighbours(
    setting: &HistoryContext,
    realm: usize,
) -> BTreeMap<usize, Vec<[usize; 2]>> {
    let mut neighbours: BTreeMap<usize, Vec<[usize; 2]>> = BTreeMap::new();
    for town in setting.realms[realm].towns() {
        for link in &setting.links[town] {
            setting.realm_of[link.to]
                .filter(|&other| other != realm)
                .into_iter()
                .for_each(|other| neighbours.entry(other).or_default().push([town, link.to]));
        }
    }
    neighbours
}

/// Both tell it alike.
fn of_pair(setting: &HistoryContext, pair: [usize; 2], topic: &str) -> Teller {
    Teller::on(setting.realms[pair[0]].key ^ setting.realms[pair[1]].key, topic)
}

pub(super) fn are_rivals(setting: &HistoryContext, pair: [usize; 2]) -> bool {
    let [ours, theirs] = pair.map(|realm| {
        setting.realms[realm]
            .capital()
            .and_then(|capital| Some(setting.faiths[capital].as_ref()?.source))
    });
    of_pair(setting, pair, "rivalry").is_likely(RIVALRY + HERESY * f32::from(ours != theirs))
}

/// What is most worth having among some towns, and the town that has it.
pub(super) fn prize(
    setting: &HistoryContext,
    towns: impl Iterator<Item = usize>,
) -> Option<(usize, String)> {
    let prize = |town: usize| {
        let (site, own) = (&setting.towns[town], setting.name(town));
        let mined = setting.goods[town].iter().find(|good| good.origin == GoodOrigin::Mine);
        let (worth, words) = match (site.by(&[PlaceKind::Pass]), mined, site.river()) {
            (Some(pass), ..) => (4, format!("the tolls of {}", link(pass))),
            (_, Some(good), _) => (3, format!("the {} mines of {own}", good.name)),
            _ if site.is_port() => (2, format!("the harbour of {own}")),
            (.., Some(river)) => (1, format!("the crossing of {} at {own}", link(river))),
            _ => (
                0,
                format!(
                    "the {} country round {own}",
                    setting.goods[town].first().map_or("open", |good| good.name)
                ),
            ),
        };
        (worth, std::cmp::Reverse(town), words)
    };
    towns.map(prize).max().map(|(_, town, words)| (town.0, words))
}

/// On land, a little way from a town toward a place.
pub(super) fn spot_near(
    setting: &HistoryContext,
    town: usize,
    toward: DVec3,
    tell: &mut Teller,
) -> Option<LatLon> {
    let world = &setting.gazetteer.world;
    let (grid, from) = (&world.grid, setting.towns[town].place.near);
    let wanted = (from
        + (toward - from).normalize_or_zero()
            * grid.spacing_radians()
            * f64::from(1.2 + 1.5 * tell.share()))
    .normalize();
    let is_inland = |cell: usize| {
        grid.neighbours(cell).chain([cell]).all(|cell| {
            world.terrain.elevation_m[cell] > 0.0 && world.hydrology.lakes.at(cell).is_none()
        })
    };
    let cell = grid.cell_at(wanted);
    let mut cells = [cell].into_iter().chain(grid.around(cell));
    cells
        .find(|&cell| cell != setting.towns[town].cell && is_inland(cell))
        .map(|cell| LatLon::of(grid.direction(cell)))
}

/// It leaves a battlefield, and sometimes a ruin. `sides` are the winner and the loser, as a text has them.
pub(super) fn battle(
    setting: &HistoryContext,
    record: &mut Record,
    [town, from]: [usize; 2],
    year: i32,
    [winner, loser]: [&str; 2],
) {
    let site = &setting.towns[town];
    let tell = &mut site.tell(&format!("battle {year}"));
    let (own, toward) = (setting.name(town), setting.towns[from].place.near);
    let Some(at) = spot_near(setting, town, toward, tell).filter(|_| site.founded < year) else {
        return;
    };
    let id = format!("{RELIC}battle-{:06x}", tell.key() >> 8);
    let word = setting.word(town, PlaceKind::Peak, tell);
    let name = tell.say(&format!(
        "{word} {}",
        if site.relief_m > 300.0 { "[Hill|Ridge|Gap]" } else { "[Field|Field|Heath|Meadow]" }
    ));
    let how = match () {
        () if site.relief_m > 300.0 => "[ambushed|rolled rocks down on|trapped]",
        () if site.climate.annual_rain_mm() < 400.0 => {
            "[held the only wells against|waited out the thirst of]"
        }
        () if site.climate.coldest_month_c() < -6.0 => {
            "[fell in a snowstorm on|broke the winter camp of]"
        }
        () => "[routed|surprised at dawn|rode down|outlasted]",
    };
    let event = tell.event(
        year,
        "battle",
        &format!("At {{{id}}}, near {own}, {winner} {how} the army of {loser}."),
    );
    record.events.push(tell.marked(event, site.place, &format!("[Ploughs still turn up spearheads at {{{id}}}.|Its children play at the battle of {{{id}}}, and no one will be the losers.|The banners taken at {{{id}}} hang in its temple.]")));
    record.relics.push(Relic {
        id,
        kind: PlaceKind::Battlefield,
        name,
        at,
        years: [year; 2],
        seat: String::new(),
    });
    let (east, north) = LatLon::of(site.place.near).east_north();
    let aside = site.place.near
        + east * f64::from(tell.share() - 0.5)
        + north * f64::from(tell.share() - 0.5);
    if let Some(at) =
        spot_near(setting, town, aside, tell).filter(|&other| other != at && tell.is_likely(0.45))
    {
        let id = format!("{RELIC}ruin-{:06x}", tell.key() >> 8);
        let event = tell.event(year + 1, "sack", &format!("{{{id}}} held out for {loser} [through the winter|after the battle|until its well failed], and was [burned|pulled down]. Its people fled to {own}."));
        record.events.push(tell.marked(event, site.place, &format!("[Half its walls are of stone carted from {{{id}}}.|Some families still keep the keys of their houses in {{{id}}}.]")));
        record.relics.push(Relic {
            id,
            kind: PlaceKind::Ruin,
            name: setting.word(town, PlaceKind::Town, tell),
            at,
            years: [year - tell.between(90, 320), year + 1],
            seat: String::new(),
        });
    }
}

/// The wars that moved no border, and the treaties. Of two realms, the one with the lesser key tells them.
pub(super) fn quarrels(
    setting: &HistoryContext,
    realm: usize,
    reigns: &[Reign],
    record: &mut Record,
) {
    let site = &setting.realms[realm];
    for (other, border) in neighbours(setting, realm)
        .into_iter()
        .filter(|&(other, _)| site.key < setting.realms[other].key)
    {
        let tell = &mut of_pair(setting, [realm, other], "quarrel");
        let (ours, theirs) = (link(site.place), link(setting.realms[other].place));
        let year = tell.between(
            site.founded.max(setting.realms[other].founded).max(setting.present - 160) + 5,
            setting.present - 9,
        );
        let ruler = ruler_in(reigns, year);
        let Some((town, prize)) = prize(
            setting,
            border.iter().map(|pair| pair[1]).filter(|&town| setting.towns[town].founded < year),
        ) else {
            continue;
        };
        let from = border.iter().find(|pair| pair[1] == town).map_or(town, |pair| pair[0]);
        if !are_rivals(setting, [realm, other]) {
            let good = setting.goods[town].first().map_or("grain", |good| good.name);
            let pattern = format!(
                "[{ruler} of {ours} married a child to the heir of {theirs}, at {at}|{ours} and {theirs} swore at {at} to let each other's {good} pass free|{ours} and {theirs} joined to clear the way to {at} of robbers].",
                at = setting.name(town)
            );
            record.events.extend(tell.is_likely(0.6).then(|| tell.event(year, "treaty", &pattern)));
            continue;
        }
        record.events.push(tell.event(year, "war", &format!("[{ruler} of {ours} made war on {theirs} for {prize}|{ours} claimed {prize} by an old charter, and invaded {theirs}|A quarrel over {prize} brought {ours} to war with {theirs}].")));
        if setting.way(from, town) == super::trade::TradeMode::Sea {
            record.events.push(tell.event(year + 1, "battle", &format!("The fleet of {ours} was [burned at anchor|driven on the rocks|scattered] off {}.", setting.name(town))));
        } else {
            battle(setting, record, [town, from], year + 1, [&theirs, &ours]);
        }
        let end = year + tell.between(3, 8);
        record.events.push(tell.event(end, "peace", &format!("{ours} made peace with {theirs}, [having gained nothing|and paid for its prisoners in silver|but did not give up its claim|when neither could pay its soldiers].")));
    }
}
