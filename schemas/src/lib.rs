//! The content types that games share. Their doc comments are the editor's help.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod board;
mod colors;
mod record_fields;
mod targets;

pub use board::{BoardSize, MAX_BOARD_SIDE, MAX_RANK};
pub use colors::Colors;
pub use playbench_core::RecordType;
pub use record_fields::{Allow, Draft, Identified, Was};
pub use targets::{BalanceTarget, Targets};
