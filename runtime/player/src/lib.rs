//! Plays any game on live content, in a window or over pipes.
//!
//! A [`TypedRunner`] holds what one game brings: its screens and its netcode, both optional. [`GameRunners`] holds those of
//! one program, with their types erased.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod data_folder;
mod headless;
mod host;
#[cfg(all(feature = "window", not(target_family = "wasm")))]
pub mod launcher;
#[cfg(feature = "network")]
mod online_bot;
mod runners;
mod save;
mod setup;
#[cfg_attr(target_family = "wasm", path = "browser_storage.rs")]
mod storage;
#[cfg(all(feature = "window", target_family = "wasm"))]
pub mod web;
#[cfg(feature = "window")]
pub mod window;

pub use data_folder::data_folder;
pub use headless::HeadlessError;
pub use host::StartError;
pub use runners::{GameRunner, GameRunners, OnlineBot, TypedRunner};
pub use save::{Options, SaveFileError};
pub use setup::{OnlineSetup, Setup};

/// The default words that all games and the lobby share. A game lists them in [`playbench_core::GameDefinition::words`].
pub const WORDS: &str = include_str!("../words.ron");
