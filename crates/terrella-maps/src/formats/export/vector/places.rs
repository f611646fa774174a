//! The gazetteer as features.

use std::io;
use std::ops::Range;

use glam::{DVec2, DVec3};
use rayon::prelude::*;
use serde_json::{Value, json};
use terrella_detail::{PointSampler, RiverEnd, RiverLine};
use terrella_places::gazetteer::{
    Gazetteer, NamedPlace, PlaceRegion, PlaceShape, Road, settle_watched,
};
use terrella_places::world_state::PlaceKind;
use terrella_planet::{Bounds, Detail, Error, LatLon};

use super::rivers::clip;
use super::shores::polygons;
use super::{Collection, holds, rounded};
use crate::formats::export::{ExportJob, VectorOptions};
use crate::map::contour::Tracer;
use crate::map::frame::MapFrame;

/// Villages are written for bounds of up to this many of the world's cells.
const MOST_VILLAGE_CELLS: f64 = 40_000.0;
/// An outline is traced on samples this share of a cell apart, and at most so many each way. Realms
/// all have the same samples, so that no two overlap.
const OUTLINE_CELLS: f64 = 0.6;
const MOST_SAMPLES: f64 = 720.0;
/// One that the user drew has so many to its reach.
const DRAWN_SAMPLES: f64 = 120.0;
/// So many are written between two looks at whether the job is cancelled.
const PLACES_AT_ONCE: usize = 256;
const ROADS_AT_ONCE: usize = 128;

/// Each place that `is_wanted` and that reaches into the bounds.
pub(super) fn write_places(
    job: &ExportJob,
    options: &VectorOptions,
    bounds: Bounds,
    is_wanted: fn(PlaceKind) -> bool,
    span: Range<f32>,
    out: &mut Collection,
) -> io::Result<()> {
    let world = job.world;
    let gazetteer = Gazetteer::of(job.world);
    let mut villages = Vec::new();
    if is_wanted(PlaceKind::Village) && options.bounds.is_some() {
        let (centre, arc) = view_of(bounds);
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
    let is_near = |place: &&NamedPlace| {
        let reach =
            place.region().map_or(4.0 * world.grid.spacing_radians(), |region| region.radians);
        is_wanted(place.kind)
            && (place.course().is_some() || bounds.overlaps(Bounds::around(place.near, reach)))
    };
    let places: Vec<&NamedPlace> =
        gazetteer.places.iter().chain(&villages).filter(is_near).collect();
    settle_watched(world, &places, job.progress, span).map_err(io::Error::other)?;
    for some in places.chunks(PLACES_AT_ONCE) {
        job.progress.check().map_err(io::Error::other)?;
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

/// They are fitted to the ground of `level`, or of the regional maps if that is coarser.
pub(super) fn write_roads(
    job: &ExportJob,
    bounds: Bounds,
    level: u8,
    out: &mut Collection,
) -> io::Result<()> {
    let world = job.world;
    let gazetteer = Gazetteer::of(job.world);
    let view = view_of(bounds);
    let level = level.max(world.level_of(Detail::Regional));
    let is_near = |(_, road): &(usize, &Road)| {
        let reach = 3.0 * world.grid.spacing_radians();
        road.points.iter().any(|&at| bounds.overlaps(Bounds::around(at, reach)))
    };
    let mut roads: Vec<(usize, &Road)> = gazetteer.roads().enumerate().filter(is_near).collect();
    roads.sort_by_cached_key(|(_, road)| PointSampler::turn(road.points[road.points.len() / 2]));
    let ashore = roads.iter().filter(|(_, road)| !road.is_sea_lane);
    let point_sampler =
        PointSampler::for_places(world, ashore.flat_map(|(_, road)| road.points.iter().copied()));
    for (step, some) in roads.chunks(ROADS_AT_ONCE).enumerate() {
        let done = (ROADS_AT_ONCE * step) as f32;
        job.progress.advance(done / roads.len() as f32).map_err(io::Error::other)?;
        let close = |(_, road): &(usize, &Road)| {
            job.progress.check().map(|()| lines(&road.close(&point_sampler, view, level), bounds))
        };
        let lines: Vec<_> =
            some.par_iter().map(close).collect::<Result<_, Error>>().map_err(io::Error::other)?;
        for ((index, road), lines) in some.iter().zip(lines) {
            let kind = if road.is_sea_lane { "sea lane" } else { "road" };
            let facts = json!({ "id": format!("road-{index}"), "kind": kind, "name": road.name(), "rank": road.rank, "length_km": rounded(road.length_km, 1), "is_secret": road.is_secret });
            lines.into_iter().try_for_each(|line| out.add("LineString", line, facts.clone()))?;
        }
    }
    Ok(())
}

/// Each lies on the line that [`write_roads`] gives at the same level.
pub(super) fn write_crossings(
    job: &ExportJob,
    bounds: Bounds,
    level: u8,
    out: &mut Collection,
) -> io::Result<()> {
    let world = job.world;
    let gazetteer = Gazetteer::of(job.world);
    let spacing_m = world.grid.level_spacing_m(level.max(world.level_of(Detail::Regional)));
    for place in
        gazetteer.crossings(view_of(bounds), spacing_m, job.progress).map_err(io::Error::other)?
    {
        if let Some((shape, coordinates)) = geometry(job, &place, bounds) {
            out.add(shape, coordinates, gazetteer.facts(&place))?;
        }
    }
    Ok(())
}

fn view_of(bounds: Bounds) -> (DVec3, f64) {
    MapFrame::equirectangular(bounds, glam::UVec2::ONE).cap()
}

fn geometry(job: &ExportJob, place: &NamedPlace, bounds: Bounds) -> Option<(&'static str, Value)> {
    let one_or_many =
        |[one, many]: [&'static str; 2], parts: Value| match parts.as_array()?.as_slice() {
            [] => None,
            [only] => Some((one, only.clone())),
            _ => Some((many, parts)),
        };
    match &place.shape {
        PlaceShape::Point => {
            let at = LatLon::of(place.position());
            holds(bounds, at).then(|| ("Point", json!([rounded(at.lon, 7), rounded(at.lat, 7)])))
        }
        PlaceShape::River(course) => {
            one_or_many(["LineString", "MultiLineString"], json!(lines(&course.points, bounds)))
        }
        PlaceShape::Area(region) => one_or_many(
            ["Polygon", "MultiPolygon"],
            json!(outline(job, region, bounds, place.kind == PlaceKind::Realm)),
        ),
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
fn outline(
    job: &ExportJob,
    region: &PlaceRegion,
    bounds: Bounds,
    is_realm: bool,
) -> Vec<Vec<Vec<DVec2>>> {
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
    // A lone cell shows only if its edge is drawn a little outside it.
    let edge = if region.outline.is_some() {
        0.5
    } else if is_realm {
        0.505
    } else {
        0.45
    };
    let least_degrees = region
        .outline
        .as_ref()
        .map_or(OUTLINE_CELLS * job.world.grid.spacing_radians(), |_| {
            region.radians / DRAWN_SAMPLES
        })
        .to_degrees();
    let windows = bounds.split_at_180().into_iter().flat_map(|whole| {
        around.iter().filter_map(move |&near| Some((whole, shared(whole, near)?)))
    });
    let traced = |(whole, window): (Bounds, Bounds)| {
        let (sampled, most) =
            if is_realm { (whole, f64::INFINITY) } else { (window, MOST_SAMPLES) };
        let corner = DVec2::new(sampled.west, sampled.north);
        let extent = DVec2::new(sampled.width(), -sampled.height());
        let step = extent / (extent.abs() / least_degrees).ceil().min(DVec2::splat(most));
        let first = ((DVec2::new(window.west, window.north) - corner) / step + 1e-6).floor();
        let intervals =
            ((DVec2::new(window.east, window.south) - corner) / step - 1e-6).ceil() - first;
        let degrees =
            |point: DVec2| corner + (first + (point - 1.0).clamp(DVec2::ZERO, intervals)) * step;
        let last = intervals.as_uvec2() + 2;
        let mut tracer = Tracer::default().parting_diagonals(is_realm);
        for y in 0..=last.y {
            let value = |x: u32| {
                let at = degrees(DVec2::new(x.into(), y.into()));
                let is_outside = x == 0 || y == 0 || x == last.x || y == last.y;
                (
                    if is_outside {
                        -1.0
                    } else {
                        region.share_at(LatLon::new(at.y, at.x).direction()) - edge
                    },
                    (),
                )
            };
            tracer.add_row((0..=last.x).map(value).collect());
        }
        let ring = |points: Vec<DVec2>| {
            let mut ring: Vec<DVec2> = points
                .into_iter()
                .map(|point| degrees(point).map(|degrees| rounded(degrees, 5)))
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
