//! Twelve months as one vector, so that the whole year is solved at the cost of one month.

use std::f32::consts::{LN_2, LOG2_E};
use std::ops::{Add, Div, Mul, Neg, Sub};

pub const MONTHS: usize = 12;
/// Padded to whole vector registers. The spare lanes repeat the first months.
const WIDTH: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct SimdLanes([f32; WIDTH]);

impl SimdLanes {
    pub const ZERO: Self = Self::all(0.0);

    #[inline(always)]
    pub const fn all(value: f32) -> Self {
        Self([value; WIDTH])
    }

    #[inline(always)]
    pub fn from_fn(of_month: impl Fn(usize) -> f32) -> Self {
        let mut lanes = Self::ZERO;
        for lane in 0..WIDTH {
            lanes.0[lane] = of_month(lane % MONTHS);
        }
        lanes
    }

    #[inline(always)]
    pub fn months(self) -> [f32; MONTHS] {
        std::array::from_fn(|month| self.0[month])
    }

    #[inline(always)]
    fn map(mut self, change: impl Fn(f32) -> f32) -> Self {
        for lane in 0..WIDTH {
            self.0[lane] = change(self.0[lane]);
        }
        self
    }

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..WIDTH {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn annual_mean(self) -> f32 {
        let third = |at: usize| self.0[at] + self.0[at + 4] + self.0[at + 8];
        ((third(0) + third(2)) + (third(1) + third(3))) / MONTHS as f32
    }

    /// The departure from the annual mean.
    #[inline(always)]
    pub fn seasonal(self) -> Self {
        self - self.annual_mean()
    }

    #[inline(always)]
    pub fn month_before(self) -> Self {
        Self::from_fn(|month| self.0[(month + MONTHS - 1) % MONTHS])
    }

    /// Halfway back to the month before.
    #[inline(always)]
    pub fn lagged(self) -> Self {
        0.5 * (self + self.month_before())
    }

    #[inline(always)]
    pub fn max(self, other: impl Into<Self>) -> Self {
        self.zip(other.into(), |a, b| if a > b { a } else { b })
    }

    #[inline(always)]
    pub fn min(self, other: impl Into<Self>) -> Self {
        self.zip(other.into(), |a, b| if a < b { a } else { b })
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        self.map(f32::abs)
    }

    #[inline(always)]
    pub fn squared(self) -> Self {
        self * self
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        self.map(f32::sqrt)
    }

    #[inline(always)]
    pub fn magnitude(self, other: impl Into<Self>) -> Self {
        (self.squared() + other.into().squared()).sqrt()
    }

    #[inline(always)]
    pub fn quick_exp(self) -> Self {
        self.map(exp)
    }

    /// A bell of height 1 about zero.
    #[inline(always)]
    pub fn bell(self) -> Self {
        (-self.squared()).quick_exp()
    }

    /// Rises from 0 to 1 about zero.
    #[inline(always)]
    pub fn logistic(self) -> Self {
        1.0 / (1.0 + (-self).quick_exp())
    }

    /// Unchanged near zero, and never beyond `limit` either way.
    #[inline(always)]
    pub fn limited(self, limit: f32) -> Self {
        self * limit / self.magnitude(limit)
    }
}

/// Good to five digits, in plain arithmetic that vectorises and is the same on every platform.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    const SERIES: [f32; 5] = [0.001_333_356, 0.009_618_129, 0.055_504_11, 0.240_226_5, LN_2];
    let x = if x < 25.0 { x } else { 25.0 };
    let power = if x > -25.0 { x } else { -25.0 } * LOG2_E;
    let rounded = power + ROUNDER;
    let rest = power - (rounded - ROUNDER);
    let [a, b, c, d, e] = SERIES;
    let series = 1.0 + rest * (e + rest * (d + rest * (c + rest * (b + rest * a))));
    f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 23))
}

impl From<f32> for SimdLanes {
    #[inline(always)]
    fn from(value: f32) -> Self {
        Self::all(value)
    }
}

impl Neg for SimdLanes {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.map(f32::neg)
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: Into<SimdLanes>> $operator<T> for SimdLanes {
            type Output = SimdLanes;

            #[inline(always)]
            fn $method(self, other: T) -> SimdLanes {
                self.zip(other.into(), <f32 as $operator>::$method)
            }
        }

        impl $operator<SimdLanes> for f32 {
            type Output = SimdLanes;

            #[inline(always)]
            fn $method(self, other: SimdLanes) -> SimdLanes {
                SimdLanes::all(self).$method(other)
            }
        }
    )*};
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponential_is_accurate() {
        for x in (-240..240).map(|i| i as f32 * 0.1) {
            assert!((exp(x) / libm::expf(x) - 1.0).abs() < 1e-5, "{x}");
        }
    }

    #[test]
    fn december_comes_before_january() {
        let before = SimdLanes::from_fn(|month| month as f32).month_before().months();
        assert_eq!((before[0], before[1], before[11]), (11.0, 0.0, 10.0));
    }
}
