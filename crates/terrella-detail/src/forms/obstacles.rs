//! Leads streams round the foot of a volcano or a crater.
//!
//! Each level moves the vertices that lie within a foot out to it, and the next one splits the reaches
//! between them. So a stream follows the foot ever more closely, in a valley that is cut where it now runs.

use glam::{Vec2, Vec3};
use terrella_planet::base::math::lerp_range;
use terrella_planet::sphere::ChartedPoint;

use super::canvas::LandformSite;
use crate::level_context::LevelContext;
use crate::rivers::{ReachStrips, RiverReach, Vertex};

/// Lengths here are in samples. No vertex is moved farther, which keeps a turn within the apron.
const FARTHEST_TURN: f32 = 4.0;
/// How far beyond the foot a vertex is put, from the middle and from the edge, so that streams keep their order.
const BERTH: [f32; 2] = [0.2, 0.6];
/// A vertex at the very centre is taken to lie this far from it.
const OFF_CENTRE_M: Vec2 = Vec2::new(0.01, 0.0);

/// Its site holds its whole foot.
pub(super) trait Obstacle: AsRef<LandformSite> {
    /// How far the foot is from the centre, in the direction of a place.
    fn foot_m(&self, flat_m: Vec2) -> f32;

    /// Where a vertex lies and how far out the foot is there, if it is within the foot.
    fn holding(&self, vertex: &Vertex, radius_m: f64) -> Option<(Vec2, f32)> {
        let flat_m = self.as_ref().flat_within_m(vertex.place.direction, radius_m)?;
        let foot_m = self.foot_m(flat_m);
        (flat_m.length() < foot_m).then_some((flat_m, foot_m))
    }
}

/// A vertex is moved by the first obstacle that holds it, so they must come in an order that all tiles share.
pub(super) fn turn_streams(
    scale: &LevelContext,
    obstacles: &[impl Obstacle],
    reaches: &mut [RiverReach],
) {
    if obstacles.is_empty() {
        return;
    }
    let radius_m = scale.planet.grid.radius_m();
    let streams = ReachStrips::new(reaches, radius_m, |reach| reach.formative_m3s > 0.0);
    stop_new_tributaries(scale, obstacles, &streams, reaches);
    let mut is_turned = vec![[false; 2]; reaches.len()];
    for obstacle in obstacles {
        let site = obstacle.as_ref();
        let mut turns = Vec::new();
        let mut in_water = Vec::new();
        for index in streams.near(site.centre, site.reach_m) {
            let reach = &reaches[index];
            for (end, vertex) in [&reach.from, &reach.to].into_iter().enumerate() {
                let Some(held) = obstacle.holding(vertex, radius_m) else { continue };
                if reach.lake != 0 || reach.in_delta || vertex.floor_m <= reach.base_level_m {
                    in_water.push(vertex.identity());
                } else if reach.formative_m3s > 0.0 && !is_turned[index][end] {
                    turns.push((index, end, held));
                }
            }
        }
        for (index, end, held) in turns {
            let reach = &mut reaches[index];
            let is_upper = end == 0;
            let vertex = if is_upper { &mut reach.from } else { &mut reach.to };
            // Mouths and lakes stay where their water is.
            if !in_water.contains(&vertex.identity())
                && let Some(turned) = at_foot(scale, site, (vertex, is_upper), held)
            {
                *vertex = turned;
                reach.is_anchored = false;
                is_turned[index][end] = true;
            }
        }
    }
}

/// A vertex moved straight out to the foot, and headed so that its reach does not bend back inside.
fn at_foot(
    scale: &LevelContext,
    site: &LandformSite,
    (vertex, is_upper): (&Vertex, bool),
    (flat_m, foot_m): (Vec2, f32),
) -> Option<Vertex> {
    let flat_m = if flat_m == Vec2::ZERO { OFF_CENTRE_M } else { flat_m };
    let out_m = flat_m.length();
    if foot_m - out_m > FARTHEST_TURN * scale.spacing_m {
        return None;
    }
    let turned_m = foot_m + lerp_range(BERTH, out_m / foot_m) * scale.spacing_m;
    let direction = site.place(flat_m * (turned_m / out_m), scale.planet.grid.radius_m());
    let round: Vec3 = site.centre.cross(direction).normalize().as_vec3();
    let is_outward = vertex.heading.dot(round.cross(direction.as_vec3())) > 0.0;
    let heading = if is_outward == is_upper {
        vertex.heading
    } else {
        round * round.dot(vertex.heading).signum()
    };
    Some(Vertex { place: ChartedPoint::new(direction), heading, ..*vertex })
}

/// A tributary that has just grown up to an obstacle too wide to go round rises at its foot. The rest of
/// its valley is dry.
fn stop_new_tributaries(
    scale: &LevelContext,
    obstacles: &[impl Obstacle],
    streams: &ReachStrips,
    reaches: &mut [RiverReach],
) {
    let radius_m = scale.planet.grid.radius_m();
    for obstacle in obstacles {
        let is_wide = |(_, foot_m): (Vec2, f32)| foot_m > FARTHEST_TURN * scale.spacing_m;
        for index in streams.near(obstacle.as_ref().centre, obstacle.as_ref().reach_m) {
            let RiverReach { from, bank_key, .. } = reaches[index];
            if reaches[index].is_older_than(scale.spacing_m)
                || !obstacle.holding(&from, radius_m).is_some_and(is_wide)
            {
                continue;
            }
            // A new tributary's reaches follow one another from its mouth up.
            for reach in reaches[index..].iter_mut().take_while(|reach| reach.bank_key == bank_key)
            {
                (reach.discharge_m3s, reach.formative_m3s) = (0.0, 0.0);
            }
        }
    }
}
