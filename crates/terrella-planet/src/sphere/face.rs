//! The cube's six faces and their charts.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, SQRT_2};

use glam::{DVec2, DVec3, IVec2, IVec3};

use crate::base::simd::{BATCH, Batch3, apply, vectorised};

/// Faces 0 to 3 are centred on the equator at 0°, 90°E, 180° and 90°W; 4 and 5 on the north and
/// south poles. Each has a chart whose coordinates run from 0 to 1 in equal angles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Face(pub u8);

/// The outward normal and the chart's x and y axes; x × y is the normal.
const AXES: [[IVec3; 3]; 6] = [
    [IVec3::X, IVec3::Y, IVec3::Z],
    [IVec3::Y, IVec3::NEG_X, IVec3::Z],
    [IVec3::NEG_X, IVec3::NEG_Y, IVec3::Z],
    [IVec3::NEG_Y, IVec3::X, IVec3::Z],
    [IVec3::Z, IVec3::Y, IVec3::NEG_X],
    [IVec3::NEG_Z, IVec3::Y, IVec3::X],
];

/// The same as floats.
static FLOAT_AXES: [[DVec3; 3]; 6] = {
    let mut axes = [[DVec3::ZERO; 3]; 6];
    let mut index = 0;
    while index < 18 {
        let IVec3 { x, y, z } = AXES[index / 3][index % 3];
        axes[index / 3][index % 3] = DVec3::new(x as f64, y as f64, z as f64);
        index += 1;
    }
    axes
};

impl Face {
    pub const ALL: [Self; 6] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5)];

    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The outward normal, then the chart's x and y axes.
    #[inline(always)]
    pub fn axes(self) -> [DVec3; 3] {
        FLOAT_AXES[self.index()]
    }

    #[inline(always)]
    pub fn containing(direction: DVec3) -> Self {
        let size = direction.abs();
        Self(if size.x >= size.y && size.x >= size.z {
            if direction.x > 0.0 { 0 } else { 2 }
        } else if size.y >= size.z {
            if direction.y > 0.0 { 1 } else { 3 }
        } else if direction.z > 0.0 {
            4
        } else {
            5
        })
    }

    /// Where a chart coordinate lies on the flat face of a cube that spans -1..1.
    #[inline]
    pub fn tangent(chart: f64) -> f64 {
        // Exact on the edges, so that two faces give the same bits for a place that they share.
        let from_centre = chart - 0.5;
        if from_centre.abs() == 0.5 {
            2.0 * from_centre
        } else {
            libm::tan(from_centre * FRAC_PI_2)
        }
    }

    #[inline]
    pub fn direction(self, chart: DVec2) -> DVec3 {
        self.direction_from_tangents(Self::tangent(chart.x), Self::tangent(chart.y))
    }

    #[inline(always)]
    pub fn direction_from_tangents(self, x: f64, y: f64) -> DVec3 {
        let [normal, x_axis, y_axis] = self.axes();
        (normal + x_axis * x + y_axis * y) / (1.0 + (x * x + y * y)).sqrt()
    }

    /// Chart coordinates of a place; they pass 0..1 for places on other faces.
    #[inline(always)]
    pub fn chart(self, direction: DVec3) -> DVec2 {
        let [normal, x_axis, y_axis] = self.axes();
        let depth = direction.dot(normal).max(1e-9);
        let angle = |axis: DVec3| libm::atan(direction.dot(axis) / depth);
        DVec2::new(angle(x_axis), angle(y_axis)) / FRAC_PI_2 + 0.5
    }

    /// The face that holds a place, and the place's chart coordinates there.
    #[inline(always)]
    pub fn locate(direction: DVec3) -> (Self, DVec2) {
        let face = Self::containing(direction);
        (face, face.chart(direction).clamp(DVec2::ZERO, DVec2::ONE))
    }

    /// [`Self::locate`] to within rounding, with no branches, so that it vectorises. Tiles and
    /// their readers use it; the world's cells keep to `libm`.
    #[inline(always)]
    pub fn locate_quickly(direction: DVec3) -> (Self, DVec2) {
        let (face, [depth, right, up]) = Self::facing(direction);
        (Self(face as u8), DVec2::new(chart_of(right, depth), chart_of(up, depth)))
    }

    /// The number of the face that holds a place, and the place along that face's axes.
    #[inline(always)]
    fn facing(direction: DVec3) -> (u64, [f64; 3]) {
        let DVec3 { x, y, z } = direction;
        let size = direction.abs();
        let on_x = if x > 0.0 { (0, x, y, z) } else { (2, -x, -y, z) };
        let on_y = if y > 0.0 { (1, y, -x, z) } else { (3, -y, x, z) };
        let on_z = if z > 0.0 { (4, z, y, -x) } else { (5, -z, y, x) };
        let off_x = if size.y >= size.z { on_y } else { on_z };
        let (face, depth, right, up) =
            if (size.x >= size.y) & (size.x >= size.z) { on_x } else { off_x };
        (face, [depth, right, up])
    }

    /// How a step in the chart near a place maps to the ground, relative to the face's middle:
    /// `[xx, xy, yy]`, where the step (x, y) is as long as (xx·x + xy·y, yy·y).
    #[inline(always)]
    pub fn shear(self, direction: DVec3) -> [f32; 3] {
        let [normal, x_axis, y_axis] = self.axes();
        let along = |axis| direction.dot(axis) as f32;
        let depth = along(normal);
        let x = along(x_axis);
        let y = along(y_axis);
        let x = (x / depth).clamp(-1.5, 1.5);
        let y = (y / depth).clamp(-1.5, 1.5);
        let wide = 1.0 + x * x;
        let tall = 1.0 + y * y;
        let range2 = 1.0 + x * x + y * y;
        let root = tall.sqrt();
        [wide * root / range2, -x * y * root / range2, root / range2.sqrt()]
    }

    /// Where a point of a lattice that runs from 0 to `size` lies on a cube that spans
    /// `-size..=size`. Faces agree on the points that they share.
    #[inline]
    pub fn on_cube(self, point: IVec2, size: i32) -> IVec3 {
        let [normal, x_axis, y_axis] = AXES[self.index()];
        normal * size + x_axis * (2 * point.x - size) + y_axis * (2 * point.y - size)
    }

    /// A field's gradient on the ground, from its rise for each step along the chart's x and y.
    #[inline(always)]
    pub fn gradient(self, direction: DVec3, rise: glam::Vec2) -> glam::Vec3 {
        let [normal, x_axis, y_axis] = self.axes();
        let normal = normal.as_vec3();
        let x_axis = x_axis.as_vec3();
        let y_axis = y_axis.as_vec3();
        let up = direction.as_vec3();
        let depth = up.dot(normal);
        let across = |axis: glam::Vec3| {
            let side = up.dot(axis);
            (axis * depth - normal * side) / (depth * depth + side * side)
        };
        across(x_axis) * rise.x + across(y_axis) * rise.y
    }

    /// Folds a lattice point over the edge that lies in the direction `side` (one step along x or
    /// y), onto the face there. The lattice runs from 0 to `size` on every face.
    pub fn fold(self, side: IVec2, point: IVec2, size: i32) -> (Self, IVec2) {
        let [normal, x_axis, y_axis] = AXES[self.index()];
        let outward = x_axis * side.x + y_axis * side.y;
        let other = Self::containing(outward.as_dvec3());
        let centred = point * 2 - size;
        let beyond = centred.dot(side) - size;
        let on_cube = normal * (size - beyond) + x_axis * centred.x + y_axis * centred.y;
        let [_, other_x, other_y] = AXES[other.index()];
        let folded = IVec2::new(on_cube.dot(other_x), on_cube.dot(other_y));
        (other, (folded + size) / 2)
    }

    /// Brings a lattice point that may lie past an edge onto the face that holds it. Past two edges
    /// at once there is no face, since only three meet at a corner.
    #[inline]
    pub fn wrap(self, point: IVec2, size: i32) -> Option<(Self, IVec2)> {
        let side = (point - point.clamp(IVec2::ZERO, IVec2::splat(size))).signum();
        match (side.x, side.y) {
            (0, 0) => Some((self, point)),
            (0, _) | (_, 0) => Some(self.fold(side, point, size)),
            _ => None,
        }
    }
}

/// The chart coordinate whose tangent is `side / depth`, from -1 to 1. The angle is taken from the
/// nearest sixteenth of a turn, which leaves so little that Gregory's series ends quickly.
#[inline(always)]
fn chart_of(side: f64, depth: f64) -> f64 {
    /// In pairs, the least first.
    const TERMS: [[f64; 2]; 5] = [
        [1.0 / 17.0, 1.0 / 19.0],
        [1.0 / 13.0, 1.0 / 15.0],
        [1.0 / 9.0, 1.0 / 11.0],
        [1.0 / 5.0, 1.0 / 7.0],
        [1.0, 1.0 / 3.0],
    ];
    /// The tangents that are midway between the sixteenths.
    const SPLITS: [f64; 2] = [0.2, 0.668];
    let size = side.abs();
    let depth = if depth > 1e-9 { depth } else { 1e-9 };
    let (tangent, chart) = if size > SPLITS[0] * depth { (SQRT_2 - 1.0, 0.25) } else { (0.0, 0.0) };
    let (tangent, chart) = if size > SPLITS[1] * depth { (1.0, 0.5) } else { (tangent, chart) };
    let rest = (size - tangent * depth) / (depth + tangent * size);
    // Odd and even terms apart, so that neither waits on the other.
    let square = rest * rest;
    let mut added = 0.0;
    let mut taken = 0.0;
    for [add, take] in TERMS {
        added = add + square * square * added;
        taken = take + square * square * taken;
    }
    let series = added - square * taken;
    0.5 + (chart + rest * series * FRAC_2_PI).copysign(side)
}

/// [`Face::locate_quickly`] for up to a batch of places.
#[apply(vectorised)]
pub fn locate_batch(directions: &[DVec3]) -> ([Face; BATCH], [DVec2; BATCH]) {
    let directions = Batch3::of(directions, |direction| direction);
    let mut faces = [0; BATCH];
    let [mut depths, mut xs, mut ys] = [[0.0; BATCH]; 3];
    for i in 0..BATCH {
        (faces[i], [depths[i], xs[i], ys[i]]) = Face::facing(directions.get(i));
    }
    for sides in [&mut xs, &mut ys] {
        for (side, &depth) in sides.iter_mut().zip(&depths) {
            *side = chart_of(*side, depth);
        }
    }
    (faces.map(|face| Face(face as u8)), std::array::from_fn(|i| DVec2::new(xs[i], ys[i])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_located_quickly_to_within_rounding() {
        let lattice = |i: i32| IVec3::new(i % 41, i / 41 % 41, i / 41 / 41) - 20;
        for point in (0..41 * 41 * 41).map(lattice).filter(|&point| point != IVec3::ZERO) {
            let direction = point.as_dvec3().normalize();
            let (face, chart) = Face::locate(direction);
            let quick = Face::locate_quickly(direction);
            assert!(face == quick.0 && chart.distance(quick.1) < 1e-15, "{point}");
            assert!(quick.1.min_element() >= 0.0 && quick.1.max_element() <= 1.0, "{point}");
        }
    }
}
