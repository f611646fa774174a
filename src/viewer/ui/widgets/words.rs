//! Values as the user reads them.

use std::ops::Range;
use std::path::Path;

use terrella_places::Probe;
use terrella_planet::base::units::{Quantity, figure};
use terrella_planet::{Units, Water};
use unicode_bidi::ParagraphBidiInfo;

pub fn capitalised(text: &str) -> String {
    // A message that starts with a file's name or a key keeps it as it is.
    let is_word =
        text.split(' ').next().is_some_and(|first| first.chars().all(char::is_alphabetic));
    match text.get(..1).filter(|_| is_word) {
        Some(first) => first.to_uppercase() + &text[1..],
        None => text.to_owned(),
    }
}

/// A line in the order that it is seen in, by the Unicode Bidirectional Algorithm. egui shapes each
/// right-to-left word, but sets the words from left to right.
pub fn in_visual_order(line: &str) -> String {
    let bidi = ParagraphBidiInfo::new(line, None);
    if bidi.is_pure_ltr {
        return line.to_owned();
    }
    let (levels, runs) = bidi.visual_runs(0..line.len());
    let ordered = |run: Range<usize>| {
        let mut words: Vec<&str> = line[run.clone()].split(' ').collect();
        if levels[run.start].is_rtl() {
            words.reverse();
        }
        words.join(" ")
    };
    runs.into_iter().map(ordered).collect()
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// With its unit, and a decimal where it is small.
pub fn amount(units: Units, quantity: Quantity, held: impl Into<f64>) -> String {
    let unit = units.of(quantity);
    let shown = unit.shown(held.into());
    let decimals = match quantity {
        Quantity::Share => 2,
        Quantity::TemperatureC => 1,
        _ => usize::from(shown.abs() < 10.0),
    };
    format!("{} {}", figure(shown, decimals), unit.symbol).trim_end().to_owned()
}

/// The large unit for a length, or the small one where it is under one of those, with the length
/// in the program's own unit for that.
pub fn length_quantity(units: Units, metres: f64) -> (Quantity, f64) {
    if units.of(Quantity::DistanceKm).shown(metres / 1000.0) >= 1.0 {
        (Quantity::DistanceKm, metres / 1000.0)
    } else {
        (Quantity::HeightM, metres)
    }
}

pub fn length(units: Units, metres: f64) -> String {
    let (quantity, held) = length_quantity(units, metres);
    amount(units, quantity, held)
}

/// The kind of water, with its discharge or its depth; none on dry land.
pub fn water(units: Units, probe: &Probe) -> Option<String> {
    let size = match probe.water {
        Water::Dry if probe.salt_pan => return Some("Salt pan".to_owned()),
        Water::Dry => return probe.wetland.then(|| "Wetland".to_owned()),
        Water::River => amount(units, Quantity::DischargeM3s, probe.discharge_m3s),
        _ => format!("{} deep", amount(units, Quantity::HeightM, probe.depth_m)),
    };
    Some(format!("{}, {size}", capitalised(probe.water.name())))
}

pub fn climate(probe: &Probe) -> Option<String> {
    Some(format!("{} ({})", probe.climate_name?, probe.climate?))
}

/// The nearest of eight points of the compass.
pub fn bearing(degrees: f64) -> &'static str {
    const POINTS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
    POINTS[(degrees.rem_euclid(360.0) / 45.0).round() as usize % 8]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_lengths_take_the_small_unit() {
        let metric = [850.0, 1500.0, 2e6].map(|metres| length(Units::Metric, metres));
        assert_eq!(metric, ["850 m", "1.5 km", "2,000 km"]);
        assert_eq!(length(Units::Imperial, 1500.0), "4,921 ft");
    }

    #[test]
    fn only_right_to_left_words_change_places() {
        assert_eq!(in_visual_order("Old \u{5d0} \u{5d1} mill"), "Old \u{5d1} \u{5d0} mill");
        // A number keeps its place among them, and a line that starts with one reads from the right.
        assert_eq!(in_visual_order("\u{5d0} 12 \u{5d1} mill"), "mill \u{5d1} 12 \u{5d0}");
    }

    #[test]
    fn only_a_word_is_capitalised() {
        let texts = ["there is none", "map.png: gone", "élan", ""].map(capitalised);
        assert_eq!(texts, ["There is none", "map.png: gone", "élan", ""]);
    }
}
