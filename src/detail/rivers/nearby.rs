//! A search for near points on the sphere.

use glam::{DVec2, DVec3};

/// Finds the points within a fixed range of a place. Its buckets lie on the plane that touches the tile,
/// but distances are taken on the sphere, so every tile finds the same points.
pub(super) struct Nearby {
    axes: [DVec3; 2],
    corner: DVec2,
    columns: usize,
    /// In radians.
    range: f64,
    samples_per_radian: f64,
    /// Where each bucket starts in `points`.
    starts: Vec<u32>,
    points: Vec<(DVec3, usize)>,
}

impl Nearby {
    pub fn new(centre: DVec3, spacing_radians: f64, range: f32, places: Vec<DVec3>) -> Self {
        let samples_per_radian = 1.0 / spacing_radians;
        let (x, y) = centre.any_orthonormal_pair();
        let axes = [x, y].map(|axis| axis * (samples_per_radian / f64::from(range)));
        let flat = |place: &DVec3| DVec2::new(place.dot(axes[0]), place.dot(axes[1]));
        let corner = places.iter().map(flat).reduce(DVec2::min).unwrap_or_default();
        let far = places.iter().map(flat).reduce(DVec2::max).unwrap_or_default();
        let columns = (far - corner).max_element() as usize + 1;
        let bucket = |place: &DVec3| {
            let at = flat(place) - corner;
            at.y as usize * columns + at.x as usize
        };
        let mut starts = vec![0u32; columns * columns + 1];
        places.iter().for_each(|place| starts[bucket(place)] += 1);
        (1..starts.len()).for_each(|i| starts[i] += starts[i - 1]);
        let mut points = vec![(DVec3::ZERO, 0); places.len()];
        for (index, place) in places.iter().enumerate() {
            starts[bucket(place)] -= 1;
            points[starts[bucket(place)] as usize] = (*place, index);
        }
        let range = f64::from(range) * spacing_radians;
        Self { axes, corner, columns, range, samples_per_radian, starts, points }
    }

    /// Fills `found` with each point's index and its distance in samples.
    pub fn find(&self, place: DVec3, found: &mut Vec<(usize, f32)>) {
        found.clear();
        let at = DVec2::new(place.dot(self.axes[0]), place.dot(self.axes[1])) - self.corner;
        let span = |at: f64| {
            ((at - 1.0) as usize).min(self.columns)..((at + 2.0) as usize).min(self.columns)
        };
        let (across, limit) = (span(at.x), self.range);
        for row in span(at.y).map(|y| &self.starts[y * self.columns..]) {
            for &(point, index) in
                &self.points[row[across.start] as usize..row[across.end] as usize]
            {
                let apart2 = point.distance_squared(place);
                if apart2 < limit * limit {
                    found.push((index, (apart2 as f32).sqrt() * self.samples_per_radian as f32));
                }
            }
        }
    }
}
