//! The free camera. Its orbit's target is the ground under the eye, and its distance the eye's height.

use std::f64::consts::PI;

use glam::{DQuat, DVec2, DVec3};

use super::{Camera, CameraView, FARTHEST_RADII, NEAREST_M, Orbit, Pose};

const EYE_LEVEL_M: f64 = 2.0;
/// Higher than this, it meets no wall.
const LOW_FLIGHT_M: f64 = 40.0;
/// On the ground the camera walks, until it looks farther up than this.
const TAKE_OFF_PITCH_DEG: f64 = 105.0;
/// It flies so many of its heights a second, and never slower than a run.
const HEIGHTS_A_SECOND: f64 = 1.2;
const RUNNING_M_S: f64 = 9.0;
/// An orbit that takes over looks at least so far down, to have a target.
const ORBIT_PITCH_DEG: f64 = 80.0;
/// From the ground, what is looked at is taken to be about this far off.
const LEAST_SIGHT_M: f64 = 300.0;

impl Orbit {
    pub(super) fn standing(view: CameraView) -> Self {
        Self {
            bearing: view.bearing(),
            distance_m: view.altitude_m.max(EYE_LEVEL_M),
            pitch: view.pitch_deg.to_radians().clamp(0.0, PI),
        }
    }
}

impl Camera {
    pub fn is_free(&self) -> bool {
        self.is_free
    }

    /// The eye stays where it is, unless it is too low for an orbit.
    pub fn set_free(&mut self, is_free: bool) {
        if is_free == self.is_free {
            return;
        }
        let pose = self.pose();
        let height_m = self.altitude_m();
        let (pitch, distance_m, zenith) = if is_free {
            let zenith = pose.eye.normalize();
            self.target_height_m = self.floor_m;
            (pose.forward.angle_between(-zenith), height_m.max(EYE_LEVEL_M), zenith)
        } else {
            self.target_ahead(&pose)
        };
        let axes = glam::DMat3::from_cols(pose.right, zenith.cross(pose.right), zenith);
        self.orbit = Orbit { bearing: DQuat::from_mat3(&axes).normalize(), distance_m, pitch };
        (self.is_free, self.is_gliding, self.flight) = (is_free, is_free, None);
    }

    /// The pitch, the distance and the place of an orbit's target.
    fn target_ahead(&self, pose: &Pose) -> (f64, f64, DVec3) {
        let ground_m = self.radius_m + self.floor_m;
        let eye_m = pose.eye.length();
        let steepest = (ORBIT_PITCH_DEG.to_radians().sin() * ground_m / eye_m).asin();
        let ray = self.looking(self.orbit.pitch.min(steepest));
        let distance_m = pose.entry_m(ray, ground_m).unwrap_or(0.0);
        let zenith = (pose.eye + ray * distance_m).normalize();
        (ray.angle_between(-zenith), distance_m.max(NEAREST_M), zenith)
    }

    fn looking(&self, pitch: f64) -> DVec3 {
        self.orbit.bearing * DVec3::new(0.0, pitch.sin(), -pitch.cos())
    }

    pub(super) fn free_pose(&self) -> Pose {
        let eye = self.orbit.zenith() * (self.radius_m + self.floor_m + self.orbit.distance_m);
        let right = self.orbit.bearing * DVec3::X;
        let forward = self.looking(self.orbit.pitch);
        let size = self.size;
        let radius_m = self.radius_m;
        Pose {
            eye,
            right,
            up: right.cross(forward),
            forward,
            size,
            radius_m,
            half_height_tangent: super::HALF_HEIGHT_TANGENT,
        }
    }

    /// Roughly how far off the middle of the picture is.
    pub(super) fn sight_m(&self) -> f64 {
        let slant = self.orbit.pitch.min(ORBIT_PITCH_DEG.to_radians()).cos();
        (self.orbit.distance_m / slant).max(LEAST_SIGHT_M)
    }

    pub(super) fn stand_on(&mut self, floor_m: f64) {
        if self.is_gliding && self.orbit.distance_m > EYE_LEVEL_M {
            self.orbit.distance_m =
                (self.orbit.distance_m + self.floor_m - floor_m).max(EYE_LEVEL_M);
        }
        (self.floor_m, self.target_height_m) = (floor_m, floor_m);
    }

    /// `seconds` is how long it flies to the right, and the way that it looks.
    pub(super) fn glide(&mut self, seconds: DVec2) {
        let Orbit { bearing, distance_m, pitch } = self.orbit;
        let step_m = seconds * (HEIGHTS_A_SECOND * distance_m.min(self.radius_m)).max(RUNNING_M_S);
        let is_walking = distance_m <= EYE_LEVEL_M && pitch < TAKE_OFF_PITCH_DEG.to_radians();
        let (level, rise) = if is_walking { (1.0, 0.0) } else { (pitch.sin(), -pitch.cos()) };
        let angles = DVec3::new(-step_m.y * level, step_m.x, 0.0) / self.radius_m;
        self.revolve(DQuat::from_scaled_axis(bearing * angles));
        self.climb(1.0 + step_m.y * rise / distance_m);
    }

    /// Above the sea, if it is on the ground or just over it.
    pub fn feet_m(&self) -> Option<f64> {
        (self.is_free && self.orbit.distance_m < LOW_FLIGHT_M)
            .then_some(self.floor_m + self.orbit.distance_m - EYE_LEVEL_M)
    }

    /// To a place close by, facing the same way.
    pub fn step_to(&mut self, to: DVec3) {
        let from = self.orbit.zenith();
        self.orbit.bearing =
            (DQuat::from_scaled_axis(from.cross(to)) * self.orbit.bearing).normalize();
    }

    /// Scales the height.
    pub(super) fn climb(&mut self, factor: f64) {
        let highest_m = FARTHEST_RADII * self.radius_m;
        self.orbit.distance_m = (self.orbit.distance_m * factor).clamp(EYE_LEVEL_M, highest_m);
        self.is_gliding = true;
        self.flight = None;
    }
}
