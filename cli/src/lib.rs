//! Playbench as a library. An [`App`] is the whole program, editor and commands, for the games that it is given.
//!
//! A game implements [`playbench_sim::Game`], and hands a [`GamePlugin`] to [`App::game`]. The package `examples/caravan` does
//! just that.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod app;
mod arguments;
mod check;
#[cfg(all(windows, feature = "window"))]
mod detached;
mod diff;
mod exchange;
mod export;
mod extension;
mod failure;
mod init;
pub mod inputs;
#[cfg(feature = "network")]
mod lobby;
mod markup;
mod merging;
mod new;
pub mod output;
mod play;
mod playtest;
mod plugin;
mod prove;
mod replay;
mod report;
mod run;
mod tune;
mod values;
#[cfg(all(feature = "screens", target_family = "wasm"))]
mod web_player;
mod web_site;
pub mod workers;
mod workflow;

pub use app::App;
pub use extension::{GameCommand, Importer, LevelErrors, LevelFormat, ProjectFolder};
pub use failure::Failure;
pub use playbench_core as core;
#[cfg(feature = "window")]
pub use playbench_editor as editor;
#[cfg(feature = "network")]
pub use playbench_net as net;
pub use playbench_player as player;
pub use playbench_schemas as schemas;
pub use playbench_sim as sim;
pub use plugin::GamePlugin;

/// The web player has no commands, so what only they need is left out of it.
const HAS_COMMANDS: bool = !cfg!(target_family = "wasm");
