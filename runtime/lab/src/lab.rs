//! One game, ready to be played on any version of the content.

use std::sync::Arc;

use playbench_authoring::export::ExportError;
use playbench_core::{Finding, Project, suggestion};
use playbench_sim::playtest::{DEFAULT_MINUTES, PlaytestError, Playtester, UnknownSubject};
use playbench_sim::{GameError, Games};

use crate::ShouldStop;
use crate::external::{Content, ExternalError, LoadError, Pool};

/// Why a game cannot be played, or has stopped.
#[derive(Debug, thiserror::Error)]
pub enum LabError {
    /// The project has no game of this name.
    #[error("the project has no game `{name}`: {suggestion}")]
    UnknownGame {
        /// What was asked for.
        name: String,
        /// What may have been meant.
        suggestion: String,
    },
    /// The game or its content does not load.
    #[error(transparent)]
    Game(#[from] GameError),
    /// The content cannot be handed to an external game.
    #[error(transparent)]
    Export(#[from] ExportError),
    /// An external game has failed.
    #[error(transparent)]
    External(#[from] ExternalError),
    /// A run has not come to its end.
    #[error(transparent)]
    Playtest(#[from] PlaytestError),
    /// A name stands for nothing that is measured.
    #[error(transparent)]
    UnknownSubject(#[from] UnknownSubject),
    /// A target could never fail, or never be met.
    #[error("{0}")]
    UnusableTarget(Box<Finding>),
    /// The game of this name cannot be searched.
    #[error(
        "`{0}` is no turn-based external game: only one that answers `hello` with `turns` can be searched"
    )]
    NotTurnBased(String),
}

impl From<LoadError> for LabError {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Content(errors) => GameError::Content(errors).into(),
            LoadError::Export(error) => error.into(),
            LoadError::External(error) => error.into(),
        }
    }
}

/// One game, ready to be played on any version of the content. Clones share an external game's processes, which end
/// with the last clone and the last of what it has given out.
#[derive(Clone)]
pub struct Lab {
    games: Games,
    game: String,
    pool: Option<Arc<Pool>>,
    /// A play of a built-in game that has no result after so many minutes of game time is a stalemate.
    pub minutes: u32,
}

impl Lab {
    /// The game of this name. An external game's command and folder are those of `project`, whichever content it
    /// then plays. Nothing is started yet.
    pub fn new(games: &Games, project: &Project, game: &str) -> Result<Self, LabError> {
        let external = project.external_game(game);
        if external.is_none() && project.has_valid_manifest() && !games.names().contains(&game) {
            let built_in = project.games().map(|own| own.name);
            let names = built_in.chain(project.external_games().iter().map(|own| &*own.name));
            return Err(LabError::UnknownGame {
                name: game.to_owned(),
                suggestion: suggestion(game, names),
            });
        }
        Ok(Self {
            games: games.clone(),
            game: game.to_owned(),
            pool: external.map(|own| Arc::new(Pool::new(own.clone(), project.root()))),
            minutes: DEFAULT_MINUTES,
        })
    }

    /// Whether the game runs in a process of its own.
    pub fn is_external(&self) -> bool {
        self.pool.is_some()
    }

    /// Loads a version of the content for a playtest. Each run's seed is derived from `seed`.
    pub fn playtester(
        &self,
        project: &Project,
        seed: u64,
        should_stop: ShouldStop<'_>,
    ) -> Result<Playtester, LabError> {
        let mut playtester = match &self.pool {
            Some(pool) => Content::load(pool, project, should_stop)?.into_playtester(project, seed),
            None => self.games.playtester(project, &self.game, seed)?,
        };
        playtester.minutes = self.minutes;
        Ok(playtester)
    }

    /// Like [`Self::playtester`], for content whose targets are to be judged.
    pub fn playtester_with_targets(
        &self,
        project: &Project,
        seed: u64,
        should_stop: ShouldStop<'_>,
    ) -> Result<Playtester, LabError> {
        let playtester = self.playtester(project, seed, should_stop)?;
        match playtester.unusable_targets().into_iter().next() {
            Some(finding) => Err(LabError::UnusableTarget(finding.into())),
            None => Ok(playtester),
        }
    }

    /// Hands a version of the content to a turn-based external game.
    pub fn turn_based(
        &self,
        project: &Project,
        should_stop: ShouldStop<'_>,
    ) -> Result<Content, LabError> {
        let refusal = || LabError::NotTurnBased(self.game.clone());
        let Some(pool) = &self.pool else {
            let broken = project
                .layout_error()
                .filter(|_| !project.has_valid_manifest());
            let manifest = |error: &Finding| GameError::Manifest(error.clone().into()).into();
            return Err(broken.map_or_else(refusal, manifest));
        };
        let content = Content::load(pool, project, should_stop)?;
        content.turns().ok_or_else(refusal)?;
        Ok(content)
    }
}
