//! A realm's record.

use super::setting::HistoryContext;
use super::teller::{commonest, link, listed};
use super::{arms, realm_past, rulers, wars};
use crate::world_state::chronicle::Record;

pub(super) fn record(setting: &HistoryContext, realm: usize) -> Record {
    let site = &setting.realms[realm];
    let (rule, reigns) = (rulers::rule(setting, realm), rulers::reigns(setting, realm));
    let arms =
        arms::of(site.capital().map(|capital| &setting.towns[capital]), &mut site.tell("arms"));
    let mut record = Record {
        founded: site.founded,
        arms: Some(arms),
        events: rulers::successions(setting, realm, &reigns),
        ..Record::default()
    };
    realm_past::tell(setting, realm, &reigns, &mut record);
    wars::quarrels(setting, realm, &reigns, &mut record);

    let (rivals, friends): (Vec<usize>, Vec<usize>) = wars::neighbours(setting, realm)
        .into_keys()
        .partition(|&other| wars::are_rivals(setting, [realm, other]));
    let names =
        |realms: &[usize]| listed(realms.iter().map(|&other| link(setting.realms[other].place)));
    let goods = commonest(site.towns().flat_map(|town| &setting.goods[town]).map(|good| good.name));
    let peoples = commonest(site.towns().map(|town| &*setting.people(town).name));
    let faiths = commonest(
        site.towns()
            .map(|town| setting.faiths[town].as_ref().map_or("the old gods", |faith| &faith.name)),
    );
    let (own, form) = (link(site.place), rule.form);
    let article = if form.starts_with('e') { "an" } else { "a" };
    let ruler = reigns.last().map(|reign| (&reign.ruler, reign.from, &reign.house));
    let mut sentences = vec![match site.capital().map(|capital| setting.name(capital)) {
        Some(seat) => format!(
            "[{own} is {article} {form}, ruled from {seat}|From {seat}, {own} has been ruled as {article} {form} since {}].",
            site.founded
        ),
        None => format!("{own} is {article} {form} with no town of any size."),
    }];
    sentences.extend(ruler.map(|(ruler, from, _)| {
        let trouble = "[and is thought to be failing|and has no heir|and is well liked|and spends too much on building|and seldom leaves the palace|and is ruled in turn by a treasurer|and is always on the road]";
        format!("{ruler} has [ruled|held it] since {from}, {trouble}.")
    }));
    sentences.extend(match peoples[..] {
        [first, second, ..] => Some(format!("[Most of its people are {first}, but the {second} have towns of their own|The {first} and the {second} share it uneasily].")),
        _ => None,
    });
    sentences.extend(goods.get(..2).map(|goods| {
        format!("[Its revenue comes from|It is rich in|Abroad it is known for] {}.", listed(goods))
    }));
    sentences.extend((!rivals.is_empty()).then(|| format!("[It keeps its forts manned against|It has an old quarrel with|Its envoys are watched in] {}.", names(&rivals[..1]))));
    let tell = &mut site.tell("page");
    record.sentences = sentences.iter().map(|pattern| tell.say(pattern)).collect();
    let facts = [
        ("Rule", form.to_owned()),
        (
            "Ruler",
            ruler
                .map(|(ruler, _, house)| {
                    if rule.is_elective {
                        ruler.clone()
                    } else {
                        format!("{ruler}, of the house of {house}")
                    }
                })
                .unwrap_or_default(),
        ),
        ("Founded", site.founded.to_string()),
        ("Arms", arms::blazon(arms)),
        ("Peoples", listed(peoples.iter().take(4))),
        ("Faith", listed(faiths.iter().take(2))),
        ("Provinces", listed(site.provinces.iter().map(|towns| setting.name(towns[0])))),
        ("Friends", names(&friends)),
        ("Rivals", names(&rivals)),
    ];
    record.facts = facts
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(name, text)| (name.to_owned(), text))
        .collect();
    record
}
