//! What the climate's model is given, what it works on, and what it gives back.

use super::constants::Constants;
use super::map::{ClimateGrid, ScalarField, VectorField};

pub(crate) const EARTH_RADIUS_KM: f32 = 6371.0;

#[derive(PartialEq)]
pub struct PlanetParameters {
    pub radius_km: f32,
    pub tilt_deg: f32,
    pub eccentricity: f32,
    /// Turns in 24 hours; negative from east to west.
    pub spin: f32,
    pub warmth_k: f32,
    pub wetness: f32,
    /// In Earth's years, and as a share of Earth's sunlight.
    pub year: f32,
    pub sunlight: f32,
    /// Whether one side always faces the sun. The model's north pole is then the place under it, so
    /// that each of its circles has one climate of light, and `spin` is 0.
    pub is_locked: bool,
}

pub struct Solution {
    pub sea_level_c: ScalarField,
    pub lapse_k_km: ScalarField,
    pub rain_mm_day: ScalarField,
    #[cfg_attr(not(test), allow(dead_code, reason = "kept to test that water is conserved"))]
    pub evaporation_mm_day: ScalarField,
    pub wind_m_s: VectorField,
    /// The wind that brings rain over the mountains.
    pub crest_wind_m_s: VectorField,
    pub current_m_s: VectorField,
}

/// What stays fixed through the passes.
pub(crate) struct Setup<'a> {
    pub(crate) k: &'a Constants,
    pub(crate) planet: &'a PlanetParameters,
    pub(crate) mesh: ClimateGrid,
    pub(crate) spin: f32,
    /// 1 if the planet turns as Earth does, −1 if it turns the other way, and 0 if it is locked.
    pub(crate) handedness: f32,
    /// The width of the wind belts, and the vigour of the eddies that carry heat poleward; Earth's are 1.
    pub(crate) belt_scale: f32,
    pub(crate) eddy_strength: f32,
    pub(crate) land: ScalarField,
    /// The share of land within some hundreds of kilometres.
    pub(crate) continental: ScalarField,
    /// How much more land lies to the west than to the east, under Earth's spin.
    pub(crate) land_flank: ScalarField,
    pub(crate) height_km: ScalarField,
    /// The height of the crests that air must cross.
    pub(crate) barrier_km: ScalarField,
    pub(crate) basin_depth_km: ScalarField,
}

/// What each pass hands to the next.
pub(crate) struct ClimateState {
    pub(crate) air_c: ScalarField,
    pub(crate) sea_c: ScalarField,
    pub(crate) sea_ice: ScalarField,
    pub(crate) pressure: ScalarField,
    pub(crate) gyres: ScalarField,
    pub(crate) current_warmth_k: ScalarField,
    pub(crate) meanders_k: ScalarField,
    pub(crate) vapour_mm: Option<ScalarField>,
    pub(crate) rain_mm_day: ScalarField,
    pub(crate) evaporation_mm_day: ScalarField,
}
