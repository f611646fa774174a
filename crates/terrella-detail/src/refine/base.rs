//! The top of the quadtree: the world's cells, moved to their corners.

use std::sync::Arc;

use terrella_planet::base::hash::smooth_noises;
use terrella_planet::base::math::{at_least, ramp, smoothstep};
use terrella_planet::base::simd::{BATCH, apply, find_in, vectorised};
use terrella_planet::climate::plants::moisture;
use terrella_planet::hydrology::cell_relief_factor;
use terrella_planet::sphere::Field;

use super::LevelContext;
use crate::landscape::Landscape;
use crate::patch::LatticePatch;
use crate::raster::Raster;
use crate::sheet::{FaceRasters, OUTSIDE};

/// A valley's side is taken to be this wide, to turn relief into a slope.
pub(crate) const VALLEY_SIDE_M: f32 = 7700.0;
/// Sand seas come and go over about this distance.
const SAND_SEA_M: f64 = 330_000.0;

#[apply(vectorised)]
pub(super) fn from_cells(
    scale: &LevelContext,
    patch: LatticePatch,
    landscape: &Arc<Landscape>,
) -> FaceRasters {
    let planet = scale.planet;
    let width = patch.size().x as usize;
    let mut sheet = FaceRasters::blank(patch, landscape.clone());
    sheet.ground_m = at_corners(&planet.terrain.elevation_m, &patch);
    sheet.rock_m = sheet.ground_m.clone();
    sheet.ruggedness = at_corners(&planet.hydrology.relief_m, &patch);
    let rain_mm = at_corners(planet.formative_normals().annual_rain_mm, &patch);
    let mean_c = at_corners(planet.formative_normals().mean_temperature_c, &patch);
    let per_relief_m = 1.0 / (VALLEY_SIDE_M * cell_relief_factor(&planet.grid));
    let directions = patch.direction_batches();
    let mut columns = Vec::new();
    let sand_seas_a_radian = planet.grid.radius_m() / SAND_SEA_M;
    let mut sandy = vec![0.0; width];
    for y in 0..patch.size().y as usize {
        let [ground_m, rain_mm, mean_c] =
            [&sheet.ground_m, &rain_mm, &mean_c].map(|raster| &raster.row(y)[..width]);
        let ruggedness = &mut sheet.ruggedness.row_mut(y)[..width];
        let aridity = &mut sheet.aridity.row_mut(y)[..width];
        for x in 0..width {
            let slope = ruggedness[x] * per_relief_m;
            // An ice sheet buries all but the high peaks.
            let buried = smoothstep(-14.0, -26.0, mean_c[x]) * smoothstep(0.15, 0.04, slope);
            ruggedness[x] = slope * (1.0 - 0.85 * buried);
            let moisture = moisture(rain_mm[x], at_least(mean_c[x], 0.0));
            let open_air = ramp(-400.0, -100.0, ground_m[x]);
            aridity[x] =
                smoothstep(0.6, 0.15, moisture) * smoothstep(-6.0, 2.0, mean_c[x]) * open_air;
            sandy[x] = smoothstep(0.24, 0.08, moisture)
                * smoothstep(0.04, 0.013, slope)
                * smoothstep(0.0, 8.0, mean_c[x])
                * open_air;
        }
        find_in(&sandy, |sandy| sandy > 0.4, &mut columns);
        for columns in columns.chunks(BATCH) {
            let places = directions.at(columns, y).map(|place| place * sand_seas_a_radian);
            let broad = smooth_noises(scale.key, &places);
            let fine = smooth_noises(scale.key, &places.map(|place| place * 3.3));
            for (i, &x) in columns.iter().enumerate() {
                let noise = broad.get(i).x + 0.4 * fine.get(i).y;
                sheet.sand.row_mut(y)[x] =
                    OUTSIDE + ramp(0.4, 0.9, sandy[x]) * (2.9 + 3.0 * noise).max(0.0);
            }
        }
    }
    sheet
}

/// The mean of the four cells at each corner.
#[inline(always)]
fn at_corners(field: &Field<f32>, patch: &LatticePatch) -> Raster {
    let grid = field.grid();
    let columns = patch.size().x as usize + 1;
    let is_on_face = |i: i32| (0..grid.edge_cells()).contains(&i);
    // Gathered first, so that the rows' cache misses overlap.
    let mut cells: Vec<f32> = Vec::with_capacity(columns * (patch.size().y as usize + 1));
    for y in patch.min.y - 1..=patch.max.y {
        let one = |x: i32| field.wrapped(patch.face, x, y);
        let first = (patch.min.x - 1).max(0);
        let last = patch.max.x.min(grid.edge_cells() - 1);
        if is_on_face(y) {
            cells.extend((patch.min.x - 1..first).map(one));
            cells.extend(&field[grid.cell(patch.face, first, y)..=grid.cell(patch.face, last, y)]);
            cells.extend((last + 1..=patch.max.x).map(one));
        } else {
            cells.extend((patch.min.x - 1..=patch.max.x).map(one));
        }
    }
    let mut corners = Raster::dense(patch.size(), 0.0);
    for y in 0..patch.size().y as usize {
        let [below, above] = [y, y + 1].map(|y| &cells[y * columns..][..columns]);
        for (x, corner) in corners.row_mut(y).iter_mut().enumerate() {
            *corner = 0.25 * ((below[x] + below[x + 1]) + (above[x] + above[x + 1]));
        }
    }
    corners
}
