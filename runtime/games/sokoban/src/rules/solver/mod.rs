//! Decides whether a level can be solved, and finds how. `docs/solver.md` describes the method.
//!
//! A search moves from push to push; walks are filled in at the end. Whatever guides it may be
//! wrong, but whatever discards a position is a proof.

mod agenda;
mod board;
mod chart;
mod corral;
mod fewest;
mod freeze;
mod layout;
mod matching;
mod meter;
mod packing;
mod quick;
mod referee;
mod route;
mod stances;
mod store;
#[cfg(test)]
mod tests;
mod trap;
mod tree;

use board::{Board, Motion};
use chart::Chart;
use fewest::Fewest;
use layout::Layout;
use matching::Matching;
use meter::{Meter, Metered, Stopped};
use playbench_core::limits::MAX_GRID_SIDE;
use quick::Quick;
pub use referee::replay;
use stances::Stances;
use tree::{Path, Progress};

use super::{Cell, Level};

/// The working space of the searches, apart from the tables that claim their own memory.
const SCRATCH_BYTES: usize = 64 * 1024;
const SCRATCH_BYTES_PER_CELL: usize = 1024;

/// How long the search for the fewest pushes runs alone, in states. Most small levels need less.
const HEAD_START: u64 = 100_000;

/// After that, how many steps it takes for each that the quick search takes.
const STEPS_PER_QUICK_STEP: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Any solution, as soon as possible.
    Quick,
    /// A solution with the fewest pushes or, if the budget ends first, the best one found.
    FewestPushes,
}

/// What a search may use before it answers [`Verdict::Undecided`].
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
            memory_bytes: 1 << 30,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The game's own rules have replayed this solution.
    Solved(Solution),
    /// Proved to have no solution.
    Unsolvable,
    /// The budget ran out, or the caller asked to stop.
    Undecided,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The moves: l, u, r and d, in capitals for a push.
    pub lurd: String,
    pub moves: u32,
    pub pushes: u32,
    /// Whether it is proved that no solution has fewer pushes.
    pub is_optimal: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub verdict: Verdict,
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
    let mut job = Job {
        level,
        meter: Meter::new(budget, should_stop),
        best: None,
    };
    let verdict = match (job.run(mode), job.best) {
        (_, Some(solution)) => Verdict::Solved(solution),
        (Ok(()), None) => Verdict::Unsolvable,
        (Err(Stopped), None) => Verdict::Undecided,
    };
    Outcome {
        verdict,
        states: job.meter.states(),
    }
}

/// How many states [`quick_verdict`] searches. It is no time, so a busy machine changes no verdict.
pub(super) const QUICK_STATES: u64 = 500_000;

/// The search that `check` and the bot share, so the bot clears whatever `check` has solved.
pub(super) fn quick_verdict(level: Level<'_>) -> Verdict {
    let budget = Budget {
        states: QUICK_STATES,
        ..Budget::default()
    };
    solve(level, Mode::Quick, budget, &|| false).verdict
}

/// A number of pushes that no solution goes below. It takes no search.
pub(super) fn lower_bound(level: Level<'_>) -> u32 {
    let budget = Budget {
        states: QUICK_STATES,
        ..Budget::default()
    };
    match Puzzle::new(level, &mut Meter::new(budget, &|| false)) {
        Ok(Some(puzzle)) => puzzle.bound,
        Ok(None) | Err(Stopped) => 0,
    }
}

/// Open cells inside the player's area from which no box can reach any goal, row by row.
pub fn dead_squares(level: Level<'_>) -> Vec<Cell> {
    if !level.tile(level.player()).has_player() {
        return Vec::new();
    }
    let board = Board::new(level, &[]);
    let Ok(is_live) = live_squares(&board, &mut Meter::new(Budget::default(), &|| false)) else {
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
fn live_squares(board: &Board, meter: &mut Meter<'_>) -> Metered<Vec<bool>> {
    let stances = Stances::new(board, |_| true, meter)?;
    let on_goals = board.goals.iter().flat_map(|&goal| stances.all_at(goal));
    let mut is_live = vec![false; board.size()];
    for reached in stances.explore(board, Motion::Pull, on_goals, meter)? {
        is_live[stances.square(reached.stance) as usize] = true;
    }
    Ok(is_live)
}

/// What every search of a level shares.
struct Puzzle {
    board: Board,
    pushes: Chart,
    /// None with spare goals, which leave no single end to pull from.
    pulls: Option<Chart>,
    /// No solution has fewer pushes.
    bound: u32,
}

impl Puzzle {
    /// None if the level is unsolvable on its face.
    fn new(level: Level<'_>, meter: &mut Meter<'_>) -> Metered<Option<Self>> {
        let Some(board) = Board::reduced(level, meter)? else {
            return Ok(None);
        };
        let pushes = Chart::new(&board, Motion::Push, &[], meter)?;
        let Some(bound) = Matching::default().solve(&pushes, &Layout::start(&board), meter)? else {
            return Ok(None);
        };
        let pulls = (!board.has_spare_goals())
            .then(|| Chart::new(&board, Motion::Pull, &[], meter))
            .transpose()?;
        Ok(Some(Self {
            board,
            pushes,
            pulls,
            bound,
        }))
    }
}

/// One call of [`solve`].
struct Job<'a> {
    level: Level<'a>,
    meter: Meter<'a>,
    best: Option<Solution>,
}

impl Job<'_> {
    /// Ending well with no solution is the proof that there is none.
    fn run(&mut self, mode: Mode) -> Metered<()> {
        let level = self.level;
        let [width, height] = level.size();
        if width.max(height) > MAX_GRID_SIDE {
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
        self.meter.spend(width * height)?;
        self.meter
            .claim(SCRATCH_BYTES + 8 * width * height + SCRATCH_BYTES_PER_CELL * open_cells)?;
        match (Puzzle::new(level, &mut self.meter)?, mode) {
            (None, _) => Ok(()),
            (Some(puzzle), Mode::Quick) => self.find_any(&puzzle),
            (Some(puzzle), Mode::FewestPushes) => self.find_fewest(&puzzle),
        }
    }

    fn find_any(&mut self, puzzle: &Puzzle) -> Metered<()> {
        let mut search = Quick::new(puzzle, &mut self.meter)?;
        loop {
            match search.step(&mut self.meter)? {
                Progress::Going => {}
                Progress::Found(path) => return self.keep(puzzle, &path).map(drop),
                Progress::Exhausted => return Ok(()),
            }
        }
    }

    /// On a hard level the quick search runs alongside until it has a solution to fall back on.
    fn find_fewest(&mut self, puzzle: &Puzzle) -> Metered<()> {
        let mut search = Fewest::new(puzzle, &mut self.meter)?;
        if self.improve(puzzle, &mut search, HEAD_START)? {
            return Ok(());
        }
        let bytes_before = self.meter.bytes();
        let mut quick = Quick::new(puzzle, &mut self.meter)?;
        let mut quick_bytes = self.meter.bytes() - bytes_before;
        while self.best.is_none() {
            let (states_before, bytes_before) = (self.meter.states(), self.meter.bytes());
            let progress = quick.step(&mut self.meter)?;
            quick_bytes = quick_bytes + self.meter.bytes() - bytes_before;
            let share = STEPS_PER_QUICK_STEP * (self.meter.states() - states_before);
            match progress {
                Progress::Going if self.improve(puzzle, &mut search, share)? => return Ok(()),
                Progress::Going => {}
                Progress::Found(path) => search.must_beat(self.keep(puzzle, &path)?),
                Progress::Exhausted => return Ok(()),
            }
        }
        drop(quick);
        self.meter.release(quick_bytes);
        let is_over = self.improve(puzzle, &mut search, u64::MAX)?;
        is_over.then_some(()).ok_or(Stopped)
    }

    /// Searches for fewer pushes for about so many states. True when there is nothing more to find.
    fn improve(&mut self, puzzle: &Puzzle, search: &mut Fewest<'_>, states: u64) -> Metered<bool> {
        let until = self.meter.states().saturating_add(states);
        while self.meter.states() < until {
            match search.step(&mut self.meter)? {
                Progress::Going => {}
                Progress::Found(path) => search.must_beat(self.keep(puzzle, &path)?),
                Progress::Exhausted => {
                    self.mark_optimal();
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Makes a path the best solution, once the game has replayed it. Gives its pushes.
    fn keep(&mut self, puzzle: &Puzzle, path: &Path) -> Metered<u32> {
        let lurd = route::lurd(&puzzle.board, path, &mut self.meter)?;
        let steps_per_move = 8 + self.level.boxes().len();
        // A path that the rules refuse would be a bug here, and must not become a verdict.
        let mut solution = referee::replay_while(self.level, &lurd, || {
            self.meter.spend(steps_per_move).is_ok()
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
