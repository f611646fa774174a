//! Where two worlds differ, so that what follows from the rest can be kept.

use crate::terrain::sculpt::{FineStroke, FineStrokes};
use glam::{DVec3, IVec2};
use std::sync::Arc;

use super::Planet;
use crate::Recipe;
use crate::base::hash::mix64;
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
        let terrain = &self.terrain;
        let water = &self.hydrology;
        let formative = self.formative_normals();
        let fields = [
            &terrain.elevation_m,
            &terrain.roughness,
            &self.climate.mean_temperature_c,
            &self.climate.annual_rain_mm,
            formative.mean_temperature_c,
            formative.annual_rain_mm,
            &water.discharge_m3s,
            &water.river_height_m,
            &water.basin_km2,
        ];
        let add = |hash: u64, value: f32| mix64(hash ^ u64::from(value.to_bits()));
        let of_block = |block: usize| {
            let (face, x, y) = blocks.position(block);
            let corner = IVec2::new(x, y) * BLOCK_CELLS;
            let offsets = (0..BLOCK_CELLS * BLOCK_CELLS)
                .map(|i| IVec2::new(i % BLOCK_CELLS, i / BLOCK_CELLS));
            offsets.map(|offset| corner + offset).fold(0, |hash: u64, at| {
                let cell = self.grid.cell(face, at.x, at.y);
                let own = fields.iter().map(|field| field[cell]).fold(0, add);
                let own = self.regions.shape_at(face, at).into_iter().fold(own, add);
                let own = own ^ water.network.receiver(cell).unwrap_or(cell) as u64;
                let codes = [water.network.is_sea(cell).into(), terrain.rift[cell]].map(f32::from);
                let own = codes.into_iter().chain([self.formative_m3s(cell)]).fold(own, add);
                // A lake's number changes whenever an earlier one comes or goes.
                let lake = water.lakes.at(cell).map_or([0.0; 4], |&lake| bytemuck::cast(lake));
                mix64(hash ^ lake.into_iter().fold(own, add))
            })
        };
        // People leave no mark on tiles.
        let recipe = Recipe { people: 1.0, ..self.recipe.clone() };
        Digest {
            recipe,
            blocks: Field::from_fn(&blocks, of_block).into(),
            fine_strokes: self.fine_strokes.clone(),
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
