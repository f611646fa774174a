//! What the globe shows: the layer, its overlays, the month and the light.

mod legend;
mod months;

use bevy_egui::egui::{Rect, Ui, vec2};
use terrella_maps::map::{Palette, rgb};
use terrella_places::Layer;
use terrella_planet::Choice;
use terrella_planet::base::units::{Quantity, Unit};

use super::widgets::{Button, Number, rows, segments, theme};
use super::{Workbench, export};
use crate::globe::display::{Display, Sun};
use crate::globe::sun::hour_at_meridian;
use crate::viewer::Globe;
pub use legend::show as legends;
pub use months::{play_or_pause, show as months};

/// Stands for the relief, which has no palette.
const NATURAL: [u32; 4] = [0x1d4a7a, 0x4f7a3a, 0xc2a873, 0xf2f4f6];

pub fn page(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let display = &mut globe.display;
    let share = Number::new(0.0..=1.0, Unit::PERCENT, 0);
    tiles(ui, display);
    ui.add_enabled_ui(display.layer != Layer::Relief, |ui| {
        share.slider(ui, "Opacity", "Blends the layer with the relief", &mut display.layer_opacity);
    });

    rows::heading(ui, "Places");
    rows::switches(ui, place_switches(display));
    if !display.towns {
        rows::switch(
            ui,
            "Towns from low down",
            "Once you are near enough to see them",
            &mut display.near_towns,
        );
    }
    rows::heading(ui, "Overlays");
    rows::switch(ui, "River lines", "Draws the rivers over any layer", &mut display.rivers);
    if display.rivers || display.layer == Layer::Rivers {
        let unit = bench.preferences.units.of(Quantity::DischargeM3s);
        let hint = "Hides the rivers that carry less than this";
        let number = Number::new(1.0..=10_000.0, unit, 0).logarithmic(true);
        number.slider(ui, "Smallest river", hint, &mut display.river_threshold_m3s);
    }
    rows::switch(ui, "Contours", "Lines of equal height", &mut display.contours);
    rows::switch(ui, "Graticule", "Parallels and meridians", &mut display.graticule);
    export::hex_rows(ui, &mut bench.preferences.export, bench.preferences.units);

    rows::heading(ui, "Scene");
    let factor = Number::new(1.0..=10.0, Unit::plain("×"), 1);
    factor.slider(ui, "Exaggeration", "Makes the mountains taller", &mut display.exaggeration);
    share.slider(ui, "Clouds", "They follow the month's rain and wind", &mut display.clouds);
    let hint = "Rivers and waves move even at rest, which uses more power";
    rows::switch(ui, "Live water", hint, &mut display.live_water);
    light_rows(ui, globe);
}

/// The page and photo mode share these.
pub fn light_rows(ui: &mut Ui, globe: &mut Globe) {
    sun(ui, globe);
    let stops = Number::new(-4.0..=4.0, Unit::plain("EV"), 1);
    stops.slider(ui, "Exposure", "Brightens or darkens the picture", &mut globe.display.exposure);
}

/// The globe and the exports share these.
pub fn place_switches(display: &mut Display) -> Vec<rows::Switch<'_>> {
    vec![
        ("Names", "Of seas, lands, ranges and rivers", &mut display.labels),
        ("Towns", "With villages, close up", &mut display.towns),
        ("Roads", "And sea lanes", &mut display.roads),
        ("Realms", "Their borders and names", &mut display.realms),
        ("For players", "Hides the secret markers and roads", &mut display.for_players),
    ]
}

fn sun(ui: &mut Ui, globe: &mut Globe) {
    let Some(world) = globe.world() else { return };
    let at_midnight = hour_at_meridian(0.0, globe.camera.view().at, world.recipe());
    let mut local = f64::from(globe.display.hour - at_midnight).rem_euclid(24.0);
    let suns = [
        (Sun::FollowsView, "Daylight", "The sun follows the view"),
        (Sun::TimeOfDay, "By hour", "The sun stands where the month and the hour put it"),
    ];
    let is_switched = rows::row(ui, "Sun", "", |ui, _| segments(ui, &mut globe.display.sun, &suns));
    if globe.display.sun == Sun::TimeOfDay {
        // Afternoon at first, so that the switch does not plunge the view into night.
        local = if is_switched { 16.0 } else { local };
        let hours = Number::new(0.1..=23.9, Unit::plain("h"), 1);
        if hours.slider(ui, "Local time", "At the middle of the view", &mut local) || is_switched {
            globe.set_local_hour(local);
        }
    }
}

fn tiles(ui: &mut Ui, display: &mut Display) {
    let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
    for pair in rows::described(Layer::ALL).chunks(2) {
        ui.horizontal(|ui| {
            ui.spacing_mut().interact_size.y = 30.0;
            for (layer, name, _) in pair {
                let button = Button::row(name, "").filled().hint(layer.title()).width(width);
                let response = button.selected(display.layer == *layer).show(ui);
                let centre = response.rect.right_center() - vec2(24.0, 0.0);
                legend::strip(
                    ui.painter(),
                    Rect::from_center_size(centre, vec2(28.0, 10.0)),
                    &sample(*layer),
                );
                if response.clicked() {
                    display.layer = *layer;
                }
            }
        });
    }
}

/// A few of a layer's colours.
fn sample(layer: Layer) -> Vec<bevy_egui::egui::Color32> {
    let colours = match Palette::of(layer, false) {
        None => NATURAL.map(rgb).into(),
        Some(palette @ Palette::Ramp(_)) => palette.lookup(14),
        Some(Palette::Classes(all)) => all
            [1 + usize::from(!terrella_places::lore::class_names(layer).is_empty())..]
            .iter()
            .step_by(all.len().div_ceil(8))
            .copied()
            .map(rgb)
            .collect(),
        Some(ids) => ids.lookup(4),
    };
    colours.into_iter().map(theme::colour).collect()
}
