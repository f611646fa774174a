//! A tile's place in the quadtree.

use glam::{DVec2, DVec3, IVec2};

use super::Face;

const TILE_LEVEL: u8 = 8;
/// The least tile that is wider than the apron which detail keeps around it.
const SPOT_LEVEL: u8 = 5;

/// Intervals along a full tile's side; it has one sample more.
pub const TILE_INTERVALS: usize = 1 << TILE_LEVEL;

/// At `level`, a face is `2^level` intervals wide. Up to level 8 one tile covers a face; each level
/// after that splits a tile in four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileId {
    pub level: u8,
    pub face: Face,
    pub x: u32,
    pub y: u32,
    /// A side has 2 to this power of intervals, where the face has so many.
    side_level: u8,
}

impl TileId {
    /// The middle and the arc of a cap that holds the tile and its border.
    pub fn cap(self) -> (DVec3, f64) {
        const HALF_DIAGONAL: f64 = 0.9;
        let side = (self.intervals() + 4) as f64 / f64::from(1u32 << self.level);
        (self.centre(), HALF_DIAGONAL * side * std::f64::consts::FRAC_PI_2)
    }

    pub fn new(level: u8, face: Face, x: u32, y: u32) -> Self {
        Self { level, face, x, y, side_level: TILE_LEVEL }
    }

    pub fn tiles_per_edge(level: u8) -> u32 {
        1 << level.saturating_sub(TILE_LEVEL)
    }

    pub fn all_at(level: u8) -> impl Iterator<Item = Self> {
        let count = Self::tiles_per_edge(level);
        Face::ALL.into_iter().flat_map(move |face| {
            (0..count).flat_map(move |y| (0..count).map(move |x| Self::new(level, face, x, y)))
        })
    }

    /// The tile that holds a place, and the place's position in it, in samples.
    pub fn locate(direction: DVec3, level: u8) -> (Self, DVec2) {
        Self::holding(Face::locate(direction), level, TILE_LEVEL)
    }

    /// The same to within rounding, as readers take it: see [`Face::locate_quickly`].
    pub fn locate_quickly(direction: DVec3, level: u8) -> (Self, DVec2) {
        Self::holding(Face::locate_quickly(direction), level, TILE_LEVEL)
    }

    /// Like [`Self::locate`], in a quadtree of far smaller tiles, for reading one spot.
    pub fn locate_spot(direction: DVec3, level: u8) -> (Self, DVec2) {
        Self::holding(Face::locate_quickly(direction), level, SPOT_LEVEL)
    }

    fn holding((face, chart): (Face, DVec2), level: u8, side_level: u8) -> (Self, DVec2) {
        let id = Self::on_chart(face, chart, level, side_level);
        (id, id.position_of(chart))
    }

    /// The tile that holds a place on a face.
    #[inline(always)]
    pub fn at(face: Face, chart: DVec2, level: u8) -> Self {
        Self::on_chart(face, chart, level, TILE_LEVEL)
    }

    #[inline(always)]
    fn on_chart(face: Face, chart: DVec2, level: u8, side_level: u8) -> Self {
        let count: u32 = 1 << level.saturating_sub(side_level);
        let index = |chart: f64| ((chart * f64::from(count)) as u32).min(count - 1);
        Self { level, face, x: index(chart.x), y: index(chart.y), side_level }
    }

    /// Whether these places on its face are all in it, and none on its far edges.
    #[inline]
    pub fn holds_all(self, charts: &[DVec2]) -> bool {
        let (low, high) = charts.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), &chart| {
            (low.min(chart), high.max(chart))
        });
        self.position_of(low).min_element() >= 0.0
            && self.position_of(high).max_element() < self.intervals() as f64
    }

    /// In samples.
    #[inline(always)]
    pub fn position_of(self, chart: DVec2) -> DVec2 {
        chart * f64::from(1u32 << self.level) - self.origin().as_dvec2()
    }

    #[inline(always)]
    pub fn intervals(self) -> usize {
        1 << self.level.min(self.side_level)
    }

    /// The first sample, in the face's lattice at this level.
    #[inline(always)]
    pub fn origin(self) -> IVec2 {
        IVec2::new(self.x as i32, self.y as i32) * self.intervals() as i32
    }

    /// The place at a position in the tile, given in samples.
    pub fn direction(self, sample: DVec2) -> DVec3 {
        let chart = (self.origin().as_dvec2() + sample) / f64::from(1u32 << self.level);
        self.face.direction(chart)
    }

    pub fn centre(self) -> DVec3 {
        self.direction(DVec2::splat(self.intervals() as f64 / 2.0))
    }

    /// The tile one level coarser that covers this one. The level is above 0.
    pub fn parent(self) -> Self {
        let level = self.level - 1;
        let x = self.x / 2;
        let y = self.y / 2;
        Self { level, x, y, ..self }
    }

    pub fn is_whole(self) -> bool {
        self.side_level == TILE_LEVEL
    }

    /// The tile of the usual size that covers this one, at its level.
    pub fn whole(self) -> Self {
        let shift = self.level.min(TILE_LEVEL) - self.level.min(self.side_level);
        Self::new(self.level, self.face, self.x >> shift, self.y >> shift)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let count = if self.level < self.side_level { 1 } else { 4 };
        (0..count).map(move |i| Self {
            level: self.level + 1,
            x: self.x * 2 + i % 2,
            y: self.y * 2 + i / 2,
            ..self
        })
    }
}
