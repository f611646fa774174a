//! One level's smooth noise: a cubic B-spline through hashed values on every other sample. It shows
//! no lattice, and runs on across the cube's edges.

use glam::{IVec2, IVec3};
use terrella_planet::base::hash::{hash1, signed};
use terrella_planet::base::simd::{apply, vectorised};

use super::patch::LatticePatch;
use super::raster::Raster;

/// Brings the standard deviation to about 0.5.
const GAIN: f32 = 1.8;
/// Turns a point of the cube into one number.
const STEPS: IVec3 = IVec3::new(0x1e37_79b1, 0x65eb_ca77, 0x42b2_ae3d);

/// The patch's corners are even.
#[apply(vectorised)]
pub(super) fn bumps(key: u32, patch: &LatticePatch) -> Raster {
    let (first, last) = (patch.min / 2 - 1, patch.max / 2 + 2);
    let mut knots = vec![0.0; (last.x - first.x + 1) as usize];
    let mut wide = Raster::dense(IVec2::new(patch.size().x + 1, last.y - first.y + 1), 0.0);
    for y in first.y..=last.y {
        hash_row(key, patch, IVec2::new(first.x, y), &mut knots);
        let (pairs, _) = wide.row_mut((y - first.y) as usize).as_chunks_mut::<2>();
        for (pair, knots) in pairs.iter_mut().zip(knots.windows(3)) {
            *pair = [0.125 * (knots[0] + knots[2]) + 0.75 * knots[1], 0.5 * (knots[1] + knots[2])];
        }
    }
    let mut bumps = Raster::dense(patch.size(), 0.0);
    let width = patch.size().x as usize;
    for y in 0..patch.size().y as usize {
        let weights = if y % 2 == 0 { [0.125, 0.75, 0.125] } else { [0.0, 0.5, 0.5] };
        let [a, b, c] = weights.map(|weight| GAIN * weight);
        let [south, here, north] = [0, 1, 2].map(|step| &wide.row(y / 2 + step)[..width]);
        let row = &mut bumps.row_mut(y)[..width];
        for x in 0..width {
            row[x] = a * south[x] + b * here[x] + c * north[x];
        }
    }
    bumps
}

/// Knots past the face's edge are the next face's own.
#[inline(always)]
fn hash_row(key: u32, patch: &LatticePatch, first: IVec2, knots: &mut [f32]) {
    let size = patch.face_intervals() / 2;
    let number = |point: IVec3| {
        let parts = point.wrapping_mul(STEPS);
        parts.x.wrapping_add(parts.y).wrapping_add(parts.z) as u32
    };
    let start = number(patch.face.on_cube(first, size));
    let step = number(patch.face.on_cube(first + IVec2::X, size)).wrapping_sub(start);
    for (i, knot) in knots.iter_mut().enumerate() {
        *knot = signed(hash1(key, start.wrapping_add(step.wrapping_mul(i as u32))));
    }
    let count = knots.len();
    let is_on_face = (0..=size).contains(&first.y);
    let suspects = if is_on_face { [0..1, count - 2..count] } else { [0..count, 0..0] };
    for i in suspects.into_iter().flatten() {
        if let Some((face, point)) = patch.face.wrap(first + IVec2::X * i as i32, size) {
            knots[i] = signed(hash1(key, number(face.on_cube(point, size))));
        }
    }
}
