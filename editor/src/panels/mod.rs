//! The panels around the documents: the project tree, the problems, the game and the status line.

mod external_play;
mod line;
mod listing;
mod play;
mod problems;
mod status;
mod tree;

pub(crate) use play::PlayPanel;
pub(crate) use problems::problems;
pub(crate) use status::status_line;
pub(crate) use tree::ProjectTree;
