//! The panels around the documents: the project tree, the problems, the game and the status line.

mod changes;
mod external_play;
mod line;
mod listing;
mod play;
mod problems;
mod search;
mod status;
mod tree;

pub(crate) use changes::ChangesPanel;
pub(crate) use play::PlayPanel;
pub(crate) use problems::ProblemsPanel;
pub(crate) use search::{SearchPanel, SearchScope};
pub(crate) use status::status_line;
pub(crate) use tree::ProjectTree;
