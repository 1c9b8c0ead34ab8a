//! `multipleOf` in decimal arithmetic: in binary, 0.07 is no multiple of 0.01.

use crate::ron::Number;

/// The magnitude of a number as `digits` × 10^`exponent`. Unless it is 0, `digits` does not end in 0.
struct Decimal {
    digits: u128,
    exponent: i32,
}

impl Decimal {
    /// A float counts as its shortest spelling, which is the one that is exported.
    fn of(number: Number) -> Self {
        let text = match number {
            Number::Integer(integer) => format!("{:e}", integer.unsigned_abs()),
            Number::Float(float) => format!("{:e}", float.abs()),
        };
        let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
        let digits = mantissa.replace('.', "");
        Self {
            digits: digits.parse().unwrap_or(0),
            exponent: exponent.parse().unwrap_or(0) + 1 - digits.len() as i32,
        }
    }
}

/// Whether `value` is a whole multiple of `step`, which is above 0.
pub(super) fn is_multiple(value: Number, step: f64) -> bool {
    let (value, step) = (Decimal::of(value), Decimal::of(Number::Float(step)));
    let mut remainder = value.digits % step.digits;
    for _ in step.exponent..value.exponent {
        remainder = remainder * 10 % step.digits;
    }
    value.digits == 0 || value.exponent >= step.exponent && remainder == 0
}

/// The first multiples of `step` that lead away from zero, from the last one before `start`.
pub(super) fn multiples_from(start: f64, step: f64) -> impl Iterator<Item = f64> {
    let first = (start.abs() / step) as u128;
    let Decimal { digits, exponent } = Decimal::of(Number::Float(step));
    (first..first.saturating_add(1000)).filter_map(move |count| {
        let multiple = format!("{}e{exponent}", digits.checked_mul(count)?);
        Some(multiple.parse::<f64>().ok()?.copysign(start) + 0.0)
    })
}
