//! What of a user's work would be lost if one save replaced another.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use terrella_places::{Marker, MarkerKind, WorldState};
use terrella_planet::base::units::counted;
use terrella_planet::{Error, Result, updated};

use super::MAGIC;
use super::read::{read_body, read_header};

/// In words, such as "2 markers and 1 stroke"; `None` if the file holds no such work, or is no save.
/// A save that cannot be read is an error, since it may hold anything.
pub fn work_lost_by_replacing(
    path: &Path,
    world: &WorldState,
    markers: &[Marker],
) -> Result<Option<String>> {
    let mut start = [0; MAGIC.len()];
    if File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_err() || start != *MAGIC
    {
        return Ok(None);
    }
    let old = read_header(
        &mut &read_body(
            std::fs::File::open(path).map_err(|error| terrella_planet::Error::io(path, error))?,
            path,
        )?
        .1[..],
    )
    .map_err(|why| Error::bad_file(path, why))?;
    let is_kept = |old: &Marker| {
        // A port finds its own shore, which another world has elsewhere.
        let is_moved_port = |new: &Marker| {
            old.kind == MarkerKind::Port
                && *old == updated!(Marker { place: old.place, ..new.clone() })
        };
        markers.contains(old) || markers.iter().any(is_moved_port)
    };
    let drawn = old.sculpting.map(|sculpted| sculpted.sculpting).unwrap_or_default();
    let sculpting = world.sculpting();
    let counts = [
        (old.annotations.markers.iter().filter(|marker| !is_kept(marker)).count(), "marker"),
        (
            drawn.strokes.iter().filter(|stroke| !sculpting.strokes.contains(stroke)).count(),
            "stroke",
        ),
        (usize::from(drawn.sea_level_m != 0.0 && sculpting.sea_level_m == 0.0), "sea level"),
        (
            old.amendments
                .pages
                .iter()
                .filter(|&(name, page)| world.amendments.pages.get(name) != Some(page))
                .count(),
            "page",
        ),
        (old.amendments.count_missing_from(&world.amendments), "changed place"),
    ];
    Ok(counted(&counts))
}
