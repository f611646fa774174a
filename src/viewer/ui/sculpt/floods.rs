//! Which markers an edit has put under water.

use std::sync::Arc;

use crate::base::parse::shortened;
use crate::{Detail, LatLon, Marker, Result, Water, World};

const MOST_NAMED: usize = 6;
const LONGEST_NAME: usize = 40;
/// With more markers than this, their regional maps would take seconds to make.
const MOST_AT_REGIONAL_DETAIL: usize = 100;

/// What to tell the user, if any marker that was ashore in the first world is not in the second.
pub fn between([before, after]: &[Arc<World>; 2], markers: &[Marker]) -> Result<Option<String>> {
    let detail =
        if markers.len() > MOST_AT_REGIONAL_DETAIL { Detail::Simple } else { Detail::Regional };
    let select = |world: &World, among: Vec<&'_ Marker>, is_under: bool| -> Result<Vec<usize>> {
        let places: Vec<LatLon> = among.iter().map(|marker| marker.place).collect();
        let is_so = |water: Water| (water == Water::Sea || water.is_lake()) == is_under;
        let probes = world.probe(&places, detail)?;
        Ok((0..probes.len()).filter(|&index| is_so(probes[index].water)).collect())
    };
    let wet: Vec<&Marker> =
        select(after, markers.iter().collect(), true)?.into_iter().map(|i| &markers[i]).collect();
    let flooded = select(before, wet.clone(), false)?;
    let name = |&index: &usize| shortened(&wet[index].name, LONGEST_NAME);
    let names = flooded.iter().take(MOST_NAMED).map(name).collect::<Vec<_>>().join(", ");
    Ok(match flooded.len() {
        0 => None,
        1..=MOST_NAMED => Some(format!("Now under water: {names}.")),
        count => Some(format!("Now under water: {names} and {} more.", count - MOST_NAMED)),
    })
}
