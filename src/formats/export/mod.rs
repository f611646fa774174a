//! Exports. A request becomes a frame of pixels, a raster reads the ground under them in bands, and
//! a writer for each format streams the bands to a draft, which becomes the file only when whole.

mod bounds;
mod format;
mod frame;
mod npy;
mod painter;
mod picture;
mod projection;
mod raster;
mod request;

use std::io;
use std::path::{Path, PathBuf};

pub use bounds::Bounds;
use format::{Coding, Format};
use frame::Frame;
use picture::Picture;
pub use projection::Projection;
use raster::Raster;
pub use request::{Export, Feature, Overlays};

use super::draft::Draft;
use crate::{Marker, Progress, Result, World};

impl World {
    /// Writes a map, a data grid, a heightmap, vectors or a globe, and returns the files it made.
    /// If it fails or is cancelled it leaves none, and any old ones whole.
    pub fn export(
        &self,
        path: impl AsRef<Path>,
        export: &Export,
        markers: &[Marker],
        progress: &Progress,
    ) -> Result<Vec<PathBuf>> {
        let job = Job { world: self, path: path.as_ref(), export, markers, progress };
        let format = export.format(job.path)?;
        progress.begin("Exporting", 0.0..1.0)?;
        let drafts = match format {
            Format::Picture(coding) => vec![job.picture(job.path, job.frame()?, coding)?],
            Format::Npy => vec![job.grid()?],
            _ => return Err(crate::Error::Invalid("not yet".into())),
        };
        progress.check()?;
        drafts.into_iter().map(Draft::commit).collect()
    }
}

/// What every format's writer is given.
#[derive(Clone, Copy)]
struct Job<'a> {
    world: &'a World,
    path: &'a Path,
    export: &'a Export,
    markers: &'a [Marker],
    progress: &'a Progress,
}

impl<'a> Job<'a> {
    fn frame(&self) -> Result<Frame> {
        Frame::of(self.export, self.world.grid.radius_m())
    }

    fn raster(&self, frame: Frame) -> Result<Raster<'a>> {
        Raster::new(self.world, frame, self.export.detail, self.progress)
    }

    fn picture(&self, path: &Path, frame: Frame, coding: Coding) -> Result<Draft> {
        let raster = self.raster(frame)?;
        let picture = Picture::new(&raster, self.export, self.markers)?;
        let mut draft = Draft::create(path)?;
        draft.write(|out| match coding {
            Coding::Png => picture.write_png(out),
            Coding::Jpeg => picture.write_jpeg(out),
        })?;
        Ok(draft)
    }

    fn grid(&self) -> Result<Draft> {
        let raster = self.raster(self.frame()?)?;
        let (layer, month) = (self.export.layer, self.export.month_index());
        let value = |place, ground: &_| raster.reader.value(layer, month, place, ground);
        let bands = raster.bands().map(|rows| raster.values(rows, value).map_err(io::Error::other));
        let mut draft = Draft::create(self.path)?;
        draft.write(|out| npy::write(out, raster.frame.size, bands))?;
        Ok(draft)
    }
}
