//! Finds the reaches near a place without looking at them all.

use glam::DVec3;

use super::reach::RiverReach;

/// Some of a tile's reaches, sorted along one axis so that a search looks only at a strip of them.
pub(crate) struct ReachStrips {
    /// Of the planet's radius in length.
    axis_m: DVec3,
    /// Where each reach starts on the axis, and its index.
    sorted: Vec<(f64, usize)>,
    longest_m: f64,
}

impl ReachStrips {
    pub fn new(
        reaches: &[RiverReach],
        radius_m: f64,
        is_wanted: impl Fn(&RiverReach) -> bool,
    ) -> Self {
        let up = reaches.first().map_or(DVec3::Z, |reach| reach.from.place.direction);
        let axis_m = up.any_orthonormal_vector() * radius_m;
        let mut longest_m = 0.0f64;
        let mut sorted = Vec::new();
        for (index, reach) in reaches.iter().enumerate().filter(|(_, reach)| is_wanted(reach)) {
            let [from_m, to_m] =
                [&reach.from, &reach.to].map(|end| end.place.direction.dot(axis_m));
            longest_m = longest_m.max((to_m - from_m).abs());
            sorted.push((from_m, index));
        }
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        Self { axis_m, sorted, longest_m }
    }

    /// The indices of all those with an end within `range_m` of a place, among others, in no order.
    pub fn near(&self, place: DVec3, range_m: f32) -> impl Iterator<Item = usize> {
        let range_m = f64::from(range_m) + self.longest_m;
        let [first, end] = [-range_m, range_m].map(|off_m| {
            self.sorted.partition_point(|&(at_m, _)| at_m < place.dot(self.axis_m) + off_m)
        });
        self.sorted[first..end].iter().map(|&(_, index)| index)
    }
}
