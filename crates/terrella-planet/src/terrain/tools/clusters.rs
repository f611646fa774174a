//! Points in small clusters, so that a stroke can pass over those that it cannot change.

use glam::Vec3;

use super::geometry::RADIUS_KM;
use super::patch::Points;
use crate::base::math::at_least;

const SIDE: usize = 4;
pub(super) const CLUSTER: usize = SIDE * SIDE;
/// Far more than the rounding of a distance.
const SLACK_KM: f32 = 1.0;

pub(super) struct Clusters {
    /// Which point each member is. The last point is repeated to fill the last cluster.
    pub indices: Vec<[u32; CLUSTER]>,
    /// The members' places, an array for each axis.
    pub members: Vec<[[f32; CLUSTER]; 3]>,
    /// The balls that hold the clusters.
    pub centres: [Vec<f32>; 3],
    pub radii_km: Vec<f32>,
    /// The centre and radius of a ball that holds them all.
    pub bounds: (Vec3, f32),
}

impl Clusters {
    /// Any grouping gives the same values, but a square's rows are best grouped in squares.
    pub fn of(points: &Points) -> Self {
        let count = points.count();
        let edge = points.count().isqrt();
        let is_square = edge * edge == count && edge.is_multiple_of(SIDE);
        let indices_of = |cluster: usize| -> [u32; CLUSTER] {
            if !is_square {
                return std::array::from_fn(|i| (cluster * CLUSTER + i).min(count - 1) as u32);
            }
            let first = SIDE * (cluster / (edge / SIDE) * edge + cluster % (edge / SIDE));
            std::array::from_fn(|i| (first + i / SIDE * edge + i % SIDE) as u32)
        };
        let indices: Vec<_> = (0..count.div_ceil(CLUSTER)).map(indices_of).collect();
        let gather = |cluster: &[u32; CLUSTER]| {
            [&points.x, &points.y, &points.z].map(|axis| cluster.map(|i| axis[i as usize]))
        };
        let members: Vec<[[f32; CLUSTER]; 3]> = indices.iter().map(gather).collect();
        let balls: Vec<(Vec3, f32)> = members.iter().map(|[x, y, z]| ball([x, y, z])).collect();
        Self {
            indices,
            members,
            centres: [0, 1, 2].map(|axis| balls.iter().map(|ball| ball.0[axis]).collect()),
            radii_km: balls.iter().map(|ball| ball.1 * RADIUS_KM + SLACK_KM).collect(),
            bounds: points.bounds(),
        }
    }
}

#[inline]
pub(super) fn ball([x, y, z]: [&[f32]; 3]) -> (Vec3, f32) {
    let place = |i: usize| Vec3::new(x[i], y[i], z[i]);
    let centre = place(0).midpoint(place(x.len() - 1));
    let distances = (0..x.len()).map(|i| place(i).distance_squared(centre));
    (centre, distances.fold(0.0, at_least).sqrt())
}
