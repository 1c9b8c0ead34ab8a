//! The features of positions, and the advisors that choose moves by them.

use super::board::{BoxMove, Square};
use super::budget::{BudgetTracker, SearchResult};
use super::distances::DistanceTable;
use super::feature_space::feature;
use super::hotspots::Hotspots;
use super::macro_moves::{MacroMove, MacroMover};
use super::plan::PackingPlan;
use super::square_set::SquareSet;
use super::tree::SearchTree;

/// A cell of the feature space. The lower the better, and the first counts most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Features {
    pub(super) out_of_plan: u8,
    /// The steps of the packing plan that are still to do.
    pub(super) steps_left: u8,
    regions: u8,
    blocked_loops: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    pub(super) features: Features,
    /// The pairs of unpacked boxes of which one keeps the other from a goal.
    hotspots: u8,
}

impl Score {
    /// For each advisor, whether a move to this score does what it wants.
    pub(super) fn advice(self, before: Self, explores: bool) -> [bool; 6] {
        let (new, old) = (self.features, before.features);
        let keeps_plan = new.out_of_plan <= old.out_of_plan;
        let is_no_worse =
            keeps_plan && new.steps_left <= old.steps_left && new.regions <= old.regions;
        [
            new.out_of_plan < old.out_of_plan,
            new.steps_left < old.steps_left && keeps_plan,
            new.regions < old.regions,
            new.blocked_loops < old.blocked_loops && is_no_worse,
            self.hotspots < before.hotspots && is_no_worse,
            explores && new <= old,
        ]
    }
}

/// Scores a position, and each position that a macro move leads to from it.
pub(super) struct Scorer {
    pub(super) mover: MacroMover,
    hotspots: Hotspots,
    /// By square, for the box that is being moved: the plan's progress and its hotspots if it went there.
    progress: Vec<usize>,
    conflicts: Vec<u32>,
}

impl Scorer {
    pub(super) fn new(mover: MacroMover, hotspots: Hotspots) -> Self {
        Self {
            mover,
            hotspots,
            progress: Vec::new(),
            conflicts: Vec::new(),
        }
    }

    /// Gives the score of the position that `tree` has loaded. The moves of each box in `pushes` go into `scored`.
    pub(super) fn score(
        &mut self,
        (tree, distances): (&SearchTree<'_>, &DistanceTable),
        plan: &PackingPlan,
        pushes: &[BoxMove],
        scored: &mut Vec<(MacroMove, Score)>,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Score> {
        let (board, layout) = (tree.board, &tree.layout);
        tracker.count_steps(board.size() + 16 * board.boxes.len())?;
        let step = plan.progress(&SquareSet::new(board, layout.boxes()), &mut self.progress);
        let is_unpacked = |square: &Square| !plan.filled(step).contains(*square);
        let unpacked = layout.boxes().filter(is_unpacked);
        let hotspots = self.hotspots.count(unpacked, &mut self.conflicts);
        let urgent = Vec::from_iter(layout.boxes().filter(|&at| !plan.can_wait(at)));

        scored.clear();
        for of_one_box in pushes.chunk_by(|one, next| one.from == next.from) {
            let from = of_one_box[0].from;
            tracker.count_steps(board.size() / 2 + 4 * board.boxes.len())?;
            let others = SquareSet::new(board, layout.boxes().filter(|&at| at != from));
            let done = plan.progress(&others, &mut self.progress);
            let other_urgent = urgent.iter().copied().filter(|&at| at != from);
            let other_out_of_plan = plan.out_of_plan(done, other_urgent.clone());
            let mut other_hotspots = hotspots;
            if is_unpacked(&from) {
                other_hotspots -= self.hotspots.remove(from, &mut self.conflicts);
            }
            for &found in self.mover.moves(tree, from, tracker)? {
                if !distances.allows(found.box_move) {
                    continue;
                }
                tracker.count_steps(8)?;
                let to = found.box_move.to;
                let step = self.progress[to as usize];
                let out_of_plan = if step == done && plan.can_wait(to) {
                    other_out_of_plan
                } else {
                    plan.out_of_plan(step, other_urgent.clone().chain([to]))
                };
                let features = Features {
                    out_of_plan: feature(out_of_plan),
                    steps_left: feature(plan.steps_after(step)),
                    regions: feature(found.regions),
                    blocked_loops: feature(found.blocked_loops),
                };
                let is_packed = plan.filled(step).contains(to);
                let added = self.conflicts[to as usize] * u32::from(!is_packed);
                let hotspots = feature(other_hotspots + added);
                scored.push((found, Score { features, hotspots }));
            }
            if is_unpacked(&from) {
                self.hotspots.add(from, &mut self.conflicts);
            }
        }
        Ok(Score {
            features: Features {
                out_of_plan: feature(plan.out_of_plan(step, urgent.into_iter())),
                steps_left: feature(plan.steps_after(step)),
                regions: feature(tree.regions.count()),
                blocked_loops: feature(self.mover.blocked_loops(layout)),
            },
            hotspots: feature(hotspots),
        })
    }
}
