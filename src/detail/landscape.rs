//! The landscape's character around a tile, cell by cell. A window that is made from the cells
//! works it out once, and all its descendants share it.

use glam::{DVec2, IVec2};

use super::raster::Raster;
use super::sheet::Patch;
use crate::World;
use crate::base::math::lerp;
use crate::base::simd::{apply, vectorised};
use crate::sphere::{Face, Place};
use crate::world::Character;

pub(super) struct Landscape {
    faces: Vec<Cells>,
}

/// A rectangle of one face's cells.
struct Cells {
    face: Face,
    level: u8,
    min: IVec2,
    size: IVec2,
    characters: Vec<Character>,
}

impl Landscape {
    /// Covers some patches of the world's own level, one for each face.
    pub fn new(world: &World, patches: &[Patch]) -> Self {
        Self { faces: patches.iter().map(|patch| Cells::under(world, patch)).collect() }
    }

    /// For the levels that are too coarse to show any landform.
    pub fn featureless(patch: &Patch) -> Self {
        let (min, size, characters) = (IVec2::ZERO, IVec2::splat(2), vec![Character::default(); 4]);
        Self { faces: vec![Cells { face: patch.face, level: 0, min, size, characters }] }
    }

    fn cells(&self, face: Face) -> &Cells {
        self.faces.iter().find(|cells| cells.face == face).unwrap_or(&self.faces[0])
    }

    #[inline(always)]
    pub fn at(&self, place: &Place) -> Character {
        let cells = self.cells(place.face);
        let at = place.chart * f64::from(1 << cells.level) - 0.5;
        let ((x, east), (y, north)) = (cells.locate(at, 0), cells.locate(at, 1));
        let (south, width) = (y * cells.size.x as usize + x, cells.size.x as usize);
        let near = &cells.characters[south..][..width + 2];
        Character::between([&near[0], &near[1], &near[width], &near[width + 1]], east, north)
    }

    /// Anything that follows from the character, worked out for each cell and then interpolated.
    pub fn raster(&self, patch: &Patch, of: impl Fn(&Character) -> f32) -> Raster {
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
        match values.iter().all(|&value| value == values[0]) {
            true => Raster::uniform(patch.size(), values[0]),
            false => spread(&values, &columns, &rows),
        }
    }
}

impl Cells {
    fn under(world: &World, patch: &Patch) -> Self {
        let (min, size) = (patch.min - 1, patch.size() + 1);
        let mut characters = Vec::with_capacity(size.element_product() as usize);
        for y in min.y..=patch.max.y {
            world.row_characters(patch.face, (min.x..=patch.max.x, y), &mut characters);
        }
        Self { face: patch.face, level: patch.level, min, size, characters }
    }

    /// The cell before a position on one axis, and the share of the way to the next.
    #[inline(always)]
    fn locate(&self, at: DVec2, axis: usize) -> (usize, f32) {
        let (at, first) = (at[axis], self.min[axis]);
        let low = ((at + 1.0) as i32 - 1).clamp(first, first + self.size[axis] - 2);
        ((low - first) as usize, ((at - f64::from(low)) as f32).clamp(0.0, 1.0))
    }
}

/// Bilinear. `values` starts at the first column's and the first row's cell.
#[apply(vectorised)]
fn spread(values: &[f32], columns: &[(usize, f32)], rows: &[(usize, f32)]) -> Raster {
    let (first, width) = (columns[0].0, columns.len());
    let mut wide = Vec::with_capacity(width * (rows[rows.len() - 1].0 + 2 - rows[0].0));
    for values in values.chunks_exact(columns[width - 1].0 + 2 - first) {
        wide.extend(columns.iter().map(|&(x, share)| {
            let ends = &values[x - first..][..2];
            lerp(ends[0], ends[1], share)
        }));
    }
    Raster::from_rows(IVec2::new(width as i32, rows.len() as i32), |y, row| {
        let (cell, share) = rows[y];
        let (south, north) = wide[(cell - rows[0].0) * width..][..2 * width].split_at(width);
        row.extend(south.iter().zip(north).map(|(&south, &north)| lerp(south, north, share)));
    })
}
