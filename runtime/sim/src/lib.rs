//! Runs any game's rules: play, bots, recordings, rewinding, play findings and playtests.
//!
//! A game implements [`Game`], and may implement [`playtest::Playtest`]. A [`Session`] steps it. [`Games`] holds those
//! of one program, with their types erased.
//!
//! Nothing here knows a game, reads a file, a clock or the system's randomness, or depends on a hash order.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod board;
pub mod bounds;
pub mod commands;
mod direction;
mod entity_checks;
mod error;
mod game;
mod games;
mod memo;
mod play_finding;
pub mod playtest;
mod random;
mod recording;
pub mod records;
mod replay;
pub mod replay_tests;
mod rules;
mod seat;
mod session;
mod snapshot;
pub mod tester_plays;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
mod timeline;
mod waivers;

pub use direction::Direction;
pub use error::{GameError, RecordingError, ReplayError, RuleError};
pub use game::{
    BotSeats, Game, MAX_ENTITIES, MAX_TICKS, Start, TICKS_PER_SECOND, round_to, ticks_of,
};
pub use games::{Games, with_load_findings};
pub use memo::Memo;
pub use play_finding::PlayFinding;
pub use playbench_core::grid::Cell;
pub use random::Random;
pub use recording::{Recording, changes_in_words, content_hash};
pub use replay::Replayed;
pub use rules::Rules;
pub use seat::Seat;
pub use session::Session;
pub use timeline::Position;
