//! The cross-section of a reach's valley: a channel, a flat floor, a rounded foot and straight walls.

use terrella_planet::base::math::{at_most, lerp, smoothstep, smoothstep_range};
use terrella_planet::world::Character;

/// Slopes are rises over runs. Rock and scree stand at about 35°.
const STEEPEST_WALL: f32 = 0.73;
/// Land of this relief has walls about half as steep as that.
const HALF_STEEP_RELIEF_M: f32 = 280.0;
const RAVINE_STEEPENING: f32 = 1.3;
const GENTLEST_RAVINE: f32 = 0.12;
/// How much steeper the walls of troughs are.
const TROUGH_STEEPENING: f32 = 0.45;
/// A wall's foot is rounded over so many metres, and a share of the spacing that it was born at.
const TROUGH_ROUNDING_M: f32 = 220.0;
const ROUNDING_SPACINGS: f32 = 0.06;
/// Half the width of a cirque's floor.
const CIRQUE_FLOOR_M: f32 = 90.0;
/// Valleys born on samples this far apart or more held glaciers.
const CIRQUE_SPACING_M: f32 = 650.0;
/// The share of a valley's depth by which the land far around it is lowered too.
const BROAD_IN_HILLS: f32 = 0.45;
const BROAD_IN_RANGES: f32 = 0.18;
const BROAD_OF_GULLIES: f32 = 0.6;
const BROAD_OF_WORLD_RIVERS: f32 = 0.4;
const BROAD_OF_GREAT_RIVERS: f32 = 0.2;
/// A young range of hard rock is spared this share of that, so that its rivers run in gorges.
const GORGE_NARROWING: f32 = 0.9;
/// Debris fills a trunk valley in soft mountains to a floor of this half-width, which grows between these
/// hardnesses, reliefs and roots of its basin.
const FILLED_FLOOR_M: f32 = 2400.0;
const FILLED_HARDNESS: [f32; 2] = [-0.1, -0.7];
const FILLED_RELIEF_M: [f32; 2] = [300.0, 700.0];
const FILLED_BASIN_KM: [f32; 2] = [5.0, 30.0];
/// Gullies fade out on samples closer than this, which sets the texture of the land.
const TEXTURE_M: f32 = 105.0;
/// How much coarser that texture is in hard rock, in young ranges and where ice has been.
const HARD_COARSENING: f32 = 0.45;
const YOUNG_COARSENING: f32 = 1.8;
const ICE_COARSENING: f32 = 0.4;
/// Rock that is softer than this has no finer a texture, which would be spiky.
const SOFTEST: f32 = -0.7;
/// And how much finer in a desert.
const DRY_REFINING: f32 = 0.1;
/// Massive rock in a range resists streams by this share, which fades out between these spacings.
const MASSIVE_RESISTANCE: f32 = 0.7;
const RESISTED_SPACING_M: [f32; 2] = [1200.0, 2600.0];
/// Sediment rises from a river by these shares of the relief in 20 km.
const HUMID_FILL: f32 = 0.1;
const DESERT_FILL: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ValleySection {
    pub wall_slope: f32,
    pub rounding_m: f32,
    /// Half the width of the flat floor, whatever the stream on it.
    pub least_floor_m: f32,
    /// The share of its depth that the land around loses at the level of its birth.
    pub broad: f32,
    pub birth_spacing_m: f32,
    pub fill_slope: f32,
    /// The height of the fan at its lower end.
    pub fan_m: f32,
}

impl ValleySection {
    /// For a tributary that is born on samples so far apart.
    #[inline(always)]
    pub fn new(land: &Character, spacing_m: f32) -> Self {
        let trough = Self::trough(land, spacing_m);
        let broad = lerp(BROAD_IN_HILLS, BROAD_IN_RANGES, smoothstep(200.0, 900.0, land.relief_m));
        let broad = lerp(BROAD_OF_GULLIES, broad, smoothstep(150.0, 700.0, spacing_m));
        let mellow = (1.0 - 0.7 * land.aridity) * (1.0 - 0.7 * land.youth);
        Self {
            wall_slope: Self::wall_slope(land) * (1.0 + TROUGH_STEEPENING * trough),
            rounding_m: TROUGH_ROUNDING_M * trough * (1.0 - 0.55 * land.youth)
                + ROUNDING_SPACINGS * at_most(spacing_m, 1200.0) * mellow,
            least_floor_m: CIRQUE_FLOOR_M * trough,
            broad: broad * (1.0 - 0.9 * land.plateau) * (1.0 - 0.5 * trough),
            birth_spacing_m: spacing_m,
            fan_m: 0.0,
            fill_slope: lerp(HUMID_FILL, DESERT_FILL, land.faulting) * land.relief_m / 20_000.0,
        }
    }

    /// A ravine's, with no floor and steeper sides.
    pub fn incised(self) -> Self {
        let wall_slope =
            at_most(RAVINE_STEEPENING * self.wall_slope + GENTLEST_RAVINE, STEEPEST_WALL);
        Self { wall_slope, least_floor_m: 0.0, rounding_m: 0.0, broad: 0.0, ..self }
    }

    /// The greater one of the world's rivers is, the broader its valley.
    #[inline(always)]
    pub fn of_world_river(land: &Character, spacing_m: f32, basin_km2: f32) -> Self {
        let section = Self::new(land, spacing_m);
        let greatness = smoothstep(20.0, 110.0, basin_km2.sqrt()) * (1.0 - land.plateau);
        let broad = BROAD_OF_WORLD_RIVERS * section.broad + BROAD_OF_GREAT_RIVERS * greatness;
        let gorge = GORGE_NARROWING * land.youth * smoothstep(-0.2, 0.5, land.hardness);
        let filled = smoothstep_range(FILLED_HARDNESS, land.hardness)
            * smoothstep_range(FILLED_RELIEF_M, land.relief_m)
            * smoothstep_range(FILLED_BASIN_KM, basin_km2.sqrt())
            * (1.0 - land.plateau);
        Self {
            least_floor_m: section.least_floor_m + FILLED_FLOOR_M * filled,
            broad: broad * (1.0 - gorge) * (1.0 - 0.8 * Self::trough(land, spacing_m)),
            ..section
        }
    }

    /// Bare rock and level beds stand steeper than their relief suggests.
    #[inline(always)]
    pub fn wall_slope(land: &Character) -> f32 {
        let relief_m = land.relief_m
            * (1.0 + 0.8 * land.aridity + land.plateau + land.karst)
            * (1.0 - 0.5 * land.hardness * (1.0 - land.youth));
        let slope = 1.3 * STEEPEST_WALL * relief_m / (relief_m + 1.3 * HALF_STEEP_RELIEF_M);
        at_most(slope, STEEPEST_WALL)
    }

    /// The share of their full depth that gullies have, if they are born on samples so far apart.
    #[inline(always)]
    pub fn unfaded(land: &Character, spacing_m: f32) -> f32 {
        let texture_m = TEXTURE_M
            * (1.0 + HARD_COARSENING * land.hardness.max(SOFTEST)).powi(2)
            * (1.0 + YOUNG_COARSENING * land.youth + ICE_COARSENING * land.ice)
            * (1.0 - DRY_REFINING * land.aridity);
        1.0 / (1.0 + (texture_m / spacing_m).powi(2))
    }

    /// Under 1 in massive rock, whose walls stay long and plane because side valleys make little way.
    #[inline(always)]
    pub fn yielding(land: &Character, spacing_m: f32) -> f32 {
        let massive = land.youth * smoothstep(0.0, 0.8, land.hardness);
        1.0 - MASSIVE_RESISTANCE
            * massive
            * smoothstep(RESISTED_SPACING_M[1], RESISTED_SPACING_M[0], spacing_m)
    }

    /// 1 for a valley that held a glacier of its own.
    #[inline(always)]
    pub fn trough(land: &Character, spacing_m: f32) -> f32 {
        land.ice
            * smoothstep(150.0, 550.0, land.relief_m)
            * smoothstep(0.35 * CIRQUE_SPACING_M, CIRQUE_SPACING_M, spacing_m)
    }
}
