//! How a tile is flipped and turned, and how a cell's code says so.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A flip or a quarter turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum Transform {
    /// Left and right change places.
    FlipAcross,
    /// Top and bottom change places.
    FlipDown,
    /// A quarter turn clockwise.
    Turn,
}

/// One of the eight ways in which a tile can lie. As in Tiled, the diagonal flip comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    /// Whether it is flipped left to right.
    pub across: bool,
    /// Whether it is flipped top to bottom.
    pub down: bool,
    /// Whether its x and y are swapped.
    pub diagonal: bool,
}

impl Orientation {
    /// A code has this added once if its tile is flipped across, twice if down, and four times if diagonally.
    pub const STEP: i32 = 10_000_000;

    /// A code without its orientation, and that orientation. A code that is no tile's has none.
    pub fn split(code: i32) -> (i32, Self) {
        let flags = Some(code / Self::STEP)
            .filter(|flags| (0..8).contains(flags))
            .unwrap_or(0);
        let orientation = Self {
            across: flags & 1 != 0,
            down: flags & 2 != 0,
            diagonal: flags & 4 != 0,
        };
        (code - flags * Self::STEP, orientation)
    }

    /// The code of a tile that lies this way. An empty cell and a terrain have no orientation.
    pub fn code_of(self, tile: i32) -> i32 {
        let flags =
            i32::from(self.across) + 2 * i32::from(self.down) + 4 * i32::from(self.diagonal);
        if (1..Self::STEP).contains(&tile) {
            tile + flags * Self::STEP
        } else {
            tile
        }
    }

    /// How a tile lies after a further `transform`.
    pub fn then(self, transform: Transform) -> Self {
        match transform {
            Transform::FlipAcross => Self {
                across: !self.across,
                ..self
            },
            Transform::FlipDown => Self {
                down: !self.down,
                ..self
            },
            Transform::Turn => Self {
                across: !self.down,
                down: self.across,
                diagonal: !self.diagonal,
            },
        }
    }

    /// The size at which a tile of this `size` is shown.
    pub fn shown_size(self, [width, height]: [u32; 2]) -> [u32; 2] {
        if self.diagonal {
            [height, width]
        } else {
            [width, height]
        }
    }

    /// The point of the tile that is shown at `[x, y]`. What is shown reaches from 0 to `last`.
    pub fn source(self, [x, y]: [u32; 2], last: [u32; 2]) -> [u32; 2] {
        let x = if self.across { last[0] - x } else { x };
        let y = if self.down { last[1] - y } else { y };
        self.shown_size([x, y])
    }
}

impl Transform {
    /// The code of the same tile after this.
    pub fn of_code(self, code: i32) -> i32 {
        let (tile, orientation) = Orientation::split(code);
        orientation.then(self).code_of(tile)
    }
}
