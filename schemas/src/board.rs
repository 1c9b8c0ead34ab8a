//! The board that both sliding games are played on.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The most cells along one side of a board.
pub const MAX_BOARD_SIDE: u8 = 8;
/// The highest rank that a tile or a unit can have.
pub const MAX_RANK: u8 = 30;

/// The size of the board. A change waits for the next game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BoardSize {
    /// Cells from left to right.
    #[schemars(range(min = 2, max = MAX_BOARD_SIDE))]
    pub width: u8,
    /// Cells from top to bottom.
    #[schemars(range(min = 2, max = MAX_BOARD_SIDE))]
    pub height: u8,
}

impl Default for BoardSize {
    fn default() -> Self {
        Self {
            width: 4,
            height: 4,
        }
    }
}
