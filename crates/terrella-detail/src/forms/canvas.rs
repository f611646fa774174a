//! Visits the samples of a tile that lie near a place, in that place's own flat frame.

use glam::{DVec2, DVec3, IVec2, Vec2};
use terrella_planet::Water;
use terrella_planet::base::math::ramp;
use terrella_planet::sphere::{Face, TileId};

use super::sample_grid::SampleGrid;
use crate::patch::LatticePatch;
use crate::raster::Raster;
use crate::refine::LevelContext;
use crate::tile::DetailTile;

/// No sample of a tile is farther from its middle than this share of its side.
const HALF_DIAGONAL: f64 = 0.9;

/// Where a form lies, which way it faces, and how far it reaches.
#[derive(Clone, Copy, Debug)]
pub(super) struct LandformSite {
    pub centre: DVec3,
    /// The unit direction of its x axis. The y axis lies to the left.
    along: DVec3,
    pub reach_m: f32,
}

impl AsRef<Self> for LandformSite {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl LandformSite {
    /// `along` need be neither level nor of unit length.
    pub fn new(centre: DVec3, along: DVec3, reach_m: f32) -> Self {
        let level = along.reject_from_normalized(centre).try_normalize();
        Self { centre, along: level.unwrap_or_else(|| centre.any_orthonormal_vector()), reach_m }
    }

    /// The gnomonic projection of a place, which need not be of unit length.
    #[inline(always)]
    pub fn flat_m(&self, place: DVec3, radius_m: f64) -> Vec2 {
        let flat = DVec2::new(place.dot(self.along), place.dot(self.centre.cross(self.along)));
        (flat * (radius_m / place.dot(self.centre))).as_vec2()
    }

    /// Where a place of unit length lies, if it is within reach.
    #[inline(always)]
    pub fn flat_within_m(&self, place: DVec3, radius_m: f64) -> Option<Vec2> {
        let apart_m2 = self.centre.distance_squared(place) * (radius_m * radius_m);
        (apart_m2 < f64::from(self.reach_m * self.reach_m)).then(|| self.flat_m(place, radius_m))
    }

    pub fn place(&self, at_m: Vec2, radius_m: f64) -> DVec3 {
        let at = at_m.as_dvec2() / radius_m;
        (self.centre + self.along * at.x + self.centre.cross(self.along) * at.y).normalize()
    }
}

/// A circle that holds a tile and a margin of samples.
pub(super) struct Cap {
    centre: DVec3,
    radians: f64,
    radius_m: f64,
}

impl Cap {
    pub fn around(scale: &LevelContext, id: TileId, margin: i32) -> Self {
        let side = (id.intervals() as f64 + 2.0 * f64::from(margin)) * scale.spacing_radians;
        let radius_m = scale.planet.grid.radius_m();
        Self { centre: id.centre(), radians: HALF_DIAGONAL * side, radius_m }
    }

    #[inline]
    pub fn touches(&self, site: &LandformSite) -> bool {
        let radians = self.radians + f64::from(site.reach_m) / self.radius_m;
        self.centre.distance_squared(site.centre) < radians * radians
    }
}

/// One sample, as a form sees it.
#[derive(Clone, Copy)]
pub(super) struct LandformSample {
    /// Into the tile's samples.
    pub index: usize,
    /// Into its rasters.
    pub at: IVec2,
    /// From the site's centre, along its axes.
    pub flat_m: Vec2,
}

/// A tile's frame, and what forms may read of it besides the tile itself.
pub(crate) struct LandformCanvas<'a> {
    pub(super) scale: &'a LevelContext<'a>,
    pub(super) frame: LatticePatch,
    pub(super) plain: &'a Raster,
    pub(super) ruggedness: &'a Raster,
    pub(super) slope: &'a Raster,
    lake_room: &'a Raster,
    cap: Cap,
    grid: SampleGrid,
}

impl<'a> LandformCanvas<'a> {
    pub fn new(
        scale: &'a LevelContext,
        id: TileId,
        frame: LatticePatch,
        [plain, ruggedness, slope, lake_room]: [&'a Raster; 4],
    ) -> Self {
        Self {
            scale,
            frame,
            plain,
            ruggedness,
            slope,
            lake_room,
            cap: Cap::around(scale, id, 2),
            grid: SampleGrid::new(scale, frame),
        }
    }

    pub(super) fn radius_m(&self) -> f64 {
        self.scale.planet.grid.radius_m()
    }

    /// A sample's place, in metres from the planet's centre.
    #[inline(always)]
    pub(super) fn place_m(&self, at: IVec2) -> DVec3 {
        self.grid.place_m(at)
    }

    #[inline(always)]
    pub(super) fn position(&self, index: usize) -> IVec2 {
        self.grid.position(index)
    }

    #[inline(always)]
    pub(super) fn clear_of_lakes(&self, at: IVec2) -> f32 {
        clear_of_lakes(self.lake_room.get(at))
    }

    pub(super) fn touches(&self, site: &LandformSite) -> bool {
        self.cap.touches(site)
    }

    /// A closer test than [`Self::touches`].
    pub(super) fn overlaps(&self, site: &LandformSite) -> bool {
        self.touches(site) && self.grid.bounds(site).is_some()
    }

    /// Visits each sample within a site's reach.
    #[inline(always)]
    pub(super) fn each(&self, site: &LandformSite, visit: impl FnMut(LandformSample)) {
        if self.touches(site) {
            self.grid.each(site, visit);
        }
    }
}

/// 0 where one of the world's lakes may stand, rising to 1 beyond its rim.
#[inline(always)]
pub(super) fn clear_of_lakes(lake_room: f32) -> f32 {
    ramp(-0.3, -1.5, lake_room)
}

/// The squares of a coarser level's lattice under some patches and `margin` around them, over the
/// cube's edges too, in an order that every tile shares.
pub(super) fn squares_near(patches: &[LatticePatch], level: u8, margin: i32) -> Vec<(Face, IVec2)> {
    let size = 1 << level;
    let margin = margin.min(size / 2);
    let mut squares = Vec::new();
    for patch in patches {
        let shift = i32::from(patch.level - level);
        let low = (patch.min >> shift) - margin;
        let high = (patch.max >> shift) + margin;
        let own = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)));
        let centres = own.filter_map(|square| patch.face.wrap(square * 2 + 1, size * 2));
        squares.extend(centres.map(|(face, centre)| (face, centre / 2)));
    }
    squares.sort_by_key(|(face, square)| (*face, square.y, square.x));
    squares.dedup();
    squares
}

/// The world's cells under a patch and within `reach_m` of it that are wanted, in the grid's order.
#[inline(always)]
pub(super) fn cells_near(
    scale: &LevelContext,
    patch: &LatticePatch,
    reach_m: f32,
    is_wanted: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let grid = &scale.planet.grid;
    // Cells are narrower toward the cube's edges, and their rows turn there.
    let margin = (2.0 * f64::from(reach_m) / grid.spacing_m()) as i32 + 2;
    let shift = i32::from(patch.level - grid.level());
    let margin = margin.min(grid.edge_cells() / 2);
    // Cells continue onto the next face, and no farther.
    let [least, most] = [-grid.edge_cells(), 2 * grid.edge_cells() - 1].map(IVec2::splat);
    let low = ((patch.min >> shift) - margin).max(least);
    let high = ((patch.max >> shift) + margin).min(most);
    let mut cells = Vec::new();
    for y in low.y..=high.y {
        let first = low.x.max(0);
        let last = high.x.min(grid.edge_cells() - 1);
        let has_own = (0..grid.edge_cells()).contains(&y) && first <= last;
        let own = if has_own { first..last + 1 } else { low.x..low.x };
        let beyond = (low.x..own.start).chain(own.end..high.x + 1);
        let beyond = beyond.filter_map(|x| grid.wrapped_cell(patch.face, x, y));
        cells.extend(beyond.filter(|&cell| is_wanted(cell)));
        if has_own {
            let row = grid.cell(patch.face, first, y)..grid.cell(patch.face, last, y) + 1;
            row.filter(|&cell| is_wanted(cell)).for_each(|cell| cells.push(cell));
        }
    }
    cells.sort_unstable();
    cells
}

/// Sets a sample's ground beside or under a small lake, and its water to match.
#[inline(always)]
pub(super) fn set_pond(
    tile: &mut DetailTile,
    index: usize,
    ground_m: f32,
    level_m: f32,
    kind: Water,
) {
    let depth_m = level_m - ground_m;
    (tile.ground_m[index], tile.surface_m[index]) = (ground_m, ground_m.max(level_m));
    tile.depth_m[index] = depth_m;
    tile.water[index] = kind;
    if depth_m > 0.0 {
        tile.cover[index].sand = 0;
    }
}

/// Moves the ground of a dry sample, and leaves its shore as it is.
#[inline(always)]
pub(super) fn set_dry(tile: &mut DetailTile, index: usize, ground_m: f32) {
    (tile.ground_m[index], tile.surface_m[index]) = (ground_m, ground_m);
}

/// The first depth whose windows all have a full apron, from which forms can be born.
const FIRST_BORN: u8 = 3;

/// Whether this is the first level at which something `size_m` across spans more than `samples`.
pub(crate) fn is_due(scale: &LevelContext, size_m: f32, samples: f32) -> bool {
    let least_m = samples * scale.spacing_m;
    size_m > least_m && (size_m <= 2.0 * least_m || scale.depth == FIRST_BORN)
}

/// Raises a byte of cover to a share from 0 to 1.
#[inline(always)]
pub(crate) fn cover_with(byte: &mut u8, share: f32) {
    *byte = (*byte).max((255.0 * share) as u8);
}
