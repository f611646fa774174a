//! The cells within one stroke's reach, and what every brush needs to work on them.

use glam::Vec3;
use rayon::prelude::*;

use super::path::Path;
use super::{Brush, BrushParameter, SculptMark, Stroke};
use crate::base::hash::Seed;
use crate::base::math::{lerp, smoothstep};
use crate::terrain::tools::fractal::{Fractal, Warp};
use crate::terrain::tools::geometry::{RADIUS_KM, TerrainRng, cell_km};
use crate::terrain::tools::patch::Points;
use crate::terrain::tools::region::GridRegion;
use crate::terrain::{Terrain, erosion, roughness};
use crate::{Progress, Recipe, Result};

/// A brush any narrower could fall between the cells.
const LEAST_RADIUS_CELLS: f32 = 0.9;
/// Whatever a brush does fades to nothing over this last share of its reach.
const FADING_SHARE: f32 = 0.12;
/// The finest noise, as in the generator.
pub(super) const FINEST_KM: f32 = 6.0;

/// What a brush makes. Each list has a value for each cell of the site.
#[derive(Default)]
pub(super) struct Painted {
    pub heights_m: Option<Vec<f32>>,
    /// A factor on roughness, beyond what the new slopes do to it. It may be empty.
    pub roughening: Vec<f32>,
    pub marks: Vec<(SculptMark, Vec<f32>)>,
}

impl From<Vec<f32>> for Painted {
    fn from(heights_m: Vec<f32>) -> Self {
        Self { heights_m: Some(heights_m), ..Self::default() }
    }
}

pub(super) struct StrokeContext<'a> {
    pub stroke: &'a Stroke,
    pub recipe: &'a Recipe,
    pub terrain: &'a Terrain,
    pub path: Path,
    pub region: GridRegion,
    pub points: Points,
    /// Above the sea that the stroke was drawn with.
    pub ground_m: Vec<f32>,
    /// From the path; negative inside an outline.
    pub km: Vec<f32>,
    pub radius_km: f32,
    reach_km: f32,
    seed: Seed,
}

/// How far from its path a brush can change the ground: so many radii and kilometres.
fn brush_reach(brush: Brush) -> (f32, f32) {
    match brush {
        Brush::Land => (2.0, 560.0),
        Brush::Sea => (2.0, 340.0),
        Brush::Range => (4.4, 40.0),
        Brush::Plateau => (2.0, 420.0),
        Brush::Volcano => (3.6, 0.0),
        Brush::Crater => (2.7, 0.0),
        Brush::Raise | Brush::Lower => (2.2, 0.0),
        Brush::Smooth | Brush::Roughen => (2.0, 0.0),
        Brush::Wetter | Brush::Warmer => (2.6, 0.0),
        Brush::River => (5.0, 0.0),
        Brush::Lake => (2.0, 260.0),
        _ => (0.0, 0.0),
    }
}

impl<'a> StrokeContext<'a> {
    pub fn new(
        stroke: &'a Stroke,
        recipe: &'a Recipe,
        terrain: &'a Terrain,
        progress: &Progress,
    ) -> Result<Self> {
        let grid = terrain.elevation_m.grid();
        let asked_km = stroke.radius_km.unwrap_or(stroke.brush.radius_km(recipe).default);
        // Distances are measured along chords.
        let chord_km = 2.0 * RADIUS_KM * libm::sin(asked_km / recipe.radius_km / 2.0) as f32;
        let path = Path::new(stroke, cell_km(grid) / 2.0);
        let radius_km = (path.girth_km().map_or(chord_km, |km| chord_km.min(0.7 * km)))
            .max(LEAST_RADIUS_CELLS * cell_km(grid));
        let (radii, beyond_km) = brush_reach(stroke.brush);
        let reach_km = radii * radius_km + beyond_km + 2.0 * cell_km(grid);
        let margin_km = roughness::reach_km(grid);
        let region = GridRegion::new(grid, progress, |centre, km| {
            path.km_to(centre) < reach_km + margin_km + km
        })?;
        let points = region.points();
        let sea_m = stroke.sea_level_m as f32;
        let ground_m = region.cells().iter().map(|&c| terrain.elevation_m[c as usize] - sea_m);
        Ok(Self {
            km: by_piece(&region, &points, |piece| path.kms_to(piece)),
            ground_m: ground_m.collect(),
            seed: recipe.seed_for("sculpting"),
            stroke,
            recipe,
            terrain,
            path,
            region,
            points,
            radius_km,
            reach_km,
        })
    }

    pub fn height_m(&self) -> f32 {
        set_or_default(self.stroke.height_m, self.stroke.brush.height_m())
    }

    pub fn amount(&self) -> f32 {
        set_or_default(self.stroke.amount, self.stroke.brush.amount())
    }

    pub fn cell_km(&self) -> f32 {
        self.points.spacing_km
    }

    /// 1 wherever a brush should be working, and 0 at the end of its reach.
    pub fn within_reach(&self, i: usize) -> f32 {
        smoothstep(self.reach_km, (1.0 - FADING_SHARE) * self.reach_km, self.km[i])
    }

    pub fn each<T: Send>(&self, value_of: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
        self.region.each(value_of)
    }

    pub fn marked(&self, mark: SculptMark) -> Vec<f32> {
        self.each(|i| self.terrain.marks.at(mark, self.region.cells()[i] as usize))
    }

    /// The same for every stroke that asks by the same name and sizes.
    pub fn fractal(&self, name: &str, largest_km: f32, smallest_km: f32, gain: f32) -> Fractal {
        Fractal::new(self.seed.child(name), largest_km, smallest_km, gain)
    }

    /// The generator's small bends, so that no line looks drawn. They shrink for a small brush.
    pub fn warped(&self) -> Points {
        let scale = (self.radius_km / 200.0).min(1.0);
        self.warp("warp", 420.0 * scale, 50.0 * scale).apply(&self.points, 21.0 * scale)
    }

    pub fn warp(&self, name: &str, largest_km: f32, smallest_km: f32) -> Warp {
        Warp::new(self.seed.child(name), largest_km, smallest_km, 0.58)
    }

    /// Chance that belongs to a place, not to a stroke's number.
    pub fn dice_at(&self, place: Vec3) -> TerrainRng {
        TerrainRng::new(self.seed.child(&format!("{:?}", place.to_array().map(f32::to_bits))))
    }

    /// 1 along the path and 0 away from it, with an uneven edge that is half way at the radius.
    pub fn soft_cover(&self, softness: f32) -> Vec<f32> {
        let blots = self.fractal("blots", 1.5 * self.radius_km, self.radius_km / 8.0, 0.6);
        let blots = blots.over(&self.points);
        self.each(|i| {
            let out = self.km[i] / self.radius_km * (1.0 + 0.2 * blots[i].clamp(-1.7, 2.5));
            smoothstep(1.0 + softness, 1.0 - softness, out) * self.within_reach(i)
        })
    }

    /// Erodes new heights as the generator would, each cell by its share from 0 to 1: ground that
    /// the stroke has hardly moved is worn already.
    pub fn worn(&self, heights_m: &[f32], share: impl Fn(usize) -> f32 + Sync) -> Vec<f32> {
        let shares = self.each(|i| share(i) * self.within_reach(i));
        let is_free = self.each(|i| shares[i] > 0.0);
        let strength = self.recipe.erosion as f32;
        let key = self.seed.key();
        let worn_m = erosion::worn_region(&self.region, heights_m, &is_free, strength, key);
        self.each(|i| lerp(heights_m[i], worn_m[i], shares[i]))
    }
}

fn set_or_default(value: Option<f64>, dial: Option<BrushParameter>) -> f32 {
    value.or(dial.map(|dial| dial.default)).unwrap_or(0.0) as f32
}

/// Works through a region's points in short runs, each of which lies close together.
pub(super) fn by_piece(
    region: &GridRegion,
    points: &Points,
    values_of: impl Fn(&Points) -> Vec<f32> + Sync,
) -> Vec<f32> {
    const PIECE: usize = 64;
    let piece = |start: usize| {
        let [x, y, z] = [&points.x, &points.y, &points.z]
            .map(|axis| axis[start..points.count().min(start + PIECE)].to_vec());
        if region.is_cancelled() {
            return vec![0.0; x.len()];
        }
        values_of(&Points::new([x, y, z], points.spacing_km))
    };
    (0..points.count()).into_par_iter().step_by(PIECE).flat_map_iter(piece).collect()
}
