// What grows or lies on a stand: its species, its size and its colour, by the climate and the
// season. A thing with no radius is none.

#import terrella::common::maths::{
    inverse_lerp, lerp_range, ramp, safe_pow, safe_smoothstep, smoothstep_range
}
#import terrella::common::noise::{noise_at, random3}
#import terrella::common::view::view
#import terrella::land::cover::soil_share
#import terrella::land::land::woods_share
#import terrella::land::material::SPECKLE_GAIN
#import terrella::land::natural::{
    aridity, bedrock_colour, forest_colour, leaf_tint, low_plants_colour, soil_colour, tropics,
    unweathered
}
#import terrella::props::prop::{
    Prop, ACACIA, BROADLEAF_TREE, CONIFER, GRASS_TUFT, PALM, RAINFOREST_TREE, SCRUB, STONE
}
#import terrella::props::stand::Stand
#import terrella::terrain::pixel::Pixel
#import terrella::water::current::{RAPIDS_SLOPE, SHINGLE_M}

// By species, from the conifer to scrub: a full-grown height and a crown's radius, and the trees
// that a hectare of woods holds.
const GROWN = array(
    vec3f(22.0, 4.2, 235.0), vec3f(19.0, 6.2, 190.0), vec3f(27.0, 7.2, 175.0),
    vec3f(15.0, 3.6, 200.0), vec3f(8.5, 5.0, 95.0), vec3f(1.5, 1.1, 0.0),
);
// Trees are stunted as the warmest month falls between these, and as the moisture does.
const STUNTING_C = vec2f(7.0, 15.0);
const STUNTING_MOISTURE = vec2f(0.2, 1.1);
// The share of open country that lone trees cover, where it is moist enough for any.
const LONE_TREES = 0.03;
const LONE_TREE_MOISTURE = vec2f(0.12, 0.5);
// And the share of the banks of streams.
const BANK_TREES = 0.3;
const BANK_TREES_WATERED = vec2f(0.1, 0.5);
// Bushes a square metre, and the moistures over which they come and go.
const BUSHES = 0.022;
const BUSH_MOISTURE = vec2f(0.02, 0.2);
// A canopy is darker than its leaves, which shade each other.
const LEAF_GAIN = vec3f(1.85, 1.5, 1.55);
const LEAF_VARIETY = vec3f(0.5, 0.36, 0.3);
const LEAF_SHEEN = vec3f(0.005, 0.0, 0.005);
const AUTUMN_LEAVES = vec3f(0.19, 0.095, 0.02);
// Leaves that fall in a summer's drought do not turn.
const AUTUMN_BELOW_WARMEST_K = vec2f(2.0, 5.0);
// How far a tree of the dry tropics takes on the green of the rains.
const RAINS_FLUSH = 0.6;
const SAGE = vec3f(0.075, 0.08, 0.045);
// Things shrink away between these shares of their reach, and under this radius in radians.
const THINNING_REACH = vec2f(0.55, 1.0);
const LEAST_RADIUS = 0.0005;
// Grass thins out from here on, and its blades widen to make up.
const DENSE_GRASS_M = 9.0;
// The least radius and the greatest.
const BROOK_BOULDERS_M = vec2f(0.3, 0.8);
const COBBLES_M = vec2f(0.07, 0.25);
// Dry and lush.
const GRASS_HEIGHT_M = vec2f(0.16, 0.45);

// Each shrinks to nothing at a distance of its own, so that no line shows where they end.
fn presence(stand: Stand, reach_m: f32) -> f32 {
    let gone_m = reach_m * lerp_range(THINNING_REACH, random3(stand.key + 1u).x);
    return ramp(gone_m, 0.8 * gone_m, length(stand.pixel.position));
}

fn thing_of(stand: Stand, species: i32, size_m: vec2f, colour: vec3f) -> Prop {
    var prop: Prop;
    prop.species = f32(species);
    prop.height_m = size_m.x;
    prop.radius_m = size_m.y;
    prop.colour = colour;
    prop.seed = f32(stand.key >> 9u);
    prop.state = vec4f(1.0, stand.land.layers.snow, woods_share(stand.land, stand.works), 0.0);
    return prop;
}

fn tree_species(stand: Stand) -> i32 {
    let land = stand.land;
    // Neighbours are alike more often than not.
    let random = saturate(0.8 * random3(stand.key + 2u) + 0.1 + 0.15 * stand.grain.mosaic);
    if random.x < safe_smoothstep(0.55, 1.0, tropics(land)) {
        let by_water = max(ramp(8.0, 1.0, land.height_m), land.site.watered);
        if random.y < 0.05 + 0.6 * by_water * by_water {
            return PALM;
        }
        let is_dry = random.z < smoothstep_range(DRY_WOODS_MOISTURE, land.layers.moisture);
        return select(RAINFOREST_TREE, ACACIA, is_dry);
    }
    let mild = smoothstep_range(BROADLEAF_C, land.site.warmth_c);
    let broadleaf = mild * (1.0 - UPLAND_CONIFERS * land.layers.upland);
    return select(CONIFER, BROADLEAF_TREE, random.w < broadleaf);
}

// Its colour, and how much of it is in leaf.
fn foliage(stand: Stand, species: i32) -> vec4f {
    let land = stand.land;
    let random = random3(stand.key + 3u);
    let canopy = forest_colour(land);
    var leaves = vec4f(mix(canopy, JUNGLE, RAINS_FLUSH * land.greenness), 1.0);
    if species == CONIFER {
        leaves = vec4f(CONIFERS, 1.0);
    } else if species == BROADLEAF_TREE {
        let in_leaf = max(land.greenness, tropics(land)) + 0.4 * (random.x - 0.5);
        let green = mix(BROADLEAF, canopy, max(tropics(land), 0.3));
        let turning = mix(green, AUTUMN_LEAVES, stand.autumn * safe_smoothstep(0.8, 0.4, in_leaf));
        let kept = safe_smoothstep(0.1, 0.3, in_leaf);
        leaves = vec4f(mix(0.7 * BARE_BROADLEAF, turning, kept), kept);
    }
    // Far off, each is the colour of the texture that takes over.
    let farness = safe_smoothstep(0.3, 0.9, length(stand.pixel.position) / TREES_REACH_M);
    let own = LEAF_VARIETY * (random.y - 0.5) * 2.0 + 0.3 * (random.z - 0.5);
    let gain = own + STAND_GAIN * stand.grain.mosaic
        + TONE_GAIN * lerp_range(MOTTLING, land.layers.upland) * stand.grain.tone;
    let waxy = leaves.rgb + LEAF_SHEEN;
    return vec4f(mix(waxy, canopy, farness) * leaf_tint(land) * exp2(gain), leaves.a);
}

fn tree_on(stand: Stand) -> Prop {
    let land = stand.land;
    let species = tree_species(stand);
    let random = random3(stand.key + 4u);
    let may_grow = smoothstep_range(TREE_LINE_C, land.site.warmest_c) * soil_share(land.layers);
    let open = LONE_TREES * smoothstep_range(LONE_TREE_MOISTURE, land.layers.moisture)
        + BANK_TREES * smoothstep_range(BANK_TREES_WATERED, land.site.watered)
            * (1.0 - land.layers.wetland);
    let lone = open * may_grow * exp2(0.8 * stand.grain.mosaic) * (1.0 - stand.works.share);
    let woods = woods_share(land, stand.works);
    let chance = (woods * woods + lone) * GROWN[species].z * 1e-4 * stand.cell_m * stand.cell_m;
    let vigour = inverse_lerp(STUNTING_C, land.site.warmest_c)
        * inverse_lerp(STUNTING_MOISTURE, land.layers.moisture);
    // A few giants stand above the rest.
    let age = 0.6 + 0.45 * random.y + 0.4 * safe_pow(random.y, 14.0);
    let grown = age * exp2(0.1 * stand.grain.speckle);
    let shape = vec2f(mix(0.55, 1.0, vigour), mix(0.8, 1.0, vigour) * (0.85 + 0.35 * random.z));
    let size_m = GROWN[species].xy * shape * grown * presence(stand, TREES_REACH_M);
    let leaves = foliage(stand, species);
    var tree = thing_of(stand, species, size_m * f32(random.x < chance), LEAF_GAIN * leaves.rgb);
    tree.state.x = leaves.a;
    return tree;
}

fn stone_on(stand: Stand, chance: f32, radii_m: vec2f, reach_m: f32) -> Prop {
    let layers = stand.land.layers;
    // Scree gathers on slopes and below crags, and bare ground is strewn with stones.
    let scree = safe_smoothstep(0.3, 0.7, stand.land.site.steepness) + layers.rock;
    let stony = 0.02 + 0.3 * (1.0 - layers.plants) * (0.3 + layers.upland) + 0.5 * scree;
    let uncovered = (1.0 - max(layers.sand, layers.salt)) * (1.0 - layers.ice);
    let free = uncovered * (1.0 - 0.8 * layers.snow) * (1.0 - stand.works.share);
    let strewn = chance * stony * free * exp2(0.9 * stand.grain.speckle);
    return stone_by_chance(stand, strewn, radii_m, reach_m);
}

fn stone_by_chance(stand: Stand, chance: f32, radii_m: vec2f, reach_m: f32) -> Prop {
    let random = random3(stand.key + 5u);
    let is_there = length(stand.pixel.slope) * view.exaggeration < 1.1 && random.x < chance;
    let radius_m = lerp_range(radii_m, safe_pow(random.y, 10.0));
    let size_m = radius_m * presence(stand, min(reach_m, radius_m / LEAST_RADIUS)) * f32(is_there);
    let gain = 0.7 * (random.z - 0.5) + MOSS_GAIN * stand.land.layers.trees;
    let bedrock = bedrock_colour(stand.land);
    let colour = unweathered(mix(bedrock, soil_colour(stand.land, bedrock), 0.35) * exp2(gain));
    return thing_of(stand, STONE, size_m * vec2f(0.45 + 0.4 * random.w, 1.0), colour);
}

fn bush_or_boulder(stand: Stand) -> Prop {
    let land = stand.land;
    let random = random3(stand.key + 6u);
    let open = 1.0 - 0.8 * land.greenness * (1.0 - land.layers.trees);
    let thrives = smoothstep_range(BUSH_MOISTURE, land.layers.moisture)
        * safe_smoothstep(1.0, 7.0, land.site.warmest_c);
    let thicket = exp2(0.8 * stand.grain.speckle);
    let room = soil_share(land.layers) * (1.0 - stand.works.share) * thicket;
    if random.x > BUSHES * stand.cell_m * stand.cell_m * thrives * open * room {
        return stone_on(stand, 0.6, vec2f(0.16, 1.3), STONES_REACH_M);
    }
    let grown = (0.3 + random.y * random.y) * mix(0.7, 1.2, land.layers.plants);
    let size_m = GROWN[SCRUB].xy * grown * presence(stand, STONES_REACH_M);
    let leaves = mix(mix(forest_colour(land), low_plants_colour(land), 0.4), SAGE, aridity(land));
    return thing_of(stand, SCRUB, size_m, 1.5 * leaves * exp2(LEAF_VARIETY * (random.z - 0.5)));
}

fn tuft_or_pebble(stand: Stand) -> Prop {
    let land = stand.land;
    let layers = land.layers;
    let random = random3(stand.key + 7u);
    let wild = layers.plants * soil_share(layers) * (1.0 - 0.8 * layers.trees);
    let grassy = mix(wild, 1.0 - stand.works.bare, stand.works.share) * (1.0 - layers.snow);
    let patchy = saturate(grassy + 1.2 * grassy * (1.0 - grassy) * stand.grain.speckle);
    if random.x > patchy {
        return stone_on(stand, 2.0, vec2f(0.022, 0.14), GRASS_REACH_M);
    }
    let gone_m = min(DENSE_GRASS_M * safe_pow(random.y, -0.75), GRASS_REACH_M);
    let kept = ramp(gone_m, 0.7 * gone_m, length(stand.pixel.position));
    let lushness = inverse_lerp(STUNTING_C, land.site.warmest_c) * ramp(0.1, 0.8, layers.moisture);
    let clumps = noise_at(stand.pixel.position, 1);
    let height_m = lerp_range(GRASS_HEIGHT_M, lushness) * exp2(0.3 * clumps.value + random.z - 0.5);
    let open = mix(low_plants_colour(land) * leaf_tint(land), WETLAND, layers.wetland);
    let gain = SPECKLE_GAIN * stand.grain.speckle + vec3f(0.16, 0.08, 0.06) * clumps.other
        + TONE_GAIN * lerp_range(MOTTLING, layers.upland) * stand.grain.tone;
    let colour = mix(open * exp2(gain), stand.works.albedo, stand.works.share);
    let size_m = vec2f(height_m * kept, stand.cell_m * f32(kept > 0.0));
    return thing_of(stand, GRASS_TUFT, size_m, colour);
}

fn is_in_brook(pixel: Pixel) -> bool {
    return pixel.ground.river.share > 0.3 || pixel.ground.river.brink_m < SHINGLE_M;
}

// Boulders lie in a steep brook, and cobbles along any.
fn stone_in_brook(stand: Stand, lattice: u32) -> Prop {
    let steepness = ramp(0.0, RAPIDS_SLOPE.y, length(stand.pixel.slope));
    if lattice == STONES_LATTICE {
        return stone_by_chance(stand, steepness, BROOK_BOULDERS_M, STONES_REACH_M);
    }
    let shallowness = ramp(-SHINGLE_M, 0.0, stand.pixel.ground.river.brink_m);
    let chance = mix(0.15, 0.7, steepness) * shallowness;
    return stone_by_chance(stand, chance, COBBLES_M, GRASS_REACH_M);
}

fn prop_on(stand: Stand, lattice: u32) -> Prop {
    if lattice == TREES_LATTICE {
        return tree_on(stand);
    } else if is_in_brook(stand.pixel) {
        return stone_in_brook(stand, lattice);
    } else if lattice == STONES_LATTICE {
        return bush_or_boulder(stand);
    }
    return tuft_or_pebble(stand);
}
