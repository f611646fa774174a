//! All that the renderer is told of a view.

use std::sync::Arc;

use glam::{DVec3, UVec2};

use super::Pose;
use super::display::{Display, Quality};
use super::overlay_data::{Drape, SpriteInstance, Townscape};

#[derive(Clone)]
pub(crate) struct ViewState {
    pub pose: Pose,
    pub display: Display,
    pub quality: Quality,
    /// The share of its pixels each way that the picture has, while frames are slow.
    pub render_scale: f64,
    pub viewport: Viewport,
    /// The place that is looked at, or stood on.
    pub target: DVec3,
    /// Of the eye above that place.
    pub altitude_m: f64,
    /// Of the eye above the ground under it.
    pub eye_height_m: f64,
    pub metres_per_point: f64,
    pub clock: Clock,
    pub hides_clouds: bool,
    /// Whether a picture to trace is draped over the ground.
    pub has_tracing: bool,
    pub drape: Option<Arc<Drape>>,
    pub townscape: Option<Arc<Townscape>>,
    /// How far its new buildings have risen, from 0 to 1.
    pub town_rise: f32,
    pub stamps: Arc<Vec<SpriteInstance>>,
}

/// A rectangle of the window, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Viewport {
    pub corner: UVec2,
    pub size: UVec2,
}

/// How far water has run and clouds have blown. Both stand still while the window sleeps.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    pub water_s: f64,
    pub wind_m: DVec3,
}

impl ViewState {
    /// With nothing laid over the globe, for an eye that stands `eye_height_m` over the ground.
    pub fn bare(pose: Pose, display: Display, quality: Quality, eye_height_m: f64) -> Self {
        Self {
            pose,
            display,
            quality,
            render_scale: 1.0,
            viewport: Viewport { corner: UVec2::ZERO, size: pose.size.as_uvec2() },
            target: pose.eye.normalize(),
            altitude_m: eye_height_m,
            eye_height_m,
            metres_per_point: eye_height_m / pose.focal_length(),
            clock: Clock::default(),
            hides_clouds: false,
            has_tracing: false,
            drape: None,
            townscape: None,
            town_rise: 1.0,
            stamps: Arc::default(),
        }
    }
}
