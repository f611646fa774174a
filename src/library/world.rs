//! Making, changing, saving and exporting a world.

use std::io::{Read, Write};
use std::path::Path;

use terrella_maps::Exported;
use terrella_maps::formats::export::export;
use terrella_maps::formats::save;
use terrella_places::{Annotations, Marker, Probe, WorldState};
use terrella_planet::files::inputs::InputFiles;
use terrella_planet::{Detail, LatLon, Progress, Recipe, Result, Sculpting};

use super::Export;

/// What errors call a save that is in no file.
const STREAM_NAME: &str = "the saved world";

/// A planet's terrain, climate, drainage and places. It never changes, and clones share their data.
#[derive(Clone)]
pub struct World(pub(crate) WorldState);

impl World {
    /// Makes the world of a recipe, on the current rayon pool.
    pub fn generate(recipe: &Recipe, progress: &Progress) -> Result<Self> {
        WorldState::generate(recipe, progress).map(Self)
    }

    /// The recipe that this world was made from.
    pub fn recipe(&self) -> &Recipe {
        self.0.recipe()
    }

    /// The strokes and the sea level that have changed it since it was made.
    pub fn sculpting(&self) -> &Sculpting {
        self.0.sculpting()
    }

    /// Remarks for the user, such as how a heightmap's sea was recognised.
    pub fn notes(&self) -> &[String] {
        self.0.notes()
    }

    /// The same land with other strokes, another sea level, or other climate and water settings. To
    /// undo a stroke, ask again without it. A recipe that would remake the land is refused.
    ///
    /// The cells' heights depend only on the world as it was first made and on the sculpting. The
    /// climate, the fine ground and the named places stay as this world has them, wherever the change
    /// does not really reach.
    pub fn revised(
        &self,
        recipe: &Recipe,
        sculpting: &Sculpting,
        progress: &Progress,
    ) -> Result<Self> {
        self.0.revised(recipe, sculpting, progress).map(Self)
    }

    /// The facts of some places. Nearby places are much faster to ask for together.
    pub fn probe(&self, places: &[LatLon], detail: Detail) -> Result<Vec<Probe>> {
        self.0.probe(places, detail)
    }

    /// Opens a saved world, with its view and markers. If its detail would now come out differently
    /// from when it was saved, [`World::notes`] says so.
    pub fn load(path: impl AsRef<Path>, progress: &Progress) -> Result<(Self, Annotations)> {
        save::load(path, progress).map(|(state, annotations)| (Self(state), annotations))
    }

    /// Like [`World::load`], from the bytes of a save. They must end where the save does.
    pub fn read_from(input: impl Read, progress: &Progress) -> Result<(Self, Annotations)> {
        let (state, annotations) = save::read(input, STREAM_NAME.as_ref(), progress)?;
        Ok((Self(state), annotations))
    }

    /// Saves the world with its strokes, a view and markers. A failure leaves any old file whole.
    pub fn save(
        &self,
        path: impl AsRef<Path>,
        annotations: &Annotations,
        progress: &Progress,
    ) -> Result<()> {
        save::save(&self.0, path, annotations, progress)
    }

    /// Writes the bytes that [`World::save`] would put in a file.
    pub fn write_to(
        &self,
        out: impl Write,
        annotations: &Annotations,
        progress: &Progress,
    ) -> Result<()> {
        save::write(&self.0, out, STREAM_NAME.as_ref(), annotations, progress)
    }

    /// Writes a map, a data grid, a heightmap, vectors or a globe. If it fails or is cancelled it
    /// leaves no new file, and any old ones whole. Secrets are left out unless
    /// [`Export::with_secrets`] is set, and the world's own heightmap is never replaced.
    pub fn export(
        &self,
        path: impl AsRef<Path>,
        options: &Export,
        markers: &[Marker],
        progress: &Progress,
    ) -> Result<Exported> {
        let path = path.as_ref();
        export(
            &self.0,
            markers,
            &options.order_in(&self.0, markers, path)?,
            path,
            &InputFiles::default(),
            progress,
        )
    }
}
