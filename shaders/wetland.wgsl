// The marks that water leaves on flat ground: a floodplain's old bends, and a marsh's pools.

struct Wetland {
    // The share of the pixel under shallow, standing water.
    flooded: f32,
    // From 0 on ground that drains to 1 where reeds grow.
    sodden: f32,
    // About -1 in a floodplain's swales and 1 on the banks between them.
    scrolls: f32,
}

// Pools and old bends are too small to see from pixels wider than this.
const WETLAND_PIXEL_M = 900.0;

const BEND_OCTAVE = 13;

// 1 where the sea washes into a marsh.
fn tidal_share(ground: Ground) -> f32 {
    return ramp(0.9, 0.0, ground.height_m);
}

// A bend creeps outward and leaves nested banks behind it, until it is cut off as an oxbow. Each set
// of banks is cut short by the next.
fn old_bends(position: vec3f, up: vec3f, plain: f32, pixel_m: f32) -> Wetland {
    let cell_m = exp2(f32(BEND_OCTAVE));
    let pixel = pixel_m / cell_m;
    let warp = noise_at(position, BEND_OCTAVE - 1);
    let bend = nearest_point(position + 0.035 * cell_m * vec3f(warp.value, warp.other, -warp.value), BEND_OCTAVE);
    let draws = signed_bytes(hash(bitcast<u32>(bend.random + 3.0)));
    let outward = normalize(tangent(draws.xyz, up) + 1e-6);
    let offset = tangent(bend.offset, up);
    let from_neck = length(offset + 0.22 * outward);
    let banks = (sin(70.0 * from_neck + 3.0 * draws.w) * ramp(0.04, 0.015, pixel) + sin(31.0 * from_neck + 9.0 * draws.x) * ramp(0.09, 0.03, pixel)) * saturate(0.6 + 0.3 * warp.other);
    let along = dot(offset, outward) / (length(offset) + 1e-6);
    let half_width = 0.03 * sqrt(ramp(-0.7, 0.5, along)) * ramp(0.2, 0.6, draws.w) * saturate(0.85 + 0.2 * warp.value) * sqrt(ramp(0.0, 0.1, bend.lead) * ramp(0.45, 1.0, plain));
    let from_oxbow = abs(length(offset) - 0.2 - 0.04 * bend.random);
    let seen = ramp(0.25, 0.08, pixel);
    let whole = seen * ramp(0.0, 0.1, bend.lead);
    return Wetland(
        seen * line_coverage(from_oxbow / pixel, half_width / pixel),
        whole * ramp(0.06 + pixel, 0.02, from_oxbow) * ramp(-0.9, -0.3, along) * ramp(-0.3, 0.2, draws.w),
        whole * 0.7 * banks,
    );
}

// Pools have ragged shores at every scale. What a pixel cannot resolve blurs them instead.
fn marsh_pools(position: vec3f, marsh: f32, tidal: f32, pixel_m: f32) -> Wetland {
    var wound = position;
    var lowness = 2.2 * marsh + 1.2 * tidal - 3.2;
    var unseen = 0.0;
    for (var octave = 13; octave >= 4; octave--) {
        let cell_m = exp2(f32(octave));
        let weight = 0.55 * exp2(0.65 * min(f32(octave) - 10.0, 0.0));
        let seen = ramp(1.5, 4.0, cell_m / pixel_m);
        if seen > 0.0 {
            let noise = noise_at(wound, octave);
            lowness += seen * weight * noise.other;
            wound += seen * 0.009 * cell_m * noise.gradient.yzx;
        }
        unseen += (1.0 - seen) * weight * weight;
    }
    let edge = 0.01 + 0.9 * sqrt(unseen);
    return Wetland(ease(-edge, edge, lowness), mix(0.5, 1.0, ease(-2.0, 0.0, lowness)) * marsh, 0.0);
}

fn wetland_at(position: vec3f, up: vec3f, ground: Ground, slope: f32, pixel_m: f32) -> Wetland {
    let marsh = ease(WETLAND_FROM, WETLAND_FULL, ground.watered);
    var wetland = Wetland(0.0, marsh, 0.0);
    let plain = ramp(0.4, 0.62, ground.watered) * ramp(0.03, 0.01, slope) * ramp(WETLAND_PIXEL_M, 0.5 * WETLAND_PIXEL_M, pixel_m);
    if PER_PIXEL && plain > 0.0 {
        let bends = old_bends(position, up, plain, pixel_m);
        let pools = marsh_pools(position, marsh * sqrt(plain), tidal_share(ground) * marsh, pixel_m);
        let firm = 1.0 - 0.4 * marsh;
        wetland.flooded = ramp(0.0, 0.2, plain) * max(bends.flooded, pools.flooded);
        wetland.sodden = mix(marsh, max(bends.sodden * firm, pools.sodden), plain);
        wetland.scrolls = plain * firm * bends.scrolls;
    }
    return wetland;
}
