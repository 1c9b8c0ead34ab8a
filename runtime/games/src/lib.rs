//! Internal to Playbench: the rules of its games, and the checks that need those rules.
//!
//! Nothing here reads a file, a clock or the system's randomness, or depends on a hash order.

#![forbid(unsafe_code)]

mod game;
mod memo;
pub mod sokoban;

pub use game::{Game, Start, TICKS_PER_SECOND};
pub use memo::Memo;
use playbench_core::{Finding, Project};

/// A game's play findings.
type Check = fn(&Project, &Memo) -> Vec<Finding>;

/// The checks of every game.
const CHECKS: [Check; 1] = [sokoban::Sokoban::check];

/// Every finding on a project, load findings and play findings together, in their fixed order.
pub fn check(project: &Project, memo: &Memo) -> Vec<Finding> {
    with_load_findings(project, &play_findings(project, memo))
}

/// The slow half of [`check`].
pub fn play_findings(project: &Project, memo: &Memo) -> Vec<Finding> {
    CHECKS
        .iter()
        .flat_map(|check| check(project, memo))
        .collect()
}

/// The quick half of [`check`].
pub fn with_load_findings(project: &Project, play_findings: &[Finding]) -> Vec<Finding> {
    let mut findings = [project.findings(), play_findings].concat();
    Finding::sort(&mut findings);
    findings
}

/// Loads several collections, and gathers the errors of all.
#[derive(Default)]
struct Loader(Vec<Finding>);

impl Loader {
    fn take<T>(&mut self, load: Result<Vec<T>, Vec<Finding>>) -> Vec<T> {
        load.map_err(|errors| self.0.extend(errors))
            .unwrap_or_default()
    }

    fn finish<T>(mut self, content: T) -> Result<T, Vec<Finding>> {
        Finding::sort(&mut self.0);
        self.0.dedup();
        if self.0.is_empty() {
            Ok(content)
        } else {
            Err(self.0)
        }
    }
}
