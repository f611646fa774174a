//! The JSON beside a heightmap: what it covers, and the figures to type into an engine.

use serde_json::{Value, json};

use super::{Layout, Levels};
use crate::formats::export::Job;
use crate::formats::export::format::Depth;

pub(super) fn describe(job: &Job, layout: Layout, depth: Depth, levels: Levels) -> Value {
    let Layout { frame, tiles, tile_size } = layout;
    let (black_m, white_m) = (levels.black_m, levels.white_m());
    let mut sidecar = json!({
        "seed": job.world.recipe.seed,
        "planet_radius_km": job.world.recipe.radius_km,
        "width": tile_size.x,
        "height": tile_size.y,
        "rows": "north first, each from west to east",
        "values": match depth {
            Depth::Png16 => "16-bit levels: 0 is height_min_m and 65535 is height_max_m",
            Depth::Raw16 => "little-endian 16-bit levels: 0 is height_min_m and 65535 is height_max_m",
            Depth::Exr => "metres above sea level",
        },
        "height_min_m": black_m,
        "height_max_m": white_m,
    });
    if depth != Depth::Exr {
        sidecar["sea_level"] = (-black_m / levels.step_m).into();
    }
    if let Some(bounds) = frame.degrees {
        sidecar["bounds"] = json!([bounds.west, bounds.south, bounds.east, bounds.north]);
    }
    let Some(square_km) = job.export.square_km else { return sidecar };

    let tile_m = square_km * 1000.0 / f64::from(tiles);
    let sample_m = tile_m / f64::from(tile_size.x - 1);
    sidecar["centre"] = json!(job.export.centre);
    sidecar["square_km"] = square_km.into();
    sidecar["tiles"] = json!([tiles, tiles]);
    sidecar["metres_per_sample"] = sample_m.into();
    if depth != Depth::Exr {
        // Unreal works in centimetres; a level is 1/128 of its Z scale, and 32768 is its origin.
        sidecar["unreal"] = json!({
            "scale": { "x": sample_m * 100.0, "y": sample_m * 100.0, "z": levels.step_m * 12_800.0 },
            "location_z": levels.metres(32_768.0) * 100.0,
        });
        sidecar["unity"] = json!({
            "resolution": tile_size.x,
            "terrain_size": { "x": tile_m, "y": white_m - black_m, "z": tile_m },
            "position_y": black_m,
            "byte_order": "Windows",
            "flip_vertically": true,
        });
    }
    sidecar
}
