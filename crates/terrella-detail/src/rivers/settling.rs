//! Lets each tributary down to the bottom of its valley, wherever a neighbour's has taken the ground
//! from under it. The world's own rivers keep their heights.

use glam::DVec2;

use super::reach::RiverReach;
use crate::refine::{LevelContext, PaddedTile};

/// Lengths are in samples. A stream lies so far under the lowest ground within this distance to each side.
const BED: f32 = 0.08;
const TRANSECT: f64 = 2.0;
/// One that must sink by more cuts a ravine.
const INCISING: f32 = 0.12;
/// One that must sink this far below its own next vertex has been captured by the valley that it crosses.
const CAPTURE: f32 = 0.2;
const CAPTURE_BIRTH_SPACINGS: f32 = 0.01;
/// Lesser gullies are never drawn.
const LEAST_M3S: f32 = 0.004;

/// A captured stream ends where it would have to climb, so every reach still falls.
pub(crate) fn settle(scale: &LevelContext, parent: &PaddedTile, reaches: &mut Vec<RiverReach>) {
    let mut sunk = Vec::new();
    for reach in
        reaches.iter_mut().filter(|reach| reach.lake == 0 && reach.formative_m3s >= LEAST_M3S)
    {
        let Some(trunk_m) = reach.trunk_m else { continue };
        let Some(lowest_m) = lowest_beside_m(parent, reach) else { continue };
        let wanted_m = (lowest_m - BED * scale.spacing_m).max(trunk_m);
        let capture_m =
            (CAPTURE * scale.spacing_m).max(CAPTURE_BIRTH_SPACINGS * reach.section.birth_spacing_m);
        let floor_m = if wanted_m < reach.to.floor_m - capture_m {
            wanted_m
        } else {
            wanted_m.max(reach.to.floor_m)
        };
        if reach.from.floor_m - floor_m > INCISING * scale.spacing_m && !reach.is_incised {
            reach.section = reach.section.incised();
            reach.is_incised = true;
        }
        if floor_m < reach.from.floor_m {
            reach.from.floor_m = floor_m;
            sunk.push((reach.from.identity(), floor_m));
        }
    }
    if sunk.is_empty() {
        return;
    }
    sunk.sort_unstable_by_key(|&(vertex, _)| vertex);
    // A first look, which spares most reaches the search.
    let mut may_have_sunk = vec![false; (8 * sunk.len()).next_power_of_two()];
    let mask = may_have_sunk.len() - 1;
    sunk.iter().for_each(|&((key, _), _)| may_have_sunk[key as usize & mask] = true);
    reaches.retain_mut(|reach| {
        if reach.trunk_m.is_none() {
            return true;
        }
        if may_have_sunk[reach.to.key as usize & mask]
            && let Ok(found) =
                sunk.binary_search_by_key(&reach.to.identity(), |&(vertex, _)| vertex)
        {
            reach.to.floor_m = sunk[found].1;
        }
        reach.lake != 0 || reach.to.floor_m <= reach.from.floor_m
    });
}

/// Of the parent's land, at a reach's upper end.
fn lowest_beside_m(parent: &PaddedTile, reach: &RiverReach) -> Option<f32> {
    let place = &reach.from.place;
    let above = parent.sheet(place.face)?;
    let at = above.patch.lattice(place.chart);
    let run = above.patch.lattice(reach.to.place.chart_on(place.face)) - at;
    let aside = run.perp().normalize_or_zero() * 0.5 * TRANSECT;
    let land_m = |at: DVec2| {
        let between = above.rock_m.locate(above.patch.min, at);
        above.rock_m.read(between).0.max(above.fill_m.read(between).0)
    };
    Some(land_m(at).min(land_m(at + aside)).min(land_m(at - aside)))
}
