//! What each layer's legend says. The window and the exports each draw it in their own way.

use super::{Palette, Ramp, Rgb};
use crate::base::parse::MONTH_NAMES;
use crate::base::units::figure;
use crate::climate::KOPPEN_CLASSES;
use crate::{Layer, Units, Water};

#[derive(Debug)]
pub(crate) struct Legend {
    /// With the month and the unit, such as "Temperature in July (°C)".
    pub title: String,
    pub key: Key,
}

#[derive(Debug)]
pub(crate) enum Key {
    /// A bar coloured by [`Ramp::colour_at`].
    Bar(&'static Ramp, Vec<Tick>),
    /// Empty for ids, whose colours mean nothing.
    Swatches(Vec<(Rgb, String)>),
}

#[derive(Debug)]
pub(crate) struct Tick {
    /// From 0 to 1 along the bar.
    pub position: f32,
    pub label: String,
}

impl Layer {
    /// The layer's name as a heading.
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Relief => "Relief",
            Self::Elevation => "Elevation",
            Self::Surface => "Surface height",
            Self::Temperature => "Temperature",
            Self::Rainfall => "Rainfall",
            Self::Climate => "Köppen climate",
            Self::Rivers => "River discharge",
            Self::Water => "Water",
            Self::Ice => "Snow and ice",
            Self::Roughness => "Roughness",
            Self::Plates => "Tectonic plates",
            Self::Basins => "Drainage basins",
            Self::Population => "Population",
            Self::Wind => "Wind",
            Self::Currents => "Ocean currents",
        }
    }

    pub(crate) fn is_seasonal(self) -> bool {
        use Layer::*;
        matches!(self, Relief | Temperature | Rainfall | Ice | Wind | Currents)
    }

    /// `None` for relief. Month 0 is January, and no month is the whole year.
    pub(crate) fn legend(self, month: Option<usize>, units: Units) -> Option<Legend> {
        let palette = self.palette(month.is_some())?;
        let period = match month {
            _ if !self.is_seasonal() => String::new(),
            Some(month) => format!(" in {}", MONTH_NAMES[month]),
            None if self == Self::Rainfall => " in a year".to_owned(),
            None if self == Self::Ice => " all year".to_owned(),
            None => ", annual mean".to_owned(),
        };
        let mut title = format!("{}{period}", self.title());
        let key = match palette {
            Palette::Ramp(ramp) => {
                let unit = units.of(ramp.quantity);
                if !unit.symbol.is_empty() {
                    title = format!("{title} ({})", unit.symbol);
                }
                let tick = |&shown: &f32| Tick {
                    position: ramp.axis.position(unit.held(shown.into()) as f32),
                    label: figure(shown.into(), 2),
                };
                let shown = ramp.ticks[usize::from(units == Units::Imperial)];
                Key::Bar(ramp, shown.iter().map(tick).collect())
            }
            _ => {
                let swatch = |(class, name): (u8, String)| (palette.colour(class.into()), name);
                Key::Swatches((1..).zip(self.class_names()).map(swatch).collect())
            }
        };
        Some(Legend { title, key })
    }

    /// From class 1 on; class 0 is always "none of these".
    fn class_names(self) -> Vec<String> {
        let capitalised = |name: &str| name[..1].to_uppercase() + &name[1..];
        match self {
            Self::Climate => KOPPEN_CLASSES.map(|(code, name)| format!("{code}  {name}")).into(),
            Self::Water => Water::ALL[1..].iter().map(|water| capitalised(water.name())).collect(),
            Self::Ice => crate::query::ICE_NAMES[1..].iter().copied().map(capitalised).collect(),
            _ => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    #[test]
    fn freezing_is_at_the_break_in_either_unit() {
        for (units, label, unit) in [(Units::Metric, "0", "°C"), (Units::Imperial, "32", "°F")] {
            let legend = Layer::Temperature.legend(Some(6), units).unwrap();
            assert_eq!(legend.title, format!("Temperature in July ({unit})"));
            let Key::Bar(_, ticks) = legend.key else { panic!("a temperature has a bar") };
            assert!(ticks.iter().any(|tick| tick.label == label && tick.position == 0.5));
        }
    }

    #[test]
    fn ticks_leave_room_for_their_labels() {
        for layer in Layer::value_variants() {
            for units in [Units::Metric, Units::Imperial] {
                if let Some(Key::Bar(_, ticks)) = layer.legend(None, units).map(|l| l.key) {
                    assert!(ticks.is_sorted_by(|a, b| a.position + 0.1 < b.position), "{layer:?}");
                }
            }
        }
    }
}
