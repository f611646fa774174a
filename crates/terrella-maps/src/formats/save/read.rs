//! Opening a save. Nothing in the file is trusted, and nothing is allocated on its word alone.

use std::cmp::Ordering;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use rayon::prelude::*;
use terrella_detail::DETAIL_VERSION;
use terrella_places::{Annotations, WorldState};
use terrella_planet::base::memory;
use terrella_planet::base::stored::LayerSource;
use terrella_planet::{Error, Planet, Progress, Result};

use super::{FORMAT_VERSION, Header, LayerEntry, MAGIC, PREAMBLE_BYTES, block, preamble};

const FIRST_FORMAT_WITH_FINE_STROKES: u32 = 3;

/// Opens a saved world, with its view and markers. If its detail would now come out differently from
/// when it was saved, its notes say so.
pub fn load(path: impl AsRef<Path>, progress: &Progress) -> Result<(WorldState, Annotations)> {
    let path = path.as_ref();
    let file = File::open(path).map_err(|error| Error::io(path, error))?;
    let (mut world, annotations) = read(file, path, progress)?;
    let beside = world.recipe.heightmap.as_ref().map(|name| path.with_file_name("").join(name));
    if let Some(picture) = beside.filter(|picture| picture.is_file()) {
        world = world.with_heightmap_at(Some(picture));
    }
    Ok((world, annotations))
}

/// The same from any source of bytes, which errors call `path`.
pub fn read(
    input: impl Read,
    path: &Path,
    progress: &Progress,
) -> Result<(WorldState, Annotations)> {
    let corrupt = |why: &str| Error::bad_file(path, format!("the file is corrupt: {why}"));
    progress.begin("Opening", 0.0..1.0)?;
    let (version, body) = read_body(input, path)?;
    let mut rest = &body[..];
    let header = read_header(&mut rest).map_err(|why| corrupt(&why))?;

    let unpacked = header.layers.iter().fold(0, |sum, layer| layer.bytes.saturating_add(sum));
    if unpacked / block::MAX_EXPANSION as u64 > rest.len() as u64 {
        return Err(corrupt("it claims far more data than it holds"));
    }
    memory::reserve(unpacked + unpacked / 2, "this world")?;
    let mut source = LayerSource::default();
    for layer in header.layers {
        let damaged = || corrupt(&format!("the layer {:?} is damaged", layer.name));
        let bytes = read_layer(&mut rest, &layer).ok_or_else(damaged)?;
        source.layers.insert(layer.name, (layer.element_type, bytes.into()));
        progress.advance(0.8 - 0.8 * rest.len() as f32 / body.len() as f32)?;
    }
    drop(body);

    let Header { recipe, generator_version, mut sculpting, .. } = header;
    if version < FIRST_FORMAT_WITH_FINE_STROKES {
        for stroke in sculpting.iter_mut().flat_map(|of| &mut of.sculpting.strokes) {
            stroke.is_on_cells = stroke.is_fine(&recipe);
        }
    }
    let mut world = Planet::restore(recipe, generator_version, sculpting, &mut source)
        .and_then(|planet| WorldState::restored(planet, &mut source))
        .map_err(|why| corrupt(&why))?;
    world.amendments = header.amendments.into();
    if header.detail_version != DETAIL_VERSION {
        world.planet.notes.push(format!(
            "This world was saved by Terrella {}, which drew fine detail differently. Its \
             continents, climate and main rivers are unchanged; small valleys, streams and \
             lakes may have moved.",
            header.program.escape_debug()
        ));
    }
    progress.advance(1.0)?;
    Ok((world, header.annotations))
}

/// The format's version and all that follows the preamble, once the preamble shows a whole file of a known version.
pub(super) fn read_body(mut input: impl Read, path: &Path) -> Result<(u32, Vec<u8>)> {
    let failed = |error| Error::io(path, error);
    let refuse = |why: &str| Err(Error::bad_file(path, why));
    let mut start = Vec::new();
    (&mut input).take(PREAMBLE_BYTES as u64).read_to_end(&mut start).map_err(failed)?;
    if !MAGIC.iter().zip(&start).all(|(expected, found)| expected == found) {
        return refuse("this is not a saved Terrella world");
    }
    let Ok(start) = <[u8; PREAMBLE_BYTES]>::try_from(start) else {
        return refuse("the file is truncated: it is empty, or ends in its first few bytes");
    };
    let version = u32::from_le_bytes(std::array::from_fn(|i| start[8 + i]));
    let stated = u64::from_le_bytes(std::array::from_fn(|i| start[12 + i]));
    if preamble(version, stated) != start {
        return refuse("the file is corrupt: its first bytes fail their checksum");
    }
    if version > FORMAT_VERSION {
        return refuse(&format!(
            "the file is from a newer Terrella (format {version}, where this one reads up to \
             {FORMAT_VERSION}); update Terrella to open it"
        ));
    }
    memory::reserve(stated, "this file")?;
    let mut body = Vec::new();
    let to_one_more = stated.saturating_sub(PREAMBLE_BYTES as u64) + 1;
    input.take(to_one_more).read_to_end(&mut body).map_err(failed)?;
    let actual = (PREAMBLE_BYTES + body.len()) as u64;
    match actual.cmp(&stated) {
        Ordering::Less => {
            refuse(&format!("the file is truncated: it has {actual} of its {stated} bytes"))
        }
        Ordering::Greater => refuse("the file is corrupt: it goes on past its end"),
        Ordering::Equal => Ok((version, body)),
    }
}

pub(super) fn read_header(rest: &mut &[u8]) -> std::result::Result<Header, String> {
    parse_header(block::read(rest).ok_or("its header fails its checksum")?)
}

pub(super) fn parse_header(json: &[u8]) -> std::result::Result<Header, String> {
    let header: Header = serde_json::from_slice(json).map_err(|e| format!("in its header, {e}"))?;
    header.recipe.validate().and(header.annotations.validate()).map_err(|e| e.to_string())?;
    header.amendments.validate().map_err(|e| e.to_string())?;
    Ok(header)
}

fn read_layer(rest: &mut &[u8], layer: &LayerEntry) -> Option<Vec<u8>> {
    let len = usize::try_from(layer.bytes).ok()?;
    ([1, 2, 4, 8].contains(&layer.element_bytes) && len % layer.element_bytes == 0).then_some(())?;
    let blocks: Vec<&[u8]> =
        (0..len.div_ceil(block::PIECE_BYTES)).map(|_| block::read(rest)).collect::<Option<_>>()?;
    let mut bytes = vec![0; len];
    (bytes.par_chunks_mut(block::PIECE_BYTES).zip(blocks))
        .try_for_each(|(piece, packed)| block::unpack(packed, layer.element_bytes, piece))?;
    Some(bytes)
}
