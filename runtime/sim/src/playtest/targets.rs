//! The ranges that content states for its figures, and whether a figure lies in its range.

use playbench_core::Address;
use serde::{Deserialize, Serialize};

use super::{Interval, Unit};

/// A range for one metric of one subject.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// The record that is measured.
    pub subject: Address,
    /// The name of the metric, in snake case.
    pub metric: String,
    /// The lower bound, inclusive.
    pub at_least: Option<f64>,
    /// The upper bound, inclusive.
    pub at_most: Option<f64>,
    /// Where the content states it, unless the manifest does.
    pub address: Option<Address>,
}

/// How a figure's confidence interval lies to its target's range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The whole interval lies in the range.
    Met,
    /// It lies partly in it, or there is no figure. More runs may tell.
    Undecided,
    /// It lies wholly outside.
    Missed,
}

impl Verdict {
    /// Its name in a report.
    pub fn word(self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::Undecided => "undecided",
            Self::Missed => "missed",
        }
    }
}

/// A target, and how its figure has fared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TargetResult {
    /// The range that was asked for.
    #[serde(flatten)]
    pub target: Target,
    /// Whether the figure lies in it.
    pub verdict: Verdict,
    /// Whether it fails the playtest: it is missed, or is undecided with an estimate outside its range or with none.
    pub fails: bool,
}

impl Target {
    /// Its range, which may have no end on either side.
    pub fn ends(&self) -> [f64; 2] {
        [
            self.at_least.unwrap_or(f64::NEG_INFINITY),
            self.at_most.unwrap_or(f64::INFINITY),
        ]
    }

    /// Until `is_final`, runs are still to come, and only a miss fails.
    pub(super) fn judge(&self, found: Option<Interval>, is_final: bool) -> TargetResult {
        let [min, max] = self.ends();
        let verdict = match found {
            Some(found) if found.high < min || found.low > max || min > max => Verdict::Missed,
            Some(found) if found.low >= min && found.high <= max => Verdict::Met,
            _ => Verdict::Undecided,
        };
        let is_in_range = found.is_some_and(|found| (min..=max).contains(&found.value));
        TargetResult {
            target: self.clone(),
            verdict,
            fails: verdict == Verdict::Missed || is_final && !is_in_range,
        }
    }

    /// Its range in words.
    pub fn show(&self, unit: Unit) -> String {
        match (self.at_least, self.at_most) {
            (Some(low), Some(high)) => unit.show_interval(Interval {
                value: low,
                low,
                high,
            }),
            (Some(min), None) => format!("at least {}", unit.show(min)),
            (None, Some(max)) => format!("at most {}", unit.show(max)),
            (None, None) => "anything".to_owned(),
        }
    }
}
