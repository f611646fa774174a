//! The trunks that stand near a walker. Only the scattering shader knows where trees are, so it lists
//! these, and they are read back a frame or two later.

use std::sync::Arc;

use glam::{DVec3, Vec4};
use wgpu::BufferUsages;

use super::{Gpu, WorldTextures};

pub(super) const MOST_TRUNKS: usize = 63;
/// A count, and then a position and a radius for each.
const LIST_BYTES: usize = (1 + MOST_TRUNKS) * size_of::<Vec4>();

#[derive(Clone, Copy)]
pub(crate) struct Trunk {
    pub place: DVec3,
    pub radius_m: f64,
}

pub(super) struct TrunkList(wgpu::Buffer);

impl TrunkList {
    pub fn new(gpu: &Gpu) -> Self {
        Self(gpu.buffer(
            BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
            &[0; LIST_BYTES],
        ))
    }

    pub fn emptied(&self, gpu: &Gpu) -> &wgpu::Buffer {
        gpu.queue.write_buffer(&self.0, 0, &[0; size_of::<u32>()]);
        &self.0
    }

    /// Hands them to `scenery` once the encoder's work is done.
    pub fn read_back(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        eye: DVec3,
        scenery: Arc<WorldTextures>,
    ) {
        let copy = gpu.buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST, &[0; LIST_BYTES]);
        encoder.copy_buffer_to_buffer(&self.0, 0, &copy, 0, None);
        encoder.map_buffer_on_submit(&copy.clone(), wgpu::MapMode::Read, .., move |mapped| {
            let (Ok(()), Ok(mut trunks)) = (mapped, scenery.trunks.lock()) else { return };
            let list: Vec<[f32; 4]> = bytemuck::pod_collect_to_vec(&copy.get_mapped_range(..));
            let trunk = |&[x, y, z, radius_m]: &[f32; 4]| Trunk {
                place: (eye + DVec3::new(x.into(), y.into(), z.into())).normalize(),
                radius_m: radius_m.into(),
            };
            *trunks = list[1..].iter().take(list[0][0].to_bits() as usize).map(trunk).collect();
        });
    }
}
