//! A picture, averaged down as it is decoded so that memory follows the world's size, not the file's.

use std::f64::consts::PI;

use crate::base::math::lerp;
use crate::sphere::{Field, Grid, LatLon};

/// About this many of the file's own pixels are kept, to judge what kind of picture it is.
const SURVEY_PIXELS: usize = 200_000;

/// One pixel of the file.
#[derive(Clone, Copy)]
pub(super) struct Pixel {
    /// In the file's own units; not finite where it is transparent or has no data.
    pub grey: f32,
    /// Blue less red, in the same units.
    pub blueness: f32,
}

impl Pixel {
    pub const CLEAR: Self = Self { grey: f32::NAN, blueness: 0.0 };

    /// From grey, grey and alpha, RGB or RGBA.
    #[inline]
    pub fn from_channels(channels: &[f32], opaque: f32) -> Self {
        match *channels {
            [_, alpha] | [_, _, _, alpha] if alpha < opaque / 2.0 => Self::CLEAR,
            // Written so that equal channels give exactly their value.
            [red, green, blue, ..] => Self {
                grey: green + 0.299 * (red - green) + 0.114 * (blue - green),
                blueness: blue - red,
            },
            [grey, ..] => Self { grey, blueness: 0.0 },
            [] => Self::CLEAR,
        }
    }
}

/// The file's pixels that fall in one of the raster's.
#[derive(Clone, Copy, Default)]
pub(super) struct Bin {
    sum: f32,
    pixels: u16,
    opaque: u16,
    /// Opaque and above black.
    lit: u16,
}

impl Bin {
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

pub(super) struct Raster {
    pub source_size: [usize; 2],
    /// The value of white, for formats that fix it.
    pub white: Option<f32>,
    /// Metres at black and white, if the file says.
    pub height_range: Option<[f64; 2]>,
    pub is_georeferenced: bool,
    /// The least and greatest opaque values.
    pub extremes: [f32; 2],
    pub survey: Vec<Pixel>,
    survey_stride: usize,
    size: [usize; 2],
    bin_of_column: Vec<usize>,
    bins: Vec<Bin>,
}

impl Raster {
    pub fn new(source_size: [usize; 2], least_width: usize) -> Self {
        let [width, height] = source_size;
        // The floor keeps a bin's pixel count within 16 bits.
        let least_width = least_width.max(1024);
        let size = [(width, least_width), (height, least_width / 2)]
            .map(|(length, least)| length / (length / least).max(1));
        Self {
            source_size,
            white: None,
            height_range: None,
            is_georeferenced: false,
            extremes: [f32::INFINITY, f32::NEG_INFINITY],
            survey: Vec::new(),
            survey_stride: (width * height / SURVEY_PIXELS).isqrt().max(1),
            size,
            bin_of_column: (0..width).map(|x| (2 * x + 1) * size[0] / (2 * width)).collect(),
            bins: vec![Bin::default(); size[0] * size[1]],
        }
    }

    /// Takes pixels of row `y`, each with its column.
    pub fn add_row(&mut self, y: usize, pixels: impl Iterator<Item = (usize, Pixel)>) {
        let row = (2 * y + 1) * self.size[1] / (2 * self.source_size[1]);
        let bins = &mut self.bins[row * self.size[0]..][..self.size[0]];
        let is_surveyed = y.is_multiple_of(self.survey_stride);
        for (x, pixel) in pixels {
            let bin = &mut bins[self.bin_of_column[x]];
            bin.pixels += 1;
            if pixel.grey.is_finite() {
                bin.sum += pixel.grey;
                bin.opaque += 1;
                bin.lit += u16::from(pixel.grey > 0.0);
                let [least, greatest] = self.extremes;
                self.extremes = [least.min(pixel.grey), greatest.max(pixel.grey)];
            }
            if is_surveyed && x.is_multiple_of(self.survey_stride) {
                self.survey.push(pixel);
            }
        }
    }

    /// Puts a quantity on the grid: averaged over each cell where pixels are smaller than cells,
    /// and interpolated where they are larger.
    pub fn resample(&self, grid: &Grid, quantity: impl Fn(Bin) -> f32) -> Field<f32> {
        let plane =
            Plane { size: self.size, values: self.bins.iter().map(|&b| quantity(b)).collect() };
        let [width, height] = self.size.map(|length| length as f64);
        let cell_angle = grid.spacing_m() / grid.radius_m();
        Field::from_fn(grid, |cell| {
            let direction = grid.direction(cell);
            let place = LatLon::of(direction);
            let x = (place.lon / 360.0 + 0.5) * width - 0.5;
            let y = (0.5 - place.lat / 180.0) * height - 0.5;
            let parallel = direction.truncate().length().max(cell_angle);
            let columns = taps(x, cell_angle * width / (2.0 * PI * parallel));
            let rows = taps(y, cell_angle * height / PI);
            let count = columns.len() * rows.len();
            if count == 1 {
                return plane.cubic(x, y);
            }
            let places = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
            places.map(|(x, y)| plane.linear(x, y)).sum::<f32>() / count as f32
        })
    }
}

/// Places that, each a pixel wide, cover a footprint.
fn taps(centre: f64, footprint: f64) -> impl ExactSizeIterator<Item = f64> + Clone {
    let count = ((footprint + 0.75) as usize).clamp(1, 12);
    let gap = if count > 1 { (footprint - 1.0) / (count - 1) as f64 } else { 0.0 };
    (0..count).map(move |i| centre + gap * (i as f64 - (count - 1) as f64 / 2.0))
}

struct Plane {
    size: [usize; 2],
    values: Vec<f32>,
}

impl Plane {
    /// Wraps at 180°, and continues over the poles.
    fn at(&self, mut x: i32, mut y: i32) -> f32 {
        let [width, height] = self.size.map(|length| length as i32);
        if !(0..height).contains(&y) {
            y = (if y < 0 { -1 - y } else { 2 * height - 1 - y }).clamp(0, height - 1);
            x += width / 2;
        }
        if !(0..width).contains(&x) {
            x = x.rem_euclid(width);
        }
        self.values[y as usize * self.size[0] + x as usize]
    }

    fn linear(&self, x: f64, y: f64) -> f32 {
        let [(x, along), (y, down)] = [x, y].map(split);
        let row = |y| lerp(self.at(x, y), self.at(x + 1, y), along);
        lerp(row(y), row(y + 1), down)
    }

    fn cubic(&self, x: f64, y: f64) -> f32 {
        let [(x, along), (y, down)] = [x, y].map(split);
        let row = |dy| catmull_rom([-1, 0, 1, 2].map(|dx| self.at(x + dx, y + dy)), along);
        catmull_rom([-1, 0, 1, 2].map(row), down)
    }
}

fn split(coordinate: f64) -> (i32, f32) {
    let whole = coordinate.floor();
    (whole as i32, (coordinate - whole) as f32)
}

/// Held between the middle two values, since an overshoot beside a cliff would invent a coast.
fn catmull_rom([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    let bend = 2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a);
    (b + 0.5 * t * (c - a + t * bend)).max(b.min(c)).min(b.max(c))
}
