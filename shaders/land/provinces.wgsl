// Provinces of soil and bedrock. It mirrors `terrella-detail/src/provinces.rs`.

#import terrella::common::maths::inverse_lerp
#import terrella::common::noise::{simplex, skewed, SALT_STEP}

struct Province {
    redness: f32,
    darkness: f32,
    fertility: f32,
}

// `place_m` is at sea level, from the planet's centre.
fn province_at(place_m: vec3f, pixel_m: f32, seed: u32) -> Province {
    var point = place_m / PROVINCE_M;
    var pixels = PROVINCE_M / max(pixel_m, 1.0);
    var weight = PROVINCE_WEIGHT;
    var sum = vec3f(0.0);
    for (var octave = 0u; octave < u32(PROVINCE_OCTAVES); octave++) {
        let share = inverse_lerp(PROVINCE_PIXELS, pixels);
        if share == 0.0 {
            break;
        }
        let noise = simplex(vec3i(0), skewed(point), seed + octave * SALT_STEP);
        let alternating = select(-noise.value, noise.value, octave % 2u == 0u);
        sum += share * weight * vec3f(noise.value, noise.other, alternating);
        point = (point + share * PROVINCE_FOLDING * noise.gradient.yzx) / PROVINCE_NARROWING;
        pixels *= PROVINCE_NARROWING;
        weight *= PROVINCE_WEAKENING;
    }
    return Province(sum.x, sum.y, sum.z);
}
