//! Moves a drawn border onto the coasts, crests, rivers and drawn borders near it. It is an active contour, solved by
//! dynamic programming: at each station along the outline the border takes one of some offsets.

use glam::DVec3;
use terrella_detail::{Ground, PointSampler};
use terrella_planet::sphere::{FlatShape, arc_between};
use terrella_planet::{LatLon, Water};

use super::OwnPlace;
use crate::WorldState;
use crate::gazetteer::evenly;
use crate::world_state::{DrawnShape, PlaceKind};

const STATIONS: f64 = 360.0;
/// To each side, half a station apart: 2.2% of the outline's length.
const OFFSETS: usize = 16;
/// What the border gains at a station for lying at sea, on the greatest river, or on a sharp crest.
const SEA_GAIN: f32 = 1.3;
const RIVER_GAIN: f32 = 1.5;
const CREST_GAIN: f32 = 1.0;
/// A crest counts in full once it stands so high over the ground three offsets to each side, for each
/// root of a kilometre between offsets.
const CREST_M: f32 = 90.0;
/// What it loses for the farthest offset, and for the square of each offset that it swerves by.
const STRAYING_COST: f32 = 0.35;
const SWERVING_COST: f32 = 0.035;
/// And for each offset that it keeps from a neighbour's border.
const PARTING_COST: f32 = 2.0;

/// Snaps those that ask for it, in order, so that a realm meets the ones drawn before it.
pub(super) fn with_snapped_borders(places: &[OwnPlace], world: &WorldState) -> Vec<OwnPlace> {
    let point_sampler = PointSampler::new(world);
    let mut realms: Vec<FlatShape> = (world.amendments.drawn_places())
        .filter(|(id, drawn)| {
            drawn.kind == PlaceKind::Realm
                && places.iter().all(|place| place.id.as_ref() != Some(id))
        })
        .filter(|(_, drawn)| matches!(drawn.shape, DrawnShape::Area(_)))
        .map(|(_, drawn)| drawn.shape.flat(1.0))
        .collect();
    let mut places = places.to_vec();
    let is_any_snapped = places.iter().any(|place| place.snaps);
    for place in places.iter_mut().filter(|_| is_any_snapped) {
        let is_realm = place.kind == Some(PlaceKind::Realm);
        let Some(DrawnShape::Area(polygons)) = &mut place.shape else { continue };
        for rings in polygons.iter_mut().filter(|_| place.snaps) {
            rings[0] = snapped(&point_sampler, &rings[0], if is_realm { &realms } else { &[] });
        }
        realms.extend(place.shape.iter().filter(|_| is_realm).map(|shape| shape.flat(1.0)));
    }
    places
}

/// The offset just past the nearest of the neighbours' borders, on the way out. A later realm lies over an
/// earlier, so that leaves no sliver between them.
fn past_neighbour(
    transect: &[(DVec3, Ground)],
    outline: &FlatShape,
    neighbours: &[FlatShape],
) -> Option<usize> {
    let is_theirs: Vec<bool> =
        transect.iter().map(|(at, _)| neighbours.iter().any(|realm| realm.holds(*at))).collect();
    let edges = (0..2 * OFFSETS).filter(|&offset| is_theirs[offset] != is_theirs[offset + 1]);
    let edge = edges.min_by_key(|offset| offset.abs_diff(OFFSETS))?;
    let runs_outward = outline.holds(transect[OFFSETS - 2].0);
    Some(if runs_outward { (edge + 2).min(2 * OFFSETS) } else { edge.saturating_sub(1) })
}

pub(super) fn snapped(
    point_sampler: &PointSampler,
    ring: &[LatLon],
    neighbours: &[FlatShape],
) -> Vec<LatLon> {
    let planet = point_sampler.planet();
    let closed = [ring, &ring[..1]].concat();
    let length: f64 = closed
        .array_windows()
        .map(|[from, to]| arc_between(from.direction(), to.direction()))
        .sum();
    let fine = evenly(&closed, length / STATIONS / 4.0);
    let mut stations = vec![fine[0]];
    for at in fine {
        if at.distance(stations[stations.len() - 1]) > 0.9 * length / STATIONS {
            stations.push(at);
        }
    }
    let count = stations.len();
    let step = 0.5 * length / STATIONS;
    let step_m = step * planet.grid.radius_m();
    let mut cursor = point_sampler.cursor(planet.level_at_least(step_m));
    let outline = DrawnShape::Area(vec![vec![ring.to_vec()]]).flat(1.0);
    let transect = |station: usize| -> Vec<(DVec3, Ground)> {
        // The side is taken over several stations, so that the transects of a corner fan out.
        let ahead = stations[(station + 5) % count] - stations[(station + 5 * count - 5) % count];
        let side = stations[station].cross(ahead).normalize_or_zero() * step;
        let place = |offset: usize| {
            (stations[station] + side * (offset as f64 - OFFSETS as f64)).normalize()
        };
        (0..=2 * OFFSETS).map(place).map(|at| (at, cursor.ground(at))).collect()
    };
    let transects: Vec<Vec<(DVec3, Ground)>> = (0..count).map(transect).collect();
    let greatest_m3s = transects
        .iter()
        .flatten()
        .map(|(_, ground)| ground.river_discharge_m3s)
        .fold(1e-3, f32::max);
    let cost = |transect: &[(DVec3, Ground)], offset: usize| {
        let (at, ground) = &transect[offset];
        let flanks =
            [offset.saturating_sub(3), (offset + 3).min(2 * OFFSETS)].map(|side| &transect[side].1);
        let is_offshore =
            [ground, flanks[0], flanks[1]].iter().all(|ground| ground.water == Water::Sea);
        let on_river = (1.0 - ground.river_distance_m / step_m as f32).max(0.0)
            * (ground.river_discharge_m3s / greatest_m3s).sqrt().sqrt();
        let standing_m = ground.surface_m - flanks[0].surface_m.max(flanks[1].surface_m);
        let on_crest = (standing_m / (CREST_M * (step_m as f32 / 1000.0).sqrt())).clamp(0.0, 1.0);
        // It goes out to a coast, and never in to one.
        let gain = if is_offshore && (offset == OFFSETS || !outline.holds(*at)) {
            SEA_GAIN
        } else {
            (RIVER_GAIN * on_river).max(CREST_GAIN * on_crest)
        };
        STRAYING_COST * offset.abs_diff(OFFSETS) as f32 / OFFSETS as f32 - gain
    };
    // It goes round three times and keeps the second, whose two ends then agree.
    let mut totals = [0.0f32; 2 * OFFSETS + 1];
    let mut came_from: Vec<[usize; 2 * OFFSETS + 1]> = Vec::new();
    let shared: Vec<Option<usize>> =
        transects.iter().map(|transect| past_neighbour(transect, &outline, neighbours)).collect();
    for (transect, shared) in transects.iter().zip(shared).cycle().take(3 * count) {
        let cost = |to: usize| {
            shared.map_or_else(|| cost(transect, to), |at| PARTING_COST * at.abs_diff(to) as f32)
        };
        let total =
            |from: usize, to: usize| totals[from] + SWERVING_COST * from.abs_diff(to).pow(2) as f32;
        let best = std::array::from_fn(|to| {
            (0..totals.len()).min_by(|&a, &b| total(a, to).total_cmp(&total(b, to))).unwrap_or(to)
        });
        totals = std::array::from_fn(|to| total(best[to], to) + cost(to));
        came_from.push(best);
    }
    let mut offset = OFFSETS;
    let mut border = vec![LatLon::default(); count];
    for station in (count..3 * count).rev() {
        border[station % count] = LatLon::of(transects[station % count][offset].0);
        offset = came_from[station][offset];
    }
    if count < 3 { ring.to_vec() } else { border }
}
