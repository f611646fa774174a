//! Colours as screens and picture files hold them.

use glam::Vec3A;
use terrella_planet::base::math::lerp;

/// Red, green and blue in sRGB.
pub type Rgb = [u8; 3];

pub const fn rgb(hex: u32) -> Rgb {
    [(hex >> 16) as u8, (hex >> 8) as u8, hex as u8]
}

pub fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    std::array::from_fn(|i| (lerp(from[i].into(), to[i].into(), share) + 0.5) as u8)
}

pub fn to_linear(colour: Rgb) -> [f32; 3] {
    colour.map(|channel| match f32::from(channel) / 255.0 {
        dark @ ..0.04045 => dark / 12.92,
        light => libm::powf((light + 0.055) / 1.055, 2.4),
    })
}

#[inline]
pub fn to_srgb(linear: [f32; 3]) -> Rgb {
    const STEPS: usize = 8192;
    static TABLE: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| {
        let encode = |light: f32| match light {
            ..0.003_130_8 => light * 12.92,
            _ => 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055,
        };
        (0..=STEPS).map(|step| (encode(step as f32 / STEPS as f32) * 255.0 + 0.5) as u8).collect()
    });
    /// Adding 2²³ rounds, and leaves the step in the low bits, sooner than a cast does.
    const SHIFT: f32 = 8_388_608.0;
    let steps = Vec3A::from(linear).max(Vec3A::ZERO).min(Vec3A::ONE) * STEPS as f32 + SHIFT;
    let table = &TABLE[..=STEPS];
    let level = |step: f32| table[usize::from(step.to_bits() as u16)];
    [level(steps.x), level(steps.y), level(steps.z)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_survives_a_trip_through_linear_light() {
        assert!((0..=255).all(|level| to_srgb(to_linear([level; 3])) == [level; 3]));
    }
}
