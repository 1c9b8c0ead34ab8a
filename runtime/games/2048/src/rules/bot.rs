//! The bot: expectimax over its moves and the tiles that may come.

use playbench_sim::Direction;
use playbench_sim::board::{Board, Merging};

/// It looks this many moves ahead, and one more once so few cells are empty.
const DEPTH: u8 = 2;
const CROWDED: usize = 3;
/// Of more empty cells than this, only so many are tried for the new tile.
const TRIED_CELLS: usize = 6;
/// What a board with no move is worth, which is less than any other.
const LOST: f64 = -1e12;

struct Search {
    top: u8,
    chance_of_four: f64,
}

pub(super) fn best_move(board: &Board, top: u8, chance_of_four: f64) -> Option<Direction> {
    let depth = DEPTH + u8::from(board.empty_cells().count() <= CROWDED);
    Search {
        top,
        chance_of_four,
    }
    .best(board, depth)
    .map(|(direction, _)| direction)
}

impl Search {
    fn best(&self, board: &Board, depth: u8) -> Option<(Direction, f64)> {
        let worth = |direction| {
            Some((
                direction,
                self.expected(&board.slid(direction, Merging::Once, self.top)?, depth - 1),
            ))
        };
        Direction::ALL
            .into_iter()
            .filter_map(worth)
            .max_by(|(_, a), (_, b)| a.total_cmp(b))
    }

    /// What a board is worth on average, once it has its new tile.
    fn expected(&self, board: &Board, depth: u8) -> f64 {
        if depth == 0 {
            return worth(board);
        }
        let stride = board.empty_cells().count().div_ceil(TRIED_CELLS).max(1);
        let (mut sum, mut cells) = (0.0, 0.0_f64);
        for cell in board.empty_cells().step_by(stride) {
            for (rank, chance) in [(1, 1.0 - self.chance_of_four), (2, self.chance_of_four)] {
                let mut next = *board;
                next.set(cell, rank);
                sum += chance * self.best(&next, depth).map_or(LOST, |(_, worth)| worth);
            }
            cells += 1.0;
        }
        sum / cells.max(1.0)
    }
}

/// A board is good if it has room, has equal neighbours, and has its high tiles in order along each line.
fn worth(board: &Board) -> f64 {
    let [width, height] = [board.size().width, board.size().height].map(usize::from);
    let rows = (0..height).map(|y| line_worth((0..width).map(|x| board.get([x, y]))));
    let columns = (0..width).map(|x| line_worth((0..height).map(|y| board.get([x, y]))));
    rows.chain(columns).sum::<i64>() as f64
}

fn line_worth(ranks: impl Iterator<Item = u8>) -> i64 {
    let (mut worth, mut rising, mut falling, mut last) = (0, 0, 0, None);
    for rank in ranks.map(i64::from) {
        let weight = rank * rank * rank;
        worth += if rank == 0 { 40 } else { -weight };
        if let Some(last) = last.replace(weight) {
            worth += if weight == last && rank > 0 { 60 } else { 0 };
            (rising, falling) = (
                rising + (weight - last).max(0),
                falling + (last - weight).max(0),
            );
        }
    }
    worth - 5 * rising.min(falling)
}
