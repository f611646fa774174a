//! Terrain with strokes on it, which can take back the latest without starting again.

use std::collections::VecDeque;
use std::sync::Arc;

use super::site::{Painted, Site};
use super::{Mark, Stroke};
use crate::base::math::smoothstep;
use crate::terrain::tools::filters::update;
use crate::terrain::{Terrain, roughness};
use crate::{Recipe, Result};

/// What the latest strokes overwrote is kept up to this many values, of 8 bytes each. Older
/// strokes are taken back by drawing the rest again.
const MOST_VALUES_KEPT: usize = 8 << 20;
/// However many strokes are piled up, the ground stays within this of the sea.
const HEIGHT_LIMIT_M: f32 = 200_000.0;
/// A rift valley is gone from ground that has moved this far.
const RIFT_ERASED_BY_M: f32 = 600.0;

/// Heights are measured from the sea that the land was made with.
#[derive(Clone)]
pub(crate) struct Canvas {
    pub terrain: Arc<Terrain>,
    /// For each of the latest strokes, the writes that undo it.
    undoing: VecDeque<Arc<[Write]>>,
}

#[derive(Clone, Copy)]
enum Target {
    Elevation,
    Roughness,
    Rift,
    Mark(Mark),
}

enum Write {
    Cells(Target, Vec<(u32, f32)>),
    Remove(Mark),
}

impl Canvas {
    pub fn new(terrain: Arc<Terrain>) -> Self {
        Self { terrain, undoing: VecDeque::new() }
    }

    pub fn draw(&mut self, stroke: &Stroke, recipe: &Recipe) -> Result<()> {
        let writes = {
            let site = Site::new(stroke, recipe, &self.terrain)?;
            writes_of(&site, site.paint())
        };
        let terrain = Arc::make_mut(&mut self.terrain);
        self.undoing.push_back(writes.iter().map(|write| write.apply(terrain)).collect());

        let values = |writes: &Arc<[Write]>| writes.iter().map(Write::values).sum::<usize>();
        let mut kept: usize = self.undoing.iter().map(values).sum();
        while kept > MOST_VALUES_KEPT && self.undoing.len() > 1 {
            kept -= self.undoing.pop_front().as_ref().map_or(0, values);
        }
        Ok(())
    }

    /// The same without its last `count` strokes, if it remembers so many.
    pub fn taken_back(&self, count: usize) -> Option<Self> {
        let (mut canvas, kept) = (self.clone(), self.undoing.len().checked_sub(count)?);
        for writes in canvas.undoing.split_off(kept).iter().rev() {
            let terrain = Arc::make_mut(&mut canvas.terrain);
            writes.iter().rev().for_each(|write| drop(write.apply(terrain)));
        }
        Some(canvas)
    }

    /// The terrain as measured from a sea that stands higher or lower.
    pub fn flooded(&self, sea_level_m: f32, recipe: &Recipe) -> Arc<Terrain> {
        if sea_level_m == 0.0 {
            return self.terrain.clone();
        }
        let (before, mut terrain) = (&self.terrain, Terrain::clone(&self.terrain));
        update(&mut terrain.elevation_m, |_, metres| metres - sea_level_m);
        if terrain.marks.get(Mark::LakeLevelM).is_some() {
            let levels_m = terrain.marks.field_mut(Mark::LakeLevelM, before.elevation_m.grid());
            update(levels_m, |_, metres| if metres == 0.0 { 0.0 } else { metres - sea_level_m });
        }
        if sea_level_m < 0.0 {
            // The seabed's slopes counted for little while it was under water.
            let bare = roughness::measure(&terrain.elevation_m, None, recipe.roughness as f32);
            update(&mut terrain.roughness, |cell, roughness| {
                let was_sea = smoothstep(0.0, -100.0, before.elevation_m[cell]);
                roughness + was_sea * (bare[cell] - roughness).max(0.0)
            });
        }
        terrain.into()
    }
}

impl Write {
    /// Returns the write that undoes it.
    fn apply(&self, terrain: &mut Terrain) -> Self {
        let (target, values) = match self {
            Self::Cells(target, values) => (*target, values),
            Self::Remove(mark) => {
                terrain.marks.remove(*mark);
                return Self::Remove(*mark);
            }
        };
        let swap = |field: &mut [f32]| {
            let one = |&(cell, value): &(u32, f32)| {
                (cell, std::mem::replace(&mut field[cell as usize], value))
            };
            Self::Cells(target, values.iter().map(one).collect())
        };
        match target {
            Target::Elevation => swap(&mut terrain.elevation_m),
            Target::Roughness => swap(&mut terrain.roughness),
            Target::Rift => {
                let one = |&(cell, value): &(u32, f32)| {
                    (cell, std::mem::replace(&mut terrain.rift[cell as usize], value as u8).into())
                };
                Self::Cells(target, values.iter().map(one).collect())
            }
            Target::Mark(mark) => {
                let is_first = terrain.marks.get(mark).is_none();
                let undoing = swap(terrain.marks.field_mut(mark, terrain.elevation_m.grid()));
                if is_first { Self::Remove(mark) } else { undoing }
            }
        }
    }

    fn values(&self) -> usize {
        match self {
            Self::Cells(_, values) => values.len(),
            Self::Remove(_) => 0,
        }
    }
}

/// Roughness changes by the difference that the stroke makes to its slopes. It cannot be measured
/// afresh, since the generator's also knew each region's character.
fn writes_of(site: &Site, painted: Painted) -> Vec<Write> {
    let (cells, terrain) = (site.region.cells(), site.terrain);
    let changes = |target: Target, before: &dyn Fn(usize) -> f32, after: &dyn Fn(usize) -> f32| {
        let values = cells.iter().enumerate().map(|(i, &cell)| (cell, after(i)));
        Write::Cells(target, values.filter(|&(c, value)| value != before(c as usize)).collect())
    };
    let mut writes = Vec::new();
    if let Some(painted_m) = painted.heights_m {
        let rise_m = site.each(|i| (painted_m[i] - site.ground_m[i]) * site.within_reach(i));
        let after_m = site.each(|i| site.ground_m[i] + rise_m[i]);
        let [rough_before, rough_after] = [&site.ground_m, &after_m]
            .map(|m| roughness::measure_region(&site.region, m, site.recipe.roughness as f32));
        writes.push(changes(Target::Elevation, &|cell| terrain.elevation_m[cell], &|i| {
            let metres = terrain.elevation_m[cells[i] as usize] + rise_m[i];
            metres.clamp(-HEIGHT_LIMIT_M, HEIGHT_LIMIT_M)
        }));
        writes.push(changes(Target::Roughness, &|cell| terrain.roughness[cell], &|i| {
            let before = terrain.roughness[cells[i] as usize];
            let after = (before + (rough_after[i] - rough_before[i])).max(before.min(0.02));
            (after * painted.roughening.get(i).unwrap_or(&1.0)).min(1.0)
        }));
        writes.push(changes(Target::Rift, &|cell| terrain.rift[cell].into(), &|i| {
            let left = smoothstep(RIFT_ERASED_BY_M, 0.0, rise_m[i].abs());
            (f32::from(terrain.rift[cells[i] as usize]) * left).round()
        }));
    }
    for (mark, values) in painted.marks {
        let (least, most) = mark.limits();
        let before = |cell| terrain.marks.at(mark, cell);
        writes.push(changes(Target::Mark(mark), &before, &|i| values[i].clamp(least, most)));
    }
    writes.retain(|write| write.values() > 0);
    writes
}
