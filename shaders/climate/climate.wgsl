// The climate at a pixel's own height. It mirrors `src/climate/local.rs` and `plants.rs`.

#import terrella::common::maths::{bilinear, ramp, safe_sqrt, smoothstep_range, PI, TINY}
#import terrella::common::view::{exact_sampler, smooth_sampler, view}

// For each face: twelve months, their mean, and the warmest. Each holds the temperature at sea
// level, the lapse rate, and the rain in a month.
@group(0) @binding(4) var columns: texture_2d_array<f32>;
// A `Cell` for each of the world's, with a border of one.
@group(0) @binding(5) var world_cells: texture_2d_array<f32>;

const YEAR = 12;
const WARMEST = 13;

// A place on the cube.
struct Spot {
    face: i32,
    chart: vec2f,
}

fn spot_of(d: vec3f) -> Spot {
    let size = abs(d);
    var face = select(5, 4, d.z > 0.0);
    var on_face = vec3f(d.y, -d.x * sign(d.z), size.z);
    if size.x >= size.y && size.x >= size.z {
        face = select(2, 0, d.x > 0.0);
        on_face = vec3f(d.y * sign(d.x), d.z, size.x);
    } else if size.y >= size.z {
        face = select(3, 1, d.y > 0.0);
        on_face = vec3f(-d.x * sign(d.y), d.z, size.y);
    }
    return Spot(face, atan(on_face.xy / max(on_face.z, TINY)) * (2.0 / PI) + 0.5);
}

// Blends by hand, since hardware blends in 256 steps, which a threshold would show.
fn blend_texels(map: texture_2d_array<f32>, layer: i32, position: vec2f) -> vec3f {
    let size = vec2f(textureDimensions(map));
    let low = clamp(floor(position), vec2f(0.0), size - 2.0);
    let corner = (low + 1.0) / size;
    return vec3f(
        bilinear(textureGather(0, map, exact_sampler, corner, layer).wzxy, position - low),
        bilinear(textureGather(1, map, exact_sampler, corner, layer).wzxy, position - low),
        bilinear(textureGather(2, map, exact_sampler, corner, layer).wzxy, position - low),
    );
}

// Reads a map whose texels lie on the face's edges, with `period` layers to each face's one.
fn read_periodic(map: texture_2d_array<f32>, spot: Spot, period: i32) -> vec3f {
    let intervals = f32(textureDimensions(map).x - 1u);
    return blend_texels(map, period * 6 + spot.face, spot.chart * intervals);
}

fn read_blended(map: texture_2d_array<f32>, spot: Spot, months: vec2i) -> vec3f {
    let first = read_periodic(map, spot, months.x);
    return mix(first, read_periodic(map, spot, months.y), view.month_share);
}

struct Column {
    month: vec3f,
    year: vec3f,
    warmest: vec2f,
}

fn column_at(spot: Spot, months: vec2i) -> Column {
    return Column(
        read_blended(columns, spot, months),
        read_periodic(columns, spot, YEAR),
        read_periodic(columns, spot, WARMEST).xy,
    );
}

// What the world knows at its own level.
struct Cell {
    rain_factor: f32,
    // Of the surface.
    height_m: f32,
    silt: f32,
    // Of the basins and valleys around.
    floor_m: f32,
}

fn cell_at(spot: Spot) -> Cell {
    let side = f32(textureDimensions(world_cells).x);
    let at = (spot.chart * (side - 2.0) + 1.0) / side;
    let texel = textureSampleLevel(world_cells, smooth_sampler, at, spot.face, 0.0);
    return Cell(texel.x, max(texel.y, 0.0), texel.z, texel.w);
}

// What the lie of the land does to the coarse grid's rain.
fn rain_factor(cell: Cell, height_m: f32) -> f32 {
    let uplift = 1.0 + (height_m - cell.height_m) / RAIN_DOUBLING_M;
    return cell.rain_factor * clamp(uplift, VALLEY_RAIN_SHARE, SUMMIT_RAIN_SHARE);
}

struct Climate {
    month_c: f32,
    mean_c: f32,
    warmest_c: f32,
    month_mm: f32,
    annual_mm: f32,
}

fn local_climate(column: Column, cell: Cell, height_m: f32) -> Climate {
    let factor = rain_factor(cell, height_m);
    return Climate(
        column.month.x - column.month.y * height_m,
        column.year.x - column.year.y * height_m,
        column.warmest.x - column.warmest.y * height_m,
        column.month.z * factor,
        column.year.z * factor * 12.0,
    );
}

// A kind of ice, which lies where its margin is positive.
struct Freezing {
    kind: i32,
    margin_k: f32,
}

fn snowfall_k(climate: Climate) -> f32 {
    return SNOWFALL_K_PER_MM * (climate.annual_mm - LEAST_SNOWFALL_MM);
}

fn glacier_on(climate: Climate, water: u32) -> Freezing {
    let bearable_c = min(climate.annual_mm / GLACIER_SNOW_MM_PER_K, GLACIER_SUMMER_LIMIT_C);
    let margin_k = min(min(bearable_c - climate.warmest_c, -climate.mean_c), snowfall_k(climate));
    return Freezing(select(GLACIER_ICE, NONE_ICE, water == SEA), margin_k);
}

// What lies there in the month, unless a glacier does.
fn seasonal_ice_on(climate: Climate, water: u32, depth_m: f32) -> Freezing {
    let shallowness = SHALLOWS_DEPTH_M / (SHALLOWS_DEPTH_M + max(depth_m, 0.0));
    if water == SEA {
        let pack = ramp(THIN_PACK_MEAN_C, THICK_PACK_MEAN_C, climate.mean_c);
        let lead_k = max(SHALLOWS_LEAD_K * shallowness, THICK_PACK_LEAD_K * pack);
        return Freezing(SEA_ICE, SEA_FREEZES_C + lead_k - climate.month_c);
    }
    if water == DRY || water == RIVER {
        return Freezing(SNOW_ICE, min(-climate.month_c, snowfall_k(climate)));
    }
    return Freezing(LAKE_ICE, -DEEP_LAKE_LAG_K * (1.0 - shallowness) - climate.month_c);
}

fn growing_warmth_c(climate: Climate) -> f32 {
    let swing_k = max(climate.warmest_c - climate.mean_c, 0.1);
    let thawed = saturate(0.5 * climate.warmest_c / swing_k);
    return max(climate.mean_c, swing_k * thawed * safe_sqrt(thawed) * (0.8 + 0.2 * thawed));
}

fn moisture_of(annual_mm: f32, warmth_c: f32) -> f32 {
    let alive = 1.0 - smoothstep_range(SCORCHING_C, warmth_c);
    return alive * annual_mm / (COLD_DEMAND_MM + DEMAND_MM_PER_K * warmth_c);
}

fn greenness(climate: Climate, moisture: f32) -> f32 {
    let month_moisture = moisture_of(12.0 * climate.month_mm, max(climate.month_c, 0.0));
    let watered = smoothstep_range(GREENING_MOISTURE, 0.5 * (month_moisture + moisture));
    return smoothstep_range(GREENING_C, climate.month_c) * watered;
}
