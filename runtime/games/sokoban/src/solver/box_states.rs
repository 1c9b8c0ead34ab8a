//! Where one box can go when nothing else moves.
//!
//! A box in a doorway splits the floor, and what can be done with it depends on the part that the
//! player is in. A box state is a box's square together with that part. Only moving the box itself
//! changes its state.

use std::ops::Range;

use super::board::{BoxMove, SearchBoard, SearchDirection, Square, WALL};
use super::budget::{BudgetTracker, SearchResult};

pub(super) type BoxState = u32;

/// What listing the successors of one box state costs.
pub(super) const STEPS_PER_BOX_STATE: usize = 8;

/// A square's place in a depth-first search of the floor.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// When the search came here, from 1. It is 0 for a square that is not open.
    order: u32,
    /// The order just past that of the last square below this one.
    end: u32,
    /// The earliest order that the squares below this one touch.
    low: u32,
    parent: Square,
}

/// Every state of one box, numbered.
pub(super) struct BoxStates {
    visits: Vec<Visit>,
    /// Each square's first box state, which is for a player in none of the parts that it cuts off.
    first: Vec<BoxState>,
    /// Each box state's square, and the orders of the squares in its part.
    parts: Vec<(Square, Range<u32>)>,
}

impl BoxStates {
    pub(super) fn new(
        board: &SearchBoard,
        is_open: impl Fn(Square) -> bool,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Self> {
        let visits = depth_first_search(board, is_open, tracker)?;
        let mut first = Vec::with_capacity(board.size() + 1);
        let mut parts = Vec::with_capacity(2 * board.size());
        for (square, visit) in (0..).zip(&visits) {
            tracker.count_steps(2)?;
            first.push(parts.len() as BoxState);
            parts.push((square, 0..0));
            for next in board.neighbours(square) {
                let below = visits[next as usize];
                if square != WALL && below.parent == square && below.low >= visit.order {
                    parts.push((square, below.order..below.end));
                }
            }
        }
        first.push(parts.len() as BoxState);
        Ok(Self {
            visits,
            first,
            parts,
        })
    }

    pub(super) fn count(&self) -> usize {
        self.parts.len()
    }

    pub(super) fn is_open(&self, square: Square) -> bool {
        self.visits[square as usize].order != 0
    }

    pub(super) fn square(&self, box_state: BoxState) -> Square {
        self.parts[box_state as usize].0
    }

    #[inline]
    pub(super) fn all_at(&self, square: Square) -> Range<BoxState> {
        self.first[square as usize]..self.first[square as usize + 1]
    }

    #[inline]
    pub(super) fn of(&self, square: Square, player: Square) -> BoxState {
        let (all, order) = (self.all_at(square), self.visits[player as usize].order);
        (all.start + 1..all.end)
            .find(|&box_state| self.parts[box_state as usize].1.contains(&order))
            .unwrap_or(all.start)
    }

    /// The moves out of a box state, each with the box state that it leads to.
    pub(super) fn successors(
        &self,
        board: &SearchBoard,
        direction: SearchDirection,
        box_state: BoxState,
    ) -> impl Iterator<Item = (BoxMove, BoxState)> {
        board
            .box_moves(direction, self.square(box_state))
            .filter(move |box_move| {
                self.is_open(box_move.to)
                    && self.is_open(box_move.player_before)
                    && self.is_open(box_move.player_after)
                    && self.of(box_move.from, box_move.player_before) == box_state
            })
            .map(|box_move| (box_move, self.of(box_move.to, box_move.player_after)))
    }

    /// Every box state that a box can be brought to from one of `starts`, nearest first.
    pub(super) fn explore(
        &self,
        board: &SearchBoard,
        direction: SearchDirection,
        starts: impl IntoIterator<Item = BoxState>,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Vec<Reached>> {
        let mut is_seen = vec![false; self.count()];
        let mut reached = Vec::with_capacity(self.count());
        for box_state in starts {
            is_seen[box_state as usize] = true;
            reached.push(Reached {
                box_state,
                predecessor: None,
            });
        }
        let mut head = 0;
        while let Some(&Reached { box_state, .. }) = reached.get(head) {
            tracker.count_steps(STEPS_PER_BOX_STATE)?;
            for (box_move, box_state) in self.successors(board, direction, box_state) {
                if !std::mem::replace(&mut is_seen[box_state as usize], true) {
                    let predecessor = Some((head as u32, box_move));
                    reached.push(Reached {
                        box_state,
                        predecessor,
                    });
                }
            }
            head += 1;
        }
        Ok(reached)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Reached {
    pub(super) box_state: BoxState,
    /// The earlier entry that it was reached from, and how.
    pub(super) predecessor: Option<(u32, BoxMove)>,
}

/// Tarjan's depth-first search for cut vertices, with a stack of its own because a corridor can be very long.
fn depth_first_search(
    board: &SearchBoard,
    is_open: impl Fn(Square) -> bool,
    tracker: &mut BudgetTracker<'_>,
) -> SearchResult<Vec<Visit>> {
    let mut visits = vec![Visit::default(); board.size()];
    let (mut stack, mut clock) = (Vec::with_capacity(board.size()), 1);
    for root in board.squares().filter(|&root| is_open(root)) {
        if visits[root as usize].order == 0 {
            stack.push((root, 0));
        }
        while let Some((square, side)) = stack.last_mut() {
            let (square, here) = (*square, *square as usize);
            if *side == 0 {
                tracker.count_steps(6)?;
                visits[here].order = clock;
                visits[here].low = clock;
                clock += 1;
            }
            if let Some(&next) = board.neighbours(square).get(*side) {
                *side += 1;
                let order = visits[next as usize].order;
                if order != 0 {
                    visits[here].low = visits[here].low.min(order);
                } else if next != WALL && is_open(next) {
                    visits[next as usize].parent = square;
                    stack.push((next, 0));
                }
            } else {
                stack.pop();
                visits[here].end = clock;
                let Visit { low, parent, .. } = visits[here];
                visits[parent as usize].low = visits[parent as usize].low.min(low);
            }
        }
    }
    Ok(visits)
}
