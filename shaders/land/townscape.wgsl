// Fields, streets, roofs, roads and lamps. `src/viewer/townscape.rs` says how much there is of
// each; here the ground is cut into districts, each with a grid of its own that lies at any angle.

#import terrella::common::maths::{
    inverse_lerp, line_coverage, ramp, safe_log2, safe_pow, safe_smoothstep, safe_sqrt,
    smoothstep_range, unit_vector_at, PI
}
#import terrella::common::noise::{key_of, random3}
#import terrella::common::view::{smooth_sampler, view}
#import terrella::land::cover::soil_share
#import terrella::land::grain::Grain
#import terrella::land::natural::{
    aridity, bedrock_colour, forest_colour, Land, low_plants_colour, soil_colour, tropics
}
#import terrella::terrain::pixel::Pixel
#import terrella::terrain::tile::TilePosition

// Built, farmed, nearness to a road, and lights.
@group(0) @binding(11) var townscape: texture_2d_array<f32>;

const DISTRICT_M = 600.0;
const FIELD_M = vec2f(85.0, 170.0);
const HEDGE_M = 3.5;
// A lot, and the lots in a block. The house is nearer the street than the middle of its lot.
const LOT_M = vec2f(14.0, 24.0);
const BLOCK_LOTS = vec2f(6.0, 2.0);
const STREET_M = 2.6;
const SETBACK_M = 2.5;
// Halves of the smallest house and of the largest.
const SMALL_HOUSE_M = vec2f(4.0, 3.0);
const LARGE_HOUSE_M = vec2f(6.6, 5.5);
const ROAD_M = 3.2;
const FIELD_SLOPE = vec2f(0.3, 0.2);
const HOUSE_SLOPE = vec2f(0.45, 0.3);
// Nothing is built less than this above the water.
const SHORE_M = 0.3;
// Patterns blur to their mean between these pixels.
const FIELD_PIXEL_M = vec2f(260.0, 70.0);
const LOT_PIXEL_M = vec2f(30.0, 8.0);

const RIPE_CROP = vec3f(0.31, 0.24, 0.095);
const GREEN_CROP = vec3f(0.085, 0.14, 0.035);
const DUST = vec3f(0.26, 0.22, 0.16);
const TILE_ROOF = vec3f(0.21, 0.1, 0.058);
const SLATE_ROOF = vec3f(0.095, 0.085, 0.078);
const CLAY_ROOF = vec3f(0.42, 0.33, 0.22);
const LAMPLIGHT = vec3f(1.0, 0.52, 0.17);
// How bright lamps look from near, and a whole town from afar.
const LAMPS = 0.6;
const GLOW = 2.2;
const GLOW_PIXEL_M = vec2f(300.0, 8000.0);
// Villages too small for the sheet light the farmland.
const FARM_GLOW = 0.012;
// Cosines of the sun.
const LAMPS_LIT = vec2f(0.0, -0.1);

struct District {
    key: u32,
    // In its own grid, whose first axis lies this way along the face's.
    at_m: vec2f,
    axis: vec2f,
    to_border_m: f32,
}

// So many halvings of a face make a district.
fn district_level() -> f32 {
    return round(safe_log2(0.5 * PI * view.radius_m / DISTRICT_M));
}

fn district_m() -> f32 {
    return 0.5 * PI * view.radius_m * exp2(-district_level());
}

// Whole districts are counted apart from the rest, which keeps the rest exact.
fn district_at(station: TilePosition) -> District {
    let scale = exp2(district_level() - f32(station.level));
    let corner = vec2f(station.origin) * scale;
    let rest = fract(corner) + station.offset * scale;
    let first = vec2i(floor(corner) + floor(rest));
    var nearest = District(0u, vec2f(0.0), vec2f(0.0), 0.0);
    var squares = vec2f(9.0);
    for (var index = 0; index < 4; index++) {
        let step = vec2i(index & 1, index >> 1u);
        let key = key_of(first + step, view.seed + u32(station.face));
        let offset = fract(rest) - vec2f(step) - 0.5 * (random3(key).xy - 0.5);
        let square = dot(offset, offset);
        nearest.key = select(nearest.key, key, square < squares.x);
        nearest.at_m = select(nearest.at_m, offset * district_m(), square < squares.x);
        squares = vec2f(min(square, squares.x), clamp(square, squares.x, squares.y));
    }
    let axis = unit_vector_at(PI * random3(nearest.key).z);
    let to_border_m = 0.5 * district_m() * (safe_sqrt(squares.y) - safe_sqrt(squares.x));
    return District(nearest.key, nearest.at_m * axes_of(axis), axis, to_border_m);
}

fn axes_of(first: vec2f) -> mat2x2f {
    return mat2x2f(first, vec2f(-first.y, first.x));
}

struct Settlement {
    built: f32,
    farmed: f32,
    road: f32,
    lights: f32,
    // Whether a road is within a house's width.
    by_road: f32,
}

fn settlement_at(pixel: Pixel) -> Settlement {
    let from_eye_m = pixel.position * mat2x3f(view.town_east, view.town_north);
    let raised = 1.0 + pixel.ground.height_m * view.exaggeration / view.radius_m;
    let at = (from_eye_m + view.eye_in_town_m) / raised / view.town_side_m;
    let reach = 2.02 * max(abs(at.x), abs(at.y));
    let sheet = max(ceil(safe_log2(reach) / safe_log2(SHEET_GROWTH)), 0.0);
    let growth = safe_pow(SHEET_GROWTH, sheet);
    let is_facing = dot(pixel.up, cross(view.town_east, view.town_north)) > 0.0;
    let is_known = is_facing && sheet < f32(textureNumLayers(townscape));
    let texel = textureSampleLevel(townscape, smooth_sampler, at / growth + 0.5, i32(sheet), 0.0)
        * f32(is_known);

    let texel_m = view.town_side_m * growth / f32(textureDimensions(townscape).x);
    let to_road_m = (1.0 - texel.z) * ROAD_TEXELS * texel_m;
    // Blending rounds the distance off along the middle of a road, which a narrow one cannot bear.
    let blur_m = max(pixel.size_m, 1.5 * (texel_m - ROAD_M));
    let road = line_coverage(to_road_m / blur_m, ROAD_M / blur_m) * ramp(0.0, 0.1, texel.z);
    let by_road = f32(texel.z > 0.05 && to_road_m < ROAD_M + LARGE_HOUSE_M.y && texel_m < LOT_M.y);
    return Settlement(texel.x, texel.y, road, texel.w, by_road);
}

struct Lot {
    // From the middle of its house, in the district's grid.
    offset_m: vec2f,
    house_m: vec2f,
    roof: vec3f,
    // It is built on where more than this share is.
    reluctance: f32,
    key: u32,
    to_street_m: f32,
}

fn lot_at(district: District, land: Land) -> Lot {
    let lots = district.at_m / LOT_M;
    let key = key_of(vec2i(floor(lots)), district.key);
    let random = random3(key);
    let in_block = fract(lots / BLOCK_LOTS) - 0.5;
    let to_streets_m = (0.5 - abs(in_block)) * BLOCK_LOTS * LOT_M;
    let offset_m = (fract(lots) - 0.5) * LOT_M - vec2f(0.0, SETBACK_M * sign(in_block.y));
    let is_on_street = floor(fract(lots.x / BLOCK_LOTS.x) * BLOCK_LOTS.x) == 0.0;
    let is_crowded = district.to_border_m < 0.6 * LOT_M.y || is_on_street;

    let northern = mix(TILE_ROOF, SLATE_ROOF, f32(random.z > 0.2 + 0.7 * tropics(land)));
    let roof = mix(northern, CLAY_ROOF, safe_smoothstep(0.5, 0.9, aridity(land)))
        * exp2(random.w - 0.5);
    let reluctance = 0.12 + 0.95 * random3(key + 1u).x + f32(is_crowded);
    let to_side_street_m = abs(in_block.x + 0.5 - 0.5 / BLOCK_LOTS.x) * BLOCK_LOTS.x * LOT_M.x;
    let to_street_m = min(min(to_streets_m.y, to_side_street_m), district.to_border_m);
    let house_m = mix(SMALL_HOUSE_M, LARGE_HOUSE_M, random.xy);
    return Lot(offset_m, house_m, roof, reluctance, key, to_street_m);
}

// What people have made of a pixel.
struct BuiltGround {
    albedo: vec3f,
    share: f32,
    // The shares of it that are under trees, and that are trodden bare.
    trees: f32,
    bare: f32,
    lamps: vec3f,
}

fn worked(under: BuiltGround, albedo: vec3f, trees: f32, bare: f32, share: f32) -> BuiltGround {
    let total = mix(under.share, 1.0, share);
    let say = share / max(total, 1e-6);
    let cover = mix(vec2f(under.trees, under.bare), vec2f(trees, bare), say);
    return BuiltGround(mix(under.albedo, albedo, say), total, cover.x, cover.y, under.lamps);
}

fn fields(pixel: Pixel, land: Land, grain: Grain, district: District, farmed: f32) -> BuiltGround {
    let field_m = FIELD_M * (0.7 + 0.8 * random3(district.key + 1u).xy);
    var at = district.at_m / field_m + 0.012 * grain.tone;
    at.y += random3(district.key + u32(i32(floor(at.x)))).x;
    let seen = inverse_lerp(FIELD_PIXEL_M, pixel.size_m);
    let random = mix(vec4f(0.5), random3(key_of(vec2i(floor(at)), district.key)), seen);
    let to_edges_m = (0.5 - abs(fract(at) - 0.5)) * field_m;
    let to_edge_m = min(min(to_edges_m.x, to_edges_m.y), district.to_border_m);

    let tilled = 0.6 * soil_colour(land, bedrock_colour(land));
    let crop = mix(RIPE_CROP, GREEN_CROP,
        safe_smoothstep(0.0, 0.7, land.greenness - 0.8 * random.y + 0.1));
    let sown = safe_smoothstep(0.05, 0.25, random.z)
        * safe_smoothstep(0.0, 0.4, land.greenness + 0.3 * random.y);
    let furrows = sin(2.0 * at.x * field_m.x) * ramp(1.5, 0.5, pixel.size_m);
    let gain = 0.5 * (random.w - 0.5) + 0.07 * grain.tone + 0.1 * furrows;
    let albedo = mix(mix(tilled, crop, sown), low_plants_colour(land), 0.3) * exp2(gain);

    let wanted = farmed * exp2(0.3 * land.site.chance.fertility);
    let is_farmed = mix(wanted, f32(0.5 * (random.x + random3(district.key).w) < wanted), seen);
    let is_fit = inverse_lerp(FIELD_SLOPE, length(pixel.slope)) * (1.0 - land.layers.wetland);
    let share = saturate(is_farmed) * is_fit * soil_share(land.layers) * ramp(0.0, 0.05, farmed);
    let hedged = (1.0 - aridity(land)) * safe_smoothstep(-0.8, 0.2, grain.mosaic + grain.speckle);
    let hedge = hedged * line_coverage(to_edge_m / pixel.size_m, HEDGE_M / pixel.size_m);
    let mixed = mix(albedo, forest_colour(land), hedge);
    return BuiltGround(mixed, share, 0.6 * hedge, 1.0 - sown, vec3f(0.0));
}

// How much of the ground is built over. A town's edge is ragged, and keeps off steep ground.
fn built_share(pixel: Pixel, grain: Grain, settlement: Settlement) -> f32 {
    let ragged = settlement.built * exp2(0.9 * (1.0 - settlement.built) * grain.mosaic);
    let is_dry = ramp(0.0, -SHORE_M, pixel.ground.depth_m) * (1.0 - pixel.ground.sand);
    return saturate(ragged) * inverse_lerp(HOUSE_SLOPE, length(pixel.slope)) * is_dry;
}

fn works_at(pixel: Pixel, land: Land, grain: Grain) -> BuiltGround {
    if !TOWNSCAPE {
        return BuiltGround();
    }
    let settlement = settlement_at(pixel);
    let district = district_at(pixel.station);
    var works = fields(pixel, land, grain, district, settlement.farmed);

    let built = built_share(pixel, grain, settlement);
    let lot = lot_at(district, land);
    let seen = inverse_lerp(LOT_PIXEL_M, pixel.size_m);
    let in_town = mix(built, safe_smoothstep(0.1, 0.25, built), seen);
    let trodden =
        safe_smoothstep(0.3, 1.6, 0.7 * built + 0.3 * grain.speckle + 0.5 * aridity(land));
    let garden = mix(low_plants_colour(land), forest_colour(land), 0.6);
    let yard = mix(garden, 0.6 * DUST, trodden);
    works = worked(works, yard, 0.5 * (1.0 - 0.7 * trodden), trodden, in_town);

    let street = line_coverage(lot.to_street_m / pixel.size_m, STREET_M / pixel.size_m);
    let paved = max(safe_smoothstep(0.2, 0.35, built) * mix(0.15, street, seen), settlement.road);
    works = worked(works, DUST * exp2(0.1 * grain.speckle), 0.0, 1.0, paved);

    let inside = saturate(0.5 + (lot.house_m - abs(lot.offset_m)) / pixel.size_m);
    let is_housed = f32(built > lot.reluctance) * (1.0 - settlement.by_road);
    let roofed = mix(0.3 * built, inside.x * inside.y * is_housed, seen);
    works = worked(works, 0.8 * lot.roof, 0.0, 1.0, roofed);

    // The eye adapts to the night, and lamps are as bright to it from any height.
    let pools = mix(1.0, 0.04 + 2.0 * street * safe_smoothstep(0.6, 2.2, grain.crowns), seen);
    let lights = settlement.lights * exp2(0.6 * (1.0 - settlement.lights) * grain.tone);
    let night = smoothstep_range(LAMPS_LIT, dot(pixel.up, view.sun));
    let remoteness = inverse_lerp(GLOW_PIXEL_M, pixel.size_m);
    let farms = FARM_GLOW * settlement.farmed * exp2(1.3 * grain.tone) * remoteness;
    let brightness = lights * lights * mix(LAMPS, GLOW, remoteness) + farms;
    works.lamps = LAMPLIGHT * night * pools * brightness / view.exposure;
    return works;
}
