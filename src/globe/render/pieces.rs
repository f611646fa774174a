//! A large picture, drawn in pieces: Windows resets a driver that spends two seconds on one
//! submission, and textures have a greatest size.
//!
//! The whole view is first drawn small. Water mirrors that, and names are hidden by its depth, so
//! neither shows a seam.

use glam::UVec2;
use image::{RgbaImage, imageops};
use terrella_planet::{Progress, Result};

use super::{RenderFrame, Renderer, present};
use crate::globe::Viewport;

/// In pixels that are drawn.
pub(crate) const PIECE_SIDE: u32 = 1536;

impl Renderer {
    /// The frame's picture, at all its quality's samples. Alpha is 255 on the ground and 0 in the sky.
    pub fn picture(
        &mut self,
        mut frame: RenderFrame,
        piece_side: u32,
        progress: &Progress,
    ) -> Result<RgbaImage> {
        let size = frame.viewport.size;
        let scale = frame.features.quality.render_scale();
        let piece_count = (size.as_dvec2() * scale / f64::from(piece_side)).element_product();
        if piece_count <= 1.0 && frame.size == (size.as_dvec2() * scale).round().as_uvec2() {
            self.draw(frame);
            return self.read();
        }
        self.load(&mut frame);
        self.prepare(frame.features);
        let shrink = piece_count
            .sqrt()
            .max(f64::from(size.max_element()) * scale / f64::from(4 * piece_side))
            .max(1.0);
        frame.draw_at((size.as_dvec2() * scale / shrink).ceil().as_uvec2());
        self.drawn = None;
        self.encode(&frame, None);
        let whole = self.targets.take();
        let Some(whole) = &whole else { return self.read() };

        // They are all of one size, and so share their targets.
        let most = UVec2::splat((f64::from(piece_side) / scale) as u32);
        let across = (size + most - 1) / most;
        let piece_size = (size + across - 1) / across;
        let mut picture = RgbaImage::new(size.x, size.y);
        let outcome = (0..across.element_product()).try_for_each(|index| {
            progress.check()?;
            let corner = UVec2::new(index % across.x, index / across.x) * piece_size;
            let piece = Viewport { corner, size: piece_size };
            self.encode(&frame.piece(piece, scale), Some(whole));
            self.labels.prepare(&self.gpu, &frame, piece);
            let pixels = present::read(&self.gpu, piece_size, |pass, target| {
                let Some(targets) = &self.targets else { return };
                let all = Viewport { corner: UVec2::ZERO, size: piece_size };
                self.presenter.present(&self.gpu, pass, target, targets.picture(), all);
                let depth = (&self.pipelines.layouts, whole, frame.features.quality);
                self.labels.draw(&self.gpu, pass, target.format(), depth);
            })?;
            imageops::replace(&mut picture, &pixels, corner.x.into(), corner.y.into());
            Ok(())
        });
        // They would mirror this view in the next.
        self.targets = None;
        outcome.map(|()| picture)
    }
}
