//! Walks the quadtree: culls by frustum and horizon, and refines by the size of a sample in pixels.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};
use terrella_planet::sphere::{Face, TileId};

use super::Quadtree;
use super::cache::Cache;
use super::heights::Heights;
use super::patch::{AtlasTile, DrawnPatch, PatchId};

/// Patches split this many times more once the finest tiles are reached, for a smooth mesh.
pub(crate) const EXTRA_SPLITS: u8 = 3;
/// No surface lies deeper below sea level, so a sphere of this depth hides what is behind it.
const LOWEST_SURFACE_M: f64 = -1000.0;
/// How much all the levels of detail together may move the ground.
const LARGEST_REFINEMENT_M: f32 = 1500.0;
/// Any less, and a patch could touch one four times its size, which no morph would meet.
const LEAST_REACH: f64 = 400.0;
/// Tiles that only cast shadows are wanted out to so many of their samples from the eye.
const SHADOW_REACH: f64 = 130.0;
/// A tree on ground this far out of view may lean or cast a shadow into it.
const OVERHANG_M: f64 = 50.0;
/// A range that nothing is beyond.
const NEVER_M: f64 = 1e30;
/// How far apart two worlds' ground may lie, where their tiles meet.
const LARGEST_CHANGE_M: f32 = 10_000.0;

/// What the camera sees, in metres from the planet's centre.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewpoint {
    pub eye: DVec3,
    pub forward: DVec3,
    /// Inward normals of the frustum's four sides.
    pub sides: [DVec3; 4],
    /// A level is drawn out to this many of its sample spacings from the eye, where a sample is
    /// the focal length over this in pixels.
    pub reach: f64,
    pub exaggeration: f64,
    /// Whether coarse tiles are wanted on every side, for the shadows of hills that are off screen.
    pub has_shadows: bool,
}

impl Viewpoint {
    pub(super) fn blurred(&self, factor: f64) -> Self {
        Self { reach: (self.reach / factor).max(LEAST_REACH), ..*self }
    }

    /// Beyond this distance a level is not drawn.
    pub(super) fn range_m(&self, tree: &Quadtree, level: u8) -> f64 {
        self.reach * tree.spacing_m(level)
    }

    pub(super) fn distance_to_tile_m(&self, tree: &Quadtree, id: TileId, heights: &Heights) -> f64 {
        self.distance_m(&Extent::new(tree, self, PatchId::of(id), heights.bounds_m()))
    }

    fn distance_m(&self, extent: &Extent) -> f64 {
        let [normal, x_axis, y_axis] = extent.face.axes();
        let depth = self.eye.dot(normal).max(1e-9);
        let under_eye = DVec2::new(self.eye.dot(x_axis), self.eye.dot(y_axis)) / depth;
        let nearest = under_eye.clamp(extent.tangents[0], extent.tangents[1]);
        let direction = extent.face.direction_from_tangents(nearest.x, nearest.y);
        let radius_m = self.eye.dot(direction).clamp(extent.radii_m[0], extent.radii_m[1]);
        self.eye.distance(direction * radius_m)
    }

    fn sees(&self, tree: &Quadtree, extent: &Extent) -> bool {
        let [low_m, high_m] = extent.radii_m;
        let from_eye = extent.centre * 0.5 * (low_m + high_m) - self.eye;
        let bound_m = (extent.angular_radius * high_m).hypot(0.5 * (high_m - low_m)) * 1.05;
        let hiding_m = tree.radius_m + LOWEST_SURFACE_M * self.exaggeration;
        let dip = |radius_m: f64| (hiding_m / radius_m).min(1.0).acos();
        let horizon = dip(self.eye.length()) + dip(high_m) + extent.angular_radius;
        self.sides.iter().all(|side| side.dot(from_eye) > -bound_m - OVERHANG_M)
            && self.eye.angle_between(extent.centre) < horizon
    }
}

/// The space that a patch may fill.
struct Extent {
    face: Face,
    tangents: [DVec2; 2],
    centre: DVec3,
    angular_radius: f64,
    radii_m: [f64; 2],
}

impl Extent {
    fn new(tree: &Quadtree, viewpoint: &Viewpoint, id: PatchId, heights_m: [f32; 2]) -> Self {
        Self {
            face: id.face,
            tangents: [DVec2::ZERO, DVec2::ONE].map(|corner| id.chart(corner).map(Face::tangent)),
            centre: id.centre(),
            // Half the longest diagonal, which is at a corner of the cube.
            angular_radius: 0.82 * std::f64::consts::FRAC_PI_2 * id.size(),
            radii_m: heights_m.map(|m| tree.radius_m + f64::from(m) * viewpoint.exaggeration),
        }
    }
}

/// The tiles that a patch is drawn from.
#[derive(Clone, Copy)]
struct Sources {
    fine: AtlasTile,
    coarse: AtlasTile,
    fade: f32,
}

#[derive(Default)]
pub(super) struct Selection {
    /// Nearest first.
    pub patches: Vec<DrawnPatch>,
    /// Most urgent first.
    pub lacking: Vec<TileId>,
    pub fading: bool,
    pub shows_two_worlds: bool,
}

impl Selection {
    pub fn new(tree: &Quadtree, viewpoint: &Viewpoint, cache: &mut Cache) -> Self {
        let mut walk = Walk { tree, viewpoint, cache, drawn: Vec::new(), urgency: BTreeMap::new() };
        for id in TileId::all_at(*tree.simple_levels.start()) {
            walk.cache.touch(id);
            if let Some(root) = walk.cache.get(id).map(|tile| tile.source) {
                for quarter in PatchId::of(id).children() {
                    walk.visit(quarter, Sources { fine: root, coarse: root, fade: 1.0 });
                }
            }
        }
        if viewpoint.has_shadows {
            TileId::all_at(*tree.simple_levels.start()).for_each(|id| walk.surround(id));
        }
        let Walk { mut drawn, urgency, .. } = walk;
        drawn.sort_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
        // Ground drawn from coarse samples is wrong by no more than their spacing.
        let lags = drawn.iter().map(|patch| patch.id.level() - patch.coarse.id.level);
        let spacings = f64::from(4 + (1_u32 << lags.max().unwrap_or(0)));
        let is_stale = |source: AtlasTile| cache.get(source.id).is_some_and(|tile| tile.is_stale);
        let shows_two_worlds = cache.is_fading_out()
            || drawn.iter().any(|patch| is_stale(patch.fine) || is_stale(patch.coarse));
        for patch in &mut drawn {
            let lag_m = (spacings * tree.spacing_m(patch.id.level())) as f32;
            patch.gap_m = if shows_two_worlds { LARGEST_CHANGE_M } else { patch.gap_m.min(lag_m) };
        }
        let mut lacking: Vec<(TileId, f64)> = urgency.into_iter().collect();
        lacking.sort_by(|a, b| b.1.total_cmp(&a.1));
        Self {
            fading: cache.is_fading_out() || drawn.iter().any(|patch| patch.fade < 1.0),
            shows_two_worlds,
            patches: drawn,
            lacking: lacking.into_iter().map(|(id, _)| id).collect(),
        }
    }
}

struct Walk<'a> {
    tree: &'a Quadtree,
    viewpoint: &'a Viewpoint,
    cache: &'a mut Cache,
    drawn: Vec<DrawnPatch>,
    urgency: BTreeMap<TileId, f64>,
}

impl Walk<'_> {
    fn visit(&mut self, id: PatchId, inherited: Sources) {
        let tree = self.tree;
        let viewpoint = self.viewpoint;
        // The level that suits a patch is wanted only within its range: beyond, the patch is here
        // because a sibling is nearer, and it shows the parent's tile.
        let mut heights_m = self.heights_m(id, inherited.fine);
        let mut extent = Extent::new(tree, viewpoint, id, heights_m);
        let wanted = id.level().min(tree.finest_level);
        let mut sources = inherited;
        let mut lacking = None;
        let mut stale = Vec::new();
        while sources.fine.id.level < wanted {
            let child = id.tile(sources.fine.id.level + 1);
            if viewpoint.distance_m(&extent) > viewpoint.range_m(tree, child.level) {
                break;
            }
            let Some(tile) = self.cache.get(child) else {
                lacking = Some(child).filter(|&child| self.cache.lacks(child));
                break;
            };
            let source = tile.source;
            if self.cache.lacks(child) {
                stale.push(child);
            }
            let [low_m, high_m] = self.heights_m(id, source);
            heights_m = [heights_m[0].min(low_m), heights_m[1].max(high_m)];
            extent = Extent::new(tree, viewpoint, id, heights_m);
            if !viewpoint.sees(tree, &extent) {
                return;
            }
            // A tile waits, unseen, until its parent has faded in.
            if sources.fade < 1.0 {
                break;
            }
            self.cache.touch(child);
            let fade = self.cache.get(child).map_or(1.0, |tile| tile.fade);
            sources = Sources { fine: source, coarse: sources.fine, fade };
        }
        if !viewpoint.sees(tree, &extent) {
            return;
        }

        let distance_m = viewpoint.distance_m(&extent);
        for tile in stale.into_iter().chain(lacking) {
            self.want(tile, distance_m, extent.centre * extent.radii_m[1]);
        }
        let may_split = id.level() < tree.finest_level + EXTRA_SPLITS;
        if may_split && distance_m < viewpoint.range_m(tree, id.level() + 1) {
            id.children().into_iter().for_each(|child| self.visit(child, sources));
            return;
        }
        let mut patch = DrawnPatch {
            id,
            fine: sources.fine,
            coarse: sources.coarse,
            fade: sources.fade,
            mesh_range_m: if id.depth > 1 { viewpoint.range_m(tree, id.level()) } else { NEVER_M },
            fine_range_m: viewpoint.range_m(tree, sources.fine.id.level),
            gap_m: heights_m[1] - heights_m[0] + LARGEST_REFINEMENT_M,
            distance_m,
        };
        if let Some((coarse, fade)) = self.cache.outgoing(patch.fine.id) {
            patch = DrawnPatch { coarse, fade, fine_range_m: NEVER_M, ..patch };
        }
        self.drawn.push(patch);
    }

    /// Keeps or asks for the children of a tile that are around the eye.
    fn surround(&mut self, parent: TileId) {
        let tree = self.tree;
        let viewpoint = self.viewpoint;
        let Some(heights_m) = self.cache.get(parent).map(|tile| tile.heights.bounds_m()) else {
            return;
        };
        for id in parent.children().filter(|child| child.level <= tree.finest_level) {
            let extent = Extent::new(tree, viewpoint, PatchId::of(id), heights_m);
            if viewpoint.distance_m(&extent) > SHADOW_REACH * tree.spacing_m(id.level) {
                continue;
            }
            if self.cache.lacks(id) {
                self.urgency.entry(id).or_default();
            }
            self.cache.touch(id);
            self.surround(id);
        }
    }

    fn heights_m(&self, id: PatchId, source: AtlasTile) -> [f32; 2] {
        let (corner, side) = id.window_in(source.id);
        self.cache.get(source.id).map_or([0.0; 2], |t| t.heights.bounds_within_m(corner, side))
    }

    /// The blurrier the ground and the nearer the centre of the view, the more urgent its tile.
    fn want(&mut self, tile: TileId, distance_m: f64, position: DVec3) {
        let spacing_m = self.tree.spacing_m(tile.level);
        let blur = spacing_m / distance_m.max(spacing_m);
        let off_centre = self.viewpoint.forward.angle_between(position - self.viewpoint.eye);
        let urgency = self.urgency.entry(tile).or_default();
        *urgency = urgency.max(blur / (1.0 + 3.0 * off_centre));
    }
}
