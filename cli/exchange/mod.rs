//! `import` and `export` of one collection.

mod stages;

use std::collections::HashSet;
use std::io;
use std::path::Path;

use playbench_core::tooling::{
    Change, FileExportError, Import, ImportError, ImportOptions, MalformedText, Workspace, is_table,
};
use playbench_core::{Project, RecordType, counted};
use playbench_games::sokoban::formats;
use playbench_schemas::sokoban::Stage;

use crate::failure::Failure;
use crate::{arguments, inputs, levels, output};

/// So many changes are listed. The rest are counted.
const LISTED_CHANGES: usize = 200;

const DECIDE_CONFLICTS: &str =
    "make each pair the same, or choose with `--prefer file` or `--prefer project`";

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
    let exported = records(count, collection);
    Ok(output::line(format_args!(
        "Exported {exported} to {}",
        file.display()
    ))?)
}

pub(crate) fn import(root: &Path, arguments: &arguments::Import) -> Result<(), Failure> {
    let (collection, file) = (&arguments.collection, &arguments.file);
    let workspace = Workspace::open(root, playbench_schemas::games())?;
    let project = workspace.project();
    let is_stages = is_stages(project, collection)?;
    let contents = inputs::contents_of(file).map_err(Failure::Refused)?;
    let encoding = arguments.encoding.unwrap_or(project.encoding());
    let has_levels = is_stages
        && (stages::is_level_file(file) || levels::is_grid(file))
        && !is_table(project, collection, &contents, encoding);
    let is_xml = formats::declared_encoding(contents.bytes()).is_some();
    if has_levels && arguments.encoding.is_none() && !levels::is_grid(file) && !is_xml {
        let refused = |error: MalformedText| {
            Failure::Refused(format!("{}: {}", file.display(), error.with_fix()))
        };
        encoding.refuse_ambiguous(&contents).map_err(refused)?;
    }
    let levels = has_levels
        .then(|| levels::read(file, encoding))
        .transpose()?;
    let options = ImportOptions {
        encoding: arguments.encoding,
        prefer: arguments.prefer,
        ..ImportOptions::default()
    };
    let plan = |project: &Project| match &levels {
        Some(levels) => stages::import(project, file, levels, arguments.prefer),
        None => (project.import(collection, file, &contents, &options)).map_err(|error| {
            let mut lines = Vec::from_iter(error.lines().iter().map(output::escape));
            if matches!(error, ImportError::Conflicts(_)) {
                lines.push(DECIDE_CONFLICTS.to_owned());
            }
            lines.join("\n")
        }),
    };
    let import = if arguments.dry_run {
        plan(project)
    } else {
        let saved = workspace.edit_and_save(|transaction| {
            let import = plan(transaction.project())?;
            transaction.clone_from(&import.transaction);
            Ok(import)
        });
        saved.map_err(|error| error.to_string())
    };
    let import = import.map_err(|reason| {
        let name = output::escape(file.display());
        let lines = String::from_iter(reason.lines().map(|line| format!("{name}: {line}\n")));
        Failure::Refused(lines + "Nothing is imported")
    })?;
    Ok(announce(&import, collection, arguments.dry_run)?)
}

fn announce(import: &Import, collection: &str, is_dry_run: bool) -> io::Result<()> {
    let changes = &import.changes;
    for change in changes.iter().take(LISTED_CHANGES) {
        output::line(change)?;
    }
    if changes.len() > LISTED_CHANGES {
        output::line(format_args!("and {} more", changes.len() - LISTED_CHANGES))?;
    }
    for note in &import.notes {
        output::message(format_args!("note: {}", output::escape(note)))?;
    }
    let (added, edits): (Vec<&Change>, Vec<_>) = changes
        .iter()
        .partition(|change| matches!(change, Change::Added(_)));
    let changed: HashSet<&str> = edits.iter().map(|change| change.address().id()).collect();
    let verb = if is_dry_run {
        "Would import"
    } else {
        "Imported"
    };
    output::line(format_args!(
        "{verb} {}: {} new, {} changed",
        records(import.records, collection),
        added.len(),
        changed.len()
    ))
}
