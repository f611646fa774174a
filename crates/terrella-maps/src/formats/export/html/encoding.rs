//! Lines, colours and pictures, as the page's script reads them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::DVec3;
use image::codecs::jpeg::JpegEncoder;
use terrella_planet::{Error, LatLon, Result};

use crate::formats::export::{ExportJob, Picture};
use crate::map::Rgb;
use crate::map::paint::raster::{BAND_ROWS, spans};

/// A picture is coded at the best of these qualities that keeps it within its bytes a pixel.
const QUALITIES: [u8; 4] = [84, 72, 55, 35];
const MOST_BYTES_A_PIXEL: f64 = 0.3;
/// Steps in a degree: about a kilometre on the globe, and a metre in its region.
pub const COARSE: f64 = 1e2;
pub const FINE: f64 = 1e5;

pub fn css([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Latitudes and longitudes in turn, of one point in every few.
pub fn line(points: &[DVec3], stride: usize, steps_a_degree: f64) -> Vec<f64> {
    let kept = points
        .iter()
        .step_by(stride)
        .chain(points.last().filter(|_| !(points.len() - 1).is_multiple_of(stride)));
    kept.map(|&at| LatLon::of(at))
        .flat_map(|at| [at.lat, at.lon])
        .map(|degrees| (degrees * steps_a_degree).round() / steps_a_degree)
        .collect()
}

pub fn jpeg_url(job: &ExportJob, picture: &Picture) -> Result<String> {
    let size = picture.size();
    let mut pixels = Vec::new();
    for rows in spans(0..size.y, BAND_ROWS) {
        pixels.extend(picture.band(rows)?.iter().flat_map(|pixel| &pixel[..3]));
    }
    let mut jpeg = Vec::new();
    for quality in QUALITIES {
        jpeg.clear();
        let coded = JpegEncoder::new_with_quality(&mut jpeg, quality).encode(
            &pixels,
            size.x,
            size.y,
            image::ExtendedColorType::Rgb8,
        );
        coded.map_err(|error| Error::bad_file(job.path, error))?;
        if (jpeg.len() as f64) < MOST_BYTES_A_PIXEL * f64::from(size.element_product()) {
            break;
        }
    }
    Ok(format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(jpeg)))
}
