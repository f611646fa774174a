//! The camera orbits a target on the ground. Its bearing is a rotation, not a latitude and a
//! longitude, so a pole is a place like any other. A free camera stands over its target instead.

mod controls;
mod flight;
mod free;
mod lens;
#[cfg(test)]
mod tests;

use glam::{DMat3, DQuat, DVec2, DVec3};
use terrella_planet::LatLon;
use terrella_planet::base::math::smoothstep;

pub(crate) use crate::globe::{Pose, SurfaceHeight};
pub(crate) use controls::{Controls, DragButton, PointerInput, Steering};
use flight::Flight;
pub(crate) use lens::Lens;

/// Half the picture's height over the focal length: a field of view of 40°.
const HALF_HEIGHT_TANGENT: f64 = 0.364;

/// The least height of the eye above the ground.
const CLEARANCE_M: f64 = 20.0;
/// When the ground lifts the eye, the first of that lifts its aim too, so it can see the horizon.
const LEVEL_LIFT_M: f64 = 60.0;
const NEAREST_M: f64 = 30.0;
const FARTHEST_RADII: f64 = 12.0;
const STEEPEST_PITCH_DEG: f64 = 88.0;
/// How long the target takes to follow the ground, when that moves or loads.
const SETTLING_S: f64 = 0.25;

/// Where the camera looks from, in the user's terms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CameraView {
    /// The place at the centre of the picture, or under a free camera.
    pub at: LatLon,
    /// Of the eye, above the ground at that place.
    pub altitude_m: f64,
    /// 0 is straight down.
    pub pitch_deg: f64,
    /// 0 is north up.
    pub heading_deg: f64,
}

impl CameraView {
    fn bearing(&self) -> DQuat {
        let (east, north) = self.at.east_north();
        let north_up = DQuat::from_mat3(&DMat3::from_cols(east, north, self.at.direction()));
        north_up * DQuat::from_rotation_z(-self.heading_deg.to_radians())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Orbit {
    /// Turns x to the picture's right, y to the way ahead and z to the target's zenith.
    bearing: DQuat,
    distance_m: f64,
    pitch: f64,
}

impl Orbit {
    fn new(view: CameraView, radius_m: f64) -> Self {
        let pitch = view.pitch_deg.clamp(0.0, 90.0).to_radians();
        let altitude_m = view.altitude_m.max(NEAREST_M);
        let rise_m = radius_m * pitch.cos();
        Self {
            bearing: view.bearing(),
            distance_m: (rise_m.powi(2) + altitude_m * (2.0 * radius_m + altitude_m)).sqrt()
                - rise_m,
            pitch,
        }
    }

    fn zenith(&self) -> DVec3 {
        self.bearing * DVec3::Z
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Camera {
    orbit: Orbit,
    radius_m: f64,
    /// The picture's width and height, in the units of screen points.
    size: DVec2,
    target_height_m: f64,
    /// The surface under the eye.
    floor_m: f64,
    flight: Option<Flight>,
    is_free: bool,
    /// Whether a free camera keeps its height above the sea, and not above the ground.
    is_gliding: bool,
}

impl Camera {
    pub fn new(view: CameraView, radius_m: f64) -> Self {
        Self {
            orbit: Orbit::new(view, radius_m),
            radius_m,
            size: DVec2::new(1280.0, 720.0),
            target_height_m: 0.0,
            floor_m: 0.0,
            flight: None,
            is_free: false,
            is_gliding: false,
        }
    }

    pub fn view(&self) -> CameraView {
        let Orbit { bearing, distance_m, pitch } = self.orbit;
        let at = LatLon::of(self.orbit.zenith());
        let (east, north) = at.east_north();
        let ahead = bearing * DVec3::Y;
        let eye_m = (self.radius_m + distance_m * pitch.cos()).hypot(distance_m * pitch.sin());
        CameraView {
            at,
            altitude_m: if self.is_free { distance_m } else { eye_m - self.radius_m },
            pitch_deg: pitch.to_degrees(),
            heading_deg: compass_deg(ahead.dot(east).atan2(ahead.dot(north)).to_degrees()),
        }
    }

    pub fn jump_to(&mut self, view: CameraView) {
        self.is_free = false;
        self.move_to(view);
    }

    /// Like [`Self::jump_to`], but a free camera stays free.
    pub fn move_to(&mut self, view: CameraView) {
        self.orbit = self.orbit_of(view);
        self.flight = None;
        self.is_gliding = false;
    }

    /// Flies there, climbing on the way if it is far.
    pub fn fly_to(&mut self, view: CameraView) {
        self.set_free(false);
        self.flight = Some(self.flight_to(view));
    }

    /// A flight, at even steps of time from its start to its end.
    pub fn route_to(&self, view: CameraView, steps: u32) -> Vec<CameraView> {
        let flight = self.flight_to(view);
        let orbit_at = |step: u32| flight.at(f64::from(step) / f64::from(steps - 1));
        (0..steps).map(|step| Self { orbit: orbit_at(step), ..self.clone() }.view()).collect()
    }

    fn flight_to(&self, view: CameraView) -> Flight {
        Flight::new(self.orbit, self.orbit_of(view), self.radius_m)
    }

    fn orbit_of(&self, view: CameraView) -> Orbit {
        if self.is_free { Orbit::standing(view) } else { Orbit::new(view, self.radius_m) }
    }

    /// The place at the centre of the picture, or under a free camera.
    pub fn target(&self) -> DVec3 {
        self.orbit.zenith()
    }

    pub fn is_flying(&self) -> bool {
        self.flight.is_some()
    }

    /// Turns until north is up; if it already is, also looks straight down.
    pub fn reset_north(&mut self) {
        let now = self.view();
        let turned = (now.heading_deg - 180.0).abs() < 179.5;
        let pitch_deg = if turned { now.pitch_deg } else { 0.0 };
        self.flight = Some(self.flight_to(CameraView { heading_deg: 0.0, pitch_deg, ..now }));
    }

    /// Of the eye, above the surface under it.
    pub fn altitude_m(&self) -> f64 {
        self.pose().eye.length() - self.radius_m - self.floor_m
    }

    /// Across the screen, at its centre. For a free camera it is only a guide to the detail needed.
    pub fn metres_per_point(&self) -> f64 {
        let distance_m = if self.is_free { self.sight_m() } else { self.orbit.distance_m };
        distance_m / self.pose().focal_length()
    }

    /// The same view of a planet of another size.
    pub fn set_radius(&mut self, radius_m: f64) {
        self.orbit.distance_m = (self.orbit.distance_m * radius_m / self.radius_m).max(NEAREST_M);
        self.radius_m = radius_m;
        self.flight = None;
    }

    pub fn set_size(&mut self, size: DVec2) {
        self.size = size.max(DVec2::ONE);
    }

    pub fn pose(&self) -> Pose {
        if self.is_free {
            return self.free_pose();
        }
        let zenith = self.orbit.zenith();
        let unlifted = self.unlifted_eye();
        let (up, radius_m) = unlifted.normalize_and_length();
        let eye = up * radius_m.max(self.radius_m + self.floor_m + CLEARANCE_M);
        let aim_m = self.target_height_m + eye.distance(unlifted).min(LEVEL_LIFT_M);
        let forward = (zenith * (self.radius_m + aim_m) - eye).normalize();
        let right = self.orbit.bearing * DVec3::X;
        let size = self.size;
        let radius_m = self.radius_m;
        Pose {
            eye,
            right,
            up: right.cross(forward),
            forward,
            size,
            radius_m,
            half_height_tangent: HALF_HEIGHT_TANGENT,
        }
    }

    fn unlifted_eye(&self) -> DVec3 {
        let Orbit { bearing, distance_m, pitch } = self.orbit;
        let back = DVec3::new(0.0, -pitch.sin(), pitch.cos());
        bearing * (DVec3::Z * (self.radius_m + self.target_height_m) + back * distance_m)
    }

    /// Moves along any flight and follows the ground. Returns whether there is more to come.
    pub fn advance(&mut self, elapsed_s: f64, surface: SurfaceHeight) -> bool {
        if let Some(flight) = &mut self.flight {
            self.orbit = flight.advance(elapsed_s);
            self.flight.take_if(|flight| flight.has_landed());
        }
        self.follow_ground(elapsed_s, surface) || self.flight.is_some()
    }

    /// Eases the target toward the surface as it is now, and keeps the eye above it. Returns
    /// whether the target has further to go.
    pub fn follow_ground(&mut self, elapsed_s: f64, surface: SurfaceHeight) -> bool {
        if self.is_free {
            self.stand_on(surface(self.orbit.zenith()));
            return false;
        }
        let gap_m = surface(self.orbit.zenith()) - self.target_height_m;
        let settled = gap_m.abs() < 2e-4 * self.orbit.distance_m;
        let share = if settled { 1.0 } else { 1.0 - (-elapsed_s / SETTLING_S).exp() };
        self.target_height_m += gap_m * share;
        self.floor_m = surface(self.unlifted_eye().normalize());
        !settled
    }

    /// Carries the camera around the planet's centre.
    fn revolve(&mut self, rotation: DQuat) {
        self.orbit.bearing = (rotation * self.orbit.bearing).normalize();
        self.flight = None;
    }

    /// The revolution that moves the ground by a step on the screen.
    fn slide(&self, step: DVec2) -> DQuat {
        let angles = step * self.metres_per_point() / self.radius_m;
        DQuat::from_scaled_axis(self.orbit.bearing * DVec3::new(-angles.y, -angles.x, 0.0))
    }

    /// The revolution that puts a position under a screen point. There is none in the sky, or so
    /// near the horizon that a twitch would throw the camera.
    fn holding(&self, position: DVec3, point: DVec2) -> Option<DQuat> {
        let pose = self.pose();
        let ray = pose.ray(point);
        let along_m = pose.entry_m(ray, position.length()).filter(|&m| m > 0.0)?;
        let from = (pose.eye + ray * along_m).normalize();
        let to = position.normalize();
        // `from_rotation_arc` takes arcs under a few hundred metres for none.
        let axis = from.cross(to);
        let arc = DQuat::from_xyzw(axis.x, axis.y, axis.z, 1.0 + from.dot(to)).normalize();
        (-ray.dot(from) > 0.06).then_some(arc)
    }

    /// Radians to the right, and up toward the horizon.
    fn turn(&mut self, angles: DVec2) {
        self.revolve(DQuat::from_axis_angle(self.orbit.zenith(), -angles.x));
        let steepest_deg = if self.is_free { 180.0 } else { STEEPEST_PITCH_DEG };
        let steepest = f64::to_radians(steepest_deg).max(self.orbit.pitch);
        self.orbit.pitch = (self.orbit.pitch + angles.y).clamp(0.0, steepest);
    }

    /// Scales the distance. Backing far away also levels the view, to centre the planet.
    fn zoom(&mut self, factor: f64) {
        if self.is_free {
            return self.climb(factor);
        }
        let before_m = self.orbit.distance_m;
        let farthest_m = (FARTHEST_RADII * self.radius_m).max(before_m);
        self.orbit.distance_m = (before_m * factor).clamp(NEAREST_M, farthest_m);
        let tilt = |m: f64| f64::from(smoothstep(1.0, -2.0, (m / self.radius_m).ln() as f32));
        if factor > 1.0 {
            self.orbit.pitch *= tilt(self.orbit.distance_m) / tilt(before_m).max(1e-9);
        }
        self.flight = None;
    }
}

/// From 0 up to 360, with a hair west of north still 0.
fn compass_deg(degrees: f64) -> f64 {
    if degrees < -1e-9 { degrees + 360.0 } else { degrees.max(0.0) }
}
