//! The bot: expectimax over its moves and the tiles that may come.

use playbench_sim::Direction;
use playbench_sim::board::{Board, Merging};

/// It looks this many moves ahead, and one more on a nearly full board.
const DEPTH: u8 = 2;
const MAX_EMPTY_CELLS_FOR_DEEPER_SEARCH: usize = 3;
/// Of more empty cells than this, only so many are tried for the new tile.
const MAX_SAMPLED_CELLS: usize = 6;
/// The score of a board with no move, which is lower than any other.
const GAME_OVER_SCORE: f64 = -1e12;

struct Expectimax {
    max_rank: u8,
    chance_of_four: f64,
}

pub(super) fn best_move(board: &Board, max_rank: u8, chance_of_four: f64) -> Option<Direction> {
    let depth = DEPTH + u8::from(board.empty_cells().count() <= MAX_EMPTY_CELLS_FOR_DEEPER_SEARCH);
    Expectimax {
        max_rank,
        chance_of_four,
    }
    .best(board, depth)
    .map(|(direction, _)| direction)
}

impl Expectimax {
    fn best(&self, board: &Board, depth: u8) -> Option<(Direction, f64)> {
        let score = |direction| {
            Some((
                direction,
                self.expected_score(
                    &board.slid(direction, Merging::Once, self.max_rank)?,
                    depth - 1,
                ),
            ))
        };
        Direction::ALL
            .into_iter()
            .filter_map(score)
            .max_by(|(_, a), (_, b)| a.total_cmp(b))
    }

    /// The average score of a board, once it has its new tile.
    fn expected_score(&self, board: &Board, depth: u8) -> f64 {
        if depth == 0 {
            return score(board);
        }
        let step = board
            .empty_cells()
            .count()
            .div_ceil(MAX_SAMPLED_CELLS)
            .max(1);
        let (mut sum, mut cells) = (0.0, 0.0_f64);
        for cell in board.empty_cells().step_by(step) {
            for (rank, chance) in [(1, 1.0 - self.chance_of_four), (2, self.chance_of_four)] {
                let mut next = *board;
                next.set(cell, rank);
                sum += chance
                    * self
                        .best(&next, depth)
                        .map_or(GAME_OVER_SCORE, |(_, score)| score);
            }
            cells += 1.0;
        }
        sum / cells.max(1.0)
    }
}

/// A board is good if it has room, has equal neighbours, and has its high tiles in order along each line.
fn score(board: &Board) -> f64 {
    let [width, height] = [board.size().width, board.size().height].map(usize::from);
    let rows = (0..height).map(|y| line_score((0..width).map(|x| board.get([x, y]))));
    let columns = (0..width).map(|x| line_score((0..height).map(|y| board.get([x, y]))));
    rows.chain(columns).sum::<i64>() as f64
}

fn line_score(ranks: impl Iterator<Item = u8>) -> i64 {
    let (mut score, mut rising, mut falling, mut last) = (0, 0, 0, None);
    for rank in ranks.map(i64::from) {
        let weight = rank * rank * rank;
        score += if rank == 0 { 40 } else { -weight };
        if let Some(last) = last.replace(weight) {
            score += if weight == last && rank > 0 { 60 } else { 0 };
            rising += (weight - last).max(0);
            falling += (last - weight).max(0);
        }
    }
    score - 5 * rising.min(falling)
}
