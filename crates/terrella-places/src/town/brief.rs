//! What is to be planned: its size, its parts, and the habits of its people and its climate.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::DVec2;
use terrella_planet::base::hash::{hash1, hash2, smooth_noise, unit};

use super::TownFrame;
use crate::gazetteer::NamedPlace;
use crate::world_state::{BuildingNote, PlaceKind};

pub const TOWER_HEIGHT_M: f32 = 24.0;
/// A greater city is planned as one of this size.
const MOST_PEOPLE: f64 = 1e6;
/// A settlement of fewer people is a village, whose houses stand apart.
pub(super) const LEAST_TOWN: f64 = 700.0;
/// People a hectare, in a village and in a town.
const DENSITY: [f64; 2] = [42.0, 160.0];
/// Fields reach so many of a town's radii and so many metres more, but no farther than this beyond it.
const FIELD_RADII: f64 = 2.2;
const FIELDS_M: f64 = 650.0;
const FARTHEST_FIELDS_M: f64 = 2200.0;
/// Of a castle or a ruin, which have no count of people.
const GARRISON: f64 = 90.0;

/// Of the round town that would hold a place's people.
pub fn town_radius_m(place: &NamedPlace) -> f64 {
    let people = people(place);
    (people / DENSITY[usize::from(people >= LEAST_TOWN)] * 1e4 / PI).sqrt()
}

/// Half the side of its plan.
pub fn plan_reach_m(place: &NamedPlace) -> f64 {
    let radius_m = town_radius_m(place);
    if place.kind.is_settlement() {
        (FIELD_RADII * radius_m + FIELDS_M).min(radius_m + FARTHEST_FIELDS_M)
    } else {
        0.5 * FIELDS_M
    }
}

pub(super) fn people(place: &NamedPlace) -> f64 {
    if place.kind.is_settlement() {
        (place.population as f64).clamp(10.0, MOST_PEOPLE)
    } else {
        GARRISON
    }
}

/// All that a plan depends on, besides its world's ground.
pub(crate) type PlanInputs = (TownBrief, Vec<Approach>);

/// A real road, as it crosses a plan.
#[derive(Clone, PartialEq)]
pub(crate) struct Approach {
    pub line: Vec<DVec2>,
    pub is_trunk: bool,
    pub leads_to: Option<Arc<str>>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct TownBrief {
    pub id: Arc<str>,
    pub name: Arc<str>,
    pub kind: PlaceKind,
    pub frame: TownFrame,
    pub people: f64,
    pub radius_m: f64,
    pub reach_m: f64,
    pub has_wall: bool,
    pub has_castle: bool,
    /// With none, it has a harbour if it stands on a great river or a lake.
    pub has_harbour: Option<bool>,
    pub key: u32,
    /// The same for all the towns of one people.
    pub people_key: u32,
    /// Each from 0 to 1.
    pub aridity: f32,
    pub tropics: f32,
    pub cold: f32,
    pub notes: Vec<BuildingNote>,
}

impl TownBrief {
    pub fn is_town(&self) -> bool {
        self.people >= LEAST_TOWN
    }

    /// From 0 to 1, the same whenever this town is asked about a topic.
    pub fn chance(&self, topic: u32) -> f64 {
        unit(hash1(self.key, topic)).into()
    }

    /// The same for a topic at a place.
    pub fn chance_at(&self, topic: u32, at: DVec2) -> f64 {
        unit(hash2(hash1(self.key, topic), (8.0 * at.x) as i32, (8.0 * at.y) as i32)).into()
    }

    /// The same for all the towns of its people.
    pub fn habit(&self, topic: u32) -> f64 {
        unit(hash1(self.people_key, topic)).into()
    }

    /// Smooth, from -1 to 1.
    pub fn noise(&self, at: DVec2, size_m: f64) -> f64 {
        smooth_noise(self.key, (at / size_m).extend(size_m)).x.into()
    }
}
