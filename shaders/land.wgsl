// What dry ground looks like: plants by the climate, then rock, sand and snow.

// `src/paint/natural.rs` by the roots of warmth and moisture. In pairs of slices, out of leaf and
// in leaf: open ground, then forest. Alpha is the share of trees.
@group(0) @binding(8) var natural: texture_3d<f32>;

struct Material {
    albedo: vec3f,
    // Added to the ground's own slope.
    bump: vec3f,
}

fn mix_material(under: Material, over: Material, share: f32) -> Material {
    return Material(mix(under.albedo, over.albedo, share), mix(under.bump, over.bump, share));
}

// The mean of the year's temperatures with frost counted as 0 °C, taking the year for a sine wave.
fn growing_warmth_c(climate: Climate) -> f32 {
    let swing = max(climate.warmest_c - climate.mean_c, 0.1);
    return max(climate.mean_c, swing * pow(clamp(0.5 * climate.warmest_c / swing, 1e-6, 1.0), 1.65));
}

fn moisture_of(annual_mm: f32, warmth_c: f32) -> f32 {
    return annual_mm / (COLD_DEMAND_MM + DEMAND_MM_PER_K * warmth_c);
}

fn natural_colour(warmth_c: f32, moisture: f32, greenness: f32, pair: f32) -> vec4f {
    let size = vec3f(textureDimensions(natural));
    let roots = sqrt(saturate(vec2f(warmth_c / WARMEST_C, moisture / WETTEST)));
    let at = vec3f(roots * (size.xy - 1.0), 2.0 * pair + greenness) + 0.5;
    let texel = textureSampleLevel(natural, smooth_sampler, at / size, 0.0);
    return vec4f(texel.rgb * texel.rgb, texel.a);
}

// A map's greens are a leaf's. Plants also shade one another, so from the air they are darker and
// more olive.
fn as_photographed(albedo: vec3f) -> vec3f {
    let leafiness = ease(0.7, 1.9, albedo.g / albedo.r);
    return albedo * mix(vec3f(0.92, 0.88, 0.98), vec3f(1.16, 0.68, 0.72), leafiness);
}

// `steepness` is rise over run as it would be at the finest level, and `shadiness` how much the
// slope faces the pole.
fn land_material(ground: Ground, climate: Climate, grain: Grain, wetland: Wetland, steepness: f32, shadiness: f32, pixel_m: f32) -> Material {
    let ridge = 2.0 * ground.exposure - 1.0;
    // Thin soils on the divides and deep ones in the hollows carry different plants, in patches that
    // take the shape of the drainage. About -1 to 1.
    let thinness = (6.0 - 2.5 * grain.blur) * (ridge * saturate(0.65 + 0.6 * grain.geology.y) + 0.15 * grain.mosaic + 0.09 * grain.tone + 0.13 * grain.geology.x - 0.02);
    let upland = thinness * inverseSqrt(1.0 + 0.8 * thinness * thinness);
    let floodplain = ramp(0.25, 0.5, ground.watered);
    let warmth_c = max(growing_warmth_c(climate) * (1.0 + 0.02 * grain.mosaic - 0.2 * ridge * min(steepness, 0.5)), 0.0);
    let rain_fed = moisture_of(climate.annual_mm, warmth_c) * (1.0 - mix(0.1, 0.35, ramp(0.03, 0.3, steepness)) * ridge) * exp2(0.05 * grain.tone - 0.13 * upland + 0.5 * shadiness);
    let moisture = max(rain_fed, (1.08 + 0.22 * grain.mosaic + 0.16 * grain.tone) * max(ground.watered, 0.8 * ground.riverside));
    let month_moisture = moisture_of(12.0 * climate.month_mm, max(climate.month_c, 0.0));
    let greenness = ease(1.0, 12.0, climate.month_c) * ease(0.15, 0.8, 0.5 * (month_moisture + moisture));

    var open = natural_colour(warmth_c, moisture, saturate(greenness + 0.13 * grain.tone - 0.16 * upland - 0.08), 0.0);
    // Lichen turns cold ground olive.
    let lichen = mix(vec3f(1.0), vec3f(0.9, 1.02, 0.84), ramp(5.0, 1.0, warmth_c));
    open = vec4f(as_photographed(open.rgb) * lichen, open.a);
    // Where plants are few the ground's own colours show: red or grey by province, dark where it is
    // stony, and pale in the washes.
    let barren = ease(0.6, 0.12, moisture);
    let stony = ease(-0.8, 1.6, 0.8 * grain.geology.x + 0.45 * grain.tone + 2.2 * ridge + 3.5 * min(steepness, 0.3) - 0.35);
    let soil = clamp(grain.geology.y + 0.12 * grain.mosaic, -0.5, 1.5) * vec3f(-0.04, -0.14, -0.26) - stony * vec3f(0.85, 0.85, 0.78);
    let mottle = exp2((1.0 - barren) * (upland + 0.5 * ridge) * vec3f(0.3, 0.2, 0.34) + grain.tone * vec3f(0.16, 0.13, 0.13) + 0.1 * grain.speckle + grain.mosaic * vec3f(0.03, 0.0, -0.04) + (0.2 + 0.8 * barren) * soil);
    var land = Material(open.rgb * mottle, grain.swell * (0.009 + 0.025 * min(steepness, 0.7)));

    let sand = Material(0.72 * SAND * exp2((grain.tone - 2.0 * grain.geology.y) * vec3f(0.03, 0.06, 0.11)), 0.004 * grain.crags);
    let minerals = saturate(abs(ground.mineral) * (1.1 + 0.25 * grain.mosaic));
    let salt = Material(SALT * (1.0 + 0.04 * grain.tone), vec3f(0.0));

    // Beds of rock lie level, and waver.
    let bed = ground.height_m / 23.0 + 0.5 * grain.mosaic;
    let beds = sin(bed) * sin(0.37 * bed + 1.0) * ramp(60.0, 15.0, pixel_m) + sin(0.19 * bed) * ramp(300.0, 60.0, pixel_m);
    let arid = ease(0.5, 0.1, rain_fed) * ease(2.0, 10.0, warmth_c);
    let rock_colour = ROCK * mix(vec3f(0.74, 0.85, 0.85), vec3f(1.2, 0.98, 0.7), arid) * exp2(0.22 * grain.tone + 0.15 * grain.speckle + (0.12 + 0.12 * arid) * beds + grain.mosaic * vec3f(0.06, 0.0, -0.06));
    // Moss and lichen darken it in the woods.
    let rock = Material(rock_colour * mix(vec3f(0.92), vec3f(0.5, 0.54, 0.48), open.a), 0.042 * grain.crags);
    // Roots hold soil on steeper ground.
    let holding = 0.56 + 0.55 * open.a;
    let bare = ease(-1.0, 1.0, (steepness * (1.0 + 0.16 * grain.tone + 0.2 * grain.speckle + 0.25 * ridge) - holding) / (0.035 + 0.3 * grain.blur));

    let edge = 0.03 + 0.6 * grain.blur * grain.blur;
    // Woods follow streams, hollows and banks, give way to meadow in a floodplain's swales, and thin
    // through scrub into the open.
    let lie = 0.8 * ground.riverside - 0.25 * ridge * ramp(0.5, 0.1, steepness) + 1.2 * min(steepness, 0.2);
    let chance = (0.2 - 0.15 * grain.blur) * grain.mosaic + 0.07 * grain.drift + 0.08 * grain.crowns + 0.2 * grain.geology.x;
    let standing = 1.4 * (open.a - 0.5) + lie + chance - 0.06 - 0.55 * wetland.sodden + 0.3 * wetland.scrolls - 0.75 * floodplain * ease(0.2, 1.3, grain.mosaic + 0.5 * grain.tone - 3.0 * ridge + 0.9);
    let woods = mix(ease(-edge, edge, standing), ease(-0.85, 0.45, standing), 0.52);
    let trees = woods * ramp(0.0, 0.04, open.a) * ease(-1.5, 1.5, climate.warmest_c - TREE_LINE_C + 0.5 * grain.mosaic) * (1.0 - bare) * (1.0 - minerals);
    let leaves = as_photographed(natural_colour(warmth_c, moisture, saturate(greenness + 0.1 * grain.mosaic), 1.0).rgb);
    let canopy = exp2(0.36 * min(grain.crowns, 0.9) + (0.8 * grain.tone + 0.6 * grain.speckle + ridge + 0.7 * upland + 0.6 * grain.geology.y + floodplain * (1.0 + grain.mosaic) - 1.2 * wetland.scrolls) * vec3f(0.23, 0.16, 0.1));
    let forest = Material(leaves * canopy, 0.06 * grain.crown_slope + 1.5 * land.bump);

    // Clearings in wooded country are lusher than open plains.
    land.albedo = mix(land.albedo, 1.5 * leaves, 0.5 * open.a);
    land.albedo = mix(land.albedo, 0.8 * as_photographed(WETLAND) * mottle, 0.8 * wetland.sodden);
    land = mix_material(land, sand, minerals * f32(ground.mineral > 0.0));
    land = mix_material(land, salt, minerals * f32(ground.mineral < 0.0));
    land = mix_material(land, rock, bare * (1.0 - minerals));
    land = mix_material(land, forest, trees);

    // Snow lingers in gullies and on shaded slopes, and slides off cliffs.
    let glacier_k = glacier_margin_k(climate);
    let margin_k = max(-climate.month_c, glacier_k) + (1.0 - 0.7 * grain.blur) * (0.35 * grain.tone + 0.3 * grain.mosaic) + 0.15 * grain.drift + 0.25 * grain.geology.y - 1.6 * ridge + 3.0 * shadiness;
    let thaw_k = 0.12 + 1.2 * grain.blur;
    let cliff = ease(0.0, 0.15 + 0.7 * grain.blur, steepness * (1.0 + 0.25 * grain.tone + 0.4 * ridge) - 0.62 - 0.3 * ramp(0.0, 15.0, margin_k));
    let under_trees = trees * saturate(0.93 + 0.1 * grain.crowns - 0.016 * margin_k);
    let snow = Material(mix(SNOW, ICE, 0.5 * ramp(0.0, 1.0, glacier_k) * ramp(-3.0, 2.0, climate.month_c)) * (0.68 + 0.16 * grain.blur + 0.012 * grain.tone), 0.45 * land.bump * (1.0 - trees));
    let wintry = ease(-thaw_k, thaw_k, margin_k);
    // What shows through snow is wet, and so darker.
    land.albedo *= 1.0 - 0.35 * wintry;
    return mix_material(land, snow, wintry * (1.0 - 0.96 * cliff) * (1.0 - under_trees));
}
