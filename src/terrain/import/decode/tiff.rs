//! TIFF with integers or floats, a strip or a tile at a time.

use std::io::{BufRead, Seek};

use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::{Job, MAX_BUFFER_BYTES};
use crate::terrain::import::raster::{Pixel, Raster};
use crate::{Error, Result};

/// Generous: LZW reaches about 1,400 and Deflate 1,032.
const BEST_RATIO: u64 = 4096;
/// GIS programs mark missing data with numbers near the end of a float's range.
const NO_DATA_BEYOND: f32 = 1e30;

pub(super) fn decode(job: &Job, file: impl BufRead + Seek, file_bytes: u64) -> Result<Raster> {
    let failed = |error| match error {
        TiffError::LimitsExceeded => {
            job.too_large("one strip of this TIFF needs over 1 GiB; save it in tiles or as PNG")
        }
        TiffError::UnsupportedError(reason) => unsupported(job, reason),
        other => job.damaged(other),
    };
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_BUFFER_BYTES.min((file_bytes * BEST_RATIO) as usize);
    limits.intermediate_buffer_size = MAX_BUFFER_BYTES;
    let mut decoder = Decoder::new(file).map_err(failed)?.with_limits(limits);
    let (width, height) = decoder.dimensions().map_err(failed)?;
    let colour = decoder.colortype().map_err(failed)?;
    let (bits, samples) = (colour.bit_depth(), usize::from(colour.num_samples()));
    let pixel_bits = (u64::from(bits) * samples as u64).max(1);
    let mut raster = job.raster(width, height, file_bytes * BEST_RATIO * 8 / pixel_bits)?;

    let has_alpha = matches!(
        decoder.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples).map_err(failed)?.as_deref(),
        Some([1 | 2, ..])
    );
    let channels = match colour {
        ColorType::RGB(_) | ColorType::RGBA(_) | ColorType::GrayA(_) => samples,
        ColorType::Multiband { .. } if has_alpha => samples.min(2),
        ColorType::Gray(_) | ColorType::Multiband { .. } | ColorType::YCbCr(_) => 1,
        other => return Err(unsupported(job, format!("its colours are {other:?}"))),
    };
    let is_planar =
        decoder.find_tag_unsigned(Tag::PlanarConfiguration).map_err(failed)? == Some(2u16);
    let no_data = decoder.get_tag_ascii_string(Tag::GdalNodata).ok();
    let no_data = no_data.and_then(|text| text.trim().parse::<f32>().ok());
    raster.is_georeferenced = matches!(decoder.find_tag(Tag::GeoKeyDirectoryTag), Ok(Some(_)));

    let (chunk_width, chunk_height) = decoder.chunk_dimensions();
    let across = width.div_ceil(chunk_width.max(1));
    let chunks = across * height.div_ceil(chunk_height.max(1));
    let (planes, stride) = if is_planar { (channels as u32, 1) } else { (1, samples) };
    for chunk in 0..chunks {
        let read = (0..planes).map(|plane| decoder.read_chunk(chunk + plane * chunks));
        let data = read.collect::<std::result::Result<Vec<_>, _>>().map_err(failed)?;
        let (left, top) = (chunk % across * chunk_width, chunk / across * chunk_height);
        let columns = chunk_width.min(width - left) as usize;
        let is_unsigned = matches!(data[0], DecodingResult::U8(_) | DecodingResult::U16(_));
        raster.white = is_unsigned.then(|| ((1u32 << bits) - 1) as f32);
        let opaque = raster.white.unwrap_or(1.0);
        for row in 0..chunk_height.min(height - top) as usize {
            let rows = data.iter().map(|plane| read_row(plane, row, columns * stride, bits));
            let rows: Vec<_> =
                rows.collect::<Option<_>>().ok_or_else(|| job.damaged("a strip is short"))?;
            let pixels = (0..columns).map(|x| {
                let mut values = [0.0; 4];
                for (channel, value) in values[..channels].iter_mut().enumerate() {
                    *value =
                        if is_planar { rows[channel][x] } else { rows[0][x * stride + channel] };
                }
                let pixel = Pixel::from_channels(&values[..channels], opaque);
                let is_missing = Some(pixel.grey) == no_data || pixel.grey.abs() > NO_DATA_BEYOND;
                (left as usize + x, if is_missing { Pixel::CLEAR } else { pixel })
            });
            raster.add_row(top as usize + row, pixels);
            job.advance(chunk as usize, chunks as usize)?;
        }
    }
    Ok(raster)
}

fn unsupported(job: &Job, reason: impl std::fmt::Display) -> Error {
    let advice = "save it as greyscale or RGB, or as PNG";
    Error::bad_file(job.path, format!("this kind of TIFF cannot be read ({reason}); {advice}"))
}

fn read_row(data: &DecodingResult, row: usize, length: usize, bits: u8) -> Option<Vec<f32>> {
    macro_rules! convert {
        ($values:expr, $to_float:expr) => {
            $values.get(row * length..(row + 1) * length)?.iter().map($to_float).collect()
        };
    }
    Some(match data {
        DecodingResult::U8(bytes) if bits < 8 => {
            let bits = usize::from(bits);
            let row_bytes = (length * bits).div_ceil(8);
            let bytes = bytes.get(row * row_bytes..(row + 1) * row_bytes)?;
            let bit = |at: usize| bytes[at / 8] >> (7 - at % 8) & 1;
            let value = |i: usize| (i * bits..(i + 1) * bits).fold(0, |sum, at| sum * 2 + bit(at));
            (0..length).map(|i| f32::from(value(i))).collect()
        }
        DecodingResult::U8(values) => convert!(values, |&v| f32::from(v)),
        DecodingResult::U16(values) => convert!(values, |&v| f32::from(v)),
        DecodingResult::U32(values) => convert!(values, |&v| v as f32),
        DecodingResult::U64(values) => convert!(values, |&v| v as f32),
        DecodingResult::I8(values) => convert!(values, |&v| f32::from(v)),
        DecodingResult::I16(values) => convert!(values, |&v| f32::from(v)),
        DecodingResult::I32(values) => convert!(values, |&v| v as f32),
        DecodingResult::I64(values) => convert!(values, |&v| v as f32),
        DecodingResult::F16(values) => convert!(values, |v| v.to_f32()),
        DecodingResult::F32(values) => convert!(values, |&v| v),
        DecodingResult::F64(values) => convert!(values, |&v| v as f32),
    })
}
