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

/// A range for one figure. A playtest fails when the figure's whole interval lies outside it.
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

/// What the bots measure in Parcel Cat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum SokobanMetric {
    /// How many pushes a novice bot tries in a stage.
    Effort,
    /// How often the novice clears a stage before it gives up.
    WinRate,
    /// The pushes of a stage's best known solution.
    Pushes,
    /// 1 if a stage has a known solution, and else 0.
    Solved,
}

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

/// What the bots measure in Zodiac Duel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum DuelMetric {
    /// How often a card wins a round against the other cards.
    WinRate,
    /// How often player 1 wins on an arena. A fair one has 0.5.
    FirstSeatWinRate,
    /// How much more often player 1 loses by a fall on an arena than player 2. A fair one has 0.
    FallBias,
    /// How often a round on an arena runs out of time with nobody ahead.
    StalemateRate,
    /// How long a round lasts on an arena, or under a gimmick.
    RoundSeconds,
}
