// Data layers, in their palettes' own colours. Neither night nor cloud reaches them.

#import terrella::climate::climate::{
    blend_texels, cell_at, Climate, column_at, Freezing, glacier_on, local_climate, read_blended,
    seasonal_ice_on, Spot, YEAR
}
#import terrella::climate::koppen::koppen_class_at
#import terrella::common::maths::{
    along_ground, antialiased_step, inverse_lerp, lerp_range, line_coverage, ramp, safe_log2,
    safe_normalize, safe_sqrt3, smoothstep_range
}
#import terrella::common::view::{altitude_radii, view}
#import terrella::land::cover::steepening
#import terrella::terrain::pixel::{Pixel, tilted}
#import terrella::terrain::tile::{Ground, spline}

@group(0) @binding(8) var palette: texture_2d<f32>;
// What only the layer on show needs. A flow is laid out like `winds`; anything else is at the
// world's cells, with a border of one.
@group(0) @binding(9) var field: texture_2d_array<f32>;

// How much hills are steepened, and how strongly they are shaded on other layers and on heights.
const LAYER_STEEPENING = 1.6;
const LAYER_SHADING = vec2f(0.22, 0.45);
const COAST_OPACITY = 0.6;
// From afar the limb darkens a little, so that the globe stays round.
const LIMB_DARKENING = 0.35;
const LIMB_COSINE = vec2f(0.55, 0.0);
const LIMB_ALTITUDE_RADII = vec2f(0.02, 0.5);

fn class_colour(index: i32) -> vec3f {
    return textureLoad(palette, vec2i(index, 0), 0).rgb;
}

// Mirrors `Axis::position`.
fn ramp_colour(value: f32) -> vec3f {
    let ends = vec3f(view.axis.xy, value);
    var bent = ends;
    if view.axis.z == 1.0 {
        bent = sign(ends) * safe_sqrt3(abs(ends));
    } else if view.axis.z == 2.0 {
        bent = vec3f(safe_log2(ends.x), safe_log2(ends.y), safe_log2(ends.z));
    }
    let texels = f32(textureDimensions(palette).x);
    return class_colour(i32(min(ramp(bent.x, bent.y, bent.z) * texels, texels - 1.0)));
}

fn field_position(spot: Spot) -> vec2f {
    return spot.chart * f32(textureDimensions(field).x - 2u) + 0.5;
}

// The id that weighs most among the cells around, so that borders curve. A negative id is none.
fn commonest_id(spot: Spot) -> i32 {
    let position = field_position(spot);
    let middle = clamp(vec2i(position + 0.5), vec2i(1), vec2i(textureDimensions(field)) - 2);
    var columns_say = spline(position.x - f32(middle.x));
    var rows_say = spline(position.y - f32(middle.y));
    var ids: array<f32, 9>;
    for (var i = 0; i < 9; i++) {
        ids[i] = textureLoad(field, middle + vec2i(i % 3, i / 3) - 1, spot.face, 0).x;
    }
    var best = vec2f(0.0);
    for (var i = 0; i < 9; i++) {
        var weight = 0.0;
        for (var j = 0; j < 9; j++) {
            weight += f32(ids[j] == ids[i]) * columns_say[j % 3] * rows_say[j / 3];
        }
        best = select(best, vec2f(ids[i], weight), weight > best.y && ids[i] >= 0.0);
    }
    return i32(best.x);
}

// A layer's colour on dry land, and on water.
struct Tints {
    dry: vec3f,
    wet: vec3f,
}

fn all_over(tint: vec3f) -> Tints {
    return Tints(tint, tint);
}

fn iced(under: vec3f, ice: Freezing) -> vec3f {
    return mix(under, class_colour(ice.kind),
        antialiased_step(ice.margin_k) * f32(ice.kind != NONE_ICE));
}

// The year shows only the ice that lasts through it.
fn ice_tints(ground: Ground, of_month: Climate) -> Tints {
    var climate = of_month;
    if view.months.z == YEAR {
        climate.month_c = climate.warmest_c;
    }
    let snowy = iced(class_colour(NONE_ICE), seasonal_ice_on(climate, DRY, 0.0));
    let glaciated = iced(snowy, glacier_on(climate, DRY));
    let frozen = iced(OPEN_WATER, seasonal_ice_on(climate, ground.water, ground.depth_m));
    let dry = iced(glaciated, Freezing(GLACIER_ICE, ground.glacier - 0.5));
    return Tints(dry, iced(frozen, glacier_on(climate, ground.water)));
}

fn layer_tints(pixel: Pixel) -> Tints {
    let ground = pixel.ground;
    let spot = pixel.spot;
    let climate = local_climate(column_at(spot, view.months.zw), cell_at(spot), ground.height_m);
    let is_sea = ground.water == SEA;
    if LAYER == ELEVATION_LAYER {
        let dry = ramp_colour(max(ground.height_m, 0.01));
        return Tints(dry, ramp_colour(-max(ground.depth_m, 0.01)));
    } else if LAYER == SURFACE_LAYER {
        let dry = ramp_colour(ground.height_m + 0.01);
        return Tints(dry, ramp_colour(select(ground.height_m, -100.0, is_sea)));
    } else if LAYER == TEMPERATURE_LAYER {
        return all_over(ramp_colour(climate.month_c));
    } else if LAYER == RAINFALL_LAYER {
        let rain_mm = select(climate.month_mm, climate.annual_mm, view.months.z == YEAR);
        return all_over(ramp_colour(rain_mm));
    } else if LAYER == CLIMATE_LAYER {
        let tint = class_colour(koppen_class_at(spot, ground.height_m));
        return Tints(tint, select(tint, class_colour(0), is_sea));
    } else if LAYER == RIVERS_LAYER {
        return Tints(PLAIN_LAND, PLAIN_SEA);
    } else if LAYER == WATER_LAYER {
        return Tints(class_colour(0), class_colour(i32(max(ground.water, SEA))));
    } else if LAYER == ICE_LAYER {
        return ice_tints(ground, climate);
    } else if LAYER == ROUGHNESS_LAYER {
        return all_over(ramp_colour(blend_texels(field, spot.face, field_position(spot)).x));
    } else if LAYER == POPULATION_LAYER {
        let people = blend_texels(field, spot.face, field_position(spot)).x;
        return Tints(ramp_colour(people), PLAIN_SEA);
    } else if LAYER == PLATES_LAYER {
        return all_over(class_colour(commonest_id(spot)));
    } else if LAYER == BASINS_LAYER {
        return Tints(class_colour(commonest_id(spot)), PLAIN_SEA);
    } else if LAYER >= BEDROCK_LAYER && LAYER <= PEOPLES_LAYER {
        let id = commonest_id(spot);
        let is_listed = id < i32(textureDimensions(palette).x);
        return Tints(select(PLAIN_LAND, class_colour(id), is_listed), PLAIN_SEA);
    }
    let speed = ramp_colour(length(read_blended(field, spot, view.months.zw)));
    if LAYER == CURRENTS_LAYER {
        return Tints(PLAIN_LAND, select(PLAIN_LAND, speed, is_sea));
    }
    return all_over(speed);
}

// 1 on level ground.
fn layer_shading(pixel: Pixel) -> f32 {
    let lift = max(LAYER_STEEPENING * steepening(pixel.spacing_m), view.exaggeration);
    let light = safe_normalize(along_ground(view.map_light, pixel.up) + pixel.up * 0.8);
    let hills = dot(tilted(pixel.up, pixel.slope * lift) - pixel.up, light);
    let is_height = LAYER == ELEVATION_LAYER || LAYER == SURFACE_LAYER;
    return 1.0 + lerp_range(LAYER_SHADING, f32(is_height)) * hills;
}

fn layer_colour(pixel: Pixel) -> vec3f {
    let tints = layer_tints(pixel);
    let colour = mix(tints.dry * layer_shading(pixel), tints.wet, pixel.wet);
    let shore = line_coverage(pixel.shore_px, 0.5 * view.pixels_per_point);
    let coast = COAST_OPACITY * shore * f32(pixel.ground.water == SEA);
    let coast_ink = select(COAST_INK, PLAIN_LAND, LAYER == WIND_LAYER);
    let afar = inverse_lerp(LIMB_ALTITUDE_RADII, altitude_radii());
    let limb = afar * smoothstep_range(LIMB_COSINE, -dot(pixel.ray, pixel.up));
    return mix(colour, coast_ink, coast) * (1.0 - LIMB_DARKENING * limb);
}
