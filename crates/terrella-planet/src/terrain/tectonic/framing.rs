//! Chooses where the poles and 180° fall, so that a world map does not cut or smear the continents.

use glam::Vec3;

use super::boundaries::Boundary;
use super::plates::Plates;
use crate::LatLon;
use crate::base::hash::Seed;
use crate::base::math::smoothstep;
use crate::sphere::Field;
use crate::terrain::tools::geometry::TerrainRng;

/// More tries would leave no world with a polar continent.
const TRIES: usize = 60;

/// Turns the whole layout, and returns the turned `inland_km`.
pub(super) fn turn_to_suit_maps(
    inland_km: &Field<f32>,
    plates: &mut Plates,
    boundaries: &mut [Boundary],
    seed: Seed,
) -> Field<f32> {
    let meridian = (-70..=70).step_by(4).map(|lat| (lat, 180));
    let caps = (0..360).step_by(30).flat_map(|lon| [(78, lon), (-78, lon)]);
    let map_edge: Vec<Vec3> = meridian
        .chain(caps)
        .map(|(lat, lon)| LatLon::new(lat.into(), lon.into()).direction().as_vec3())
        .collect();

    let mut rng = TerrainRng::new(seed);
    let tries = [(); TRIES].map(|()| {
        let to_old = rng.rotation();
        let land = |&place: &Vec3| {
            smoothstep(-500.0, 500.0, inland_km.nearest((to_old * place).as_dvec3()))
        };
        (map_edge.iter().map(land).sum::<f32>(), to_old)
    });
    let (_, to_old) =
        tries.iter().fold(tries[0], |best, &next| if next.0 < best.0 { next } else { best });

    let grid = inland_km.grid();
    let to_new = to_old.transpose();
    let old_place = |cell: usize| to_old.as_dmat3() * grid.direction(cell);
    plates.owner = Field::from_fn(grid, |cell| plates.owner.nearest(old_place(cell)));
    for plate in &mut plates.list {
        plate.centre = to_new * plate.centre;
        plate.spin = to_new * plate.spin;
    }
    let points = boundaries.iter_mut().flat_map(|boundary| &mut boundary.path);
    points.for_each(|place| *place = to_new * *place);
    Field::from_fn(grid, |cell| inland_km.sample(old_place(cell)))
}
