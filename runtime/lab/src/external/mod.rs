//! Games in a process of their own, which speak the game protocol.
//!
//! A `Pool` has a game's idle connections, each to one `Process`. [`Content`] is one exported version of the project,
//! and a [`Play`] borrows a connection to ask about one subject and one seed of it.

mod connection;
mod content;
mod determinism;
mod error;
mod experiments;
mod log;
mod play;
mod pool;
mod process;
mod protocol;
mod tcp;
mod writer;

pub use content::Content;
pub(crate) use content::LoadError;
pub use error::ExternalError;
pub use play::Play;
pub(crate) use pool::Pool;
