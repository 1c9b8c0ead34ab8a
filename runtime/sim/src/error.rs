//! Why a game cannot be loaded, played or replayed.

use std::fmt::Write;

use playbench_core::Finding;

use crate::tester_plays::{MAX_BYTES, MAX_PLAYS};

/// Why the rules cannot start a play, or take an input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    /// It names a record that the content does not have.
    #[error("there is no `{id}` in `{collection}`: {suggestion}")]
    UnknownRecord {
        /// Where it was looked for.
        collection: &'static str,
        /// What was asked for.
        id: String,
        /// What may have been meant.
        suggestion: String,
    },
    /// Any other cause, in the game's own words.
    #[error("{0}")]
    Invalid(String),
}

/// Why a game cannot be played on a project.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GameError {
    /// The project does not list the game of this name.
    #[error("`{0}` is not among the `games` in playbench.ron")]
    NotListed(String),
    /// The manifest has this error, so it lists no game.
    #[error("{0}")]
    Manifest(Box<Finding>),
    /// The game's content has these errors.
    #[error("the game's content does not load:{}", listed(.0))]
    Content(Vec<Finding>),
    /// The game of this name does not implement [`crate::playtest::Playtest`].
    #[error("`{0}` has no playtest")]
    NoPlaytest(&'static str),
}

fn listed(errors: &[Finding]) -> String {
    const MAX_LISTED: usize = 20;
    let mut lines = String::new();
    for error in errors.iter().take(MAX_LISTED) {
        let _ = write!(lines, "\n{error}");
    }
    if errors.len() > MAX_LISTED {
        let _ = write!(lines, "\nand {} more", errors.len() - MAX_LISTED);
    }
    lines
}

/// What is wrong with the file of a recording.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecordingError {
    /// The project does not have its bytes.
    #[error("it cannot be read")]
    Unreadable,
    /// It is not the JSON of a recording, for this reason.
    #[error("it is damaged, or is no recording: {0}")]
    Damaged(String),
    /// It has the first version of the format, and this program reads the second.
    #[error("it has version {0}, from a newer Playbench than this one, which reads version {1}")]
    NewerVersion(u64, u64),
    /// Its saved progress is not the game's, for this reason.
    #[error("its `progress` is damaged: {0}")]
    DamagedProgress(String),
    /// It has more than [`crate::MAX_TICKS`].
    #[error("it is longer than a day of play, which is the limit")]
    TooLong,
    /// It is a [`crate::tester_plays::TesterPlays`], where one recording is expected.
    #[error("it is a tester's file of plays. Drop it on the editor, which shows each of them")]
    IsTesterPlays,
    /// A tester's file is past its limits.
    #[error("it has more than {MAX_PLAYS} plays or {} MB, which are the limits", MAX_BYTES >> 20)]
    TooManyPlays,
    /// The input of this number, from 1, and of this text cannot be parsed.
    #[error("its input {0}, `{1}`, is no command of this game")]
    UnknownCommand(usize, String),
}

/// Why a recording cannot be played to its end.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReplayError {
    /// Its game does not load.
    #[error(transparent)]
    Game(#[from] GameError),
    /// Its file is invalid.
    #[error(transparent)]
    Recording(#[from] RecordingError),
    /// The rules refuse its start.
    #[error(transparent)]
    Start(#[from] RuleError),
    /// The rules refuse the input of this number, from 1, and of this text.
    #[error("input {0}, `{1}`: {2}")]
    Input(usize, String, RuleError),
}
