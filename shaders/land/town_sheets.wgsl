// Reads the sheets that `src/viewer/townscape/sheet.rs` paints.

#import terrella::common::maths::{ramp, safe_log2, safe_pow}
#import terrella::common::view::{smooth_sampler, view}

// For each sheet, one layer of roofs, open farmland, nearness to a road and firelight; and one of
// yards, depth within a field, that field's code, and earthworks.
@group(0) @binding(11) var townscape: texture_2d_array<f32>;

struct SheetSpot {
    // From 0 to 1.
    at: vec2f,
    layer: i32,
    texel_m: f32,
    // 0 beyond the last sheet.
    known: f32,
    // On the plane of all the sheets.
    at_m: vec2f,
}

// `position` is of the ground at sea level.
fn sheet_spot(position: vec3f, up: vec3f) -> SheetSpot {
    let at_m = position * mat2x3f(view.town_east, view.town_north) + view.eye_in_town_m;
    let at = at_m / view.town_side_m;
    let reach = 2.02 * max(abs(at.x), abs(at.y));
    let sheet = max(ceil(safe_log2(reach) / safe_log2(SHEET_GROWTH)), 0.0);
    let growth = safe_pow(SHEET_GROWTH, sheet);
    let is_facing = dot(up, cross(view.town_east, view.town_north)) > 0.0;
    let layers = f32(textureNumLayers(townscape));
    let is_known = is_facing && 2.0 * sheet < layers && layers > 2.0;
    let texel_m = view.town_side_m * growth / f32(textureDimensions(townscape).x);
    return SheetSpot(at / growth + 0.5, 2 * i32(sheet), texel_m, f32(is_known), at_m);
}

fn read_sheet(spot: SheetSpot, layer: i32) -> vec4f {
    let texel = textureSampleLevel(townscape, smooth_sampler, spot.at, spot.layer + layer, 0.0);
    return texel * spot.known;
}

fn field_code(spot: SheetSpot) -> f32 {
    let texel = vec2i(spot.at * vec2f(textureDimensions(townscape)));
    return round(255.0 * textureLoad(townscape, texel, spot.layer + 1, 0).z);
}

// How far the ground has been raised. It fades toward the edge of the one sheet that has it.
fn earthwork_m(position: vec3f, up: vec3f) -> f32 {
    if !TOWNSCAPE {
        return 0.0;
    }
    let spot = sheet_spot(position, up);
    let off_middle = abs(spot.at - 0.5);
    let fade = ramp(0.49, 0.4, max(off_middle.x, off_middle.y));
    let shown = spot.known * f32(spot.layer == 0) * fade;
    return shown * EARTHWORK_M * (255.0 * read_sheet(spot, 1).w - 128.0) / 127.0;
}
