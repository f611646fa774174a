//! The coasts and heights of a save of Azgaar's Fantasy Map Generator.

use super::DecodeJob;
use crate::files::azgaar::AzgaarMap;
use crate::terrain::import::raster::{Pixel, Stated, UserMap};
use crate::{Error, Result};

const WIDTH_PX: u32 = 2048;

pub(super) fn stated(save: &AzgaarMap) -> Stated {
    Stated {
        bounds: Some(save.bounds),
        radius_km: save.radius_km(),
        is_sketch: true,
        ..Stated::default()
    }
}

pub(super) fn decode(job: &DecodeJob) -> Result<UserMap> {
    let save = AzgaarMap::read(job.path)?;
    let lacks = |what: &str| {
        Error::bad_file(job.path, format!("this Azgaar save has no {what} that can be read"))
    };
    let land = save.land(WIDTH_PX).ok_or_else(|| lacks("coasts"))?;
    let heights_m = save.heights_m().ok_or_else(|| lacks("heights"))?.resized(land.size);
    let [width, height] = land.size;
    let mut map = job.raster(width as u32, height as u32, u64::MAX)?;
    let pixel = |(&is_land, &metres): (&bool, &f32)| {
        if is_land { Pixel::from_channels(&[metres], 1.0) } else { Pixel::CLEAR }
    };
    for (y, (land, heights_m)) in
        land.values.chunks(width).zip(heights_m.values.chunks(width)).enumerate()
    {
        map.add_row(y, land.iter().zip(heights_m).map(pixel).enumerate());
    }
    map.stated = stated(&save);
    Ok(map)
}
