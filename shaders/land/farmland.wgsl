// Fields. Those of a town's plan come from its sheet. Beyond them the ground is cut into
// districts, each with a grid of fields that lies at any angle.

#import terrella::common::maths::{
    axes_of, inverse_lerp, line_coverage, ramp, safe_log2, safe_smoothstep, safe_sqrt,
    unit_vector_at, PI
}
#import terrella::common::noise::{key_of, random3}
#import terrella::common::view::view
#import terrella::land::cover::soil_share
#import terrella::land::grain::Grain
#import terrella::land::natural::{
    aridity, bedrock_colour, forest_colour, Land, low_plants_colour, soil_colour
}
#import terrella::land::town_sheets::{field_code, SheetSpot}
#import terrella::terrain::pixel::Pixel
#import terrella::terrain::tile::TilePosition

const DISTRICT_M = 600.0;
const FIELD_M = vec2f(85.0, 170.0);
const HEDGE_M = 2.4;
const FIELD_SLOPE = vec2f(0.3, 0.2);
// Fields blur to their mean between these pixels.
const FIELD_PIXEL_M = vec2f(260.0, 70.0);
// A field is ploughed in strips of this width.
const STRIP_M = 14.0;

const RIPE_CROP = vec3f(0.31, 0.24, 0.095);
const GREEN_CROP = vec3f(0.085, 0.14, 0.035);

// Mirrors `Crop` in `terrella-places/src/town/plan.rs`.
const PLOUGH = 0;
const ORCHARD = 3;
const TERRACES = 4;
const PADDY = 5;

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

// A crop's colour, and how much of the soil it hides.
fn crop_of(pixel: Pixel, land: Land, grain: Grain, random: vec4f, across_m: f32) -> vec4f {
    let tilled = 0.6 * soil_colour(land, bedrock_colour(land));
    let crop = mix(RIPE_CROP, GREEN_CROP,
        safe_smoothstep(0.0, 0.7, land.greenness - 0.8 * random.y + 0.1));
    let sown = safe_smoothstep(0.05, 0.25, random.z)
        * safe_smoothstep(0.0, 0.4, land.greenness + 0.3 * random.y);
    let furrows = sin(2.0 * across_m) * ramp(1.5, 0.5, pixel.size_m);
    let gain = 0.5 * (random.w - 0.5) + 0.07 * grain.tone + 0.1 * furrows;
    return vec4f(mix(mix(tilled, crop, sown), low_plants_colour(land), 0.3) * exp2(gain), sown);
}

fn hedge_share(pixel: Pixel, land: Land, grain: Grain, to_edge_m: f32) -> f32 {
    let hedged = (1.0 - aridity(land)) * safe_smoothstep(-0.8, 0.2, grain.mosaic + grain.speckle);
    return hedged * line_coverage(to_edge_m / pixel.size_m, HEDGE_M / pixel.size_m);
}

fn open_fields(pixel: Pixel, land: Land, grain: Grain, farmed: f32) -> BuiltGround {
    let district = district_at(pixel.station);
    let field_m = FIELD_M * (0.7 + 0.8 * random3(district.key + 1u).xy);
    var at = district.at_m / field_m + 0.012 * grain.tone;
    at.y += random3(district.key + u32(i32(floor(at.x)))).x;
    let seen = inverse_lerp(FIELD_PIXEL_M, pixel.size_m);
    let random = mix(vec4f(0.5), random3(key_of(vec2i(floor(at)), district.key)), seen);
    let to_edges_m = (0.5 - abs(fract(at) - 0.5)) * field_m;
    let to_edge_m = min(min(to_edges_m.x, to_edges_m.y), district.to_border_m);
    let crop = crop_of(pixel, land, grain, random, at.x * field_m.x);

    let wanted = farmed * exp2(0.3 * land.site.chance.fertility);
    let is_farmed = mix(wanted, f32(0.5 * (random.x + random3(district.key).w) < wanted), seen);
    let is_fit = inverse_lerp(FIELD_SLOPE, length(pixel.slope)) * (1.0 - land.layers.wetland);
    let share = saturate(is_farmed) * is_fit * soil_share(land.layers) * ramp(0.0, 0.05, farmed);
    let hedge = hedge_share(pixel, land, grain, to_edge_m);
    let mixed = mix(crop.rgb, forest_colour(land), hedge);
    return BuiltGround(mixed, share, 0.6 * hedge, 1.0 - crop.a, vec3f(0.0));
}

// `depth` is the sheet's: a half at the field's edge.
fn planned_field(
    pixel: Pixel, land: Land, grain: Grain, spot: SheetSpot, depth: f32,
) -> BuiltGround {
    let code = field_code(spot);
    let kind = i32(code / FURROW_WAYS);
    let across_m = dot(spot.at_m, unit_vector_at(PI * (code / FURROW_WAYS + 0.5)));
    let random = random3(u32(code) + view.seed);
    let strip = random3(u32(code) + u32(i32(floor(across_m / STRIP_M))) * 256u);
    let varied = mix(random, strip, 0.4 * ramp(STRIP_M, 0.3 * STRIP_M, pixel.size_m));
    var crop = crop_of(pixel, land, grain, varied, across_m);
    if kind == PADDY {
        crop = vec4f(GREEN_CROP * exp2(varied.x - 0.4), 1.0);
    } else if kind != PLOUGH && kind != TERRACES {
        let grass = mix(low_plants_colour(land), GREEN_CROP, 0.4 * land.greenness);
        crop = vec4f(grass * exp2(0.5 * random.w - 0.2 + 0.1 * grain.tone), 1.0);
    }
    let inside_m = (2.0 * depth - 1.0) * ROAD_TEXELS * spot.texel_m;
    let is_sharp = ramp(12.0, 5.0, spot.texel_m);
    let hedge = hedge_share(pixel, land, grain, abs(inside_m + 1.5)) * is_sharp;
    let trees = max(0.5 * hedge, 0.42 * f32(kind == ORCHARD));
    let share = ramp(-2.0, -0.7, inside_m / max(spot.texel_m, 2.0)) * ramp(0.0, 0.1, depth);
    let albedo = mix(crop.rgb, forest_colour(land), max(hedge, 0.6 * trees));
    return BuiltGround(albedo, share, trees, 1.0 - crop.a, vec3f(0.0));
}
