//! The fields. The land is cut again and again, along its roads, its contours and the ways to the town.

use glam::DVec2;

use super::geometry::{area_m2, clipped, disc, heading, inset, middle, sides, span};
use super::layout::TownLayout;
use super::{Crop, Parcel};

/// A block of strips is about this large, and none is smaller.
const FURLONG_M2: f64 = 17_000.0;
const LEAST_M2: f64 = 1400.0;
/// Lower ground is sand or salt marsh.
const BEACH_M: f32 = 0.3;
const HEADLAND_M: f64 = 2.0;
/// Slopes: the steepest that is ploughed, and that is farmed at all.
const PLOUGHED: f64 = 0.16;
const FARMED: f64 = 0.45;

pub(super) fn divide(layout: &mut TownLayout) {
    if layout.brief.kind.is_settlement() {
        cut(layout, disc(DVec2::ZERO, layout.site.reach_m - 20.0), 0);
    }
}

fn cut(layout: &mut TownLayout, block: Vec<DVec2>, depth: u32) {
    let (brief, site) = (layout.brief, layout.site);
    let area = area_m2(&block);
    let centre = middle(&block);
    if area < LEAST_M2 || depth > 40 {
        return;
    }
    let is_small = area
        < FURLONG_M2
            * (1.0 + 1.2 * brief.noise(centre, 400.0)).max(0.35)
            * (0.5 + centre.length() / site.reach_m);
    if is_small {
        let outline = inset(&block, HEADLAND_M);
        let samples: Vec<DVec2> = sides(&outline)
            .flat_map(|[from, to]| {
                [
                    from,
                    from.midpoint(to),
                    from.lerp(to, 0.25),
                    from.lerp(to, 0.75),
                    from.midpoint(centre),
                ]
            })
            .chain([centre])
            .collect();
        let is_fit = |at: &&DVec2| {
            site.is_dry(**at)
                && site.height(**at) > BEACH_M
                && site.slope(**at) < FARMED
                && (layout.remoteness(**at) > 1.05 || !brief.is_town())
        };
        let fit = samples.iter().filter(is_fit).count();
        if fit == 0 || !is_worth_farming(layout, centre) {
            return;
        } else if fit == samples.len() && outline.len() > 2 && layout.taken.is_free(&outline) {
            return layout.plan.parcels.extend(parcel(layout, outline));
        }
    }
    let (on_line, normal) = cutting_line(layout, &block);
    for side in [normal, -normal] {
        cut(layout, clipped(&block, on_line, side), depth + 1);
    }
}

/// Fields give out raggedly with distance, and in a desert away from water.
fn is_worth_farming(layout: &TownLayout, at: DVec2) -> bool {
    let (brief, site) = (layout.brief, layout.site);
    let thirst = f64::from(
        brief.aridity.max(0.7 * brief.cold * brief.cold)
            * (1.0 - 2.0 * site.read_at(&site.watered, at)).max(0.0),
    );
    let beyond = (at.length() - brief.radius_m) / (site.reach_m - brief.radius_m);
    beyond + 0.45 * brief.noise(at, 0.45 * site.reach_m) + site.slope(at) < 0.85 - 0.45 * thirst
}

fn cutting_line(layout: &TownLayout, block: &[DVec2]) -> (DVec2, DVec2) {
    let (brief, site) = (layout.brief, layout.site);
    let centre = middle(block);
    let size_m = area_m2(block).sqrt();
    if let Some(road) =
        layout.graph.nearest(centre, (0.6 * size_m).min(200.0)).filter(|_| size_m < 420.0)
    {
        let normal = road.along.perp();
        let [low, high] = span(block, normal);
        let margin_m = (0.5 * road.width_m + 3.0).max(0.08 * (high - low));
        // Each side of the road is cut off in turn.
        let verges = [1.0, -1.0].map(|side| road.at + normal * side * (0.5 * road.width_m + 1.0));
        if let Some(verge) = verges.into_iter().find(|verge| {
            (low + margin_m + road.width_m..high - margin_m - road.width_m)
                .contains(&verge.dot(normal))
        }) {
            return (verge, normal);
        }
    }
    let uphill = site.gradient(&site.height_m, centre, 0.3 * size_m);
    let longest = sides(block)
        .max_by(|a, b| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1])))
        .map_or(DVec2::X, |[from, to]| to - from);
    let grain = if size_m < 260.0 {
        longest
    } else if uphill.length() > 0.04 {
        uphill
    } else {
        centre
    };
    let grain =
        grain.normalize_or(DVec2::X).rotate(heading(0.3 * (brief.chance_at(130, centre) - 0.5)));
    let extent = |axis: &DVec2| span(block, *axis)[1] - span(block, *axis)[0];
    let normal = if extent(&grain) > extent(&grain.perp()) { grain } else { grain.perp() };
    let [low, high] = span(block, normal);
    (normal * (low + (high - low) * (0.36 + 0.28 * brief.chance_at(131, centre))), normal)
}

fn parcel(layout: &TownLayout, outline: Vec<DVec2>) -> Option<Parcel> {
    let (brief, site) = (layout.brief, layout.site);
    let centre = middle(&outline);
    let uphill = site.gradient(&site.height_m, centre, 25.0);
    let chance = brief.chance_at(132, centre);
    let is_wet = site.read_at(&site.watered, centre) > 0.45 || site.shore(centre) < 60.0;
    let is_monsoon = brief.tropics > 0.5 && brief.aridity < 0.2;
    let crop = match uphill.length() {
        PLOUGHED.. if brief.cold < 0.3 && (is_monsoon || chance < 0.5) => Crop::Terraces,
        PLOUGHED.. => Crop::Pasture,
        ..0.03 if is_monsoon => Crop::Paddy,
        _ if is_wet && brief.aridity < 0.5 && chance < 0.7 => Crop::Meadow,
        _ if layout.remoteness(centre) < 2.5 && chance < 0.4 && brief.cold < 0.7 => Crop::Orchard,
        _ if chance > 0.85 - 0.45 * f64::from(brief.cold) => Crop::Pasture,
        _ => Crop::Plough,
    };
    let [from, to] =
        sides(&outline).max_by(|a, b| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1])))?;
    let lengthwise = (to - from).try_normalize()?;
    let along = match crop {
        Crop::Terraces => uphill.perp().try_normalize()?,
        _ if brief.chance_at(133, centre) < 0.3 => lengthwise.perp(),
        _ => lengthwise,
    };
    let [low, high] = span(&outline, lengthwise.perp());
    (high - low > 14.0).then(|| Parcel {
        outline,
        crop,
        along,
        is_hedged: brief.aridity < 0.3
            && (crop != Crop::Plough || brief.habit(4) < 0.5)
            && crop != Crop::Paddy,
    })
}
