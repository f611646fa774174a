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
const WINDOWS_KEPT: usize = 18;
/// In small windows: without whole ones, and with them.
const SPOT_WINDOWS_KEPT: [usize; 2] = [80, 280];
const SMALL_WINDOWS_A_WINDOW: usize = 10;

/// Makes one world's tiles, on any number of threads at once. It keeps a bounded cache of recent
/// ancestors, which saves time and never changes a result.
pub(crate) struct TileMaker<W = Arc<World>> {
    world: W,
    windows: Arc<Memo<Window>>,
    /// Down to this level, the forebears of a small tile are whole ones.
    whole_to: u8,
    /// No tile is made below this level, so its windows are not worth keeping.
    last_level: u8,
}

impl<'w> TileMaker<&'w World> {
    pub(super) fn lent_world(&self) -> &'w World {
        self.world
    }
}

impl<W: Deref<Target = World>> TileMaker<W> {
    pub fn new(world: W) -> Self {
        let last_level = world.finest_level();
        Self::down_to(world, last_level)
    }

    pub(super) fn down_to(world: W, last_level: u8) -> Self {
        Self { world, windows: Arc::new(Memo::new(WINDOWS_KEPT)), whole_to: 0, last_level }
    }

    /// For the small tiles of [`TileId::locate_spot`], of which it can keep more.
    pub(super) fn for_spots(world: W, whole_to: u8) -> Self {
        let weight =
            |window: &Window| if window.id.is_whole() { SMALL_WINDOWS_A_WINDOW } else { 1 };
        let windows = Memo::weighing(SPOT_WINDOWS_KEPT[usize::from(whole_to > 0)], weight);
        Self { windows: Arc::new(windows), whole_to, ..Self::new(world) }
    }

    /// Another maker with the very same cache.
    #[cfg(feature = "viewer")]
    pub(super) fn borrowed(&self) -> TileMaker<&World> {
        TileMaker {
            world: &self.world,
            windows: self.windows.clone(),
            whole_to: self.whole_to,
            last_level: self.last_level,
        }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// The level is from the world's own to [`World::finest_level`].
    pub fn tile(&self, id: TileId) -> Tile {
        match Window::needs_parent(&self.world, id) {
            true if id.level == self.last_level => finish(&self.world, &self.new_window(id)),
            true => finish(&self.world, &self.window(id)),
            // Few of the simple world's tiles ever get children, so theirs are not prepared for.
            false => finish(&self.world, &Window::new(&self.world, id, None, NARROW_APRON)),
        }
    }

    pub(super) fn window(&self, id: TileId) -> Arc<Window> {
        self.windows.get(id, || self.new_window(id))
    }

    fn parent(&self, id: TileId) -> Option<TileId> {
        let parent = Window::needs_parent(&self.world, id).then(|| id.parent())?;
        Some(if parent.level <= self.whole_to { parent.whole() } else { parent })
    }

    fn new_window(&self, id: TileId) -> Window {
        let parent = self.parent(id).map(|parent| self.window(parent));
        // The next tile's cousins will need these, long after its own siblings are done with.
        let ancestors = std::iter::successors(self.parent(id), |&of| self.parent(of));
        ancestors.for_each(|ancestor| self.windows.refresh(ancestor));
        Window::new(&self.world, id, parent.as_deref(), APRON)
    }
}
