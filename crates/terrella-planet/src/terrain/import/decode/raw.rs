//! Bare little-endian samples, as game engines and NumPy keep them.

use std::io::Read;
use std::path::Path;

use super::{DecodeJob, Sidecar};
use crate::terrain::import::raster::{Pixel, UserMap};
use crate::{Error, Result};

pub(super) const NPY_MAGIC: &[u8] = b"\x93NUMPY\x01";

fn is(path: &Path, kind: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(kind))
}

pub(super) fn is_named_so(path: &Path) -> bool {
    ["raw", "r16", "r32"].iter().any(|kind| is(path, kind))
}

/// With no sidecar, it must be square or twice as wide as it is high.
pub(super) fn decode(
    job: &DecodeJob,
    file: impl Read,
    file_bytes: u64,
    sidecar: Option<&Sidecar>,
) -> Result<UserMap> {
    let sample_bytes = if is(job.path, "r32") { 4 } else { 2 };
    let samples = file_bytes as usize / sample_bytes;
    let side = samples.isqrt();
    let half = (samples / 2).isqrt();
    let usual = [[side; 2], [2 * half, half], [2 * half + 1, half + 1]];
    let sizes = sidecar.map_or(usual.to_vec(), |sidecar| vec![sidecar.size()]);
    let fits = |size: &[usize; 2]| {
        size[0].saturating_mul(size[1]).saturating_mul(sample_bytes) == file_bytes as usize
    };
    let size = sizes.into_iter().find(fits).ok_or_else(|| {
        let reason = "its size is not known, or it is cut short: raw heights must be square or 2:1, or \
                      match the \"width\" and \"height\" in a .json of the same name";
        Error::bad_file(job.path, reason)
    })?;
    read(job, file, size, sample_bytes, file_bytes)
}

pub(super) fn decode_npy(job: &DecodeJob, mut file: impl Read, file_bytes: u64) -> Result<UserMap> {
    let mut preamble = [0; 10];
    file.read_exact(&mut preamble).map_err(|error| job.damaged(error))?;
    let mut header = vec![0; u16::from_le_bytes([preamble[8], preamble[9]]).into()];
    file.read_exact(&mut header).map_err(|error| job.damaged(error))?;
    let header = String::from_utf8_lossy(&header);
    let shape = header.split(['(', ')']).nth(1).unwrap_or_default().split(',');
    match shape.map(|side| side.trim().parse::<u32>()).collect::<Vec<_>>()[..] {
        [Ok(height), Ok(width)] if header.contains("'<f4'") && header.contains("False") => {
            read(job, file, [width as usize, height as usize], 4, file_bytes)
        }
        _ => Err(Error::bad_file(
            job.path,
            "an array must be float32, with two dimensions, in C order",
        )),
    }
}

/// Samples of two bytes are levels, and those of four are floats.
fn read(
    job: &DecodeJob,
    mut file: impl Read,
    [width, height]: [usize; 2],
    sample_bytes: usize,
    file_bytes: u64,
) -> Result<UserMap> {
    let mut map = job.raster(width as u32, height as u32, file_bytes)?;
    let mut row = vec![0; width * sample_bytes];
    let value = |bytes: &[u8]| match *bytes {
        [a, b, c, d] => f32::from_le_bytes([a, b, c, d]),
        _ => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
    };
    for y in 0..height {
        file.read_exact(&mut row).map_err(|error| job.damaged(error))?;
        map.add_row(
            y,
            row.chunks(sample_bytes)
                .map(|bytes| Pixel::from_channels(&[value(bytes)], 1.0))
                .enumerate(),
        );
        job.advance(y, height)?;
    }
    map.white = (sample_bytes == 2).then_some(u16::MAX.into());
    Ok(map)
}
