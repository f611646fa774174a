//! What any glTF 2.0 file has: one buffer, the views and accessors into it, and two ways to be stored.

use std::io;
use std::io::Write;

use glam::Vec3;
use serde_json::{Value, json};
use terrella_planet::Result;
use terrella_planet::files::draft::{DraftFile, Finished};

use super::{ExportJob, FileFormat};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;
pub(super) const REPEAT: u32 = 10497;
pub(super) const CLAMP: u32 = 33071;
pub(super) const LINEAR: u32 = 9729;
pub(super) const TRILINEAR: u32 = 9987;

/// Each method adds to the buffer, and returns what refers to it.
pub(super) struct GltfBuffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl GltfBuffer {
    /// It fails if the buffer's own file would replace one that no earlier export wrote.
    pub fn new(job: &ExportJob) -> Result<Self> {
        let path = job.path.with_extension("bin");
        if job.format == FileFormat::Gltf && path.exists() && !job.path.exists() {
            return Err(job.in_the_way(&path));
        }
        Ok(Self { bytes: Vec::new(), views: Vec::new(), accessors: Vec::new() })
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        self.views.push(
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }),
        );
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    fn accessor(&mut self, bytes: &[u8], target: u32, mut accessor: Value) -> usize {
        let view = self.view(bytes);
        self.views[view]["target"] = target.into();
        accessor["bufferView"] = view.into();
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    pub fn vectors(&mut self, vectors: &[Vec3]) -> usize {
        let least = vectors.iter().copied().fold(Vec3::MAX, Vec3::min);
        let most = vectors.iter().copied().fold(Vec3::MIN, Vec3::max);
        self.accessor(bytemuck::cast_slice(vectors), VERTICES, json!({ "componentType": FLOAT, "type": "VEC3", "count": vectors.len(), "min": least, "max": most }))
    }

    pub fn texture_coordinates(&mut self, pairs: &[[f32; 2]]) -> usize {
        self.accessor(
            bytemuck::cast_slice(pairs),
            VERTICES,
            json!({ "componentType": FLOAT, "type": "VEC2", "count": pairs.len() }),
        )
    }

    pub fn triangles(&mut self, triangles: &[[u32; 3]]) -> usize {
        self.accessor(bytemuck::cast_slice(triangles), INDICES, json!({ "componentType": UNSIGNED_INT, "type": "SCALAR", "count": 3 * triangles.len() }))
    }

    pub fn image(&mut self, name: &str, png: &[u8]) -> Value {
        json!({ "name": name, "bufferView": self.view(png), "mimeType": "image/png" })
    }

    /// `document` has the nodes, meshes and materials. All its nodes make the scene.
    pub fn write(self, job: &ExportJob, mut document: Value) -> Result<Vec<Finished>> {
        let nodes: Vec<usize> = (0..document["nodes"].as_array().map_or(0, Vec::len)).collect();
        document["asset"] = json!({ "version": "2.0", "generator": concat!("Terrella ", env!("CARGO_PKG_VERSION")) });
        document["scene"] = 0.into();
        document["scenes"] = json!([{ "nodes": nodes }]);
        document["accessors"] = self.accessors.into();
        document["bufferViews"] = self.views.into();
        document["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        if job.format == FileFormat::Glb {
            return Ok(vec![
                DraftFile::create(job.path)?.fill(|out| write_glb(out, &document, &self.bytes))?,
            ]);
        }
        let buffer_path = job.path.with_extension("bin");
        let name = buffer_path.file_name().unwrap_or_default();
        document["buffers"][0]["uri"] = percent_encoded(name.as_encoded_bytes()).into();
        Ok(vec![
            DraftFile::create(job.path)?
                .fill(|out| Ok(serde_json::to_writer_pretty(out, &document)?))?,
            DraftFile::create(&buffer_path)?.fill(|out| out.write_all(&self.bytes))?,
        ])
    }
}

fn write_glb(out: &mut impl Write, document: &Value, buffer: &[u8]) -> io::Result<()> {
    let mut json = serde_json::to_vec(document)?;
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    out.write_all([*b"glTF", word(2), word(28 + json.len() + buffer.len())].as_flattened())?;
    for (kind, chunk) in [(*b"JSON", &json[..]), (*b"BIN\0", buffer)] {
        out.write_all([word(chunk.len()), kind].as_flattened())?;
        out.write_all(chunk)?;
    }
    Ok(())
}

fn percent_encoded(name: &[u8]) -> String {
    let encode = |&byte: &u8| {
        if byte.is_ascii_alphanumeric() || b"-._".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    name.iter().map(encode).collect()
}
