//! Each way of taking a picture's greys as heights or as coasts.

use super::Heightmap;
use super::placement::PicturePlacement;
use super::raster::PixelBin;
use super::survey::PixelStatistics;
use crate::algorithms::FlatRaster;
use crate::base::math::{lerp, ramp};

/// The height of the brightest land, and the depth of the darkest sea, in a picture with no scale.
pub(super) const SUMMIT_M: f32 = 6000.0;
const DEEPS_M: f32 = 7000.0;
/// Land of unknown scale is pressed down into plains until its mean height is no more than this.
const HIGHEST_MEAN_M: f32 = 1100.0;
/// The heights of the lowest and the highest of a few flat tones.
const TONES_M: [f32; 2] = [250.0, 2800.0];
/// No planet's relief comes near this; it keeps absurd files from overflowing later stages.
const LIMIT_M: f32 = 100_000.0;

impl PixelStatistics<'_> {
    pub fn mask(&self, is_light_sea: bool) -> Heightmap<FlatRaster> {
        let middle = self.mask_middle();
        // Short of either colour, so that ripples within one do not count as part of the other.
        let sides = [self.between(f32::MIN, middle), self.between(middle.next_up(), f32::MAX)];
        let gaps = sides
            .iter()
            .filter_map(|side| side.get(side.len() / 2))
            .map(|pixel| (pixel.grey - middle).abs());
        let reach = (0.8 * gaps.reduce(f32::min).unwrap_or(0.0)).max(1e-6);
        let land = self.map.plane(|bin| {
            let light = |grey| {
                if grey == 0.0 && middle == 0.0 { 0.0 } else { ramp(-reach, reach, grey - middle) }
            };
            let land = bin.grey().map(light).map(|l| if is_light_sea { 1.0 - l } else { l });
            land.unwrap_or(0.0) * bin.opaque_share()
        });
        Heightmap::Mask { land }
    }

    pub fn scaled(&self, [low_m, high_m]: [f64; 2]) -> Heightmap<FlatRaster> {
        let [black, white] = self.map.black_and_white().map(f64::from);
        let metres_a_grey = (high_m - low_m) / (white - black);
        self.metres(low_m - black * metres_a_grey, metres_a_grey)
    }

    fn heights(&self, zero_m: f64, metres_a_grey: f64, clear_m: f32) -> (FlatRaster, f32) {
        let metres = |grey: f32| {
            ((zero_m + f64::from(grey) * metres_a_grey) as f32).clamp(-LIMIT_M, LIMIT_M)
        };
        let elevation_m = self.map.plane(|bin| bin.grey().map_or(clear_m, metres));
        (elevation_m, (self.step() * metres_a_grey.abs() as f32).min(LIMIT_M))
    }

    /// Known heights. A sea that is missing, or lies flat at 0 m, gets a seabed; holes in the data
    /// are filled from beside them.
    pub fn metres(&self, zero_m: f64, metres_a_grey: f64) -> Heightmap<FlatRaster> {
        let (mut elevation_m, step_m) = self.heights(zero_m, metres_a_grey, 0.0);
        let is_dry = |grey: f32| zero_m + f64::from(grey) * metres_a_grey > 0.0;
        let is_zero = |grey: f32| zero_m + f64::from(grey) * metres_a_grey == 0.0;
        let seabed =
            self.share(self.sorted.iter().filter(|p| !is_dry(p.grey) && !is_zero(p.grey)).count());
        // Where more is missing than lies under 0 m, what is missing is the sea.
        if seabed > 0.0 && (!self.is_cut_out() || seabed > 1.0 - self.share(self.sorted.len())) {
            elevation_m.fill_in(self.map.plane(|bin| bin.grey().is_some()).values);
            return Heightmap::Metres { elevation_m, step_m };
        }
        let land = self.map.plane(|bin| match bin.grey() {
            Some(grey) if is_zero(0.0) && grey >= 0.0 => bin.lit_share(),
            Some(grey) if is_dry(grey) => bin.opaque_share(),
            _ => 0.0,
        });
        Heightmap::Land { land, elevation_m, step_m }
    }

    /// Greys on black, or on transparency.
    pub fn land(&self, is_black_sea: bool) -> Heightmap<FlatRaster> {
        let [black, white] = self.map.black_and_white();
        // A dim picture is brightened, but only so far: faint plains are not made into mountains.
        let usual_white = if self.map.extremes[1] > white / 64.0 { white } else { white / 257.0 };
        let brightest = self.map.extremes[1].max(usual_white / 2.0);
        let metres_a_grey = f64::from(SUMMIT_M / (brightest - black).max(1e-6));
        let (elevation_m, step_m) =
            self.heights(-f64::from(black) * metres_a_grey, metres_a_grey, 0.0);
        let land =
            self.map.plane(if is_black_sea { PixelBin::lit_share } else { PixelBin::opaque_share });
        Heightmap::Land { land, elevation_m, step_m }
    }

    /// Earth-like heights, for a picture whose sea is up to a grey. Its seabed is kept if it has one.
    pub fn above(&self, sea: f32) -> Heightmap<FlatRaster> {
        let (mut elevation_m, step_m) = self.earthlike(sea);
        let seabed = self.between(f32::MIN, sea);
        let grey_at =
            |tenths: usize| seabed.get(seabed.len() * tenths / 10).map_or(0.0, |of| of.grey);
        if grey_at(7) - grey_at(2) > 0.03 * self.span() && !self.is_cut_out() {
            return Heightmap::Metres { elevation_m, step_m };
        }
        let land = self.map.plane(|bin| f32::from(bin.grey().is_some_and(|grey| grey > sea)));
        elevation_m = elevation_m.map(|metres| metres.max(0.0));
        Heightmap::Land { land, elevation_m, step_m }
    }

    fn earthlike(&self, sea: f32) -> (FlatRaster, f32) {
        let dry = self.between(sea.next_up(), f32::MAX);
        // Halfway to the first grey of the land, so that no coast moves when it is interpolated.
        let sea =
            self.between(f32::MIN, sea).last().zip(dry.first()).map_or(sea, |(under, over)| {
                (0.5 * (under.grey + over.grey)).max(over.grey - self.span() / 255.0)
            });
        let rise = (self.map.extremes[1] - sea).max(1e-9);
        let fall = (sea - self.quantile(0.001)).max(1e-9);
        let pressed = |grey: f32, flatness: f32| {
            let share = (grey - sea) / rise;
            SUMMIT_M * share * lerp(1.0, share * share, flatness)
        };
        let mean_m = |flatness: f32| {
            dry.iter().map(|of| pressed(of.grey, flatness)).sum::<f32>() / dry.len().max(1) as f32
        };
        let flatness = ((mean_m(0.0) - HIGHEST_MEAN_M) / (mean_m(0.0) - mean_m(1.0)).max(1.0))
            .clamp(0.0, 0.85);
        let metres = |grey: f32| {
            if grey > sea {
                pressed(grey, flatness)
            } else {
                (DEEPS_M * (grey - sea) / fall).max(-1.5 * DEEPS_M)
            }
        };
        (
            self.map.plane(|bin| bin.grey().map_or(0.0, metres)),
            (self.step() * SUMMIT_M / rise).min(LIMIT_M),
        )
    }

    /// Flooded until a share of its area is land.
    pub fn relief(&self, placement: PicturePlacement, land: f64) -> Heightmap<FlatRaster> {
        const PLACES: u32 = 40_000;
        let greys = self.map.plane(PixelBin::grey);
        let place = |index: u32| {
            let position = glam::DVec2::new(
                (f64::from(index) * 0.618_034).fract(),
                f64::from(index) / f64::from(PLACES),
            );
            let width = placement.arcs(placement.place_at(position), 0.0).x;
            Some((greys.values[greys.index_at(position)]?, width))
        };
        let mut places: Vec<(f32, f64)> = (0..PLACES).filter_map(place).collect();
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut left = (1.0 - land) * places.iter().map(|of| of.1).sum::<f64>();
        let shore = places.iter().find(|of| {
            left -= of.1;
            left <= 0.0
        });
        let (elevation_m, step_m) = self.earthlike(shore.or(places.last()).map_or(0.0, |of| of.0));
        Heightmap::Relief { elevation_m, step_m }
    }

    /// The darkest of some flat tones is the sea, and the rest are ever higher land.
    pub fn terraces(&self, tones: &[f32]) -> Heightmap<FlatRaster> {
        let grey = self.map.plane(|bin| bin.grey().unwrap_or(tones[0]));
        let height_m =
            |grey: f32| lerp(TONES_M[0], TONES_M[1], ramp(tones[1], tones[tones.len() - 1], grey));
        Heightmap::Sketch {
            land: grey.map(|grey| ramp(tones[0], tones[1], grey)),
            elevation_m: grey.map(height_m),
        }
    }
}
