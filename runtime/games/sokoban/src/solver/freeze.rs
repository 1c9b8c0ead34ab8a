//! Freeze deadlocks: boxes that block each other for good.
//!
//! Every blocked box is a candidate. One that could be pushed if only the candidates were left is
//! removed, until none can be. No box that remains can be the first of them to move.

use super::board::{SearchBoard, Square, WALL};
use super::distances::DistanceTable;
use super::layout::Layout;

pub(super) struct FreezeDetector {
    is_candidate: Vec<bool>,
    candidates: Vec<Square>,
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

impl FreezeDetector {
    pub(super) fn new(board: &SearchBoard) -> Self {
        Self {
            is_candidate: vec![false; board.size()],
            candidates: Vec::new(),
            to_retry: Vec::new(),
        }
    }

    /// The boxes that no solution moves, in ascending order.
    pub(super) fn all_frozen(
        &mut self,
        board: &SearchBoard,
        layout: &Layout,
        is_live: impl Fn(Square) -> bool,
    ) -> &[Square] {
        self.candidates.clear();
        for square in layout.boxes() {
            self.add_if_blocked(board, layout, square, &is_live);
        }
        self.remove_movable(board, &is_live)
    }

    /// Whether the box just pushed to `square` leaves itself or another frozen off the goals.
    #[inline]
    pub(super) fn is_deadlock(
        &mut self,
        board: &SearchBoard,
        distances: &DistanceTable,
        layout: &Layout,
        square: Square,
    ) -> bool {
        let is_live = |square| distances.is_live(square);
        self.candidates.clear();
        self.add_if_blocked(board, layout, square, &is_live);
        let mut head = 0;
        while let Some(&candidate) = self.candidates.get(head) {
            for next in board.neighbours(candidate) {
                if layout.has_box(next) && !self.is_candidate[next as usize] {
                    self.add_if_blocked(board, layout, next, &is_live);
                }
            }
            head += 1;
        }
        let frozen = self.remove_movable(board, &is_live);
        frozen.iter().any(|&square| !board.is_goal(square))
    }

    fn add_if_blocked(
        &mut self,
        board: &SearchBoard,
        layout: &Layout,
        square: Square,
        is_live: &impl Fn(Square) -> bool,
    ) {
        if !can_move(board.neighbours(square), |at| layout.is_free(at), is_live) {
            self.is_candidate[square as usize] = true;
            self.candidates.push(square);
        }
    }

    fn remove_movable(
        &mut self,
        board: &SearchBoard,
        is_live: &impl Fn(Square) -> bool,
    ) -> &[Square] {
        let is_candidate = &mut self.is_candidate;
        self.to_retry.clone_from(&self.candidates);
        while let Some(square) = self.to_retry.pop() {
            let around = board.neighbours(square);
            let is_clear = |at| at != WALL && !is_candidate[at as usize];
            if is_candidate[square as usize] && can_move(around, is_clear, is_live) {
                is_candidate[square as usize] = false;
                self.to_retry
                    .extend(around.into_iter().filter(|&at| is_candidate[at as usize]));
            }
        }
        self.candidates
            .retain(|&square| std::mem::take(&mut is_candidate[square as usize]));
        &self.candidates
    }
}
