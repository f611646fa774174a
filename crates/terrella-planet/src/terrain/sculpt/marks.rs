//! What strokes ask of the climate and the rivers, which come later.

use std::sync::Arc;

use crate::base::stored::{LayerSink, LayerSource, Stored};
use crate::sphere::{Field, Grid};

/// A number for each cell. It is 0 wherever nothing is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SculptMark {
    WarmingK,
    /// The logarithm of a factor on the rain.
    Wetting,
    /// Ground that lies under this is a lake.
    LakeLevelM,
    /// The least flow out of the cell.
    RiverM3s,
    /// One more than the step that the cell's water must take.
    RiverStep,
}

impl SculptMark {
    pub(super) const ALL: [Self; 5] =
        [Self::WarmingK, Self::Wetting, Self::LakeLevelM, Self::RiverM3s, Self::RiverStep];

    pub(super) fn layer_name(self) -> &'static str {
        match self {
            Self::WarmingK => "drawn_warming_k",
            Self::Wetting => "drawn_wetting",
            Self::LakeLevelM => "drawn_lake_level_m",
            Self::RiverM3s => "drawn_river_m3s",
            Self::RiverStep => "drawn_river_step",
        }
    }

    /// However many strokes are piled up, it stays within these.
    pub(super) fn limits(self) -> (f32, f32) {
        match self {
            Self::WarmingK => (-80.0, 80.0),
            Self::Wetting => (-5.0, 4.0),
            Self::LakeLevelM => (-1e6, 1e6),
            Self::RiverM3s => (0.0, 1e6),
            Self::RiverStep => (0.0, 8.0),
        }
    }
}

/// A mark that no stroke has made takes no memory.
#[derive(Clone, Default)]
pub struct Marks([Option<Arc<Field<f32>>>; SculptMark::ALL.len()]);

impl Marks {
    pub fn get(&self, mark: SculptMark) -> Option<&Arc<Field<f32>>> {
        self.0[mark as usize].as_ref()
    }

    pub fn at(&self, mark: SculptMark, cell: usize) -> f32 {
        self.get(mark).map_or(0.0, |field| field[cell])
    }

    pub(super) fn field_mut(&mut self, mark: SculptMark, grid: &Grid) -> &mut Field<f32> {
        Arc::make_mut(self.0[mark as usize].get_or_insert_with(|| Field::filled(grid, 0.0).into()))
    }

    pub(super) fn remove(&mut self, mark: SculptMark) {
        self.0[mark as usize] = None;
    }

    pub fn store<'a>(&'a self, sink: &mut LayerSink<'a>) {
        for mark in SculptMark::ALL {
            self.get(mark).inspect(|field| sink.put::<f32>(mark.layer_name(), field));
        }
    }

    pub fn restore(grid: &Grid, source: &mut LayerSource) -> Stored<Self> {
        let mut marks = Self::default();
        for mark in SculptMark::ALL {
            let name = mark.layer_name();
            let (least, most) = mark.limits();
            if source.layers.contains_key(name) {
                let field: Field<f32> = source.take_field(name, grid)?;
                if !field.iter().all(|value| (least..=most).contains(value)) {
                    return Err(format!("the layer {name} holds an impossible value"));
                }
                marks.0[mark as usize] = Some(field.into());
            }
        }
        Ok(marks)
    }
}
