//! The part of a tile's surroundings that lies on one face, in that face's own lattice.
//!
//! A tile at a cube edge has a second sheet on the next face, and one at a corner has a third. A
//! sample is therefore always computed in the same frame, whichever tile needs it, and nothing has
//! to be unfolded around a corner.

use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2};

use super::landscape::Landscape;
use super::raster::Raster;
use super::refine::Scale;
use super::subdivision::{Rule, STENCIL};
use crate::base::simd::{Batch3, gathered};
use crate::sphere::{Face, Place, TileId};

/// Samples kept around a tile. A sample depends on the parent level up to about 25 samples away, and the
/// parent's apron covers twice its own width of them.
pub(super) const APRON: i32 = 28;
/// Enough for a tile that is made from the cells, if nothing is to be refined from it.
pub(super) const NARROW_APRON: i32 = 4;
/// Samples around a patch that [`refined_with_rim`] adds.
pub(super) const RIM: i32 = 2;
/// The value of a shape raster far from any shape.
pub(super) const OUTSIDE: f32 = -3.0;
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// A rectangle of one face's lattice, both corners included.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    pub face: Face,
    pub level: u8,
    pub min: IVec2,
    pub max: IVec2,
}

impl Patch {
    /// The tile and its apron: first on its own face, then on each face that it touches.
    pub fn around(id: TileId, apron: i32) -> Vec<Self> {
        let size = 1 << id.level;
        let (min, max) = (id.origin(), id.origin() + id.intervals() as i32);
        let home = Self { face: id.face, level: id.level, min, max }.grown(apron);
        let beyond = |side: IVec2| {
            let on_edge = |point: IVec2| {
                IVec2::select(side.cmpeq(IVec2::ZERO), point, side.max(IVec2::ZERO) * size)
            };
            let touches = on_edge(min) == min || on_edge(max) == max;
            let (face, a) = id.face.fold(side, on_edge(home.min), size);
            let (_, b) = id.face.fold(side, on_edge(home.max) + side * apron, size);
            touches.then_some(Self { face, level: id.level, min: a.min(b), max: a.max(b) })
        };
        std::iter::once(home).chain(SIDES.into_iter().filter_map(beyond)).collect()
    }

    pub fn face_intervals(&self) -> i32 {
        1 << self.level
    }

    pub fn size(&self) -> IVec2 {
        self.max - self.min + 1
    }

    /// Wider by `samples` on each side, as far as the face goes.
    pub fn grown(&self, samples: i32) -> Self {
        let min = (self.min - samples).max(IVec2::ZERO);
        Self { min, max: (self.max + samples).min(IVec2::splat(self.face_intervals())), ..*self }
    }

    /// What this patch is refined from, with room for reaches that end outside it. Its corners are
    /// even, as every patch's are.
    pub fn coarser(&self) -> Self {
        let (min, max) = (self.min / 4 * 2, (self.max + 3) / 4 * 2);
        Self { level: self.level - 1, min, max, ..*self }.grown(6)
    }

    #[inline]
    pub fn lattice(&self, chart: DVec2) -> DVec2 {
        chart * f64::from(self.face_intervals())
    }

    #[inline]
    pub fn holds(&self, at: DVec2) -> bool {
        at.cmpge(self.min.as_dvec2()).all() && at.cmple(self.max.as_dvec2()).all()
    }

    /// A function from a sample's position in this patch to its place.
    pub fn directions(&self) -> impl Fn(usize, usize) -> DVec3 + use<> {
        let DirectionBatches { face, xs, ys } = self.direction_batches();
        move |x, y| face.direction_from_tangents(xs[x], ys[y])
    }

    /// The same for up to a batch of samples in one row.
    pub fn direction_batches(&self) -> DirectionBatches {
        let intervals = f64::from(self.face_intervals());
        let tangents = |low: i32, high: i32| -> Vec<f64> {
            (low..=high).map(|i| Face::tangent(f64::from(i) / intervals)).collect()
        };
        let (xs, ys) = (tangents(self.min.x, self.max.x), tangents(self.min.y, self.max.y));
        DirectionBatches { face: self.face, xs, ys }
    }
}

pub(super) struct DirectionBatches {
    face: Face,
    xs: Vec<f64>,
    ys: Vec<f64>,
}

impl DirectionBatches {
    #[inline(always)]
    pub fn at(&self, columns: &[usize], y: usize) -> Batch3<f64> {
        let (xs, y) = (gathered(&self.xs, columns), self.ys[y]);
        Batch3::from_fn(
            #[inline(always)]
            |i| self.face.direction_from_tangents(xs[i], y),
        )
    }
}

/// Shape rasters are 1 on a shape's centre line, 0 on its edge and [`OUTSIDE`] far from it. They
/// are drawn once, at the level where the shape is a few samples wide, and then inherited.
pub(super) struct Sheet {
    pub patch: Patch,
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

impl Sheet {
    pub fn blank(patch: Patch, landscape: Arc<Landscape>) -> Self {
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
    pub fn refined(&self, patch: Patch) -> Self {
        let (from, size) = (patch.min / 2 - self.patch.min, patch.size());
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
    pub fn water_level_m(&self, scale: &Scale, at: DVec2) -> (f32, bool) {
        if self.lake_room.is_uniformly_at_most(-0.5)
            || self.lake_room.sample(self.patch.min, at) <= -0.5
        {
            return (0.0, false);
        }
        let nearest = (at + 0.5).as_ivec2().clamp(self.patch.min, self.patch.max) - self.patch.min;
        let lake = scale.world.hydrology.lakes.get(self.lake_id.get(nearest) as u32);
        lake.map_or((0.0, false), |lake| (lake.level_m, true))
    }

    fn rasters(&mut self) -> [&mut Raster; 15] {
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
        let (own, theirs, size) = (self.patch, other.patch, self.patch.face_intervals());
        let leads_there = |side: &IVec2| own.face.fold(*side, IVec2::ZERO, size).0 == theirs.face;
        let Some(side) = SIDES.into_iter().find(leads_there) else { return };
        let (along, edge) = (side.perp().abs(), side.max(IVec2::ZERO) * size);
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
    sheets: &[Sheet],
    own: &Sheet,
    patch: &Patch,
    of: fn(&Sheet) -> &Raster,
    rule: impl Rule,
) -> Raster {
    let (border, last) = (RIM / 2 + STENCIL as i32, own.patch.face_intervals());
    let (min, max) = (patch.min / 2 - border, patch.max / 2 + border);
    let mut parent = of(own).crop(min - own.patch.min, max - min + 1);
    for y in min.y..=max.y {
        let is_on_face = (0..=last).contains(&y);
        let beyond =
            if is_on_face { [min.x..0, last + 1..max.x + 1] } else { [min.x..max.x + 1, 0..0] };
        for at in beyond.into_iter().flatten().map(|x| IVec2::new(x, y)) {
            let place = Place::new(patch.face.direction(at.as_dvec2() / f64::from(last)));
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
pub(super) fn stitch(sheets: &mut [Sheet]) {
    let mut by_face: Vec<&mut Sheet> = sheets.iter_mut().collect();
    by_face.sort_by_key(|sheet| sheet.patch.face);
    for count in 1..by_face.len() {
        let (lower, rest) = by_face.split_at_mut(count);
        lower.iter_mut().rev().for_each(|owner| rest[0].adopt_edge(owner));
    }
}
