//! Finds the reaches near a place without looking at them all.

use glam::{DVec2, DVec3};

use super::reach::RiverReach;

/// Some of a tile's reaches, sorted along one axis so that a search looks only at a strip of them.
pub(crate) struct ReachStrips {
    /// Two level axes, each of the planet's radius in length.
    axes_m: [DVec3; 2],
    /// Where each reach starts on those axes, and its index.
    sorted: Vec<(DVec2, usize)>,
    longest_m: f64,
}

impl ReachStrips {
    pub fn new(
        reaches: &[RiverReach],
        radius_m: f64,
        is_wanted: impl Fn(&RiverReach) -> bool,
    ) -> Self {
        let up = reaches.first().map_or(DVec3::Z, |reach| reach.from.place.direction);
        let axes_m = <[DVec3; 2]>::from(up.any_orthonormal_pair()).map(|axis| axis * radius_m);
        let mut strips = Self { axes_m, sorted: Vec::new(), longest_m: 0.0 };
        for (index, reach) in reaches.iter().enumerate().filter(|(_, reach)| is_wanted(reach)) {
            let [from_m, to_m] =
                [&reach.from, &reach.to].map(|end| strips.flat_m(end.place.direction));
            strips.longest_m = strips.longest_m.max((to_m - from_m).abs().max_element());
            strips.sorted.push((from_m, index));
        }
        strips.sorted.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x));
        strips
    }

    fn flat_m(&self, place: DVec3) -> DVec2 {
        self.axes_m.map(|axis_m| axis_m.dot(place)).into()
    }

    /// The indices of all those that pass within `range_m` of a place, among others, in no order.
    pub fn near(&self, place: DVec3, range_m: f32) -> impl Iterator<Item = usize> {
        let centre_m = self.flat_m(place);
        let range_m = f64::from(range_m) + self.longest_m;
        let [first, end] = [-range_m, range_m]
            .map(|off_m| self.sorted.partition_point(|(at_m, _)| at_m.x < centre_m.x + off_m));
        (self.sorted[first..end].iter())
            .filter(move |(at_m, _)| (at_m.y - centre_m.y).abs() <= range_m)
            .map(|&(_, index)| index)
    }
}
