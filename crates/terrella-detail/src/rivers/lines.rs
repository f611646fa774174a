//! Rivers as lines between junctions.

use super::capture::{self, Captors};
use crate::drawn::{BaseTiles, turn_rivers};
use std::collections::{HashMap, HashSet};

use glam::DVec3;
use rayon::prelude::*;
use terrella_planet::sphere::{ChartedPoint, TileId};
use terrella_planet::{Detail, Planet, Progress, Result};

use super::reach::{RiverEnd, RiverLine, RiverReach, least_drawn_m3s};
use super::world_reaches;
use crate::TileMaker;
use crate::refine::LevelContext;

/// The rivers of some tiles, all of one level. They stop at lakes and start again at the outlets, and go round
/// a glacier or under it.
pub fn river_lines(
    planet: &Planet,
    tiles: &[TileId],
    progress: &Progress,
) -> Result<Vec<RiverLine>> {
    let Some(level) = tiles.first().map(|id| id.level) else { return Ok(Vec::new()) };
    let least_m3s = least_drawn_m3s(planet.grid.level_spacing_m(level) as f32);
    let tile_of = |place: &ChartedPoint| TileId::locate(place.direction, level).0;
    let wanted: HashSet<TileId> = tiles.iter().copied().collect();
    let mut reaches: Vec<RiverReach> = Vec::new();
    let mut captors = Captors::new();
    let is_regional = level >= planet.level_of(Detail::Regional);
    let maker = TileMaker::new(planet);
    if level == planet.grid.level() {
        let cells = 0..planet.grid.cell_count();
        let is_river = |&cell: &usize| planet.hydrology.discharge_m3s[cell] >= least_m3s;
        reaches = world_reaches(planet, &cells.filter(is_river).collect::<Vec<_>>(), false);
        reaches.retain(|reach| wanted.contains(&tile_of(&reach.from.place)));
    } else {
        const TILES_A_STEP: usize = 8;
        for (step, some) in tiles.chunks(TILES_A_STEP).enumerate() {
            progress.advance((step * TILES_A_STEP) as f32 / tiles.len() as f32)?;
            let of_tile = |&id: &TileId| {
                let streams = maker.streams(id);
                let has_captors = is_regional && !streams.is_empty();
                (
                    has_captors.then(|| capture::captors(planet, &maker.base_tile(id), &streams)),
                    streams,
                )
            };
            for (found, streams) in some.par_iter().map(of_tile).collect::<Vec<_>>() {
                captors.extend(found.into_iter().flatten());
                reaches.extend(streams);
            }
        }
    }

    let lakes = &planet.hydrology.lakes;
    let in_lake = |reach: &RiverReach| {
        lakes.get(reach.lake).is_some_and(|lake| is_regional || !lake.is_regional())
    };
    let (still, flowing): (Vec<RiverReach>, Vec<RiverReach>) =
        reaches.into_iter().partition(in_lake);
    let lake_starts: HashSet<_> = still.iter().map(|reach| reach.from.place.bits()).collect();
    let open = capture::in_the_open(&LevelContext::new(planet, level), flowing, &captors);
    let mut lines = join(&open, |last| match &last.to.place {
        end if lake_starts.contains(&end.bits()) => RiverEnd::Lake,
        end if !wanted.contains(&tile_of(end)) => RiverEnd::Bounds,
        _ => last.ends,
    });
    turn_rivers(&maker, tiles, &mut lines);
    Ok(lines)
}

/// Chains reaches into lines that break wherever rivers meet or part.
fn join(reaches: &[RiverReach], dead_end: impl Fn(&RiverReach) -> RiverEnd) -> Vec<RiverLine> {
    #[derive(Default)]
    struct Junction<'a> {
        arriving: usize,
        leaving: Vec<&'a RiverReach>,
    }
    let mut junctions: HashMap<[u64; 3], Junction> = HashMap::new();
    for reach in reaches {
        junctions.entry(reach.from.place.bits()).or_default().leaving.push(reach);
        junctions.entry(reach.to.place.bits()).or_default().arriving += 1;
    }
    let onward = |place: &ChartedPoint| match &junctions[&place.bits()] {
        Junction { arriving: 1, leaving } if leaving.len() == 1 => Some(leaving[0]),
        _ => None,
    };
    let line_from = |first: &RiverReach| {
        let mut points = vec![(first.from.place.direction, first.surface_m(&first.from))];
        let mut last = first;
        for reach in std::iter::successors(Some(first), |reach| onward(&reach.to.place)) {
            let above_m = points[points.len() - 1].1;
            points.push((reach.to.place.direction, reach.surface_m(&reach.to).min(above_m)));
            last = reach;
        }
        let goes_on = !junctions[&last.to.place.bits()].leaving.is_empty();
        let ends = if goes_on { RiverEnd::River } else { dead_end(last) };
        RiverLine { points, discharge_m3s: last.discharge_m3s, basin_km2: last.basin_km2, ends }
    };
    let mut lines: Vec<RiverLine> =
        reaches.iter().filter(|reach| onward(&reach.from.place).is_none()).map(line_from).collect();
    lower_to_tributaries(&mut lines);
    lines
}

/// A line that has sunk to its ground takes the lines below it down too, so that no water climbs.
fn lower_to_tributaries(lines: &mut [RiverLine]) {
    let key = |place: DVec3| place.to_array().map(f64::to_bits);
    let mut leaving: HashMap<[u64; 3], Vec<usize>> = HashMap::new();
    for (index, line) in lines.iter().enumerate() {
        leaving.entry(key(line.points[0].0)).or_default().push(index);
    }
    let mut changed: Vec<usize> = (0..lines.len()).collect();
    while let Some(upper) = changed.pop() {
        let Some(&(end, end_m)) = lines[upper].points.last() else { continue };
        for &lower in leaving.get(&key(end)).into_iter().flatten() {
            if lines[lower].points[0].1 > end_m {
                lines[lower]
                    .points
                    .iter_mut()
                    .for_each(|(_, height_m)| *height_m = height_m.min(end_m));
                changed.push(lower);
            }
        }
    }
}
