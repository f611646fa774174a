//! The planet in a Bevy game.
//!
//! Add [`PlanetPlugin`], insert a [`StreamedPlanet`], and mark a `Camera3d` with [`PlanetCamera`]. The
//! ground, sea, sky and trees are drawn before the game's own meshes and share their depth buffer.
//! `examples/game.rs` is a whole game.
//!
//! A unit is a metre. At the origin +Y is up, +X is east and −Z is north. The camera needs a
//! perspective projection, and no `Hdr`, since the planet's picture is already tone mapped.

mod draw;
mod origin;
mod planet;

use bevy::prelude::*;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::transform::TransformSystems;

use crate::globe::GpuBudget;
use crate::globe::background::Waker;
pub use crate::quality::Quality;
#[cfg(feature = "viewer")]
pub(crate) use draw::FrameReadiness;
pub(crate) use draw::NextFrame;
pub use origin::{NotOnPlanet, OriginShifted};
pub use planet::StreamedPlanet;

/// Streams and draws the [`StreamedPlanet`]. Add it after Bevy's `DefaultPlugins`.
#[derive(Default)]
pub struct PlanetPlugin {
    /// For a window that sleeps between frames.
    pub(crate) waker: Waker,
    /// Where compiled pipelines are kept between runs.
    pub(crate) cache_folder: Option<std::path::PathBuf>,
}

/// The camera that the planet is streamed for and drawn under. There is one at a time.
#[derive(
    Component, Clone, Copy, Debug, Default, bevy::render::extract_component::ExtractComponent,
)]
pub struct PlanetCamera;

/// Turns its entity, such as a `DirectionalLight`, to face along the sunlight.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct PlanetSun;

impl Plugin for PlanetPlugin {
    fn build(&self, app: &mut App) {
        let before_drawing = (origin::follow_camera, turn_suns).chain();
        let systems = (
            before_drawing.before(TransformSystems::Propagate),
            stream.after(TransformSystems::Propagate).after(bevy::camera::CameraUpdateSystems),
        );
        app.add_message::<OriginShifted>()
            .add_plugins(
                bevy::render::extract_component::ExtractComponentPlugin::<PlanetCamera>::default(),
            )
            .add_systems(PostUpdate, systems.run_if(resource_exists::<StreamedPlanet>));
        draw::add_to(app, self.waker.clone(), self.cache_folder.clone());
    }
}

fn turn_suns(planet: Res<StreamedPlanet>, mut suns: Query<&mut Transform, With<PlanetSun>>) {
    for mut sun in &mut suns {
        sun.look_to(-planet.sun_direction(), Vec3::Y);
    }
}

fn stream(
    mut planet: ResMut<StreamedPlanet>,
    camera: Single<(&Camera, &GlobalTransform, &Projection), With<PlanetCamera>>,
    (adapter, device): (Res<RenderAdapterInfo>, Res<RenderDevice>),
    time: Res<Time>,
    mut next: ResMut<NextFrame>,
) -> Result {
    let (camera, transform, projection) = *camera;
    let Projection::Perspective(lens) = projection else {
        return Err("a PlanetCamera needs a perspective projection".into());
    };
    let limits = device.limits();
    if limits.max_texture_array_layers < GpuBudget::LEAST_TEXTURE_LAYERS {
        return Err("the planet needs an adapter with 1,024 layers in a texture array".into());
    }
    let Some(viewport) = camera.physical_viewport_rect().filter(|rect| !rect.is_empty()) else {
        return Ok(());
    };
    let budget = GpuBudget::of(adapter.device_type, &limits);
    next.frame = planet.advance(transform, lens.fov, viewport, budget, time.delta_secs_f64());
    Ok(())
}
