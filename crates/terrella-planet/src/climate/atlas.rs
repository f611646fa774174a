//! The model's twelve months, kept as latitude-longitude rasters and read smoothly anywhere.

use std::f32::consts::{PI, TAU};
use std::ops::RangeInclusive;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::hysteresis::{
    LEAST_CHANGE_K, LEAST_CURRENT_M_S, LEAST_RAIN_SHARE, LEAST_WIND_M_S, RAIN_FLOOR_MM,
};
use super::model::{COLUMNS, ClimateCell, ROWS, ScalarField, Solution, Taps, VectorField};
use super::{Column, Months};
use crate::base::simd::{apply, vectorised};
use crate::base::stored::{LayerSink, LayerSource, Stored};
use crate::{LatLon, Recipe};

const DAYS_A_MONTH: f32 = 365.25 / 12.0;
/// The widths that a save's rasters may have, so that saves outlive a change of the model's grid.
const WIDTHS: RangeInclusive<usize> = 4..=720;

/// Shares of the way from 180°W eastward, and from the south pole northward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct AtlasPosition {
    east: f32,
    north: f32,
}

impl AtlasPosition {
    #[inline]
    pub fn of(direction: DVec3) -> Self {
        Self::from_middle(Self::offset_of(direction))
    }

    /// East and north of 0°N 0°E.
    #[inline]
    pub fn offset_of(direction: DVec3) -> [f32; 2] {
        let [x, y, z] = direction.as_vec3().to_array();
        [libm::atan2f(y, x) / TAU, libm::atan2f(z, (x * x + y * y).sqrt()) / PI]
    }

    #[inline(always)]
    pub fn from_middle([east, north]: [f32; 2]) -> Self {
        Self { east: 0.5 + east, north: 0.5 + north }
    }

    #[inline(always)]
    pub fn taps(self, width: usize) -> Taps {
        Taps::new(self.east, self.north, width)
    }
}

/// How the model's globe lies on the planet's. A locked planet's sun stands over 0°N 0°E, which is the
/// model's north pole.
#[derive(Clone, Copy)]
pub(super) struct Axes {
    is_turned: bool,
}

impl Axes {
    pub fn of(recipe: &Recipe) -> Self {
        Self { is_turned: recipe.tidally_locked }
    }

    pub fn to_model(self, on_planet: DVec3) -> DVec3 {
        if self.is_turned { on_planet.yzx() } else { on_planet }
    }

    pub fn to_planet(self, in_model: DVec3) -> DVec3 {
        if self.is_turned { in_model.zxy() } else { in_model }
    }
}

/// Pixels run row by row from the south-west.
#[derive(Clone)]
pub(super) struct ClimateAtlas {
    width: usize,
    sea_level_c: Vec<Months>,
    lapse_k_per_m: Vec<Months>,
    rain_mm: Vec<Months>,
    /// East and north, one whole raster a month.
    wind_m_s: Vec<[f32; 2]>,
    current_m_s: Vec<[f32; 2]>,
}

impl ClimateAtlas {
    pub fn of(solution: &Solution) -> Self {
        // A pole is one place, so its row holds one value, and a flow there has no direction.
        let is_polar = |cell: ClimateCell| cell.row == 0 || cell.row == ROWS - 1;
        let scalars = |map: &ScalarField, scale: f32| {
            let means = map.zonal_means();
            let value = |cell| if is_polar(cell) { means[cell.row] } else { map[cell] };
            ClimateCell::all().map(|cell| (value(cell) * scale).months()).collect()
        };
        let vectors = |flow: &VectorField| {
            let vector = |cell: ClimateCell, month: usize| {
                if is_polar(cell) {
                    [0.0; 2]
                } else {
                    [flow.east[cell].months()[month], flow.north[cell].months()[month]]
                }
            };
            (0..12)
                .flat_map(|month| ClimateCell::all().map(move |cell| vector(cell, month)))
                .collect()
        };
        Self {
            width: COLUMNS,
            sea_level_c: scalars(&solution.sea_level_c, 1.0),
            lapse_k_per_m: scalars(&solution.lapse_k_km, 0.001),
            rain_mm: scalars(&solution.rain_mm_day, DAYS_A_MONTH),
            wind_m_s: vectors(&solution.wind_m_s),
            current_m_s: vectors(&solution.current_m_s),
        }
    }

    /// From the model's globe to the planet's.
    pub fn turned_back(self, axes: Axes) -> Self {
        if !axes.is_turned {
            return self;
        }
        let degrees = |pixel: usize| (pixel as f64 + 0.5) * 360.0 / COLUMNS as f64;
        let place =
            |cell: ClimateCell| LatLon::new(degrees(cell.row) - 90.0, degrees(cell.column) - 180.0);
        let scalars = |raster: &[Months]| {
            let value = |cell| {
                AtlasPosition::of(axes.to_model(place(cell).direction()))
                    .taps(COLUMNS)
                    .blend(raster)
            };
            ClimateCell::all().map(value).collect()
        };
        let vectors = |rasters: &[[f32; 2]]| {
            let vector = |cell: ClimateCell, month: usize| {
                let from = axes.to_model(place(cell).direction());
                let flow = self.vector(rasters, AtlasPosition::of(from), month).as_dvec2();
                let (east, north) = LatLon::of(from).east_north();
                let flow = axes.to_planet(east * flow.x + north * flow.y);
                let (east, north) = place(cell).east_north();
                [flow.dot(east) as f32, flow.dot(north) as f32]
            };
            (0..12)
                .flat_map(|month| ClimateCell::all().map(move |cell| (cell, month)))
                .map(|(cell, month)| vector(cell, month))
                .collect()
        };
        Self {
            width: COLUMNS,
            sea_level_c: scalars(&self.sea_level_c),
            lapse_k_per_m: scalars(&self.lapse_k_per_m),
            rain_mm: scalars(&self.rain_mm),
            wind_m_s: vectors(&self.wind_m_s),
            current_m_s: vectors(&self.current_m_s),
        }
    }

    pub fn pixel_count(&self) -> usize {
        self.rain_mm.len()
    }

    pub fn pixel_at(&self, place: AtlasPosition) -> usize {
        let index = |share: f32, count: usize| ((share * count as f32) as usize).min(count - 1);
        index(place.north, self.width / 2) * self.width + index(place.east, self.width)
    }

    pub fn direction_of(&self, pixel: usize) -> Vec3 {
        let degrees = |index: usize| (index as f64 + 0.5) * 360.0 / self.width as f64;
        let place =
            LatLon::new(degrees(pixel / self.width) - 90.0, degrees(pixel % self.width) - 180.0);
        place.direction().as_vec3()
    }

    /// With an earlier atlas's values in each pixel that differs from them by less than its tolerance.
    pub fn held_to(&self, earlier: &Self, tolerances: &[f32]) -> Self {
        let mut held = self.clone();
        if earlier.width != self.width {
            return held;
        }
        let count = self.pixel_count();
        let mut is_held: Vec<bool> =
            (0..count).map(|pixel| self.change(earlier, pixel) <= tolerances[pixel]).collect();
        // A pole's row holds one value.
        for pole in [0..self.width, count - self.width..count] {
            let is_all_held = is_held[pole.clone()].iter().all(|&is_held| is_held);
            is_held[pole].fill(is_all_held);
        }
        for pixel in (0..count).filter(|&pixel| is_held[pixel]) {
            held.sea_level_c[pixel] = earlier.sea_level_c[pixel];
            held.lapse_k_per_m[pixel] = earlier.lapse_k_per_m[pixel];
            held.rain_mm[pixel] = earlier.rain_mm[pixel];
            for index in (pixel..12 * count).step_by(count) {
                held.wind_m_s[index] = earlier.wind_m_s[index];
                held.current_m_s[index] = earlier.current_m_s[index];
            }
        }
        held
    }

    /// The greatest of a pixel's changes, each in units of the least that counts.
    fn change(&self, earlier: &Self, pixel: usize) -> f32 {
        let over_year = |change: &dyn Fn(usize) -> f32| {
            ((0..12).map(|month| change(month) * change(month)).sum::<f32>() / 12.0).sqrt()
        };
        let of_flow = |now: &[[f32; 2]], then: &[[f32; 2]]| {
            over_year(&|month| {
                let index = month * self.pixel_count() + pixel;
                Vec2::from(now[index]).distance(then[index].into())
            })
        };
        let warming_k =
            over_year(&|month| self.sea_level_c[pixel][month] - earlier.sea_level_c[pixel][month]);
        let rain_share = over_year(&|month| {
            let then_mm = earlier.rain_mm[pixel][month];
            (self.rain_mm[pixel][month] - then_mm) / (then_mm + RAIN_FLOOR_MM)
        });
        (warming_k / LEAST_CHANGE_K)
            .max(rain_share / LEAST_RAIN_SHARE)
            .max(of_flow(&self.wind_m_s, &earlier.wind_m_s) / LEAST_WIND_M_S)
            .max(of_flow(&self.current_m_s, &earlier.current_m_s) / LEAST_CURRENT_M_S)
    }

    pub fn column(&self, place: AtlasPosition) -> Column {
        column(self, place)
    }

    pub fn wind_m_s(&self, place: AtlasPosition, month: usize) -> Vec2 {
        self.vector(&self.wind_m_s, place, month)
    }

    pub fn current_m_s(&self, place: AtlasPosition, month: usize) -> Vec2 {
        self.vector(&self.current_m_s, place, month)
    }

    fn vector(&self, rasters: &[[f32; 2]], place: AtlasPosition, month: usize) -> Vec2 {
        place.taps(self.width).blend(&rasters[month * self.rain_mm.len()..]).into()
    }

    pub fn annual(&self) -> AnnualAtlas {
        let total = |months: &Months| months.iter().sum::<f32>();
        let pixel = |at: usize| {
            let [celsius, lapse] = [&self.sea_level_c, &self.lapse_k_per_m].map(|v| total(&v[at]));
            [celsius / 12.0, lapse / 12.0, total(&self.rain_mm[at]), 0.0]
        };
        AnnualAtlas { width: self.width, pixels: (0..self.rain_mm.len()).map(pixel).collect() }
    }

    pub fn store<'a>(&'a self, sink: &mut LayerSink<'a>) {
        sink.put("climate_sea_level_c", self.sea_level_c.as_flattened());
        sink.put("climate_lapse_k_per_m", self.lapse_k_per_m.as_flattened());
        sink.put("climate_rain_mm", self.rain_mm.as_flattened());
        sink.put("climate_wind_m_s", self.wind_m_s.as_flattened());
        sink.put("climate_current_m_s", self.current_m_s.as_flattened());
    }

    pub fn restore(source: &mut LayerSource) -> Stored<Self> {
        let (width, sea_level_c) = take(source, "climate_sea_level_c", 1, -500.0..=500.0, None)?;
        let same = Some(width);
        Ok(Self {
            width,
            sea_level_c,
            lapse_k_per_m: take(source, "climate_lapse_k_per_m", 1, -0.1..=0.1, same)?.1,
            rain_mm: take(source, "climate_rain_mm", 1, 0.0..=1e6, same)?.1,
            wind_m_s: take(source, "climate_wind_m_s", 12, -500.0..=500.0, same)?.1,
            current_m_s: take(source, "climate_current_m_s", 12, -500.0..=500.0, same)?.1,
        })
    }
}

#[apply(vectorised)]
fn column(atlas: &ClimateAtlas, place: AtlasPosition) -> Column {
    let taps = place.taps(atlas.width);
    Column {
        sea_level_c: taps.blend(&atlas.sea_level_c),
        lapse_k_per_m: taps.blend(&atlas.lapse_k_per_m),
        rain_mm: taps.blend(&atlas.rain_mm),
    }
}

/// The width and the pixels of a layer of `rasters` rasters, each twice as wide as high.
fn take<const N: usize>(
    source: &mut LayerSource,
    name: &str,
    rasters: usize,
    possible: RangeInclusive<f32>,
    wanted_width: Option<usize>,
) -> Stored<(usize, Vec<[f32; N]>)> {
    let values: Vec<f32> = source.take(name)?;
    let width = wanted_width.unwrap_or_else(|| 2 * (values.len() / (2 * N * rasters)).isqrt());
    if !WIDTHS.contains(&width) || values.len() != width * width / 2 * N * rasters {
        return Err(format!("the layer {name} does not fit the climate's grid"));
    }
    if !values.iter().all(|value| possible.contains(value)) {
        return Err(format!("the layer {name} holds an impossible value"));
    }
    Ok((width, values.as_chunks().0.to_vec()))
}

/// The year's means and total, which are quicker to read than its months.
pub(super) struct AnnualAtlas {
    width: usize,
    pixels: Vec<[f32; 4]>,
}

#[derive(Clone, Copy)]
pub(super) struct AnnualColumn {
    pub sea_level_c: f32,
    pub lapse_k_per_m: f32,
    pub rain_mm: f32,
}

impl AnnualAtlas {
    #[inline]
    pub fn at(&self, place: AtlasPosition) -> AnnualColumn {
        let [sea_level_c, lapse_k_per_m, rain_mm, _] = place.taps(self.width).blend(&self.pixels);
        AnnualColumn { sea_level_c, lapse_k_per_m, rain_mm }
    }
}
