//! Internal to Playbench: the editor.

#![forbid(unsafe_code)]

mod app;
mod balance;
mod bench;
mod cells;
mod commands;
mod defense;
mod derived;
mod designer;
mod desk;
mod dialogs;
mod dock;
mod dropping;
mod duel;
mod form;
mod fruit;
mod job;
mod journal;
mod painter;
mod panels;
mod preferences;
mod record;
mod renames;
mod sokoban;
mod source;
mod specialist;
mod table;
mod translations;
mod used_by;
mod welcome;
mod widgets;

use std::path::Path;

pub use app::Editor;
use playbench_core::tooling::Workspace;
use playbench_player::window::{WindowError, launch};
pub use preferences::Home;

/// Writes the sample project into a folder, or says why it cannot.
pub type WriteSample = fn(&Path) -> Result<(), String>;

/// Runs the editor until its window is closed. With no workspace it starts on the welcome screen.
pub fn run(workspace: Option<Workspace>, write_sample: WriteSample) -> Result<(), WindowError> {
    launch("Playbench", [1280.0, 720.0], |context| {
        Editor::new(context, workspace, write_sample, Home::usual())
    })
}
