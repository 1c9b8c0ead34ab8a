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
pub mod kept;
mod memo;
pub mod playtest;
mod random;
mod recording;
mod records;
mod replay;
mod session;
pub mod sokoban;
#[cfg(test)]
mod testing;
mod timeline;
pub mod twenty48;

pub use direction::{Cell, Direction};
use faults::Fault;
pub use game::{Game, MOST_LIVING, MOST_TICKS, Seats, Start, TICKS_PER_SECOND};
pub use memo::Memo;
use playbench_core::{Code, Finding, GameDefinition, Project};
pub use random::Random;
pub use recording::{Recording, changes_in_words, content_hash};
pub use replay::{Replayed, replay};
pub use session::Session;
pub use timeline::Position;

/// What can be done with one game, without knowing its types.
struct Rules {
    definition: fn() -> GameDefinition,
    codes: &'static [Code],
    check: fn(&Project, &Memo) -> Vec<Finding>,
    content_hash: fn(&Project) -> String,
    replay: fn(&Project, &Recording) -> Result<Replayed, String>,
    metrics: &'static [playtest::Metric],
    /// The collection of its settings.
    settings: &'static str,
    method: fn(&Project) -> Result<playtest::Method, String>,
}

const fn rules_of<G: playtest::Playtested>() -> Rules {
    Rules {
        definition: G::definition,
        codes: G::CODES,
        check: G::check,
        content_hash: content_hash::<G>,
        replay: replay::on_content_of::<G>,
        metrics: G::METRICS,
        settings: G::SETTINGS,
        method: playtest::Method::of::<G>,
    }
}

/// Every game.
const GAMES: &[Rules] = &[
    rules_of::<sokoban::Sokoban>(),
    rules_of::<twenty48::Twenty48>(),
    rules_of::<defense::Defense>(),
    rules_of::<duel::Duel>(),
    rules_of::<fruit::FruitMerge>(),
];

impl Rules {
    fn named(name: &str) -> Option<&'static Self> {
        GAMES.iter().find(|rules| (rules.definition)().name == name)
    }

    /// The game of this name, if the project lists it.
    fn in_project(project: &Project, name: &str) -> Result<&'static Self, String> {
        let listed = || project.games().map(|game| game.name);
        let cause = project
            .findings()
            .iter()
            .find(|finding| finding.is_error() && !project.has_sound_manifest());
        Self::named(name)
            .filter(|_| listed().any(|game| game == name))
            .ok_or_else(|| {
                cause.map_or_else(
                    || format!("`{name}` is not among the `games` in playbench.ron"),
                    Finding::to_string,
                )
            })
    }
}

/// Every kind of play finding. Games may share one.
pub fn play_codes() -> impl Iterator<Item = Code> {
    let own = GAMES.iter().flat_map(|rules| rules.codes);
    own.chain(kept::CODES).chain(playtest::CODES).copied()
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
        .collect()
}

/// The quick half of [`check`].
pub fn with_load_findings(project: &Project, play_findings: &[Finding]) -> Vec<Finding> {
    let mut findings = [project.findings(), play_findings].concat();
    Finding::sort(&mut findings);
    findings
}
