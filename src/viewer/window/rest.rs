//! Gives memory back to the system whenever the window comes to rest.

use std::sync::{Arc, Weak};
use std::time::Duration;

use bevy::prelude::*;
use terrella_detail::TileMaker;
use terrella_planet::base::memory::release_freed;

use super::GlobeState;

/// With no frame for this long, the window is at rest.
const REST: Duration = Duration::from_secs(2);

pub(super) fn plugin(app: &mut App) {
    let (frame_drawn, frames) = crossbeam_channel::bounded::<Weak<TileMaker>>(1);
    std::thread::spawn(move || {
        while let Ok(mut maker) = frames.recv() {
            while let Ok(later) = frames.recv_timeout(REST) {
                maker = later;
            }
            maker.upgrade().inspect(|maker| maker.forget_ancestors());
            release_freed();
        }
    });
    app.add_systems(Last, move |globe: Res<GlobeState>| {
        // With a brush in hand, the next stroke will want the ancestors of these very tiles.
        let idle_maker = globe.maker().filter(|_| !globe.tool_takes_drags);
        _ = frame_drawn.try_send(idle_maker.map(Arc::downgrade).unwrap_or_default());
    });
}
