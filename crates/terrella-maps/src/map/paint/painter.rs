//! Colours a block of ground: natural or by a layer's palette, with hill shading, smooth shores and
//! rivers.

use std::sync::LazyLock;

use glam::{DVec3, Vec2, Vec3, Vec3A};
use terrella_detail::{Ground, RIVER_RANGE, channel_half_width_m};
use terrella_places::Layer;
use terrella_planet::Water;
use terrella_planet::base::math::{
    at_least, inverse_lerp, lerp, lerp_range, ramp, smoothstep, smoothstep_range,
};
use terrella_planet::base::simd::{BATCH, Batch3, apply, gathered, vectorised};

use super::hillshade;
use super::hillshade::Hillshade;
use super::raster::{Block, MapRaster, Subpixel};
use super::scenery::NaturalColours;
use crate::map::{
    COAST_INK, Colouring, OPEN_WATER, PLAIN_LAND, PLAIN_SEA, Palette, Provinces, RIVER_INK, rgb,
    to_linear, to_srgb,
};

/// A pixel on a shore takes colour from its neighbour, whose shading looks farther still.
pub const APRON: u32 = hillshade::REACH + 1;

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

static RIVER_BLUE: LazyLock<Vec3> = LazyLock::new(|| to_linear(rgb(RIVER_INK)).into());
static COAST_BLUE: LazyLock<Vec3> = LazyLock::new(|| to_linear(rgb(COAST_INK)).into());

pub struct Painter {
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

enum Paints<'a> {
    Palette(Palette),
    Natural(NaturalColours<'a>),
}

impl Painter {
    /// Rivers are drawn as if a pixel were `pen_px` wide.
    pub fn new(colouring: &Colouring, raster: &MapRaster, pen_px: f64) -> Self {
        let layer = colouring.layer;
        let pixel_m = raster.pixel_m();
        let spacing_m = raster.reader.spacing_m as f32;
        let grain_m = raster.grain_m();
        let has_rivers = colouring.has_rivers || matches!(layer, Layer::Relief | Layer::Rivers);
        let scale = if layer == Layer::Rivers { 2.5 } else { 6.0 };
        let to_suit_scale = scale * libm::powf(grain_m.max(pixel_m * pen_px as f32) / 1000.0, 1.7);
        let least_river_m3s = colouring.min_discharge_m3s.map_or(to_suit_scale, |m3s| m3s as f32);
        Self {
            layer,
            month: colouring.month,
            palette: Palette::of(layer, colouring.month.is_some()),
            provinces: Provinces::new(&raster.reader.world, pixel_m),
            shading: match layer {
                _ if colouring.is_unshaded => 0.0,
                Layer::Relief => 1.0,
                Layer::Elevation | Layer::Surface => 0.65,
                _ => 0.28,
            },
            grain_m,
            least_river_m3s: if has_rivers { least_river_m3s.max(1e-3) } else { f32::INFINITY },
            pixel_m,
            spacing_m,
            weight: (pen_px * colouring.line_weight.unwrap_or(1.0)) as f32,
            river_reach_px: (RIVER_RANGE - 1.0) * spacing_m / pixel_m,
        }
    }

    pub fn is_shaded_relief(&self) -> bool {
        self.layer == Layer::Relief && self.shading > 0.0
    }

    /// sRGB with straight alpha, for each pixel of the block.
    pub fn paint(&self, block: &Block) -> Vec<[u8; 4]> {
        let waters: Vec<Water> = block.grounds.iter().map(|ground| ground.water).collect();
        let colours = self.lit_colours(block, &waters);
        let frame = &block.raster.frame;
        let is_lit_ball = frame.is_orthographic() && self.layer == Layer::Relief;
        let eye = frame.place_at(frame.middle()).0;
        let is_all_on_map = !block.is_on_map.contains(&false);
        block.rows_within(APRON, |first, row| {
            for (index, pixel) in (first..).zip(row) {
                let sides = block.inner_sides(index);
                let mut colour = if sides.iter().all(|&side| waters[side] == waters[index]) {
                    colours[index]
                } else {
                    self.across_shore(block, &colours, index, sides)
                };
                if is_lit_ball {
                    let facing = block.places[index].dot(eye) as f32;
                    colour *= lerp(0.55, 1.0, facing.max(0.0).sqrt());
                }
                let [red, green, blue] = to_srgb(colour.to_array());
                let coverage = if is_all_on_map { 1.0 } else { block.coverage(index, sides) };
                *pixel = [red, green, blue, (coverage * 255.0 + 0.5) as u8];
            }
        })
    }

    /// All but the shores. Each step looks at the last one's neighbours, and so needs a pixel more.
    fn lit_colours(&self, block: &Block, waters: &[Water]) -> Vec<Vec3> {
        let paints = match self.palette {
            Some(palette) => Paints::Palette(palette),
            None => {
                Paints::Natural(NaturalColours::new(block, &self.provinces, self.month, APRON - 2))
            }
        };
        let roots = block.rows_within(APRON - 2, |first, row| {
            let centres = (first..first + row.len()).map(Subpixel::centre_of);
            self.set_roots(block, &paints, &centres.collect::<Vec<_>>(), row);
        });
        let hillshade = waters
            .iter()
            .any(|&water| !is_open(water))
            .then(|| Hillshade::new(block, self.grain_m));
        block.rows_within(APRON - 1, |first, row: &mut [Vec3]| {
            let mut spots = Vec::new();
            for (index, colour) in (first..).zip(&mut *row) {
                *colour = (roots[index] * roots[index]).into();
                if has_edge(&roots, waters, index, block.inner_sides(index)) {
                    let offsets_px = SUBSAMPLES.map(|twelfths| Vec2::from(twelfths) / 12.0);
                    spots.extend(offsets_px.map(|offset_px| Subpixel { index, offset_px }));
                }
            }
            // Where a sharp edge passes through a pixel, it takes the mean of several spots.
            let mut found = vec![Vec3A::ZERO; spots.len()];
            self.set_roots(block, &paints, &spots, &mut found);
            for (spots, roots) in spots.chunks(SUBSAMPLES.len()).zip(found.chunks(SUBSAMPLES.len()))
            {
                let mean = roots.iter().sum::<Vec3A>() / SUBSAMPLES.len() as f32;
                row[spots[0].index - first] = (mean * mean).into();
            }
            if let Some(hillshade) = &hillshade {
                for (first, colours) in (first..).step_by(BATCH).zip(row.chunks_mut(BATCH)) {
                    if waters[first..][..colours.len()].iter().any(|&water| !is_open(water)) {
                        self.light_land(block, first, hillshade.lights(first), colours);
                    }
                }
            }
        })
    }

    /// Shades a batch of pixels, and draws their rivers.
    fn light_land(&self, block: &Block, first: usize, lights: [Vec3; BATCH], colours: &mut [Vec3]) {
        for ((index, colour), light) in (first..).zip(colours).zip(lights) {
            let ground = &block.grounds[index];
            let sides = block.inner_sides(index);
            if is_open_water(ground) {
                continue;
            }
            let lit = *colour * Vec3::ONE.lerp(light, self.shading);
            *colour =
                match self.river_coverage(ground).max(self.channel_coverage(block, index, sides)) {
                    0.0 => lit,
                    share => blend(lit, self.river_colour(*colour, ground), share),
                };
        }
    }

    /// The [`root`] of the unlit colour at each spot.
    fn set_roots(&self, block: &Block, paints: &Paints, spots: &[Subpixel], roots: &mut [Vec3A]) {
        let scenery = match paints {
            Paints::Natural(scenery) => scenery,
            Paints::Palette(palette) => {
                for (&spot, found) in spots.iter().zip(roots) {
                    let (place, ground) = block.at(spot);
                    *found = root(self.colour(block, *palette, place, &ground));
                }
                return;
            }
        };
        let [mut land, mut sea] = [(); 2].map(|()| Vec::with_capacity(spots.len()));
        for (slot, &spot) in spots.iter().enumerate() {
            match block.grounds[spot.index].water {
                Water::Sea => sea.push(slot),
                water if water.is_lake() => roots[slot] = root(lake_for_paper(scenery.lake(spot))),
                _ => land.push(slot),
            }
        }
        for slots in land.chunks(BATCH) {
            let found = land_roots(&scenery.land(&gathered(spots, slots)[..slots.len()]));
            slots.iter().enumerate().for_each(|(i, &slot)| roots[slot] = found.get(i).into());
        }
        for slots in sea.chunks(BATCH) {
            let spots = gathered(spots, slots);
            let depths_m = spots.map(|spot| block.grounds[spot.index].depth_m);
            let found = sea_roots(&scenery.sea(&spots), &depths_m);
            slots.iter().enumerate().for_each(|(i, &slot)| roots[slot] = found.get(i).into());
        }
    }

    fn colour(&self, block: &Block, palette: Palette, place: DVec3, ground: &Ground) -> Vec3 {
        let reader = &block.raster.reader;
        let value = reader.value(self.layer, self.month, place, ground);
        let is_wet = is_open_water(ground);
        let colour = match self.layer {
            Layer::Rivers | Layer::Basins | Layer::Population if is_wet => rgb(PLAIN_SEA),
            Layer::Bedrock | Layer::Ore | Layer::Farming | Layer::Peoples if is_wet => {
                rgb(PLAIN_SEA)
            }
            Layer::Peoples if value == 1.0 => rgb(PLAIN_LAND),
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
        let has_shores =
            inverse_lerp(RIVER_HAS_SHORES, half_width_m / self.spacing_m.max(self.pixel_m));
        overlap * (1.0 - has_shores) * lerp(0.4, 1.0, smoothstep(1.0, 5.0, standing))
    }

    /// A river wider than the samples has shores and islands of its own, where its depth is zero.
    fn channel_coverage(&self, block: &Block, index: usize, sides: [usize; 4]) -> f32 {
        let here = &block.grounds[index];
        let sides = sides.map(|i| &block.grounds[i]);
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
        let blue = *RIVER_BLUE;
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
    fn across_shore(
        &self,
        block: &Block,
        colours: &[Vec3],
        index: usize,
        sides: [usize; 4],
    ) -> Vec3 {
        let here = &block.grounds[index];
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
        blend(colour, *COAST_BLUE, ink * (1.0 - distance_px))
    }
}

/// Whether a sharp edge other than a shore passes through a pixel.
#[inline(always)]
fn has_edge(roots: &[Vec3A], waters: &[Water], index: usize, sides: [usize; 4]) -> bool {
    let contrast = |side: usize| (roots[side] - roots[index]).abs();
    let is_sharp = |contrast: Vec3A| contrast.cmpgt(Vec3A::splat(EDGE_CONTRAST)).any();
    let [left, right, above, below] = sides;
    // One test settles most pixels.
    is_sharp(contrast(left).max(contrast(right)).max(contrast(above).max(contrast(below))))
        && sides.iter().any(|&side| is_sharp(contrast(side)) && waters[side] == waters[index])
}

/// Colours are compared and mixed by their square roots, which is about how the eye sees them.
#[inline(always)]
fn root(colour: Vec3) -> Vec3A {
    Vec3A::from(colour).sqrt()
}

#[inline(always)]
fn is_open(water: Water) -> bool {
    water == Water::Sea || water.is_lake()
}

#[inline(always)]
fn is_open_water(ground: &Ground) -> bool {
    is_open(ground.water)
}

/// Mixes as the eye sees it, so that a thin dark line keeps its weight.
fn blend(from: Vec3, to: Vec3, share: f32) -> Vec3 {
    let mixed = root(from).lerp(root(to), share);
    (mixed * mixed).into()
}

#[inline(always)]
fn brightness(albedo: Vec3) -> f32 {
    at_least(albedo.dot(LUMINANCE), 1e-4)
}

/// True albedo prints dark, so this lifts it.
#[apply(vectorised)]
fn land_roots(albedos: &[Vec3; BATCH]) -> Batch3<f32> {
    roots_of(
        #[inline(always)]
        |i| albedos[i] * (LAND_EXPOSURE / brightness(albedos[i]).sqrt().sqrt().sqrt()),
    )
}

/// Water is lifted more than land. With it comes how open the water is, since ice has no depth to show.
#[inline(always)]
fn water_for_paper(albedo: Vec3) -> (Vec3, f32) {
    let brightness = brightness(albedo);
    let greyed = albedo.lerp(Vec3::splat(brightness), WATER_GREYING);
    (
        greyed * (WATER_EXPOSURE / brightness.sqrt().sqrt()),
        smoothstep_range(OPEN_WATER_BRIGHTNESS, brightness),
    )
}

/// The sea's floor shows by its depth.
#[apply(vectorised)]
fn sea_roots(albedos: &[Vec3; BATCH], depths_m: &[f32; BATCH]) -> Batch3<f32> {
    roots_of(
        #[inline(always)]
        |i| {
            let (water, openness) = water_for_paper(albedos[i]);
            water
                * lerp(
                    1.0,
                    lerp_range(SEA_FLOOR_LIGHT, inverse_lerp(SEA_FLOOR_M, depths_m[i])),
                    openness,
                )
        },
    )
}

fn lake_for_paper(albedo: Vec3) -> Vec3 {
    let (water, openness) = water_for_paper(albedo);
    blend(water, *RIVER_BLUE, 0.5 * openness)
}

#[inline(always)]
fn roots_of(colour_of: impl Fn(usize) -> Vec3) -> Batch3<f32> {
    let [mut red, mut green, mut blue] = [[0.0; BATCH]; 3];
    for i in 0..BATCH {
        let colour = colour_of(i);
        red[i] = colour.x.sqrt();
        green[i] = colour.y.sqrt();
        blue[i] = colour.z.sqrt();
    }
    Batch3([red, green, blue])
}
