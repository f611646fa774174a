//! How large the window opens, and how small it may get.

use bevy::prelude::*;
use bevy::window::{Monitor, PrimaryMonitor, WindowResizeConstraints};

use crate::cli::launch::ViewArgs;

/// In points.
const DEFAULT_SIZE: [u32; 2] = [1280, 720];
const LEAST_SIZE: [u32; 2] = [640, 360];
/// Leaves room for the title bar, and for a task bar or a dock.
const SHARE_OF_SCREEN: f32 = 0.86;

/// The window, and a plugin that shrinks it to fit the screen unless its size was asked for.
pub(super) fn window(flags: &ViewArgs) -> (Window, impl Fn(&mut App) + use<>) {
    let [width, height] = flags.size(DEFAULT_SIZE);
    let resize_constraints = WindowResizeConstraints {
        min_width: width.min(LEAST_SIZE[0]) as f32,
        min_height: height.min(LEAST_SIZE[1]) as f32,
        ..default()
    };
    let title = "Terrella".to_owned();
    let resolution = (width, height).into();
    let is_default = flags.width.or(flags.height).is_none();
    let plugin = move |app: &mut App| {
        app.add_systems(First, fit_to_screen.run_if(move || is_default));
    };
    // The name is how a Linux desktop finds its icon.
    let name = Some("terrella".to_owned());
    (Window { title, name, resolution, resize_constraints, ..default() }, plugin)
}

fn fit_to_screen(
    mut window: Single<&mut Window>,
    monitors: Query<(&Monitor, Has<PrimaryMonitor>)>,
    mut is_done: Local<bool>,
) {
    let Some((monitor, _)) = monitors.iter().max_by_key(|&(_, is_primary)| is_primary) else {
        return;
    };
    if std::mem::replace(&mut *is_done, true) {
        return;
    }
    let room = monitor.physical_size().as_vec2() / window.scale_factor() * SHARE_OF_SCREEN;
    let wanted = UVec2::from(DEFAULT_SIZE).as_vec2();
    if room.cmplt(wanted).any() {
        let size = wanted.min(room).max(UVec2::from(LEAST_SIZE).as_vec2());
        window.resolution.set(size.x, size.y);
        window.position.center(MonitorSelection::Current);
    }
}
