//! Samples kept on disk between the two passes over a heightmap.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use glam::UVec2;

use crate::formats::draft::folder_of;

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sample {
    pub height_m: f32,
    pub masks: [u8; 4],
}

pub(super) struct Spool {
    /// It has no name, so it goes even if the program is killed.
    file: File,
    width: u32,
    pub lowest_m: f32,
    pub highest_m: f32,
}

impl Spool {
    /// Beside the export, since the system's temporary folder is often held in memory.
    pub fn beside(path: &Path, width: u32) -> io::Result<Self> {
        let file = tempfile::tempfile_in(folder_of(path))?;
        Ok(Self { file, width, lowest_m: f32::MAX, highest_m: f32::MIN })
    }

    pub fn append(&mut self, rows: &[Sample]) -> io::Result<()> {
        for sample in rows {
            self.lowest_m = self.lowest_m.min(sample.height_m);
            self.highest_m = self.highest_m.max(sample.height_m);
        }
        self.file.write_all(bytemuck::cast_slice(rows))
    }

    /// The rows of a rectangle, from the top.
    pub fn rows(&self, first: UVec2, size: UVec2) -> impl Iterator<Item = io::Result<Vec<Sample>>> {
        (first.y..first.y + size.y).map(move |y| {
            let start = u64::from(y) * u64::from(self.width) + u64::from(first.x);
            let mut row = vec![Sample::default(); size.x as usize];
            (&self.file).seek(SeekFrom::Start(start * size_of::<Sample>() as u64))?;
            (&self.file).read_exact(bytemuck::cast_slice_mut(&mut row))?;
            Ok(row)
        })
    }
}
