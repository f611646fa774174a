//! A tile with its apron, from which its children are refined.

use terrella_planet::Planet;
use terrella_planet::sphere::{ChartedPoint, Face, TileId};

use super::forms::Forms;
use super::level_context::FIRST_CARVED;
use super::rivers::RiverReach;
use super::sheet::FaceRasters;

/// A tile with its surroundings: all that its children are made from.
pub(crate) struct PaddedTile {
    pub id: TileId,
    /// The tile's own face comes first.
    pub sheets: Vec<FaceRasters>,
    pub reaches: Vec<RiverReach>,
    pub forms: Forms,
}

impl PaddedTile {
    /// Windows down to the simple world's are made straight from the cells under them.
    pub fn needs_parent(planet: &Planet, id: TileId) -> bool {
        id.level > planet.grid.level() + FIRST_CARVED
    }

    pub fn sheet(&self, face: Face) -> Option<&FaceRasters> {
        self.sheets.iter().find(|sheet| sheet.patch.face == face)
    }

    /// The ground's height at a place, read on the face that holds it.
    #[inline(always)]
    pub fn ground_m(&self, place: &ChartedPoint) -> Option<f32> {
        let sheet = self.sheet(place.face)?;
        Some(sheet.ground_m.sample(sheet.patch.min, sheet.patch.lattice(place.chart)))
    }
}
