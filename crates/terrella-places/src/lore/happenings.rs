//! What befell one town: its founding, its fortunes and its disasters.

use terrella_planet::base::parse::MONTH_NAMES;
use terrella_planet::climate::plants::{growing_warmth_c, moisture};

use super::goods::GoodOrigin;
use super::setting::HistoryContext;
use super::teller::{Teller, link};
use super::trade::TradeMode;
use crate::world_state::PlaceKind::*;
use crate::world_state::chronicle::ToldEvent;

/// A town of this size has everything happen to it that can.
const EVENTFUL_PEOPLE: f32 = 60_000.0;
const FLOODING_M3S: f32 = 60.0;

/// What befell a town in a year, if its land allows it.
type Happening = fn(&HistoryContext, usize, i32, &mut Teller) -> Option<ToldEvent>;

/// `older_name` is what it was founded as.
pub(super) fn of(
    setting: &HistoryContext,
    town: usize,
    older_name: Option<&str>,
) -> Vec<ToldEvent> {
    let site = &setting.towns[town];
    let eventfulness = (site.place.population as f32 / EVENTFUL_PEOPLE).sqrt().clamp(0.25, 1.0);
    let mut events = vec![founding(setting, town, older_name)];
    let kinds: [(&str, f32, Happening); 7] = [
        ("flood", 0.9, flood),
        ("mine", 3.0, strike),
        ("fire", 0.35, fire),
        ("famine", 0.7, famine),
        ("storm", 0.45, storm),
        ("fair", 0.6, fair),
        ("works", 0.7, works),
    ];
    for (topic, chance, happen) in kinds {
        let tell = &mut site.tell(topic);
        let year = tell.between(site.founded + 20, setting.present - 3);
        events.extend(
            tell.is_likely(chance * eventfulness)
                .then(|| happen(setting, town, year, tell))
                .flatten(),
        );
    }
    events.extend(
        eruption(setting, town).into_iter().chain(conversion(setting, town)).chain(plagues(
            setting,
            town,
            eventfulness,
        )),
    );
    events
}

fn founding(setting: &HistoryContext, town: usize, older_name: Option<&str>) -> ToldEvent {
    let site = &setting.towns[town];
    let tell = &mut site.tell("founding");
    let (own, people) = (setting.name(town), &setting.people(town).name);
    let mother = setting.links[town]
        .iter()
        .map(|link| link.to)
        .find(|&other| setting.towns[other].founded < site.founded - 40);
    let founders = match mother {
        Some(mother) if setting.towns[mother].home != site.home => format!(
            "{} [traders|settlers|exiles] from {}",
            setting.people(mother).name,
            setting.name(mother)
        ),
        Some(mother) => format!(
            "[settlers|younger sons|debtors|monks|families|drovers|veterans] from {}",
            setting.name(mother)
        ),
        None => format!("[the {people}|{people} clans|a {people} chief and her following]"),
    };
    let reason = match (site.by(&[Pass]), site.sea(), site.river(), site.by(&[Lake])) {
        (_, Some(sea), Some(river), _) => {
            format!("[where {} meets {}|at the mouth of {}]", link(river), link(sea), link(river))
        }
        (_, Some(sea), ..) => {
            format!("[at a safe anchorage on|as a winter harbour on|on the shore of] {}", link(sea))
        }
        (Some(pass), ..) => format!(
            "[to take the tolls of|to guard the road to|as the last halt before] {}",
            link(pass)
        ),
        (.., Some(lake)) => format!("[on the shore of|by a landing on] {}", link(lake)),
        (_, _, Some(river), _) => {
            format!("[at a crossing of|at a bend of|on a bank above] {}", link(river))
        }
        _ if site.climate.annual_rain_mm() < 400.0 => {
            "[round a well that never failed|by a spring]".to_owned()
        }
        _ => "[on newly cleared land|where two droves crossed|round a shrine|by a mill stream]"
            .to_owned(),
    };
    let called = older_name.map(|name| format!(", and called it {name}")).unwrap_or_default();
    tell.event(
        site.founded,
        "founding",
        &format!("{founders} [founded|built|laid out] {own} {reason}{called}."),
    )
}

fn flood(setting: &HistoryContext, town: usize, year: i32, tell: &mut Teller) -> Option<ToldEvent> {
    let site = &setting.towns[town];
    let (own, river) =
        (setting.name(town), link(site.river().filter(|_| site.flow_m3s > FLOODING_M3S)?));
    let cause = if site.climate.coldest_month_c() < -5.0 {
        "[A sudden thaw|A jam of ice]".to_owned()
    } else {
        format!(
            "[Weeks of rain|The rains|Nine days of rain] in {}",
            MONTH_NAMES[site.wettest_month()]
        )
    };
    let event = tell.event(year, "flood", &format!("{cause} sent {river} through {own}, [carrying off the mills|drowning the lower streets|and the stored grain rotted|and hundreds were drowned]."));
    Some(tell.marked(event, site.place, &format!("[A notch on the temple door shows how high the water came in {year}.|Since the flood of {year} the better families have lived uphill.|Its dykes date from the flood of {year}, and every household owes them a day's work.]")))
}

fn strike(setting: &HistoryContext, town: usize, _: i32, tell: &mut Teller) -> Option<ToldEvent> {
    let site = &setting.towns[town];
    // Before any other event can tell of the mines.
    let year = (site.founded + tell.between(1, 20)).min(setting.present);
    let ore = setting.goods[town].iter().find(|good| good.origin == GoodOrigin::Mine)?.name;
    let hills = site
        .by(&[Range, Hills, Plateau])
        .map(|hills| format!(" in {}", link(hills)))
        .unwrap_or_default();
    Some(tell.event(year, "mine", &format!("[A shepherd|A well digger|A charcoal burner|A runaway servant|A pedlar] found {ore}{hills} near {}, [and the town doubled in ten years|and died poor|and the diggers soon had a law of their own|and the news emptied the farms].", setting.name(town))))
}

fn fire(setting: &HistoryContext, town: usize, year: i32, tell: &mut Teller) -> Option<ToldEvent> {
    let site = &setting.towns[town];
    let source = if site.is_port() {
        "[a tar store|a ship at the quay|a ropewalk]"
    } else {
        "[a bakehouse|a dyer's yard|a wedding feast|a hay loft]"
    };
    let event = tell.event(year, "fire", &format!("After a dry summer, a fire that began in {source} burned [half|a third|the market quarter|most] of {}.", setting.name(town)));
    Some(tell.marked(event, site.place, &format!("[Few houses are older than the fire of {year}.|A bell has been rung to cover the hearths every night since the fire of {year}.|The town's charters burned in {year}, and its boundaries have been argued over ever since.]")))
}

fn famine(
    setting: &HistoryContext,
    town: usize,
    year: i32,
    tell: &mut Teller,
) -> Option<ToldEvent> {
    let site = &setting.towns[town];
    let warmth_c = growing_warmth_c(&site.climate);
    let cause = match moisture(site.climate.annual_rain_mm(), warmth_c) {
        ..0.55 => {
            "[The rains failed three years running|Locusts followed a year of drought|The wells ran dry]"
        }
        _ if warmth_c < 8.0 => {
            "[Frost in midsummer killed the harvest|The snow lay until midsummer]"
        }
        _ => return None,
    };
    let relief = setting.links[town]
        .iter()
        .find(|link| setting.towns[link.to].founded < year)
        .map_or("many starved".to_owned(), |link| {
            format!(
                "[grain came too late from|the poor walked to|it was fed, at a price, by] {}",
                setting.name(link.to)
            )
        });
    let event =
        tell.event(year, "famine", &format!("{cause} around {}; {relief}.", setting.name(town)));
    Some(tell.marked(event, site.place, &format!("[It has kept two years' grain in store since the hunger of {year}.|A day's fast each year recalls the famine of {year}.]")))
}

fn storm(setting: &HistoryContext, town: usize, year: i32, tell: &mut Teller) -> Option<ToldEvent> {
    let site = &setting.towns[town];
    let storm = if site.climate.coldest_month_c() > 17.0 {
        "A hurricane"
    } else {
        "[A winter gale|An autumn storm]"
    };
    let event = tell.event(year, "storm", &format!("{storm} from {} [sank the fleet of {own} at its moorings|drove the sea through {own}|drowned a generation of the sailors of {own}].", link(site.sea()?), own = setting.name(town)));
    Some(tell.marked(event, site.place, &format!("[No boat puts out on the day of the great storm of {year}.|A light has been kept on the shore since the wrecks of {year}.|The keel of a ship that the storm of {year} threw inland now holds up a tavern's roof.]")))
}

fn fair(setting: &HistoryContext, town: usize, year: i32, tell: &mut Teller) -> Option<ToldEvent> {
    let flow = setting.flows[town].first()?;
    let (own, market) = (setting.name(town), setting.name(*flow.path.last()?));
    let pattern = format!(
        "[Merchants from {market} won the right to buy {good} free of toll at {own}|{own} was granted a yearly fair for its {good}, to draw the buyers of {market}|The dealers in {good} of {own} formed a guild, to hold up their price in {market}].",
        good = flow.good
    );
    Some(tell.event(year, "charter", &pattern))
}

fn works(setting: &HistoryContext, town: usize, year: i32, tell: &mut Teller) -> Option<ToldEvent> {
    let site = &setting.towns[town];
    let (own, good) = (setting.name(town), setting.goods[town].first()?.name);
    let work = match () {
        () if site.climate.annual_rain_mm() < 450.0 => {
            "[great cisterns|a covered channel for its water]"
        }
        () if site.is_port() => "[deepening its harbour|new quays]",
        () => "[a school of law|a hospital|a new temple|paving its streets|a library]",
    };
    Some(tell.event(year, "works", &format!("[With a toll on {good}, {own} paid for {work}|A widow who had grown rich on {good} left {own} the money for {work}].")))
}

/// Every town near a volcano tells of the same year.
fn eruption(setting: &HistoryContext, town: usize) -> Option<ToldEvent> {
    let site = &setting.towns[town];
    let volcano = site.by(&[Volcano])?;
    let year = Teller::on(setting.gazetteer.world.recipe.seed_for(&volcano.id).key(), "eruption")
        .between(setting.present - 600, setting.present - 10);
    let tell = &mut site.tell("eruption");
    let event = tell.event(year, "eruption", &format!("{} erupted, and [ash broke the roofs of|for three days it was dark in|falling cinders killed the herds of] {}.", link(volcano), setting.name(town)));
    Some(tell.marked(event, site.place, &format!("[Its fields have borne doubly since the ash of {year}.|Bread is carried up to {} each spring, to keep it quiet.]", link(volcano))))
}

fn conversion(setting: &HistoryContext, town: usize) -> Option<ToldEvent> {
    let faith =
        setting.faiths[town].as_ref().filter(|_| setting.towns[town].place.kind == Capital)?;
    let (tell, own, name) =
        (&mut setting.towns[town].tell("conversion"), setting.name(town), &faith.name);
    let pattern = if faith.source == town {
        format!(
            "[A ferryman's daughter|A disgraced judge|A blind weaver|A soldier who had thrown down his arms] began to preach in the market of {own}, and from that came {name}."
        )
    } else {
        format!(
            "[Preachers|Merchants|A bride and her chaplain|Freed captives] brought {name} to {own} from {}.",
            setting.name(faith.from)
        )
    };
    Some(tell.event(faith.year, "faith", &pattern))
}

fn plagues(setting: &HistoryContext, town: usize, eventfulness: f32) -> Vec<ToldEvent> {
    let site = &setting.towns[town];
    let tell = &mut site.tell("sickness");
    let mut events = Vec::new();
    for plague in &setting.plagues[town] {
        let (own, name, year) = (setting.name(town), &plague.name, plague.year);
        let toll = "[and killed one in three|and killed one in five|and grass grew in the market|and the dead were carted out by night]";
        let carrier = if setting.way(plague.from, town) == TradeMode::Road {
            "[a wool train|pilgrims|a pedlar's pack|soldiers]"
        } else {
            "[a cargo of grain|a sick crew|bales of cloth]"
        };
        let pattern = if plague.source == town {
            format!("{name} broke out among the ships at {own}, {toll}.")
        } else {
            format!(
                "{name} came to {own} with {carrier} from {}, {toll}.",
                setting.name(plague.from)
            )
        };
        let event = tell.event(year, "plague", &pattern);
        let event = tell.marked(event, site.place, &format!("[Strangers have waited ten days outside the town since {name} of {year}.|No one will plough the field where the dead of {name} lie.|A column in the market gives thanks for the end of {name}.]"));
        events
            .extend((tell.is_likely(0.8 * eventfulness) || plague.source == town).then_some(event));
    }
    events
}
