//! Internal to Playbench: the rules of its games, and the checks that need those rules.
//!
//! Nothing here reads a file, a clock or the system's randomness, or depends on a hash order.

#![forbid(unsafe_code)]

pub mod board;
mod bounds;
mod checker;
mod commands;
pub mod defense;
mod direction;
pub mod duel;
#[cfg(test)]
mod extremes;
mod faults;
pub mod fruit;
mod game;
pub mod kept;
mod memo;
mod moment;
pub mod playtest;
mod random;
mod recording;
mod records;
mod replay;
mod rules;
mod session;
pub mod sokoban;
#[cfg(test)]
mod testing;
mod timeline;
pub mod twenty48;
mod waivers;

pub use checker::{check, play_codes, play_findings, with_load_findings};
pub use direction::{Cell, Direction};
use faults::Fault;
pub use game::{Game, MOST_LIVING, MOST_TICKS, Seats, Start, TICKS_PER_SECOND, snapped};
pub use memo::Memo;
pub use random::Random;
pub use recording::{Recording, changes_in_words, content_hash};
pub use replay::{Replayed, replay};
use rules::Rules;
pub use session::Session;
pub use timeline::Position;
