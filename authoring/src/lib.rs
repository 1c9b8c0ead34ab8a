//! What only tools do with a Playbench project: edits, undo, saving, sheets and export.
//!
//! A [`Transaction`] turns one [`Project`](playbench_core::Project) into another, changing as little
//! text as it can. A [`Workspace`] holds transactions over what is on disk, undoes and saves them.
//!
//! This crate knows no game and no GUI, and a game does not need it.

#![warn(missing_docs)]

pub mod adopt;
pub mod comparison;
mod delta;
pub mod design;
mod edit;
pub mod export;
pub mod git;
pub mod picture;
pub mod revision;
pub mod search;
pub mod sheets;
pub mod tiled;
mod workspace;

pub use edit::{EditError, Transaction, file_for_new, new_id_error, rename_error};
pub use workspace::{PendingSave, SaveOutcome, UndoDirection, UnsavedWork, Workspace};
