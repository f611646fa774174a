//! Landforms that have a shape of their own: volcanoes, craters, coasts, pans, the work of rivers on
//! plains, and that of ice.
//!
//! They are laid on the finished tile, so they are as sharp as each level allows. Each sample's
//! change depends only on its place and on its own values, never on its neighbours', so seams stay
//! exact. Some forms follow from the world's cells. The rest are born beside a window's reaches, at
//! the one level where they are a few samples wide, and are handed down as a list. Volcanoes, craters
//! and glaciers turn the streams that they would dam, and lakes take them in.

mod atolls;
mod braids;
mod canvas;
mod coasts;
mod course;
mod craters;
mod glaciers;
mod ice_flow;
mod ice_margins;
mod ice_outline;
#[cfg(test)]
mod ice_tests;
mod list;
mod margin_troughs;
mod marginal_streams;
#[cfg(test)]
mod mouth_tests;
mod noise;
mod obstacles;
mod oxbows;
mod pans;
mod sample_grid;
mod scoured;
#[cfg(test)]
mod stream_tests;
mod summits;
mod terraces;
#[cfg(test)]
mod test_ground;
#[cfg(test)]
mod test_support;
#[cfg(test)]
mod tests;
mod volcano_apron;
mod volcanoes;

use terrella_planet::sphere::TileId;

use super::level_context::FIRST_CARVED;
use super::patch::LatticePatch;
use super::raster::Raster;
use super::refine::{LevelContext, PaddedTile, REACH_MARGIN};
use super::rivers::RiverReach;
use super::sheet::APRON;
use super::tile::DetailTile;
pub(super) use braids::is_braided;
pub(super) use canvas::LandformCanvas;
use canvas::{Cap, LandformSite, cover_with, is_due};
pub(super) use coasts::SHORES_SHOWN_M;
pub(super) use ice_flow::may_feed_glaciers;
pub(super) use list::Forms;
pub(super) use margin_troughs::lower_streams;
pub(super) use volcano_apron::build_aprons;
pub(super) use volcanoes::is_volcano;

impl PaddedTile {
    /// Adds the forms that follow from its ground.
    pub(crate) fn with_forms(self, scale: &LevelContext, parent: Option<&Self>) -> Self {
        let Some(above) = parent else { return self };
        let parent = &above.forms;
        let near = Cap::around(scale, self.id, 2);
        let apron = Cap::around(scale, self.id, APRON);
        let mut glaciers =
            glaciers::refined(scale, handed_down(&parent.glaciers, Vec::new(), &apron));
        let (margins, margin_bends) = ice_margins::of(scale, (above, &self), &glaciers, &apron);
        let born = glaciers::born(scale, &self, &mut glaciers);
        glaciers.extend(handed_down(&[], born, &apron));
        let forms = Forms {
            terraces: handed_down(&parent.terraces, terraces::born(scale, &self), &near),
            braids: handed_down(&parent.braids, braids::born(scale, &self), &near),
            glaciers,
            margins,
            margin_bends,
            bends: handed_down(&parent.bends, oxbows::born(scale, &self), &near),
            ..self.forms
        };
        Self { forms, ..self }
    }
}

impl Forms {
    /// The forms that contend with the streams, which they turn or take in.
    pub(crate) fn among_streams(
        scale: &LevelContext,
        (id, patches): (TileId, &[LatticePatch]),
        parent: Option<&PaddedTile>,
        reaches: &mut [RiverReach],
    ) -> Self {
        let with_reaches = Cap::around(scale, id, APRON + REACH_MARGIN);
        volcano_apron::clear_of_streams(scale, (&patches[0], &with_reaches), reaches);
        let wider: Vec<LatticePatch> = patches.iter().map(|at| at.grown(REACH_MARGIN)).collect();
        let craters = match parent {
            Some(parent) => {
                let born = craters::born(scale, &wider, reaches);
                handed_down(&parent.forms.craters, born, &with_reaches)
            }
            None => craters::from_cells(scale, &wider),
        };
        if scale.depth >= FIRST_CARVED {
            obstacles::turn_streams(scale, &craters, reaches);
            craters::capture_streams(scale, &craters, reaches);
        }
        let Some(parent) = parent else { return Self { craters, ..Self::default() } };
        let near = Cap::around(scale, id, APRON);
        let basins = handed_down(&parent.forms.basins, scoured::born(scale, reaches), &near);
        scoured::capture_streams(scale, &basins, parent, reaches);
        ice_flow::freeze_streams(scale, reaches);
        Self { basins, craters, ..Self::default() }
    }

    /// Shapes the ground, before any water is set on it.
    pub fn shape_ground(&self, canvas: &LandformCanvas, tile: &mut DetailTile) {
        craters::lay(canvas, &self.craters, tile);
        let summits = summits::near(canvas.scale, &canvas.frame);
        volcanoes::lay(canvas, &summits, tile);
        terraces::lay(canvas, &self.terraces, tile);
        coasts::lay(canvas, tile);
        atolls::lay(canvas, &summits, tile);
        pans::lay(canvas, tile);
    }

    /// Splits the channels of braided rivers into threads, before their beds are dug.
    pub fn braid(&self, canvas: &LandformCanvas, channel: [&mut Raster; 2], tile: &mut DetailTile) {
        braids::lay(canvas, &self.braids, channel, tile);
    }

    /// Adds the forms that hold water or ice of their own, once all other water is set.
    pub fn add_water_and_ice(
        &self,
        canvas: &LandformCanvas,
        channel: &Raster,
        tile: &mut DetailTile,
    ) {
        oxbows::lay(canvas, &self.bends, channel, tile);
        scoured::lay(canvas, &self.basins, tile);
        let troughs = margin_troughs::cut(canvas, self, tile);
        glaciers::lay(canvas, &self.glaciers, &troughs, tile);
        margin_troughs::add_streams(canvas, (self, &troughs), tile);
    }

    /// The streams along the glaciers' edges.
    pub fn marginal_streams(&self) -> impl Iterator<Item = &RiverReach> {
        let finest = if self.margin_bends.is_empty() { &self.margins } else { &self.margin_bends };
        finest.iter().map(|margin| &margin.course.reach)
    }
}

/// The older forms that are still near, and then the new ones, in an order that all tiles share.
fn handed_down<T: AsRef<LandformSite> + Copy>(older: &[T], mut new: Vec<T>, near: &Cap) -> Vec<T> {
    new.sort_by_key(|form| form.as_ref().centre.to_array().map(f64::to_bits));
    older.iter().chain(&new).filter(|form| near.touches(form.as_ref())).copied().collect()
}
