//! The window's state, free of the engine: the panels read and write it, and the renderer draws it.

use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender, bounded};
use glam::{DVec2, DVec3};
use image::RgbImage;
use terrella_detail::TileMaker;
use terrella_maps::map::overlay::Projector;
use terrella_places::gazetteer::Gazetteer;
use terrella_places::town::TownPlan;
use terrella_places::world_state::Amendments;
use terrella_places::{Layer, View, WorldState};
use terrella_planet::{LatLon, Recipe, Result, updated};

use super::camera::{Camera, CameraView, Controls, Lens, PointerInput};
use super::generator::Generator;
use super::labels::Labels;
use super::listing::Listings;
use super::pace::Pace;
use super::tracing::Tracing;
use super::{drape, townscape, walking};
use crate::cli::launch::ViewArgs;
use crate::globe::background::{BackgroundQuery, Same, Waker};
use crate::globe::display::{Display, Quality, Sun};
use crate::globe::overlay_data::{Drape, Townscape};
use crate::globe::prepared_world::{PreparedWorld, Stage, StreamedWorld};
use crate::globe::render::{Readiness, RenderFrame};
use crate::globe::streaming::Counts;
use crate::globe::{Clock, GpuBudget, ViewState, Viewport};

const MONTHS_A_SECOND: f32 = 0.8;
/// While the seasons play, clouds blow this many times faster than the wind.
const TIME_LAPSE: f64 = 60.0;
/// From higher, no water is seen to move.
const LIVE_WATER_ALTITUDE_M: f64 = 5000.0;
/// From here the whole planet just fits the picture.
const OVERVIEW_RADII: f64 = 2.3;

/// Towns come into a view that is narrower than the first, and leave one that is wider than the second.
const NEAR_TOWNS_VIEW_M: [f64; 2] = [40_000.0, 50_000.0];
/// New buildings rise out of the ground in this time.
const RISING_S: f64 = 0.7;

/// The part of the window that the globe has. Points are egui's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Screen {
    /// The top left and bottom right of what the panels leave free.
    pub min: DVec2,
    pub max: DVec2,
    pub pixels_per_point: f64,
    /// Whether a panel or a floating window is under the pointer or is being dragged.
    pub ui_has_pointer: bool,
    pub ui_has_keys: bool,
}

impl Screen {
    pub fn of_size(width: u32, height: u32) -> Self {
        Self {
            min: DVec2::ZERO,
            max: DVec2::new(width.into(), height.into()),
            pixels_per_point: 1.0,
            ui_has_pointer: false,
            ui_has_keys: false,
        }
    }

    pub fn contains(&self, point: DVec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }
}

/// What the pointer does while a tool has hold of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ToolDrag {
    Over(LatLon),
    Released,
}

pub(crate) struct Globe {
    pub display: Display,
    pub camera: Camera,
    pub generator: Generator,
    pub screen: Screen,
    /// The place of a click that was not a drag, until someone takes it.
    pub click: Option<LatLon>,
    /// Whether a drag on the ground goes to the tool in hand, and not to the camera.
    pub tool_takes_drags: bool,
    /// What those drags have done, until someone takes it.
    pub drags: Vec<ToolDrag>,
    pub labels: Labels,
    /// The user's changes to the gazetteer, as far as they are shown.
    pub amendments: Arc<Amendments>,
    /// A picture over the ground, and its opacity.
    pub tracing: Option<(Same<Tracing>, f32)>,
    pub listings: Listings,
    /// The CPU time that names took of the last frame.
    pub naming_time: std::time::Duration,
    pub(super) drape: BackgroundQuery<drape::DrapeRequest, Drape>,
    pub(super) townscape: BackgroundQuery<townscape::TownscapeRequest, Townscape>,
    /// The townscape that is on screen, and how far its new buildings have risen.
    town_rise: (Option<Same<Townscape>>, f32),
    pub pace: Pace,
    pub clock: Clock,
    /// For background work to call when it has something to show.
    pub waker: Waker,
    pub budget: GpuBudget,
    /// How much of the view the renderer has its shaders for.
    pub readiness: Readiness,
    /// Asks for the graphics device to be dropped, and another opened.
    pub wants_new_device: bool,
    pub(super) controls: Controls,
    pub(super) shown: Option<StreamedWorld>,
    pub(super) screenshot: Option<Sender<Result<RgbImage>>>,
    pointer: DVec2,
    is_tool_down: bool,
    /// What the last frame showed, to tell motion from rest.
    last_view: Option<(DVec3, f64, f64, Display)>,
    /// Waits for the world that is being made.
    pending_view: Option<View>,
    pending_hour: Option<f64>,
}

impl Globe {
    pub fn new(budget: GpuBudget, waker: Waker) -> Self {
        let radius_m = Recipe::default().radius_km * 1000.0;
        let altitude_m = OVERVIEW_RADII * radius_m;
        let view =
            CameraView { at: LatLon::default(), altitude_m, pitch_deg: 0.0, heading_deg: 0.0 };
        Self {
            display: Display::default(),
            camera: Camera::new(view, radius_m),
            generator: Generator::new(waker.clone()),
            screen: Screen::of_size(1280, 720),
            click: None,
            tool_takes_drags: false,
            drags: Vec::new(),
            labels: Labels::new(waker.clone()),
            amendments: Arc::default(),
            tracing: None,
            listings: Listings::default(),
            naming_time: Default::default(),
            drape: BackgroundQuery::default(),
            townscape: BackgroundQuery::default(),
            town_rise: (None, 1.0),
            pace: Pace::new(budget.quality),
            clock: Clock::default(),
            last_view: None,
            pointer: DVec2::ZERO,
            is_tool_down: false,
            waker,
            budget,
            readiness: Readiness::All,
            wants_new_device: false,
            controls: Controls::default(),
            shown: None,
            screenshot: None,
            pending_view: None,
            pending_hour: None,
        }
    }

    /// The world on screen; none until the first is made.
    pub fn world(&self) -> Option<&Arc<WorldState>> {
        self.shown.as_ref().map(|shown| &shown.world)
    }

    /// That world's, a moment after it is finished.
    pub fn gazetteer(&self) -> Option<&Gazetteer> {
        self.listings.whole().map(|listing| &listing.gazetteer)
    }

    /// Whether any names or lines are still being made.
    pub fn is_naming(&self) -> bool {
        self.listings.is_busy()
            || self.labels.is_busy()
            || self.drape.is_busy()
            || self.townscape.is_busy()
    }

    pub fn awaits_town_plans(&self) -> bool {
        self.townscape.awaits_plans()
    }

    /// Those near the place in view.
    pub fn town_plans(&self) -> &[Arc<TownPlan>] {
        self.townscape.answer().map_or(&[], |towns| &towns.plans)
    }

    /// With towns, if they are near enough to be seen.
    fn shown_display(&self) -> Display {
        let view_m = self.camera.metres_per_point() * self.camera.pose().size.max_element();
        let most_m = NEAR_TOWNS_VIEW_M[usize::from(self.townscape.answer.is_some())];
        let is_near =
            self.display.near_towns && self.display.layer == Layer::Relief && view_m < most_m;
        Display { towns: self.display.towns || is_near, ..self.display }
    }

    /// Moves the camera, which on foot keeps out of walls and trunks. Returns whether there is more to come.
    fn move_camera(&mut self, elapsed_s: f64, is_stepping: bool) -> bool {
        let surface = surface(&self.shown, &self.display);
        let Some((shown, feet_m)) = self
            .shown
            .as_ref()
            .zip(self.camera.feet_m())
            .filter(|_| self.display.exaggeration == 1.0)
        else {
            return self.camera.advance(elapsed_s, &surface);
        };
        let plans = || {
            self.townscape.answer().into_iter().flat_map(|towns| &towns.plans).map(|plan| &**plan)
        };
        let trunks = shown.scenery.trunks.lock().map(|trunks| trunks.clone()).unwrap_or_default();
        let is_among_trunks = feet_m < surface(self.camera.target()) + 1.0 && is_stepping;
        let trunks = if is_among_trunks { &trunks[..] } else { &[] };
        self.camera.step_to(walking::pushed_clear(
            plans(),
            trunks,
            self.camera.target(),
            feet_m,
            shown.world.grid.radius_m(),
        ));
        self.camera
            .advance(elapsed_s, &|place| walking::floor_m(plans(), place, surface(place), feet_m))
    }

    /// What makes that world's tiles.
    pub fn maker(&self) -> Option<&Arc<TileMaker>> {
        self.shown.as_ref().map(|shown| &shown.maker)
    }

    /// Whether the world on screen is only a coarse stand-in for the first.
    pub fn is_preview(&self) -> bool {
        self.shown.as_ref().is_some_and(|shown| shown.stage == Stage::Preview)
    }

    pub fn quality(&self) -> Quality {
        self.display.quality.unwrap_or(self.pace.quality)
    }

    pub fn counts(&self) -> Counts {
        self.shown.as_ref().map(|shown| shown.streamer.counts()).unwrap_or_default()
    }

    pub fn view(&self) -> View {
        let CameraView { at, altitude_m, pitch_deg, heading_deg } = self.camera.view();
        updated!(View {
            at: Some(at),
            altitude_km: Some(altitude_m / 1000.0),
            pitch: pitch_deg,
            heading: heading_deg,
            layer: self.display.layer,
            month: (!self.display.annual).then(|| self.display.nearest_month() as u8 + 1),
            clouds: Some(self.display.clouds.into()),
            is_free: self.camera.is_free(),
            ..View::default()
        })
    }

    /// While a world is being made, this waits for that world.
    pub fn set_view(&mut self, view: View) {
        self.pending_view = Some(view);
        if self.generator.progress().is_none() {
            self.apply_pending_view();
        }
    }

    fn apply_pending_view(&mut self) {
        let (Some(world), Some(view)) = (self.world().cloned(), self.pending_view) else { return };
        self.pending_view = None;
        let overview_m = OVERVIEW_RADII * world.grid.radius_m();
        self.camera.set_free(view.is_free);
        self.camera.move_to(CameraView {
            at: view.at.unwrap_or_else(|| crate::globe::prepared_world::best_side(&world)),
            altitude_m: view.altitude_km.map_or(overview_m, |km| km * 1000.0),
            pitch_deg: view.pitch,
            heading_deg: view.heading,
        });
        let display = &mut self.display;
        display.layer = view.layer;
        display.annual = view.month.is_none();
        display.month = view.month.map_or(display.month, |month| f32::from(month - 1));
        display.clouds = view.clouds.map_or(display.clouds, |clouds| clouds as f32);
        if let Some(hour) = self.pending_hour.take() {
            self.set_local_hour(hour);
        }
    }

    /// Sets the sun by the solar time at the place in view, once any view that waits is in place.
    pub fn set_local_hour(&mut self, hour: f64) {
        let Some(world) = self.world().filter(|_| self.pending_view.is_none()) else {
            self.pending_hour = Some(hour);
            return;
        };
        let hour = crate::globe::sun::hour_at_meridian(hour, self.camera.view().at, world.recipe());
        self.display.sun = Sun::TimeOfDay;
        self.display.hour = hour;
    }

    /// Shows what the command line asked for, over the view that a save holds.
    pub(super) fn follow_flags(&mut self, flags: &ViewArgs, saved: View) {
        self.display = flags.looks.over(self.display);
        self.set_view(flags.over(saved));
        if let Some(hour) = flags.looks.hour {
            self.set_local_hour(hour);
        }
    }

    pub fn view_state(&self) -> ViewState {
        let Screen { min, max, pixels_per_point, .. } = self.screen;
        let [corner, far_corner] = [min, max].map(|point| (point * pixels_per_point).round());
        let size = (far_corner - corner).max(DVec2::ONE).as_uvec2();
        ViewState {
            pose: self.camera.pose(),
            display: self.shown_display(),
            quality: self.quality(),
            render_scale: self.pace.scale(),
            viewport: Viewport { corner: corner.as_uvec2(), size },
            target: self.camera.target(),
            altitude_m: self.camera.view().altitude_m,
            eye_height_m: self.camera.altitude_m(),
            metres_per_point: self.camera.metres_per_point(),
            clock: self.clock,
            // Clouds would hide what is being painted.
            hides_clouds: self.tool_takes_drags,
            has_tracing: self.tracing.as_ref().is_some_and(|(_, opacity)| *opacity > 0.0),
            drape: self.drape.answer.clone(),
            townscape: self.townscape.answer.clone(),
            town_rise: self.town_rise.1,
            stamps: self.labels.stamps.clone(),
        }
    }

    /// None until there is a world.
    pub(super) fn take_frame(&mut self) -> Option<RenderFrame> {
        let view = self.view_state();
        Some(RenderFrame::take(self.shown.as_mut()?, &view))
    }

    /// The place under a point of the window.
    pub fn place_under(&self, point: DVec2) -> Option<LatLon> {
        self.shown.as_ref().filter(|_| self.screen.contains(point))?;
        let surface = surface(&self.shown, &self.display);
        self.camera.pose().pick(point - self.screen.min, &surface).map(LatLon::of)
    }

    pub fn ground_metres_per_point(&self) -> Option<f64> {
        self.camera.pose().ground_metres_per_point(&surface(&self.shown, &self.display))
    }

    /// Where a place on the surface is in the window, which may be outside [`Screen`]; none if it
    /// is behind the eye or past the horizon.
    pub fn project(&self, place: LatLon) -> Option<DVec2> {
        let pose = self.camera.pose();
        let direction = place.direction();
        let position = direction * (pose.radius_m + surface(&self.shown, &self.display)(direction));
        Some(pose.project_if_seen(position)? + self.screen.min)
    }

    /// The globe's next frame, without the panels. Wait for it on another thread.
    pub fn screenshot(&mut self) -> Receiver<Result<RgbImage>> {
        let (sender, receiver) = bounded(1);
        self.screenshot = Some(sender);
        self.waker.wake();
        receiver
    }

    /// Points are the window's.
    pub(super) fn handle(&mut self, input: PointerInput, now_s: f64) {
        let input = match input {
            PointerInput::Moved(point) => {
                self.pointer = point;
                self.follow_tool();
                PointerInput::Moved(point - self.screen.min)
            }
            other => other,
        };
        let surface = surface(&self.shown, &self.display);
        self.click = self.controls.handle(input, now_s, &mut self.camera, &surface).or(self.click);
    }

    /// Returns whether the tool takes this press. Off the planet it is the camera's.
    pub(super) fn press_tool(&mut self) -> bool {
        self.is_tool_down = self.tool_takes_drags && self.place_under(self.pointer).is_some();
        self.follow_tool();
        self.is_tool_down
    }

    pub(super) fn release_tool(&mut self) {
        self.drags.extend(std::mem::take(&mut self.is_tool_down).then_some(ToolDrag::Released));
    }

    fn follow_tool(&mut self) {
        if self.is_tool_down {
            self.drags.extend(self.place_under(self.pointer).map(ToolDrag::Over));
        }
    }

    pub(super) fn show(&mut self, planet: PreparedWorld) {
        let radius_m = planet.world.grid.radius_m();
        if radius_m != self.camera.pose().radius_m {
            self.camera.set_radius(radius_m);
        }
        self.shown = Some(planet.into_shown(self.shown.take(), self.budget, self.waker.clone()));
        self.apply_pending_view();
    }

    /// For a renderer that has lost all its tiles.
    pub(super) fn stream_afresh(&mut self) {
        if let Some(StreamedWorld { world, stage, .. }) = self.shown.take() {
            self.show(PreparedWorld::new(world, stage));
        }
    }

    /// One frame's work. Returns whether another frame should follow at once.
    pub(super) fn advance(&mut self, elapsed_s: f64) -> bool {
        if let Some(planet) = self.generator.poll() {
            self.show(planet);
        }
        if self.display.playing {
            self.display.month = (self.display.month + MONTHS_A_SECOND * elapsed_s as f32) % 12.0;
        }
        self.camera.set_size(self.screen.max - self.screen.min);
        let mut moving = self.controls.advance(elapsed_s, &mut self.camera);
        moving |= self.move_camera(elapsed_s, moving);
        self.controls.keep_hold(&mut self.camera);

        let is_alive = self.keep_pace(elapsed_s);
        let pose = self.camera.pose();
        let quality = self.quality();
        let pixels_per_point = self.screen.pixels_per_point * self.pace.scale();
        let reach = quality.reach(pose.focal_length() * pixels_per_point);
        if let Some(StreamedWorld { streamer, .. }) = &mut self.shown {
            let viewpoint =
                pose.viewpoint(reach, self.display.exaggeration.into(), quality.is_rich());
            streamer.update(&viewpoint, elapsed_s as f32);
            moving |= streamer.is_changing();
        }
        // Tiles that just came may have raised the ground.
        moving |= self.move_camera(0.0, false);
        // The camera may have moved the ground under a tool that is held still.
        if moving {
            self.follow_tool();
        }
        let clock = cpu_time::ThreadTime::now();
        moving |= self.name_places(moving, elapsed_s);
        self.naming_time = clock.elapsed();
        moving || is_alive
    }

    /// Returns whether the picture will change even if nothing else does.
    fn keep_pace(&mut self, elapsed_s: f64) -> bool {
        // Not the pose: ground that loads moves that, and must not blur a view at rest.
        let CameraView { at, pitch_deg, heading_deg, .. } = self.camera.view();
        let place = at.direction() * self.camera.metres_per_point();
        let view = (place, pitch_deg, heading_deg, self.display);
        let has_moved = self.last_view.replace(view).is_some_and(|last| last != view);
        let is_live = self.display.live_water && self.camera.altitude_m() < LIVE_WATER_ALTITUDE_M;
        if (has_moved || is_live) && elapsed_s.is_finite() {
            self.let_time_pass(elapsed_s, self.display.playing);
        }
        let chooses_quality = self.display.quality.is_none();
        let is_blurred = self.pace.advance(has_moved || is_live, elapsed_s, chooses_quality);
        is_blurred || is_live || self.display.playing
    }

    pub(super) fn let_time_pass(&mut self, elapsed_s: f64, moves_clouds: bool) {
        self.clock.water_s += elapsed_s;
        let Some(world) = self.world().filter(|_| moves_clouds) else { return };
        let place = self.camera.target();
        let wind = world.climate.wind_m_s(place, self.display.nearest_month()).as_dvec2();
        let (east, north) = LatLon::of(place).east_north();
        self.clock.wind_m += (east * wind.x + north * wind.y) * TIME_LAPSE * elapsed_s;
    }

    /// Returns whether any name is fading.
    fn name_places(&mut self, is_moving: bool, elapsed_s: f64) -> bool {
        let Some(StreamedWorld { world, stage, .. }) = &self.shown else { return false };
        let display = &self.shown_display();
        let waker = &self.waker;
        let surface = surface(&self.shown, display);
        let pose = self.camera.pose();
        let lens =
            Lens::new(pose, self.screen.pixels_per_point, self.camera.target(), &surface, world);
        let close_arc = 1.2 * pose.size.length() * self.camera.metres_per_point() / pose.radius_m;
        self.listings.follow(world, *stage == Stage::Finished, &self.amendments, display, waker);
        self.listings.follow_view(
            (lens.cap().0, lens.cap().1.min(close_arc)),
            world.recipe.radius_km,
            display,
            waker,
        );
        self.drape.follow(
            &self.camera,
            self.listings.whole(),
            self.tracing.clone().filter(|(_, opacity)| *opacity > 0.0),
            display,
            waker,
        );
        self.townscape.follow(&self.camera, self.listings.whole(), display, waker);
        let (known, rise) = &mut self.town_rise;
        let towns = self.townscape.answer.clone().map(Same);
        if towns != *known
            && towns.iter().flat_map(|towns| &towns.0.solids).any(|solid| solid.is_new > 0.0)
        {
            *rise = 0.0;
        }
        *known = towns;
        *rise = (*rise + (elapsed_s / RISING_S) as f32).min(1.0);
        (*rise < 1.0) | self.labels.lay_out(&lens, &self.listings, display, is_moving, elapsed_s)
    }
}

fn surface<'a>(
    shown: &'a Option<StreamedWorld>,
    display: &Display,
) -> impl Fn(DVec3) -> f64 + use<'a> {
    let exaggeration = f64::from(display.exaggeration);
    move |direction| shown.as_ref().map_or(0.0, |s| s.streamer.surface_m(direction) * exaggeration)
}
