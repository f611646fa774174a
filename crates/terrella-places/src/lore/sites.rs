//! What lies around a town.

use std::collections::HashMap;

use glam::DVec3;
use terrella_planet::base::math::smoothstep;
use terrella_planet::climate::LocalClimate;
use terrella_planet::terrain::RADIUS_KM;

use super::farming::{Farming, farming};
use super::geology::{Bedrock, Ore, bedrock, ore};
use super::present_year;
use super::teller::Teller;
use crate::gazetteer::{Gazetteer, NamedPlace, SHORE_CELLS, disc, people_at};
use crate::world_state::PlaceKind::{self, *};

/// Nominal kilometres: a town's own country, and how far off a landmark may be.
const HINTERLAND_KM: f32 = 75.0;
const LANDMARK_KM: f32 = 130.0;

pub(super) struct Site<'g> {
    pub place: &'g NamedPlace,
    pub key: u32,
    pub cell: usize,
    /// The home of its people's language.
    pub home: usize,
    pub founded: i32,
    pub height_m: f32,
    pub relief_m: f32,
    pub flow_m3s: f32,
    pub climate: LocalClimate,
    pub bedrock: Option<Bedrock>,
    pub farming: Option<Farming>,
    /// What is raised elsewhere in its country.
    pub outfields: Option<Farming>,
    pub ore: Option<Ore>,
    /// The named places by it, the nearest or the smallest first.
    near: Vec<&'g NamedPlace>,
}

/// Finds the sites of many towns.
pub(super) struct SiteSurveyor<'g> {
    gazetteer: &'g Gazetteer,
    rivers: HashMap<usize, &'g NamedPlace>,
    landmarks: Vec<&'g NamedPlace>,
    /// Each with its heart, and a chord from that beyond which it holds nothing.
    areas: Vec<(DVec3, f64, &'g NamedPlace)>,
}

impl<'g> SiteSurveyor<'g> {
    pub fn new(gazetteer: &'g Gazetteer) -> Self {
        let grid = &gazetteer.world.grid;
        let public =
            || gazetteer.places.iter().filter(|place| !place.is_secret && !place.is_drowned);
        let rivers = public()
            .rev()
            .filter(|place| place.kind == River)
            .filter_map(|river| Some((river, river.course()?)));
        let bounded = |place: &'g NamedPlace| {
            let region = place.region()?;
            Some((
                region.heart,
                region.radians + (SHORE_CELLS + 1.0) * grid.spacing_radians(),
                place,
            ))
        };
        Self {
            gazetteer,
            areas: gazetteer.places.iter().filter_map(bounded).collect(),
            rivers: rivers
                .flat_map(|(river, course)| {
                    course.points.iter().map(move |&at| (grid.cell_at(at), river))
                })
                .collect(),
            landmarks: public()
                .filter(|place| {
                    matches!(place.kind, Pass | Volcano | Peak | Cape | Delta | Fjord | Canyon)
                })
                .collect(),
        }
    }

    fn within(&self, at: DVec3, is_sea: bool) -> Vec<&'g NamedPlace> {
        let near = self
            .areas
            .iter()
            .filter(|(heart, chord, _)| heart.distance_squared(at) < chord * chord);
        self.gazetteer.within_any_of(near.map(|&(.., place)| place), at, is_sea)
    }

    pub fn site(&self, place: &'g NamedPlace) -> Site<'g> {
        let world = &self.gazetteer.world;
        let (grid, water) = (&world.grid, &world.hydrology);
        let (at, cell) = (place.near, grid.cell_at(place.near));
        let key = world.recipe.seed_for(&place.id).key();
        let mut country =
            disc(grid, at, f64::from(HINTERLAND_KM / RADIUS_KM).max(1.5 * grid.spacing_radians()));
        country.sort_by_key(|&other| (grid.direction(other).distance_squared(at).to_bits(), other));
        let mut near: Vec<&NamedPlace> = self
            .landmarks
            .iter()
            .copied()
            .filter(|other| (other.near.distance(at) as f32) < LANDMARK_KM / RADIUS_KM)
            .collect();
        near.sort_by_key(|other| other.near.distance(at).to_bits());
        near.extend(self.rivers.get(&cell));
        near.extend(self.within(at, false));
        if place.seeks_shore() {
            near.extend(self.within(at, true));
        }
        let lakeside =
            grid.neighbours(cell).chain([cell]).find(|&other| water.lakes.at(other).is_some());
        near.extend(
            lakeside
                .into_iter()
                .flat_map(|other| self.within(grid.direction(other), false))
                .filter(|other| other.kind == Lake),
        );
        near.retain(|other| !other.is_secret && !other.name.is_empty());
        let height_m = world.terrain.elevation_m[cell].max(0.0);
        let own_farming = country.iter().find_map(|&other| farming(world, other));
        // Great towns are old, and no capital is young.
        let greatness = smoothstep(3.0, 18.0, (place.population as f32).sqrt().sqrt())
            .max(0.75 * f32::from(place.kind == Capital));
        let age = 60.0 + 620.0 * greatness + 300.0 * Teller::on(key, "age").share();
        Site {
            place,
            key,
            cell,
            home: people_at(world, at),
            founded: present_year(world) - age as i32,
            height_m,
            relief_m: water.relief_m[cell],
            flow_m3s: water.discharge_m3s[cell],
            climate: world.climate.at(at, height_m, height_m),
            bedrock: country.iter().find_map(|&other| bedrock(world, other)),
            farming: own_farming,
            outfields: country
                .iter()
                .rev()
                .step_by(5)
                .filter_map(|&other| farming(world, other))
                .find(|&other| Some(other) != own_farming),
            ore: country.iter().step_by(2).find_map(|&other| ore(world, other)),
            near,
        }
    }
}

impl<'g> Site<'g> {
    pub fn by(&self, kinds: &[PlaceKind]) -> Option<&'g NamedPlace> {
        self.near.iter().copied().find(|place| kinds.contains(&place.kind))
    }

    pub fn river(&self) -> Option<&'g NamedPlace> {
        self.by(&[River])
    }

    pub fn sea(&self) -> Option<&'g NamedPlace> {
        self.by(&[Bay, Strait, Gulf, Sea, Ocean])
    }

    pub fn is_port(&self) -> bool {
        self.place.seeks_shore()
    }

    pub fn tell(&self, topic: &str) -> Teller {
        Teller::on(self.key, topic)
    }

    /// 0 is January.
    pub fn wettest_month(&self) -> usize {
        let rain_mm = &self.climate.rainfall_mm;
        (0..12).max_by(|&a, &b| rain_mm[a].total_cmp(&rain_mm[b])).unwrap_or(0)
    }
}
