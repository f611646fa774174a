//! The trough between a glacier's tongue and its valley's wall, and the stream at the bottom of it.

use glam::Vec2;
use terrella_planet::Water;
use terrella_planet::base::math::{at_least, at_most, lerp, ramp, smoothstep, smoothstep_range};

use super::canvas::{LandformCanvas, LandformSite};
use super::list::{Forms, IceMargin};
use crate::refine::LevelContext;
use crate::river_trace::trace_rivers;
use crate::rivers::{ReachStrips, RiverReach};
use crate::tile::{DetailTile, LEAST_CHANNEL_SAMPLES, channel_depth_m, channel_half_width_m};

/// A trough follows pieces no shorter than this. Within these distances it follows its stream's finer bends.
pub(super) const SHORTEST_PIECE_M: f32 = 150.0;
pub(super) const BY_STREAM_M: [f32; 2] = [60.0, 20.0];
/// The gravel beside a channel, and the wall's foot beyond that, in metres or else in samples.
const BANK_M: f32 = 3.0;
const FOOT_M: f32 = 90.0;
const FOOT_SAMPLES: f32 = 1.1;
/// The least and the most that the ground's height above the sea or a lake is multiplied by.
const SHORE_RELIEF: [f32; 2] = [0.05, 3.0];
/// The ice's edge thickens no faster than this.
const ICE_WEDGE: f32 = 1.2;
/// The ice rises from the stream at this slope, which rounds off over so many metres of its height.
const ICE_SLOPE: f32 = 0.3;
const ICE_ROUNDING_M: f32 = 12.0;
/// Beyond a corner the margins disagree on which side a place lies. It is the ice's unless they agree by this share.
const ICE_BIAS: f32 = 0.4;
const SIDE_SHARPNESS: f32 = 3.0;
/// A margin fades out from this share of its range.
const FADING: f32 = 0.7;

/// What the margins near a place say of it.
#[derive(Clone, Copy)]
pub(super) struct MarginTrough {
    /// Shepard's weights. The next six are weighted sums until they are averaged.
    weight: f32,
    water_m: f32,
    discharge_m3s: f32,
    /// From the stream, and negative on the wall's side.
    iceward_m: f32,
    /// The shares by which the ice has drawn back, gravel fills the hollows, and side streams are turned.
    drawn_back: f32,
    filled: f32,
    turning: f32,
    distance_m: f32,
    /// The height that the ice may rise to.
    ceiling_m: f32,
    /// 1 on a margin, and 0 at the end of its range.
    near: f32,
}

impl MarginTrough {
    pub const NONE: Self = Self {
        weight: 0.0,
        water_m: 0.0,
        discharge_m3s: 0.0,
        iceward_m: 0.0,
        drawn_back: 0.0,
        filled: 0.0,
        turning: 0.0,
        distance_m: f32::MAX,
        ceiling_m: f32::MAX,
        near: 0.0,
    };

    #[inline(always)]
    fn add(&mut self, IceMargin { course, ice_side, joins_river }: &IceMargin, flat_m: Vec2) {
        let distance_m = course.distance_m(flat_m);
        let near = ramp(course.half_width_m, 0.0, distance_m);
        if near == 0.0 {
            return;
        }
        let RiverReach { from, to, discharge_m3s, .. } = &course.reach;
        let along = course.along(flat_m).clamp(0.0, 1.0);
        let drawn_back = lerp(from.spread_m, to.spread_m, along);
        let apart_m2 = distance_m * distance_m + 1.0;
        let weight =
            near * near * course.length_m / (apart_m2 * apart_m2 * (course.length_m + distance_m));
        self.weight += weight;
        let water_m = lerp(from.floor_m, to.floor_m, along);
        self.water_m += weight * water_m;
        self.discharge_m3s += weight * discharge_m3s;
        self.iceward_m += weight * ice_side * flat_m.y;
        self.drawn_back += weight * drawn_back;
        self.filled += weight * drawn_back * lerp(from.depth_m, to.depth_m, along);
        self.turning += if *discharge_m3s > 0.0 && !joins_river { weight } else { 0.0 };
        self.ceiling_m = at_most(self.ceiling_m, water_m + ICE_SLOPE * distance_m / near.sqrt());
        self.distance_m = at_most(self.distance_m, distance_m);
        self.near = at_least(self.near, near);
    }

    /// The averages, which give way near the stream to those of its finer pieces.
    fn averaged(self, fine: &Self) -> Self {
        let share = smoothstep_range(BY_STREAM_M, fine.distance_m);
        let within = smoothstep(0.0, 1.0 - FADING, self.near);
        let mean = |sum: fn(&Self) -> f32| {
            let coarse = sum(&self) / self.weight;
            if share > 0.0 { lerp(coarse, sum(fine) / fine.weight, share) } else { coarse }
        };
        Self {
            water_m: mean(|of| of.water_m),
            discharge_m3s: mean(|of| of.discharge_m3s),
            iceward_m: mean(|of| of.iceward_m),
            drawn_back: within * mean(|of| of.drawn_back),
            filled: within * mean(|of| of.filled) * ramp(FOOT_M, 0.0, mean(|of| of.iceward_m)),
            turning: within * mean(|of| of.turning),
            distance_m: lerp(self.distance_m, fine.distance_m.min(BY_STREAM_M[0]), share),
            ..self
        }
    }

    fn floor_half_width_m(&self) -> f32 {
        channel_half_width_m(self.discharge_m3s) + BANK_M
    }

    /// The share of its height above the stream that the ground loses, which leaves the wall its texture.
    pub fn levelled(&self, spacing_m: f32) -> f32 {
        let foot_m = FOOT_M.max(FOOT_SAMPLES * spacing_m);
        self.drawn_back * ramp(foot_m, 0.0, self.distance_m - self.floor_half_width_m()).powi(2)
    }

    fn ground_m(&self, ground_m: f32, spacing_m: f32) -> f32 {
        let levelled = self.levelled(spacing_m);
        lerp(
            ground_m,
            self.water_m,
            if ground_m < self.water_m { self.filled.max(levelled) } else { levelled },
        )
    }

    /// What is left of so much ice, over ground of this height.
    pub fn ice_m(&self, ice_m: f32, ground_m: f32) -> f32 {
        if self.drawn_back == 0.0 {
            return ice_m;
        }
        let inside_m = (SIDE_SHARPNESS * (self.iceward_m + ICE_BIAS * self.distance_m))
            .clamp(-self.distance_m, self.distance_m)
            - self.floor_half_width_m();
        let most_m =
            (self.ceiling_m - ground_m).min(ICE_WEDGE * inside_m).max(ICE_SLOPE * inside_m);
        let rounding_m = ICE_ROUNDING_M.min(ice_m).max(1.0);
        let rounded_m = 0.25 * rounding_m * ramp(rounding_m, 0.0, (ice_m - most_m).abs()).powi(2);
        lerp(ice_m, ice_m.min(most_m) - rounded_m, self.drawn_back)
    }
}

/// The troughs at some places, or none if no margin is near. `add_to` adds a margin to the sums at those
/// within its site.
fn troughs(
    forms: &Forms,
    count: usize,
    is_near: impl Fn(&LandformSite) -> bool,
    add_to: impl Fn(&IceMargin, &mut [MarginTrough]),
) -> Vec<MarginTrough> {
    let sums = |margins: &[IceMargin]| {
        let mut sums = Vec::new();
        for margin in margins.iter().filter(|margin| is_near(&margin.course.site)) {
            sums.resize(count, MarginTrough::NONE);
            add_to(margin, &mut sums);
        }
        sums
    };
    let fine = sums(&forms.margin_bends);
    let mut troughs = sums(&forms.margins);
    for (index, trough) in troughs.iter_mut().enumerate().filter(|(_, sums)| sums.weight > 0.0) {
        *trough = trough.averaged(fine.get(index).unwrap_or(&MarginTrough::NONE));
    }
    troughs
}

/// Shapes the ground, before the ice is laid. Returns each sample's trough, or none at all.
pub(super) fn cut(
    canvas: &LandformCanvas,
    forms: &Forms,
    tile: &mut DetailTile,
) -> Vec<MarginTrough> {
    let add_to = |margin: &IceMargin, sums: &mut [MarginTrough]| {
        canvas.each(&margin.course.site, |spot| sums[spot.index].add(margin, spot.flat_m));
    };
    let troughs = troughs(forms, tile.ground_m.len(), |site| canvas.overlaps(site), add_to);
    for (index, trough) in troughs.iter().enumerate().filter(|(_, trough)| trough.drawn_back > 0.0)
    {
        // No shore moves.
        let depth_m = tile.depth_m[index];
        let is_river = tile.water[index] == Water::River;
        if depth_m > 0.0 && !is_river {
            continue;
        }
        let surface_m = tile.surface_m[index];
        let above_shore_m = if is_river { surface_m.max(0.0) } else { -depth_m };
        let [lowest_m, highest_m] =
            SHORE_RELIEF.map(|share| surface_m + (share - 1.0) * above_shore_m);
        let shaped_m =
            trough.ground_m(surface_m, canvas.scale.spacing_m).clamp(lowest_m, highest_m);
        tile.ground_m[index] = shaped_m - (surface_m - tile.ground_m[index]);
        tile.surface_m[index] = shaped_m;
    }
    troughs
}

/// Draws the marginal streams, after the ice is laid, and ends the side streams at them.
pub(super) fn add_streams(
    canvas: &LandformCanvas,
    (forms, troughs): (&Forms, &[MarginTrough]),
    tile: &mut DetailTile,
) {
    if troughs.is_empty() {
        return;
    }
    let spacing_m = canvas.scale.spacing_m;
    let traced = trace_rivers(canvas.scale, &mut forms.marginal_streams(), &canvas.frame);
    for (index, (trough, stream)) in troughs.iter().zip(traced).enumerate() {
        let is_buried = tile.cover[index].glacier >= 128 && trough.drawn_back < 0.9;
        if is_buried || tile.depth_m[index] > 0.0 && tile.water[index] != Water::River {
            continue;
        }
        let river = &mut tile.river[index];
        if trough.turning > 0.5 && trough.iceward_m > 0.0 {
            river.hide();
        }
        if stream.discharge_m3s > 0.0 && stream.distance < river.distance {
            *river = stream;
        }
        let half_width_m = channel_half_width_m(trough.discharge_m3s);
        if half_width_m >= LEAST_CHANNEL_SAMPLES * spacing_m
            && trough.distance_m < half_width_m + 2.0 * spacing_m
        {
            let inside = 1.0 - (trough.distance_m / half_width_m).powi(2);
            let depth_m = channel_depth_m(trough.discharge_m3s) * inside;
            if depth_m > tile.depth_m[index] || tile.water[index] != Water::River {
                tile.depth_m[index] = depth_m;
                tile.ground_m[index] = tile.surface_m[index] - depth_m.max(0.0);
                tile.water[index] = Water::River;
            }
            if inside > 0.0 {
                river.discharge_m3s = trough.discharge_m3s;
            }
        }
    }
}

/// Lets the side streams down the walls of the troughs.
pub(crate) fn lower_streams(scale: &LevelContext, forms: &Forms, reaches: &mut [RiverReach]) {
    if forms.margins.is_empty() {
        return;
    }
    let radius_m = scale.planet.grid.radius_m();
    let strips = ReachStrips::new(reaches, radius_m, |_| true);
    let add_to = |margin: &IceMargin, sums: &mut [MarginTrough]| {
        let site = &margin.course.site;
        for index in strips.near(site.centre, site.reach_m) {
            for (end, vertex) in [&reaches[index].from, &reaches[index].to].into_iter().enumerate()
            {
                if let Some(flat_m) = site.flat_within_m(vertex.place.direction, radius_m) {
                    sums[2 * index + end].add(margin, flat_m);
                }
            }
        }
    };
    let troughs = troughs(forms, 2 * reaches.len(), |_| true, add_to);
    let ends = reaches.iter_mut().flat_map(|reach| [&mut reach.from, &mut reach.to]);
    for (vertex, trough) in ends.zip(troughs) {
        vertex.floor_m = trough.ground_m(vertex.floor_m, scale.spacing_m);
    }
}
