//! Samples kept on disk between the two passes over a heightmap.

use std::fs::File;
use std::io;
use std::io::{Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::path::Path;

use bytemuck::Pod;
use glam::UVec2;
use terrella_planet::files::draft::folder_of;

pub(super) struct Spool<T> {
    /// It has no name, so it goes even if the program is killed.
    file: File,
    width: u32,
    samples: PhantomData<T>,
}

impl<T: Pod> Spool<T> {
    /// Beside the export, since the system's temporary folder is often held in memory.
    pub fn beside(path: &Path, width: u32) -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile_in(folder_of(path))?, width, samples: PhantomData })
    }

    pub fn append(&mut self, rows: &[T]) -> io::Result<()> {
        self.file.write_all(bytemuck::cast_slice(rows))
    }

    /// The rows of a rectangle, from the top.
    pub fn rows(&self, first: UVec2, size: UVec2) -> impl Iterator<Item = io::Result<Vec<T>>> {
        (first.y..first.y + size.y).map(move |y| {
            let start = u64::from(y) * u64::from(self.width) + u64::from(first.x);
            let mut row = vec![T::zeroed(); size.x as usize];
            (&self.file).seek(SeekFrom::Start(start * size_of::<T>() as u64))?;
            (&self.file).read_exact(bytemuck::cast_slice_mut(&mut row))?;
            Ok(row)
        })
    }
}
