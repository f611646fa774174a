//! The names on a town's plan, and the numbered key to its buildings.

use glam::DVec2;
use terrella_places::town::middle;
use terrella_planet::base::parse::shortened;

use super::bend::{LabelCurve, spread_length};
use super::key::SymbolKey;
use super::town_plans::MappedPlan;
use super::{Font, MapCanvas, MapLayer, MapMark, PixelRect, TextRun, Typeface};
use crate::map::Hue;
use crate::map::lines::stepped;

// In nominal pixels.
const BADGE: f64 = 13.0;
const STREET_TYPE: f64 = 9.5;
const GATE_TYPE: f64 = 11.0;
const WARD_TYPE: f64 = 11.5;
/// A town is lettered once it is this wide.
const LEAST_LETTERED: f64 = 260.0;
/// A street's name strays no farther from it, and keeps so far from other names.
const MOST_STRAY: f64 = 3.5;
const ELBOW_ROOM: f64 = 9.0;
const LONGEST_IN_KEY: usize = 40;

fn badge(canvas: &mut MapCanvas, number: usize, at: DVec2, layer: MapLayer) {
    let (unit, inks) = (canvas.symbol_unit(), canvas.inks);
    let dot = [vec![at, at + 0.01]];
    canvas.line(&dot, BADGE * unit, layer.ink(inks.ink, 1.0));
    canvas.line(
        &dot,
        BADGE * unit - (1.6 * unit).max(2.0 * canvas.least_line),
        layer.ink(inks.paper, 1.0),
    );
    let text = canvas.set_in(&number.to_string(), Font::new(Typeface::Plain, 8.5 * unit));
    canvas.extend(MapMark::of_words(
        TextRun::level(&text, at - 0.5 * text.size),
        layer.ink(inks.ink, 1.0),
        None,
    ));
}

impl MappedPlan {
    /// Whether it is large enough on the map for names of its own.
    pub fn is_lettered(&self, canvas: &MapCanvas) -> bool {
        2.0 * self.plan.built_reach_m / self.pixel_m > LEAST_LETTERED * canvas.unit
            && canvas.frame.holds(self.position(DVec2::ZERO))
    }

    /// Those in view, each with its position.
    fn notables(&self, canvas: &MapCanvas) -> Vec<(DVec2, String)> {
        let buildings = self.plan.notables.iter().map(|&index| &self.plan.buildings[index]);
        let named = buildings.filter_map(|building| {
            Some((self.position(middle(&building.outline)), building.name.clone()?))
        });
        named.filter(|&(at, _)| canvas.frame.holds(at)).collect()
    }

    pub fn key(&self, canvas: &MapCanvas) -> SymbolKey {
        let mut key = SymbolKey::default();
        for (number, (_, name)) in (1..).zip(self.notables(canvas)) {
            key.push(shortened(&name, LONGEST_IN_KEY), move |canvas, at| {
                badge(canvas, number, at, MapLayer::Frame)
            });
        }
        key
    }

    /// A number stands beside its building, or farther off at the end of a line.
    pub fn number_buildings(&self, canvas: &mut MapCanvas) {
        let size = BADGE * canvas.symbol_unit();
        for (number, (at, _)) in (1..).zip(self.notables(canvas)) {
            let around = (0..40).map(|step| {
                at + DVec2::from_angle(2.4 * f64::from(step) - 0.9)
                    * size
                    * (0.85 + 0.05 * f64::from(step))
            });
            let area = |spot: DVec2| PixelRect::around(spot, DVec2::splat(size));
            let Some(spot) = around.into_iter().find(|&spot| canvas.placer.is_free(area(spot)))
            else {
                continue;
            };
            canvas.placer.take(area(spot));
            canvas.line(
                &[vec![at, spot]],
                0.8 * canvas.weight,
                MapLayer::Towns.ink(canvas.inks.ink, 1.0),
            );
            badge(canvas, number, spot, MapLayer::Labels);
        }
    }

    pub fn letter(&self, canvas: &mut MapCanvas) {
        let (plan, unit) = (&self.plan, canvas.unit);
        for gate in &plan.gates {
            let at = self.position(gate.at);
            let outward = (at - self.position(DVec2::ZERO)).normalize_or(DVec2::Y);
            let curves = |length: f64| {
                let beside = move |turn: f64| {
                    DVec2::from_angle(turn).rotate(outward)
                        * DVec2::new(0.5 * length + 10.0 * unit, 16.0 * unit)
                };
                [0.7, -0.7, 0.0, 1.4, -1.4].map(|turn| LabelCurve::level(at + beside(turn))).into()
            };
            write(canvas, &gate.name, (Typeface::Book, GATE_TYPE, 0.0), Hue::Town, curves);
        }
        for ward in &plan.wards {
            let curves = |_| {
                [0.0, 18.0, -18.0, 36.0, -36.0]
                    .map(|down| LabelCurve::level(self.position(ward.at) + DVec2::Y * down * unit))
                    .into()
            };
            write(
                canvas,
                &ward.name.to_uppercase(),
                (Typeface::Book, WARD_TYPE, 0.16),
                Hue::Realm,
                curves,
            );
        }
        let mut streets: Vec<_> =
            plan.streets.iter().filter(|street| street.name.is_some()).collect();
        streets.sort_by(|a, b| b.width_m.total_cmp(&a.width_m));
        for street in streets {
            let line = stepped(&self.line(&street.line), 2.0 * unit);
            let curves = |length: f64| {
                let half = (0.25 * length / unit) as usize + 1;
                let mut stretches: Vec<&[DVec2]> = line.windows(2 * half + 1).step_by(4).collect();
                let wanted_m = if street.is_main {
                    0.45 * plan.built_reach_m
                } else {
                    middle(&street.line).length()
                };
                stretches.sort_by_cached_key(|stretch| {
                    (self.flat(stretch[half]).length() - wanted_m).abs() as u32
                });
                let fitted = |stretch: &[DVec2]| {
                    let curve =
                        LabelCurve::through([stretch[0], stretch[half], stretch[2 * half]])?
                            .eased(length);
                    stretch
                        .iter()
                        .all(|&at| curve.drop_to(at).abs() < MOST_STRAY * unit)
                        .then_some(curve)
                };
                stretches.into_iter().filter_map(fitted).collect()
            };
            write(
                canvas,
                street.name.as_deref().unwrap_or_default(),
                (Typeface::Italic, STREET_TYPE, 0.03),
                Hue::Town,
                curves,
            );
        }
    }
}

/// On the first curve that has room. The type has a size in nominal pixels, and a tracking in ems.
fn write(
    canvas: &mut MapCanvas,
    words: &str,
    (typeface, size, tracking): (Typeface, f64, f64),
    hue: Hue,
    curves_for: impl FnOnce(f64) -> Vec<LabelCurve>,
) {
    let text = canvas.set_in(words, Font::new(typeface, size * canvas.unit));
    let length = spread_length(&text, tracking);
    let room = canvas.unit * if typeface == Typeface::Italic { ELBOW_ROOM } else { 1.0 };
    let is_free = |curve: &LabelCurve| {
        curve
            .boxes(&text, length)
            .into_iter()
            .all(|area| canvas.placer.is_free(area.grown(0.3 * room)))
    };
    let Some(curve) = curves_for(length).into_iter().find(is_free) else { return };
    curve
        .boxes(&text, length)
        .into_iter()
        .for_each(|area| canvas.placer.take(area.grown(0.3 * room)));
    // Roofs show through a thin halo, so the words have a strip of paper too.
    let baseline = (0..=8).map(|step| {
        curve.seat((f64::from(step) / 8.0 - 0.5) * (length - 0.4 * text.font.size())).origin
    });
    canvas.line(
        &[baseline.collect()],
        0.95 * text.font.size(),
        MapLayer::Towns.ink(canvas.inks.paper, 0.72),
    );
    canvas.letter(curve.words(&text, length), hue);
}
