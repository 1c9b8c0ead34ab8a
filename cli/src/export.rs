//! `export`.

use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc;

use playbench_authoring::export::{
    ExportError, ExportFolder, ExportSummary, refuse_unclaimed_files,
};
use playbench_core::{Finding, Project, ProjectWatcher, Watching, counted};
use playbench_sim::{Games, Memo};

use crate::arguments::Export;
use crate::failure::{Failure, unless_closed};
use crate::web_site::{SiteError, SiteWriter};
use crate::{App, exchange, output};

pub(crate) fn run(app: &App, project: &Project, arguments: &Export) -> Result<(), Failure> {
    let refused = |error| Failure::Refused(message(&error));
    let games = &app.games();
    let report = || print_findings(&games.check(project, &Memo::default()));
    if let Some(folder) = &arguments.web {
        report()?;
        let site = SiteWriter::of(app).write(project, &arguments.games, folder, arguments.force);
        let zip = site.map_err(|error| match error {
            // It lists findings, which are escaped already, one on each line.
            SiteError::Game(_) => Failure::refused(error),
            _ => Failure::Refused(output::escape(error)),
        })?;
        return Ok(output::line(format_args!(
            "exported the site to {}, and the same as {}",
            folder.display(),
            zip.display()
        ))?);
    }
    match (&arguments.all, &arguments.collection, &arguments.file) {
        (Some(folder), ..) => {
            let mut destination =
                ExportFolder::new(folder, project, arguments.force).map_err(refused)?;
            if arguments.watch {
                return watch(
                    games,
                    project,
                    arguments.polling.watching(),
                    destination,
                    folder,
                );
            }
            report()?;
            Ok(announce(
                destination.export(project).map_err(refused)?,
                folder,
            )?)
        }
        (None, Some(level), Some(file)) if level.contains('/') => {
            exchange::export_one(project, level, file, arguments.force)
        }
        (None, Some(collection), Some(file)) => {
            report()?;
            refuse_unclaimed_files(project, Some(collection)).map_err(refused)?;
            exchange::export(app, project, collection, file, arguments.force)
        }
        _ => unreachable!(
            "clap asks for a collection and a file, unless there is `--all` or `--web`"
        ),
    }
}

fn watch(
    games: &Games,
    project: &Project,
    watching: Watching,
    mut destination: ExportFolder,
    folder: &Path,
) -> Result<(), Failure> {
    let (sender, saves) = mpsc::channel();
    let live = ProjectWatcher::start(project, watching, move || {
        sender.send(()).unwrap_or_default();
    });
    let (memo, mut printed, mut is_current) = (Memo::default(), Vec::new(), false);
    for project in std::iter::once(project.clone()).chain(saves.iter().filter_map(|()| live.poll()))
    {
        // The files come first, so that a running game does not wait for the solver.
        let result = destination.export(&project);
        let findings = games.check(&project, &memo);
        // An export into the project is a save too. It then changes nothing, and nothing is said of it.
        let has_changed = !is_current
            || !result
                .as_ref()
                .is_ok_and(|exported| exported.written + exported.removed == 0);
        if has_changed || findings != printed {
            print_findings(&findings)?;
        }
        (printed, is_current) = (findings, result.is_ok());
        match result {
            Ok(exported) if has_changed => announce(exported, folder)?,
            Ok(_) => {}
            Err(error) => output::message(format_args!("error: {}", message(&error)))?,
        }
    }
    Ok(())
}

/// The error as one line, whatever the names of the files in it hold.
fn message(error: &ExportError) -> String {
    output::escape(error)
}

fn print_findings(findings: &[Finding]) -> io::Result<()> {
    let lines: String = findings
        .iter()
        .map(|finding| format!("{}[{}]: {finding}\n", finding.severity, finding.code))
        .collect();
    unless_closed(io::stderr().write_all(lines.as_bytes()))
}

fn announce(exported: ExportSummary, folder: &Path) -> io::Result<()> {
    output::line(format_args!(
        "exported {} to {}: {} written, {} removed",
        counted(exported.files, "file"),
        folder.display(),
        exported.written,
        exported.removed
    ))
}
