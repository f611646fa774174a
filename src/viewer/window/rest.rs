//! Gives freed memory back to the system whenever the window comes to rest.

use std::time::Duration;

use bevy::prelude::*;
use terrella_planet::base::memory::release_freed;

/// With no frame for this long, the window is at rest.
const REST: Duration = Duration::from_secs(2);

pub(super) fn plugin(app: &mut App) {
    let (frame_drawn, frames) = crossbeam_channel::bounded(1);
    std::thread::spawn(move || {
        while frames.recv().is_ok() {
            while frames.recv_timeout(REST).is_ok() {}
            release_freed();
        }
    });
    app.add_systems(Last, move || _ = frame_drawn.try_send(()));
}
