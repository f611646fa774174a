//! A layer's values, as a NumPy array or a GeoTIFF.

use std::io;

use terrella_planet::Result;
use terrella_planet::files::draft::{DraftFile, Finished};

use super::{DataGridOptions, ExportJob, FileFormat, geotiff, npy};
use crate::map::frame::MapFrame;

pub(super) fn write(job: &ExportJob, options: &DataGridOptions) -> Result<Finished> {
    let raster = job.raster(MapFrame::of(&options.framing, job.world.grid.radius_m())?)?;
    raster.reader.prepare(options.layer);
    let value =
        |place, ground: &_| raster.reader.value(options.layer, options.month, place, ground);
    let bands = raster.bands().map(|rows| raster.values(rows, value).map_err(io::Error::other));
    let MapFrame { size, degrees, .. } = raster.frame;
    DraftFile::create(job.path)?.fill(|out| {
        match degrees.filter(|_| job.format == FileFormat::GeoTiff) {
            Some(bounds) => geotiff::write(out, size, bounds, raster.radius_m(), bands),
            None => npy::write(out, size, bands),
        }
    })
}
