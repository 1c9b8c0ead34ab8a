//! Finds boxes that hold each other in place for good.
//!
//! Every box is suspected, and one that could be pushed if the unsuspected were gone is cleared,
//! until none can be. No box that is left can be the first of them to move.

use super::board::{Board, Square, WALL};
use super::chart::Chart;
use super::layout::Layout;

pub(super) struct Freezer {
    is_suspect: Vec<bool>,
    suspects: Vec<Square>,
    to_retry: Vec<Square>,
}

/// Whether a box can be pushed to a live square along either axis.
#[inline]
fn can_move(
    [left, up, right, down]: [Square; 4],
    is_clear: impl Fn(Square) -> bool,
    is_live: impl Fn(Square) -> bool,
) -> bool {
    let along = |one, other| is_clear(one) && is_clear(other) && (is_live(one) || is_live(other));
    along(left, right) || along(up, down)
}

impl Freezer {
    pub(super) fn new(board: &Board) -> Self {
        Self {
            is_suspect: vec![false; board.size()],
            suspects: Vec::new(),
            to_retry: Vec::new(),
        }
    }

    /// The boxes that no solution moves, in ascending order.
    pub(super) fn all_frozen(
        &mut self,
        board: &Board,
        layout: &Layout,
        is_live: impl Fn(Square) -> bool,
    ) -> &[Square] {
        self.suspects.clear();
        for square in layout.boxes() {
            self.suspect(board, layout, square, &is_live);
        }
        self.clear_the_movable(board, &is_live)
    }

    /// Whether the box just pushed to `square` leaves itself or another frozen off the goals.
    #[inline]
    pub(super) fn is_deadlock(
        &mut self,
        board: &Board,
        chart: &Chart,
        layout: &Layout,
        square: Square,
    ) -> bool {
        let is_live = |square| chart.is_live(square);
        self.suspects.clear();
        self.suspect(board, layout, square, &is_live);
        let mut head = 0;
        while let Some(&suspect) = self.suspects.get(head) {
            for next in board.neighbours(suspect) {
                if layout.has_box(next) && !self.is_suspect[next as usize] {
                    self.suspect(board, layout, next, &is_live);
                }
            }
            head += 1;
        }
        let frozen = self.clear_the_movable(board, &is_live);
        frozen.iter().any(|&square| !board.is_goal(square))
    }

    fn suspect(
        &mut self,
        board: &Board,
        layout: &Layout,
        square: Square,
        is_live: &impl Fn(Square) -> bool,
    ) {
        if !can_move(board.neighbours(square), |at| layout.is_free(at), is_live) {
            self.is_suspect[square as usize] = true;
            self.suspects.push(square);
        }
    }

    fn clear_the_movable(&mut self, board: &Board, is_live: &impl Fn(Square) -> bool) -> &[Square] {
        let is_suspect = &mut self.is_suspect;
        self.to_retry.clone_from(&self.suspects);
        while let Some(square) = self.to_retry.pop() {
            let around = board.neighbours(square);
            let is_clear = |at| at != WALL && !is_suspect[at as usize];
            if is_suspect[square as usize] && can_move(around, is_clear, is_live) {
                is_suspect[square as usize] = false;
                self.to_retry
                    .extend(around.into_iter().filter(|&at| is_suspect[at as usize]));
            }
        }
        self.suspects
            .retain(|&square| std::mem::take(&mut is_suspect[square as usize]));
        &self.suspects
    }
}
