//! Solves grids on another thread: first any way at all, then in the fewest pushes and for their difficulty.

use std::collections::HashMap;

use playbench_editor::Job;

use crate::difficulty::Difficulty;
use crate::level::{Cell, Level, TileRows};
use crate::solver;
use crate::solver::{Budget, Mode, Solvability};

const BUDGET: Budget = Budget {
    states: 3_000_000,
    memory_bytes: 512 << 20,
};

/// Past this many grids, those that are no longer wanted are forgotten.
const MAX_CACHED: usize = 256;

/// What is known of a grid.
pub(super) struct SolverResult {
    pub(super) verdict: Solvability,
    pub(super) dead_squares: Vec<Cell>,
    pub(super) difficulty: Option<Difficulty>,
    /// Whether no further search will be made.
    pub(super) is_final: bool,
}

/// The solver's results by grid, filled in the background.
#[derive(Default)]
pub(super) struct SolverCache {
    known: HashMap<TileRows, SolverResult>,
    /// The grid that `job` is working on.
    subject: TileRows,
    job: Option<Job<SolverResult>>,
}

impl SolverCache {
    pub(super) fn result_for(&self, tiles: &TileRows) -> Option<&SolverResult> {
        self.known.get(tiles)
    }

    /// Keeps the search going on these grids. One on any other grid is cancelled.
    pub(super) fn solve(&mut self, ctx: &egui::Context, wanted: &[&TileRows]) {
        if let Some(result) = Job::finish(&mut self.job) {
            self.known.insert(std::mem::take(&mut self.subject), result);
        }
        if self.known.len() > MAX_CACHED + wanted.len() {
            self.known.retain(|tiles, _| wanted.contains(&tiles));
        }
        if self.job.is_some() && wanted.contains(&&self.subject) {
            return;
        }
        let unfinished = wanted
            .iter()
            .filter(|tiles| self.result_for(tiles).is_none_or(|known| !known.is_final));
        self.job = unfinished
            .min_by_key(|tiles| self.result_for(tiles).is_some())
            .map(|&tiles| {
                self.subject.clone_from(tiles);
                let so_far = self.known.get(tiles).map(|known| known.verdict.clone());
                let tiles = tiles.clone();
                Job::start_stoppable(ctx, move |should_stop| {
                    search(Level(&tiles), so_far, should_stop)
                })
            });
    }
}

fn search(
    level: Level<'_>,
    so_far: Option<Solvability>,
    should_stop: &dyn Fn() -> bool,
) -> SolverResult {
    let solve = |mode| solver::solve(level, mode, BUDGET, should_stop).verdict;
    let difficulty = so_far
        .as_ref()
        .and_then(|_| Difficulty::of(level, should_stop));
    let is_second_pass = so_far.is_some();
    let verdict = match so_far {
        None => solve(Mode::Quick),
        Some(Solvability::Solved(known)) if !known.is_optimal => {
            Solvability::Solved(solve(Mode::FewestPushes).into_optimal().unwrap_or(known))
        }
        Some(known) => known,
    };
    SolverResult {
        is_final: is_second_pass || !matches!(verdict, Solvability::Solved(_)),
        verdict,
        dead_squares: solver::dead_squares(level),
        difficulty,
    }
}
