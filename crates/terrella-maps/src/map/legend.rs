//! What each layer's legend says. The window and the exports each draw it in their own way.

use terrella_places::{Layer, lore};
use terrella_planet::base::parse::MONTH_NAMES;
use terrella_planet::base::units::figure;
use terrella_planet::climate::KOPPEN_CLASSES;
use terrella_planet::{Units, Water};

use super::{Palette, Ramp, Rgb};

#[derive(Debug)]
pub struct Legend {
    /// With the month and the unit, such as "Temperature in July (°C)".
    pub title: String,
    pub key: LegendKey,
}

#[derive(Debug)]
pub enum LegendKey {
    /// A bar coloured by [`Ramp::colour_at`].
    Bar(&'static Ramp, Vec<Tick>),
    /// Empty for ids, whose colours mean nothing.
    Swatches(Vec<(Rgb, String)>),
}

#[derive(Debug)]
pub struct Tick {
    /// From 0 to 1 along the bar.
    pub position: f32,
    pub label: String,
}

impl Legend {
    /// `None` for relief. Month 0 is January, and no month is the whole year.
    pub fn of(layer: Layer, month: Option<usize>, units: Units) -> Option<Legend> {
        let palette = Palette::of(layer, month.is_some())?;
        let period = match month {
            _ if !layer.is_seasonal() => String::new(),
            Some(month) => format!(" in {}", MONTH_NAMES[month]),
            None if layer == Layer::Rainfall => " in a year".to_owned(),
            None if layer == Layer::Ice => " all year".to_owned(),
            None => ", annual mean".to_owned(),
        };
        let mut title = format!("{}{period}", layer.title());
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
                LegendKey::Bar(ramp, shown.iter().map(tick).collect())
            }
            _ => {
                let swatch = |(class, name): (u8, String)| (palette.colour(class.into()), name);
                let first = if lore::class_names(layer).is_empty() { 1 } else { 2 };
                LegendKey::Swatches((first..).zip(Self::class_names(layer)).map(swatch).collect())
            }
        };
        Some(Legend { title, key })
    }

    /// Without the first class or two, which mean "none of these".
    fn class_names(layer: Layer) -> Vec<String> {
        let capitalised = |name: &str| name[..1].to_uppercase() + &name[1..];
        match layer {
            Layer::Climate => KOPPEN_CLASSES.map(|(code, name)| format!("{code}  {name}")).into(),
            Layer::Water => Water::ALL[1..].iter().map(|water| capitalised(water.name())).collect(),
            Layer::Ice => {
                terrella_places::query::ICE_NAMES[1..].iter().copied().map(capitalised).collect()
            }
            _ => lore::class_names(layer).into_iter().map(capitalised).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use terrella_planet::Choice;

    use super::*;

    #[test]
    fn freezing_is_at_the_break_in_either_unit() {
        for (units, label, unit) in [(Units::Metric, "0", "°C"), (Units::Imperial, "32", "°F")] {
            let legend = Legend::of(Layer::Temperature, Some(6), units).unwrap();
            assert_eq!(legend.title, format!("Temperature in July ({unit})"));
            let LegendKey::Bar(_, ticks) = legend.key else { panic!("a temperature has a bar") };
            assert!(ticks.iter().any(|tick| tick.label == label && tick.position == 0.5));
        }
    }

    #[test]
    fn ticks_leave_room_for_their_labels() {
        for &layer in Layer::ALL {
            for units in [Units::Metric, Units::Imperial] {
                if let Some(LegendKey::Bar(_, ticks)) =
                    Legend::of(layer, None, units).map(|l| l.key)
                {
                    assert!(ticks.is_sorted_by(|a, b| a.position + 0.1 < b.position), "{layer:?}");
                }
            }
        }
    }
}
