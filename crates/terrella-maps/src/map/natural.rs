//! Natural colour, as linear albedo: a colour for each layer of the ground's cover, laid one over
//! another. It follows continuous warmth and moisture, not class borders. `shaders/land/natural.wgsl`
//! takes these numbers, and a test holds it to the same colours.

use glam::{DVec3, Vec3};
use terrella_detail::Ground;
use terrella_detail::cover::{CoverInputs, Layers, SlopeSample};
use terrella_planet::Water;
use terrella_planet::base::math::{lerp_range, small_exp2, smoothstep, smoothstep_range};
use terrella_planet::climate::plants::{best_greenness, greenness};
use terrella_planet::climate::{Ice, LocalClimate};

use super::floes::floes_at;
use terrella_detail::provinces::Province;

/// From sRGB bytes. Squaring is near enough to the standard curve for choosing colours by eye.
const fn albedo(red: u8, green: u8, blue: u8) -> Vec3 {
    let [r, g, b] = [red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0];
    Vec3::new(r * r, g * g, b * b)
}

// A pair is the two ends of a transition, and a gain is in stops.
terrella_planet::base::shared_constants! {
    /// Of growing warmth and of moisture.
    const TROPICS_C: [f32; 2] = [9.0, 23.0];
    const ARID_MOISTURE: [f32; 2] = [0.9, 0.3];
    const PARCHED_MOISTURE: [f32; 2] = [0.22, 0.03];

    const LIMESTONE: Vec3 = albedo(166, 148, 118);
    const GRANITE: Vec3 = albedo(120, 98, 74);
    const BASALT: Vec3 = albedo(82, 70, 60);
    const RED_BEDS: Vec3 = albedo(158, 106, 74);
    /// Frost and lichen leave any rock near this.
    const WEATHERED: Vec3 = albedo(102, 99, 88);
    const MOST_WEATHERING: f32 = 0.75;
    const WEATHERING_C: [f32; 2] = [1.0, 7.0];
    /// Of a province's darkness and redness.
    const GRANITE_FROM: [f32; 2] = [-1.0, -0.6];
    const BASALT_FROM: [f32; 2] = [0.65, 0.95];
    const RED_BEDS_FROM: [f32; 2] = [0.45, 0.9];
    /// Formations lie level, so their edges follow the contours: one's thickness, and its say.
    const FORMATION_M: f32 = 420.0;
    const FORMATION_SWAY: f32 = 0.3;

    /// Without air all ground is grey: this, times the green that it would have had.
    const REGOLITH: Vec3 = Vec3::new(0.8, 0.78, 0.75);

    const COOL_SILT: Vec3 = albedo(154, 141, 108);
    const WARM_SILT: Vec3 = albedo(176, 146, 106);
    const DESERT_SILT: Vec3 = albedo(206, 174, 132);
    const IRON_GAIN: Vec3 = Vec3::new(-0.02, -0.11, -0.19);
    /// The share of bedrock in the soil's colour, in basins and on hills.
    const STONINESS: [f32; 2] = [0.1, 0.92];
    const STONY_UPLAND: [f32; 2] = [0.06, 0.42];
    /// Dark rock is hard, and lies bare on plains too.
    const PAVEMENT_SWAY: f32 = 0.2;

    const HAY: Vec3 = albedo(128, 116, 76);
    const TROPICAL_HAY: Vec3 = albedo(150, 124, 82);
    const GRASS: Vec3 = albedo(88, 101, 54);
    const TROPICAL_GRASS: Vec3 = albedo(90, 103, 52);
    const DRY_TUNDRA: Vec3 = albedo(108, 98, 78);
    const TUNDRA: Vec3 = albedo(96, 100, 66);
    const GRASSLAND_C: [f32; 2] = [2.0, 5.5];
    /// Hills carry scrub, which is darker than grass.
    const SCRUB_GAIN: Vec3 = Vec3::new(-0.65, -0.75, -0.65);
    const WETLAND: Vec3 = albedo(56, 72, 48);

    const CONIFERS: Vec3 = albedo(46, 58, 38);
    const BARE_BROADLEAF: Vec3 = albedo(86, 78, 56);
    const BROADLEAF: Vec3 = albedo(58, 78, 38);
    const DRY_JUNGLE: Vec3 = albedo(78, 78, 46);
    const JUNGLE: Vec3 = albedo(41, 68, 34);
    /// The small, hard leaves of dry woods.
    const DRY_WOODS: Vec3 = albedo(51, 56, 32);
    const DRY_WOODS_MOISTURE: [f32; 2] = [1.3, 0.55];
    const BROADLEAF_C: [f32; 2] = [4.5, 10.0];
    /// The share of evergreens that hills add, outside the tropics.
    const UPLAND_CONIFERS: f32 = 0.6;
    /// What a province's redness and fertility do to its plants.
    const RED_SOIL_GAIN: Vec3 = Vec3::new(0.13, 0.06, -0.02);
    const LUSH_GAIN: Vec3 = Vec3::new(-0.14, -0.1, -0.1);

    const SAND: Vec3 = albedo(204, 168, 118);
    /// Sand that water has washed has lost its rust.
    const WASHED_SAND: Vec3 = albedo(196, 182, 150);
    const SALT: Vec3 = albedo(214, 208, 194);
    const GLACIER: Vec3 = albedo(176, 190, 200);
    const SNOW: Vec3 = albedo(218, 221, 225);
    const ICE: Vec3 = albedo(214, 227, 238);
    /// The share of the snow that trees hide, and how much less for each kelvin of frost.
    const CANOPY_SHELTER: [f32; 2] = [0.93, -0.016];
    /// Patches of lighter and darker ground, and the share of that in basins and on hills.
    const TONE_GAIN: Vec3 = Vec3::new(0.18, 0.15, 0.14);
    const MOTTLING: [f32; 2] = [0.55, 1.0];
    /// Stands of trees differ in age and kind.
    const STAND_GAIN: Vec3 = Vec3::new(0.2, 0.14, 0.06);
    /// Moss darkens rock in the woods.
    const MOSS_GAIN: Vec3 = Vec3::new(-0.8, -0.65, -0.8);

    const SHALLOW_WATER: Vec3 = albedo(58, 122, 138);
    const SHELF_WATER: Vec3 = albedo(34, 80, 122);
    const DEEP_WATER: Vec3 = albedo(18, 46, 92);
    const LAGOON: Vec3 = albedo(92, 178, 172);
    const CLEAR_RIVER: Vec3 = albedo(67, 88, 92);
    /// The depths at which water is half way from shallow to shelf, and from shelf to deep, and at
    /// which it hides half of a bed of sand.
    const SHALLOWS_M: f32 = 18.0;
    const SHELF_M: f32 = 700.0;
    const LAGOON_M: f32 = 14.0;
}

/// A place on dry land, with all that its colour depends on.
#[derive(Clone, Copy)]
pub struct LandColouring {
    pub site: CoverInputs,
    pub layers: Layers,
    pub province: Province,
    pub height_m: f32,
    /// 1 in full leaf.
    pub greenness: f32,
}

impl LandColouring {
    /// In a month or, with none, at the best of its year and under only the ice that lasts.
    pub fn new(
        ground: &Ground,
        climate: &LocalClimate,
        month: Option<usize>,
        lie: SlopeSample,
        province: Province,
    ) -> Self {
        let site = CoverInputs::new(ground, climate, month, lie, province.chance);
        Self::under(site.layers(), site, (ground, climate, month), province)
    }

    /// The last step of [`Self::new`], for those who take each step for several places in turn.
    #[inline(always)]
    pub fn under(
        layers: Layers,
        site: CoverInputs,
        (ground, climate, month): (&Ground, &LocalClimate, Option<usize>),
        province: Province,
    ) -> Self {
        let green_in =
            |m: usize| greenness(climate.temperature_c[m], climate.rainfall_mm[m], layers.moisture);
        let greenness = month.map_or_else(|| best_greenness(climate, layers.moisture), green_in);
        Self { site, layers, province, height_m: ground.surface_m, greenness }
    }

    /// It and its parts are inlined, so that a loop over places vectorises.
    #[inline(always)]
    pub fn colour(&self) -> Vec3 {
        let layers = &self.layers;
        let bedrock = self.bedrock();
        let leaves = self.leaf_tint();
        let tone = gained(TONE_GAIN * lerp_range(MOTTLING, layers.upland) * self.site.chance.tone);
        let stands = gained(STAND_GAIN * self.site.chance.mosaic);
        let ground = (self.soil(bedrock))
            .lerp(self.low_plants() * leaves, layers.plants)
            .lerp(WETLAND, layers.wetland)
            .lerp(self.forest() * leaves * stands, layers.trees)
            .lerp(bedrock * gained(MOSS_GAIN * layers.trees), layers.rock);
        let colour = (ground * tone)
            .lerp(self.sand(), layers.sand)
            .lerp(SALT, layers.salt)
            .lerp(GLACIER, layers.ice)
            .lerp(SNOW, self.snow_in_sight());
        colour.lerp(REGOLITH * colour.y, self.province.rawness)
    }

    #[inline(always)]
    fn tropics(&self) -> f32 {
        smoothstep_range(TROPICS_C, self.site.warmth_c)
    }

    #[inline(always)]
    fn aridity(&self) -> f32 {
        smoothstep_range(ARID_MOISTURE, self.layers.moisture)
    }

    #[inline(always)]
    fn bedrock(&self) -> Vec3 {
        let Province { redness, darkness, .. } = self.province;
        let beds = self.height_m / FORMATION_M + redness;
        let sway = FORMATION_SWAY * (4.0 * (beds - beds.floor() - 0.5).abs() - 1.0);
        let fresh = LIMESTONE
            .lerp(GRANITE, smoothstep_range(GRANITE_FROM, darkness + sway))
            .lerp(BASALT, smoothstep_range(BASALT_FROM, darkness + sway))
            .lerp(RED_BEDS, smoothstep_range(RED_BEDS_FROM, redness - sway));
        let kept = self.aridity() * smoothstep_range(WEATHERING_C, self.site.warmth_c);
        fresh.lerp(WEATHERED, MOST_WEATHERING * (1.0 - kept))
    }

    #[inline(always)]
    fn iron_tint(&self) -> Vec3 {
        gained(IRON_GAIN * self.province.redness.clamp(-1.0, 1.5))
    }

    /// Pale silt fills the basins, and the hills are strewn with their own rock.
    #[inline(always)]
    fn soil(&self, bedrock: Vec3) -> Vec3 {
        let warm =
            WARM_SILT.lerp(DESERT_SILT, smoothstep_range(PARCHED_MOISTURE, self.layers.moisture));
        let silt = COOL_SILT.lerp(warm, self.tropics()) * self.iron_tint();
        let stony = smoothstep_range(
            STONY_UPLAND,
            self.layers.upland + PAVEMENT_SWAY * self.province.darkness,
        );
        let frost_shattered = 1.0 - smoothstep_range(WEATHERING_C, self.site.warmth_c);
        silt.lerp(bedrock, lerp_range(STONINESS, stony.max(frost_shattered)))
    }

    #[inline(always)]
    fn leaf_tint(&self) -> Vec3 {
        gained(RED_SOIL_GAIN * self.province.redness + LUSH_GAIN * self.site.chance.fertility)
    }

    #[inline(always)]
    fn low_plants(&self) -> Vec3 {
        let tropics = self.tropics();
        let green = self.greenness;
        let grass =
            HAY.lerp(TROPICAL_HAY, tropics).lerp(GRASS.lerp(TROPICAL_GRASS, tropics), green);
        let scrub = grass * gained(SCRUB_GAIN * self.layers.upland);
        DRY_TUNDRA
            .lerp(TUNDRA, green)
            .lerp(scrub, smoothstep_range(GRASSLAND_C, self.site.warmth_c))
    }

    #[inline(always)]
    fn forest(&self) -> Vec3 {
        let mild = smoothstep_range(BROADLEAF_C, self.site.warmth_c);
        let broadleaf = mild * (1.0 - UPLAND_CONIFERS * self.layers.upland);
        let temperate = CONIFERS.lerp(BARE_BROADLEAF.lerp(BROADLEAF, self.greenness), broadleaf);
        let humid = temperate.lerp(DRY_JUNGLE.lerp(JUNGLE, self.greenness), self.tropics());
        humid.lerp(DRY_WOODS, smoothstep_range(DRY_WOODS_MOISTURE, self.layers.moisture))
    }

    #[inline(always)]
    fn sand(&self) -> Vec3 {
        WASHED_SAND.lerp(SAND * self.iron_tint(), self.aridity())
    }

    /// Trees shed their snow, unless the frost is deep.
    #[inline(always)]
    fn snow_in_sight(&self) -> f32 {
        let shelter = CANOPY_SHELTER[0] + CANOPY_SHELTER[1] * self.site.snow_margin_k.max(0.0);
        self.layers.snow * (1.0 - self.layers.trees * self.layers.soil() * shelter.max(0.0))
    }
}

#[inline(always)]
fn gained(stops: Vec3) -> Vec3 {
    small_exp2(stops)
}

/// `sand` is the share of the bed that is sand or reef.
#[inline(always)]
pub fn water_colour(depth_m: f32, sand: f32) -> Vec3 {
    let past = |half_way_m: f32| depth_m.max(0.0) / (depth_m.max(0.0) + half_way_m);
    let open = SHALLOW_WATER.lerp(SHELF_WATER, past(SHALLOWS_M)).lerp(DEEP_WATER, past(SHELF_M));
    open.lerp(LAGOON, sand * (1.0 - past(LAGOON_M)))
}

/// The colour of any water in a month or, with none, in its warmest.
pub fn water_or_ice(
    place: DVec3,
    ground: &Ground,
    climate: &LocalClimate,
    month: Option<usize>,
) -> Vec3 {
    let month = month.unwrap_or_else(|| climate.warmest_month());
    let water = match ground.water {
        Water::River => CLEAR_RIVER,
        _ => water_colour(ground.depth_m, f32::from(ground.cover.sand) / 255.0),
    };
    match climate.ice(month, ground.water, ground.depth_m) {
        Ice::None => water,
        Ice::Glacier | Ice::Snow => SNOW,
        _ if ground.water != Water::Sea => ICE,
        _ => pack_ice(floes_at(place), climate.sea_ice_margin_k(month, ground.depth_m), water),
    }
}

/// The margin that the pack needs before it starts, on average and for each unit of noise, and the
/// further margin over which it closes.
const PACK_STARTS_K: [f32; 2] = [0.74, 1.93];
const PACK_CLOSES_K: f32 = 0.96;

/// Toward its edge the pack breaks up into tongues and loose floes, by fractal noise.
#[inline(always)]
pub fn pack_ice(noise: f32, margin_k: f32, water: Vec3) -> Vec3 {
    let starts_k = (PACK_STARTS_K[0] + PACK_STARTS_K[1] * noise).max(0.0);
    let packed = smoothstep(0.0, PACK_CLOSES_K, margin_k - starts_k);
    water.lerp(ICE * (0.96 - 0.12 * noise), packed * packed)
}
