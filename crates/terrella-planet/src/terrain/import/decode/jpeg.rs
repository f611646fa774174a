//! JPEG, with the ripples that it leaves in a black sea taken out.

use std::io::{Cursor, Read};

use image::ImageDecoder;
use image::codecs::jpeg::JpegDecoder;

use super::DecodeJob;
use crate::terrain::import::raster::{Pixel, UserMap};
use crate::{Error, Result};

const START_OF_SCAN: u8 = 0xda;
const END_OF_IMAGE: u8 = 0xd9;
const BLOCK: usize = 8;
/// A block takes at least one bit.
const MOST_PIXELS_A_BYTE: u64 = (8 * BLOCK * BLOCK) as u64;

pub(super) fn decode(job: &DecodeJob, mut file: impl Read, file_bytes: u64) -> Result<UserMap> {
    job.check_fits(file_bytes)?;
    let mut encoded = Vec::new();
    file.read_to_end(&mut encoded).map_err(|error| Error::io(job.path, error))?;
    // The decoder would fill what is missing with grey, which would become land.
    if !has_end(&encoded) {
        return Err(job.damaged("its end is missing"));
    }
    let mut decoder = JpegDecoder::new(Cursor::new(encoded)).map_err(|error| job.damaged(error))?;
    let (width, height) = decoder.dimensions();
    let mut raster = job.raster(width, height, file_bytes * MOST_PIXELS_A_BYTE)?;
    job.check_fits(decoder.total_bytes())?;
    let orientation = decoder.orientation().map_or(1, |of| of.to_exif().into());
    let channels = usize::from(decoder.color_type().channel_count());
    let mut bytes = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut bytes).map_err(|error| job.damaged(error))?;

    let [width, height] = raster.source_size;
    for (band, bytes) in bytes.chunks(BLOCK * width * channels).enumerate() {
        let values: Vec<f32> = bytes.iter().map(|&byte| f32::from(byte)).collect();
        let mut pixels: Vec<Pixel> =
            values.chunks_exact(channels).map(|pixel| Pixel::from_channels(pixel, 255.0)).collect();
        for left in (0..width).step_by(BLOCK) {
            calm_black_sea(&mut pixels, width, left);
        }
        for (row, pixels) in pixels.chunks(width).enumerate() {
            raster.add_row(band * BLOCK + row, pixels.iter().copied().enumerate());
        }
        job.advance(band * BLOCK, height)?;
    }
    raster.white = Some(255.0);
    raster.orient(orientation);
    Ok(raster)
}

/// Whether the picture's own end follows its first scan. A thumbnail before it and bytes after it
/// may hold markers too.
fn has_end(encoded: &[u8]) -> bool {
    let mut rest = encoded.get(2..).unwrap_or_default();
    while let &[first, marker, high, low, ..] = rest {
        let length = match (first, marker) {
            (0xff, START_OF_SCAN) => {
                return rest.array_windows().any(|&pair| pair == [0xff, END_OF_IMAGE]);
            }
            (0xff, 1..=0xfe) => 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => 1,
        };
        rest = rest.get(length..).unwrap_or_default();
    }
    false
}

/// In a block that holds a coast, black ripples: about half of it is clipped at black, and the
/// rest rises a little. So a faint pixel among black ones is black too.
fn calm_black_sea(band: &mut [Pixel], width: usize, left: usize) {
    const RIPPLE_OF_CONTRAST: f32 = 0.2;
    const HIGHEST_RIPPLE: f32 = 24.0;
    let (columns, rows) = (BLOCK.min(width - left), band.len() / width);
    let places = || (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y)));
    let mut block = [[f32::NAN; BLOCK]; BLOCK];
    places().for_each(|(x, y)| block[y][x] = band[y * width + left + x].grey);
    if !block.as_flattened().contains(&0.0) {
        return;
    }
    let brightest = block.as_flattened().iter().copied().fold(0.0, f32::max);
    let ripple = (brightest * RIPPLE_OF_CONTRAST).min(HIGHEST_RIPPLE);
    for (x, y) in places().filter(|&(x, y)| block[y][x] > 0.0 && block[y][x] <= ripple) {
        let near = |at: usize| at.saturating_sub(1)..(at + 2).min(BLOCK);
        let around = || block[near(y)].iter().flat_map(|row| &row[near(x)]);
        let black = around().filter(|&&grey| grey == 0.0).count();
        let faint = around().filter(|&&grey| grey <= ripple).count();
        if black > 0 && 4 * black >= faint || brightest > 128.0 {
            band[y * width + left + x].grey = 0.0;
        }
    }
}
