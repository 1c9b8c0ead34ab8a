//! Why a command failed, and the exit status that goes with that.

use std::io;
use std::process::ExitCode;

use playbench_core::OpenError;
use playbench_lab::LabError;
use playbench_player::HeadlessError;

use crate::output;

/// Why a command failed.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The content or the request is at fault. The exit status is 1.
    #[error("{0}")]
    Refused(String),
    /// The command cannot be used this way, or here. The exit status is 2.
    #[error("{0}")]
    Usage(String),
    /// It needs a project, and there is none. The exit status is 2.
    #[error(
        "there is no playbench.ron here, above here or in ./content\nName a project with `-C DIR`, or make one with `playbench new DIR`"
    )]
    NoProject,
    /// What it prints cannot be written. The exit status is 1.
    #[error("the output cannot be written: {0}")]
    Output(#[from] io::Error),
}

impl Failure {
    /// [`Self::Refused`], for any error.
    pub fn refused(reason: impl ToString) -> Self {
        Self::Refused(reason.to_string())
    }

    pub(crate) fn no_network() -> Self {
        Self::Usage(
            "this build has no online play: it was made without the feature `network`".to_owned(),
        )
    }

    /// Says what went wrong, and returns the exit status.
    pub(crate) fn report(self) -> ExitCode {
        let status = match &self {
            // Whoever closed the pipe has read all that they want.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Output(_) | Self::Refused(_) => 1,
            Self::Usage(_) | Self::NoProject => 2,
        };
        // With standard error closed as well, the status is all that can be said.
        let _ = output::message(format_args!("error: {self}"));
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

impl From<HeadlessError> for Failure {
    fn from(error: HeadlessError) -> Self {
        match error {
            HeadlessError::Output(error) => Self::Output(error),
            error => Self::refused(error),
        }
    }
}

impl From<LabError> for Failure {
    fn from(error: LabError) -> Self {
        match error {
            LabError::UnknownGame { .. } | LabError::NotTurnBased(_) => {
                Self::Usage(error.to_string())
            }
            _ => Self::refused(error),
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
