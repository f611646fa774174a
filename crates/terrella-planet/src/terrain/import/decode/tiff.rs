//! TIFF with integers or floats, a strip or a tile at a time.

use std::io::{BufRead, Cursor, Read, Seek};

use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::{DecodeJob, MAX_BUFFER_BYTES, geotags};
use crate::terrain::import::raster::{Pixel, UserMap};
use crate::{Error, Result};

/// Generous: Zstandard reaches about 30,000.
const BEST_RATIO: u64 = 1 << 16;
/// GIS programs mark missing data with numbers near the end of a float's range, or with these.
const NO_DATA_BEYOND: f32 = 1e30;
const USUAL_NO_DATA: [f32; 4] = [-32_768.0, -32_767.0, -99_999.0, i32::MIN as f32];
const PALETTE: u32 = 3;
const BLACK_IS_ZERO: u32 = 1;

/// The library refuses a palette and samples of 9 to 15 bits, but reads the first if it is called
/// greys, and the second as a wider picture of single bits.
#[derive(Clone, Copy)]
struct PatchedTiff {
    has_palette: bool,
    /// The bits in each sample; 1 if they are not disguised.
    widening: u32,
}

pub(super) fn decode(
    job: &DecodeJob,
    mut file: impl BufRead + Seek,
    file_bytes: u64,
) -> Result<UserMap> {
    let io = |error| Error::io(job.path, error);
    let mut decoder = Decoder::new(&mut file).ok();
    let mut tag = |tag: Tag| decoder.as_mut()?.get_tag_unsigned::<u32>(tag).ok();
    let has_palette = tag(Tag::PhotometricInterpretation) == Some(PALETTE);
    let widening = tag(Tag::BitsPerSample).filter(|bits| (9..16).contains(bits)).unwrap_or(1);
    let mut changes =
        Vec::from_iter(has_palette.then_some((Tag::PhotometricInterpretation, BLACK_IS_ZERO)));
    if widening > 1 {
        let widths = [Tag::ImageWidth, Tag::TileWidth]
            .map(|of| Some((of, tag(of)?.saturating_mul(widening))));
        changes.extend(widths.into_iter().flatten().chain([(Tag::BitsPerSample, 1)]));
    }
    let directory = decoder.and_then(|mut of| of.ifd_pointer());
    let disguise = PatchedTiff { has_palette, widening };
    file.rewind().map_err(io)?;
    let Some(directory) = directory.filter(|_| !changes.is_empty()) else {
        return decode_samples(job, file, file_bytes, disguise);
    };
    job.check_fits(file_bytes)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(io)?;
    changes
        .into_iter()
        .for_each(|(tag, value)| set_tag(&mut bytes, directory.0 as usize, tag, value));
    decode_samples(job, Cursor::new(bytes), file_bytes, disguise)
}

/// Gives a tag of one value another, as a long.
fn set_tag(file: &mut [u8], directory: usize, tag: Tag, value: u32) {
    const LONG: u16 = 4;
    let is_little = file.starts_with(b"II");
    let short = |of: u16| if is_little { of.to_le_bytes() } else { of.to_be_bytes() };
    let is_big = file.get(2..4) == Some(&short(43));
    let (count_bytes, entry_bytes, value_at) = if is_big { (8, 20, 12) } else { (2, 12, 8) };
    let mut entries =
        file.get_mut(directory + count_bytes..).unwrap_or_default().chunks_exact_mut(entry_bytes);
    if let Some(entry) = entries.find(|entry| entry[..2] == short(tag.to_u16())) {
        entry[2..4].copy_from_slice(&short(LONG));
        entry[value_at..][..4].copy_from_slice(&if is_little {
            value.to_le_bytes()
        } else {
            value.to_be_bytes()
        });
    }
}

fn decode_samples(
    job: &DecodeJob,
    file: impl Read + Seek,
    file_bytes: u64,
    PatchedTiff { has_palette, widening }: PatchedTiff,
) -> Result<UserMap> {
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
    let width = width / widening;
    let bits = colour.bit_depth().saturating_mul(widening as u8);
    let samples = usize::from(colour.num_samples());
    let pixel_bits = (u64::from(bits) * samples as u64).max(1);
    let lengths = decoder
        .get_tag_u64_vec(Tag::TileByteCounts)
        .or_else(|_| decoder.get_tag_u64_vec(Tag::StripByteCounts));
    let lengths = lengths.map_err(failed)?;
    let most_pixels =
        if lengths.contains(&0) { u64::MAX } else { file_bytes * BEST_RATIO * 8 / pixel_bits };
    let mut raster = job.raster(width, height, most_pixels)?;
    let palette =
        has_palette.then(|| decoder.get_tag_u16_vec(Tag::ColorMap)).transpose().map_err(failed)?;

    let has_alpha = matches!(
        decoder.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples).map_err(failed)?.as_deref(),
        Some([1 | 2, ..])
    );
    let channels = match colour {
        ColorType::RGB(_) | ColorType::RGBA(_) | ColorType::GrayA(_) | ColorType::YCbCr(8) => {
            samples
        }
        ColorType::Multiband { .. } if has_alpha => samples.min(2),
        ColorType::Gray(_) | ColorType::Multiband { .. } => 1,
        other => return Err(unsupported(job, format!("its colours are {other:?}"))),
    };
    let is_planar =
        decoder.find_tag_unsigned(Tag::PlanarConfiguration).map_err(failed)? == Some(2u16);
    let no_data = decoder.get_tag_ascii_string(Tag::GdalNodata).ok();
    let no_data = no_data.and_then(|text| text.trim().parse::<f32>().ok());
    let (chunk_width, chunk_height) = decoder.chunk_dimensions();
    let chunk_width = chunk_width / widening;
    let across = width.div_ceil(chunk_width.max(1));
    let chunks = across * height.div_ceil(chunk_height.max(1));
    let (planes, stride) = if is_planar { (channels as u32, 1) } else { (1, samples) };
    for chunk in 0..chunks {
        let left = chunk % across * chunk_width;
        let top = chunk / across * chunk_height;
        let columns = chunk_width.min(width - left) as usize;
        let rows = 0..chunk_height.min(height - top) as usize;
        // A sparse file leaves out the chunks that are all missing, or all 0.
        if lengths.get(chunk as usize) == Some(&0) {
            let blank =
                if no_data.is_some() { Pixel::CLEAR } else { Pixel::from_channels(&[0.0], 1.0) };
            rows.for_each(|row| {
                raster.add_row(top as usize + row, (0..columns).map(|x| (left as usize + x, blank)))
            });
            job.advance(chunk as usize, chunks as usize)?;
            continue;
        }
        let data = (0..planes).map(|plane| decoder.read_chunk(chunk + plane * chunks));
        let data = data.collect::<std::result::Result<Vec<_>, _>>().map_err(failed)?;
        let is_unsigned = matches!(data[0], DecodingResult::U8(_) | DecodingResult::U16(_));
        raster.white = is_unsigned.then(|| ((1u32 << bits) - 1) as f32);
        let opaque = raster.white.unwrap_or(1.0);
        for row in rows {
            let rows = data.iter().map(|plane| read_row(plane, row, columns * stride, bits));
            let rows: Vec<_> =
                rows.collect::<Option<_>>().ok_or_else(|| job.damaged("a strip is short"))?;
            let pixels = (0..columns).map(|x| {
                let mut values = [0.0; 4];
                for (channel, value) in values[..channels].iter_mut().enumerate() {
                    *value =
                        if is_planar { rows[channel][x] } else { rows[0][x * stride + channel] };
                }
                if colour == ColorType::YCbCr(8) {
                    values = rgb_of_ycbcr(values);
                }
                let pixel = Pixel::from_channels(&values[..channels], opaque);
                let is_missing = Some(pixel.grey) == no_data
                    || pixel.grey.abs() > NO_DATA_BEYOND
                    || USUAL_NO_DATA.contains(&pixel.grey);
                let pixel =
                    palette.as_ref().map_or(pixel, |palette| colour_in(palette, pixel.grey));
                (left as usize + x, if is_missing { Pixel::CLEAR } else { pixel })
            });
            raster.add_row(top as usize + row, pixels);
            job.advance(chunk as usize, chunks as usize)?;
        }
    }
    let (stated, northward) = geotags::read(&mut decoder, [width, height].into());
    raster.orient(decoder.get_tag_unsigned(Tag::Orientation).unwrap_or(1));
    raster.orient(northward);
    raster.stated = stated;
    raster.white = if has_palette { Some(255.0) } else { raster.white };
    Ok(raster)
}

/// With the coefficients of JPEG, which are also a TIFF's by default.
fn rgb_of_ycbcr([luma, blue, red, alpha]: [f32; 4]) -> [f32; 4] {
    let [blue, red] = [blue - 128.0, red - 128.0];
    let rgb = [luma + 1.402 * red, luma - 0.344_136 * blue - 0.714_136 * red, luma + 1.772 * blue];
    let [red, green, blue] = rgb.map(|level| level.round().clamp(0.0, 255.0));
    [red, green, blue, alpha]
}

/// A palette has all its reds, then its greens, then its blues, in 16 bits.
fn colour_in(palette: &[u16], index: f32) -> Pixel {
    let channel = |nth: usize| {
        palette.get(nth * palette.len() / 3 + index as usize).map_or(0.0, |&of| (of >> 8).into())
    };
    if index.is_finite() {
        Pixel::from_channels(&[0, 1, 2].map(channel), 255.0)
    } else {
        Pixel::CLEAR
    }
}

fn unsupported(job: &DecodeJob, reason: impl std::fmt::Display) -> Error {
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
        DecodingResult::U8(bytes) if bits != 8 => {
            let bits = usize::from(bits);
            let row_bytes = (length * bits).div_ceil(8);
            let bytes = bytes.get(row * row_bytes..(row + 1) * row_bytes)?;
            let bit = |at: usize| u16::from(bytes[at / 8] >> (7 - at % 8) & 1);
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
