//! How a numeric bound is shown in a message.

use std::fmt::Display;

/// A bound that prints as a person would write it, however large or close to zero it is.
/// It is never rounded, since the number that it shows must be allowed.
#[derive(PartialEq, PartialOrd)]
pub(super) struct DisplayBound(pub(super) f64);

impl Display for DisplayBound {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let short = |float: f64| float.is_finite() && float.to_string().len() <= 12;
        match self.0 {
            float if short(float) => write!(formatter, "{float}"),
            float if short(float.next_down()) => {
                write!(formatter, "just above {}", float.next_down() + 0.0)
            }
            float if short(float.next_up()) => {
                write!(formatter, "just below {}", float.next_up() + 0.0)
            }
            float => write!(formatter, "{float:?}"),
        }
    }
}
