//! Reading a picture between its pixels.

use crate::algorithms::FlatRaster;
use crate::base::math::lerp;

/// Reads a plane between its pixels.
pub(super) struct PictureSampler<'a> {
    pub plane: &'a FlatRaster,
    /// Whether it joins itself at 180°, and continues over the poles.
    pub is_globe: bool,
}

impl PictureSampler<'_> {
    fn at(&self, mut x: i32, mut y: i32) -> f32 {
        let [width, height] = self.plane.size.map(|length| length as i32);
        if self.is_globe && !(0..height).contains(&y) {
            y = if y < 0 { -1 - y } else { 2 * height - 1 - y };
            x += width / 2;
        }
        if self.is_globe && !(0..width).contains(&x) {
            x = x.rem_euclid(width);
        }
        self.plane.get(x as isize, y as isize)
    }

    pub fn linear(&self, x: f64, y: f64) -> f32 {
        let [(x, along), (y, down)] = [x, y].map(split);
        let row = |y| lerp(self.at(x, y), self.at(x + 1, y), along);
        lerp(row(y), row(y + 1), down)
    }

    pub fn cubic(&self, x: f64, y: f64) -> f32 {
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
