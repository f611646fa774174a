//! Landforms that have a shape of their own: volcanoes, craters, coasts, pans, the work of rivers on
//! plains, and that of ice.
//!
//! They are laid on the finished tile, so they are as sharp as each level allows. Each sample's
//! change depends only on its place and on its own values, never on its neighbours', so seams stay
//! exact. Some forms follow from the world's cells. The rest are born beside a window's reaches, at
//! the one level where they are a few samples wide, and are handed down as a list.

mod atolls;
mod braids;
mod canvas;
mod coasts;
mod course;
mod craters;
mod glaciers;
mod list;
mod noise;
mod oxbows;
mod pans;
mod scoured;
mod summits;
mod terraces;
#[cfg(test)]
mod test_ground;
#[cfg(test)]
mod tests;
mod volcanoes;

use super::raster::Raster;
use super::refine::{LevelContext, PaddedTile};
use super::tile::DetailTile;
pub(super) use braids::is_braided;
pub(super) use canvas::LandformCanvas;
use canvas::{Cap, LandformSite, cover_with, is_due};
pub(super) use coasts::SHORES_SHOWN_M;
pub(super) use list::Forms;
pub(super) use volcanoes::{bury_streams, is_volcano};

impl PaddedTile {
    pub(crate) fn with_forms(self, scale: &LevelContext, parent: Option<&Self>) -> Self {
        Self { forms: Forms::new(scale, &self, parent.map(|parent| &parent.forms)), ..self }
    }
}

impl Forms {
    fn new(scale: &LevelContext, window: &PaddedTile, parent: Option<&Self>) -> Self {
        let Some(parent) = parent else { return Self::default() };
        let near = Cap::around(scale, window.id, 2);
        let glaciers = handed_down(&parent.glaciers, Vec::new(), &near);
        Self {
            terraces: handed_down(&parent.terraces, terraces::born(scale, window), &near),
            braids: handed_down(&parent.braids, braids::born(scale, window), &near),
            glaciers: [glaciers::refined(scale, glaciers), glaciers::born(scale, window)].concat(),
            bends: handed_down(&parent.bends, oxbows::born(scale, window), &near),
            basins: handed_down(&parent.basins, scoured::born(scale, window), &near),
        }
    }

    /// Shapes the ground, before any water is set on it.
    pub fn shape_ground(&self, canvas: &LandformCanvas, tile: &mut DetailTile) {
        craters::lay(canvas, tile);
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
        scoured::lay(canvas, &self.basins, channel, tile);
        glaciers::lay(canvas, &self.glaciers, tile);
    }
}

/// The older forms that are still near, and then the new ones, in an order that all tiles share.
fn handed_down<T: AsRef<LandformSite> + Copy>(older: &[T], mut new: Vec<T>, near: &Cap) -> Vec<T> {
    new.sort_by_key(|form| form.as_ref().centre.to_array().map(f64::to_bits));
    older.iter().chain(&new).filter(|form| near.touches(form.as_ref())).copied().collect()
}
