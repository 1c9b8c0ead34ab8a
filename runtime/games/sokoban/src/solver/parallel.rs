//! Solves one level on several threads, each with searches of its own.

use std::sync::atomic::{AtomicBool, Ordering};

use super::budget::BudgetTracker;
use super::fess::{FeatureSearch, Runs};
use super::quick::Searches;
use super::{Budget, Mode, Puzzle, Solvability, solve, solve_with};
use crate::level::Level;

/// One thread searches alone for so many states, so that an easy level always gets the same solution.
const STATES_ALONE: u64 = 30_000;

/// More would each have too little memory.
const MAX_THREADS: usize = 5;

/// Whether no search could give a better answer.
fn is_final(verdict: &Solvability, mode: Mode) -> bool {
    match verdict {
        Solvability::Solved(solution) => solution.is_optimal || mode == Mode::Quick,
        Solvability::Unsolvable => true,
        Solvability::Undecided => false,
    }
}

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
    let alone = |budget| solve(level, mode, budget, should_stop).verdict;
    if threads < 2 {
        return alone(budget);
    }
    let states = STATES_ALONE.min(budget.states);
    let first = alone(Budget { states, ..budget });
    if is_final(&first, mode) {
        return first;
    }
    let tracker = &mut BudgetTracker::new(Budget { states, ..budget }, should_stop);
    if !matches!(Puzzle::new(level, tracker), Ok(Some(puzzle)) if FeatureSearch::suits(&puzzle)) {
        return alone(budget);
    }

    let stride = threads.min(MAX_THREADS) - 1;
    let mut others =
        Vec::from_iter((0..stride).map(|next| Searches::Features(Runs { next, stride })));
    let (own, others_bytes) = match mode {
        Mode::Quick => (Searches::Greedy, budget.memory_bytes / 2),
        Mode::FewestPushes => {
            others[0] = Searches::All;
            (Searches::None, budget.memory_bytes / 4)
        }
    };
    let (is_decided, is_over) = (AtomicBool::new(false), AtomicBool::new(false));
    let search = |own_mode, searches, memory_bytes| {
        let is_needless = if own_mode == Mode::Quick {
            &is_decided
        } else {
            &is_over
        };
        let should_stop = || should_stop() || is_needless.load(Ordering::Relaxed);
        let budget = Budget {
            memory_bytes,
            ..budget
        };
        let verdict = solve_with(level, own_mode, searches, budget, &should_stop).verdict;
        is_decided.fetch_or(is_final(&verdict, Mode::Quick), Ordering::Relaxed);
        is_over.fetch_or(is_final(&verdict, mode), Ordering::Relaxed);
        verdict
    };
    std::thread::scope(|scope| {
        let spawn =
            |searches| scope.spawn(move || search(Mode::Quick, searches, others_bytes / stride));
        let threads = Vec::from_iter(others.into_iter().map(spawn));
        let mut verdicts = vec![search(mode, own, budget.memory_bytes - others_bytes)];
        for thread in threads {
            verdicts.push(
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        let best = verdicts.into_iter().min_by_key(|verdict| match verdict {
            Solvability::Solved(solution) => (u8::from(!solution.is_optimal), solution.pushes),
            Solvability::Unsolvable => (0, 0),
            Solvability::Undecided => (2, 0),
        });
        best.unwrap_or(Solvability::Undecided)
    })
}
