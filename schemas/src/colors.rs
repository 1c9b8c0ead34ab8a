//! The palette that a game's menus and words are drawn in.

use playbench_core::Color;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The game's palette.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Colors {
    /// Behind everything.
    pub background: Color,
    /// Cards and buttons.
    pub card: Color,
    /// Words.
    pub text: Color,
    /// What the player should do next.
    pub accent: Color,
    /// What is played on: a stage's floor, a board, the inside of a box.
    pub floor: Color,
}

impl Default for Colors {
    fn default() -> Self {
        let grey = |level| Color([level, level, level, u8::MAX]);
        Self {
            background: grey(0x30),
            card: grey(0x48),
            text: grey(0xf0),
            accent: Color([0xe0, 0xb0, 0x40, u8::MAX]),
            floor: grey(0xd0),
        }
    }
}
