//! Recognises a picture's format by its content, and holds the limits that all formats share.

mod azgaar;
mod exr;
mod geotags;
mod job;
mod jpeg;
mod png;
mod raw;
mod sidecar;
mod tiff;
mod whole;

use crate::files::azgaar::{AzgaarMap, is_azgaar};
use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::path::Path;

use image::ImageFormat;

use super::raster::{Stated, UserMap};
use crate::{Error, Result};
pub(super) use job::DecodeJob;
use job::MAX_BUFFER_BYTES;
use sidecar::Sidecar;

/// What a file or its sidecar says of itself, without decoding its pixels.
pub(super) fn stated(path: &Path) -> Option<Stated> {
    if is_azgaar(path) {
        return AzgaarMap::read(path).ok().map(|save| azgaar::stated(&save));
    }
    Sidecar::beside(path).map(|sidecar| sidecar.stated()).or_else(|| {
        let mut decoder =
            ::tiff::decoder::Decoder::new(BufReader::new(File::open(path).ok()?)).ok()?;
        let size = decoder.dimensions().ok()?.into();
        Some(geotags::read(&mut decoder, size).0)
    })
}

fn unknown(start: &[u8]) -> String {
    let advice = match start {
        [b'8', b'B', b'P', b'S', ..] | [b'g', b'i', b'm', b'p', ..] => {
            "export it from your editor as PNG"
        }
        [b'%', b'P', b'D', b'F', ..] | [b'<', ..] => {
            "a PDF or an SVG must be exported as PNG first"
        }
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => "convert a HEIC or an AVIF to PNG first",
        _ => "raw heights need a name that ends in .raw, .r16 or .r32",
    };
    format!("not a PNG, JPEG, TIFF, WebP, BMP, GIF or EXR image; {advice}")
}

impl DecodeJob<'_> {
    pub fn decode(&self, mut file: impl BufRead + Seek) -> Result<UserMap> {
        let io = |error| Error::io(self.path, error);
        let start = file.fill_buf().map_err(io)?;
        let start: Vec<u8> = start.iter().copied().take(16).collect();
        let file_bytes = file.seek(std::io::SeekFrom::End(0)).map_err(io)?;
        file.rewind().map_err(io)?;
        let sidecar = Sidecar::beside(self.path);
        let is_big_tiff = start.starts_with(b"II+\0") || start.starts_with(b"MM\0+");
        let mut map = match image::guess_format(&start).ok() {
            _ if is_azgaar(self.path) => return azgaar::decode(self),
            _ if raw::is_named_so(self.path) => {
                raw::decode(self, file, file_bytes, sidecar.as_ref())
            }
            _ if start.starts_with(raw::NPY_MAGIC) => raw::decode_npy(self, file, file_bytes),
            Some(ImageFormat::Png) => png::decode(self, file, file_bytes),
            Some(ImageFormat::Jpeg) => jpeg::decode(self, file, file_bytes),
            Some(ImageFormat::OpenExr) => exr::decode(self, file, file_bytes),
            Some(format @ (ImageFormat::Bmp | ImageFormat::Gif | ImageFormat::WebP)) => {
                whole::decode(self, file, format)
            }
            format if is_big_tiff || format == Some(ImageFormat::Tiff) => {
                tiff::decode(self, file, file_bytes)
            }
            _ => Err(Error::bad_file(self.path, unknown(&start))),
        }?;
        if let Some(sidecar) = sidecar.filter(|sidecar| sidecar.size() == map.source_size) {
            sidecar.describe(&mut map);
        }
        Ok(map)
    }
}
