//! PI-corral pruning. A corral is floor that the player cannot reach, and its barrier is the boxes
//! around it.
//!
//! Suppose that some box of the barrier has to move, and that whichever moves first can only go
//! inward (I), by a push that the player can make right now (P). Then any solution can make that
//! push before all its others, since it gets in the way of nothing outside. So no other push need
//! be tried, and the fewest pushes stay the same.

use super::board::{BoxMove, SearchBoard, SearchDirection, Square};
use super::budget::{BudgetTracker, SearchResult};
use super::distances::DistanceTable;
use super::layout::{BLOCKED, Label, Layout, REACHABLE_AREA, Regions};

/// A position with all its regions labelled.
#[derive(Clone, Copy)]
pub(super) struct PositionView<'a> {
    pub(super) board: &'a SearchBoard,
    pub(super) distances: &'a DistanceTable,
    pub(super) layout: &'a Layout,
    pub(super) regions: &'a Regions,
}

/// A corral as it is being grown.
pub(super) struct Corral {
    is_member: Vec<bool>,
    members: Vec<Square>,
    barrier: Vec<Square>,
    pushes: Vec<BoxMove>,
}

impl Corral {
    pub(super) fn new(board: &SearchBoard) -> Self {
        Self {
            is_member: vec![false; board.size()],
            members: Vec::new(),
            barrier: Vec::new(),
            pushes: Vec::new(),
        }
    }

    /// Cuts `pushes` down to those of the PI-corral that has the fewest, if there is one.
    pub(super) fn prune(
        &mut self,
        view: PositionView<'_>,
        pushes: &mut Vec<BoxMove>,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<()> {
        for region in REACHABLE_AREA + 1..=view.regions.count() {
            self.start(view, region);
            if self.grow(view) && self.pushes.len() < pushes.len() && self.is_unfinished(view) {
                pushes.clone_from(&self.pushes);
            }
            tracker.count_steps(2 * self.members.len() + 8 * self.barrier.len())?;
        }
        Ok(())
    }

    /// Begins again with one region and the boxes beside it.
    pub(super) fn start(&mut self, view: PositionView<'_>, region: Label) {
        for square in self.members.drain(..) {
            self.is_member[square as usize] = false;
        }
        self.barrier.clear();
        self.pushes.clear();
        self.add_region(view, region);
    }

    /// Adds the boxes that touch the barrier.
    pub(super) fn add_adjacent_boxes(&mut self, view: PositionView<'_>) {
        for index in 0..self.barrier.len() {
            self.add_boxes_around(view, self.barrier[index]);
        }
    }

    pub(super) fn barrier(&self) -> &[Square] {
        &self.barrier
    }

    /// Whether a square is inside or on the barrier.
    pub(super) fn contains(&self, square: Square) -> bool {
        self.is_member[square as usize]
    }

    fn add_region(&mut self, view: PositionView<'_>, region: Label) {
        for &square in view.regions.squares(region) {
            self.is_member[square as usize] = true;
            self.members.push(square);
            self.add_boxes_around(view, square);
        }
    }

    fn add_boxes_around(&mut self, view: PositionView<'_>, square: Square) {
        for next in view.board.neighbours(square) {
            if view.layout.has_box(next) && !self.contains(next) {
                self.add_box(next);
            }
        }
    }

    fn add_box(&mut self, square: Square) {
        self.is_member[square as usize] = true;
        self.members.push(square);
        self.barrier.push(square);
    }

    /// Adds whatever blocks a push of the barrier. False if a box can be pushed outward.
    fn grow(&mut self, view: PositionView<'_>) -> bool {
        let PositionView { board, regions, .. } = view;
        let mut head = 0;
        while let Some(&square) = self.barrier.get(head) {
            for push in board.box_moves(SearchDirection::Forward, square) {
                let is_blocked = self.contains(push.player_before)
                    || (self.contains(push.to) && view.layout.has_box(push.to));
                if is_blocked || !view.distances.allows(push) {
                    continue;
                }
                let can_stand = regions.is_reachable(push.player_before);
                let obstacle = if can_stand {
                    push.to
                } else {
                    push.player_before
                };
                match regions.label(obstacle) {
                    REACHABLE_AREA => return false,
                    BLOCKED => self.add_box(obstacle),
                    region if !self.contains(obstacle) => self.add_region(view, region),
                    _ => {}
                }
                if can_stand && view.layout.is_free(push.to) {
                    self.pushes.push(push);
                }
            }
            head += 1;
        }
        true
    }

    /// Whether a box of the barrier has to move. An empty goal asks for that only if none is spare.
    fn is_unfinished(&self, PositionView { board, layout, .. }: PositionView<'_>) -> bool {
        self.members.iter().any(|&square| {
            if layout.has_box(square) {
                !board.is_goal(square)
            } else {
                board.is_goal(square) && !board.has_spare_goals()
            }
        })
    }
}
