//! What a landscape owes to the region around it: the lie of the land, and the kind of rock.

use glam::IVec2;
use rayon::prelude::*;

use crate::Recipe;
use crate::base::hash::smooth_noise;
use crate::base::math::{at_least, lerp, smoothstep_range};
use crate::base::stored::{LayerSink, LayerSource, Stored};
use crate::hydrology::cell_relief_factor;
use crate::sphere::{Face, Field, Grid};
use crate::terrain::{blur, resize};

/// Regions are whole blocks of cells, at most this wide unless one cell is wider.
const WIDEST_REGION_M: f64 = 90_000.0;
const FEWEST_REGIONS: i32 = 16;
/// The grain follows the forms between these two widths, in kilometres on a sphere of Earth's size.
const GRAIN_FROM_KM: f32 = 160.0;
const GRAIN_TO_KM: f32 = 450.0;
/// An edit turns the grain to its new land as it moves a region and those beside it by these heights.
const REGRAINING_M: [f32; 2] = [15.0, 120.0];
const GRAIN_LAYER: &str = "grain_m";
/// The distances over which the rock changes.
const PROVINCE_M: f64 = 520_000.0;
const OUTCROP_M: f64 = 190_000.0;
/// No row of cells is shorter.
const TOPS_A_WORD: usize = u32::BITS as usize;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ReliefBlock {
    /// The mean and the standard deviation of the land's height, with the sea as 0.
    pub mean_m: f32,
    pub deviation_m: f32,
    /// Grows by about a metre for each metre across the ranges and the continents' edges.
    pub across_m: f32,
    /// The rest are independent noises, from -1 to 1.
    pub cover: f32,
    pub folds: f32,
    pub limestone: f32,
    pub hardness: f32,
}

pub struct ReliefStatistics {
    regions: Field<ReliefBlock>,
    /// Cells along a region's side.
    block: i32,
    /// How relief across a cell compares with relief across 20 km.
    pub(super) relief_factor: f32,
    /// A bit for each cell that is higher than all its neighbours.
    tops: Vec<u32>,
    /// Each region's `across_m`, if edits have made that differ from what the heights give.
    held_grain_m: Option<Field<f32>>,
}

impl ReliefStatistics {
    pub fn new(recipe: &Recipe, elevation_m: &Field<f32>) -> Self {
        let cells = elevation_m.grid();
        let mut block = 1;
        while f64::from(2 * block) * cells.spacing_m() <= WIDEST_REGION_M
            && cells.edge_cells() / block > FEWEST_REGIONS
        {
            block *= 2;
        }
        let grid = Grid::new((cells.edge_cells() / block) as u32, cells.radius_m());
        let moments = Field::from_fn(&grid, |region| moments(elevation_m, &grid, region));
        let across_m = across_m(&Field::from_fn(&grid, |region| moments[region][2]));
        let key = recipe.seed_for("rock").key();
        let regions = Field::from_fn(&grid, |region| {
            // Its neighbours count for half, so that a range on a region's border is not missed.
            let mean = |power: usize| {
                let sides = grid.sides(region).map(|side| moments[side][power]);
                0.6 * moments[region][power] + 0.1 * sides.iter().sum::<f32>()
            };
            let place_m = grid.direction(region) * grid.radius_m();
            let province = smooth_noise(key, place_m / PROVINCE_M);
            let outcrop = smooth_noise(!key, place_m / OUTCROP_M);
            ReliefBlock {
                mean_m: mean(0),
                deviation_m: (mean(1) - mean(0) * mean(0)).max(0.0).sqrt(),
                across_m: across_m[region],
                cover: province.x + 0.35 * outcrop.x,
                folds: province.y - 0.2 * outcrop.x,
                limestone: 0.5 * province.z + 0.8 * outcrop.y,
                hardness: outcrop.z,
            }
        });
        let relief_factor = cell_relief_factor(cells);
        Self { regions, block, relief_factor, tops: tops(elevation_m), held_grain_m: None }
    }

    /// With an earlier world's grain wherever an edit has not moved the ground. The grain follows
    /// forms far wider than a stroke, and places every ridge.
    pub(super) fn with_grain_of(self, earlier: &Self, moved_m: &Field<f32>) -> Self {
        let grid = self.regions.grid();
        let moved_m = resize(moved_m, grid);
        let grain_m = Field::from_fn(grid, |region| {
            let around_m =
                grid.around(region).map(|other| moved_m[other]).iter().sum::<f32>() / 8.0;
            let share = smoothstep_range(REGRAINING_M, 0.5 * (moved_m[region] + around_m));
            lerp(earlier.regions[region].across_m, self.regions[region].across_m, share)
        });
        self.with_grain(grain_m)
    }

    fn with_grain(mut self, grain_m: Field<f32>) -> Self {
        self.regions.iter_mut().zip(grain_m.iter()).for_each(|(region, &m)| region.across_m = m);
        Self { held_grain_m: Some(grain_m), ..self }
    }

    pub(super) fn store<'a>(&'a self, sink: &mut LayerSink<'a>) {
        self.held_grain_m.iter().for_each(|grain_m| sink.put::<f32>(GRAIN_LAYER, grain_m));
    }

    pub(super) fn restore(
        recipe: &Recipe,
        elevation_m: &Field<f32>,
        source: &mut LayerSource,
    ) -> Stored<Self> {
        let regions = Self::new(recipe, elevation_m);
        if !source.layers.contains_key(GRAIN_LAYER) {
            return Ok(regions);
        }
        let grain_m = source.take_field(GRAIN_LAYER, regions.regions.grid())?;
        Ok(regions.with_grain(grain_m))
    }

    /// What the heights give to the regions over a square of cells.
    pub(super) fn shapes_in(
        &self,
        face: Face,
        corner: IVec2,
        side: i32,
    ) -> impl Iterator<Item = f32> {
        let low = corner / self.block;
        let high = (corner + side - 1) / self.block;
        (low.y..=high.y).flat_map(move |y| {
            let grid = self.regions.grid();
            let row = &self.regions[grid.cell(face, low.x, y)..=grid.cell(face, high.x, y)];
            row.iter().flat_map(|region| [region.mean_m, region.deviation_m, region.across_m])
        })
    }

    #[inline(always)]
    pub(super) fn is_top(&self, cell: usize) -> bool {
        self.tops[cell / TOPS_A_WORD] >> (cell % TOPS_A_WORD) & 1 == 1
    }

    /// The region at a position or, in a corner's missing quadrant, the cell's own.
    #[inline(always)]
    fn corner(&self, face: Face, cell: IVec2, at: IVec2) -> &ReliefBlock {
        let grid = self.regions.grid();
        let own = || grid.cell(face, cell.x / self.block, cell.y / self.block);
        &self.regions[grid.wrapped_cell(face, at.x, at.y).unwrap_or_else(own)]
    }

    /// Bilinear, at the centre of one of the world's cells.
    #[inline(always)]
    pub(super) fn at(&self, face: Face, cell: IVec2) -> ReliefBlock {
        let at = (cell.as_vec2() + 0.5) / self.block as f32 + 0.5;
        let low = at.as_ivec2() - 1;
        let share = at - at.as_ivec2().as_vec2();
        let a = self.corner(face, cell, low);
        let b = self.corner(face, cell, low + IVec2::X);
        let c = self.corner(face, cell, low + IVec2::Y);
        let d = self.corner(face, cell, low + 1);
        let blend = |of: fn(&ReliefBlock) -> f32| {
            lerp(lerp(of(a), of(b), share.x), lerp(of(c), of(d), share.x), share.y)
        };
        ReliefBlock {
            mean_m: blend(|region| region.mean_m),
            deviation_m: blend(|region| region.deviation_m),
            across_m: blend(|region| region.across_m),
            cover: blend(|region| region.cover),
            folds: blend(|region| region.folds),
            limestone: blend(|region| region.limestone),
            hardness: blend(|region| region.hardness),
        }
    }
}

fn tops(elevation_m: &Field<f32>) -> Vec<u32> {
    let width = elevation_m.grid().edge_cells() as usize;
    let mut tops = vec![0; elevation_m.len() / TOPS_A_WORD];
    tops.par_chunks_mut(width / TOPS_A_WORD).enumerate().for_each(|(row, words)| {
        let rows_m = elevation_m.rows_around(row * width, f32::MIN);
        let mut around_m = vec![f32::MIN; width];
        for (dx, dy) in Grid::STEPS {
            let beside_m = &rows_m[(dy + 1) as usize][(dx + 1) as usize..];
            around_m.iter_mut().zip(beside_m).for_each(|(most, &m)| *most = at_least(*most, m));
        }
        for (x, (own_m, around_m)) in rows_m[1][1..].iter().zip(&around_m).enumerate() {
            words[x / TOPS_A_WORD] |= u32::from(own_m > around_m) << (x % TOPS_A_WORD);
        }
    });
    tops
}

/// A region's means of the land's height, of its square, and of the height with a little seabed.
fn moments(elevation_m: &Field<f32>, regions: &Grid, region: usize) -> [f32; 3] {
    let cells = elevation_m.grid();
    let (face, x, y) = regions.position(region);
    let block = cells.edge_cells() / regions.edge_cells();
    let mut sums = [0.0; 3];
    for row in 0..block {
        let first = cells.cell(face, x * block, y * block + row);
        for &height_m in &elevation_m[first..first + block as usize] {
            let land_m = height_m.max(0.0);
            sums[0] += land_m;
            sums[1] += land_m * land_m;
            sums[2] += height_m.max(0.1 * height_m);
        }
    }
    sums.map(|sum| sum / (block * block) as f32)
}

/// Band-passed height over its typical slope, which is close to a signed distance from the flanks
/// of the nearest range.
fn across_m(height_m: &Field<f32>) -> Field<f32> {
    let grid = height_m.grid();
    let fine = blur(height_m, GRAIN_FROM_KM);
    let broad = blur(height_m, GRAIN_TO_KM);
    let band = |region: usize| fine[region] - broad[region];
    let slope2 = Field::from_fn(grid, |region| {
        let rises = grid.sides(region).map(|side| band(side) - band(region));
        0.5 * rises.iter().map(|rise| rise * rise).sum::<f32>()
    });
    let slope2 = blur(&slope2, GRAIN_FROM_KM);
    Field::from_fn(grid, |region| {
        band(region) * grid.spacing_m() as f32 / (slope2[region].max(0.0) + 1e-2).sqrt()
    })
}
