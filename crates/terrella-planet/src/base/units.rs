//! Metric and imperial units, for everything that is shown to a user.

use serde::{Deserialize, Serialize};

/// The units of legends, scale bars and readouts. Data files are always metric.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Units {
    /// Metres, kilometres, °C and millimetres
    #[default]
    Metric,
    /// Feet, miles, °F and inches
    Imperial,
}

/// Something measured, named with the unit that the program holds it in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    HeightM,
    DistanceKm,
    TemperatureC,
    RainMm,
    DischargeM3s,
    SpeedMS,
    AreaKm2,
    PeopleKm2,
    Share,
}

/// A unit to show a [`Quantity`] in.
#[derive(Clone, Copy, Debug)]
pub struct Unit {
    pub symbol: &'static str,
    factor: f64,
    offset: f64,
}

const FOOT_M: f64 = 0.3048;
const MILE_KM: f64 = 1.609_344;

impl Units {
    #[doc(hidden)]
    pub fn of(self, quantity: Quantity) -> Unit {
        let (metric, imperial, factor, offset) = match quantity {
            Quantity::HeightM => ("m", "ft", 1.0 / FOOT_M, 0.0),
            Quantity::DistanceKm => ("km", "mi", 1.0 / MILE_KM, 0.0),
            Quantity::TemperatureC => ("°C", "°F", 1.8, 32.0),
            Quantity::RainMm => ("mm", "in", 1.0 / 25.4, 0.0),
            Quantity::DischargeM3s => ("m³/s", "ft³/s", 1.0 / (FOOT_M * FOOT_M * FOOT_M), 0.0),
            Quantity::SpeedMS => ("m/s", "mph", 3.6 / MILE_KM, 0.0),
            Quantity::AreaKm2 => ("km²", "mi²", 1.0 / (MILE_KM * MILE_KM), 0.0),
            Quantity::PeopleKm2 => ("people/km²", "people/mi²", MILE_KM * MILE_KM, 0.0),
            Quantity::Share => ("", "", 1.0, 0.0),
        };
        match self {
            Self::Metric => Unit { symbol: metric, factor: 1.0, offset: 0.0 },
            Self::Imperial => Unit { symbol: imperial, factor, offset },
        }
    }
}

impl Unit {
    pub const PERCENT: Self = Self { symbol: "%", factor: 100.0, offset: 0.0 };

    /// A unit that is the same in both systems.
    pub const fn plain(symbol: &'static str) -> Self {
        Self { symbol, factor: 1.0, offset: 0.0 }
    }
}

impl Unit {
    /// From the program's unit into this one.
    pub fn shown(self, held: f64) -> f64 {
        held * self.factor + self.offset
    }

    /// From this unit into the program's.
    pub fn held(self, shown: f64) -> f64 {
        (shown - self.offset) / self.factor
    }
}

/// A number with commas between its thousands, a true minus sign, and no trailing zeros.
pub fn figure(value: f64, max_decimals: usize) -> String {
    let digits = format!("{:.max_decimals$}", value.abs());
    let (whole, decimals) = digits.split_once('.').unwrap_or((&digits, ""));
    let is_negative = value < 0.0 && digits.contains(|c| matches!(c, '1'..='9'));
    let mut text = String::from(if is_negative { "−" } else { "" });
    for (index, digit) in whole.chars().enumerate() {
        text.extend((index > 0 && (whole.len() - index) % 3 == 0).then_some(','));
        text.push(digit);
    }
    match decimals.trim_end_matches('0') {
        "" => text,
        decimals => format!("{text}.{decimals}"),
    }
}

/// The greatest of 1, 2, 5, 10, 20, 50… (or a tenth of them, and so on) that is at most `limit`.
pub fn round_down(limit: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(limit).floor());
    [5.0, 2.0].into_iter().map(|step| step * power).find(|&round| round <= limit).unwrap_or(power)
}

/// With a space for each character that would break a line, steer a terminal or spoil an XML file.
pub fn printable(text: &str) -> String {
    let is_unprintable =
        |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
    text.replace(is_unprintable, " ")
}

/// Such as "2 markers and 1 road"; `None` if every count is 0.
pub fn counted(counts: &[(usize, &str)]) -> Option<String> {
    let some = counts.iter().filter(|&&(count, _)| count > 0);
    let parts: Vec<String> = some
        .map(|&(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }))
        .collect();
    (!parts.is_empty()).then(|| parts.join(" and "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imperial_units_convert_both_ways() {
        let fahrenheit = Units::Imperial.of(Quantity::TemperatureC);
        assert_eq!((fahrenheit.shown(100.0), fahrenheit.held(32.0)), (212.0, 0.0));
        assert_eq!(Units::Imperial.of(Quantity::HeightM).shown(8848.0).round(), 29029.0);
    }

    #[test]
    fn figures_read_well() {
        let shown = [-1_234_567.0, 100.0, 0.25, -0.001].map(|value| figure(value, 2));
        assert_eq!(shown, ["−1,234,567", "100", "0.25", "0"]);
        assert_eq!([730.0, 49.0, 1.0].map(round_down), [500.0, 20.0, 1.0]);
    }
}
