//! `export`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use clap::Args;
use playbench_core::{Destination, Exported, Live, Project, Watching, counted};

use crate::arguments::Polling;
use crate::exchange;
use crate::failure::Failure;

#[derive(Args)]
#[command(
    override_usage = "playbench export <COLLECTION> <FILE> [--force]\n       playbench export --all <DIR> [--force] [--watch] [--poll]"
)]
pub(crate) struct Export {
    /// The collection, such as furniture
    #[arg(required_unless_present = "all", conflicts_with_all = ["all", "watch", "poll"])]
    collection: Option<String>,
    /// The file to write
    #[arg(required_unless_present = "all")]
    file: Option<PathBuf>,
    /// Write every collection as JSON, with its JSON Schema and its assets, to this folder
    #[arg(long, value_name = "DIR")]
    all: Option<PathBuf>,
    /// Replace a file even if it holds someone's work
    #[arg(long)]
    force: bool,
    /// With --all, export again after every save, until stopped
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    polling: Polling,
}

pub(crate) fn run(project: &Project, arguments: &Export) -> Result<(), Failure> {
    match (&arguments.all, &arguments.collection, &arguments.file) {
        (Some(folder), ..) => {
            let mut destination = Destination::new(folder, project).map_err(Failure::refused)?;
            if arguments.watch {
                return watch(project, arguments.polling.watching(), destination, folder);
            }
            let exported = destination.export(project).map_err(Failure::refused)?;
            Ok(announce(exported, folder)?)
        }
        (None, Some(collection), Some(file)) => {
            exchange::export(project, collection, file, arguments.force)
        }
        _ => unreachable!("clap asks for a collection and a file, unless there is `--all`"),
    }
}

fn watch(
    project: &Project,
    watching: Watching,
    mut destination: Destination,
    folder: &Path,
) -> Result<(), Failure> {
    let (sender, saves) = mpsc::channel();
    let live = Live::start(project, watching, move || {
        sender.send(()).unwrap_or_default()
    });
    // An export into the project is a save too. It then changes nothing, and nothing is said of it.
    let mut is_current = false;
    let mut saved = Some(project.clone());
    loop {
        match saved.map(|project| destination.export(&project)) {
            Some(Ok(exported)) if !is_current || exported.written + exported.removed > 0 => {
                announce(exported, folder)?;
                is_current = true;
            }
            Some(Err(error)) => {
                writeln!(io::stderr(), "error: {error}")?;
                is_current = false;
            }
            _ => {}
        }
        if saves.recv().is_err() {
            return Ok(());
        }
        saved = live.poll();
    }
}

fn announce(exported: Exported, folder: &Path) -> io::Result<()> {
    writeln!(
        io::stdout(),
        "exported {} to {}: {} written, {} removed",
        counted(exported.files, "file"),
        folder.display(),
        exported.written,
        exported.removed
    )
}
