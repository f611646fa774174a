//! The gazetteer as features.

use std::io;

use glam::{DVec2, DVec3};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::rivers::clip;
use super::shores::polygons;
use super::{Collection, holds, rounded};
use crate::detail::{RiverEnd, RiverLine, Sampler, Spotter};
use crate::formats::export::{Bounds, Job};
use crate::gazetteer::{Gazetteer, Place, Region, Road, Shape, settle_all};
use crate::map::contour::Tracer;
use crate::map::frame::Frame;
use crate::world::Kind;
use crate::{Detail, Error, LatLon};

/// Villages are written for bounds of up to this many of the world's cells.
const MOST_VILLAGE_CELLS: f64 = 40_000.0;
/// An outline is traced on at most this many samples each way.
const MOST_SAMPLES: f64 = 720.0;

/// Each place that `is_wanted` and that reaches into the bounds.
pub(super) fn write_places(
    job: &Job,
    bounds: Bounds,
    is_wanted: fn(Kind) -> bool,
    out: &mut Collection,
) -> io::Result<()> {
    let (world, gazetteer) = (job.world, Gazetteer::of(job.world));
    let mut villages = Vec::new();
    if is_wanted(Kind::Village) && job.export.bounds.is_some() {
        let (centre, arc) = Frame::equirectangular(bounds, glam::UVec2::ONE).cap();
        let cells = bounds.steradians() / world.grid.spacing_radians().powi(2);
        if cells > MOST_VILLAGE_CELLS {
            let limit = format!(
                "these bounds hold {cells:.0} cells, and villages are written for at most {MOST_VILLAGE_CELLS}"
            );
            return Err(io::Error::other(Error::TooLarge(format!(
                "{limit}; choose smaller bounds, or none for the towns alone"
            ))));
        }
        villages = gazetteer.villages(centre, arc);
    }
    let is_near = |place: &&Place| {
        let reach =
            place.region().map_or(2.0 * world.grid.spacing_radians(), |region| region.radians);
        is_wanted(place.kind)
            && (place.course().is_some() || bounds.overlaps(Bounds::around(place.near, reach)))
    };
    let places: Vec<&Place> = gazetteer.places.iter().chain(&villages).filter(is_near).collect();
    for (step, some) in places.chunks(256).enumerate() {
        job.progress
            .advance(256.0 * step as f32 / places.len() as f32)
            .map_err(io::Error::other)?;
        settle_all(world, some);
        let geometries: Vec<_> =
            some.par_iter().map(|place| geometry(job, place, bounds)).collect();
        for (place, geometry) in some.iter().zip(geometries) {
            geometry.into_iter().try_for_each(|(shape, coordinates)| {
                out.add(shape, coordinates, gazetteer.facts(place))
            })?;
        }
    }
    Ok(())
}

pub(super) fn write_roads(job: &Job, bounds: Bounds, out: &mut Collection) -> io::Result<()> {
    let (world, gazetteer) = (job.world, Gazetteer::of(job.world));
    let regional = Sampler::new(world, world.level_of(Detail::Regional));
    let is_near = |(_, road): &(usize, &Road)| {
        road.points
            .iter()
            .any(|&at| bounds.overlaps(Bounds::around(at, world.grid.spacing_radians())))
    };
    let roads: Vec<(usize, &Road)> = gazetteer.roads().enumerate().filter(is_near).collect();
    for (step, some) in roads.chunks(128).enumerate() {
        job.progress.advance(128.0 * step as f32 / roads.len() as f32).map_err(io::Error::other)?;
        let close = |spotter: &mut Spotter, (_, road): &(usize, &Road)| {
            lines(&road.close(&regional, spotter), bounds)
        };
        let lines: Vec<_> = some.par_iter().map_init(|| Spotter::new(world), close).collect();
        for ((index, road), lines) in some.iter().zip(lines) {
            let kind = if road.is_sea_lane { "sea lane" } else { "road" };
            let facts = json!({ "id": format!("road-{index}"), "kind": kind, "name": road.name(), "rank": road.rank, "length_km": rounded(road.length_km, 1), "is_secret": road.is_secret });
            lines.into_iter().try_for_each(|line| out.add("LineString", line, facts.clone()))?;
        }
    }
    Ok(())
}

fn geometry(job: &Job, place: &Place, bounds: Bounds) -> Option<(&'static str, Value)> {
    let one_or_many =
        |[one, many]: [&'static str; 2], parts: Value| match parts.as_array()?.as_slice() {
            [] => None,
            [only] => Some((one, only.clone())),
            _ => Some((many, parts)),
        };
    match &place.shape {
        Shape::Point => {
            let at = LatLon::of(place.position());
            holds(bounds, at).then(|| ("Point", json!([rounded(at.lon, 7), rounded(at.lat, 7)])))
        }
        Shape::River(course) => {
            one_or_many(["LineString", "MultiLineString"], json!(lines(&course.points, bounds)))
        }
        Shape::Area(region) => {
            one_or_many(["Polygon", "MultiPolygon"], json!(outline(job, region, bounds)))
        }
    }
}

fn lines(points: &[DVec3], bounds: Bounds) -> Vec<Vec<DVec2>> {
    let line = RiverLine {
        points: points.iter().map(|&at| (at, 0.0)).collect(),
        discharge_m3s: 0.0,
        basin_km2: 0.0,
        ends: RiverEnd::Bounds,
    };
    let pieces = bounds.split_at_180().into_iter().flat_map(|window| clip(&line, window));
    pieces
        .map(|piece| {
            piece
                .points
                .iter()
                .map(|point| point.truncate().map(|degrees| rounded(degrees, 5)))
                .collect()
        })
        .collect()
}

/// Polygons with their holes, traced between the region's cells in each window that it reaches.
fn outline(job: &Job, region: &Region, bounds: Bounds) -> Vec<Vec<Vec<DVec2>>> {
    let around = Bounds::around(region.heart, region.radians).split_at_180();
    let shared = |a: Bounds, b: Bounds| {
        let both = Bounds {
            west: a.west.max(b.west),
            south: a.south.max(b.south),
            east: a.east.min(b.east),
            north: a.north.min(b.north),
        };
        (both.west < both.east && both.south < both.north).then_some(both)
    };
    let windows = bounds
        .split_at_180()
        .into_iter()
        .flat_map(|a| around.iter().filter_map(move |&b| shared(a, b)));
    let traced = |window: Bounds| {
        let extent = DVec2::new(window.width(), window.height());
        let intervals = (extent / (0.6 * job.world.grid.spacing_radians().to_degrees()))
            .ceil()
            .min(DVec2::splat(MOST_SAMPLES));
        let degrees = |point: DVec2| {
            DVec2::new(window.west, window.north)
                + (point - 1.0).clamp(DVec2::ZERO, intervals) / intervals
                    * extent
                    * DVec2::new(1.0, -1.0)
        };
        let (last, mut tracer) = (intervals.as_uvec2() + 2, Tracer::default());
        for y in 0..=last.y {
            let value = |x: u32| {
                let at = degrees(DVec2::new(x.into(), y.into()));
                let is_outside = x == 0 || y == 0 || x == last.x || y == last.y;
                (
                    if is_outside {
                        -1.0
                    } else {
                        region.share_at(LatLon::new(at.y, at.x).direction()) - 0.45
                    },
                    (),
                )
            };
            tracer.add_row((0..=last.x).map(value).collect());
        }
        let ring = |points: Vec<DVec2>| {
            let mut ring: Vec<DVec2> = points
                .into_iter()
                .map(|point| degrees(point).map(|degrees| rounded(degrees, 4)))
                .collect();
            ring.dedup();
            ring
        };
        polygons(
            tracer
                .finish()
                .into_iter()
                .map(|contour| ring(contour.points))
                .filter(|ring| ring.len() >= 4)
                .collect(),
        )
    };
    windows.flat_map(traced).collect()
}
