//! What the main thread keeps of a tile's heights: enough to cull patches and to feel the ground.

use glam::{DVec2, UVec2};
use terrella_detail::{HeightScale, PackedTile};
use terrella_planet::base::math::lerp;

/// Blocks along a tile's side whose least and greatest heights are kept.
const BLOCKS: usize = 32;

pub(super) struct Heights {
    pub scale: HeightScale,
    intervals: usize,
    /// Least and greatest, row by row.
    blocks: Vec<[u16; 2]>,
    /// Every sample but the border; empty in the simple world, of which there is no second copy.
    samples: Vec<u16>,
    whole: [u16; 2],
}

fn widest(bounds: impl Iterator<Item = [u16; 2]>) -> [u16; 2] {
    bounds.fold([u16::MAX, 0], |a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

impl Heights {
    pub fn new(tile: &PackedTile, keep_samples: bool) -> Self {
        let intervals = tile.id.intervals();
        let rows = tile.shape.chunks(tile.stride()).skip(1).take(intervals + 1);
        let mut samples = Vec::with_capacity((intervals + 1).pow(2));
        rows.for_each(|row| samples.extend(row[1..=intervals + 1].iter().map(|&word| word as u16)));

        let side = intervals / BLOCKS;
        let mut blocks = Vec::with_capacity(BLOCKS * BLOCKS);
        for top in (0..intervals).step_by(side) {
            let mut low = vec![u16::MAX; intervals + 1];
            let mut high = vec![0; intervals + 1];
            for row in samples.chunks(intervals + 1).skip(top).take(side + 1) {
                low.iter_mut().zip(row).for_each(|(low, &height)| *low = height.min(*low));
                high.iter_mut().zip(row).for_each(|(high, &height)| *high = height.max(*high));
            }
            let block = |left: usize| widest((left..=left + side).map(|x| [low[x], high[x]]));
            blocks.extend((0..intervals).step_by(side).map(block));
        }
        Self {
            scale: tile.heights,
            intervals,
            whole: widest(blocks.iter().copied()),
            blocks,
            samples: if keep_samples { samples } else { Vec::new() },
        }
    }

    pub fn bounds_m(&self) -> [f32; 2] {
        self.whole.map(|steps| self.scale.metres(steps.into()))
    }

    /// The least and greatest heights in a square given in samples.
    pub fn bounds_within_m(&self, corner: DVec2, side: f64) -> [f32; 2] {
        let first = self.block_at(corner);
        let last = self.block_at(corner + side * 0.999);
        let rows = (first.y..=last.y).map(|y| &self.blocks[y as usize * BLOCKS..]);
        let blocks = rows.flat_map(|row| &row[first.x as usize..=last.x as usize]);
        widest(blocks.copied()).map(|steps| self.scale.metres(steps.into()))
    }

    /// The height at a position given in samples or, without samples, the greatest near it.
    pub fn at_m(&self, position: DVec2) -> f32 {
        if self.samples.is_empty() {
            return self.bounds_within_m(position, 0.0)[1];
        }
        let low = position.as_uvec2().min(UVec2::splat(self.intervals as u32 - 1));
        let share = (position - low.as_dvec2()).as_vec2();
        let row = |y: u32| {
            let first = y as usize * (self.intervals + 1) + low.x as usize;
            lerp(self.samples[first].into(), self.samples[first + 1].into(), share.x)
        };
        self.scale.metres(lerp(row(low.y), row(low.y + 1), share.y))
    }

    fn block_at(&self, position: DVec2) -> UVec2 {
        let block = position * BLOCKS as f64 / self.intervals as f64;
        block.as_uvec2().min(UVec2::splat(BLOCKS as u32 - 1))
    }
}
