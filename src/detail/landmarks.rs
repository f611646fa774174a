//! Whether detail will put a form at a cell, answered without making a tile.

use super::refine::Scale;
use super::{forms, rivers};
use crate::{Detail, World};

impl World {
    pub(crate) fn has_volcano(&self, cell: usize) -> bool {
        forms::is_volcano(&Scale::new(self, self.level_of(Detail::Regional)), cell)
    }

    /// `cell` is the last of a river.
    pub(crate) fn has_delta(&self, cell: usize) -> bool {
        rivers::world_reaches(self, &[cell], true).iter().any(|reach| reach.in_delta)
    }
}
