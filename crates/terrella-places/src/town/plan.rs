//! A town's plan, as data. Positions are in metres east and north of its centre.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use terrella_planet::LatLon;
use terrella_planet::algorithms::Mask;

use super::Solid;
use super::earthworks::Earthworks;
use crate::world_state::{BuildingNote, PlanChoices};

/// The plane that touches the planet at a town.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TownFrame {
    pub centre: DVec3,
    east: DVec3,
    north: DVec3,
    pub radius_m: f64,
}

impl TownFrame {
    pub fn new(centre: DVec3, radius_m: f64) -> Self {
        let (east, north) = LatLon::of(centre).east_north();
        Self { centre, east, north, radius_m }
    }

    pub fn place(&self, at: DVec2) -> DVec3 {
        (self.centre + (self.east * at.x + self.north * at.y) / self.radius_m).normalize()
    }

    pub fn flat(&self, place: DVec3) -> DVec2 {
        DVec2::new(place.dot(self.east), place.dot(self.north)) * self.radius_m
            / place.dot(self.centre).max(0.01)
    }
}

#[derive(Default)]
pub struct TownPlan {
    pub id: Arc<str>,
    pub name: Arc<str>,
    pub frame: TownFrame,
    /// Half the side of the square that it covers, and of one that holds the town without its fields.
    pub reach_m: f64,
    pub built_reach_m: f64,
    pub is_ruin: bool,
    /// Streets that meet share a point.
    pub streets: Vec<Street>,
    /// The first is the market.
    pub squares: Vec<Vec<DVec2>>,
    pub buildings: Vec<Building>,
    pub parcels: Vec<Parcel>,
    pub walls: Vec<Vec<DVec2>>,
    pub wall_width_m: f64,
    pub gates: Vec<NamedSpot>,
    /// Each with its width.
    pub bridges: Vec<([DVec2; 2], f64)>,
    /// With their piers.
    pub quays: Vec<Vec<DVec2>>,
    pub boats: Vec<[DVec2; 4]>,
    pub wards: Vec<NamedSpot>,
    /// The buildings that have names, in the order of the key.
    pub notables: Vec<usize>,
    /// All that stands, for drawing in three dimensions.
    pub solids: Vec<Solid>,
    /// Over its whole square, from the south-west: the ground that is built on or farmed.
    pub(super) cleared: Option<Mask>,
    pub(super) earthworks: Earthworks,
    /// The choices that it came out with.
    pub has_walls: bool,
    pub has_castle: bool,
}

impl TownPlan {
    /// The width of a map that shows the town and its nearest fields.
    pub fn page_km(&self) -> f64 {
        (2.3 * self.built_reach_m / 10.0).ceil() / 100.0
    }

    /// Whether no wild tree stands at a place.
    pub fn is_cleared(&self, at: DVec2) -> bool {
        let shares = 0.5 * at / self.reach_m + 0.5;
        at.abs().max_element() < self.reach_m
            && self.cleared.as_ref().is_some_and(|mask| mask.values[mask.index_at(shares)])
    }

    /// How far the ground has been raised, to be level under a building or across a street.
    pub fn earthwork_m(&self, at: DVec2) -> f32 {
        if at.abs().max_element() < self.reach_m { self.earthworks.rise_m(at) } else { 0.0 }
    }

    /// The user's note for a building, which is added if there is none.
    pub fn note_in<'c>(
        &self,
        choices: &'c mut PlanChoices,
        building: usize,
    ) -> &'c mut BuildingNote {
        let notes = &mut choices.buildings;
        let index = notes
            .iter()
            .rposition(|note| self.building_of(note) == Some(building))
            .unwrap_or_else(|| {
                notes.push(BuildingNote {
                    at: LatLon::of(
                        self.frame.place(super::middle(&self.buildings[building].outline)),
                    ),
                    ..BuildingNote::default()
                });
                notes.len() - 1
            });
        &mut notes[index]
    }

    /// However the plan has changed, a note goes to the building that is nearest.
    pub fn building_of(&self, note: &BuildingNote) -> Option<usize> {
        self.building_at(self.frame.flat(note.at.direction()), f64::MAX)
    }

    /// The one that stands at a place, or else the nearest within some metres.
    pub fn building_at(&self, at: DVec2, within_m: f64) -> Option<usize> {
        let away = |index: &usize| {
            let outline = &self.buildings[*index].outline;
            if super::holds(outline, at) { 0.0 } else { super::middle(outline).distance(at) }
        };
        (0..self.buildings.len())
            .min_by(|a, b| away(a).total_cmp(&away(b)))
            .filter(|index| away(index) <= within_m)
    }
}

pub struct Street {
    pub line: Vec<DVec2>,
    pub width_m: f64,
    pub is_main: bool,
    pub name: Option<String>,
}

pub struct NamedSpot {
    pub at: DVec2,
    pub name: String,
}

pub struct Building {
    /// Convex. Its first side is its front.
    pub outline: Vec<DVec2>,
    pub purpose: BuildingUse,
    /// To the eaves.
    pub height_m: f32,
    pub name: Option<String>,
    pub note: String,
}

impl Building {
    pub(super) fn new(outline: impl Into<Vec<DVec2>>, purpose: BuildingUse, height_m: f32) -> Self {
        Self { outline: outline.into(), purpose, height_m, name: None, note: String::new() }
    }
}

/// What a building is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum BuildingUse {
    House,
    Shop,
    Workshop,
    Barn,
    Stable,
    Warehouse,
    Inn,
    Smithy,
    Bakery,
    Tannery,
    Bathhouse,
    Granary,
    Guildhall,
    Hall,
    Mill,
    Temple,
    Belfry,
    Keep,
    Barracks,
    Tower,
}

impl BuildingUse {
    /// Whether it is of dressed stone, and drawn heavier.
    pub fn is_grand(self) -> bool {
        use BuildingUse::*;
        matches!(self, Hall | Guildhall | Temple | Belfry | Keep | Barracks | Tower)
    }
}

/// One field.
pub struct Parcel {
    /// Convex.
    pub outline: Vec<DVec2>,
    pub crop: Crop,
    /// The way that its furrows run.
    pub along: DVec2,
    pub is_hedged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Crop {
    Plough,
    Meadow,
    Pasture,
    Orchard,
    Terraces,
    Paddy,
}
