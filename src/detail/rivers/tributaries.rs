//! Grows one level's new streams and gullies from a jittered lattice of springs.
//!
//! A spring runs straight to an older reach or the shore, or to a spring that does. So nothing
//! depends on ground more than two links away, which is what bounds a tile's apron.

use glam::{DVec2, DVec3, IVec2, Vec3};

use super::RiverEnd;
use super::reach::{Country, Reach, Vertex};
use crate::detail::refine::{Scale, Window};
use crate::detail::sheet::Patch;
use crate::hash::{hash1, hash2, signed, unit};
use crate::sphere::Place;

/// Lengths here are in samples.
const SPRING_SPACING: f64 = 3.3;
const LONGEST_LINK: f32 = 4.6;
/// Springs nearer than this to an older reach are dropped.
const CLEARANCE: f32 = 1.55;
/// Springs nearer than this to their outlet always run to it, and others may run to them.
const TRUNK_LINK: f32 = 3.3;
/// A spring takes no outlet this much farther off than its nearest, lest it cross that one's stream.
const DETOUR: f32 = 1.5;
/// Springs are sown this far beyond the apron, for the links that reach into it.
const MARGIN: i32 = 18;
/// How deep a spring lies under the parent's ground, in the level's own units of height.
const TRUNK_CUT: f32 = 1.25;
const TWIG_CUT: f32 = 0.6;

/// Somewhere a spring may run to.
#[derive(Clone, Copy)]
struct Outlet {
    vertex: Vertex,
    /// The older reach that starts here; `None` on a shore or a floodplain.
    reach: Option<u32>,
    base_level_m: f32,
    ends: RiverEnd,
}

struct Spring {
    place: Place,
    ground_m: f32,
    /// The height of this level's detail here.
    unit_m: f32,
    /// Beside a lake, nothing may drain to below its level.
    lowest_outlet_m: f32,
}

pub(in crate::detail) fn grow(
    scale: &Scale,
    parent: &Window,
    patches: &[Patch],
    older: &[Reach],
) -> Vec<Reach> {
    let (mut springs, mut outlets) = sow(scale, parent, patches);
    outlets.extend(older.iter().zip(0..).map(|(reach, index)| Outlet {
        vertex: reach.from,
        reach: Some(index),
        base_level_m: reach.base_level_m,
        ends: RiverEnd::Sink,
    }));
    let nearby = |places: &mut dyn Iterator<Item = DVec3>| Nearby::new(scale, parent, places);
    let near_outlets = nearby(&mut outlets.iter().map(|outlet| outlet.vertex.place.direction));
    let mut found = Vec::new();
    let mut ways: Vec<Option<Way>> = Vec::new();
    springs.retain(|spring| {
        near_outlets.within_link(spring.place.direction, &mut found);
        let is_crowded = found.iter().any(|&(index, distance)| {
            let outlet = &outlets[index];
            let lake = outlet.vertex.lake_half_width_m / scale.spacing_m;
            outlet.reach.is_some()
                && distance < CLEARANCE + if scale.has_all_lakes { 0.0 } else { lake }
        });
        if !is_crowded {
            let height_m = |i: usize| outlets[i].vertex.floor_m.max(outlets[i].base_level_m);
            ways.push(steepest(spring, &found, |index| Some(height_m(index))));
        }
        !is_crowded
    });

    let maker = Maker { scale, older };
    let trunks: Vec<Option<Reach>> = (springs.iter().zip(&ways))
        .map(|(spring, way)| way.filter(|way| way.distance < TRUNK_LINK).map(|way| (spring, way)))
        .map(|trunk| {
            trunk.map(|(spring, way)| maker.to_outlet(spring, &outlets[way.to], TRUNK_CUT))
        })
        .collect();
    let near_springs = nearby(&mut springs.iter().map(|spring| spring.place.direction));
    let mut reaches = Vec::with_capacity(springs.len());
    for (index, spring) in springs.iter().enumerate() {
        if let Some(trunk) = trunks[index] {
            reaches.push(trunk);
            continue;
        }
        near_springs.within_link(spring.place.direction, &mut found);
        found.retain(|&(other, _)| other != index);
        let head_m = |other: usize| trunks[other].map(|trunk| trunk.surface_m(&trunk.from));
        let direct = ways[index];
        let twig = steepest(spring, &found, head_m)
            .filter(|twig| direct.is_none_or(|direct| twig.slope * DETOUR > direct.slope));
        let gully = || steepest(spring, &found, |other| Some(springs[other].ground_m));
        reaches.extend(match (twig.and_then(|way| trunks[way.to]), direct) {
            (Some(trunk), _) => Some(maker.to_reach(spring, &trunk, TWIG_CUT)),
            (None, Some(way)) => Some(maker.to_outlet(spring, &outlets[way.to], TRUNK_CUT)),
            (None, None) => gully().map(|way| {
                let below = &springs[way.to];
                let fade = Vertex::new(below.place, Vec3::ZERO, below.ground_m);
                maker.link(spring, fade, 0.0, TWIG_CUT, Country::default())
            }),
        });
    }
    reaches
}

/// Lattice points on open land become springs; those on a floodplain or under water, outlets.
fn sow(scale: &Scale, parent: &Window, patches: &[Patch]) -> (Vec<Spring>, Vec<Outlet>) {
    let (mut springs, mut outlets) = (Vec::new(), Vec::new());
    let mut by_face = patches.to_vec();
    by_face.sort_by_key(|patch| patch.face);
    for patch in by_face.iter().map(|patch| patch.grown(MARGIN)) {
        let Some(sheet) = parent.sheet(patch.face) else { continue };
        let key = hash1(scale.key, 100 + u32::from(patch.face.0));
        let [low, high] =
            [patch.min, patch.max].map(|at| (at.as_dvec2() / SPRING_SPACING).as_ivec2());
        for cell in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
            let hash = hash2(key, cell.x, cell.y);
            let jitter = DVec2::new(unit(hash).into(), unit(hash << 16).into());
            let at = (cell.as_dvec2() + 0.08 + 0.84 * jitter) * SPRING_SPACING;
            let read =
                |raster: &crate::detail::raster::Raster| raster.sample(sheet.patch.min, at / 2.0);
            let ground_m = read(&sheet.ground_m);
            let unit_m = scale.unit_m(read(&sheet.ruggedness));
            let is_far_at_sea = ground_m < -6.0 * unit_m - 0.02 * scale.spacing_m;
            if !patch.holds(at) || is_far_at_sea || (read(&sheet.sand) > 0.3 && ground_m > 0.0) {
                continue;
            }
            let place = Place::on(patch.face, at / f64::from(patch.face_intervals()));
            let lake = (read(&sheet.lake_room) > -0.5)
                .then(|| sheet.lake_id.get(at.as_ivec2() / 2 - sheet.patch.min));
            let lake = lake.and_then(|id| scale.world.hydrology.lakes.get(id as u32));
            let level_m = lake.map_or(0.0, |lake| lake.level_m);
            let outlet = |floor_m: f32, ends: RiverEnd| {
                let vertex = Vertex::new(place, Vec3::ZERO, floor_m);
                Outlet { vertex, reach: None, base_level_m: level_m, ends }
            };
            if ground_m <= level_m {
                let ends = if lake.is_some() { RiverEnd::Lake } else { RiverEnd::Sea };
                outlets.push(outlet(ground_m.max(level_m - 0.5 * unit_m), ends));
            } else if read(&sheet.plain) > 0.15 {
                outlets.push(outlet(ground_m, RiverEnd::Sink));
            } else {
                springs.push(Spring { place, ground_m, unit_m, lowest_outlet_m: level_m });
            }
        }
    }
    (springs, outlets)
}

#[derive(Clone, Copy)]
struct Way {
    to: usize,
    distance: f32,
    slope: f32,
}

/// The steepest way down among the candidates that have a height.
fn steepest(
    spring: &Spring,
    found: &[(usize, f32)],
    height_m: impl Fn(usize) -> Option<f32>,
) -> Option<Way> {
    let candidates = || {
        found.iter().filter_map(|&(to, distance)| {
            let height_m = height_m(to).filter(|&height_m| height_m >= spring.lowest_outlet_m)?;
            // Land is lifted before it is cut, so water may cross a slight rise.
            let drop_m = spring.ground_m + 0.4 * spring.unit_m - height_m;
            (drop_m > 0.0).then_some(Way { to, distance, slope: drop_m / distance })
        })
    };
    let nearest = candidates().map(|way| way.distance).fold(f32::MAX, f32::min);
    let by_slope = |a: &Way, b: &Way| a.slope.total_cmp(&b.slope).then(b.to.cmp(&a.to));
    candidates().filter(|way| way.distance <= nearest * DETOUR).max_by(by_slope)
}

struct Maker<'a> {
    scale: &'a Scale<'a>,
    older: &'a [Reach],
}

impl Maker<'_> {
    fn to_outlet(&self, spring: &Spring, outlet: &Outlet, cut: f32) -> Reach {
        match outlet.reach {
            Some(index) => self.to_reach(spring, &self.older[index as usize], cut),
            None => {
                let relief_m = 1000.0 * spring.unit_m / self.scale.unit_m(0.13);
                let country = Country { relief_m, ..Country::default() };
                let reach = self.link(spring, outlet.vertex, outlet.base_level_m, cut, country);
                Reach { ends: outlet.ends, ..reach }
            }
        }
    }

    fn to_reach(&self, spring: &Spring, receiver: &Reach, cut: f32) -> Reach {
        let mut reach =
            self.link(spring, receiver.from, receiver.base_level_m, cut, receiver.country);
        reach.discharge_m3s = reach.discharge_m3s.min(0.6 * receiver.discharge_m3s);
        reach.basin_km2 = reach.basin_km2.min(0.6 * receiver.basin_km2);
        reach
    }

    fn link(
        &self,
        spring: &Spring,
        to: Vertex,
        base_level_m: f32,
        cut: f32,
        country: Country,
    ) -> Reach {
        let hash = spring.place.hash();
        let vigour = cut * (0.55 + 0.9 * unit(hash));
        let outlet_m = to.floor_m.max(base_level_m);
        let rise_m = (spring.ground_m - outlet_m).max(0.2 * spring.unit_m);
        let floor_m = outlet_m + (rise_m - vigour * spring.unit_m).max(0.25 * rise_m);

        let chord = (to.place.direction - spring.place.direction).normalize_or_zero().as_vec3();
        let left = spring.place.direction.as_vec3().cross(chord);
        let leaving = (chord + left * (0.5 * signed(hash << 8))).normalize_or_zero();
        let arriving = (chord + 0.55 * to.heading).normalize_or_zero();
        let from = Vertex::new(spring.place, leaving, floor_m);
        let side_km = SPRING_SPACING as f32 * self.scale.spacing_m * 1e-3;
        let basin_km2 = side_km * side_km * vigour;
        Reach {
            basin_km2,
            base_level_m,
            discharge_m3s: basin_km2 * country.runoff_m3s_per_km2,
            ..Reach::new(from, Vertex::new(to.place, arriving, to.floor_m), country)
        }
    }
}

/// Finds the points within a link of a place. Its buckets lie on the plane that touches the tile,
/// but distances are taken on the sphere, so every tile finds the same points.
struct Nearby {
    axes: [DVec3; 2],
    corner: DVec2,
    columns: usize,
    samples_per_radian: f64,
    /// Where each bucket starts in `points`.
    starts: Vec<u32>,
    points: Vec<(DVec3, usize)>,
}

impl Nearby {
    fn new(scale: &Scale, parent: &Window, places: &mut dyn Iterator<Item = DVec3>) -> Self {
        let samples_per_radian = 1.0 / scale.spacing_radians;
        let (x, y) = parent.id.centre().any_orthonormal_pair();
        let axes = [x, y].map(|axis| axis * (samples_per_radian / f64::from(LONGEST_LINK)));
        let places: Vec<DVec3> = places.collect();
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
        Self { axes, corner, columns, samples_per_radian, starts, points }
    }

    /// Fills `found` with each point's index and its distance in samples.
    fn within_link(&self, place: DVec3, found: &mut Vec<(usize, f32)>) {
        found.clear();
        let at = DVec2::new(place.dot(self.axes[0]), place.dot(self.axes[1])) - self.corner;
        let span = |at: f64| {
            ((at - 1.0) as usize).min(self.columns)..((at + 2.0) as usize).min(self.columns)
        };
        let (across, limit) = (span(at.x), f64::from(LONGEST_LINK) / self.samples_per_radian);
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
