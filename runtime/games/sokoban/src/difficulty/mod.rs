//! The one figure for how hard a stage is. `docs/inventing.md` gives the formula.

pub(crate) mod novice;

use std::fmt;

use playbench_sim::Random;

use crate::level::Level;
use crate::solver::{self, Budget, Mode, QUICK_STATES, Solvability};
use crate::trace::Trace;
use novice::{MAX_PUSHES, Novice};

/// How often the novice tries the stage.
pub(crate) const NOVICE_ATTEMPTS: u32 = 16;

/// The points for each doubling of the novice's pushes, and of the returns to a box.
const POINTS_FOR_EFFORT: u32 = 4;
const POINTS_FOR_RETURNS: u32 = 8;

/// How hard a stage is. It depends on the grid alone, and is the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difficulty {
    pub figure: u32,
    /// The pushes that the novice tries: their geometric mean.
    pub effort: u32,
    /// How many of its attempts clear the stage.
    pub clears: u32,
    /// How often the player must leave a box and come back to it, or move one that starts on a goal.
    pub returns: u32,
    /// Whether `returns` are the fewest. Otherwise they are those of one solution, and the figure may be too high.
    pub is_exact: bool,
}

/// `points` for each doubling of `number`, rounded down. With no floating point, no machine differs.
fn points(number: u32, points: u32) -> u32 {
    u128::from(number.clamp(1, 1 << 15)).pow(points).ilog2()
}

impl Difficulty {
    /// None if no solution is found.
    pub fn of(level: Level<'_>, should_stop: &dyn Fn() -> bool) -> Option<Self> {
        let budget = Budget::of_states(QUICK_STATES);
        let Solvability::Solved(solution) =
            solver::solve(level, Mode::Quick, budget, should_stop).verdict
        else {
            return None;
        };
        let (fewest, _) = solver::fewest_box_changes(level, budget, should_stop);
        let changes = fewest.unwrap_or_else(|| Trace::of(level, &solution.lurd).box_changes);
        let returns = changes.saturating_sub(level.boxes_off_goals() as u32);

        let (novice, mut sum, mut clears) = (Novice::of(level), 0, 0);
        for seed in 0..NOVICE_ATTEMPTS {
            if should_stop() {
                return None;
            }
            let effort = novice.attempt(&mut Random::new(seed.into(), 0));
            clears += u32::from(effort.is_cleared);
            // It gives up sooner on a large stage, which does not make that easier.
            let pushes = if effort.is_cleared {
                effort.pushes
            } else {
                MAX_PUSHES
            };
            sum += points(pushes, 2 * POINTS_FOR_EFFORT);
        }
        let doubled_points = sum / NOVICE_ATTEMPTS;
        let effort =
            (1..).find(|&pushes| points(pushes, 2 * POINTS_FOR_EFFORT) >= doubled_points)?;
        Some(Self {
            figure: points(effort, POINTS_FOR_EFFORT) + points(1 + returns, POINTS_FOR_RETURNS),
            effort,
            clears,
            returns,
            is_exact: fewest.is_some(),
        })
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = if self.is_exact { "" } else { "at most " };
        write!(formatter, "{bound}{}", self.figure)
    }
}
