//! Where a search for a stage starts: a room, and pieces in it.

use std::collections::BTreeSet;

use playbench_sim::Random;

use super::Locked;
use super::edits::{Edit, Piece, around, pick};
use crate::level::{Cell, Level, TileRows};
use crate::schema::Tile;

/// The share of the cells within the outer wall that are floor at first.
const FLOOR_PERCENT: usize = 62;

/// Solid wall, out of which small rectangles that overlap or touch are cut.
pub(super) fn random_room([width, height]: [usize; 2], random: &mut Random) -> TileRows {
    let mut grid = vec![vec![Tile::Wall; width]; height];
    let inner = [width - 2, height - 2];
    // A small room needs all the floor that it can get.
    let wanted = (inner[0] * inner[1] * FLOOR_PERCENT / 100).max(12.min(inner[0] * inner[1]));
    let mut floor = BTreeSet::new();
    while floor.len() < wanted {
        let [columns, rows] = inner.map(|side| {
            let length = (1 + random.below(3).unwrap_or(0)).min(side);
            let first = 1 + random.below(side - length + 1).unwrap_or(0);
            first..first + length
        });
        let cells = Vec::from_iter(rows.flat_map(|y| columns.clone().map(move |x| [x, y])));
        let touches = |&cell: &Cell| around(cell)[..4].iter().any(|at| floor.contains(at));
        if floor.is_empty() || cells.iter().any(touches) {
            floor.extend(cells);
        }
    }
    for [x, y] in floor {
        grid[y][x] = Tile::Floor;
    }
    grid
}

/// Adds to the cells of `room` what it lacks of a player, and of so many goals and boxes. None if they do not fit.
///
/// A box goes on a goal if one is free, so the stage is solvable unless locked cells are in the way.
pub(super) fn with_pieces(
    mut grid: TileRows,
    room: &[Cell],
    boxes: usize,
    locked: &Locked,
    random: &mut Random,
) -> Option<TileRows> {
    for (piece, count) in [
        (Piece::Goal, boxes),
        (Piece::Box, boxes),
        (Piece::Player, 1),
    ] {
        let level = Level(&grid);
        let present = level.cells().filter(|&at| piece.is_on(level.tile(at)));
        for _ in present.count()..count {
            let free = |tile| {
                let is_free = |at: &Cell| Level(&grid).tile(*at) == tile && !locked.contains(at);
                Vec::from_iter(room.iter().copied().filter(is_free))
            };
            let on_goal = pick(&free(Tile::Goal), random).filter(|_| piece == Piece::Box);
            let cell = on_goal.or_else(|| pick(&free(Tile::Floor), random))?;
            Edit::Add(piece, cell).apply(&mut grid, locked);
        }
    }
    Some(grid)
}

/// Makes outside of the solid wall around a room. Where the room stops short of an edge, its wall thickens to keep the size.
pub(super) fn cut_away_walls(grid: &mut TileRows) {
    let level = Level(grid);
    let floor = BTreeSet::from_iter(level.cells().filter(|&cell| level.is_open(cell)));
    let [width, height] = level.size();
    let is_kept = |cell: Cell| {
        let within_reach = [0, 1].map(|axis| {
            let lines = floor.iter().map(|own| own[axis]);
            let (first, last) = (lines.clone().min(), lines.max());
            cell[axis].clamp(first.unwrap_or(1) - 1, last.unwrap_or(0) + 1)
        });
        around(within_reach).iter().any(|at| floor.contains(at))
    };
    let is_on_edge = |&[x, y]: &Cell| x == 0 || y == 0 || x == width - 1 || y == height - 1;
    let mut frontier = Vec::from_iter(level.cells().filter(is_on_edge));
    while let Some(cell @ [x, y]) = frontier.pop() {
        if Level(grid).tile(cell) == Tile::Wall && !is_kept(cell) {
            grid[y][x] = Tile::Outside;
            frontier.extend(&around(cell)[..4]);
        }
    }
}

/// The player's area, or with no player the largest area.
pub(super) fn main_room(level: Level<'_>) -> Vec<Cell> {
    let (mut seen, mut largest) = (BTreeSet::<Cell>::new(), BTreeSet::new());
    for cell in level.cells() {
        if !seen.contains(&cell) {
            let area = level.area(cell, |_| true);
            if area.iter().any(|&at| level.tile(at).has_player()) {
                return Vec::from_iter(area);
            }
            seen.extend(&area);
            if area.len() > largest.len() {
                largest = area;
            }
        }
    }
    Vec::from_iter(largest)
}
