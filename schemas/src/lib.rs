//! Internal to Playbench: the content types of its games. Their doc comments are the editor's help.

#![forbid(unsafe_code)]

mod board;
mod bookkeeping;
mod colors;
pub mod defense;
pub mod duel;
pub mod fruit;
pub mod sokoban;
mod targets;
pub mod twenty48;

pub use board::{BoardSize, HIGHEST_RANK, LONGEST_SIDE};
pub use bookkeeping::{Allow, Draft, Identified, Was};
pub use colors::Colors;
use playbench_core::GameDefinition;
pub use targets::{BalanceTarget, ScoreMetric, Targets};

/// Every game that a project can name.
pub fn games() -> Vec<GameDefinition> {
    vec![
        sokoban::definition(),
        twenty48::definition(),
        defense::definition(),
        duel::definition(),
        fruit::definition(),
    ]
}
