//! Coasts as lines and lakes as polygons, traced where the water's depth passes through zero.

use std::io;

use glam::{DVec2, UVec2};
use serde_json::json;
use terrella_planet::{Bounds, Detail, Error, Result, Water};

use super::{Collection, rounded, rounded_degrees};
use crate::formats::export::ExportJob;
use crate::map::contour::{Contour, Tracer};
use crate::map::frame::{MAX_SIDE, MapFrame};
use crate::map::paint::raster::{Block, MapRaster};

/// The kind of water beside a shore, and the height of its surface.
type ShoreWater = Contour<(Water, f32)>;

pub(super) fn write_coasts(
    job: &ExportJob,
    bounds: Bounds,
    level: u8,
    out: &mut Collection,
) -> io::Result<()> {
    for window in bounds.split_at_180() {
        let is_land = |water| water != Water::Sea;
        for coast in trace(job, window, level, is_land, false).map_err(io::Error::other)? {
            out.add("LineString", coast.points, json!({ "kind": "coast" }))?;
        }
    }
    Ok(())
}

pub(super) fn write_lakes(
    job: &ExportJob,
    bounds: Bounds,
    level: u8,
    out: &mut Collection,
) -> io::Result<()> {
    for window in bounds.split_at_180() {
        let rings = trace(job, window, level, Water::is_lake, true).map_err(io::Error::other)?;
        for (lake, islands) in nested(rings) {
            let rings = || [&lake].into_iter().chain(&islands);
            let steradians: f64 = rings().map(|ring| ring.steradians).sum();
            let (water, surface_m) = lake.shore.inside;
            let properties = json!({
                "kind": water.name(),
                "surface_m": rounded(surface_m.into(), 2),
                "area_km2": rounded(steradians * job.world.recipe.radius_km.powi(2), 3),
            });
            out.add(
                "Polygon",
                rings().map(|ring| &ring.shore.points).collect::<Vec<_>>(),
                properties,
            )?;
        }
    }
    Ok(())
}

/// Each outer ring with its holes, the largest first. A hole belongs to the smallest ring around it.
fn nested<T>(rings: Vec<Contour<T>>) -> Vec<(ShoreRing<T>, Vec<ShoreRing<T>>)> {
    let (outer, holes): (Vec<_>, Vec<_>) =
        rings.into_iter().map(ShoreRing::new).partition(|ring| ring.steradians > 0.0);
    let mut nests: Vec<(ShoreRing<T>, Vec<ShoreRing<T>>)> =
        outer.into_iter().map(|ring| (ring, Vec::new())).collect();
    nests.sort_by(|a, b| a.0.steradians.total_cmp(&b.0.steradians));
    for hole in holes {
        let smaller = nests.partition_point(|(ring, _)| ring.steradians < -hole.steradians);
        if let Some((_, holes)) =
            nests[smaller..].iter_mut().find(|(ring, _)| ring.surrounds(&hole))
        {
            holes.push(hole);
        }
    }
    nests.reverse();
    nests
}

/// Closed lines in degrees, as GeoJSON's polygons.
pub(super) fn polygons(rings: Vec<Vec<DVec2>>) -> Vec<Vec<Vec<DVec2>>> {
    let nests = nested(rings.into_iter().map(|points| Contour { points, inside: () }).collect())
        .into_iter();
    nests
        .map(|(outer, holes)| {
            [outer].into_iter().chain(holes).map(|ring| ring.shore.points).collect()
        })
        .collect()
}

/// Lines in degrees. With `closed`, the window's edge closes those that reach it.
fn trace(
    job: &ExportJob,
    window: Bounds,
    level: u8,
    is_inside: fn(Water) -> bool,
    closed: bool,
) -> Result<Vec<ShoreWater>> {
    let spacing_m = job.world.grid.level_spacing_m(level);
    let extent = DVec2::new(window.width(), window.height());
    let intervals = (extent / (spacing_m / job.world.grid.radius_m()).to_degrees()).ceil();
    if intervals.max_element() > f64::from(MAX_SIDE + 1) {
        return Err(Error::TooLarge(format!(
            "at {spacing_m:.0} m a sample these bounds are over {MAX_SIDE} samples across; choose \
             smaller bounds or coarser detail"
        )));
    }
    // Half a step wider all round, so that the outer samples lie on the window's edges.
    let step = extent / intervals;
    let west = window.west - step.x / 2.0;
    let east = window.east + step.x / 2.0;
    let south = window.south - step.y / 2.0;
    let north = window.north + step.y / 2.0;
    let frame =
        MapFrame::equirectangular(Bounds { west, south, east, north }, intervals.as_uvec2() + 1);
    let raster = MapRaster::new(job.world, frame, Some(Detail::SpacingM(spacing_m)), job.progress)?;

    let signed_depth = |block: &Block, index: usize| {
        let ground = &block.grounds[index];
        let sign = if is_inside(ground.water) { 1.0 } else { -1.0 };
        (sign * ground.depth_m.abs().max(1e-3), (ground.water, ground.surface_m))
    };
    let outside = (-1.0, (Water::Dry, 0.0));
    let border = &[outside][..closed.into()];
    let border_row = || vec![outside; (frame.size.x as usize + 2) * border.len()];
    let mut tracer = Tracer::default();
    tracer.add_row(border_row());
    for rows in raster.bands() {
        let band = raster.band(rows, 0, outside, |block| block.map(|i| signed_depth(block, i)))?;
        band.chunks(frame.size.x as usize)
            .for_each(|row| tracer.add_row([border, row, border].concat()));
    }
    tracer.add_row(border_row());

    let first = UVec2::new(closed.into(), 1).as_dvec2();
    let in_degrees = |point: DVec2| {
        let offset = (point - first).clamp(DVec2::ZERO, intervals) * step;
        rounded_degrees(DVec2::new(window.west + offset.x, window.north - offset.y))
    };
    let mut shores = tracer.finish();
    for shore in &mut shores {
        shore.points.iter_mut().for_each(|point| *point = in_degrees(*point));
        shore.points.dedup();
    }
    shores.retain(|shore| shore.points.len() >= if closed { 4 } else { 2 });
    Ok(shores)
}

struct ShoreRing<T> {
    shore: Contour<T>,
    /// Positive if it runs anticlockwise, round water.
    steradians: f64,
    least: DVec2,
    most: DVec2,
}

impl<T> ShoreRing<T> {
    fn new(shore: Contour<T>) -> Self {
        let height = |point: DVec2| libm::sin(point.y.to_radians());
        let base = height(shore.points[0]);
        let strip = |&[a, b]: &[DVec2; 2]| {
            (a.x - b.x).to_radians() * (height(a).midpoint(height(b)) - base)
        };
        Self {
            steradians: shore.points.array_windows().map(strip).sum(),
            least: shore.points.iter().copied().fold(DVec2::MAX, DVec2::min),
            most: shore.points.iter().copied().fold(DVec2::MIN, DVec2::max),
            shore,
        }
    }

    /// Rings never cross, so one point decides.
    fn surrounds(&self, other: &Self) -> bool {
        let point = other.shore.points[0];
        let passes_east = |&&[a, b]: &&[DVec2; 2]| {
            (a.y > point.y) != (b.y > point.y)
                && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
        };
        (self.least.cmple(point) & self.most.cmpge(point)).all()
            && self.shore.points.array_windows().filter(passes_east).count() % 2 == 1
    }
}
