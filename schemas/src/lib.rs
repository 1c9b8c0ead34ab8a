//! The content types that games share. Their doc comments are the editor's help.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod board;
mod bookkeeping;
mod colors;
mod targets;

pub use board::{BoardSize, HIGHEST_RANK, LONGEST_SIDE};
pub use bookkeeping::{Allow, Draft, Identified, Was};
pub use colors::Colors;
pub use playbench_core::RecordType;
pub use targets::{BalanceTarget, Targets};
