//! The brushes as the page offers them, and what is set on each.

use std::ops::RangeInclusive;
use terrella_planet::terrain::sculpt::BrushParameter;

use bevy_egui::egui::Ui;
use terrella_planet::base::units::{Quantity, Unit};
use terrella_planet::{Brush, Choice, LatLon, Recipe, Stroke, Units, updated};

use crate::viewer::ui::widgets::{Button, Number, icons, rows, theme, words};

const COLUMNS: usize = 3;
/// How far apart a path's places are, in radii: close enough for a curve, or one landform each.
const PATH_STEP: f64 = 0.15;
const STAMP_STEP: f64 = 2.5;
/// Near the ground a path keeps places this close, however wide the brush.
const LONGEST_PATH_STEP_KM: f64 = 40.0;

pub struct PageBrush {
    name: &'static str,
    icon: &'static str,
    brush: Brush,
    /// Whether it turns its brush round: drier for wetter, or colder for warmer.
    is_opposite: bool,
}

const fn plain(name: &'static str, icon: &'static str, brush: Brush) -> PageBrush {
    PageBrush { name, icon, brush, is_opposite: false }
}

pub const BRUSHES: [PageBrush; 22] = [
    plain("Land", icons::TREE_PALM, Brush::Land),
    plain("Sea", icons::WAVES, Brush::Sea),
    plain("Range", icons::MOUNTAIN, Brush::Range),
    plain("Plateau", icons::RECTANGLE, Brush::Plateau),
    plain("Raise", icons::ARROW_UP_FROM_LINE, Brush::Raise),
    plain("Lower", icons::ARROW_DOWN_TO_LINE, Brush::Lower),
    plain("Smooth", icons::SPLINE, Brush::Smooth),
    plain("Roughen", icons::ACTIVITY, Brush::Roughen),
    plain("Volcano", icons::FLAME, Brush::Volcano),
    plain("Crater", icons::CIRCLE_DOT, Brush::Crater),
    plain("River", icons::ROUTE, Brush::River),
    plain("Lake", icons::DROPLET, Brush::Lake),
    plain("Forest", icons::TREES, Brush::Forest),
    plain("Marsh", icons::WHEAT, Brush::Marsh),
    plain("Grass", icons::SPROUT, Brush::Grass),
    plain("Sand", icons::WIND, Brush::Sand),
    plain("Rock", icons::STONE, Brush::Rock),
    plain("Erase", icons::ERASER, Brush::Erase),
    plain("Wetter", icons::CLOUD_RAIN, Brush::Wetter),
    PageBrush { is_opposite: true, ..plain("Drier", icons::SUN, Brush::Wetter) },
    plain("Warmer", icons::THERMOMETER_SUN, Brush::Warmer),
    PageBrush { is_opposite: true, ..plain("Colder", icons::SNOWFLAKE, Brush::Warmer) },
];

/// `None` is the brush's default.
#[derive(Default)]
pub struct BrushSettings {
    pub radius_km: Option<f64>,
    height_m: Option<f64>,
    /// For an opposite brush, before it is turned round.
    amount: Option<f64>,
    fills: bool,
    /// The radius that suits the view, which a brush has from close up until it is given one.
    pub for_view_km: Option<f64>,
}

/// The amount that changes nothing, for the brushes that can go either way.
fn neutral(brush: Brush) -> Option<f64> {
    match brush {
        Brush::Wetter => Some(1.0),
        Brush::Warmer => Some(0.0),
        _ => None,
    }
}

pub fn name_of(stroke: &Stroke) -> &'static str {
    let is_opposite =
        stroke.amount.zip(neutral(stroke.brush)).is_some_and(|(own, none)| own < none);
    let made_it = |page: &&PageBrush| page.brush == stroke.brush && page.is_opposite == is_opposite;
    BRUSHES.iter().find(made_it).map_or("Stroke", |page| page.name)
}

/// Returns the brush that was clicked.
pub fn palette(ui: &mut Ui, in_hand: Option<usize>) -> Option<usize> {
    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = [4.0, 4.0].into();
        ui.spacing_mut().interact_size.y = 27.0;
        let width = (ui.available_width() + 4.0) / COLUMNS as f32 - 4.0;
        // The four of the weather pair up, under the rest.
        let rows = (0..18).step_by(COLUMNS).map(|first| (first..first + COLUMNS, width));
        let pairs = [18..20, 20..22].map(|pair| (pair, 1.5 * width + 2.0));
        for (row, width) in rows.chain(pairs) {
            ui.horizontal(|ui| {
                for index in row {
                    let button = Button::new(BRUSHES[index].name).icon(BRUSHES[index].icon);
                    if button.selected(in_hand == Some(index)).width(width).clicked(ui) {
                        clicked = Some(index);
                    }
                }
            });
        }
    });
    clicked
}

impl PageBrush {
    pub fn radius_km(&self, settings: &BrushSettings, recipe: &Recipe) -> f64 {
        let dial = self.brush.radius_km(recipe);
        let for_view_km = settings.for_view_km.filter(|_| !self.brush.changes_climate());
        settings
            .radius_km
            .unwrap_or(for_view_km.map_or(dial.default, |km| km.min(dial.default)))
            .clamp(dial.least, dial.most)
    }

    /// Its height and its amount, whose defaults and limits are less for a fine stroke.
    fn parameters(&self, stroke: &Stroke, recipe: &Recipe) -> [Option<BrushParameter>; 2] {
        match stroke.radius_km.filter(|_| stroke.is_fine(recipe)) {
            Some(km) => [self.brush.fine_height_m(km), self.brush.fine_amount(km)],
            None => [self.brush.height_m(), self.brush.amount()],
        }
    }

    /// Adds a place to a path, if that has moved far enough.
    pub fn extend(
        &self,
        path: &mut Vec<LatLon>,
        place: LatLon,
        settings: &BrushSettings,
        recipe: &Recipe,
    ) {
        let radius_km = self.radius_km(settings, recipe);
        let step_km = if self.brush.is_stamp() {
            STAMP_STEP * radius_km
        } else {
            (PATH_STEP * radius_km).min(LONGEST_PATH_STEP_KM)
        };
        let km_from =
            |last: &LatLon| last.direction().distance(place.direction()) * recipe.radius_km;
        if path.last().is_none_or(|last| km_from(last) >= step_km)
            && path.len() < Stroke::MOST_PLACES
        {
            path.push(place);
        }
    }

    pub fn stroke(&self, places: Vec<LatLon>, settings: &BrushSettings, recipe: &Recipe) -> Stroke {
        let is_outline = settings.fills && places.len() >= 3;
        let radius_km = Some(self.radius_km(settings, recipe));
        let plain = updated!(Stroke {
            is_outline,
            radius_km,
            amount: settings.amount,
            ..Stroke::new(self.brush, places)
        });
        let [height, amount] = self.parameters(&plain, recipe);
        let amount = amount.map(|dial| settings.amount.unwrap_or(dial.default).max(dial.least));
        updated!(Stroke {
            height_m: settings.height_m.zip(height).map(|(metres, dial)| metres.max(dial.least)),
            amount: amount.map(|amount| match (self.is_opposite, self.brush) {
                (false, _) => amount,
                (true, Brush::Wetter) => 1.0 / amount,
                (true, _) => -amount,
            }),
            ..plain
        })
    }

    pub fn dials(&self, ui: &mut Ui, settings: &mut BrushSettings, recipe: &Recipe, units: Units) {
        let help = match (self.is_opposite, self.brush) {
            (true, Brush::Wetter) => "Divide the rain".to_owned(),
            (true, _) => "Take from the temperature".to_owned(),
            _ => self.brush.help().to_owned(),
        };
        ui.label(theme::aside(words::capitalised(help.split(';').next().unwrap_or_default())));
        let mut slider =
            |name, range: RangeInclusive<f64>, unit, default, value: &mut Option<f64>| {
                let span = range.end() - range.start();
                let mut held = value.unwrap_or(default);
                let number =
                    Number::new(range, unit, if held < 1.0 { 2 } else { usize::from(held < 10.0) })
                        .logarithmic(span > 10.0);
                if number.slider(ui, name, "", &mut held) {
                    *value = Some(held);
                }
            };
        let size = self.brush.radius_km(recipe);
        let now_km = self.radius_km(settings, recipe);
        settings.radius_km = settings.radius_km.map(|_| now_km);
        let distance = units.of(Quantity::DistanceKm);
        slider(size.label, size.least..=size.most, distance, now_km, &mut settings.radius_km);
        let dab = updated!(Stroke {
            radius_km: Some(now_km),
            ..Stroke::new(self.brush, vec![LatLon::default()])
        });
        let [height, amount] = self.parameters(&dab, recipe);
        if let Some(dial) = height {
            let unit = units.of(Quantity::HeightM);
            slider(dial.label, dial.least..=dial.most, unit, dial.default, &mut settings.height_m);
        }
        if let Some(dial) = amount {
            let unit = match self.brush {
                Brush::River => units.of(Quantity::DischargeM3s),
                Brush::Warmer => Unit::plain("°C"),
                _ => Unit::plain(dial.unit),
            };
            let least = neutral(self.brush).unwrap_or(dial.least);
            let name = if neutral(self.brush).is_some() { "By" } else { dial.label };
            slider(name, least..=dial.most, unit, dial.default, &mut settings.amount);
        }
        if self.brush.takes_outline() {
            rows::switch(
                ui,
                "Fill the outline",
                "Draw round an area, instead of along it",
                &mut settings.fills,
            );
        }
    }
}
