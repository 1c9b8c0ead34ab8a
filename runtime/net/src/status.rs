//! How far a player has come, from reaching a lobby to the end of a match.

use playbench_sim::Seat;

use crate::{MatchEnding, Name, OnlineError, RoomEntry, RoomError};

/// The state of an [`crate::Online`].
#[derive(Clone, Debug, PartialEq)]
pub enum OnlineStatus {
    /// Connecting to the lobby.
    Connecting,
    /// In the lobby, in no room.
    Browsing {
        /// Those of this game, the open ones first.
        rooms: Vec<RoomEntry>,
        /// Why the last request was refused, if it was.
        refusal: Option<RoomError>,
    },
    /// In a room, until its match starts.
    Waiting {
        /// Its name. A quick match has none.
        room: Option<Name>,
        /// The other player, once there is one.
        opponent: Option<Name>,
    },
    /// Connecting to this opponent.
    ConnectingToPeer(Name),
    /// In a match.
    Playing(MatchInfo),
    /// The match has ended.
    Finished(MatchInfo, MatchEnding),
    /// No match will start.
    Failed(OnlineError),
}

/// Who plays a match, and how they are connected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchInfo {
    /// This player's.
    pub seat: Seat,
    /// This player's.
    pub nickname: Name,
    /// The other player's nickname.
    pub opponent: Name,
    /// It may change during the match.
    pub path: NetworkPath,
}

impl MatchInfo {
    /// The nickname of the player in `seat`.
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
pub enum NetworkPath {
    /// Peer to peer.
    Direct,
    /// Through the lobby.
    Relayed,
}

impl NetworkPath {
    /// Its name in the output of headless play.
    pub fn word(self) -> &'static str {
        match self {
            Self::Direct => "direct",
            Self::Relayed => "relayed",
        }
    }
}
