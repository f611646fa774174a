//! Smooth reading of a latitude-longitude raster: a quadratic B-spline, which has no creases and
//! never overshoots.

/// The nine pixels around a place, and their weights.
pub struct Taps {
    row_starts: [usize; 3],
    columns: [usize; 3],
    row_weights: [f32; 3],
    column_weights: [f32; 3],
}

impl Taps {
    /// `east` and `north` run from 0 to 1 across a raster of `width` by `width / 2` pixels.
    #[inline(always)]
    pub fn new(east: f32, north: f32, width: usize) -> Self {
        let axis = |share: f32, count: usize| {
            let position = share * count as i32 as f32;
            // Casts to and from `usize` are slow.
            let pixel = (position as i32).clamp(0, count as i32 - 1);
            let past = position - pixel as f32;
            let pixel = pixel as usize;
            let before = 0.5 * (1.0 - past) * (1.0 - past);
            let after = 0.5 * past * past;
            (pixel, [before, 1.0 - before - after, after])
        };
        let height = width / 2;
        let (x, column_weights) = axis(east, width);
        let (y, row_weights) = axis(north, height);
        Self {
            row_starts: [y.saturating_sub(1) * width, y * width, (y + 1).min(height - 1) * width],
            columns: [
                if x == 0 { width - 1 } else { x - 1 },
                x,
                if x + 1 == width { 0 } else { x + 1 },
            ],
            row_weights,
            column_weights,
        }
    }

    #[inline(always)]
    pub fn blend<const N: usize>(&self, raster: &[[f32; N]]) -> [f32; N] {
        let mut sum = [0.0; N];
        for (row_start, row_weight) in self.row_starts.into_iter().zip(self.row_weights) {
            let [west, middle, east] = self.columns;
            let [west, middle, east] =
                [&raster[row_start + west], &raster[row_start + middle], &raster[row_start + east]];
            let [a, b, c] = self.column_weights;
            for i in 0..N {
                sum[i] += row_weight * (a * west[i] + b * middle[i] + c * east[i]);
            }
        }
        sum
    }
}
