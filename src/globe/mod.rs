//! The globe: streaming a world's tiles for a view, and drawing them with wgpu. It knows neither
//! Bevy's entities nor the app's panels, and takes a plain [`ViewState`].

#![cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "a game uses only a part of it"))]

pub(crate) mod background;
mod budget;
pub(crate) mod display;
pub(crate) mod overlay_data;
mod pose;
pub(crate) mod prepared_world;
pub(crate) mod render;
pub(crate) mod streaming;
pub(crate) mod sun;
mod view_state;

pub(crate) use budget::GpuBudget;
pub(crate) use pose::Pose;
#[cfg(feature = "viewer")]
pub(crate) use pose::SurfaceHeight;
pub(crate) use view_state::{Clock, ViewState, Viewport};
