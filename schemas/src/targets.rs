//! The ranges that content states for the figures of `playbench playtest`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Ranges that the bots' figures should keep to. On the settings, one holds for every record that states none of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Targets<Metric>(#[schemars(length(max = 32))] pub Vec<BalanceTarget<Metric>>);

impl<Metric> Default for Targets<Metric> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// A range for one figure. A playtest fails when the figure lies outside it, or its runs give none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BalanceTarget<Metric> {
    /// What is measured.
    pub metric: Metric,
    /// The least that it should be. A rate goes from 0 to 1, so 90% is 0.9.
    pub at_least: Option<f64>,
    /// The most that it should be.
    pub at_most: Option<f64>,
}
