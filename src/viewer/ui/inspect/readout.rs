//! The line that says what is under the pointer.

use std::sync::{Arc, Weak};
use std::thread;

use crossbeam_channel::{Receiver, Sender, unbounded};

use crate::base::units::Quantity;
use crate::detail::{Sampler, TileMaker};
use crate::map::Palette;
use crate::query::{ICE_NAMES, Reader};
use crate::streaming::Waker;
use crate::viewer::Globe;
use crate::viewer::ui::widgets::words;
use crate::{LatLon, Layer, Probe, Units, Water};

#[derive(Clone, Copy, PartialEq)]
struct Query {
    place: LatLon,
    level: u8,
    layer: Layer,
    month: Option<usize>,
}

struct Reading {
    query: Query,
    probe: Probe,
    /// Of the query's layer, or of the temperature where that has nothing to add.
    value: f32,
}

/// A thread that lives as long as its world is shown, so that one reading's tiles serve the next.
struct Worker {
    maker: Weak<TileMaker>,
    queries: Sender<Query>,
    readings: Receiver<Reading>,
}

#[derive(Default)]
pub struct Readout {
    /// Where the pointer is on the flat map.
    pub elsewhere: Option<LatLon>,
    place: Option<LatLon>,
    worker: Option<Worker>,
    asked: Option<Query>,
    reading: Option<Reading>,
}

impl Readout {
    pub fn follow(&mut self, globe: &Globe, place: Option<LatLon>) {
        let Some(maker) = globe.maker() else { return };
        if self.worker.as_ref().is_none_or(|worker| worker.maker.as_ptr() != Arc::as_ptr(maker)) {
            *self = Self {
                worker: Some(Worker::new(maker.clone(), globe.waker.clone())),
                ..Self::default()
            };
        }
        let Some(worker) = &self.worker else { return };
        let place = place.or(self.elsewhere.take());
        let reading = worker.readings.try_iter().last();
        if reading.is_some() || std::mem::replace(&mut self.place, place) != place {
            // The status bar was drawn before this.
            globe.waker.wake();
        }
        self.reading = reading.or(self.reading.take()).filter(|_| place.is_some());
        let (level, layer) =
            (maker.world().level_of(super::detail_in_view(globe)), worded(globe.display.layer));
        let query =
            place.map(|place| Query { place, level, layer, month: globe.display.data_month() });
        if !globe.camera.is_flying() && std::mem::replace(&mut self.asked, query) != query {
            let _ = query.map(|query| worker.queries.send(query));
        }
    }

    pub fn place(&self) -> Option<LatLon> {
        self.place
    }

    /// The facts keep to the place that they were read at, so the line is never a mixture.
    pub fn text(&self, units: Units, globe: &Globe) -> Option<String> {
        let decimals = if globe.camera.metres_per_point() < 200.0 { 4 } else { 2 };
        let Some(reading @ Reading { query, probe, .. }) = &self.reading else {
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

impl Reading {
    fn in_words(&self, units: Units) -> Option<String> {
        let (Query { layer, month, .. }, id) = (self.query, self.value as usize);
        Some(match (layer, layer.palette(month.is_some())?) {
            (Layer::Roughness, _) => format!("Roughness {:.2}", self.value),
            (Layer::Plates, _) => format!("Plate {id}"),
            (Layer::Basins | Layer::Ice, _) if id == 0 => return None,
            (Layer::Basins, _) => format!("Basin {id}"),
            (_, Palette::Ramp(ramp)) => words::amount(units, ramp.quantity, self.value),
            _ => words::capitalised(ICE_NAMES.get(id)?),
        })
    }
}

impl Worker {
    fn new(maker: Arc<TileMaker>, waker: Waker) -> Self {
        let ((queries, inbox), (outbox, readings)) = (unbounded::<Query>(), unbounded());
        let worker = Self { maker: Arc::downgrade(&maker), queries, readings };
        thread::spawn(move || {
            let mut kept: Option<(u8, Reader)> = None;
            while let Ok(first) = inbox.recv() {
                let query = inbox.try_iter().last().unwrap_or(first);
                kept.take_if(|(level, _)| *level != query.level);
                let (_, reader) = kept.get_or_insert_with(|| {
                    let sampler = Sampler::beside(&maker, query.level);
                    (query.level, Reader { sampler, ..Reader::new(maker.world(), query.level) })
                });
                let at = query.place.direction();
                let ground = reader.sampler.ground(at);
                let value = reader.value(query.layer, query.month, at, &ground);
                let _ = outbox.send(Reading {
                    query,
                    probe: reader.probe(query.place, &ground),
                    value,
                });
                waker.wake();
            }
        });
        worker
    }
}
