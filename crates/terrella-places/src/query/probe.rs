//! Everything that is known about one place: what `probe` prints and the inspector shows.

use glam::DVec3;
use serde::{Serialize, Serializer};
use terrella_detail::GroundCover;
use terrella_planet::{Detail, LatLon, Result, Water};

use super::Reader;
use crate::WorldState;

/// The facts of one place. Each array of twelve starts with January.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Probe {
    pub lat: f64,
    pub lon: f64,
    /// The ground, or the bed under water.
    pub elevation_m: f32,
    /// The water's surface where there is water, else the ground.
    pub surface_m: f32,
    #[serde(serialize_with = "water_as_word")]
    pub water: Water,
    /// Marsh or swamp. Its pools are too shallow to count as `water`.
    pub wetland: bool,
    /// The dry, flat bed of a salt lake.
    pub salt_pan: bool,
    /// 0 on dry land.
    pub depth_m: f32,
    /// The annual mean; 0 off the rivers.
    pub discharge_m3s: f32,
    pub monthly_discharge_m3s: [f32; 12],
    /// The Köppen code, such as `Cfb`; `None` at sea.
    pub climate: Option<&'static str>,
    pub climate_name: Option<&'static str>,
    pub temperature_c: [f32; 12],
    pub rainfall_mm: [f32; 12],
    /// `none`, `snow`, `sea ice`, `glacier` or `frozen lake`.
    pub ice: [&'static str; 12],
    pub wind_m_s: [f32; 12],
    /// Where the wind comes from, in degrees clockwise from north.
    pub wind_from_deg: [f32; 12],
    /// What the ground is covered by.
    pub cover: GroundCover,
    /// How far apart the samples are at the level that was read.
    pub spacing_m: f32,
}

fn water_as_word<S: Serializer>(water: &Water, out: S) -> std::result::Result<S::Ok, S::Error> {
    out.serialize_str(water.name())
}

impl WorldState {
    /// The facts of some places. Nearby places are much faster to ask for together.
    pub fn probe(&self, places: &[LatLon], detail: Detail) -> Result<Vec<Probe>> {
        let places: Vec<LatLon> = places.iter().map(|p| p.checked()).collect::<Result<_>>()?;
        let reader = Reader::new(self, self.checked_level(detail)?);
        let directions: Vec<DVec3> = places.iter().map(|place| place.direction()).collect();
        let grounds = reader.sampler.grounds(&directions);
        Ok(places
            .iter()
            .zip(&grounds)
            .map(|(&place, ground)| reader.probe(place, ground))
            .collect())
    }
}
