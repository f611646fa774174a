//! How a realm came by its provinces, worked back from the present.
//!
//! Its heartland was once another realm's. Each other province was its own from the start, or was a realm
//! that it swallowed, or was taken from a rival.

use terrella_planet::LatLon;

use super::RELIC;
use super::rulers::{Reign, ruler_in};
use super::setting::HistoryContext;
use super::teller::link;
use super::wars::{are_rivals, battle, prize};
use crate::world_state::PlaceKind;
use crate::world_state::chronicle::{RealmProvince, Record, Relic};

/// The chances that a province on a rival's border was taken from it, and that any other was a realm.
const TAKEN: f32 = 0.55;
const SWALLOWED: f32 = 0.45;

/// The realm that held its heartland before it. That ruled from the oldest of those towns but the capital.
fn forerunner(setting: &HistoryContext, realm: usize) -> Option<(Relic, usize)> {
    let site = &setting.realms[realm];
    let (heartland, tell) = (site.provinces.first()?, &mut site.tell("forerunner"));
    let others = heartland[1..]
        .iter()
        .copied()
        .filter(|&town| setting.towns[town].founded < site.founded - 120);
    let seat = others
        .min_by_key(|&town| setting.towns[town].founded)
        .filter(|_| tell.is_likely(0.6))
        .unwrap_or(heartland[0]);
    let start = (setting.towns[seat].founded + tell.between(10, 90)).min(site.founded - 20);
    Some((
        lost_realm(
            setting,
            seat,
            &format!("{RELIC}before-{}", site.place.id),
            [start, site.founded],
        ),
        seat,
    ))
}

fn lost_realm(setting: &HistoryContext, seat: usize, id: &str, years: [i32; 2]) -> Relic {
    let site = &setting.towns[seat];
    let name = setting.word(seat, PlaceKind::Realm, &mut site.tell(id));
    Relic {
        id: id.to_owned(),
        kind: PlaceKind::Realm,
        name,
        at: LatLon::of(site.place.near),
        years,
        seat: site.place.id.to_string(),
    }
}

/// Those who have held a realm's heartland.
fn heartland_holders(setting: &HistoryContext, realm: usize) -> Vec<(i32, String)> {
    let site = &setting.realms[realm];
    let before = forerunner(setting, realm).map(|(relic, _)| (relic.years[0], relic.id));
    before.into_iter().chain([(site.founded, site.place.id.to_string())]).collect()
}

pub(super) fn tell(setting: &HistoryContext, realm: usize, reigns: &[Reign], record: &mut Record) {
    let site = &setting.realms[realm];
    let Some((before, old_seat)) = forerunner(setting, realm) else { return };
    let (tell, capital) = (&mut site.tell("founding"), site.provinces[0][0]);
    let (own, seat, old, founder) = (
        link(site.place),
        setting.name(capital),
        format!("{{{}}}", before.id),
        ruler_in(reigns, site.founded),
    );
    let people = &setting.people(old_seat).name;
    record.events.push(tell.event(before.years[0], "crowning", &format!("[The {people} chiefs met at {at} and chose one ruler, and so began {old}|The lords of {at} made the country round them into {old}|{old} was proclaimed at {at}].", at = setting.name(old_seat))));
    let plague = setting.plagues[capital]
        .iter()
        .find(|plague| (0..40).contains(&(site.founded - plague.year)));
    let cause = plague.map_or("[had been ruined by its own wars|had had five rulers in nine years|could no longer pay its garrisons|had been split among three heirs]".to_owned(), |plague| format!("had never recovered from {}", plague.name));
    let event = tell.event(site.founded, "crowning", &format!("{old} {cause}. {founder} [overthrew it|was called in to restore order|seized what was left], and founded {own} at {seat}."));
    record.events.push(tell.marked(event, setting.towns[capital].place, &format!("[{own} has been ruled from here since {year}.|The tomb of {founder}, who founded {own}, is its chief sight.|Every ruler of {own} since {founder} has been installed here.]", year = site.founded)));
    if old_seat != capital {
        let event = tell.event(
            site.founded + 1,
            "capital",
            &format!(
                "The seals and the treasury of {old} were carted from {} to {seat}.",
                setting.name(old_seat)
            ),
        );
        record.events.push(tell.marked(event, setting.towns[old_seat].place, &format!("[It was the capital of {old}, and has not forgotten it.|Sheep graze in the palace of {old}, whose capital it was.|It is too large for its people, having been built to rule {old}.]")));
    }
    record.relics.push(before);
    for (index, towns) in site.provinces.iter().enumerate() {
        let holders =
            (index > 0).then(|| acquisition(setting, realm, towns, reigns, record)).flatten();
        let towns = towns.iter().map(|&town| setting.towns[town].place.id.to_string()).collect();
        record.provinces.push(RealmProvince {
            towns,
            holders: holders.unwrap_or_else(|| heartland_holders(setting, realm)),
        });
    }
}

/// The holders of a province, unless it has always gone with the heartland.
fn acquisition(
    setting: &HistoryContext,
    realm: usize,
    towns: &[usize],
    reigns: &[Reign],
    record: &mut Record,
) -> Option<Vec<(i32, String)>> {
    let (site, seat) = (&setting.realms[realm], &setting.towns[towns[0]]);
    let tell = &mut seat.tell("acquisition");
    let (own, at, capital) = (link(site.place), setting.name(towns[0]), site.provinces[0][0]);
    let year = tell.between(site.founded.max(seat.founded + 90) + 8, setting.present - 12);
    (year < setting.present - 5).then_some(())?;
    let (ruler, ours) = (ruler_in(reigns, year - 2), (year, site.place.id.to_string()));
    let (town, prize) = prize(
        setting,
        towns.iter().copied().filter(|&town| setting.towns[town].founded < year - 2),
    )?;
    let over_land = towns
        .iter()
        .flat_map(|&town| &setting.links[town])
        .filter(|link| link.way != super::trade::TradeMode::Sea);
    let mut rivals = over_land.filter_map(|link| setting.realm_of[link.to]);
    let rival = rivals.find(|&other| {
        other != realm
            && are_rivals(setting, [realm, other])
            && setting.realms[other].founded < year - 10
    });
    if let Some(rival) = rival.filter(|_| tell.is_likely(TAKEN)) {
        let theirs = link(setting.realms[rival].place);
        record.events.push(tell.event(year - 2, "war", &format!("[{ruler} of {own} went to war with {theirs} for {prize}|{theirs} closed {prize} to the merchants of {own}, and {ruler} marched|{own} and {theirs} fell out over {prize}].")));
        battle(setting, record, [town, capital], year - 1, [&own, &theirs]);
        let event = tell.event(
            year,
            "conquest",
            &format!("{theirs} [gave up|ceded|signed away] {at} and its province to {own}."),
        );
        record.events.push(tell.marked(event, seat.place, &format!("[It belonged to {theirs} until {year}, and still uses that realm's weights.|{theirs} lost it in {year}, and wants it back.|Its older families have cousins in {theirs}, which held it until {year}.]")));
        return Some(heartland_holders(setting, rival).into_iter().chain([ours]).collect());
    }
    tell.is_likely(SWALLOWED).then_some(())?;
    let start = tell.between(seat.founded + 15, year - 60);
    let relic =
        lost_realm(setting, towns[0], &format!("{RELIC}realm-{}", seat.place.id), [start, year]);
    let old = format!("{{{}}}", relic.id);
    record.events.push(tell.event(start, "crowning", &format!("[The lords of {at} took a crown of their own, as rulers of {old}|The towns round {at} leagued together as {old}|A captain of mercenaries made {at} the seat of {old}].")));
    let event = if tell.is_likely(0.4) {
        tell.event(year, "union", &format!("[The last heir of {old} married into the ruling house of {own}|{old}, deep in debt, put itself under {own}|Afraid of its neighbours, {old} did homage to {own}], and {at} ceased to be a capital."))
    } else {
        battle(setting, record, [town, capital], year - 1, [&own, &old]);
        tell.event(year, "conquest", &format!("{ruler} of {own}, who wanted {prize}, [starved {at} into surrender|was let into {at} by a traitor|stormed {at}] and put an end to {old}."))
    };
    record.events.push(tell.marked(event, seat.place, &format!("[Until {year} it was the capital of {old}.|The crown of {old} is said to be hidden somewhere in it.|It keeps its own courts, from when it ruled {old}.|Toasts are still drunk here to {old}, with the shutters closed.]")));
    let holders = vec![(start, relic.id.clone()), ours];
    record.relics.push(relic);
    Some(holders)
}
