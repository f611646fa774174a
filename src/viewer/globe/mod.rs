//! The window's state, free of the engine: the panels read and write it, and the renderer draws it.

mod advance;
mod pointer;
mod saved_view;

use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender, bounded};
use glam::{DVec2, DVec3};
use image::RgbImage;
use terrella_detail::TileMaker;
use terrella_places::gazetteer::Gazetteer;
use terrella_places::town::TownPlan;
use terrella_places::world_state::Amendments;
use terrella_places::{Layer, View, WorldState};
use terrella_planet::{LatLon, Recipe, Result};

use super::camera::{Camera, CameraView, Controls};
use super::generator::Generator;
use super::labels::Labels;
use super::listing::Listings;
use super::pace::Pace;
use super::tracing::Tracing;
use super::{drape, townscape};
use crate::globe::background::{BackgroundQuery, Same, Waker};
use crate::globe::display::{Display, Quality};
use crate::globe::overlay_data::{Drape, Townscape};
use crate::globe::prepared_world::{PreparedWorld, Stage, StreamedWorld};
use crate::globe::render::{Readiness, RenderFrame};
use crate::globe::streaming::Counts;
use crate::globe::{Clock, GpuBudget, ViewState, Viewport};

/// From here the whole planet just fits the picture.
const OVERVIEW_RADII: f64 = 2.3;

/// Towns come into a view that is narrower than the first, and leave one that is wider than the second.
const NEAR_TOWNS_VIEW_M: [f64; 2] = [40_000.0, 50_000.0];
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
    /// The altitude, pitch and heading that flags gave with the name of a place, until it is found.
    pending_framing: [Option<f64>; 3],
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
            pending_framing: [None; 3],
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

    /// The globe's next frame, without the panels. Wait for it on another thread.
    pub fn screenshot(&mut self) -> Receiver<Result<RgbImage>> {
        let (sender, receiver) = bounded(1);
        self.screenshot = Some(sender);
        self.waker.wake();
        receiver
    }

    pub(super) fn show(&mut self, planet: PreparedWorld) {
        let radius_m = planet.world.grid.radius_m();
        if radius_m != self.camera.pose().radius_m {
            self.camera.set_radius(radius_m);
        }
        self.shown = Some(planet.into_shown(self.shown.take(), self.budget, self.waker.clone()));
        self.apply_pending_view();
    }

    /// For a renderer that has lost all its tiles and towns.
    pub(super) fn stream_afresh(&mut self) {
        self.townscape = BackgroundQuery::default();
        if let Some(StreamedWorld { world, stage, .. }) = self.shown.take() {
            self.show(PreparedWorld::new(world, stage));
        }
    }
}

fn surface<'a>(
    shown: &'a Option<StreamedWorld>,
    display: &Display,
) -> impl Fn(DVec3) -> f64 + use<'a> {
    let exaggeration = f64::from(display.exaggeration);
    move |direction| shown.as_ref().map_or(0.0, |s| s.streamer.surface_m(direction) * exaggeration)
}
