// What people have made of the ground: fields, yards, streets, the roofs of houses too far off to
// stand, and firelight.

#import terrella::common::maths::{
    inverse_lerp, line_coverage, ramp, safe_smoothstep, smoothstep_range
}
#import terrella::common::view::view
#import terrella::land::farmland::{BuiltGround, open_fields, planned_field, worked}
#import terrella::land::grain::Grain
#import terrella::land::natural::{aridity, forest_colour, Land, low_plants_colour}
#import terrella::land::town_sheets::{read_sheet, sheet_spot, SheetSpot}
#import terrella::terrain::pixel::Pixel

const DUST = vec3f(0.24, 0.2, 0.145);
const TILE_ROOF = vec3f(0.17, 0.085, 0.052);
const CLAY_ROOF = vec3f(0.42, 0.31, 0.2);
const LAMPLIGHT = vec3f(1.0, 0.42, 0.1);
// How bright a street's fires look from near, and a whole town from afar.
const LAMPS = 0.13;
const GLOW = 0.35;
const GLOW_PIXEL_M = vec2f(100.0, 6000.0);
// Between these pixels single fires run together.
const FIRES_MERGE_PIXEL_M = vec2f(2.0, 12.0);
// Cosines of the sun.
const LAMPS_LIT = vec2f(0.0, -0.1);
// Painted roofs take over between these shares of the houses' reach.
const PAINTED_ROOFS = vec2f(0.25, 0.6);
// Nothing is built less than this above the water.
const SHORE_M = 0.3;

fn road_share(pixel: Pixel, spot: SheetSpot, nearness: f32) -> f32 {
    let to_road_m = (1.0 - nearness) * ROAD_TEXELS * spot.texel_m;
    let half_m = min(ROAD_HALF_TEXELS * spot.texel_m, ROAD_HALF_M);
    // Blending rounds the distance off along the middle of a road, which a narrow one cannot bear.
    let blur_m = max(max(pixel.size_m, 0.6), 1.5 * (spot.texel_m - half_m));
    let paved = line_coverage(to_road_m / blur_m, half_m / blur_m) * ramp(0.0, 0.1, nearness);
    // A wide street or a square is level with its middle line.
    return max(paved, ramp(0.96, 0.995, nearness) * f32(spot.texel_m < 6.0));
}

fn works_at(pixel: Pixel, land: Land, grain: Grain) -> BuiltGround {
    if !TOWNSCAPE {
        return BuiltGround();
    }
    let at_sea_level = pixel.position - pixel.up * pixel.ground.height_m * view.exaggeration;
    let spot = sheet_spot(at_sea_level, pixel.up);
    let first = read_sheet(spot, 0);
    let second = read_sheet(spot, 1);
    var works = open_fields(pixel, land, grain, first.y);
    let field = planned_field(pixel, land, grain, spot, second.y);
    works = worked(works, field.albedo, field.trees, field.bare, field.share);

    let is_dry = ramp(0.0, -SHORE_M, pixel.ground.depth_m);
    let is_indoors = ramp(0.0, 0.1, first.x);
    let wear = 0.5 * second.x + 0.25 * grain.speckle + 0.5 * aridity(land) + first.z + is_indoors;
    let trodden = safe_smoothstep(0.4, 1.1, wear);
    let garden = mix(low_plants_colour(land), forest_colour(land), 0.4);
    let yard = mix(garden, 0.62 * DUST, trodden);
    works = worked(works, yard, 0.3 * (1.0 - trodden), trodden, second.x * is_dry);

    let road = road_share(pixel, spot, first.z);
    works = worked(works, DUST * exp2(0.12 * grain.speckle), 0.0, 1.0, road);
    works.trees *= ramp(0.3, 0.0, first.z * f32(spot.texel_m < 10.0));

    let stands = f32(NEAR) * view.props_show;
    let farness = smoothstep_range(PAINTED_ROOFS, length(pixel.position) / HOUSES_REACH_M);
    let roof = mix(TILE_ROOF, CLAY_ROOF, safe_smoothstep(0.5, 0.9, aridity(land)));
    let roofed = first.x * is_dry * mix(1.0, farness, stands);
    works = worked(works, roof * exp2(0.25 * grain.speckle), 0.0, 1.0, roofed);

    // The eye adapts to the night, and fires are as bright to it from any height.
    let remoteness = inverse_lerp(GLOW_PIXEL_M, pixel.size_m);
    let merged = inverse_lerp(FIRES_MERGE_PIXEL_M, pixel.size_m);
    let pools = mix(0.15 + 2.0 * road * safe_smoothstep(0.2, 2.0, grain.crowns), 1.0, merged);
    let night = smoothstep_range(LAMPS_LIT, dot(pixel.up, view.sun));
    let brightness = first.w * first.w * mix(LAMPS, GLOW, remoteness);
    works.lamps = LAMPLIGHT * night * pools * brightness / view.exposure;
    return works;
}
