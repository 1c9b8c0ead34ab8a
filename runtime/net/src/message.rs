//! Everything that goes over the network. Its encoding is postcard, so variants and fields keep their order.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Name;
use crate::handshake::Handshake;

/// It is sent before any message, and goes up with any change to what they mean.
pub(crate) const PROTOCOL: u16 = 2;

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
    MatchRequest(Option<MatchRequest>),
    /// The player, or the lobby, is still there.
    Heartbeat,

    /// From the lobby to a player who is in no room.
    Rooms(Vec<RoomEntry>),
    /// From the lobby to a player who is in one.
    InRoom(RoomState),
    Start(MatchStart),
    /// The reply to a request, sent after the update that it has caused.
    Reply(Option<RoomError>),

    /// From a player to their opponent, first of all.
    Handshake(Handshake),
    /// A [`crate::Netcode::Message`].
    Game {
        is_reliable: bool,
        bytes: Vec<u8>,
    },
    /// The match has come to these scores, by seat.
    Finished([u64; 2]),
    /// The two sides have computed different states.
    Desync,
    Leave,
    /// The sender has dropped the receiver, for silence or a bad message, and has won.
    Dropped,
}

/// How a player wants to find an opponent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MatchRequest {
    /// Creates a room of this name, unless there is one.
    Create(Name),
    /// Joins the room of this name, if it is open.
    Join(Name),
    /// Joins the room if it is there, and else creates it.
    JoinOrCreate(Name),
    /// Takes whoever else asks for a quick match of this game.
    Quick,
}

/// A room in the lobby's list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomEntry {
    /// No other room of its game has it, in any case of its letters.
    pub name: Name,
    /// The nickname of the player who has been in it longest.
    pub owner: Name,
    /// Whether it can no longer be joined.
    pub is_full: bool,
}

/// A room as one who is in it sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RoomState {
    /// A quick match has none.
    pub(crate) name: Option<Name>,
    pub(crate) opponent: Option<Name>,
    pub(crate) start: Option<MatchStart>,
}

/// What a player needs to connect to the opponent, and to begin the match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct MatchStart {
    pub(crate) has_first_seat: bool,
    pub(crate) seed: u64,
    pub(crate) opponent: Name,
    pub(crate) peer: PlayerId,
}

/// Why the lobby refuses a [`MatchRequest`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum RoomError {
    /// It has two players, or its match has started.
    #[error("the room `{0}` is full")]
    RoomFull(Name),
    /// There is no room of this name to join.
    #[error("there is no room `{0}`")]
    NoSuchRoom(Name),
    /// A room of this name cannot be created twice.
    #[error("there is a room `{0}` already")]
    NameTaken(Name),
    /// No room can be created until another has closed.
    #[error("the lobby has as many rooms as it can hold")]
    TooManyRooms,
}

/// The sender has broken the protocol, and is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProtocolViolation;

pub(crate) fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("every message has a known length")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, ProtocolViolation> {
    match postcard::take_from_bytes(bytes) {
        Ok((message, [])) => Ok(message),
        _ => Err(ProtocolViolation),
    }
}

impl Message {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        encode(self)
    }

    /// All that arrives is parsed here.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, ProtocolViolation> {
        decode(bytes)
    }

    /// Whether it must arrive, and in its order. The rest is soon replaced by something newer.
    pub(crate) fn is_reliable(&self) -> bool {
        match self {
            Self::Game { is_reliable, .. } => *is_reliable,
            _ => true,
        }
    }
}
