//! `exp` and `ln` from the four basic operations alone, which IEEE 754 makes the same on every platform.

use std::f32::consts::{LN_2, LOG2_E};

/// `e^x` to about six digits, with `x` clamped to ±80. It has no branch, so loops over it vectorise.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // Adding 1.5 * 2^23 rounds to an integer and leaves that integer in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let x = x.clamp(-80.0, 80.0);
    let rounded = x * LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * LN_2;
    // Estrin's scheme: the pairs of terms do not wait for one another.
    let square = r * r;
    let series = (1.0 + r) + square * ((1.0 / 2.0 + r * (1.0 / 6.0)) + square * (1.0 / 24.0 + r * (1.0 / 120.0)));
    f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 23))
}

/// The natural logarithm of a positive, normal `x`, to about nine digits.
#[inline]
pub const fn ln(x: f64) -> f64 {
    const MANTISSA: u64 = (1 << 52) - 1;
    // Counting exponents from sqrt(1/2) centres the mantissa on 1, where the series is shortest.
    let origin = std::f64::consts::FRAC_1_SQRT_2.to_bits();
    let offset = x.to_bits().wrapping_sub(origin);
    let mantissa = f64::from_bits((offset & MANTISSA) + origin);
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let s = z * z;
    let series = 2.0 * z * (1.0 + s * (1.0 / 3.0 + s * (1.0 / 5.0 + s * (1.0 / 7.0 + s * (1.0 / 9.0)))));
    (offset as i64 >> 52) as f64 * std::f64::consts::LN_2 + series
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_agrees_with_the_library() {
        for x in (-8000..=8000).map(|step| step as f32 / 100.0) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 2e-5, "exp({x})");
        }
    }

    #[test]
    fn ln_agrees_with_the_library() {
        for x in (-4000..=4000).map(|step| (f64::from(step) / 100.0).exp()) {
            assert!((ln(x) - x.ln()).abs() < 2e-9, "ln({x})");
        }
    }
}
