//! The lobby that introduces two players, and the match that they then play peer to peer.
//!
//! A game joins in by implementing [`Netcode`]. Its messages are opaque here.
//!
//! What a lobby, a visitor and a match do is plain code that takes messages and the time, and gives
//! messages. Only `link`, `transport`, `visit`, `meeting` and the lobby's `server` touch a network.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod fuzzing;
mod greeting;
mod link;
mod lobby;
mod meeting;
mod message;
mod name;
mod netcode;
mod online;
mod online_match;
pub mod simulation;
mod status;
#[cfg(test)]
mod tests;
mod transport;
mod visit;

pub use lobby::{DEFAULT_PORT, Lobby};
pub use message::{MatchRequest, ProtocolViolation, RoomEntry, RoomError};
pub use name::Name;
pub use netcode::{Netcode, NetcodeError};
pub use online::{ClientConfig, MatchContent, Online};
pub use online_match::{DisconnectCause, EndReason, MatchEnding};
pub use status::{MatchInfo, OnlineError, OnlineStatus, Path};
