// Shores from near: how far off they are, the surf that rolls in, and the sand that it wets.

#import terrella::common::maths::{
    inverse_lerp, lerp_range, ramp, safe_smoothstep, safe_sqrt, unit_vector_at, PI
}
#import terrella::common::view::view
#import terrella::land::grain::Grain
#import terrella::terrain::pixel::Pixel
#import terrella::terrain::shadow::paged
#import terrella::terrain::tile::depth_root

// A shore is looked for in so many directions, first within one distance and then the other.
const SHORE_WAYS = 12;
const SHORE_SEARCH_M = vec2f(25.0, 120.0);
const SHORE_HALVINGS = 5;
// Water counts as at least so far out for each metre of its depth.
const BREAKER_M = 9.0;
const SURF_WIDTH_M = 70.0;
// At the lowest quality, water one sample from the shore counts as this far out.
const LAST_SAMPLE_M = 72.0;
// Between breakers: roots of metres from the shore, and seconds.
const BREAKER_SPACING = 2.1;
const BREAKER_S = 8.0;
const SURF_PIXEL_M = vec2f(30.0, 8.0);
// How high waves run up a beach, and the share of its light that wet sand keeps.
const SWASH_HEIGHT_M = 0.07;
const WET_SAND = 0.68;

// What is not loaded counts as water.
fn depth_root_beside(pixel: Pixel, step_m: vec2f) -> f32 {
    var at = pixel.station;
    at.offset += step_m * pixel.tile.samples_per_radian / view.radius_m;
    var there = paged(at, 0u);
    if !there.is_loaded {
        there = paged(at, 1u);
    }
    return select(1.0, depth_root(there.tile, there.within), there.is_loaded);
}

// The distance to the shore along a way that is known to be dry `dry_m` off.
fn to_shore_m(pixel: Pixel, way: vec2f, dry_m: f32, dry_root: f32) -> f32 {
    // A distance, and the root of the depth there.
    var wet = vec2f(0.0, safe_sqrt(pixel.ground.depth_m));
    var dry = vec2f(dry_m, dry_root);
    for (var halving = 0; halving < SHORE_HALVINGS; halving++) {
        let middle_m = 0.5 * (wet.x + dry.x);
        let middle = vec2f(middle_m, depth_root_beside(pixel, way * middle_m));
        wet = select(wet, middle, middle.y > 0.0);
        dry = select(middle, dry, middle.y > 0.0);
    }
    return mix(wet.x, dry.x, wet.y / (wet.y - dry.y + 1e-6));
}

// The slope of a flat's hummocks says nothing of where its shore is, so that is searched for. The
// lowest quality knows only the last sample, and squeezes all of the surf into it.
fn offshore_m(pixel: Pixel) -> f32 {
    let by_depth_m = BREAKER_M * pixel.ground.depth_m;
    var nearest_m = SHORE_SEARCH_M.y;
    if !PER_PIXEL {
        let samples = pixel.shore_px * pixel.size_m / pixel.spacing_m;
        let by_slope_m = samples * max(pixel.spacing_m, LAST_SAMPLE_M * samples);
        return max(by_slope_m, by_depth_m);
    }
    let is_wanted = by_depth_m < nearest_m && pixel.size_m < SURF_PIXEL_M.x && pixel.wet > 0.0;
    for (var probe = 0; probe < 2 * SHORE_WAYS && is_wanted; probe++) {
        let way = unit_vector_at(2.0 * PI * f32(probe) / (f32(SHORE_WAYS) + 0.5));
        let reach_m = min(nearest_m, lerp_range(SHORE_SEARCH_M, f32(probe >= SHORE_WAYS)));
        let there = depth_root_beside(pixel, way * reach_m);
        if there < 0.0 {
            nearest_m = to_shore_m(pixel, way, reach_m, there);
        }
    }
    return max(nearest_m, by_depth_m);
}

// The share of a beach's light that is left where the waves wet it.
fn swash_shade(pixel: Pixel, grain: Grain) -> f32 {
    let reach_m = SWASH_HEIGHT_M * exp2(0.3 * grain.speckle);
    let is_wet = safe_smoothstep(reach_m, 0.3 * reach_m, -pixel.ground.depth_m);
    return mix(1.0, WET_SAND, f32(NEAR) * is_wet * inverse_lerp(SURF_PIXEL_M, 4.0 * grain.pixel_m));
}

// Breakers roll in along the shore, each with a steep front and a trail of broken foam.
fn surf_share(out_m: f32, grain: Grain) -> f32 {
    let width_m = min(SURF_WIDTH_M * exp2(0.25 * grain.mosaic), SHORE_SEARCH_M.y);
    let phase = safe_sqrt(out_m) / BREAKER_SPACING + view.water_s / BREAKER_S + 0.12 * grain.tone;
    let breaker = safe_smoothstep(0.0, 0.08, fract(phase)) * exp2(-4.0 * fract(phase));
    let seen = ramp(6.0, 1.5, grain.pixel_m);
    let nearness = ramp(width_m, 0.0, out_m);
    let foam = mix(0.35, breaker, seen) * safe_sqrt(nearness) + 0.6 * ramp(3.0, 0.0, out_m);
    let lace = 0.16 * grain.grit + 0.14 * grain.speckle;
    return safe_smoothstep(0.1, 0.75, foam * (1.0 + 2.0 * lace))
        * inverse_lerp(SURF_PIXEL_M, grain.pixel_m);
}
