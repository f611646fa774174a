//! What stands between the sun and the ground: the weather, the clouds around the eye, and the
//! shade of things.

use glam::UVec3;
use wgpu::TextureViewDimension::{D2, D3};
use wgpu::{BindingResource, TextureUsages, TextureView};

use super::Gpu;
use super::billows::billows;
use super::layouts::Layouts;
use super::target::Output;
use super::weather::WeatherMap;
use crate::globe::display::Quality;

/// Texels along a side.
pub(super) const FIELD_SIDE: u32 = 1024;
const BILLOWS_SIDE: u32 = 64;
pub(super) const SHADE_SIDES: [u32; 4] = [1024, 2048, 4096, 4096];

pub(super) struct SkyMaps {
    pub quality: Quality,
    pub weather: WeatherMap,
    pub cloud_field: TextureView,
    pub shade: TextureView,
    /// For [`Layouts::sky`].
    pub group: wgpu::BindGroup,
}

impl SkyMaps {
    pub fn new(gpu: &Gpu, layouts: &Layouts, quality: Quality) -> Self {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
        let square = |side, output: Output| {
            gpu.texture(UVec3::new(side, side, 1), output.format(), usage, D2, 1)
        };
        let if_rich = |side: u32| if quality.is_rich() { side } else { 1 };
        let weather = WeatherMap::new(gpu, layouts, quality);
        let cloud_field = square(if_rich(FIELD_SIDE), Output::CloudField);
        let shade = square(SHADE_SIDES[quality as usize], Output::Shade);
        let billows = gpu.map(&billows(if_rich(BILLOWS_SIDE)), D3);

        let smooth = wgpu::FilterMode::Linear;
        let repeat = wgpu::AddressMode::Repeat;
        let smooth = wgpu::SamplerDescriptor {
            mag_filter: smooth,
            min_filter: smooth,
            ..Default::default()
        };
        let tiling = wgpu::SamplerDescriptor {
            address_mode_u: repeat,
            address_mode_v: repeat,
            address_mode_w: repeat,
            ..smooth
        };
        let comparing = wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..smooth
        };
        let samplers = [tiling, comparing].map(|sampler| gpu.device.create_sampler(&sampler));
        let textures =
            [&weather.map, &cloud_field, &billows, &shade].map(BindingResource::TextureView);
        let resources =
            [&textures[..], &samplers.each_ref().map(BindingResource::Sampler)].concat();
        Self { quality, group: gpu.bind(&layouts.sky, &resources), weather, cloud_field, shade }
    }
}
