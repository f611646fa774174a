//! The simple world: the top of the quadtree, which the globe always holds. Its finest level is the
//! globe's texture and the levels above are that texture's mipmaps.

use std::ops::RangeInclusive;

use glam::{IVec2, Vec2};
use rayon::prelude::*;
use terrella_planet::sphere::{TILE_INTERVALS, TileId};

use super::{DetailTile, NearestRiver, PackedTile, RIVER_RANGE, TileMaker};

impl TileMaker {
    /// A tile to draw, at any level from the first of `Planet::simple_levels` to the finest.
    pub fn packed(&self, id: TileId) -> PackedTile {
        PackedTile::new(&self.tile_or_mipmap(id))
    }

    /// The same, sooner, for a tile whose children are unlikely to be wanted.
    pub fn packed_childless(&self, id: TileId) -> PackedTile {
        if id.level < self.planet().grid.level() {
            return self.packed(id);
        }
        PackedTile::new(&self.childless_tile(id))
    }

    /// Makes the whole simple world in parallel, and hands over each tile as it is done.
    pub fn simple_world(&self, take: impl Fn(PackedTile) + Sync) {
        let levels = self.planet().simple_levels();
        let roots: Vec<TileId> = TileId::all_at(*levels.start()).collect();
        roots.into_par_iter().for_each(|root| drop(self.subtree(root, &levels, &take)));
    }

    /// Hands over a tile and its descendants, and returns the tile for its parent's mipmap.
    fn subtree(
        &self,
        id: TileId,
        levels: &RangeInclusive<u8>,
        take: &impl Fn(PackedTile),
    ) -> DetailTile {
        let children = id.children().filter(|child| levels.contains(&child.level));
        let children = children.map(|child| self.subtree(child, levels, take));
        let tile = if id.level < self.planet().grid.level() && id.level < *levels.end() {
            halved(id, &children.collect::<Vec<_>>())
        } else {
            children.for_each(drop);
            self.tile_or_mipmap(id)
        };
        take(PackedTile::new(&tile));
        tile
    }

    fn tile_or_mipmap(&self, id: TileId) -> DetailTile {
        if id.level >= self.planet().grid.level() {
            return self.tile(id);
        }
        halved(id, &id.children().map(|child| self.tile_or_mipmap(child)).collect::<Vec<_>>())
    }
}

/// A tile coarser than the world's cells, from its four children.
fn halved(id: TileId, children: &[DetailTile]) -> DetailTile {
    let size = TILE_INTERVALS as i32;
    let samples = (-1..=size + 1).flat_map(|y| (-1..=size + 1).map(move |x| IVec2::new(x, y)));
    // The border lies a sample beyond the children's, so it repeats the edge.
    let sources: Vec<(&DetailTile, IVec2)> = samples
        .map(|sample| {
            let fine = 2 * sample.clamp(IVec2::ZERO, IVec2::splat(size));
            let child = (fine / size).min(IVec2::ONE);
            (&children[(child.y * 2 + child.x) as usize], fine - child * size)
        })
        .collect();
    let averaged = |values: fn(&DetailTile) -> &[f32]| -> Vec<f32> {
        let around = |&(tile, at): &(&DetailTile, IVec2)| {
            let values = values(tile);
            let i = tile.index(at.x, at.y);
            let row = tile.stride();
            0.5 * values[i]
                + 0.125 * ((values[i - 1] + values[i + 1]) + (values[i - row] + values[i + row]))
        };
        sources.iter().map(around).collect()
    };
    DetailTile {
        id,
        ground_m: averaged(|tile| &tile.ground_m),
        surface_m: averaged(|tile| &tile.surface_m),
        depth_m: averaged(|tile| &tile.depth_m),
        water: sources.iter().map(|(tile, at)| tile.water[tile.index(at.x, at.y)]).collect(),
        cover: sources.iter().map(|(tile, at)| tile.cover[tile.index(at.x, at.y)]).collect(),
        river: sources.iter().map(|&(tile, at)| greatest_river(tile, at)).collect(),
    }
}

/// The greatest river around a sample, so that a tributary does not break its trunk's line, in
/// samples of the level above.
fn greatest_river(tile: &DetailTile, at: IVec2) -> NearestRiver {
    let river = |step: IVec2| tile.river[tile.index(at.x + step.x, at.y + step.y)];
    let steps = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
    let step = steps.into_iter().fold(IVec2::ZERO, |best, step| {
        if river(step).discharge_m3s > 2.0 * river(best).discharge_m3s { step } else { best }
    });
    let NearestRiver { offset, discharge_m3s, .. } = river(step);
    let offset = 0.5 * (Vec2::from(offset) + step.as_vec2());
    let distance = if discharge_m3s > 0.0 { offset.length() } else { RIVER_RANGE };
    NearestRiver { offset: offset.into(), distance, discharge_m3s }
}
