//! The one list of the games.

use playbench_core::{Code, Finding, GameDefinition, Project};

use crate::replay::Replayer;
use crate::{Memo, content_hash, defense, duel, fruit, playtest, sokoban, twenty48};

/// What can be done with one game, without knowing its types.
pub(crate) struct Rules {
    pub(crate) definition: fn() -> GameDefinition,
    pub(crate) codes: &'static [Code],
    pub(crate) check: fn(&Project, &Memo) -> Vec<Finding>,
    pub(crate) content_hash: fn(&Project) -> String,
    pub(crate) replayer: fn(&Project) -> Result<Replayer, String>,
    pub(crate) metrics: &'static [playtest::Metric],
    /// The collection of its settings.
    pub(crate) settings: &'static str,
    pub(crate) method: fn(&Project) -> Result<playtest::Method, String>,
    #[cfg(test)]
    pub(crate) endure: fn(&crate::extremes::Case) -> usize,
}

const fn rules_of<G: playtest::Playtested>() -> Rules {
    Rules {
        definition: G::definition,
        codes: G::CODES,
        check: G::check,
        content_hash: content_hash::<G>,
        replayer: Replayer::of::<G>,
        metrics: G::METRICS,
        settings: G::SETTINGS,
        method: playtest::Method::of::<G>,
        #[cfg(test)]
        endure: crate::extremes::endure::<G>,
    }
}

/// Every game.
pub(crate) const GAMES: &[Rules] = &[
    rules_of::<sokoban::Sokoban>(),
    rules_of::<twenty48::Twenty48>(),
    rules_of::<defense::Defense>(),
    rules_of::<duel::Duel>(),
    rules_of::<fruit::FruitMerge>(),
];

impl Rules {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        GAMES.iter().find(|rules| (rules.definition)().name == name)
    }

    /// The game of this name, if the project lists it.
    pub(crate) fn in_project(project: &Project, name: &str) -> Result<&'static Self, String> {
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
