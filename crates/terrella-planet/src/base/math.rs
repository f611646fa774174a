//! Small shaping functions. Generation takes `sin`, `exp` and the like from `libm`, and never fuses
//! a multiply and an add, because both differ between platforms.

#[inline(always)]
pub fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// 0 at `zero_at`, 1 at `one_at`, straight between and flat beyond. The ends may be in either order.
#[inline(always)]
pub fn ramp(zero_at: f32, one_at: f32, value: f32) -> f32 {
    ((value - zero_at) / (one_at - zero_at)).clamp(0.0, 1.0)
}

/// Like [`ramp`], but eased at both ends.
#[inline(always)]
pub fn smoothstep(zero_at: f32, one_at: f32, value: f32) -> f32 {
    let t = ramp(zero_at, one_at, value);
    t * t * (3.0 - 2.0 * t)
}

/// [`smoothstep`] between a named pair of ends.
#[inline(always)]
pub fn smoothstep_range([zero_at, one_at]: [f32; 2], value: f32) -> f32 {
    smoothstep(zero_at, one_at, value)
}

/// [`ramp`] between a named pair of ends.
#[inline(always)]
pub fn inverse_lerp([zero_at, one_at]: [f32; 2], value: f32) -> f32 {
    ramp(zero_at, one_at, value)
}

/// [`lerp`] between a named pair of values.
#[inline(always)]
pub fn lerp_range([from, to]: [f32; 2], share: f32) -> f32 {
    lerp(from, to, share)
}

/// `f32::max` without its care for NaN, so that it is one vector instruction.
#[inline(always)]
pub fn at_least(value: f32, least: f32) -> f32 {
    if value > least { value } else { least }
}

/// `f32::min` without its care for NaN, so that it is one vector instruction.
#[inline(always)]
pub fn at_most(value: f32, most: f32) -> f32 {
    if value < most { value } else { most }
}

/// Splits a number into its floor, modulo 2³², and the rest, by sums that vectorise where `as` does not.
#[inline(always)]
pub fn whole_and_part(value: f64) -> (u32, f32) {
    /// Adding 1.5 × 2⁵² rounds to a whole number of either sign, and leaves that in the low bits.
    const SHIFT: f64 = 6_755_399_441_055_744.0;
    let nearest = (value + SHIFT) - SHIFT;
    let whole = if nearest > value { nearest - 1.0 } else { nearest };
    ((whole + SHIFT).to_bits() as u32, (value - whole) as f32)
}

/// 2 to powers of a few at most, to about five digits: a short series for the sixteenth root.
#[inline(always)]
pub fn small_exp2(powers: glam::Vec3) -> glam::Vec3 {
    let x = powers * (std::f32::consts::LN_2 / 16.0);
    let root = (1.0 + x) + (x * x) * (0.5 + x * (1.0 / 6.0) + (x * x) * (1.0 / 24.0));
    let fourth_root = (root * root) * (root * root);
    (fourth_root * fourth_root) * (fourth_root * fourth_root)
}

#[cfg(test)]
mod tests {
    use super::whole_and_part;

    #[test]
    fn a_number_of_either_sign_splits_at_its_floor() {
        for quarters in (-40..40).chain([-4_000_000_001, 4_000_000_003_i64]) {
            let value = quarters as f64 / 4.0;
            let expected = (quarters.div_euclid(4) as u32, quarters.rem_euclid(4) as f32 / 4.0);
            assert_eq!(whole_and_part(value), expected, "{value}");
        }
    }
}
