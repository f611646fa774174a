//! Meander belts. A bend creeps outward and leaves nested scroll bars behind it, until it is cut off
//! as an oxbow lake, which in time silts up to a marshy scar.

use glam::Vec2;
use terrella_planet::Water;
use terrella_planet::base::hash::{hash1, signed, unit};
use terrella_planet::base::math::{lerp, ramp, smoothstep};

use super::canvas::{LandformCanvas, LandformSite, set_dry, set_pond};
use super::course::{gradient, length_m};
use super::list::OxbowBend;
use super::noise::perlin;
use super::{cover_with, is_due};
use crate::channel_half_width_m;
use crate::raster::Raster;
use crate::refine::{LevelContext, PaddedTile};
use crate::rivers::RiverReach;
use crate::tile::DetailTile;

const LEAST_DISCHARGE_M3S: f32 = 6.0;
const STEEPEST_GRADIENT: f32 = 0.0025;
/// Lengths here are in half-widths of the river's channel.
const RADIUS: [f32; 2] = [3.2, 6.0];
const FROM_RIVER: [f32; 2] = [7.0, 15.0];
/// One old bend for this much river, and the distance between its scroll bars.
const RIVER_A_BEND: f32 = 17.0;
const SCROLLS_APART: f32 = 0.8;
/// A bend reaches this many times its radius.
const REACH: f32 = 1.9;
/// Bends are born where the half-width is this many samples.
const BORN_AT_SAMPLES: f32 = 0.3;
/// The share of them that still hold water.
const LAKE_SHARE: f32 = 0.55;
const BANK_M: f32 = 1.2;
const SCROLL_M: f32 = 0.55;
/// Ground this far above or below the river is no part of its floodplain.
const OFF_THE_PLAIN_M: [f32; 2] = [8.0, 16.0];

impl AsRef<LandformSite> for OxbowBend {
    fn as_ref(&self) -> &LandformSite {
        &self.site
    }
}

pub(super) fn born(scale: &LevelContext, window: &PaddedTile) -> Vec<OxbowBend> {
    let meanders = window.reaches.iter().filter(|reach| {
        reach.formative_m3s >= LEAST_DISCHARGE_M3S
            && is_due(scale, channel_half_width_m(reach.formative_m3s), BORN_AT_SAMPLES)
            && (reach.lake == 0 && !reach.is_braided && reach.to.floor_m > 0.5)
            && gradient(scale, reach) < STEEPEST_GRADIENT
    });
    meanders.filter_map(|reach| OxbowBend::beside(scale, reach)).collect()
}

impl OxbowBend {
    fn beside(scale: &LevelContext, reach: &RiverReach) -> Option<Self> {
        let hash = hash1(reach.from.key, reach.to.key);
        let draw = |purpose: u32| unit(hash1(hash, purpose));
        let half_width_m = channel_half_width_m(reach.formative_m3s).min(scale.spacing_m);
        let radius_m = half_width_m * lerp(RADIUS[0], RADIUS[1], draw(0));
        let away_m = (half_width_m * lerp(FROM_RIVER[0], FROM_RIVER[1], draw(1)))
            .min(reach.plain_half_width_m() - 0.5 * radius_m);
        if draw(2) * RIVER_A_BEND * half_width_m > length_m(scale, reach) || away_m < radius_m {
            return None;
        }
        let from = reach.from.place.direction;
        let to = reach.to.place.direction;
        let aside = Vec2::new(0.0, away_m.copysign(signed(hash)));
        let centre =
            LandformSite::new(from, to - from, 0.0).place(aside, scale.planet.grid.radius_m());
        let along = centre - from + (to - from).normalize_or_zero() * centre.distance(from) * 0.6;
        Some(Self {
            site: LandformSite::new(centre, along, REACH * radius_m),
            half_width_m,
            level_m: reach.from.floor_m,
            is_lake: draw(3) < LAKE_SHARE,
            hash,
        })
    }

    /// In half-widths: how far a place lies outside the old channel's centre line, and inside its
    /// banks.
    #[inline(always)]
    fn across(&self, flat_m: Vec2) -> (f32, f32) {
        let radius_m = self.site.reach_m / REACH;
        let at = flat_m / radius_m;
        // A horseshoe, longer than it is wide and a little askew.
        let round = Vec2::new(0.82 * at.x, (at.y + 0.2 * signed(self.hash << 8) * at.x) * 1.08);
        let out = round.length() + 0.16 * perlin(self.hash, at * 0.7 + 0.5);
        let outside = (out - 1.0) * radius_m / self.half_width_m;
        let neck = lerp(-0.95, -0.3, unit(self.hash << 16));
        let around = round.normalize_or(Vec2::X).x;
        let width = 0.85 * ramp(neck, neck + 0.6, around).sqrt() - 1.5 * ramp(neck, -1.3, around);
        (outside, width - outside.abs())
    }
}

pub(super) fn lay(
    canvas: &LandformCanvas,
    bends: &[OxbowBend],
    channel: &Raster,
    tile: &mut DetailTile,
) {
    let spacing_m = canvas.scale.spacing_m;
    // Scars first, and then the lakes, which are younger. No lake takes another's water.
    for bend in [false, true].iter().flat_map(|&wet| bends.iter().filter(move |b| b.is_lake == wet))
    {
        let samples = bend.half_width_m / spacing_m;
        let holds_water = bend.is_lake && samples > 0.6;
        canvas.each(&bend.site, |spot| {
            let index = spot.index;
            let before_m = tile.ground_m[spot.index];
            let share = smoothstep(1.0, 0.8, spot.flat_m.length() / bend.site.reach_m)
                * ramp(OFF_THE_PLAIN_M[1], OFF_THE_PLAIN_M[0], (before_m - bend.level_m).abs())
                * ramp(-1.0, -2.8, channel.get(spot.at))
                * ramp(0.0, 0.5, before_m)
                * canvas.clear_of_lakes(spot.at);
            if share == 0.0 || tile.depth_m[index] > 0.0 {
                return;
            }
            let (outside, inside) = bend.across(spot.flat_m);
            // Silt plugs the old channel wherever it nears the river or the valley's side.
            let inside = inside - 2.5 * (1.0 - share);
            let phase = (outside / SCROLLS_APART + 0.25 * spot.flat_m.x / bend.half_width_m).abs();
            let scroll = (smoothstep(0.0, 0.5, (phase.fract() - 0.5).abs()) - 0.5)
                * (share * ramp(-0.5, -1.2, outside) * ramp(2.5, 5.0, samples))
                * ramp(-0.7, 0.0, spot.flat_m.x / bend.site.reach_m * REACH);
            let bed_m = if holds_water { 2.5 * BANK_M } else { 0.0 };
            let section_m = if inside > 0.0 { -bed_m * inside } else { -BANK_M * inside };
            let own_m = bend.level_m + section_m + if holds_water { 0.0 } else { 0.05 };
            let ground_m = lerp(
                before_m + SCROLL_M * (scroll + scroll.abs()),
                own_m,
                ramp(-1.5, -0.3, inside),
            );
            if holds_water && inside > -1.0 && (inside > 0.0) == (ground_m < bend.level_m) {
                set_pond(tile, index, ground_m, bend.level_m, Water::SmallLake)
            } else {
                set_dry(tile, index, ground_m)
            }
            let cover = &mut tile.cover[index];
            cover.exposure = (f32::from(cover.exposure) + 90.0 * scroll) as u8;
            cover_with(&mut cover.watered, ramp(-1.2, 0.1, inside));
        });
    }
}
