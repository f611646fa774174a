//! A rectangle of one face's lattice.

use glam::{DVec2, DVec3, IVec2};
use terrella_planet::base::simd::{Batch3, gathered};
use terrella_planet::sphere::{Face, TileId};

pub(super) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// A rectangle of one face's lattice, both corners included.
#[derive(Clone, Copy, Debug)]
pub(super) struct LatticePatch {
    pub face: Face,
    pub level: u8,
    pub min: IVec2,
    pub max: IVec2,
}

impl LatticePatch {
    /// The tile and its apron: first on its own face, then on each face that it touches.
    pub fn around(id: TileId, apron: i32) -> Vec<Self> {
        let size = 1 << id.level;
        let (min, max) = (id.origin(), id.origin() + id.intervals() as i32);
        let home = Self { face: id.face, level: id.level, min, max }.grown(apron);
        let beyond = |side: IVec2| {
            let on_edge = |point: IVec2| {
                IVec2::select(side.cmpeq(IVec2::ZERO), point, side.max(IVec2::ZERO) * size)
            };
            let touches = on_edge(min) == min || on_edge(max) == max;
            let (face, a) = id.face.fold(side, on_edge(home.min), size);
            let (_, b) = id.face.fold(side, on_edge(home.max) + side * apron, size);
            touches.then_some(Self { face, level: id.level, min: a.min(b), max: a.max(b) })
        };
        std::iter::once(home).chain(SIDES.into_iter().filter_map(beyond)).collect()
    }

    pub fn face_intervals(&self) -> i32 {
        1 << self.level
    }

    pub fn size(&self) -> IVec2 {
        self.max - self.min + 1
    }

    /// Wider by `samples` on each side, as far as the face goes.
    pub fn grown(&self, samples: i32) -> Self {
        let min = (self.min - samples).max(IVec2::ZERO);
        Self { min, max: (self.max + samples).min(IVec2::splat(self.face_intervals())), ..*self }
    }

    /// What this patch is refined from, with room for reaches that end outside it. Its corners are
    /// even, as every patch's are.
    pub fn coarser(&self) -> Self {
        let (min, max) = (self.min / 4 * 2, (self.max + 3) / 4 * 2);
        Self { level: self.level - 1, min, max, ..*self }.grown(6)
    }

    #[inline]
    pub fn lattice(&self, chart: DVec2) -> DVec2 {
        chart * f64::from(self.face_intervals())
    }

    #[inline]
    pub fn holds(&self, at: DVec2) -> bool {
        at.cmpge(self.min.as_dvec2()).all() && at.cmple(self.max.as_dvec2()).all()
    }

    /// A function from a sample's position in this patch to its place.
    pub fn directions(&self) -> impl Fn(usize, usize) -> DVec3 + use<> {
        let DirectionBatches { face, xs, ys } = self.direction_batches();
        move |x, y| face.direction_from_tangents(xs[x], ys[y])
    }

    /// The same for up to a batch of samples in one row.
    pub fn direction_batches(&self) -> DirectionBatches {
        let intervals = f64::from(self.face_intervals());
        let tangents = |low: i32, high: i32| -> Vec<f64> {
            (low..=high).map(|i| Face::tangent(f64::from(i) / intervals)).collect()
        };
        let xs = tangents(self.min.x, self.max.x);
        let ys = tangents(self.min.y, self.max.y);
        DirectionBatches { face: self.face, xs, ys }
    }
}

pub(super) struct DirectionBatches {
    pub(super) face: Face,
    xs: Vec<f64>,
    ys: Vec<f64>,
}

impl DirectionBatches {
    #[inline(always)]
    pub fn at(&self, columns: &[usize], y: usize) -> Batch3<f64> {
        let xs = gathered(&self.xs, columns);
        let y = self.ys[y];
        Batch3::from_fn(
            #[inline(always)]
            |i| self.face.direction_from_tangents(xs[i], y),
        )
    }
}
