//! What is said of a river, a range or any other part of the land.

use glam::DVec3;
use terrella_planet::base::parse::MONTH_NAMES;

use super::sites::SiteSurveyor;
use super::teller::{link, listed};
use super::town_pages;
use crate::gazetteer::{Gazetteer, NamedPlace};
use crate::world_state::PlaceKind::{self, *};

const MOST_REALMS: usize = 3;
/// A place is looked at in so many spots, for the realms that it lies in.
const SPOTS: usize = 8;
/// A river has a season of flood if one month brings this share of its year's water.
const FLOOD_SHARE: f32 = 0.15;

pub(super) fn sentences(gazetteer: &Gazetteer, place: &NamedPlace) -> Vec<String> {
    if place.region().is_some_and(|region| region.is_sea()) {
        return Vec::new();
    }
    let site = SiteSurveyor::new(gazetteer).site(place);
    let tell = &mut site.tell("page");
    let own = link(place);
    let spots: Vec<DVec3> = match (place.course(), place.region()) {
        (Some(course), _) => {
            course.points.iter().copied().step_by(course.points.len() / SPOTS + 1).collect()
        }
        (_, Some(region)) => region
            .cells
            .iter()
            .step_by(region.cells.len() / SPOTS + 1)
            .map(|&cell| region.grid.direction(cell as usize))
            .collect(),
        _ => vec![place.near],
    };
    let area_at = |at: DVec3, is_sea: bool, kinds: &[PlaceKind]| {
        gazetteer
            .within(at, is_sea)
            .into_iter()
            .find(|area| area.id != place.id && kinds.contains(&area.kind))
            .map(link)
    };
    let mut realms: Vec<String> = Vec::new();
    for realm in spots.iter().filter_map(|&at| area_at(at, false, &[Realm])) {
        realms.extend((!realms.contains(&realm) && realms.len() < MOST_REALMS).then_some(realm));
    }
    let patterns = if let Some(course) = place.course() {
        let source = spots
            .first()
            .and_then(|&at| area_at(at, false, &[Range, Hills, Plateau, Forest, Marsh]));
        let start = source
            .map_or(own.clone(), |source| format!("{own} [rises in|comes out of] {source} and"));
        let way = if realms.is_empty() {
            "runs through country that no realm holds".to_owned()
        } else {
            format!("[runs through|waters|crosses] {}", listed(&realms))
        };
        let mouth =
            course.points.last().and_then(|&at| area_at(at, true, &[Gulf, Sea, Strait, Ocean]));
        let mouth = mouth
            .map(|sea| format!(" [on its way to|before it reaches] {sea}"))
            .unwrap_or_default();
        [Some(format!("{start} {way}{mouth}.")), flood(gazetteer, &course.points)]
    } else {
        let holders = match realms.len() {
            0 => format!("No realm holds {own}."),
            1 => format!("[{own} lies in {realm}|{realm} holds {own}].", realm = realms[0]),
            _ => format!("{} [share|each hold part of] {own}.", listed(&realms)),
        };
        [Some(holders), town_pages::season(&site).filter(|_| place.kind == Pass)]
    };
    patterns.iter().flatten().map(|pattern| tell.say(pattern)).collect()
}

fn flood(gazetteer: &Gazetteer, course: &[DVec3]) -> Option<String> {
    let world = &gazetteer.world;
    let shares = world.hydrology.seasons(world.grid.cell_at(*course.get(course.len() * 3 / 4)?))?;
    let (month, most) = shares.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1))?;
    let month = MONTH_NAMES[month];
    (*most > FLOOD_SHARE * shares.iter().sum::<f32>()).then(|| format!("[It is in flood in {month}|Its fords are no use in {month}|It runs highest in {month}]."))
}
