//! Plays any game on live content, in a window or over pipes.
//!
//! A [`GamePlayer`] holds what one game brings: its screens and its netcode, both optional. [`Players`] holds those of
//! one program, with their types erased.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod data_folder;
mod headless;
mod host;
mod players;
mod save;
#[cfg(feature = "network")]
mod scripted;
mod setup;
#[cfg(feature = "window")]
pub mod window;

pub use data_folder::data_folder;
pub use headless::HeadlessError;
pub use host::StartError;
pub use players::{GamePlayer, Playable, Players};
pub use save::Options;
pub use setup::{OnlineSetup, Setup};
