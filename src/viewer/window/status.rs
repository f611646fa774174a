//! With `TERRELLA_STATUS=FILE`, rewrites that file after each frame with what the window shows, as
//! JSON, for scripts and tests that drive it.

use std::path::PathBuf;

use bevy::prelude::*;

use super::GlobeState;

pub(super) fn plugin(app: &mut App) {
    #[expect(clippy::disallowed_methods, reason = "measurements ask for the status file")]
    let Some(path) = std::env::var_os("TERRELLA_STATUS").map(PathBuf::from) else { return };
    app.add_systems(Last, move |globe: Res<GlobeState>, mut frames: Local<u64>| {
        *frames += 1;
        let status = serde_json::json!({
            "frames": *frames,
            "view": globe.view(),
            "display": globe.display,
            "counts": globe.counts(),
            "render_scale": globe.pace.scale(),
            "strokes": globe.generator.built().map(|built| built.plan.strokes.len()),
            "tool_takes_drags": globe.tool_takes_drags,
            "pins": globe.labels.pins.len(),
            "names": globe.labels.places().count(),
            "naming": globe.is_naming(),
            "is_drawn": globe.readiness == crate::globe::render::Readiness::All,
            "has_world": globe.world().is_some(),
            "is_preview": globe.is_preview(),
            "generating": globe.generator.progress().is_some(),
            "settled": globe.shown.as_ref().is_some_and(|shown| shown.streamer.is_settled()),
        });
        // A reader never sees half a file; one that cannot be written is no reason to stop.
        let partial = path.with_extension("partial");
        let _ = std::fs::write(&partial, status.to_string())
            .and_then(|()| std::fs::rename(&partial, &path));
    });
}
