//! Roads, sea lanes and the borders of realms.

use glam::{DVec2, DVec3};
use rayon::prelude::*;
use terrella_detail::PointSampler;
use terrella_places::gazetteer::{Gazetteer, Road, reach_radians};

use super::names::SETTLED_CELL_PX;
use super::town_plans::MappedPlan;
use super::{MapCanvas, MapLayer, runs_of};
use crate::map::lines::{beside, stepped};
use crate::map::rgb;

/// A lesser road is drawn once its rank's reach spans this many nominal pixels.
const LEAST_ROAD_PX: f64 = 55.0;
/// A road is fitted to finer ground once the samples of its line are this many pixels apart.
const MOST_SAMPLE_PX: f64 = 5.0;
const MOST_POINTS_ASHORE: usize = 40;
pub const REALM_COLOURS: [u32; 7] =
    [0xd9534f, 0xe0761c, 0x8f5fc0, 0x3fa66b, 0xdc6fae, 0x21a3a8, 0x4f86d6];
const SECRET_COLOUR: u32 = 0xd07bff;
/// In nominal pixels, on a map of the world and of one realm.
const BAND_WIDTH: [f64; 2] = [2.2, 6.5];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Line {
    Trunk,
    Road,
    SeaLane,
    SecretRoad,
    Border,
}

impl Line {
    pub fn draw(self, canvas: &mut MapCanvas, runs: &[Vec<DVec2>], stratum: MapLayer) {
        let inks = canvas.inks;
        let weight = canvas.weight;
        let road = stratum.ink(inks.road, 1.0);
        let is_pictorial = inks.road_is_dashed;
        match self {
            Self::SeaLane => {
                let (colour, ..) = inks.of(crate::map::Hue::Sea);
                canvas.dashed(
                    runs,
                    0.8 * weight,
                    [5.0, 6.0],
                    stratum.ink(colour, if is_pictorial { 1.0 } else { 0.65 }),
                );
            }
            Self::SecretRoad => {
                let colour = if is_pictorial { inks.road } else { rgb(SECRET_COLOUR) };
                canvas.dashed(runs, 2.0 * weight, [0.01, 2.4], stratum.ink(colour, 1.0));
            }
            Self::Border if is_pictorial => {
                canvas.dashed(runs, 1.9 * weight, [0.01, 2.1], stratum.ink(inks.border, 1.0))
            }
            Self::Border => {
                canvas.dashed(runs, 1.05 * weight, [4.5, 3.0], stratum.ink(inks.border, 0.9))
            }
            Self::Trunk if is_pictorial => canvas.dashed(runs, 1.25 * weight, [4.0, 2.6], road),
            Self::Road if is_pictorial => canvas.dashed(runs, 0.85 * weight, [2.6, 3.2], road),
            _ => {
                let width = weight * if self == Self::Trunk { 1.45 } else { 0.8 };
                canvas.line(runs, width + 1.5 * weight, stratum.ink(inks.paper, 0.4));
                canvas.line(runs, width, road);
            }
        }
    }
}

fn is_near(line: &[DVec3], (centre, arc): (DVec3, f64), margin: f64) -> bool {
    line.iter().any(|at| at.distance(centre) < arc + margin)
}

/// A lane is fitted from one town's middle to another's. Where an end is in view, this starts it at the water.
fn from_shore_to_shore(
    mut line: Vec<DVec3>,
    point_sampler: &PointSampler,
    cap: (DVec3, f64),
    level: u8,
) -> Vec<DVec3> {
    let mut cursor = point_sampler.cursor(level);
    for _ in ["start", "goal"] {
        let in_view =
            line.iter().take(MOST_POINTS_ASHORE).take_while(|at| at.distance(cap.0) < cap.1);
        let afloat = in_view.map(|&at| cursor.ground(at)).position(|ground| ground.depth_m > 0.0);
        line.drain(..afloat.unwrap_or(0));
        line.reverse();
    }
    line
}

/// The roads that a map shows, each with its runs. Those within a town's plan are left to that.
pub fn traced_roads<'g>(
    canvas: &MapCanvas,
    gazetteer: &'g Gazetteer,
    plans: &[MappedPlan],
) -> Vec<(&'g Road, Vec<Vec<DVec2>>)> {
    let frame = canvas.frame;
    let world = &gazetteer.world;
    let cap = canvas.frame.cap();
    let scale = 1.0 / frame.pixel_arc();
    let cell = world.grid.spacing_radians();
    let is_shown = |road: &&Road| {
        (road.is_trunk() || reach_radians(road.rank) * scale > LEAST_ROAD_PX * canvas.unit)
            && is_near(&road.points, cap, 2.0 * cell)
    };
    let mut shown: Vec<&Road> = gazetteer.roads().filter(is_shown).collect();
    shown.sort_by_cached_key(|road| PointSampler::turn(road.points[0]));
    let is_close = cell * scale > SETTLED_CELL_PX;
    let in_view = shown
        .iter()
        .flat_map(|road| &road.points)
        .filter(|at| is_close && at.distance(cap.0) < cap.1);
    let point_sampler = PointSampler::for_places(world, in_view.copied());
    let level = world.level_at_least(MOST_SAMPLE_PX * frame.pixel_arc() * world.grid.radius_m());
    let runs = |road: &&Road| {
        if is_close {
            let level = level.max(world.grid.level() + 1);
            let line = road.close(&point_sampler, cap, level);
            runs_of(
                &frame,
                &if road.is_sea_lane {
                    from_shore_to_shore(line, &point_sampler, cap, level)
                } else {
                    line
                },
            )
        } else {
            runs_of(&frame, &road.points)
        }
    };
    let outside_plans = |run: Vec<DVec2>| -> Vec<Vec<DVec2>> {
        let is_planned = |&at: &DVec2| plans.iter().any(|plan| plan.covers(at));
        stepped(&run, 2.0 * canvas.unit)
            .split(is_planned)
            .filter(|run| run.len() > 1)
            .map(Vec::from)
            .collect()
    };
    let traced = |road: &&'g Road| match runs(road) {
        runs if plans.is_empty() || road.is_sea_lane => (*road, runs),
        runs => (*road, runs.into_iter().flat_map(outside_plans).collect()),
    };
    shown.par_iter().map(traced).collect()
}

/// Returns the roads over land as they are drawn.
pub fn roads(
    canvas: &mut MapCanvas,
    gazetteer: &Gazetteer,
    plans: &[MappedPlan],
) -> Vec<Vec<DVec2>> {
    let traced = traced_roads(canvas, gazetteer, plans);
    let line_of = |road: &Road| match road {
        Road { is_sea_lane: true, .. } => Line::SeaLane,
        Road { is_secret: true, .. } => Line::SecretRoad,
        _ if road.is_trunk() => Line::Trunk,
        _ => Line::Road,
    };
    let mut over_land = Vec::new();
    for line in [Line::SeaLane, Line::Road, Line::Trunk, Line::SecretRoad] {
        let own = traced.iter().filter(|(road, _)| line_of(road) == line);
        let runs: Vec<Vec<DVec2>> = own.flat_map(|(_, runs)| runs.clone()).collect();
        let is_dashed = line == Line::SeaLane || canvas.inks.road_is_dashed;
        line.draw(
            canvas,
            &if is_dashed { canvas.clear_of_names(&runs) } else { runs.clone() },
            MapLayer::Roads,
        );
        over_land.extend(runs.into_iter().filter(|_| line != Line::SeaLane));
    }
    over_land
}

/// `is_land` says where on the map they end at the coast. Returns them as they are drawn.
pub fn borders(
    canvas: &mut MapCanvas,
    gazetteer: &Gazetteer,
    is_land: &dyn Fn(DVec2) -> bool,
) -> Vec<Vec<DVec2>> {
    let frame = canvas.frame;
    let cap = canvas.frame.cap();
    let cell = gazetteer.world.grid.spacing_radians();
    let cell_px = cell / frame.pixel_arc() / canvas.unit;
    let width = (2.0 * cell_px.sqrt()).clamp(BAND_WIDTH[0], BAND_WIDTH[1]) * canvas.unit;
    let mut bands = vec![Vec::new(); REALM_COLOURS.len()];
    let mut lines = Vec::new();
    for border in gazetteer.borders().iter().filter(|border| is_near(&border.points, cap, cell)) {
        for run in runs_of(&frame, &border.points) {
            let points = stepped(&run, 2.0 * canvas.unit);
            for ashore in points.split(|&point| !is_land(point)).filter(|run| run.len() > 2) {
                for (colour, side) in border.colours.into_iter().zip([-0.5, 0.5]) {
                    colour
                        .into_iter()
                        .for_each(|colour| bands[colour].push(beside(ashore, side * width)));
                }
                lines.push(ashore.to_vec());
            }
        }
    }
    for (runs, colour) in bands
        .iter()
        .zip(REALM_COLOURS)
        .filter(|_| canvas.inks.band_opacity > 0.0)
        .collect::<Vec<_>>()
    {
        canvas.line(runs, width, MapLayer::Realms.ink(rgb(colour), canvas.inks.band_opacity));
    }
    let weight = canvas.weight;
    canvas.weight *= (width / canvas.unit / BAND_WIDTH[1]).sqrt();
    Line::Border.draw(canvas, &canvas.clear_of_names(&lines), MapLayer::Realms);
    canvas.weight = weight;
    lines
}
