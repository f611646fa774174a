// What dry ground looks like: the colours of `natural.wgsl`, each textured with what is finer than
// a sample. With no grain, it is a map's colour.

// Gains for each unit of the grain.
const SPECKLE_GAIN = 0.12;
const MOSAIC_GAIN = vec3f(0.04, 0.0, -0.05);
const CROWN_GAIN = 0.36;
const BED_GAIN = 0.2;
const SAND_GAIN = vec3f(0.03, 0.06, 0.11);
const SALT_GAIN = 0.06;
const SNOW_GAIN = 0.02;
const DEBRIS_GAIN = -0.7;
// From near, snow is shown darker, so that its slopes are not lost in the highlights.
const NEAR_SNOW = 0.84;
// Slopes for each unit of the grain. Soil's is on the level and on a steep hill.
const SOIL_BUMP = vec2f(0.007, 0.024);
const CROWN_BUMP = 0.06;
const ROCK_BUMP = 0.042;
const SAND_BUMP = 0.004;
const CREVASSE_BUMP = 0.016;
// How much of the ground's bumps snow keeps.
const SNOW_BUMP = 0.45;
// Metres to a radian of the beds of rock; and the pixels in which thin beds and thick ones show.
const BED_M = 23.0;
const THIN_BEDS_PIXEL_M = vec2f(60.0, 15.0);
const THICK_BEDS_PIXEL_M = vec2f(300.0, 60.0);

struct Material {
    albedo: vec3f,
    // Added to the ground's own slope.
    bump: vec3f,
}

fn mix_material(under: Material, over: Material, share: f32) -> Material {
    return Material(mix(under.albedo, over.albedo, share), mix(under.bump, over.bump, share));
}

// Soil, with its grass, scrub or reeds.
fn open_material(land: Land, bedrock: vec3f, grain: Grain) -> Material {
    let plants = low_plants_colour(land) * leaf_tint(land);
    let dry = mix(soil_colour(land, bedrock), plants, land.layers.plants);
    let mottle = exp2(SPECKLE_GAIN * grain.speckle + MOSAIC_GAIN * grain.mosaic);
    let bump = grain.swell * between(SOIL_BUMP, ramp(0.0, 0.7, land.site.steepness));
    return Material(mix(dry, WETLAND, land.layers.wetland) * mottle, bump);
}

// Each crown has its own shade.
fn forest_material(land: Land, grain: Grain, ground_bump: vec3f) -> Material {
    let gain = CROWN_GAIN * min(grain.crowns, 0.9) + STAND_GAIN * (grain.speckle + grain.mosaic);
    let bump = CROWN_BUMP * grain.crown_slope + 1.5 * ground_bump;
    return Material(forest_colour(land) * leaf_tint(land) * exp2(gain), bump);
}

// Beds of rock lie level, and waver. Sines of unrelated periods never repeat.
fn strata(height_m: f32, grain: Grain) -> f32 {
    let bed = height_m / BED_M + 0.5 * grain.mosaic;
    let thin = sin(bed) * sin(0.37 * bed + 1.0) * along(THIN_BEDS_PIXEL_M, grain.pixel_m);
    return thin + sin(0.19 * bed) * along(THICK_BEDS_PIXEL_M, grain.pixel_m);
}

// Beds show best where no lichen hides them.
fn rock_material(land: Land, bedrock: vec3f, grain: Grain) -> Material {
    let beds = BED_GAIN * mix(0.4, 1.0, aridity(land)) * strata(land.height_m, grain);
    let gain = beds + SPECKLE_GAIN * grain.speckle + MOSAIC_GAIN * grain.mosaic;
    return Material(bedrock * exp2(gain + MOSS_GAIN * land.layers.trees), ROCK_BUMP * grain.crags);
}

fn sand_material(land: Land, grain: Grain) -> Material {
    return Material(sand_colour(land) * exp2(SAND_GAIN * grain.tone), SAND_BUMP * grain.crags);
}

fn salt_material(grain: Grain) -> Material {
    return Material(SALT * exp2(SALT_GAIN * grain.tone), vec3f(0.0));
}

// Debris darkens a glacier's edges, and streaks it along its flow.
fn glacier_material(land: Land, grain: Grain) -> Material {
    let inward = land.site.glacier + 0.02 * grain.mosaic;
    let debris = ramp(0.7, 0.5, inward) + 0.35 * saturate(sin(40.0 * inward));
    let gain = DEBRIS_GAIN * debris * (1.0 - grain.blur) + SPECKLE_GAIN * grain.speckle;
    return Material(GLACIER * exp2(gain), CREVASSE_BUMP * grain.crags);
}

fn snow_material(grain: Grain, ground_bump: vec3f) -> Material {
    let albedo = SNOW * mix(NEAR_SNOW, 1.0, grain.blur) * exp2(SNOW_GAIN * grain.tone);
    return Material(albedo, SNOW_BUMP * ground_bump);
}

fn land_material(land: Land, grain: Grain) -> Material {
    let layers = land.layers;
    let bedrock = bedrock_colour(land);
    let open = open_material(land, bedrock, grain);
    var material = mix_material(open, forest_material(land, grain, open.bump), layers.trees);
    material = mix_material(material, rock_material(land, bedrock, grain), layers.rock);
    material.albedo *= exp2(TONE_GAIN * between(MOTTLING, layers.upland) * grain.tone);
    material = mix_material(material, sand_material(land, grain), layers.sand);
    material = mix_material(material, salt_material(grain), layers.salt);
    material = mix_material(material, glacier_material(land, grain), layers.ice);
    return mix_material(material, snow_material(grain, open.bump), snow_in_sight(land));
}
