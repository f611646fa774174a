//! The maps that an engine textures its ground by: weights for its materials, where water and soil
//! gather, normals, and colour with no light in it.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rayon::prelude::*;
use terrella_detail::cover::{CoverInputs, SlopeSample, steepening};
use terrella_detail::provinces::Province;
use terrella_detail::{Ground, channel_half_width_m};
use terrella_planet::Water;
use terrella_planet::base::math::{inverse_lerp, lerp_range, ramp, smoothstep_range};
use terrella_planet::base::simd::{BATCH, Batch3};
use terrella_planet::climate::LocalClimate;

use super::runoff::Runoff;
use super::{HeightmapOptions, runoff};
use crate::map::natural::LandColouring;
use crate::map::paint::raster::{Block, MapRaster};
use crate::map::{Provinces, natural, to_srgb};

/// Each file's name, and its bytes of [`Masks`].
const MASK_FILES: [(&str, Range<usize>); 12] = [
    ("water", 0..1),
    ("snow", 1..2),
    ("rock", 2..3),
    ("vegetation", 3..4),
    ("sand", 4..5),
    ("trees", 5..6),
    ("flow", 6..7),
    ("sediment", 7..8),
    ("normal", 8..11),
    ("colour", 11..14),
    ("roads", 14..15),
    ("buildings", 15..16),
];

pub(super) fn mask_files(options: &HeightmapOptions) -> &'static [(&'static str, Range<usize>)] {
    &MASK_FILES[..usize::from(options.has_masks)
        * (MASK_FILES.len() - 2 * usize::from(!options.has_towns))]
}

/// Water is followed over so many samples; the world's own rivers take over from there.
const RUNOFF_STEPS: f32 = 40.0;
/// Octaves of the samples that drain through a rill: where it starts to show, and is strongest.
const RILL_OCTAVES: [f32; 2] = [3.5, 9.0];
const STRONGEST_RILL: f32 = 0.75;
/// Rivers are brighter than rills, by the octaves of their discharge.
const RIVER_OCTAVES: [f32; 2] = [-4.0, 8.0];
/// The deposit that covers half the ground.
const HALF_BURIED: f32 = 0.5;
/// Level basins and floodplains are sediment already.
const BASIN_SEDIMENT: f32 = 0.6;
const BASIN_STEEPNESS: [f32; 2] = [0.15, 0.01];
const FLOODPLAIN_WATERED: [f32; 2] = [0.1, 0.55];

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Masks {
    /// Water, snow, rock, vegetation and sand add up to 255 at most; the rest is bare soil.
    weights: [u8; 5],
    /// The part of the vegetation that is trees.
    pub trees: u8,
    flow: u8,
    sediment: u8,
    normal: [u8; 3],
    colour: [u8; 3],
    /// Roads and buildings.
    pub built: [u8; 2],
}

pub(super) struct MaskBuilder {
    month: Option<usize>,
    provinces: Provinces,
    pixel_m: f32,
    steps: u32,
}

impl MaskBuilder {
    pub fn new(raster: &MapRaster, month: Option<usize>) -> Self {
        let pixel_m = raster.pixel_m();
        // Where a pixel spans many samples, a wide apron would cost more tiles than the map.
        let affordable = 3.0 * RUNOFF_STEPS * raster.reader.spacing_m as f32 / pixel_m;
        let steps = affordable.clamp(1.0, RUNOFF_STEPS) as u32;
        Self { month, provinces: Provinces::new(&raster.reader.world, pixel_m), pixel_m, steps }
    }

    pub fn apron(&self) -> u32 {
        self.steps + 1
    }

    /// `height_m` is what the heightmap holds. The apron is left blank.
    pub fn masks(&self, block: &Block, height_m: impl Fn(&Ground) -> f32 + Sync) -> Vec<Masks> {
        let to_spacings = steepening(block.raster.grain_m()) / self.pixel_m;
        let heights: Vec<f32> = block.grounds.iter().map(|at| at.surface_m * to_spacings).collect();
        let runoff = runoff::run(&heights, block.stride, self.steps);
        let apron = self.apron() as usize;
        let [columns, rows] =
            [block.stride, heights.len() / block.stride].map(|n| apron..n - apron);
        let is_inside = |index: usize| {
            columns.contains(&(index % block.stride)) && rows.contains(&(index / block.stride))
        };
        // Provinces and floors are worked out for a batch of pixels at a time.
        let batches = block.places.par_chunks(BATCH).enumerate().map(|(batch, places)| {
            let is_needed = (0..places.len()).any(|lane| is_inside(batch * BATCH + lane));
            is_needed.then(|| {
                let places = Batch3::of(places, |place| place);
                let mut floor_m = block.raster.reader.world.floor_reader();
                let floors_m: [f32; BATCH] = std::array::from_fn(|lane| floor_m(places.get(lane)));
                (self.provinces.at_batch(&places), floors_m)
            })
        });
        let batches: Vec<_> = batches.collect();
        block.map(|index| {
            let Some((provinces, floors_m)) =
                batches[index / BATCH].as_ref().filter(|_| is_inside(index))
            else {
                return Masks::default();
            };
            // Green is north, as OpenGL has it.
            let rise = block.gradient_of(index, |pixel| height_m(&block.grounds[pixel]));
            let normal = Vec3::new(-rise.x, rise.y, 1.0).normalize();
            let normal = (128.0 + 127.5 * normal).to_array().map(|level| level as u8);
            let broad = (provinces[index % BATCH], floors_m[index % BATCH]);
            Masks { normal, ..self.cover(block, index, runoff[index], broad) }
        })
    }

    fn cover(
        &self,
        block: &Block,
        index: usize,
        runoff: Runoff,
        (province, floor_m): (Province, f32),
    ) -> Masks {
        let place = block.places[index];
        let ground = &block.grounds[index];
        let raster = block.raster;
        let climate = raster.reader.sampler.climate(place, ground);
        if ground.water != Water::Dry {
            let colour = natural::water_or_ice(place, ground, &climate, self.month);
            let flow = if ground.water == Water::River { self.river(ground) } else { 0.0 };
            let weights = [255, 0, 0, 0, 0];
            let colour = to_srgb(colour.into());
            return Masks { weights, flow: byte(flow), sediment: 255, colour, ..Masks::default() };
        }
        let lie = SlopeSample {
            slope: block.gradient(index).length(),
            spacing_m: raster.grain_m(),
            floor_m,
        };
        let land = LandColouring::new(ground, &climate, self.month, lie, province);
        let snow =
            self.month.map_or_else(|| snowy_share(&land.site, &climate), |_| land.layers.snow);
        let shown = land.layers.shown_under(snow);
        let rill = STRONGEST_RILL * inverse_lerp(RILL_OCTAVES, libm::log2f(runoff.samples));
        Masks {
            weights: [0.0, shown.snow, shown.rock, shown.vegetation, shown.sand].map(byte),
            trees: byte(shown.trees),
            flow: byte(rill.max(self.river(ground))),
            sediment: byte(sediment(&land, runoff.deposit)),
            normal: [0; 3],
            built: [0; 2],
            colour: to_srgb(land.colour().into()),
        }
    }

    /// How strongly the nearest river shows here.
    fn river(&self, ground: &Ground) -> f32 {
        let discharge_m3s = ground.river_discharge_m3s;
        if discharge_m3s <= 0.0 {
            return f32::from(ground.water == Water::River);
        }
        let beyond_bank =
            (ground.river_distance_m - channel_half_width_m(discharge_m3s)) / self.pixel_m;
        let is_in = if ground.water == Water::River { 1.0 } else { ramp(1.2, 0.2, beyond_bank) };
        is_in
            * lerp_range(
                [STRONGEST_RILL, 1.0],
                inverse_lerp(RIVER_OCTAVES, libm::log2f(discharge_m3s)),
            )
    }
}

/// The share of the year that snow lies.
fn snowy_share(site: &CoverInputs, climate: &LocalClimate) -> f32 {
    let snowfall_k = climate.snowfall_k();
    let at = |month_c: f32| {
        let snow_margin_k = (-month_c).min(snowfall_k).max(site.snow_margin_k);
        CoverInputs { snow_margin_k, ..*site }.snow()
    };
    if at(climate.coldest_month_c()) == 0.0 {
        return 0.0;
    }
    climate.temperature_c.map(at).iter().sum::<f32>() / 12.0
}

fn sediment(land: &LandColouring, deposit: f32) -> f32 {
    let site = &land.site;
    let layers = &land.layers;
    let basin =
        BASIN_SEDIMENT * (1.0 - layers.upland) * smoothstep_range(BASIN_STEEPNESS, site.steepness);
    let laid = basin
        .max(smoothstep_range(FLOODPLAIN_WATERED, site.watered))
        .max(layers.sand)
        .max(layers.salt);
    let washed = deposit / (deposit + HALF_BURIED);
    lerp_range([laid, 1.0], washed) * (1.0 - layers.rock)
}

/// Rounded down, so that weights never add up to more than 255.
fn byte(share: f32) -> u8 {
    (share * 255.0) as u8
}
