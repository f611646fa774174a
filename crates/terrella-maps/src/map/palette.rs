//! How a layer's values become colours.

use terrella_planet::base::hash::{hash1, unit};
use terrella_planet::base::math::ramp;
use terrella_planet::base::units::Quantity;

use super::{Rgb, mix, rgb};

#[derive(Clone, Copy, Debug)]
pub enum Palette {
    /// A measured quantity.
    Ramp(&'static Ramp),
    /// The value is an index into these colours.
    Classes(&'static [u32]),
    /// The value is an id; each gets a colour that means nothing but "not the same".
    Ids,
}

#[derive(Debug)]
pub struct Ramp {
    pub quantity: Quantity,
    pub axis: PaletteAxis,
    /// Values, rising, and their colours. Two stops with one value make a sharp break.
    pub stops: &'static [(f32, u32)],
    /// Round values to label, in metric and in imperial units.
    pub ticks: [&'static [f32]; 2],
}

/// Spreads values along a legend's bar and along a lookup texture.
#[derive(Clone, Copy, Debug)]
pub struct PaletteAxis {
    pub low: f32,
    pub high: f32,
    pub curve: Curve,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curve {
    Linear,
    /// The square root of the size, with the value's sign.
    Root,
    Log,
}

impl PaletteAxis {
    /// From 0 at `low` to 1 at `high`, and flat beyond.
    pub fn position(&self, value: f32) -> f32 {
        let bent = |value: f32| match self.curve {
            Curve::Linear => value,
            Curve::Root => value.abs().sqrt().copysign(value),
            Curve::Log => libm::log2f(value.max(self.low)),
        };
        ramp(bent(self.low), bent(self.high), bent(value))
    }
}

impl Ramp {
    /// The colour at a position along the axis.
    pub fn colour_at(&self, position: f32) -> Rgb {
        let place = |stop: usize| self.axis.position(self.stops[stop].0);
        let passed = self.stops.partition_point(|stop| self.axis.position(stop.0) <= position);
        let above = passed.clamp(1, self.stops.len() - 1);
        let share = ramp(place(above - 1), place(above), position);
        mix(rgb(self.stops[above - 1].1), rgb(self.stops[above].1), share)
    }
}

impl Palette {
    /// How many colours ids cycle through.
    pub const ID_COLOURS: usize = 256;

    pub fn colour(&self, value: f32) -> Rgb {
        match self {
            Self::Ramp(ramp) => ramp.colour_at(ramp.axis.position(value)),
            Self::Classes(colours) => rgb(colours[(value as usize).min(colours.len() - 1)]),
            Self::Ids => id_colour(value as u32 % Self::ID_COLOURS as u32),
        }
    }

    /// A lookup texture. A ramp's texels are centred along its axis, so that with an even `len` a
    /// break at zero falls between two of them; for classes and ids the texel is the value.
    pub fn lookup(&self, len: usize) -> Vec<Rgb> {
        let texel = |index: usize| match self {
            Self::Ramp(ramp) => ramp.colour_at((index as f32 + 0.5) / len as f32),
            _ => self.colour(index as f32),
        };
        (0..len).map(texel).collect()
    }
}

/// Soft tints, as on a political map, with neighbouring ids far apart in hue.
fn id_colour(id: u32) -> Rgb {
    let hue = id as f32 * 2.399_963;
    let lightness = 165.0 + 45.0 * unit(hash1(1, id));
    let strength = 30.0 + 22.0 * unit(hash1(2, id));
    [0.0, 2.1, 4.2].map(|turn| (lightness + strength * libm::cosf(hue - turn)) as u8)
}
