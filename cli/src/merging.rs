//! `merge-driver` and `setup-git`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use playbench_authoring::git;
use playbench_core::merge::{Versions, merge_with_markers};
use playbench_core::project::place_in_project;
use playbench_core::{Project, ProjectPath};
use playbench_sim::Games;

use crate::failure::Failure;
use crate::{inputs, output};

/// How many conflicts of a file are named.
const MAX_LISTED: usize = 20;

#[derive(Args)]
pub(crate) struct MergeArguments {
    /// The version that both sides started from (%O)
    base: PathBuf,
    /// Our version, which becomes the merged one (%A)
    ours: PathBuf,
    /// Their version (%B)
    theirs: PathBuf,
    /// Where the file belongs, which tells its kind and its project (%P)
    #[arg(allow_hyphen_values = true)]
    path: PathBuf,
}

pub(crate) fn merge(games: &Games, arguments: &MergeArguments) -> Result<ExitCode, Failure> {
    let name = arguments.path.display();
    let versions = Versions {
        base: &inputs::contents_of(&arguments.base)?,
        ours: &inputs::contents_of(&arguments.ours)?,
        theirs: &inputs::contents_of(&arguments.theirs)?,
    };
    let (project, path) = match place_in_project(&std::path::absolute(&arguments.path)?) {
        Some((root, path)) => (
            Some(Project::open_without_records(&root, games.definitions())),
            path,
        ),
        None => (
            None,
            ProjectPath::root().join(
                &arguments
                    .path
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy(),
            ),
        ),
    };
    let collection = project
        .as_ref()
        .and_then(|project| project.collection_of(&path));
    let (merged, conflicts) = merge_with_markers(&path, collection, versions).ok_or_else(|| {
        Failure::Refused(format!(
            "both sides changed `{name}`, which is no text that can be merged: ours is kept, and `git checkout --theirs` takes theirs"
        ))
    })?;
    fs::write(&arguments.ours, merged.bytes()).map_err(|error| {
        Failure::Refused(format!("the merged `{name}` cannot be written: {error}"))
    })?;
    for conflict in conflicts.iter().take(MAX_LISTED) {
        let (place, is_deleted) = (
            &conflict.place,
            conflict.ours.is_empty() || conflict.theirs.is_empty(),
        );
        let words = if is_deleted {
            format!("one side deleted {place}, and the other changed it")
        } else {
            format!("both sides changed {place}")
        };
        output::message(output::escape(format_args!("{name}: {words}")))?;
    }
    Ok(ExitCode::from(u8::from(!conflicts.is_empty())))
}

pub(crate) fn set_up(root: &Path) -> Result<(), Failure> {
    let has_added = git::set_up_merging(root).map_err(|error| {
        Failure::Refused(format!(
            "merging cannot be set up: {}",
            output::escape(error)
        ))
    })?;
    output::line("Git now merges RON and CSV files with Playbench in this clone")?;
    if has_added {
        output::line(
            "Commit .gitattributes. Each other clone then needs `playbench setup-git` once",
        )?;
    }
    Ok(())
}
