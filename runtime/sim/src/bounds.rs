//! Findings on a number that is in its schema's range, but makes no sense beside another number.

use std::collections::HashMap;

use playbench_core::{Address, Code};

use crate::PlayFinding;

/// A number that must be below another is not.
pub const OUT_OF_ORDER: Code = Code::error("out-of-order");
/// A threshold that play never gets to.
pub const NEVER_REACHED: Code = Code::warning("never-reached");

/// An upper bound that other content sets on a number, with words for where it comes from.
#[derive(Clone, Copy)]
pub enum Bound<'a> {
    /// The number is the lower of two thresholds.
    Below(f64, &'a str),
    /// The number only counts once play gets to it, and play gets no further than this.
    Reachable(f64, &'a str),
}

impl Bound<'_> {
    /// The finding on the `value` at `address`, if it breaks this bound.
    pub fn check(self, address: Address, value: impl Into<f64>) -> Option<PlayFinding> {
        let value = value.into();
        // Content in `f32` would otherwise be shown with the digits of its rounding error.
        let shown = |number: f64| crate::round_to(number, 1e4);
        let (code, relation, limit, source) = match self {
            Self::Below(limit, source) if value >= limit => {
                (OUT_OF_ORDER, "must be below", limit, source)
            }
            Self::Reachable(limit, source) if value > limit => {
                (NEVER_REACHED, "play never gets past", limit, source)
            }
            _ => return None,
        };
        let message = format!(
            "`{}` is {}, but {relation} {}, {source}",
            address.short(),
            shown(value),
            shown(limit)
        );
        Some(PlayFinding::new(
            code,
            address,
            message,
            "lower it, or raise that",
        ))
    }
}

/// Thresholds that an earlier one has too, where only one can count.
pub fn repeated(thresholds: impl Iterator<Item = (Address, u8)>) -> Vec<PlayFinding> {
    let mut firsts = HashMap::new();
    let mut findings = Vec::new();
    for (address, value) in thresholds {
        let first = firsts.entry(value).or_insert_with(|| address.clone());
        if *first != address {
            let message = format!(
                "`{}` is {value}, and so is `{}`, so one of them never counts",
                address.short(),
                first.short()
            );
            let help = "give each a number of its own";
            findings.push(PlayFinding::new(NEVER_REACHED, address, message, help));
        }
    }
    findings
}
