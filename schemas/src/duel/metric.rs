//! The figures of `playbench playtest` that a target can name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
