//! The camera as the projector that labels are laid out behind.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use terrella_maps::map::overlay::Projector;
use terrella_planet::Planet;

use super::{Pose, SurfaceHeight};

/// Names are not sought farther off than this many times the distance of the place in view.
const FARTHEST: f64 = 7.0;

pub(crate) struct Lens<'a> {
    pub pose: Pose,
    pub pixels_per_point: f64,
    surface: SurfaceHeight<'a>,
    world: &'a Planet,
    /// From the planet's centre to the ground that is looked at.
    ground_m: f64,
    cap: (DVec3, f64),
}

impl<'a> Lens<'a> {
    /// `target` is the place in the middle of the view.
    pub fn new(
        pose: Pose,
        pixels_per_point: f64,
        target: DVec3,
        surface: SurfaceHeight<'a>,
        world: &'a Planet,
    ) -> Self {
        let ground_m = (pose.radius_m + surface(target)).min(pose.eye.length() - 1.0);
        let mut lens =
            Self { pose, pixels_per_point, surface, world, ground_m, cap: (target, 0.0) };
        let horizon = (pose.radius_m / pose.eye.length()).min(1.0).acos()
            + 0.03
            + pose.eye.angle_between(target);
        let farthest = horizon.min(FARTHEST * pose.eye.distance(target * ground_m) / pose.radius_m);
        let corner = |index: u8| {
            0.5 * pose.size
                * pixels_per_point
                * (1.0 + DVec2::from_angle((f64::from(index) + 0.5) * TAU / 4.0).signum())
        };
        let reach = |index: u8| {
            lens.place_at(corner(index)).map_or(farthest, |at| 1.15 * at.distance(target))
        };
        lens.cap.1 = (0..4).map(reach).fold(0.0, f64::max).min(farthest);
        lens
    }

    /// Along the line of sight.
    pub fn depth_m(&self, at: DVec3) -> f64 {
        (self.on_ground(at) - self.pose.eye).dot(self.pose.forward)
    }

    fn on_ground(&self, at: DVec3) -> DVec3 {
        at * (self.pose.radius_m + (self.surface)(at))
    }
}

impl Projector for Lens<'_> {
    fn position(&self, at: DVec3) -> Option<DVec2> {
        let may_be_seen = !self.pose.is_past_horizon(at * self.pose.top_radius_m());
        Some(
            may_be_seen.then(|| self.pose.project_if_seen(self.on_ground(at)))??
                * self.pixels_per_point,
        )
    }

    fn place_at(&self, position: DVec2) -> Option<DVec3> {
        let ray = self.pose.ray(position / self.pixels_per_point);
        let along_m = self.pose.entry_m(ray, self.ground_m).filter(|&metres| metres > 0.0)?;
        Some((self.pose.eye + ray * along_m).normalize())
    }

    /// Ground that is seen aslant has less room.
    fn scale(&self, at: DVec3) -> f64 {
        let (to_eye, distance_m) = (self.pose.eye - at * self.ground_m).normalize_and_length();
        self.pose.focal_length() * self.pixels_per_point * self.pose.radius_m / distance_m
            * to_eye.dot(at).max(0.0).sqrt()
    }

    fn cap(&self) -> (DVec3, f64) {
        self.cap
    }

    fn world(&self) -> &Planet {
        self.world
    }
}
