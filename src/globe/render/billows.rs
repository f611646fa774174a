//! The lumps of a cloud: a cube of Worley's cellular noise, in three octaves, that tiles.

use glam::{IVec3, UVec3, Vec3};
use rayon::prelude::*;
use terrella_planet::base::hash::{hash1, unit};

use super::maps::TextureData;

/// Each octave's cells along the cube, and its weight.
const OCTAVES: [(i32, f32); 3] = [(4, 0.6), (9, 0.28), (19, 0.12)];

pub(super) fn billows(side: u32) -> TextureData {
    let texel = |index: u32| {
        let at = UVec3::new(index % side, index / side % side, index / (side * side)).as_vec3()
            / side as f32;
        let distance: f32 =
            OCTAVES.iter().map(|&(cells, weight)| weight * nearest(at, cells)).sum();
        (255.0 * (1.0 - distance)) as u8
    };
    let bytes = (0..side.pow(3)).into_par_iter().map(texel).collect();
    TextureData { size: UVec3::splat(side), format: wgpu::TextureFormat::R8Unorm, bytes }
}

/// In cells, to the nearest of their points.
fn nearest(at: Vec3, cells: i32) -> f32 {
    let at = at * cells as f32;
    let distance_squared = |neighbour: i32| {
        let cell = at.as_ivec3() + IVec3::new(neighbour % 3, neighbour / 3 % 3, neighbour / 9) - 1;
        let id = cell.rem_euclid(IVec3::splat(cells)).dot(IVec3::new(1, cells, cells * cells));
        let point = [0, 1, 2].map(|axis| unit(hash1(cells as u32, (3 * id + axis) as u32)));
        at.distance_squared(cell.as_vec3() + Vec3::from(point))
    };
    (0..27).map(distance_squared).fold(1.0, f32::min).sqrt()
}
