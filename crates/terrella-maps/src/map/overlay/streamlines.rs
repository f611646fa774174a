//! The direction of winds and currents, as evenly spaced arrows that bend with the flow.

use glam::{DVec2, DVec3, UVec2};
use terrella_places::Layer;
use terrella_places::query::Reader;
use terrella_planet::LatLon;
use terrella_planet::base::hash::{hash1, unit};

use super::{MapCanvas, MapLayer};
use crate::map::Palette;
use crate::map::frame::MapFrame;

// In nominal pixels.
const SPACING: f64 = 7.0;
const STEP: f64 = 3.0;
const SHORTEST: f64 = 18.0;
const LONGEST: f64 = 90.0;

struct FlowSampler<'a> {
    frame: MapFrame,
    reader: &'a Reader,
    layer: Layer,
    month: Option<usize>,
}

pub fn draw(canvas: &mut MapCanvas, reader: &Reader, layer: Layer, month: Option<usize>) {
    let Some(Palette::Ramp(ramp)) = Palette::of(layer, month.is_some()) else { return };
    let flow = FlowSampler { frame: canvas.frame, reader, layer, month };
    let cell_px = SPACING * canvas.unit;
    let step_px = STEP * canvas.unit;
    let cells = (flow.frame.size.as_dvec2() / cell_px).as_uvec2() + 1;
    let cell_of = |point: DVec2| (point / cell_px).as_uvec2().dot(UVec2::new(1, cells.x)) as usize;
    let mut is_crossed = vec![false; cells.element_product() as usize];

    let mut seeds: Vec<u32> = (0..cells.element_product()).collect();
    seeds.sort_by_key(|&cell| hash1(0, cell));
    for seed in seeds {
        let jitter = DVec2::new(unit(hash1(1, seed)).into(), unit(hash1(2, seed)).into());
        let start = (UVec2::new(seed % cells.x, seed / cells.x).as_dvec2() + jitter) * cell_px;
        let Some((_, speed_m_s)) = flow.at(start) else { continue };
        let strength = f64::from(ramp.axis.position(speed_m_s));
        let steps = (SHORTEST + (LONGEST - SHORTEST) * strength) / STEP;
        let advance = |&point: &DVec2| {
            let halfway = point + flow.at(point)?.0 * step_px / 2.0;
            Some(point + flow.at(halfway)?.0 * step_px)
        };
        let path: Vec<DVec2> = std::iter::successors(Some(start), advance)
            .take_while(|&point| flow.frame.holds(point) && !is_crossed[cell_of(point)])
            .take(steps as usize + 1)
            .collect();
        let (Some(first), Some(last)) = (path.first(), path.last()) else { continue };
        if first.distance(*last) < 0.7 * steps * step_px {
            continue;
        }
        for (point, beside) in
            path.iter().flat_map(|p| [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].map(|b| (p, b)))
        {
            let near = *point + beside * cell_px * 0.6;
            if flow.frame.holds(near) {
                is_crossed[cell_of(near)] = true;
            }
        }
        let opacity = 0.45 + 0.5 * strength.sqrt() as f32;
        canvas.fill(
            arrow(&path, (0.8 + 0.9 * strength) * canvas.unit),
            MapLayer::Grid.ink([255; 3], opacity),
        );
    }
}

impl FlowSampler<'_> {
    /// The flow's direction on the page, and its speed; `None` where there is none.
    fn at(&self, point: DVec2) -> Option<(DVec2, f32)> {
        let (place, is_on_map) = self.frame.place_at(point);
        let is_land = || self.reader.world.terrain.elevation_m.sample(place) > 0.0;
        if !is_on_map || !self.frame.holds(point) || (self.layer == Layer::Currents && is_land()) {
            return None;
        }
        let flow_m_s = self.reader.flow_m_s(self.layer, self.month, place);
        let (east, north) = LatLon::of(place).east_north();
        let along: DVec3 = east * f64::from(flow_m_s.x) + north * f64::from(flow_m_s.y);
        // The flow in terms of the ground that a step right and a step down the page cover.
        let [right, down] =
            [DVec2::X, DVec2::Y].map(|step| self.frame.place_at(point + step * 0.01).0 - place);
        let on_page = DVec2::new(along.cross(down).dot(place), right.cross(along).dot(place));
        Some(((on_page / right.cross(down).dot(place)).try_normalize()?, flow_m_s.length()))
    }
}

/// The outline of an arrow that thickens from nothing at its tail.
fn arrow(path: &[DVec2], width: f64) -> Vec<DVec2> {
    let ways = path.array_windows().map(|&[a, b]| (a, (b - a).normalize_or_zero()));
    let mut edge: Vec<(DVec2, DVec2)> = (ways.enumerate())
        .map(|(i, (point, way))| (point, way.perp() * width * 0.6 * i as f64 / path.len() as f64))
        .collect();
    if let &[.., neck, tip] = path {
        let way = (tip - neck).normalize_or_zero();
        edge.extend([
            (neck - way * width, way.perp() * width * 1.9),
            (neck + way * width * 4.2, DVec2::ZERO),
        ]);
    }
    let left = edge.iter().map(|(point, out)| point + out);
    left.chain(edge.iter().rev().map(|(point, out)| point - out)).collect()
}
