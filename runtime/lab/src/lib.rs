//! Playtests, proves and tunes any game: one that is built into the program, or one in a process of its own.
//!
//! A [`Lab`] is one game, and gives a playtester for any version of the content. [`external`] speaks the game
//! protocol, [`turns`] searches and plays turn-based games, and [`tune`] looks for values that meet targets.
//!
//! Only a call that needs an external game's answers starts its command.

#![warn(missing_docs)]

pub mod external;
mod lab;
pub mod tune;
pub mod turns;

pub use lab::{Lab, LabError};

/// Asked now and then during long work. It cancels the work by returning true.
pub type ShouldStop<'a> = &'a dyn Fn() -> bool;
