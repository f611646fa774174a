//! The Bevy app. It sleeps until there is input, or until background work wakes it.

mod device;
#[cfg(target_os = "macos")]
mod finder;
mod input;
mod keyboard;
mod rest;
mod size;
mod status;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::time::{TimeSystems, TimeUpdateStrategy};
use bevy::window::{HasWindows, Monitor, RequestRedraw};
use bevy::winit::{
    EventLoopProxy, EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent,
};
use bevy_egui::{EguiPlugin, EguiPostUpdateSet};
use terrella_maps::formats::WorldSource;
use terrella_places::document::Whereabouts;
use terrella_planet::{Error, Progress, Recipe, Result};

pub(crate) use super::resources::{GlobeState, Interrupted, OpenedDocument, OpenedFiles};
use super::{Globe, diagnostics};
use crate::cli::launch::{Launch, Stop};
use crate::globe::background::Waker;
use crate::globe::render::{Adapter, Features};
use crate::plugin::{FrameReadiness, NextFrame, PlanetCamera, PlanetPlugin};

/// The longest step that motion takes, however long a frame was.
const LONGEST_STEP_S: f64 = 0.25;
/// The step of the first frame after a sleep.
const WAKING_STEP_S: f64 = 1.0 / 60.0;

/// Opens the window, and returns when it is closed. `on_interrupt` is told how to close it.
pub(crate) fn open(launch: Launch, on_interrupt: fn(Stop)) -> Result<()> {
    diagnostics::start_log();
    run(launch, on_interrupt).inspect_err(|error| error!("{error}"))
}

fn run(launch: Launch, on_interrupt: fn(Stop)) -> Result<()> {
    require_display()?;
    // The world is started first, to be made while the engine starts.
    let event_loop = Arc::new(OnceLock::<EventLoopProxy<WinitUserEvent>>::new());
    let waker = Waker::new({
        let event_loop = event_loop.clone();
        move || {
            let _ = event_loop.get().map(|proxy| proxy.send_event(WinitUserEvent::WakeUp));
        }
    });
    let adapter = Adapter::find()?;
    diagnostics::note_adapter(adapter.description());
    let mut globe = Globe::new(adapter.budget(), waker.clone());
    let (window, fit_to_screen) = size::window(&launch.view);
    let opened = start(&mut globe, launch)?;
    let mut app = App::new();
    let engine = DefaultPlugins
        .set(RenderPlugin { render_creation: device::creation(), ..default() })
        .set(WindowPlugin {
            primary_window: Some(window),
            close_when_requested: false,
            ..default()
        })
        .disable::<LogPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>();
    // Bevy panics if the display that is named does not answer, its libraries are missing, or the
    // adapter will not start.
    catch_unwind(AssertUnwindSafe(|| app.add_plugins(engine).world().id())).map_err(|_| {
        adapter.open().err().unwrap_or_else(|| no_display("the window system could not be reached"))
    })?;

    let _ = event_loop.set((**app.world().resource::<EventLoopProxyWrapper>()).clone());
    let (from_desktop, opened_files) = crossbeam_channel::unbounded();
    cfg_select! {
        target_os = "macos" => { finder::listen(from_desktop, waker.clone()); }
        _ => { drop(from_desktop); }
    }
    let planet = PlanetPlugin {
        waker: waker.clone(),
        cache_folder: dirs::cache_dir().map(|folder| folder.join("terrella").join("pipelines")),
    };
    let interrupted = Interrupted::default();
    let flag = interrupted.0.clone();
    on_interrupt(Box::new(move || {
        flag.store(true, Ordering::Relaxed);
        waker.wake();
    }));
    let asleep = UpdateMode::reactive_low_power(Duration::from_secs(3600));
    app.insert_resource(GlobeState(globe))
        .insert_resource(opened)
        .insert_resource(OpenedFiles(opened_files))
        .insert_resource(interrupted.clone())
        .insert_resource(ClearColor(Color::BLACK))
        .insert_resource(WinitSettings { focused_mode: asleep, unfocused_mode: asleep })
        .add_plugins((
            EguiPlugin::default(),
            input::plugin,
            keyboard::plugin,
            planet,
            device::plugin,
            fit_to_screen,
            rest::plugin,
            status::plugin,
            super::ui::plugin,
        ))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn((Camera2d, Msaa::Off, PlanetCamera));
        })
        .add_systems(First, read_clock.before(TimeSystems))
        .add_systems(Update, advance.after(input::steer))
        .add_systems(PostUpdate, follow_panels.after(EguiPostUpdateSet::EndPass))
        .add_systems(Last, hand_over_frame);
    match app.run() {
        AppExit::Success if interrupted.is_set() => Err(Error::Cancelled),
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err(Error::Graphics(
            "the graphics driver stopped drawing; any unsaved work is offered at the next launch"
                .to_owned(),
        )),
    }
}

fn require_display() -> Result<()> {
    #[expect(clippy::disallowed_methods, reason = "it looks for a display")]
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let needs_server = cfg!(all(unix, not(target_vendor = "apple")));
    if needs_server && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set) {
        return Err(no_display("neither DISPLAY nor WAYLAND_DISPLAY is set"));
    }
    Ok(())
}

fn no_display(cause: &str) -> Error {
    Error::Graphics(format!(
        "there is no display to open a window on: {cause}. Run this from a desktop, or under \
         xvfb-run (on Debian or Ubuntu, `apt install xvfb libxkbcommon-x11-0 libxcursor1 libxi6`); \
         render, generate, export, probe, info and bench work without one"
    ))
}

fn start(globe: &mut Globe, launch: Launch) -> Result<OpenedDocument> {
    let is_plain =
        matches!(&launch.source, WorldSource::Recipe(recipe) if **recipe == Recipe::default());
    let (document, view) = launch.source.document(&Progress::default())?;
    globe.generator.want(document.plan());
    globe.follow_flags(&launch.view, view);
    let destination =
        if let Some(Whereabouts::Named(name)) = launch.view.at { Some(name) } else { None };
    Ok(OpenedDocument { document, looks: Some(launch.view.looks), destination, is_plain })
}

/// Bevy dates a frame by the end of an earlier one. After a sleep that is long ago, so a click would
/// seem a long press, and two clicks a minute apart a double one.
fn read_clock(mut strategy: ResMut<TimeUpdateStrategy>) {
    *strategy = TimeUpdateStrategy::ManualInstant(Instant::now());
}

/// Runs before the panels, so that what they draw over the globe is in step with it.
fn advance(
    mut globe: ResMut<GlobeState>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut moving_since: Local<Option<Instant>>,
    monitors: Query<&Monitor, With<HasWindows>>,
) {
    if let Some(millihertz) = monitors.iter().find_map(|monitor| monitor.refresh_rate_millihertz) {
        globe.pace.set_display_hz(f64::from(millihertz) / 1000.0);
    }
    let now = Instant::now();
    let elapsed_s = moving_since.map_or(WAKING_STEP_S, |then| (now - then).as_secs_f64());
    *moving_since = globe.advance(elapsed_s.clamp(1e-4, LONGEST_STEP_S)).then_some(now);
    if moving_since.is_some() {
        redraw.write(RequestRedraw);
    }
}

fn hand_over_frame(
    mut globe: ResMut<GlobeState>,
    mut next: ResMut<NextFrame>,
    drawn: Res<FrameReadiness>,
) {
    if std::mem::replace(&mut globe.readiness, drawn.0) != drawn.0 {
        globe.waker.wake();
    }
    let features = Some(Features::of(&globe.view_state()));
    *next = NextFrame { frame: globe.take_frame(), features, screenshot: globe.screenshot.take() };
}

/// Asks for a frame when the panels have changed what the globe should show.
fn follow_panels(
    globe: Res<GlobeState>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut before: Local<
        Option<(crate::globe::display::Display, super::globe::Screen, super::camera::Pose)>,
    >,
) {
    let now = Some((globe.display, globe.screen, globe.camera.pose()));
    if std::mem::replace(&mut *before, now) != now || globe.camera.is_flying() {
        redraw.write(RequestRedraw);
    }
}
