//! Coloured maps, as PNG or JPEG, written a band at a time.

use std::cell::RefCell;
use std::io::{self, Write};
use std::ops::Range;

use image::codecs::jpeg::JpegEncoder;
use image::{GenericImageView, Rgb};

use super::Export;
use super::overlay::Overlay;
use super::painter::{APRON, Painter};
use super::raster::{BAND_ROWS, Raster};
use crate::map::mix;
use crate::{Error, Marker, Result};

const JPEG_QUALITY: u8 = 92;

pub(super) struct Picture<'a> {
    raster: &'a Raster<'a>,
    painter: Painter,
    overlay: Overlay,
}

impl<'a> Picture<'a> {
    pub fn new(raster: &'a Raster, export: &Export, markers: &[Marker]) -> Result<Self> {
        let overlay = Overlay::lay_out(raster, export, markers)?;
        Ok(Self { raster, painter: Painter::new(export, raster), overlay })
    }

    pub fn into_notes(self) -> Vec<String> {
        self.overlay.notes
    }

    /// Off the map it is transparent.
    pub fn write_png(&self, out: &mut impl Write) -> io::Result<()> {
        let frame = &self.raster.frame;
        let has_alpha = frame.has_corners_off_the_map();
        let mut encoder = png::Encoder::new(out, frame.size.x, frame.size.y);
        encoder.set_color(if has_alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        write_png_rows(encoder, |rows_out| {
            for rows in self.raster.bands() {
                for row in self.band(rows).map_err(io::Error::other)?.chunks(frame.size.x as usize)
                {
                    let channels =
                        row.iter().flat_map(|pixel| &pixel[..3 + usize::from(has_alpha)]);
                    rows_out.write_all(&channels.copied().collect::<Vec<u8>>())?;
                }
            }
            Ok(())
        })
    }

    /// Off the map it is white.
    pub fn write_jpeg(&self, out: &mut impl Write) -> io::Result<()> {
        let pixels =
            OnDemand { picture: self, band: RefCell::default(), failure: RefCell::default() };
        let until_failure = UntilFailure { out, failure: &pixels.failure };
        let written =
            JpegEncoder::new_with_quality(until_failure, JPEG_QUALITY).encode_image(&pixels);
        match (pixels.failure.into_inner(), written) {
            (Some(failure), _) => Err(io::Error::other(failure)),
            (None, Err(image::ImageError::IoError(error))) => Err(error),
            (None, written) => written.map_err(io::Error::other),
        }
    }

    pub fn band(&self, rows: Range<u32>) -> Result<Vec<[u8; 4]>> {
        let mut band = self.raster.band(rows.clone(), APRON, [0; 4], |b| self.painter.paint(b))?;
        self.overlay.draw(&mut band, rows);
        Ok(band)
    }
}

/// Lets `fill` write a PNG's rows, in order, without the whole picture ever being in memory.
pub(super) fn write_png_rows<W: Write>(
    mut encoder: png::Encoder<W>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let as_io = |error| match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    };
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    let mut writer = encoder.write_header().map_err(as_io)?;
    let mut rows = writer.stream_writer_with_size(1 << 18).map_err(as_io)?;
    fill(&mut rows)?;
    rows.finish().map_err(as_io)?;
    writer.finish().map_err(as_io)
}

/// The JPEG encoder asks for pixels from the top down; this paints each band as it is reached.
struct OnDemand<'a> {
    picture: &'a Picture<'a>,
    band: RefCell<(Range<u32>, Vec<[u8; 4]>)>,
    failure: RefCell<Option<Error>>,
}

impl GenericImageView for OnDemand<'_> {
    type Pixel = Rgb<u8>;

    fn dimensions(&self) -> (u32, u32) {
        self.picture.raster.frame.size.into()
    }

    fn get_pixel(&self, x: u32, y: u32) -> Rgb<u8> {
        let (rows, pixels) = &mut *self.band.borrow_mut();
        if !rows.contains(&y) {
            let top = y - y % BAND_ROWS;
            (*rows, *pixels) = (top..(top + BAND_ROWS).min(self.height()), Vec::new());
            match self.picture.band(rows.clone()) {
                Ok(band) => *pixels = band,
                Err(error) => *self.failure.borrow_mut() = Some(error),
            }
        }
        let index = (y - rows.start) as usize * self.width() as usize + x as usize;
        let [red, green, blue, alpha] = pixels.get(index).copied().unwrap_or_default();
        Rgb(mix([255; 3], [red, green, blue], f32::from(alpha) / 255.0))
    }
}

/// Stops the encoder once painting has failed, which a pixel has no way to do.
struct UntilFailure<'a, W> {
    out: W,
    failure: &'a RefCell<Option<Error>>,
}

impl<W: Write> Write for UntilFailure<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match *self.failure.borrow() {
            Some(_) => Err(io::ErrorKind::Other.into()),
            None => self.out.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
