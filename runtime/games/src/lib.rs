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
    with_load_findings(project, &play_findings(project))
}

/// The slow half of [`check`].
pub fn play_findings(project: &Project) -> Vec<Finding> {
    CHECKS.iter().flat_map(|check| check(project)).collect()
}

/// The quick half of [`check`].
pub fn with_load_findings(project: &Project, play_findings: &[Finding]) -> Vec<Finding> {
    let mut findings = [project.findings(), play_findings].concat();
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
