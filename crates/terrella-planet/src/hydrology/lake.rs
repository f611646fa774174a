//! The list of a world's lakes.

use super::Water;
use crate::base::stored::{LayerSink, LayerSource, Stored};
use crate::sphere::{Field, Grid};

/// A level sheet of water. Its cells form one branch of the network, so it has at most one outlet.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Lake {
    kind: f32,
    pub level_m: f32,
    /// How far detail digs beneath the level; 0 for a lake that fills a hollow of the terrain.
    pub scoop_m: f32,
    /// How far it reaches on either side of its rivers.
    pub half_width_m: f32,
}

impl Lake {
    /// Those cells of a salt lake that lie above its level are its pan, silted flat at this height.
    pub const PAN_HEIGHT_M: f32 = 1.0;

    pub(super) fn new(kind: Water, level_m: f32, scoop_m: f32, half_width_m: f32) -> Self {
        Self { kind: f32::from(kind as u8), level_m, scoop_m, half_width_m }
    }

    /// A lake whose shore is a contour of the terrain.
    pub(super) fn in_hollow(kind: Water, level_m: f32, grid: &Grid) -> Self {
        Self::new(kind, level_m, 0.0, 0.75 * grid.spacing_m() as f32)
    }

    /// Detail looks for a lake no farther than one cell from its rivers.
    fn fitted_to(self, grid: &Grid) -> Self {
        Self { half_width_m: self.half_width_m.min(grid.spacing_m() as f32), ..self }
    }

    pub fn kind(&self) -> Water {
        Water::ALL[(self.kind as usize).clamp(Water::LargeLake as usize, Water::ALL.len() - 1)]
    }

    /// Small and glacial lakes are narrower than a cell, and appear from the regional maps down.
    pub fn is_regional(&self) -> bool {
        matches!(self.kind(), Water::SmallLake | Water::GlacialLake)
    }
}

#[derive(Clone)]
pub struct Lakes {
    /// The lake that holds each cell's junction: its place in the list plus one, or 0.
    pub id: Field<u32>,
    pub list: Vec<Lake>,
}

impl Lakes {
    pub(super) fn none(grid: &Grid) -> Self {
        Self { id: Field::filled(grid, 0), list: Vec::new() }
    }

    #[inline]
    pub fn get(&self, id: u32) -> Option<&Lake> {
        self.list.get((id as usize).wrapping_sub(1))
    }

    #[inline]
    pub fn at(&self, cell: usize) -> Option<&Lake> {
        self.get(self.id[cell])
    }

    pub(super) fn add(&mut self, lake: Lake, cells: &[usize]) {
        self.list.push(lake.fitted_to(self.id.grid()));
        cells.iter().for_each(|&cell| self.id[cell] = self.list.len() as u32);
    }

    /// Takes away the lake that holds a cell, if there is one.
    pub(super) fn remove_at(&mut self, cell: usize) {
        if let gone @ 1.. = self.id[cell] {
            self.list.remove(gone as usize - 1);
            for id in self.id.iter_mut().filter(|id| **id >= gone) {
                *id = if *id == gone { 0 } else { *id - 1 };
            }
        }
    }

    pub(super) fn store<'a>(&'a self, sink: &mut LayerSink<'a>) {
        sink.put("lake_id", &self.id);
        sink.put::<f32>("lakes", bytemuck::cast_slice(&self.list));
    }

    pub(super) fn restore(grid: &Grid, source: &mut LayerSource) -> Stored<Self> {
        let id: Field<u32> = source.take_field("lake_id", grid)?;
        let numbers: Vec<f32> = source.take("lakes")?;
        let fits = |lake: &Lake| lake.half_width_m >= 0.0;
        match bytemuck::try_cast_slice::<f32, Lake>(&numbers) {
            Ok(list) if list.iter().all(fits) && id.iter().all(|&id| id as usize <= list.len()) => {
                // Some saves of format 1 hold lakes that are wider than their small cells.
                Ok(Self { id, list: list.iter().map(|lake| lake.fitted_to(grid)).collect() })
            }
            _ => Err("the layers lakes and lake_id do not agree".to_owned()),
        }
    }
}
