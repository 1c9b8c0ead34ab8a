//! The geometry of a stage: cells, directions and what stands where at the start.

use std::collections::BTreeSet;

pub use playbench_sim::{Cell, Direction};

use crate::schema::Tile;

/// A grid that is owned.
pub(crate) type TileRows = Vec<Vec<Tile>>;

/// The eight cells around one, clockwise from the left. Those at even places are its four sides.
pub(crate) fn ring([x, y]: Cell) -> [Cell; 8] {
    let [left, right, up, down] = [
        x.wrapping_sub(1),
        x.wrapping_add(1),
        y.wrapping_sub(1),
        y.wrapping_add(1),
    ];
    [
        [left, y],
        [left, up],
        [x, up],
        [right, up],
        [right, y],
        [right, down],
        [x, down],
        [left, down],
    ]
}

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

    pub(crate) fn boxes_on_goals(self) -> usize {
        self.boxes().len() - self.boxes_off_goals()
    }

    pub(crate) fn boxes_off_goals(self) -> usize {
        let is_off_goal = |&cell: &Cell| self.tile(cell) == Tile::Box;
        self.cells().filter(is_off_goal).count()
    }

    pub fn goals(self) -> Vec<Cell> {
        self.cells().filter(|&cell| self.is_goal(cell)).collect()
    }

    /// The cells that the cat can get to from `start`, if it can pass through those of which `is_free` holds.
    pub(crate) fn area(self, start: Cell, is_free: impl Fn(Cell) -> bool) -> BTreeSet<Cell> {
        let (mut reached, mut frontier) = (BTreeSet::new(), vec![start]);
        while let Some(cell) = frontier.pop() {
            if self.is_open(cell) && is_free(cell) && reached.insert(cell) {
                frontier.extend(Direction::ALL.map(|direction| direction.from(cell)));
            }
        }
        reached
    }

    /// The puzzle in a form that is the same however it is turned or mirrored, whatever lies beyond
    /// its floor, and wherever in its first area the cat stands.
    pub(crate) fn canonical_form(self) -> Vec<([isize; 2], Tile, bool)> {
        let walkable = self.area(self.player(), |cell| !self.tile(cell).has_box());
        let cells: Vec<Cell> = self.cells().filter(|&cell| self.is_open(cell)).collect();
        let transform = |symmetry: u8| {
            let mut transformed: Vec<_> = (cells.iter())
                .map(|&cell| {
                    let mut place = [0, 1].map(|axis| {
                        if symmetry & (1 << axis) == 0 {
                            cell[axis] as isize
                        } else {
                            -(cell[axis] as isize)
                        }
                    });
                    place.rotate_left(usize::from(symmetry / 4));
                    let tile = self.tile(cell);
                    (
                        place,
                        if tile.has_player() {
                            tile.ground()
                        } else {
                            tile
                        },
                        walkable.contains(&cell),
                    )
                })
                .collect();
            transformed.sort_unstable();
            let origin = transformed.first().map_or([0, 0], |(place, ..)| *place);
            for (place, ..) in &mut transformed {
                *place = [0, 1].map(|axis| place[axis] - origin[axis]);
            }
            transformed
        };
        (0..8).map(transform).min().unwrap_or_default()
    }
}
