//! What a player knows of the lobby.

use crate::OnlineStatus;
use crate::message::{Message, ProtocolViolation, Room, Start};

#[derive(Debug)]
pub(crate) struct Standing {
    pub(crate) status: OnlineStatus,
    has_started: bool,
}

impl Default for Standing {
    fn default() -> Self {
        Self {
            status: OnlineStatus::Connecting,
            has_started: false,
        }
    }
}

impl Standing {
    /// Takes in what the lobby says. Returns the start of the match, the first time that it is heard of in either way.
    pub(crate) fn receive(&mut self, message: Message) -> Result<Option<Start>, ProtocolViolation> {
        let (rooms, refusal) = match &self.status {
            OnlineStatus::Browsing { rooms, refusal } => (rooms.clone(), refusal.clone()),
            _ => Default::default(),
        };
        let (status, start) = match message {
            Message::Beat => return Ok(None),
            Message::Rooms(rooms) => (OnlineStatus::Browsing { rooms, refusal }, None),
            Message::Answer(refusal) if matches!(self.status, OnlineStatus::Browsing { .. }) => {
                (OnlineStatus::Browsing { rooms, refusal }, None)
            }
            Message::Answer(_) => return Ok(None),
            Message::Start(start)
            | Message::Seated(Room {
                start: Some(start), ..
            }) => (OnlineStatus::Meeting(start.opponent.clone()), Some(start)),
            Message::Seated(room) => (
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
        (self.status, self.has_started) = (status, start.is_some());
        Ok(start)
    }
}
