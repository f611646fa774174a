//! Exports. A writer for each product streams it to a draft, which becomes the file only when whole.

mod cubemap;
mod data_grid;
mod file_format;
mod geotiff;
mod globe;
mod gltf;
mod heights;
mod hex_key;
mod html;
mod job;
mod markdown;
mod notes;
mod npy;
mod pdf;
mod picture_file;
mod png_strips;
mod product;
mod run_deflate;
mod scene;
mod svg;
mod vector;

use std::path::{Path, PathBuf};

use terrella_places::{Marker, WorldState};
use terrella_planet::files::draft::{DraftFile, Finished};
use terrella_planet::files::inputs::InputFiles;
use terrella_planet::{Progress, Result};

use crate::map::paint::{MapPage, Picture};
use crate::map::{MapOptions, MapSource, Order};
pub use file_format::FileFormat;
use job::ExportJob;
pub use product::{
    CubemapOptions, DataGridOptions, Feature, GlobeOptions, HeightmapOptions, HexKeyOptions,
    NotesOptions, Product, SceneOptions, VectorOptions, WIDEST_SCENE_KM, WebPageOptions,
};

/// What an export made.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exported {
    /// The one that was asked for, and any that go with it.
    pub files: Vec<PathBuf>,
    /// What the user should be told, such as a name that no installed font could draw.
    pub notes: Vec<String>,
}

/// If it fails or is cancelled it leaves no new file, and any old ones whole. It replaces none of the
/// inputs, nor the world's own heightmap.
pub fn export(
    world: &WorldState,
    markers: &[Marker],
    order: &Order<Product>,
    path: &Path,
    inputs: &InputFiles,
    progress: &Progress,
) -> Result<Exported> {
    let inputs = inputs.clone().with_picture_of(&world.recipe);
    inputs.refuse_as_output(path)?;
    let format = FileFormat::of(path)?;
    order.product.validate(format)?;
    markers.iter().try_for_each(Marker::validate)?;
    let disclosed = order.disclosed(world, markers);
    let world = &world.amended(&disclosed.amendments);
    let source = MapSource { world, markers: &disclosed.markers, detail: order.detail, progress };
    let job = &ExportJob { source, path, format };
    progress.begin("Exporting", 0.0..1.0)?;
    let mut notes = Vec::new();
    let finished = match &order.product {
        Product::Map(options) => vec![write_map(job, options, &mut notes)?],
        Product::HexKey(options) => vec![hex_key::write(job, options)?],
        Product::WebPage(options) => vec![html::write(job, options)?],
        Product::Cubemap(options) => cubemap::write(job, options)?,
        Product::Globe(options) => globe::write(job, options)?,
        Product::Scene(options) => scene::write(job, options)?,
        Product::Notes(options) => vec![notes::write(job, options)?],
        Product::DataGrid(options) => vec![data_grid::write(job, options)?],
        Product::Heightmap(options) => heights::write(job, options)?,
        Product::Vectors(options) => vec![vector::write(job, options)?],
    };
    progress.begin("Exporting", 1.0..1.0)?;
    finished.iter().try_for_each(|file| inputs.refuse_as_output(file.path()))?;
    let files = Finished::commit_all(finished)?;
    notes.extend(disclosed.note().filter(|_| order.product.could_show_secrets()));
    Ok(Exported { files, notes })
}

fn write_map(job: &ExportJob, options: &MapOptions, notes: &mut Vec<String>) -> Result<Finished> {
    let page =
        MapPage::of(&options.page, job.world.grid.radius_m(), job.format == FileFormat::Pdf)?;
    let is_vector = matches!(job.format, FileFormat::Svg | FileFormat::Pdf);
    let picture = Picture::new(job, options, page, is_vector)?;
    notes.clone_from(&picture.notes);
    let title = options.overlays.title.as_deref();
    DraftFile::create(job.path)?.fill(|out| match job.format {
        FileFormat::Svg => svg::write(&picture, title, out),
        FileFormat::Pdf => pdf::write(&picture, title, out),
        format => picture.write_pixels(format, out),
    })
}
