//! Fault lines: random great circles, each raising one side and lowering the other.

use glam::Vec3;

use crate::Recipe;
use crate::base::simd::{apply, vectorised};
use crate::sphere::Field;
use crate::terrain::tools::geometry::{RADIUS_KM, TerrainRng};
use crate::terrain::tools::patch::{Points, field_by_patch};

/// The standard deviation of the heights, whatever the number of faults.
const SPREAD_M: f32 = 2400.0;

pub fn elevation_m(recipe: &Recipe) -> Field<f32> {
    let mut rng = TerrainRng::new(recipe.seed_for("faults"));
    let poles: Vec<Vec3> = (0..recipe.faults).map(|_| rng.place()).collect();
    let throw_m = SPREAD_M / (poles.len() as f32).sqrt();
    field_by_patch(&recipe.grid(), |patch| {
        let points = patch.points();
        let (centre, radius) = points.bounds();
        let scarp = points.spacing_km / RADIUS_KM / 2.0;
        // Most faults miss a patch, and move it as a whole.
        let mut throws = vec![0.0; points.count()];
        let mut shared = 0.0;
        for &pole in &poles {
            match pole.dot(centre) {
                side if side.abs() > radius + scarp => shared += side.signum(),
                _ => cut(pole / scarp, &points, &mut throws),
            }
        }
        throws.iter().map(|throws| (throws + shared) * throw_m).collect()
    })
}

#[apply(vectorised)]
fn cut(normal: Vec3, points: &Points, throws: &mut [f32]) {
    for (throw, (x, y, z)) in throws.iter_mut().zip(points.coordinates()) {
        *throw += (normal.x * x + normal.y * y + normal.z * z).clamp(-1.0, 1.0);
    }
}
