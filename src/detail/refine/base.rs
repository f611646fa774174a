//! The top of the quadtree: the world's cells, moved to their corners.

use glam::IVec2;

use super::Scale;
use crate::detail::raster::Raster;
use crate::detail::sheet::{OUTSIDE, Patch, Sheet};
use crate::hash::smooth_noise;
use crate::hydrology::relief_m;
use crate::math::smoothstep;
use crate::paint::natural::moisture;
use crate::sphere::Field;

/// A valley's side is taken to be this wide, to turn relief into a slope.
const VALLEY_SIDE_M: f32 = 7700.0;
/// Sand seas come and go over about this distance.
const SAND_SEA_M: f64 = 330_000.0;

pub(super) fn from_cells(scale: &Scale, patch: Patch) -> Sheet {
    let (terrain, climate) = (&scale.world.terrain, &scale.world.climate);
    let mut sheet = Sheet::blank(patch);
    sheet.ground_m = at_corners(&terrain.elevation_m, &patch);
    let [roughness, rain_mm, mean_c] =
        [&terrain.roughness, &climate.annual_rain_mm, &climate.mean_temperature_c]
            .map(|field| at_corners(field, &patch));
    let direction = patch.directions();
    let sand_seas_a_radian = scale.world.grid.radius_m() / SAND_SEA_M;
    for y in 0..patch.size().y {
        for at in (0..patch.size().x).map(|x| IVec2::new(x, y)) {
            let (roughness, mean_c) = (roughness.get(at), mean_c.get(at));
            // An ice sheet buries all but the high peaks.
            let buried = smoothstep(-14.0, -26.0, mean_c) * smoothstep(0.7, 0.3, roughness);
            sheet.ruggedness.set(at, relief_m(roughness) / VALLEY_SIDE_M * (1.0 - 0.85 * buried));
            if sheet.ground_m.get(at) < -200.0 {
                continue;
            }
            let place = direction(at.x as usize, at.y as usize);
            let dissection = scale.world.hydrology.junctions.dissection(place, roughness);
            sheet.ruggedness.set(at, sheet.ruggedness.get(at) * dissection);
            let moisture = moisture(rain_mm.get(at), mean_c.max(0.0));
            sheet.aridity.set(at, smoothstep(0.6, 0.15, moisture) * smoothstep(-6.0, 2.0, mean_c));
            let sandy = smoothstep(0.24, 0.08, moisture)
                * smoothstep(0.3, 0.12, roughness)
                * smoothstep(0.0, 8.0, mean_c);
            if sandy > 0.0 {
                let place = direction(at.x as usize, y as usize) * sand_seas_a_radian;
                let noise =
                    smooth_noise(scale.key, place).x + 0.4 * smooth_noise(scale.key, place * 3.3).y;
                sheet.sand.set(at, OUTSIDE + sandy * (2.9 + 3.0 * noise).max(0.0));
            }
        }
    }
    sheet
}

/// The mean of the four cells at each corner.
fn at_corners(field: &Field<f32>, patch: &Patch) -> Raster {
    let mut corners = Raster::dense(patch.size(), 0.0);
    let cells_in_row = |y: i32| -> Vec<f32> {
        let (grid, one) = (field.grid(), |x: i32| field.wrapped(patch.face, x, y));
        if !(0..grid.edge_cells()).contains(&y) {
            return (patch.min.x - 1..=patch.max.x).map(one).collect();
        }
        let inner = grid.cell(patch.face, patch.min.x, y)..grid.cell(patch.face, patch.max.x, y);
        [&[one(patch.min.x - 1)], &field[inner], &[one(patch.max.x)]].concat()
    };
    let mut below = cells_in_row(patch.min.y - 1);
    for (row, y) in (patch.min.y..=patch.max.y).enumerate() {
        let above = cells_in_row(y);
        for (x, corner) in corners.row_mut(row).iter_mut().enumerate() {
            *corner = 0.25 * ((below[x] + below[x + 1]) + (above[x] + above[x + 1]));
        }
        below = above;
    }
    corners
}
