//! The colours of every data layer.

use terrella_places::Layer;
use terrella_planet::base::units::Quantity;

use super::{Curve, Palette, PaletteAxis, Ramp};

impl Palette {
    /// `None` for relief, which is natural colour. `monthly` is whether one month is shown.
    pub fn of(layer: Layer, monthly: bool) -> Option<Self> {
        Some(match layer {
            Layer::Elevation | Layer::Surface => Self::Ramp(&HEIGHT),
            Layer::Temperature => Self::Ramp(&TEMPERATURE),
            Layer::Rainfall if monthly => Self::Ramp(&MONTHLY_RAIN),
            Layer::Rainfall => Self::Ramp(&ANNUAL_RAIN),
            Layer::Climate => Self::Classes(&KOPPEN),
            Layer::Rivers => Self::Ramp(&DISCHARGE),
            Layer::Water => Self::Classes(&WATER),
            Layer::Ice => Self::Classes(&ICE),
            Layer::Roughness => Self::Ramp(&ROUGHNESS),
            Layer::Plates | Layer::Basins | Layer::Peoples => Self::Ids,
            Layer::Bedrock => Self::Classes(&BEDROCK),
            Layer::Ore => Self::Classes(&ORE),
            Layer::Farming => Self::Classes(&FARMING),
            Layer::Population => Self::Ramp(&PEOPLE),
            Layer::Wind => Self::Ramp(&WIND),
            Layer::Currents => Self::Ramp(&CURRENTS),
            _ => return None,
        })
    }
}

/// Land and sea where a layer has nothing to say of them.
pub const PLAIN_LAND: u32 = 0xece6d6;
pub const PLAIN_SEA: u32 = 0xc4d8e4;
/// Water that is not frozen, in the ice layer.
pub const OPEN_WATER: u32 = 0x2f5277;
pub const RIVER_INK: u32 = 0x3680d0;
pub const COAST_INK: u32 = 0x101a24;

static HEIGHT: Ramp = Ramp {
    quantity: Quantity::HeightM,
    axis: PaletteAxis { low: -9000.0, high: 9000.0, curve: Curve::Root },
    stops: &[
        (-9000.0, 0x12264f),
        (-6000.0, 0x21487f),
        (-4000.0, 0x3772a9),
        (-2000.0, 0x5b9cc9),
        (-200.0, 0x93c7e3),
        (0.0, 0xc6e6f2),
        (0.0, 0x5f9a66),
        (100.0, 0x82b273),
        (350.0, 0xb5cb8b),
        (750.0, 0xe4dca2),
        (1400.0, 0xdab97c),
        (2400.0, 0xb78957),
        (3600.0, 0x96705c),
        (4800.0, 0xb5a69f),
        (6200.0, 0xeeebe9),
        (9000.0, 0xffffff),
    ],
    ticks: [
        &[-8000.0, -3000.0, -500.0, 0.0, 500.0, 3000.0, 8000.0],
        &[-25000.0, -10000.0, -2000.0, 0.0, 2000.0, 10000.0, 25000.0],
    ],
};

static TEMPERATURE: Ramp = Ramp {
    quantity: Quantity::TemperatureC,
    axis: PaletteAxis { low: -50.0, high: 50.0, curve: Curve::Linear },
    stops: &[
        (-50.0, 0x18206b),
        (-35.0, 0x2450a8),
        (-22.0, 0x2a84bd),
        (-10.0, 0x2ba79f),
        (0.0, 0x3fae5a),
        (0.0, 0xf6ee7a),
        (10.0, 0xf9cb45),
        (20.0, 0xf39a2b),
        (28.0, 0xe8681f),
        (36.0, 0xf5a87c),
        (44.0, 0xfde6d6),
        (50.0, 0xffffff),
    ],
    ticks: [&[-40.0, -20.0, 0.0, 20.0, 40.0], &[-40.0, 0.0, 32.0, 70.0, 100.0]],
};

/// A month's colours are those of a year of such months.
const fn rain_stops(months: f32) -> [(f32, u32); 8] {
    let share = months / 12.0;
    [
        (0.0, 0xb98a56),
        (100.0 * share, 0xe0c48d),
        (300.0 * share, 0xf3ecc0),
        (600.0 * share, 0xbfdfa6),
        (1000.0 * share, 0x6fc1a5),
        (1700.0 * share, 0x3398b5),
        (2800.0 * share, 0x2560a5),
        (4800.0 * share, 0x2a2470),
    ]
}

static ANNUAL_RAIN: Ramp = Ramp {
    quantity: Quantity::RainMm,
    axis: PaletteAxis { low: 0.0, high: 4800.0, curve: Curve::Root },
    stops: &rain_stops(12.0),
    ticks: [&[0.0, 250.0, 1000.0, 2000.0, 4000.0], &[0.0, 10.0, 40.0, 80.0, 160.0]],
};

static MONTHLY_RAIN: Ramp = Ramp {
    quantity: Quantity::RainMm,
    axis: PaletteAxis { low: 0.0, high: 400.0, curve: Curve::Root },
    stops: &rain_stops(1.0),
    ticks: [&[0.0, 10.0, 50.0, 100.0, 200.0, 400.0], &[0.0, 1.0, 4.0, 8.0, 15.0]],
};

static DISCHARGE: Ramp = Ramp {
    quantity: Quantity::DischargeM3s,
    axis: PaletteAxis { low: 1.0, high: 200_000.0, curve: Curve::Log },
    stops: &[
        (1.0, 0x9ccfe0),
        (30.0, 0x5fb0d8),
        (1000.0, 0x2a7cc4),
        (20_000.0, 0x1a489e),
        (200_000.0, 0x1c1c66),
    ],
    ticks: [&[1.0, 10.0, 100.0, 1e3, 1e4, 1e5], &[100.0, 1e3, 1e4, 1e5, 1e6]],
};

static ROUGHNESS: Ramp = Ramp {
    quantity: Quantity::Share,
    axis: PaletteAxis { low: 0.0, high: 1.0, curve: Curve::Linear },
    stops: &[(0.0, 0xf7f3df), (0.25, 0xecc98a), (0.5, 0xd5854f), (0.75, 0x9c4146), (1.0, 0x42193f)],
    ticks: [&[0.0, 0.25, 0.5, 0.75, 1.0]; 2],
};

static PEOPLE: Ramp = Ramp {
    quantity: Quantity::PeopleKm2,
    axis: PaletteAxis { low: 0.0, high: 40.0, curve: Curve::Root },
    stops: &[(0.0, 0xf4f1e6), (1.0, 0xf6e3a1), (5.0, 0xf1ac5c), (15.0, 0xcf5245), (40.0, 0x561a55)],
    ticks: [&[0.0, 1.0, 5.0, 15.0, 40.0], &[0.0, 2.0, 10.0, 40.0, 100.0]],
};

static WIND: Ramp = Ramp {
    quantity: Quantity::SpeedMS,
    axis: PaletteAxis { low: 0.0, high: 12.0, curve: Curve::Linear },
    stops: &[
        (0.0, 0x3b4a8c),
        (2.5, 0x3679ab),
        (5.0, 0x35a39b),
        (7.5, 0x84b65a),
        (10.0, 0xdba53c),
        (12.0, 0xcc4f3d),
    ],
    ticks: [&[0.0, 3.0, 6.0, 9.0, 12.0], &[0.0, 5.0, 10.0, 15.0, 20.0, 25.0]],
};

static CURRENTS: Ramp = Ramp {
    quantity: Quantity::SpeedMS,
    axis: PaletteAxis { low: 0.0, high: 1.0, curve: Curve::Root },
    stops: &[
        (0.0, 0x101f47),
        (0.06, 0x1c4c85),
        (0.25, 0x238fa8),
        (0.55, 0x62c4a5),
        (1.0, 0xe9e58a),
    ],
    ticks: [&[0.0, 0.1, 0.25, 0.5, 1.0], &[0.0, 0.2, 0.5, 1.0, 2.0]],
};

/// The hues that Köppen maps customarily use, softened for print: blue tropics, red and orange dry
/// lands, yellow and green temperate lands, violet and teal cold ones, grey poles.
#[rustfmt::skip]
static KOPPEN: [u32; 31] = [
    PLAIN_SEA,
    0x1f45b5, 0x2f7be0, 0x6db3f0,
    0xe2452f, 0xf29a92, 0xeda33a, 0xf7d983,
    0xf1ea3f, 0xc4c23a, 0x94952e,
    0xa3e8a0, 0x68bf6c, 0x3b9147,
    0xc3ec62, 0x72d850, 0x3fae2f,
    0xe45fd8, 0xb83fb6, 0x8f4293, 0x966c96,
    0xaeb4f2, 0x6b82d6, 0x5558ad, 0x3b2480,
    0x56e3e3, 0x4dbbe6, 0x1f7f82, 0x134d60,
    0xb0b2b2, 0xf2f4f5,
];

static WATER: [u32; 8] =
    [PLAIN_LAND, 0x8fb8d4, 0x1f62c4, 0x2e9bd6, 0x5b4bb5, 0xd98cb3, 0x2bb5a0, 0x16607f];

/// Each of these three starts with the sea, and with land that has none. Rocks have the hues of a geological map.
#[rustfmt::skip]
static BEDROCK: [u32; 10] = [PLAIN_SEA, PLAIN_LAND, 0xe58f95, 0x9a86b8, 0xc9533c, 0x4f5a66, 0x7fb6d6, 0xe3b268, 0x94a886, 0xf3ea9f];
#[rustfmt::skip]
static ORE: [u32; 11] = [PLAIN_SEA, PLAIN_LAND, 0x9c3a28, 0x2a9d8a, 0x5a7fc0, 0x5f5a7d, 0xa9b0b8, 0xe6b420, 0xc040b0, 0x222222, 0xf4a6b8];
#[rustfmt::skip]
static FARMING: [u32; 13] = [PLAIN_SEA, PLAIN_LAND, 0xe0c04e, 0xa9b56a, 0x8f4f8f, 0x4fb58a, 0xdd8f45, 0x2f7a45, 0x1f9fb0, 0xa9907a, 0xc9d69a, 0xe9cfa4, 0x8fa3b8];

static ICE: [u32; 5] = [0x6f8069, 0xffffff, 0xb9dcf0, 0xd3cdf2, 0x6fd0d8];

#[cfg(test)]
mod tests {
    use terrella_planet::Choice;

    use super::*;

    #[test]
    fn ramps_span_their_axes_in_order() {
        for (layer, monthly) in Layer::ALL.iter().flat_map(|l| [(l, true), (l, false)]) {
            let Some(Palette::Ramp(ramp)) = Palette::of(*layer, monthly) else { continue };
            assert!(ramp.stops.is_sorted_by_key(|stop| stop.0), "{layer:?}");
            let ends = [0, ramp.stops.len() - 1].map(|end| ramp.axis.position(ramp.stops[end].0));
            assert_eq!(ends, [0.0, 1.0], "{layer:?}");
        }
    }

    #[test]
    fn temperature_breaks_from_green_to_yellow_at_freezing() {
        let palette = Palette::of(Layer::Temperature, false).unwrap();
        let [cold, below, above, hot] = [-60.0, -0.01, 0.01, 60.0].map(|c| palette.colour(c));
        assert!(cold[2] > cold[1] && below[1] > below[0].max(below[2]));
        assert!(above[0] > below[0] + 100 && above[2] < above[1]);
        assert_eq!(hot, [255; 3]);
        assert_eq!(palette.lookup(4096)[2047..2049], [below, above]);
    }
}
