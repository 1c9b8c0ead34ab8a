//! The board of both sliding games: ranks in cells, and what a slide does to them.

use playbench_schemas::{BoardSize, MAX_BOARD_SIDE};
use serde::{Serialize, Serializer};

use crate::{Cell, Direction, Random, RuleError};

const SIDE: usize = MAX_BOARD_SIDE as usize;

/// A rank in each cell, and 0 in an empty one. It is small enough to be copied freely, as bots do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    size: BoardSize,
    ranks: [[u8; SIDE]; SIDE],
}

/// How the tiles of a line merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merging {
    /// What a merge has made stays as it is for the rest of the move.
    Once,
    /// It merges again at once if it can.
    Chain,
}

/// What a slide did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Slide {
    /// Each tile, moved or not: where it was, where it ended, and the rank that it had.
    pub moves: Vec<(Cell, Cell, u8)>,
    /// Each merge: where what it made has ended, and the rank that it made.
    pub merges: Vec<(Cell, u8)>,
}

/// A line after a slide, from the wall outwards.
#[derive(Default)]
struct Stack {
    ranks: [u8; SIDE],
    /// For each place, the position in the line of the first tile that went into it.
    firsts: [usize; SIDE],
    height: usize,
}

impl Stack {
    /// `on_merge` is called with each merge: the position of its first tile, and the rank that it makes.
    fn of(
        line: impl Iterator<Item = u8>,
        merging: Merging,
        max_rank: u8,
        mut on_merge: impl FnMut(usize, u8),
    ) -> Self {
        let mut stack = Self::default();
        let mut floor = 0;
        for (mut first, mut rank) in line.enumerate().filter(|(_, rank)| *rank > 0) {
            while stack.height > floor && stack.ranks[stack.height - 1] == rank && rank < max_rank {
                stack.height -= 1;
                first = stack.firsts[stack.height];
                rank += 1;
                stack.ranks[stack.height] = 0;
                on_merge(first, rank);
                if merging == Merging::Once {
                    floor = stack.height + 1;
                }
            }
            stack.ranks[stack.height] = rank;
            stack.firsts[stack.height] = first;
            stack.height += 1;
        }
        stack
    }

    /// The place in which the tile at this position of the line has ended.
    fn place_of(&self, position: usize) -> usize {
        self.firsts[..self.height].partition_point(|first| *first <= position) - 1
    }
}

impl Board {
    /// A board of this size with no tiles.
    pub fn empty(size: BoardSize) -> Self {
        Self {
            size,
            ranks: [[0; SIDE]; SIDE],
        }
    }

    /// A board of this size with these rows, or why they do not fit it.
    pub fn from_rows(size: BoardSize, rows: &[Vec<u8>]) -> Result<Self, RuleError> {
        let mut board = Self::empty(size);
        if rows.len() != usize::from(size.height)
            || rows.iter().any(|row| row.len() != usize::from(size.width))
        {
            return Err(RuleError::Invalid(format!(
                "the board has {} rows of {} cells",
                size.height, size.width
            )));
        }
        for (own, row) in board.ranks.iter_mut().zip(rows) {
            own[..row.len()].copy_from_slice(row);
        }
        Ok(board)
    }

    /// Its width and height.
    pub fn size(&self) -> BoardSize {
        self.size
    }

    /// The rank in a cell, which is 0 off the board too.
    pub fn get(&self, [x, y]: Cell) -> u8 {
        self.ranks
            .get(y)
            .and_then(|row| row.get(x))
            .copied()
            .unwrap_or(0)
    }

    /// Puts a rank in a cell of the board. 0 empties it.
    pub fn set(&mut self, [x, y]: Cell, rank: u8) {
        self.ranks[y][x] = rank;
    }

    /// The ranks of each row, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.ranks[..self.size.height.into()]
            .iter()
            .map(|row| &row[..self.size.width.into()])
    }

    /// Every cell with its rank, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, u8)> {
        self.rows()
            .enumerate()
            .flat_map(|(y, row)| row.iter().enumerate().map(move |(x, rank)| ([x, y], *rank)))
    }

    /// The cells that are not empty.
    pub fn tiles(&self) -> impl Iterator<Item = (Cell, u8)> {
        self.cells().filter(|(_, rank)| *rank > 0)
    }

    /// The cells with no tile, row by row.
    pub fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        self.cells()
            .filter(|(_, rank)| *rank == 0)
            .map(|(cell, _)| cell)
    }

    /// One of the empty cells, each as likely. A full board draws no random number.
    pub fn random_empty_cell(&self, random: &mut Random) -> Option<Cell> {
        self.empty_cells()
            .nth(random.below(self.empty_cells().count())?)
    }

    /// How many lines a slide has, how long each is, and the cell at a position of one, counted from the wall.
    fn lines(&self, direction: Direction) -> (usize, usize, impl Fn(usize, usize) -> Cell + use<>) {
        let [width, height] = [self.size.width, self.size.height].map(usize::from);
        let (count, length) = if matches!(direction, Direction::Left | Direction::Right) {
            (height, width)
        } else {
            (width, height)
        };
        (count, length, move |line, position| match direction {
            Direction::Left => [position, line],
            Direction::Right => [width - 1 - position, line],
            Direction::Up => [line, position],
            Direction::Down => [line, height - 1 - position],
        })
    }

    /// The board after a slide, unless that changes nothing. Tiles of the rank `max_rank` or above do not merge.
    pub fn slid(&self, direction: Direction, merging: Merging, max_rank: u8) -> Option<Self> {
        let (count, length, cell) = self.lines(direction);
        let mut slid = *self;
        for line in 0..count {
            let stack = Stack::of(
                (0..length).map(|position| self.get(cell(line, position))),
                merging,
                max_rank,
                |_, _| (),
            );
            for position in 0..length {
                slid.set(cell(line, position), stack.ranks[position]);
            }
        }
        (slid != *self).then_some(slid)
    }

    /// Makes the slide, and returns what it did, unless it changes nothing.
    pub fn slide(&mut self, direction: Direction, merging: Merging, max_rank: u8) -> Option<Slide> {
        let before = std::mem::replace(self, self.slid(direction, merging, max_rank)?);
        let mut slide = Slide::default();
        let (count, length, cell) = before.lines(direction);
        for line in 0..count {
            let ranks = (0..length).map(|position| before.get(cell(line, position)));
            let mut merges = Vec::new();
            let stack = Stack::of(ranks.clone(), merging, max_rank, |first, rank| {
                merges.push((first, rank));
            });
            let end = |position| cell(line, stack.place_of(position));
            slide.moves.extend(
                ranks
                    .enumerate()
                    .filter(|(_, rank)| *rank > 0)
                    .map(|(position, rank)| (cell(line, position), end(position), rank)),
            );
            slide
                .merges
                .extend(merges.into_iter().map(|(first, rank)| (end(first), rank)));
        }
        Some(slide)
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn both_rules_hold_in_all_four_directions() {
        for (before, once, chain) in [
            ([1, 1, 1, 0], [2, 1, 0, 0], [2, 1, 0, 0]),
            ([1, 1, 2, 0], [2, 2, 0, 0], [3, 0, 0, 0]),
            ([2, 1, 1, 0], [2, 2, 0, 0], [3, 0, 0, 0]),
            ([1, 1, 1, 1], [2, 2, 0, 0], [3, 0, 0, 0]),
            ([1, 1, 2, 2], [2, 3, 0, 0], [3, 2, 0, 0]),
            ([3, 2, 1, 1], [3, 2, 2, 0], [4, 0, 0, 0]),
            ([0, 5, 0, 5], [5, 5, 0, 0], [5, 5, 0, 0]),
        ] {
            type Line = fn(usize) -> Cell;
            let lines: [(Direction, Line); 4] = [
                (Direction::Left, |at| [at, 1]),
                (Direction::Right, |at| [3 - at, 2]),
                (Direction::Up, |at| [0, at]),
                (Direction::Down, |at| [3, 3 - at]),
            ];
            for (direction, cell) in lines {
                let with = |ranks: [u8; 4]| {
                    let mut board = Board::empty(BoardSize::default());
                    for (at, rank) in ranks.into_iter().enumerate() {
                        board.set(cell(at), rank);
                    }
                    board
                };
                assert_eq!(
                    [Merging::Once, Merging::Chain]
                        .map(|merging| with(before).slid(direction, merging, 5)),
                    [once, chain].map(|after| Some(with(after))),
                    "{before:?} {direction:?}"
                );
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_slide_keeps_the_value_leaves_no_gap_and_never_merges_the_top_rank(
            width in 2..=MAX_BOARD_SIDE, height in 2..=MAX_BOARD_SIDE, ranks in prop::collection::vec(0..=4_u8, SIDE * SIDE), way in 0..4_usize, is_chain: bool,
        ) {
            const TOP_RANK: u8 = 4;
            let mut before = Board::empty(BoardSize { width, height });
            for ((cell, _), rank) in Vec::from_iter(before.cells()).into_iter().zip(ranks) {
                before.set(cell, rank);
            }
            let (direction, merging, mut after) = (Direction::ALL[way], if is_chain { Merging::Chain } else { Merging::Once }, before);
            let slide = after.slide(direction, merging, TOP_RANK);
            prop_assert_eq!(slide.is_some(), after != before);

            let value = |board: &Board| board.tiles().map(|(_, rank)| 1_u32 << rank).sum::<u32>();
            prop_assert_eq!(value(&after), value(&before));
            let is_inside = |[x, y]: Cell| x < width.into() && y < height.into();
            for (cell, rank) in after.tiles() {
                let ahead = direction.from(cell);
                prop_assert!(rank <= TOP_RANK && (!is_inside(ahead) || after.get(ahead) > 0));
                prop_assert!(!is_chain || rank == TOP_RANK || after.get(ahead) != rank);
                if let Some(Slide { moves, merges }) = &slide {
                    let sources: Vec<u8> = moves.iter().filter(|(_, to, _)| *to == cell).map(|(from, ..)| before.get(*from)).collect();
                    prop_assert_eq!(sources.iter().map(|rank| 1_u32 << rank).sum::<u32>(), 1 << rank);
                    prop_assert_eq!(merges.iter().filter(|(at, _)| *at == cell).count(), sources.len() - 1);
                    prop_assert!(is_chain || sources.len() <= 2);
                }
            }
        }
    }
}
