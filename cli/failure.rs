//! Why a command failed, and the exit status that goes with that.

use std::io;
use std::process::ExitCode;

use playbench_core::OpenError;
use playbench_player::HeadlessError;

use crate::output;

pub(crate) enum Failure {
    /// The content or the request is at fault.
    Refused(String),
    /// The command cannot be used this way, or here.
    Usage(String),
    NoProject,
    Output(io::Error),
}

impl Failure {
    pub(crate) fn refused(reason: impl ToString) -> Self {
        Self::Refused(reason.to_string())
    }

    pub(crate) fn no_window(reason: impl std::fmt::Display) -> Self {
        Self::Usage(format!(
            "this command needs a window, and {reason}\nThese need none: check, get, set, refs, \
             rename, new, solve, import, export, playtest, play GAME --headless, replay FILE \
             --headless, lobby, completions"
        ))
    }

    pub(crate) fn no_network() -> Self {
        Self::Usage(
            "this build has no online play: it was made without the feature `network`".to_owned(),
        )
    }

    /// Says what went wrong, and returns the exit status.
    pub(crate) fn report(self) -> ExitCode {
        let (status, message) = match self {
            // Whoever closed the pipe has read all that they want.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Output(error) => (1, format!("the output cannot be written: {error}")),
            Self::Refused(message) => (1, message),
            Self::Usage(message) => (2, message),
            Self::NoProject => (
                2,
                "there is no playbench.ron here, above here or in ./content\nName a project with \
                 `-C DIR`, or make one with `playbench new DIR`"
                    .to_owned(),
            ),
        };
        // With standard error closed as well, the status is all that can be said.
        let _ = output::message(format_args!("error: {message}"));
        ExitCode::from(status)
    }
}

/// Passes over a closed pipe, so that a reader that stops early does not turn a failure into a success.
pub(crate) fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Ok(())
        } else {
            Err(error)
        }
    })
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<HeadlessError> for Failure {
    fn from(error: HeadlessError) -> Self {
        match error {
            HeadlessError::Refused(message) => Self::Refused(message),
            HeadlessError::Output(error) => Self::Output(error),
        }
    }
}

impl From<OpenError> for Failure {
    fn from(error: OpenError) -> Self {
        match error {
            OpenError::NoProject(_) => Self::Usage(error.to_string()),
            _ => Self::refused(error),
        }
    }
}
