//! Houses along the streets: in rows that share their walls in a town, and apart in the country.

use glam::DVec2;

use super::geometry::{length_m, middle, rectangle, resampled};
use super::layout::TownLayout;
use super::{Building, BuildingUse};

/// No plan has more buildings than one for so many people.
const FEWEST_PEOPLE_A_BUILDING: f64 = 2.3;
const STOREY_M: f32 = 2.8;
/// A frontage is measured off in steps of this.
const MEASURE_M: f64 = 1.0;
/// The narrowest and the widest plot, and the shallowest and deepest house.
const PLOT_M: [f64; 2] = [5.5, 16.0];
const DEPTH_M: [f64; 2] = [8.5, 15.0];
const LEAST_SIDE_M: f64 = 4.5;

/// A line that houses may stand on the left of.
struct Frontage {
    line: Vec<DVec2>,
    /// From the line to their fronts.
    offset_m: f64,
    is_main: bool,
}

pub(super) fn build(layout: &mut TownLayout) {
    let brief = layout.brief;
    if !brief.kind.is_settlement() && !layout.plan.is_ruin {
        return;
    }
    let around = |square: &Vec<DVec2>| -> Vec<Frontage> {
        super::geometry::sides(square)
            .map(|[from, to]| Frontage { line: vec![to, from], offset_m: 0.2, is_main: true })
            .collect()
    };
    let mut frontages: Vec<Frontage> = layout.plan.squares.iter().flat_map(around).collect();
    for street in &layout.plan.streets {
        let both_ways = [street.line.clone(), street.line.iter().rev().copied().collect()];
        frontages.extend(both_ways.map(|line| Frontage {
            line,
            offset_m: 0.5 * street.width_m + 0.15,
            is_main: street.is_main,
        }));
    }
    let first = layout.plan.buildings.len();
    frontages.iter().for_each(|frontage| line_with_houses(layout, frontage));
    let mut behind = Vec::new();
    for house in &layout.plan.buildings[first..] {
        behind.extend(outbuilding(layout, house));
    }
    behind.into_iter().for_each(|building| _ = layout.try_build(building));

    let mut houses = layout.plan.buildings.split_off(first);
    let order = |house: &Building| {
        (1e3 * layout.remoteness(middle(&house.outline))
            * (1.0 + 0.5 * brief.chance_at(100, house.outline[0]))
            + 200.0 * f64::from(house.purpose != BuildingUse::House)) as u32
    };
    houses.sort_by_cached_key(order);
    houses.truncate(
        ((brief.people / FEWEST_PEOPLE_A_BUILDING) as usize).saturating_sub(first).max(2),
    );
    layout.plan.buildings.extend(houses);
}

fn line_with_houses(layout: &mut TownLayout, frontage: &Frontage) {
    let brief = layout.brief;
    let whole_m = length_m(&frontage.line);
    let line = resampled(&frontage.line, MEASURE_M);
    let normal = |index: usize| {
        (line[(index + 3).min(line.len() - 1)] - line[index.saturating_sub(3)])
            .normalize_or(DVec2::X)
            .perp()
    };
    let mut index = 0;
    while whole_m > LEAST_SIDE_M && index + (LEAST_SIDE_M as usize) < line.len() {
        let at = line[index];
        let remoteness = layout.remoteness(at);
        let chance = |topic: u32| brief.chance_at(topic, at);
        // From 0 where houses touch to 1 where they stand in their own yards.
        let looseness = if brief.is_town() {
            ((remoteness - 0.75) / 0.5 + 0.25 * f64::from(brief.tropics * (1.0 - brief.aridity)))
                .clamp(0.0, 1.0)
        } else {
            1.0
        };
        let farthest = if frontage.is_main { 2.9 } else { 1.5 };
        let is_wanted = remoteness < farthest
            && (!brief.is_town() || chance(101) > (remoteness - 1.0) / (farthest - 1.0) * 0.9);
        if !is_wanted {
            index += 14;
            continue;
        }
        let is_apart = chance(102) < looseness;
        let width_m = if is_apart {
            6.0 + 7.0 * chance(103)
        } else {
            PLOT_M[0]
                + (PLOT_M[1] - PLOT_M[0]) * chance(103).powi(2)
                + 2.0 * f64::from(brief.aridity)
        };
        let depth_m = if is_apart {
            5.5 + (13.0 - width_m) * chance(104)
        } else {
            DEPTH_M[0] + (DEPTH_M[1] - DEPTH_M[0]) * chance(104)
        };
        let offset_m = frontage.offset_m
            + if is_apart { 0.5 + 4.5 * chance(105) } else { 0.7 * chance(105).powi(3) };
        let storeys = if brief.is_town() {
            1.2 + (1.0 + 0.07 * brief.people.sqrt().sqrt())
                * (1.0 - remoteness.min(1.0))
                * (1.0 - 0.5 * f64::from(brief.aridity.max(brief.tropics)))
                + 1.1 * chance(106)
        } else {
            1.0 + 1.2 * chance(106)
        };
        let height_m = STOREY_M * storeys.floor() as f32 + 0.9 * chance(107) as f32;
        let built = [(1.0, 1.0), (1.0, 0.68), (0.65, 0.9), (0.65, 0.55)].into_iter().find_map(
            |(wide, deep)| {
                let end = (index + (wide * width_m).max(LEAST_SIDE_M).round() as usize)
                    .min(line.len() - 1);
                let depth_m = (deep * depth_m).max(LEAST_SIDE_M);
                let square = (line[end] - at).normalize_or(DVec2::X).perp();
                // Neighbours in a row share a wall, which is square to the street between them.
                let is_fanned = !is_apart && normal(index).dot(normal(end)) > 0.97;
                let [near, far] =
                    if is_fanned { [normal(index), normal(end)] } else { [square; 2] };
                let outline = [
                    at + near * offset_m,
                    line[end] + far * offset_m,
                    line[end] + far * (offset_m + depth_m),
                    at + near * (offset_m + depth_m),
                ];
                layout
                    .try_build(Building::new(outline, BuildingUse::House, height_m))
                    .then_some(end)
            },
        );
        let gap_m = if is_apart {
            2.0 + (if brief.is_town() { 7.0 } else { 20.0 }) * chance(108)
        } else {
            2.0 * f64::from(chance(108) < 0.05)
        };
        index = built.map_or(index + 2, |end| end + gap_m as usize);
    }
}

/// A wing behind a town house, or a barn behind a cottage.
fn outbuilding(layout: &TownLayout, house: &Building) -> Option<Building> {
    let brief = layout.brief;
    let [front, _, right, left] = house.outline[..] else { return None };
    let chance = |topic: u32| brief.chance_at(topic, front);
    let (along, width_m) = (right - left).normalize_and_length();
    let is_urban = brief.is_town() && layout.remoteness(front) < 1.0;
    (chance(110) < if is_urban { 0.7 - 0.55 * layout.remoteness(front) } else { 0.55 })
        .then_some(())?;
    let (size_m, gap_m, purpose) = if is_urban {
        (DVec2::new((0.55 * width_m).max(4.0), 6.0 + 7.0 * chance(111)), 0.0, BuildingUse::Workshop)
    } else {
        (
            DVec2::new(5.0 + 6.0 * chance(111), 5.0 + 4.0 * chance(113)),
            3.0 + 5.0 * chance(114),
            BuildingUse::Barn,
        )
    };
    let aside_m = 0.5 * (width_m - size_m.x) * if chance(112) < 0.5 { 1.0 } else { -1.0 };
    let centre = left.midpoint(right) + along * aside_m + along.perp() * (gap_m + 0.5 * size_m.y);
    Some(Building::new(rectangle(centre, along, size_m), purpose, (0.62 * house.height_m).max(2.4)))
}

/// As long a range as fits against a wall, on the side of `inside`.
pub(super) fn lean_on(
    layout: &mut TownLayout,
    [from, to]: [DVec2; 2],
    inside: DVec2,
    purpose: BuildingUse,
) {
    let (along, wall_m) = (to - from).normalize_and_length();
    let inward = along.perp() * along.perp().dot(inside - from).signum();
    let (depth_m, height_m) = if purpose == BuildingUse::Hall { (10.0, 9.0) } else { (7.0, 5.0) };
    let range = |share: f64| {
        Building::new(
            rectangle(
                from.midpoint(to) + inward * 0.5 * depth_m,
                along,
                DVec2::new(share * wall_m, depth_m),
            ),
            purpose,
            height_m,
        )
    };
    [0.66, 0.5, 0.35]
        .into_iter()
        .any(|share| share * wall_m > depth_m && layout.try_build(range(share)));
}
