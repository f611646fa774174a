//! The landscape's character around a tile, cell by cell. A window that is made from the cells
//! works it out once, and all its descendants share it.

use glam::{DVec2, IVec2};
use terrella_planet::Planet;
use terrella_planet::base::math::lerp;
use terrella_planet::base::simd::{apply, vectorised};
use terrella_planet::sphere::{ChartedPoint, Face};
use terrella_planet::world::Character;

use super::patch::LatticePatch;
use super::raster::Raster;
use super::stamp::{LANES, each_lane};

pub(super) struct Landscape {
    faces: Vec<CharacterGrid>,
}

/// A rectangle of one face's cells.
struct CharacterGrid {
    face: Face,
    level: u8,
    min: IVec2,
    size: IVec2,
    characters: Vec<Character>,
}

impl Landscape {
    /// Covers some patches of the world's own level, one for each face.
    pub fn new(planet: &Planet, patches: &[LatticePatch]) -> Self {
        Self { faces: patches.iter().map(|patch| CharacterGrid::under(planet, patch)).collect() }
    }

    /// For the levels that are too coarse to show any landform.
    pub fn featureless(patch: &LatticePatch) -> Self {
        let min = IVec2::ZERO;
        let size = IVec2::splat(2);
        let characters = vec![Character::default(); 4];
        Self { faces: vec![CharacterGrid { face: patch.face, level: 0, min, size, characters }] }
    }

    fn cells(&self, face: Face) -> &CharacterGrid {
        self.faces.iter().find(|cells| cells.face == face).unwrap_or(&self.faces[0])
    }

    #[inline(always)]
    pub fn at(&self, place: &ChartedPoint) -> Character {
        let cells = self.cells(place.face);
        let at = place.chart * f64::from(1 << cells.level) - 0.5;
        let (x, east) = cells.locate(at, 0);
        let (y, north) = cells.locate(at, 1);
        let south = y * cells.size.x as usize + x;
        let width = cells.size.x as usize;
        let near = &cells.characters[south..][..width + 2];
        Character::between([&near[0], &near[1], &near[width], &near[width + 1]], east, north)
    }

    /// Anything that follows from the character, worked out for each cell and then interpolated.
    pub fn raster(&self, patch: &LatticePatch, of: impl Fn(&Character) -> f32) -> Raster {
        whole(self.rows(patch, of), patch.size())
    }

    /// The same a row at a time, which keeps it in the processor's cache.
    pub fn rows(&self, patch: &LatticePatch, of: impl Fn(&Character) -> f32) -> InterpolatedRows {
        let cells = self.cells(patch.face);
        let per_sample = 1.0 / f64::from(1 << (patch.level - cells.level));
        let [columns, rows] = [0, 1].map(|axis| -> Vec<(usize, f32)> {
            let locate = |i: i32| cells.locate(DVec2::splat(f64::from(i) * per_sample - 0.5), axis);
            (patch.min[axis]..=patch.max[axis]).map(locate).collect()
        });
        let span = |steps: &[(usize, f32)]| steps[0].0..steps[steps.len() - 1].0 + 2;
        let row = |y: usize| &cells.characters[y * cells.size.x as usize..][span(&columns)];
        let mut values = Vec::with_capacity(span(&rows).len() * span(&columns).len());
        span(&rows).for_each(|y| values.extend(row(y).iter().map(&of)));
        let is_uniform = values.iter().all(|&value| value == values[0]);
        let wide = if is_uniform { Vec::new() } else { widened(&values, &columns) };
        InterpolatedRows { wide, rows, row: vec![values[0]; columns.len()] }
    }
}

impl CharacterGrid {
    fn under(planet: &Planet, patch: &LatticePatch) -> Self {
        let min = patch.min - 1;
        let size = patch.size() + 1;
        let mut characters = Vec::with_capacity(size.element_product() as usize);
        for y in min.y..=patch.max.y {
            planet.row_characters(patch.face, (min.x..=patch.max.x, y), &mut characters);
        }
        Self { face: patch.face, level: patch.level, min, size, characters }
    }

    /// The cell before a position on one axis, and the share of the way to the next.
    #[inline(always)]
    fn locate(&self, at: DVec2, axis: usize) -> (usize, f32) {
        let at = at[axis];
        let first = self.min[axis];
        let low = ((at + 1.0) as i32 - 1).clamp(first, first + self.size[axis] - 2);
        ((low - first) as usize, ((at - f64::from(low)) as f32).clamp(0.0, 1.0))
    }
}

/// A bilinear interpolation whose last step is still to be taken.
pub(super) struct InterpolatedRows {
    /// Each row of cells, at the samples' columns. Empty if all have one value, which `row` holds.
    wide: Vec<f32>,
    /// For each row of samples, the row of cells before it and the share of the way to the next.
    rows: Vec<(usize, f32)>,
    row: Vec<f32>,
}

impl InterpolatedRows {
    #[inline(always)]
    pub fn row(&mut self, y: usize) -> &[f32] {
        if !self.wide.is_empty() {
            let width = self.row.len();
            let (cell, share) = self.rows[y];
            let ends = &self.wide[(cell - self.rows[0].0) * width..];
            let row = &mut self.row[..width];
            let south = &ends[..width];
            let north = &ends[width..][..width];
            for x in 0..width {
                row[x] = lerp(south[x], north[x], share);
            }
        }
        &self.row
    }
}

#[apply(vectorised)]
fn whole(mut rows: InterpolatedRows, size: IVec2) -> Raster {
    if rows.wide.is_empty() {
        return Raster::uniform(size, rows.row[0]);
    }
    Raster::from_rows(
        size,
        #[inline(always)]
        |y, row| row.extend_from_slice(rows.row(y)),
    )
}

/// Interpolates along each row of `values`, which starts at the first column's cell.
#[apply(vectorised)]
fn widened(values: &[f32], columns: &[(usize, f32)]) -> Vec<f32> {
    let first = columns[0].0;
    let width = columns.len();
    // Runs of columns between the same two cells. Each overruns, and the next mends that.
    let mut runs = Vec::new();
    let mut start = 0;
    for run in columns.chunk_by(|a, b| a.0 == b.0).flat_map(|run| run.chunks(LANES)) {
        runs.push((start, run[0].0 - first, each_lane(|i| run.get(i).map_or(0.0, |at| at.1))));
        start += run.len();
    }
    let rows = values.chunks_exact(columns[width - 1].0 + 2 - first);
    let mut wide = vec![0.0; rows.len() * width + LANES];
    for (y, values) in rows.enumerate() {
        for (start, cell, shares) in &runs {
            let (west, east) = (values[*cell], values[cell + 1]);
            wide[y * width + start..][..LANES]
                .copy_from_slice(&each_lane(|i| lerp(west, east, shares[i])));
        }
    }
    wide
}
