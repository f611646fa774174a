//! The waterfront: streets along the shores, and a harbour's quay, piers and boats.

use glam::DVec2;
use terrella_planet::Water;

use super::TownSite;
use super::geometry::{rectangle, relaxed, resampled, strip};
use super::layout::TownLayout;

/// A strand street lies this far from the water, and a quay this far.
const STRAND_M: f64 = 14.0;
const QUAY_M: f64 = 1.0;
const TRACING_STEP_M: f64 = 9.0;
/// Boats need a river of this flow.
const NAVIGABLE_M3S: f32 = 25.0;
pub(super) const PIER_WIDTH_M: f64 = 3.5;

/// The shore that is quickest to reach, and in shelter if it can be. A port has its harbour on the sea.
pub(super) fn choose(layout: &TownLayout, costs: &[f32]) -> Option<DVec2> {
    let (brief, site) = (layout.brief, layout.site);
    (brief.has_harbour != Some(false)).then_some(())?;
    let farthest_m = if brief.has_harbour.is_some() { site.reach_m - 60.0 } else { brief.radius_m };
    let cost = |node: usize| {
        let at = site.position(node);
        ((0.0..11.0).contains(&site.shore_m.values[node])
            && at.length() < farthest_m
            && costs[node].is_finite())
        .then_some(())?;
        let offshore =
            site.node(at - site.gradient(&site.shore_m, at, 20.0).normalize_or_zero() * 22.0);
        let water = site.water.values[offshore];
        (water.is_still()
            || water == Water::River && site.flow_m3s.values[offshore] > NAVIGABLE_M3S)
            .then_some(())?;
        let land_around = DVec2::AXES
            .into_iter()
            .flat_map(|axis| [at + 150.0 * axis, at - 150.0 * axis])
            .filter(|&around| site.shore(around) > 0.0)
            .count();
        Some((water != Water::Sea, costs[node] * (1.0 - 0.1 * land_around as f32), node))
    };
    let best =
        (0..costs.len()).filter_map(cost).min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    best.map(|(.., node)| site.position(node))
}

/// The point of the strand street that is nearest to one on the shore.
pub(super) fn behind(site: &TownSite, at: DVec2) -> DVec2 {
    onto_contour(site, at, STRAND_M)
}

fn onto_contour(site: &TownSite, at: DVec2, from_water_m: f64) -> DVec2 {
    (0..3).fold(at, |at, _| {
        at + site.gradient(&site.shore_m, at, 12.0).normalize_or_zero()
            * (from_water_m - f64::from(site.shore(at))).clamp(-8.0, 8.0)
    })
}

/// The line at some distance from the water, both ways from a place, with the land on its left.
fn contour(
    site: &TownSite,
    start: DVec2,
    from_water_m: f64,
    each_way_m: f64,
    is_wanted: impl Fn(DVec2) -> bool,
) -> Vec<DVec2> {
    let start = onto_contour(site, start, from_water_m);
    let [mut before, after] = [1.0, -1.0].map(|way| {
        let mut line = vec![start];
        while (line.len() as f64) * TRACING_STEP_M < each_way_m {
            let at = line[line.len() - 1];
            let next = onto_contour(
                site,
                at + site.gradient(&site.shore_m, at, 12.0).normalize_or_zero().perp()
                    * way
                    * TRACING_STEP_M,
                from_water_m,
            );
            let is_retraced = line
                .iter()
                .rev()
                .skip(1)
                .any(|earlier| earlier.distance(next) < 0.8 * TRACING_STEP_M);
            if is_retraced || !site.is_within(next) || !is_wanted(next) {
                break;
            }
            line.push(next);
        }
        line
    });
    before.reverse();
    before.extend(&after[1..]);
    relaxed(&before, 2)
}

fn quay_m(layout: &TownLayout) -> f64 {
    if layout.brief.is_town() { (0.45 * layout.brief.radius_m).clamp(70.0, 700.0) } else { 25.0 }
}

pub(super) fn line_the_shores(layout: &mut TownLayout) {
    let site = layout.site;
    let is_in_town = |layout: &TownLayout, at: DVec2| {
        let is_by_harbour =
            layout.harbour.is_some_and(|harbour| harbour.distance(at) < quay_m(layout));
        (layout.remoteness(at) < 0.95 || is_by_harbour)
            && layout.taken.is_free(&rectangle(at, DVec2::X, DVec2::splat(6.0)))
    };
    let shores = (0..site.side * site.side).filter(|&node| {
        layout.brief.is_town() && (10.0..20.0).contains(&site.shore_m.values[node])
    });
    let starts: Vec<DVec2> = layout
        .harbour
        .into_iter()
        .chain(shores.step_by(7).map(|node| site.position(node)))
        .collect();
    for (index, start) in starts.into_iter().enumerate() {
        let is_harbour = index == 0 && layout.harbour.is_some();
        if is_harbour
            || is_in_town(layout, start) && layout.graph.nearest(start, 2.0 * STRAND_M).is_none()
        {
            let line = contour(site, start, STRAND_M, 3.0 * layout.brief.radius_m, |at| {
                is_in_town(layout, at)
            });
            layout.lay_street(&line, 5.0, 0.0);
        }
    }
}

pub(super) fn build_quays(layout: &mut TownLayout) {
    let (brief, site) = (layout.brief, layout.site);
    let Some(harbour) = layout.harbour else { return };
    let quay =
        resampled(&relaxed(&contour(site, harbour, QUAY_M, quay_m(layout), |_| true), 2), 16.0);
    if quay.len() < 2 {
        return;
    }
    for (index, &[from, to]) in quay.array_windows().enumerate() {
        layout.taken.take(&strip([from, to], 6.0));
        let along = (to - from).normalize_or(DVec2::X);
        let out = -along.perp();
        let length_m = 18.0 + 22.0 * brief.chance_at(30, from) * f64::from(brief.is_town());
        let is_afloat = |outline: &[DVec2]| outline.iter().all(|&at| site.shore(at) < 0.0);
        // A pier leaves most of a river open.
        let has_pier =
            index % 3 == 1 && is_afloat(&[from + out * length_m, from + out * 2.5 * length_m]);
        let pier = [from, from + out * length_m];
        let boat_m = DVec2::new(1.0, 0.3)
            * (7.0 + 13.0 * brief.chance_at(31, from).powi(2) * f64::from(brief.is_town()));
        let boat = if has_pier {
            rectangle(
                from + out * 0.65 * length_m + along * (0.5 * boat_m.y + PIER_WIDTH_M),
                out,
                boat_m,
            )
        } else {
            rectangle(from.midpoint(to) + out * (0.5 * boat_m.y + 5.0), along, boat_m)
        };
        if has_pier && layout.taken.is_free(&strip([from + 4.0 * out, pier[1]], PIER_WIDTH_M)) {
            layout.taken.take(&strip(pier, PIER_WIDTH_M));
            layout.plan.quays.push(pier.into());
        }
        if (has_pier || brief.chance_at(32, from) < 0.35)
            && is_afloat(&boat)
            && layout.taken.is_free(&boat)
        {
            layout.taken.take(&boat);
            layout.plan.boats.push(boat);
        }
    }
    layout.plan.quays.insert(0, quay);
}
