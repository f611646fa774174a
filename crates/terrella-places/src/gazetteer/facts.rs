//! What is told of a place, to people and to other programs.

use serde_json::{Value, json};
use terrella_detail::PointSampler;
use terrella_planet::Units;
use terrella_planet::base::units::{Quantity, figure};

use super::{Gazetteer, NamedPlace, PlaceShape, Road};
use crate::world_state::PlaceKind;

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

impl Gazetteer {
    /// A line for people to read.
    pub fn about(&self, place: &NamedPlace, units: Units) -> String {
        let amount = |quantity, held: f64| {
            format!("{} {}", figure(units.of(quantity).shown(held), 0), units.of(quantity).symbol)
        };
        let is_height =
            matches!(place.kind, PlaceKind::Peak | PlaceKind::Volcano | PlaceKind::Pass);
        let facts = [
            place.is_under_water().then(|| "drowned".to_owned()),
            place.region().map(|region| amount(Quantity::AreaKm2, region.area_km2)),
            place.course().map(|course| amount(Quantity::DistanceKm, course.length_km)),
            place
                .course()
                .filter(|course| course.discharge_m3s > 0.0)
                .map(|course| amount(Quantity::DischargeM3s, course.discharge_m3s.into())),
            place
                .spot
                .get()
                .filter(|_| is_height)
                .map(|spot| amount(Quantity::HeightM, spot.height_m.into())),
            (place.population > 0)
                .then(|| format!("{} people", figure(place.population as f64, 0))),
            place
                .kind
                .is_built()
                .then(|| self.realm_of(place))
                .flatten()
                .map(|realm| format!("in {}", realm.name)),
        ];
        facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// The place is settled for this, which takes some milliseconds.
    pub fn facts(&self, place: &NamedPlace) -> Value {
        let spot = place.settled(&PointSampler::new(&self.world));
        let mut facts =
            json!({ "id": *place.id, "kind": place.kind, "name": *place.name, "rank": place.rank });
        let mut add = |key: &str, value: Value| facts[key] = value;
        match &place.shape {
            PlaceShape::Area(region) => add("area_km2", tenths(region.area_km2).into()),
            PlaceShape::River(course) => {
                add("length_km", tenths(course.length_km).into());
                if course.discharge_m3s > 0.0 {
                    add("discharge_m3s", tenths(course.discharge_m3s.into()).into());
                }
            }
            PlaceShape::Point if place.kind.is_built() => {
                add("realm", self.realm_of(place).map(|realm| &*realm.name).into());
                add("is_port", place.is_port().into());
            }
            PlaceShape::Point if place.kind.is_crossing() => {}
            PlaceShape::Point => add("elevation_m", tenths(spot.height_m.into()).into()),
        }
        if place.is_own() {
            add("is_own", true.into());
            add("note", (*place.note).into());
            add("is_secret", place.is_secret.into());
        }
        if place.is_under_water() {
            add("is_drowned", true.into());
        }
        if place.kind.is_settlement() || place.kind == PlaceKind::Realm {
            add("population", place.population.into());
        }
        facts
    }
}

impl Road {
    /// After the towns at its ends.
    pub fn name(&self) -> String {
        let towns: Vec<&str> = self.towns().map(|town| &*town.name).collect();
        let kind = if self.is_sea_lane { "Lane" } else { "Road" };
        format!("{} {kind}", towns.join("–")).trim().to_owned()
    }
}
