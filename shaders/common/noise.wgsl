// Noise that is fixed to the planet and exact at any zoom: the lattice is counted in integers from
// the eye's own cell, so no float ever holds a large coordinate.

#import terrella::common::maths::{bilinear, safe_sqrt}
#import terrella::common::view::view

// Wellons's lowbias32.
fn hash(value: u32) -> u32 {
    let once = (value ^ (value >> 16u)) * 0x7feb352du;
    let twice = (once ^ (once >> 15u)) * 0x846ca68bu;
    return twice ^ (twice >> 16u);
}

// Four numbers from -1 to 1.
fn signed_bytes(bits: u32) -> vec4f {
    return vec4f(vec4i(vec4u(bits, bits << 8u, bits << 16u, bits << 24u))) * (1.0 / 2147483648.0);
}

// Four numbers from 0 to 1, for a key of any kind.
fn random3(key: u32) -> vec4f {
    return 0.5 + 0.5 * signed_bytes(hash(key));
}

fn key_of(cell: vec2i, salt: u32) -> u32 {
    return dot(vec2u(cell), LATTICE_PRIMES.xy) + salt * SALT_STEP;
}

// Value noise on a plane, from -1 to 1.
fn value_noise(at: vec2f, salt: u32) -> f32 {
    let key = key_of(vec2i(floor(at)), salt);
    let steps = vec4u(0u, LATTICE_PRIMES.xy, LATTICE_PRIMES.x + LATTICE_PRIMES.y);
    let mixed = (key + steps) ^ ((key + steps) >> vec4u(15u));
    let corners = vec4f(vec4i(mixed * 0x7feb352du)) / 2147483648.0;
    let share = fract(at) * fract(at) * (3.0 - 2.0 * fract(at));
    return bilinear(corners, share);
}

// Jimenez's interleaved gradient noise, from 0 to 1.
fn jitter(pixel: vec2f) -> f32 {
    return fract(52.9829 * fract(dot(pixel, vec2f(0.067111, 0.005837))));
}

// `value` and `other` are independent, and each has a standard deviation near 1.
struct Noise {
    value: f32,
    // Of `value`, per cell.
    gradient: vec3f,
    other: f32,
}

const LATTICE_PRIMES = vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
const SALT_STEP = 0x632be5abu;
// What brings `value` and `other` to that deviation.
const NOISE_SCALES = vec2f(125.0, 90.0);
// Each octave is shifted by so much more, so that their lattices never line up.
const OCTAVE_STAGGER = vec3f(0.37, 0.61, 0.83);
// How far a scattered point strays from the lattice, in cells.
const POINT_JITTER = 0.3;

fn lattice_key(corner: vec3<bool>) -> u32 {
    return dot(select(vec3u(0u), LATTICE_PRIMES, corner), vec3u(1u));
}

fn add_corner(sum: Noise, key: u32, offset: vec3f) -> Noise {
    let mixed = (key ^ (key >> 15u)) * 0x7feb352du;
    let random = signed_bytes(mixed ^ (mixed >> 16u));
    let near = max(0.5 - dot(offset, offset), 0.0);
    let weight = near * near * near;
    let along = dot(random.xyz, offset);
    return Noise(
        sum.value + weight * along,
        sum.gradient + weight * random.xyz - 6.0 * near * near * along * offset,
        sum.other + weight * (dot(random.zxy, offset) + 0.25 * random.w),
    );
}

fn skewed(position: vec3f) -> vec3f {
    return position + (position.x + position.y + position.z) * (1.0 / 3.0);
}

// Perlin's simplex noise at `cell + within`, in skewed coordinates.
// `terrella-detail/src/provinces.rs` has it too.
fn simplex(cell: vec3i, within: vec3f, salt: u32) -> Noise {
    let whole = floor(within);
    let part = within - whole;
    let first = part - (part.x + part.y + part.z) * (1.0 / 6.0);
    let greater = vec3<bool>(part.x >= part.y, part.y >= part.z, part.z > part.x);
    let one = greater & !greater.zxy;
    let two = greater | !greater.zxy;
    let key = dot(vec3u(cell + vec3i(whole)), LATTICE_PRIMES) + salt;
    var sum = add_corner(Noise(), key, first);
    sum = add_corner(sum, key + lattice_key(one), first - vec3f(one) + 1.0 / 6.0);
    sum = add_corner(sum, key + lattice_key(two), first - vec3f(two) + 1.0 / 3.0);
    sum = add_corner(sum, key + lattice_key(vec3(true)), first - 0.5);
    let scales = NOISE_SCALES;
    return Noise(sum.value * scales.x, sum.gradient * scales.x, sum.other * scales.y);
}

// A point in the skewed lattice of one octave.
struct Latticed {
    cell: vec3i,
    within: vec3f,
    salt: u32,
}

// Cells are 2^octave metres, and the position is relative to the eye.
fn latticed(position: vec3f, octave: i32) -> Latticed {
    let shift = vec3u(u32(max(octave, 0)));
    let cell = view.noise_cell >> shift;
    let rest = vec3f(view.noise_cell - (cell << shift)) + view.noise_fraction;
    let per_cell = bitcast<f32>((127 - octave) << 23u);
    return Latticed(
        cell << vec3u(u32(max(-octave, 0))),
        (rest + skewed(position)) * per_cell + f32(octave) * OCTAVE_STAGGER,
        view.seed + u32(octave) * SALT_STEP,
    );
}

fn noise_at(position: vec3f, octave: i32) -> Noise {
    let point = latticed(position, octave);
    return simplex(point.cell, point.within, point.salt);
}

// The nearest of a scatter of points, as in Worley's cellular noise. Lengths are in cells.
struct Nearest {
    // From it to here.
    offset: vec3f,
    // How much farther the next nearest is: 0 on the border between them.
    lead: f32,
    // Its own number, from -1 to 1.
    random: f32,
}

fn nearest_point(position: vec3f, octave: i32) -> Nearest {
    let point = latticed(position, octave);
    let whole = floor(point.within);
    let key = dot(vec3u(point.cell + vec3i(whole)), LATTICE_PRIMES) + point.salt;
    var nearest = vec4f(0.0);
    var squares = vec2f(9.0);
    for (var index = 0u; index < 8u; index++) {
        let corner = vec3u(index, index >> 1u, index >> 2u) & vec3u(1u);
        let random = signed_bytes(hash(key + dot(corner, LATTICE_PRIMES)));
        let part = point.within - whole - vec3f(corner) + POINT_JITTER * random.xyz;
        let offset = part - (part.x + part.y + part.z) * (1.0 / 6.0);
        let square = dot(offset, offset);
        nearest = select(nearest, vec4f(offset, random.w), square < squares.x);
        squares = vec2f(min(square, squares.x), clamp(square, squares.x, squares.y));
    }
    return Nearest(nearest.xyz, safe_sqrt(squares.y) - safe_sqrt(squares.x), nearest.w);
}

// Noise at a point of no great size.
fn noise_near_origin(point: vec3f, salt: u32) -> Noise {
    return simplex(vec3i(0), skewed(point), view.seed + salt * SALT_STEP);
}
