//! Internal to Playbench: the editor.

#![forbid(unsafe_code)]

mod app;
mod bench;
mod commands;
mod desk;
mod dialogs;
mod dock;
mod form;
mod job;
mod painter;
mod panels;
mod preferences;
mod record;
mod sokoban;
mod source;
mod specialist;
mod welcome;

use std::path::Path;

pub use app::Editor;
use playbench_core::tooling::Workspace;
use playbench_player::window::{WindowError, launch};

/// Writes the sample project into a folder, or says why it cannot.
pub type WriteSample = fn(&Path) -> Result<(), String>;

/// Runs the editor until its window is closed. With no workspace it starts on the welcome screen.
pub fn run(workspace: Option<Workspace>, write_sample: WriteSample) -> Result<(), WindowError> {
    launch("Playbench", [1280.0, 720.0], |context| {
        Editor::new(context, workspace, write_sample, preferences::usual_file())
    })
}
