//! The climate that shaped the land, for a world whose settings have changed since.
//!
//! Valleys take far longer to cut than weather does to change. So a new tilt or warmth moves the
//! ice, the plants and the water, and leaves ridges, valleys and the courses of rivers where they are.

use std::collections::BTreeMap;

use super::Planet;
use crate::base::math::{lerp, smoothstep_range};
use crate::base::stored::{LayerSink, LayerSource, Stored};
use crate::climate::{Climate, Normals};
use crate::hydrology::Sound;
use crate::sphere::{Field, Grid};

/// An edit brings the past up to date as it changes the present by these amounts.
const RENEWING_K: [f32; 2] = [0.5, 2.0];
const RENEWING_SHARE: [f32; 2] = [0.05, 0.3];
const RENEWING_M: [f32; 2] = [0.0, 100.0];
/// Shares are of this much more, so that they mean something in a desert.
const RAIN_FLOOR_MM: f32 = 100.0;
const DISCHARGE_FLOOR_M3S: f32 = 0.1;
/// A river that outgrows its valley widens it, to that of a river this share of its size.
const LEAST_FORMATIVE_SHARE: f32 = 0.3;
const LAYERS: [&str; 3] = ["past_temperature_c", "past_rain_mm", "past_discharge_m3s"];

#[derive(Clone)]
pub(super) struct PastClimate {
    mean_temperature_c: Field<f32>,
    annual_rain_mm: Field<f32>,
    discharge_m3s: Field<f32>,
}

fn share_changed(before: f32, after: f32, floor: f32) -> f32 {
    (after - before).abs() / (before.min(after) + floor)
}

/// The flow that a valley fits, from the flow that cut it and that which now runs in it.
#[inline(always)]
pub fn formative_flow(past: f32, present: f32) -> f32 {
    past.max(LEAST_FORMATIVE_SHARE * present)
}

impl PastClimate {
    pub fn of(planet: &Planet) -> Self {
        Self {
            mean_temperature_c: planet.climate.mean_temperature_c.clone(),
            annual_rain_mm: planet.climate.annual_rain_mm.clone(),
            discharge_m3s: planet.hydrology.discharge_m3s.clone(),
        }
    }

    pub fn normals(&self) -> Normals<'_> {
        Normals {
            mean_temperature_c: &self.mean_temperature_c,
            annual_rain_mm: &self.annual_rain_mm,
        }
    }

    /// Land that a stroke has made, or whose weather it has changed, is shaped by the present climate.
    pub fn renew_weather(
        &mut self,
        before: &Climate,
        after: &Climate,
        moved_m: impl Fn(usize) -> f32,
    ) {
        for cell in 0..self.mean_temperature_c.len() {
            let celsius = after.mean_temperature_c[cell];
            let rain_mm = after.annual_rain_mm[cell];
            let wetting = share_changed(before.annual_rain_mm[cell], rain_mm, RAIN_FLOOR_MM);
            let share =
                smoothstep_range(RENEWING_K, (celsius - before.mean_temperature_c[cell]).abs())
                    .max(smoothstep_range(RENEWING_SHARE, wetting))
                    .max(smoothstep_range(RENEWING_M, moved_m(cell)));
            self.mean_temperature_c[cell] = lerp(self.mean_temperature_c[cell], celsius, share);
            self.annual_rain_mm[cell] = lerp(self.annual_rain_mm[cell], rain_mm, share).max(0.0);
        }
    }

    /// Likewise for the rivers that it has turned, fed or starved.
    pub fn renew_rivers(&mut self, before_m3s: &[f32], after_m3s: &[f32]) {
        for cell in 0..after_m3s.len() {
            self.discharge_m3s[cell] = self.renewed_m3s(cell, before_m3s[cell], after_m3s[cell]);
        }
    }

    pub fn renewed_m3s(&self, cell: usize, before_m3s: f32, after_m3s: f32) -> f32 {
        let share = smoothstep_range(
            RENEWING_SHARE,
            share_changed(before_m3s, after_m3s, DISCHARGE_FLOOR_M3S),
        );
        lerp(self.discharge_m3s[cell], after_m3s, share).max(0.0)
    }

    #[inline(always)]
    pub fn formative_m3s(&self, cell: usize, present_m3s: f32) -> f32 {
        formative_flow(self.discharge_m3s[cell], present_m3s)
    }

    pub fn store<'a>(&'a self, sink: &mut LayerSink<'a>) {
        let fields = [&self.mean_temperature_c, &self.annual_rain_mm, &self.discharge_m3s];
        LAYERS.into_iter().zip(fields).for_each(|(name, field)| sink.put::<f32>(name, field));
    }

    pub fn restore(grid: &Grid, source: &mut LayerSource) -> Stored<Option<Self>> {
        if !source.layers.contains_key(LAYERS[0]) {
            return Ok(None);
        }
        let past = Self {
            mean_temperature_c: source.take_field(LAYERS[0], grid)?,
            annual_rain_mm: source.take_field(LAYERS[1], grid)?,
            discharge_m3s: source.take_field(LAYERS[2], grid)?,
        };
        if past.annual_rain_mm.iter().chain(past.discharge_m3s.iter()).any(|&water| water < 0.0) {
            return Err("its past climate has negative rain or flow".to_owned());
        }
        Ok(Some(past))
    }
}

impl Planet {
    /// The climate that landforms follow.
    #[inline(always)]
    pub fn formative_normals(&self) -> Normals<'_> {
        self.past_climate.as_ref().map_or_else(|| self.climate.normals(), |past| past.normals())
    }

    /// The sea cells that carry a river onward.
    pub fn sounds(&self) -> &BTreeMap<usize, Sound> {
        self.hydrology.sounds(&self.terrain.elevation_m, |cell| self.formative_m3s(cell))
    }

    /// The flow that a cell's valley, floodplain and meanders fit.
    #[inline(always)]
    pub fn formative_m3s(&self, cell: usize) -> f32 {
        let present_m3s = self.hydrology.discharge_m3s[cell];
        let of_past = |past: &PastClimate| past.formative_m3s(cell, present_m3s);
        self.past_climate.as_deref().map_or(present_m3s, of_past)
    }
}
