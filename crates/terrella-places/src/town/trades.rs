//! What the houses are used for: merchants by the market and the quay, inns at the gates, tanners by the water.

use glam::DVec2;

use super::BuildingUse::{self, *};
use super::geometry::{area_m2, middle};
use super::layout::TownLayout;

/// A town has one of each for so many people, if it has at least so many.
const TRADES: [(BuildingUse, f64, f64); 7] = [
    (Smithy, 1500.0, 90.0),
    (Bakery, 1200.0, 400.0),
    (Granary, 9000.0, 900.0),
    (Tannery, 5000.0, 1200.0),
    (Stable, 2500.0, 700.0),
    (Guildhall, 15_000.0, 3000.0),
    (Bathhouse, 12_000.0, 4000.0),
];
const WAREHOUSE_M: f64 = 30.0;

pub(super) fn assign(layout: &mut TownLayout) {
    let (brief, site) = (layout.brief, layout.site);
    if !brief.kind.is_settlement() {
        return;
    }
    let quay = layout.plan.quays.first().cloned().unwrap_or_default();
    for index in 0..layout.plan.buildings.len() {
        let house = &layout.plan.buildings[index];
        let front = house.outline[0];
        let is_on_high_street =
            || layout.graph.nearest(front, 6.0).is_some_and(|street| street.width_m > 5.2);
        layout.plan.buildings[index].purpose = match house.purpose {
            House
                if brief.is_town()
                    && site.shore(front) < 60.0
                    && quay.iter().any(|at| at.distance(front) < WAREHOUSE_M) =>
            {
                Warehouse
            }
            House
                if brief.is_town()
                    && brief.chance_at(120, front) > layout.remoteness(front) + 0.2
                    && is_on_high_street() =>
            {
                Shop
            }
            purpose => purpose,
        };
    }
    if brief.is_town() {
        convert(layout, Hall, |at| at.length());
    }
    let gates: Vec<DVec2> = layout.plan.gates.iter().map(|gate| gate.at).collect();
    let inns = (brief.people > 120.0)
        .then_some(DVec2::ZERO)
        .into_iter()
        .chain(layout.harbour.filter(|_| brief.is_town()))
        .chain(gates);
    inns.collect::<Vec<_>>()
        .into_iter()
        .for_each(|near| convert(layout, Inn, |at| at.distance(near)));
    for (trade, (purpose, people_each, least_people)) in (0..).zip(TRADES) {
        let count = (1.0 + (brief.people / people_each).sqrt()) as u32
            * u32::from(brief.people >= least_people);
        for which in 0..count {
            let topic = 1000 + 100 * trade + 2 * which;
            let spread = if purpose == Guildhall { 0.6 } else { 1.6 };
            let near = (DVec2::new(brief.chance(topic), brief.chance(topic + 1)) - 0.5)
                * spread
                * brief.radius_m;
            // Tanners need water, and are kept from the market by their smell.
            let to_water =
                |at: DVec2| {
                    f64::from(
                        site.shore(at).min(400.0).min(
                            if site.flow_m3s.values[site.node(at)] > 0.0 { 0.0 } else { 400.0 },
                        ),
                    )
                };
            convert(layout, purpose, |at| {
                if purpose == Tannery {
                    to_water(at) + 0.1 * at.distance(near) - 0.3 * at.length()
                } else {
                    at.distance(near)
                }
            });
        }
    }
}

/// The house that is least far off, by some measure in metres, and large for its kind.
fn convert(layout: &mut TownLayout, purpose: BuildingUse, away_m: impl Fn(DVec2) -> f64) {
    let houses =
        layout.plan.buildings.iter_mut().filter(|house| matches!(house.purpose, House | Shop));
    let best = houses
        .map(|house| (away_m(middle(&house.outline)) - 0.3 * area_m2(&house.outline), house))
        .min_by(|a, b| a.0.total_cmp(&b.0));
    if let Some((_, house)) = best {
        house.purpose = purpose;
        house.height_m += if purpose.is_grand() { 3.5 } else { 0.0 };
    }
}
