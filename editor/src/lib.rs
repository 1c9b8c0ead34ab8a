//! Playbench's editor, and the API with which a game adds views to it.
//!
//! Every collection gets a table, forms and, if it has a grid, a painter. A game that wants more
//! implements [`EditorPlugin`], and is handed to [`run`] in [`Plugins`]. Its views:
//!
//! - read and edit the project through [`EditorContext`];
//! - keep what they compute from it in a [`Cache`], and do long work in a [`Job`];
//! - draw with egui, [`RecordForm`], [`widgets`] and the handles of a [`canvas`].

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod app;
mod autosave;
mod balance;
mod cache;
pub mod canvas;
mod cells;
mod collection_graph;
mod commands;
mod conflicts;
mod context;
mod designer;
mod dialogs;
mod dock;
mod dropping;
mod findings;
mod form;
mod formulas;
pub mod graph;
mod help;
mod job;
mod new_ids;
mod painter;
mod panels;
mod preferences;
mod project_window;
mod record;
mod record_order;
mod renames;
mod source;
mod sprite_sheets;
mod tab;
mod table;
mod tileset_view;
mod translations;
mod used_by;
mod welcome;
pub mod widgets;

pub use app::Editor;
pub use cache::{Cache, ChangeTracker, ProjectVersion};
pub use context::{
    Amendment, Dialog, EditorContext, EditorPlugin, GridPlugin, Overlay, PartCommand, PluginPage,
    Plugins, ReadLevels, WriteSample, WriteSite,
};
pub use findings::show_load_errors;
pub use form::{RecordForm, humanize, pick_record};
pub use job::Job;
pub use painter::{paint_grid, thumbnail};
use playbench_authoring::Workspace;
use playbench_ui::{WindowError, launch};
pub use preferences::EditorPaths;

/// Runs the editor until its window is closed. With no workspace it starts on the welcome screen.
pub fn run(workspace: Option<Workspace>, plugins: Plugins) -> Result<(), WindowError> {
    launch("Playbench", [1280.0, 720.0], |ctx| {
        Editor::new(ctx, workspace, plugins, EditorPaths::of_user())
    })
}

/// Shows an error in a dialog of the system, for a program that has no terminal.
pub fn show_error(message: &str) {
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title("Playbench")
        .set_description(message)
        .show();
}
