//! Scores a world's climate against a folder of reference grids; docs/climate.md gives their format.

use std::path::Path;

use image::{DynamicImage, ImageReader};
use serde::Serialize;

use super::{Climate, KOPPEN_CLASSES, koppen_class};
use crate::sphere::Field;
use crate::{Error, LatLon, Result};

const MONTH_NAMES: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
/// Less than this counts as this, so that the driest deserts do not rule the logarithms.
const RAIN_FLOOR_MM: f64 = 10.0;

/// Observed grids of one size, north at the top and 180°W at the left.
pub struct Reference {
    width: usize,
    classes: Vec<u16>,
    stations: Option<Vec<u16>>,
    /// By month, from 0 for January.
    temperatures: Vec<(usize, Vec<u16>)>,
    rain_mm: Option<Vec<u16>>,
}

/// Every figure is weighted by area.
#[derive(Debug, Serialize)]
pub struct Scores {
    /// The share of the reference's land that is land in the world too. Classes are scored there.
    pub land_matched_percent: f64,
    pub main_group_percent: f64,
    pub exact_class_percent: f64,
    pub temperature: Vec<TemperatureScore>,
    pub rain: Option<RainScore>,
}

#[derive(Debug, Serialize)]
pub struct TemperatureScore {
    pub month: &'static str,
    pub rms_error_k: f64,
    pub bias_k: f64,
}

#[derive(Debug, Serialize)]
pub struct RainScore {
    pub log_correlation: f64,
    pub mean_mm: f64,
    pub reference_mean_mm: f64,
}

/// Weighted means of `N` quantities; zeros if nothing was added.
#[derive(Clone, Copy)]
struct Means<const N: usize> {
    sums: [f64; N],
    weight: f64,
}

impl<const N: usize> Means<N> {
    const EMPTY: Self = Self { sums: [0.0; N], weight: 0.0 };

    fn add(&mut self, weight: f64, values: [f64; N]) {
        self.weight += weight;
        self.sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
    }

    fn get(self) -> [f64; N] {
        self.sums.map(|sum| sum / self.weight.max(f64::MIN_POSITIVE))
    }
}

impl Reference {
    /// Only `koppen.png` must be there.
    pub fn read(folder: &Path) -> Result<Self> {
        let classes_path = folder.join("koppen.png");
        let (width, classes) = read_grid(&classes_path)?;
        if classes.iter().any(|&class| usize::from(class) > KOPPEN_CLASSES.len()) {
            return Err(Error::bad_file(&classes_path, "classes must be from 0 (sea) to 30"));
        }
        if classes.iter().all(|&class| class == 0) {
            return Err(Error::bad_file(&classes_path, "it has no land to score"));
        }
        let optional = |name: &str| {
            let path = folder.join(name);
            match path.exists().then(|| read_grid(&path)).transpose()? {
                Some((other, _)) if other != width => Err(Error::bad_file(
                    &path,
                    format!("it is {other} pixels wide, but koppen.png is {width}"),
                )),
                grid => Ok(grid.map(|(_, values)| values)),
            }
        };
        let mut temperatures = Vec::new();
        for (month, name) in MONTH_NAMES.iter().enumerate() {
            temperatures.extend(optional(&format!("temperature_{name}.png"))?.map(|g| (month, g)));
        }
        let stations = optional("station_mask.png")?;
        let rain_mm = optional("rain_annual.png")?;
        Ok(Self { width, classes, stations, temperatures, rain_mm })
    }

    pub fn score(&self, climate: &Climate, elevation_m: &Field<f32>) -> Scores {
        let mut matched = Means::EMPTY;
        let mut classes = Means::EMPTY;
        let mut rain = Means::EMPTY;
        let mut temperatures = vec![Means::EMPTY; self.temperatures.len()];
        let percent = |holds: bool| if holds { 100.0 } else { 0.0 };
        let group = |class: u16| KOPPEN_CLASSES[usize::from(class) - 1].0.bytes().next();
        let degrees = |pixel: usize| (pixel as f64 + 0.5) * 360.0 / self.width as f64;
        for (at, &truth) in self.classes.iter().enumerate().filter(|(_, class)| **class > 0) {
            let place =
                LatLon::new(90.0 - degrees(at / self.width), degrees(at % self.width) - 180.0);
            let direction = place.direction();
            let area = libm::cos(place.lat.to_radians());
            let height_m = elevation_m.sample(direction).max(0.0);
            let local = climate.at(direction, height_m, height_m);
            matched.add(area, [percent(height_m > 0.0)]);
            if height_m > 0.0 {
                let ours = u16::from(koppen_class(&local));
                classes.add(area, [group(ours) == group(truth), ours == truth].map(percent));
            }
            if self.stations.as_ref().is_some_and(|mask| mask[at] == 0) {
                continue;
            }
            for ((month, grid), means) in self.temperatures.iter().zip(&mut temperatures) {
                let observed_c = f64::from(grid[at]) / 100.0 - 100.0;
                let error_k = f64::from(local.temperature_c[*month]) - observed_c;
                means.add(area, [error_k, error_k * error_k]);
            }
            if let Some(grid) = &self.rain_mm {
                let [ours, real] = [f64::from(local.annual_rain_mm()), f64::from(grid[at])];
                let [a, b] = [ours, real].map(|mm| libm::log(mm.max(RAIN_FLOOR_MM)));
                rain.add(area, [ours, real, a, b, a * a, b * b, a * b]);
            }
        }

        let [main_group_percent, exact_class_percent] = classes.get();
        let temperature = self.temperatures.iter().zip(temperatures).map(|((month, _), means)| {
            let [bias_k, mean_square] = means.get();
            TemperatureScore { month: MONTH_NAMES[*month], rms_error_k: mean_square.sqrt(), bias_k }
        });
        let [mean_mm, reference_mean_mm, a, b, aa, bb, ab] = rain.get();
        let log_correlation = (ab - a * b) / ((aa - a * a) * (bb - b * b)).max(1e-12).sqrt();
        let rain = RainScore { log_correlation, mean_mm, reference_mean_mm };
        Scores {
            land_matched_percent: matched.get()[0],
            main_group_percent,
            exact_class_percent,
            temperature: temperature.collect(),
            rain: self.rain_mm.is_some().then_some(rain),
        }
    }
}

/// The width and the integers of a greyscale PNG.
fn read_grid(path: &Path) -> Result<(usize, Vec<u16>)> {
    let reader = ImageReader::open(path).map_err(|error| Error::io(path, error))?;
    let image = reader.decode().map_err(|error| Error::bad_file(path, error))?;
    let width = image.width() as usize;
    let height = image.height() as usize;
    if width != 2 * height {
        let reason = format!("it is {width} by {height} pixels, but must be twice as wide as high");
        return Err(Error::bad_file(path, reason));
    }
    match image {
        DynamicImage::ImageLuma8(grey) => {
            Ok((width, grey.iter().copied().map(u16::from).collect()))
        }
        DynamicImage::ImageLuma16(grey) => Ok((width, grey.into_raw())),
        _ => Err(Error::bad_file(path, "it must be plain greyscale, of 8 or 16 bits")),
    }
}

#[cfg(test)]
mod tests {
    use image::{GrayImage, ImageBuffer, Luma, RgbImage};

    use super::super::LocalClimate;
    use super::super::tests::EARTH;
    use super::*;

    /// Writes a grid of the model's own Earth, with 0 at sea.
    fn write(folder: &Path, name: &str, value: impl Fn(&LocalClimate) -> f32) {
        let pixel = |x: u32, y: u32| {
            let at = LatLon::new(89.0 - 2.0 * f64::from(y), 2.0 * f64::from(x) - 179.0).direction();
            let height_m = EARTH.elevation_m.sample(at);
            let local = EARTH.climate.at(at, height_m, height_m);
            Luma([if height_m > 0.0 { value(&local).round() as u16 } else { 0 }])
        };
        ImageBuffer::from_fn(180, 90, pixel).save(folder.join(name)).unwrap();
    }

    #[test]
    fn known_errors_are_measured() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        // Every ice cap is called tundra: the right group, but the wrong class.
        write(folder, "koppen.png", |local| koppen_class(local).min(29).into());
        write(folder, "temperature_oct.png", |local| (local.temperature_c[9] + 102.0) * 100.0);
        write(folder, "rain_annual.png", |local| 2.0 * local.annual_rain_mm());
        let scores = Reference::read(folder).unwrap().score(&EARTH.climate, &EARTH.elevation_m);

        assert!(scores.land_matched_percent > 99.99 && scores.main_group_percent > 99.99);
        assert!((87.0..93.0).contains(&scores.exact_class_percent), "{scores:?}");
        let [october] = &scores.temperature[..] else { panic!("{scores:?}") };
        assert!((october.rms_error_k - 2.0).abs() < 0.01 && (october.bias_k + 2.0).abs() < 0.01);
        let rain = scores.rain.unwrap();
        assert!(rain.log_correlation > 0.99);
        assert!((rain.reference_mean_mm / rain.mean_mm - 2.0).abs() < 0.01);
    }

    #[test]
    fn unusable_grids_are_refused_with_the_reason() {
        let folder = tempfile::tempdir().unwrap();
        let refusal = || Reference::read(folder.path()).err().unwrap().to_string();
        let classes = folder.path().join("koppen.png");
        let grey = |width, height, value| GrayImage::from_pixel(width, height, Luma([value]));
        assert!(refusal().contains("koppen.png"));
        for (image, reason) in [
            (DynamicImage::from(grey(8, 8, 1)), "twice as wide"),
            (grey(8, 4, 31).into(), "0 (sea) to 30"),
            (grey(8, 4, 0).into(), "no land"),
            (RgbImage::new(8, 4).into(), "greyscale"),
        ] {
            image.save(&classes).unwrap();
            assert!(refusal().contains(reason), "{}", refusal());
        }
        grey(8, 4, 1).save(&classes).unwrap();
        grey(16, 8, 1).save(folder.path().join("rain_annual.png")).unwrap();
        assert!(refusal().contains("16 pixels wide"));
    }
}
