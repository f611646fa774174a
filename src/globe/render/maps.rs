//! The small textures that the shaders colour tiles by: the climate, the cells and data layers.

use glam::{DVec2, DVec3, UVec3, Vec2};
use half::f16;
use rayon::prelude::*;
use terrella_maps::map::Palette;
use terrella_places::{Layer, WorldState};
use terrella_planet::LatLon;
use terrella_planet::sphere::{Face, Grid};
use wgpu::TextureFormat;

use super::silt::silt;

/// Intervals along a face in the maps of climate, of a flow on show, and of the wind for clouds.
const CLIMATE_INTERVALS: u32 = 96;
const FLOW_INTERVALS: u32 = 96;
const CLOUD_WIND_INTERVALS: u32 = 24;

/// A texture's contents.
pub(super) struct TextureData {
    pub size: UVec3,
    pub format: TextureFormat,
    pub bytes: Vec<u8>,
}

impl TextureData {
    fn new<T: bytemuck::Pod>(size: UVec3, format: TextureFormat, texels: &[T]) -> Self {
        Self { size, format, bytes: bytemuck::cast_slice(texels).to_vec() }
    }

    /// Texels on the faces' edges, and a layer for each face in each of `N` periods.
    fn periodic<const N: usize>(
        intervals: u32,
        at: impl Fn(DVec3) -> [[f32; 4]; N] + Sync,
    ) -> Self {
        let side = intervals + 1;
        let place = |index: u32| {
            let texel = DVec2::new((index % side).into(), (index / side % side).into());
            Face((index / (side * side)) as u8).direction(texel / f64::from(intervals))
        };
        let places: Vec<_> = (0..6 * side * side).into_par_iter().map(|i| at(place(i))).collect();
        let texels: Vec<_> = (0..N).flat_map(|n| places.iter().map(move |all| all[n])).collect();
        Self::new(UVec3::new(side, side, 6 * N as u32), TextureFormat::Rgba32Float, &texels)
    }

    /// A texel for each cell, and a border of one from the faces around.
    fn of_cells<T: bytemuck::Pod + Send>(
        grid: &Grid,
        format: TextureFormat,
        of_cell: impl Fn(usize) -> T + Sync,
    ) -> Self {
        let last = grid.edge_cells() - 1;
        let side = grid.edge_cells() + 2;
        let row = |row: i32| {
            let face = Face((row / side) as u8);
            let y = row % side - 1;
            let of_cell = &of_cell;
            let corner = move |x: i32| grid.cell(face, x.clamp(0, last), y.clamp(0, last));
            (-1..side - 1).map(move |x| of_cell(grid.wrapped_cell(face, x, y).unwrap_or(corner(x))))
        };
        let texels: Vec<T> = (0..6 * side).into_par_iter().flat_map_iter(row).collect();
        Self::new(UVec3::new(side as u32, side as u32, 6), format, &texels)
    }

    /// Twelve months and their mean, along the planet's axes.
    fn of_flow(intervals: u32, flow: impl Fn(DVec3, usize) -> Vec2 + Sync) -> Self {
        Self::periodic::<13>(intervals, |place| {
            let (east, north) = LatLon::of(place).east_north();
            let months: [Vec2; 12] = std::array::from_fn(|month| flow(place, month));
            let mean = months.iter().sum::<Vec2>() / 12.0;
            std::array::from_fn(|period| {
                let flow = months.get(period).unwrap_or(&mean);
                (east.as_vec3() * flow.x + north.as_vec3() * flow.y).extend(0.0).into()
            })
        })
    }

    /// What only one layer needs.
    pub fn field(world: &WorldState, layer: Layer) -> Self {
        let cells = |of_cell: &(dyn Fn(usize) -> f32 + Sync)| {
            Self::of_cells(&world.grid, TextureFormat::R32Float, of_cell)
        };
        match layer {
            Layer::Wind => Self::of_flow(FLOW_INTERVALS, |at, m| world.climate.wind_m_s(at, m)),
            Layer::Currents => {
                Self::of_flow(FLOW_INTERVALS, |at, m| world.climate.current_m_s(at, m))
            }
            Layer::Roughness => cells(&|cell| world.terrain.roughness[cell]),
            Layer::Population => {
                let people = terrella_places::gazetteer::people_per_km2(world);
                cells(&|cell| people(world.grid.direction(cell)))
            }
            Layer::Plates => cells(&|cell| world.terrain.plate[cell].into()),
            Layer::Basins => cells(&|cell| match world.hydrology.basin[cell] {
                0 => -1.0,
                id => (id % Palette::ID_COLOURS as u32) as f32,
            }),
            _ => match terrella_places::lore::classes(world, layer) {
                // The peoples' palette has no colour for land that has none.
                Some(classes) if layer == Layer::Peoples => cells(&|cell| match classes[cell] {
                    0 => -1.0,
                    1 => Palette::ID_COLOURS as f32,
                    id => (usize::from(id) % Palette::ID_COLOURS) as f32,
                }),
                Some(classes) => {
                    cells(&|cell| if classes[cell] == 0 { -1.0 } else { classes[cell].into() })
                }
                None => Self::new(UVec3::new(1, 1, 6), TextureFormat::R32Float, &[0.0_f32; 6]),
            },
        }
    }

    pub fn palette(layer: Layer, monthly: bool) -> Self {
        let colours =
            Palette::of(layer, monthly).map_or(vec![[0; 3]], |palette| palette.lookup(2048));
        let texels: Vec<[u8; 4]> = colours.iter().map(|&[r, g, b]| [r, g, b, 255]).collect();
        Self::new(UVec3::new(texels.len() as u32, 1, 1), TextureFormat::Rgba8Unorm, &texels)
    }
}

/// The maps that every picture of a world needs. `shaders/climate/climate.wgsl` says what they hold.
pub(crate) struct Maps {
    pub(super) columns: TextureData,
    pub(super) cells: TextureData,
    pub(super) winds: TextureData,
}

impl Maps {
    pub fn new(world: &WorldState) -> Self {
        let columns = TextureData::periodic::<14>(CLIMATE_INTERVALS, |place| {
            let column = world.climate.column(place);
            let month = |m: usize| {
                glam::Vec4::new(
                    column.sea_level_c[m],
                    column.lapse_k_per_m[m],
                    column.rain_mm[m],
                    0.0,
                )
            };
            let height_m = world.terrain.elevation_m.nearest(place).max(0.0);
            let celsius = |m: &usize| column.sea_level_c[*m] - column.lapse_k_per_m[*m] * height_m;
            let warmest = (0..12).max_by(|a, b| celsius(a).total_cmp(&celsius(b))).unwrap_or(0);
            std::array::from_fn(|period| match period {
                0..12 => month(period).into(),
                12 => ((0..12).map(month).sum::<glam::Vec4>() / 12.0).into(),
                _ => month(warmest).into(),
            })
        });
        let silt = silt(world);
        let cells = TextureData::of_cells(&world.grid, TextureFormat::Rgba16Float, |cell| {
            let factor = world.climate.rain_factor[cell];
            let height_m = world.terrain.elevation_m[cell];
            let values = [factor, height_m, silt[cell], world.cell_floor_m(cell)];
            values.map(|value| f16::from_f32(value).clamp(f16::MIN, f16::MAX).to_bits())
        });
        let winds =
            TextureData::of_flow(CLOUD_WIND_INTERVALS, |at, m| world.climate.wind_m_s(at, m));
        Self { columns, cells, winds }
    }
}
