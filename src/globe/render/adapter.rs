//! Finds a graphics adapter, and what it can afford.

use std::sync::{Arc, OnceLock};

use bevy::tasks::block_on;
use terrella_planet::{Error, Result};

use super::Gpu;
use crate::globe::GpuBudget;

/// Small blocks, so that a large upload gets one of its own, which is freed when it is done.
pub(crate) const MEMORY_HINTS: wgpu::MemoryHints =
    wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: 4 << 20..8 << 20 };

pub(crate) struct Adapter(wgpu::Adapter);

impl Adapter {
    pub fn find() -> Result<Self> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let power_preference =
            wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = block_on(instance.request_adapter(&options)).ok();
        let fits = |a: &wgpu::Adapter| {
            a.limits().max_texture_array_layers >= GpuBudget::LEAST_TEXTURE_LAYERS
        };
        adapter.filter(fits).map(Self).ok_or_else(|| {
            Error::Graphics(
                "no graphics adapter was found. Install a Vulkan driver (on Debian or Ubuntu, `apt \
                 install mesa-vulkan-drivers libvulkan1` also works with no GPU); generate, \
                 export, probe, info and bench work without one"
                    .to_owned(),
            )
        })
    }

    /// A test then passes untried, unless `TERRELLA_TEST_ALL` is set, as `scripts/test` sets it.
    #[cfg(all(test, feature = "viewer"))]
    #[expect(clippy::disallowed_methods, reason = "CI asks for every test")]
    pub fn is_lacking() -> bool {
        std::env::var_os("TERRELLA_TEST_ALL").is_none() && Self::find().is_err()
    }

    pub fn name(&self) -> String {
        self.0.get_info().name
    }

    pub fn description(&self) -> String {
        let wgpu::AdapterInfo { name, device_type, backend, driver, driver_info, .. } =
            self.0.get_info();
        format!("{name} ({device_type:?}), {backend:?}, {driver} {driver_info}")
    }

    /// What a window can afford.
    pub fn budget(&self) -> GpuBudget {
        GpuBudget::of(self.0.get_info().device_type, &self.0.limits())
    }

    pub fn budget_bytes(&self, tiles: u32) -> usize {
        GpuBudget::bytes_for(tiles, &self.0.limits())
    }

    /// A device of its own, and where its first error will be put.
    pub fn open(&self) -> Result<(Gpu, Arc<OnceLock<String>>)> {
        let wanted = wgpu::DeviceDescriptor {
            required_limits: self.0.limits(),
            memory_hints: MEMORY_HINTS,
            ..Default::default()
        };
        let (device, queue) = block_on(self.0.request_device(&wanted)).map_err(|error| {
            Error::Graphics(format!("{} would not start: {error}. To try another driver, set WGPU_BACKEND to vulkan or dx12", self.name()))
        })?;
        let fault = Arc::new(OnceLock::new());
        let on_error = fault.clone();
        let on_loss = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, reason| drop(on_loss.set(reason)));
        Ok((Gpu { device, queue }, fault))
    }
}
