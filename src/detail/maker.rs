//! Makes tiles from their ancestors.

use std::ops::Deref;
use std::sync::Arc;

use super::finish::finish;
use super::memo::Memo;
use super::refine::Window;
use super::sheet::{APRON, NARROW_APRON};
use super::tile::Tile;
use crate::World;
use crate::sphere::TileId;

/// A window on land is about 5 MB.
const WINDOWS_KEPT: usize = 14;

/// Makes one world's tiles, on any number of threads at once. It keeps a bounded cache of recent
/// ancestors, which saves time and never changes a result.
pub(crate) struct TileMaker<W = Arc<World>> {
    world: W,
    windows: Arc<Memo<Window>>,
}

impl<W: Deref<Target = World>> TileMaker<W> {
    pub fn new(world: W) -> Self {
        Self { world, windows: Arc::new(Memo::new(WINDOWS_KEPT)) }
    }

    /// For the small tiles of [`TileId::locate_spot`], of which it can keep more.
    pub(super) fn for_spots(world: W) -> Self {
        Self { world, windows: Arc::new(Memo::new(6 * WINDOWS_KEPT)) }
    }

    /// Another maker with the very same cache.
    #[cfg(feature = "viewer")]
    pub(super) fn borrowed(&self) -> TileMaker<&World> {
        TileMaker { world: &self.world, windows: self.windows.clone() }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// The level is from the world's own to [`World::finest_level`].
    pub fn tile(&self, id: TileId) -> Tile {
        match Window::needs_parent(&self.world, id) {
            true => finish(&self.world, &self.window(id)),
            // Few of the simple world's tiles ever get children, so theirs are not prepared for.
            false => finish(&self.world, &Window::new(&self.world, id, None, NARROW_APRON)),
        }
    }

    pub(super) fn window(&self, id: TileId) -> Arc<Window> {
        self.windows.get(id, || {
            let parent = Window::needs_parent(&self.world, id).then(|| self.window(id.parent()));
            Window::new(&self.world, id, parent.as_deref(), APRON)
        })
    }
}
