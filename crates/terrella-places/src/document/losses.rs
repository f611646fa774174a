//! What an edit has flooded or taken away, in words for the user.

use std::collections::{HashMap, HashSet};

use terrella_planet::base::parse::shortened;
use terrella_planet::{Detail, LatLon, Result, Water};

use super::Marker;
use crate::WorldState;
use crate::gazetteer::{Gazetteer, NamedPlace};

const MOST_NAMED: usize = 6;
const LONGEST_NAME: usize = 40;
/// With more markers than this, their regional maps would take seconds to make.
const MOST_AT_REGIONAL_DETAIL: usize = 100;

/// Each is a sentence, if there is anything to say.
pub struct Losses {
    /// Of the user's markers, and the places that they have changed.
    pub flooded: Option<String>,
    /// Of the other places.
    pub gone: Option<String>,
}

/// Places are compared only if the earlier world's have been named. `after` has the amendments.
pub fn losses(before: &WorldState, after: &WorldState, markers: &[Marker]) -> Result<Losses> {
    let mut flooded = flooded_markers(before, after, markers)?;
    let mut gone = Vec::new();
    if before.names.provenance.own.get().is_some() {
        let listed = |world: &WorldState| {
            let gazetteer = Gazetteer::of(&world.amended(&after.amendments));
            [gazetteer.touched_villages(), gazetteer.places].concat()
        };
        let (then, now) = rayon::join(|| listed(before), || listed(after));
        let is_drowned: HashMap<&str, bool> =
            now.iter().map(|place| (&*place.id, place.is_drowned)).collect();
        let touched: HashSet<&str> = after.amendments.touched().collect();
        let name = |place: &NamedPlace| place.name.to_string();
        for place in then.iter().filter(|place| !place.is_drowned) {
            match is_drowned.get(&*place.id) {
                Some(true) if touched.contains(&*place.id) => flooded.push(name(place)),
                Some(_) => {}
                None => gone.push(name(place)),
            }
        }
    }
    Ok(Losses {
        flooded: sentence("Now under water", &flooded),
        gone: sentence("No longer on the map", &gone),
    })
}

fn sentence(opening: &str, names: &[String]) -> Option<String> {
    let shown = |name: &String| shortened(name, LONGEST_NAME);
    let some = names.iter().take(MOST_NAMED).map(shown).collect::<Vec<_>>().join(", ");
    match names.len() {
        0 => None,
        1..=MOST_NAMED => Some(format!("{opening}: {some}.")),
        count => Some(format!("{opening}: {some} and {} more.", count - MOST_NAMED)),
    }
}

fn flooded_markers(
    before: &WorldState,
    after: &WorldState,
    markers: &[Marker],
) -> Result<Vec<String>> {
    let detail =
        if markers.len() > MOST_AT_REGIONAL_DETAIL { Detail::Simple } else { Detail::Regional };
    let mut found: Vec<&Marker> = markers.iter().collect();
    for (world, is_under) in [(after, true), (before, false)] {
        let places: Vec<LatLon> = found.iter().map(|marker| marker.place).collect();
        let mut waters = world.probe(&places, detail)?.into_iter().map(|probe| probe.water);
        found.retain(|_| {
            waters.next().is_some_and(|water| (water == Water::Sea || water.is_lake()) == is_under)
        });
    }
    Ok(found.into_iter().map(|marker| marker.name.clone()).collect())
}
