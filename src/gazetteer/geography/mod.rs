//! What a geographer would name.

mod covers;
mod heights;
mod lands;
mod lobes;
mod rivers;
mod seas;

use std::sync::Arc;

use rayon::prelude::*;

use super::Place;
use super::survey::Land;
use crate::world::Entry;

type Finder<'a> = &'a (dyn Fn(&Land) -> Vec<Place> + Sync);

/// `named` is the register so far.
pub(super) fn find(land: &Land, named: &[Arc<Entry>]) -> Vec<Place> {
    let seas = |land: &Land| seas::find(land, named);
    let finders: [Finder; 5] = [&seas, &lands::find, &heights::find, &covers::find, &rivers::find];
    let mut places: Vec<Place> = finders.into_par_iter().flat_map_iter(|find| find(land)).collect();
    places.sort_by(Place::by_importance);
    places
}
