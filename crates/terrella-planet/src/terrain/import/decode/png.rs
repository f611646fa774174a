//! PNG of any depth and colour type, a row at a time.

use std::io::{BufRead, Seek};

use image::metadata::Orientation;
use png::{BitDepth, Decoder, Transformations};

use super::DecodeJob;
use crate::terrain::import::HEIGHT_RANGE_KEYWORD;
use crate::terrain::import::raster::{Pixel, UserMap};
use crate::{Error, Result};

const DEFLATE_BEST_RATIO: u64 = 1032;
/// Each pass's first column and row, then its steps between columns and rows.
const ADAM7: [[usize; 4]; 7] = [
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
];

pub(super) fn decode(
    job: &DecodeJob,
    file: impl BufRead + Seek,
    file_bytes: u64,
) -> Result<UserMap> {
    let mut decoder = Decoder::new(file);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(|error| job.damaged(error))?;
    let most_pixels = file_bytes * DEFLATE_BEST_RATIO * 8 / header.bits_per_pixel() as u64;
    let mut raster = job.raster(header.width, header.height, most_pixels)?;
    let passes: &[_] = if header.interlaced { &ADAM7 } else { &[[0, 0, 1, 1]] };

    let mut reader = decoder.read_info().map_err(|error| job.damaged(error))?;
    let (colour, depth) = reader.output_color_type();
    let white = if depth == BitDepth::Sixteen { 65_535.0 } else { 255.0 };
    let [width, height] = raster.source_size;
    let mut channels = Vec::new();
    let mut pixels_read = 0;
    for &[left, top, across, down] in passes.iter().filter(|pass| pass[0] < width) {
        for y in (top..height).step_by(down) {
            let row = reader.next_row().map_err(|error| job.damaged(error))?;
            let bytes = row.ok_or_else(|| job.damaged("rows are missing"))?.data();
            channels.clear();
            if depth == BitDepth::Sixteen {
                let words = bytes.as_chunks().0.iter();
                channels.extend(words.map(|&word| f32::from(u16::from_be_bytes(word))));
            } else {
                channels.extend(bytes.iter().map(|&byte| f32::from(byte)));
            }
            let pixels = channels.chunks_exact(colour.samples());
            pixels_read += pixels.len();
            let pixels = pixels.map(|pixel| Pixel::from_channels(pixel, white));
            raster.add_row(y, (left..width).step_by(across).zip(pixels));
            job.advance(pixels_read, width * height)?;
        }
    }
    // Text may follow the pixels. Damage out there costs the picture nothing.
    let _ = reader.finish();

    raster.white = Some(white);
    let texts = &reader.info().uncompressed_latin1_text;
    if let Some(chunk) = texts.iter().find(|chunk| chunk.keyword == HEIGHT_RANGE_KEYWORD) {
        let reason = format!("its {HEIGHT_RANGE_KEYWORD} text is not LO,HI in metres");
        let range = parse_range(&chunk.text).ok_or_else(|| Error::bad_file(job.path, reason))?;
        raster.stated.height_range = Some(range);
    }
    let exif = reader.info().exif_metadata.as_deref();
    raster.orient(exif.and_then(Orientation::from_exif_chunk).map_or(1, |of| of.to_exif().into()));
    Ok(raster)
}

fn parse_range(text: &str) -> Option<[f64; 2]> {
    let metres = |text: &str| text.trim().parse().ok().filter(|value: &f64| value.abs() <= 1e6);
    let (low, high) = text.split_once(',')?;
    Some([metres(low)?, metres(high)?])
}
