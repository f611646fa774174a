//! The reference grids, as a list of places.

use std::error::Error;
use std::f64::consts::{PI, TAU};
use std::path::Path;

use image::DynamicImage;
use terrella_planet::climate::model::Relief;

use crate::Half;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
/// The level of elevation.png that is 0 m; each level is a metre.
const SEA_LEVEL: f32 = 11_000.0;
/// Places are spread evenly over the globe, and one in so many of those at sea is kept.
const PLACES: u32 = 60_000;
const SEA_STRIDE: u32 = 14;

pub struct Place {
    /// Shares of the way from 180°W eastward, and from the south pole northward.
    pub east: f32,
    pub north: f32,
    pub height_m: f32,
    /// 0 at sea.
    pub class: u8,
    /// Whether its temperature and rain come from stations.
    pub is_measured: bool,
    /// By month, from 0 for January.
    pub celsius: Vec<(usize, f32)>,
    pub rain_mm: f32,
}

impl Place {
    pub fn is_in(&self, half: Option<Half>) -> bool {
        half.is_none_or(|half| (half == Half::West) == (self.east < 0.5))
    }
}

pub struct Earth {
    pub relief: Relief,
    pub places: Vec<Place>,
}

struct Grid {
    size: [usize; 2],
    values: Vec<u16>,
}

impl Grid {
    fn read(path: &Path) -> Result<Self, Box<dyn Error>> {
        let image = image::open(path).map_err(|error| format!("{}: {error}", path.display()))?;
        let size = [image.width() as usize, image.height() as usize];
        match image {
            DynamicImage::ImageLuma8(grey) => {
                Ok(Self { size, values: grey.iter().map(|&of| of.into()).collect() })
            }
            DynamicImage::ImageLuma16(grey) => Ok(Self { size, values: grey.into_raw() }),
            _ => Err(format!("{}: it must be plain greyscale", path.display()).into()),
        }
    }

    fn at(&self, east: f64, north: f64) -> f32 {
        let pixel = |share: f64, count: usize| ((share * count as f64) as usize).min(count - 1);
        self.values[pixel(1.0 - north, self.size[1]) * self.size[0] + pixel(east, self.size[0])]
            .into()
    }
}

impl Earth {
    pub fn read(folder: &Path) -> Result<Self, Box<dyn Error>> {
        let file = |name: &str| folder.join(format!("{name}.png"));
        let [levels, classes, stations, rain] =
            ["elevation", "koppen", "station_mask", "rain_annual"]
                .map(|name| Grid::read(&file(name)));
        let levels = levels?;
        let classes = classes?;
        let stations = stations?;
        let rain = rain?;
        let months = MONTHS.iter().map(|name| file(&format!("temperature_{name}"))).enumerate();
        let months = months
            .filter(|(_, path)| path.exists())
            .map(|(month, path)| Ok((month, Grid::read(&path)?)));
        let months: Vec<(usize, Grid)> = months.collect::<Result<_, Box<dyn Error>>>()?;
        let height_m = |east: f64, north: f64| levels.at(east, north) - SEA_LEVEL;
        let relief = Relief::sampled(3, |places| {
            places.map(|at| height_m(0.5 + at.y.atan2(at.x) / TAU, 0.5 + at.z.asin() / PI))
        });
        let place = |index: u32| {
            let sine = 2.0 * (f64::from(index) + 0.5) / f64::from(PLACES) - 1.0;
            let middle =
                |share: f64, count: usize| ((share * count as f64).floor() + 0.5) / count as f64;
            let east = middle((f64::from(index) * 0.618_033_988_75).fract(), classes.size[0]);
            let north = middle(0.5 + sine.asin() / PI, classes.size[1]);
            let class = classes.at(east, north) as u8;
            let height_m = height_m(east, north);
            let is_kept = if class > 0 {
                height_m > 0.0 && class <= 30
            } else {
                height_m < 0.0 && index.is_multiple_of(SEA_STRIDE)
            };
            is_kept.then(|| Place {
                east: east as f32,
                north: north as f32,
                height_m: height_m.max(0.0),
                class,
                is_measured: class > 0 && stations.at(east, north) > 0.0,
                celsius: months
                    .iter()
                    .map(|(month, grid)| (*month, grid.at(east, north) / 100.0 - 100.0))
                    .collect(),
                rain_mm: rain.at(east, north),
            })
        };
        Ok(Self { relief, places: (0..PLACES).filter_map(place).collect() })
    }
}
