//! The packing plan: the steps that fill the goals, some of which park a box and fetch it later.
//!
//! It only guides the search, so it may be wrong.

use std::rc::Rc;

use super::board::{SearchBoard, SearchDirection, Square};
use super::budget::{BudgetTracker, SearchResult};
use super::distances::DistanceTable;
use super::layout::{boxes_of, extra_box};
use super::macro_moves::MacroMover;
use super::square_set::SquareSet;
use super::tree::{Path, SearchTree};

pub(super) struct PackingPlan {
    /// The squares that are filled after each step, from none to all the goals, and how many they are.
    steps: Vec<(SquareSet, usize)>,
    /// By square: a box here must be one of the first so many that the plan takes in, or be moved away.
    deadlines: Vec<usize>,
}

impl PackingPlan {
    /// From the positions of a search that has emptied the goals, or some of them.
    pub(super) fn new(
        board: &SearchBoard,
        pulls: &Rc<DistanceTable>,
        emptying: &Path,
        mover: &mut MacroMover,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Self> {
        let mut filled: Vec<Vec<Square>> = Vec::new();
        filled.extend(emptying.iter().map(|key| boxes_of(key).collect()));
        while let Some([_, rest @ ..]) = filled.last().map(Vec::as_slice) {
            filled.push(rest.to_vec());
        }
        let mut deadlines = vec![0; board.size()];
        let mut tree = SearchTree::new(board, SearchDirection::Backward, pulls, tracker)?;
        for (index, pair) in emptying.windows(2).enumerate().rev() {
            let count = filled[index].len();
            if filled[index + 1].len() < count
                && let Some(last) = extra_box(&pair[0], &pair[1])
            {
                tree.layout.load(&pair[0]);
                tree.label_regions(tracker)?;
                for pull in mover.moves(&tree, last, tracker)? {
                    deadlines[pull.box_move.to as usize] = count;
                }
                deadlines[last as usize] = count;
            }
        }
        let step = |squares: &Vec<Square>| (SquareSet::new(board, squares.clone()), squares.len());
        Ok(Self {
            steps: filled.iter().rev().map(step).collect(),
            deadlines,
        })
    }

    pub(super) fn steps_after(&self, step: usize) -> usize {
        self.steps.len() - 1 - step
    }

    pub(super) fn filled(&self, step: usize) -> &SquareSet {
        &self.steps[step].0
    }

    /// The last step that these boxes have done. For each square, `with_box` is set to the same with a box added there.
    pub(super) fn progress(&self, boxes: &SquareSet, with_box: &mut Vec<usize>) -> usize {
        with_box.clear();
        with_box.resize(self.deadlines.len(), 0);
        let mut done = 0;
        for (step, (filled, _)) in self.steps.iter().enumerate() {
            let mut missing = filled.difference(boxes);
            match (missing.next(), missing.next()) {
                (None, _) => done = step,
                (Some(square), None) => with_box[square as usize] = step,
                _ => {}
            }
        }
        for step in with_box {
            *step = done.max(*step);
        }
        done
    }

    /// Whether a box can stay on a square until the plan's last step.
    pub(super) fn can_wait(&self, square: Square) -> bool {
        self.deadlines[square as usize] == self.steps[self.steps.len() - 1].1
    }

    /// How many of these boxes the steps after `step` would shut out.
    pub(super) fn out_of_plan(&self, step: usize, boxes: impl Iterator<Item = Square>) -> usize {
        let (filled, count) = &self.steps[step];
        let mut steps_left = Vec::new();
        for square in boxes.filter(|&at| !self.can_wait(at) && !filled.contains(at)) {
            steps_left.push(self.deadlines[square as usize].saturating_sub(*count));
        }
        steps_left.sort_unstable();
        let late = (1_usize..).zip(steps_left);
        late.map(|(boxes, steps)| boxes.saturating_sub(steps))
            .max()
            .unwrap_or(0)
    }
}
