//! `import` and `export` of one collection, or of one level.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use playbench_authoring::Workspace;
use playbench_authoring::design::is_words_collection;
use playbench_authoring::sheets::{
    FileExportError, ImportError, ImportOptions, ImportPlan, export_level, plan_import,
    plan_new_collection, write_export,
};
use playbench_authoring::tiled::is_map;
use playbench_core::project::Change;
use playbench_core::{Project, counted};

use crate::failure::Failure;
use crate::{App, LevelFormat, arguments, inputs, output};

/// So many changes are listed. The rest are counted.
const LISTED_CHANGES: usize = 200;

const DECIDE_CONFLICTS: &str =
    "make each pair the same, or choose with `--prefer file` or `--prefer project`";

/// The game's own format for `collection`. One of the project's own with the same name has none.
fn level_format<'a>(
    app: &'a App,
    project: &Project,
    collection: &str,
) -> Result<Option<&'a dyn LevelFormat>, Failure> {
    if is_words_collection(project, collection) {
        return Ok(None);
    }
    let collection = project.collection(collection).map_err(Failure::refused)?;
    let mut formats = app.level_formats.iter().map(AsRef::as_ref);
    Ok(formats.find(|format| collection.game.is_some() && format.collection() == collection.name))
}

/// The import of a file that is in the format of one of the project's games, for the editor.
#[cfg(feature = "window")]
pub(crate) fn read_levels(
    formats: &[std::sync::Arc<dyn LevelFormat>],
    project: &Project,
    file: &Path,
    contents: &playbench_core::files::Contents,
    options: &ImportOptions,
) -> Option<(&'static str, Result<ImportPlan, ImportError>)> {
    formats.iter().find_map(|format| {
        project.collection(format.collection()).ok()?.game?;
        let plan = match format.read(project, file, contents, options.encoding) {
            Ok(importer) => {
                importer?(project, options.prefer).map_err(|errors| ImportError::Invalid(errors.0))
            }
            Err(failure) => Err(failure.to_string().into()),
        };
        Some((format.collection(), plan))
    })
}

fn records(count: usize, format: Option<&dyn LevelFormat>) -> String {
    counted(count, format.map_or("record", LevelFormat::noun))
}

pub(crate) fn export(
    app: &App,
    project: &Project,
    collection: &str,
    file: &Path,
    force: bool,
) -> Result<(), Failure> {
    let format = level_format(app, project, collection)?;
    let levels = format.map_or(Ok(None), |format| format.export(project, file))?;
    let count = match levels {
        Some((text, count)) => write_export(project, file, text.as_bytes(), force).map(|()| count),
        None => playbench_authoring::sheets::export_collection(project, collection, file, force),
    };
    let exported = records(count.map_err(not_exported)?, format);
    Ok(output::line(format_args!(
        "Exported {exported} to {}",
        file.display()
    ))?)
}

pub(crate) fn export_one(
    project: &Project,
    level: &str,
    file: &Path,
    force: bool,
) -> Result<(), Failure> {
    let level = level.parse().map_err(Failure::refused)?;
    export_level(project, &level, file, force).map_err(not_exported)?;
    Ok(output::line(format_args!(
        "Exported {} to {}",
        output::escape(level),
        file.display()
    ))?)
}

fn not_exported(error: FileExportError) -> Failure {
    Failure::Refused(match error {
        FileExportError::WouldOverwrite(_) => {
            format!("{error}. Export to another file, or replace it with `--force`")
        }
        FileExportError::Refused(reason) => reason,
    })
}

pub(crate) fn import(
    app: &App,
    workspace: Workspace,
    arguments: &arguments::Import,
) -> Result<(), Failure> {
    let (collection, file) = (&arguments.collection, &arguments.file);
    let project = workspace.project();
    let format = if arguments.new || is_map(file) {
        None
    } else {
        level_format(app, project, collection)?
    };
    let contents = inputs::contents_of(file)?;
    let levels = format.map_or(Ok(None), |format| {
        format.read(project, file, &contents, arguments.encoding)
    })?;
    let options = ImportOptions {
        encoding: arguments.encoding,
        prefer: arguments.prefer,
        ..ImportOptions::default()
    };
    let plan = |project: &Project| match &levels {
        Some(plan) => plan(project, arguments.prefer).map_err(|errors| errors.to_string()),
        None if arguments.new => {
            let (ids, encoding) = (&arguments.id_columns, arguments.encoding);
            plan_new_collection(project, collection, file, &contents, ids, encoding)
                .map_err(|error| explained(&error))
        }
        None => plan_import(project, collection, file, &contents, &options)
            .map_err(|error| explained(&error)),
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
    Ok(announce(&import, format, arguments.dry_run)?)
}

fn explained(error: &ImportError) -> String {
    let mut lines = Vec::from_iter(error.lines().iter().map(output::escape));
    if matches!(error, ImportError::Conflicts(_)) {
        lines.push(DECIDE_CONFLICTS.to_owned());
    }
    lines.join("\n")
}

fn announce(
    import: &ImportPlan,
    format: Option<&dyn LevelFormat>,
    is_dry_run: bool,
) -> io::Result<()> {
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
        records(import.records, format),
        added.len(),
        changed.len()
    ))
}
