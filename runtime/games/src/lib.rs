//! Internal to Playbench: the rules of its games, and the checks that need those rules.
//!
//! Nothing here reads a file, a clock or the system's randomness, or depends on a hash order.

#![forbid(unsafe_code)]

mod game;
pub mod sokoban;

pub use game::{Game, Start, TICKS_PER_SECOND};
use playbench_core::{Finding, Project};

/// A game's play findings.
type Check = fn(&Project) -> Vec<Finding>;

/// The checks of every game.
const CHECKS: [Check; 1] = [sokoban::Sokoban::check];

/// Every finding on a project, load findings and play findings together, in their fixed order.
pub fn check(project: &Project) -> Vec<Finding> {
    let mut findings = project.findings().to_vec();
    findings.extend(CHECKS.iter().flat_map(|check| check(project)));
    Finding::sort(&mut findings);
    findings
}

/// The errors of several loads, each once.
fn errors_of<const N: usize>(loads: [Option<Vec<Finding>>; N]) -> Vec<Finding> {
    let mut errors: Vec<Finding> = loads.into_iter().flatten().flatten().collect();
    Finding::sort(&mut errors);
    errors.dedup();
    errors
}
