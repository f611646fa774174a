//! What a geographer would name.

mod covers;
mod heights;
mod lands;
mod lobes;
mod rivers;
mod seas;

use rayon::prelude::*;

use super::Place;
use super::survey::Land;

pub(super) fn find(land: &Land) -> Vec<Place> {
    let finders = [seas::find, lands::find, heights::find, covers::find, rivers::find];
    let mut places: Vec<Place> = finders.into_par_iter().flat_map_iter(|find| find(land)).collect();
    places.sort_by(Place::by_importance);
    places
}
