// Data layers, in their palettes' own colours. Neither night nor cloud reaches them.

@group(0) @binding(9) var palette: texture_2d<f32>;
// What only the layer on show needs. A flow is laid out like `winds`; anything else is at the
// world's cells, with a border of one.
@group(0) @binding(10) var field: texture_2d_array<f32>;

fn class_colour(index: i32) -> vec3f {
    return textureLoad(palette, vec2i(index, 0), 0).rgb;
}

// Mirrors `Axis::position`.
fn ramp_colour(value: f32) -> vec3f {
    let ends = vec3f(view.axis.xy, value);
    var bent = ends;
    if view.axis.z == 1.0 {
        bent = sign(ends) * sqrt(abs(ends));
    } else if view.axis.z == 2.0 {
        bent = log2(max(ends, vec3f(view.axis.x)));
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
    var across = spline(position.x - f32(middle.x));
    var down = spline(position.y - f32(middle.y));
    var ids: array<f32, 9>;
    for (var i = 0; i < 9; i++) {
        ids[i] = textureLoad(field, middle + vec2i(i % 3, i / 3) - 1, spot.face, 0).x;
    }
    var best = vec2f(0.0);
    for (var i = 0; i < 9; i++) {
        var weight = 0.0;
        for (var j = 0; j < 9; j++) {
            weight += f32(ids[j] == ids[i]) * across[j % 3] * down[j / 3];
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

// The share of the pixel where a smooth value is positive.
fn past_zero(value: f32) -> f32 {
    return saturate(0.5 + value / (change_per_pixel(value) + 1e-9));
}

fn ice_tints(ground: Ground, lasting: Climate) -> Tints {
    var climate = lasting;
    if view.months.z == YEAR {
        climate.month_c = climate.warmest_c;
    }
    let is_sea = ground.water == SEA;
    let glacier = past_zero(glacier_margin_k(climate));
    let frozen = past_zero(water_ice_margin_k(climate, is_sea, ground.depth_m));
    let wet = mix(OPEN_WATER, class_colour(select(4, 2, is_sea)), frozen);
    let dry = mix(mix(class_colour(0), class_colour(1), past_zero(-climate.month_c)), class_colour(3), glacier);
    return Tints(dry, mix(wet, dry, glacier * f32(!is_sea)));
}

fn layer_tints(pixel: Pixel) -> Tints {
    let ground = pixel.ground;
    let spot = pixel.spot;
    let climate = local_climate(column_at(spot, view.months.zw), spot, ground.height_m);
    let is_sea = ground.water == SEA;
    var tint: vec3f;
    if LAYER == ELEVATION_LAYER {
        return Tints(ramp_colour(max(ground.height_m, 0.01)), ramp_colour(-max(ground.depth_m, 0.01)));
    } else if LAYER == SURFACE_LAYER {
        return Tints(ramp_colour(ground.height_m + 0.01), ramp_colour(select(ground.height_m, -100.0, is_sea)));
    } else if LAYER == TEMPERATURE_LAYER {
        tint = ramp_colour(climate.month_c);
    } else if LAYER == RAINFALL_LAYER {
        tint = ramp_colour(select(climate.month_mm, climate.annual_mm, view.months.z == YEAR));
    } else if LAYER == CLIMATE_LAYER {
        tint = class_colour(koppen_class(spot, ground.height_m));
        return Tints(tint, select(tint, class_colour(0), is_sea));
    } else if LAYER == RIVERS_LAYER {
        return Tints(PLAIN_LAND, PLAIN_SEA);
    } else if LAYER == WATER_LAYER {
        return Tints(class_colour(0), class_colour(i32(max(ground.water, SEA))));
    } else if LAYER == ICE_LAYER {
        return ice_tints(ground, climate);
    } else if LAYER == ROUGHNESS_LAYER {
        tint = ramp_colour(blend_texels(field, spot.face, field_position(spot)).x);
    } else if LAYER == PLATES_LAYER {
        tint = class_colour(commonest_id(spot));
    } else if LAYER == BASINS_LAYER {
        return Tints(class_colour(commonest_id(spot)), PLAIN_SEA);
    } else {
        tint = ramp_colour(length(read_blended(field, spot, view.months.zw)));
        if LAYER == CURRENTS_LAYER {
            return Tints(PLAIN_LAND, select(PLAIN_LAND, tint, is_sea));
        }
    }
    return Tints(tint, tint);
}

fn layer_colour(pixel: Pixel) -> vec3f {
    let tints = layer_tints(pixel);
    let slope = pixel.slope * max(1.6 * steepening(pixel.spacing_m), view.exaggeration);
    let aslant = normalize(tangent(view.map_light, pixel.up) + pixel.up * 0.8);
    let hills = dot(tilted(pixel.up, slope), aslant) - dot(pixel.up, aslant);
    let is_height = LAYER == ELEVATION_LAYER || LAYER == SURFACE_LAYER;
    let dry = tints.dry * (1.0 + select(0.22, 0.45, is_height) * hills);
    let coast = f32(pixel.ground.water == SEA) * line_coverage(pixel.shore_px, 0.5 * view.pixels_per_point);
    let inked = mix(mix(dry, tints.wet, pixel.wet), select(COAST_INK, PLAIN_LAND, LAYER == WIND_LAYER), 0.6 * coast);
    // From afar the limb darkens a little, so that the globe stays round.
    let limb = ease(0.55, 0.0, -dot(pixel.ray, pixel.up)) * ramp(0.02, 0.5, view.altitude_m / view.radius_m);
    return inked * (1.0 - 0.35 * limb);
}
