//! The coarse latitude-longitude grid, and a year's values on it. Distances are in megametres (Mm).

use std::f32::consts::PI;
use std::ops::{Index, IndexMut};

use super::lanes::{SimdLanes, exp};
use crate::base::simd::{apply, vectorised};

pub const COLUMNS: usize = 120;
pub const ROWS: usize = COLUMNS / 2;

/// Each column in turn. The barrier keeps the compiler from vectorising across cells, with slow
/// gathers, when the months already fill its vectors.
#[inline(always)]
pub(super) fn columns() -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
    (0..COLUMNS).inspect(|_| std::hint::black_box(()))
}

/// Row 0 is the southernmost, and column 0 starts at 180°W.
#[derive(Clone, Copy)]
pub struct ClimateCell {
    pub row: usize,
    pub column: usize,
}

impl ClimateCell {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| Self { row, column }))
    }

    #[inline(always)]
    pub fn east(self) -> Self {
        Self { column: if self.column + 1 == COLUMNS { 0 } else { self.column + 1 }, ..self }
    }

    #[inline(always)]
    pub fn west(self) -> Self {
        Self { column: if self.column == 0 { COLUMNS - 1 } else { self.column - 1 }, ..self }
    }

    /// The cell itself, at the pole.
    #[inline(always)]
    pub fn north(self) -> Self {
        Self { row: (self.row + 1).min(ROWS - 1), ..self }
    }

    #[inline(always)]
    pub fn south(self) -> Self {
        Self { row: self.row.saturating_sub(1), ..self }
    }
}

#[derive(Clone)]
pub struct ScalarField(Vec<SimdLanes>);

/// The east and north components of a flow.
#[derive(Clone)]
pub struct VectorField {
    pub east: ScalarField,
    pub north: ScalarField,
}

impl ScalarField {
    pub fn filled(value: f32) -> Self {
        Self(vec![SimdLanes::all(value); ROWS * COLUMNS])
    }

    #[inline(always)]
    pub fn from_fn(mut value_of: impl FnMut(ClimateCell) -> SimdLanes) -> Self {
        let mut values = Vec::with_capacity(ROWS * COLUMNS);
        for row in 0..ROWS {
            for column in columns() {
                values.push(value_of(ClimateCell { row, column }));
            }
        }
        Self(values)
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[SimdLanes] {
        &self.0[row * COLUMNS..][..COLUMNS]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [SimdLanes] {
        &mut self.0[row * COLUMNS..][..COLUMNS]
    }

    #[inline(always)]
    pub fn zonal_means(&self) -> [SimdLanes; ROWS] {
        let mut means = [SimdLanes::ZERO; ROWS];
        for (row, mean) in means.iter_mut().enumerate() {
            for &value in self.row(row) {
                *mean = *mean + value;
            }
            *mean = *mean / COLUMNS as f32;
        }
        means
    }

    /// The departure from the mean of each circle of latitude.
    #[inline(always)]
    pub fn zonal_anomaly(&self) -> Self {
        let means = self.zonal_means();
        Self::from_fn(|cell| self[cell] - means[cell.row])
    }
}

impl VectorField {
    #[inline(always)]
    pub fn from_fn(components_of: impl Fn(ClimateCell) -> (SimdLanes, SimdLanes)) -> Self {
        let mut north = Vec::with_capacity(ROWS * COLUMNS);
        let east = ScalarField::from_fn(|cell| {
            let components = components_of(cell);
            north.push(components.1);
            components.0
        });
        Self { east, north: ScalarField(north) }
    }
}

impl Index<ClimateCell> for ScalarField {
    type Output = SimdLanes;

    #[inline(always)]
    fn index(&self, cell: ClimateCell) -> &SimdLanes {
        &self.0[cell.row * COLUMNS + cell.column]
    }
}

impl IndexMut<ClimateCell> for ScalarField {
    #[inline(always)]
    fn index_mut(&mut self, cell: ClimateCell) -> &mut SimdLanes {
        &mut self.0[cell.row * COLUMNS + cell.column]
    }
}

/// The grid's geometry.
pub struct ClimateGrid {
    pub latitude_deg: [f32; ROWS],
    pub sin: [f32; ROWS],
    pub cos: [f32; ROWS],
    /// At each row's southern edge, then at the north pole.
    pub edge_cos: [f32; ROWS + 1],
    /// The distance between rows.
    pub step_mm: f32,
}

impl ClimateGrid {
    pub fn new(radius_mm: f32) -> Self {
        let latitude = |row: f32| (row - ROWS as f32 / 2.0) * PI / ROWS as f32;
        let centres: [f32; ROWS] = std::array::from_fn(|row| latitude(row as f32 + 0.5));
        Self {
            latitude_deg: centres.map(f32::to_degrees),
            sin: centres.map(libm::sinf),
            cos: centres.map(libm::cosf),
            edge_cos: std::array::from_fn(|row| match row % ROWS {
                0 => 0.0,
                _ => libm::cosf(latitude(row as f32)),
            }),
            step_mm: radius_mm * PI / ROWS as f32,
        }
    }

    /// The change per Mm eastward, toned down where the columns crowd together at the poles.
    #[inline(always)]
    pub fn slope_east(&self, map: &ScalarField, cell: ClimateCell) -> SimdLanes {
        (map[cell.east()] - map[cell.west()])
            * (0.5 / (self.step_mm * self.cos[cell.row].max(0.15)))
    }

    #[inline(always)]
    pub fn slope_north(&self, map: &ScalarField, cell: ClimateCell) -> SimdLanes {
        (map[cell.north()] - map[cell.south()]) * (0.5 / self.step_mm)
    }

    #[inline(always)]
    pub fn divergence(&self, flow: &VectorField, cell: ClimateCell) -> SimdLanes {
        let across = |other: ClimateCell, edge: usize| {
            (flow.north[cell] + flow.north[other]) * self.edge_cos[edge]
        };
        let outflow = across(cell.north(), cell.row + 1) - across(cell.south(), cell.row);
        self.slope_east(&flow.east, cell) + outflow * (0.5 / (self.step_mm * self.cos[cell.row]))
    }

    /// The mean over the sphere and the year.
    pub fn annual_mean(&self, rows: &[SimdLanes; ROWS]) -> f32 {
        let total: f32 = rows.iter().zip(&self.cos).map(|(row, cos)| row.annual_mean() * cos).sum();
        total / self.cos.iter().sum::<f32>()
    }
}

/// What lies to the west of each cell, or to the east, weighted by nearness.
#[apply(vectorised)]
pub(super) fn gathered(
    mesh: &ClimateGrid,
    map: &ScalarField,
    reach_mm: f32,
    from_west: bool,
) -> ScalarField {
    let mut result = map.clone();
    for row in 0..ROWS {
        let steps = mesh.step_mm * mesh.cos[row] / reach_mm;
        let kept = exp(-steps);
        let source = map.row(row);
        let target = result.row_mut(row);
        let column = |step: usize| if from_west { step } else { COLUMNS - 1 - step };
        // One lap from nothing gives the value that closes the ring.
        let mut carried = SimdLanes::ZERO;
        let mut lap_kept = 1.0;
        for step in columns() {
            carried = carried * kept + source[column(step)] * (1.0 - kept);
            lap_kept *= kept;
        }
        carried = carried / (1.0 - lap_kept);
        for step in columns() {
            carried = carried * kept + source[column(step)] * (1.0 - kept);
            target[column(step)] = carried;
        }
    }
    result
}

/// Blurs by a two-sided exponential of the given reaches.
#[apply(vectorised)]
pub(super) fn smoothed(
    mesh: &ClimateGrid,
    map: &ScalarField,
    east_mm: f32,
    north_mm: f32,
) -> ScalarField {
    let mut result = gathered(mesh, &gathered(mesh, map, east_mm, true), east_mm, false);
    let kept = exp(-mesh.step_mm / north_mm);
    for (row, from) in (1..ROWS).zip(0..).chain((0..ROWS - 1).zip(1..ROWS).rev()) {
        for column in columns() {
            let cell = ClimateCell { row, column };
            let from = ClimateCell { row: from, column };
            result[cell] = result[cell] * (1.0 - kept) + result[from] * kept;
        }
    }
    result
}
