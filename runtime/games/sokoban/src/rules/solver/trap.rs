//! A table of small deadlocks, learned by searching with only the boxes around one shut region.
//!
//! The other boxes are taken away, and so is any box that is pushed out of the corral. Fewer boxes
//! never make a level harder, so if those left cannot all reach goals, the position is lost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::board::{Board, Motion, Square};
use super::corral::{Corral, Scene};
use super::freeze::Freezer;
use super::layout::{BLOCKED, Layout, PLAYER_REGION, Regions};
use super::meter::{Meter, Metered};
use super::store::{Id, Store};

/// A search that meets more positions than this gives the corral the benefit of the doubt.
const MAX_POSITIONS: Id = 100;

pub(super) struct Traps {
    /// Whether each fence tried so far is a deadlock.
    known: Store<bool>,
    seen: Store<()>,
    /// Positions to try, those with the fewest boxes first.
    waiting: BinaryHeap<Reverse<(usize, Id)>>,
    corral: Corral,
    freezer: Freezer,
    layout: Layout,
    regions: Regions,
    child_regions: Regions,
    boxes: Vec<Square>,
    fence_key: Vec<u64>,
}

impl Traps {
    pub(super) fn new(board: &Board) -> Self {
        let layout = Layout::start(board);
        Self {
            known: Store::new(layout.key().len()),
            seen: Store::new(layout.key().len()),
            waiting: BinaryHeap::new(),
            corral: Corral::new(board),
            freezer: Freezer::new(board),
            layout,
            regions: Regions::new(board),
            child_regions: Regions::new(board),
            boxes: Vec::new(),
            fence_key: Vec::new(),
        }
    }

    /// Whether a shut region beside the box at `pushed` is a deadlock.
    pub(super) fn is_deadlock(
        &mut self,
        scene: Scene<'_>,
        pushed: Square,
        meter: &mut Meter<'_>,
    ) -> Metered<bool> {
        let around = scene.board.neighbours(pushed);
        let labels = around.map(|square| scene.regions.label(square));
        for (index, region) in labels.into_iter().enumerate() {
            if region == PLAYER_REGION || region == BLOCKED || labels[..index].contains(&region) {
                continue;
            }
            self.corral.start(scene, region);
            self.corral.thicken(scene);
            if self.is_fence_stuck(scene, meter)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_fence_stuck(&mut self, scene: Scene<'_>, meter: &mut Meter<'_>) -> Metered<bool> {
        meter.spend(2 * scene.board.size())?;
        self.layout.set(self.corral.fence(), scene.layout.player());
        self.regions.settle_player(scene.board, &mut self.layout);
        if let Some(id) = self.known.find(self.layout.key()) {
            return Ok(self.known.value(id));
        }
        self.layout.key().clone_into(&mut self.fence_key);
        let is_stuck = self.search(scene, meter)?;
        self.known.add(&self.fence_key, is_stuck, meter)?;
        Ok(is_stuck)
    }

    /// Whether the boxes in `self.layout` are proved stuck.
    fn search(&mut self, scene: Scene<'_>, meter: &mut Meter<'_>) -> Metered<bool> {
        self.seen.clear();
        self.waiting.clear();
        let root = self.seen.add(self.layout.key(), (), meter)?;
        self.waiting
            .push(Reverse((self.corral.fence().len(), root)));
        while let Some(Reverse((_, id))) = self.waiting.pop() {
            self.layout.load(self.seen.key(id));
            let is_solved = self.layout.boxes().all(|at| scene.board.is_goal(at));
            if is_solved || self.seen.len() > MAX_POSITIONS {
                return Ok(false);
            }
            match self.known.find(self.layout.key()) {
                Some(fence) if self.known.value(fence) => {}
                Some(_) => return Ok(false),
                None => self.expand(scene, meter)?,
            }
        }
        Ok(true)
    }

    fn expand(&mut self, scene: Scene<'_>, meter: &mut Meter<'_>) -> Metered<()> {
        let Scene { board, chart, .. } = scene;
        let layout = &mut self.layout;
        self.boxes.clear();
        self.boxes.extend(layout.boxes());
        meter.spend(2 * board.size())?;
        self.regions.settle_player(board, layout);
        for push in (self.boxes.iter()).flat_map(|&square| board.shifts(Motion::Push, square)) {
            let is_legal = self.regions.can_walk_to(push.player_before) && layout.is_free(push.to);
            if !is_legal || !chart.allows(push) {
                continue;
            }
            meter.spend(32 + board.size())?;
            layout.move_box(push.from, push.to);
            if !self.freezer.is_deadlock(board, chart, layout, push.to) {
                let has_escaped = !self.corral.contains(push.to);
                if has_escaped {
                    layout.toggle(push.to);
                }
                layout.place_player(push.player_after);
                self.child_regions.settle_player(board, layout);
                if self.seen.find(layout.key()).is_none() {
                    let id = self.seen.add(layout.key(), (), meter)?;
                    let boxes = self.boxes.len() - usize::from(has_escaped);
                    self.waiting.push(Reverse((boxes, id)));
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
