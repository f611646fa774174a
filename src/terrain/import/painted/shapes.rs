//! Filters and morphology on a picture's planes.

use crate::terrain::import::Plane;

pub(super) type Mask = Plane<bool>;

impl Plane {
    /// Joins the values within a square of some reach: along the rows, and then down the columns.
    fn gathered(&self, reach: usize, join: impl Fn(f32, f32) -> f32 + Sync) -> Self {
        let along = |plane: &Self, [right, down]: [isize; 2]| {
            Self::from_fn(plane.size, |x, y| {
                let at =
                    |step: isize| plane.get(x as isize + right * step, y as isize + down * step);
                (1..=reach as isize).fold(at(0), |all, step| join(join(all, at(step)), at(-step)))
            })
        };
        along(&along(self, [1, 0]), [0, 1])
    }

    pub(super) fn blurred(&self, reach: usize) -> Self {
        self.gathered(reach, |a, b| a + b).map(|sum| sum / (2 * reach + 1).pow(2) as f32)
    }

    /// Without the dark lines that are no wider than twice the reach.
    pub(super) fn closed(&self, reach: usize) -> Self {
        self.gathered(reach, f32::max).gathered(reach, f32::min)
    }
}

impl Mask {
    pub(super) fn share(&self) -> f32 {
        self.values.iter().filter(|&&is_in| is_in).count() as f32 / self.values.len() as f32
    }

    pub(super) fn inverse(&self) -> Self {
        self.map(|is_in| !is_in)
    }

    pub(super) fn and(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a && b)
    }

    /// In pixels, to the nearest that is in the mask, by a chamfer.
    pub(super) fn distance(&self) -> Plane {
        let (mut away, [width, height]) =
            (self.map(|is_in| if is_in { 0.0 } else { 1e6f32 }), self.size);
        for _ in 0..2 {
            for (x, y) in
                (0..height).flat_map(|y| (0..width).map(move |x| (x as isize, y as isize)))
            {
                let straight = away.get(x - 1, y).min(away.get(x, y - 1)) + 1.0;
                let slanting =
                    away.get(x - 1, y - 1).min(away.get(x + 1, y - 1)) + std::f32::consts::SQRT_2;
                let own = &mut away.values[y as usize * width + x as usize];
                *own = own.min(straight).min(slanting);
            }
            away.values.reverse();
        }
        away
    }

    pub(super) fn grown(&self, pixels: f32) -> Self {
        self.distance().map(|away| away <= pixels)
    }

    pub(super) fn shrunk(&self, pixels: f32) -> Self {
        self.inverse().distance().map(|away| away > pixels)
    }

    /// Without what is no wider than twice `half_width`, unless it is within `reach` of a wider part's core.
    pub(super) fn without_threads(&self, half_width: f32, reach: f32) -> Self {
        if half_width < 1.0 {
            self.clone()
        } else {
            self.and(&self.shrunk(half_width).grown(reach))
        }
    }

    /// The pixels of each connected piece. With `wraps`, the left edge meets the right.
    pub(super) fn pieces(&self, wraps: bool) -> Vec<Vec<usize>> {
        let (mut is_left, mut pieces, last) = (self.values.clone(), Vec::new(), self.size[0] - 1);
        for start in 0..is_left.len() {
            let (mut piece, mut done) =
                (Vec::from_iter(std::mem::take(&mut is_left[start]).then_some(start)), 0);
            while let Some(&at) = piece.get(done) {
                let x = at % (last + 1);
                let across = (wraps && (x == 0 || x == last)).then(|| at - x + (last - x));
                piece.extend(
                    self.beside(at)
                        .chain(across)
                        .filter(|&next| std::mem::take(&mut is_left[next])),
                );
                done += 1;
            }
            pieces.extend((done > 0).then_some(piece));
        }
        pieces
    }

    pub(super) fn keeping(&self, wraps: bool, is_kept: impl Fn(&[usize]) -> bool) -> Self {
        let mut kept = self.clone();
        let dropped = self.pieces(wraps).into_iter().filter(|piece| !is_kept(piece));
        dropped.flatten().for_each(|at| kept.values[at] = false);
        kept
    }
}
