//! Decides whether a level can be solved, and finds how. `docs/solver.md` describes the method.
//!
//! A search moves from push to push; walks are filled in at the end. A heuristic that orders
//! nodes may be wrong, but every rule that prunes one is sound.

mod board;
mod box_changes;
mod box_states;
mod budget;
mod corral;
mod corral_deadlock;
mod distances;
mod feature_space;
mod features;
mod fess;
mod freeze;
mod greedy;
mod hotspots;
mod layout;
mod macro_moves;
mod matching;
mod open_list;
mod optimal;
mod parallel;
mod plan;
mod plan_search;
mod quick;
mod replay;
mod route;
mod square_set;
#[cfg(test)]
pub(crate) mod tests;
mod transposition;
mod tree;

use std::rc::Rc;

use crate::schema::MAX_STAGE_SIDE;
use board::{SearchBoard, SearchDirection};
pub(crate) use box_changes::fewest_box_changes;
use box_states::BoxStates;
use budget::{BudgetTracker, SearchResult, Stopped};
use distances::DistanceTable;
use layout::Layout;
use matching::Matching;
use optimal::OptimalSearch;
pub use parallel::solve_in_parallel;
use quick::{QuickSearch, Searches};
pub use replay::{SolutionError, replay};
use tree::{Path, SearchStep};

use crate::level::{Cell, Level};

/// The working space of the searches, apart from the tables that reserve their own memory.
const SCRATCH_BYTES: usize = 64 * 1024;
const SCRATCH_BYTES_PER_CELL: usize = 1024;

/// How long the search for the fewest pushes runs alone, in states. Most small levels need less.
const STATES_BEFORE_QUICK_SEARCH: u64 = 100_000;

/// After that, how many steps it takes for each that the quick search takes.
const STEPS_PER_QUICK_STEP: u64 = 2;

/// Which solution to look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Any solution, as soon as possible.
    Quick,
    /// A solution with the fewest pushes or, if the budget ends first, the best one found.
    FewestPushes,
}

/// What a search may use before it answers [`Solvability::Undecided`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// Each position looked at is a state, and other work counts as the states that it is worth.
    /// So this bounds time on any level, and gives the same outcome on any machine.
    pub states: u64,
    pub memory_bytes: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            states: u64::MAX,
            // With the program itself, that is 1 GB.
            memory_bytes: (1 << 30) - (32 << 20),
        }
    }
}

impl Budget {
    /// So many states, and the default memory.
    pub fn of_states(states: u64) -> Self {
        Self {
            states,
            ..Self::default()
        }
    }
}

/// Whether a level can be solved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Solvability {
    /// The game's own rules have replayed this solution.
    Solved(Solution),
    /// Proved to have no solution.
    Unsolvable,
    /// The budget ran out, or the caller asked to stop.
    Undecided,
}

impl Solvability {
    /// The solution, if it is proved to have the fewest pushes.
    pub(crate) fn into_optimal(self) -> Option<Solution> {
        match self {
            Self::Solved(solution) if solution.is_optimal => Some(solution),
            _ => None,
        }
    }
}

/// Moves that solve a level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The moves: l, u, r and d, in capitals for a push.
    pub lurd: String,
    pub moves: u32,
    pub pushes: u32,
    /// Whether it is proved that no solution has fewer pushes.
    pub is_optimal: bool,
}

/// What [`solve`] found, and what that cost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub verdict: Solvability,
    /// How much of [`Budget::states`] was used.
    pub states: u64,
}

/// Searches for a solution.
///
/// `should_stop` is polled every millisecond or so, set-up included: time limits and cancelling go
/// there. A level with no box or no player is unsolvable; one past 256 × 256 is undecided.
pub fn solve(
    level: Level<'_>,
    mode: Mode,
    budget: Budget,
    should_stop: &dyn Fn() -> bool,
) -> Outcome {
    solve_with(level, mode, Searches::All, budget, should_stop)
}

fn solve_with(
    level: Level<'_>,
    mode: Mode,
    searches: Searches,
    budget: Budget,
    should_stop: &dyn Fn() -> bool,
) -> Outcome {
    let mut solver = Solver {
        level,
        searches,
        tracker: BudgetTracker::new(budget, should_stop),
        best: None,
    };
    let verdict = match (solver.run(mode), solver.best) {
        (_, Some(solution)) => Solvability::Solved(solution),
        (Ok(()), None) => Solvability::Unsolvable,
        (Err(Stopped), None) => Solvability::Undecided,
    };
    Outcome {
        verdict,
        states: solver.tracker.states(),
    }
}

/// How many states [`quick_verdict`] searches. It is not a time limit, so a busy machine changes no verdict.
pub(crate) const QUICK_STATES: u64 = 1_000_000;

/// The search that `check` and the bot share, so the bot clears whatever `check` has solved.
pub(crate) fn quick_verdict(level: Level<'_>) -> Solvability {
    let budget = Budget::of_states(QUICK_STATES);
    solve(level, Mode::Quick, budget, &|| false).verdict
}

/// A number of pushes that no solution goes below. It takes no search.
pub(crate) fn lower_bound(level: Level<'_>) -> u32 {
    let budget = Budget::of_states(QUICK_STATES);
    match Puzzle::new(level, &mut BudgetTracker::new(budget, &|| false)) {
        Ok(Some(puzzle)) => puzzle.bound,
        Ok(None) | Err(Stopped) => 0,
    }
}

/// Open cells inside the player's area from which no box can reach any goal, row by row.
pub fn dead_squares(level: Level<'_>) -> Vec<Cell> {
    if !level.tile(level.player()).has_player() {
        return Vec::new();
    }
    let board = SearchBoard::new(level, &[]);
    let Ok(is_live) = live_squares(
        &board,
        &mut BudgetTracker::new(Budget::default(), &|| false),
    ) else {
        unreachable!("nothing here has a limit");
    };
    let mut dead: Vec<Cell> = (board.squares())
        .filter(|&square| !is_live[square as usize])
        .map(|square| board.cells[square as usize])
        .collect();
    dead.sort_unstable_by_key(|&[x, y]| [y, x]);
    dead
}

/// Whether each square is one that a box can be pulled to from a goal.
fn live_squares(board: &SearchBoard, tracker: &mut BudgetTracker<'_>) -> SearchResult<Vec<bool>> {
    let box_states = BoxStates::new(board, |_| true, tracker)?;
    let on_goals = board.goals.iter().flat_map(|&goal| box_states.all_at(goal));
    let mut is_live = vec![false; board.size()];
    for reached in box_states.explore(board, SearchDirection::Backward, on_goals, tracker)? {
        is_live[box_states.square(reached.box_state) as usize] = true;
    }
    Ok(is_live)
}

/// What every search of a level shares.
struct Puzzle {
    board: SearchBoard,
    push_distances: Rc<DistanceTable>,
    /// None with spare goals, which leave no single end to pull from.
    pull_distances: Option<Rc<DistanceTable>>,
    /// No solution has fewer pushes.
    bound: u32,
}

impl Puzzle {
    /// None if the level is unsolvable without any search.
    fn new(level: Level<'_>, tracker: &mut BudgetTracker<'_>) -> SearchResult<Option<Self>> {
        let Some(board) = SearchBoard::reduced(level, tracker)? else {
            return Ok(None);
        };
        let push_distances = DistanceTable::new(&board, SearchDirection::Forward, &[], tracker)?;
        let Some(bound) =
            Matching::default().solve(&push_distances, &Layout::start(&board), tracker)?
        else {
            return Ok(None);
        };
        let pull_distances = if board.has_spare_goals() {
            None
        } else {
            Some(DistanceTable::new(
                &board,
                SearchDirection::Backward,
                &[],
                tracker,
            )?)
        };
        Ok(Some(Self {
            board,
            push_distances: Rc::new(push_distances),
            pull_distances: pull_distances.map(Rc::new),
            bound,
        }))
    }
}

/// One call of [`solve`].
struct Solver<'a> {
    level: Level<'a>,
    searches: Searches,
    tracker: BudgetTracker<'a>,
    best: Option<Solution>,
}

impl Solver<'_> {
    /// `Ok` with no solution is the proof that there is none.
    fn run(&mut self, mode: Mode) -> SearchResult<()> {
        let level = self.level;
        let [width, height] = level.size();
        if width.max(height) > MAX_STAGE_SIDE {
            return Err(Stopped);
        }
        if let Ok(solution) = replay(level, "") {
            self.best = Some(solution);
            self.mark_optimal();
            return Ok(());
        }
        if level.boxes().is_empty() || !level.tile(level.player()).has_player() {
            return Ok(());
        }
        let open_cells = level.cells().filter(|&cell| level.is_open(cell)).count();
        self.tracker.count_steps(width * height)?;
        self.tracker.reserve_memory(
            SCRATCH_BYTES + 8 * width * height + SCRATCH_BYTES_PER_CELL * open_cells,
        )?;
        match (Puzzle::new(level, &mut self.tracker)?, mode) {
            (None, _) => Ok(()),
            (Some(puzzle), Mode::Quick) => self.find_any(&puzzle),
            (Some(puzzle), Mode::FewestPushes) => self.find_optimal(&puzzle),
        }
    }

    fn find_any(&mut self, puzzle: &Puzzle) -> SearchResult<()> {
        let mut search = QuickSearch::new(puzzle, self.searches, &mut self.tracker)?;
        loop {
            match search.step(&mut self.tracker)? {
                SearchStep::Continue => {}
                SearchStep::Found(path) => {
                    self.set_best(puzzle, &path)?;
                    return Ok(());
                }
                SearchStep::Exhausted => return Ok(()),
            }
        }
    }

    /// On a hard level the quick search runs alongside until it has a solution to fall back on.
    fn find_optimal(&mut self, puzzle: &Puzzle) -> SearchResult<()> {
        let mut search = OptimalSearch::new(puzzle, &mut self.tracker)?;
        let states_alone = match self.searches {
            Searches::None => u64::MAX,
            _ => STATES_BEFORE_QUICK_SEARCH,
        };
        if self.improve(puzzle, &mut search, states_alone)? {
            return Ok(());
        }
        let bytes_before = self.tracker.bytes();
        let mut quick = QuickSearch::new(puzzle, self.searches, &mut self.tracker)?;
        let mut quick_bytes = self.tracker.bytes() - bytes_before;
        while self.best.is_none() {
            let (states_before, bytes_before) = (self.tracker.states(), self.tracker.bytes());
            let result = quick.step(&mut self.tracker)?;
            quick_bytes = quick_bytes + self.tracker.bytes() - bytes_before;
            let share = STEPS_PER_QUICK_STEP * (self.tracker.states() - states_before);
            match result {
                SearchStep::Continue if self.improve(puzzle, &mut search, share)? => return Ok(()),
                SearchStep::Continue => {}
                SearchStep::Found(path) => search.set_upper_bound(self.set_best(puzzle, &path)?),
                SearchStep::Exhausted => return Ok(()),
            }
        }
        drop(quick);
        self.tracker.release_memory(quick_bytes);
        if self.improve(puzzle, &mut search, u64::MAX)? {
            Ok(())
        } else {
            Err(Stopped)
        }
    }

    /// Searches for fewer pushes for about so many states. True when there is nothing more to find.
    fn improve(
        &mut self,
        puzzle: &Puzzle,
        search: &mut OptimalSearch<'_>,
        states: u64,
    ) -> SearchResult<bool> {
        let until = self.tracker.states().saturating_add(states);
        while self.tracker.states() < until {
            match search.step(&mut self.tracker)? {
                SearchStep::Continue => {}
                SearchStep::Found(path) => search.set_upper_bound(self.set_best(puzzle, &path)?),
                SearchStep::Exhausted => {
                    self.mark_optimal();
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Makes a path the best solution, once the game has replayed it. Gives its pushes.
    fn set_best(&mut self, puzzle: &Puzzle, path: &Path) -> SearchResult<u32> {
        let lurd = route::lurd(&puzzle.board, path, &mut self.tracker)?;
        let steps_per_move = 8 + self.level.boxes().len();
        // A path that the rules refuse would be a bug here, and must not become a verdict.
        let mut solution = replay::replay_while(self.level, &lurd, || {
            self.tracker.count_steps(steps_per_move).is_ok()
        })
        .map_err(|_| Stopped)?;
        solution.is_optimal = solution.pushes == puzzle.bound;
        Ok(self.best.insert(solution).pushes)
    }

    fn mark_optimal(&mut self) {
        if let Some(best) = &mut self.best {
            best.is_optimal = true;
        }
    }
}
