//! Solves one level on several threads, each with searches of its own.

use std::sync::atomic::{AtomicBool, Ordering};

use super::fess::Runs;
use super::quick::Searches;
use super::{Budget, Mode, Solvability, solve, solve_with};
use crate::level::Level;

/// One thread searches alone for so many states, so that an easy level always gets the same solution.
const STATES_ALONE: u64 = 30_000;

/// More would each have too little memory.
const MAX_THREADS: usize = 5;

/// Like [`solve`], with each of the `threads` given the budget's states and a part of its memory.
///
/// The verdict is the same whenever there is one, but which solution comes first may differ from run to run.
pub fn solve_in_parallel(
    level: Level<'_>,
    mode: Mode,
    budget: Budget,
    threads: usize,
    should_stop: &(dyn Fn() -> bool + Sync),
) -> Solvability {
    if threads < 2 {
        return solve(level, mode, budget, should_stop).verdict;
    }
    let states = STATES_ALONE.min(budget.states);
    match solve(level, mode, Budget { states, ..budget }, should_stop).verdict {
        Solvability::Undecided => {}
        Solvability::Solved(solution) if mode == Mode::FewestPushes && !solution.is_optimal => {}
        decided => return decided,
    }
    let stride = threads.min(MAX_THREADS) - 1;
    let others_bytes = match mode {
        Mode::Quick => budget.memory_bytes / 2,
        Mode::FewestPushes => budget.memory_bytes / 4,
    };
    let is_decided = AtomicBool::new(false);
    let search = |mode, searches, memory_bytes| {
        let budget = Budget {
            memory_bytes,
            ..budget
        };
        let is_needless = || mode == Mode::Quick && is_decided.load(Ordering::Relaxed);
        let should_stop = || should_stop() || is_needless();
        let verdict = solve_with(level, mode, searches, budget, &should_stop).verdict;
        is_decided.fetch_or(verdict != Solvability::Undecided, Ordering::Relaxed);
        verdict
    };
    std::thread::scope(|scope| {
        let mut others = Vec::new();
        for next in 0..stride {
            let searches = Searches::Features(Runs { next, stride });
            others.push(scope.spawn(move || search(Mode::Quick, searches, others_bytes / stride)));
        }
        let mut verdicts = vec![search(
            mode,
            Searches::Greedy,
            budget.memory_bytes - others_bytes,
        )];
        verdicts.extend(others.into_iter().filter_map(|other| other.join().ok()));
        let best = verdicts.into_iter().min_by_key(|verdict| match verdict {
            Solvability::Solved(solution) => (0, solution.pushes),
            Solvability::Unsolvable => (1, 0),
            Solvability::Undecided => (2, 0),
        });
        best.unwrap_or(Solvability::Undecided)
    })
}
