//! The one checker: the play findings of every game, joined to the load findings.

use playbench_core::{Code, Finding, Project};

use crate::rules::{GAMES, Rules};
use crate::{Memo, kept, playtest, waivers};

/// Every kind of play finding. Games may share one.
pub fn play_codes() -> impl Iterator<Item = Code> {
    let own = GAMES.iter().flat_map(|rules| rules.codes);
    own.chain(kept::CODES)
        .chain(playtest::CODES)
        .chain(waivers::CODES)
        .copied()
}

/// Every finding on a project, load findings and play findings together, in their fixed order.
pub fn check(project: &Project, memo: &Memo) -> Vec<Finding> {
    with_load_findings(project, &play_findings(project, memo))
}

/// The slow half of [`check`].
pub fn play_findings(project: &Project, memo: &Memo) -> Vec<Finding> {
    let of_game = |rules: &Rules| {
        [
            (rules.check)(project, memo),
            playtest::check_targets(project, rules),
        ]
    };
    GAMES
        .iter()
        .flat_map(of_game)
        .flatten()
        .chain(kept::check(project, memo))
        .chain(waivers::check(project))
        .collect()
}

/// The quick half of [`check`].
pub fn with_load_findings(project: &Project, play_findings: &[Finding]) -> Vec<Finding> {
    let mut findings = [project.findings(), play_findings].concat();
    Finding::sort(&mut findings);
    findings
}
