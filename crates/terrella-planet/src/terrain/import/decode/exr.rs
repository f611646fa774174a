//! OpenEXR: the colours of its first layer, or its first channel that is not alpha.

use std::io::{BufRead, Seek};

use exr::meta::MetaData;
use exr::prelude::{ReadChannels, ReadLayers};

use super::DecodeJob;
use crate::terrain::import::raster::{Pixel, UserMap};
use crate::{Error, Result};

/// Generous: its best compression is Deflate's, after runs are shortened.
const MOST_PIXELS_A_BYTE: u64 = 1 << 14;

pub(super) fn decode(
    job: &DecodeJob,
    mut file: impl BufRead + Seek,
    file_bytes: u64,
) -> Result<UserMap> {
    let failed = |error: exr::error::Error| match error {
        exr::error::Error::NotSupported(what) => Error::bad_file(
            job.path,
            format!(
                "this kind of EXR cannot be read ({what}); save it with ZIP or PIZ compression"
            ),
        ),
        other => job.damaged(other),
    };
    let headers = MetaData::read_from_buffered(&mut file, false).map_err(failed)?.headers;
    let header = headers
        .iter()
        .find(|header| !header.deep)
        .ok_or_else(|| job.damaged("it has no flat layer"))?;
    let (width, height) = header.layer_size.into();
    let mut map = job.raster(width as u32, height as u32, file_bytes * MOST_PIXELS_A_BYTE)?;
    job.check_fits((width * height * header.channels.bytes_per_pixel) as u64)?;
    file.rewind().map_err(|error| Error::io(job.path, error))?;
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let image = reader
        .first_valid_layer()
        .all_attributes()
        .pedantic()
        .from_buffered(file)
        .map_err(failed)?;
    let all = &image.layer_data.channel_data.list;
    let named = |name: &str| all.iter().find(|channel| channel.name.eq_case_insensitive(name));
    let mut channels: Vec<_> = match ["R", "G", "B"].map(named) {
        [Some(red), Some(green), Some(blue)] => vec![red, green, blue],
        _ => named("Y")
            .or(all.iter().find(|of| !of.name.eq_case_insensitive("A")))
            .into_iter()
            .collect(),
    };
    channels.extend(named("A"));
    for y in 0..height {
        let pixel = |x: usize| {
            let mut values = [0.0; 4];
            for (value, channel) in values.iter_mut().zip(&channels) {
                *value = channel.sample_data.value_by_flat_index(y * width + x).to_f32();
            }
            (x, Pixel::from_channels(&values[..channels.len()], 1.0))
        };
        map.add_row(y, (0..width).map(pixel));
        job.advance(y, height)?;
    }
    Ok(map)
}
