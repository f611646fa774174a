//! Where a great river meets a shallow sea, it fans out over land of its own making.

use glam::DVec3;
use terrella_planet::Planet;
use terrella_planet::base::hash::{hash1, signed, unit};
use terrella_planet::hydrology::smoothed_m;
use terrella_planet::sphere::ChartedPoint;

use super::reach::{RiverReach, Vertex};

const LEAST_DISCHARGE_M3S: f32 = 900.0;
const HIGHEST_APEX_M: f32 = 30.0;
const DEEPEST_SEA_M: f32 = 350.0;
/// Tiles look for deltas this far beyond their edges.
const LONGEST_CELLS: f64 = 3.5;
/// The river runs over dry land for this many cells above its delta.
const DRY_CELLS: usize = 3;
const LEAST_DRY_M: f32 = 2.0;
/// Each arm runs on under the sea for this many cells, to this depth, so that no land closes it.
const OUTFALL_CELLS: f64 = 0.4;
const OUTFALL_M: f32 = -5.0;
const ARMS: u32 = 3;
const ARM_SPREAD_RADIANS: f64 = 0.78;

/// The arms that replace a river's last reach, if it has a delta. Each forks once.
pub(super) fn distributaries(
    planet: &Planet,
    mouth: &RiverReach,
    cell: usize,
) -> Option<Vec<RiverReach>> {
    let grid = &planet.grid;
    let apex = mouth.from;
    let is_placid = (0.01..HIGHEST_APEX_M).contains(&apex.floor_m) && apex.spread_m == 0.0;
    if mouth.formative_m3s < LEAST_DISCHARGE_M3S || !is_placid || !runs_over_land(planet, cell) {
        return None;
    }
    let origin = apex.place.direction;
    let at_sea = grid.neighbours(cell).filter(|&other| planet.hydrology.network.is_sea(other));
    let seaward = at_sea.map(|other| grid.direction(other) - origin).sum::<DVec3>();
    let seaward = seaward.reject_from_normalized(origin).try_normalize()?;
    let length_m = 6000.0 * f64::from(mouth.formative_m3s).sqrt().sqrt() + 10_000.0;
    let length = length_m.min(LONGEST_CELLS * grid.spacing_m()) / grid.radius_m();

    let draw = |purpose: u32| hash1(apex.key, purpose);
    let point = |key: u32, angle: f64, share: f32, floor_m: f32| {
        let (sin, cos) = libm::sincos(angle);
        let heading = seaward * cos + origin.cross(seaward) * sin;
        let place = ChartedPoint::new((origin + heading * (length * f64::from(share))).normalize());
        // The land is broad where the arms fork, and narrows to nothing at their mouths.
        let spread_m = if floor_m > 0.0 { (0.2 * length * grid.radius_m()) as f32 } else { 0.0 };
        Vertex { spread_m, ..Vertex::new(place, key, heading.as_vec3(), floor_m) }
    };
    let outfall = |tip: &Vertex| {
        let step = tip.heading.as_dvec3() * (OUTFALL_CELLS * grid.spacing_m() / grid.radius_m());
        Vertex::new(
            ChartedPoint::new((tip.place.direction + step).normalize()),
            hash1(tip.key, 1),
            tip.heading,
            OUTFALL_M,
        )
    };
    let is_shallow_sea = |tip: &Vertex| {
        let height_m = |at: &Vertex| smoothed_m(&planet.terrain.elevation_m, at.place.direction);
        (-DEEPEST_SEA_M..0.0).contains(&height_m(tip)) && height_m(&outfall(tip)) < OUTFALL_M
    };
    // Each piece with the number of mouths that it feeds.
    let mut pieces: Vec<(Vertex, Vertex, usize)> = Vec::new();
    let mut mouths = 0;
    for arm in 0..ARMS {
        let angle =
            (f64::from(arm) - 1.0 + 0.25 * f64::from(signed(draw(arm)))) * ARM_SPREAD_RADIANS;
        let fork =
            point(draw(30 + arm), angle, 0.3 + 0.25 * unit(draw(10 + arm)), apex.floor_m.min(1.0));
        let tip = |side: u32| {
            let angle = angle + (f64::from(side) - 0.5) * 0.5 * ARM_SPREAD_RADIANS;
            point(
                draw(40 + 2 * arm + side),
                angle,
                0.62 + 0.38 * unit(draw(20 + 2 * arm + side)),
                0.0,
            )
        };
        let tips: Vec<Vertex> = (0..2).map(tip).filter(is_shallow_sea).collect();
        mouths += tips.len();
        let root = Vertex { spread_m: fork.spread_m, ..apex };
        pieces.extend((!tips.is_empty()).then_some((root, fork, tips.len())));
        pieces.extend(tips.into_iter().flat_map(|tip| [(fork, tip, 1), (tip, outfall(&tip), 1)]));
    }
    let reach = |(from, to, fed): (Vertex, Vertex, usize)| {
        let share = |m3s: f32| m3s * fed as f32 / mouths as f32;
        RiverReach {
            from,
            to,
            discharge_m3s: share(mouth.discharge_m3s),
            formative_m3s: share(mouth.formative_m3s),
            in_delta: to.floor_m >= 0.0,
            is_braided: false,
            is_anchored: false,
            ..*mouth
        }
    };
    (mouths >= 3).then(|| pieces.into_iter().map(reach).collect())
}

/// A river that has already met the sea has dropped its silt there, and one that ends in a sound
/// has no room to spread.
fn runs_over_land(planet: &Planet, cell: usize) -> bool {
    let water = &planet.hydrology;
    let elevation_m = &planet.terrain.elevation_m;
    let by_flow =
        |a: &usize, b: &usize| planet.formative_m3s(*a).total_cmp(&planet.formative_m3s(*b));
    let upstream =
        std::iter::successors(Some(cell), |&at| water.network.donors(at).max_by(by_flow));
    let is_dry = |at: usize| {
        water.river_height_m[at] > 0.0
            && smoothed_m(elevation_m, water.junctions.place(at)) > LEAST_DRY_M
    };
    let sounds = planet.sounds();
    let is_far_from_open_water = (water.network.receiver(cell).and_then(|sea| sounds.get(&sea)))
        .is_some_and(|sound| sounds.contains_key(&sound.next));
    upstream.skip(1).take(DRY_CELLS).all(is_dry) && !is_far_from_open_water
}
