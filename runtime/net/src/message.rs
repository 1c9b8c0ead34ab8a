//! Everything that goes over the network. Its encoding is postcard, so variants and fields keep their order.

use playbench_games::fruit::{Poses, Report};
use serde::{Deserialize, Serialize};

use crate::Name;
use crate::duel::Packet;
use crate::greeting::Greeting;

/// It is sent before any message, and goes up with any change to what they mean.
pub(crate) const PROTOCOL: u16 = 1;

/// A player's public key. With the lobby's address it is all that is needed to reach them.
pub(crate) type PlayerId = [u8; 32];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Message {
    /// From a player to the lobby, first of all.
    Enter {
        game: Name,
        nickname: Name,
    },
    /// With none, the player leaves the room that they wait in.
    Wish(Option<Wish>),
    /// The player, or the lobby, is still there.
    Beat,

    /// From the lobby to a player who is in no room.
    Rooms(Vec<RoomEntry>),
    /// From the lobby to a player who is in one.
    Seated(Room),
    Start(Start),
    /// To each wish, after what has come of it.
    Answer(Option<Refusal>),

    /// From a player to their opponent, first of all.
    Greeting(Greeting),
    Rollback(Packet),
    Fruit(Report),
    Poses(Poses),
    /// The match has come to these scores, by seat.
    Finished([u64; 2]),
    /// The two sides have computed different states.
    Desync,
    Leave,
    /// The sender has given the receiver up for gone, and has won.
    Dismissal,
}

/// How a player wants to find an opponent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wish {
    Create(Name),
    Join(Name),
    /// Joins the room if it is there, and else creates it.
    Meet(Name),
    Quick,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomEntry {
    pub name: Name,
    pub owner: Name,
    pub is_full: bool,
}

/// A room as one who is in it sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Room {
    /// A quick match has none.
    pub(crate) name: Option<Name>,
    pub(crate) opponent: Option<Name>,
    pub(crate) start: Option<Start>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Start {
    pub(crate) has_first_seat: bool,
    pub(crate) seed: u64,
    pub(crate) opponent: Name,
    pub(crate) peer: PlayerId,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Refusal {
    #[error("the room `{0}` is full")]
    RoomFull(Name),
    #[error("there is no room `{0}`")]
    NoSuchRoom(Name),
    #[error("there is a room `{0}` already")]
    NameTaken(Name),
    #[error("the lobby has as many rooms as it can hold")]
    TooManyRooms,
}

/// The sender has broken the protocol, and is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Breach;

impl Message {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("every message has a known length")
    }

    /// The one way in for whatever arrives.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, Breach> {
        match postcard::take_from_bytes(bytes) {
            Ok((message, [])) => Ok(message),
            _ => Err(Breach),
        }
    }

    /// Whether it must arrive, and in its order. The rest is soon replaced by something newer.
    pub(crate) fn is_reliable(&self) -> bool {
        match self {
            Self::Rollback(packet) => packet.is_handshake(),
            Self::Poses(_) => false,
            _ => true,
        }
    }
}
