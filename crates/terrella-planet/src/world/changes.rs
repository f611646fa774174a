//! Where two worlds differ, so that what follows from the rest can be kept.

use crate::terrain::sculpt::{FineStroke, FineStrokes};
use glam::{DVec3, IVec2};
use std::sync::Arc;

use super::Planet;
use crate::Recipe;
use crate::base::hash::mix64;
use crate::base::simd::{apply, vectorised};
use crate::sphere::{Field, Grid, TileId};

/// Cells are compared in square blocks, this many to a side.
const BLOCK_CELLS: i32 = 8;
/// A tile depends on cells as far away as so many blocks, and this distance more.
const APRON_BLOCKS: usize = 2;
const WIDEST_FORM_M: f64 = 100_000.0;

/// A hash of all that tiles are made from, for each block of cells.
#[derive(Clone)]
pub struct Digest {
    recipe: Recipe,
    blocks: Arc<Field<u64>>,
    fine_strokes: FineStrokes,
}

/// The blocks whose ground, water or weather may differ between two worlds.
#[derive(Clone)]
pub struct ChangedBlocks {
    blocks: Field<bool>,
    /// Those that only one of the two has, and any after them.
    fine_strokes: Vec<Arc<FineStroke>>,
}

impl Planet {
    pub fn digest(&self) -> Digest {
        let blocks = Grid::new((self.grid.edge_cells() / BLOCK_CELLS) as u32, self.grid.radius_m());
        let of_row = |first: usize, hashes: &mut [u64]| {
            let (face, _, y) = blocks.position(first);
            let mut columns = vec![0; self.grid.edge_cells() as usize];
            for row in y * BLOCK_CELLS..(y + 1) * BLOCK_CELLS {
                add_row(self, self.grid.cell(face, 0, row), &mut columns);
            }
            for ((x, hash), columns) in (0..).zip(hashes).zip(columns.chunks(BLOCK_CELLS as usize))
            {
                let shapes =
                    self.regions.shapes_in(face, IVec2::new(x, y) * BLOCK_CELLS, BLOCK_CELLS);
                let words =
                    shapes.map(|value| value.to_bits().into()).chain(columns.iter().copied());
                *hash = words.fold(0, |hash, word| mix64(hash ^ word));
            }
        };
        // People leave no mark on tiles.
        let recipe = Recipe { people: 1.0, ..self.recipe.clone() };
        Digest {
            recipe,
            blocks: Field::from_rows(&blocks, of_row).into(),
            fine_strokes: self.fine_strokes.clone(),
        }
    }
}

/// Stirs the row of cells that starts at `first` into a hash for each column.
#[apply(vectorised)]
fn add_row(planet: &Planet, first: usize, columns: &mut [u64]) {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let stir = |hash: &mut u64, word: u32| {
        *hash = (*hash ^ u64::from(word)).wrapping_mul(ODD).rotate_left(29);
    };
    let terrain = &planet.terrain;
    let water = &planet.hydrology;
    let formative = planet.formative_normals();
    for field in [
        &terrain.elevation_m,
        &terrain.roughness,
        &planet.climate.mean_temperature_c,
        &planet.climate.annual_rain_mm,
        formative.mean_temperature_c,
        formative.annual_rain_mm,
        &water.discharge_m3s,
        &water.river_height_m,
        &water.basin_km2,
    ] {
        columns
            .iter_mut()
            .zip(&field[first..])
            .for_each(|(hash, value)| stir(hash, value.to_bits()));
    }
    for codes in [&terrain.rift[..], water.network.steps()] {
        columns.iter_mut().zip(&codes[first..]).for_each(|(hash, &code)| stir(hash, code.into()));
    }
    for (cell, hash) in (first..).zip(columns) {
        stir(hash, planet.formative_m3s(cell).to_bits());
        // A lake's number changes whenever an earlier one comes or goes.
        if let Some(&lake) = water.lakes.at(cell) {
            bytemuck::cast::<_, [u32; 4]>(lake).into_iter().for_each(|word| stir(hash, word));
        }
    }
}

impl Digest {
    /// That of a planet with the same cells as this one's.
    pub fn for_same_cells(&self, planet: &Planet) -> Self {
        Self { fine_strokes: planet.fine_strokes.clone(), ..self.clone() }
    }

    /// `None` if they may differ everywhere.
    pub fn changes_since(&self, earlier: &Self) -> Option<ChangedBlocks> {
        (self.recipe == earlier.recipe).then_some(())?;
        let grid = self.blocks.grid();
        // Without rayon, since the window asks on its main thread.
        let differs = self.blocks.iter().zip(earlier.blocks.iter()).map(|(now, then)| now != then);
        let mut is_changed: Vec<bool> = differs.collect();
        for _ in 0..APRON_BLOCKS + (WIDEST_FORM_M / grid.spacing_m()).ceil() as usize {
            let changed: Vec<usize> = (0..is_changed.len()).filter(|&at| is_changed[at]).collect();
            changed.into_iter().flat_map(|at| grid.around(at)).for_each(|at| is_changed[at] = true);
        }
        let fine_strokes = self.fine_strokes.unlike(&earlier.fine_strokes);
        Field::from_values(grid, is_changed).map(|blocks| ChangedBlocks { blocks, fine_strokes })
    }
}

impl ChangedBlocks {
    /// For two planets with the same cells.
    pub fn none(planet: &Planet) -> Self {
        let grid =
            Grid::new((planet.grid.edge_cells() / BLOCK_CELLS) as u32, planet.grid.radius_m());
        Self { blocks: Field::filled(&grid, false), fine_strokes: Vec::new() }
    }

    /// Whether the cells may differ at a place.
    pub fn holds(&self, direction: DVec3) -> bool {
        self.blocks.nearest(direction)
    }

    pub fn touches(&self, tile: TileId) -> bool {
        let grid = self.blocks.grid();
        let spacing_m = grid.level_spacing_m(tile.level);
        if self.fine_strokes.iter().any(|of| of.shows_at(spacing_m) && of.touches(tile.cap())) {
            return true;
        }
        let block = |sample: IVec2| {
            let block = (sample.as_i64vec2() << grid.level() >> tile.level).as_ivec2();
            block.min(IVec2::splat(grid.edge_cells() - 1))
        };
        let low = block(tile.origin());
        let high = block(tile.origin() + tile.intervals() as i32);
        (low.y..=high.y).any(|y| (low.x..=high.x).any(|x| self.blocks[grid.cell(tile.face, x, y)]))
    }

    pub fn with(mut self, other: &Self) -> Self {
        self.blocks.iter_mut().zip(other.blocks.iter()).for_each(|(own, other)| *own |= other);
        self
    }
}
