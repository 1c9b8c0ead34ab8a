//! Internal to Playbench: the lobby that introduces two players, and the match that they then play peer to peer.
//!
//! What a lobby, a visitor and a match do is plain code that takes messages and the time, and gives
//! messages. Only `link`, `transport`, `visit`, `meeting` and the lobby's `server` touch a network.

#![forbid(unsafe_code)]

mod contest;
mod duel;
mod fruit;
pub mod fuzzing;
mod greeting;
mod link;
mod lobby;
mod meeting;
mod message;
mod name;
mod online;
mod status;
#[cfg(test)]
mod tests;
mod transport;
mod visit;

pub use contest::{Cause, Ending, Reason, Versus};
pub use lobby::{Lobby, USUAL_PORT};
pub use message::{Refusal, RoomEntry, Wish};
pub use name::Name;
pub use online::{Online, Stake, Visitor};
pub use playbench_games::duel::Seat;
pub use status::{Match, Path, Status, Trouble};
