//! The four directions on a grid.

use playbench_core::grid::Cell;
use serde::Serialize;

/// A direction on a grid whose first cell is at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Direction {
    /// Towards column 0.
    Left,
    /// Towards row 0.
    Up,
    /// Away from column 0.
    Right,
    /// Away from row 0.
    Down,
}

impl Direction {
    /// Clockwise from the left.
    pub const ALL: [Self; 4] = [Self::Left, Self::Up, Self::Right, Self::Down];

    /// The direction of a letter of LURD, in either case.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|direction| direction.letter() == letter.to_ascii_lowercase())
    }

    /// Its letter in LURD notation, in lower case.
    pub fn letter(self) -> char {
        ['l', 'u', 'r', 'd'][self as usize]
    }

    /// Its command in headless play.
    pub fn word(self) -> &'static str {
        ["left", "up", "right", "down"][self as usize]
    }

    /// Reads what [`Self::word`] gives.
    pub fn from_word(word: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|direction| direction.word() == word)
    }

    /// The reverse direction.
    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// The next cell this way. Past the top or the left it is one that no grid has.
    pub fn from(self, [x, y]: Cell) -> Cell {
        let [right, down] = [[-1, 0], [0, -1], [1, 0], [0, 1]][self as usize];
        [x.wrapping_add_signed(right), y.wrapping_add_signed(down)]
    }
}
