//! Local search over grids: make a small edit, solve the result, and keep it unless it scores much worse.

use playbench_sim::Random;

use super::edits::Edit;
use super::{Locked, ShouldStop};
use crate::level::{Level, TileRows};
use crate::solver::{self, Budget, Mode, Solution};
use crate::trace::Trace;

/// What an edit costs apart from its searches, in states.
const STATES_PER_EDIT: u64 = 40;

/// One grid may take this part of the whole budget. One that needs more is passed over.
const GRIDS_PER_BUDGET: u64 = 40;

/// How much lower a score is still accepted at first. It falls to nothing as the budget is spent.
const FIRST_THRESHOLD: u64 = 12;

/// A grid whose fewest pushes are proved.
pub(super) struct Solved {
    pub(super) grid: TileRows,
    pub(super) solution: Solution,
    pub(super) trace: Trace,
    /// The fewest times that a solution comes back to a box.
    pub(super) returns: u32,
}

impl Solved {
    /// More for boxes that get in each other's way, and for pushes away from a goal. Length earns nothing.
    pub(super) fn interest(&self) -> i64 {
        i64::from(10 * self.returns + 2 * self.trace.pushes_away.min(6))
    }

    /// How many boxes start on a goal.
    pub(super) fn idle_boxes(&self) -> i64 {
        Level(&self.grid).boxes_on_goals() as i64
    }
}

pub(super) struct LocalSearch<'a> {
    pub(super) locked: &'a Locked,
    pub(super) changes_walls: bool,
    /// The budget.
    pub(super) states: u64,
    pub(super) should_stop: ShouldStop<'a>,
}

impl LocalSearch<'_> {
    /// Gives each grid that scored better than all before it, the best last.
    ///
    /// The fewest `returns` are sought only if `score` is good enough with none, or with those of the solution found.
    pub(super) fn run(
        &self,
        start: TileRows,
        random: &mut Random,
        score: impl Fn(&Solved) -> i64,
    ) -> Vec<Solved> {
        let (mut current, mut current_score) = (start, i64::MIN);
        let (mut improvements, mut best_score) = (Vec::new(), i64::MIN);
        let (mut grid, mut spent) = (current.clone(), 0);
        while spent < self.states && !(self.should_stop)() {
            let threshold = FIRST_THRESHOLD * (self.states - spent) / self.states;
            let least = current_score.saturating_sub(threshold as i64);
            let is_good = |solved: &Solved| score(solved) >= least;
            if let Some(solved) = self.solve(&grid, is_good, &mut spent) {
                (current, current_score) = (grid, score(&solved));
                if current_score > best_score {
                    best_score = current_score;
                    improvements.push(solved);
                }
            } else if improvements.is_empty() {
                // Until one grid is solvable, any is as good as another.
                current = grid;
            }
            grid = current.clone();
            while spent < self.states && !self.edit(&mut grid, random) {
                spent += 1 + (grid.len() * grid[0].len() / 64) as u64;
            }
        }
        improvements
    }

    /// Whether a random edit was possible.
    pub(super) fn edit(&self, grid: &mut TileRows, random: &mut Random) -> bool {
        Edit::random(Level(grid), self.changes_walls, random)
            .is_some_and(|edit| edit.apply(grid, self.locked))
    }

    /// None unless the grid's fewest pushes are proved, and it `is_good`.
    pub(super) fn solve(
        &self,
        grid: &TileRows,
        is_good: impl Fn(&Solved) -> bool,
        spent: &mut u64,
    ) -> Option<Solved> {
        let (level, budget) = (
            Level(grid),
            Budget::of_states(self.states / GRIDS_PER_BUDGET),
        );
        let outcome = solver::solve(level, Mode::FewestPushes, budget, self.should_stop);
        *spent += STATES_PER_EDIT + outcome.states;
        let solution = outcome.verdict.into_optimal()?;
        let mut solved = Solved {
            grid: grid.clone(),
            trace: Trace::of(level, &solution.lurd),
            solution,
            returns: 0,
        };
        let off_goals = level.boxes_off_goals() as u32;
        let is_good_with_none = is_good(&solved);
        solved.returns = solved.trace.box_changes - off_goals;
        if !is_good_with_none && !is_good(&solved) {
            return None;
        }
        if solved.returns > 0 {
            let (changes, states) = solver::fewest_box_changes(level, budget, self.should_stop);
            *spent += states;
            solved.returns = changes? - off_goals;
        }
        is_good(&solved).then_some(solved)
    }
}
