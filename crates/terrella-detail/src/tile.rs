//! A finished tile: data for the shader, the exports and the inspector.

use bytemuck::NoUninit;
use terrella_planet::Water;
use terrella_planet::base::math::smoothstep;
use terrella_planet::sphere::TileId;

/// Beyond this many samples from a river, a sample says nothing about it.
pub const RIVER_RANGE: f32 = 3.0;

/// Samples at the corners of a tile's intervals, row by row, with a border one sample wide so that
/// slopes can be taken at its edges. Neighbours hold the same heights on the edge they share.
pub struct DetailTile {
    pub id: TileId,
    /// Height of the ground, or of the bed under water.
    pub ground_m: Vec<f32>,
    /// Height of the water's surface where `depth_m` is positive, else of the ground.
    pub surface_m: Vec<f32>,
    /// Positive under the sea, a lake or a river wider than a sample, and negative on dry land.
    /// Interpolate it and test the sign for a smooth shore.
    pub depth_m: Vec<f32>,
    /// The kind of the water here or, on dry land, of the shore nearby.
    pub water: Vec<Water>,
    pub river: Vec<NearestRiver>,
    pub cover: Vec<Cover>,
}

/// The way to the centre line of the nearest river. It is linear beside a river, so it interpolates
/// to lines far thinner than a sample: their distance is `max(|offset|, distance - 0.6)`, where the
/// second term hides the false zero midway between two rivers.
#[derive(Clone, Copy, Debug, NoUninit)]
#[repr(C)]
pub struct NearestRiver {
    /// In samples along the tile's axes.
    pub offset: [f32; 2],
    /// In samples; [`RIVER_RANGE`] where there is no river.
    pub distance: f32,
    /// The annual mean; 0 where there is no river.
    pub discharge_m3s: f32,
}

impl NearestRiver {
    /// For a river that runs under the ground here.
    pub fn hide(&mut self) {
        self.distance = RIVER_RANGE;
        self.discharge_m3s = 0.0;
    }
}

/// What the ground is made of beyond what its climate and slope say, each from 0 to 255.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Cover {
    /// Floodplains and deltas, which stay green in dry land. The most watered is wetland.
    pub watered: u8,
    /// Dunes, beaches, and the bars of rivers and reefs.
    pub sand: u8,
    /// Salt pans, from 128 up.
    pub salt: u8,
    /// Valley glaciers, from 128 up. Other ice follows from the climate alone.
    pub glacier: u8,
    /// 128 on even ground, less in valleys and more on ridges, over several levels.
    pub exposure: u8,
    /// What the user has painted, in place of what the climate and the slope would give.
    pub forest: u8,
    pub grass: u8,
    pub rock: u8,
}

impl Cover {
    /// The shares of full watering between which a floodplain turns to wetland.
    pub const WETLAND_FROM: f32 = 0.72;
    pub const WETLAND_FULL: f32 = 0.92;

    /// From 0 on ground that drains to 1 in a marsh.
    pub fn wetland(self) -> f32 {
        smoothstep(Self::WETLAND_FROM, Self::WETLAND_FULL, f32::from(self.watered) / 255.0)
    }
}

impl DetailTile {
    /// Samples in a row, with the border.
    #[inline]
    pub fn stride(&self) -> usize {
        self.id.intervals() + 3
    }

    /// `x` and `y` run from -1 to `intervals + 1`.
    #[inline]
    pub fn index(&self, x: i32, y: i32) -> usize {
        (y + 1) as usize * self.stride() + (x + 1) as usize
    }
}

/// A channel is this deep in midstream, and deeper by so much for each fourth root of its m³/s.
pub const CHANNEL_LEAST_DEPTH_M: f32 = 0.4;
pub const CHANNEL_DEEPENING_M: f32 = 0.9;

/// A channel that is laid on a finished tile is water there once its half-width is this many samples.
pub(crate) const LEAST_CHANNEL_SAMPLES: f32 = 0.7;

/// In midstream.
#[inline]
pub(crate) fn channel_depth_m(discharge_m3s: f32) -> f32 {
    CHANNEL_LEAST_DEPTH_M + CHANNEL_DEEPENING_M * discharge_m3s.sqrt().sqrt()
}

/// Half the width of a river's channel.
#[inline]
pub fn channel_half_width_m(discharge_m3s: f32) -> f32 {
    5.0 * discharge_m3s.sqrt()
}
