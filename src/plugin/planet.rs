//! A world under a game's camera, and where things lie on it.

use std::sync::Arc;

use bevy::prelude::{Dir3, GlobalTransform, Resource, URect, Vec3};
use glam::{DMat3, DVec3};
use terrella_planet::{LatLon, Result};

use super::Quality;
use crate::World;
use crate::globe::background::Waker;
use crate::globe::display::{Display, Sun};
use crate::globe::prepared_world::{PreparedWorld, Stage, StreamedWorld};
use crate::globe::render::RenderFrame;
use crate::globe::{Clock, GpuBudget, Pose, ViewState, Viewport, sun};

/// The planet is drawn as if from at least this high, even for a camera in the ground.
const LEAST_EYE_HEIGHT_M: f64 = 0.1;

/// A world whose tiles are made on background threads around the [`PlanetCamera`](super::PlanetCamera).
#[derive(Resource)]
pub struct StreamedPlanet {
    /// Solar time in hours, at the place where the game started.
    pub hour: f32,
    /// From 0 (mid January) up to 12.
    pub month: f32,
    /// From 0 (none) to 1 (all that the month's rain brings).
    pub clouds: f32,
    /// `None` suits the graphics adapter.
    pub quality: Option<Quality>,
    /// How far the camera may go before the origin moves to it. Infinity keeps the origin in place.
    pub floating_origin_m: f32,
    world: World,
    start: LatLon,
    pub(super) frame: LocalFrame,
    /// Until the first frame.
    prepared: Option<PreparedWorld>,
    shown: Option<StreamedWorld>,
    clock: Clock,
}

/// Bevy's origin and axes, in metres from the planet's centre.
#[derive(Clone, Copy)]
pub(super) struct LocalFrame {
    pub origin_m: DVec3,
    pub axes: DMat3,
}

impl LocalFrame {
    pub fn at(origin_m: DVec3) -> Self {
        let up = origin_m.normalize_or(DVec3::X);
        let (east, north) = LatLon::of(up).east_north();
        Self { origin_m, axes: DMat3::from_cols(east, up, -north) }
    }

    pub fn on_planet(&self, position: Vec3) -> DVec3 {
        self.origin_m + self.axes * position.as_dvec3()
    }

    pub fn in_game(&self, position_m: DVec3) -> Vec3 {
        (self.axes.transpose() * (position_m - self.origin_m)).as_vec3()
    }

    fn direction_in_game(&self, direction: DVec3) -> Dir3 {
        Dir3::new((self.axes.transpose() * direction).as_vec3()).unwrap_or(Dir3::Y)
    }
}

impl StreamedPlanet {
    /// The origin starts at sea level at `start`. This takes a moment, to make the coarsest tiles.
    pub fn new(world: &World, start: LatLon) -> Result<Self> {
        let usual = Display::default();
        Ok(Self {
            hour: 10.0,
            month: usual.month,
            clouds: usual.clouds,
            quality: None,
            floating_origin_m: 2000.0,
            world: world.clone(),
            start,
            frame: LocalFrame::at(start.checked()?.direction() * world.0.grid.radius_m()),
            prepared: Some(PreparedWorld::new(Arc::new(world.0.clone()), Stage::Finished)),
            shown: None,
            clock: Clock::default(),
        })
    }

    /// The world that it shows.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Of a place, at a height above the sea.
    pub fn position_of(&self, place: LatLon, height_m: f64) -> Vec3 {
        self.frame.in_game(place.direction() * (self.radius_m() + height_m))
    }

    /// The place under a position, and the position's height above the sea.
    pub fn place_of(&self, position: Vec3) -> (LatLon, f64) {
        let (up, from_centre_m) = self.frame.on_planet(position).normalize_and_length();
        (LatLon::of(up), from_centre_m - self.radius_m())
    }

    /// The point of the ground, or of the water's surface, that is straight under or over a position.
    /// It is the surface as drawn, so it settles while finer tiles come.
    pub fn ground_under(&self, position: Vec3) -> Vec3 {
        let up = self.frame.on_planet(position).normalize();
        self.frame.in_game(up * (self.radius_m() + self.surface_m(up)))
    }

    /// Away from the planet's centre.
    pub fn up_at(&self, position: Vec3) -> Dir3 {
        self.frame.direction_in_game(self.frame.on_planet(position))
    }

    /// Toward the sun.
    pub fn sun_direction(&self) -> Dir3 {
        self.frame.direction_in_game(sun::true_direction(&self.display(), self.world.recipe()))
    }

    /// Whether any ground that the camera wants is still being made.
    pub fn is_loading(&self) -> bool {
        self.shown.as_ref().is_none_or(|of| !of.streamer.is_settled() || of.streamer.is_changing())
    }

    fn radius_m(&self) -> f64 {
        self.world.0.grid.radius_m()
    }

    fn surface_m(&self, up: DVec3) -> f64 {
        match &self.shown {
            Some(shown) => shown.streamer.surface_m(up),
            None => self.world.0.terrain.elevation_m.sample(up).max(0.0).into(),
        }
    }

    fn display(&self) -> Display {
        let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
        Display {
            sun: Sun::TimeOfDay,
            hour: sun::hour_at_meridian(finite(self.hour).into(), self.start, self.world.recipe()),
            month: finite(self.month).rem_euclid(12.0),
            clouds: finite(self.clouds).clamp(0.0, 1.0),
            ..Display::default()
        }
    }

    /// Streams for a camera whose vertical field of view is `fov` radians, and says what to draw.
    pub(super) fn advance(
        &mut self,
        camera: &GlobalTransform,
        fov: f32,
        viewport: URect,
        budget: GpuBudget,
        elapsed_s: f64,
    ) -> Option<RenderFrame> {
        if let Some(prepared) = self.prepared.take() {
            self.shown = Some(prepared.into_shown(None, budget, Waker::default()));
        }
        self.clock.water_s += elapsed_s;
        let axis = |axis: Dir3| self.frame.axes * axis.as_dvec3();
        let pose = Pose {
            eye: self.frame.on_planet(camera.translation()),
            right: axis(camera.right()),
            up: axis(camera.up()),
            forward: axis(camera.forward()),
            size: viewport.size().as_dvec2(),
            radius_m: self.radius_m(),
            half_height_tangent: (f64::from(fov) / 2.0).tan(),
        };
        let (up, from_centre_m) = pose.eye.normalize_and_length();
        let eye_height_m = from_centre_m - pose.radius_m - self.surface_m(up);
        let quality = self.quality.unwrap_or(budget.quality);
        let view = ViewState {
            viewport: Viewport { corner: viewport.min, size: viewport.size() },
            clock: self.clock,
            ..ViewState::bare(pose, self.display(), quality, eye_height_m.max(LEAST_EYE_HEIGHT_M))
        };
        let shown = self.shown.as_mut().filter(|_| up.is_finite())?;
        let viewpoint = pose.viewpoint(quality.reach(pose.focal_length()), 1.0, quality.is_rich());
        shown.streamer.update(&viewpoint, elapsed_s as f32);
        Some(RenderFrame::take(shown, &view))
    }
}
