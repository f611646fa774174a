//! A box with a roof, or a drum. `shaders/props/buildings.wgsl` builds the same quads, and adds eaves.

use glam::{DVec2, Vec2, Vec3};

use super::geometry::{heading, middle, nearest_side};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SolidShape {
    /// Anticlockwise. The ridge runs the way of the first side, and `hip` draws its ends in, from 0 for
    /// gables to 1 for a pyramid.
    Box { corners: [DVec2; 4], hip: f32 },
    /// With its radius at its foot and at its top. It has no roof.
    Drum { centre: DVec2, radii_m: [f32; 2] },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WallFinish {
    Plain,
    Windows,
    HalfTimbered,
    Masonry,
    Battlements,
}

/// Heights are above the sea.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    pub shape: SolidShape,
    pub foot_m: f32,
    pub floor_m: f32,
    pub eaves_m: f32,
    /// Under the eaves, it is that of a flat roof behind a parapet.
    pub ridge_m: f32,
    pub finish: WallFinish,
    pub wall: Vec3,
    pub roof: Vec3,
}

impl Solid {
    pub fn centre(&self) -> DVec2 {
        match self.shape {
            SolidShape::Box { corners, .. } => middle(&corners),
            SolidShape::Drum { centre, .. } => centre,
        }
    }

    /// Where a walker of some girth is pushed to, if they stand in it.
    pub fn pushes(&self, at: DVec2, girth_m: f64) -> Option<DVec2> {
        let (outside_m, outward) = match self.shape {
            SolidShape::Box { corners, .. } => nearest_side(&corners, at),
            SolidShape::Drum { centre, radii_m } => {
                (at.distance(centre) - f64::from(radii_m[0]), (at - centre).normalize_or(DVec2::X))
            }
        };
        (outside_m < girth_m).then(|| at + outward * (girth_m - outside_m))
    }

    /// Each is anticlockwise from outside, in metres east, north and up, and has its colour.
    pub fn quads(&self) -> [([Vec3; 4], Vec3); 8] {
        let side = |low: [Vec2; 2], high: [Vec2; 2]| {
            [
                low[0].extend(self.foot_m),
                low[1].extend(self.foot_m),
                high[1].extend(self.eaves_m),
                high[0].extend(self.eaves_m),
            ]
        };
        std::array::from_fn(|quad| match self.shape {
            SolidShape::Drum { centre, radii_m } => {
                let rim = |radius_m: f32| {
                    [quad, quad + 1].map(|corner| {
                        centre.as_vec2()
                            + heading(std::f64::consts::FRAC_PI_4 * corner as f64).as_vec2()
                                * radius_m
                    })
                };
                (side(rim(radii_m[0]), rim(radii_m[1])), self.wall)
            }
            SolidShape::Box { corners, hip } => {
                let corner = |step: usize| corners[(quad + step) % 4].as_vec2();
                if quad < 4 {
                    return (side([corner(0), corner(1)], [corner(0), corner(1)]), self.wall);
                }
                let ridge = |index: usize| {
                    corners[index % 4]
                        .midpoint(corners[3 - index % 4])
                        .lerp(middle(&corners), hip.into())
                        .as_vec2()
                        .extend(self.ridge_m)
                };
                let low_m = self.eaves_m.min(self.ridge_m);
                (
                    [
                        corner(0).extend(low_m),
                        corner(1).extend(low_m),
                        ridge(quad + 1),
                        ridge(quad),
                    ],
                    if quad % 2 == 1 && hip == 0.0 { self.wall } else { self.roof },
                )
            }
        })
    }
}
