//! What a graphics adapter can afford.

use wgpu::{DeviceType, Limits};

use super::display::Quality;
use super::streaming::{SPARE_SLOTS, TILE_BYTES};

/// Atlas layers that the largest simple world takes.
const SIMPLE_WORLD_LAYERS: u32 = 510;

#[derive(Clone, Copy, Debug)]
pub(crate) struct GpuBudget {
    pub quality: Quality,
    pub tile_budget_bytes: usize,
    /// Whether the simple world's finest level, which is three quarters of it, is streamed too.
    pub streams_simple_world: bool,
    pub worker_threads: usize,
}

impl GpuBudget {
    /// An adapter with fewer layers in a texture array cannot draw the globe.
    pub const LEAST_TEXTURE_LAYERS: u32 = 1024;

    pub fn of(device: DeviceType, limits: &Limits) -> Self {
        let (quality, tiles) = match device {
            DeviceType::DiscreteGpu => (Quality::High, 448),
            DeviceType::Cpu => (Quality::Low, 144),
            _ => (Quality::Medium, 256),
        };
        Self {
            quality,
            tile_budget_bytes: Self::bytes_for(tiles, limits),
            // A software adapter keeps its textures in the program's own memory.
            streams_simple_world: device == DeviceType::Cpu,
            worker_threads: (rayon::current_num_threads() - 1).clamp(1, 8),
        }
    }

    pub fn bytes_for(tiles: u32, limits: &Limits) -> usize {
        let most = limits.max_texture_array_layers - SIMPLE_WORLD_LAYERS - SPARE_SLOTS as u32;
        tiles.min(most) as usize * TILE_BYTES
    }
}
