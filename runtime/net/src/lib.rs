//! The lobby that introduces two players, and the match that they then play peer to peer.
//!
//! A game joins in by implementing [`Netcode`]. Its messages are opaque here.
//!
//! What a lobby, a client and a match do is plain code that takes messages and the time, and gives
//! messages. Only `link`, `transport`, `client`, `peer` and the lobby's `server` touch a network.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod client;
mod client_state;
mod error;
#[cfg(feature = "testing")]
pub mod fuzzing;
mod handshake;
mod link;
mod lobby;
mod message;
mod name;
mod netcode;
mod online;
mod online_match;
mod peer;
#[cfg(feature = "testing")]
pub mod simulation;
mod status;
#[cfg(test)]
mod tests;
mod transport;

pub use client_state::{ClientConfig, MatchContent};
pub use error::{LobbyError, OnlineError};
pub use lobby::Lobby;
pub use message::{MatchRequest, ProtocolViolation, RoomEntry, RoomError};
pub use name::{Name, NameError};
pub use netcode::{Netcode, NetcodeError};
pub use online::Online;
pub use online_match::{DisconnectCause, EndReason, MatchEnding};
pub use status::{MatchInfo, NetworkPath, OnlineStatus};
pub use transport::DEFAULT_PORT;
