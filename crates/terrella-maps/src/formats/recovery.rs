//! Copies of unsaved work, which outlive a program that is killed.
//!
//! Each running window locks a folder of its own. The folder holds the latest world as a save, with
//! its places, and a small file of all that the user has done, which is quick to write after every edit.

use std::fs;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use terrella_places::document::{Document, KnownFile, Plan};
use terrella_places::world_state::Amendments;
use terrella_places::{Annotations, View, WorldState};
use terrella_planet::files::draft::DraftFile;
use terrella_planet::{Error, Progress, Recipe, Result, Sculpting, updated};

use super::save::EXTENSION;
use crate::formats::save;

const LOCK: &str = "lock";
const JOURNAL: &str = "work.json";

/// A document's present state, less its land.
#[derive(Serialize, Deserialize)]
pub struct Journal {
    name: String,
    recipe: Recipe,
    sculpting: Sculpting,
    annotations: Annotations,
    #[serde(default)]
    amendments: Amendments,
    file: Option<KnownFile>,
    /// The save that holds the land. With none, the land was still being made from the recipe.
    land: Option<String>,
}

impl Journal {
    pub fn of(document: &Document, view: View) -> Self {
        let plan = document.plan();
        Self {
            name: document.name(),
            recipe: plan.recipe.clone(),
            sculpting: plan.sculpting(),
            annotations: updated!(Annotations {
                view,
                markers: document.markers().to_vec(),
                ..Annotations::default()
            }),
            amendments: Amendments::clone(document.amendments()),
            // JSON holds only text.
            file: document.file().filter(|file| file.path.to_str().is_some()).cloned(),
            land: None,
        }
    }
}

/// A folder that no other window will touch while this is held.
pub struct Recovery {
    folder: PathBuf,
    lock: File,
}

impl Recovery {
    pub fn create_in(root: &Path) -> Result<Self> {
        let create = || {
            fs::create_dir_all(root)?;
            let folder = tempfile::Builder::new().prefix("window-").tempdir_in(root)?.keep();
            let lock = File::create(folder.join(LOCK))?;
            lock.lock().map(|()| Self { folder, lock })
        };
        create().map_err(|error| Error::io(root, error))
    }

    /// What windows that are no longer running have left, with the name of each one's world.
    pub fn abandoned_in(root: &Path) -> Vec<(Self, String)> {
        let claim = |entry: fs::DirEntry| {
            let lock = File::open(entry.path().join(LOCK)).ok().filter(|l| l.try_lock().is_ok())?;
            let recovery = Self { folder: entry.path(), lock };
            if !recovery.folder.join(JOURNAL).exists() {
                recovery.remove();
                return None;
            }
            let name = recovery.journal().map_or("a world".to_owned(), |journal| journal.name);
            Some((recovery, name))
        };
        fs::read_dir(root).into_iter().flatten().flatten().filter_map(claim).collect()
    }

    /// `world` is the document's world or, while that is being made, the last one of its land.
    pub fn write(&self, mut journal: Journal, world: Option<(u64, Arc<WorldState>)>) -> Result<()> {
        journal.land =
            world.as_ref().map(|(id, _)| format!("land-{}-{id}.{EXTENSION}", std::process::id()));
        let land = journal.land.as_ref().map(|name| self.folder.join(name));
        if let Some((land, (_, world))) = land.as_ref().filter(|land| !land.exists()).zip(world) {
            save::save_as_told(&world, land, &Annotations::default(), &Progress::default())?;
        }
        let path = self.folder.join(JOURNAL);
        let json = serde_json::to_vec(&journal).map_err(|error| Error::bad_file(&path, error))?;
        DraftFile::write_file(&path, &json)?;
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|e| e.path());
        let saves = files.filter(|file| file.extension().is_some_and(|kind| kind == EXTENSION));
        saves.filter(|save| Some(save) != land.as_ref()).for_each(|old| drop(fs::remove_file(old)));
        Ok(())
    }

    pub fn read(&self, progress: &Progress) -> Result<(Document, View)> {
        let Journal { recipe, sculpting, annotations, amendments, file, land, .. } =
            self.journal()?;
        annotations.validate().and(amendments.validate())?;
        let mut plan = match land {
            Some(name) => {
                let (world, _) = save::load(self.folder.join(name), progress)?;
                let world = world.with_heightmap_at(recipe.heightmap.clone());
                Arc::new(Plan::of(world.into())).successor()
            }
            None => Plan::new(recipe.clone()),
        };
        plan.recipe = recipe;
        plan.first_amendments = amendments.into();
        let document = Document::new(plan.sculpted(&sculpting), annotations.markers, file);
        Ok((document.recovered(), annotations.view))
    }

    pub fn remove(self) {
        // The journal goes while the lock is held, so that no other window offers it. Windows
        // cannot remove the rest until the lock is closed.
        let _ = fs::remove_file(self.folder.join(JOURNAL));
        drop(self.lock);
        let _ = fs::remove_dir_all(self.folder);
    }

    fn journal(&self) -> Result<Journal> {
        let path = self.folder.join(JOURNAL);
        let json = fs::read(&path).map_err(|error| Error::io(&path, error))?;
        serde_json::from_slice(&json).map_err(|error| Error::bad_file(&path, error))
    }
}

#[cfg(test)]
mod tests {
    use terrella_places::Marker;
    use terrella_places::document::Edit;
    use terrella_places::world_state::samples::{make, small_recipe};
    use terrella_planet::LatLon;

    use super::*;

    #[test]
    fn work_is_offered_once_its_window_is_gone_and_needs_no_other_file() {
        let root = tempfile::tempdir().unwrap();
        let progress = Progress::default();
        let mut world = make(updated!(Recipe { cells: 32, ..small_recipe() }));
        world.planet.recipe.heightmap = Some("since deleted.png".into());
        let world = Arc::new(world);
        let mut document = Document::new(Plan::of(world.clone()), Vec::new(), None);
        document.apply(Edit::AddMarker(Marker::new("Home", LatLon::new(1.0, 2.0))));
        document.apply(Edit::SeaLevel { metres: 40.0 });

        let recovery = Recovery::create_in(root.path()).unwrap();
        recovery.write(Journal::of(&document, View::default()), Some((0, world))).unwrap();
        assert!(Recovery::abandoned_in(root.path()).is_empty());
        // Closing alone would leave it locked in any child that another test has just forked.
        let _ = recovery.lock.unlock();
        drop(recovery);

        let (recovery, name) = Recovery::abandoned_in(root.path()).remove(0);
        let (restored, _) = recovery.read(&progress).unwrap();
        assert!(name == "Avalon" && restored.has_unsaved_work());
        assert_eq!(restored.markers(), document.markers());
        let [before, after] =
            [document, restored].map(|d| d.plan().build(None, &progress, drop).unwrap());
        assert!(before.terrain.elevation_m[..] == after.terrain.elevation_m[..]);
        recovery.remove();
        assert_eq!(fs::read_dir(&root).unwrap().count(), 0);
    }
}
