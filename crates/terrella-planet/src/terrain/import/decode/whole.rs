//! BMP, GIF and WebP, which are decoded whole.

use std::io::{BufRead, Seek};

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::DecodeJob;
use crate::terrain::import::raster::{Pixel, UserMap};
use crate::{Error, Result};

pub(super) fn decode(
    job: &DecodeJob,
    file: impl BufRead + Seek,
    format: ImageFormat,
) -> Result<UserMap> {
    let failed = |error: ImageError| match error {
        ImageError::Unsupported(why) => Error::bad_file(job.path, format!("{why}; save it as PNG")),
        ImageError::Limits(why) => job.too_large(&format!("{why}; save it as PNG")),
        other => job.damaged(other),
    };
    let mut decoder = ImageReader::with_format(file, format).into_decoder().map_err(failed)?;
    let (width, height) = decoder.dimensions();
    job.check_fits(4 * u64::from(width) * u64::from(height))?;
    let mut map = job.raster(width, height, u64::MAX)?;
    let orientation = decoder.orientation().map_or(1, |of| of.to_exif().into());
    let picture = DynamicImage::from_decoder(decoder).map_err(failed)?.into_rgba8();
    for (y, row) in picture.rows().enumerate() {
        map.add_row(
            y,
            row.map(|pixel| Pixel::from_channels(&pixel.0.map(f32::from), 255.0)).enumerate(),
        );
        job.advance(y, height as usize)?;
    }
    map.white = Some(255.0);
    map.orient(orientation);
    Ok(map)
}
