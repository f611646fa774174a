//! Recognises a picture's format by its content, and holds the limits that all formats share.

mod exr;
mod geotags;
mod jpeg;
mod png;
mod raw;
mod sidecar;
mod tiff;
mod whole;

use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::path::Path;

use image::ImageFormat;
use sidecar::Sidecar;

use super::raster::{Stated, UserMap};
use crate::{Error, Progress, Result};

const MAX_SIDE: usize = 65_535;
const MAX_PIXELS: usize = 32_768 * 16_384;
/// The most that a decoder may hold at once: a whole picture, or one strip of a TIFF.
const MAX_BUFFER_BYTES: usize = 1 << 30;
/// The part of the terrain stage that decoding stands for.
const PROGRESS_SHARE: f32 = 0.4;

pub(super) struct Job<'a> {
    pub path: &'a Path,
    /// The picture may be averaged down to this width.
    pub least_width: usize,
    pub progress: &'a Progress,
}

/// What a file or its sidecar says of itself, without decoding its pixels.
pub(super) fn stated(path: &Path) -> Option<Stated> {
    Sidecar::beside(path).map(|sidecar| sidecar.stated()).or_else(|| {
        let mut decoder =
            ::tiff::decoder::Decoder::new(BufReader::new(File::open(path).ok()?)).ok()?;
        let size = decoder.dimensions().ok()?.into();
        Some(geotags::read(&mut decoder, size).0)
    })
}

impl Job<'_> {
    pub fn decode(&self, mut file: impl BufRead + Seek) -> Result<UserMap> {
        let io = |error| Error::io(self.path, error);
        let start = file.fill_buf().map_err(io)?;
        let start: Vec<u8> = start.iter().copied().take(16).collect();
        let file_bytes = file.seek(std::io::SeekFrom::End(0)).map_err(io)?;
        file.rewind().map_err(io)?;
        let sidecar = Sidecar::beside(self.path);
        let is_big_tiff = start.starts_with(b"II+\0") || start.starts_with(b"MM\0+");
        let mut map = match image::guess_format(&start).ok() {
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

    /// An empty raster for a picture of this size, if the size is within the limits and the file,
    /// at its format's best compression, could hold `most_pixels`.
    fn raster(&self, width: u32, height: u32, most_pixels: u64) -> Result<UserMap> {
        let [width, height] = [width, height].map(|length| length as usize);
        if width.max(height) > MAX_SIDE || width * height > MAX_PIXELS {
            return Err(self.too_large(&format!(
                "{width} × {height} pixels is past the limit of 32768 × 16384 in area and \
                 {MAX_SIDE} a side; scale it down"
            )));
        }
        if width * height == 0 || (width * height) as u64 > most_pixels {
            return Err(
                self.damaged(format!("it cannot hold the {width} × {height} pixels it claims"))
            );
        }
        Ok(UserMap::new([width, height], self.least_width))
    }

    /// Refuses a picture that must be decoded whole, if that takes too much memory.
    fn check_fits(&self, bytes: u64) -> Result<()> {
        let reason =
            "this format is decoded whole, and the picture needs over 1 GiB; save it as PNG";
        if bytes > MAX_BUFFER_BYTES as u64 { Err(self.too_large(reason)) } else { Ok(()) }
    }

    fn advance(&self, done: usize, total: usize) -> Result<()> {
        self.progress.advance(PROGRESS_SHARE * done as f32 / total as f32)
    }

    fn too_large(&self, reason: &str) -> Error {
        Error::TooLarge(format!("{}: {reason}", self.path.display()))
    }

    fn damaged(&self, reason: impl std::fmt::Display) -> Error {
        Error::bad_file(self.path, format!("the image is damaged or cut short: {reason}"))
    }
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
