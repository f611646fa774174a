//! Makes each level from the one above: displace the ground, grow the rivers, and cut their valleys.

mod base;
mod displace;
mod lakes;
mod ridges;
mod valleys;

pub(super) use lakes::each_in_room;

use super::raster::Raster;
use super::rivers::{self, Reach};
use super::sheet::{Patch, Sheet, stitch};
use crate::hash::hash1;
use crate::sphere::{Face, Place, TileId};
use crate::{Detail, World};

/// Reaches are split until they are no longer than this, in samples.
const LONGEST_REACH: f64 = 3.4;
/// Reaches this far beyond the apron still shape it, or take tributaries that do.
const REACH_MARGIN: i32 = 24;

/// A tile with its surroundings: all that its children are made from.
pub(super) struct Window {
    pub id: TileId,
    /// The tile's own face comes first.
    pub sheets: Vec<Sheet>,
    pub reaches: Vec<Reach>,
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
        let fine = 1.0 + libm::pow(110.0 / spacing_m, 0.6);
        Self {
            world,
            depth: level - world.grid.level(),
            spacing_m: spacing_m as f32,
            spacing_radians: spacing_m / world.grid.radius_m(),
            key: hash1(world.recipe.seed_for("detail").key(), u32::from(level)),
            has_all_lakes: level > world.level_of(Detail::Regional),
            gain: (1.3 / (fine * (1.0 + spacing_m / 11_000.0))) as f32,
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
    /// `parent` is `None` at the world's own level.
    pub fn new(world: &World, id: TileId, parent: Option<&Self>) -> Self {
        let (scale, patches) = (Scale::new(world, id.level), Patch::around(id));
        let mut reaches = reaches(&scale, &patches, parent);
        let make = |&patch: &Patch| {
            let above = parent.and_then(|parent| Some((parent, parent.sheet(patch.face)?)));
            let mut sheet = match above {
                None => base::from_cells(&scale, patch),
                Some((parent, above)) => {
                    shape_ground(&scale, above.refined(patch), parent, &reaches)
                }
            };
            lakes::fill(&scale, &mut sheet, &reaches);
            if scale.depth >= FIRST_CARVED {
                valleys::seat_rivers(&scale, &mut sheet, &reaches);
            }
            sheet
        };
        let mut sheets: Vec<Sheet> = patches.iter().map(make).collect();
        stitch(&mut sheets);
        reaches.retain(|reach| is_near(&patches, &reach.from.place, 2));
        reaches.shrink_to_fit();
        Self { id, sheets, reaches }
    }

    pub fn sheet(&self, face: Face) -> Option<&Sheet> {
        self.sheets.iter().find(|sheet| sheet.patch.face == face)
    }

    /// The ground's height at a place, read on the face that holds it.
    fn ground_m(&self, place: &Place) -> Option<f32> {
        let sheet = self.sheet(place.face)?;
        Some(sheet.ground_m.sample(sheet.patch.min, sheet.patch.lattice(place.chart)))
    }
}

fn is_near(patches: &[Patch], place: &Place, margin: i32) -> bool {
    let holds = |patch: &Patch| patch.grown(margin).holds(patch.lattice(place.chart));
    patches.iter().any(|patch| patch.face == place.face && holds(patch))
}

fn reaches(scale: &Scale, patches: &[Patch], parent: Option<&Window>) -> Vec<Reach> {
    let world = scale.world;
    let longest = LONGEST_REACH * scale.spacing_radians;
    let mut reaches = Vec::new();
    let split_into = |reaches: &mut Vec<Reach>, reach: &Reach| {
        reach.split_into(reaches, longest, world.grid.radius_m());
    };
    if let Some(parent) = parent.filter(|_| scale.depth > FIRST_CARVED) {
        let is_wanted = |reach: &&Reach| is_near(patches, &reach.from.place, REACH_MARGIN);
        parent.reaches.iter().filter(is_wanted).for_each(|reach| split_into(&mut reaches, reach));
        for tributary in rivers::grow(scale, parent, patches, &reaches) {
            split_into(&mut reaches, &tributary);
        }
        return reaches;
    }
    // Levels above the first carved one need only what is drawn, and what holds lakes in.
    let water = &world.hydrology;
    let touches_lake = |cell: usize| {
        world
            .grid
            .neighbours(cell)
            .any(|other| water.lakes.at(other).is_some_and(|lake| !lake.is_regional()))
    };
    let is_needed = |&cell: &usize| {
        scale.depth == FIRST_CARVED
            || water.discharge_m3s[cell] >= scale.least_drawn_m3s()
            || touches_lake(cell)
    };
    let cells = rivers::cells_near(world, patches, 6).into_iter().filter(is_needed);
    for reach in rivers::world_reaches(world, cells, scale.depth == FIRST_CARVED) {
        split_into(&mut reaches, &reach);
    }
    reaches
}

fn shape_ground(scale: &Scale, mut sheet: Sheet, parent: &Window, reaches: &[Reach]) -> Sheet {
    let lift: Raster = match scale.depth {
        FIRST_CARVED => ridges::draw(scale, &sheet.patch),
        depth => Raster::uniform(sheet.patch.size(), f32::from(depth > FIRST_CARVED)),
    };
    let smooth_m = sheet.ground_m.clone();
    let lift_m = displace::displace(scale, &mut sheet, &smooth_m, &lift);
    if scale.depth >= FIRST_CARVED && !reaches.is_empty() {
        valleys::carve(scale, &mut sheet, &lift_m, parent, reaches);
        valleys::draw_plains_and_channels(scale, &mut sheet, reaches);
    }
    displace::note_exposure(scale, &mut sheet, &smooth_m);
    sheet
}
