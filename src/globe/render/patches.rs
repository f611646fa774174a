//! The shared mesh, and what each copy of it is told.

use std::f64::consts::FRAC_PI_2;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::DVec2;
use terrella_planet::sphere::Face;

use super::Gpu;
use crate::globe::Pose;
use crate::globe::streaming::{AtlasTile, DrawnPatch, Streamer};

/// Indices from one row of the mesh to the next. Neighbours must differ in their low bits, or they
/// would evict one another from a driver's cache of vertices.
pub(super) const MESH_ROW: u16 = 67;
/// Tiles along each side of one level's page table, which wraps.
pub(super) const PAGE_SIDE: u32 = 32;
pub(super) const PAGE_COUNT: usize = 25 * (PAGE_SIDE * PAGE_SIDE) as usize;

/// Mirrors `DrawnPatch` in `shaders/terrain/patch.wgsl`, which has some of these without their last float.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PatchInstance {
    origin_and_skirt: [f32; 4],
    tangents_and_ranges: [f32; 4],
    normal_and_fade: [f32; 4],
    x_axis_and_face: [f32; 4],
    in_chart: [f32; 4],
    in_fine: [f32; 4],
    in_coarse: [f32; 4],
    fine: [f32; 4],
    coarse: [f32; 4],
    fine_id: [f32; 4],
}

impl PatchInstance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4,
            5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Float32x4,
        ],
    };

    pub fn new(patch: &DrawnPatch, pose: &Pose, exaggeration: f32) -> Self {
        let DrawnPatch { id, fine, coarse, .. } = *patch;
        let tangents = id.chart(DVec2::splat(0.5)).map(Face::tangent);
        let middle = id.face.direction_from_tangents(tangents.x, tangents.y);
        let [normal, x_axis, _] = id.face.axes().map(|axis| axis.as_vec3());
        // A coarser neighbour's chords also sag below the sphere.
        let side_m = (id.size() * FRAC_PI_2 * pose.radius_m) as f32;
        let skirt_m = 0.01 * side_m + exaggeration * patch.gap_m;
        let window = |(corner, side): (DVec2, f64)| {
            [corner.x, corner.y, side, 0.0].map(|value| value as f32)
        };
        let tile = |AtlasTile { id, slot, heights }| {
            let samples_per_radian = f64::from(1u32 << id.level) / FRAC_PI_2;
            [slot as f32, heights.base_m, heights.step_m, samples_per_radian as f32]
        };
        Self {
            origin_and_skirt: (middle * pose.radius_m - pose.eye).as_vec3().extend(skirt_m).into(),
            tangents_and_ranges: [tangents.x, tangents.y, patch.mesh_range_m, patch.fine_range_m]
                .map(|value| value as f32),
            normal_and_fade: normal.extend(patch.fade).into(),
            x_axis_and_face: x_axis.extend(id.face.0.into()).into(),
            in_chart: window((id.chart(DVec2::ZERO), id.size())),
            in_fine: window(id.window_in(fine.id)),
            in_coarse: window(id.window_in(coarse.id)),
            fine: tile(fine),
            coarse: tile(coarse),
            fine_id: fine.id.origin().as_vec2().extend(fine.id.level.into()).extend(0.0).into(),
        }
    }
}

/// Mirrors `PageTableEntry` in `shaders/terrain/shadow.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PageTableEntry {
    key: u32,
    slot: u32,
    base_m: f32,
    step_m: f32,
}

/// Lets a shader find any tile in use by its id.
pub(super) fn page_table(streamer: &Streamer) -> Vec<PageTableEntry> {
    let mut pages = vec![PageTableEntry::zeroed(); PAGE_COUNT];
    for AtlasTile { id, slot, heights } in streamer.sources() {
        let face = u32::from(id.face.0);
        let [x, y] = [id.x, id.y].map(|at| (at + 5 * face) % PAGE_SIDE);
        let key = (face + 1) << 28 | (id.y & 0x3fff) << 14 | id.x & 0x3fff;
        pages[((u32::from(id.level) * PAGE_SIDE + y) * PAGE_SIDE + x) as usize] =
            PageTableEntry { key, slot, base_m: heights.base_m, step_m: heights.step_m };
    }
    pages
}

/// A grid with a skirt. It has no vertices: each index spells out its own place.
pub(super) struct PatchMesh {
    pub quads: u32,
    indices: wgpu::Buffer,
    top: Range<u32>,
    skirt: Range<u32>,
}

impl PatchMesh {
    pub fn new(gpu: &Gpu, quads: u32) -> Self {
        const HEM: u16 = MESH_ROW * MESH_ROW;
        let last = quads as u16;
        let at = |x: u16, y: u16| y * MESH_ROW + x;
        let mut indices = Vec::new();
        for (x, y) in (0..last).flat_map(|y| (0..last).map(move |x| (x, y))) {
            let first = at(x, y);
            let opposite = at(x + 1, y + 1);
            indices.extend([first, at(x + 1, y), opposite, first, opposite, at(x, y + 1)]);
        }
        let top = 0..indices.len() as u32;
        for i in 0..last {
            let anticlockwise = [
                (at(i, 0), at(i + 1, 0)),
                (at(last, i), at(last, i + 1)),
                (at(i + 1, last), at(i, last)),
                (at(0, i + 1), at(0, i)),
            ];
            for (from, to) in anticlockwise {
                indices.extend([from, from + HEM, to + HEM, from, to + HEM, to]);
            }
        }
        let skirt = top.end..indices.len() as u32;
        let indices = gpu.buffer(wgpu::BufferUsages::INDEX, bytemuck::cast_slice(&indices));
        Self { quads, indices, top, skirt }
    }

    /// Skirts go last, when the ground hides nearly all of them.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, patches: Range<u32>) {
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(self.top.clone(), 0, patches.clone());
        pass.draw_indexed(self.skirt.clone(), 0, patches);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::globe::render::tests::{assert_laid_out_alike, fields, members_of};

    #[test]
    fn instances_and_pages_lie_where_the_shaders_read_them() {
        assert_laid_out_alike(
            "Page",
            size_of::<PageTableEntry>(),
            &fields!(PageTableEntry: key slot base_m step_m),
        );

        let fields = fields!(PatchInstance:
            origin_and_skirt tangents_and_ranges normal_and_fade x_axis_and_face in_chart in_fine
            in_coarse fine coarse fine_id
        );
        let (members, _) = members_of("Patch");
        assert_eq!([members.len(), PatchInstance::LAYOUT.attributes.len()], [fields.len(); 2]);
        for ((field, member), attribute) in
            fields.iter().zip(members).zip(PatchInstance::LAYOUT.attributes)
        {
            assert_eq!((&field.name, field.offset), (&member.name, member.offset));
            assert_eq!(
                [field.offset, field.size].map(|n| n as u64),
                [attribute.offset, attribute.format.size()]
            );
        }
    }
}
