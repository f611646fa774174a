//! A town's record. Its page says only what is particular to it, so that no two read alike.

use terrella_planet::base::parse::MONTH_NAMES;

use super::geology::Bedrock;
use super::goods::{Good, GoodOrigin};
use super::happenings;
use super::setting::HistoryContext;
use super::sites::Site;
use super::teller::{Teller, link, listed};
use crate::world_state::PlaceKind::*;
use crate::world_state::chronicle::Record;

const MOST_PARTNERS: usize = 5;
/// The share of pages that tell of a market, which the facts list anyway.
const TOLD_EXPORTS: f32 = 0.55;

pub(super) fn record(setting: &HistoryContext, town: usize) -> Record {
    let site = &setting.towns[town];
    let (own, people, goods) = (setting.name(town), setting.people(town), &setting.goods[town]);
    let tell = &mut site.tell("renaming");
    let renamed = tell.between(site.founded + 60, setting.present - 20);
    let older_name = (tell.is_likely(0.14) && !site.place.is_own() && renamed < setting.present)
        .then(|| (setting.word(town, Town, tell), renamed));
    let mut events = happenings::of(setting, town, older_name.as_ref().map(|(name, _)| &**name));
    if let Some((name, year)) = &older_name {
        let event = tell.event(*year, "renaming", &format!("[After a run of bad harvests|To please a new lord|On the word of an oracle|When its two quarters were made one], {name} took the name of {own}."));
        events.push(tell.marked(event, site.place, &format!("[Country people still call it {name}.|Old charters have it as {name}.|Until {year} it was {name}, which its weights are still stamped with.]")));
    }
    let sold = setting.flows[town].iter().filter_map(|flow| flow.path.last().copied());
    let bought = setting
        .flows_into(town)
        .filter(|flow| flow.path.last() == Some(&town))
        .map(|flow| flow.path[0]);
    let mut partners: Vec<usize> = Vec::new();
    sold.chain(bought).for_each(|other| {
        partners
            .extend((!partners.contains(&other) && partners.len() < MOST_PARTNERS).then_some(other))
    });

    let tell = &mut site.tell("page");
    let mut asides: Vec<String> =
        [through_trade(setting, town), folk(setting, town), season(site), look(site)]
            .into_iter()
            .flatten()
            .collect();
    let mut sentences: Vec<String> = [
        Some(situation(site, &own)),
        livelihood(site, goods, tell),
        exports(setting, town).filter(|_| tell.is_likely(TOLD_EXPORTS)),
    ]
    .into_iter()
    .flatten()
    .collect();
    for _ in 0..1 + usize::from(site.place.population > 8000) {
        sentences.extend(
            (!asides.is_empty())
                .then(|| asides.remove(tell.between(0, asides.len() as i32) as usize)),
        );
    }
    let province = setting.realm_of[town].and_then(|realm| {
        setting.realms[realm].provinces.iter().find(|towns| towns.contains(&town))
    });
    let facts = [
        ("People", Some(format!("The {}, {}", people.name, people.life))),
        (
            "Faith",
            Some(
                setting.faiths[town]
                    .as_ref()
                    .map_or("The old gods".to_owned(), |faith| faith.name.clone()),
            ),
        ),
        ("Founded", Some(site.founded.to_string())),
        ("Realm", setting.realm_of[town].map(|realm| link(setting.realms[realm].place))),
        ("Province", province.map(|towns| setting.name(towns[0]))),
        ("Produces", Some(listed(goods.iter().map(|good| good.name)))),
        ("Trades with", Some(listed(partners.iter().map(|&other| setting.name(other))))),
    ];
    Record {
        founded: site.founded,
        sentences: sentences.iter().map(|pattern| tell.say(pattern)).collect(),
        facts: facts
            .into_iter()
            .filter_map(|(name, text)| {
                Some((name.to_owned(), text.filter(|text| !text.is_empty())?))
            })
            .collect(),
        events,
        people: people.name.clone(),
        produces: goods.iter().map(|good| good.name.to_owned()).collect(),
        trades_with: partners
            .iter()
            .map(|&other| setting.towns[other].place.id.to_string())
            .collect(),
        older_name,
        ..Record::default()
    }
}

/// Where it stands, as a pattern.
pub(super) fn situation(site: &Site, own: &str) -> String {
    let [sea, river, lake, pass, cape] = [
        site.sea(),
        site.river(),
        site.by(&[Lake]),
        site.by(&[Pass]),
        site.by(&[Cape, Fjord, Delta]),
    ]
    .map(|place| place.map(link));
    let land = site.by(&[Range, Hills, Plateau, Desert, Forest, Marsh, Plain, Peninsula, Island]);
    let within = land.map(|land| {
        format!(
            "{} {}",
            if matches!(land.kind, Island | Plateau | Plain | Peninsula) { "on" } else { "in" },
            link(land)
        )
    });
    let behind = site
        .by(&[Range, Hills, Desert, Forest, Marsh])
        .map(|land| format!("[, with {} at its back|]", link(land)))
        .unwrap_or_default();
    let is_steep = site.relief_m > 350.0;
    match (sea, river, lake, pass) {
        (Some(sea), Some(river), ..) => format!(
            "[{own} stands where {river} [reaches|runs out into] {sea}|{river} comes down to {sea} at {own}|{own} holds the mouth of {river}|Barges from {river} meet the ships of {sea} at {own}]{behind}."
        ),
        (Some(sea), ..) if is_steep => format!(
            "[{own} climbs steeply from {sea}|{own} is wedged between high ground and {sea}|Hills close in round the harbour of {own}, on {sea}]."
        ),
        (Some(sea), ..) => match cape {
            Some(cape) => format!(
                "[{own} is the nearest harbour to {cape}|{own} faces {sea}, not far from {cape}|Ships that pass {cape} put in at {own}]."
            ),
            None => format!(
                "[{own} looks out on {sea}|{own} is a harbour on {sea}|{own} lies along the shore of {sea}|The streets of {own} run down to {sea}]{behind}."
            ),
        },
        (_, _, _, Some(pass)) => format!(
            "[{own} is the last town before {pass}|Whoever crosses {pass} comes down to {own}|{own} lies under {pass}]."
        ),
        (_, _, Some(lake), _) => format!(
            "[{own} stands by {lake}|The boats of {lake} land at {own}|{own} is the market of the shores of {lake}]{behind}."
        ),
        (_, Some(river), ..) if site.flow_m3s > 900.0 => format!(
            "[{river} is broad and slow at {own}|{own} lines one bank of {river}|{own} lives with its face to {river}]{behind}."
        ),
        (_, Some(river), ..) if is_steep => format!(
            "[{own} fills a narrow valley of {river}|{river} runs fast through {own}|{own} stands where the hills let {river} through]."
        ),
        (_, Some(river), ..) => format!(
            "[{own} grew up at a crossing of {river}|{own} lies on {river}|{river} turns the mills of {own}|Roads meet at {own} to cross {river}]{behind}."
        ),
        _ => match within {
            Some(within) => {
                format!("[{own} lies {within}|{own} is a [market|halt|meeting place] {within}].")
            }
            None if site.height_m > 1200.0 => {
                format!("{own} [lies high, far from any great river|is an upland market].")
            }
            None => format!(
                "{own} [is the market for the country round it|stands among its fields, away from any great river]."
            ),
        },
    }
}

/// What it lives by, as a pattern.
pub(super) fn livelihood(site: &Site, goods: &[Good], tell: &mut Teller) -> Option<String> {
    let Good { name, origin } = *goods.first()?;
    let from = |kinds, or: &str| site.by(kinds).map_or(or.to_owned(), link);
    let first = match origin {
        GoodOrigin::Mine => format!(
            "[It lives by the {name} of {hills}|Mules bring {name} down from {hills}|Half its men dig for {name}|Its wealth is {name}, dug out of {hills}]",
            hills = from(&[Range, Hills, Plateau], "the country behind it")
        ),
        GoodOrigin::Craft(raw) => format!(
            "[Its workshops turn the local {raw} into {name}|It is known for {name}, [made|worked] from its own {raw}|The makers of {name} are its richest guild|A child here is apprenticed to the trade in {name} at ten]"
        ),
        GoodOrigin::Field => format!(
            "[The country round it yields {name}|It lives by {name}|Its year turns on the price of {name}|Rents here are paid in {name}|Its barns are full of {name} by autumn|Farmers come in from two days away with {name}]"
        ),
        GoodOrigin::Herd => format!(
            "[Herders come in from {} to sell {name}|It lives by {name}, and is half empty between fairs|Its market is for {name}]",
            from(&[Plain, Desert, Plateau, Hills, Range], "the open country")
        ),
        GoodOrigin::Wood => format!(
            "[It sells the {name} of {woods}|Its {name} comes out of {woods}]",
            woods = from(&[Forest], "the woods")
        ),
        GoodOrigin::Water => format!("[Its boats go out for {name}|It lives by {name}]"),
        GoodOrigin::Quarry => format!("[It is known for {name}|It has little to sell but {name}]"),
    };
    let second = goods.iter().skip(1).find(|good| origin != GoodOrigin::Craft(good.name)).filter(|_| tell.is_likely(0.55)).map(|Good { name, origin }| match origin {
        GoodOrigin::Water => format!("[, and its boats bring in {name}|; the poor live by {name}]"),
        GoodOrigin::Wood => format!("[, and there is {name} from the woods|; winter's work is {name}]"),
        _ => format!("[, with some {name} besides|, though {name} pays better|; in a bad year there is still {name}]"),
    });
    Some(format!("{first}{}.", second.unwrap_or_default()))
}

fn exports(setting: &HistoryContext, town: usize) -> Option<String> {
    // Ships are not sent by road.
    let flow = setting.flows[town].iter().find(|flow| flow.good != "ships")?;
    let (good, market, way) =
        (flow.good, setting.name(*flow.path.last()?), setting.by_way(town, flow.path[1]));
    let back = setting.goods[*flow.path.last()?]
        .iter()
        .find(|theirs| setting.goods[town].iter().all(|own| own.name != theirs.name));
    let back = back
        .map(|back| format!("[|, and brings home {name}|, for {name}]", name = back.name))
        .unwrap_or_default();
    let through = flow
        .path
        .get(1..flow.path.len() - 1)
        .and_then(<[usize]>::first)
        .map(|&next| format!("[| through {}]", setting.name(next)))
        .unwrap_or_default();
    Some(format!(
        "[It sends {good} {way}{through} to {market}{back}|{market} buys most of its {good}, sent {way}|Its best customer for {good} is {market}|Its merchants take {good} {way} to {market}{back}]."
    ))
}

fn through_trade(setting: &HistoryContext, town: usize) -> Option<String> {
    let passing = setting
        .flows_into(town)
        .filter(|flow| {
            flow.good != "ships" && setting.goods[town].iter().all(|own| own.name != flow.good)
        })
        .find(|flow| flow.path.last() != Some(&town))?;
    let (good, from, to) =
        (passing.good, setting.name(passing.path[0]), setting.name(*passing.path.last()?));
    Some(format!(
        "[It takes a toll on {good} going from {from} to {to}|Its inns live off the carriers of {good} from {from}|Cargoes of {good} change hands here on their way to {to}]."
    ))
}

fn folk(setting: &HistoryContext, town: usize) -> Option<String> {
    let people = setting.people(town);
    let capital = setting.realm_of[town].and_then(|realm| setting.realms[realm].capital());
    let faith = |town: usize| setting.faiths[town].as_ref().map(|faith| &faith.name);
    let custom = format!("[{}]", people.customs.join("|"));
    Some(match (capital, &setting.faiths[town]) {
        (_, Some(faith)) if faith.source == town => {
            format!("[Pilgrims come here to the cradle of|It is the holy city of] {}.", faith.name)
        }
        (Some(capital), _) if setting.towns[capital].home != setting.towns[town].home => format!(
            "[Its people are {own}, and pay their taxes grudgingly to {}|The streets speak {own} and the courts {ruling}|It is {own} under {ruling} rule, and its people still {custom}].",
            setting.name(capital),
            own = people.name,
            ruling = setting.people(capital).name
        ),
        (Some(capital), Some(own)) if faith(capital) != faith(town) => format!(
            "It keeps to {}, [which {} frowns on|unlike the court].",
            own.name,
            setting.name(capital)
        ),
        _ => format!(
            "[Like all the {name}, its people {custom}|Its {name} families {custom}].",
            name = people.name
        ),
    })
}

/// Only a climate that is hard in some way is worth telling.
pub(super) fn season(site: &Site) -> Option<String> {
    let climate = &site.climate;
    let frosty = climate.temperature_c.iter().filter(|&&celsius| celsius < -2.0).count();
    let (rain_mm, month) = (climate.annual_rain_mm(), MONTH_NAMES[site.wettest_month()]);
    let months =
        ["three", "four", "five", "six", "seven", "eight", "nine"].get(frosty.wrapping_sub(3));
    Some(match months {
        Some(months) if site.is_port() => format!(
            "[Ice closes the harbour for up to {months} months|For {months} months the boats lie drawn up under snow]."
        ),
        Some(months) => format!(
            "[Goods go by sledge for {months} months of the year|Frost holds it for {months} months]."
        ),
        None if climate.warmest_month_c() > 30.0 => format!(
            "[In {hot} nothing stirs between noon and dusk|Whoever can afford to leaves before the heat of {hot}].",
            hot = MONTH_NAMES[climate.warmest_month()]
        ),
        None if rain_mm < 220.0 => {
            "[Water is sold by the jar|Some years it does not rain at all].".to_owned()
        }
        None if climate.rainfall_mm[site.wettest_month()] > (0.2 * rain_mm).max(200.0) => format!(
            "[The rains of {month} close its roads|Debts fall due before the rains of {month}]."
        ),
        None if rain_mm > 2200.0 => {
            "[It rains most days, and the eaves reach across the lanes|Moss grows on everything]."
                .to_owned()
        }
        None if site.height_m > 2400.0 => {
            "Lowlanders are short of breath here for a week.".to_owned()
        }
        None => return None,
    })
}

fn look(site: &Site) -> Option<String> {
    if let Some(peak) = site.by(&[Volcano, Peak]) {
        return Some(format!(
            "[{peak} shows on a clear day|Its people tell the weather by the cloud on {peak}].",
            peak = link(peak)
        ));
    }
    let stone = match site.bedrock? {
        Bedrock::Granite => "grey granite",
        Bedrock::Basalt | Bedrock::Andesite => "black lava",
        Bedrock::Limestone => "white limestone",
        Bedrock::Sandstone => "red sandstone",
        Bedrock::Alluvium => return Some("[There is no stone for days around, so even the temple is of brick|Its cellars flood, for it is built on silt].".to_owned()),
        _ => return None,
    };
    Some(format!(
        "[Its temple is of {stone}, quarried close by|Its doorsteps and gravestones are all of the same {stone}]."
    ))
}
