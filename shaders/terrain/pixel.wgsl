// All that is known of the ground at one pixel, which every material reads.

#import terrella::climate::climate::{Column, Spot}
#import terrella::common::maths::{
    along_ground, inverse_lerp, safe_inverse_sqrt, safe_normalize, screen_gradient
}
#import terrella::common::noise::noise_at
#import terrella::common::view::view
#import terrella::land::provinces::Province
#import terrella::sky::atmosphere::Air
#import terrella::terrain::tile::{Ground, mix_ground, read_ground, Tile, tile_of, TilePosition}

// Some values share a location, since no adapter need have more than fifteen.
struct GroundVertex {
    // The overlays draw the mesh again, and must land on the same depths.
    @builtin(position) @invariant clip: vec4f,
    @location(0) position_and_share: vec4f,
    @location(1) up_and_sky: vec4f,
    // In the fine tile and in the coarse.
    @location(2) samples: vec4f,
    @location(3) chart_and_sky: vec4f,
    @location(4) @interpolate(flat) fine: vec4f,
    @location(5) @interpolate(flat) coarse: vec4f,
    @location(6) @interpolate(flat) normal: vec3f,
    @location(7) @interpolate(flat) x_axis_and_face: vec4f,
    @location(8) @interpolate(flat) fine_id: vec3f,
    @location(9) month_and_warmest: vec4f,
    @location(10) year_and_lapse: vec4f,
    @location(11) glow: vec3f,
    @location(12) transmittance: vec3f,
    @location(13) province: vec3f,
    @location(14) sun: vec3f,
}

// The octaves in which banks bend and are nicked, by how much, and the distances at which it shows.
const WANDER_OCTAVES = vec2i(4, 1);
const WANDER_M = vec2f(0.55, 0.12);
const WANDER_DISTANCE_M = vec2f(1200.0, 600.0);

// What is known of a pixel of ground before it is coloured.
struct Pixel {
    position: vec3f,
    ray: vec3f,
    up: vec3f,
    spot: Spot,
    ground: Ground,
    // Rise over run, along the planet's axes.
    slope: vec3f,
    // The share of the pixel that is under the sea or a lake, and how far it is from their shore.
    wet: f32,
    shore_px: f32,
    size_m: f32,
    spacing_m: f32,
    // The fine tile and the place in it, and the gradients of the face's angles.
    tile: Tile,
    station: TilePosition,
    gradients: mat2x3f,
}

// What changes slowly from pixel to pixel.
struct Surroundings {
    column: Column,
    air: Air,
    province: Province,
    // Past the air and the clouds.
    sun: vec3f,
    sky: vec3f,
}

// The gradients of the face's two angles: what turns a slope in the chart into one on the planet.
fn chart_gradients(normal: vec3f, x_axis: vec3f, up: vec3f) -> mat2x3f {
    let y_axis = cross(normal, x_axis);
    let at = vec3f(dot(up, x_axis), dot(up, y_axis), dot(up, normal));
    return mat2x3f(
        (at.z * x_axis - at.x * normal) / dot(at.xz, at.xz),
        (at.z * y_axis - at.y * normal) / dot(at.yz, at.yz),
    ) * (1.0 / view.radius_m);
}

fn tilted(up: vec3f, slope: vec3f) -> vec3f {
    return safe_normalize(up - along_ground(slope, up));
}

// The geometric mean of a pixel's two sides on a surface.
fn pixel_size_m(position: vec3f, normal: vec3f) -> f32 {
    let facing = max(-dot(safe_normalize(position), normal), 0.08);
    return max(length(position) * view.pixel_angle * safe_inverse_sqrt(facing), 1e-4);
}

// How far aside the tiles are read, so that no bank or shore is straight between its samples.
fn wander_m(position: vec3f) -> vec2f {
    if !PER_PIXEL {
        return vec2f(0.0);
    }
    let bends = noise_at(position, WANDER_OCTAVES.x);
    let nicks = noise_at(position, WANDER_OCTAVES.y);
    let both = mat2x2f(bends.value, bends.other, nicks.value, nicks.other) * WANDER_M;
    return both * inverse_lerp(WANDER_DISTANCE_M, length(position));
}

fn read_pixel(in: GroundVertex) -> Pixel {
    let share = saturate(in.position_and_share.w);
    let right = dpdx(in.samples);
    let down = dpdy(in.samples);
    let stray = wander_m(in.position_and_share.xyz) / view.radius_m;
    let at = in.samples + vec4f(stray * in.fine.w, stray * in.coarse.w);
    let coarse = read_ground(tile_of(in.coarse), at.zw, mat2x2f(right.zw, down.zw));
    let fine = read_ground(tile_of(in.fine), at.xy, mat2x2f(right.xy, down.xy));

    var pixel: Pixel;
    pixel.position = in.position_and_share.xyz;
    pixel.ray = safe_normalize(pixel.position);
    pixel.up = safe_normalize(in.up_and_sky.xyz);
    pixel.spot = Spot(i32(in.x_axis_and_face.w), in.chart_and_sky.xy);
    pixel.ground = mix_ground(coarse, fine, share);
    pixel.tile = tile_of(in.fine);
    let origin = vec2i(in.fine_id.xy);
    pixel.station = TilePosition(pixel.spot.face, i32(in.fine_id.z), origin, in.samples.xy);
    pixel.gradients = chart_gradients(in.normal, in.x_axis_and_face.xyz, pixel.up);
    pixel.slope = pixel.gradients * pixel.ground.rise;
    pixel.spacing_m = view.radius_m / mix(in.coarse.w, in.fine.w, share);
    pixel.size_m = pixel_size_m(pixel.position, tilted(pixel.up, pixel.slope * view.exaggeration));
    // A shelf's edge is as steep as a shore, but is none.
    let deepening = screen_gradient(pixel.ground.depth_m) * f32(pixel.ground.by_shore);
    let offshore_px = pixel.ground.depth_m / max(deepening, 1e-9);
    pixel.wet = saturate(0.5 + offshore_px);
    pixel.shore_px = abs(offshore_px);
    return pixel;
}
