//! Colours a block of ground: natural or by a layer's palette, with hill shading, smooth shores and
//! rivers.

use glam::{DVec3, Vec2, Vec3};

use super::Export;
use super::hillshade::{self, Hillshade};
use super::raster::{Block, Raster};
use crate::base::math::{across, along, between, lerp, ramp, smoothstep};
use crate::detail::cover::Lie;
use crate::detail::{Ground, RIVER_RANGE, channel_half_width_m};
use crate::map::natural::{self, Land};
use crate::map::{
    COAST_INK, OPEN_WATER, PLAIN_LAND, PLAIN_SEA, Palette, Provinces, RIVER_INK, rgb, to_linear,
    to_srgb,
};
use crate::{Layer, Water};

/// A pixel on a shore takes colour from its neighbour, whose shading looks farther still.
pub(super) const APRON: u32 = hillshade::REACH + 1;

/// Neighbours that differ by this much in lightness have an edge between them, such as a snow line.
const EDGE_CONTRAST: f32 = 0.12;
/// Offsets in a pixel, no two in one row or column.
const SUBSAMPLES: [[f32; 2]; 6] =
    [[-5.0, -1.0], [-3.0, 5.0], [-1.0, -5.0], [1.0, 3.0], [3.0, -3.0], [5.0, 1.0]];

/// The half-widths, in samples, over which a river's own shores take over from its centre line.
const RIVER_HAS_SHORES: [f32; 2] = [1.0, 1.5];

const LUMINANCE: Vec3 = Vec3::new(0.3, 0.55, 0.15);
const LAND_EXPOSURE: f32 = 1.12;
const WATER_EXPOSURE: f32 = 0.95;
const WATER_GREYING: f32 = 0.16;
const OPEN_WATER_BRIGHTNESS: [f32; 2] = [0.5, 0.3];
/// Factors on the sea's colour, between these depths.
const SEA_FLOOR_LIGHT: [f32; 2] = [1.26, 0.65];
const SEA_FLOOR_M: [f32; 2] = [500.0, 7500.0];

pub(super) struct Painter {
    layer: Layer,
    month: Option<usize>,
    palette: Option<Palette>,
    provinces: Provinces,
    /// How strongly hills are shaded, from 0 to 1.
    shading: f32,
    /// The size of the finest thing that the picture shows.
    grain_m: f32,
    /// The least discharge that is drawn; infinite for no rivers.
    least_river_m3s: f32,
    pixel_m: f32,
    spacing_m: f32,
    /// How far from a river a sample still knows of it.
    river_reach_px: f32,
    /// A factor on the width of rivers that are too thin to see.
    weight: f32,
}

impl Painter {
    /// Rivers are drawn as if a pixel were `pen_px` wide.
    pub fn new(export: &Export, raster: &Raster, pen_px: f64) -> Self {
        let (layer, pixel_m) = (export.layer, raster.pixel_m());
        let spacing_m = raster.reader.spacing_m as f32;
        let grain_m = raster.grain_m();
        let has_rivers = export.overlays.rivers || matches!(layer, Layer::Relief | Layer::Rivers);
        let scale = if layer == Layer::Rivers { 2.5 } else { 6.0 };
        let to_suit_scale = scale * libm::powf(grain_m.max(pixel_m * pen_px as f32) / 1000.0, 1.7);
        let least_river_m3s = export.overlays.min_discharge.map_or(to_suit_scale, |m3s| m3s as f32);
        Self {
            layer,
            month: export.month_index(),
            palette: layer.palette(export.month.is_some()),
            provinces: Provinces::new(raster.reader.world, pixel_m),
            shading: match layer {
                _ if export.unshaded => 0.0,
                Layer::Relief => 1.0,
                Layer::Elevation | Layer::Surface => 0.65,
                _ => 0.28,
            },
            grain_m,
            least_river_m3s: if has_rivers { least_river_m3s.max(1e-3) } else { f32::INFINITY },
            pixel_m,
            spacing_m,
            weight: (pen_px * export.overlays.line_weight.unwrap_or(1.0)) as f32,
            river_reach_px: (RIVER_RANGE - 1.0) * spacing_m / pixel_m,
        }
    }

    /// sRGB with straight alpha, for each pixel of the block.
    pub fn paint(&self, block: &Block) -> Vec<[u8; 4]> {
        let plain = block.map(|i| self.colour(block, i, block.places[i], &block.grounds[i]));
        let hillshade = Hillshade::new(block, self.grain_m);
        let colours = block.map(|index| {
            let (ground, colour) = (&block.grounds[index], self.smoothed(block, &plain, index));
            if is_open_water(ground) {
                return colour;
            }
            let lit = colour * Vec3::ONE.lerp(hillshade.light(index), self.shading);
            match self.river_coverage(ground).max(self.channel_coverage(block, index)) {
                0.0 => lit,
                share => blend(lit, self.river_colour(colour, ground), share),
            }
        });
        let frame = &block.raster.frame;
        let is_lit_ball = frame.is_orthographic() && self.layer == Layer::Relief;
        let eye = frame.place_at(frame.middle()).0;
        block.map(|index| {
            let mut colour = self.across_shore(block, &colours, index);
            if is_lit_ball {
                let facing = block.places[index].dot(eye) as f32;
                colour *= lerp(0.55, 1.0, facing.max(0.0).sqrt());
            }
            let [red, green, blue] = to_srgb(colour.to_array());
            [red, green, blue, (block.coverage(index) * 255.0 + 0.5) as u8]
        })
    }

    /// Where a sharp edge passes through a pixel, the mean of several places in it.
    fn smoothed(&self, block: &Block, plain: &[Vec3], index: usize) -> Vec3 {
        let (here, sides) = (&block.grounds[index], block.sides(index));
        let is_past_edge = |side: usize| {
            let contrast = (plain[side].map(f32::sqrt) - plain[index].map(f32::sqrt)).abs();
            contrast.max_element() > EDGE_CONTRAST && block.grounds[side].water == here.water
        };
        if !sides.into_iter().any(is_past_edge) {
            return plain[index];
        }
        let subsample = |[x, y]: [f32; 2]| {
            let (mut place, mut ground) = (block.places[index], *here);
            for (twelfths, side) in
                [(x, sides[usize::from(x > 0.0)]), (y, sides[2 + usize::from(y > 0.0)])]
            {
                let share = twelfths.abs() / 12.0;
                place += (block.places[side] - block.places[index]) * f64::from(share);
                ground.surface_m += (block.grounds[side].surface_m - here.surface_m) * share;
            }
            self.colour(block, index, place, &ground).map(f32::sqrt)
        };
        let mean = SUBSAMPLES.into_iter().map(subsample).sum::<Vec3>() / SUBSAMPLES.len() as f32;
        mean * mean
    }

    fn albedo(&self, block: &Block, index: usize, place: DVec3, ground: &Ground) -> Vec3 {
        let reader = &block.raster.reader;
        let climate = reader.sampler.climate(place, ground);
        if is_open_water(ground) {
            return natural::water_or_ice(place, ground, &climate, self.month);
        }
        let lie = Lie::at(reader.world, place, block.gradient(index).length(), self.grain_m);
        Land::new(ground, &climate, self.month, lie, self.provinces.at(place)).colour()
    }

    fn colour(&self, block: &Block, index: usize, place: DVec3, ground: &Ground) -> Vec3 {
        let reader = &block.raster.reader;
        let Some(palette) = self.palette else {
            return for_paper(self.albedo(block, index, place, ground), ground);
        };
        let value = reader.value(self.layer, self.month, place, ground);
        let is_wet = is_open_water(ground);
        let colour = match self.layer {
            Layer::Rivers | Layer::Basins | Layer::Population if is_wet => rgb(PLAIN_SEA),
            Layer::Rivers => rgb(PLAIN_LAND),
            Layer::Currents if ground.water != Water::Sea => rgb(PLAIN_LAND),
            Layer::Ice if value == 0.0 && is_wet => rgb(OPEN_WATER),
            // Lakes are blue at any height, and dry land is not blue even below the sea.
            Layer::Elevation if is_wet => palette.colour(-ground.depth_m.max(0.01)),
            Layer::Elevation => palette.colour(value.max(0.0)),
            Layer::Surface if ground.water == Water::Sea => palette.colour(-100.0),
            _ => palette.colour(value),
        };
        to_linear(colour).into()
    }

    /// A river is as wide as its channel or, where that is too thin to see, as its discharge earns.
    fn river_coverage(&self, ground: &Ground) -> f32 {
        let discharge_m3s = ground.river_discharge_m3s;
        let standing = discharge_m3s / self.least_river_m3s;
        if standing < 1.0 {
            return 0.0;
        }
        let drawn_px = 0.24 * self.weight * libm::powf(standing, 0.28);
        let half_width_m = channel_half_width_m(discharge_m3s);
        let true_px = half_width_m / self.pixel_m;
        let half_width_px = drawn_px.min(self.river_reach_px.max(1.0) - 0.5).max(true_px);
        let distance_px = ground.river_distance_m / self.pixel_m;
        let overlap =
            (half_width_px + 0.5 - distance_px).clamp(0.0, (2.0 * half_width_px).min(1.0));
        let has_shores = along(RIVER_HAS_SHORES, half_width_m / self.spacing_m.max(self.pixel_m));
        overlap * (1.0 - has_shores) * lerp(0.4, 1.0, smoothstep(1.0, 5.0, standing))
    }

    /// A river wider than the samples has shores and islands of its own, where its depth is zero.
    fn channel_coverage(&self, block: &Block, index: usize) -> f32 {
        let (here, sides) = (&block.grounds[index], block.sides(index).map(|i| &block.grounds[i]));
        let is_channel = |ground: &Ground| {
            let is_drawn = ground.river_discharge_m3s == 0.0 && self.least_river_m3s.is_finite()
                || ground.river_discharge_m3s >= self.least_river_m3s;
            ground.water == Water::River && ground.depth_m > 0.0 && is_drawn
        };
        if !is_channel(here) && !sides.into_iter().any(is_channel) {
            return 0.0;
        }
        let [left, right, above, below] = sides.map(|side| side.depth_m);
        let per_px = 0.5 * Vec2::new(right - left, below - above).length();
        ramp(-0.5, 0.5, here.depth_m / per_px.max(1e-6))
    }

    fn river_colour(&self, bank: Vec3, ground: &Ground) -> Vec3 {
        let blue = to_linear(rgb(RIVER_INK)).into();
        match self.palette {
            Some(palette) if self.layer == Layer::Rivers => {
                to_linear(palette.colour(ground.river_discharge_m3s)).into()
            }
            Some(_) => blue,
            // Under snow, a river is only a pale trace.
            None => blend(blue, bank, 0.7 * smoothstep(0.6, 0.8, bank.min_element())),
        }
    }

    /// Where a shore passes through a pixel, mixes in the colour of its other side, and inks the
    /// coast: firmly on layers whose colours do not show it.
    fn across_shore(&self, block: &Block, colours: &[Vec3], index: usize) -> Vec3 {
        let (here, sides) = (&block.grounds[index], block.sides(index));
        let is_across = |&side: &usize| is_open_water(&block.grounds[side]) != is_open_water(here);
        let Some(other) = sides.into_iter().find(is_across) else { return colours[index] };

        let change = |side: usize| (block.grounds[side].depth_m - here.depth_m).abs();
        let steepest = |a: usize, b: usize| {
            [a, b].into_iter().filter(is_across).map(change).fold(0.0, f32::max)
        };
        let per_px = Vec2::new(steepest(sides[0], sides[1]), steepest(sides[2], sides[3])).length();
        let distance_px = (here.depth_m.abs() / per_px.max(1e-6)).min(1.0);
        let colour = blend(colours[index], colours[other], ramp(0.5, -0.5, distance_px));
        let is_coast = here.water == Water::Sea || block.grounds[other].water == Water::Sea;
        let ink = match self.layer {
            _ if !is_coast => 0.0,
            Layer::Relief => 0.22,
            Layer::Temperature | Layer::Rainfall | Layer::Wind | Layer::Plates => 0.95,
            _ => 0.4,
        };
        blend(colour, to_linear(rgb(COAST_INK)).into(), ink * (1.0 - distance_px))
    }
}

fn is_open_water(ground: &Ground) -> bool {
    ground.water == Water::Sea || ground.water.is_lake()
}

/// Mixes as the eye sees it, so that a thin dark line keeps its weight.
fn blend(from: Vec3, to: Vec3, share: f32) -> Vec3 {
    let mixed = from.map(f32::sqrt).lerp(to.map(f32::sqrt), share);
    mixed * mixed
}

/// True albedo prints dark, so this lifts it, water more than land; and it lets the sea's floor
/// show by its depth.
fn for_paper(albedo: Vec3, ground: &Ground) -> Vec3 {
    let brightness = albedo.dot(LUMINANCE).max(1e-4);
    let fourth_root = brightness.sqrt().sqrt();
    if !is_open_water(ground) {
        return albedo * (LAND_EXPOSURE / fourth_root.sqrt());
    }
    let water =
        albedo.lerp(Vec3::splat(brightness), WATER_GREYING) * (WATER_EXPOSURE / fourth_root);
    // Ice has no depth to show.
    let openness = across(OPEN_WATER_BRIGHTNESS, brightness);
    match ground.water {
        Water::Sea => {
            water
                * lerp(1.0, between(SEA_FLOOR_LIGHT, along(SEA_FLOOR_M, ground.depth_m)), openness)
        }
        _ => blend(water, to_linear(rgb(RIVER_INK)).into(), 0.5 * openness),
    }
}
