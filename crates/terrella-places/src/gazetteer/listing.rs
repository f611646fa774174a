//! Lists of places, by kind and by nearness.

use terrella_planet::sphere::arc_between;
use terrella_planet::{Error, LatLon, Progress, Result};

use super::{Gazetteer, NamedPlace, PlaceShape};
use crate::world_state::PlaceKind;

impl Gazetteer {
    pub const WIDEST_LIST_KM: f64 = 2000.0;

    /// No kinds means all. Villages and crossings are listed only `around` a place, within so many km.
    pub fn listed(
        &self,
        kinds: &[PlaceKind],
        around: Option<(LatLon, f64)>,
        progress: &Progress,
    ) -> Result<Vec<NamedPlace>> {
        let wants_crossings = kinds.iter().any(|kind| kind.is_crossing());
        let is_wanted = |place: &NamedPlace| kinds.is_empty() || kinds.contains(&place.kind);
        let wants_relics =
            kinds.contains(&PlaceKind::Ruin) || kinds.contains(&PlaceKind::Battlefield);
        let relics = wants_relics.then(|| self.relics_near(glam::DVec3::ZERO, f64::MAX));
        let listed = self.places.iter().cloned().chain(relics.into_iter().flatten());
        let Some((centre, within_km)) = around else {
            let refusal = "bridges, fords and ferries are listed only with --near";
            Error::refuse_if(wants_crossings, refusal)?;
            return Ok(listed.filter(is_wanted).collect());
        };
        let centre = centre.direction();
        let arc = within_km / self.world.recipe.radius_km;
        let crossings = if wants_crossings {
            self.crossings((centre, arc), 0.0, progress)?
        } else {
            Vec::new()
        };
        let is_near = |place: &NamedPlace| match &place.shape {
            PlaceShape::River(course) => {
                course.points.iter().any(|&at| arc_between(at, centre) < arc)
            }
            PlaceShape::Area(region) if region.touches(centre) => true,
            _ => arc_between(place.near, centre) < arc,
        };
        let places = listed.chain(self.villages(centre, arc.min(1.0))).chain(crossings);
        Ok(places.filter(|place| is_wanted(place) && is_near(place)).collect())
    }
}
