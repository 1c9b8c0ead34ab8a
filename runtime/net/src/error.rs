//! Why a lobby cannot be used, or a match cannot start.

use std::net::SocketAddr;

use crate::Name;

/// Why a lobby cannot be started, or cannot be reached.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LobbyError {
    /// It was started with no address.
    #[error("there is no address to listen on")]
    NoListenAddress,
    /// Its TLS certificate cannot be generated, for this reason.
    #[error("no certificate can be made: {0}")]
    Certificate(String),
    /// It cannot bind this address, on TCP or UDP, for this reason.
    #[error("the lobby cannot listen on {0} ({1}): {2}")]
    Listen(SocketAddr, &'static str, String),
    /// Its endpoint has not connected in time to its relay at this address.
    #[error("the lobby cannot reach its own relay at {0}")]
    RelayTimeout(SocketAddr),
    /// This address makes no URL.
    #[error("`{0}` cannot be the address of a lobby")]
    InvalidAddress(SocketAddr),
    /// Its address does not resolve, for this reason.
    #[error("it is no known host, or no HOST:PORT ({0})")]
    UnknownHost(String),
    /// The host refuses a connection to this port.
    #[error("nothing listens on port {0} there. Is the lobby running?")]
    ConnectionRefused(u16),
    /// The host has not answered in time.
    #[error("nothing answers there")]
    NoAnswer,
    /// Something else has answered.
    #[error("what answers there is no Playbench lobby")]
    NotALobby,
    /// It has this many players, which is its maximum.
    #[error("it is full, with {0} players")]
    Full(usize),
    /// It has answered over HTTP, but has not accepted the player in time.
    #[error("it answers, but lets nobody in, and may be full")]
    EntryTimeout,
    /// It has accepted the connection, and then closed it.
    #[error("it has closed the connection")]
    Closed,
    /// Any other error of the system or of iroh, as its message.
    #[error("{0}")]
    Other(String),
}

impl LobbyError {
    pub(crate) fn other(error: impl std::error::Error) -> Self {
        Self::Other(error.to_string())
    }
}

/// Why there is no match.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OnlineError {
    /// The lobby at this address cannot be reached, for this reason.
    #[error("the lobby at {0} cannot be reached: {1}")]
    Unreachable(String, LobbyError),
    /// The lobby has gone before the match started.
    #[error("the connection to the lobby is lost")]
    LobbyLost,
    /// This opponent cannot be connected to.
    #[error("no connection to `{0}` could be made")]
    NoOpponent(Name),
    /// The lobby or the opponent has another protocol or another release.
    #[error(
        "{} has another version of Playbench: {theirs} there, and {ours} here",
        if *.is_of_lobby { "the lobby" } else { "the opponent" }
    )]
    OtherVersion {
        /// Whether it is the lobby that differs.
        is_of_lobby: bool,
        /// Their version.
        theirs: String,
        /// This program's version.
        ours: String,
    },
    /// The opponent's content differs in these files.
    #[error("the opponent has different content, in {}", Self::listed(.0))]
    OtherContent(Vec<String>),
}

impl OnlineError {
    /// Whether it lies with the lobby, and not with one opponent.
    pub fn is_of_lobby(&self) -> bool {
        matches!(
            self,
            Self::Unreachable(..)
                | Self::LobbyLost
                | Self::OtherVersion {
                    is_of_lobby: true,
                    ..
                }
        )
    }

    /// Some of the files that differ, in a line.
    pub fn listed(files: &[String]) -> String {
        const MAX_LISTED: usize = 12;
        let rest = files
            .len()
            .checked_sub(MAX_LISTED)
            .filter(|rest| *rest > 0)
            .map(|rest| format!(" (+{rest})"));
        files[..files.len().min(MAX_LISTED)].join(", ") + &rest.unwrap_or_default()
    }
}
