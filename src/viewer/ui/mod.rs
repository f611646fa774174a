//! The panels. PLACEHOLDER

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use glam::DVec2;

use super::window::GlobeState;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, panels);
}

fn panels(mut contexts: EguiContexts, mut globe: ResMut<GlobeState>) -> Result {
    let context = contexts.ctx_mut()?;
    let free = context.viewport_rect();
    globe.screen.min = DVec2::new(free.min.x.into(), free.min.y.into());
    globe.screen.max = DVec2::new(free.max.x.into(), free.max.y.into());
    globe.screen.pixels_per_point = context.pixels_per_point().into();
    Ok(())
}
