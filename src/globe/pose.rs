//! Where the eye is and how it projects. Screen points are measured from the globe's top left.

use glam::{DVec2, DVec3};

use crate::globe::streaming::Viewpoint;

/// The height in metres of the surface as drawn, at a place.
pub(crate) type SurfaceHeight<'a> = &'a dyn Fn(DVec3) -> f64;

/// No exaggerated summit is higher, as far as picking is concerned.
const HIGHEST_SURFACE_M: f64 = 120_000.0;

/// In metres from the planet's centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub eye: DVec3,
    pub right: DVec3,
    pub up: DVec3,
    pub forward: DVec3,
    /// The picture's width and height, in the units of screen points.
    pub size: DVec2,
    pub radius_m: f64,
    /// Half the picture's height over the focal length.
    pub half_height_tangent: f64,
}

impl Pose {
    /// Half the picture's width and height over the focal length.
    pub fn half_tangents(&self) -> DVec2 {
        self.size / self.size.y * self.half_height_tangent
    }

    /// From the planet's centre to above every summit.
    pub fn top_radius_m(&self) -> f64 {
        self.radius_m + HIGHEST_SURFACE_M
    }

    pub fn focal_length(&self) -> f64 {
        0.5 * self.size.y / self.half_height_tangent
    }

    pub fn ray(&self, point: DVec2) -> DVec3 {
        let offset = (point - 0.5 * self.size) / self.focal_length();
        (self.forward + self.right * offset.x - self.up * offset.y).normalize()
    }

    /// The screen point of a position in front of the eye, whether or not anything hides it.
    pub fn project(&self, position: DVec3) -> Option<DVec2> {
        let from_eye = position - self.eye;
        let depth = from_eye.dot(self.forward);
        let offset = DVec2::new(from_eye.dot(self.right), -from_eye.dot(self.up));
        (depth > 0.0).then(|| 0.5 * self.size + offset / depth * self.focal_length())
    }

    /// Like [`Self::project`], for a position that the planet does not hide.
    pub fn project_if_seen(&self, position: DVec3) -> Option<DVec2> {
        self.project(position).filter(|_| !self.is_past_horizon(position))
    }

    /// Whether the planet's bulge is between the eye and a position.
    pub fn is_past_horizon(&self, position: DVec3) -> bool {
        let (ray, distance_m) = (position - self.eye).normalize_and_length();
        let nearest_m = -self.eye.dot(ray);
        nearest_m > 0.0
            && nearest_m < distance_m
            && (self.eye + ray * nearest_m).length() < self.radius_m.min(position.length())
    }

    /// How far along a ray it enters a sphere about the centre; negative from inside.
    pub fn entry_m(&self, ray: DVec3, radius_m: f64) -> Option<f64> {
        let nearest_m = -self.eye.dot(ray);
        let half_chord2 = nearest_m * nearest_m - (self.eye.length_squared() - radius_m * radius_m);
        (half_chord2 >= 0.0).then(|| nearest_m - half_chord2.sqrt())
    }

    /// The first position on the surface under a screen point.
    pub fn pick(&self, point: DVec2, surface: SurfaceHeight) -> Option<DVec3> {
        let ray = self.ray(point);
        let top_m = self.top_radius_m();
        let clearance_m = |along_m: f64| {
            let (direction, radius_m) = (self.eye + ray * along_m).normalize_and_length();
            radius_m - self.radius_m - surface(direction)
        };
        let entry_m = self.entry_m(ray, top_m)?;
        let exit_m = -2.0 * self.eye.dot(ray) - entry_m;
        let mut above_m = entry_m.max(0.0);
        let mut below_m = entry_m.max(0.0);
        loop {
            let clear_m = clearance_m(below_m);
            if clear_m <= 0.0 {
                break;
            } else if below_m > exit_m {
                return None;
            }
            above_m = below_m;
            below_m += (0.7 * clear_m).max(0.004 * below_m).max(1.0);
        }
        for _ in 0..24 {
            let middle_m = 0.5 * (above_m + below_m);
            *if clearance_m(middle_m) > 0.0 { &mut above_m } else { &mut below_m } = middle_m;
        }
        Some(self.eye + ray * below_m)
    }

    /// Across the ground that is at the centre of the picture; none if that is sky.
    pub fn ground_metres_per_point(&self, surface: SurfaceHeight) -> Option<f64> {
        Some(self.pick(self.size / 2.0, surface)?.distance(self.eye) / self.focal_length())
    }

    pub fn viewpoint(&self, reach: f64, exaggeration: f64, has_shadows: bool) -> Viewpoint {
        let half = self.half_tangents();
        let sides = [(self.right, half.x), (self.up, half.y)]
            .map(|(axis, half)| [axis, -axis].map(|a| (self.forward * half + a).normalize()));
        let [[left, right], [bottom, top]] = sides;
        let sides = [left, right, bottom, top];
        Viewpoint { eye: self.eye, forward: self.forward, sides, reach, exaggeration, has_shadows }
    }
}
