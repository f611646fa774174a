//! Recognises a picture's format by its content, and holds the limits that all formats share.

mod jpeg;
mod png;
mod tiff;

use std::io::{BufRead, Seek};
use std::path::Path;

use super::raster::Raster;
use crate::{Error, Progress, Result};

const MAX_SIDE: usize = 65_535;
const MAX_PIXELS: usize = 32_768 * 16_384;
/// The most that a decoder may hold at once: a whole JPEG, or one strip of a TIFF.
const MAX_BUFFER_BYTES: usize = 1 << 30;
/// The part of the terrain stage that decoding stands for.
const PROGRESS_SHARE: f32 = 0.4;

pub(super) struct Job<'a> {
    pub path: &'a Path,
    /// The picture may be averaged down to this width.
    pub least_width: usize,
    pub progress: &'a Progress,
}

impl Job<'_> {
    pub fn decode(&self, mut file: impl BufRead + Seek) -> Result<Raster> {
        let io = |error| Error::io(self.path, error);
        let start = file.fill_buf().map_err(io)?;
        let start: Vec<u8> = start.iter().copied().take(4).collect();
        let file_bytes = file.seek(std::io::SeekFrom::End(0)).map_err(io)?;
        file.rewind().map_err(io)?;
        match start[..] {
            [0x89, b'P', b'N', b'G'] => png::decode(self, file, file_bytes),
            [0xff, 0xd8, 0xff, _] => jpeg::decode(self, file, file_bytes),
            [b'I', b'I', 42 | 43, 0] | [b'M', b'M', 0, 42 | 43] => {
                tiff::decode(self, file, file_bytes)
            }
            _ => Err(Error::bad_file(self.path, "not a PNG, JPEG or TIFF image")),
        }
    }

    /// An empty raster for a picture of this size, if the size is within the limits and the file,
    /// at its format's best compression, could hold `most_pixels`.
    fn raster(&self, width: u32, height: u32, most_pixels: u64) -> Result<Raster> {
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
        Ok(Raster::new([width, height], self.least_width))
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
