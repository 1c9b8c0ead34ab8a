//! Internal to Playbench: the content types of its games. Their doc comments are the editor's help.

#![forbid(unsafe_code)]

mod bookkeeping;
mod colors;
pub mod sokoban;

pub use bookkeeping::{Allow, Draft, Identified, Was};
pub use colors::Colors;
use playbench_core::GameDefinition;

/// Every game that a project can name.
pub fn games() -> Vec<GameDefinition> {
    vec![sokoban::definition()]
}
