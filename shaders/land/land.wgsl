// What dry ground looks like: the colours of `natural.wgsl`, each textured with what is finer than
// a sample. With no grain, it is a map's colour.

#import terrella::common::maths::{
    inverse_lerp, lerp_range, ramp, safe_normalize, safe_smoothstep, smoothstep_range, soft_limit
}
#import terrella::common::noise::{nearest_point, noise_at}
#import terrella::common::view::view
#import terrella::land::cover::soil_share
#import terrella::land::farmland::BuiltGround
#import terrella::land::grain::Grain
#import terrella::land::material::{Material, near_share, MOSAIC_GAIN, SPECKLE_GAIN}
#import terrella::land::natural::{
    bedrock_colour, forest_colour, Land, leaf_tint, low_plants_colour, sand_colour, snow_in_sight,
    soil_colour, unweathered
}
#import terrella::land::rock::rock_material
#import terrella::terrain::pixel::Pixel
#import terrella::water::current::{shingle_share, SHINGLE}

const CROWN_GAIN = 0.36;
const SAND_GAIN = vec3f(0.03, 0.06, 0.11);
const SALT_GAIN = 0.06;
const SNOW_GAIN = 0.02;
const DEBRIS_GAIN = -0.7;
const GRIT_GAIN = 0.11;
const GRIT_BUMP = 0.008;
// From near, dry ground is dark with gravel on its crests, and pale with silt in its washes.
const PAVEMENT_GAIN = vec3f(-0.62, -0.68, -0.64);
// Gravel's octave, the pixels in which it shows, and its relief.
const GRAVEL_OCTAVE = -4;
const GRAVEL_PIXEL_M = vec2f(0.06, 0.02);
const GRAVEL_BUMP = 2.2;
// The wind's ripples in sand: radians to a unit of one octave's noise, and their slope.
const RIPPLE_OCTAVE = 5;
const RIPPLES = 150.0;
const RIPPLE_BUMP = 0.16;
// Among the trees the canopy gives way to their litter, between these shares of their reach.
const FLOOR_REACH = vec2f(0.55, 0.12);
const LITTER = vec3f(0.065, 0.052, 0.03);
// From near, snow is shown darker, so that its slopes are not lost in the highlights.
const NEAR_SNOW = 0.84;
// Slopes for each unit of the grain. Soil's is on the level and on a steep hill.
const SOIL_BUMP = vec2f(0.007, 0.024);
const CROWN_BUMP = 0.06;
const SAND_BUMP = 0.004;
const CREVASSE_BUMP = 0.016;
// How much of the ground's bumps snow keeps.
const SNOW_BUMP = 0.45;

fn mix_material(under: Material, over: Material, share: f32) -> Material {
    return Material(mix(under.albedo, over.albedo, share), mix(under.bump, over.bump, share));
}

// Soil, with its grass, scrub or reeds.
fn open_material(land: Land, bedrock: vec3f, grain: Grain) -> Material {
    let plants = low_plants_colour(land) * leaf_tint(land);
    let crest = soft_limit(1.6 * land.site.ridge + 0.3 * (grain.mosaic + grain.speckle), 1.0);
    let soil = soil_colour(land, bedrock) * exp2(PAVEMENT_GAIN * (crest + 0.3) * near_share(grain));
    let dry = mix(soil, plants, land.layers.plants);
    let mottle = exp2(SPECKLE_GAIN * grain.speckle + MOSAIC_GAIN * grain.mosaic);
    let bump = grain.swell * lerp_range(SOIL_BUMP, ramp(0.0, 0.7, land.site.steepness));
    return Material(mix(dry, WETLAND, land.layers.wetland) * mottle, bump);
}

// Each crown has its own shade.
fn forest_material(land: Land, grain: Grain, ground_bump: vec3f) -> Material {
    let gain = CROWN_GAIN * min(grain.crowns, 0.9) + STAND_GAIN * (grain.speckle + grain.mosaic);
    let bump = CROWN_BUMP * grain.crown_slope + 1.5 * ground_bump;
    return Material(forest_colour(land) * leaf_tint(land) * exp2(gain), bump);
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

// How far the trees that stand on a position have taken over from its texture of crowns.
fn floor_share(position: vec3f) -> f32 {
    return f32(NEAR) * view.props_show
        * smoothstep_range(FLOOR_REACH, length(position) / TREES_REACH_M);
}

fn forest_floor(open: Material, leaves: vec3f, grain: Grain) -> Material {
    let undergrowth = safe_smoothstep(-1.0, 1.2, grain.speckle + 0.6 * grain.grit);
    return Material(mix(LITTER, leaves + 0.2 * open.albedo, undergrowth), open.bump);
}

fn woods_share(land: Land, works: BuiltGround) -> f32 {
    return mix(land.layers.trees * soil_share(land.layers), works.trees, works.share);
}

// What is under the feet: gravel, or ripples of sand.
fn underfoot(under: Material, position: vec3f, land: Land, grain: Grain) -> Material {
    let seen = inverse_lerp(GRAVEL_PIXEL_M, grain.pixel_m);
    if !PER_PIXEL || seen == 0.0 {
        return under;
    }
    let smooth_share = max(land.layers.sand, land.layers.salt);
    let stone = nearest_point(position, GRAVEL_OCTAVE);
    let radius = 0.2 + 0.16 * stone.random + 0.08 * grain.grit;
    let share =
        seen * (1.0 - smooth_share) * safe_smoothstep(radius + 0.04, radius, length(stone.offset));
    let gain = 1.2 * (fract(37.0 * stone.random) - 0.6);
    let gravel = Material(under.albedo * exp2(gain), under.bump - GRAVEL_BUMP * stone.offset);

    // Ripples follow the contours of a broad noise.
    let dune = noise_at(position, RIPPLE_OCTAVE);
    let ripple = sin(RIPPLES * (dune.value + 0.012 * grain.grit)) * safe_normalize(dune.gradient);
    let rippled = under.bump + RIPPLE_BUMP * ripple * seen * land.layers.sand;
    return mix_material(Material(under.albedo, rippled), gravel, share);
}

fn land_material(pixel: Pixel, land: Land, grain: Grain, works: BuiltGround) -> Material {
    let among_trees = floor_share(pixel.position);
    let layers = land.layers;
    let bedrock = bedrock_colour(land);
    let open = open_material(land, bedrock, grain);
    let canopy = forest_material(land, grain, open.bump);
    let floor = forest_floor(open, forest_colour(land), grain);
    let forest = mix_material(canopy, floor, among_trees);
    var material = mix_material(open, forest, layers.trees);
    material = mix_material(material, rock_material(pixel, land, bedrock, grain), layers.rock);
    material.albedo *= exp2(TONE_GAIN * lerp_range(MOTTLING, layers.upland) * grain.tone);
    material = mix_material(material, sand_material(land, grain), layers.sand);
    material = mix_material(material, salt_material(grain), layers.salt);
    material = mix_material(material, Material(works.albedo, 0.3 * open.bump), works.share);
    material.albedo = mix(material.albedo, 1.5 * SHINGLE, shingle_share(pixel, grain));
    let coarseness = 1.0 - 0.7 * max(layers.sand, layers.salt);
    material.albedo *= exp2(coarseness * GRIT_GAIN * grain.grit);
    material.bump += coarseness * GRIT_BUMP * grain.grit_slope;
    material = underfoot(material, pixel.position, land, grain);
    material = mix_material(material, glacier_material(land, grain), layers.ice);
    let snow = mix(snow_in_sight(land), layers.snow, max(among_trees, works.share));
    material = mix_material(material, snow_material(grain, open.bump), snow);
    return Material(unweathered(material.albedo), material.bump);
}
