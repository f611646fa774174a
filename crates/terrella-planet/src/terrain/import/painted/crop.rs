//! Cuts off a map's margins and its frame.

use glam::{DVec2, Vec3};

use crate::algorithms::{FlatRaster, position_in};
use crate::terrain::import::page::Outline;

/// A frame ends within this share of the picture from its edge, along this share of that edge.
const FRAME_SHARE: f32 = 0.07;
const STRAIGHT_SHARE: f32 = 0.85;
/// It is a line that is darker than this, or a band on all four sides that differs by this from the map.
const FRAME_BRIGHTNESS: f32 = 0.45;
const FRAME_CONTRAST: f32 = 0.15;
/// In nominal pixels: how far from a frame the map is clear of it.
const FRAME_GAP: f32 = 7.0;

/// Where a sheet lies in the whole picture, in pixels.
#[derive(Clone, Copy)]
pub(super) struct SheetCrop {
    corner: [usize; 2],
    size: [usize; 2],
    whole: [usize; 2],
}

impl SheetCrop {
    pub fn inside_frame(
        picture: &FlatRaster<Option<Vec3>>,
        margins: Option<Outline>,
        unit: f32,
    ) -> Self {
        let whole = picture.size;
        let pixel =
            |shares: DVec2| [0, 1].map(|axis| (shares[axis] * whole[axis] as f64).round() as usize);
        let [[x0, y0], [x1, y1]] =
            margins.map_or([[0, 0], whole], |rectangle| [rectangle.min, rectangle.max].map(pixel));
        let [width, height] = [x1 - x0, y1 - y0];
        let gap = ((FRAME_GAP * unit) as usize).max(2);
        let colour = |x: usize, y: usize| picture.values[(y + y0) * whole[0] + x + x0];
        let sides = [
            PictureEdge { size: [width, height], gap, colour: &colour },
            PictureEdge { size: [width, height], gap, colour: &|x, y| colour(width - 1 - x, y) },
            PictureEdge { size: [height, width], gap, colour: &|y, x| colour(x, y) },
            PictureEdge { size: [height, width], gap, colour: &|y, x| colour(x, height - 1 - y) },
        ];
        let bands: Option<Vec<usize>> = sides.iter().map(PictureEdge::band_depth).collect();
        let [left, right, top, bottom] = std::array::from_fn(|nth| {
            sides[nth].line_depth().or(bands.as_ref().map(|depths| depths[nth])).unwrap_or(0)
        });
        Self {
            corner: [x0 + left, y0 + top],
            size: [width - left - right, height - top - bottom],
            whole,
        }
    }

    pub fn cut<T: Copy + Send + Sync>(self, picture: &FlatRaster<T>) -> FlatRaster<T> {
        let [left, top] = self.corner;
        FlatRaster::from_fn(self.size, |x, y| picture.values[(y + top) * self.whole[0] + x + left])
    }

    fn lengths(self) -> [DVec2; 3] {
        [self.corner, self.size, self.whole].map(|pair| DVec2::from(pair.map(|of| of as f64)))
    }

    /// From shares of the whole picture to shares of the sheet.
    pub fn to_sheet(self, position: DVec2) -> DVec2 {
        let [corner, size, whole] = self.lengths();
        (position * whole - corner) / size
    }

    pub fn to_picture(self, position: DVec2) -> DVec2 {
        let [corner, size, whole] = self.lengths();
        (position * size + corner) / whole
    }

    /// A plane of the sheet, of any size, over the whole picture: it runs on under the frame.
    pub fn unframed(self, plane: FlatRaster) -> FlatRaster {
        if self.size == self.whole {
            return plane;
        }
        let size = [0, 1].map(|axis| self.whole[axis] * plane.size[axis] / self.size[axis]);
        FlatRaster::from_fn(size, |x, y| {
            plane.values[plane.index_at(self.to_sheet(position_in(size, x, y)))]
        })
    }
}

/// One edge of a picture. Its size and its colours are by the depth, and then the way along the edge.
struct PictureEdge<'a> {
    size: [usize; 2],
    gap: usize,
    colour: &'a dyn Fn(usize, usize) -> Option<Vec3>,
}

impl PictureEdge<'_> {
    /// The share of the middle of the edge that a test picks.
    fn share(&self, is_picked: impl Fn(usize) -> bool) -> f32 {
        let middle = self.size[1] / 10..self.size[1] - self.size[1] / 10;
        middle.clone().filter(|&at| is_picked(at)).count() as f32 / middle.len() as f32
    }

    /// How far in the map begins, after the deepest place at which a frame ends.
    fn depth_after(&self, ends_at: impl Fn(usize) -> bool) -> Option<usize> {
        let across = self.size[0];
        let depths = 0..(FRAME_SHARE * across as f32) as usize;
        let mut depths = depths.filter(|depth| 4 * (depth + self.gap) < across);
        depths.rfind(|&depth| ends_at(depth)).map(|depth| depth + self.gap)
    }

    fn line_depth(&self) -> Option<usize> {
        let dark = |depth: usize| {
            self.share(|at| {
                (self.colour)(depth, at).is_some_and(|of| of.max_element() < FRAME_BRIGHTNESS)
            })
        };
        self.depth_after(|depth| dark(depth) > STRAIGHT_SHARE && dark(depth + self.gap) < 0.5)
    }

    /// A band differs from the map all the way out, which a line of a grid does not.
    fn band_depth(&self) -> Option<usize> {
        let differs = |outer: usize, inner: usize| {
            let colours = |at: usize| (self.colour)(outer, at).zip((self.colour)(inner, at));
            self.share(|at| colours(at).is_some_and(|(a, b)| a.distance(b) > FRAME_CONTRAST))
                > STRAIGHT_SHARE
        };
        self.depth_after(|depth| {
            let inner = depth + self.gap;
            depth > 2 * self.gap && differs(depth, inner) && differs(depth / 2, inner)
        })
    }
}
