// What bare rock looks like: its beds, and the blocks that joints break it into.

#import terrella::common::maths::{inverse_lerp, safe_smoothstep}
#import terrella::common::noise::{hash, nearest_point, signed_bytes}
#import terrella::common::view::up_and_height
#import terrella::land::grain::Grain
#import terrella::land::material::{Material, MOSAIC_GAIN, SPECKLE_GAIN}
#import terrella::land::natural::{aridity, Land}
#import terrella::terrain::pixel::Pixel

// Metres to a radian of the beds of rock; and the pixels in which thin beds and thick ones show.
const BED_M = 23.0;
const THIN_BEDS_PIXEL_M = vec2f(60.0, 15.0);
const THICK_BEDS_PIXEL_M = vec2f(300.0, 60.0);
const BED_GAIN = 0.2;
const ROCK_BUMP = 0.042;
// Joints break rock into blocks, in these octaves. A block shows once it is so many pixels wide.
const BLOCK_OCTAVES = vec2i(6, 0);
const BLOCK_STRIDE = 2;
const BLOCK_PIXELS = vec2f(3.0, 9.0);
// Blocks are squeezed by this share of their height, which stands them on end.
const BLOCK_TALLNESS = 0.6;
// A block's own tilt and shade; and a joint's width in blocks, and its shade.
const BLOCK_TILT = 0.36;
const BLOCK_GAIN = 0.2;
const JOINT_WIDTH = 0.07;
const JOINT_GAIN = -1.0;

// Beds of rock lie level, and waver. Sines of unrelated periods never repeat.
fn strata(height_m: f32, grain: Grain) -> f32 {
    let bed = height_m / BED_M + 0.5 * grain.mosaic;
    let thin = sin(bed) * sin(0.37 * bed + 1.0) * inverse_lerp(THIN_BEDS_PIXEL_M, grain.pixel_m);
    return thin + sin(0.19 * bed) * inverse_lerp(THICK_BEDS_PIXEL_M, grain.pixel_m);
}

// The slope (xyz) and the stops of light (w) that jointing adds.
fn blocks(pixel: Pixel, is_bare: bool, grain: Grain) -> vec4f {
    let upright = pixel.position - pixel.up * BLOCK_TALLNESS * up_and_height(pixel.position).w;
    let least = select(1e9, BLOCK_PIXELS.x * grain.pixel_m, is_bare);
    var sum = vec4f(0.0);
    var shift = vec3f(0.0);
    for (var octave = BLOCK_OCTAVES.x; octave >= BLOCK_OCTAVES.y; octave -= BLOCK_STRIDE) {
        let side_m = exp2(f32(octave));
        if side_m < least {
            break;
        }
        let block = nearest_point(upright + shift + 0.004 * side_m * grain.swell, octave);
        let random = signed_bytes(hash(bitcast<u32>(block.random)));
        // Only some joints are open.
        let joint =
            safe_smoothstep(JOINT_WIDTH, 0.0, block.lead) * saturate(0.4 + 0.5 * grain.speckle);
        let gain = BLOCK_GAIN * random.w + JOINT_GAIN * joint;
        sum += inverse_lerp(BLOCK_PIXELS, side_m / grain.pixel_m)
            * vec4f(BLOCK_TILT * random.xyz, gain);
        shift += side_m * random.xyz;
    }
    return sum;
}

// Beds show best where no lichen hides them.
fn rock_material(pixel: Pixel, land: Land, bedrock: vec3f, grain: Grain) -> Material {
    let beds = BED_GAIN * mix(0.4, 1.0, aridity(land)) * strata(land.height_m, grain);
    var gain = beds + SPECKLE_GAIN * grain.speckle + MOSAIC_GAIN * grain.mosaic;
    var bump = ROCK_BUMP * grain.crags;
    if PER_PIXEL {
        let jointed = blocks(pixel, land.layers.rock > 0.0, grain);
        gain += jointed.w;
        bump += jointed.xyz;
    }
    return Material(bedrock * exp2(gain + MOSS_GAIN * land.layers.trees), bump);
}
