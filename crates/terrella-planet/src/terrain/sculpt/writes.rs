//! What a stroke does to the terrain, as values to put in cells. Putting them gives the values
//! that were there, which is all that undo needs.

use super::SculptMark;
use crate::base::stored::{LayerSink, LayerSource, Stored};
use crate::sphere::Grid;
use crate::terrain::Terrain;

/// However many strokes are piled up, the ground stays within this of the sea.
const HEIGHT_LIMIT_M: f32 = 200_000.0;

#[derive(Clone, Copy)]
pub(super) enum Target {
    Elevation,
    Roughness,
    Rift,
    Mark(SculptMark),
}

/// A write of no cells to a mark takes the mark away.
pub(super) struct Write {
    target: Target,
    cells: Vec<u32>,
    values: Vec<f32>,
}

impl Target {
    fn all() -> impl Iterator<Item = Self> {
        [Self::Elevation, Self::Roughness, Self::Rift]
            .into_iter()
            .chain(SculptMark::ALL.map(Self::Mark))
    }

    fn prefix(self) -> String {
        let layer = match self {
            Self::Elevation => "elevation_m",
            Self::Roughness => "roughness",
            Self::Rift => "rift",
            Self::Mark(mark) => mark.layer_name(),
        };
        format!("{layer}/")
    }

    fn limits(self) -> (f32, f32) {
        match self {
            Self::Elevation => (-HEIGHT_LIMIT_M, HEIGHT_LIMIT_M),
            Self::Roughness => (0.0, 1.0),
            Self::Rift => (0.0, 255.0),
            Self::Mark(mark) => mark.limits(),
        }
    }

    fn read(self, terrain: &Terrain, cell: usize) -> f32 {
        match self {
            Self::Elevation => terrain.elevation_m[cell],
            Self::Roughness => terrain.roughness[cell],
            Self::Rift => terrain.rift[cell].into(),
            Self::Mark(mark) => terrain.marks.at(mark, cell),
        }
    }
}

impl Write {
    /// `after` gets a place in `cells` and the value that is there. `None` if nothing would change.
    pub fn of(
        target: Target,
        terrain: &Terrain,
        cells: &[u32],
        after: impl Fn(usize, f32) -> f32,
    ) -> Option<Self> {
        let (least, most) = target.limits();
        let change = |(i, &cell): (usize, &u32)| {
            let before = target.read(terrain, cell as usize);
            let after = after(i, before);
            (after != before).then_some((cell, after.clamp(least, most)))
        };
        let (cells, values): (Vec<_>, Vec<_>) = cells.iter().enumerate().filter_map(change).unzip();
        (!cells.is_empty()).then_some(Self { target, cells, values })
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Returns the write that undoes it.
    pub fn apply(&self, terrain: &mut Terrain) -> Self {
        let cells = match self.target {
            Target::Mark(mark) if terrain.marks.get(mark).is_none() => Vec::new(),
            _ => self.cells.clone(),
        };
        let values = cells.iter().map(|&cell| self.target.read(terrain, cell as usize)).collect();
        let pairs = self.cells.iter().map(|&cell| cell as usize).zip(self.values.iter().copied());
        match self.target {
            Target::Elevation => pairs.for_each(|(cell, value)| terrain.elevation_m[cell] = value),
            Target::Roughness => pairs.for_each(|(cell, value)| terrain.roughness[cell] = value),
            Target::Rift => pairs.for_each(|(cell, value)| terrain.rift[cell] = value as u8),
            Target::Mark(mark) if self.cells.is_empty() => terrain.marks.remove(mark),
            Target::Mark(mark) => {
                let field = terrain.marks.field_mut(mark, terrain.elevation_m.grid());
                pairs.for_each(|(cell, value)| field[cell] = value);
            }
        }
        Self { target: self.target, cells, values }
    }

    pub fn store<'a>(&'a self, sink: &mut LayerSink<'a>) {
        sink.under(&self.target.prefix(), |sink| {
            sink.put("cells", &self.cells);
            sink.put("values", &self.values);
        });
    }

    /// Each write that the layers hold.
    pub fn restore_all(grid: &Grid, source: &mut LayerSource) -> Stored<Vec<Self>> {
        let mut writes = Vec::new();
        for target in Target::all() {
            let mut source = source.under(&target.prefix());
            if source.layers.is_empty() {
                continue;
            }
            let cells: Vec<u32> = source.take("cells")?;
            let values: Vec<f32> = source.take("values")?;
            let (least, most) = target.limits();
            if cells.len() != values.len()
                || cells.iter().any(|&cell| cell as usize >= grid.cell_count())
                || values.iter().any(|value| !(least..=most).contains(value))
            {
                return Err(format!("the layers {} hold an impossible value", target.prefix()));
            }
            writes.push(Self { target, cells, values });
        }
        Ok(writes)
    }
}
