//! Grows one level's new streams and gullies from a jittered lattice of springs.
//!
//! Each spring takes the steepest way to an older reach or a shore. On a mountainside that is a long
//! way down the slope, at a sharp angle; on a plain it is the nearest stream. No spring depends on
//! another, which is what bounds a tile's apron.

use glam::{DVec2, IVec2, Vec2, Vec3};

use super::RiverEnd;
use super::nearby::Nearby;
use super::reach::{Country, Reach, Vertex};
use crate::Water;
use crate::base::hash::{hash1, hash2, signed, unit};
use crate::detail::raster::Raster;
use crate::detail::refine::{Scale, Window};
use crate::detail::sheet::{Patch, Sheet};
use crate::sphere::Place;

/// Lengths here are in samples.
const SPRING_SPACING: f64 = 4.5;
const LONGEST_LINK: f32 = 7.5;
/// Springs nearer than this to an older reach are dropped.
const CLEARANCE: f32 = 2.1;
/// How much a way counts for following the ground's own fall, besides its drop.
const FOLLOWING_FALL: f32 = 0.2;
/// How deep a spring lies under the parent's ground, in units of the level's detail.
const CUT: f32 = 1.0;
/// A spring keeps at least this share of its height above its outlet.
const LEAST_RISE_KEPT: f32 = 0.35;
/// Springs are sown this far beyond the apron, for the links that reach into it.
const MARGIN: i32 = 13;

/// Somewhere a spring may run to.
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
    /// Down the slope, as long as the slope is steep in metres a sample.
    fall: Vec3,
    /// Beside a lake, nothing may drain to below its level.
    lowest_outlet_m: f32,
}

pub(in crate::detail) fn grow(
    scale: &Scale,
    parent: &Window,
    patches: &[Patch],
    older: &[Reach],
) -> Vec<Reach> {
    let (mut springs, mut outlets) = (Vec::new(), Vec::new());
    let mut by_face = patches.to_vec();
    by_face.sort_by_key(|patch| patch.face);
    for patch in by_face {
        if let Some(above) = parent.sheet(patch.face) {
            sow(scale, above, &patch.grown(MARGIN), &mut springs, &mut outlets);
        }
    }
    outlets.extend(older.iter().zip(0..).map(|(reach, index)| Outlet {
        vertex: reach.from,
        reach: Some(index),
        base_level_m: reach.base_level_m,
        ends: RiverEnd::Sink,
    }));
    let places = outlets.iter().map(|outlet| outlet.vertex.place.direction).collect();
    let nearby = Nearby::new(parent.id.centre(), scale.spacing_radians, LONGEST_LINK, places);
    let mut found = Vec::new();
    let run = |spring: &Spring| {
        nearby.find(spring.place.direction, &mut found);
        let is_crowded = found.iter().any(|&(index, distance)| {
            let outlet = &outlets[index];
            let lake_m = if scale.has_all_lakes { 0.0 } else { 0.6 * outlet.vertex.spread_m };
            outlet.reach.is_some() && distance < CLEARANCE + lake_m / scale.spacing_m
        });
        if is_crowded {
            return None;
        }
        let Some(outlet) = steepest(spring, &found, &outlets) else {
            return gully(scale, parent, spring);
        };
        let receiver = outlet.reach.map(|index| &older[index as usize]);
        let country =
            receiver.map_or_else(|| country_of(scale, spring), |receiver| receiver.country);
        let mut reach = link(scale, spring, outlet.vertex, outlet.base_level_m, country);
        reach.ends = outlet.ends;
        if let Some(receiver) = receiver {
            reach.discharge_m3s = reach.discharge_m3s.min(0.6 * receiver.discharge_m3s);
            reach.basin_km2 = reach.basin_km2.min(0.6 * receiver.basin_km2);
            flood_if_low(scale, spring, receiver, &mut reach);
        } else if outlet.ends == RiverEnd::Sink {
            reach.discharge_m3s = 0.0;
        }
        Some(reach)
    };
    springs.iter().filter_map(run).collect()
}

/// Lattice points on open land become springs; those on a floodplain or under water, outlets.
fn sow(
    scale: &Scale,
    above: &Sheet,
    patch: &Patch,
    springs: &mut Vec<Spring>,
    outlets: &mut Vec<Outlet>,
) {
    let key = hash1(scale.key, 100 + u32::from(patch.face.0));

    let [low, high] = [patch.min, patch.max].map(|at| (at.as_dvec2() / SPRING_SPACING).as_ivec2());
    for cell in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
        let hash = hash2(key, cell.x, cell.y);
        let jitter = DVec2::new(unit(hash).into(), unit(hash << 16).into());
        let at = (cell.as_dvec2() + 0.08 + 0.84 * jitter) * SPRING_SPACING;
        let read = |raster: &Raster| raster.sample(above.patch.min, at / 2.0);
        let (ground_m, unit_m) = (read(&above.ground_m), scale.unit_m(read(&above.ruggedness)));
        let is_far_at_sea = ground_m < -6.0 * unit_m - 0.02 * scale.spacing_m;
        if !patch.holds(at) || is_far_at_sea || (ground_m > 0.0 && read(&above.sand) > 0.3) {
            continue;
        }
        let place = Place::on(patch.face, at / f64::from(patch.face_intervals()));
        let lake_id = || above.lake_id.get(at.as_ivec2() / 2 - above.patch.min) as u32;
        let lake_id = if read(&above.lake_room) > -0.5 { lake_id() } else { 0 };
        let lake = scale.world.hydrology.lakes.get(lake_id);
        let level_m = lake.map_or(0.0, |lake| lake.level_m);
        let outlet = |floor_m: f32, ends: RiverEnd| {
            let vertex = Vertex { is_open: true, ..Vertex::new(place, Vec3::ZERO, floor_m) };
            Outlet { vertex, reach: None, base_level_m: level_m, ends }
        };
        if ground_m <= level_m {
            let ends = if lake.is_some() { RiverEnd::Lake } else { RiverEnd::Sea };
            outlets.push(outlet(ground_m.max(level_m - 0.5 * unit_m), ends));
        } else if read(&above.plain) > 0.15 {
            outlets.push(outlet(ground_m, RiverEnd::Sink));
        } else {
            let beside = |x: f64, y: f64| {
                above.ground_m.sample(above.patch.min, at / 2.0 + DVec2::new(x, y))
            };
            let [east, west, north, south] =
                [beside(1.0, 0.0), beside(-1.0, 0.0), beside(0.0, 1.0), beside(0.0, -1.0)];
            // A spring on a crest would breach it.
            if (ground_m - east.max(west)).max(ground_m - north.max(south)) <= -0.1 * unit_m {
                let fall = -patch
                    .face
                    .gradient(place.direction, Vec2::new(east - west, north - south) / 4.0);
                springs.push(Spring { place, ground_m, unit_m, fall, lowest_outlet_m: level_m });
            }
        }
    }
}

fn steepest<'a>(
    spring: &Spring,
    found: &[(usize, f32)],
    outlets: &'a [Outlet],
) -> Option<&'a Outlet> {
    let open = found.iter().filter(|way| outlets[way.0].vertex.is_open);
    let ways = open.filter_map(|&(index, distance)| {
        let outlet = &outlets[index];
        let height_m = outlet.vertex.floor_m.max(outlet.base_level_m);
        // Land is lifted before it is cut, so water may cross a slight rise.
        let drop_m = spring.ground_m + 0.3 * spring.unit_m - height_m;
        let way =
            (outlet.vertex.place.direction - spring.place.direction).as_vec3().normalize_or_zero();
        let slope = drop_m / distance + FOLLOWING_FALL * way.dot(spring.fall);
        (drop_m > 0.0 && slope > 0.0 && height_m >= spring.lowest_outlet_m)
            .then_some((index, slope))
    });
    ways.max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0))).map(|way| &outlets[way.0])
}

/// A side valley that is low enough becomes an arm of the glacial lake that it opens into.
fn flood_if_low(scale: &Scale, spring: &Spring, receiver: &Reach, reach: &mut Reach) {
    let lake = scale.world.hydrology.lakes.get(receiver.lake).filter(|_| !scale.has_all_lakes);
    let half_width_m = receiver.from.spread_m;
    let highest_m = (25.0 + 2.0 * spring.unit_m) * unit(spring.place.hash() << 4);
    if lake.is_some_and(|lake| {
        lake.kind() == Water::GlacialLake && spring.ground_m < lake.level_m + highest_m
    }) && half_width_m > 800.0
    {
        (reach.lake, reach.from.floor_m) = (receiver.lake, receiver.base_level_m);
        (reach.from.spread_m, reach.to.spread_m) = (0.25 * half_width_m, 0.7 * half_width_m);
    }
}

/// With nothing to run to, a dry gully goes down the slope and fades out.
fn gully(scale: &Scale, parent: &Window, spring: &Spring) -> Option<Reach> {
    let length = 0.8 * LONGEST_LINK;
    let step =
        spring.fall.try_normalize()?.as_dvec3() * (f64::from(length) * scale.spacing_radians);
    let place = Place::new((spring.place.direction + step).normalize());
    let foot = Vertex::new(
        place,
        Vec3::ZERO,
        parent.ground_m(&place).filter(|&foot_m| foot_m < spring.ground_m)?,
    );
    Some(Reach { discharge_m3s: 0.0, ..link(scale, spring, foot, 0.0, country_of(scale, spring)) })
}

fn country_of(scale: &Scale, spring: &Spring) -> Country {
    let (world, place) = (scale.world, spring.place);
    let cell = world.grid.cell_holding(place.face, place.chart);
    Country::of(world, cell)
}

fn link(scale: &Scale, spring: &Spring, to: Vertex, base_level_m: f32, country: Country) -> Reach {
    let hash = spring.place.hash();
    let vigour = 0.4 + 1.2 * unit(hash);
    let outlet_m = to.floor_m.max(base_level_m);
    let rise_m = (spring.ground_m - outlet_m).max(0.2 * spring.unit_m);
    let floor_m = outlet_m + (rise_m - CUT * vigour * spring.unit_m).max(LEAST_RISE_KEPT * rise_m);

    let chord = (to.place.direction - spring.place.direction).as_vec3().normalize_or_zero();
    let left = spring.place.direction.as_vec3().cross(chord);
    let leaving = chord + 0.6 * spring.fall.normalize_or_zero() + left * (0.3 * signed(hash << 8));
    let arriving = chord + 0.3 * to.heading;
    let from =
        Vertex { is_open: true, ..Vertex::new(spring.place, leaving.normalize_or_zero(), floor_m) };
    let side_km = 0.9e-3 * SPRING_SPACING as f32 * scale.spacing_m;
    let basin_km2 = side_km * side_km * vigour;
    Reach {
        basin_km2,
        base_level_m,
        discharge_m3s: basin_km2 * country.runoff_m3s_per_km2,
        ..Reach::new(from, Vertex::new(to.place, arriving.normalize_or_zero(), to.floor_m), country)
    }
}
