//! The broad character of each part of the world, on the layout grid.

use glam::Vec3;

use super::boundaries::Boundary;
use crate::hash::Seed;
use crate::math::{lerp, ramp, smoothstep};
use crate::sphere::{Field, Grid};
use crate::terrain::tools::filters::{blur, level_above};
use crate::terrain::tools::fractal::broad_field;
use crate::terrain::tools::geometry::regrid;
use crate::terrain::tools::spread::nearest;

pub(super) struct Regions {
    /// From 0, where coasts are smooth and plains flat, to 1, where both are broken.
    pub wildness: Field<f32>,
    /// From 0, on a low platform that the sea may flood, to 1, on a high tableland.
    pub stand: Field<f32>,
    pub shelf_km: Field<f32>,
    /// 1 beside a converging boundary.
    pub activity: Field<f32>,
    pub ocean_floor_m: Field<f32>,
}

impl Regions {
    pub fn new(
        seed: Seed,
        inland_km: &Field<f32>,
        boundaries: &[Boundary],
        ridge_axes: &[Vec3],
    ) -> Self {
        let grid = &regrid(inland_km.grid(), 64);
        let converging = boundaries.iter().flat_map(|b| b.path.iter().zip(&b.closing));
        let fronts: Vec<Vec3> =
            converging.filter(|&(_, &closing)| closing > 0.15).map(|(&p, _)| p).collect();
        let front_km = nearest(grid, &fronts).time;
        let activity = Field::from_fn(grid, |cell| smoothstep(900.0, 350.0, front_km[cell]));

        let [wild, stand, shelf] = [("wild", 3600.0), ("stand", 4200.0), ("shelf", 2600.0)]
            .map(|(name, km)| broad_field(seed.child(name), grid, km));
        // Every world gets its share of lowland and of tableland, whatever the noise gave its land.
        let land =
            (0..grid.cell_count()).filter(|&cell| inland_km.nearest(grid.direction(cell)) > 0.0);
        let [low, high] = match land.clone().next() {
            Some(_) => [0.93, 0.07].map(|share| level_above(&stand, land.clone(), share)),
            None => [-1.5, 1.5],
        };
        let stand = Field::from_fn(grid, |cell| ramp(low, high + 0.01, stand[cell]));
        let wildness = Field::from_fn(grid, |cell| {
            // Ice has scoured the high latitudes.
            let scoured = smoothstep(0.65, 0.88, grid.direction(cell).z.abs() as f32);
            smoothstep(-1.0, 2.0, wild[cell] + 1.4 * scoured)
        });
        let shelf_km = Field::from_fn(grid, |cell| {
            let quiet_km =
                95.0 * libm::expf(0.6 * shelf[cell].min(1.8) + 1.3 * (0.5 - stand[cell]));
            lerp(quiet_km.min(380.0), 22.0, activity[cell])
        });
        Self {
            wildness,
            stand,
            shelf_km,
            activity,
            ocean_floor_m: ocean_floor_m(seed, inland_km.grid(), ridge_axes),
        }
    }
}

/// The floor cools and sinks with the square root of its age, until it levels off.
fn ocean_floor_m(seed: Seed, grid: &Grid, ridge_axes: &[Vec3]) -> Field<f32> {
    const CREST_M: f32 = -2900.0;
    const OLDEST_M: f32 = -5750.0;
    let ridge_km = nearest(grid, ridge_axes).time;
    let pace = broad_field(seed.child("spreading"), &regrid(grid, 32), 6000.0);
    let depth = Field::from_fn(grid, |cell| {
        let pace = pace.sample(grid.direction(cell));
        let age = ridge_km[cell] / (1500.0 * libm::expf(0.3 * pace));
        lerp(CREST_M, OLDEST_M, (1.0 - libm::expf(-age)).sqrt() * smoothstep(-0.5, 0.5, age))
            + 150.0 * pace
    });
    blur(&depth, 90.0)
}
