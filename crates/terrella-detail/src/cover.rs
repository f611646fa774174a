//! The one rule for what covers the ground: rock, plants, trees, wetland, sand, salt, ice and snow.
//! Maps and engine masks read it here. The globe reads `shaders/land/cover.wgsl`, which takes these
//! numbers, and which a test holds to the same answers.

use glam::DVec3;
use terrella_planet::Planet;
use terrella_planet::base::math::{inverse_lerp, lerp, lerp_range, smoothstep, smoothstep_range};
use terrella_planet::climate::LocalClimate;
use terrella_planet::climate::plants::{growing_warmth_c, moisture};

use super::{Cover, Ground};

// A pair is the two ends of a transition, unless it says otherwise.
terrella_planet::base::shared_constants! {
    /// Samples this far apart see slopes √2 times too gentle.
    const FLATTENING_M: f32 = 330.0;
    const MOST_STEEPENING: f32 = 4.0;
    /// Basins give way to upland with height above their floors, and a slope of 1 counts as so high.
    const UPLAND_M: [f32; 2] = [60.0, 760.0];
    const SLOPE_AS_HEIGHT_M: f32 = 900.0;
    const FLOODPLAIN_WATERED: [f32; 2] = [0.2, 0.55];

    /// Gains on moisture, in stops. Roots find water in broken rock, so that in dry country hills
    /// carry scrub and woods where basins carry grass or nothing, unless it is too hot.
    const BASIN_GAIN: f32 = -0.15;
    const UPLAND_GAIN: f32 = 0.8;
    const UPLAND_COOLNESS_C: [f32; 2] = [30.0, 14.0];
    const FERTILITY_GAIN: f32 = 0.15;
    /// Ridges shed their rain into the gullies.
    const RIDGE_GAIN: f32 = -0.35;
    const RIDGE_STEEPNESS: [f32; 2] = [-0.3, 0.3];
    /// What a river gives to the ground that it waters most.
    const RIVER_MOISTURE: f32 = 1.1;

    /// Painted forest and grass look as if they had at least this much.
    const PAINTED_MOISTURE: [f32; 2] = [0.85, 0.5];

    const PLANT_MOISTURE: [f32; 2] = [0.06, 0.6];
    const PLANT_WARMTH_C: [f32; 2] = [0.1, 2.2];
    const TREE_MOISTURE: [f32; 2] = [0.36, 1.1];
    const TREE_WARMTH_C: [f32; 2] = [2.4, 4.4];
    /// Trees need a month this warm, however mild the rest of the year.
    const TREE_LINE_C: [f32; 2] = [6.5, 9.5];
    /// The share of the trees that meadow and marsh displace.
    const FLOODPLAIN_CLEARING: f32 = 0.25;
    const WETLAND_CLEARING: f32 = 0.6;
    const WETLAND_WATERED: [f32; 2] = [Cover::WETLAND_FROM, Cover::WETLAND_FULL];

    /// The steepness at which half the ground is bare, and how much more low plants and trees hold.
    const SOIL_REPOSE: f32 = 0.52;
    const PLANTS_HOLD: f32 = 0.2;
    const TREES_HOLD: f32 = 0.33;
    const ROCK_SPREAD: f32 = 0.24;
    /// Crests are barer than their slope says.
    const RIDGE_BARING: f32 = 0.2;
    /// Salt pans and valley glaciers end half way up their fields.
    const DEPOSIT_EDGE: [f32; 2] = [0.42, 0.58];

    /// Kelvin of margin over which snow comes to lie, from near and from afar.
    const THAW_K: [f32; 2] = [0.12, 1.1];
    const DRIFTING_K: f32 = 0.4;
    /// Snow slides off cliffs, but sticks to steeper ones in deep cold.
    const SNOW_REPOSE: [f32; 2] = [0.6, 1.15];
    const COLD_SNOW_K: [f32; 2] = [0.0, 15.0];
    const COLD_SNOW_HOLDS: f32 = 0.25;

    /// How far noise moves a share of a half, and the half-width of a patch's edge.
    const PATCH_SPREAD: f32 = 0.24;
    const PATCH_EDGE: f32 = 0.07;
    /// Patches are at most this distinct; between them grow scrub and scattered trees.
    const PATCH_CONTRAST: f32 = 0.6;
}

/// What makes a slope between samples this far apart as steep as the ground between them.
pub fn steepening(spacing_m: f32) -> f32 {
    (1.0 + spacing_m / FLATTENING_M).sqrt()
}

/// Variation that nothing else explains. The noises have a mean of 0 and a deviation near 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct CoverNoise {
    /// How well the soil holds water, by province.
    pub fertility: f32,
    /// Lay out patches of woods, and of rock and snow.
    pub mosaic: f32,
    pub tone: f32,
    /// From 0 to 1, as patches become too small to see.
    pub blur: f32,
}

/// All that the cover of a place depends on.
#[derive(Clone, Copy, Debug, Default)]
pub struct CoverInputs {
    pub annual_mm: f32,
    pub warmth_c: f32,
    pub warmest_c: f32,
    /// Positive where snow or a glacier lies.
    pub snow_margin_k: f32,
    /// Rise over run, as it would be at the finest level.
    pub steepness: f32,
    /// From -1 in a valley to 1 on a crest.
    pub ridge: f32,
    /// Above the basins and valley floors around.
    pub standing_m: f32,
    /// The fields of [`Cover`], from 0 to 1.
    pub watered: f32,
    pub sand: f32,
    pub salt: f32,
    pub glacier: f32,
    /// Forest, grass and rock.
    pub painted: [f32; 3],
    pub chance: CoverNoise,
}

/// Layers of cover on the soil, from the lowest. Each hides its share, 0 to 1, of those under it.
#[derive(Clone, Copy, Debug)]
pub struct Layers {
    pub plants: f32,
    pub wetland: f32,
    pub trees: f32,
    pub rock: f32,
    pub sand: f32,
    pub salt: f32,
    pub ice: f32,
    pub snow: f32,
    /// From 0 in a basin of sediment to 1 on hills of rock.
    pub upland: f32,
    /// What the plants have: under 0.2 in deserts, over 1 in forests.
    pub moisture: f32,
}

/// The lie of the ground as a picture's pixels measure it.
#[derive(Clone, Copy, Debug)]
pub struct SlopeSample {
    /// Rise over run, between samples so far apart.
    pub slope: f32,
    pub spacing_m: f32,
    pub floor_m: f32,
}

impl SlopeSample {
    pub fn at(planet: &Planet, place: DVec3, slope: f32, spacing_m: f32) -> Self {
        Self { slope, spacing_m, floor_m: planet.floor_m(place) }
    }
}

impl CoverInputs {
    /// Month 0 is January. With none, only the snow that lasts the summer lies.
    #[inline(always)]
    pub fn new(
        ground: &Ground,
        climate: &LocalClimate,
        month: Option<usize>,
        lie: SlopeSample,
        chance: CoverNoise,
    ) -> Self {
        let share = |byte: u8| f32::from(byte) / 255.0;
        let warmest_c = climate.warmest_month_c();
        let thaw_margin_k = month
            .map_or((-warmest_c).min(climate.snowfall_k()), |month| climate.snow_margin_k(month));
        Self {
            annual_mm: climate.annual_rain_mm(),
            warmth_c: growing_warmth_c(climate),
            warmest_c,
            snow_margin_k: thaw_margin_k.max(climate.glacier_margin_k()),
            steepness: lie.slope * steepening(lie.spacing_m).min(MOST_STEEPENING),
            ridge: 2.0 * share(ground.cover.exposure) - 1.0,
            standing_m: ground.surface_m - lie.floor_m,
            watered: share(ground.cover.watered),
            sand: share(ground.cover.sand),
            salt: share(ground.cover.salt),
            glacier: share(ground.cover.glacier),
            painted: [ground.cover.forest, ground.cover.grass, ground.cover.rock].map(share),
            chance,
        }
    }

    #[inline(always)]
    pub fn layers(&self) -> Layers {
        let floodplain = smoothstep_range(FLOODPLAIN_WATERED, self.watered);
        let raised_m = self.standing_m + SLOPE_AS_HEIGHT_M * self.steepness;
        let upland = smoothstep_range(UPLAND_M, raised_m) * (1.0 - floodplain);
        let moisture = self.moisture(upland);
        let plants = smoothstep_range(PLANT_MOISTURE, moisture)
            * smoothstep_range(PLANT_WARMTH_C, self.warmth_c);
        let wetland = smoothstep_range(WETLAND_WATERED, self.watered);
        let woodland = self.woodland(moisture);
        let cleared = (FLOODPLAIN_CLEARING * floodplain).max(WETLAND_CLEARING * wetland);
        let [forest, grass, rock] = self.painted;
        let natural = (1.0 - forest - grass - rock).max(0.0);
        Layers {
            plants: natural * plants + forest + grass,
            wetland,
            trees: self.patchy(natural * woodland * (1.0 - cleared) + forest, self.chance.mosaic),
            rock: natural * self.rock(plants, woodland) + rock,
            sand: self.sand,
            salt: smoothstep_range(DEPOSIT_EDGE, self.salt),
            ice: smoothstep_range(DEPOSIT_EDGE, self.glacier),
            snow: self.snow(),
            upland,
            moisture,
        }
    }

    #[inline(always)]
    fn moisture(&self, upland: f32) -> f32 {
        let gain = BASIN_GAIN
            + UPLAND_GAIN * upland * smoothstep_range(UPLAND_COOLNESS_C, self.warmth_c)
            + FERTILITY_GAIN * self.chance.fertility
            + RIDGE_GAIN * self.ridge * smoothstep_range(RIDGE_STEEPNESS, self.steepness);
        let rain_fed = moisture(self.annual_mm, self.warmth_c)
            * terrella_planet::base::math::small_exp2(glam::Vec3::splat(gain)).x;
        let painted = PAINTED_MOISTURE[0] * self.painted[0] + PAINTED_MOISTURE[1] * self.painted[1];
        rain_fed.max(RIVER_MOISTURE * self.watered).max(painted)
    }

    #[inline(always)]
    fn woodland(&self, moisture: f32) -> f32 {
        smoothstep_range(TREE_MOISTURE, moisture)
            * smoothstep_range(TREE_WARMTH_C, self.warmth_c)
            * smoothstep_range(TREE_LINE_C, self.warmest_c)
    }

    #[inline(always)]
    fn bareness(&self) -> f32 {
        self.steepness * (1.0 + RIDGE_BARING * self.ridge)
    }

    /// Roots hold soil on steeper ground.
    #[inline(always)]
    fn rock(&self, plants: f32, woodland: f32) -> f32 {
        let repose = SOIL_REPOSE + PLANTS_HOLD * plants + TREES_HOLD * woodland;
        let share = smoothstep(-ROCK_SPREAD, ROCK_SPREAD, self.bareness() - repose);
        self.patchy(share, self.chance.tone)
    }

    #[inline(always)]
    pub fn snow(&self) -> f32 {
        let CoverNoise { tone, mosaic, blur, .. } = self.chance;
        let margin_k = self.snow_margin_k + DRIFTING_K * (1.0 - blur) * (tone + mosaic);
        let thaw_k = lerp_range(THAW_K, blur);
        let held = COLD_SNOW_HOLDS * inverse_lerp(COLD_SNOW_K, margin_k);
        let cliff = self.patchy(smoothstep_range(SNOW_REPOSE, self.bareness() - held), tone);
        smoothstep(-thaw_k, thaw_k, margin_k) * (1.0 - cliff)
    }

    /// Breaks a share into patches with about the same mean, by thresholding noise. None and all stay.
    #[inline(always)]
    fn patchy(&self, share: f32, noise: f32) -> f32 {
        let local = (share + 4.0 * share * (1.0 - share) * PATCH_SPREAD * noise).clamp(0.0, 1.0);
        let patches = smoothstep(-PATCH_EDGE, PATCH_EDGE, local - 0.5);
        lerp(local, patches, PATCH_CONTRAST * (1.0 - self.chance.blur))
    }
}

/// The share of the ground that each material has, seen from above. The rest is bare soil.
#[derive(Clone, Copy, Debug)]
pub struct VisibleCover {
    /// With glaciers.
    pub snow: f32,
    pub rock: f32,
    /// With salt.
    pub sand: f32,
    pub vegetation: f32,
    /// The part of the vegetation that is trees.
    pub trees: f32,
}

impl Layers {
    /// The share of the ground that is not rock, sand, salt or ice.
    #[inline(always)]
    pub fn soil(&self) -> f32 {
        (1.0 - self.sand) * (1.0 - self.salt) * (1.0 - self.ice) * (1.0 - self.rock)
    }

    pub fn shown_under(&self, snow: f32) -> VisibleCover {
        let thawed = (1.0 - snow) * (1.0 - self.ice);
        let unsanded = (1.0 - self.sand) * (1.0 - self.salt);
        let soil = (1.0 - snow) * self.soil();
        let barren = (1.0 - self.plants) * (1.0 - self.wetland) * (1.0 - self.trees);
        VisibleCover {
            snow: 1.0 - thawed,
            rock: thawed * unsanded * self.rock,
            sand: thawed * (1.0 - unsanded),
            vegetation: soil * (1.0 - barren),
            trees: soil * self.trees,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn site(annual_mm: f32, warmth_c: f32) -> CoverInputs {
        let warmest_c = warmth_c + 9.0;
        let chance = CoverNoise { blur: 1.0, ..CoverNoise::default() };
        CoverInputs {
            annual_mm,
            warmth_c,
            warmest_c,
            snow_margin_k: -warmest_c,
            chance,
            ..CoverInputs::default()
        }
    }

    #[test]
    fn dry_country_has_wooded_highlands_over_open_basins() {
        let basin = site(330.0, 12.0).layers();
        let highland = CoverInputs { standing_m: 900.0, ..site(400.0, 9.0) }.layers();
        assert!(basin.trees < 0.02 && basin.upland == 0.0 && highland.trees > 0.6);
        assert_eq!(CoverInputs { standing_m: 900.0, ..site(40.0, 24.0) }.layers().trees, 0.0);
    }

    #[test]
    fn a_wall_of_35_degrees_is_wooded_in_rain_and_bare_in_drought() {
        let rock = |site: CoverInputs, steepness| CoverInputs { steepness, ..site }.layers().rock;
        assert!(rock(site(1500.0, 10.0), 0.7) < 0.01 && rock(site(1500.0, 10.0), 1.4) > 0.99);
        assert!(rock(site(50.0, 20.0), 0.7) > 0.9 && rock(site(50.0, 20.0), 0.2) < 0.01);
    }

    #[test]
    fn snow_follows_the_ice_layer_and_slides_off_cliffs() {
        let snow =
            |snow_margin_k, steepness| CoverInputs { snow_margin_k, steepness, ..site(900.0, 2.0) };
        let shares = [snow(-1.2, 0.0), snow(0.0, 0.0), snow(1.2, 0.0), snow(1.2, 1.5)];
        assert_eq!(shares.map(|site| site.snow()), [0.0, 0.5, 1.0, 0.0]);
    }

    #[test]
    fn patches_keep_their_share() {
        let near = CoverInputs::default();
        for share in [0.0, 0.2, 0.5, 0.8, 1.0] {
            let noises = (-17..=17).map(|tenths| tenths as f32 / 10.0);
            let mean = noises.map(|noise| near.patchy(share, noise)).sum::<f32>() / 35.0;
            assert!((mean - share).abs() < 0.12, "{mean} for {share}");
        }
    }
}
