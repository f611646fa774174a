//! What every decoder is given.

use std::path::Path;

use crate::terrain::import::raster::UserMap;
use crate::{Error, Progress, Result};

/// The most that a decoder may hold at once: a whole picture, or one strip of a TIFF.
pub(crate) const MAX_BUFFER_BYTES: usize = 1 << 30;

pub(crate) struct DecodeJob<'a> {
    pub path: &'a Path,
    /// The picture may be averaged down to this width.
    pub least_width: usize,
    pub progress: &'a Progress,
}

impl DecodeJob<'_> {
    /// An empty raster for a picture of this size, if the size is within the limits and the file,
    /// at its format's best compression, could hold `most_pixels`.
    pub(crate) fn raster(&self, width: u32, height: u32, most_pixels: u64) -> Result<UserMap> {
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
    pub(crate) fn check_fits(&self, bytes: u64) -> Result<()> {
        let reason =
            "this format is decoded whole, and the picture needs over 1 GiB; save it as PNG";
        if bytes > MAX_BUFFER_BYTES as u64 { Err(self.too_large(reason)) } else { Ok(()) }
    }

    pub(crate) fn advance(&self, done: usize, total: usize) -> Result<()> {
        self.progress.advance(PROGRESS_SHARE * done as f32 / total as f32)
    }

    pub(crate) fn too_large(&self, reason: &str) -> Error {
        Error::TooLarge(format!("{}: {reason}", self.path.display()))
    }

    pub(crate) fn damaged(&self, reason: impl std::fmt::Display) -> Error {
        Error::bad_file(self.path, format!("the image is damaged or cut short: {reason}"))
    }
}

pub(crate) const MAX_SIDE: usize = 65_535;
pub(crate) const MAX_PIXELS: usize = 32_768 * 16_384;
/// The part of the terrain stage that decoding stands for.
pub(crate) const PROGRESS_SHARE: f32 = 0.4;
