//! The small changes that the generator makes to a grid.

use playbench_sim::Random;

use super::Locked;
use crate::level::{Cell, Level, TileRows, ring};
use crate::schema::Tile;

/// What can be moved to another cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Piece {
    Box,
    Goal,
    Player,
}

impl Piece {
    pub(super) fn is_on(self, tile: Tile) -> bool {
        match self {
            Self::Box => tile.has_box(),
            Self::Goal => tile.ground() == Tile::Goal,
            Self::Player => tile.has_player(),
        }
    }

    /// The tile with this piece added, if there is room for it.
    fn added_to(self, tile: Tile) -> Option<Tile> {
        match (self, tile) {
            (Self::Box, Tile::Floor | Tile::Goal) => Some(tile.with_box()),
            (Self::Player, Tile::Floor | Tile::Goal) => Some(tile.with_player()),
            (Self::Goal, Tile::Floor | Tile::Box | Tile::Player) => Some(tile.on(Tile::Goal)),
            _ => None,
        }
    }

    fn taken_from(self, tile: Tile) -> Option<Tile> {
        self.is_on(tile).then(|| match self {
            Self::Goal => tile.on(Tile::Floor),
            Self::Box | Self::Player => tile.ground(),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edit {
    /// Floor becomes a wall, or a wall becomes floor.
    ToggleWall(Cell),
    Add(Piece, Cell),
    Remove(Piece, Cell),
    Move(Piece, Cell, Cell),
}

/// The four sides of a cell, and then its four corners.
pub(super) fn around(cell: Cell) -> [Cell; 8] {
    let cells = ring(cell);
    [0, 2, 4, 6, 1, 3, 5, 7].map(|place| cells[place])
}

impl Edit {
    /// Makes the edit and returns true, unless it is impossible, changes a locked cell or opens the outer wall.
    pub(super) fn apply(self, grid: &mut TileRows, locked: &Locked) -> bool {
        let level = Level(grid);
        let added = |piece: Piece, cell| (cell, piece.added_to(level.tile(cell)));
        let taken = |piece: Piece, cell| (cell, piece.taken_from(level.tile(cell)));
        let changes = match self {
            Self::ToggleWall(cell) => vec![(cell, toggled(level, cell))],
            Self::Add(piece, cell) => vec![added(piece, cell)],
            Self::Remove(piece, cell) => vec![taken(piece, cell)],
            Self::Move(piece, from, to) => vec![taken(piece, from), added(piece, to)],
        };
        if (changes.iter()).any(|(cell, tile)| tile.is_none() || locked.contains(cell)) {
            return false;
        }
        for ([x, y], tile) in changes {
            grid[y][x] = tile.unwrap_or(grid[y][x]);
        }
        true
    }

    /// A wall, if `changes_walls`, or a piece moved: mostly by one cell, sometimes anywhere.
    pub(super) fn random(
        level: Level<'_>,
        changes_walls: bool,
        random: &mut Random,
    ) -> Option<Self> {
        let open = Vec::from_iter(level.cells().filter(|&cell| level.is_open(cell)));
        let anywhere = pick(&open, random)?;
        let piece = match random.below(if changes_walls { 10 } else { 6 })? {
            0..3 => Piece::Box,
            3..5 => Piece::Goal,
            5 => Piece::Player,
            _ => return Some(Self::ToggleWall(pick(&around(anywhere), random)?)),
        };
        let has_it = Vec::from_iter(open.into_iter().filter(|&at| piece.is_on(level.tile(at))));
        let from = pick(&has_it, random)?;
        let to = if random.chance(0.6) {
            pick(&around(from), random)?
        } else {
            anywhere
        };
        Some(Self::Move(piece, from, to))
    }
}

/// A wall that touches the outside stays, and so does one that touches no floor.
fn toggled(level: Level<'_>, cell: Cell) -> Option<Tile> {
    let cells = around(cell);
    let is_inner = cells.iter().all(|&at| level.tile(at) != Tile::Outside);
    match level.tile(cell) {
        Tile::Floor => Some(Tile::Wall),
        Tile::Wall if is_inner && cells[..4].iter().any(|&at| level.is_open(at)) => {
            Some(Tile::Floor)
        }
        _ => None,
    }
}

pub(super) fn pick<T: Copy>(items: &[T], random: &mut Random) -> Option<T> {
    Some(items[random.below(items.len())?])
}
