//! How an external game can fail.

use std::process::ExitStatus;
use std::{fmt, io};

use playbench_core::{Address, Finding, counted};
use playbench_sim::playtest::PlaytestError;

/// The longest line that a game may send.
pub(super) const MAX_LINE_BYTES: usize = 4 << 20;
/// The most that a game may log between two replies.
pub(super) const MAX_LOG_BYTES: usize = 32 << 20;
/// How much of a game's line a message shows.
const MAX_SHOWN_CHARACTERS: usize = 300;

/// What a game has done wrong. Its own text is in it as [`shown`] gives it.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("was cancelled")]
    Cancelled,
    #[error("cannot be started: `{0}`: {1}")]
    NotStarted(String, io::Error),
    #[error("cannot be waited for on the loopback address: {0}")]
    NoListener(io::Error),
    #[error("has ended with no reply ({0})")]
    Exited(ExitStatus),
    #[error("has closed its output with no reply")]
    Closed,
    #[error(
        "has not connected to PLAYBENCH_ADDRESS and sent PLAYBENCH_TOKEN within {}",
        counted(*.0 as usize, "second")
    )]
    NotConnected(u32),
    #[error(
        "has not replied within {}. A reply is a JSON object with the protocol's keys, and must be flushed. \
         If it needs longer, \
         raise its `timeout_seconds` in playbench.ron",
        counted(*.0 as usize, "second")
    )]
    TimedOut(u32),
    #[error("has sent a line of more than {} MB, which is the limit", MAX_LINE_BYTES >> 20)]
    LongLine,
    #[error("has logged more than {} MB with no reply, which is the limit", MAX_LOG_BYTES >> 20)]
    Flood,
    #[error("reports an error: {0}")]
    Reported(String),
    #[error("has sent an invalid reply: {reason}\n  {line}")]
    Invalid { reason: String, line: String },
    #[error("has sent a reply that was not asked for\n  {0}")]
    Unasked(String),
    #[error(
        "has given two answers to one request, so it is not deterministic, or has replied twice to an \
         earlier one. All its chance must come from the seed, or be in the state{0}"
    )]
    TwoAnswers(String),
    #[error(
        "has given two answers to one request: the first after a later `hello`, and the second in a new \
         process. It must load the content anew at each `hello`, and be deterministic{0}"
    )]
    NotReloaded(String),
    #[error(
        "has given two answers to one series of actions, so it is not deterministic. All that it \
         needs must be in the state"
    )]
    NotReplayed,
    #[error("has declared other metrics in this process than in its first")]
    TwoDeclarations,
}

/// The start of a game's text, as one line that is safe to print.
pub(super) fn shown(text: &str) -> String {
    match text.char_indices().nth(MAX_SHOWN_CHARACTERS) {
        Some((end, _)) => Finding::escape(&text[..end]) + "…",
        None => Finding::escape(text),
    }
}

/// A failure of an external game, with what it was playing and its last log lines. Its process has ended.
#[derive(Debug, thiserror::Error)]
pub struct ExternalError(pub(super) Box<Failure>);

#[derive(Debug)]
pub(super) struct Failure {
    pub(super) game: String,
    /// The subject and the seed. There are none during `hello`.
    pub(super) playing: Option<(Address, u32)>,
    pub(super) fault: Fault,
    pub(super) log: Vec<String>,
}

impl fmt::Display for ExternalError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let failure = &self.0;
        if let Some((subject, seed)) = &failure.playing {
            let subject = shown(&subject.to_string());
            write!(formatter, "on {subject} with seed {seed}, ")?;
        }
        write!(formatter, "the game `{}` {}", failure.game, failure.fault)?;
        if !failure.log.is_empty() {
            write!(formatter, "\nIts last log lines:")?;
        }
        for line in &failure.log {
            write!(formatter, "\n  {line}")?;
        }
        Ok(())
    }
}

impl From<ExternalError> for PlaytestError {
    fn from(error: ExternalError) -> Self {
        match error.0.fault {
            Fault::Cancelled => Self::Cancelled,
            Fault::Reported(_) => Self::Reported(error.to_string()),
            _ => Self::External(error.to_string()),
        }
    }
}
