// Paints the month's weather onto a cube map: cloud where it rains, drawn out along the wind and
// wound into storms. `clouds.wgsl` adds the detail.

// For each face, twelve months and their mean, in m/s along the planet's axes.
@group(0) @binding(6) var winds: texture_2d_array<f32>;

const STORMS = 22u;

struct CubeVertex {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn cube_vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) side: u32) -> CubeVertex {
    let at = vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0;
    var directions = array(
        vec3f(1.0, at.y, -at.x), vec3f(-1.0, at.y, at.x),
        vec3f(at.x, 1.0, -at.y), vec3f(at.x, -1.0, at.y),
        vec3f(at.x, at.y, 1.0), vec3f(-at.x, at.y, -1.0),
    );
    return CubeVertex(vec4f(at, 0.0, 1.0), directions[side]);
}

// Where the air at a place came from, through the storms of the middle latitudes, and how much
// their fronts add to its cloud.
fn unwind(place: vec3f) -> vec4f {
    var point = place;
    var fronts = 0.0;
    for (var storm = 0u; storm < STORMS; storm++) {
        let random = signed_bytes(hash(view.seed + storm));
        let hemisphere = f32(storm & 1u) * 2.0 - 1.0;
        let longitude = (f32(storm) + random.x) * (2.0 * PI / f32(STORMS)) * 3.0;
        let z = hemisphere * (0.76 + 0.17 * random.y);
        let centre = vec3f(sqrt(1.0 - z * z) * vec2f(cos(longitude), sin(longitude)), z);
        let size = 0.15 + 0.05 * random.z;
        let offset = point - centre;
        let reach = length(offset) / size;
        let angle = -hemisphere * view.spin * (4.2 + 1.8 * random.w) * exp(-1.5 * reach);
        let aside = cross(centre, point);
        point += aside * sin(angle) + cross(centre, aside) * (1.0 - cos(angle));
        // A front trails toward the equator, with clear air behind it.
        let east = normalize(vec3f(-centre.y, centre.x, 0.0)) * view.spin;
        let side = dot(point - centre, east - vec3f(0.0, 0.0, 0.9 * hemisphere)) / size;
        fronts += 2.6 * (side + 0.15) * exp(-2.2 * side * side - 0.42 * reach * reach);
    }
    return vec4f(point, fronts);
}

// Red is how far the air is past forming cloud, and green how broken that cloud is.
@fragment
fn cloud_cover(in: CubeVertex) -> @location(0) vec4f {
    let place = normalize(in.direction);
    let spot = spot_of(place);
    let column = read_blended(columns, spot, view.months.xy);
    let wind = read_blended(winds, spot, view.months.xy);
    let air = unwind(normalize(place - 0.009 * wind));

    // Weather is longer east to west than north to south.
    let eddies = noise_near_origin(air.xyz * 3.5, 1u);
    var point = (air.xyz + 0.0035 * cross(place, eddies.gradient)) * vec3f(2.6, 2.6, 4.2);
    var pattern = 0.0;
    var amplitude = 0.62;
    for (var octave = 0u; octave < 5u; octave++) {
        let noise = noise_near_origin(point, 2u + octave);
        pattern += amplitude * noise.value;
        point = 2.15 * point + 0.02 * cross(place, noise.gradient);
        amplitude *= 0.68;
    }

    // Cold air clouds over on little rain.
    let wetness = column.z / (14.0 + 3.6 * max(column.x, 0.0));
    let excess = 0.8 * pattern + air.w + 0.62 * clamp(log2(wetness + 0.05), -3.2, 0.6) + 0.1 - 4.0 * ramp(0.004, 0.0, wetness);
    let broken = 0.5 + 0.35 * ease(8.0, 26.0, column.x) + 0.2 * eddies.other - 0.3 * air.w - 0.15 * pattern;
    return vec4f(excess / 8.0 + 0.5, broken, 0.0, 0.0);
}
