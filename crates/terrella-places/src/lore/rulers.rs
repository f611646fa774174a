//! A realm's form of rule, and its line of rulers.

use super::farming::Farming;
use super::setting::HistoryContext;
use super::teller::link;
use crate::world_state::PlaceKind;
use crate::world_state::chronicle::ToldEvent;

const NUMERALS: [&str; 9] = ["", " II", " III", " IV", " V", " VI", " VII", " VIII", " IX"];
/// A house draws on so many names, and ends with this chance at each death.
const NAMES_A_HOUSE: usize = 5;
const HOUSE_ENDING: f32 = 0.11;

#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub form: &'static str,
    /// Of a man and of a woman.
    titles: [&'static str; 2],
    pub is_elective: bool,
}

pub(super) struct Reign {
    pub from: i32,
    /// With the title.
    pub ruler: String,
    pub house: String,
    pub is_woman: bool,
}

pub(super) fn rule(setting: &HistoryContext, realm: usize) -> Rule {
    let site = &setting.realms[realm];
    let luck = site.tell("rule").share();
    let (form, titles, is_elective) = match site.capital() {
        Some(capital)
            if setting.people(capital).is_nomadic
                || setting.towns[capital].farming == Some(Farming::Horses) =>
        {
            ("confederacy of clans", ["Khan", "Khatun"], false)
        }
        Some(capital)
            if setting.faiths[capital].as_ref().is_some_and(|faith| faith.source == capital)
                && luck < 0.5 =>
        {
            ("theocracy", ["High Priest", "High Priestess"], true)
        }
        Some(capital)
            if setting.towns[capital].is_port() && site.provinces.len() < 5 && luck < 0.45 =>
        {
            ("merchant republic", ["Consul"; 2], true)
        }
        _ if site.provinces.len() > 7 => ("empire", ["Emperor", "Empress"], false),
        _ if site.provinces.len() > 2 && luck > 0.85 => {
            ("elective kingdom", ["King", "Queen"], true)
        }
        _ if site.provinces.len() > 2 => ("kingdom", ["King", "Queen"], false),
        _ if luck < 0.7 => ("principality", ["Prince", "Princess"], false),
        _ => ("duchy", ["Duke", "Duchess"], false),
    };
    Rule { form, titles, is_elective }
}

/// From its founding to the present.
pub(super) fn reigns(setting: &HistoryContext, realm: usize) -> Vec<Reign> {
    let site = &setting.realms[realm];
    let (tell, rule) = (&mut site.tell("reigns"), rule(setting, realm));
    let at = site.capital().map_or(site.place.near, |capital| setting.towns[capital].place.near);
    let word = |key: u32| setting.gazetteer.word_at(at, PlaceKind::Peak, key);
    let mut reigns: Vec<Reign> = Vec::new();
    let mut counts = [0; NAMES_A_HOUSE];
    let (mut from, mut house) = (site.founded, tell.key());
    while from < setting.present {
        let which = tell.between(0, NAMES_A_HOUSE as i32) as usize;
        if rule.is_elective
            || !reigns.is_empty() && tell.is_likely(HOUSE_ENDING)
            || counts[which] == NUMERALS.len()
        {
            (house, counts) = (tell.key(), [0; NAMES_A_HOUSE]);
        }
        let is_woman = which == 0 || which == 1 && house % 2 == 0;
        let ruler = format!(
            "{} {}{}",
            rule.titles[usize::from(is_woman)],
            word(house ^ (which as u32 + 1)),
            NUMERALS[counts[which]]
        );
        reigns.push(Reign { from, ruler, house: word(house), is_woman });
        counts[which] += 1;
        from += tell.between(3, 24) + tell.between(0, 24);
    }
    reigns
}

pub(super) fn ruler_in(reigns: &[Reign], year: i32) -> &str {
    reigns
        .iter()
        .rfind(|reign| reign.from <= year)
        .or(reigns.first())
        .map_or("", |reign| &reign.ruler)
}

/// Only the successions that were remembered.
pub(super) fn successions(
    setting: &HistoryContext,
    realm: usize,
    reigns: &[Reign],
) -> Vec<ToldEvent> {
    let site = &setting.realms[realm];
    let Some(capital) = site.capital() else { return Vec::new() };
    let (tell, own, seat) =
        (&mut site.tell("successions"), link(site.place), setting.name(capital));
    let is_elective = rule(setting, realm).is_elective;
    let mut events = Vec::new();
    for (index, [before, after]) in reigns.array_windows().enumerate() {
        let (old, new, house) = (&before.ruler, &after.ruler, &after.house);
        let rival = setting.name(tell.pick(&site.provinces).map_or(capital, |towns| towns[0]));
        let plague = setting.plagues[capital]
            .iter()
            .find(|plague| (0..12).contains(&(after.from - plague.year)));
        let heir = if after.is_woman { "[daughter|niece|sister]" } else { "[son|nephew|brother]" };
        let pattern = match plague {
            _ if index + 2 == reigns.len() && is_elective => format!(
                "{new} was chosen at {seat} to lead {own}, [by a single vote|after forty ballots|as the candidate whom no one feared]."
            ),
            _ if index + 2 == reigns.len() => format!(
                "{new} came to the throne of {own} at {seat}, [as the {heir} of {old}|while still a child|after long waiting|to an empty treasury]."
            ),
            Some(plague) if before.house != after.house && !is_elective => format!(
                "{} had left {old} of {own} no heir, and the house of {house} took the throne at {seat}.",
                plague.name
            ),
            _ if before.house != after.house && !is_elective && rival != seat => format!(
                "[{old} died childless|{old} was killed while hunting|{old} raised the taxes once too often|{old} lost the army's pay], and {new}, of the house of {house}, marched from {rival} to take {seat} and the throne of {own}."
            ),
            _ if before.house != after.house && !is_elective => format!(
                "[The guard|The council|A mob] at {seat} put down {old}, and gave {own} to the house of {house}."
            ),
            _ if !tell.is_likely(0.1) => continue,
            _ if is_elective => format!(
                "{old} [tried to make the office hereditary|was caught taking foreign gold], and {own} chose {new} instead."
            ),
            _ => format!(
                "Two heirs of {old} fought over {own} for [two|three|seven] years, until {seat} opened its gates to {new}."
            ),
        };
        events.push(tell.event(after.from, "succession", &pattern));
    }
    events
}
