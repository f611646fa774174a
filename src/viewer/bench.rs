//! `terrella bench --flight`: a scripted route through the streamer and the renderer, in real time.
//! And `--sculpt`: how soon a stroke's land is on screen.

use std::sync::Arc;
use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};
use serde::Serialize;
use terrella_places::document::{Document, Edit, Plan};
use terrella_places::gazetteer::Gazetteer;
use terrella_places::{View, WorldState};
use terrella_planet::{LatLon, Result, Stroke, updated};

use super::camera::CameraView;
use super::globe::Screen;
use super::headless::{DEFAULT_SIZE, Headless};
use crate::cli::launch::{Launch, LoadWorld};
use crate::globe::display::Quality;
use crate::globe::render::Adapter;

/// A frame lasts at least this long, as under a display of 60 Hz.
const REFRESH: Duration = Duration::from_micros(16_667);
/// A slow frame moves the camera no more than this, so that every machine sees the whole route.
const LONGEST_STEP_S: f64 = 0.1;
const ORBIT_FRAMES: usize = 30;
/// Where three faces of the cube meet.
const CORNER: LatLon = LatLon { lat: 35.264_389_7, lon: 45.0 };

#[derive(Serialize)]
pub(crate) struct Figures {
    adapter: String,
    quality: Quality,
    frames: usize,
    /// While the planet turns in the first view, by the clock and in CPU time on all threads.
    orbit_frame_ms_p50: f64,
    orbit_frame_cpu_ms_p50: f64,
    frame_ms_p50: f64,
    frame_ms_p99: f64,
    /// The share of the pixels that were drawn, each way.
    orbit_render_scale_p50: f64,
    render_scale_p50: f64,
    render_scale_least: f64,
    /// CPU time of the camera, the streamer and gathering the frame.
    main_thread_ms_p99: f64,
    /// The part of that which lays out the names.
    labels_ms_p50: f64,
    labels_ms_p99: f64,
    tiles_made: usize,
    tiles_cancelled: usize,
    tiles_evicted: usize,
    tile_bytes_peak: usize,
    tile_bytes_budget: usize,
}

/// Milliseconds, frame by frame.
#[derive(Default)]
struct Times {
    frame: Vec<f64>,
    frame_cpu: Vec<f64>,
    main_thread: Vec<f64>,
    labels: Vec<f64>,
    /// Not a time.
    scale: Vec<f64>,
}

impl Times {
    fn frame(&mut self, headless: &mut Headless) -> Result<()> {
        let last_s = self.frame.last().map_or(0.0, |ms| ms / 1000.0);
        let clock = Instant::now();
        let process = ProcessTime::now();
        let thread = ThreadTime::now();
        headless.globe.advance(last_s.clamp(REFRESH.as_secs_f64(), LONGEST_STEP_S));
        let frame = headless.globe.take_frame();
        self.main_thread.push(thread.elapsed().as_secs_f64() * 1000.0);
        self.labels.push(headless.globe.naming_time.as_secs_f64() * 1000.0);
        self.scale.push(headless.globe.pace.scale());
        headless.draw(frame)?;
        self.frame.push(clock.elapsed().as_secs_f64() * 1000.0);
        self.frame_cpu.push(process.elapsed().as_secs_f64() * 1000.0);
        std::thread::sleep(REFRESH.saturating_sub(clock.elapsed()));
        Ok(())
    }
}

fn percentile(times: &mut [f64], percent: usize) -> f64 {
    times.sort_by(f64::total_cmp);
    times.get(times.len() * percent / 100).copied().unwrap_or(0.0)
}

/// From orbit to the ground, along it, over a corner of the cube and a pole, and back.
fn route(start: CameraView) -> [CameraView; 7] {
    let low = |at: LatLon, north_deg: f64, altitude_m: f64| {
        let at = LatLon::new((at.lat + north_deg).clamp(-90.0, 90.0), at.lon);
        CameraView { at, altitude_m, pitch_deg: 72.0, heading_deg: 0.0 }
    };
    [
        low(start.at, 0.0, 400.0),
        low(start.at, 0.01, 400.0),
        low(start.at, 0.1, 3000.0),
        low(CORNER, -0.1, 5000.0),
        low(CORNER, 0.1, 5000.0),
        low(LatLon::new(90.0, 0.0), 0.0, 20_000.0),
        start,
    ]
}

/// The simple world is made, and the shaders compiled, before anything is timed.
fn load_whole(headless: &mut Headless) -> Result<()> {
    let is_loaded = |headless: &Headless| {
        let counts = headless.globe.counts();
        counts.simple_resident + counts.failed >= counts.simple_total
    };
    while !is_loaded(headless) {
        headless.settle()?;
        headless.globe.shown.iter().for_each(|shown| shown.streamer.wait_for_tile());
    }
    headless.picture().map(drop)
}

pub(crate) fn fly(launch: Launch, load: LoadWorld) -> Result<Figures> {
    let adapter = Adapter::find()?;
    let mut headless = Headless::launch(launch, load, &adapter, adapter.budget())?;
    load_whole(&mut headless)?;

    let start = headless.globe.camera.view();
    let mut orbit = Times::default();
    let mut flight = Times::default();
    for step in 1..=ORBIT_FRAMES {
        let at = LatLon { lon: start.at.lon + 0.5 * step as f64, ..start.at };
        headless.globe.camera.jump_to(CameraView { at, ..start });
        orbit.frame(&mut headless)?;
    }
    for stop in route(start) {
        headless.globe.camera.fly_to(stop);
        while headless.globe.camera.is_flying() {
            flight.frame(&mut headless)?;
        }
    }

    let counts = headless.globe.counts();
    Ok(Figures {
        adapter: adapter.name(),
        quality: headless.globe.quality(),
        frames: flight.frame.len(),
        orbit_frame_ms_p50: percentile(&mut orbit.frame, 50),
        orbit_frame_cpu_ms_p50: percentile(&mut orbit.frame_cpu, 50),
        frame_ms_p50: percentile(&mut flight.frame, 50),
        frame_ms_p99: percentile(&mut flight.frame, 99),
        orbit_render_scale_p50: percentile(&mut orbit.scale, 50),
        render_scale_p50: percentile(&mut flight.scale, 50),
        render_scale_least: percentile(&mut flight.scale, 0),
        main_thread_ms_p99: percentile(&mut flight.main_thread, 99),
        labels_ms_p50: percentile(&mut flight.labels, 50),
        labels_ms_p99: percentile(&mut flight.labels, 99),
        tiles_made: counts.made,
        tiles_cancelled: counts.cancelled,
        tiles_evicted: counts.evicted,
        tile_bytes_peak: counts.bytes_peak,
        tile_bytes_budget: counts.bytes_budget,
    })
}

/// Milliseconds from the end of each stroke to the first frame that has its land; none without an
/// adapter. They are seen from orbit, or else from `altitude_km` once the tile under each is made again.
pub(crate) fn time_strokes(
    world: &WorldState,
    strokes: Vec<Stroke>,
    altitude_km: Option<f64>,
) -> Result<Vec<f64>> {
    let Ok(adapter) = Adapter::find() else { return Ok(Vec::new()) };
    let world = Arc::new(world.clone());
    let screen = Screen::of_size(DEFAULT_SIZE[0], DEFAULT_SIZE[1]);
    let mut headless = Headless::new(&adapter, adapter.budget(), world.clone(), screen)?;
    headless.globe.set_view(updated!(View {
        at: strokes.first().map(|stroke| stroke.places[0]),
        altitude_km,
        ..View::default()
    }));
    load_whole(&mut headless)?;

    let mut document = Document::new(Plan::of(world), Vec::new(), None);
    let time = |stroke: Stroke| {
        come_to_rest(&mut headless, &document)?;
        time_stroke(&mut headless, &mut document, stroke, altitude_km.is_some())
    };
    strokes.into_iter().map(time).collect()
}

/// The window has its world from the generator, and finds its places, before a stroke is drawn.
fn come_to_rest(headless: &mut Headless, document: &Document) -> Result<()> {
    headless.globe.generator.want(document.plan());
    while headless.globe.generator.progress().is_some() {
        std::thread::sleep(REFRESH);
        headless.globe.advance(REFRESH.as_secs_f64());
    }
    if let Some(world) = headless.globe.world() {
        Gazetteer::of(world);
    }
    headless.picture().map(drop)
}

fn time_stroke(
    headless: &mut Headless,
    document: &mut Document,
    stroke: Stroke,
    waits_for_tile: bool,
) -> Result<f64> {
    let place = stroke.places[0].direction();
    let surface_m = |headless: &Headless| {
        headless.globe.shown.as_ref().map(|shown| shown.streamer.surface_m(place))
    };
    let before_m = surface_m(headless);
    let before = headless.globe.world().cloned();
    let is_stale = |shown: &Arc<WorldState>| before.iter().any(|of| Arc::ptr_eq(shown, of));
    document.apply(Edit::AddStroke(stroke));
    let clock = Instant::now();
    headless.globe.generator.want(document.plan());
    // As in the window, a frame is drawn only when there is something new in it.
    while headless.globe.world().is_some_and(is_stale) {
        std::thread::sleep(REFRESH);
        headless.globe.advance(REFRESH.as_secs_f64());
        headless.globe.generator.failure.take().map_or(Ok(()), Err)?;
    }
    while waits_for_tile && surface_m(headless) == before_m && headless.globe.counts().queued > 0 {
        std::thread::sleep(REFRESH);
        headless.globe.advance(REFRESH.as_secs_f64());
    }
    let frame = headless.globe.take_frame();
    headless.draw(frame)?;
    Ok(clock.elapsed().as_secs_f64() * 1000.0)
}
