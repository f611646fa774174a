//! The named levels of detail, and which level of the quadtree each is.

use std::ops::RangeInclusive;

use super::Planet;
use crate::sphere::TILE_INTERVALS;
use crate::{Error, Result};

const FINEST_SPACING_M: f64 = 5.0;
/// 2048 samples along a face.
const FINEST_SIMPLE_LEVEL: u8 = 11;

/// How much detail to read.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Detail {
    /// The world's own cells.
    World,
    /// Four samples a cell.
    Simple,
    /// Sixteen samples a cell.
    Regional,
    /// The level whose samples are nearest to this many metres apart.
    SpacingM(f64),
}

impl Planet {
    pub fn level_of(&self, detail: Detail) -> u8 {
        match detail {
            Detail::World => self.grid.level(),
            Detail::Simple => self.grid.level() + 2,
            Detail::Regional => self.grid.level() + 4,
            Detail::SpacingM(metres) => self.level_at_least(metres * std::f64::consts::SQRT_2),
        }
    }

    pub fn checked_level(&self, detail: Detail) -> Result<u8> {
        if let Detail::SpacingM(metres) = detail {
            Error::unless_within("spacing-m", Some(metres), 0.001..=1e8)?;
        }
        Ok(self.level_of(detail))
    }

    /// From the level at which one tile covers a face to the simple world's own.
    pub fn simple_levels(&self) -> RangeInclusive<u8> {
        let finest = self.level_of(Detail::Simple).min(FINEST_SIMPLE_LEVEL);
        finest.min(TILE_INTERVALS.ilog2() as u8)..=finest
    }

    /// The first level at 5 m a sample or finer, and never coarser than the regional maps.
    pub fn finest_level(&self) -> u8 {
        (self.grid.level() + 4..24)
            .find(|&level| self.grid.level_spacing_m(level) <= FINEST_SPACING_M)
            .unwrap_or(24)
    }

    /// The coarsest level whose samples are at most `spacing_m` apart, or else the finest.
    pub fn level_at_least(&self, spacing_m: f64) -> u8 {
        let finest = self.finest_level();
        (self.grid.level()..finest)
            .find(|&level| self.grid.level_spacing_m(level) <= spacing_m)
            .unwrap_or(finest)
    }
}
