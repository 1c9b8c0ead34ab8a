//! Internal to Playbench: the rules of its games, and the checks that need those rules.
//!
//! Nothing here reads a file, a clock or the system's randomness, or depends on a hash order.

#![forbid(unsafe_code)]

pub mod board;
pub mod defense;
mod direction;
pub mod duel;
mod faults;
pub mod fruit;
mod game;
mod memo;
mod random;
mod recording;
mod records;
mod session;
pub mod sokoban;
#[cfg(test)]
mod testing;
pub mod twenty48;

pub use direction::{Cell, Direction};
use faults::Fault;
pub use game::{Game, MOST_LIVING, MOST_TICKS, Seats, Start, TICKS_PER_SECOND};
pub use memo::Memo;
use playbench_core::{Code, Finding, Project};
pub use random::Random;
pub use recording::{Recording, content_hash};
pub use session::Session;

/// What a game can find, and how.
struct Checks {
    codes: &'static [Code],
    run: fn(&Project, &Memo) -> Vec<Finding>,
}

const fn checks_of<G: Game>() -> Checks {
    Checks {
        codes: G::CODES,
        run: G::check,
    }
}

/// The checks of every game.
const CHECKS: &[Checks] = &[
    checks_of::<sokoban::Sokoban>(),
    checks_of::<twenty48::Twenty48>(),
    checks_of::<defense::Defense>(),
    checks_of::<duel::Duel>(),
    checks_of::<fruit::FruitMerge>(),
];

/// Every kind of play finding. Games may share one.
pub fn play_codes() -> impl Iterator<Item = Code> {
    CHECKS.iter().flat_map(|checks| checks.codes).copied()
}

/// Every finding on a project, load findings and play findings together, in their fixed order.
pub fn check(project: &Project, memo: &Memo) -> Vec<Finding> {
    with_load_findings(project, &play_findings(project, memo))
}

/// The slow half of [`check`].
pub fn play_findings(project: &Project, memo: &Memo) -> Vec<Finding> {
    CHECKS
        .iter()
        .flat_map(|checks| (checks.run)(project, memo))
        .collect()
}

/// The quick half of [`check`].
pub fn with_load_findings(project: &Project, play_findings: &[Finding]) -> Vec<Finding> {
    let mut findings = [project.findings(), play_findings].concat();
    Finding::sort(&mut findings);
    findings
}
