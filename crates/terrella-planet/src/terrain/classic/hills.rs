//! Hills: random round hills, summed, normalised, and with the valleys flattened.

use glam::Vec3;

use crate::base::simd::{apply, vectorised};
use crate::sphere::Field;
use crate::terrain::tools::filters::{extremes, update};
use crate::terrain::tools::geometry::TerrainRng;
use crate::terrain::tools::patch::{Points, field_by_patch};
use crate::{Progress, Recipe};

/// From the lowest point to the highest.
const RELIEF_M: f32 = 10_000.0;

struct Hill {
    centre: Vec3,
    /// A chord of the unit sphere.
    radius: f32,
}

pub fn elevation_m(recipe: &Recipe, progress: &Progress) -> Field<f32> {
    let mut rng = TerrainRng::new(recipe.seed_for("hills"));
    let [from, to] = [recipe.hill_min_radius, recipe.hill_max_radius]
        .map(|degrees| 2.0 * libm::sin(degrees.to_radians() / 2.0) as f32);
    // Small hills are far commoner than large ones, or the large would bury them.
    let mut hill = || Hill { centre: rng.place(), radius: 1.0 / rng.between(1.0 / from, 1.0 / to) };
    let hills: Vec<Hill> = (0..recipe.hills).map(|_| hill()).collect();
    let mut sums = field_by_patch(&recipe.grid(), |patch| {
        let points = patch.points();
        let (centre, radius) = points.bounds();
        let mut sums = vec![0.0; points.count()];
        if progress.check().is_ok() {
            let near =
                hills.iter().filter(|hill| hill.centre.distance(centre) < hill.radius + radius);
            near.for_each(|hill| heap(hill, &points, &mut sums));
        }
        sums
    });
    let (low, high) = extremes(&sums);
    let flattening = recipe.hill_flattening as f32;
    update(&mut sums, |_, sum| {
        RELIEF_M * libm::powf((sum - low) / (high - low).max(1e-12), flattening)
    });
    sums
}

#[apply(vectorised)]
fn heap(hill: &Hill, points: &Points, sums: &mut [f32]) {
    let narrowness = 1.0 / (hill.radius * hill.radius);
    // Small hills are the steeper.
    let height = (hill.radius * hill.radius.sqrt()).sqrt();
    for (sum, (x, y, z)) in sums.iter_mut().zip(points.coordinates()) {
        let x = x - hill.centre.x;
        let y = y - hill.centre.y;
        let z = z - hill.centre.z;
        // Squared, so that a hill's foot leaves no ring.
        let inside = (1.0 - (x * x + y * y + z * z) * narrowness).max(0.0);
        *sum += height * inside * inside;
    }
}
