//! What a walker meets: walls and trunks to go round, and bridges, quays and towers to stand on.

use glam::{DVec2, DVec3};
use terrella_places::town::{Solid, TownFrame, TownPlan};

use crate::globe::render::Trunk;

/// How near a walker comes to anything, and the highest step that they take.
const GIRTH_M: f64 = 0.6;
const STEP_M: f64 = 2.6;
/// No solid reaches farther than this from its centre, but for a bridge.
const WIDEST_M: f64 = 220.0;

fn solids_near(plan: &TownPlan, at: DVec2) -> impl Iterator<Item = &Solid> {
    let solids = if at.abs().max_element() < plan.reach_m { &plan.solids[..] } else { &[] };
    solids.iter().filter(move |solid| solid.centre().distance_squared(at) < WIDEST_M * WIDEST_M)
}

/// The height to stand at, for feet that are at `feet_m`: that of the levelled ground, or of a deck or a roof.
pub(super) fn floor_m<'a>(
    plans: impl Iterator<Item = &'a TownPlan>,
    place: DVec3,
    ground_m: f64,
    feet_m: f64,
) -> f64 {
    plans.fold(ground_m, |floor_m, plan| {
        let at = plan.frame.flat(place);
        let under = solids_near(plan, at).filter(|solid| solid.pushes(at, 0.0).is_some());
        let tops_m =
            under.map(|solid| f64::from(solid.ridge_m)).filter(|&top_m| top_m < feet_m + STEP_M);
        tops_m.fold(floor_m + f64::from(plan.earthwork_m(at)), f64::max)
    })
}

/// The nearest place that is clear of everything.
pub(super) fn pushed_clear<'a>(
    plans: impl Iterator<Item = &'a TownPlan>,
    trunks: &[Trunk],
    place: DVec3,
    feet_m: f64,
    radius_m: f64,
) -> DVec3 {
    let frame = TownFrame::new(place, radius_m);
    let round_trunks = trunks.iter().fold(DVec2::ZERO, |at, trunk| {
        let centre = frame.flat(trunk.place);
        centre
            + (at - centre).normalize_or(DVec2::X)
                * at.distance(centre).max(trunk.radius_m + GIRTH_M)
    });
    plans.fold(frame.place(round_trunks), |place, plan| {
        let at = plan.frame.flat(place);
        let in_the_way = solids_near(plan, at).filter(|solid| {
            (solid.foot_m.into()..solid.ridge_m.into()).contains(&(feet_m + STEP_M))
        });
        // Twice, since one wall may push into the next.
        let solids: Vec<&Solid> = in_the_way.collect();
        let clear = solids
            .iter()
            .chain(&solids)
            .fold(at, |at, solid| solid.pushes(at, GIRTH_M).unwrap_or(at));
        if clear == at { place } else { plan.frame.place(clear) }
    })
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use terrella_places::town::{SolidShape, WallFinish, strip};

    use super::*;

    #[test]
    fn a_walker_slides_along_a_wall_goes_round_a_trunk_and_steps_onto_a_deck() {
        let block = |y: f64, top_m: f32| Solid {
            shape: SolidShape::Box {
                corners: strip([DVec2::new(-9.0, y), DVec2::new(9.0, y)], 4.0),
                hip: 0.0,
            },
            foot_m: -2.0,
            floor_m: 0.0,
            eaves_m: top_m,
            ridge_m: top_m,
            finish: WallFinish::Plain,
            wall: Vec3::ONE,
            roof: Vec3::ONE,
        };
        let mut plan = TownPlan::default();
        let frame = TownFrame::new(DVec3::X, 1e6);
        (plan.frame, plan.reach_m, plan.solids) =
            (frame, 100.0, vec![block(10.0, 8.0), block(-10.0, 1.5)]);
        let trunks = [Trunk { place: frame.place(DVec2::new(30.0, 0.0)), radius_m: 0.4 }];
        let walked = |x: f64, y: f64| {
            frame.flat(pushed_clear(
                [&plan].into_iter(),
                &trunks,
                frame.place(DVec2::new(x, y)),
                0.0,
                1e6,
            ))
        };
        assert!(walked(3.0, 8.2).distance(DVec2::new(3.0, 7.4)) < 1e-3);
        assert!(walked(30.0, 0.2).distance(DVec2::new(30.0, 1.0)) < 1e-3);
        assert!(walked(0.0, -10.0).distance(DVec2::new(0.0, -10.0)) < 1e-3);
        assert_eq!(
            floor_m([&plan].into_iter(), frame.place(DVec2::new(0.0, -10.0)), 0.0, 0.0),
            1.5
        );
    }
}
