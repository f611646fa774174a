//! What a drawn style reads of the ground, and the colours that lie under its lines.

use std::collections::BTreeMap;
use std::ops::Range;
use terrella_planet::base::hash::{hash2, signed};

use glam::{DVec2, UVec2, Vec3};
use rayon::prelude::*;
use terrella_detail::cover::{CoverInputs, CoverNoise, SlopeSample};
use terrella_detail::{Ground, RiverLine, channel_half_width_m, river_lines};
use terrella_places::gazetteer::people_per_km2;
use terrella_planet::base::math::{ramp, smoothstep_range};
use terrella_planet::climate::plants::{growing_warmth_c, moisture};
use terrella_planet::sphere::TileId;
use terrella_planet::{Result, Water};

use super::hillshade::Hillshade;
use super::raster::{Block, MapRaster};
use super::{MapPage, MapSource, hillshade};
use crate::Style;
use crate::map::drawn::{CoverGrid, CoverSample, tints};
use crate::map::frame::MapFrame;
use crate::map::{Colouring, Rgb, to_linear, to_srgb};

/// Nominal pixels between the samples of a sheet, for an atlas and for a drawing; and the most samples.
const SHEET_STEP: [f64; 2] = [0.7, 0.9];
const MOST_SAMPLES: f64 = 5e6;
/// The same for an atlas's shading, which is as fine as print shows.
const SHADING_STEP: f64 = 0.45;
const MOST_SHADED: f64 = 9e6;
const SHADING: f32 = 0.52;
const PARCHMENT_GRAIN: f32 = 2.2;
/// A river is drawn with two banks once it is so many nominal pixels wide.
const TWO_BANKS_PX: f64 = 3.2;
/// Woods are cleared between these people a km².
const CLEARING_PER_KM2: [f32; 2] = [3.0, 30.0];

/// A picture that is stretched over the map.
#[derive(Clone)]
pub struct Backdrop {
    pub size: UVec2,
    pub colours: Vec<Rgb>,
    /// The most levels by which the paper's fibres change a pixel of the map.
    pub grain: f32,
}

fn coarsened(page: &MapPage, step: f64, most: f64) -> MapFrame {
    let size = page.frame.size.as_dvec2();
    let step = (step * page.unit).max((size.element_product() / most).sqrt()).max(1.0);
    page.frame.resized((size / step).ceil().as_uvec2())
}

fn whole<T: Copy + Send>(
    raster: &MapRaster,
    apron: u32,
    outside: T,
    read: impl Fn(&Block) -> Vec<T> + Sync,
) -> Result<Vec<T>> {
    let mut all = Vec::with_capacity(raster.frame.size.element_product() as usize);
    for rows in raster.bands() {
        all.extend(raster.band(rows, apron, outside, &read)?);
    }
    Ok(all)
}

/// With the rivers on it.
pub fn survey(
    source: &MapSource,
    colouring: &Colouring,
    page: &MapPage,
) -> Result<(CoverGrid, Vec<RiverLine>)> {
    let world = source.world;
    let is_pictorial = colouring.style.is_pictorial();
    let raster =
        source.raster(coarsened(page, SHEET_STEP[usize::from(is_pictorial)], MOST_SAMPLES))?;
    let people = is_pictorial.then(|| people_per_km2(world));
    let pixel_m = page.frame.pixel_arc() * raster.radius_m();
    let least_half_width_m = (0.5 * TWO_BANKS_PX * page.unit * pixel_m) as f32;
    let byte = |share: f32| (255.0 * share) as u8;
    let sample = |block: &Block, index: usize| {
        let place = block.places[index];
        let ground = &block.grounds[index];
        let is_sea = ground.water == Water::Sea;
        let height_m = if is_sea { ground.elevation_m } else { ground.surface_m };
        let bare = CoverSample {
            height_m,
            water: byte(water_share(block, index, least_half_width_m)),
            is_on_map: block.is_on_map[index],
            ..CoverSample::default()
        };
        let Some(people) = people.as_ref().filter(|_| !is_sea) else { return bare };
        let lie = SlopeSample::at(world, place, block.gradient(index).length(), raster.grain_m());
        let site = CoverInputs::new(
            ground,
            &raster.reader.sampler.climate(place, ground),
            None,
            lie,
            CoverNoise { blur: 1.0, ..CoverNoise::default() },
        );
        let layers = site.layers();
        CoverSample {
            plants: byte(layers.plants),
            trees: byte(layers.trees),
            wetland: byte(layers.wetland),
            sand: byte(layers.sand),
            ice: byte(layers.ice.max(layers.snow)),
            fields: byte(
                0.6 * smoothstep_range(CLEARING_PER_KM2, people(place))
                    * (1.0 - layers.upland)
                    * (1.0 - site.painted[0]),
            ),
            painted_trees: ground.cover.forest,
            rock: ground.cover.rock,
            warmth_c: site.warmth_c as i8,
            ..bare
        }
    };
    let off_the_map = CoverSample { water: 255, ..CoverSample::default() };
    let samples = whole(&raster, 1, off_the_map, |block| block.map(|index| sample(block, index)))?;
    let size = raster.frame.size;
    let sheet =
        CoverGrid::new(samples, size, page.frame.size.as_dvec2() / size.as_dvec2(), pixel_m);
    Ok((sheet, rivers(source, &raster.frame, raster.reader.level)?))
}

pub fn rivers(source: &MapSource, frame: &MapFrame, level: u8) -> Result<Vec<RiverLine>> {
    const POSTS: u32 = 200;
    let post = |index: u32| {
        DVec2::new((index % POSTS).into(), (index / POSTS).into()) / f64::from(POSTS - 1)
            * frame.size.as_dvec2()
    };
    let tiles =
        (0..POSTS * POSTS).map(|index| TileId::locate(frame.place_at(post(index)).0, level).0);
    let tiles: BTreeMap<_, TileId> = tiles.map(|id| ((id.face.0, id.y, id.x), id)).collect();
    river_lines(source.world, &tiles.into_values().collect::<Vec<_>>(), source.progress)
}

/// How much of a pixel is under the sea, a lake or a wide river, from how fast the water deepens.
fn water_share(block: &Block, index: usize, least_half_width_m: f32) -> f32 {
    let is_open = |ground: &Ground| {
        ground.water.is_still()
            || ground.water == Water::River
                && channel_half_width_m(ground.discharge_m3s) > least_half_width_m
    };
    let here = &block.grounds[index];
    let sides = block.sides(index).map(|side| &block.grounds[side]);
    let across = sides.into_iter().filter(|side| is_open(side) != is_open(here));
    let per_px = across.map(|side| side.depth_m.abs() + here.depth_m.abs()).fold(0.0, f32::max);
    let inside_px = if per_px > 0.0 { here.depth_m.abs() / per_px } else { 1.0 };
    ramp(-0.5, 0.5, if is_open(here) { inside_px } else { -inside_px })
}

impl Backdrop {
    pub fn new(
        source: &MapSource,
        colouring: &Colouring,
        page: &MapPage,
        sheet: &CoverGrid,
    ) -> Result<Self> {
        Ok(match colouring.style {
            Style::Atlas => Self::shaded(source, colouring, page, sheet)?,
            Style::Parchment => Self {
                size: sheet.water.size(),
                colours: tints::parchment(sheet, page.unit),
                grain: PARCHMENT_GRAIN,
            },
            style => Self { size: UVec2::ONE, colours: vec![style.inks().paper], grain: 0.0 },
        })
    }

    fn shaded(
        source: &MapSource,
        colouring: &Colouring,
        page: &MapPage,
        sheet: &CoverGrid,
    ) -> Result<Self> {
        let frame =
            coarsened(page, if page.print.is_some() { 0.0 } else { SHADING_STEP }, MOST_SHADED);
        // A level that is a little coarser than the pixels costs a quarter as much.
        let level = source.world.level_at_least(
            1.4 * sheet.pixel_m * f64::from(page.frame.size.x) / f64::from(frame.size.x),
        );
        let detail = source
            .detail
            .unwrap_or(terrella_planet::Detail::SpacingM(source.world.grid.level_spacing_m(level)));
        let raster = MapRaster::new(source.world, frame, Some(detail), source.progress)?;
        let shading = if colouring.is_unshaded { 0.0 } else { SHADING };
        let paint = |block: &Block| {
            let hillshade = Hillshade::new(block, raster.grain_m());
            block.map(|index| {
                let ground = &block.grounds[index];
                let climate = raster.reader.sampler.climate(block.places[index], ground);
                let ice = ramp(-0.3, 0.3, climate.glacier_margin_k()).max(ramp(
                    100.0,
                    156.0,
                    ground.cover.glacier.into(),
                ));
                let tint = tints::atlas(
                    ground.surface_m,
                    moisture(climate.annual_rain_mm(), growing_warmth_c(&climate)),
                    ice,
                );
                let tint = tints::covered(tint, &ground.cover);
                let light = hillshade.light(index).min(Vec3::splat(1.45));
                to_srgb((Vec3::from(to_linear(tint)) * Vec3::ONE.lerp(light, shading)).to_array())
            })
        };
        Ok(Self {
            size: frame.size,
            colours: whole(&raster, hillshade::REACH, [255; 3], paint)?,
            grain: 0.0,
        })
    }

    /// At some shares of its width and height, bilinear.
    pub fn at(&self, shares: DVec2) -> Rgb {
        let position =
            (shares * self.size.as_dvec2() - 0.5).clamp(DVec2::ZERO, (self.size - 1).as_dvec2());
        let low = position.as_uvec2();
        let share = position.fract().as_vec2();
        let high = (low + 1).min(self.size - 1);
        let colour = |x: u32, y: u32| {
            Vec3::from(self.colours[(y * self.size.x + x) as usize].map(f32::from))
        };
        let row = |y: u32| colour(low.x, y).lerp(colour(high.x, y), share.x);
        row(low.y).lerp(row(high.y), share.y).to_array().map(|level| (level + 0.5) as u8)
    }

    /// Some rows of a map of `size` pixels.
    pub fn band(&self, size: UVec2, rows: Range<u32>) -> Vec<[u8; 4]> {
        let pixel = move |x: u32, y: u32| {
            let [red, green, blue] = self.at((UVec2::new(x, y).as_dvec2() + 0.5) / size.as_dvec2());
            let fibre = self.grain * signed(hash2(7, x as i32, y as i32));
            let [red, green, blue] =
                [red, green, blue].map(|level| (f32::from(level) + fibre + 0.5) as u8);
            [red, green, blue, 255]
        };
        rows.into_par_iter().flat_map_iter(|y| (0..size.x).map(move |x| pixel(x, y))).collect()
    }
}
