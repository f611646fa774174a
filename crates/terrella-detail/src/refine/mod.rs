//! Makes each level from the one above: grow the rivers, weather the land, and cut its valleys.

mod base;
mod coast;
mod displace;
mod fans;
mod lakes;
mod ribs;
mod rock;
mod shores;
mod steps;
mod structure;
#[cfg(test)]
mod tests;
mod valleys;
mod walls;
mod weathering;

use std::sync::Arc;

use terrella_planet::Planet;
use terrella_planet::sphere::{ChartedPoint, TileId};

use super::forms::Forms;
use super::landscape::Landscape;
use super::level_context::FIRST_CARVED;
pub(super) use super::level_context::LevelContext;
pub(crate) use super::padded_tile::PaddedTile;
use super::patch::LatticePatch;
use super::rivers;
use super::rivers::{RiverReach, ValleySection};
use super::sheet::{APRON, FaceRasters, stitch};
pub(super) use base::VALLEY_SIDE_M;
pub(super) use lakes::each_in_room;
use steps::Workpiece;
pub(super) use walls::WALL_REACH;

/// Reaches are split until they are no longer than this, in samples.
pub(crate) const LONGEST_REACH: f64 = 3.4;
/// Reaches this far beyond the apron still shape it, or take tributaries that do.
pub(crate) const REACH_MARGIN: i32 = 24;

impl PaddedTile {
    pub fn new(planet: &Planet, id: TileId, parent: Option<&Self>, apron: i32) -> Self {
        let scale = LevelContext::new(planet, id.level);
        let patches = LatticePatch::around(id, apron);
        let landscape = match parent {
            Some(parent) => parent.sheets[0].landscape.clone(),
            None if scale.depth < FIRST_CARVED => Arc::new(Landscape::featureless(&patches[0])),
            None => {
                let of_cells =
                    |&patch: &LatticePatch| (0..scale.depth).fold(patch, |at, _| at.coarser());
                Arc::new(Landscape::new(planet, &patches.iter().map(of_cells).collect::<Vec<_>>()))
            }
        };
        let mut reaches = match parent {
            Some(parent) => inherited_reaches(&scale, &patches, parent),
            None => own_reaches(&scale, &patches, &landscape),
        };
        let forms = Forms::among_streams(&scale, (id, &patches), parent, &mut reaches);
        let has_children = apron == APRON;
        let sheets = sheets(&scale, (id, has_children), (&patches, &landscape), parent, &reaches);
        if has_children {
            reaches.retain(|reach| is_near(&patches, &reach.from.place, 2));
            reaches.shrink_to_fit();
        }

        Self { id, sheets, reaches, forms }.with_forms(&scale, parent)
    }
}

pub(crate) fn is_near(patches: &[LatticePatch], place: &ChartedPoint, margin: i32) -> bool {
    let holds = |patch: &LatticePatch| patch.grown(margin).holds(patch.lattice(place.chart));
    patches.iter().any(|patch| patch.face == place.face && holds(patch))
}

fn split<'a>(
    scale: &LevelContext,
    reaches: impl Iterator<Item = &'a RiverReach>,
    pieces: &mut Vec<RiverReach>,
) {
    let longest = LONGEST_REACH * scale.spacing_radians;
    let radius_m = scale.planet.grid.radius_m();
    reaches.for_each(|reach| reach.split_into(pieces, longest, radius_m));
}

fn inherited_reaches(
    scale: &LevelContext,
    patches: &[LatticePatch],
    parent: &PaddedTile,
) -> Vec<RiverReach> {
    let mut reaches = Vec::with_capacity(2 * parent.reaches.len());
    let is_wanted = |reach: &&RiverReach| is_near(patches, &reach.from.place, REACH_MARGIN);
    split(scale, parent.reaches.iter().filter(is_wanted), &mut reaches);
    let tributaries = rivers::grow(scale, parent, patches, &mut reaches);
    reaches.extend(tributaries);
    rivers::settle(scale, parent, &mut reaches);
    reaches
}

/// Levels above the first carved one need only what is drawn, and what holds lakes in.
fn own_reaches(
    scale: &LevelContext,
    patches: &[LatticePatch],
    landscape: &Landscape,
) -> Vec<RiverReach> {
    let planet = scale.planet;
    let water = &scale.planet.hydrology;
    let in_lake = |&&cell: &&usize| water.lakes.at(cell).is_some_and(|lake| !lake.is_regional());
    let is_mouth = |&cell: &usize| water.network.land_receiver(cell).is_none();
    // Lakes and deltas reach farther than valleys do.
    let mut cells = rivers::cells_near(planet, patches, 7);
    if !cells.iter().any(|cell| in_lake(&cell)) {
        cells.retain(is_mouth);
        cells.extend(rivers::cells_near(planet, patches, 4));
    }
    if scale.depth < FIRST_CARVED {
        let lakes = cells
            .iter()
            .filter(in_lake)
            .flat_map(|&cell| planet.grid.neighbours(cell).chain([cell]));
        let shores: Vec<usize> = lakes.filter(|&cell| !water.network.is_sea(cell)).collect();
        cells.retain(|&cell| water.discharge_m3s[cell] >= scale.least_drawn_m3s());
        cells.extend(shores);
    }
    cells.sort();
    cells.dedup();
    let mut whole = rivers::world_reaches(planet, &cells, scale.depth == FIRST_CARVED);
    for reach in &mut whole {
        let land = landscape.at(&reach.from.place);
        reach.section = ValleySection::of_world_river(&land, scale.spacing_m, reach.basin_km2);
    }
    let mut reaches = Vec::with_capacity(2 * whole.len());
    split(scale, whole.iter(), &mut reaches);
    reaches.iter_mut().for_each(|reach| reach.from.bud = reach.from.bud.aged());
    reaches
}

pub(crate) fn sheets(
    scale: &LevelContext,
    (id, has_children): (TileId, bool),
    (patches, landscape): (&[LatticePatch], &Arc<Landscape>),
    parent: Option<&PaddedTile>,
    reaches: &[RiverReach],
) -> Vec<FaceRasters> {
    let stand_in = (parent.is_none() && scale.depth > 0).then(|| {
        let coarser: Vec<LatticePatch> = patches.iter().map(LatticePatch::coarser).collect();
        let scale = LevelContext::new(scale.planet, coarser[0].level);
        let sheets = sheets(&scale, (id, true), (&coarser, landscape), None, &[]);
        PaddedTile { id, sheets, reaches: Vec::new(), forms: Forms::default() }
    });
    let parent = parent.or(stand_in.as_ref());
    let make = |&patch: &LatticePatch| {
        Workpiece::new(scale, (patch, landscape), parent, reaches, has_children).finish()
    };
    let mut sheets: Vec<FaceRasters> = patches.iter().map(make).collect();
    stitch(&mut sheets);
    sheets
}
