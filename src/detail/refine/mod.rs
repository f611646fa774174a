//! Makes each level from the one above: grow the rivers, weather the land, and cut its valleys.

mod base;
mod coast;
mod displace;
mod fans;
mod gullies;
mod lakes;
mod rock;
mod shores;
mod structure;
#[cfg(test)]
mod tests;
mod valleys;
mod walls;

use std::sync::Arc;

pub(super) use base::VALLEY_SIDE_M;
pub(super) use lakes::each_in_room;
pub(super) use walls::WALL_REACH;

use super::bumps::bumps;
use super::forms::{self, Forms};
use super::landscape::Landscape;
use super::raster::Raster;
use super::rivers::{self, Reach, Section};
use super::sheet::{NARROW_APRON, Patch, Sheet, refined_with_rim, stitch};
use super::subdivision::Smooth;
use crate::base::hash::hash1;
use crate::sphere::{Face, Place, TileId};
use crate::{Detail, World};

/// Reaches are split until they are no longer than this, in samples.
const LONGEST_REACH: f64 = 3.4;
/// Reaches this far beyond the apron still shape it, or take tributaries that do.
const REACH_MARGIN: i32 = 24;

/// Slopes add up level by level, so forms much broader or finer than these are gentler.
const BROADEST_STEEP_M: f64 = 8000.0;
const FINEST_STEEP_M: f64 = 170.0;

/// A tile with its surroundings: all that its children are made from.
pub(super) struct Window {
    pub id: TileId,
    /// The tile's own face comes first.
    pub sheets: Vec<Sheet>,
    pub reaches: Vec<Reach>,
    pub forms: Forms,
}

/// What is the same throughout one level.
pub(super) struct Scale<'w> {
    pub world: &'w World,
    /// Levels below the world's own.
    pub depth: u8,
    pub spacing_m: f32,
    pub spacing_radians: f64,
    pub key: u32,
    pub has_all_lakes: bool,
    /// The share of the land's ruggedness that shows at this level.
    gain: f32,
}

impl<'w> Scale<'w> {
    pub fn new(world: &'w World, level: u8) -> Self {
        let spacing_m = world.grid.level_spacing_m(level);
        // Slopes add up level by level, so both the broadest and the finest forms are gentler.
        let fine = 1.0 + libm::pow(FINEST_STEEP_M / spacing_m, 0.68);
        Self {
            world,
            depth: level - world.grid.level(),
            spacing_m: spacing_m as f32,
            spacing_radians: spacing_m / world.grid.radius_m(),
            key: hash1(world.recipe.seed_for("detail").key(), u32::from(level)),
            has_all_lakes: level > world.level_of(Detail::Regional),
            gain: (1.7 / (fine * (1.0 + spacing_m / BROADEST_STEEP_M))) as f32,
        }
    }

    /// The typical height of this level's detail, on ground of a given ruggedness.
    #[inline(always)]
    pub fn unit_m(&self, ruggedness: f32) -> f32 {
        ruggedness.max(1e-4) * self.gain * self.spacing_m
    }

    pub fn least_drawn_m3s(&self) -> f32 {
        rivers::least_drawn_m3s(self.spacing_m)
    }
}

/// The depth at which the world's rivers are first carved; it is the simple world's.
const FIRST_CARVED: u8 = 2;

impl Window {
    /// Windows down to the simple world's are made straight from the cells under them.
    pub fn needs_parent(world: &World, id: TileId) -> bool {
        id.level > world.grid.level() + FIRST_CARVED
    }

    pub fn new(world: &World, id: TileId, parent: Option<&Self>, apron: i32) -> Self {
        let (scale, patches) = (Scale::new(world, id.level), Patch::around(id, apron));
        let landscape = match parent {
            Some(parent) => parent.sheets[0].landscape.clone(),
            None if scale.depth < FIRST_CARVED => Arc::new(Landscape::featureless(&patches[0])),
            None => {
                let of_cells = |&patch: &Patch| (0..scale.depth).fold(patch, |at, _| at.coarser());
                Arc::new(Landscape::new(world, &patches.iter().map(of_cells).collect::<Vec<_>>()))
            }
        };
        let mut reaches = match parent {
            Some(parent) => inherited_reaches(&scale, &patches, parent),
            None => own_reaches(&scale, &patches, &landscape),
        };
        forms::bury_streams(&scale, &patches[0], &mut reaches);
        let has_children = apron > NARROW_APRON;
        let sheets = sheets(&scale, (id, has_children), (&patches, &landscape), parent, &reaches);
        if has_children {
            reaches.retain(|reach| is_near(&patches, &reach.from.place, 2));
            reaches.shrink_to_fit();
        }

        Self { id, sheets, reaches, forms: Forms::default() }.with_forms(&scale, parent)
    }

    pub fn sheet(&self, face: Face) -> Option<&Sheet> {
        self.sheets.iter().find(|sheet| sheet.patch.face == face)
    }

    /// The ground's height at a place, read on the face that holds it.
    #[inline(always)]
    pub fn ground_m(&self, place: &Place) -> Option<f32> {
        let sheet = self.sheet(place.face)?;
        Some(sheet.ground_m.sample(sheet.patch.min, sheet.patch.lattice(place.chart)))
    }
}

fn is_near(patches: &[Patch], place: &Place, margin: i32) -> bool {
    let holds = |patch: &Patch| patch.grown(margin).holds(patch.lattice(place.chart));
    patches.iter().any(|patch| patch.face == place.face && holds(patch))
}

fn split<'a>(scale: &Scale, reaches: impl Iterator<Item = &'a Reach>, pieces: &mut Vec<Reach>) {
    let (longest, radius_m) = (LONGEST_REACH * scale.spacing_radians, scale.world.grid.radius_m());
    reaches.for_each(|reach| reach.split_into(pieces, longest, radius_m));
}

fn inherited_reaches(scale: &Scale, patches: &[Patch], parent: &Window) -> Vec<Reach> {
    let mut reaches = Vec::with_capacity(2 * parent.reaches.len());
    let is_wanted = |reach: &&Reach| is_near(patches, &reach.from.place, REACH_MARGIN);
    split(scale, parent.reaches.iter().filter(is_wanted), &mut reaches);
    let tributaries = rivers::grow(scale, parent, patches, &mut reaches);
    reaches.extend(tributaries);
    reaches
}

/// Levels above the first carved one need only what is drawn, and what holds lakes in.
fn own_reaches(scale: &Scale, patches: &[Patch], landscape: &Landscape) -> Vec<Reach> {
    let (world, water) = (scale.world, &scale.world.hydrology);
    let in_lake = |&&cell: &&usize| water.lakes.at(cell).is_some_and(|lake| !lake.is_regional());
    let is_mouth = |&cell: &usize| water.network.land_receiver(cell).is_none();
    // Lakes and deltas reach farther than valleys do.
    let mut cells = rivers::cells_near(world, patches, 7);
    if !cells.iter().any(|cell| in_lake(&cell)) {
        cells.retain(is_mouth);
        cells.extend(rivers::cells_near(world, patches, 4));
    }
    if scale.depth < FIRST_CARVED {
        let lakes = cells
            .iter()
            .filter(in_lake)
            .flat_map(|&cell| world.grid.neighbours(cell).chain([cell]));
        let shores: Vec<usize> = lakes.filter(|&cell| !water.network.is_sea(cell)).collect();
        cells.retain(|&cell| water.discharge_m3s[cell] >= scale.least_drawn_m3s());
        cells.extend(shores);
    }
    cells.sort();
    cells.dedup();
    let mut whole = rivers::world_reaches(world, &cells, scale.depth == FIRST_CARVED);
    for reach in &mut whole {
        let land = landscape.at(&reach.from.place);
        reach.section = Section::of_world_river(&land, scale.spacing_m, reach.basin_km2);
    }
    let mut reaches = Vec::with_capacity(2 * whole.len());
    split(scale, whole.iter(), &mut reaches);
    reaches.iter_mut().for_each(|reach| reach.from.bud = reach.from.bud.aged());
    reaches
}

fn sheets(
    scale: &Scale,
    (id, has_children): (TileId, bool),
    (patches, landscape): (&[Patch], &Arc<Landscape>),
    parent: Option<&Window>,
    reaches: &[Reach],
) -> Vec<Sheet> {
    let stand_in = (parent.is_none() && scale.depth > 0).then(|| {
        let coarser: Vec<Patch> = patches.iter().map(Patch::coarser).collect();
        let scale = Scale::new(scale.world, coarser[0].level);
        let sheets = sheets(&scale, (id, true), (&coarser, landscape), None, &[]);
        Window { id, sheets, reaches: Vec::new(), forms: Forms::default() }
    });
    let parent = parent.or(stand_in.as_ref());
    let make = |&patch: &Patch| {
        let mut sheet = match parent.and_then(|parent| Some((parent, parent.sheet(patch.face)?))) {
            None => base::from_cells(scale, patch, landscape),
            Some((parent, above)) => shape_ground(scale, patch, (parent, above), reaches),
        };
        let shaped_m =
            (scale.depth >= FIRST_CARVED && has_children).then(|| sheet.ground_m.clone());
        if scale.depth >= FIRST_CARVED {
            valleys::draw_plains_and_channels(scale, &mut sheet, reaches);
        }
        lakes::fill(scale, &mut sheet, reaches);
        if let Some(shaped_m) = shaped_m {
            displace::hand_down(scale, &mut sheet, &shaped_m);
        }
        if scale.depth >= FIRST_CARVED && !reaches.is_empty() {
            valleys::seat_rivers(scale, &mut sheet, reaches);
        }
        super::desert::find_beds(scale, &mut sheet);
        sheet
    };
    let mut sheets: Vec<Sheet> = patches.iter().map(make).collect();
    stitch(&mut sheets);
    sheets
}

fn shape_ground(
    scale: &Scale,
    patch: Patch,
    (parent, above): (&Window, &Sheet),
    reaches: &[Reach],
) -> Sheet {
    let mut sheet = above.refined(patch);
    let rises_m = if scale.depth <= FIRST_CARVED {
        sheet.rock_m = above.rock_m.refined(patch.min / 2 - above.patch.min, patch.size());
        coast::shift(scale, &mut sheet);
        if scale.depth < FIRST_CARVED {
            sheet.ground_m = sheet.rock_m.clone();
            return sheet;
        }
        structure::raise(scale, &mut sheet, above, reaches);
        // The steps below leave the seabed of this level as it is.
        if reaches.is_empty() && sheet.rock_m.is_nowhere_above(0.0) {
            sheet.ground_m = sheet.rock_m.clone();
            sheet.away = Raster::uniform(patch.size(), WALL_REACH);
            return sheet;
        }
        Raster::uniform(patch.size(), 0.0)
    } else {
        let facets = displace::facets(scale);
        let rock_m = refined_with_rim(&parent.sheets, above, &patch, |sheet| &sheet.rock_m, facets);
        let fill_m = refined_with_rim(&parent.sheets, above, &patch, |sheet| &sheet.fill_m, Smooth);
        displace::weather(scale, &mut sheet, &rock_m, &fill_m)
    };
    rock::fold(scale, &mut sheet);
    rock::bench(scale, &mut sheet);
    fans::spread(scale, &mut sheet, reaches);

    let bumps = bumps(scale.key, &patch);
    displace::fray(&mut sheet.plain, &bumps, 1.5);
    displace::fray(&mut sheet.channel, &bumps, 0.7);
    displace::fray(&mut sheet.lake_room, &bumps, 1.3);
    rock::dissolve(scale, &mut sheet, &bumps);
    let land_m = sheet.rock_m.higher(&sheet.fill_m);
    let mut cuts = walls::cut(scale, &patch, [&land_m, &bumps], reaches);
    gullies::cut(scale, &patch, [&land_m, &rises_m], reaches, &mut cuts.shown_m);
    displace::combine(scale, &mut sheet, cuts, &bumps, &rises_m);
    displace::note_exposure(scale, &mut sheet, &bumps);
    sheet
}
