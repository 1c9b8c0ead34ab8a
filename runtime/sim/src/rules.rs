//! One game's rules, with their types erased.

use playbench_core::{Code, Finding, GameDefinition, Project};

use crate::playtest::{Playtest, PlaytestRules};
use crate::replay::Replayer;
use crate::{Game, GameError, Memo, content_hash};

/// What can be done with one game, without knowing its types.
#[derive(Clone, Copy)]
pub struct Rules {
    pub(crate) definition: fn() -> GameDefinition,
    pub(crate) codes: &'static [Code],
    check: fn(&Project, &Memo) -> Vec<Finding>,
    pub(crate) content_hash: fn(&Project) -> String,
    pub(crate) replayer: fn(&Project) -> Result<Replayer, GameError>,
    pub(crate) playtest: Option<PlaytestRules>,
}

impl Rules {
    /// Those of a game that has no playtest.
    pub fn of<G: Game>() -> Self {
        Self {
            definition: G::definition,
            codes: G::CODES,
            check: G::check,
            content_hash: content_hash::<G>,
            replayer: Replayer::of::<G>,
            playtest: None,
        }
    }

    /// Those of a game that has one.
    pub fn with_playtest<G: Playtest>() -> Self {
        Self {
            playtest: Some(PlaytestRules::of::<G>()),
            ..Self::of::<G>()
        }
    }

    /// The game's play findings, and those on its targets.
    pub(crate) fn check(&self, project: &Project, memo: &Memo) -> Vec<Finding> {
        let mut findings = (self.check)(project, memo);
        if let Some(playtest) = &self.playtest {
            let game = (self.definition)().name;
            findings.extend(crate::playtest::check_built_in(project, game, playtest));
        }
        findings
    }
}
