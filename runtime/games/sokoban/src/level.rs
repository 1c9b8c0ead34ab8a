//! The geometry of a stage: cells, directions and what stands where at the start.

pub use playbench_sim::{Cell, Direction};

use crate::schema::Tile;

/// A stage's grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level<'a>(pub &'a [Vec<Tile>]);

impl<'a> Level<'a> {
    /// Width and height.
    pub fn size(self) -> [usize; 2] {
        [self.0.iter().map(Vec::len).max().unwrap_or(0), self.0.len()]
    }

    /// What a cell starts as. All beyond the edge is outside.
    pub fn tile(self, [x, y]: Cell) -> Tile {
        self.0
            .get(y)
            .and_then(|row| row.get(x))
            .copied()
            .unwrap_or(Tile::Outside)
    }

    /// Whether the cat or a box can be in a cell.
    pub fn is_open(self, cell: Cell) -> bool {
        !matches!(self.tile(cell), Tile::Wall | Tile::Outside)
    }

    pub fn is_goal(self, cell: Cell) -> bool {
        self.tile(cell).ground() == Tile::Goal
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> + use<'a> {
        self.0
            .iter()
            .enumerate()
            .flat_map(|(y, row)| (0..row.len()).map(move |x| [x, y]))
    }

    /// Where the cat starts. A grid that loads has exactly one such cell.
    pub fn player(self) -> Cell {
        self.cells()
            .find(|&cell| self.tile(cell).has_player())
            .unwrap_or_default()
    }

    /// Where the boxes start.
    pub fn boxes(self) -> Vec<Cell> {
        self.cells()
            .filter(|&cell| self.tile(cell).has_box())
            .collect()
    }

    pub fn goals(self) -> Vec<Cell> {
        self.cells().filter(|&cell| self.is_goal(cell)).collect()
    }
}
