//! A coloured map, painted a band at a time.

use glam::UVec2;
use std::ops::Range;

use rayon::prelude::*;
use terrella_planet::{Progress, Result};
use tiny_skia::{ColorU8, PixmapMut, PremultipliedColorU8};

use super::backdrop::Backdrop;
use super::flatten::{flatten, thumbnail};
use super::overlay::Under;
use super::painter::{APRON, Painter};
use super::raster::{MapRaster, spans};
use super::{MapPage, MapSource, backdrop, overlay};
use crate::map::overlay::{MapMark, PagePart};
use crate::map::{MapOptions, Style};

/// Marks are drawn in strips of this many rows, a thread to each.
const STRIP_ROWS: u32 = 256;

enum PictureGround<'a> {
    Painted(Box<(MapRaster<'a>, Painter)>),
    Drawn(Backdrop),
}

pub struct Picture<'a> {
    pub page: MapPage,
    ground: PictureGround<'a>,
    pub marks: Vec<MapMark>,
    pub notes: Vec<String>,
    pub parts: Vec<PagePart>,
    /// Whether it is all black and white.
    pub is_black: bool,
    /// Whether the marks are kept out of its pixels, for a format that has its own.
    is_vector: bool,
    pub has_alpha: bool,
    progress: &'a Progress,
}

impl<'a> Picture<'a> {
    pub fn new(
        source: &MapSource<'a>,
        options: &MapOptions,
        page: MapPage,
        is_vector: bool,
    ) -> Result<Self> {
        let colouring = &options.colouring;
        let has_paper = is_vector
            || colouring.style != Style::Natural
            || options.overlays.frame
            || page.print.is_some();
        let (ground, (mut marks, notes, parts)) = if colouring.style == Style::Natural {
            let raster = source.raster(page.frame)?;
            raster.reader.prepare(colouring.layer);
            let laid_out = overlay::lay_out(
                source,
                options,
                &page,
                &Under::Painted(&raster.reader),
                has_paper,
            )?;
            let painter = Painter::new(colouring, &raster, page.dpi.map_or(1.0, |_| page.unit));
            (PictureGround::Painted((raster, painter).into()), laid_out)
        } else {
            source.progress.begin("Reading the ground", 0.0..0.4)?;
            let (sheet, rivers) = backdrop::survey(source, colouring, &page)?;
            source.progress.begin("Drawing", 0.4..0.7)?;
            let backdrop = Backdrop::new(source, colouring, &page, &sheet)?;
            let laid_out = overlay::lay_out(
                source,
                options,
                &page,
                &Under::Drawn(&sheet, &rivers, &backdrop),
                has_paper,
            )?;
            source.progress.begin("Exporting", 0.7..1.0)?;
            (PictureGround::Drawn(backdrop), laid_out)
        };
        let has_alpha = !has_paper && page.frame.has_corners_off_the_map();
        let is_black = colouring.style == Style::Ink;
        if page.print.is_some() && (is_vector || is_black) {
            let under = match &ground {
                PictureGround::Drawn(backdrop) => backdrop.clone(),
                PictureGround::Painted(_) => thumbnail(source, colouring, &page)?,
            };
            flatten(&mut marks, &under, page.frame.size.as_dvec2(), is_black);
        }
        Ok(Self {
            page,
            ground,
            marks,
            notes,
            parts,
            is_black,
            is_vector,
            has_alpha,
            progress: source.progress,
        })
    }

    /// What a drawn style has under its marks.
    pub fn backdrop(&self) -> Option<&Backdrop> {
        if let PictureGround::Drawn(backdrop) = &self.ground { Some(backdrop) } else { None }
    }

    pub fn is_shaded_relief(&self) -> bool {
        matches!(&self.ground, PictureGround::Painted(both) if both.1.is_shaded_relief())
    }

    /// Of its pixels. A format with marks of its own adds the margins too.
    pub fn size(&self) -> UVec2 {
        if self.is_vector { self.page.frame.size } else { self.page.size() }
    }

    /// sRGB with straight alpha.
    pub fn band(&self, rows: Range<u32>) -> Result<Vec<[u8; 4]>> {
        let map = self.page.frame.size;
        let border = (self.size() - map) / 2;
        if border == UVec2::ZERO {
            return self.band_of_map(rows);
        }
        let width = self.size().x as usize;
        let mut band = vec![[u8::MAX; 4]; rows.len() * width];
        let [first, end] =
            [rows.start, rows.end].map(|row| row.saturating_sub(border.y).min(map.y));
        if first < end {
            let lines = band.chunks_mut(width).skip((first + border.y - rows.start) as usize);
            for (line, own) in lines.zip(self.band_of_map(first..end)?.chunks(map.x as usize)) {
                line[border.x as usize..][..own.len()].copy_from_slice(own);
            }
        }
        Ok(band)
    }

    fn band_of_map(&self, rows: Range<u32>) -> Result<Vec<[u8; 4]>> {
        let size = self.page.frame.size;
        let mut band = match &self.ground {
            PictureGround::Painted(both) => {
                both.0.band(rows.clone(), APRON, [0; 4], |block| both.1.paint(block))?
            }
            PictureGround::Drawn(backdrop) => {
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
