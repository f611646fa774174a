//! The files of a heightmap. Each has its northern row first.

use std::io;
use std::io::{Seek, Write};
use std::ops::Range;

use exr::block::UncompressedBlock;
use exr::block::writer::ChunksWriter;
use exr::meta::BlockDescription;
use exr::meta::header::Header;
use exr::prelude::{ChannelDescription, Compression, LineOrder, SampleType};
use glam::UVec2;
use terrella_planet::terrain::import::HEIGHT_RANGE_KEYWORD;

use super::Levels;
use super::masks::Masks;
use crate::formats::export::picture_file::write_png_rows;

pub(super) trait RowSource<T>: Iterator<Item = io::Result<Vec<T>>> {}

impl<T, I: Iterator<Item = io::Result<Vec<T>>>> RowSource<T> for I {}

/// It carries its range of heights, so that it imports with no flags.
pub(super) fn png16(
    out: impl Write,
    size: UVec2,
    levels: Levels,
    rows: impl RowSource<f32>,
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, size.x, size.y);
    encoder.set_depth(png::BitDepth::Sixteen);
    let range = format!("{},{}", levels.black_m, levels.white_m());
    encoder.add_text_chunk(HEIGHT_RANGE_KEYWORD.to_owned(), range)?;
    write_png_rows(encoder, |out| copy(rows, out, |&m| levels.level(m).to_be_bytes()))
}

pub(super) fn raw16(
    mut out: impl Write,
    levels: Levels,
    rows: impl RowSource<f32>,
) -> io::Result<()> {
    copy(rows, &mut out, |&height_m| levels.level(height_m).to_le_bytes())
}

/// Some bytes of each sample: one as grey, or three as colour.
pub(super) fn mask(
    out: impl Write,
    size: UVec2,
    bytes: Range<usize>,
    rows: impl RowSource<Masks>,
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, size.x, size.y);
    let byte = |masks: &Masks, nth: usize| bytemuck::bytes_of(masks)[bytes.start + nth];
    if bytes.len() == 1 {
        return write_png_rows(encoder, |out| copy(rows, out, |masks| [byte(masks, 0)]));
    }
    encoder.set_color(png::ColorType::Rgb);
    write_png_rows(encoder, |out| copy(rows, out, |masks| [0, 1, 2].map(|nth| byte(masks, nth))))
}

/// Metres, as one channel of 32-bit floats.
pub(super) fn exr(
    out: impl Write + Seek,
    size: UVec2,
    mut rows: impl RowSource<f32>,
) -> io::Result<()> {
    let channels = [ChannelDescription::new("Y", SampleType::F32, true)].into_iter().collect();
    let mut header = Header::new("height".into(), (size.x as usize, size.y as usize), channels)
        .with_encoding(Compression::ZIP16, BlockDescription::ScanLines, LineOrder::Increasing);
    header.own_attributes.layer_name = None;
    let written = exr::block::write(out, [header].into_iter().collect(), true, |meta, chunks| {
        for (order, index) in meta.enumerate_ordered_header_block_indices() {
            let mut data = Vec::new();
            copy(rows.by_ref().take(index.pixel_size.y()), &mut data, |m| m.to_ne_bytes())
                .map_err(exr::error::Error::Io)?;
            let chunk = UncompressedBlock { index, data }.compress_to_chunk(&meta.headers)?;
            chunks.write_chunk(order, chunk)?;
        }
        Ok(())
    });
    written.map_err(|error| match error {
        exr::error::Error::Io(error) => error,
        other => io::Error::other(other),
    })
}

fn copy<T, const N: usize>(
    mut rows: impl RowSource<T>,
    out: &mut dyn Write,
    bytes_of: impl Fn(&T) -> [u8; N],
) -> io::Result<()> {
    rows.try_for_each(|row| {
        out.write_all(row?.iter().map(&bytes_of).collect::<Vec<_>>().as_flattened())
    })
}
