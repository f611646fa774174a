//! The JSON beside a heightmap: what it covers, and the figures to type into an engine.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use terrella_planet::Result;
use terrella_planet::files::draft::{DraftFile, Finished};

use super::{Levels, TileLayout};
use crate::formats::export::{ExportJob, FileFormat, HeightmapOptions};

/// One for the whole export, and one beside each RAW tile, where Unreal looks for its size.
fn paths(job: &ExportJob, layout: TileLayout) -> Vec<PathBuf> {
    let tiles = if job.format == FileFormat::Raw && layout.tiles > 1 { layout.tiles } else { 0 };
    let suffixes = (0..tiles * tiles).map(|i| format!("_x{}_y{}", i % tiles, i / tiles));
    let files = suffixes.map(|suffix| job.sibling(&suffix)).chain([job.path.to_owned()]);
    files.map(|file| file.with_extension("json")).collect()
}

/// The user named none of these files, so only an earlier export's may be replaced.
pub(super) fn check_room(job: &ExportJob, layout: TileLayout) -> Result<()> {
    let is_ours = |path: &Path| {
        let json = std::fs::read(path).map(|bytes| serde_json::from_slice::<Value>(&bytes));
        matches!(json, Ok(Ok(json)) if json.get("height_min_m").and(json.get("planet_radius_km")).is_some())
    };
    let foreign = paths(job, layout).into_iter().find(|p| p.exists() && !is_ours(p));
    foreign.map_or(Ok(()), |path| Err(job.in_the_way(&path)))
}

pub(super) fn write(
    job: &ExportJob,
    options: &HeightmapOptions,
    layout: TileLayout,
    levels: Levels,
) -> Result<Vec<Finished>> {
    let sidecar = describe(job, options, layout, levels);
    let write = |path: &PathBuf| {
        DraftFile::create(path)?.fill(|out| Ok(serde_json::to_writer_pretty(out, &sidecar)?))
    };
    paths(job, layout).iter().map(write).collect()
}

fn describe(
    job: &ExportJob,
    options: &HeightmapOptions,
    layout: TileLayout,
    levels: Levels,
) -> Value {
    let TileLayout { frame, tiles, tile_size } = layout;
    let black_m = levels.black_m;
    let white_m = levels.white_m();
    let mut sidecar = json!({
        "seed": job.world.recipe.seed,
        "planet_radius_km": job.world.recipe.radius_km,
        "width": tile_size.x,
        "height": tile_size.y,
        "rows": "north first, each from west to east",
        "values": match job.format {
            FileFormat::Png => "16-bit levels: 0 is height_min_m and 65535 is height_max_m",
            FileFormat::Raw => "little-endian 16-bit levels: 0 is height_min_m and 65535 is height_max_m",
            _ => "metres above sea level",
        },
        "height_min_m": black_m,
        "height_max_m": white_m,
    });
    if job.format != FileFormat::Exr {
        sidecar["sea_level"] = (-black_m / levels.step_m).into();
    }
    if job.format == FileFormat::Raw {
        // Bits a pixel, as Unreal spells it.
        sidecar["bbp"] = 16.into();
    }
    if let Some(bounds) = frame.degrees {
        sidecar["bounds"] = json!([bounds.west, bounds.south, bounds.east, bounds.north]);
    }
    let Some(square_km) = options.framing.square_km else { return sidecar };

    let tile_m = square_km * 1000.0 / f64::from(tiles);
    let sample_m = tile_m / f64::from(tile_size.x - 1);
    sidecar["centre"] = json!(options.framing.centre);
    sidecar["square_km"] = square_km.into();
    sidecar["tiles"] = json!([tiles, tiles]);
    sidecar["metres_per_sample"] = sample_m.into();
    if job.format != FileFormat::Exr {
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
