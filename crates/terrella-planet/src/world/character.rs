//! The character of the landscape at each place: what its setting, rock, climate and past ice make
//! of the land below the cells. It is derived from the saved layers and the seed, and never stored.

use std::ops::RangeInclusive;

use glam::{DVec3, IVec2};

use super::Planet;
use super::regions::ReliefBlock;
use crate::base::math::{at_least, at_most, lerp, ramp, smoothstep};
use crate::base::simd::{BATCH, apply, vectorised};
use crate::climate::plants::moisture;
use crate::hydrology::glaciation;
use crate::sphere::Face;

/// Below this the seabed has relief and no other character.
const DEEP_SEA_M: f32 = -400.0;
/// Land that stands above its region has a relief of this many of the region's deviations.
const RELIEF_DEVIATIONS: f32 = 2.4;
const GREATEST_RELIEF_M: f32 = 1700.0;
/// Glaciers flowed from high land into land this much milder.
const ICE_FLOW_K: f32 = 4.5;
/// Ice leaves a relief of this share of a highland's height, up to a limit.
const ICE_CUT: f32 = 0.85;
const DEEPEST_ICE_CUT_M: f32 = 1000.0;
/// Land that lies under its region collects sediment, and keeps this share of its relief.
const LOWLAND_RELIEF: f32 = 0.4;
/// Faulted desert has ranges this high, however level its cells are.
const DESERT_RANGES_M: f32 = 750.0;
/// The share of the land that sediment has buried, in each kind of country.
const PLAINS_BURIED: f32 = 0.6;
const HILLS_BURIED: f32 = 0.14;
const RANGES_BURIED: f32 = 0.06;
/// Some young ranges have this much more, in basins of their own.
const YOUNG_BASINS: f32 = 2.1;
const DESERT_BURIED: f32 = 0.56;

/// Much of the land is of rock that is plainly hard or plainly soft.
const ROCK_CONTRAST: f32 = 2.6;

/// Every field varies smoothly from place to place. Those without a unit run from 0 to 1, unless
/// they say otherwise.
#[derive(Clone, Copy, Debug, Default)]
pub struct Character {
    /// From valley floor to ridge, across 20 km.
    pub relief_m: f32,
    /// A young range, with knife ridges.
    pub youth: f32,
    /// Folded beds, which stand out as parallel ridges.
    pub folding: f32,
    /// Fault blocks: sharp ranges in flat, dry basins.
    pub faulting: f32,
    /// Level beds, which make tablelands, escarpments and canyons.
    pub plateau: f32,
    /// Limestone in a warm, wet climate.
    pub karst: f32,
    /// From humid land to desert.
    pub aridity: f32,
    /// Once under ice.
    pub ice: f32,
    /// The share of the land that lies under flat sediment.
    pub buried: f32,
    /// From -1 in soft rock, which is closely dissected, to 1 in massive rock.
    pub hardness: f32,
    /// From crystalline basement to sedimentary cover.
    pub sediment: f32,
    /// Under a large lake.
    pub flooded: f32,
    /// Distance across the grain of the land: ranges and folds follow its contours.
    pub across_m: f32,
}

impl Character {
    /// Bilinear, between the south-west, south-east, north-west and north-east values.
    #[inline(always)]
    pub fn between(corners: [&Self; 4], east: f32, north: f32) -> Self {
        let [a, b, c, d] = corners;
        macro_rules! blended {
            ($($field:ident),*) => {
                Self { $($field: lerp(
                    lerp(a.$field, b.$field, east),
                    lerp(c.$field, d.$field, east),
                    north,
                )),* }
            };
        }
        blended!(
            relief_m, youth, folding, faulting, plateau, karst, aridity, ice, buried, hardness,
            sediment, flooded, across_m
        )
    }
}

impl Planet {
    /// The landscape's character at a place.
    pub fn character(&self, direction: DVec3) -> Character {
        let (face, chart) = Face::locate(direction);
        let at = chart * f64::from(self.grid.edge_cells()) - 0.5;
        let low = at.floor().as_ivec2();
        let share = (at - at.floor()).as_vec2();
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|step| self.cell_character(face, low + step));
        Character::between(corners.each_ref(), share.x, share.y)
    }

    /// The character of a cell, whose position may lie past the face's edges.
    pub fn cell_character(&self, face: Face, position: IVec2) -> Character {
        self.site(face, position).map_or_else(|seabed| seabed, |site| site.character())
    }

    /// Adds the characters of some cells of one row.
    pub fn row_characters(
        &self,
        face: Face,
        (columns, y): (RangeInclusive<i32>, i32),
        found: &mut Vec<Character>,
    ) {
        let mut sites = [CellFacts::default(); BATCH];
        let mut slots = [0; BATCH];
        let mut count = 0;
        for x in columns.clone() {
            match self.site(face, IVec2::new(x, y)) {
                Err(seabed) => found.push(seabed),
                Ok(site) => {
                    sites[count] = site;
                    slots[count] = found.len();
                    found.push(Character::default());
                    count += 1;
                }
            }
            if count == BATCH || (count > 0 && x == *columns.end()) {
                let made = slots.iter().zip(characters(&sites)).take(std::mem::take(&mut count));
                made.for_each(|(&slot, character)| found[slot] = character);
            }
        }
    }

    /// Whether a cell is higher than all its neighbours.
    #[inline(always)]
    pub fn is_top(&self, cell: usize) -> bool {
        self.regions.is_top(cell)
    }

    /// Deep seabed has no site, and gives its character at once.
    #[inline(always)]
    fn site(&self, face: Face, position: IVec2) -> Result<CellFacts, Character> {
        let size = self.grid.edge_cells();
        let (face, at) = if position.cmpge(IVec2::ZERO).all() && position.max_element() < size {
            (face, position)
        } else {
            let cell = self.grid.wrapped_cell(face, position.x, position.y);
            let inside = (face, position.clamp(IVec2::ZERO, IVec2::splat(size - 1)));
            cell.map(|cell| self.grid.position(cell))
                .map_or(inside, |(face, x, y)| (face, IVec2::new(x, y)))
        };
        let cell = self.grid.cell(face, at.x, at.y);
        let relief_m = self.hydrology.relief_m[cell] / self.regions.relief_factor;
        let height_m = self.terrain.elevation_m[cell];
        if height_m < DEEP_SEA_M {
            return Err(Character { relief_m, ..Character::default() });
        }
        let normals = self.formative_normals();
        let mean_c = normals.mean_temperature_c[cell];
        let lake = self.hydrology.lakes.at(cell);
        let region = self.regions.at(face, at);
        Ok(CellFacts {
            height_m: at_least(height_m, 0.0),
            relief_m,
            mean_c,
            moisture: moisture(normals.annual_rain_mm[cell], at_least(mean_c, 0.0)),
            ice: glaciation(
                &self.recipe,
                mean_c - ICE_FLOW_K * ramp(80.0, 260.0, region.deviation_m),
            ),
            ruggedness: self.recipe.roughness as f32,
            flooded: f32::from(lake.is_some_and(|lake| !lake.is_regional())),
            region,
        })
    }
}

#[apply(vectorised)]
fn characters(sites: &[CellFacts; BATCH]) -> [Character; BATCH] {
    let mut characters = [Character::default(); BATCH];
    for i in 0..BATCH {
        characters[i] = sites[i].character();
    }
    characters
}

/// What one cell says of itself.
#[derive(Clone, Copy, Default)]
struct CellFacts {
    height_m: f32,
    /// As the cell's own slopes suggest.
    relief_m: f32,
    mean_c: f32,
    moisture: f32,
    ice: f32,
    /// The recipe's factor on roughness.
    ruggedness: f32,
    flooded: f32,
    region: ReliefBlock,
}

impl CellFacts {
    #[inline(always)]
    fn character(&self) -> Character {
        let region = &self.region;
        let aridity = smoothstep(0.6, 0.15, self.moisture) * smoothstep(-6.0, 2.0, self.mean_c);
        let standing = (self.height_m - region.mean_m) / (region.deviation_m + 90.0);
        // Ice digs out the low ground that rivers would fill.
        let upland = lerp(smoothstep(-1.0, 0.2, standing), 1.0, 0.7 * self.ice);
        let relief_m = self.relief_m(region, upland);
        let youth = smoothstep(500.0, 1100.0, relief_m);

        // High land that is level from afar is a tableland, above all where it is dry.
        let table = ramp(0.22, 0.06, region.deviation_m / (self.height_m + 1.0))
            * ramp(400.0, 1400.0, self.height_m);
        let sediment = smoothstep(-0.3, 0.3, region.cover + 0.15 * aridity + 0.15 * table);
        let folded = smoothstep(0.2, 0.42, region.folds) * smoothstep(70.0, 200.0, relief_m);
        let plateau =
            smoothstep(0.3, 0.55, region.cover + 0.12 * aridity + table * (0.15 + 0.35 * aridity))
                * (1.0 - folded)
                * (1.0 - youth)
                * smoothstep(120.0, 450.0, self.height_m)
                * (1.0 - 0.7 * self.ice);
        let karst = smoothstep(0.42, 0.58, region.limestone)
            * smoothstep(0.7, 1.1, self.moisture)
            * smoothstep(9.0, 16.0, self.mean_c)
            * smoothstep(50.0, 130.0, relief_m)
            * (1.0 - youth);

        let faulted = smoothstep(0.1, 0.6, aridity)
            * (1.0 - plateau)
            * (1.0 - youth)
            * smoothstep(60.0, 200.0, at_least(relief_m, 0.09 * self.height_m));
        let ranges_m = at_most(DESERT_RANGES_M * self.ruggedness, 0.9 * self.height_m);
        let humid = lerp(PLAINS_BURIED, HILLS_BURIED, smoothstep(25.0, 160.0, relief_m));
        let buried = lerp(lerp(humid, RANGES_BURIED, youth), DESERT_BURIED, faulted)
            * (1.0 - 0.8 * plateau)
            * (1.0 - 0.6 * self.ice * ramp(150.0, 550.0, relief_m))
            * (1.0 + YOUNG_BASINS * youth * (1.0 + 2.0 * aridity) * ramp(0.2, -0.4, region.folds));
        Character {
            relief_m: at_least(relief_m, faulted * ranges_m),
            youth,
            folding: folded * (1.0 - 0.6 * youth) * (1.0 - faulted) * (1.0 - 0.5 * self.ice),
            faulting: faulted,
            plateau: plateau * (1.0 - karst),
            karst,
            aridity,
            ice: self.ice,
            buried: lerp(buried, 1.0, 0.55 * (1.0 - upland) * (1.0 - youth)),
            hardness: (ROCK_CONTRAST * region.hardness).clamp(-1.0, 1.0),
            sediment,
            flooded: self.flooded,
            across_m: region.across_m,
        }
    }

    /// The heart of a range is level from cell to cell, so its relief comes from the region's.
    #[inline(always)]
    fn relief_m(&self, region: &ReliefBlock, upland: f32) -> f32 {
        let of_region = at_most(RELIEF_DEVIATIONS * region.deviation_m, 0.9 * self.height_m);
        let of_region = at_most(of_region, GREATEST_RELIEF_M) * at_most(self.ruggedness, 1.0);
        // Ice streams cut far down into a wet highland.
        let of_ice = at_most(ICE_CUT * self.height_m, DEEPEST_ICE_CUT_M)
            * self.ice
            * ramp(60.0, 250.0, region.deviation_m);
        let of_region = at_least(of_region, of_ice * at_most(self.ruggedness, 1.0));
        let relief_m =
            lerp(LOWLAND_RELIEF * self.relief_m, at_least(self.relief_m, of_region), upland);
        // An ice sheet buries all but the high peaks.
        let under_ice = smoothstep(-14.0, -26.0, self.mean_c) * smoothstep(1150.0, 300.0, relief_m);
        relief_m * (1.0 - 0.85 * under_ice)
    }
}
