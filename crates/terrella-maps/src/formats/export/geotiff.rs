//! GeoTIFF: float32 in longitude and latitude, on a sphere of the planet's own radius.

use std::io;
use std::io::{Seek, Write};

use glam::UVec2;
use rayon::prelude::*;
use terrella_planet::Bounds;
use tiff::encoder::compression::{CompressionAlgorithm, Deflate, DeflateLevel};
use tiff::encoder::{DirectoryEncoder, TiffEncoder, TiffKind, TiffKindBig, TiffKindStandard};
use tiff::tags::{CompressionMethod, PhotometricInterpretation, SampleFormat, Tag};
use tiff::{TiffError, TiffResult};

/// It divides a band's rows, so that only the last strip is short.
const STRIP_ROWS: u32 = 16;
/// Past this, a file may outgrow the 32-bit offsets of plain TIFF.
const BIG_TIFF_PIXELS: u64 = 900_000_000;

const CITATION: &str =
    "GCS Name = Terrella planet|Datum = Terrella planet|Ellipsoid = Terrella sphere|";
const USER_DEFINED: u16 = 32767;
const IN_DOUBLES: u16 = 34736;
const IN_TEXT: u16 = 34737;

/// Each key, the tag that holds its value (0 for here), how many values, and the value or its index.
const GEO_KEYS: [[u16; 4]; 10] = [
    [1, 1, 0, 9],                              // version 1.1.0, and nine keys
    [1024, 0, 1, 2],                           // longitude and latitude
    [1025, 0, 1, 1],                           // a pixel is an area
    [2048, 0, 1, USER_DEFINED],                // the coordinate system
    [2049, IN_TEXT, CITATION.len() as u16, 0], // its names
    [2050, 0, 1, USER_DEFINED],                // its datum
    [2054, 0, 1, 9102],                        // in degrees
    [2056, 0, 1, USER_DEFINED],                // its ellipsoid
    [2057, IN_DOUBLES, 1, 0],                  // the equatorial radius
    [2058, IN_DOUBLES, 1, 0],                  // the polar radius, which is the same
];

pub(super) fn write(
    out: &mut (impl Write + Seek),
    size: UVec2,
    bounds: Bounds,
    radius_m: f64,
    bands: impl Iterator<Item = io::Result<Vec<f32>>>,
) -> io::Result<()> {
    let written = if size.as_u64vec2().element_product() > BIG_TIFF_PIXELS {
        encode::<TiffKindBig>(out, size, bounds, radius_m, bands)
    } else {
        encode::<TiffKindStandard>(out, size, bounds, radius_m, bands)
    };
    written.map_err(|error| match error {
        TiffError::IoError(error) => error,
        other => io::Error::other(other),
    })
}

fn encode<K: TiffKind>(
    out: &mut (impl Write + Seek),
    size: UVec2,
    bounds: Bounds,
    radius_m: f64,
    bands: impl Iterator<Item = io::Result<Vec<f32>>>,
) -> TiffResult<()> {
    let mut encoder = TiffEncoder::<_, K>::new_generic(out)?;
    let mut image = encoder.image_directory()?;
    let mut offsets = Vec::new();
    let mut lengths = Vec::new();
    for band in bands {
        let strips: Vec<_> =
            band?.par_chunks((size.x * STRIP_ROWS) as usize).map(deflate).collect();
        for strip in strips {
            let strip = strip?;
            offsets.push(K::convert_offset(image.write_data(&strip[..])?)?);
            lengths.push(K::convert_offset(strip.len() as u64)?);
        }
    }
    align(&mut image)?;
    image.write_tag(Tag::ImageWidth, size.x)?;
    image.write_tag(Tag::ImageLength, size.y)?;
    image.write_tag(Tag::SamplesPerPixel, 1u16)?;
    image.write_tag(Tag::BitsPerSample, 32u16)?;
    image.write_tag(Tag::SampleFormat, SampleFormat::IEEEFP.to_u16())?;
    image.write_tag(
        Tag::PhotometricInterpretation,
        PhotometricInterpretation::BlackIsZero.to_u16(),
    )?;
    image.write_tag(Tag::Compression, CompressionMethod::Deflate.to_u16())?;
    image.write_tag(Tag::RowsPerStrip, STRIP_ROWS)?;
    image.write_tag(Tag::StripOffsets, K::convert_slice(&offsets))?;
    image.write_tag(Tag::StripByteCounts, K::convert_slice(&lengths))?;

    let pixel = [bounds.width() / f64::from(size.x), bounds.height() / f64::from(size.y), 0.0];
    image.write_tag(Tag::ModelPixelScaleTag, &pixel[..])?;
    image.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, bounds.west, bounds.north, 0.0][..])?;
    image.write_tag(Tag::GeoKeyDirectoryTag, GEO_KEYS.as_flattened())?;
    image.write_tag(Tag::GeoDoubleParamsTag, &[radius_m][..])?;
    image.write_tag(Tag::GeoAsciiParamsTag, CITATION)?;
    align(&mut image)?;
    image.finish()
}

/// TIFF wants tags' values and the directory at even offsets, which the encoder leaves to us.
fn align<W: Write + Seek, K: TiffKind>(image: &mut DirectoryEncoder<W, K>) -> TiffResult<()> {
    while image.write_data(0u8)? % 2 == 0 {}
    Ok(())
}

fn deflate(strip: &[f32]) -> io::Result<Vec<u8>> {
    let mut packed = Vec::new();
    Deflate::with_level(DeflateLevel::Fast).write_to(&mut packed, bytemuck::cast_slice(strip))?;
    Ok(packed)
}
