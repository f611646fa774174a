//! The broad character of each part of the world, on the layout grid.

use glam::Vec3;

use super::boundaries::Boundary;
use crate::base::hash::Seed;
use crate::base::math::{lerp, ramp, smoothstep};
use crate::sphere::{Field, Grid};
use crate::terrain::tools::distances::nearest;
use crate::terrain::tools::filters::{blur, level_above, resize, update};
use crate::terrain::tools::fractal::broad_field;
use crate::terrain::tools::geometry::regrid;

pub(super) struct TectonicProvinces {
    /// From 0, where coasts are smooth and plains flat, to 1, where both are broken.
    pub wildness: Field<f32>,
    /// From 0, on a low platform that the sea may flood, to 1, on a high tableland.
    pub stand: Field<f32>,
    pub shelf_km: Field<f32>,
    /// 1 beside a converging boundary.
    pub activity: Field<f32>,
    pub ocean_floor_m: Field<f32>,
}

impl TectonicProvinces {
    pub fn new(
        seed: Seed,
        inland_km: &Field<f32>,
        boundaries: &[Boundary],
        ridge_axes: &[Vec3],
    ) -> Self {
        let layout = inland_km.grid();
        let grid = &regrid(layout, 64);
        let converging = boundaries.iter().flat_map(|b| b.path.iter().zip(&b.closing));
        let fronts: Vec<Vec3> =
            converging.filter(|&(_, &closing)| closing > 0.15).map(|(&p, _)| p).collect();
        let (front_km, ocean_floor_m) =
            rayon::join(|| nearest(grid, &fronts).time, || ocean_floor_m(seed, layout, ridge_axes));
        let activity = Field::from_fn(grid, |cell| smoothstep(900.0, 350.0, front_km[cell]));

        let [wild, stand, shelf] = [("wild", 3600.0), ("stand", 4200.0), ("shelf", 2600.0)]
            .map(|(name, km)| broad_field(seed.child(name), grid, km));
        let inland_km = resize(inland_km, grid);
        let stand = spread_evenly(&stand, |cell| inland_km[cell] > 0.0);
        // Ice has scoured the high latitudes.
        let scoured = |cell| smoothstep(0.65, 0.88, grid.direction(cell).z.abs() as f32);
        let wild =
            Field::from_fn(grid, |cell| wild[cell] + 1.2 * scoured(cell) - 0.5 * activity[cell]);
        let mut wildness = spread_evenly(&wild, |cell| inland_km[cell].abs() < 200.0);
        update(&mut wildness, |_, share| smoothstep(0.0, 1.05, share));
        let shelf_km = Field::from_fn(grid, |cell| {
            let quiet_km =
                95.0 * libm::expf(0.6 * shelf[cell].min(1.8) + 1.3 * (0.5 - stand[cell]));
            lerp(quiet_km.min(380.0), 22.0, activity[cell])
        });
        Self { wildness, stand, shelf_km, activity, ocean_floor_m }
    }
}

/// Stretches a field to run from 0 to 1 over the cells that matter, so that every world gets its
/// share of both extremes whatever the noise gave it.
fn spread_evenly(field: &Field<f32>, matters: impl Fn(usize) -> bool) -> Field<f32> {
    let cells = (0..field.len()).filter(|&cell| matters(cell));
    let level = |share: f64| cells.clone().next().map(|_| level_above(field, cells.clone(), share));
    let [low, middle, high] =
        [(0.93, -1.5), (0.5, 0.0), (0.07, 1.5)].map(|(share, usual)| level(share).unwrap_or(usual));
    Field::from_fn(field.grid(), |cell| {
        (ramp(low - 0.01, middle, field[cell]) + ramp(middle, high + 0.01, field[cell])) / 2.0
    })
}

/// The floor cools and sinks with the square root of its age, until it levels off.
fn ocean_floor_m(seed: Seed, grid: &Grid, ridge_axes: &[Vec3]) -> Field<f32> {
    const CREST_M: f32 = -2700.0;
    const OLDEST_M: f32 = -5600.0;
    let ridge_km = nearest(grid, ridge_axes).time;
    let pace = broad_field(seed.child("spreading"), &regrid(grid, 32), 6000.0);
    let depth = Field::from_fn(grid, |cell| {
        let pace = pace.sample(grid.direction(cell));
        let age = ridge_km[cell] / (1500.0 * libm::expf(0.3 * pace));
        lerp(CREST_M, OLDEST_M, (1.0 - libm::expf(-age)).sqrt() * smoothstep(-0.5, 0.4, age))
            + 150.0 * pace
    });
    blur(&depth, 90.0)
}
