//! A board's rows of text as a grid of tiles, and back.

use crate::schema::MAX_STAGE_SIDE;

use super::run_length::{self, RunLengthError};
use crate::level::{Cell, Direction, Level};
use crate::schema::Tile;

/// The largest board, with a `|` after each row.
pub(super) const MAX_SYMBOLS: usize = (MAX_STAGE_SIDE + 1) * MAX_STAGE_SIDE;

/// A line's number and its text, which with `|` can be several rows.
pub(super) type NumberedLine = (usize, String);

/// Why rows of text are no board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoardError {
    #[error("the board is larger than {MAX_STAGE_SIDE} × {MAX_STAGE_SIDE}")]
    TooLarge,
    #[error(transparent)]
    RunLength(RunLengthError),
    #[error(
        "a tab is no part of a board, and may indent it only if all its rows are indented alike"
    )]
    Tab,
    #[error("{0:?} is no part of a board")]
    UnknownSymbol(char),
    #[error("the board has a second player")]
    SecondPlayer,
    #[error("the board has no player")]
    NoPlayer,
    #[error("it is empty")]
    Empty,
}

/// How floor is told from the outside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Notation {
    /// By the walls.
    #[default]
    Standard,
    /// `_` is outside, and nothing else is.
    Explicit,
}

pub(super) fn tile(symbol: char) -> Option<Tile> {
    Some(match symbol {
        '#' => Tile::Wall,
        ' ' | '-' | '_' => Tile::Floor,
        '.' => Tile::Goal,
        '$' | 'b' => Tile::Box,
        '*' | 'B' => Tile::BoxOnGoal,
        '@' | 'p' => Tile::Player,
        '+' | 'P' => Tile::PlayerOnGoal,
        _ => return None,
    })
}

fn symbol(tile: Tile, notation: Notation) -> char {
    match (tile, notation) {
        (Tile::Wall, _) => '#',
        (Tile::Floor | Tile::Outside, Notation::Standard) => ' ',
        (Tile::Floor, Notation::Explicit) => '-',
        (Tile::Outside, Notation::Explicit) => '_',
        (Tile::Goal, _) => '.',
        (Tile::Box, _) => '$',
        (Tile::BoxOnGoal, _) => '*',
        (Tile::Player, _) => '@',
        (Tile::PlayerOnGoal, _) => '+',
    }
}

pub(super) fn write(grid: &[Vec<Tile>], notation: Notation) -> String {
    let write_row = |row: &Vec<Tile>| {
        let text: String = row.iter().map(|&tile| symbol(tile, notation)).collect();
        text.trim_end().to_owned() + "\n"
    };
    padded(grid.to_vec()).iter().map(write_row).collect()
}

pub(super) fn padded(mut grid: Vec<Vec<Tile>>) -> Vec<Vec<Tile>> {
    let [width, _] = Level(&grid).size();
    for row in &mut grid {
        row.resize(width, Tile::Outside);
    }
    grid
}

/// A board being read.
#[derive(Default)]
pub(super) struct BoardReader {
    grid: Vec<Vec<Tile>>,
    has_player: bool,
}

impl BoardReader {
    pub(super) fn add_line(&mut self, text: &str, notation: Notation) -> Result<(), BoardError> {
        let expanded = run_length::expand(text.trim_end(), MAX_SYMBOLS);
        let expanded = expanded.map_err(|error| match error {
            RunLengthError::TooLong => BoardError::TooLarge,
            malformed => BoardError::RunLength(malformed),
        })?;
        for row in expanded.strip_suffix('|').unwrap_or(&expanded).split('|') {
            if self.grid.len() == MAX_STAGE_SIDE || row.chars().count() > MAX_STAGE_SIDE {
                return Err(BoardError::TooLarge);
            }
            let tiles = row.chars().map(|symbol| self.read_tile(symbol, notation));
            let tiles = tiles.collect::<Result<_, _>>()?;
            self.grid.push(tiles);
        }
        Ok(())
    }

    fn read_tile(&mut self, symbol: char, notation: Notation) -> Result<Tile, BoardError> {
        let tile = tile(symbol).ok_or(match symbol {
            '\t' => BoardError::Tab,
            _ => BoardError::UnknownSymbol(symbol),
        })?;
        if tile.has_player() && std::mem::replace(&mut self.has_player, true) {
            return Err(BoardError::SecondPlayer);
        }
        let is_outside = symbol == '_' && notation == Notation::Explicit;
        Ok(if is_outside { Tile::Outside } else { tile })
    }

    /// How many cells it has so far, once padded.
    pub(super) fn area(&self) -> usize {
        Level(&self.grid).size().iter().product()
    }

    /// What was read, whether or not it is a whole board.
    pub(super) fn into_block(self) -> Vec<Vec<Tile>> {
        padded(self.grid)
    }

    pub(super) fn finish(self, notation: Notation) -> Result<Vec<Vec<Tile>>, BoardError> {
        if !self.has_player {
            return Err(BoardError::NoPlayer);
        }
        let mut grid = padded(self.grid);
        if notation == Notation::Standard {
            for [x, y] in floor_outside(Level(&grid)) {
                grid[y][x] = Tile::Outside;
            }
            grid = without_margins(&grid);
        }
        Ok(grid)
    }
}

/// How far a board is indented is a matter of the file, not of the level.
fn without_margins(grid: &[Vec<Tile>]) -> Vec<Vec<Tile>> {
    let level = Level(grid);
    let span = |axis: usize| {
        let inside = level
            .cells()
            .filter(|&cell| level.tile(cell) != Tile::Outside);
        let (first, end) = inside.fold((usize::MAX, 0), |(first, end), cell| {
            (first.min(cell[axis]), end.max(cell[axis] + 1))
        });
        first.min(end)..end
    };
    let (columns, rows) = (span(0), span(1));
    grid[rows]
        .iter()
        .map(|row| row[columns.clone()].to_vec())
        .collect()
}

/// The floor that is open to the edge. Where the player can walk stays floor, gap in the wall or not.
fn floor_outside(level: Level<'_>) -> Vec<Cell> {
    let [width, height] = level.size();
    let mut is_seen = vec![false; width * height];
    let mut flood = |mut to_visit: Vec<Cell>| {
        let mut found = Vec::new();
        while let Some(cell @ [x, y]) = to_visit.pop() {
            if level.is_open(cell) && !std::mem::replace(&mut is_seen[y * width + x], true) {
                found.push(cell);
                to_visit.extend(Direction::ALL.map(|direction| direction.from(cell)));
            }
        }
        found
    };
    flood(vec![level.player()]);
    let is_at_edge = |&cell: &Cell| {
        (Direction::ALL.iter()).any(|direction| level.tile(direction.from(cell)) == Tile::Outside)
    };
    let mut outside = flood(level.cells().filter(is_at_edge).collect());
    outside.retain(|&cell| level.tile(cell) == Tile::Floor);
    outside
}
