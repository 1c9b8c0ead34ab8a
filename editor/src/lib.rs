//! Playbench's editor, and the API with which a game adds views to it.
//!
//! Every collection gets a table, forms and, if it has a grid, a painter. A game that wants more
//! implements [`EditorPlugin`], and is handed to [`run`] in [`Plugins`]. Its views:
//!
//! - read and edit the project through [`EditorContext`];
//! - keep what they compute from it in a [`Cache`], and do long work in a [`Job`];
//! - draw with egui, [`RecordForm`] and [`widgets`].

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod app;
mod autosave;
mod balance;
mod cache;
mod cells;
mod commands;
mod context;
pub mod defense;
mod designer;
mod dialogs;
mod dock;
mod dropping;
pub mod duel;
mod findings;
mod form;
pub mod fruit;
mod job;
mod painter;
mod panels;
mod preferences;
mod project_window;
mod record;
mod record_order;
mod renames;
pub mod sokoban;
mod source;
mod tab;
mod table;
mod translations;
mod used_by;
mod welcome;
pub mod widgets;

pub use app::Editor;
pub use cache::{Cache, ChangeTracker, ProjectVersion};
pub use context::{
    EditorContext, EditorPlugin, GridPlugin, Overlay, PartCommand, PluginPage, Plugins,
};
pub use findings::show_load_errors;
pub use form::{RecordForm, humanize, pick_record};
pub use job::Job;
pub use painter::thumbnail;
use playbench_core::tooling::Workspace;
use playbench_player::window::{WindowError, launch};
pub use preferences::EditorPaths;
pub use welcome::WriteSample;

/// Runs the editor until its window is closed. With no workspace it starts on the welcome screen.
pub fn run(
    workspace: Option<Workspace>,
    plugins: Plugins,
    write_sample: WriteSample,
) -> Result<(), WindowError> {
    launch("Playbench", [1280.0, 720.0], |ctx| {
        Editor::new(
            ctx,
            workspace,
            plugins,
            write_sample,
            EditorPaths::of_user(),
        )
    })
}
