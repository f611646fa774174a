//! The `.terrella` file, as `docs/save-format.md` describes it: a preamble, a JSON header, and the
//! world's named layers in compressed, checksummed blocks.

mod block;
#[cfg(test)]
mod random_tests;
mod read;
#[cfg(test)]
mod tests;
mod work;
mod write;

use serde::{Deserialize, Serialize};
use terrella_places::Annotations;
use terrella_places::world_state::Amendments;
use terrella_planet::Recipe;
use terrella_planet::world::Sculpted;

pub use read::{load, read};
pub use work::work_lost_by_replacing;
pub(crate) use write::save_as_told;
pub use write::{save, write};

pub const EXTENSION: &str = "terrella";

const MAGIC: &[u8; 8] = b"TERRELLA";
const FORMAT_VERSION: u32 = 3;

/// The magic, the version, the file's length and a checksum of those. No version may change this.
const PREAMBLE_BYTES: usize = 24;

fn preamble(version: u32, file_bytes: u64) -> Vec<u8> {
    let fields = [MAGIC, &version.to_le_bytes()[..], &file_bytes.to_le_bytes()].concat();
    [&fields[..], &crc32fast::hash(&fields).to_le_bytes()].concat()
}

#[derive(Serialize, Deserialize)]
struct Header {
    /// The version of Terrella that wrote the file.
    program: String,
    detail_version: u32,
    #[serde(default = "first_generator")]
    generator_version: u32,
    recipe: Recipe,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sculpting: Option<Sculpted>,
    #[serde(default, skip_serializing_if = "Amendments::is_empty")]
    amendments: Amendments,
    #[serde(flatten)]
    annotations: Annotations,
    layers: Vec<LayerEntry>,
}

fn first_generator() -> u32 {
    1
}

#[derive(Serialize, Deserialize)]
struct LayerEntry {
    name: String,
    #[serde(rename = "type")]
    element_type: String,
    element_bytes: usize,
    /// Before compression.
    bytes: u64,
}

// Layers are stored as they lie in memory.
const _: () = assert!(cfg!(target_endian = "little"));
