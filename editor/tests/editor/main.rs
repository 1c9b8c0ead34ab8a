//! Tests that use the editor as a designer does: find a widget by its name, act, then read the files.

mod driver;
mod forms;
mod painting;
mod sokoban;
mod trust;
