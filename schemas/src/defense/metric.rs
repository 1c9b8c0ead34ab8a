//! The figures of `playbench playtest` that a target can name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What the bots measure in Merge Defense.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum DefenseMetric {
    /// How often a battle is won.
    WinRate,
    /// The share of the gate that is left after a battle.
    GateLeft,
    /// The wave in which a battle is lost, as the median of its losses.
    KillingWave,
    /// What an augment adds to the win rate.
    WinRateGain,
    /// What an augment adds to the share of the gate that is left.
    GateGain,
}
