//! From the coarse grid down to one place, by the real height there. The globe's shader mirrors this
//! file, so it stays a few plain formulas.

use crate::Water;

/// January first.
pub(crate) type Months = [f32; 12];

/// The coarse grid's smooth fields at one place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Column {
    pub sea_level_c: Months,
    pub lapse_k_per_m: Months,
    pub rain_mm: Months,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LocalClimate {
    pub temperature_c: Months,
    pub rainfall_mm: Months,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ice {
    None = 0,
    Snow = 1,
    Sea = 2,
    Glacier = 3,
    Lake = 4,
}

impl Column {
    pub fn at(&self, height_m: f32, world_height_m: f32, rain_factor: f32) -> LocalClimate {
        let uplift = (1.0 + (height_m - world_height_m) / 4000.0).clamp(0.6, 1.5);
        LocalClimate {
            temperature_c: std::array::from_fn(|m| {
                self.sea_level_c[m] - self.lapse_k_per_m[m] * height_m
            }),
            rainfall_mm: self.rain_mm.map(|mm| mm * rain_factor * uplift),
        }
    }
}

impl LocalClimate {
    pub fn mean_temperature_c(&self) -> f32 {
        self.temperature_c.iter().sum::<f32>() / 12.0
    }

    pub fn annual_rain_mm(&self) -> f32 {
        self.rainfall_mm.iter().sum()
    }

    /// PLACEHOLDER
    pub fn ice(&self, month: usize, water: Water, _depth_m: f32) -> Ice {
        let t = self.temperature_c[month];
        match water {
            Water::Sea => {
                if t < -2.0 {
                    Ice::Sea
                } else {
                    Ice::None
                }
            }
            _ if t >= 0.0 => Ice::None,
            _ if self.temperature_c.iter().all(|&t| t < 0.0) => Ice::Glacier,
            Water::Dry | Water::River => Ice::Snow,
            _ => Ice::Lake,
        }
    }
}
