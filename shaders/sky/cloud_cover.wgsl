// Paints the month's weather onto a cube map: cloud where it rains, drawn out along the wind and
// wound into storms, by domain warping. `clouds.wgsl` adds the detail. Lengths are in radii.

#import terrella::climate::climate::{columns, read_blended, spot_of}
#import terrella::common::maths::{ramp, safe_log2, safe_normalize, safe_sqrt, smoothstep_range, PI}
#import terrella::common::noise::{hash, noise_near_origin, signed_bytes}
#import terrella::common::view::{screen_corner, view}

// For each face, twelve months and their mean, in m/s along the planet's axes.
@group(0) @binding(6) var winds: texture_2d_array<f32>;

const STORMS = 22u;
// A mean and a spread of each: the sine of a storm's latitude, its radius, and its twist.
const STORM_LATITUDE = vec2f(0.76, 0.17);
const STORM_RADIUS = vec2f(0.15, 0.05);
const STORM_TWIST = vec2f(4.2, 1.8);
const FRONT_CLOUD = 2.6;
// How far the wind carries the pattern, for each m/s.
const WIND_DRAG = 0.009;
const EDDIES_A_RADIUS = 3.5;
const EDDY_SWIRL = 0.0035;
// Weather is longer east to west than north to south.
const WEATHER_CELLS = vec3f(2.6, 2.6, 4.2);
const WEATHER_OCTAVES = 5u;
// The first octave's weight, and each one's weight, frequency and swirl over the last one's.
const WEATHER_WEIGHT = 0.62;
const WEATHER_WEAKENING = 0.68;
const WEATHER_NARROWING = 2.15;
const WEATHER_SWIRL = 0.02;
// Cold air clouds over on little rain: so much a month in frost, and so much more for each kelvin.
const OVERCAST_MM = vec2f(14.0, 3.6);
// Warm air heaps its cloud.
const HEAPING_C = vec2f(8.0, 26.0);
// The map holds an excess of half this much either way.
const EXCESS_RANGE = 8.0;

struct CubeVertex {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn cube_vertex(
    @builtin(vertex_index) corner: u32,
    @builtin(instance_index) side: u32,
) -> CubeVertex {
    let at = screen_corner(corner);
    var directions = array(
        vec3f(1.0, at.y, -at.x), vec3f(-1.0, at.y, at.x),
        vec3f(at.x, 1.0, -at.y), vec3f(at.x, -1.0, at.y),
        vec3f(at.x, at.y, 1.0), vec3f(-at.x, at.y, -1.0),
    );
    return CubeVertex(vec4f(at, 0.0, 1.0), directions[side]);
}

// Where some air came from, and how much fronts add to its cloud.
struct Parcel {
    origin: vec3f,
    fronts: f32,
}

// Turns a parcel back around one storm of the middle latitudes, by Rodrigues's formula.
fn before_storm(parcel: Parcel, storm: u32) -> Parcel {
    let random = signed_bytes(hash(view.seed + storm));
    let hemisphere = f32(storm & 1u) * 2.0 - 1.0;
    let longitude = (f32(storm) + random.x) * (2.0 * PI / f32(STORMS)) * 3.0;
    let z = hemisphere * (STORM_LATITUDE.x + STORM_LATITUDE.y * random.y);
    let centre = vec3f(safe_sqrt(1.0 - z * z) * vec2f(cos(longitude), sin(longitude)), z);
    let radius = STORM_RADIUS.x + STORM_RADIUS.y * random.z;
    let reach = distance(parcel.origin, centre) / radius;
    let twist = STORM_TWIST.x + STORM_TWIST.y * random.w;
    let angle = -hemisphere * view.spin * twist * exp(-1.5 * reach);
    let aside = cross(centre, parcel.origin);
    let origin = parcel.origin + aside * sin(angle) + cross(centre, aside) * (1.0 - cos(angle));

    // A front trails toward the equator, with clear air behind it.
    let east = safe_normalize(vec3f(-centre.y, centre.x, 0.0)) * view.spin;
    let side = dot(origin - centre, east - vec3f(0.0, 0.0, 0.9 * hemisphere)) / radius;
    let front = (side + 0.15) * exp(-2.2 * side * side - 0.42 * reach * reach);
    return Parcel(origin, parcel.fronts + FRONT_CLOUD * front);
}

// Fractal noise in which each octave is swirled by the curl of the last.
fn weather_pattern(start: vec3f, up: vec3f) -> f32 {
    var point = start * WEATHER_CELLS;
    var pattern = 0.0;
    var weight = WEATHER_WEIGHT;
    for (var octave = 0u; octave < WEATHER_OCTAVES; octave++) {
        let noise = noise_near_origin(point, 2u + octave);
        pattern += weight * noise.value;
        point = WEATHER_NARROWING * point + WEATHER_SWIRL * cross(up, noise.gradient);
        weight *= WEATHER_WEAKENING;
    }
    return pattern;
}

// What the month's rain adds to the excess. With no rain at all there is no cloud.
fn rain_cloud(sea_level_c: f32, rain_mm: f32) -> f32 {
    let wetness = rain_mm / (OVERCAST_MM.x + OVERCAST_MM.y * max(sea_level_c, 0.0));
    let rainless = ramp(0.004, 0.0, wetness);
    return 0.1 + 0.62 * clamp(safe_log2(wetness + 0.05), -3.2, 0.6) - 0.5 * EXCESS_RANGE * rainless;
}

// Red is how far the air is past forming cloud, and green how broken that cloud is.
@fragment
fn cloud_cover(in: CubeVertex) -> @location(0) vec4f {
    let up = safe_normalize(in.direction);
    let spot = spot_of(up);
    let column = read_blended(columns, spot, view.months.xy);
    var air = Parcel(safe_normalize(up - WIND_DRAG * read_blended(winds, spot, view.months.xy)),
        0.0);
    for (var storm = 0u; storm < STORMS; storm++) {
        air = before_storm(air, storm);
    }
    let eddies = noise_near_origin(air.origin * EDDIES_A_RADIUS, 1u);
    let pattern = weather_pattern(air.origin + EDDY_SWIRL * cross(up, eddies.gradient), up);

    let excess = 0.8 * pattern + air.fronts + rain_cloud(column.x, column.z);
    let unsettled = 0.5 + 0.35 * smoothstep_range(HEAPING_C, column.x) + 0.2 * eddies.other;
    let broken = unsettled - 0.3 * air.fronts - 0.15 * pattern;
    return vec4f(excess / EXCESS_RANGE + 0.5, broken, 0.0, 0.0);
}
