//! Counts work and memory against the budget, and asks the caller whether to stop.

use super::Budget;

/// How many steps make a state. A step is a few nanoseconds of work, such as visiting one square.
const STEPS_PER_STATE: u64 = 256;

/// Well under a millisecond of work.
const STEPS_PER_POLL: u64 = 1 << 15;

/// The budget is spent, or the caller asked to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stopped;

pub(super) type SearchResult<T> = Result<T, Stopped>;

/// How much of a [`Budget`] is used.
pub(super) struct BudgetTracker<'a> {
    budget: Budget,
    should_stop: &'a dyn Fn() -> bool,
    steps: u64,
    next_check: u64,
    bytes: usize,
}

impl<'a> BudgetTracker<'a> {
    pub(super) fn new(budget: Budget, should_stop: &'a dyn Fn() -> bool) -> Self {
        Self {
            budget,
            should_stop,
            steps: 0,
            next_check: 0,
            bytes: 0,
        }
    }

    pub(super) fn states(&self) -> u64 {
        (self.steps / STEPS_PER_STATE).min(self.budget.states)
    }

    pub(super) fn steps(&self) -> u64 {
        self.steps
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn max_bytes(&self) -> usize {
        self.budget.memory_bytes
    }

    /// Counts one position looked at.
    pub(super) fn count_state(&mut self) -> SearchResult<()> {
        self.count_steps(STEPS_PER_STATE as usize)
    }

    /// Counts work that grows with the level, so that a budget in states bounds time on any level.
    #[inline]
    pub(super) fn count_steps(&mut self, steps: usize) -> SearchResult<()> {
        self.steps += steps as u64;
        if self.steps < self.next_check {
            Ok(())
        } else {
            self.check()
        }
    }

    #[cold]
    fn check(&mut self) -> SearchResult<()> {
        let max_steps = self.budget.states.saturating_mul(STEPS_PER_STATE);
        if self.steps >= max_steps || (self.should_stop)() {
            return Err(Stopped);
        }
        self.next_check = max_steps.min(self.steps + STEPS_PER_POLL);
        Ok(())
    }

    /// Counts memory, before it is allocated.
    pub(super) fn reserve_memory(&mut self, bytes: usize) -> SearchResult<()> {
        if bytes > self.budget.memory_bytes - self.bytes {
            return Err(Stopped);
        }
        self.bytes += bytes;
        Ok(())
    }

    pub(super) fn release_memory(&mut self, bytes: usize) {
        self.bytes -= bytes;
    }
}
