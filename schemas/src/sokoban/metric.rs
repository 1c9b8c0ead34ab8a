//! The figures of `playbench playtest` that a target can name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
