//! `import` and `export` of one collection.

mod stages;

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use playbench_core::tooling::{
    Change, FileExportError, Import, ImportOptions, Workspace, is_table,
};
use playbench_core::{Project, RecordType, counted};
use playbench_schemas::sokoban::Stage;

use crate::failure::Failure;
use crate::{arguments, inputs, levels};

/// So many changes are listed. The rest are counted.
const LISTED_CHANGES: usize = 200;

fn records(count: usize, collection: &str) -> String {
    counted(
        count,
        if collection == Stage::COLLECTION {
            "stage"
        } else {
            "record"
        },
    )
}

/// Whether `collection` is sokoban's, and not one of the project's own with the same name.
fn is_stages(project: &Project, collection: &str) -> Result<bool, Failure> {
    let collection = project.collection(collection).map_err(Failure::Refused)?;
    Ok(collection.name == Stage::COLLECTION && collection.game.is_some())
}

pub(crate) fn export(
    project: &Project,
    collection: &str,
    file: &Path,
    force: bool,
) -> Result<(), Failure> {
    let is_xsb = file
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("xsb"));
    let count = if is_stages(project, collection)? && is_xsb {
        let (text, count) = stages::export(project).map_err(Failure::Refused)?;
        project
            .write_export(file, text.as_bytes(), force)
            .map(|()| count)
    } else {
        project.export(collection, file, force)
    };
    let count = count.map_err(|error| match error {
        FileExportError::HoldsWork(_) => Failure::Refused(format!(
            "{error}. Export to another file, or replace it with `--force`"
        )),
        FileExportError::Refused(reason) => Failure::Refused(reason),
    })?;
    Ok(writeln!(
        io::stdout(),
        "Exported {} to {}",
        records(count, collection),
        file.display()
    )?)
}

pub(crate) fn import(root: &Path, arguments: &arguments::Import) -> Result<(), Failure> {
    let (collection, file, is_dry_run) =
        (&arguments.collection, &arguments.file, arguments.dry_run);
    let mut workspace = Workspace::open(root, playbench_schemas::games())?;
    let project = workspace.project();
    let refused = |reason: String| {
        let lines: String = reason
            .lines()
            .map(|line| format!("{}: {line}\n", file.display()))
            .collect();
        Failure::Refused(lines + "Nothing is imported")
    };
    let is_stages = is_stages(project, collection)?;
    let contents = inputs::contents_of(file).map_err(Failure::Refused)?;
    let encoding = arguments.encoding.unwrap_or(project.encoding());
    let options = ImportOptions {
        encoding: arguments.encoding,
        prefer: arguments.prefer,
        ..ImportOptions::default()
    };
    let has_levels = is_stages
        && (stages::is_level_file(file) || levels::is_grid(file))
        && !is_table(project, collection, &contents, encoding);
    let Import {
        transaction,
        records: count,
        changes,
        notes,
    } = if has_levels {
        stages::import(project, file, levels::read(file, encoding)?)
    } else {
        project
            .import(collection, file, &contents, &options)
            .map_err(|error| error.to_string())
    }
    .map_err(refused)?;
    if !is_dry_run {
        workspace
            .apply(transaction, None)
            .map_err(|error| refused(error.to_string()))?;
        workspace
            .save_as_read()
            .map_err(|error| refused(error.to_string()))?;
    }

    let (added, edits): (Vec<&Change>, Vec<_>) = changes
        .iter()
        .partition(|change| matches!(change, Change::Added(_)));
    let mut output = io::stdout().lock();
    changes
        .iter()
        .take(LISTED_CHANGES)
        .try_for_each(|change| writeln!(output, "{change}"))?;
    if changes.len() > LISTED_CHANGES {
        writeln!(output, "and {} more", changes.len() - LISTED_CHANGES)?;
    }
    for note in notes {
        writeln!(io::stderr(), "note: {note}")?;
    }
    let changed: HashSet<&str> = edits.iter().map(|change| change.address().id()).collect();
    let verb = if is_dry_run {
        "Would import"
    } else {
        "Imported"
    };
    Ok(writeln!(
        output,
        "{verb} {}: {} new, {} changed",
        records(count, collection),
        added.len(),
        changed.len()
    )?)
}
