//! The part of a tile's surroundings that lies on one face, in that face's own lattice.
//!
//! A tile at a cube edge has a second sheet on the next face, and one at a corner has a third. A
//! sample is therefore always computed in the same frame, whichever tile needs it, and nothing has
//! to be unfolded around a corner.

use std::sync::Arc;

use glam::{DVec2, IVec2};
use terrella_planet::sphere::ChartedPoint;

use super::landscape::Landscape;
use super::patch::{LatticePatch, SIDES};
use super::raster::Raster;
use super::refine::LevelContext;
use super::subdivision::{STENCIL, SubdivisionRule};

/// Samples kept around a tile: no fewer than all the steps of `refine/steps.rs` reach together.
pub(super) const APRON: i32 = 28;
/// Enough for the steps of a tile that has a parent, if nothing is to be refined from it.
pub(super) const LEAF_APRON: i32 = 14;
/// Enough for a tile that is made from the cells, if nothing is to be refined from it.
pub(super) const NARROW_APRON: i32 = 4;
/// Samples around a patch that [`refined_with_rim`] adds.
pub(super) const RIM: i32 = 2;
/// The value of a shape raster far from any shape.
pub(super) const OUTSIDE: f32 = -3.0;

/// Shape rasters are 1 on a shape's centre line, 0 on its edge and [`OUTSIDE`] far from it. They
/// are drawn once, at the level where the shape is a few samples wide, and then inherited.
#[derive(Clone)]
pub(super) struct FaceRasters {
    pub patch: LatticePatch,
    pub landscape: Arc<Landscape>,
    /// What this level shows. Under a river it is the water's surface; the bed is dug when the tile
    /// is finished.
    pub ground_m: Raster,
    /// What the next level is made from: the bedrock and the sediment, of which the higher shows.
    pub rock_m: Raster,
    pub fill_m: Raster,
    /// Samples from the nearest valley floor, as far as walls are cut.
    pub away: Raster,
    /// The local relief, as a slope.
    pub ruggedness: Raster,
    /// From -1 in valleys to 1 on ridges.
    pub exposure: Raster,
    /// From 0 in humid land to 1 in desert.
    pub aridity: Raster,
    /// Positive in sand seas.
    pub sand: Raster,
    /// The shape of floodplains.
    pub plain: Raster,
    /// The shape of rivers wider than a sample, and their discharge.
    pub channel: Raster,
    pub channel_m3s: Raster,
    /// Positive where a lake may stand, in widths of the samples it was drawn on; and which lake.
    pub lake_room: Raster,
    pub lake_id: Raster,
    /// The ground's slope, on levels fine enough for cliffs and beaches. It is not handed down.
    pub slope: Raster,
    /// How level a desert's beds lie, where they show. It is not handed down either.
    pub bedded: Raster,
}

impl FaceRasters {
    pub fn blank(patch: LatticePatch, landscape: Arc<Landscape>) -> Self {
        let uniform = |value: f32| Raster::uniform(patch.size(), value);
        Self {
            patch,
            landscape,
            ground_m: uniform(0.0),
            rock_m: uniform(0.0),
            fill_m: uniform(0.0),
            away: uniform(0.0),
            ruggedness: uniform(0.0),
            exposure: uniform(0.0),
            aridity: uniform(0.0),
            sand: uniform(OUTSIDE),
            plain: uniform(OUTSIDE),
            channel: uniform(OUTSIDE),
            channel_m3s: uniform(0.0),
            lake_room: uniform(OUTSIDE),
            lake_id: uniform(0.0),
            slope: uniform(0.0),
            bedded: uniform(0.0),
        }
    }

    /// All but the heights, interpolated onto a patch of the next level.
    pub fn refined(&self, patch: LatticePatch) -> Self {
        let from = patch.min / 2 - self.patch.min;
        let size = patch.size();
        Self {
            ruggedness: self.ruggedness.refined(from, size),
            exposure: self.exposure.refined(from, size),
            aridity: self.aridity.refined(from, size),
            sand: self.sand.refined(from, size),
            plain: self.plain.refined(from, size),
            channel: self.channel.refined(from, size),
            channel_m3s: self.channel_m3s.refined_labels(&self.channel, from, size),
            lake_room: self.lake_room.refined(from, size),
            lake_id: self.lake_id.refined_labels(&self.lake_room, from, size),
            ..Self::blank(patch, self.landscape.clone())
        }
    }

    /// The level of the lake, or else the sea, whose shore a place would be, and whether it is a lake.
    #[inline(always)]
    pub fn water_level_m(&self, scale: &LevelContext, at: DVec2) -> (f32, bool) {
        if self.lake_room.is_uniformly_at_most(-0.5)
            || self.lake_room.sample(self.patch.min, at) <= -0.5
        {
            return (0.0, false);
        }
        let nearest = (at + 0.5).as_ivec2().clamp(self.patch.min, self.patch.max) - self.patch.min;
        let lake = scale.planet.hydrology.lakes.get(self.lake_id.get(nearest) as u32);
        lake.map_or((0.0, false), |lake| (lake.level_m, true))
    }

    pub fn rasters(&mut self) -> [&mut Raster; 15] {
        [
            &mut self.rock_m,
            &mut self.fill_m,
            &mut self.away,
            &mut self.ground_m,
            &mut self.ruggedness,
            &mut self.exposure,
            &mut self.aridity,
            &mut self.sand,
            &mut self.plain,
            &mut self.channel,
            &mut self.channel_m3s,
            &mut self.lake_room,
            &mut self.lake_id,
            &mut self.slope,
            &mut self.bedded,
        ]
    }

    /// Takes the other sheet's values on the cube edge that the two share.
    fn adopt_edge(&mut self, other: &mut Self) {
        let own = self.patch;
        let theirs = other.patch;
        let size = self.patch.face_intervals();
        let leads_there = |side: &IVec2| own.face.fold(*side, IVec2::ZERO, size).0 == theirs.face;
        let Some(side) = SIDES.into_iter().find(leads_there) else { return };
        let along = side.perp().abs();
        let edge = side.max(IVec2::ZERO) * size;
        let shared: Vec<(IVec2, IVec2)> = (own.min.dot(along)..=own.max.dot(along))
            .map(|i| edge + along * i)
            .map(|point| (point, own.face.fold(side, point, size).1))
            .filter(|(here, there)| own.holds(here.as_dvec2()) && theirs.holds(there.as_dvec2()))
            .collect();
        for (to, from) in self.rasters().into_iter().zip(other.rasters()) {
            for &(here, there) in &shared {
                to.set(here - own.min, from.get(there - theirs.min));
            }
        }
    }
}

/// One raster of a window's sheets, interpolated onto a patch of the next level and its [`RIM`].
/// Past the face's edge it reads the next face, so that no crease forms there.
pub(super) fn refined_with_rim(
    sheets: &[FaceRasters],
    own: &FaceRasters,
    patch: &LatticePatch,
    of: fn(&FaceRasters) -> &Raster,
    rule: impl SubdivisionRule,
) -> Raster {
    let border = RIM / 2 + STENCIL as i32;
    let last = own.patch.face_intervals();
    let (min, max) = (patch.min / 2 - border, patch.max / 2 + border);
    let mut parent = of(own).crop(min - own.patch.min, max - min + 1);
    for y in min.y..=max.y {
        let is_on_face = (0..=last).contains(&y);
        let beyond =
            if is_on_face { [min.x..0, last + 1..max.x + 1] } else { [min.x..max.x + 1, 0..0] };
        for at in beyond.into_iter().flatten().map(|x| IVec2::new(x, y)) {
            let place = ChartedPoint::new(patch.face.direction(at.as_dvec2() / f64::from(last)));
            if let Some(other) = sheets.iter().find(|sheet| sheet.patch.face == place.face) {
                let there = other.patch.lattice(place.chart);
                parent.set(at - min, of(other).sample(other.patch.min, there));
            }
        }
    }
    parent.doubled(patch.size() + 2 * RIM, rule)
}

/// Each face computes the samples on its edges for itself, to within rounding and a little shear.
/// The lowest-numbered face's values are then made the only ones.
pub(super) fn stitch(sheets: &mut [FaceRasters]) {
    let mut by_face: Vec<&mut FaceRasters> = sheets.iter_mut().collect();
    by_face.sort_by_key(|sheet| sheet.patch.face);
    for count in 1..by_face.len() {
        let (lower, rest) = by_face.split_at_mut(count);
        lower.iter_mut().rev().for_each(|owner| rest[0].adopt_edge(owner));
    }
}
