//! A picture's PNG data, filtered and compressed in parallel. As in pigz, each strip of rows is
//! deflated by itself and flushed to a whole byte, so that the strips join into one zlib stream.

use std::io;
use std::io::Write;

use miniz_oxide::deflate::core::{
    CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params,
};
use rayon::prelude::*;
use terrella_planet::base::simd::{apply, vectorised};

use super::run_deflate::deflate_runs;

const LEVEL: i32 = 2;
/// A smaller strip would compress worse.
const STRIP_BYTES: usize = 1 << 19;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];
/// Being negative, it asks for deflate with no header.
const RAW_WINDOW_BITS: i32 = -15;
const EMPTY_LAST_BLOCK: [u8; 2] = [0x03, 0x00];
const ADLER_MODULUS: u64 = 65_521;

pub(super) struct PngStrips<W: Write> {
    writer: png::Writer<W>,
    /// 3, or 4 with alpha.
    channels: usize,
    last_row: Vec<[u8; 4]>,
    deflate: fn(&[u8]) -> Vec<u8>,
    checksum: u32,
}

struct Strip {
    deflated: Vec<u8>,
    /// Of the bytes before they were deflated.
    checksum: u32,
    length: usize,
}

impl<W: Write> PngStrips<W> {
    pub fn new(encoder: png::Encoder<W>, width: u32, has_alpha: bool) -> io::Result<Self> {
        let mut writer = encoder.write_header().map_err(as_io)?;
        writer.write_chunk(png::chunk::IDAT, &ZLIB_HEADER).map_err(as_io)?;
        let channels = 3 + usize::from(has_alpha);
        let last_row = vec![[0; 4]; width as usize];
        Ok(Self { writer, channels, last_row, deflate, checksum: 1 })
    }

    /// For a picture with no repeating patterns, such as shaded relief.
    pub fn unpatterned(self) -> Self {
        Self { deflate: deflate_runs, ..self }
    }

    /// The next whole rows.
    pub fn add(&mut self, pixels: &[[u8; 4]]) -> io::Result<()> {
        let width = self.last_row.len();
        let channels = self.channels;
        let last_row = &self.last_row;
        let deflate = self.deflate;
        let strip_pixels = STRIP_BYTES.div_ceil(channels * width) * width;
        let strip = |(index, rows): (usize, &[[u8; 4]])| {
            let before = &pixels[..index * strip_pixels];
            Strip::new(rows, before.rchunks(width).next().unwrap_or(last_row), channels, deflate)
        };
        let strips: Vec<Strip> = pixels.par_chunks(strip_pixels).enumerate().map(strip).collect();
        for strip in strips {
            self.writer.write_chunk(png::chunk::IDAT, &strip.deflated).map_err(as_io)?;
            self.checksum = joined_checksum(self.checksum, &strip);
        }
        self.last_row.copy_from_slice(&pixels[pixels.len() - width..]);
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        let end = [&EMPTY_LAST_BLOCK[..], &self.checksum.to_be_bytes()].concat();
        self.writer.write_chunk(png::chunk::IDAT, &end).map_err(as_io)?;
        self.writer.finish().map_err(as_io)
    }
}

pub(super) fn as_io(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    }
}

impl Strip {
    fn new(
        rows: &[[u8; 4]],
        row_above: &[[u8; 4]],
        channels: usize,
        deflate: fn(&[u8]) -> Vec<u8>,
    ) -> Self {
        // A blank pixel comes first, as the left neighbour of the first.
        let bytes_of = |row: &[[u8; 4]]| {
            let mut bytes = vec![0; channels * (row.len() + 1)];
            match channels {
                4 => bytes[4..].copy_from_slice(row.as_flattened()),
                _ => (bytes[3..].as_chunks_mut().0.iter_mut().zip(row))
                    .for_each(|(rgb, &[red, green, blue, _])| *rgb = [red, green, blue]),
            }
            bytes
        };
        let mut above = bytes_of(row_above);
        let mut filtered = Vec::with_capacity(4 * rows.len());
        for row in rows.chunks(row_above.len()).map(bytes_of) {
            filter(&row, &above, channels, &mut filtered);
            above = row;
        }
        Self {
            deflated: deflate(&filtered),
            checksum: miniz_oxide::mz_adler32_oxide(1, &filtered),
            length: filtered.len(),
        }
    }
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    let flags = create_comp_flags_from_zip_params(LEVEL, RAW_WINDOW_BITS, 0);
    let mut deflated = Vec::new();
    compress_to_output(&mut CompressorOxide::new(flags), bytes, TDEFLFlush::Sync, |part| {
        deflated.extend_from_slice(part);
        true
    });
    deflated
}

/// The Adler-32 of some bytes and then a strip's.
fn joined_checksum(before: u32, strip: &Strip) -> u32 {
    let [(sum, sums), (next_sum, next_sums)] =
        [before, strip.checksum].map(|adler| (u64::from(adler & 0xffff), u64::from(adler >> 16)));
    // Each sum starts from 1, which counts only once.
    let carried = sum + ADLER_MODULUS - 1;
    let sums = (sums + next_sums + carried * strip.length as u64) % ADLER_MODULUS;
    (sums << 16 | ((carried + next_sum) % ADLER_MODULUS)) as u32
}

/// Adds a row under whichever of PNG's four filters leaves the least, as its standard advises.
#[apply(vectorised)]
fn filter(row: &[u8], above: &[u8], channels: usize, filtered: &mut Vec<u8>) {
    let count = row.len() - channels;
    let own = &row[channels..][..count];
    let left = &row[..count];
    let up = &above[channels..][..count];
    let corner = &above[..count];
    let mut rests = vec![0u8; 4 * count];
    for (kind, rest) in rests.chunks_exact_mut(count).enumerate() {
        let rest = &mut rest[..count];
        macro_rules! predict {
            (|$i:ident| $guess:expr) => {
                for $i in 0..count {
                    rest[$i] = own[$i].wrapping_sub($guess);
                }
            };
        }
        match kind {
            0 => predict!(|i| left[i]),
            1 => predict!(|i| up[i]),
            2 => predict!(|i| left[i].midpoint(up[i])),
            _ => predict!(|i| paeth(left[i], up[i], corner[i])),
        }
    }
    let mut least = u32::MAX;
    let mut best = 0;
    for (kind, rest) in rests.chunks_exact(count).enumerate() {
        let mut size = 0;
        for &byte in rest {
            size += u32::from((byte as i8).unsigned_abs());
        }
        if size <= least {
            least = size;
            best = kind;
        }
    }
    filtered.push(best as u8 + 1);
    filtered.extend_from_slice(&rests[best * count..][..count]);
}

/// Whichever neighbour is nearest to the plane through all three.
#[inline(always)]
fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let across = i16::from(up) - i16::from(corner);
    let down = i16::from(left) - i16::from(corner);
    let off_left = across.abs();
    let off_up = down.abs();
    let off_corner = (across + down).abs();
    let other = if off_up <= off_corner { up } else { corner };
    if (off_left <= off_up) & (off_left <= off_corner) { left } else { other }
}

#[cfg(test)]
mod tests {
    use terrella_planet::base::hash::hash1;

    use super::*;

    #[test]
    fn bands_of_several_strips_read_back_the_same() {
        for (width, height, has_alpha) in [(1, 1, false), (701, 900, false), (333, 1000, true)] {
            // Rows of noise and of slopes each way, so that every filter is chosen.
            let pixel = |i: u32| {
                let (x, y) = (i % width, i / width);
                let levels = [hash1(1, i), hash1(2, x), hash1(3, y), x * y / 8 + hash1(4, i) % 9];
                levels[(y / 10 % 4) as usize].to_le_bytes()
            };
            let pixels: Vec<_> = (0..width * height).map(pixel).collect();
            let mut file = Vec::new();
            let mut encoder = png::Encoder::new(&mut file, width, height);
            encoder.set_color(if has_alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
            let mut strips = PngStrips::new(encoder, width, has_alpha).unwrap();
            if has_alpha {
                strips = strips.unpatterned();
            }
            pixels.chunks(600 * width as usize).for_each(|band| strips.add(band).unwrap());
            strips.finish().unwrap();

            let mut decoder = png::Decoder::new(io::Cursor::new(file));
            decoder.ignore_checksums(false);
            let mut reader = decoder.read_info().unwrap();
            let mut read = vec![0; reader.output_buffer_size().unwrap()];
            reader.next_frame(&mut read).unwrap();
            reader.finish().unwrap();
            let written = pixels.iter().flat_map(|pixel| &pixel[..3 + usize::from(has_alpha)]);
            assert!(written.eq(&read), "{width} by {height}");
        }
    }
}
