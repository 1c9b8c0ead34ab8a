//! How far a player has come, from reaching a lobby to the end of a match.

use std::fmt;

use playbench_sim::Seat;

use crate::{MatchEnding, Name, RoomEntry, RoomError};

#[derive(Clone, Debug, PartialEq)]
pub enum OnlineStatus {
    Connecting,
    /// In the lobby, in no room. `refusal` is the answer to the last wish.
    Browsing {
        rooms: Vec<RoomEntry>,
        refusal: Option<RoomError>,
    },
    /// In a room, which for a quick match has no name.
    Waiting {
        room: Option<Name>,
        opponent: Option<Name>,
    },
    /// Connecting to this opponent.
    Meeting(Name),
    Playing(MatchInfo),
    Finished(MatchInfo, MatchEnding),
    Failed(OnlineError),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchInfo {
    pub seat: Seat,
    pub nickname: Name,
    pub opponent: Name,
    pub path: Path,
}

impl MatchInfo {
    pub fn name_in(&self, seat: Seat) -> &Name {
        if seat == self.seat {
            &self.nickname
        } else {
            &self.opponent
        }
    }
}

/// The way that packets take to the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    Direct,
    /// Through the lobby.
    Relayed,
}

impl Path {
    pub fn word(self) -> &'static str {
        match self {
            Self::Direct => "direct",
            Self::Relayed => "relayed",
        }
    }
}

/// Why there is no match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OnlineError {
    /// The lobby at this address, and why.
    Unreachable(String, String),
    LobbyLost,
    /// This opponent cannot be connected to.
    NoOpponent(Name),
    /// What the lobby or the opponent has, and what this program has.
    OtherVersion {
        is_of_lobby: bool,
        theirs: String,
        ours: String,
    },
    /// The files that differ.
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

impl fmt::Display for OnlineError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreachable(address, reason) => write!(
                formatter,
                "the lobby at {address} cannot be reached: {reason}"
            ),
            Self::LobbyLost => formatter.write_str("the connection to the lobby is lost"),
            Self::NoOpponent(opponent) => {
                write!(formatter, "no connection to `{opponent}` could be made")
            }
            Self::OtherVersion {
                is_of_lobby,
                theirs,
                ours,
            } => {
                let who = if *is_of_lobby {
                    "the lobby"
                } else {
                    "the opponent"
                };
                write!(
                    formatter,
                    "{who} has another version of Playbench: {theirs} there, and {ours} here"
                )
            }
            Self::OtherContent(files) => write!(
                formatter,
                "the opponent has different content, in {}",
                Self::listed(files)
            ),
        }
    }
}
