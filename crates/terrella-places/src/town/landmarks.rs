//! The market, the temples in their yards, and the mills.

use std::f64::consts::TAU;

use glam::DVec2;

use super::geometry::{disc, heading, rectangle};
use super::layout::TownLayout;
use super::{Building, BuildingUse};

const PEOPLE_A_TEMPLE: f64 = 5500.0;
const LEAST_TEMPLE_PEOPLE: f64 = 110.0;
const PEOPLE_A_MILL: f64 = 9000.0;
/// A mill's wheel needs a brook of this flow.
const MILLING_M3S: f32 = 0.08;

/// It is drawn out along the main street, and keeps to dry ground.
pub(super) fn open_market(layout: &mut TownLayout) {
    let (brief, site) = (layout.brief, layout.site);
    if !brief.kind.is_settlement() {
        return;
    }
    let along = layout.graph.nearest(DVec2::ZERO, 50.0).map_or(DVec2::X, |street| street.along);
    let radius_m = if brief.is_town() {
        (12.0 + 1.7 * brief.people.sqrt().sqrt()).min(48.0)
    } else {
        10.0 + 22.0 * brief.chance(80).powi(2)
    };
    let corners = 4 + (2.5 * brief.chance(81)) as u32;
    let corner = |index: u32| {
        heading(
            TAU * (f64::from(index) + 0.35 + 0.3 * brief.chance(82 + index)) / f64::from(corners),
        ) * DVec2::new(1.25, 0.9)
            * radius_m
    };
    let outline = |share: f64| -> Vec<DVec2> {
        (0..corners).map(|index| along.rotate(corner(index) * share)).collect()
    };
    let market = [1.0, 0.75]
        .into_iter()
        .map(outline)
        .find(|outline| outline.iter().all(|&at| site.is_dry(at)))
        .unwrap_or_else(|| outline(0.5));
    layout.taken.take(&market);
    layout.plan.squares.push(market);
}

/// The greatest is near the market, and the rest are spread over the town.
pub(super) fn raise_temples(layout: &mut TownLayout) {
    let (brief, site) = (layout.brief, layout.site);
    if brief.people < LEAST_TEMPLE_PEOPLE || !brief.kind.is_settlement() {
        return;
    }
    let count = 1 + (brief.people / PEOPLE_A_TEMPLE) as usize;
    let apart_m = 1.3 * brief.radius_m / (count as f64).sqrt();
    let mut spots: Vec<(f64, DVec2, DVec2, f64)> = Vec::new();
    for street in layout.graph.streets() {
        for &[at, next] in
            street.line.array_windows().filter(|[at, _]| layout.remoteness(*at) < 1.0)
        {
            let along = (next - at).normalize_or(DVec2::X);
            let order = layout.remoteness(at).sqrt() * brief.radius_m
                + 30.0 * brief.chance_at(90, at)
                - 1.5 * f64::from(site.height(at));
            spots.extend([along, -along].map(|along| (order, at, along, street.width_m)));
        }
    }
    spots.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut raised: Vec<DVec2> = Vec::new();
    for (_, at, along, width_m) in spots {
        let length_m = if raised.is_empty() {
            (9.0 + 3.0 * brief.people.sqrt().sqrt()).min(85.0)
        } else {
            24.0 + 14.0 * brief.chance_at(91, at)
        };
        let yard_m = DVec2::new(1.25, 0.62) * length_m + 10.0;
        let centre = at + along.perp() * 0.5 * (yard_m.y + width_m - 2.0);
        let yard = rectangle(centre, along, yard_m);
        let is_clear = |share: f64| {
            layout.graph.nearest(centre + along * share * yard_m.x, 0.5 * yard_m.y - 2.0).is_none()
        };
        if raised.len() < count
            && raised.iter().all(|other| other.distance(centre) > apart_m)
            && site.bears(&yard)
            && layout.taken.is_free(&yard)
            && [-0.3, 0.0, 0.3].into_iter().all(is_clear)
        {
            raised.push(centre);
            raise_temple(layout, centre, along * along.x.signum(), length_m);
            layout.taken.take(&yard);
            layout.plan.squares.push(yard.into());
        }
    }
}

/// By the habit of its people: a cross with a tower at its foot, a hall round a court, or a rotunda.
fn raise_temple(layout: &mut TownLayout, centre: DVec2, along: DVec2, length_m: f64) {
    let height_m = 4.0 + 0.2 * length_m as f32;
    let part = |[x, y]: [f64; 2], size: [f64; 2], turn: DVec2| {
        Vec::from(rectangle(
            centre + along.rotate(DVec2::new(x, y) * length_m),
            along.rotate(turn),
            DVec2::from(size) * length_m,
        ))
    };
    let round = |x: f64, y: f64, radius: f64| {
        disc(centre + along.rotate(DVec2::new(x, y) * length_m), radius * length_m)
    };
    let (temple, belfry) = (BuildingUse::Temple, BuildingUse::Belfry);
    let parts = match layout.brief.habit(3) + 0.35 * f64::from(layout.brief.aridity) {
        ..0.55 => vec![
            (part([0.1, 0.0], [0.8, 0.28], DVec2::X), temple, 1.0),
            (part([-0.4, 0.0], [0.2, 0.2], DVec2::X), belfry, 2.3),
            (part([0.22, 0.21], [0.14, 0.2], DVec2::Y), temple, 0.85),
            (part([0.22, -0.21], [0.14, 0.2], DVec2::Y), temple, 0.85),
        ],
        ..0.75 => vec![
            (round(0.15, 0.0, 0.27), temple, 1.2),
            (part([-0.29, 0.0], [0.34, 0.24], DVec2::X), temple, 0.7),
        ],
        _ => vec![
            (part([0.3, 0.0], [0.58, 0.36], DVec2::Y), temple, 1.0),
            (part([-0.15, 0.24], [0.54, 0.1], DVec2::X), temple, 0.45),
            (part([-0.15, -0.24], [0.54, 0.1], DVec2::X), temple, 0.45),
            (round(-0.49, 0.24, 0.065), belfry, 2.4),
        ],
    };
    for (outline, purpose, share) in parts {
        layout.build(Building::new(outline, purpose, share * height_m));
    }
}

/// On the brooks if there are any, and else on the heights outside, for the wind.
pub(super) fn raise_mills(layout: &mut TownLayout) {
    let (brief, site) = (layout.brief, layout.site);
    let count = usize::from(brief.kind.is_settlement())
        * (1 + (brief.people / PEOPLE_A_MILL) as usize).min(12);
    let order = |node: usize| {
        let remoteness = layout.remoteness.values[node];
        let is_on_brook = (8.0..14.0).contains(&site.brook_m.values[node])
            && site.flow_m3s.values[node] > MILLING_M3S;
        let is_outside = (1.5..2.8).contains(&remoteness) && node.is_multiple_of(5);
        (is_on_brook && remoteness < 2.8)
            .then_some((false, (remoteness - 0.9).abs(), node))
            .or(is_outside.then(|| (true, -site.height_m.values[node], node)))
    };
    let mut spots: Vec<(bool, f32, usize)> = (0..site.side * site.side).filter_map(order).collect();
    spots.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut raised: Vec<DVec2> = Vec::new();
    for (is_windmill, _, node) in spots {
        let at = site.position(node);
        if raised.len() < count
            && raised.iter().all(|other| other.distance(at) > 0.5 * brief.radius_m)
            && layout.graph.nearest(at, 45.0).is_some()
        {
            let along = site.gradient(&site.brook_m, at, 8.0).normalize_or(DVec2::X).perp();
            let mill = if is_windmill {
                Building::new(disc(at, 3.8), BuildingUse::Mill, 10.0)
            } else {
                Building::new(rectangle(at, along, DVec2::new(13.0, 7.0)), BuildingUse::Mill, 6.5)
            };
            raised.extend(layout.try_build(mill).then_some(at));
        }
    }
}
