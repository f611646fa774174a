// Ice on water. The pack is floes of every size, parted by leads: three octaves of Voronoi cells.
// Toward its edge the leads widen, and whole floes are missing.

#import terrella::common::maths::{inverse_lerp, line_coverage, safe_smoothstep, smoothstep_range}
#import terrella::common::noise::nearest_point
#import terrella::land::grain::Grain
#import terrella::land::land::NEAR_SNOW
#import terrella::land::material::Material
#import terrella::land::provinces::Province

// The largest octave, the smallest, and the step between them.
const FLOE_OCTAVES = vec3i(14, 8, 3);
const FLOE_WARP = 0.018;
// Floes come into view as a pixel shrinks to these shares of a cell.
const FLOE_PIXEL = vec2f(0.3, 0.08);
// The margins over which the pack loosens, and over which it cracks.
const LOOSE_PACK_K = vec2f(1.0, -0.1);
const CRACKED_PACK_K = vec2f(25.0, 0.0);
// The widths of leads and of cracks, in cells.
const LEAD_WIDTH = 0.05;
const CRACK_WIDTH = 0.012;
// Young ice is grey, and old ice lies under snow.
const YOUNG_ICE = vec3f(0.395, 0.49, 0.575);
const OLD_ICE = vec3f(0.62, 0.66, 0.705);
const ICE_AGE_K = vec2f(-3.0, 8.0);
const PRESSURE_RIDGE_BUMP = 0.006;

struct Ice {
    // The share of the water that it covers.
    cover: f32,
    material: Material,
}

// The share of the pixel that one octave leaves covered, and what it adds to the ice's age.
fn floes(position: vec3f, octave: i32, cold_k: f32, grain: Grain) -> vec2f {
    let cell_m = exp2(f32(octave));
    let warp = cell_m * FLOE_WARP * vec3f(grain.tone, grain.mosaic, grain.drift);
    let floe = nearest_point(position + warp, octave);
    let pixel = grain.pixel_m / cell_m;
    let loose = inverse_lerp(LOOSE_PACK_K, cold_k);
    let strain = saturate(grain.drift * sin(f32(octave)) + 0.3 * grain.mosaic);
    let width = LEAD_WIDTH * loose + CRACK_WIDTH * strain * inverse_lerp(CRACKED_PACK_K, cold_k);
    let in_lead = line_coverage(0.5 * floe.lead / pixel, 0.5 * width / pixel);
    let whole = (1.0 - in_lead) * f32(floe.random > 1.5 * loose * loose - 1.0);
    let seen = inverse_lerp(FLOE_PIXEL, pixel);
    return vec2f(mix(1.0 - 0.8 * loose * loose, whole, seen), 1.6 * seen * floe.random);
}

fn ice_on_water(
    margin_k: f32,
    position: vec3f,
    province: Province,
    grain: Grain,
    open_sea: f32,
) -> Ice {
    // The wind drives the edge of the sea's ice about.
    let driven_k = 0.2 * open_sea * province.redness;
    let cold_k = margin_k + driven_k + mix(0.1, 0.02, open_sea) * grain.drift;
    var cover = safe_smoothstep(-0.03, 0.03, cold_k / (1.0 + 4.0 * grain.blur) + 0.06 * open_sea);
    var age_k = min(cold_k, 5.0) + 0.6 * grain.tone + 1.1 * province.darkness;
    if PER_PIXEL && cover * open_sea > 0.0 {
        for (var octave = FLOE_OCTAVES.x; octave >= FLOE_OCTAVES.y; octave -= FLOE_OCTAVES.z) {
            let broken = floes(position, octave, cold_k, grain);
            cover *= mix(1.0, broken.x, open_sea);
            age_k += open_sea * broken.y;
        }
    }
    let old = OLD_ICE * mix(NEAR_SNOW, 1.0, grain.blur);
    let albedo = mix(YOUNG_ICE, old, smoothstep_range(ICE_AGE_K, age_k));
    return Ice(cover, Material(albedo, PRESSURE_RIDGE_BUMP * grain.crags * open_sea));
}
