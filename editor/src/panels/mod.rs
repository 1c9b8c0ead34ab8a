//! The panels around the documents: the project tree, the problems and the game.

mod line;
mod play;
mod problems;
mod tree;

pub(crate) use play::PlayPanel;
pub(crate) use problems::{finding_note, problems};
pub(crate) use tree::{Tree, records_in_order};
