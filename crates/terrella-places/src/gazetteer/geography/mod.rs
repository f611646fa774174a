//! What a geographer would name.

mod covers;
mod heights;
mod lands;
mod lobes;
mod rivers;
mod seas;

use std::sync::Arc;

use rayon::prelude::*;

use super::NamedPlace;
use super::land::SurveyGrid;
use crate::world_state::RegisterEntry;

type FeatureFinder<'a> = &'a (dyn Fn(&SurveyGrid) -> Vec<NamedPlace> + Sync);

/// `named` is the register so far.
pub(super) fn find(land: &SurveyGrid, named: &[Arc<RegisterEntry>]) -> Vec<NamedPlace> {
    let seas = |land: &SurveyGrid| seas::find(land, named);
    let finders: [FeatureFinder; 5] =
        [&seas, &lands::find, &heights::find, &covers::find, &rivers::find];
    let mut places: Vec<NamedPlace> =
        finders.into_par_iter().flat_map_iter(|find| find(land)).collect();
    places.sort_by(NamedPlace::by_importance);
    places
}
