//! Exports. A request becomes a frame of pixels, a raster reads the ground under them in bands, and
//! a writer for each format streams the bands to a draft, which becomes the file only when whole.

mod backdrop;
mod cubemap;
mod format;
mod geotiff;
mod globe;
mod heights;
mod hex_key;
mod hillshade;
mod html;
#[cfg(feature = "viewer")]
mod in_memory;
mod knots;
mod npy;
mod overlay;
mod page;
mod painter;
mod pdf;
mod picture;
mod png_strips;
mod raster;
mod request;
mod run_deflate;
mod scenery;
mod svg;
mod vector;

use std::io;
use std::path::{Path, PathBuf};

use format::{Coding, Format};
#[cfg(feature = "viewer")]
pub(crate) use in_memory::{Closeup, MapView};
use page::Page;
use picture::Picture;
use raster::Raster;
pub use request::{Export, Feature, Overlays};

use super::draft::{Draft, Finished};
use super::inputs::Inputs;
use crate::map::frame::{self, Frame};
use crate::{Bounds, Error, Marker, Progress, Projection, Result, World};

/// What an export made.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exported {
    pub files: Vec<PathBuf>,
    /// What the user should be told, such as a name that no installed font could draw.
    pub notes: Vec<String>,
}

impl World {
    /// Writes a map, a data grid, a heightmap, vectors or a globe. If it fails or is cancelled it
    /// leaves no new file, and any old ones whole. Secrets are left out unless
    /// [`Export::with_secrets`] is set, and the world's own heightmap is never replaced.
    pub fn export(
        &self,
        path: impl AsRef<Path>,
        export: &Export,
        markers: &[Marker],
        progress: &Progress,
    ) -> Result<Exported> {
        self.export_sparing(&Inputs::default(), path.as_ref(), export, markers, progress)
    }

    /// The same, which replaces none of some more files.
    pub(crate) fn export_sparing(
        &self,
        inputs: &Inputs,
        path: &Path,
        export: &Export,
        markers: &[Marker],
        progress: &Progress,
    ) -> Result<Exported> {
        let inputs = inputs.clone().with_picture_of(&self.recipe);
        inputs.refuse_as_output(path)?;
        let disclosed = export.disclosed(self, markers);
        let world = &self.amended(&disclosed.amendments);
        let job = Job { world, path, export, markers: &disclosed.markers, progress };
        let format = export.format(job.path)?;
        markers.iter().try_for_each(|marker| marker.place.checked().map(drop))?;
        progress.begin("Exporting", 0.0..1.0)?;
        let mut notes = Vec::new();
        let finished = match format {
            Format::Picture(coding) => {
                vec![job.picture(job.path, job.page(format)?, coding, &mut notes)?]
            }
            Format::Svg | Format::Pdf => {
                let picture = Picture::new(&job, job.page(format)?, true)?;
                let write = if format == Format::Svg { svg::write } else { pdf::write };
                notes.clone_from(&picture.notes);
                vec![
                    Draft::create(job.path)?
                        .fill(|out| write(&picture, export.overlays.title.as_deref(), out))?,
                ]
            }
            Format::Html => vec![html::write(&job)?],
            Format::HexKey { is_markdown } => vec![hex_key::write(&job, is_markdown)?],
            Format::Cubemap(coding) => cubemap::write(&job, coding)?,
            Format::Npy | Format::GeoTiff => vec![job.grid(format)?],
            Format::Heights(depth) => heights::write(&job, depth)?,
            Format::GeoJson => vec![vector::write(&job)?],
            Format::Globe { is_binary } => globe::write(&job, is_binary)?,
        };
        progress.begin("Exporting", 1.0..1.0)?;
        finished.iter().try_for_each(|file| inputs.refuse_as_output(file.path()))?;
        let files = Finished::commit_all(finished)?;
        notes.extend(disclosed.note().filter(|_| export.could_show_secrets(format)));
        Ok(Exported { files, notes })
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

    fn page(&self, format: Format) -> Result<Page> {
        Page::of(self.export, self.world.grid.radius_m(), format == Format::Pdf)
    }

    fn raster(&self, frame: Frame) -> Result<Raster<'a>> {
        let raster = Raster::new(self.world, frame, self.export.detail, self.progress)?;
        raster.reader.prepare(self.export.layer);
        Ok(raster)
    }

    /// The path with `suffix` added to its stem.
    fn sibling(&self, suffix: &str) -> PathBuf {
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.extend([suffix.as_ref(), ".".as_ref(), self.path.extension().unwrap_or_default()]);
        self.path.with_file_name(name)
    }

    /// For a file that the user did not name, and that no earlier export wrote.
    fn in_the_way(&self, file: &Path) -> Error {
        let name = self.path.display();
        Error::bad_file(
            file,
            format!("{name} needs this name too; move the file, or export under another name"),
        )
    }

    /// The user named none of these files, so they may be replaced only as the whole set that an
    /// earlier export left.
    fn check_room(&self, set: &[PathBuf]) -> Result<()> {
        let stray =
            set.iter().find(|file| file.exists()).filter(|_| !set.iter().all(|file| file.exists()));
        stray.map_or(Ok(()), |file| Err(self.in_the_way(file)))
    }

    fn picture(
        &self,
        path: &Path,
        page: Page,
        coding: Coding,
        notes: &mut Vec<String>,
    ) -> Result<Finished> {
        let picture = Picture::new(self, page, false)?;
        let finished = Draft::create(path)?.fill(|out| match coding {
            Coding::Png => picture.write_png(out),
            Coding::Jpeg => picture.write_jpeg(out),
        });
        notes.extend(picture.notes);
        finished
    }

    fn grid(&self, format: Format) -> Result<Finished> {
        let raster = self.raster(self.frame()?)?;
        let (layer, month) = (self.export.layer, self.export.month_index());
        let value = |place, ground: &_| raster.reader.value(layer, month, place, ground);
        let bands = raster.bands().map(|rows| raster.values(rows, value).map_err(io::Error::other));
        let Frame { size, degrees, .. } = raster.frame;
        Draft::create(self.path)?.fill(|out| match degrees.filter(|_| format == Format::GeoTiff) {
            Some(bounds) => geotiff::write(out, size, bounds, raster.radius_m(), bands),
            None => npy::write(out, size, bands),
        })
    }
}
