//! Landforms as brush strokes: paths with a width and a height, which stay sharp on any grid.

use glam::Vec3;

use super::geometry::RADIUS_KM;
use super::patch::Points;
use crate::base::simd::{apply, vectorised};

/// How far outside its edge an outline is measured.
pub(crate) const OUTLINE_REACH_KM: f32 = 800.0;

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub place: Vec3,
    /// From the stroke's spine to its edge.
    pub radius_km: f32,
    pub height: f32,
}

/// A stroke's cross-section.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Profile {
    /// A sharp crest with hollow flanks.
    Peak,
    /// A bell.
    Dome,
    /// A flat top with steep sides.
    Table,
    /// Kilometres inside the stroke's edge, negative outside. The radius may be negative too.
    Outline,
}

/// Strokes of one profile. Where they overlap, the highest wins.
pub(crate) struct Strokes {
    profile: Profile,
    strokes: Vec<Stroke>,
}

struct Stroke {
    nodes: Vec<Node>,
    centre: Vec3,
    reach: f32,
}

impl Strokes {
    pub fn new(profile: Profile) -> Self {
        Self { profile, strokes: Vec::new() }
    }

    /// One node makes a round dab.
    pub fn add(&mut self, nodes: impl IntoIterator<Item = Node>) {
        let mut nodes: Vec<Node> = nodes.into_iter().collect();
        let Some(&middle) = nodes.get(nodes.len() / 2) else { return };
        if nodes.len() == 1 {
            nodes.push(middle);
        }
        let reaches = nodes.iter().map(|node| node.place.distance(middle.place) + self.reach(node));
        self.strokes.push(Stroke {
            reach: reaches.fold(0.0, f32::max),
            centre: middle.place,
            nodes,
        });
    }

    /// Adds a path whose radius and height are given for each share of the way along it.
    pub fn add_path(&mut self, path: &[Vec3], mut section: impl FnMut(f32) -> (f32, f32)) {
        self.add(path.iter().enumerate().map(|(i, &place)| {
            let (radius_km, height) = section(i as f32 / (path.len() - 1).max(1) as f32);
            Node { place, radius_km, height }
        }));
    }

    fn reach(&self, node: &Node) -> f32 {
        let beyond_km = if self.profile == Profile::Outline { OUTLINE_REACH_KM } else { 0.0 };
        (node.radius_km + beyond_km) / RADIUS_KM
    }

    pub fn over(&self, points: &Points) -> Vec<f32> {
        let is_outline = self.profile == Profile::Outline;
        let mut values = vec![if is_outline { -OUTLINE_REACH_KM } else { 0.0 }; points.count()];
        let (centre, radius) = points.bounds();
        let radius = radius + points.spacing_km / RADIUS_KM;
        // A stroke thinner than the spacing is spread out, as averaging over a cell would.
        let widen = |node: Node| match is_outline {
            true => node,
            false => {
                let radius_km = libm::hypotf(node.radius_km, points.spacing_km);
                Node { radius_km, height: node.height * node.radius_km / radius_km, ..node }
            }
        };
        for stroke in self.strokes.iter().filter(|s| s.centre.distance(centre) < radius + s.reach) {
            for pair in stroke.nodes.windows(2) {
                let (from, to) = (pair[0], pair[1]);
                let reach =
                    self.reach(&from).max(self.reach(&to)) + from.place.distance(to.place) / 2.0;
                let is_near = from.place.midpoint(to.place).distance(centre) < radius + reach;
                if is_near && (is_outline || from.height.max(to.height) > 0.0) {
                    draw(self.profile, widen(from), widen(to), points, &mut values);
                }
            }
        }
        values
    }
}

/// `clamp` would do, but is not always inlined, and then the loop around it is not vectorised.
#[inline(always)]
fn within_unit(value: f32) -> f32 {
    let value = if value > 0.0 { value } else { 0.0 };
    if value < 1.0 { value } else { 1.0 }
}

#[apply(vectorised)]
fn draw(profile: Profile, from: Node, to: Node, points: &Points, values: &mut [f32]) {
    let span = to.place - from.place;
    let along = span / span.length_squared().max(1e-12);
    macro_rules! draw_with {
        (|$km:ident, $radius:ident, $height:ident| $value:expr) => {
            for (value, (x, y, z)) in values.iter_mut().zip(points.coordinates()) {
                let (x, y, z) = (x - from.place.x, y - from.place.y, z - from.place.z);
                let t = within_unit(x * along.x + y * along.y + z * along.z);
                let (x, y, z) = (x - span.x * t, y - span.y * t, z - span.z * t);
                let $km = (x * x + y * y + z * z).sqrt() * RADIUS_KM;
                let $radius = from.radius_km + (to.radius_km - from.radius_km) * t;
                let $height = from.height + (to.height - from.height) * t;
                let drawn = $value;
                *value = if drawn > *value { drawn } else { *value };
            }
        };
    }
    match profile {
        Profile::Peak => {
            draw_with!(|km, radius, height| {
                let inside = within_unit(1.0 - km / radius);
                height * inside * inside * (1.6 - 0.6 * inside)
            });
        }
        Profile::Dome => {
            draw_with!(|km, radius, height| {
                let inside = within_unit(1.0 - km / radius);
                height * inside * inside * (3.0 - 2.0 * inside)
            });
        }
        Profile::Table => {
            draw_with!(|km, radius, height| {
                let inside = within_unit(2.2 * (1.0 - km / radius));
                height * inside * inside * (3.0 - 2.0 * inside)
            });
        }
        Profile::Outline => {
            draw_with!(|km, radius, _height| radius - km);
        }
    }
}
