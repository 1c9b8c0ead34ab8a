//! Where one box can go when nothing else moves.
//!
//! A box in a doorway parts the floor, and what can be done with it depends on the part that the
//! player is in. A stance is a box's square together with that part. Only moving the box itself
//! changes its stance.

use std::ops::Range;

use super::board::{Board, Motion, Shift, Square, WALL};
use super::meter::{Meter, Metered};

pub(super) type Stance = u32;

/// What listing the exits of one stance costs.
pub(super) const STEPS_PER_STANCE: usize = 8;

/// A square's place in a depth-first walk of the floor.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// When the walk came here, from 1. It is 0 for a square that is not open.
    order: u32,
    /// The order just past that of the last square below this one.
    end: u32,
    /// The earliest order that the squares below this one touch.
    low: u32,
    parent: Square,
}

pub(super) struct Stances {
    visits: Vec<Visit>,
    /// Each square's first stance, which is for a player in none of the parts that it cuts off.
    first: Vec<Stance>,
    /// Each stance's square, and the orders of the squares in its part.
    parts: Vec<(Square, Range<u32>)>,
}

impl Stances {
    pub(super) fn new(
        board: &Board,
        is_open: impl Fn(Square) -> bool,
        meter: &mut Meter<'_>,
    ) -> Metered<Self> {
        let visits = walk_depth_first(board, is_open, meter)?;
        let mut first = Vec::with_capacity(board.size() + 1);
        let mut parts = Vec::with_capacity(2 * board.size());
        for (square, visit) in (0..).zip(&visits) {
            meter.spend(2)?;
            first.push(parts.len() as Stance);
            parts.push((square, 0..0));
            for next in board.neighbours(square) {
                let below = visits[next as usize];
                if square != WALL && below.parent == square && below.low >= visit.order {
                    parts.push((square, below.order..below.end));
                }
            }
        }
        first.push(parts.len() as Stance);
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

    pub(super) fn square(&self, stance: Stance) -> Square {
        self.parts[stance as usize].0
    }

    #[inline]
    pub(super) fn all_at(&self, square: Square) -> Range<Stance> {
        self.first[square as usize]..self.first[square as usize + 1]
    }

    #[inline]
    pub(super) fn of(&self, square: Square, player: Square) -> Stance {
        let (all, order) = (self.all_at(square), self.visits[player as usize].order);
        (all.start + 1..all.end)
            .find(|&stance| self.parts[stance as usize].1.contains(&order))
            .unwrap_or(all.start)
    }

    /// The moves out of a stance, each with the stance that it leads to.
    pub(super) fn exits(
        &self,
        board: &Board,
        motion: Motion,
        stance: Stance,
    ) -> impl Iterator<Item = (Shift, Stance)> {
        board
            .shifts(motion, self.square(stance))
            .filter(move |shift| {
                self.is_open(shift.to)
                    && self.is_open(shift.player_before)
                    && self.is_open(shift.player_after)
                    && self.of(shift.from, shift.player_before) == stance
            })
            .map(|shift| (shift, self.of(shift.to, shift.player_after)))
    }

    /// Every stance that a box can be brought to from one of `starts`, nearest first.
    pub(super) fn explore(
        &self,
        board: &Board,
        motion: Motion,
        starts: impl IntoIterator<Item = Stance>,
        meter: &mut Meter<'_>,
    ) -> Metered<Vec<Reached>> {
        let mut is_seen = vec![false; self.count()];
        let mut reached = Vec::with_capacity(self.count());
        for stance in starts {
            is_seen[stance as usize] = true;
            reached.push(Reached { stance, by: None });
        }
        let mut head = 0;
        while let Some(&Reached { stance, .. }) = reached.get(head) {
            meter.spend(STEPS_PER_STANCE)?;
            for (shift, stance) in self.exits(board, motion, stance) {
                if !std::mem::replace(&mut is_seen[stance as usize], true) {
                    let by = Some((head as u32, shift));
                    reached.push(Reached { stance, by });
                }
            }
            head += 1;
        }
        Ok(reached)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Reached {
    pub(super) stance: Stance,
    /// The earlier entry that it was reached from, and how.
    pub(super) by: Option<(u32, Shift)>,
}

/// Tarjan's walk for cut vertices, with a stack of its own because a corridor can be very long.
fn walk_depth_first(
    board: &Board,
    is_open: impl Fn(Square) -> bool,
    meter: &mut Meter<'_>,
) -> Metered<Vec<Visit>> {
    let mut visits = vec![Visit::default(); board.size()];
    let (mut stack, mut clock) = (Vec::with_capacity(board.size()), 1);
    for root in board.squares().filter(|&root| is_open(root)) {
        if visits[root as usize].order == 0 {
            stack.push((root, 0));
        }
        while let Some((square, way)) = stack.last_mut() {
            let (square, here) = (*square, *square as usize);
            if *way == 0 {
                meter.spend(6)?;
                (visits[here].order, visits[here].low) = (clock, clock);
                clock += 1;
            }
            if let Some(&next) = board.neighbours(square).get(*way) {
                *way += 1;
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
