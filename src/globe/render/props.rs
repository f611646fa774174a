//! Trees, grass, stones and houses. A compute pass scatters them into bins, by their family and by
//! how many quads they are worth; each bin is then drawn twice, for the sun and for the eye.

use std::f32::consts::PI;

use wgpu::BufferUsages;
use wgpu::util::DrawIndexedIndirectArgs;

use super::Gpu;
use super::draw::{Blend, Depth, Draw, DrawInput, DrawShape, Family};
use super::features::Features;
use super::layouts::Layouts;
use super::plots::{Plot, ScatterLattice};
use super::target::Output;
use super::trunks::TrunkList;
use crate::globe::display::Quality;

pub(super) const SCATTER: &str = "scatter_props";
/// A tree's shadow has this many times fewer quads than the tree, and so has each bin than the next.
pub(super) const THINNING: u32 = 3;
/// The size of `Prop` in `shaders/props/prop.wgsl`.
const PROP_BYTES: u64 = 96;

pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: PROP_BYTES,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4,
    ],
};

pub(super) struct PropBin {
    pub name: &'static str,
    family: Family,
    pub quads: u32,
    most: u32,
    lattice: ScatterLattice,
}

/// Trees come first, the plainest first. Those that overflow a bin go to the one before.
pub(super) const BINS: [PropBin; 10] = {
    const fn trees(name: &'static str, tier: u32, most: u32) -> PropBin {
        PropBin {
            name,
            family: Family::Trees,
            quads: 6 * THINNING.pow(tier),
            most,
            lattice: ScatterLattice::Stones,
        }
    }
    [
        trees("PLAINEST_TREE_BIN", 0, 260_000),
        trees("", 1, 90_000),
        trees("", 2, 40_000),
        trees("", 3, 16_000),
        trees("", 4, 6000),
        trees("", 5, 2500),
        trees("FINEST_TREE_BIN", 6, 1200),
        PropBin {
            name: "GRASS_BIN",
            family: Family::Grass,
            quads: 18,
            most: 50_000,
            lattice: ScatterLattice::Grass,
        },
        PropBin {
            name: "STONE_BIN",
            family: Family::Stones,
            quads: 24,
            most: 60_000,
            lattice: ScatterLattice::Stones,
        },
        PropBin {
            name: "HOUSE_BIN",
            family: Family::Buildings,
            quads: 8,
            most: 120_000,
            lattice: ScatterLattice::Trees,
        },
    ]
};

/// Where each bin starts, and where the last ends.
pub(super) fn bin_starts(quality: Quality) -> Vec<u32> {
    let cells =
        |lattice: ScatterLattice| PI * (lattice.reach_m(quality) / lattice.cell_m()).powi(2);
    let room = |bin: &PropBin| {
        if bin.family == Family::Buildings {
            bin.most
        } else {
            bin.most.min((cells(bin.lattice) + cells(ScatterLattice::Trees)) as u32)
        }
    };
    (0..=BINS.len()).map(|end| BINS[..end].iter().map(room).sum()).collect()
}

fn draw(features: Features, family: Family, vertex: &'static str) -> Draw {
    Draw {
        output: Output::of_the_ground(features),
        shape: DrawShape::Props(family),
        vertex,
        fragment: if family == Family::Buildings { "building_fragment" } else { "prop_fragment" },
        features: features.plainest(),
        input: DrawInput::Sky,
        blend: Blend::Replace,
        depth: Depth::Written,
    }
}

pub(super) fn draws(features: Features) -> impl Iterator<Item = Draw> {
    let all = [
        (Family::Trees, "tree_vertex"),
        (Family::Grass, "grass_vertex"),
        (Family::Stones, "stone_vertex"),
    ];
    let buildings = features.townscape.then_some((Family::Buildings, "building_vertex"));
    buildings
        .into_iter()
        .chain(all)
        .filter(move |_| features.has_props())
        .map(move |(family, vertex)| draw(features, family, vertex))
}

pub(super) fn shadows(features: Features) -> impl Iterator<Item = Draw> {
    let all = [(Family::Trees, "tree_shadow_vertex"), (Family::Stones, "stone_shadow_vertex")];
    let buildings = features.townscape.then_some((Family::Buildings, "building_shadow_vertex"));
    all.into_iter().chain(buildings).filter(move |_| features.has_props()).map(
        move |(family, vertex)| Draw {
            output: Output::Shade,
            fragment: if family == Family::Buildings {
                "building_shade_fragment"
            } else {
                "shade_fragment"
            },
            input: DrawInput::Nothing,
            ..draw(features, family, vertex)
        },
    )
}

pub(super) struct Props {
    pub quality: Quality,
    starts: Vec<u32>,
    props: wgpu::Buffer,
    /// A draw of each bin for the eye, and then one for the sun.
    counts: wgpu::Buffer,
    indices: wgpu::Buffer,
    pub trunks: TrunkList,
}

impl Props {
    pub fn new(gpu: &Gpu, quality: Quality) -> Self {
        let starts = bin_starts(quality);
        let most_quads = BINS.iter().map(|bin| bin.quads as u16).max().unwrap_or(0);
        let corners = |quad: u16| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner);
        let indices: Vec<u16> = (0..most_quads).flat_map(corners).collect();
        let props = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(starts[BINS.len()]) * PROP_BYTES,
            usage: BufferUsages::STORAGE | BufferUsages::VERTEX,
            mapped_at_creation: false,
        });
        let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_DST;
        let indices = gpu.buffer(BufferUsages::INDEX, bytemuck::cast_slice(&indices));
        Self {
            quality,
            starts,
            props,
            counts: gpu.buffer(usage, &empty_draws()),
            indices,
            trunks: TrunkList::new(gpu),
        }
    }

    /// The pass has its pipeline, and the groups of the planet and the sky.
    pub fn scatter(
        &self,
        gpu: &Gpu,
        layouts: &Layouts,
        pass: &mut wgpu::ComputePass,
        (patches, plots): (&wgpu::Buffer, &[Plot]),
    ) {
        gpu.queue.write_buffer(&self.counts, 0, &empty_draws());
        let listed = gpu.buffer(BufferUsages::STORAGE, bytemuck::cast_slice(plots));
        let buffers = [patches, &listed, &self.props, &self.counts, self.trunks.emptied(gpu)]
            .map(wgpu::Buffer::as_entire_binding);
        pass.set_bind_group(2, &gpu.bind(&layouts.scatter, &buffers), &[]);
        pass.dispatch_workgroups(plots.len() as u32, 1, 1);
    }

    /// The nearest go first, to hide the rest.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, family: Family, output: Output) {
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        for bin in (0..BINS.len()).rev().filter(|&bin| BINS[bin].family == family) {
            let [start, end] = [bin, bin + 1].map(|at| u64::from(self.starts[at]) * PROP_BYTES);
            let draw = bin + if output == Output::Shade { BINS.len() } else { 0 };
            pass.set_vertex_buffer(0, self.props.slice(start..end));
            pass.draw_indexed_indirect(
                &self.counts,
                (draw * size_of::<DrawIndexedIndirectArgs>()) as u64,
            );
        }
    }
}

fn empty_draws() -> Vec<u8> {
    let for_sun = |bin: &PropBin| match bin.family {
        Family::Trees => (bin.quads / THINNING).max(BINS[0].quads),
        _ => bin.quads,
    };
    let quads = BINS.iter().map(|bin| bin.quads).chain(BINS.iter().map(for_sun));
    let draw =
        |quads: u32| DrawIndexedIndirectArgs { index_count: 6 * quads, ..Default::default() };
    quads.flat_map(|quads| draw(quads).as_bytes().to_vec()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thing_is_as_large_as_the_shaders_have_it() {
        let [(_, size), (listed, _)] =
            ["Prop", "PackedProp"].map(crate::globe::render::tests::members_of);
        assert_eq!((listed.len(), size as u64), (LAYOUT.attributes.len(), PROP_BYTES));
    }
}
