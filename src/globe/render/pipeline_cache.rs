//! Keeps the driver's compiled pipelines on disk, on backends that hand them over.

use std::path::{Path, PathBuf};

use terrella_planet::files::draft::DraftFile;

use super::Gpu;

/// A cache that has grown past this, over many releases and layers, is started afresh.
const MOST_BYTES: usize = 64 << 20;

#[derive(Clone)]
pub(crate) struct PipelineCache {
    pub(super) cache: wgpu::PipelineCache,
    path: PathBuf,
}

impl PipelineCache {
    pub fn open(gpu: &Gpu, adapter: &wgpu::AdapterInfo, folder: &Path) -> Option<Self> {
        let is_offered = gpu.device.features().contains(wgpu::Features::PIPELINE_CACHE);
        let path = folder.join(wgpu::util::pipeline_cache_key(adapter).filter(|_| is_offered)?);
        let kept = std::fs::read(&path).ok().filter(|kept| kept.len() < MOST_BYTES);
        let descriptor =
            wgpu::PipelineCacheDescriptor { label: None, data: kept.as_deref(), fallback: true };
        // SAFETY: the file is what `save` wrote whole, and wgpu discards another driver's.
        let cache = unsafe { gpu.device.create_pipeline_cache(&descriptor) };
        Some(Self { cache, path })
    }

    /// A cache that cannot be written only makes the next launch slower.
    pub(super) fn save(&self) {
        let _ = self.path.parent().map(std::fs::create_dir_all);
        let _ = self.cache.get_data().map(|data| DraftFile::write_file(&self.path, &data));
    }
}
