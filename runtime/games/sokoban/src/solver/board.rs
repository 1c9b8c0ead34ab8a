//! A level cut down to the squares that can matter, numbered for the search.

use super::budget::{BudgetTracker, SearchResult};
use super::freeze::FreezeDetector;
use super::layout::Layout;
use crate::level::{Cell, Direction, Level};

/// A cell that the player could stand on were there no boxes, numbered from 1.
pub(super) type Square = u32;

/// Every cell that is no square. Its neighbours are itself, so no lookup needs an edge case.
pub(super) const WALL: Square = 0;

/// Which way a search runs: from the start by pushing, or from the end by pulling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SearchDirection {
    Forward,
    Backward,
}

impl SearchDirection {
    pub(super) fn reversed(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }
}

/// A push or a pull of one box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BoxMove {
    pub(super) from: Square,
    pub(super) to: Square,
    pub(super) player_before: Square,
    pub(super) player_after: Square,
}

/// The squares of a level, with their neighbours.
pub(super) struct SearchBoard {
    /// The cell of each square.
    pub(super) cells: Vec<Cell>,
    neighbours: Vec<[Square; 4]>,
    is_goal: Vec<bool>,
    pub(super) goals: Vec<Square>,
    pub(super) boxes: Vec<Square>,
    pub(super) player: Square,
}

impl SearchBoard {
    /// The player's area, with the cells in `fixed` taken for walls.
    pub(super) fn new(level: Level<'_>, fixed: &[Cell]) -> Self {
        let [width, height] = level.size();
        let mut numbers = vec![None; width * height];
        for &[x, y] in fixed {
            numbers[y * width + x] = Some(WALL);
        }
        let mut number = |cell @ [x, y]: Cell, cells: &mut Vec<Cell>| {
            if !level.is_open(cell) {
                return WALL;
            }
            *numbers[y * width + x].get_or_insert_with(|| {
                cells.push(cell);
                (cells.len() - 1) as Square
            })
        };
        let (mut cells, mut neighbours) = (vec![[usize::MAX; 2]], vec![[WALL; 4]]);
        let player = number(level.player(), &mut cells);
        while let Some(&cell) = cells.get(neighbours.len()) {
            neighbours.push(Direction::ALL.map(|side| number(side.from(cell), &mut cells)));
        }
        let is_goal: Vec<bool> = cells.iter().map(|&cell| level.is_goal(cell)).collect();
        let squares = 1..cells.len() as Square;
        Self {
            goals: squares.clone().filter(|&at| is_goal[at as usize]).collect(),
            boxes: squares
                .filter(|&at| level.tile(cells[at as usize]).has_box())
                .collect(),
            cells,
            neighbours,
            is_goal,
            player,
        }
    }

    /// The board without the boxes that can never move, or none if one of those is off its goal.
    pub(super) fn reduced(
        level: Level<'_>,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Option<Self>> {
        let mut board = Self::new(level, &[]);
        tracker.count_steps(8 * board.size())?;
        let fixed: Vec<Cell> = FreezeDetector::new(&board)
            .all_frozen(&board, &Layout::start(&board), |_| true)
            .iter()
            .map(|&square| board.cells[square as usize])
            .collect();
        if !fixed.is_empty() {
            tracker.count_steps(8 * board.size())?;
            board = Self::new(level, &fixed);
        }
        let boxes = level.boxes();
        let off_goals = boxes.iter().filter(|&&cell| !level.is_goal(cell)).count();
        let movable = board.boxes.iter().filter(|&&at| !board.is_goal(at)).count();
        Ok((movable == off_goals && board.boxes.len() <= board.goals.len()).then_some(board))
    }

    /// The length of a table indexed by square.
    pub(super) fn size(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        1..self.size() as Square
    }

    /// In the order of [`Direction::ALL`].
    #[inline]
    pub(super) fn neighbours(&self, square: Square) -> [Square; 4] {
        self.neighbours[square as usize]
    }

    #[inline]
    pub(super) fn is_goal(&self, square: Square) -> bool {
        self.is_goal[square as usize]
    }

    pub(super) fn has_spare_goals(&self) -> bool {
        self.goals.len() > self.boxes.len()
    }

    /// Where a search in this direction must bring the boxes.
    pub(super) fn targets(&self, direction: SearchDirection) -> &[Square] {
        match direction {
            SearchDirection::Forward => &self.goals,
            SearchDirection::Backward => &self.boxes,
        }
    }

    /// The moves by one square that the walls allow a box.
    #[inline]
    pub(super) fn box_moves(
        &self,
        direction: SearchDirection,
        from: Square,
    ) -> impl Iterator<Item = BoxMove> {
        let around = self.neighbours(from);
        (0..4).filter_map(move |side| {
            let to = around[side];
            let (player_before, player_after) = match direction {
                SearchDirection::Forward => (around[(side + 2) % 4], from),
                SearchDirection::Backward => (to, self.neighbours(to)[side]),
            };
            (to != WALL && player_before != WALL && player_after != WALL).then_some(BoxMove {
                from,
                to,
                player_before,
                player_after,
            })
        })
    }
}
