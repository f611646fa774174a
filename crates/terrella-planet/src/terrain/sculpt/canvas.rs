//! Terrain with strokes on it, which can take back the latest without starting again.

use std::collections::VecDeque;
use std::sync::Arc;

use super::site::{Painted, StrokeContext};
use super::writes::{Target, Write};
use super::{Brush, SculptMark, Stroke, coasts, mountains, range, retouch, waters};
use crate::base::math::smoothstep;
use crate::base::stored::{LayerSink, LayerSource, Stored};
use crate::terrain::tools::filters::update;
use crate::terrain::{Terrain, roughness};
use crate::{Progress, Recipe, Result};

/// What the latest strokes overwrote is kept up to this many values, of 8 bytes each. Older
/// strokes are taken back by drawing the rest again.
const MOST_VALUES_KEPT: usize = 8 << 20;
/// A save keeps less of it.
const MOST_VALUES_SAVED: usize = 1 << 20;
const MOST_STROKES_SAVED: usize = 32;
/// A rift valley is gone from ground that has moved this far.
const RIFT_ERASED_BY_M: f32 = 600.0;

/// Heights are measured from the sea that the land was made with.
#[derive(Clone)]
pub struct SculptCanvas {
    pub terrain: Arc<Terrain>,
    /// For each of the latest strokes, the writes that undo it.
    undoing: VecDeque<Arc<[Write]>>,
}

fn paint(site: &StrokeContext) -> Painted {
    match site.stroke.brush {
        Brush::Land => coasts::land(site),
        Brush::Sea => coasts::sea(site),
        Brush::Range => range::range(site),
        Brush::Plateau => mountains::plateau(site),
        Brush::Volcano => mountains::volcanoes(site),
        Brush::Crater => mountains::craters(site),
        Brush::Raise | Brush::Lower => retouch::lift(site),
        Brush::Smooth => retouch::smooth(site),
        Brush::Roughen => retouch::roughen(site),
        Brush::Wetter | Brush::Warmer => retouch::weather(site),
        Brush::River => waters::river(site),
        Brush::Lake => waters::lake(site),
        _ => unreachable!("a stroke that paints the cover is fine"),
    }
}

impl SculptCanvas {
    pub fn new(terrain: Arc<Terrain>) -> Self {
        Self { terrain, undoing: VecDeque::new() }
    }

    pub fn draw(&mut self, stroke: &Stroke, recipe: &Recipe, progress: &Progress) -> Result<()> {
        if stroke.is_fine(recipe) {
            self.undoing.push_back(Arc::default());
            return Ok(());
        }
        let writes = {
            let site = StrokeContext::new(stroke, recipe, &self.terrain, progress)?;
            progress.check()?;
            let painted = paint(&site);
            progress.check()?;
            writes_of(&site, painted)
        };
        progress.check()?;
        let terrain = Arc::make_mut(&mut self.terrain);
        self.undoing.push_back(writes.iter().map(|write| write.apply(terrain)).collect());

        let mut kept: usize = self.undoing.iter().map(values_in).sum();
        while kept > MOST_VALUES_KEPT && self.undoing.len() > 1 {
            kept -= self.undoing.pop_front().as_ref().map_or(0, values_in);
        }
        Ok(())
    }

    /// The same without its last `count` strokes, if it remembers so many.
    pub fn taken_back(&self, count: usize) -> Option<Self> {
        let mut canvas = self.clone();
        let kept = self.undoing.len().checked_sub(count)?;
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
        let before = &self.terrain;
        let mut terrain = Terrain::clone(&self.terrain);
        update(&mut terrain.elevation_m, |_, metres| metres - sea_level_m);
        if terrain.marks.get(SculptMark::LakeLevelM).is_some() {
            let levels_m =
                terrain.marks.field_mut(SculptMark::LakeLevelM, before.elevation_m.grid());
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

    /// Stores how to undo the latest strokes, under 1/ for the last, 2/ for the one before, and so on.
    pub fn store_undoing<'a>(&'a self, sink: &mut LayerSink<'a>) {
        let mut saved = 0;
        for (back, writes) in (1..=MOST_STROKES_SAVED).zip(self.undoing.iter().rev()) {
            saved += values_in(writes);
            if saved > MOST_VALUES_SAVED {
                return;
            }
            sink.under(&format!("{back}/"), |sink| {
                // A stroke may have changed nothing.
                sink.put::<u8>("kept", &[]);
                writes.iter().for_each(|write| write.store(sink));
            });
        }
    }

    pub fn restore(terrain: Arc<Terrain>, source: &mut LayerSource) -> Stored<Self> {
        let mut undoing = VecDeque::new();
        let strokes = (1..=MOST_STROKES_SAVED).map(|back| source.under(&format!("{back}/")));
        for mut source in strokes.take_while(|source| !source.layers.is_empty()) {
            undoing.push_front(Write::restore_all(terrain.elevation_m.grid(), &mut source)?.into());
        }
        Ok(Self { terrain, undoing })
    }
}

fn values_in(writes: &Arc<[Write]>) -> usize {
    writes.iter().map(Write::len).sum()
}

/// Roughness changes by the difference that the stroke makes to its slopes. It cannot be measured
/// afresh, since the generator's also knew each region's character.
fn writes_of(site: &StrokeContext, painted: Painted) -> Vec<Write> {
    let cells = site.region.cells();
    let terrain = site.terrain;
    let mut writes = Vec::new();
    if let Some(painted_m) = painted.heights_m {
        let rise_m = site.each(|i| (painted_m[i] - site.ground_m[i]) * site.within_reach(i));
        let after_m = site.each(|i| site.ground_m[i] + rise_m[i]);
        let [rough_before, rough_after] = [&site.ground_m, &after_m]
            .map(|m| roughness::measure_region(&site.region, m, site.recipe.roughness as f32));
        writes.extend(Write::of(Target::Elevation, terrain, cells, |i, metres| metres + rise_m[i]));
        writes.extend(Write::of(Target::Roughness, terrain, cells, |i, before| {
            let after = (before + (rough_after[i] - rough_before[i])).max(before.min(0.02));
            after * painted.roughening.get(i).unwrap_or(&1.0)
        }));
        writes.extend(Write::of(Target::Rift, terrain, cells, |i, rift| {
            (rift * smoothstep(RIFT_ERASED_BY_M, 0.0, rise_m[i].abs())).round()
        }));
    }
    for (mark, values) in painted.marks {
        writes.extend(Write::of(Target::Mark(mark), terrain, cells, |i, _| values[i]));
    }
    writes
}
