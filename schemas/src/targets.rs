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

/// What the bots measure in a game that is played for its score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ScoreMetric {
    /// The mean score.
    Score,
    /// The score that one game in ten stays under.
    LowScore,
    /// The score that half of the games stay under.
    MedianScore,
    /// The score that one game in ten passes.
    HighScore,
}
