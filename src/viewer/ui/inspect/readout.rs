//! The line that says what is under the pointer.

use std::sync::{Arc, Weak};

use terrella_detail::{Sampler, TileMaker};
use terrella_maps::map::Palette;
use terrella_places::query::{ICE_NAMES, Reader};
use terrella_places::{Layer, Probe};
use terrella_planet::base::units::Quantity;
use terrella_planet::{Detail, LatLon, Units, Water};

use crate::globe::background::BackgroundQuery;
use crate::viewer::Globe;
use crate::viewer::ui::widgets::words;

#[derive(Clone, Copy, PartialEq)]
struct Query {
    place: LatLon,
    level: u8,
    layer: Layer,
    month: Option<usize>,
}

struct PointerReading {
    query: Query,
    probe: Probe,
    /// Of the query's layer, or of the temperature where that has nothing to add.
    value: f32,
}

#[derive(Default)]
pub struct Readout {
    /// Where the pointer is on the flat map.
    pub elsewhere: Option<LatLon>,
    place: Option<LatLon>,
    /// Kept while its world and level are shown, so that one reading's tiles serve the next.
    reader: Option<(Weak<TileMaker>, Arc<Reader>)>,
    readings: BackgroundQuery<Query, PointerReading>,
}

impl Readout {
    pub fn follow(&mut self, globe: &Globe, place: Option<LatLon>) {
        let Some((maker, world)) = globe.maker().zip(globe.world()) else { return };
        if self.reader.as_ref().is_some_and(|(kept, _)| kept.as_ptr() != Arc::as_ptr(maker)) {
            *self = Self::default();
        }
        let place = place.or(self.elsewhere.take());
        let shown = self.readings.answer().map(|reading| reading.query);
        let level = world.level_of(super::detail_in_view(globe));
        self.reader.take_if(|(_, reader)| reader.level != level);
        let (_, reader) = self.reader.get_or_insert_with(|| {
            let sampler = Sampler::beside(maker, level);
            (Arc::downgrade(maker), Arc::new(Reader { sampler, ..Reader::new(world, level) }))
        });
        match place {
            None => self.readings = BackgroundQuery::default(),
            Some(_) if globe.camera.is_flying() => {}
            Some(place) => {
                let layer = worded(globe.display.layer);
                let query = Query { place, level, layer, month: globe.display.data_month() };
                let reader = reader.clone();
                self.readings
                    .ask(&globe.waker, query, move |query| PointerReading::of(&reader, query));
            }
        }
        let has_new_reading = self.readings.answer().map(|reading| reading.query) != shown;
        if std::mem::replace(&mut self.place, place) != place || has_new_reading {
            // The status bar was drawn before this.
            globe.waker.wake();
        }
    }

    pub fn place(&self) -> Option<LatLon> {
        self.place
    }

    /// The facts keep to the place that they were read at, so the line is never a mixture.
    pub fn text(&self, units: Units, globe: &Globe) -> Option<String> {
        let decimals = if globe.camera.metres_per_point() < 200.0 { 4 } else { 2 };
        let Some(reading @ PointerReading { query, probe, .. }) = self.readings.answer() else {
            return self.place.map(|place| format!("{place:.decimals$}"));
        };
        let height = words::amount(units, Quantity::HeightM, probe.surface_m);
        let facts = [
            Some(format!("{:.decimals$}", query.place)),
            (probe.water != Water::Sea).then_some(height),
            words::water(units, probe),
            reading.in_words(units),
            words::climate(probe),
        ];
        Some(facts.into_iter().flatten().collect::<Vec<_>>().join("   ·   "))
    }
}

/// The layer whose value the line adds to those that it always has.
fn worded(layer: Layer) -> Layer {
    use Layer::*;
    match layer {
        Relief | Elevation | Surface | Climate | Rivers | Water => Temperature,
        other => other,
    }
}

impl PointerReading {
    fn of(reader: &Reader, query: Query) -> Self {
        let at = query.place.direction();
        let ground = reader.sampler.ground(at);
        let value = reader.value(query.layer, query.month, at, &ground);
        Self { query, probe: reader.probe(query.place, &ground), value }
    }

    fn in_words(&self, units: Units) -> Option<String> {
        let Query { layer, month, .. } = self.query;
        let id = self.value as usize;
        Some(match (layer, Palette::of(layer, month.is_some())?) {
            (Layer::Roughness, _) => format!("Roughness {:.2}", self.value),
            (Layer::Plates, _) => format!("Plate {id}"),
            (Layer::Basins | Layer::Ice, _) if id == 0 => return None,
            (Layer::Basins, _) => format!("Basin {id}"),
            (_, Palette::Ramp(ramp)) => words::amount(units, ramp.quantity, self.value),
            _ => words::capitalised(ICE_NAMES.get(id)?),
        })
    }
}

/// The regional maps, as `probe` reads by default, until the view is so near that they would
/// contradict what is on screen.
pub(crate) fn detail_in_view(globe: &Globe) -> Detail {
    let Some(world) = globe.world() else { return Detail::Regional };
    let level = world.level_at_least(4.0 * globe.camera.metres_per_point());
    if level > world.level_of(Detail::Regional) + 1 {
        Detail::SpacingM(world.grid.level_spacing_m(level))
    } else {
        Detail::Regional
    }
}
