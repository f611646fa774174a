//! Writing a save.

use std::io::{self, Seek, Write};
use std::path::Path;

use rayon::prelude::*;

use super::read::parse_header;
use super::{FORMAT_VERSION, Header, LayerEntry, PREAMBLE_BYTES, block, preamble};
use crate::base::stored::{LayerSink, LayerView};
use crate::detail::DETAIL_VERSION;
use crate::formats::draft::Draft;
use crate::world::{Amendments, NAMES_LAYER};
use crate::{Annotations, Error, Progress, Result, World, gazetteer};

/// Enough to keep the threads busy, and little enough to add nothing to the peak of memory.
const PIECES_AT_ONCE: usize = 16;

impl World {
    /// Saves the world with its strokes, a view and markers. A failure leaves any old file whole.
    pub fn save(
        &self,
        path: impl AsRef<Path>,
        annotations: &Annotations,
        progress: &Progress,
    ) -> Result<()> {
        annotations.validate()?;
        progress.begin("Saving", 0.0..1.0)?;
        let names = serde_json::to_vec(&*gazetteer::register(self))
            .map_err(|e| Error::io(path.as_ref(), e.into()))?;
        let mut sink = LayerSink::default();
        self.store(&mut sink);
        sink.put(NAMES_LAYER, &names);
        let entry = |layer: &LayerView| LayerEntry {
            name: layer.name.clone(),
            element_type: layer.element_type.to_owned(),
            element_bytes: layer.element_bytes,
            bytes: layer.bytes.len() as u64,
        };
        // A folder's path may give away its owner.
        let name = self.recipe.heightmap.as_deref().and_then(Path::file_name);
        let anonymous = self.clone().with_heightmap_at(name.map(Into::into));
        let header = Header {
            program: env!("CARGO_PKG_VERSION").to_owned(),
            detail_version: DETAIL_VERSION,
            generator_version: self.generator_version,
            recipe: anonymous.recipe.clone(),
            sculpting: anonymous.sculpted(),
            amendments: Amendments::clone(&self.amendments),
            annotations: annotations.clone(),
            layers: sink.layers.iter().map(entry).collect(),
        };
        let header = serde_json::to_vec(&header).map_err(|e| Error::io(path.as_ref(), e.into()))?;
        // The reader's own code tries the world first, so the two cannot disagree.
        let trial = parse_header(&header).and_then(
            |Header { recipe, generator_version, sculpting, .. }| {
                Self::restore(recipe, generator_version, sculpting, &mut sink.as_source()).map(drop)
            },
        );
        trial.map_err(|why| {
            Error::bad_file(path.as_ref(), format!("not saved, as it would not open: {why}"))
        })?;
        let draft = Draft::create(path.as_ref())?;
        draft.fill(|out| write(out, &header, &sink.layers, progress))?.commit().map(drop)
    }
}

fn write(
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
