//! A picture, averaged down as it is decoded so that memory follows the world's size, not the file's.

use std::sync::OnceLock;

use glam::{DVec2, Vec2, Vec3};

use super::page::{Outline, SEARCH_PIXELS};
use super::painted::{NOMINAL_PIXELS, Painting};
use super::transverse_mercator::TransverseMercator;
use crate::algorithms::{FlatRaster, position_in};
use crate::{Bounds, LatLon};

/// The shares of red and blue in a colour's grey.
const RED_SHARE: f32 = 0.299;
const BLUE_SHARE: f32 = 0.114;
/// About this many of the file's own pixels are kept, to judge what kind of picture it is.
const SURVEY_PIXELS: usize = 200_000;
/// The line around an oval map is no wider than this share of the map's height.
const RIM_SHARE: f64 = 0.008;

/// One pixel of the file.
#[derive(Clone, Copy)]
pub(super) struct Pixel {
    /// In the file's own units; not finite where it is transparent or has no data.
    pub grey: f32,
    /// Red and blue, each less green, in the same units.
    pub tint: Vec2,
}

impl Pixel {
    pub const CLEAR: Self = Self { grey: f32::NAN, tint: Vec2::ZERO };

    /// From grey, grey and alpha, RGB or RGBA.
    #[inline]
    pub fn from_channels(channels: &[f32], opaque: f32) -> Self {
        match *channels {
            [_, alpha] | [_, _, _, alpha] if alpha < opaque / 2.0 => Self::CLEAR,
            // Written so that equal channels give exactly their value.
            [red, green, blue, ..] => Self {
                grey: green + RED_SHARE * (red - green) + BLUE_SHARE * (blue - green),
                tint: Vec2::new(red, blue) - green,
            },
            [grey, ..] => Self { grey, tint: Vec2::ZERO },
            [] => Self::CLEAR,
        }
    }
}

/// The file's pixels that fall in one of the raster's.
#[derive(Clone, Copy, Default)]
pub(super) struct PixelBin {
    sum: f32,
    pixels: u16,
    opaque: u16,
    /// Opaque and above black.
    lit: u16,
}

impl PixelBin {
    /// The mean of the opaque pixels, if there are any.
    pub fn grey(self) -> Option<f32> {
        (self.opaque > 0).then(|| self.sum / f32::from(self.opaque))
    }

    pub fn opaque_share(self) -> f32 {
        f32::from(self.opaque) / f32::from(self.pixels.max(1))
    }

    pub fn lit_share(self) -> f32 {
        f32::from(self.lit) / f32::from(self.pixels.max(1))
    }
}

/// What a file says of itself.
#[derive(Default)]
pub(super) struct Stated {
    /// Metres at black and white.
    pub height_range: Option<[f64; 2]>,
    /// Metres at a value of 0, and for each unit more.
    pub scale_m: Option<[f64; 2]>,
    pub is_georeferenced: bool,
    /// Whether its values are rough heights in metres, within coasts that are cut out.
    pub is_sketch: bool,
    pub bounds: Option<Bounds>,
    /// A centre, and a width in kilometres.
    pub square: Option<(LatLon, f64)>,
    /// A projection, and the south-western and north-eastern corners in it.
    pub transverse: Option<(TransverseMercator, [DVec2; 2])>,
    /// The name of a projection that cannot be placed.
    pub projection: Option<String>,
    pub radius_km: Option<f64>,
}

pub struct UserMap {
    pub source_size: [usize; 2],
    /// The value of white, for formats that fix it.
    pub(super) white: Option<f32>,
    pub(super) stated: Stated,
    /// The least and greatest opaque values.
    pub(super) extremes: [f32; 2],
    pub(super) survey: Vec<Pixel>,
    survey_stride: usize,
    bin_of_column: Vec<usize>,
    bins: FlatRaster<PixelBin>,
    /// The sum of each bin's tints; empty for a picture in greys.
    tints: FlatRaster<Vec2>,
    pub(super) outline: Option<Outline>,
    /// These are slow to find, and the window reads one picture many times.
    pub(super) is_drawing: OnceLock<bool>,
    painting: OnceLock<Painting>,
}

impl UserMap {
    pub(super) fn new(source_size: [usize; 2], least_width: usize) -> Self {
        let [width, height] = source_size;
        // The floor keeps a bin's pixel count within 16 bits.
        let least_width = least_width.max(1024);
        let size = [(width, least_width), (height, least_width / 2)]
            .map(|(length, least)| length / (length / least).max(1));
        Self {
            source_size,
            white: None,
            stated: Stated::default(),
            extremes: [f32::INFINITY, f32::NEG_INFINITY],
            survey: Vec::new(),
            survey_stride: (width * height / SURVEY_PIXELS).isqrt().max(1),
            bin_of_column: (0..width).map(|x| (2 * x + 1) * size[0] / (2 * width)).collect(),
            bins: FlatRaster { size, values: vec![PixelBin::default(); size[0] * size[1]] },
            tints: FlatRaster { size: [0; 2], values: Vec::new() },
            outline: None,
            is_drawing: OnceLock::new(),
            painting: OnceLock::new(),
        }
    }

    /// Takes pixels of row `y`, each with its column.
    pub(super) fn add_row(&mut self, y: usize, pixels: impl Iterator<Item = (usize, Pixel)>) {
        let size = self.bins.size;
        let first = (2 * y + 1) * size[1] / (2 * self.source_size[1]) * size[0];
        let is_surveyed = y.is_multiple_of(self.survey_stride);
        for (x, pixel) in pixels {
            let index = first + self.bin_of_column[x];
            let bin = &mut self.bins.values[index];
            bin.pixels += 1;
            if pixel.grey.is_finite() {
                bin.sum += pixel.grey;
                bin.opaque += 1;
                bin.lit += u16::from(pixel.grey > 0.0);
                let [least, greatest] = self.extremes;
                self.extremes = [least.min(pixel.grey), greatest.max(pixel.grey)];
                if pixel.tint != Vec2::ZERO {
                    self.tints.size = size;
                    self.tints.values.resize(size[0] * size[1], Vec2::ZERO);
                    self.tints.values[index] += pixel.tint;
                }
            }
            if is_surveyed && x.is_multiple_of(self.survey_stride) {
                self.survey.push(pixel);
            }
        }
    }

    pub(super) fn plane<T: Send>(&self, quantity: impl Fn(PixelBin) -> T + Sync) -> FlatRaster<T> {
        self.bins.map(quantity)
    }

    pub(super) fn bin_at(&self, position: DVec2) -> PixelBin {
        self.bins.values[self.bins.index_at(position)]
    }

    pub(super) fn painting(&self) -> &Painting {
        if let Some(painting) = self.painting.get() {
            return painting;
        }
        // Not inside the lock, for which a job that this thread steals meanwhile could wait.
        let rectangle = self.outline.filter(|outline| !outline.is_oval());
        let painting = Painting::new(&self.colours(NOMINAL_PIXELS), rectangle);
        self.painting.get_or_init(|| painting)
    }

    /// The inside of the line around an oval map.
    pub(super) fn oval(&self) -> Option<Outline> {
        self.outline.filter(Outline::is_oval).map(|oval| oval.inset(RIM_SHARE))
    }

    /// Looks for paper around the map, and makes that around an oval transparent.
    pub(super) fn find_outline(&mut self) {
        if !self.stated.is_georeferenced
            && self.stated.bounds.is_none()
            && self.stated.square.is_none()
        {
            self.outline =
                Outline::find(&self.colours(SEARCH_PIXELS), !self.tints.values.is_empty());
        }
        let Some(oval) = self.oval() else { return };
        let size @ [width, height] = self.bins.size;
        let stride = (width * height / SURVEY_PIXELS).isqrt().max(1);
        self.survey.clear();
        self.extremes = [f32::INFINITY, f32::NEG_INFINITY];
        for (at, bin) in self.bins.values.iter_mut().enumerate() {
            let [x, y] = [at % width, at / width];
            let mut no_tint = Vec2::ZERO;
            let tint = self.tints.values.get_mut(at).unwrap_or(&mut no_tint);
            if !oval.holds(position_in(size, x, y)) {
                *bin = PixelBin { pixels: bin.pixels, ..PixelBin::default() };
                *tint = Vec2::ZERO;
            }
            let pixel = bin
                .grey()
                .map_or(Pixel::CLEAR, |grey| Pixel { grey, tint: *tint / f32::from(bin.opaque) });
            self.extremes = [self.extremes[0].min(pixel.grey), self.extremes[1].max(pixel.grey)];
            if x.is_multiple_of(stride) && y.is_multiple_of(stride) {
                self.survey.push(pixel);
            }
        }
    }

    /// As premultiplied red, green, blue and alpha.
    pub fn bytes(&self, most_pixels: usize) -> FlatRaster<[u8; 4]> {
        let bytes =
            |colour: Vec3| colour.extend(1.0).to_array().map(|share| (255.0 * share + 0.5) as u8);
        self.colours(most_pixels).map(|colour| colour.map_or([0; 4], bytes))
    }

    /// Floats and wide integers fix no white, so take the first usual one that fits.
    pub(super) fn black_and_white(&self) -> [f32; 2] {
        let [least, greatest] = self.extremes;
        let usual = [1.0, 255.0, 65_535.0, u32::MAX as f32].into_iter().find(|&w| greatest <= w);
        match self.white.or(usual) {
            Some(white) if least >= 0.0 => [0.0, white],
            _ => [least, greatest.max(least + 1e-3)],
        }
    }

    /// Red, green and blue from 0 to 1, no more than so many pixels a side; `None` is transparent.
    pub fn colours(&self, most_pixels: usize) -> FlatRaster<Option<Vec3>> {
        let [black, white] = self.black_and_white();
        let [width, height] = self.bins.size;
        let size = [width, height]
            .map(|side| (side * most_pixels).div_ceil(width.max(height).max(most_pixels)));
        let span = |at: usize, length: usize, of: usize| at * length / of..(at + 1) * length / of;
        FlatRaster::from_fn(size, |x, y| {
            let mut sum = Vec3::ZERO;
            let mut opaque = 0.0;
            let mut pixels = 0.0;
            let columns = span(x, width, size[0]);
            for at in
                span(y, height, size[1]).flat_map(|y| columns.clone().map(move |x| y * width + x))
            {
                let bin = self.bins.values[at];
                let tint = self.tints.values.get(at).copied().unwrap_or_default();
                sum += tint.extend(bin.sum);
                opaque += f32::from(bin.opaque);
                pixels += f32::from(bin.pixels);
            }
            let Vec3 { x: red, y: blue, z: grey } = sum / opaque;
            let green = grey - RED_SHARE * red - BLUE_SHARE * blue - black;
            (2.0 * opaque > pixels).then(|| (green + Vec3::new(red, 0.0, blue)) / (white - black))
        })
    }

    /// Turns and mirrors it as an EXIF or TIFF orientation, from 1 to 8, asks.
    pub(super) fn orient(&mut self, orientation: u16) {
        fn turned<T: Copy + Send + Sync>(plane: &FlatRaster<T>, orientation: u16) -> FlatRaster<T> {
            let [width, height] = plane.size;
            let is_swapped = orientation > 4;
            FlatRaster::from_fn(
                if is_swapped { [height, width] } else { [width, height] },
                |x, y| {
                    let (x, y) = if is_swapped { (y, x) } else { (x, y) };
                    let x = if matches!(orientation, 2 | 3 | 7 | 8) { width - 1 - x } else { x };
                    let y = if matches!(orientation, 3 | 4 | 6 | 7) { height - 1 - y } else { y };
                    plane.values[y * width + x]
                },
            )
        }
        if (2..=8).contains(&orientation) {
            self.bins = turned(&self.bins, orientation);
            self.tints = turned(&self.tints, orientation);
            self.source_size.rotate_left(usize::from(orientation > 4));
        }
    }
}
