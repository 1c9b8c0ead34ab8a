//! Corral deadlocks, found by a small search with only the boxes around one corral, and cached.
//!
//! The other boxes are taken away, and so is any box that is pushed out of the corral. Fewer boxes
//! never make a level harder, so if those left cannot all reach goals, it is a deadlock.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::board::{SearchBoard, SearchDirection, Square};
use super::budget::{BudgetTracker, SearchResult};
use super::corral::{Corral, PositionView};
use super::freeze::FreezeDetector;
use super::layout::{BLOCKED, Layout, REACHABLE_AREA, Regions};
use super::transposition::{NodeId, TranspositionTable};

/// A search that meets more positions than this takes the corral for no deadlock.
const MAX_POSITIONS: NodeId = 100;

pub(super) struct CorralDeadlocks {
    /// Whether each barrier tried so far is a deadlock.
    known: TranspositionTable<bool>,
    seen: TranspositionTable<()>,
    /// The open list: positions to try, those with the fewest boxes first.
    open_list: BinaryHeap<Reverse<(usize, NodeId)>>,
    corral: Corral,
    freeze_detector: FreezeDetector,
    layout: Layout,
    regions: Regions,
    child_regions: Regions,
    boxes: Vec<Square>,
    barrier_key: Vec<u64>,
}

impl CorralDeadlocks {
    pub(super) fn new(board: &SearchBoard) -> Self {
        let layout = Layout::start(board);
        Self {
            known: TranspositionTable::new(layout.key().len()),
            seen: TranspositionTable::new(layout.key().len()),
            open_list: BinaryHeap::new(),
            corral: Corral::new(board),
            freeze_detector: FreezeDetector::new(board),
            layout,
            regions: Regions::new(board),
            child_regions: Regions::new(board),
            boxes: Vec::new(),
            barrier_key: Vec::new(),
        }
    }

    /// Whether a corral beside the box at `pushed` is a deadlock.
    pub(super) fn is_deadlock(
        &mut self,
        view: PositionView<'_>,
        pushed: Square,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<bool> {
        let around = view.board.neighbours(pushed);
        let labels = around.map(|square| view.regions.label(square));
        for (index, region) in labels.into_iter().enumerate() {
            if region == REACHABLE_AREA || region == BLOCKED || labels[..index].contains(&region) {
                continue;
            }
            self.corral.start(view, region);
            self.corral.add_adjacent_boxes(view);
            if self.is_barrier_deadlock(view, tracker)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_barrier_deadlock(
        &mut self,
        view: PositionView<'_>,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<bool> {
        tracker.count_steps(2 * view.board.size())?;
        self.layout.set(self.corral.barrier(), view.layout.player());
        self.regions.normalize_player(view.board, &mut self.layout);
        if let Some(id) = self.known.find(self.layout.key()) {
            return Ok(self.known.value(id));
        }
        self.layout.key().clone_into(&mut self.barrier_key);
        let is_deadlock = self.search(view, tracker)?;
        self.known.add(&self.barrier_key, is_deadlock, tracker)?;
        Ok(is_deadlock)
    }

    /// Whether the boxes in `self.layout` are a proved deadlock.
    fn search(
        &mut self,
        view: PositionView<'_>,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<bool> {
        self.seen.clear();
        self.open_list.clear();
        let root = self.seen.add(self.layout.key(), (), tracker)?;
        self.open_list
            .push(Reverse((self.corral.barrier().len(), root)));
        while let Some(Reverse((_, id))) = self.open_list.pop() {
            self.layout.load(self.seen.key(id));
            let is_solved = self.layout.boxes().all(|at| view.board.is_goal(at));
            if is_solved || self.seen.len() > MAX_POSITIONS {
                return Ok(false);
            }
            match self.known.find(self.layout.key()) {
                Some(barrier) if self.known.value(barrier) => {}
                Some(_) => return Ok(false),
                None => self.expand(view, tracker)?,
            }
        }
        Ok(true)
    }

    fn expand(
        &mut self,
        view: PositionView<'_>,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<()> {
        let PositionView {
            board, distances, ..
        } = view;
        let layout = &mut self.layout;
        self.boxes.clear();
        self.boxes.extend(layout.boxes());
        tracker.count_steps(2 * board.size())?;
        self.regions.normalize_player(board, layout);
        for push in (self.boxes.iter())
            .flat_map(|&square| board.box_moves(SearchDirection::Forward, square))
        {
            let is_legal = self.regions.is_reachable(push.player_before) && layout.is_free(push.to);
            if !is_legal || !distances.allows(push) {
                continue;
            }
            tracker.count_steps(32 + board.size())?;
            layout.move_box(push.from, push.to);
            if !self
                .freeze_detector
                .is_deadlock(board, distances, layout, push.to)
            {
                let has_escaped = !self.corral.contains(push.to);
                if has_escaped {
                    layout.toggle(push.to);
                }
                layout.place_player(push.player_after);
                self.child_regions.normalize_player(board, layout);
                if self.seen.find(layout.key()).is_none() {
                    let id = self.seen.add(layout.key(), (), tracker)?;
                    let boxes = self.boxes.len() - usize::from(has_escaped);
                    self.open_list.push(Reverse((boxes, id)));
                }
                // This position less a box can be solved if any other that follows it can.
                if has_escaped {
                    return Ok(());
                }
            }
            layout.move_box(push.to, push.from);
        }
        Ok(())
    }
}
