//! Decides what a place's plan is to have, from its size, its climate and the user's choices.

use terrella_detail::PointSampler;
use terrella_planet::base::hash::{hash1, unit};
use terrella_planet::base::math::smoothstep;
use terrella_planet::climate::plants::{growing_warmth_c, moisture};

use super::brief::{LEAST_TOWN, TownBrief, people, plan_reach_m, town_radius_m};
use super::plan::TownFrame;
use crate::gazetteer::{Gazetteer, NamedPlace, people_at};
use crate::world_state::PlaceKind;

impl TownBrief {
    pub fn of(gazetteer: &Gazetteer, place: &NamedPlace) -> Self {
        let world = &gazetteer.world;
        let spot = place.settled(&PointSampler::new(world));
        let choices = world.amendments.plans.get(&*place.id).cloned().unwrap_or_default();
        let own_key = world.recipe.seed_for(&place.id).key();
        let people = people(place);
        let world_m = world.terrain.elevation_m.sample(spot.at).max(0.0);
        let climate = world.climate.at(spot.at, spot.height_m.max(0.0), world_m);
        let warmth_c = growing_warmth_c(&climate);
        let is_seat = place.kind == PlaceKind::Capital;
        // The greater a town, the likelier it is to have either.
        let is_likely = |topic: u32, people_for_all: f64| {
            place.kind.is_settlement()
                && people >= LEAST_TOWN
                && f64::from(unit(hash1(own_key, topic))) < people / people_for_all
        };
        let is_stronghold = matches!(place.kind, PlaceKind::Castle | PlaceKind::Ruin);
        Self {
            id: place.id.clone(),
            name: place.name.clone(),
            kind: place.kind,
            frame: TownFrame::new(spot.at, world.grid.radius_m()),
            people,
            radius_m: town_radius_m(place),
            reach_m: plan_reach_m(place),
            has_wall: place.kind.is_settlement()
                && choices.has_walls.unwrap_or(is_seat || is_likely(1, 7000.0)),
            has_castle: is_stronghold
                || choices.has_castle.unwrap_or(is_seat || is_likely(2, 14_000.0)),
            has_harbour: choices.has_harbour.or(place.is_port().then_some(true)),
            key: hash1(own_key, choices.reroll),
            people_key: hash1(
                world.recipe.seed_for("building").key(),
                people_at(world, place.near) as u32,
            ),
            aridity: smoothstep(0.55, 0.2, moisture(climate.annual_rain_mm(), warmth_c))
                * smoothstep(8.0, 15.0, warmth_c),
            tropics: smoothstep(18.0, 24.0, warmth_c),
            cold: smoothstep(9.0, 4.0, warmth_c),
            notes: choices.buildings,
        }
    }
}
