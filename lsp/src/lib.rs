//! A language server for a project's files, with the findings, the types and the edits that the editor has.
//!
//! This crate knows no game and no GUI. It writes no file: every edit is the client's to make.

#![warn(missing_docs)]

mod client;
mod completion;
mod cursor;
mod edits;
mod fixes;
mod hover;
mod lines;
mod navigation;
mod projects;
mod server;
mod transport;

pub use server::serve;
