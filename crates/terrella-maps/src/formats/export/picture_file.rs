//! A painted map as a PNG or a JPEG, written a band at a time.

use std::cell::RefCell;
use std::io;
use std::io::Write;
use std::ops::Range;

use image::codecs::jpeg::{JpegEncoder, PixelDensity};
use image::{GenericImageView, Rgb};
use terrella_planet::Error;

use super::FileFormat;
use super::png_strips::{PngStrips, as_io};
use crate::map::mix;
use crate::map::paint::Picture;
use crate::map::paint::backdrop::Backdrop;
use crate::map::paint::raster::{BAND_ROWS, spans};

const JPEG_QUALITY: u8 = 92;

impl Picture<'_> {
    /// As a JPEG if that is the format, and else as a PNG.
    pub fn write_pixels(&self, format: FileFormat, out: &mut impl Write) -> io::Result<()> {
        if format == FileFormat::Jpeg { self.write_jpeg(out) } else { self.write_png(out) }
    }

    /// What lies under the marks, as a JPEG with its size; `None` if that is plain paper.
    pub fn ground_jpeg(&self) -> io::Result<Option<(Vec<u8>, glam::UVec2)>> {
        let mut bytes = Vec::new();
        let size = match self.backdrop() {
            Some(Backdrop { colours, .. }) if colours.len() == 1 => return Ok(None),
            Some(Backdrop { size, colours, .. }) if self.page.dpi.is_none() => {
                let mut encoder = JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY);
                encoder
                    .encode(colours.as_flattened(), size.x, size.y, image::ExtendedColorType::Rgb8)
                    .map_err(io::Error::other)?;
                *size
            }
            _ => self.write_jpeg(&mut bytes).map(|()| self.page.frame.size)?,
        };
        Ok(Some((bytes, size)))
    }

    /// Off the map it is transparent.
    pub fn write_png(&self, out: &mut impl Write) -> io::Result<()> {
        let size = self.size();
        let has_alpha = self.has_alpha;
        let mut encoder = png::Encoder::new(out, size.x, size.y);
        encoder.set_color(if has_alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let per_metre = self.page.dpi.map(|dpi| (dpi / 0.0254).round() as u32);
        encoder.set_pixel_dims(per_metre.map(|count| png::PixelDimensions {
            xppu: count,
            yppu: count,
            unit: png::Unit::Meter,
        }));
        let mut strips = PngStrips::new(encoder, size.x, has_alpha)?;
        if self.is_shaded_relief() {
            strips = strips.unpatterned();
        }
        for rows in spans(0..size.y, BAND_ROWS) {
            strips.add(&self.band(rows).map_err(io::Error::other)?)?;
        }
        strips.finish()
    }

    /// Off the map it is white.
    pub fn write_jpeg(&self, out: &mut impl Write) -> io::Result<()> {
        let pixels =
            OnDemand { picture: self, band: RefCell::default(), failure: RefCell::default() };
        let until_failure = UntilFailure { out, failure: &pixels.failure };
        let mut encoder = JpegEncoder::new_with_quality(until_failure, JPEG_QUALITY);
        self.page
            .dpi
            .into_iter()
            .for_each(|dpi| encoder.set_pixel_density(PixelDensity::dpi(dpi as u16)));
        let written = encoder.encode_image(&pixels);
        match (pixels.failure.into_inner(), written) {
            (Some(failure), _) => Err(io::Error::other(failure)),
            (None, Err(image::ImageError::IoError(error))) => Err(error),
            (None, written) => written.map_err(io::Error::other),
        }
    }
}

/// Lets `fill` write a PNG's rows, in order, without the whole picture ever being in memory.
pub fn write_png_rows<W: Write>(
    mut encoder: png::Encoder<W>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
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
        self.picture.size().into()
    }

    fn get_pixel(&self, x: u32, y: u32) -> Rgb<u8> {
        let (rows, pixels) = &mut *self.band.borrow_mut();
        if !rows.contains(&y) {
            let top = y - y % BAND_ROWS;
            *rows = top..(top + BAND_ROWS).min(self.height());
            *pixels = Vec::new();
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
