//! The JSON beside a heightmap, as Terrella and Unreal write it.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use serde::Deserialize;

use crate::terrain::import::raster::{Stated, UserMap};
use crate::{Bounds, LatLon};

const MOST_BYTES: u64 = 1 << 16;

#[derive(Deserialize)]
pub(super) struct Sidecar {
    width: usize,
    height: usize,
    height_min_m: Option<f64>,
    height_max_m: Option<f64>,
    planet_radius_km: Option<f64>,
    bounds: Option<[f64; 4]>,
    centre: Option<LatLon>,
    square_km: Option<f64>,
    tiles: Option<[f64; 2]>,
}

impl Sidecar {
    /// Any other JSON of that name is no business of ours.
    pub fn beside(picture: &Path) -> Option<Self> {
        let file = File::open(picture.with_extension("json")).ok()?;
        serde_json::from_reader(BufReader::new(file.take(MOST_BYTES))).ok()
    }

    pub fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    pub fn stated(&self) -> Stated {
        let bounds =
            self.bounds.map(|[west, south, east, north]| Bounds { west, south, east, north });
        let km = self.square_km.map(|km| km / self.tiles.map_or(1.0, |[across, _]| across));
        Stated {
            height_range: self.height_min_m.zip(self.height_max_m).map(Into::into),
            bounds: bounds.filter(|bounds| bounds.validate().is_ok()),
            square: self
                .centre
                .and_then(|centre| centre.checked().ok())
                .zip(km.filter(|&km| km > 0.0)),
            radius_km: self.planet_radius_km,
            ..Stated::default()
        }
    }

    /// What a file says of itself comes first.
    pub fn describe(&self, map: &mut UserMap) {
        let mut stated = self.stated();
        if stated.height_range.is_none() || map.stated.is_georeferenced {
            return;
        }
        match map.white {
            Some(white) if white > 255.0 => {
                stated.height_range = map.stated.height_range.or(stated.height_range);
            }
            // Terrella writes no heights in 8 bits, so this is another picture of the same place.
            Some(_) => stated.height_range = map.stated.height_range,
            None => (stated.height_range, stated.scale_m) = (None, Some([0.0, 1.0])),
        }
        map.stated = stated;
    }
}
