// The climate at a pixel's own height. It mirrors `src/climate/local.rs`.

// For each face: twelve months, their mean, and the warmest. Each holds the temperature at sea
// level, the lapse rate, and the rain in a month.
@group(0) @binding(4) var columns: texture_2d_array<f32>;
// The roots of the rain factor, the world's own height and the sea's silt, with a border of one cell.
@group(0) @binding(5) var world_cells: texture_2d_array<f32>;

const YEAR = 12;
const WARMEST = 13;

// A place on the cube.
struct Spot {
    face: i32,
    chart: vec2f,
}

fn spot_of(direction: vec3f) -> Spot {
    let size = abs(direction);
    let d = direction;
    var face = select(5, 4, d.z > 0.0);
    var tangents = vec2f(d.y / size.z, -d.x / d.z);
    if size.x >= size.y && size.x >= size.z {
        face = select(2, 0, d.x > 0.0);
        tangents = vec2f(d.y / d.x, d.z / size.x);
    } else if size.y >= size.z {
        face = select(3, 1, d.y > 0.0);
        tangents = vec2f(-d.x / d.y, d.z / size.y);
    }
    return Spot(face, atan(tangents) * (2.0 / PI) + 0.5);
}

// Blends by hand, since hardware blends in 256 steps, which a threshold would show.
fn blend_texels(map: texture_2d_array<f32>, layer: i32, position: vec2f) -> vec4f {
    let low = clamp(vec2i(position), vec2i(0), vec2i(textureDimensions(map)) - 2);
    let share = position - vec2f(low);
    let below = mix(textureLoad(map, low, layer, 0), textureLoad(map, low + vec2i(1, 0), layer, 0), share.x);
    let above = mix(textureLoad(map, low + vec2i(0, 1), layer, 0), textureLoad(map, low + 1, layer, 0), share.x);
    return mix(below, above, share.y);
}

// Reads a map whose texels lie on the face's edges, with `period` layers to each face's one.
fn read_periodic(map: texture_2d_array<f32>, spot: Spot, period: i32) -> vec3f {
    return blend_texels(map, period * 6 + spot.face, spot.chart * f32(textureDimensions(map).x - 1u)).xyz;
}

fn read_blended(map: texture_2d_array<f32>, spot: Spot, months: vec2i) -> vec3f {
    return mix(read_periodic(map, spot, months.x), read_periodic(map, spot, months.y), view.month_share);
}

struct Column {
    month: vec3f,
    year: vec3f,
    warmest: vec2f,
}

fn column_at(spot: Spot, months: vec2i) -> Column {
    return Column(read_blended(columns, spot, months), read_periodic(columns, spot, YEAR), read_periodic(columns, spot, WARMEST).xy);
}

fn cell_values(spot: Spot) -> vec3f {
    let side = f32(textureDimensions(world_cells).x);
    let roots = textureSampleLevel(world_cells, smooth_sampler, (spot.chart * (side - 2.0) + 1.0) / side, spot.face, 0.0).xyz;
    return roots * roots;
}

// What the lie of the land does to the coarse grid's rain.
fn rain_factor(spot: Spot, height_m: f32) -> f32 {
    let factor_and_height = cell_values(spot).xy * vec2f(MOST_RAIN_FACTOR, HIGHEST_WORLD_M);
    let uplift = 1.0 + (height_m - factor_and_height.y) / RAIN_DOUBLING_M;
    return factor_and_height.x * clamp(uplift, VALLEY_RAIN_SHARE, SUMMIT_RAIN_SHARE);
}

struct Climate {
    month_c: f32,
    mean_c: f32,
    warmest_c: f32,
    month_mm: f32,
    annual_mm: f32,
}

fn local_climate(column: Column, spot: Spot, height_m: f32) -> Climate {
    let factor = rain_factor(spot, height_m);
    return Climate(
        column.month.x - column.month.y * height_m,
        column.year.x - column.year.y * height_m,
        column.warmest.x - column.warmest.y * height_m,
        column.month.z * factor,
        column.year.z * factor * 12.0,
    );
}

fn glacier_margin_k(climate: Climate) -> f32 {
    let bearable_c = min(climate.annual_mm / GLACIER_SNOW_MM_PER_K, GLACIER_SUMMER_LIMIT_C);
    return min(bearable_c - climate.warmest_c, -climate.mean_c);
}

// Of the sea or of a lake.
fn water_ice_margin_k(climate: Climate, is_sea: bool, depth_m: f32) -> f32 {
    let shallowness = SHALLOWS_DEPTH_M / (SHALLOWS_DEPTH_M + max(depth_m, 0.0));
    let pack = ramp(THIN_PACK_MEAN_C, THICK_PACK_MEAN_C, climate.mean_c);
    let sea_c = SEA_FREEZES_C + max(SHALLOWS_LEAD_K * shallowness, THICK_PACK_LEAD_K * pack);
    return select(-DEEP_LAKE_LAG_K * (1.0 - shallowness), sea_c, is_sea) - climate.month_c;
}
