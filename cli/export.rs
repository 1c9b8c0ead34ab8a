//! `export`.

use std::path::PathBuf;

use clap::Args;
use playbench_core::Project;

use crate::exchange;
use crate::failure::Failure;

#[derive(Args)]
pub(crate) struct Export {
    /// The collection, such as furniture
    collection: String,
    /// The file to write
    file: PathBuf,
}

pub(crate) fn run(project: &Project, arguments: &Export) -> Result<(), Failure> {
    exchange::export(project, &arguments.collection, &arguments.file)
}
