//! What a player knows of the lobby.

use crate::OnlineStatus;
use crate::message::{MatchStart, Message, ProtocolViolation, RoomState};

#[derive(Debug)]
pub(crate) struct LobbyView {
    pub(crate) status: OnlineStatus,
    has_started: bool,
}

impl Default for LobbyView {
    fn default() -> Self {
        Self {
            status: OnlineStatus::Connecting,
            has_started: false,
        }
    }
}

impl LobbyView {
    /// Takes in what the lobby says. Returns the start of the match, the first time that it is heard of in either way.
    pub(crate) fn receive(
        &mut self,
        message: Message,
    ) -> Result<Option<MatchStart>, ProtocolViolation> {
        let (rooms, refusal) = match &self.status {
            OnlineStatus::Browsing { rooms, refusal } => (rooms.clone(), refusal.clone()),
            _ => Default::default(),
        };
        let (status, start) = match message {
            Message::Heartbeat => return Ok(None),
            Message::Rooms(rooms) => (OnlineStatus::Browsing { rooms, refusal }, None),
            Message::Reply(refusal) if matches!(self.status, OnlineStatus::Browsing { .. }) => {
                (OnlineStatus::Browsing { rooms, refusal }, None)
            }
            Message::Reply(_) => return Ok(None),
            Message::Start(start)
            | Message::InRoom(RoomState {
                start: Some(start), ..
            }) => (
                OnlineStatus::ConnectingToPeer(start.opponent.clone()),
                Some(start),
            ),
            Message::InRoom(room) => (
                OnlineStatus::Waiting {
                    room: room.name,
                    opponent: room.opponent,
                },
                None,
            ),
            _ => return Err(ProtocolViolation),
        };
        if self.has_started {
            return Ok(None);
        }
        self.status = status;
        self.has_started = start.is_some();
        Ok(start)
    }
}
