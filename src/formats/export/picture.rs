//! Coloured maps, as PNG or JPEG, written a band at a time.

use std::cell::RefCell;
use std::io::{self, Write};
use std::ops::Range;

use image::codecs::jpeg::{JpegEncoder, PixelDensity};
use image::{GenericImageView, Rgb};

use rayon::prelude::*;
use tiny_skia::{ColorU8, PixmapMut, PremultipliedColorU8};

use super::backdrop::{self, Backdrop};
use super::overlay::{self, Under};
use super::painter::{APRON, Painter};
use super::png_strips::{PngStrips, as_io};
use super::raster::{BAND_ROWS, Raster, spans};
use super::{Job, Page};
use crate::map::mix;
use crate::map::overlay::Mark;
use crate::{Error, Progress, Result, Style};

const JPEG_QUALITY: u8 = 92;
/// Marks are drawn in strips of this many rows, a thread to each.
const STRIP_ROWS: u32 = 256;

enum Ground<'a> {
    Painted(Box<(Raster<'a>, Painter)>),
    Drawn(Backdrop),
}

pub(super) struct Picture<'a> {
    pub page: Page,
    ground: Ground<'a>,
    pub marks: Vec<Mark>,
    pub notes: Vec<String>,
    /// Whether the marks are kept out of its pixels, for a format that has its own.
    is_vector: bool,
    has_alpha: bool,
    progress: &'a Progress,
}

impl<'a> Picture<'a> {
    pub fn new(job: &Job<'a>, page: Page, is_vector: bool) -> Result<Self> {
        let export = job.export;
        let has_paper = is_vector || export.style != Style::Natural || export.overlays.frame;
        let (ground, (marks, notes)) = if export.style == Style::Natural {
            let raster = job.raster(page.frame)?;
            let laid_out =
                overlay::lay_out(job, &page, &Under::Painted(&raster.reader), has_paper)?;
            let painter = Painter::new(export, &raster, page.dpi.map_or(1.0, |_| page.unit));
            (Ground::Painted((raster, painter).into()), laid_out)
        } else {
            job.progress.begin("Reading the ground", 0.0..0.4)?;
            let (sheet, rivers) = backdrop::survey(job, &page)?;
            job.progress.begin("Drawing", 0.4..0.7)?;
            let backdrop = Backdrop::new(job, &page, &sheet)?;
            let laid_out =
                overlay::lay_out(job, &page, &Under::Drawn(&sheet, &rivers, &backdrop), has_paper)?;
            job.progress.begin("Exporting", 0.7..1.0)?;
            (Ground::Drawn(backdrop), laid_out)
        };
        let has_alpha = !has_paper && page.frame.has_corners_off_the_map();
        Ok(Self { page, ground, marks, notes, is_vector, has_alpha, progress: job.progress })
    }

    /// What lies under the marks, as a JPEG with its size; `None` if that is plain paper.
    pub fn ground_jpeg(&self) -> io::Result<Option<(Vec<u8>, glam::UVec2)>> {
        let mut bytes = Vec::new();
        let size = match &self.ground {
            Ground::Drawn(Backdrop { colours, .. }) if colours.len() == 1 => return Ok(None),
            Ground::Drawn(Backdrop { size, colours }) => {
                let mut encoder = JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY);
                encoder
                    .encode(colours.as_flattened(), size.x, size.y, image::ExtendedColorType::Rgb8)
                    .map_err(io::Error::other)?;
                *size
            }
            Ground::Painted(_) => self.write_jpeg(&mut bytes).map(|()| self.page.frame.size)?,
        };
        Ok(Some((bytes, size)))
    }

    /// Off the map it is transparent.
    pub fn write_png(&self, out: &mut impl Write) -> io::Result<()> {
        let (frame, has_alpha) = (&self.page.frame, self.has_alpha);
        let mut encoder = png::Encoder::new(out, frame.size.x, frame.size.y);
        encoder.set_color(if has_alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let per_metre = self.page.dpi.map(|(dpi, _)| (dpi / 0.0254).round() as u32);
        encoder.set_pixel_dims(per_metre.map(|count| png::PixelDimensions {
            xppu: count,
            yppu: count,
            unit: png::Unit::Meter,
        }));
        let mut strips = PngStrips::new(encoder, frame.size.x, has_alpha)?;
        if matches!(&self.ground, Ground::Painted(both) if both.1.is_shaded_relief()) {
            strips = strips.unpatterned();
        }
        for rows in spans(0..frame.size.y, BAND_ROWS) {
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
            .for_each(|(dpi, _)| encoder.set_pixel_density(PixelDensity::dpi(dpi as u16)));
        let written = encoder.encode_image(&pixels);
        match (pixels.failure.into_inner(), written) {
            (Some(failure), _) => Err(io::Error::other(failure)),
            (None, Err(image::ImageError::IoError(error))) => Err(error),
            (None, written) => written.map_err(io::Error::other),
        }
    }

    /// sRGB with straight alpha.
    pub fn band(&self, rows: Range<u32>) -> Result<Vec<[u8; 4]>> {
        let size = self.page.frame.size;
        let mut band = match &self.ground {
            Ground::Painted(both) => {
                both.0.band(rows.clone(), APRON, [0; 4], |block| both.1.paint(block))?
            }
            Ground::Drawn(backdrop) => {
                self.progress.advance(rows.start as f32 / size.y as f32)?;
                backdrop.band(size, rows.clone())
            }
        };
        if !self.is_vector {
            let strips: Vec<_> = band
                .chunks_mut((size.x * STRIP_ROWS) as usize)
                .zip(spans(rows, STRIP_ROWS))
                .collect();
            strips.into_par_iter().for_each(|(strip, rows)| self.draw_marks(strip, rows));
        }
        Ok(band)
    }

    fn draw_marks(&self, strip: &mut [[u8; 4]], rows: Range<u32>) {
        let mut marks = self.marks.iter().filter(|mark| mark.reaches(&rows)).peekable();
        if marks.peek().is_none() {
            return;
        }
        for pixel in strip.iter_mut().filter(|pixel| pixel[3] < 255) {
            let [red, green, blue, alpha] = *pixel;
            *pixel = bytemuck::cast(ColorU8::from_rgba(red, green, blue, alpha).premultiply());
        }
        if let Some(mut pixmap) = PixmapMut::from_bytes(
            strip.as_flattened_mut(),
            self.page.frame.size.x,
            rows.len() as u32,
        ) {
            marks.for_each(|mark| mark.draw(&mut pixmap, rows.start, self.has_alpha));
        }
        for pixel in strip.iter_mut().filter(|pixel| pixel[3] < 255) {
            let plain = bytemuck::cast::<_, PremultipliedColorU8>(*pixel).demultiply();
            *pixel = [plain.red(), plain.green(), plain.blue(), plain.alpha()];
        }
    }
}

/// Lets `fill` write a PNG's rows, in order, without the whole picture ever being in memory.
pub(super) fn write_png_rows<W: Write>(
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
        self.picture.page.frame.size.into()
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
