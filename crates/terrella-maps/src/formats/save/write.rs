//! Writing a save.

use std::io;
use std::io::{Seek, Write};
use std::path::Path;
use std::sync::Arc;
use terrella_places::world_state::chronicle::Chronicle;

use rayon::prelude::*;
use terrella_detail::DETAIL_VERSION;
use terrella_places::gazetteer::Gazetteer;
use terrella_places::world_state::{Amendments, CHRONICLE_LAYER, NAMES_LAYER};
use terrella_places::{Annotations, WorldState, gazetteer};
use terrella_planet::base::stored::{LayerSink, LayerView};
use terrella_planet::files::draft::DraftFile;
use terrella_planet::{Error, Planet, Progress, Result};

use super::read::parse_header;
use super::{FORMAT_VERSION, Header, LayerEntry, PREAMBLE_BYTES, block, preamble};

/// Enough to keep the threads busy, and little enough to add nothing to the peak of memory.
const PIECES_AT_ONCE: usize = 16;

/// Saves a world with its strokes, a view and markers. A failure leaves any old file whole.
pub fn save(
    world: &WorldState,
    path: impl AsRef<Path>,
    annotations: &Annotations,
    progress: &Progress,
) -> Result<()> {
    save_with(world, path.as_ref(), annotations, whole_history, progress)
}

/// What gives the chronicle that a save holds.
type Chronicler = fn(&WorldState, &Annotations) -> Arc<Chronicle>;

/// So that a later release tells the same. While history is off, what still fits stays.
fn whole_history(world: &WorldState, annotations: &Annotations) -> Arc<Chronicle> {
    let gazetteer = Gazetteer::of(&world.disclosing(&annotations.markers, true));
    if world.amendments.history.is_off {
        gazetteer.saved_chronicle().into()
    } else {
        gazetteer.chronicle()
    }
}

/// With only the history that it was opened with, which is quicker.
pub(crate) fn save_as_told(
    world: &WorldState,
    path: &Path,
    annotations: &Annotations,
    progress: &Progress,
) -> Result<()> {
    save_with(world, path, annotations, |world, _| world.chronicle.clone(), progress)
}

fn save_with(
    world: &WorldState,
    path: &Path,
    annotations: &Annotations,
    chronicler: Chronicler,
    progress: &Progress,
) -> Result<()> {
    with_parts(world, path, annotations, chronicler, progress, |header, layers| {
        DraftFile::create(path)?
            .fill(|out| write_parts(out, header, layers, progress))?
            .commit()
            .map(drop)
    })
}

/// The same bytes to any writer, which errors call `path`.
pub fn write(
    world: &WorldState,
    mut out: impl Write,
    path: &Path,
    annotations: &Annotations,
    progress: &Progress,
) -> Result<()> {
    with_parts(world, path, annotations, whole_history, progress, |header, layers| {
        // The length comes first, and is known last.
        let mut bytes = io::Cursor::new(Vec::new());
        write_parts(&mut bytes, header, layers, progress)
            .and_then(|()| out.write_all(bytes.get_ref()))
            .and_then(|()| out.flush())
            .map_err(|error| error.downcast().unwrap_or_else(|error| Error::io(path, error)))
    })
}

/// Hands over a header and layers that are known to open again.
fn with_parts(
    world: &WorldState,
    path: &Path,
    annotations: &Annotations,
    chronicler: Chronicler,
    progress: &Progress,
    take: impl FnOnce(&[u8], &[LayerView]) -> Result<()>,
) -> Result<()> {
    annotations.validate()?;
    progress.begin("Saving", 0.0..1.0)?;
    let names =
        serde_json::to_vec(&*gazetteer::register(world)).map_err(|e| Error::io(path, e.into()))?;
    let mut sink = LayerSink::default();
    world.store(&mut sink);
    sink.put(NAMES_LAYER, &names);
    let entry = |layer: &LayerView| LayerEntry {
        name: layer.name.clone(),
        element_type: layer.element_type.to_owned(),
        element_bytes: layer.element_bytes,
        bytes: layer.bytes.len() as u64,
    };
    // A folder's path may give away its owner.
    let name = world.recipe.heightmap.as_deref().and_then(Path::file_name);
    let anonymous = world.clone().with_heightmap_at(name.map(Into::into));
    let mut header = Header {
        program: env!("CARGO_PKG_VERSION").to_owned(),
        detail_version: DETAIL_VERSION,
        generator_version: world.generator_version,
        recipe: anonymous.recipe.clone(),
        sculpting: anonymous.sculpted(),
        amendments: Amendments::clone(&world.amendments),
        annotations: annotations.clone(),
        layers: Vec::new(),
    };
    let mut header_json = |layers: &[LayerView]| {
        header.layers = layers.iter().map(entry).collect();
        serde_json::to_vec(&header).map_err(|e| Error::io(path, e.into()))
    };
    // The reader's own code tries the world first, so the two cannot disagree.
    let trial = parse_header(&header_json(&sink.layers)?).and_then(
        |Header { recipe, generator_version, sculpting, .. }| {
            Planet::restore(recipe, generator_version, sculpting, &mut sink.as_source()).map(drop)
        },
    );
    trial
        .map_err(|why| Error::bad_file(path, format!("not saved, as it would not open: {why}")))?;
    // Only a sound world can have its history told.
    let chronicle = serde_json::to_vec(&*chronicler(world, annotations))
        .map_err(|e| Error::io(path, e.into()))?;
    sink.put(CHRONICLE_LAYER, &chronicle);
    take(&header_json(&sink.layers)?, &sink.layers)
}

fn write_parts(
    out: &mut (impl Write + Seek),
    header_json: &[u8],
    layers: &[LayerView],
    progress: &Progress,
) -> io::Result<()> {
    out.write_all(&[0; PREAMBLE_BYTES])?;
    block::write(out, header_json)?;

    let pieces: Vec<(&[u8], usize)> = (layers.iter())
        .flat_map(|layer| layer.bytes.chunks(block::PIECE_BYTES).map(|p| (p, layer.element_bytes)))
        .collect();
    for (index, batch) in pieces.chunks(PIECES_AT_ONCE).enumerate() {
        let packed: Vec<_> =
            batch.par_iter().map(|&(piece, size)| block::pack(piece, size)).collect();
        packed.into_iter().try_for_each(|payload| block::write(out, &payload?))?;
        let done = (index + 1) * PIECES_AT_ONCE;
        progress.advance(done as f32 / pieces.len() as f32).map_err(io::Error::other)?;
    }

    let file_bytes = out.stream_position()?;
    out.rewind()?;
    out.write_all(&preamble(FORMAT_VERSION, file_bytes))
}
