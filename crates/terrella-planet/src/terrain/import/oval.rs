//! The projections of whole-world maps, in a box that runs from -1 to 1 each way, with y pointing north.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, PI};

use glam::{DMat2, DVec2, DVec3};

use crate::sphere::Projection;
use crate::{HeightmapProjection, LatLon};

/// Half the width and height of Winkel's tripel, on a sphere of radius 1.
const WINKEL_REACH: DVec2 = DVec2::new(1.0 + FRAC_PI_2, FRAC_PI_2);
const NEWTON_STEPS: usize = 12;

impl HeightmapProjection {
    /// `None` for Winkel's, in which Terrella draws no maps.
    fn drawn(self) -> Option<Projection> {
        match self {
            Self::Auto | Self::Equirectangular => Some(Projection::Equirectangular),
            Self::Robinson => Some(Projection::Robinson),
            Self::Mollweide => Some(Projection::Mollweide),
            Self::Winkel => None,
        }
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Auto | Self::Equirectangular => "equirectangular",
            Self::Robinson => "Robinson",
            Self::Mollweide => "Mollweide",
            Self::Winkel => "Winkel tripel",
        }
    }

    /// Width over height.
    pub(super) fn aspect(self) -> f64 {
        let reach = self.drawn().map_or(WINKEL_REACH, Projection::reach);
        reach.x / reach.y
    }

    pub(super) fn forward(self, place: DVec3) -> DVec2 {
        match self.drawn() {
            Some(drawn) => drawn.forward(place).unwrap_or_default() / drawn.reach(),
            None => {
                let LatLon { lat, lon } = LatLon::of(place);
                winkel(DVec2::new(lon.to_radians(), lat.to_radians()))
            }
        }
    }

    /// Off the map, a place on its edge.
    pub(super) fn inverse(self, point: DVec2) -> DVec3 {
        if let Some(drawn) = self.drawn() {
            return drawn.inverse(point * drawn.reach()).0;
        }
        const NUDGE: f64 = 1e-6;
        let most = DVec2::new(PI, FRAC_PI_2);
        let mut radians = (point * most).clamp(-most, most);
        for _ in 0..NEWTON_STEPS {
            let at = winkel(radians);
            let [east, north] =
                DVec2::AXES.map(|axis| (winkel(radians + NUDGE * axis) - at) / NUDGE);
            radians += DMat2::from_cols(east, north).inverse() * (point - at);
            radians = radians.clamp(-most, most);
        }
        LatLon::new(radians.y.to_degrees(), radians.x.to_degrees()).direction()
    }

    /// The map's eastern edge, from the equator to the pole.
    pub(super) fn edge(self) -> impl Iterator<Item = DVec2> {
        (0..=180).map(move |half_degrees| {
            self.forward(
                LatLon::new((0.5 * f64::from(half_degrees)).min(89.999), 179.999).direction(),
            )
        })
    }
}

/// From longitude and latitude: the mean of Aitoff's projection and an equirectangular one.
fn winkel(radians: DVec2) -> DVec2 {
    let (sin_lat, cos_lat) = libm::sincos(radians.y);
    let (sin_half, cos_half) = libm::sincos(radians.x / 2.0);
    let arc = libm::acos(cos_lat * cos_half);
    let stretch = if arc > 1e-9 { arc / libm::sin(arc) } else { 1.0 };
    let aitoff = DVec2::new(2.0 * cos_lat * sin_half, sin_lat) * stretch;
    aitoff.midpoint(DVec2::new(FRAC_2_PI * radians.x, radians.y)) / WINKEL_REACH
}
